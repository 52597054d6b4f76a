"""What a fit predicts: the mean of y, simulated values of y, and intervals for both."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from glmlib.design import Rows
from glmlib.families import as_if_normal
from glmlib.frequentist.estimates import Estimates
from glmlib.parameters import Params
from glmlib.spec import Spec

type Ends = dict[str, Any]  # the estimate, low and high


def as_outcome(spec: Spec, y: np.ndarray) -> Any:
    """Level numbers as the levels that they stand for. Other outcomes stay as they are."""
    if not spec.levels:
        return y
    dtype = spec.outcome_dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical.from_codes(y, dtype=dtype)
    return np.array(spec.levels)[y]


def for_the_mean(fit: Estimates, rows: Rows, mu: np.ndarray, level: float) -> Ends:
    """Formed on the link's scale, so that it stays among the values that mu can take."""
    family = fit.spec.family

    def linked_mean(beta: np.ndarray, params: Params) -> np.ndarray:
        return family.linked_mean(family.linear_predictor(rows, beta), params).ravel()

    values = fit.push(linked_mean)
    se, wald = fit.for_testing(values)
    margin = wald.critical_value(level) * se
    low, high = family.unlink(values[0] - margin), family.unlink(values[0] + margin)
    return {"estimate": mu.ravel(), "low": low, "high": high}


def for_a_new_y(fit: Estimates, rows: Rows, mu: np.ndarray, level: float) -> Ends:
    """This allows for the noise, and for the error in the estimates."""
    spec, (beta, params), test = fit.spec, fit.values, fit.tests.terms
    eta = spec.family.linear_predictor(rows, beta)
    tails = np.array([1 - level, 1 + level]) / 2
    if fit.maximum.likelihood.free and np.isfinite(test.n):
        # The spread is an estimate too. Reach out as much further as normal errors would ask.
        reach = as_if_normal(test.n, test.k).coefficients.critical_value(level)
        tails = special.ndtr([-reach, reach])
    if mu.ndim == 2:
        levels = spec.family.distribution(eta, params, rows)
        middle, low, high = (as_outcome(spec, levels.ppf(below)) for below in (0.5, *tails))
        return {"estimate": middle, "low": low, "high": high}

    eta_se, _ = fit.for_testing(fit.push(lambda beta, _: spec.family.linear_predictor(rows, beta)))
    if spec.family.normal_errors:
        # Here the interval is exact: t times the SD of noise and estimate together.
        sd = np.sqrt(eta_se**2 + params["sigma"] ** 2 * test.n / test.df_left)
        margin = fit.critical_value(level) * sd
        ends = [eta - margin, eta + margin]
        low, high = (spec.family.distribution(end, params, rows).median() for end in ends)
    else:
        low, high = (_quantile(spec, rows, eta, eta_se, params, below) for below in tails)
    return {"estimate": mu * rows.trials, "low": low, "high": high}


def _quantile(
    spec: Spec, rows: Rows, eta: np.ndarray, eta_se: np.ndarray, params: Params, below: float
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
