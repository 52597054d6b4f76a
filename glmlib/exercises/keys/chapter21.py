"""Keys to the exercises on likelihood inference."""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from glmlib import GLM, Fit, datasets, lr_test
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number

DROP, STEP = 212.46 - 212.14, 0.05
ALL_BUT_FORM = "ethnicity + sex + learner"


def some_counts(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X = np.column_stack([np.ones(20), rng.normal(size=(20, 2))])
    y = rng.poisson(np.exp(X @ [1, 0.4, -0.3]))
    return rng.normal([1, 0, 0], 0.2), X, y


def weighted_least_squares(z: np.ndarray, X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.linalg.solve(X.T @ (w[:, None] * X), X.T @ (w * z))


def jump(beta: np.ndarray, X: np.ndarray, y: np.ndarray, weight_power: int = 1) -> np.ndarray:
    eta = X @ beta
    mu = np.exp(eta)
    return weighted_least_squares(eta + (y - mu) / mu, X, mu**weight_power)


def jump_with_bernoulli_variance(beta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    eta = X @ beta
    mu = special.expit(eta)
    w = mu * (1 - mu)
    return weighted_least_squares(eta + (y - mu) / w, X, w)


def form_given(others: str, family: str = "negative_binomial") -> list[float]:
    children = datasets.school_absence()
    smaller = GLM(f"days ~ {others}", children, family)
    test = lr_test(smaller, GLM(f"days ~ {others} + form", children, family))
    return [test.statistic, test.df]


def satisfaction(terms: str, link: str = "logit", counts: str | None = "count") -> Fit:
    model = GLM(f"satisfaction ~ {terms}", datasets.housing(), "ordinal", link, frequencies=counts)
    return model.max_likelihood()


def young_passengers() -> pd.DataFrame:
    children = datasets.titanic().query("age < 13 and passenger_class != '1st'")
    return children.assign(second=(children["passenger_class"] == "2nd").astype(int))


def class_statistic() -> float:
    children = young_passengers()
    smaller = GLM("survived ~ 1", children, "bernoulli")
    return lr_test(smaller, GLM("survived ~ second", children, "bernoulli")).statistic


def lowest_slope(extra_deviance: float, refit: bool = True) -> float:
    """The slope at which the deviance exceeds its least value by this much."""
    children = young_passengers()
    y, second = children["survived"].to_numpy(), children["second"].to_numpy()
    third_class = special.logit(y[second == 0].mean())

    def deviance(intercept: float, slope: float) -> float:
        eta = intercept + slope * second
        return -2 * special.log_expit(np.where(y == 1, eta, -eta)).sum()

    def beyond(slope: float) -> float:
        best = deviance(third_class, slope)
        if refit:
            best = optimize.minimize_scalar(deviance, args=(slope,)).fun
        return best - deviance(third_class, 50) - extra_deviance

    return optimize.brentq(beyond, 0, 10)


CUTOFF = float(stats.chi2.ppf(0.95, df=1))

EXERCISES = [
    Exercise(
        id="21.1",
        needs="paper",
        answer=Number(
            lambda: 1 / np.sqrt(2 * DROP / STEP**2),
            mistakes={
                "That is the curvature. One more step gives the standard error.": lambda: (
                    2 * DROP / STEP**2
                ),
                "That is the squared standard error.": lambda: STEP**2 / (2 * DROP),
                "Add up the drops on both sides of the peak.": lambda: STEP / np.sqrt(DROP),
                "Divide by the square of the step, and not by the step.": lambda: (
                    1 / np.sqrt(2 * DROP / STEP)
                ),
                "The step runs from the peak to one side, and not from side to side.": lambda: (
                    2 * STEP / np.sqrt(2 * DROP)
                ),
            },
            within=0.0006,  # room for rounding the last 5 either way
        ),
        hints=[
            "How large is the step, and how much height is lost on each side?",
            "Follow the chapter's `curvature`, and then take one over the square root.",
        ],
    ),
    Exercise(
        id="21.2",
        needs="notebook",
        answer=Choice(
            "ade",
            why_not={
                "b": "count the rows that each model can use. Are both fitted to the same data?",
                "c": "which coefficients of the second would you hold at 0 to get the first?",
            },
        ),
        hints=[
            "The smaller model must be the larger with some coefficients held, on the same rows.",
            "Look for missing values with `datasets.titanic().isna().sum()`.",
        ],
    ),
    Exercise(
        id="21.3",
        needs="page",
        opens_with=["warpbreaks"],
        answer=Function(
            lambda beta, X, y: jump(beta, X, y),
            inputs=some_counts,
            mistakes={
                "The working response is right, but the regression has no weights.": (
                    lambda beta, X, y: jump(beta, X, y, weight_power=0)
                ),
                "Your weights are upside down. On the scale of eta, a large count is the more "
                "informative one.": lambda beta, X, y: jump(beta, X, y, weight_power=-1),
                "That is the change in the coefficients. The working response starts from eta.": (
                    lambda beta, X, y: jump(beta, X, y) - beta
                ),
                "That is still a logistic regression. Change the inverse link and the variance "
                "function.": jump_with_bernoulli_variance,
            },
        ),
        hints=[
            "Take the body of the chapter's loop. Only the two lines with comments change.",
            "The inverse link is `np.exp`, and the table of families has the variance function.",
        ],
    ),
    Exercise(
        id="21.4",
        needs="notebook",
        answer=Number(
            lambda: form_given(ALL_BUT_FORM),
            mistakes={
                "That is the Poisson model's test, which takes overdispersion for evidence.": (
                    lambda: form_given(ALL_BUT_FORM, "poisson")
                ),
                "That tests `form` alone. Keep the other three in both models.": lambda: form_given(
                    "1"
                ),
                "That is a sequential test, which leaves `learner` out of both models.": lambda: (
                    form_given("ethnicity + sex")
                ),
                "That is the drop in log-likelihood. The statistic is twice as much.": lambda: (
                    np.divide(form_given(ALL_BUT_FORM), [2, 1])
                ),
                "The statistic is right. Count the coefficients of `form`, not its levels.": (
                    lambda: np.add(form_given(ALL_BUT_FORM), [0, 1])
                ),
            },
            names=["statistic lr chi2", "df dof freedom"],
        ),
        hints=[
            'Fit all four predictors with `family="negative_binomial"`.',
            "Read one row of `anova()`, or give `lr_test` the fits without and with `form`.",
        ],
    ),
    Exercise(
        id="21.5",
        needs="notebook",
        answer=Fitted(
            lambda: satisfaction("influence * type + contact"),
            mistakes={
                "Look at the fit's `n`. Each row stands for many tenants.": lambda: satisfaction(
                    "influence * type + contact", counts=None
                ),
                "The terms are right, but the link is the probit.": lambda: satisfaction(
                    "influence * type + contact", "probit"
                ),
                "That is the chapter's model. Add the interaction.": lambda: satisfaction(
                    "influence + type + contact"
                ),
                "Keep `contact` in the model.": lambda: satisfaction("influence * type"),
            },
        ),
        hints=[
            "An effect that depends on another predictor is an interaction.",
            "Write `influence * type`, and keep the link and the frequencies.",
        ],
    ),
    Exercise(
        id="21.6",
        needs="notebook",
        answer=Number(
            lambda: [class_statistic(), np.exp(lowest_slope(CUTOFF))],
            mistakes={
                "The second number is in log odds. Turn it into an odds ratio.": lambda: [
                    class_statistic(),
                    lowest_slope(CUTOFF),
                ],
                "The cutoff is for the deviance, which is twice the drop in log-likelihood.": (
                    lambda: [class_statistic(), np.exp(lowest_slope(2 * CUTOFF))]
                ),
                "The deviance is already doubled, so compare it with the whole cutoff.": lambda: [
                    class_statistic(),
                    np.exp(lowest_slope(CUTOFF / 2)),
                ],
                "Let the intercept find its best value again for each slope.": lambda: [
                    class_statistic(),
                    np.exp(lowest_slope(CUTOFF, refit=False)),
                ],
            },
            within=[0.06, 0.15],
            names=["statistic lr chi2", "low lower"],
        ),
        hints=[
            "`lr_test` takes two unfitted models. The least deviance that the larger can approach "
            "is the smaller one's deviance minus the statistic.",
            "Adapt `extra_deviance`: fit an intercept alone, with `value * second` as the offset. "
            "Then let `brentq` search between 0 and 10.",
        ],
    ),
]
