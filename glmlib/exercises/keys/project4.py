"""Keys to the project on a therapy for depression.

Learners reshape this table, so its rows cannot be followed by their labels. They are compared
with the source by the values of the outcome, and the treatment is recognized by its name.
"""

import re
import warnings
from collections import Counter
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib import GLM, GLMWarning, datasets
from glmlib.exercises.checker.analysis import Analysis
from glmlib.exercises.checker.arrays import as_numbers
from glmlib.exercises.checker.exercise import Verdict, mistake
from glmlib.exercises.checker.kit import Defensible, Effect, Exercise, Number, Open
from glmlib.frequentist.engine import IS_INSTALLED

PATIENTS = datasets.depression().rename(columns={"bdi.pre": "before"})
LATER = PATIENTS.filter(like="bdi")
SCORES = LATER.assign(before=PATIENTS["before"])
CHANGES = LATER.sub(PATIENTS["before"], axis="index")
N_LATER = LATER.count().sum()
# What the outcome may be, with one row for each patient
FORMS = [
    ("later scores", LATER),
    ("changes from the first score", CHANGES),
    ("patients' mean scores", LATER.mean(axis="columns").to_frame()),
    ("patients' mean changes", CHANGES.mean(axis="columns").to_frame()),
    ("scores", SCORES[LATER.notna().any(axis="columns")]),
    ("scores", SCORES),
]


class Match(NamedTuple):
    """A form of the outcome on some scale, and how many of a fit's values differ from it."""

    name: str
    table: pd.DataFrame
    extra: int
    absent: int


def tally(values: ArrayLike) -> Counter[float]:
    flat = np.ravel(values).astype(float)
    return Counter(flat[~np.isnan(flat)].round(6))


def closest_form(fit: Analysis) -> Match:
    """The form that is most like the fit's outcome: as it is, negated, or as roots or logs."""
    matches, fitted = [], tally(fit.y)
    for name, table in FORMS:
        scales = [table, -table]
        if table.min(axis=None) >= 0:
            scales += [table.transform("sqrt"), table.transform("log1p")]
        for scaled in scales:
            recorded = tally(scaled)
            extra, absent = (fitted - recorded).total(), (recorded - fitted).total()
            matches.append(Match(name, scaled, extra, absent))
    return min(matches, key=lambda match: (match.extra > 0, match.extra + match.absent))


def difference_in_rows(fit: Analysis) -> str | None:
    """How the fit's outcome differs from the recorded scores, or None if it has each just once."""
    match = closest_form(fit)
    recorded = match.table.count().sum()
    if match.extra or fit.cases > fit.n:
        return (
            f"Your fit has {fit.cases} values, of which {match.extra + fit.cases - fit.n} are not "
            f"among the {recorded} {match.name}. The outcome should be the recorded scores, their "
            "changes, or each patient's mean of those, once each. A score that is carried forward "
            "is not a measurement, and even a proper imputation belongs among the other models of "
            "your report."
        )
    if match.absent:
        return (
            f"Your fit has only {fit.n} of the {recorded} {match.name}. The question is about all "
            "the later visits, and choosing among patients or scores loses the protection of "
            "randomizing. Use every recorded score."
        )
    return None


def mixes_up_the_arms(fit: Analysis) -> bool:
    """Does a term for the treatment split the scores otherwise than the trial did?"""
    if fit.X is None:
        return False
    arms = [tally(arm) for _, arm in closest_form(fit).table.groupby(PATIENTS["treatment"])]
    for name, term in zip(fit.terms, fit.X.to_numpy(float).T, strict=True):
        is_arm = name in treatment_terms(fit) and ":" not in name and len(set(term)) == 2
        if is_arm and tally(fit.y[term == term[0]]) in arms:
            return False
    return any(":" not in name for name in treatment_terms(fit))


def is_grouped_by_patient(fit: Analysis) -> bool:
    patients = closest_form(fit).table.dropna(how="all")
    return fit.groups == len(patients)


def adjusts_for_a_later_score(fit: Analysis) -> bool:
    """Does a term take many values, all of them scores from one later visit?"""
    if fit.X is None:
        return False
    terms = [set(term) for term in fit.X.to_numpy(float).T]
    visits = [set(LATER[visit].dropna()) for visit in LATER]
    return any(len(term) > 20 and term <= visit for term in terms for visit in visits)


def has_repeats(fit: Analysis) -> bool:
    return fit.n > len(PATIENTS)


def treatment_terms(fit: Analysis) -> list[str]:
    return [term for term in fit.terms if re.search("treat|btheb|tau", term, re.IGNORECASE)]


def has_only_a_slope(fit: Analysis) -> bool:
    """As in month + treatment:month. With treatment:visit, each visit has a term for it."""
    terms = treatment_terms(fit)
    return len(terms) == 1 and ":" in terms[0] and fit.n <= N_LATER


def effect_on_means() -> pd.Series:
    table = PATIENTS.assign(score=LATER.mean(axis="columns"))
    model = GLM("score ~ treatment + before", table.dropna(subset="score"))
    usual_minus_therapy = model.effects(model.least_squares(), "treatment").iloc[0]
    return -usual_minus_therapy[["estimate", "high", "low"]]


@cache
def effects_at_one_time() -> list[np.ndarray]:
    """What the usual mixed models give at month 0, at the first visit and at the last."""
    wide = PATIENTS.reset_index(names="patient")
    scores = wide.melt(["patient", "treatment", "before"], LATER.columns, "visit", "score").dropna()
    scores["month"] = scores["visit"].map(dict(zip(LATER, [2, 4, 6, 8], strict=True)))
    scores["treatment"] = (scores["treatment"] == "BtheB").astype(float)

    found = []
    times = ["month", "I(month - 8)", "C(month)", "C(month, Treatment(8))"]
    adjustments = ["", "+ before", "+ before * {time}"]
    brackets = ["(1 | patient)", "(month | patient)"] if IS_INSTALLED else ["(1 | patient)"]
    for time, adjustment, bracket in product(times, adjustments, brackets):
        formula = f"score ~ treatment * {time} {adjustment.format(time=time)} + {bracket}"
        with warnings.catch_warnings(action="ignore", category=GLMWarning):  # singular fits
            coefficient = GLM(formula, scores).max_likelihood().table.loc["treatment"]
        found.append(coefficient[["estimate", "ci_low", "ci_high"]].to_numpy(float))
    return found


class EffectOverVisits(Effect):
    """An effect at one time lies within the margins, so it is known by all three of its numbers."""

    def judge(self, answer: Any) -> Verdict:
        given = as_numbers(answer)
        if given is not None and len(given) == 3:
            distances = np.abs(given - np.array(effects_at_one_time())).max(axis=1)
            if distances.min() < 0.15:
                return mistake(
                    "That is the difference at one time only. With an interaction, the coefficient "
                    "of treatment belongs to time 0, or to the reference visit. Average over the "
                    "four later visits."
                )
        return super().judge(answer)


EXERCISES = [
    Exercise(
        id="P4.1",
        needs="page",
        opens_with=["depression"],
        answer=Number(
            lambda: N_LATER,
            mistakes={
                "That counts the empty cells too.": lambda: LATER.size,
                "That includes the scores from before the treatment.": lambda: SCORES.count().sum(),
                "That counts only the patients who came every time.": lambda: LATER.dropna().size,
            },
            within=0,
        ),
        hints=[
            "`np.isfinite(column).sum()` counts the values in a column that are not missing.",
            "Add up the counts of the four later visits.",
        ],
    ),
    Exercise(
        id="P4.2",
        needs="notebook",
        answer=Defensible(
            difference_in_rows,
            {
                "The question is about the treatment. Put it in the model, and keep `treatment` in "
                "the name of its column.": lambda fit: not treatment_terms(fit),
                "The scores in your two arms are not those of the trial's arms. Check how you "
                "reshaped the table, and how you coded the treatment.": mixes_up_the_arms,
                "A later score is among your predictors. The treatment has already acted on it, "
                "so holding it fixed hides the effect. Adjust only for what came "
                "before.": adjusts_for_a_later_score,
                "One patient's scores resemble each other, and these standard errors treat them as "
                "independent. Group the rows by patient.": lambda fit: (
                    has_repeats(fit) and not is_grouped_by_patient(fit)
                ),
                "The first score was taken before the treatment could act. Make it a predictor, or "
                "let treatment interact with time.": lambda fit: (
                    fit.n > N_LATER and not any(":" in term for term in treatment_terms(fit))
                ),
                "The treatment appears only with a slope, which makes its effect grow in "
                "proportion to that predictor. Give it a term of its own too.": has_only_a_slope,
            },
            needs_X=False,
        ),
        hints=[
            "Number the patients, and use `melt` to get one row for each patient and later visit.",
            "Which rows belong together, and need the effect be the same at every visit? Chapter "
            "31 has a formula for such trials. `diagnose` will notice that no score is below 0. "
            "But a questionnaire's sum counts no events, so you may keep the normal likelihood, "
            "and report the fault.",
        ],
    ),
    Exercise(
        id="P4.3",
        needs="notebook",
        answer=EffectOverVisits(
            effect_on_means,
            estimates=(-5.9, -0.6),
            widths=(4.6, 12.5),
            advice="If it does, mind any interaction with time: with one, the coefficient of "
            "treatment is its effect at time 0. And a model of roots or logarithms does not answer "
            "in points, so fit it to the scores themselves here.",
        ),
        hints=[
            "Which level is the reference? In alphabetical order, `BtheB` comes first.",
            "With an interaction, the coefficient of treatment is its effect at one time only. "
            'With the visit as a factor, `effects(fit, "treatment", weights="equal")` averages '
            "over the visits.",
        ],
    ),
    Exercise(
        id="P4.4",
        needs="notebook",
        answer=Open(
            [
                "Data: it gives the patients in each arm, and how many of them dropped out.",
                "Model: it says how the repeated scores and the first score were handled.",
                "Checks: it says what was checked, and what was found.",
                "Result: it gives the difference in points, with an interval, not just a verdict.",
                "Robustness: it says whether your other models change the conclusion.",
                "Limits: it states the untestable assumption about those who dropped out.",
            ]
        ),
        hints=[
            "Would your conclusion change if the interval's end moved by one point? Should it?",
            "What if the patients who left were those whom the treatment did not help?",
        ],
    ),
]
