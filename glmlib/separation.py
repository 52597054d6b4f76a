"""Finding out whether a maximum likelihood estimate exists at all.

If some direction for the coefficients harms no row and helps at least one, the likelihood keeps
rising along it for ever. An optimizer just stops somewhere on the way, and reports nonsense.
Whether there is such a direction is a question for linear programming.
"""

import numpy as np
from scipy import optimize

from glmlib.spec import Spec

ROWS_AT_A_TIME = 200


def separating_terms(spec: Spec, X: np.ndarray, terms: list[str]) -> list[str]:
    """The terms whose coefficients run off to infinity, if X holds their columns. Usually none."""
    if not terms:
        return []
    X = X / np.sqrt(np.mean(X**2, axis=0))
    A = spec.family.improvements(spec.y, spec.rows._replace(X=X))
    if A is None:
        return []
    term_of = np.repeat(terms, spec.n_etas)  # for each coefficient
    cost = np.full(A.shape[1], 1e-6)  # intercepts and thresholds are cheap, so slopes get the blame
    cost[: len(term_of)] += term_of != "Intercept"
    size = np.abs(_cheapest_direction(A, cost))
    moved = term_of[size[: len(term_of)] > 1e-7 * size.max()]
    found = [term for term in terms if term in moved]
    return [term for term in found if term != "Intercept"] or found


def _cheapest_direction(A: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """The b with A @ b >= 0 and mean(A @ b) >= 1 that has the least cost @ |b|, or zeros."""
    # A few hundred rows usually settle it. Any row that their answer harms is added in.
    watched = np.arange(0, len(A), len(A) // ROWS_AT_A_TIME + 1)
    while True:
        needs = np.vstack([A[watched], A.mean(axis=0)])
        bounds = np.append(np.zeros(len(watched)), -1)
        # linprog wants unknowns that are not negative, so b is one such vector minus another.
        result = optimize.linprog(np.tile(cost, 2), np.hstack([-needs, needs]), bounds)
        if not result.success:
            return np.zeros(len(cost))
        positive, negative = np.split(result.x, 2)
        gains = A @ (positive - negative)
        harmed = np.setdiff1d(np.flatnonzero(gains < -1e-7), watched)
        if not len(harmed):
            return positive - negative
        worst_first = harmed[np.argsort(gains[harmed])]
        watched = np.concatenate([watched, worst_first[:ROWS_AT_A_TIME]])
