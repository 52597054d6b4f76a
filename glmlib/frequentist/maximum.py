"""Finding the maximum of the likelihood. One path serves every family."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import linalg

from glmlib.climbing import Summit, climb
from glmlib.errors import GLMError, listed
from glmlib.likelihood import Likelihood
from glmlib.parameters import Params
from glmlib.separation import separating_terms
from glmlib.spec import Spec

type Start = tuple[np.ndarray, Params]

NO_DIFFERENCE = 1e-4  # between two log-likelihoods
ROUNDING = 0.1  # what a climb can seem to gain from rounding errors, far out towards a limit


class Maximum(NamedTuple):
    """The top of the likelihood."""

    likelihood: Likelihood
    point: np.ndarray
    loglik: float
    cov: np.ndarray  # of the point's entries

    @property
    def cov_for_tests(self) -> np.ndarray:
        """The same as `cov`, unless a small sample's peak cannot be trusted."""
        spec, (beta, params) = self.likelihood.spec, self.likelihood.split(self.point)
        family, rows, k = spec.family, spec.standard_rows, beta.size
        if not (spec.is_small and family.fickle_peak) or self.likelihood.held:
            return self.cov
        held = family.held_in_tests(spec.y, rows, beta, params, is_small=True)
        steady, summit = highest(spec, held=held)
        steady_beta, steady_params = steady.split(summit.point)
        cov = family.covariance(spec.y, rows, steady_beta, steady_params, summit.hessian)
        # Our estimate errs as the steadier one does, and by the way between the two as well.
        apart = beta - steady_beta
        return linalg.block_diag(cov[:k, :k] + np.outer(apart, apart), self.cov[k:, k:])


class Fixed(NamedTuple):
    """One coefficient of X, held at a value. `place` counts along beta, row by row."""

    place: int
    value: float


def maximize(spec: Spec) -> Maximum:
    """The maximum likelihood estimate, or an error that says why there is none."""
    likelihood, summit = highest(spec)
    if not summit.arrived or _is_nearly_flat(likelihood, summit):
        terms = separating_terms(spec, spec.rows.X - spec.X_mean, spec.terms)
        if terms:
            raise GLMError(
                f"Separation: from {listed(terms)}, some or all of {spec.outcome_name!r} "
                "can be predicted without error, so the maximum likelihood estimate is infinite. "
                "Use posterior(), whose priors keep it finite."
            )
    require_arrival(summit)
    beta, params = likelihood.split(summit.point)
    cov = spec.family.covariance(spec.y, spec.standard_rows, beta, params, summit.hessian)
    return Maximum(likelihood, summit.point, summit.height, cov)


def highest(
    spec: Spec,
    starts: list[Start] | None = None,
    fixed: Fixed | None = None,
    held: Params | None = None,
) -> tuple[Likelihood, Summit]:
    """The best of the climbs from each start: with all parameters free, and with some at a limit.

    A Student-t likelihood, say, may rise all the way to nu = infinity, where it is the normal's.
    """
    starts, held = starts or spec.family.starts(spec.y, spec.standard_rows), held or {}
    candidates = []
    for at_limits in _ways_to_hold(spec, held):
        likelihood = Likelihood(spec, at_limits | held)
        summits = [_climb(likelihood, likelihood.point(*start), fixed) for start in starts]
        arrived = [summit for summit in summits if summit.arrived]
        candidates.append((likelihood, max(arrived or summits, key=lambda summit: summit.height)))

    # A climb towards a limit never quite gets there, so in a tie the simpler candidate wins.
    best = candidates[0]
    for likelihood, summit in candidates[1:]:
        needed = NO_DIFFERENCE if summit.arrived or not best[1].arrived else ROUNDING
        if summit.height > best[1].height + needed:
            best = likelihood, summit

    likelihood, summit = best
    beta, params = likelihood.split(summit.point)
    steadying = spec.family.held_if_collapsed(spec.y, spec.standard_rows, beta, params)
    if steadying and spec.is_small:
        return highest(spec, starts, fixed, held | steadying)
    return best


def highest_loglik(
    spec: Spec,
    starts: list[Start] | None = None,
    fixed: Fixed | None = None,
    held: Params | None = None,
) -> float:
    """How high the likelihood gets. Separated data have such a height too, but no estimate."""
    _, summit = highest(spec, starts, fixed, held)
    require_height(spec, summit)
    return summit.height


def top_for_tests(likelihood: Likelihood, point: np.ndarray) -> tuple[Params, float]:
    """What the family holds in likelihood-ratio tests, and how high the likelihood then gets."""
    spec, (beta, params) = likelihood.spec, likelihood.split(point)
    held = spec.family.held_in_tests(spec.y, spec.standard_rows, beta, params, spec.is_small)
    return held, highest_loglik(spec, held=held) if held else likelihood.height(point)


def require_height(spec: Spec, summit: Summit) -> None:
    """A climb that gave up has found the greatest height only if the data are separated."""
    if summit.arrived or not separating_terms(spec, spec.rows.X - spec.X_mean, spec.terms):
        require_arrival(summit)


def require_arrival(summit: Summit) -> None:
    """A climb that gave up must not pass for a result."""
    if not summit.arrived:
        raise GLMError(
            "Maximum likelihood has not converged: the likelihood has no clear peak. Many tied "
            "outcomes can do that, or too many parameters for the data. Try a simpler model, or "
            "posterior(), whose priors keep the estimates finite."
        )


def _ways_to_hold(spec: Spec, held: Params) -> list[Params]:
    """Each choice of parameters to hold at their limits, from all of them down to none."""
    limits = [(p.name, p.limit.value) for p in spec.parameters if p.limit and p.name not in held]
    counts = range(len(limits), -1, -1)
    return [dict(chosen) for count in counts for chosen in combinations(limits, count)]


def _climb(likelihood: Likelihood, start: np.ndarray, fixed: Fixed | None) -> Summit:
    if fixed is None:
        return likelihood.climb_from(start)

    # Step straight onto the points where the coefficient has its value, and then stay among them.
    k, row = likelihood.n_coefficients, likelihood.spec.coefficient_map[fixed.place]
    origin = start.copy()
    origin[:k] += row * (fixed.value - row @ start[:k]) / (row @ row)
    axes = linalg.block_diag(linalg.null_space(row[None]), np.eye(len(start) - k))

    def height(z: np.ndarray) -> float:
        return likelihood.height(origin + axes @ z)

    def derivatives(z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        gradient, hessian = likelihood.derivatives(origin + axes @ z)
        return gradient @ axes, axes.T @ hessian @ axes

    summit = climb(height, derivatives, np.zeros(len(start) - 1), likelihood.longest_step[1:])
    return summit._replace(point=origin + axes @ summit.point)


def _is_nearly_flat(likelihood: Likelihood, summit: Summit) -> bool:
    """Under separation the climb ends on a plateau. Only then is the exact test worth its time."""
    curvatures = np.linalg.eigvalsh(-summit.hessian)
    return bool((curvatures < 1e-5 * len(likelihood.spec.y)).any())
