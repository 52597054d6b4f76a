"""What a fit says about the analysis behind it, in the same terms for every library.

Learners rename and transform columns, so a column is recognized by its values. The labels of the
rows tell which rows of the project's table a fit has used.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from glmlib import Fit

# statsmodels' classes of model or of family, and glmm's families, by the names that glmlib uses
FAMILIES = {
    "gaussian": ["OLS", "WLS", "GLS", "MixedLM", "Gaussian"],
    "student_t": ["RLM", "QuantReg"],
    "bernoulli": ["Logit", "Probit", "Binomial", "binomial"],
    "poisson": ["Poisson"],
    "zero_inflated_poisson": ["ZeroInflatedPoisson"],
    "negative_binomial": ["NegativeBinomial", "NegativeBinomialP", "GeneralizedPoisson"],
    "gamma": ["Gamma"],
    "beta": ["BetaModel"],
}


@dataclass(frozen=True)
class Analysis:
    """The properties of a fit.

    Args:
        y: the outcome.
        terms: the names of the coefficients.
        family: as glmlib would call it.
        cases: how many cases the rows stand for. More than the rows, if they have frequencies.
        X: the design matrix, with the rows' labels. A fit from glmm does not keep one.
        offset: what is added to each row's linear predictor.
        robust: whether the standard errors do without the family's claim about the variance.
        groups: how many groups of related rows the standard errors allow for. 0 if none.
    """

    y: np.ndarray
    terms: list[str]
    family: str
    cases: int
    X: pd.DataFrame | None = None
    offset: np.ndarray | float = 0.0
    robust: bool = False
    groups: int = 0

    @property
    def n(self) -> int:
        return len(self.y)

    def explains(self, column: pd.Series) -> bool:
        """Is the outcome this column, on any scale that keeps its values apart and in order?"""
        if self.X is None or not self.X.index.isin(column.dropna().index).all():
            return False
        values = column.loc[self.X.index].to_numpy(float)
        same_detail = len(np.unique(values)) == len(np.unique(self.y))
        return same_detail and _follows(self.y, values)

    def uses(self, column: pd.Series) -> bool:
        """Is this column among the predictors, whether recoded, transformed or as a spline?"""
        X, values = self._where_known(column)
        if not pd.api.types.is_numeric_dtype(values):
            return _spans(X, pd.get_dummies(values).to_numpy(float))
        x = values.to_numpy(float)
        return _spans(X, x) or _spans_log(X, x) or any(_follows(term, x) for term in X.T)

    def has_slope_for(self, column: pd.Series) -> bool:
        """Is one of the terms this number itself, in any unit and from any origin?"""
        X, values = self._where_known(column)
        return any(_spans(term[:, None], values.to_numpy(float)) for term in X.T if np.ptp(term))

    def bends_with(self, column: pd.Series) -> bool:
        """Is there more than a line, or a step or two, in this number? It needs repeated values."""
        X, values = self._where_known(column)
        x = values.to_numpy(float)
        own = X[:, self._made_from(column)]
        has_detail = own.size > 0 and len(np.unique(own.round(9), axis=0)) > 3
        return _spans_log(X, x) or (has_detail and not _spans(x[:, None], own))

    def step_kept(self, column: pd.Series, start: float, end: float) -> float:
        """If the effect were logarithmic, what part of this step would the terms find? 1 is all."""
        X, values = self._where_known(column)
        x, own = values.to_numpy(float), self._made_from(column)
        if _spans_log(X, x):
            return 1.0
        terms = np.column_stack([np.ones(len(x)), X[:, own]])
        curve = terms @ np.linalg.lstsq(terms, np.log(x))[0]
        first, last = np.abs(x - start).argmin(), np.abs(x - end).argmin()
        return float((curve[last] - curve[first]) / np.log(end / start))

    def imputes(self, column: pd.Series) -> bool:
        """Does the fit use many rows where this column is missing, with no term to mark them?"""
        assert self.X is not None
        is_missing = column.loc[self.X.index].isna().to_numpy(float)
        return is_missing.mean() > 0.01 and not _spans(self.X.to_numpy(float), is_missing)

    def values_of(self, column: pd.Series) -> pd.Series:
        """This positive number in every fitted row, including what was filled in for it."""
        assert self.X is not None
        X, (X_known, known) = self.X.to_numpy(float), self._where_known(column)
        own = self._made_from(column)
        if own.any():
            # The terms may be a spline. So look for the recorded value with the most similar terms.
            _, nearest = KDTree(X_known[:, own]).query(X[:, own])
            return pd.Series(known.to_numpy()[nearest], self.X.index)
        # It is only in interactions, whose terms add up to its logarithm.
        to_log = np.linalg.lstsq(X_known, np.log(known))[0]
        return pd.Series(np.exp(X @ to_log), self.X.index)

    def has_exposure(self, column: pd.Series) -> bool:
        """Is the offset this column's logarithm, in any unit?"""
        assert self.X is not None
        return bool(np.ptp(self.offset - np.log(column.loc[self.X.index].to_numpy())) < 1e-6)

    def _where_known(self, column: pd.Series) -> tuple[np.ndarray, pd.Series]:
        """X and the column, in the fitted rows where the column is not missing."""
        assert self.X is not None
        values = column.loc[self.X.index]
        return self.X.to_numpy(float)[values.notna()], values.dropna()

    def _made_from(self, column: pd.Series) -> np.ndarray:
        """For each term, whether it varies, but never between rows that tie in this column."""
        X, values = self._where_known(column)
        ties = pd.DataFrame(X).groupby(values.to_numpy())
        within_ties = (ties.max() - ties.min()).max().to_numpy()
        return within_ties < 1e-9 * np.ptp(X, axis=0)


def read(fit: Any) -> Analysis | None:
    """The analysis behind a fit from glmlib, statsmodels or glmm. None for anything else."""
    if isinstance(fit, Fit):
        model = fit.model
        offset = fit.spec.rows.offset
        groups = max(map(len, fit.spec.design.groupings), default=0)
        family = model.family.name
        return Analysis(model.y, model.terms, family, fit.n, model.X, offset, groups=groups)
    library = type(fit).__module__.partition(".")[0]
    if library == "glmm" and hasattr(fit, "ranef_levels"):
        groups = int(max(fit.ranef_levels, default=0))
        return Analysis(fit.y, list(fit.names), _family(fit.family), fit.nobs, groups=groups)
    if library == "statsmodels" and hasattr(fit, "params") and hasattr(fit, "model"):
        return _from_statsmodels(fit)
    return None


def _from_statsmodels(fit: Any) -> Analysis:
    if hasattr(fit.model, "results_list"):  # pooled by MICE: every copy has the same model
        fit = fit.model.results_list[-1]
    model = fit.model
    family = _family(type(getattr(model, "family", model)).__name__)

    offset = np.zeros(len(model.exog))
    for name in ("offset", "exposure"):  # statsmodels keeps the exposure as its logarithm
        if getattr(model, name, None) is not None:
            offset += np.asarray(getattr(model, name))

    # A mixed model or a GEE has groups of its own. A clustered sandwich names them in its options.
    options = getattr(fit, "cov_kwds", None) or {}
    groups = getattr(model, "groups", options.get("groups", []))
    sandwich = getattr(fit, "cov_type", "nonrobust") not in ("nonrobust", "naive")
    quasi = family == "poisson" and fit.scale != 1
    return Analysis(
        y=np.asarray(model.endog, dtype=float),
        terms=list(model.exog_names),
        family=family,
        cases=round(np.sum(getattr(model, "freq_weights", np.ones(len(model.exog))))),
        X=pd.DataFrame(model.exog, model.data.row_labels),
        offset=offset,
        robust=sandwich or quasi,
        groups=len(np.unique(groups)),
    )


def _family(name: str) -> str:
    for ours, theirs in FAMILIES.items():
        if name in theirs:
            return ours
    return name


def _follows(term: np.ndarray, x: np.ndarray) -> bool:
    """Does the term only rise with x, or only fall, and stay the same where x does?"""
    order = np.argsort(x)
    steps, tiny = np.diff(term[order].astype(float)), 1e-9 * np.ptp(term)
    if tiny == 0 or np.any(np.abs(steps[np.diff(x[order]) == 0]) > tiny):
        return False
    return bool(np.all(steps >= -tiny) or np.all(steps <= tiny))


def _spans(X: np.ndarray, targets: np.ndarray) -> bool:
    """Can the columns of X and a constant be added up to give each target?"""
    X = X - X.mean(axis=0)
    sizes = np.linalg.norm(X, axis=0)
    X = X[:, sizes > 0] / sizes[sizes > 0]
    targets = targets - targets.mean(axis=0)
    left = targets - X @ np.linalg.lstsq(X, targets)[0]
    return bool(np.linalg.norm(left) < 1e-6 * np.linalg.norm(targets))


def _spans_log(X: np.ndarray, x: np.ndarray) -> bool:
    return bool(x.min() > 0) and _spans(X, np.log(x))
