"""Keys to the exercises on taking a messy file to a report."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from glmlib import GLM, Fit, datasets
from glmlib.exercises.chapter20 import seed_sheet, sowing_sheet
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open


def seed_fit(
    *faults_left: str,
    family: str = "bernoulli",
    link: str = "logit",
    sheet: Callable[[], pd.DataFrame] = sowing_sheet,
) -> Fit:
    seeds = sheet()
    if "repeats" not in faults_left:
        seeds = seeds.drop_duplicates()
    if "spelling" not in faults_left:
        seeds = seeds.replace({"Soaked": {"y": "yes"}})
    if "code" not in faults_left:
        seeds = seeds[seeds["Depth (cm)"] != 999]
    if "y dropped" in faults_left:
        seeds = seeds[seeds["Soaked"] != "y"]
    seeds = seeds.assign(came_up=(seeds["Came up"] == "yes").astype(int))
    return GLM("came_up ~ Soaked + `Depth (cm)`", seeds, family, link).max_likelihood()


def birth_weights(rng: np.random.Generator) -> tuple[pd.Series]:
    """Very small and very large babies in both units, so that no careless limit gets through."""
    grams = np.r_[480, 850, 6100, rng.normal(3400, 500, size=5).round(-1)]
    kilograms = np.r_[0.62, 3.0, 5.9, rng.normal(3.4, 0.5, size=3).round(2)]
    return (pd.Series(rng.permutation(np.r_[grams, kilograms, 9999, 9999])),)


def in_grams(weights: pd.Series) -> pd.Series:
    return weights.mask(weights < 10, weights * 1000)


def aic_difference(small_rows_dropped: bool, large_rows_dropped: bool) -> float:
    def aic(predictors: str, dropped: bool) -> float:
        data = datasets.murder_rates().drop(index=[1, 7, 19] if dropped else [])
        return GLM(f"murder_rate ~ {predictors}", data).max_likelihood().aic

    small = aic("low_income", small_rows_dropped)
    return small - aic("low_income + unemployment", large_rows_dropped)


EXERCISES = [
    Exercise(
        id="20.1",
        needs="paper",
        answer=Choice(
            "be",
            why_not={
                "a": "why did the chapter have to force the temperatures to be numbers?",
                "c": "those rows are dropped. Did that happen silently in the chapter?",
                "d": 'these differ by less than "y" and "yes" do. What does `GLM` make of that?',
            },
        ),
        earlier=[Choice("bde")],
        hints=[
            "More than one is silent. Which of these tables could be correct, for all that a "
            "program knows?",
            "Reread 'What goes wrong'. What would `GLM` have stopped at, and what did only the "
            "three checks find?",
        ],
    ),
    Exercise(
        id="20.2",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": "a Poisson count has no upper limit. Has this one?",
                "b": "this trusts a small tray as much as a large one, and can predict above 1.",
                "d": "that needs a yes or a no in each row. What is one row here?",
            },
        ),
        hints=[
            "Which values can `came_up` take in a tray of 20 seeds?",
            "Each seed is a yes or a no, and a row adds up a known number of them.",
        ],
    ),
    Exercise(
        id="20.3",
        needs="notebook",
        answer=Function(
            lambda weights: in_grams(weights).replace(9999, np.nan),
            inputs=birth_weights,
            mistakes={
                "The units are right, but the code for unknown is still a weight.": in_grams,
                "The unknown weights are gone, but some values are still in kilograms.": (
                    lambda weights: weights.replace(9999, np.nan)
                ),
                "Keep the rows, so that the column still fits its table. Mark them missing.": (
                    lambda weights: in_grams(weights)[weights != 9999]
                ),
                "A premature baby can weigh under 1000 grams. Lower your limit for kilograms.": (
                    lambda weights: weights.mask(weights < 1000, weights * 1000).replace(
                        9999, np.nan
                    )
                ),
                "A large baby is no unknown one. Remove only the code.": (
                    lambda weights: in_grams(weights).mask(in_grams(weights) > 5000)
                ),
                "Zero is a weight too, and a model would use it. Use `np.nan`.": (
                    lambda weights: in_grams(weights).replace(9999, 0)
                ),
            },
        ),
        hints=[
            "No baby weighs under 10 grams or over 10 kilograms, so the size gives the unit away.",
            "`weights.mask(condition, other)` takes the value from `other` where the condition "
            "holds. `replace` deals with the code.",
        ],
    ),
    Exercise(
        id="20.4",
        needs="notebook",
        answer=Number(
            lambda: aic_difference(True, True),
            mistakes={
                "That is the colleague's figure. How many cities does each model use?": lambda: (
                    aic_difference(False, True)
                ),
                "That uses the three values that are missing. Work from `gappy`.": lambda: (
                    aic_difference(False, False)
                ),
            },
            within=0.1,  # room for subtracting two rounded AICs
        ),
        hints=[
            "A log-likelihood is a sum over rows. What happens to it when rows are left out?",
            "Drop the incomplete rows first, and fit both models to what remains.",
        ],
    ),
    Exercise(
        id="20.5",
        needs="paper",
        answer=Open(
            [
                "Missingness depends on the outcome: dropping those rows removes zeros, so the "
                "rates come out too high.",
                "Orchards without a strip have more zeros, so their rate is raised more, and the "
                "ratio is pulled towards 1.",
                "Filling every empty cell with 0 is wrong too, since a visit that was rained off "
                "counted nothing.",
                "Find out which cell is which. Where that fails, analyse the data both ways and "
                "report both.",
            ]
        ),
        hints=[
            "Which orchards are more likely to have no bees at all?",
            "An empty cell has two meanings here. Does one repair suit both?",
        ],
    ),
    Exercise(
        id="20.6",
        needs="notebook",
        answer=Fitted(
            seed_fit,
            mistakes={
                "This is the file as it came. No message does not mean no fault.": lambda: seed_fit(
                    "repeats", "spelling", "code"
                ),
                "One fault is left. How many seeds were sown?": lambda: seed_fit("repeats"),
                "One fault is left. Count your coefficients.": lambda: seed_fit("spelling"),
                "One fault is left. Read the extremes.": lambda: seed_fit("code"),
                "Two faults are left. Look for repeats, and count the levels.": lambda: seed_fit(
                    "repeats", "spelling"
                ),
                "Two faults are left. Look for repeats, and read the extremes.": lambda: seed_fit(
                    "repeats", "code"
                ),
                "Two faults are left. Count the levels, and read the extremes.": lambda: seed_fit(
                    "spelling", "code"
                ),
                "You left out the seeds with an odd spelling. Can you tell what was meant?": (
                    lambda: seed_fit("spelling", "y dropped")
                ),
                "The data are clean, but a yes or a no is not Gaussian.": lambda: seed_fit(
                    family="gaussian", link="identity"
                ),
                "The data are clean. Now use the logit link.": lambda: seed_fit(link="probit"),
            },
        ),
        earlier=[Fitted(lambda: seed_fit(sheet=seed_sheet))],
        hints=[
            "Start with `read_table(seed_file)`, and run `three_checks`. Each of the three finds "
            "something.",
            "The outcome is a yes or a no in each row. Write a plan, with `file=seed_file`, and "
            "run the template. The fit of step 5 is the answer.",
        ],
    ),
]
