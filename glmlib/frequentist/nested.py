"""Tests that compare a model with a smaller one inside it."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, stats

from glmlib.errors import GLMError
from glmlib.frequentist.maximum import (
    Maximum,
    highest,
    highest_loglik,
    require_arrival,
    require_height,
    top_for_tests,
)
from glmlib.likelihood import Likelihood
from glmlib.progress import with_progress
from glmlib.same_data import require_same_data
from glmlib.spec import Spec
from glmlib.tables import with_note


@dataclass(frozen=True)
class LikelihoodRatioTest:
    """Twice the gain in log-likelihood, the number of parameters that bought it, and a p-value."""

    statistic: float
    df: int
    p: float
    note: str = ""  # where p comes from, if not from the chi-squared distribution

    def __repr__(self) -> str:
        test = f"chi-squared = {self.statistic:.2f} on {self.df} df, p = {self.p:.3g}"
        return f"Likelihood-ratio test: {test}\n{self.note}".strip()


def lr_test(smaller: Any, larger: Any) -> LikelihoodRatioTest:
    """Do the data need the larger model? The smaller must be a special case of it.

    Pass two fits, or two GLMs: separated data have no estimates, but they do have this test.
    With normal errors the p-value is that of the exact F test. Otherwise it is from the
    chi-squared distribution, with the correction for small samples that `Fit.anova` has.

    The smaller may also be of the family that the larger one reaches at a limit, as the Poisson
    is the negative binomial with theta infinite. A parameter can leave a limit on one side only,
    and the p-value allows for that: if nothing else differs, it is halved.

    >>> from glmlib import GLM, datasets
    >>> looms = datasets.warpbreaks()
    >>> smaller = GLM("breaks ~ wool", looms, "negative_binomial").max_likelihood()
    >>> larger = GLM("breaks ~ wool + tension", looms, "negative_binomial").max_likelihood()
    >>> lr_test(smaller, larger).df
    2
    """
    if not all(hasattr(given, "spec") for given in (smaller, larger)):
        raise GLMError("lr_test takes two fits, or two GLMs. For posteriors, use compare().")
    small, large = smaller.spec, larger.spec
    require_same_data(small.signature, large.signature)
    at_a_limit = small.family.name in [p.limit.family for p in large.parameters if p.limit]
    df = large.n_parameters - small.n_parameters
    same_family = at_a_limit or small.family.name == large.family.name
    if df < 1 or not same_family or not _lies_within(small, large):
        raise GLMError(
            f"{small.formula!r} ({small.family.name}) is not nested in {large.formula!r} "
            f"({large.family.name}). The first model must be the second with some parameters "
            "fixed. Pass the smaller one first, or rank the two with compare()."
        )
    likelihood, point = _peak(larger)
    if at_a_limit:
        statistic = 2 * max(likelihood.height(point) - highest_loglik(small), 0)
        # Half of all samples stay at the limit, and in those the parameter gains nothing.
        without_it = stats.chi2.sf(statistic, df - 1) if df > 1 else float(statistic == 0)
        p = (stats.chi2.sf(statistic, df) + without_it) / 2
        return LikelihoodRatioTest(statistic, df, float(p))

    held, top = top_for_tests(likelihood, point)
    statistic = 2 * max(top - highest_loglik(small, held=held), 0)
    test, note = large.tests(likelihood.split(point)[1]).terms, ""
    if np.isfinite(test.n):
        why = "Exact with normal errors" if large.family.normal_errors else "Small sample"
        note = f"{why}: p is from F({df}, {test.df_left:g}) = {test.f(statistic, df):.2f}."
    return LikelihoodRatioTest(statistic, df, test.p_value(statistic, df), note)


def term_tests(maximum: Maximum) -> pd.DataFrame:
    """Type II tests: each term, given all the others but the interactions that contain it."""
    spec = maximum.likelihood.spec
    blocks = spec.design.blocks
    every_block = frozenset(range(len(blocks)))
    held, top = top_for_tests(maximum.likelihood, maximum.point)
    test = spec.tests(maximum.likelihood.split(maximum.point)[1]).terms

    @cache
    def fitted(kept: frozenset[int]) -> tuple[float, int]:
        if kept == every_block:
            return top, spec.n_parameters
        columns = [column for i in sorted(kept) for column in blocks[i].columns]
        smaller = _with_only(spec, _all_columns(spec)[:, columns], _spans_constant(spec))
        return highest_loglik(smaller, held=held), smaller.n_parameters

    tests = []
    for i in with_progress(range(len(blocks)), "Testing terms"):
        others = frozenset(j for j in every_block if not blocks[i].factors <= blocks[j].factors)
        loglik_without, size_without = fitted(others)
        loglik_with, size_with = fitted(others | {i})
        df = size_with - size_without
        if spec.family.normal_errors:
            # The sum of squared errors is proportional to exp(-2 loglik / n).
            sse_without, sse_with = np.exp(
                2 * (top - np.array([loglik_without, loglik_with])) / spec.n
            )
            df_left = spec.n - len(spec.terms)
            statistic = max(sse_without - sse_with, 0) * df_left / df if df else np.nan
            p = stats.f.sf(statistic, df, df_left)
        else:
            statistic = 2 * max(loglik_with - loglik_without, 0)
            p = test.p_value(statistic, df)
        tests.append((df, statistic, p))
    table = pd.DataFrame(tests, [block.name for block in blocks], ["df", "statistic", "p"])
    if spec.family.normal_errors or np.isinf(test.n):
        return table
    return with_note(table, f"Small sample: p is from F, with {test.df_left:g} residual df.")


def deviance_at(likelihood: Likelihood, point: np.ndarray) -> float:
    """The deviance of all the rows."""
    spec = likelihood.spec
    rows, (beta, params) = spec.standard_rows, likelihood.split(point)
    eta = spec.family.linear_predictor(rows, beta)
    return float(rows.weights @ spec.family.deviance(spec.y, eta, params, rows))


def null_deviance(maximum: Maximum) -> float:
    """The deviance without any predictor. As in R, a parameter such as theta keeps its value."""
    spec = maximum.likelihood.spec
    _, params = maximum.likelihood.split(maximum.point)
    held = {p.name: params[p.name] for p in spec.parameters if not p.replaces_intercept}
    null = Likelihood(_with_only(spec, spec.rows.X[:, :0], constant=True), held)
    summit = null.climb_from(null.point(*spec.family.starts(spec.y, null.spec.standard_rows)[0]))
    require_arrival(summit)
    return deviance_at(null, summit.point)


def _with_only(spec: Spec, X: np.ndarray, constant: bool) -> Spec:
    """The model with these columns, and a constant if asked, less any that is redundant."""
    basis = _basis(X - X.mean(axis=0) if constant else X)
    terms = [f"column {j}" for j in range(basis.shape[1])]
    if constant and not spec.has_thresholds:
        basis, terms = np.column_stack([np.ones(len(X)), basis]), ["Intercept", *terms]
    return spec.with_columns(basis, terms)


def _all_columns(spec: Spec) -> np.ndarray:
    """X as the formula makes it, with an intercept even where thresholds take its place."""
    return spec.design.rows.X[spec.positions]


def _basis(X: np.ndarray) -> np.ndarray:
    """Uncorrelated columns of length 1 that can make all that X's columns can."""
    lengths = np.linalg.norm(X, axis=0)
    return linalg.orth(X[:, lengths > 0] / lengths[lengths > 0], rcond=1e-9)


def _can_make(spec: Spec, columns: np.ndarray) -> bool:
    """Is each of these columns a combination of the model's own?"""
    lengths = np.linalg.norm(columns, axis=0)
    columns = columns[:, lengths > 0] / lengths[lengths > 0]
    if spec.design.has_intercept:
        columns = columns - columns.mean(axis=0)
    basis = _basis(spec.design.centred(_all_columns(spec)))
    left_over = columns - basis @ (basis.T @ columns)
    room = 1e-6 * np.linalg.norm(columns, axis=0) + 1e-12
    return bool(np.all(np.linalg.norm(left_over, axis=0) <= room))


def _spans_constant(spec: Spec) -> bool:
    """`0 + group` has no intercept, and yet it can add the same number to every row."""
    return _can_make(spec, np.ones((len(spec.y), 1)))


def _lies_within(small: Spec, large: Spec) -> bool:
    if small.family.link_name != large.family.link_name or small.levels != large.levels:
        return False
    offset = small.rows.offset - large.rows.offset  # an exposure is a slope that is fixed at 1
    X = small.design.centred(_all_columns(small))
    return _can_make(large, np.column_stack([X, offset]))


def _peak(fit_or_model: Any) -> tuple[Likelihood, np.ndarray]:
    """For separated data, this is a point far up the slope."""
    if hasattr(fit_or_model, "maximum"):
        return fit_or_model.maximum.likelihood, fit_or_model.maximum.point
    likelihood, summit = highest(fit_or_model.spec)
    require_height(fit_or_model.spec, summit)
    return likelihood, summit.point
