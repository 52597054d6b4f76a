"""What a fit predicts: the mean of y, simulated values of y, and intervals for both."""

import numpy as np
import pandas as pd
from scipy import special

from glmlib.design import Rows
from glmlib.families import Wald, as_if_normal
from glmlib.frequentist.estimates import Estimates
from glmlib.frequentist.mixed import variance_from_known_groups
from glmlib.parameters import Numbers, Params
from glmlib.spec import Spec

type Ends = dict[str, np.ndarray | pd.Categorical]  # the estimate, low and high


def as_outcome(spec: Spec, y: np.ndarray) -> np.ndarray | pd.Categorical:
    """Level numbers as the levels that they stand for. Other outcomes stay as they are."""
    if not spec.levels:
        return y
    dtype = spec.outcome_dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical.from_codes(y, dtype=dtype)
    return np.array(spec.levels)[y]


def for_the_mean(fit: Estimates, rows: Rows, mu: np.ndarray, level: float) -> Ends:
    """Formed on the link's scale, so that it stays among the values that mu can take."""
    family, equations = fit.spec.family, fit.spec.equations
    unlink = family.link.support.from_free if equations.random else family.unlink

    def linked_mean(beta: np.ndarray, params: Params, rows: Rows = rows) -> np.ndarray:
        if equations.random:  # an average over groups has no eta
            return family.link.support.to_free(equations.mean(rows, beta, params))
        return family.linked_mean(*equations.at(rows, beta, params))

    values = fit.push(linked_mean)
    se, wald = fit.for_testing(values)
    if equations.random:
        step = 1e-4 * family.eta_scale(fit.spec.y, fit.spec.rows)[1]
        nudged = rows._replace(offset=rows.offset + step)
        slope = (linked_mean(*fit.values, nudged) - values[0]) / step
        added = slope.T**2 * variance_from_known_groups(fit.maximum, rows)
        se = np.sqrt(np.maximum(se**2 + added.T, 0))
    margin = wald.critical_value(level) * se
    low, high = unlink(values[0] - margin), unlink(values[0] + margin)
    return {"estimate": mu.ravel(), "low": low.ravel(), "high": high.ravel()}


def for_a_new_y(fit: Estimates, rows: Rows, mu: np.ndarray, level: float) -> Ends:
    """This allows for the noise, for new groups, and for the error in the estimates."""
    spec, (eta, params) = fit.spec, fit.spec.equations.at(rows, *fit.values)
    spec.family.distribution(eta, params, rows)  # a nominal outcome has none, and says so
    eta_se, wald = fit.for_testing(fit.push(lambda *values: spec.equations.at(rows, *values)[0]))
    reach = _reach(fit, wald).critical_value(level)
    tails = special.ndtr(-reach), special.ndtr(reach)
    if mu.ndim == 2:
        at_most = mu.cumsum(axis=1)[:, :-1].T
        middle, low, high = (as_outcome(spec, np.sum(at_most < p, axis=0)) for p in (0.5, *tails))
        return {"estimate": middle, "low": low, "high": high}

    if spec.design.groupings:
        added = variance_from_known_groups(fit.maximum, rows)
        added += spec.equations.unknown_part(rows, fit.values[1]).ravel()
        eta_se = np.sqrt(np.maximum(eta_se**2 + added, 0))
    if spec.family.normal_errors:
        # t times the SD of noise and estimate together. In a plain model, that is exact.
        sigma = params["sigma"] * np.sqrt(spec.n / fit.df if spec.is_plain else 1)
        margin = wald.critical_value(level) * np.hypot(eta_se, sigma)
        ends = [eta - margin, eta + margin]
        low, high = (spec.family.distribution(end, params, rows).median() for end in ends)
    else:
        low, high = (_quantile(spec, rows, eta, eta_se, params, below) for below in tails)
    return {"estimate": mu * rows.trials, "low": low, "high": high}


def _reach(fit: Estimates, wald: Wald) -> Wald:
    """If the spread is an estimate too, reach out as much further as normal errors would ask."""
    if not fit.spec.is_plain:
        return wald
    test = fit.tests.terms
    if fit.maximum.likelihood.free and np.isfinite(test.n):
        return as_if_normal(test.n, test.k).coefficients
    return Wald()


def _quantile(
    spec: Spec, rows: Rows, eta: np.ndarray, eta_se: np.ndarray, params: Params, below: Numbers
) -> np.ndarray:
    """The value with this proportion of new y below it, when eta is known only to within eta_se."""
    # Gauss's rule: fifteen values of eta, rightly weighted, stand in for its normal distribution.
    points, weights = np.polynomial.hermite_e.hermegauss(15)
    each = spec.family.distribution(eta + points[:, None] * eta_se, params, rows)
    quantiles = each.ppf(below)

    # The mixture's quantile lies between those of its parts. Halve that range until it closes.
    low, high = quantiles.min(axis=0), quantiles.max(axis=0)
    for _ in range(60):
        middle = (low + high) / 2 if spec.family.continuous else (low + high) // 2
        reached = np.average(each.cdf(middle), axis=0, weights=weights) >= below
        next_above = middle if spec.family.continuous else np.minimum(middle + 1, high)
        low, high = np.where(reached, low, next_above), np.where(reached, middle, high)
        if np.array_equal(low, high):
            break
    return high
