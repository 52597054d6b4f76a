"""Profile intervals: all the values of a coefficient that a likelihood-ratio test would accept."""

from functools import cache

import numpy as np
from scipy import optimize

from glmlib.frequentist.maximum import Fixed, Maximum, highest, highest_loglik, top_for_tests
from glmlib.frequentist.references import Usual
from glmlib.parameters import Params
from glmlib.progress import with_progress


def profile_intervals(maximum: Maximum, reference: Usual, level: float) -> np.ndarray:
    """The two ends for each coefficient, in the order of beta's entries, row by row."""
    spec, (held, top) = maximum.likelihood.spec, top_for_tests(maximum)
    if held:  # the peak may have moved
        likelihood, summit = highest(spec, held=held)
        maximum = maximum._replace(likelihood=likelihood, point=summit.point)
    ends = []
    for place in with_progress(range(len(spec.coefficient_map)), "Profiling"):
        reach = np.sqrt(reference.ratio(spec.coefficient_map[[place]]).critical_value(level))
        ends.append([_end(maximum, held, top, place, side * reach) for side in (-1, 1)])
    return np.reshape(ends, (-1, 2))


def _end(maximum: Maximum, held: Params, top: float, place: int, reach: float) -> float:
    """The value at which the log-likelihood, with all else refitted, is down by reach**2 / 2."""
    likelihood, k = maximum.likelihood, maximum.likelihood.n_coefficients
    row = likelihood.spec.coefficient_map[place]
    estimate = row @ maximum.point[:k]
    se = np.sqrt(row @ maximum.cov[:k, :k] @ row)
    beta, params = likelihood.split(maximum.point)
    start = (beta, {parameter.name: params[parameter.name] for parameter in likelihood.free})

    @cache
    def overshoot(stretch: float) -> float:
        """Were the log-likelihood a parabola, this would be 0 at stretch 1: Wald's interval."""
        fixed = Fixed(place, estimate + stretch * reach * se)
        drop = top - highest_loglik(likelihood.spec, [start], fixed, held)
        return np.sqrt(2 * max(drop, 0)) - abs(reach)

    # Walk out in growing steps: near separation, Wald's end can lie far beyond the true one.
    inside, outside = 0.0, min(1.0, 2 * np.linalg.norm(row) * _eta_step(maximum) / abs(reach * se))
    while overshoot(outside) < 0:
        if outside > 1000:
            return np.sign(reach) * np.inf  # the data set no limit on this side
        inside, outside = outside, 2 * outside
    stretch = optimize.brentq(overshoot, inside, outside, xtol=1e-7 * outside)
    return estimate + stretch * reach * se


def _eta_step(maximum: Maximum) -> float:
    spec = maximum.likelihood.spec
    return spec.family.eta_scale(spec.y, spec.rows)[1]
