"""Keys to the exercises on several predictors."""

import numpy as np
import pandas as pd

from glmlib import GLM, bayes_factor, datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def slope(name: str, predictors: str = "low_income + unemployment") -> float:
    return GLM(f"murder_rate ~ {predictors}", datasets.murder_rates()).least_squares().coef[name]


def leftover(values: np.ndarray, other: np.ndarray) -> np.ndarray:
    return values - np.polyval(np.polyfit(other, values, 1), other)


def simple_slope(x: np.ndarray, y: np.ndarray) -> float:
    return np.polyfit(x, y, 1)[0]


def three_columns(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    z = rng.normal(5, 2, size=30)
    x = rng.normal(z, 1.5)
    return x, z, rng.normal(1 + 2 * x - 3 * z, 2)


def plant_bf(predictors: str) -> float:
    return bayes_factor(GLM(f"stack_loss ~ {predictors}", datasets.stackloss())).value


def full_against(predictors: str) -> float:
    return plant_bf("air_flow + water_temp + acid_conc") / plant_bf(predictors)


def widths(interval: str) -> np.ndarray:
    fit = GLM("murder_rate ~ low_income + unemployment", datasets.murder_rates()).least_squares()
    cities = pd.DataFrame({"low_income": [24, 24], "unemployment": [8.3, 5.3]})
    bounds = fit.predict(cities, interval=interval)
    return (bounds["high"] - bounds["low"]).to_numpy()


EXERCISES = [
    Exercise(
        id="11.1",
        needs="paper",
        answer=Number(
            lambda: 5 * slope("low_income") - 2 * slope("unemployment"),
            mistakes={
                "Those slopes come from two separate models. Use the partial slopes.": lambda: (
                    5 * slope("low_income", "low_income")
                    - 2 * slope("unemployment", "unemployment")
                ),
                "City A has less unemployment than B, not more.": lambda: (
                    5 * slope("low_income") + 2 * slope("unemployment")
                ),
                "That would hold at equal unemployment, but these cities differ in it.": lambda: (
                    5 * slope("low_income")
                ),
            },
            within=0.03,
        ),
        hints=[
            "Write down the linear predictor of each city, and subtract. What cancels?",
            "Multiply each difference by its partial slope, and add the two products.",
        ],
    ),
    Exercise(
        id="11.2",
        needs="paper",
        answer=Choice(
            "a",
            why_not={
                "b": "that happened in the chapter because the predictors overlapped. Do these?",
                "c": "where was the effect of water hiding before it was in the model?",
                "d": "how much extra water comes along with one more unit of fertilizer?",
            },
        ),
        earlier=[Choice("b")],
        hints=[
            "For the slope, look at the cell that computes `comes_along`.",
            "A standard error is proportional to the size of the residuals. Do they change?",
        ],
    ),
    Exercise(
        id="11.3",
        needs="page",
        opens_with=["murder_rates"],
        answer=Function(
            lambda x, z, y: simple_slope(leftover(x, z), y),
            inputs=three_columns,
            mistakes={
                "That is the slope of x alone. Take out what z predicts first.": (
                    lambda x, z, y: simple_slope(x, y)
                ),
                "You took z out of the outcome, but not out of x.": (
                    lambda x, z, y: simple_slope(x, leftover(y, z))
                ),
                "That is the slope of z, holding x fixed.": (
                    lambda x, z, y: simple_slope(leftover(z, x), y)
                ),
            },
        ),
        hints=[
            "Write a helper that fits a line on z and returns the residuals.",
            "Apply it to x and to y. Then fit a line through the two sets of residuals.",
        ],
    ),
    Exercise(
        id="11.4",
        needs="notebook",
        answer=Number(
            lambda: full_against("air_flow + water_temp"),
            mistakes={
                "That is the evidence for leaving the acid out. Turn it over.": lambda: (
                    1 / full_against("air_flow + water_temp")
                ),
                "That tests the acid alone. She already knows the other two.": lambda: plant_bf(
                    "acid_conc"
                ),
                "That tests all three against none. Which model does she use now?": lambda: (
                    full_against("1")
                ),
            },
        ),
        hints=[
            "You need two models that differ in nothing but the acid.",
            "Pass the larger one to `bayes_factor`, and the smaller one as `null=`.",
        ],
    ),
    Exercise(
        id="11.5",
        needs="paper",
        answer=Open(
            [
                "Blood pressure and weight are probably mediators: exercise may help the heart by "
                "changing them.",
                "The slope now compares people with the same blood pressure and weight, so it can "
                "be zero even if exercise helps a lot.",
                "Age is a likely confounder, and exercise cannot change it. Keep it.",
                "People chose their exercise, so confounders that nobody measured may remain. The "
                "data alone cannot settle the cause.",
            ]
        ),
        hints=[
            "For each added variable, ask whether it affects exercise or exercise affects it.",
            "Which two people does the adjusted slope compare?",
        ],
    ),
    Exercise(
        id="11.6",
        needs="notebook",
        answer=Number(
            lambda: widths("confidence"),
            mistakes={
                "Those are for a single new city's rate. The task asks about the mean.": lambda: (
                    widths("prediction")
                ),
                "Those are half-widths. Measure from one end to the other.": lambda: (
                    widths("confidence") / 2
                ),
            },
            within=0.1,
        ),
        hints=[
            "Put the two cities in a DataFrame, with a column for each predictor.",
            'Use `fit.predict(cities, interval="confidence")`, and subtract `low` from `high`.',
        ],
    ),
]
