"""Keys to the exercises on effects on the outcome's scale."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from glmlib import GLM, datasets, links
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open

WITH_INTERVAL = ["estimate", "low", "high"]


def class_difference(**at: Any) -> float:
    data = datasets.titanic().dropna()
    model = GLM("survived ~ sex * passenger_class + age", data, "bernoulli")
    effects = model.effects(model.max_likelihood(), "passenger_class", at=at)
    return effects["estimate"]["3rd - 1st"]


def absence(family: str = "negative_binomial", ratio: bool = True, **options: Any) -> pd.Series:
    model = GLM("days ~ sex * form", datasets.school_absence(), family)
    effects = model.effects(model.max_likelihood(), "sex", ratio=ratio, **options)
    return effects[WITH_INTERVAL].iloc[0]


def satisfaction(level: str = "High", pair: str = "High - Low", link: str = "logit") -> pd.Series:
    formula = "satisfaction ~ influence + type + contact"
    model = GLM(formula, datasets.housing(), "ordinal", link, frequencies="count")
    effects = model.effects(model.max_likelihood(), "influence")
    return effects[WITH_INTERVAL].xs((pair, level))


def a_curve_and_data(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return rng.normal([-1, 0.8, -0.3], 0.1), rng.uniform(-2, 3, size=15)


def chance(beta: np.ndarray, x: np.ndarray) -> np.ndarray:
    return links.logistic(beta[0] + beta[1] * x + beta[2] * x**2)


def slopes(beta: np.ndarray, x: np.ndarray) -> np.ndarray:
    mu = chance(beta, x)
    return (beta[1] + 2 * beta[2] * x) * mu * (1 - mu)


def potency(dispersed: bool = True, with_t: bool = True) -> np.ndarray:
    """Form 1's ED50 over form 3's, and the ends of its interval."""
    flies = datasets.selenium().query("concentration > 0")
    model = GLM("dead ~ 0 + form + form:log(concentration)", flies, "binomial", trials="total")
    fit = model.max_likelihood()

    def log_ratio(beta: np.ndarray, params: Any = None) -> float:
        intercepts, slopes = np.split(beta, 2)
        log_ed50 = -intercepts / slopes
        return log_ed50[0] - log_ed50[2]

    mu = links.logistic(model.X @ fit.coef)
    expected, df = flies["total"] * mu, len(flies) - len(fit.coef)
    dispersion = np.sum((flies["dead"] - expected) ** 2 / (expected * (1 - mu))) / df
    se = fit.standard_error(log_ratio) * (np.sqrt(dispersion) if dispersed else 1)
    reach = stats.t.ppf(0.975, df if with_t else np.inf) * se
    return np.exp(log_ratio(fit.coef.to_numpy()) + np.array([0, -reach, reach]))


@cache
def doubling_time(unit: str) -> list[float]:
    """The estimate and its bootstrap SE. A slope needs only sums, so we resample each unit's."""
    chicks = datasets.chick_weight().reset_index(names="row")
    x, y = chicks["day"], np.log(chicks["weight"])
    terms = pd.DataFrame({"n": 1, "x": x, "y": y, "xx": x * x, "xy": x * y})
    sums = terms.groupby(chicks[unit]).sum().to_numpy()

    def from_sums(totals: np.ndarray) -> np.ndarray:
        n, x, y, xx, xy = totals.T
        return np.log(2) * (xx - x * x / n) / (xy - x * y / n)

    units = len(sums)
    copies = np.random.default_rng(0).multinomial(units, np.full(units, 1 / units), size=5000)
    return [float(from_sums(sums.sum(axis=0))), from_sums(copies @ sums).std()]


EXERCISES = [
    Exercise(
        id="22.1",
        needs="notebook",
        answer=Number(
            lambda: class_difference(sex="female", age=50),
            mistakes={
                "That averages over all ages. Hold the age as well.": lambda: class_difference(
                    sex="female"
                ),
                "That averages over women and men. Hold the sex as well.": lambda: class_difference(
                    age=50
                ),
                "That is the difference for men.": lambda: class_difference(sex="male", age=50),
            },
            within=0.002,
        ),
        hints=[
            "The predictor whose levels you compare is the class. The other two are held.",
            'Pass `at={"sex": "female", "age": 50}` to `effects`, and read the labels.',
        ],
    ),
    Exercise(
        id="22.2",
        needs="paper",
        answer=Choice(
            "a",
            why_not={
                "b": "a risk difference is an average over the patients, with or without severity.",
                "c": "in the chapter's trial, both kinds of patient had the same odds ratio.",
                "d": "the groups are alike in severity. What could it be confused with?",
            },
        ),
        hints=[
            "Severity predicts recovery, but it is not related to the treatment.",
            "Compare the two lines that the chapter printed for its frail and robust patients.",
        ],
    ),
    Exercise(
        id="22.3",
        needs="notebook",
        answer=Number(
            absence,
            mistakes={
                "That is the difference in days. Ask for a ratio.": lambda: absence(ratio=False),
                "That interval is a Poisson model's, and too narrow for these counts.": lambda: (
                    absence("poisson")
                ),
                "That counts each form alike. Average over the children as they are.": lambda: (
                    absence(weights="equal")
                ),
                "That is the ratio in the reference form alone.": lambda: absence(
                    at={"form": "F0"}
                ),
            },
            within=[0.006, 0.016, 0.026],
            names=[
                "estimate ratio",
                "low lower",
                "high upper",
            ],  # the ends pass with or without the correction
        ),
        hints=[
            "Beside an interaction, the coefficient of sex is about one form only.",
            'Use `family="negative_binomial"`, and `effects` with `ratio=True`.',
        ],
    ),
    Exercise(
        id="22.4",
        needs="notebook",
        answer=Number(
            satisfaction,
            mistakes={
                "That is the change in the chance of low satisfaction.": lambda: satisfaction(
                    level="Low"
                ),
                "That compares high influence with medium.": lambda: satisfaction(
                    pair="High - Medium"
                ),
                "That compares medium influence with low.": lambda: satisfaction(
                    pair="Medium - Low"
                ),
                "That is the probit model's answer. Ask for the logit link.": lambda: satisfaction(
                    link="probit"
                ),
            },
            within=0.002,
            names=["estimate difference diff", "low lower", "high upper"],
        ),
        hints=[
            'The model needs `family="ordinal"`, `link="logit"` and `frequencies="count"`.',
            "`effects` gives a row for each pair of influences and each level of satisfaction.",
        ],
    ),
    Exercise(
        id="22.5",
        needs="notebook",
        answer=Open(
            [
                "It names the model, the 189 births, and what was adjusted for.",
                "It gives both probabilities, 0.445 for smokers and 0.233 for non-smokers, "
                "and says that they are averaged over these mothers.",
                "It gives their difference, with its wide 95% interval.",
                "It does not call the odds ratio a ratio of risks.",
                "It does not claim a cause: the mothers were not assigned to smoke.",
            ]
        ),
        hints=[
            "You need `means` and `effects` for `smoker`.",
            "Follow the chapter's report: the data, the model, the two means, their difference.",
        ],
    ),
    Exercise(
        id="22.6",
        needs="page",
        opens_with=["titanic"],
        answer=Function(
            lambda beta, x: slopes(beta, x).mean(),
            inputs=a_curve_and_data,
            mistakes={
                "That moves x and leaves its square behind.": lambda beta, x: np.mean(
                    beta[1] * chance(beta, x) * (1 - chance(beta, x))
                ),
                "That is the slope at the average x. Average the slopes instead.": (
                    lambda beta, x: slopes(beta, x.mean())
                ),
                "That is the slope of the log odds. Carry it through the inverse link.": (
                    lambda beta, x: np.mean(beta[1] + 2 * beta[2] * x)
                ),
                "That is the change over a whole unit of x. A slope needs a tiny step.": (
                    lambda beta, x: np.mean(chance(beta, x + 1) - chance(beta, x))
                ),
            },
            rtol=0.02,  # room for a slope that is measured by a small step
        ),
        hints=[
            "Write a function for the mean of `mu`, and see how it changes when every x grows by "
            "a tiny step, such as a millionth.",
            "Or use the chain rule: the slope of `eta` is `beta[1] + 2 * beta[2] * x`, and the "
            "logistic function multiplies it by `mu * (1 - mu)`.",
        ],
    ),
    Exercise(
        id="22.7",
        needs="notebook",
        answer=Number(
            potency,
            mistakes={
                "That interval believes the binomial, and these batches scatter more.": lambda: (
                    potency(dispersed=False, with_t=False)
                ),
                "The dispersion is estimated from few batches, so use t in place of 1.96.": (
                    lambda: potency(with_t=False)
                ),
                "That is on the log scale. Exponentiate all three.": lambda: np.log(potency()),
                "That is form 3 over form 1.": lambda: 1 / potency()[[0, 2, 1]],
            },
            within=0.011,
            names=["estimate ratio", "low lower", "high upper"],
        ),
        hints=[
            "The logarithm of the ratio is a difference of two log ED50s. Form 3 has an intercept"
            " and a slope of its own, and each is the sum of two coefficients.",
            "Hand that difference, as a function, to `standard_error`. Multiply by the root of "
            "the dispersion statistic, use t, and exponentiate last.",
        ],
    ),
    Exercise(
        id="22.8",
        needs="notebook",
        answer=Number(
            lambda: doubling_time("chick"),
            mistakes={
                "That draws single rows. The weighings of one chick belong together.": lambda: (
                    doubling_time("row")
                ),
            },
            within=[0.011, 0.035],  # five Monte Carlo standard errors of 1000 resamples
            names=["estimate time days", "se error"],
        ),
        hints=[
            "Which units are independent: the weighings, or the chicks?",
            "Write a function from a table to the doubling time, hand it to the chapter's "
            "`bootstrap`, and take the standard deviation of what comes back.",
        ],
    ),
]
