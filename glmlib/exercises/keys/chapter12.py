"""Keys to the exercises on robust regression."""

import numpy as np
from scipy import stats

from glmlib import GLM, Fit, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open


def beyond(distance: float) -> np.ndarray:
    return 2 * np.array([stats.norm.sf(distance), stats.t.sf(distance, 3)])


def reweighted(
    x: np.ndarray, y: np.ndarray, beta: np.ndarray, sigma: float, nu: float, power: float = 1
) -> np.ndarray:
    weights = (nu + 1) / (nu + ((y - beta[0] - beta[1] * x) / sigma) ** 2)
    return np.polyfit(x, y, 1, w=weights ** (power / 2))[::-1]


def data_and_a_line(
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float, float]:
    x = rng.uniform(0, 10, size=15)
    y = 1 + 2 * x + 3 * rng.standard_t(2, size=15)
    return x, y, rng.normal([1, 2], 0.3), rng.uniform(2, 4), rng.uniform(2, 6)


def engel(formula: str, family: str = "gaussian") -> Fit:
    return GLM(formula, datasets.engel(), family=family).max_likelihood()


EXERCISES = [
    Exercise(
        id="12.1",
        needs="paper",
        answer=Choice(
            "d",
            why_not={
                "a": "what happens to a row's weight as its residual grows?",
                "b": "under the normal model, is there any limit to what one row can cost?",
                "c": (
                    "the city is at the left end. Which way does a line tilt if you lift that end?"
                ),
            },
        ),
        hints=[
            "Find the city in the figure with the three lines, and move it up in your mind.",
            "A row pulls on the line with its weight times its residual. Under the normal model "
            "every weight is 1.",
        ],
    ),
    Exercise(
        id="12.2",
        needs="notebook",
        answer=Number(
            lambda: beyond(4),
            mistakes={
                "That is one tail. The task counts both directions.": lambda: beyond(4) / 2,
                "You took 15 as the Student-t's standard deviation. It is the scale.": lambda: [
                    beyond(4)[0],
                    beyond(4 * 3**0.5)[1],
                ],
                "Those are the right numbers in the other order.": lambda: beyond(4)[::-1],
            },
        ),
        hints=[
            "First turn the distance into z, in units of the scale.",
            "Use `stats.norm.sf(z)` and `stats.t.sf(z, df=3)`. Both curves are symmetric.",
        ],
    ),
    Exercise(
        id="12.3",
        needs="notebook",
        answer=Function(
            lambda x, y, beta, sigma, nu: reweighted(x, y, beta, sigma, nu),
            inputs=data_and_a_line,
            mistakes={
                "That is the ordinary least-squares line. Pass the weights on.": (
                    lambda x, y, beta, sigma, nu: reweighted(x, y, beta, sigma, nu, power=0)
                ),
                "z is the residual in units of sigma. Have you divided by it?": (
                    lambda x, y, beta, sigma, nu: reweighted(x, y, beta, 1, nu)
                ),
                "Your weights count twice. `np.polyfit` squares the ones that it is given.": (
                    lambda x, y, beta, sigma, nu: reweighted(x, y, beta, sigma, nu, power=2)
                ),
                "Return the intercept first, and then the slope.": (
                    lambda x, y, beta, sigma, nu: reweighted(x, y, beta, sigma, nu)[::-1]
                ),
            },
        ),
        hints=[
            "The current line gives each row a residual. Divide it by `sigma` to get `z`.",
            "The weights follow from `z` and `nu`, by the chapter's formula. Hand them to `WLS`.",
        ],
    ),
    Exercise(
        id="12.4",
        needs="paper",
        answer=Choice(
            "ac",
            why_not={
                "b": "this HDI includes zero. Does it also include effects that would matter?",
                "d": "is all of this HDI inside the ROPE, or only a part?",
            },
        ),
        hints=[
            "More than one study does. Draw each interval against the ROPE.",
            "Whether an HDI includes zero plays no part in the rule.",
        ],
    ),
    Exercise(
        id="12.5",
        needs="paper",
        answer=Open(
            [
                "The cut-off was chosen by its result. Each try is another chance of a false "
                "alarm, which the p-value does not count.",
                "Cutting off the tails shrinks the standard deviation, so the t-test's standard "
                "error is too small, even with a cut-off fixed in advance.",
                "Being far from the mean does not make a score wrong. Remove only what is known "
                "to be an error.",
                "Ask for a model of all the scores, such as the Student-t, with a check of its "
                "fit, and for every analysis that was tried.",
            ]
        ),
        hints=[
            "Would they have gone on trimming if the first test had been significant?",
            "The t-test takes the remaining scores for a complete sample. What has trimming done "
            "to their spread?",
        ],
    ),
    Exercise(
        id="12.6",
        needs="notebook",
        answer=Fitted(
            lambda: engel("log(food) ~ log(income)"),
            mistakes={
                "That is the starting point. Its residuals still fan out.": lambda: engel(
                    "food ~ income"
                ),
                "Heavy tails give every household the same scale. Do the residuals have one?": (
                    lambda: engel("food ~ income", "student_t")
                ),
                "That narrows the funnel, but does not close it. Try something stronger.": (
                    lambda: engel("sqrt(food) ~ sqrt(income)")
                ),
                "Now the trend is curved. Transform the predictor too.": lambda: engel(
                    "log(food) ~ income"
                ),
                "The funnel is in the outcome's noise. Transform the outcome too.": lambda: engel(
                    "food ~ log(income)"
                ),
            },
            also_right=[
                lambda: engel("log10(food) ~ log10(income)"),
                lambda: engel("log2(food) ~ log2(income)"),
            ],
        ),
        hints=[
            "Are the large residuals spread over all incomes, or do they belong to the rich?",
            "Households may differ by a percentage, not by a number of francs. Which function "
            "turns equal ratios into equal distances?",
        ],
    ),
]
