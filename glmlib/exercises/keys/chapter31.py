"""Keys to the exercises on change over time."""

from functools import cache

import numpy as np

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open

BEFORE, AFTER = 46 - 52, 59 - 57  # the course's mean minus the other group's


def estimates(slope: float) -> list[float]:
    """By change scores, and by an ANCOVA with this slope."""
    return [AFTER - BEFORE, AFTER - slope * BEFORE]


def move_zero(b_0: float, b_1: float, b_2: float, origin: float) -> list[float]:
    return [b_0 + b_1 * origin + b_2 * origin**2, b_1 + 2 * b_2 * origin, b_2]


def moved_backwards(b_0: float, b_1: float, b_2: float, origin: float) -> list[float]:
    return move_zero(b_0, b_1, b_2, -origin)


def with_the_old_slope(b_0: float, b_1: float, b_2: float, origin: float) -> list[float]:
    return [move_zero(b_0, b_1, b_2, origin)[0], b_1, b_2]


def with_half_the_turn(b_0: float, b_1: float, b_2: float, origin: float) -> list[float]:
    return [move_zero(b_0, b_1, b_2, origin)[0], b_1 + b_2 * origin, b_2]


def a_curve(rng: np.random.Generator) -> tuple[float, ...]:
    return tuple(rng.uniform([20, 1, -0.5, 2], [60, 5, -0.1, 12]))


@cache
def phosphate_difference(terms: str, hours: float = 2) -> tuple[float, float]:
    """Obese minus control at one time, and its standard error."""
    model = GLM(f"phosphate ~ {terms}", datasets.phosphate())
    row = model.effects(model.max_likelihood(), "group", at={"hours": hours}).iloc[0]
    return row["estimate"], row["se"]


def marginal_slope(in_clusters: bool = True, family: str = "bernoulli") -> list[float]:
    """With independence as its working correlation, a GEE is a GLM with a clustered sandwich."""
    answers = datasets.verbal_aggression()
    model = GLM("aggressive ~ mode", answers, family)
    fit, X = model.max_likelihood(), model.X
    if not in_clusters:
        return [fit.coef.iloc[1], fit.se.iloc[1]]
    mu = np.asarray(fit.predict())
    information = mu * (1 - mu) if family == "bernoulli" else 1
    bread = np.linalg.inv(X.T @ X.mul(information, axis="index"))
    pulls = X.mul(model.y - mu, axis="index").groupby(answers["person"]).sum().to_numpy()
    sandwich = bread @ pulls.T @ pulls @ bread
    return [fit.coef.iloc[1], np.sqrt(sandwich[1, 1])]


def conditional_slope() -> list[float]:
    model = GLM("aggressive ~ mode + (1 | person)", datasets.verbal_aggression(), "bernoulli")
    fit = model.max_likelihood()
    return [fit.coef.iloc[1], fit.se.iloc[1]]


BY_VISIT = "group * C(hours) + (hours | subject)"

EXERCISES = [
    Exercise(
        id="31.1",
        needs="paper",
        answer=Number(
            lambda: estimates(0.65),
            mistakes={
                "The course began behind, so adjusting for the baseline must count in its "
                "favour.": lambda: estimates(-0.65),
                "The slope is the part of the first difference that lasts, not the part that "
                "fades.": lambda: estimates(1 - 0.65),
                "Your second number compares the final scores, with no adjustment.": lambda: (
                    estimates(0)
                ),
            },
            within=0.05,
            names=["change gain", "ancova adjusted"],
        ),
        hints=[
            "Work out the difference between the groups twice: before, and after.",
            "Both methods subtract a multiple of the first difference from the second.",
        ],
    ),
    Exercise(
        id="31.2",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": "the groups would differ at the second reading even if the diet did nothing.",
                "b": "some of these people had a high first reading by chance. What will their "
                "second one do, with or without a diet?",
                "c": "a change score does not remove the head start fairly here. Which group's "
                "readings would fall by themselves?",
            },
        ),
        hints=[
            "What decided who got the diet?",
            "Find this design among the three of the chapter's first simulation.",
        ],
    ),
    Exercise(
        id="31.3",
        needs="page",
        answer=Function(
            move_zero,
            inputs=a_curve,
            mistakes={
                "You moved the wrong way. The old time is the new time plus `origin`.": (
                    moved_backwards
                ),
                "The intercept is right. But a curve has another slope at the new time 0.": (
                    with_the_old_slope
                ),
                "Multiply out the square again: its middle term has a factor.": with_half_the_turn,
            },
        ),
        hints=[
            "Put `s + origin` in the place of t, and multiply out.",
            "Collect the terms without s, those with s, and those with its square.",
        ],
    ),
    Exercise(
        id="31.4",
        needs="notebook",
        answer=Number(
            lambda: phosphate_difference(BY_VISIT),
            mistakes={
                "That is from straight lines. Do the means in your plot lie on one?": lambda: (
                    phosphate_difference("group * hours + (hours | subject)")
                ),
                "That is the difference at time 0, which the coefficient of group gives.": lambda: (
                    phosphate_difference(BY_VISIT, hours=0)
                ),
                "That is from random intercepts alone. Add a random slope for time.": lambda: (
                    phosphate_difference("group * C(hours) + (1 | subject)")
                ),
                "Without an interaction, the groups differ by the same amount at all times.": (
                    lambda: phosphate_difference("group + C(hours) + (hours | subject)")
                ),
            },
            within=[0.006, 0.003],
            names=["estimate difference diff", "se error"],
        ),
        hints=[
            "`C(hours)` makes time a factor. In the bracket, it stays a number.",
            'Pass `at={"hours": 2}` to `effects`.',
        ],
    ),
    Exercise(
        id="31.5",
        needs="paper",
        answer=Open(
            [
                "In a disease that worsens, a score that is carried forward is too good, and the "
                "more so the earlier the patient left.",
                "More patients left the drug's arm, so the method favours the drug even if it "
                "does nothing. It is not cautious.",
                "They should fit a mixed model to all the recorded scores, with treatment by time "
                "and a random slope.",
                "That assumes that dropout depends only on what was recorded. They should say so, "
                "and try a story in which the leavers did worse.",
            ]
        ),
        hints=[
            "What would have happened to a leaver's score in the months after they left?",
            "Which arm has more of these frozen scores?",
        ],
    ),
    Exercise(
        id="31.6",
        needs="notebook",
        answer=Number(
            marginal_slope,
            mistakes={
                "That standard error takes the rows to be independent. Group them by person.": (
                    lambda: marginal_slope(in_clusters=False)
                ),
                "That is a difference of probabilities. Without `family`, a GEE is linear.": (
                    lambda: marginal_slope(family="gaussian")
                ),
                "That is the conditional effect, from a mixed model.": conditional_slope,
            },
            within=[0.003, 0.0015],
            names=["estimate coefficient coef slope", "se error"],
        ),
        hints=[
            "Pass `family=sm.families.Binomial()` to `smf.gee`.",
            "The fit has `params` and `bse`, like any other from statsmodels.",
        ],
    ),
]
