"""What each term of a model is worth, and what all of them are worth together."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import linalg, special

from glmlib.errors import GLMError
from glmlib.frequentist.engine import SlopeWithoutFixedEffect
from glmlib.frequentist.maximum import Maximum, highest_loglik, require_arrival, top_for_tests
from glmlib.frequentist.references import Satterthwaite, Usual, slopes_in
from glmlib.frequentist.smaller import spans_constant, with_only
from glmlib.likelihood import Likelihood
from glmlib.progress import with_progress
from glmlib.spec import Spec
from glmlib.tables import with_note


def term_tests(maximum: Maximum, reference: Usual) -> pd.DataFrame:
    """Type II tests: each term, given all the others but the interactions that contain it."""
    spec, blocks = maximum.likelihood.spec, maximum.likelihood.spec.design.blocks
    has_constant = spans_constant(spec)
    is_f = spec.is_least_squares or isinstance(reference, Satterthwaite)
    held, top = ({}, 0.0) if is_f else top_for_tests(maximum)

    @cache
    def height_without(left_out: frozenset[int]) -> float:
        if not left_out:
            return top
        kept = [j for i, block in enumerate(blocks) if i not in left_out for j in block.columns]
        return highest_loglik(with_only(spec, kept, has_constant), held=held)

    tests, by_wald, has_slopes = [], False, False
    for i in with_progress(range(len(blocks)), "Testing terms"):
        above = frozenset(j for j, other in enumerate(blocks) if blocks[i].factors < other.factors)
        L = _question(spec, i, above, has_constant)
        df = len(L) * spec.n_etas
        if not df:
            statistic, df_left, p = np.nan, np.nan, np.nan
        elif is_f:
            statistic, df_left = f_test(maximum, L)
            has_slopes |= slopes_in(spec, L) > 1
            p = special.fdtrc(df, df_left, statistic)
        else:
            test = reference.ratio(L)
            try:
                statistic = 2 * max(height_without(above) - height_without(above | {i}), 0)
            except SlopeWithoutFixedEffect:
                statistic, by_wald = _wald_chi_squared(maximum, L), True
                if np.isfinite(test.n):  # as normal errors would turn it into a likelihood ratio
                    statistic = test.n * np.log1p(statistic / test.n)
            df_left, p = test.df_left, test.p_value(statistic, df)
        tests.append((df, df_left, statistic, p))

    names = [block.name for block in blocks]
    table = pd.DataFrame(tests, names, ["df", "df_residual", "statistic", "p"])
    if reference.note:
        ratio = "The statistic is the likelihood ratio's chi-squared."
        if np.isfinite(table["df_residual"]).any():
            ratio += " For p, it is turned into an F with these df."
        if by_wald:
            ratio += " For a term with a random slope, the ratio is worked out from Wald's test."
        f = f"The statistic is F. {reference.note}"
        if has_slopes:
            f += " A term with several random slopes has Hotelling's correction."
        return with_note(table, f if is_f else ratio)
    df_left, note = reference.tests.terms.df_left, ""
    if np.isfinite(df_left) and not is_f:
        note = f"Small sample: for p, the statistic is turned into F, with {df_left:g} residual df."
    return with_note(table.drop(columns="df_residual"), note)


def f_test(maximum: Maximum, L: np.ndarray) -> tuple[float, float]:
    """With normal errors: F for L @ beta = 0, and its residual degrees of freedom."""
    if maximum.solution is not None:
        f, df = _wald_chi_squared(maximum, L) / len(L), maximum.solution.df(L)
        # Without this, four levels with random slopes in 12 subjects give 10% false alarms.
        lost = min(slopes_in(maximum.likelihood.spec, L) - 1, max(df - 1, 0))
        return f * (df - lost) / df, df - lost
    return _wald_chi_squared(maximum, L) / len(L), maximum.likelihood.spec.n - L.shape[1]


def _wald_chi_squared(maximum: Maximum, L: np.ndarray) -> float:
    k = L.shape[1]
    apart = L @ maximum.point[:k]
    return float(apart @ np.linalg.solve(L @ maximum.cov[:k, :k] @ L.T, apart))


def _question(spec: Spec, term: int, above: frozenset[int], has_constant: bool) -> np.ndarray:
    """L such that L @ beta is what this term adds to the fit, before the terms above it come in."""
    constant = spec.rows.weights @ spec.standard_rows.X / spec.n * has_constant

    def out_of_reach(left_out: frozenset[int]) -> np.ndarray:
        """The directions of beta in which a model without these terms cannot move."""
        columns = [j - spec.has_thresholds for i in left_out for j in spec.design.blocks[i].columns]
        directions, _ = np.linalg.qr(spec.T[columns].T)  # T has an inverse, so none is redundant
        towards_constant = constant @ directions
        if np.linalg.norm(towards_constant) < 1e-6:
            return directions
        return directions @ linalg.null_space(towards_constant[None])

    without, within = out_of_reach(above | {term}), out_of_reach(above)
    added, sizes, _ = np.linalg.svd(without - within @ (within.T @ without), full_matrices=False)
    return added[:, sizes > 0.5].T


def deviance_at(likelihood: Likelihood, point: np.ndarray) -> float:
    """The deviance of all the rows."""
    spec = likelihood.spec
    if not spec.is_plain:
        raise GLMError(
            "With groups, or with a formula for a parameter, there is no agreed deviance or R "
            "squared. Compare models by lr_test() or compare()."
        )
    rows, (beta, params) = spec.standard_rows, likelihood.split(point)
    eta = spec.family.linear_predictor(rows, beta)
    return float(rows.weights @ spec.family.deviance(spec.y, eta, params, rows))


def null_deviance(maximum: Maximum) -> float:
    """The deviance without any predictor. As in R, a parameter such as theta keeps its value."""
    spec = maximum.likelihood.spec
    _, params = maximum.likelihood.split(maximum.point)
    held = {p.name: params[p.name] for p in spec.parameters if not p.replaces_intercept}
    null = Likelihood(with_only(spec, [], constant=True), held)
    summit = null.climb_from(null.point(*spec.family.starts(spec.y, null.spec.standard_rows)[0]))
    require_arrival(summit.arrived)
    return deviance_at(null, summit.point)
