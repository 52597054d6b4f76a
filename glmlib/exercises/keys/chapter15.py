"""Keys to the exercises on nominal outcomes."""

from functools import cache

import numpy as np
import pandas as pd

from glmlib import GLM, datasets, hdi, links
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def some_lines(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    """No curve is near its peak, where a relative margin would reject a sound small step."""
    others = rng.integers(2, 5)
    while True:
        intercepts, slopes = np.column_stack([[0, 0], rng.normal(size=(2, others))])
        x = rng.uniform(-1, 1)
        if np.abs(slopes - links.softmax(intercepts + slopes * x) @ slopes).min() > 0.3:
            return intercepts, slopes, x


def rates(intercepts: np.ndarray, slopes: np.ndarray, x: float) -> np.ndarray:
    mu = links.softmax(intercepts + slopes * x)
    return mu * (slopes - mu @ slopes)


def one_whole_step(intercepts: np.ndarray, slopes: np.ndarray, x: float) -> np.ndarray:
    return links.softmax(intercepts + slopes * (x + 1)) - links.softmax(intercepts + slopes * x)


def as_if_binary(intercepts: np.ndarray, slopes: np.ndarray, x: float) -> np.ndarray:
    mu = links.softmax(intercepts + slopes * x)
    return mu * (1 - mu) * slopes


def treatment_given(weight: float) -> np.ndarray:
    fit = GLM("group ~ weight", datasets.plant_growth(), "categorical").max_likelihood()
    return fit.predict(pd.DataFrame({"weight": [weight]})).to_numpy()[0]


@cache
def peaks() -> np.ndarray:
    """Draws of the peak. With so many rows the posterior is near enough to normal."""
    from statsmodels.discrete.discrete_model import MNLogit

    anes = datasets.anes96()
    X = np.column_stack([np.ones(len(anes)), anes["selfLR"]])
    fit = MNLogit(np.digitize(anes["PID"], [2, 5]), X).fit(disp=False)
    _, slope_i, intercept_r, slope_r = (
        np.random.default_rng(0)
        .multivariate_normal(fit.params.T.ravel(), fit.cov_params(), 50_000, method="cholesky")
        .T
    )
    # At the peak, what the independents win from one party they lose to the other.
    return (np.log(slope_i / (slope_r - slope_i)) - intercept_r) / slope_r


def mean_and_width(draws: np.ndarray, level: float = 0.95) -> list[float]:
    low, high = hdi(draws, level)
    return [draws.mean(), high - low]


ALL_PAIRS = "(satisfaction + influence + contact)**2"
GIVEN_INFLUENCE = "(satisfaction + contact) * influence"


def misfit(terms: str, columns: tuple[str, ...] = ("influence", "contact")) -> np.ndarray:
    """A log-linear model's deviance and its df, in the table of satisfaction by these columns."""
    cells = datasets.housing().groupby(["satisfaction", *columns], as_index=False)["count"].sum()
    fit = GLM(f"count ~ {terms}", cells, "poisson").max_likelihood()
    return np.array([fit.deviance, fit.n - len(fit.coef)])


EXERCISES = [
    Exercise(
        id="15.1",
        needs="paper",
        answer=Number(
            lambda: links.softmax([0, 0.5, -1, -2])[1],
            mistakes={
                "The car is missing from your sum. A score of 0 is not a weight of 0.": lambda: (
                    links.softmax([0.5, -1, -2])[0]
                ),
                "That would be right if car and bus were the only options.": lambda: links.logistic(
                    0.5
                ),
                "Those are the odds of bus against car, and not a probability.": lambda: np.exp(
                    0.5
                ),
            },
        ),
        hints=[
            "There are four scores, although the task gives only three numbers.",
            "Take `np.exp` of all four, and divide the bus's by their sum.",
        ],
    ),
    Exercise(
        id="15.2",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": "1.33 compares Republicans with Democrats. With whom are they compared now?",
                "b": "as people get more conservative, do Democrats gain on independents?",
                "d": "these two slopes must differ by as much as before. Do they?",
            },
        ),
        earlier=[Choice("d")],
        hints=[
            "Write down all three slopes of the chapter's first fit, with 0 for the Democrats.",
            "You may subtract the same number from all three. Which one makes the independents' 0?",
        ],
    ),
    Exercise(
        id="15.3",
        needs="page",
        opens_with=["anes96"],
        answer=Function(
            rates,
            inputs=some_lines,
            mistakes={
                "Those are the rates of the scores. The task asks about probabilities.": (
                    lambda intercepts, slopes, x: slopes
                ),
                "That is the change over a whole unit, in which the curve bends.": one_whole_step,
                "That rule leaves out that the other levels' scores change too.": as_if_binary,
                "That is the change over the tiny step. A rate is a change per unit of x.": (
                    lambda intercepts, slopes, x: 1e-6 * rates(intercepts, slopes, x)
                ),
            },
            rtol=0.02,  # room for a step that is not so tiny
        ),
        hints=[
            "The probabilities at x are `softmax(intercepts + slopes * x)`.",
            "Compute them at `x + step` and at `x`, subtract, and divide by `step`.",
        ],
    ),
    Exercise(
        id="15.4",
        needs="notebook",
        answer=Open(
            [
                "The count is right: at no self-placement is Independent the most probable level.",
                "The model predicts probabilities. Keeping only the largest throws the rest away.",
                "A level can be common overall without being anyone's most probable one.",
                "A fair check adds up the probabilities, or simulates answers, within groups of "
                "people, and compares the result with the observed counts.",
            ]
        ),
        hints=[
            "`fit.predict().idxmax(axis=1)` gives each person's most probable party.",
            "Compare that with `fit.predict().sum()`. What does each of the two count?",
        ],
    ),
    Exercise(
        id="15.5",
        needs="notebook",
        answer=Number(
            lambda: treatment_given(5.8),
            mistakes={
                "Those are the probabilities before the plant is weighed.": lambda: [1 / 3] * 3,
                "Those are odds against the control. Make them add up to 1.": lambda: (
                    treatment_given(5.8) / treatment_given(5.8)[0]
                ),
            },
            within=0.006,
        ),
        hints=[
            "The outcome is what you want to predict. Here that is not the weight.",
            'Fit `group ~ weight` with `family="categorical"`, and predict for one new row.',
        ],
    ),
    Exercise(
        id="15.6",
        needs="notebook",
        answer=Number(
            lambda: mean_and_width(peaks()),
            mistakes={
                "Your grid has whole numbers only. Make it much finer.": lambda: mean_and_width(
                    peaks().round()
                ),
                "That HDI holds too few of the draws. If it is from ArviZ, ask it for 95%.": (
                    lambda: mean_and_width(peaks(), 0.89)
                ),
                "That is half the width. Go from one end of the HDI to the other.": lambda: (
                    np.multiply(mean_and_width(peaks()), [1, 0.5])
                ),
            },
            within=0.05,
            names=["mean", "width"],  # Monte Carlo error, the grid, and our normal approximation
        ),
        earlier=[Number(lambda: np.quantile(peaks(), [0.025, 0.975]), within=0.08)],
        hints=[
            "Get `mu_draws` on a fine grid, such as `np.linspace(1, 7, 601)`, and keep the "
            "independents' level. Each row of that array is one possible curve.",
            "`argmax(axis=1)` finds the top of each curve. Look those positions up in the grid, "
            "and hand the values to `hdi`.",
        ],
    ),
    Exercise(
        id="15.7",
        needs="notebook",
        answer=Number(
            lambda: misfit(GIVEN_INFLUENCE) - misfit(ALL_PAIRS),
            mistakes={
                "That tests the association and the three-way term together. Compare two models "
                "that differ by one term.": lambda: misfit(GIVEN_INFLUENCE),
                "That is the test of the three-way term, which asks whether the association "
                "depends on influence.": lambda: misfit(ALL_PAIRS),
                "That ignores influence, which goes with both of the others.": lambda: misfit(
                    "satisfaction + contact", ("contact",)
                ),
            },
            within=0.015,
            names=["statistic chi2 g2 deviance", "df degrees freedom"],
        ),
        hints=[
            '`housing.groupby([...], as_index=False)["count"].sum()` makes the table. Fit two '
            "Poisson models to it.",
            "The smaller model lacks only `satisfaction:contact`. Hand both fits to `lr_test`.",
        ],
    ),
]
