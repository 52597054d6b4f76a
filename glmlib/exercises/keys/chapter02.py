"""Keys to the exercises on least squares."""

import numpy as np
import pandas as pd
from scipy import optimize

from glmlib import GLM, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number


def line(data: pd.DataFrame, formula: str = "murder_rate ~ low_income") -> np.ndarray:
    return GLM(formula, data).least_squares().coef.to_numpy()


def predicted(low_income: float) -> float:
    return float(line(datasets.murder_rates()) @ [1, low_income])


def with_typo() -> pd.DataFrame:
    return datasets.murder_rates().replace({"murder_rate": {40.7: 407.0}})


def least_absolute_line(data: pd.DataFrame) -> list[float]:
    x, y = data["low_income"].to_numpy(), data["murder_rate"].to_numpy()

    def best_intercept(slope: float) -> float:
        return np.median(y - slope * x)

    def error(slope: float) -> float:
        return np.mean(np.abs(y - best_intercept(slope) - slope * x))

    slope = optimize.minimize_scalar(error, bounds=(0, 20)).x
    return [best_intercept(slope), slope]


def stuck_line() -> np.ndarray:
    x, y = with_typo()["low_income"], with_typo()["murder_rate"]
    return optimize.minimize(
        lambda beta: np.mean(np.abs(y - beta[0] - beta[1] * x)), [0, 1], method="Nelder-Mead"
    ).x


def a_line_and_data(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x = rng.uniform(0, 10, size=12)
    return rng.normal([1, 2], 0.3), x, rng.normal(1 + 2 * x, 2)


def error_ratio(beta: np.ndarray, x: np.ndarray, y: np.ndarray) -> float:
    return np.mean((y - beta[0] - beta[1] * x) ** 2) / np.var(y)


EXERCISES = [
    Exercise(
        id="2.1",
        needs="paper",
        answer=Number(
            lambda: 25 - predicted(23),
            mistakes={
                "A residual is observed minus predicted, in that order.": lambda: (
                    predicted(23) - 25
                ),
                "That is the prediction. How far is the city from it?": lambda: predicted(23),
                "The line takes percentages, not proportions.": lambda: 25 - predicted(0.23),
            },
            within=0.03,  # room for working with the rounded coefficients
        ),
        hints=[
            "First find what the line predicts for this city.",
            "The prediction is the intercept plus 23 times the slope. The residual is what you "
            "must add to it to reach the observed rate.",
        ],
    ),
    Exercise(
        id="2.2",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": (
                    "the slope is the change for one unit of x. Is one unit now a smaller step "
                    "than before, or a larger one?"
                ),
                "b": "the intercept is the prediction at x = 0. Has that point moved?",
                "d": "the MSE is measured in the units of y, which nobody has touched.",
            },
        ),
        hints=[
            "The cities are the same, so each should get the same prediction as before.",
            "Each x is now 100 times smaller. What keeps `beta_1 * x` the same?",
        ],
    ),
    Exercise(
        id="2.3",
        needs="page",
        opens_with=["murder_rates"],
        answer=Function(
            lambda beta, x, y: 1 - error_ratio(beta, x, y),
            inputs=a_line_and_data,
            mistakes={
                "That is the proportion of the error that remains, not the one removed.": (
                    error_ratio
                ),
                "The variance of the predictions over that of y is the R² of the best line alone. "
                "Compare the errors.": lambda beta, x, y: np.var(beta[1] * x) / np.var(y),
                "The variance of the residuals ignores a line that is too high or too low. "
                "Take the mean of their squares.": (
                    lambda beta, x, y: 1 - np.var(y - beta[1] * x) / np.var(y)
                ),
                "The predictions' squared distances from the mean give the R² of the best line "
                "alone. Compare the errors.": (
                    lambda beta, x, y: np.mean((beta[0] + beta[1] * x - y.mean()) ** 2) / np.var(y)
                ),
                "That is a ratio of variances. Take the mean of the squared residuals, and give "
                "the proportion of the error that is removed.": (
                    lambda beta, x, y: np.var(y - beta[1] * x) / np.var(y)
                ),
                "The squared correlation is the R² of the best line alone. Use `beta`.": (
                    lambda beta, x, y: np.corrcoef(x, y)[0, 1] ** 2
                ),
                "One of your errors divides by n and the other by n - 1. Treat them alike.": (
                    lambda beta, x, y: 1 - error_ratio(beta, x, y) * (len(y) - 1) / len(y)
                ),
            },
        ),
        hints=[
            "You need two mean squared errors: the line's, and that of always guessing `y.mean()`.",
            "Their ratio is the proportion of the error that remains. R² is the rest.",
        ],
    ),
    Exercise(
        id="2.4",
        needs="paper",
        answer=Choice(
            "ac",
            why_not={
                "b": (
                    "the intercept lies far outside the data. Among our cities the line predicts "
                    "sensible rates."
                ),
                "d": "work out the line's prediction there.",
            },
        ),
        hints=[
            "More than one objection holds. Compute the prediction, and look up the range of x.",
            "Read again what the chapter says that the slope does not tell us.",
        ],
    ),
    Exercise(
        id="2.5",
        needs="notebook",
        answer=Fitted(
            lambda: GLM("distance ~ I(speed**2)", datasets.cars()).least_squares(),
            mistakes={
                "This fit uses speed itself. Square it in a new column first.": lambda: GLM(
                    "distance ~ speed", datasets.cars()
                ).least_squares(),
                "This fit has two predictors. Keep squared speed alone.": lambda: GLM(
                    "distance ~ speed + I(speed**2)", datasets.cars()
                ).least_squares(),
                "The outcome goes on the left of the tilde.": lambda: GLM(
                    "I(speed**2) ~ distance", datasets.cars()
                ).least_squares(),
            },
        ),
        hints=[
            "Least squares does not care how a predictor was made. Any column will do.",
            'Add it with `cars.assign(speed_squared=cars["speed"] ** 2)`, and use it in a formula.',
        ],
    ),
    Exercise(
        id="2.6",
        needs="page",
        opens_with=["murder_rates"],
        answer=Number(
            lambda: least_absolute_line(with_typo()),
            mistakes={
                "That is the least-squares line of the spoilt data. Now change the score.": (
                    lambda: line(with_typo())
                ),
                "That is the chapter's line. Change both the data and the score.": lambda: line(
                    datasets.murder_rates()
                ),
                "The optimizer got stuck on a crease of the surface. Start nearer.": stuck_line,
            },
            within=[0.3, 0.02],
            names=[
                "intercept b0",
                "slope b1",
            ],  # the absolute error has corners, where optimizers stop early
        ),
        earlier=[Number(lambda: least_absolute_line(with_typo())[1], within=0.05)],
        hints=[
            "Copy `mse`, and use `np.abs` in place of the square.",
            "Try slopes from 0 to 5, in steps of 0.01. For each, the best intercept is "
            "`np.median(y_typo - slope * x)`.",
        ],
    ),
]
