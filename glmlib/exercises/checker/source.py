"""Comparing the rows of a fit with those of the table that a project gave out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from glmlib.exercises.checker.analysis import Analysis

KEEP_LABELS = (
    "If it is, then some of its values were changed or filled in, or its rows have lost their "
    "labels: leave out `reset_index`, `ignore_index` and `merge`, and fit from a DataFrame."
)
# Imputed values are compared with the recorded ones, which score 1 on both counts.
LEAST_SCATTER = 0.7
LEAST_RELATION = 0.4


@dataclass
class Source:
    """A project's table, whose rows a fit must use once each, and as they were recorded.

    Args:
        outcomes: the columns that may serve as the outcome.
        outcome_name: what to call them in the feedback.
        predictors: the other columns. A value in one of them can be a reason to leave a row out.
        fewest: how many rows a fit needs, whatever its reasons.
        spare: how many rows may be left out without such a reason, as outliers.
    """

    outcomes: list[pd.Series]
    outcome_name: str
    predictors: pd.DataFrame
    fewest: int
    spare: int

    def difference(self, fit: Analysis) -> str | None:
        """How the fit's rows differ from the table's, or None if they agree."""
        assert fit.X is not None
        used, total = fit.X.index, len(self.predictors)
        if fit.cases > min(total, used.nunique()):
            return (
                f"Your fit counts {fit.cases} cases, and the table has {total} rows. A row that is "
                "used more than once makes the intervals too narrow. Use each once."
            )
        if not any(fit.explains(outcome) for outcome in self.outcomes):
            return f"The outcome should be {self.outcome_name}. {KEEP_LABELS}"
        if len(used) < self.fewest:
            return (
                f"Your fit uses {len(used)} of the {total} rows, so too many are left out. Drop "
                "only rows with missing values in columns that you use, and fit one model to all "
                "the rest."
            )
        unexplained = self.left_out_without_reason(used)
        if len(unexplained) > self.spare:
            examples = ", ".join(str(label) for label in unexplained[:3])
            return (
                f"{len(unexplained)} rows are left out, such as {examples}, although no missing "
                "value or extreme predictor sets them apart. Choosing rows by their outcome "
                "biases the result. Put them back."
            )
        return None

    def left_out_without_reason(self, used: pd.Index) -> pd.Index:
        """The labels of the unused rows that are like used ones in every predictor."""
        kept, left_out = self.predictors.loc[used], self.predictors.drop(index=used)
        is_like_kept = pd.Series(True, left_out.index)
        for name, column in left_out.items():
            if pd.api.types.is_numeric_dtype(column):
                occurs = column.between(kept[name].min(), kept[name].max())
            else:
                occurs = column.isin(kept[name].dropna())
            is_like_kept &= occurs | (column.isna() & kept[name].isna().any())
        return left_out.index[is_like_kept]


def imputations_vary_too_little(fit: Analysis, column: pd.Series, others: pd.DataFrame) -> bool:
    """Given the other columns, do the filled values scatter less than the recorded ones?"""
    if not fit.imputes(column):
        return False
    ranks, X, is_filled = _ranks_and_predictors(fit, column, others)
    filled = _residual_sd(X[is_filled], ranks[is_filled])
    recorded = _residual_sd(X[~is_filled], ranks[~is_filled])
    return filled < LEAST_SCATTER * recorded


def imputations_are_unrelated(fit: Analysis, column: pd.Series, others: pd.DataFrame) -> bool:
    """Do the filled values fail to go with the other columns, as the recorded ones do?"""
    if not fit.imputes(column):
        return False
    ranks, X, is_filled = _ranks_and_predictors(fit, column, others)
    coefficients = np.linalg.lstsq(X[~is_filled], ranks[~is_filled])[0]
    expected = X[is_filled] @ coefficients
    slope, _ = np.polyfit(expected, ranks[is_filled], deg=1)
    return bool(slope < LEAST_RELATION)


def _ranks_and_predictors(
    fit: Analysis, column: pd.Series, others: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The column as the fit has it, a design matrix of the others, and which rows were filled."""
    values = fit.values_of(column)
    X = pd.get_dummies(others.loc[values.index], dtype=float).assign(constant=1.0)
    is_filled = column.loc[values.index].isna()
    # Ranks are the same on whichever scale the learner has imputed.
    return values.rank().to_numpy(), X.fillna(X.mean()).to_numpy(), is_filled.to_numpy()


def _residual_sd(X: np.ndarray, y: np.ndarray) -> float:
    return float(np.std(y - X @ np.linalg.lstsq(X, y)[0]))
