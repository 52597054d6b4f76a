"""Keys to the exercises on counts."""

from typing import Any

import numpy as np
from scipy import stats

from glmlib import GLM, Fit, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open

type Counts = tuple[np.ndarray, np.ndarray, float, int]


def some_counts(rng: np.random.Generator) -> Counts:
    mu, theta = rng.uniform(3, 30, size=20), rng.uniform(2, 8)
    return rng.negative_binomial(theta, theta / (theta + mu)), mu, theta, int(rng.integers(2, 5))


def dispersion(y: np.ndarray, mu: np.ndarray, variance: np.ndarray, k: int) -> float:
    return np.sum((y - mu) ** 2 / variance) / (len(y) - k)


def murder_counts(family: str, exposure: str | None, more: str = "") -> Fit:
    cities = datasets.murder_rates()
    cities["murders"] = (cities["murder_rate"] * cities["population"] / 1e6).round()
    return GLM(f"murders ~ low_income{more}", cities, family, exposure=exposure).max_likelihood()


def alpha_left_at_one() -> Any:
    import statsmodels.api as sm

    cities = datasets.murder_rates()
    murders = (cities["murder_rate"] * cities["population"] / 1e6).round()
    X, family = sm.add_constant(cities["low_income"]), sm.families.NegativeBinomial(alpha=1)
    return sm.GLM(murders, X, family, exposure=cities["population"]).fit()


def false_alarms(variance: float) -> float:
    # Wald's z is normal, but its SD is the true standard error over the one that Poisson assumes.
    return 2 * stats.norm.sf(stats.norm.ppf(0.975) / np.sqrt(variance / 28))


def both_rates(variance: float) -> list[float]:
    # The negative binomial estimates the variance, as a t-test does. glmlib's test keeps to 5%.
    # R and statsmodels divide by n = 54 and not by n - 2, and use z. Either rate must pass.
    uncorrected = 2 * stats.t.sf(stats.norm.ppf(0.975) * np.sqrt(52 / 54), 52)
    return [false_alarms(variance), (0.05 + uncorrected) / 2]


EXERCISES = [
    Exercise(
        id="14.1",
        needs="paper",
        answer=Number(
            lambda: (8 * np.exp(1.9)) ** np.array([1, 0.5]),
            mistakes={
                "That is for one hour. The shift is longer.": lambda: (
                    np.exp(1.9) ** np.array([1, 0.5])
                ),
                "Your second number is the variance.": lambda: [8 * np.exp(1.9)] * 2,
                "Add the coefficients first, and then exponentiate.": lambda: (
                    (8 * (np.exp(1.5) + np.exp(0.4))) ** np.array([1, 0.5])
                ),
                "The mean is right. Take the SD from the mean of the whole shift: it does not grow "
                "in proportion to the hours.": lambda: 8 * np.exp(1.9) ** np.array([1, 0.5]),
            },
            names=["expected mean mu", "sd deviation"],
        ),
        hints=[
            "The inverse link turns the linear predictor into calls per hour.",
            "Multiply by the exposure. A Poisson's variance equals its mean.",
        ],
    ),
    Exercise(
        id="14.2",
        needs="paper",
        answer=Choice(
            "b",
            why_not={
                "a": "the coefficients are on the log scale. What does a factor become there?",
                "c": (
                    "exp(intercept) is a rate. Are there more incidents in a year than in a month, "
                    "or fewer?"
                ),
                "d": (
                    "the counts are the same, and so is the information in them. But each ship's "
                    "expected count must stay the same with a smaller exposure."
                ),
            },
        ),
        hints=[
            "The ships are the same, so each row should get the same expected count as before.",
            "The offset has changed by the same amount in every row. Which term can undo that?",
        ],
    ),
    Exercise(
        id="14.3",
        needs="page",
        opens_with=["warpbreaks"],
        answer=Function(
            lambda y, mu, theta, k: dispersion(y, mu, mu + mu**2 / theta, k),
            inputs=some_counts,
            mistakes={
                "That is still the Poisson's variance. Bring in `theta`.": (
                    lambda y, mu, theta, k: dispersion(y, mu, mu, k)
                ),
                "You treat `theta` like statsmodels' `alpha`. A larger `theta` means less "
                "spread.": lambda y, mu, theta, k: dispersion(y, mu, mu + mu**2 * theta, k),
                "Divide the sum by the rows minus the coefficients, not by the rows.": (
                    lambda y, mu, theta, k: dispersion(y, mu, mu + mu**2 / theta, 0)
                ),
                "Divide a residual by the standard deviation, or its square by the variance.": (
                    lambda y, mu, theta, k: dispersion(y, mu, (mu + mu**2 / theta) ** 2, k)
                ),
            },
        ),
        hints=[
            "A Pearson residual divides by the standard deviation that the model claims.",
            "Only the variance changes. Sum the squared Pearson residuals, and divide by `n - k`.",
        ],
    ),
    Exercise(
        id="14.4",
        needs="notebook",
        answer=Fitted(
            lambda: murder_counts("negative_binomial", "population"),
            mistakes={
                "The counts and the exposure are right. Now compute this model's dispersion "
                "statistic.": lambda: murder_counts("poisson", "population"),
                "A large city has more murders at the same rate. This model leaves out the "
                "cities' sizes.": lambda: murder_counts("negative_binomial", None),
                "Start with the exposure: the cities differ a great deal in size.": lambda: (
                    murder_counts("poisson", None)
                ),
                "You estimate a coefficient for the log of the population. An offset fixes it "
                "at 1.": lambda: murder_counts("negative_binomial", None, " + log(population)"),
                "`smf.glm` has left `alpha` at 1. Use a model that estimates it.": (
                    alpha_left_at_one
                ),
            },
        ),
        hints=[
            "The count is the rate times the population in millions. Use `.round()`.",
            'Start with `family="poisson"` and `exposure="population"`. Is the dispersion near 1?',
        ],
    ),
    Exercise(
        id="14.5",
        needs="notebook",
        answer=Open(
            [
                "The answers stop at 7, as days of a week do. Both likelihoods allow any count.",
                "The answers pile up at 0 and at 7, and neither likelihood has a second peak.",
                "Matching the variance does not make the shape right.",
                "A predictive check of the proportion of sevens, or of values above 7, would "
                "show it.",
                "The model should respect the ceiling. A plain binomial with 7 trials does, but it "
                "takes the days as independent, and would miss the two piles too.",
            ]
        ),
        hints=[
            'Run `datasets.anes96()["TVnews"].value_counts().sort_index()`.',
            "What is the largest value? Would simulated data stop there?",
        ],
    ),
    Exercise(
        id="14.6",
        needs="notebook",
        answer=Number(
            lambda: both_rates(28 + 28**2 / 10),
            mistakes={
                "Your Poisson model does as well as a correct one. Are your counts overdispersed, "
                "with a factor for each loom?": lambda: both_rates(28),
                "That is too many. Does each loom get a factor of its own, or does a whole group "
                "share one?": lambda: [false_alarms(28 + 27 * 28**2 / 10)] * 2,
                "Your counts vary far too much. The gamma factors should have a variance of "
                "`1 / theta`.": lambda: both_rates(28 + 28**2 * 10),
            },
            within=[0.06, 0.035],
            names=[
                "poisson",
                "nb negbin binomial",
            ],  # four standard errors of 1,000 experiments, from either rate
        ),
        earlier=[Number(lambda: false_alarms(28 + 28**2 / 10), within=0.06)],
        hints=[
            "Draw the counts as the chapter did: a new gamma factor for each loom, then a Poisson. "
            "Set `theta = 10` again first, because the PyMC model has taken over that name.",
            'In a loop, fit `GLM("breaks ~ wool", data, family).max_likelihood()` for each family, '
            'and keep `.table.loc["wool[T.B]", "p"]`. It may take a minute.',
        ],
    ),
]
