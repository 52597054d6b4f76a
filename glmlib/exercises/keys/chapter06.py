"""Keys to the exercises on tests and intervals."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open

Interval = Callable[[np.ndarray, np.ndarray, float], np.ndarray]


def two_sided_p(df: float) -> float:
    return 2 * stats.t.sf(1.2 / 0.5, df)


def interval_maker(*, z: bool = False, tails: int = 2, divide_by_n: bool = False) -> Interval:
    def slope_interval(x: np.ndarray, y: np.ndarray, level: float) -> np.ndarray:
        fit, n = stats.linregress(x, y), len(y)
        se = fit.stderr * (np.sqrt((n - 2) / n) if divide_by_n else 1)
        cut = (stats.norm() if z else stats.t(n - 2)).isf((1 - level) / tails)
        return fit.slope + np.array([-1, 1]) * cut * se

    return slope_interval


def data_and_a_level(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    x = rng.uniform(0, 10, size=rng.integers(8, 15))
    return x, rng.normal(1 + 2 * x, 3), float(rng.choice([0.8, 0.9, 0.99]))


def sceptics_coverage(truth: float = 2.56, se: float = 0.39, prior_sd: float = 0.5) -> float:
    w = prior_sd**2 / (prior_sd**2 + se**2)
    margin, centre = stats.norm.ppf(0.975) * np.sqrt(w) * se, stats.norm(w * truth, w * se)
    return centre.cdf(truth + margin) - centre.cdf(truth - margin)


EXERCISES = [
    Exercise(
        id="6.1",
        needs="page",
        answer=Number(
            lambda: two_sided_p(6),
            mistakes={
                "That is one tail. A slope as far below zero would count too.": lambda: (
                    two_sided_p(6) / 2
                ),
                "That comes from the normal distribution, as if sigma were known.": lambda: (
                    two_sided_p(np.inf)
                ),
                "You used n degrees of freedom. The line has used some up.": lambda: two_sided_p(8),
                "You used n - 1 degrees of freedom. How many coefficients has a line?": lambda: (
                    two_sided_p(7)
                ),
                "Those are the degrees of freedom of the 20 cities. This study is smaller.": (
                    lambda: two_sided_p(18)
                ),
                "That is t. Now find the area beyond it.": lambda: 1.2 / 0.5,
            },
            within=0.0005,
        ),
        hints=[
            "You need t, and the degrees of freedom that are left after fitting a line.",
            "In NumPy, draw four million values with `rng.standard_t(df, size)`, and count. In "
            "SciPy, `stats.t.sf(t, df)` is the area of one tail.",
        ],
    ),
    Exercise(
        id="6.2",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": (
                    "that is a probability of the null, given the data, and would need a prior. "
                    "What did we assume in order to compute p?"
                ),
                "b": (
                    "how often a repeat succeeds depends on the true slope, which p does not give."
                ),
                "d": (
                    "p depends on the standard error as well. Think of a steep slope from a "
                    "handful of cities."
                ),
            },
        ),
        hints=[
            "Which world did we simulate to get the distribution of t?",
            "A p-value is a probability of data, given a hypothesis.",
        ],
    ),
    Exercise(
        id="6.3",
        needs="paper",
        answer=Choice(
            "a",
            why_not={
                "b": "they hold nothing new, but can the formula know that? Look at its sum.",
                "c": "the sum in the formula grows fourfold, but it stands under a root.",
                "d": (
                    "would the slope really vary less from one such study to the next? Recall "
                    "the four claims of the model in chapter 3."
                ),
            },
        ),
        hints=[
            "What happens to s, and what to the sum of squared distances from the mean of x?",
            "If you know the noise in one row, what do you know about the noise in its copies?",
        ],
    ),
    Exercise(
        id="6.4",
        needs="notebook",
        answer=Function(
            interval_maker(),
            inputs=data_and_a_level,
            mistakes={
                "Your cut-off is the normal distribution's. Sigma was estimated.": (
                    interval_maker(z=True)
                ),
                "What the interval leaves out must be shared between two tails.": (
                    interval_maker(tails=1)
                ),
                "Your s divides by n. It should divide by the degrees of freedom.": (
                    interval_maker(divide_by_n=True)
                ),
                "The ends are right, but the high one comes first. Is your cut-off negative?": (
                    lambda x, y, level: interval_maker()(x, y, level)[::-1]
                ),
                "That is always the 95% interval. Use `level`.": (
                    lambda x, y, level: interval_maker()(x, y, 0.95)
                ),
            },
        ),
        hints=[
            "Work out the slope, s, the SE and the cut-off, all from the function's arguments. "
            "The notebook's `n` and `spread` belong to the murder data.",
            "A 90% interval leaves 5% in each tail, so its cut-off has 95% to its left.",
        ],
    ),
    Exercise(
        id="6.5",
        needs="paper",
        answer=Open(
            [
                "The slope is 0.76, with p = 0.073 and a confidence interval from -0.08 to 1.59.",
                "The interval contains zero, but also slopes twice the estimate. The data do not "
                "show that there is no relation.",
                "Under flat priors, the slope is positive with a probability of about 0.96.",
                "The two analyses agree: the slope is probably positive, and 21 days are too few "
                "to say how large it is.",
            ]
        ),
        hints=[
            "The interval reaches t* standard errors to each side. Look at both of its ends.",
            "Which slopes do the data leave standing, besides zero?",
        ],
    ),
    Exercise(
        id="6.6",
        needs="page",
        answer=Number(
            lambda: [sceptics_coverage(), 0.95],
            mistakes={
                "Those are the right two proportions in the wrong order.": lambda: [
                    0.95,
                    sceptics_coverage(),
                ],
                "That is the coverage of the confidence interval. Centre each interval on the "
                "posterior mean.": lambda: [0.95, 0.95],
                "The first is right. In the second, compare each interval with that study's own "
                "true slope.": lambda: [sceptics_coverage(), 0],
            },
            within=0.008,
        ),
        hints=[
            "A normal posterior's 95% HDI reaches 1.96 standard deviations each way from its mean.",
            "Make an array of true slopes, draw `b = rng.normal(truth, 0.39)`, and see how often "
            "`w * b` is close enough to `truth`.",
        ],
    ),
]
