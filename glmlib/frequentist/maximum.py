"""Finding the maximum of the likelihood. One path serves every family."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import linalg

from glmlib.climbing import Summit, climb, inverse_curvature
from glmlib.errors import GLMError, listed
from glmlib.frequentist import engine
from glmlib.frequentist.quadrature import Integrated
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
    cov: np.ndarray  # of the point's entries. glmm gives it for the coefficients alone
    solution: engine.Solution | None = None  # if glmm has found it

    @property
    def is_reml(self) -> bool:
        return self.solution is not None and self.solution.is_reml

    @property
    def is_singular(self) -> bool:
        if self.solution is not None:
            return bool(self.solution.theirs.singular)
        return any(
            term.cov in self.likelihood.held for term in self.likelihood.spec.equations.random
        )

    def information_by_row(self, expected: bool = False) -> np.ndarray:
        """How sharply each row's log-likelihood bends in eta: at y, or at the y to expect."""
        spec, rows = self.likelihood.spec, self.likelihood.spec.standard_rows
        eta, params = spec.equations.at(rows, *self.likelihood.split(self.point))
        y = spec.family.mean(eta, params) * rows.trials if expected else spec.y
        bend = spec.family.bend(y, eta, params, rows)
        return np.maximum(bend, 1e-9 * np.abs(bend).mean())

    @property
    def cov_for_tests(self) -> np.ndarray:
        """The same as `cov`, unless a small sample's peak cannot be trusted."""
        spec, (beta, _) = self.likelihood.spec, self.likelihood.split(self.point)
        family, k = spec.family, beta.size
        if not (spec.is_small and family.fickle_peak) or self.likelihood.held:
            return self.cov
        held = _held_in_tests(self.likelihood, self.point)
        if not held:
            return self.cov
        steady, summit = highest(spec, held=held)
        steady_beta, _ = steady.split(summit.point)
        cov = _covariance(steady, summit)
        # Our estimate errs as the steadier one does, and by the way between the two as well.
        apart = beta - steady_beta
        return linalg.block_diag(cov[:k, :k] + np.outer(apart, apart), self.cov[k:, k:])


class Fixed(NamedTuple):
    """One coefficient of X, held at a value. `place` counts along beta, row by row."""

    place: int
    value: float


def maximize(spec: Spec, reml: bool = False) -> Maximum:
    """The maximum likelihood estimate, or an error that says why there is none."""
    if engine.can_fit(spec):
        return _from_glmm(spec, reml)
    likelihood, summit = highest(spec)
    if not summit.arrived or _is_nearly_flat(likelihood, summit):
        _refuse_separation(spec)
    require_arrival(summit.arrived)
    cov = _covariance(likelihood, summit)
    if isinstance(likelihood, Integrated):
        likelihood = likelihood.with_random_effects(summit.point)
    return Maximum(likelihood, summit.point, summit.height + likelihood.pull(summit.point), cov)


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
        likelihood = _landscape(spec, at_limits | held)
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
    if spec.is_small and spec.is_plain:
        steadying = spec.family.held_if_collapsed(spec.y, spec.standard_rows, beta, params)
        if steadying:
            return highest(spec, starts, fixed, held | steadying)
    return best


def highest_loglik(
    spec: Spec,
    starts: list[Start] | None = None,
    fixed: Fixed | None = None,
    held: Params | None = None,
) -> float:
    """How high the likelihood gets. Separated data have such a height too, but no estimate."""
    if engine.can_fit(spec):
        solution = engine.solve(
            spec if fixed is None else _with_fixed(spec, fixed), with_errors=False
        )
        if solution is None:
            raise no_peak()
        return solution.loglik
    likelihood, summit = highest(spec, starts, fixed, held)
    require_height(spec, summit)
    return summit.height + likelihood.pull(summit.point)


def top_for_tests(maximum: Maximum) -> tuple[Params, float]:
    """What the family holds in likelihood-ratio tests, and how high the likelihood then gets."""
    held = _held_in_tests(maximum.likelihood, maximum.point)
    if held or maximum.is_reml:
        return held, highest_loglik(maximum.likelihood.spec, held=held)
    return held, maximum.loglik


def require_height(spec: Spec, summit: Summit) -> None:
    """A climb that gave up has found the greatest height only if the data are separated."""
    if summit.arrived or not separating_terms(spec, spec.rows.X - spec.X_mean, spec.terms):
        require_arrival(summit.arrived)


def require_arrival(arrived: bool) -> None:
    """A climb that gave up must not pass for a result."""
    if not arrived:
        raise no_peak()


def no_peak() -> GLMError:
    return GLMError(
        "Maximum likelihood has not converged: the likelihood has no clear peak. Many tied "
        "outcomes can do that, or too many parameters for the data. Try a simpler model, or "
        "posterior(), whose priors keep the estimates finite."
    )


def _refuse_separation(spec: Spec) -> None:
    terms = separating_terms(spec, spec.rows.X - spec.X_mean, spec.terms)
    if terms:
        raise GLMError(
            f"Separation: from {listed(terms)}, some or all of {spec.outcome_name!r} "
            "can be predicted without error, so the maximum likelihood estimate is infinite. "
            "Use posterior(), whose priors keep it finite."
        )


def _landscape(spec: Spec, held: Params) -> Likelihood:
    groupings = spec.design.groupings
    if not groupings:
        return Likelihood(spec, held)
    if len(groupings) > 1 or len(groupings[0].terms) > 1 or spec.is_nominal:
        raise GLMError(
            f"Maximum likelihood cannot fit these random effects, because {_obstacle(spec)}. Use "
            "posterior(), which fits any."
        )
    return Integrated(spec, held)


def _obstacle(spec: Spec) -> str:
    """Why neither glmm nor quadrature can serve."""
    only_one = "it is limited to one, such as (1 | subject)"
    if spec.is_nominal:
        return "a nominal outcome has one for each level"
    if spec.family.name not in engine.FAMILIES:
        return f"in the {spec.family.name} family {only_one}"
    if spec.equations.varying:
        return f"beside a formula for a parameter {only_one}"
    if not engine.IS_INSTALLED:
        return f"the library glmm is not installed, and without it {only_one}"
    return (
        "it cannot keep them uncorrelated: write one bracket for each grouping, as in (x | group)"
    )


def _covariance(likelihood: Likelihood, summit: Summit) -> np.ndarray:
    spec = likelihood.spec
    if not spec.is_plain:
        return inverse_curvature(summit.hessian)[0]
    beta, params = likelihood.split(summit.point)
    return spec.family.covariance(spec.y, spec.standard_rows, beta, params, summit.hessian)


def _held_in_tests(likelihood: Likelihood, point: np.ndarray) -> Params:
    spec, (beta, params) = likelihood.spec, likelihood.split(point)
    if not spec.is_plain and (spec.design.groupings or not spec.family.fickle_peak):
        return {}
    held = spec.family.held_in_tests(spec.y, spec.standard_rows, beta, params, spec.is_small)
    return {} if any(own.name in held for own in spec.equations.varying) else held


def _from_glmm(spec: Spec, reml: bool) -> Maximum:
    solution = engine.solve(spec, reml)
    if solution is None or np.diag(solution.cov).max(initial=0) > 100:
        _refuse_separation(spec)
    if solution is None:
        raise no_peak()
    params, random = solution.params, spec.equations.random
    held = {term.u: params[term.u] for term in random}
    # The logarithm of a variance so close to 0 has an error too large for the delta method.
    tiny = 0 if spec.family.normal_errors else 1e-4
    held |= {term.cov: params[term.cov] for term in random if np.max(params[term.cov]) <= tiny}
    likelihood = Likelihood(spec, held)
    point = likelihood.point(solution.beta, params)
    return Maximum(likelihood, point, solution.loglik, solution.cov, solution)


def _with_fixed(spec: Spec, fixed: Fixed) -> Spec:
    """A coefficient that is held at a value is an offset."""
    rows, terms = spec.rows, [term for j, term in enumerate(spec.terms) if j != fixed.place]
    rows = rows._replace(offset=rows.offset + fixed.value * rows.X[:, fixed.place])
    return replace(spec, rows=rows).with_columns(np.delete(rows.X, fixed.place, axis=1), terms)


def _ways_to_hold(spec: Spec, held: Params) -> list[Params]:
    """Each choice of parameters to hold at their limits, from all of them down to none."""
    left_out = {*held, *(own.name for own in spec.equations.varying)}
    limits = [
        (p.name, p.limit.value) for p in spec.parameters if p.limit and p.name not in left_out
    ]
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
