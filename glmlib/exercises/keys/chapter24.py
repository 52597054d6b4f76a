"""Keys to the exercises on planning a study.

Learners simulate. The keys use formulas, which are quick, and the solutions hold the two together.
"""

import numpy as np
from scipy import optimize, stats

from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open

Z = float(stats.norm.ppf(0.975))


def some_result(rng: np.random.Generator) -> tuple[float, float, float]:
    return rng.normal(0, 0.15), rng.uniform(0.08, 0.2), rng.uniform(1.2, 1.5)


def one_sided(estimate: float, se: float, bound: float) -> np.ndarray:
    """The p-values against the lower bound and against the upper."""
    return stats.norm.sf([(estimate + bound) / se, (bound - estimate) / se])


def log_ratio_se(means: list[float], theta: float, n: int) -> float:
    return np.sqrt(sum(1 / mu + 1 / theta for mu in means) / n)


def absence_plan(n: int = 250, theta: float = 1.1) -> list[float]:
    """The negative binomial test's power, and the Poisson test's false alarms."""
    distance = np.log(16 / 12) / log_ratio_se([16, 12], theta, n)
    power = stats.norm.sf(Z - distance) + stats.norm.cdf(-Z - distance)
    understated = log_ratio_se([16, 16], np.inf, n) / log_ratio_se([16, 16], theta, n)
    return [power, 2 * stats.norm.sf(Z * understated)]


def interaction_power(n: float, effect: float) -> float:
    df, se = 4 * n - 4, 4 * np.sqrt(4 / n)
    return stats.ncf.sf(stats.f.ppf(0.95, 1, df), 1, df, (effect / se) ** 2)


def interaction_plan(effect: float = 3, cells: int = 1) -> list[float]:
    n = optimize.brentq(lambda n: interaction_power(n, effect) - 0.8, 5, 500)
    return [interaction_power(29, effect), cells * np.ceil(n)]


EXERCISES = [
    Exercise(
        id="24.1",
        needs="paper",
        answer=Number(
            lambda: 40 * (18 / 4) ** 2,
            mistakes={
                "The margin shrinks with the square root of n, and not with n.": lambda: (
                    40 * 18 / 4
                ),
                "The root is on the wrong side. Halving the margin takes four times the data.": (
                    lambda: 40 * np.sqrt(18 / 4)
                ),
                "The margin of error is half the interval's width.": lambda: 40 * (36 / 4) ** 2,
            },
        ),
        hints=[
            "Find the pilot's margin of error. By what factor must it shrink?",
            "The number of people grows with the square of that factor.",
        ],
    ),
    Exercise(
        id="24.2",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": "those studies would be missing from the count. Are they like the others?",
                "b": "that shrinks the Monte Carlo error. Does the proportion of failures change?",
                "d": "the real study gets no second try, and it may be one of those that fail.",
            },
        ),
        hints=[
            "The simulation is meant to show what may happen in the one real study.",
            "Which of the four would still be open to you if the real data could not be fitted?",
        ],
    ),
    Exercise(
        id="24.3",
        needs="page",
        opens_with=["school_absence", "NormalDist"],
        answer=Function(
            lambda estimate, se, ratio: one_sided(estimate, se, np.log(ratio)).max(),
            inputs=some_result,
            mistakes={
                "Both tests must succeed, so the less convincing one decides.": (
                    lambda estimate, se, ratio: one_sided(estimate, se, np.log(ratio)).min()
                ),
                "Each test is one-sided. Do not double its p-value.": (
                    lambda estimate, se, ratio: 2 * one_sided(estimate, se, np.log(ratio)).max()
                ),
                "The estimate is a logarithm. Put the bounds on the same scale.": (
                    lambda estimate, se, ratio: one_sided(estimate, se, ratio).max()
                ),
                "That tests the upper bound alone. The estimate may be nearer to the lower.": (
                    lambda estimate, se, ratio: one_sided(estimate, se, np.log(ratio))[1]
                ),
            },
        ),
        hints=[
            "On the coefficient's scale, the bounds are `-np.log(ratio)` and `np.log(ratio)`.",
            "Follow the chapter's `p_lower` and `p_upper`, with `stats.norm` for `stats.t`.",
        ],
    ),
    Exercise(
        id="24.4",
        needs="notebook",
        answer=Number(
            absence_plan,
            mistakes={
                "There are 250 children in each group, and not in all.": lambda: absence_plan(125),
                "Your world draws Poisson counts. Real absences vary far more.": lambda: (
                    absence_plan(theta=np.inf)
                ),
                "The power is right. For the false alarms, keep the negative binomial world, and "
                "change only the family of the analysis. If you got 0, look at `failed`: the world "
                "must return a count for each child.": lambda: [absence_plan()[0], 0.05],
            },
            within=[0.045, 0.07],
            names=["power", "alarms alarm false poisson"],
        ),
        hints=[
            "Write two worlds, with the negative binomial's line from the chapter's table. In the "
            "second, `mu` is `np.full(len(design), 16)`.",
            'Call `simulate_studies` with the first world and `"negative_binomial"`, and then with '
            'the second and `"poisson"`.',
        ],
    ),
    Exercise(
        id="24.5",
        needs="paper",
        answer=Open(
            [
                "A significant estimate from so small a pilot is probably far too large, so the "
                "real power is probably well below 80%.",
                "The plan should rest on the smallest effect of interest, with a reason for it.",
                "With 50 simulated studies, a power of 80% has a standard error of about 6 points.",
                "A large p-value would not show that the training is useless. That takes an "
                "equivalence test, with bounds and a power of its own.",
            ]
        ),
        hints=[
            "How large must an estimate be to reach significance with eight people a group?",
            "Work out the Monte Carlo standard error. And what can a large p-value show?",
        ],
    ),
    Exercise(
        id="24.6",
        needs="notebook",
        answer=Number(
            interaction_plan,
            mistakes={
                "The power is right. The size is that of the whole study: give it for one cell.": (
                    lambda: interaction_plan(cells=4)
                ),
                "The power is right, but that size is too large. Simulate a few sizes, and count "
                "the animals in one cell.": lambda: interaction_plan(cells=2),
                "In your world the difference reverses. It should be 3 at one dose and 0 at the "
                "other.": lambda: interaction_plan(effect=6),
                "Those are the numbers for the difference at one dose. Test the interaction's "
                "coefficient.": lambda: interaction_plan(effect=3 * np.sqrt(2)),
            },
            within=[0.07, 9],
            names=["power", "n size"],
        ),
        hints=[
            "Make a design with columns `juice` and `low_dose`, each 0 or 1, and `n` rows for each "
            "combination. The mean is `3 * juice * low_dose`.",
            'Use the formula `"y ~ juice * low_dose"`, and let the analysis return the row '
            '`"juice:low_dose"` of the table. Then try larger sizes.',
        ],
    ),
]
