"""Keys to the exercises on missing data."""

from functools import cache

import numpy as np
from scipy import special, stats

from glmlib import datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Number, Open

ESTIMATES = np.array([2.1, 2.9, 1.6, 2.6, 3.3])
ERRORS = np.array([0.50, 0.55, 0.45, 0.50, 0.60])


def pooled_error(weight_of_between: float) -> float:
    return np.sqrt(np.mean(ERRORS**2) + weight_of_between * ESTIMATES.var(ddof=1))


def jobs() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Education, prestige, and whose education the task hides."""
    table = datasets.prestige()
    education, prestige = table["education"].to_numpy(), table["prestige"].to_numpy()
    return education, prestige, prestige > 60


def line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The least-squares slope and its standard error."""
    coefficients, covariance = np.polyfit(x, y, 1, cov=True)
    return coefficients[0], np.sqrt(covariance[0, 0])


def complete_cases() -> tuple[float, float]:
    x, y, hidden = jobs()
    return line(x[~hidden], y[~hidden])


@cache
def copies(degree: int) -> np.ndarray:
    """Each copy's slope and standard error. With degree 0, the imputation ignores the outcome."""
    x, y, hidden = jobs()
    rng, results = np.random.default_rng(30), []
    for _ in range(3000):
        rows = rng.choice(np.flatnonzero(~hidden), size=np.sum(~hidden))
        mu = np.polyval(np.polyfit(y[rows], x[rows], degree), y)
        drawn = rng.normal(mu, np.std(x[rows] - mu[rows]))
        results.append(line(np.where(hidden, drawn, x), y))
    return np.array(results)


def pooled(degree: int = 1, weight_of_between: float = 1 + 1 / 200) -> list[float]:
    slopes, errors = copies(degree).T
    return [slopes.mean(), np.sqrt(np.mean(errors**2) + weight_of_between * slopes.var(ddof=1))]


def mean_age(survived: bool) -> float:
    ages = np.linspace(-40, 100, 1401)
    chance = special.expit(1 - 0.08 * ages)
    likelihood = chance if survived else 1 - chance
    return float(np.average(ages, weights=stats.norm.pdf(ages, 30, 10) * likelihood))


EXERCISES = [
    Exercise(
        id="30.1",
        needs="paper",
        answer=Choice(
            "abd",
            why_not={
                "c": "it is the predictor that is missing, but what decides whether it is?",
            },
        ),
        hints=[
            "It does not matter which column is incomplete, since the whole row is dropped.",
            "Ask of each story: given the hours of sleep, does the score affect who is dropped?",
        ],
    ),
    Exercise(
        id="30.2",
        needs="paper",
        answer=Number(
            lambda: pooled_error(1 + 1 / 5),
            mistakes={
                "That is the error within the copies. Add their disagreement.": lambda: (
                    pooled_error(0)
                ),
                "Allow for the small number of copies, with the factor 1 + 1/m.": lambda: (
                    pooled_error(1)
                ),
                "B divides by m - 1. NumPy's `var` needs `ddof=1` for that.": lambda: pooled_error(
                    (1 + 1 / 5) * 4 / 5
                ),
                "That is the total variance T. Take its root.": lambda: (
                    pooled_error(1 + 1 / 5) ** 2
                ),
            },
        ),
        hints=[
            "W is the mean of the squared standard errors, and B the variance of the estimates.",
            "Add W and (1 + 1/m) times B, and take the square root.",
        ],
    ),
    Exercise(
        id="30.3",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": "in the filled rows, would dose have anything to do with recovery?",
                "b": "the filled doses are unrelated to recovery. Can they strengthen a relation?",
                "d": "more copies make the average steadier. Do they change what it averages?",
            },
        ),
        hints=[
            "Picture the filled rows alone. What is their slope, given age and sex?",
            "The pooled slope is a compromise between the recorded rows and the filled ones.",
        ],
    ),
    Exercise(
        id="30.4",
        needs="notebook",
        answer=Number(
            pooled,
            mistakes={
                "Those are the results of the complete cases.": complete_cases,
                "Those are the results with nothing hidden.": lambda: line(*jobs()[:2]),
                "Put the outcome into the imputation model.": lambda: pooled(degree=0),
                "That is the error within the copies. Add their disagreement.": lambda: pooled(
                    weight_of_between=0
                ),
            },
            within=[0.3, 0.025],  # four Monte Carlo errors or more, with 200 copies
        ),
        hints=[
            'The imputation model is `"education ~ prestige"`, with the Gaussian family.',
            "Make each copy with `draw` and `fillna`, fit it, and pass the tables to `pool`.",
        ],
    ),
    Exercise(
        id="30.5",
        needs="paper",
        answer=Open(
            [
                "No imputed value is taken for real: the copies differ, which adds to the error.",
                "Imputation lets the recorded values of the incomplete rows count.",
                "Dropping rows assumes something too: that the loss is unrelated to the outcome.",
                "Missing at random cannot be tested, so give both results, and try other stories.",
            ]
        ),
        hints=[
            "What does the variance between the copies do to the standard error?",
            "Is the complete-case analysis free of assumptions?",
        ],
    ),
    Exercise(
        id="30.6",
        needs="page",
        opens_with=["NormalDist"],
        answer=Number(
            lambda: mean_age(survived=True),
            mistakes={
                "That is the prior's mean. Weigh each age by the likelihood too.": lambda: 30,
                "That is for a passenger who died.": lambda: mean_age(survived=False),
            },
            within=0.16,  # a grid that leaves out the negative ages is right too
        ),
        hints=[
            "On a grid of ages, multiply the prior's density by the probability of surviving.",
            "Pass those products to `np.average` as `weights`.",
        ],
    ),
]
