"""Keys to the exercises on subjects and items."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from glmlib import datasets
from glmlib.exercises.checker.kit import Choice, Exercise, Function, Number, Open


def mixed_fit(table: pd.DataFrame, formula: str, family: str = "gaussian") -> Any:
    """A fit from glmm, without the notes that a mistaken or singular model draws."""
    import glmm  # here, so that the other exercises can be checked without it

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glmm.SingularFitWarning)
        warnings.simplefilter("ignore", glmm.UnusedGroupingLevelsWarning)
        warnings.simplefilter("ignore", glmm.SatterthwaiteCurvatureWarning)
        return glmm.fit(table, formula, family)


def medians(low_code: float, high_code: float) -> np.ndarray:
    return np.exp(6.4 + 0.25 * np.array([low_code, high_code]))


def variety_test(random: str) -> list[float]:
    """F and its denominator's degrees of freedom."""
    fit = mixed_fit(datasets.oats(), f"crop_yield ~ variety + nitrogen + {random}")
    both_contrasts = np.eye(4)[1:3]
    test = fit.contrast_test(both_contrasts).to_pandas()
    return list(test.iloc[0][["F value", "DenDF"]])


def planned_se(
    n_subjects: int, n_items: int, tau_slope: float, tau_item: float, sigma: float
) -> float:
    from_subjects = tau_slope**2 / n_subjects
    from_items = 4 * tau_item**2 / n_items
    from_noise = 4 * sigma**2 / (n_subjects * n_items)
    return np.sqrt(from_subjects + from_items + from_noise)


def scaled_se(
    slopes: float = 1, items_and_noise: float = 1, power: int = 1
) -> Callable[..., float]:
    """A mistaken `planned_se`, with some of its parts too large or too small."""

    def mistaken(
        n_subjects: int, n_items: int, tau_slope: float, tau_item: float, sigma: float
    ) -> float:
        spreads = slopes * tau_slope, items_and_noise * tau_item, items_and_noise * sigma
        return planned_se(n_subjects, n_items, *spreads) ** power

    return mistaken


def a_plan(rng: np.random.Generator) -> tuple[float, ...]:
    tau_slope, tau_item, sigma = rng.uniform([0.05, 0.05, 0.2], [0.2, 0.2, 0.4])
    return int(rng.integers(10, 60)), 2 * int(rng.integers(5, 30)), tau_slope, tau_item, sigma


def density_report(random: str, outcome: str = "log_rt") -> list[float]:
    """The estimate, its standard error, its df, and the number of taus and correlations."""
    naming = datasets.reaction_times().query("task == 'naming'").copy()
    naming["log_rt"] = np.log(naming["rt"])
    naming["sparse"] = np.where(naming["density"] == "low", 0.5, -0.5)
    naming["rare"] = np.where(naming["frequency"] == "low", 0.5, -0.5)
    fit = mixed_fit(naming, f"{outcome} ~ sparse + rare + {random}")
    # A needless or a missing random slope hardly moves the first three, so the task asks for this.
    sizes = [len(terms) for _, terms in fit.re_groups]
    n_estimated = sum(size + math.comb(size, 2) for size in sizes)
    return [fit.beta[1], fit.se[1], fit.coef_df[1], n_estimated]


MAXIMAL = "(sparse + rare | subject) + (1 | item)"

EXERCISES = [
    Exercise(
        id="28.1",
        needs="paper",
        answer=Choice(
            "c",
            why_not={
                "a": (
                    "a subject has only one age, and so no age effect of their own. And a face is "
                    "seen both ways up."
                ),
                "b": "this is right for the subjects. Which predictors change within one face?",
                "d": (
                    "the two brackets are the wrong way round. Does one subject show you both ages?"
                ),
            },
        ),
        hints=[
            "Take one subject's rows, and ask which predictors change. Then take one face's.",
            "A face is shown to young and to old people, and both ways up.",
        ],
    ),
    Exercise(
        id="28.2",
        needs="paper",
        answer=Number(
            lambda: medians(-0.5, 0.5),
            mistakes={
                "That is for a predictor coded 0 and 1. Where does the intercept lie here?": (
                    lambda: medians(0, 1)
                ),
                "The two conditions are one unit apart, not two.": lambda: medians(-1, 1),
                "Those are logarithms. The task asks for milliseconds.": lambda: np.log(
                    medians(-0.5, 0.5)
                ),
            },
            within=1.0,
            names=["easy", "hard"],
        ),
        hints=[
            "Work out the linear predictor for each condition first.",
            "Put -0.5 and 0.5 in for the predictor, and undo the logarithm with `np.exp`.",
        ],
    ),
    Exercise(
        id="28.3",
        needs="notebook",
        answer=Number(
            lambda: variety_test("(1 | block/variety)"),
            mistakes={
                "You have counted the four subplots of a plot as separate tests of its variety.": (
                    lambda: variety_test("(1 | block)")
                ),
                "You have the plots, but not the blocks that they lie in.": lambda: variety_test(
                    "(1 | block:variety)"
                ),
                "A variety is not a plot: each was sown in six. What names a single plot?": (
                    lambda: variety_test("(1 | block) + (1 | variety)")
                ),
            },
            within=[0.015, 0.5],
            names=["f", "df dof freedom"],
        ),
        hints=[
            "There are two groupings, and one is nested in the other.",
            "No column names the plots, but each is one combination of `block` and `variety`. "
            "`fit.anova()` gives the test.",
        ],
    ),
    Exercise(
        id="28.4",
        needs="paper",
        answer=Open(
            [
                "A singular fit is a valid maximum. It says that the data cannot pin down some "
                "variance or correlation, and its tests can still be used.",
                "The model that was kept lacks the subjects' slopes and the items, and so raises "
                "far too many false alarms.",
                "The p-value fell because the standard error lost real sources of uncertainty. "
                "The evidence did not get stronger.",
                "They should report the first model, say that it was singular, and give its "
                "estimate with an interval.",
            ]
        ),
        hints=[
            "Which line of the chapter's simulation of false alarms is their second model?",
            "What did the second simulation show about the tests of singular fits?",
        ],
    ),
    Exercise(
        id="28.5",
        needs="page",
        answer=Function(
            planned_se,
            inputs=a_plan,
            mistakes={
                "That is the variance. The task asks for the standard error.": (scaled_se(power=2)),
                "Each of the two means rests on only half the items, and both are uncertain.": (
                    scaled_se(items_and_noise=0.5)
                ),
                "Halving the items doubles a variance, and taking a difference doubles it again.": (
                    scaled_se(items_and_noise=np.sqrt(0.5))
                ),
                "A subject's slope is already a difference, so its part needs no factor.": (
                    scaled_se(slopes=2)
                ),
            },
        ),
        hints=[
            "Three things are averaged: the subjects' slopes, the items' intercepts and the "
            "noise. Their variances add up. The subjects' intercepts cancel.",
            "A mean of m values has 1/m of their variance, and a difference of two such means "
            "has twice that. For the items, m is `n_items / 2`.",
        ],
    ),
    Exercise(
        id="28.6",
        needs="notebook",
        answer=Number(
            lambda: density_report(MAXIMAL),
            mistakes={
                "Density changes within subjects. What does that call for?": lambda: density_report(
                    "(1 | subject) + (1 | item)"
                ),
                "Frequency changes within subjects too.": lambda: density_report(
                    "(sparse | subject) + (1 | item)"
                ),
                "The words are a sample too.": lambda: density_report("(sparse + rare | subject)"),
                "Intercepts by subject are not enough. Which terms does the design call for?": (
                    lambda: density_report("(1 | subject)")
                ),
                "That is in milliseconds. Model the logarithm.": lambda: density_report(
                    MAXIMAL, outcome="rt"
                ),
            },
            within=[0.0006, 0.0004, 1.5, 0],
            names=[
                "estimate coefficient coef contrast difference diff",
                "se error",
                "df dof freedom",
                "parameters number count taus correlations",
            ],
        ),
        earlier=[Number(lambda: density_report(MAXIMAL)[:3], within=[0.0006, 0.0004, 1.5])],
        hints=[
            "Keep the rows of one task, and make a column of the two codes with `np.where`.",
            "Both predictors change within subjects, and neither within items. Within a grouping, "
            "each random effect has a tau, and each pair of them a correlation.",
        ],
    ),
]
