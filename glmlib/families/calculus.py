"""The derivatives that a climb needs: row by row first, and then summed over the rows.

A row's log-likelihood depends on few numbers: its eta, and the free values of the family's own
parameters. `first[a]` holds each row's derivative in the a-th of those, and `second[a, b]` its
second derivative in the a-th and the b-th.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from glmlib.climbing import inverse_curvature
from glmlib.design import Rows
from glmlib.parameters import Parameter, Params, free_vector, values_from

type Free = tuple[Parameter, ...]  # the parameters that a climb may move
type Derivatives = tuple[np.ndarray, np.ndarray]

NUDGE = 5e-4  # a smaller one loses more to rounding than it gains


def by_nudging(
    loglik: Callable[..., np.ndarray],
    y: np.ndarray,
    eta: np.ndarray,
    params: Params,
    trials: np.ndarray,
    free: Free,
) -> Derivatives:
    """Each row's derivatives without any algebra: nudge each number, and see what changes."""
    values = free_vector(free, params)

    def nudged(by: np.ndarray) -> np.ndarray:
        return loglik(y, eta + by[0], params | values_from(free, values + by[1:]), trials)

    nudges = NUDGE * np.eye(1 + len(values))
    here = loglik(y, eta, params, trials)
    up = np.array([nudged(by) for by in nudges])
    down = np.array([nudged(-by) for by in nudges])
    bend = up + down - 2 * here

    second = np.empty((len(nudges), len(nudges), len(y)))
    second[np.diag_indices(len(nudges))] = bend
    for a, b in combinations(range(len(nudges)), 2):
        both = nudges[a] + nudges[b]
        bend_of_both = nudged(both) + nudged(-both) - 2 * here
        second[a, b] = second[b, a] = (bend_of_both - bend[a] - bend[b]) / 2
    return (up - down) / (2 * NUDGE), second / NUDGE**2


def over_all_rows(
    rows: Rows, first: np.ndarray, second: np.ndarray, free: Free | None = None
) -> Derivatives:
    """The gradient and the Hessian. A coefficient moves a row's eta by that row's x."""
    if free == ():  # the family's own parameter is being held
        first, second = first[:1], second[:1, :1]
    X, k = rows.X, rows.X.shape[1]
    first, second = first * rows.weights, second * rows.weights
    gradient = np.concatenate([first[0] @ X, first[1:].sum(axis=-1)])
    hessian = np.empty((len(gradient), len(gradient)))
    hessian[:k, :k] = (X.T * second[0, 0]) @ X
    hessian[k:, :k] = second[0, 1:] @ X
    hessian[:k, k:] = hessian[k:, :k].T
    hessian[k:, k:] = second[1:, 1:].sum(axis=-1)
    return gradient, hessian


def in_eta_alone(rows: Rows, first: np.ndarray, second: np.ndarray) -> Derivatives:
    """The same for a family that has no parameters of its own."""
    return over_all_rows(rows, first[None], second[None, None])


def expected_covariance(rows: Rows, information: ArrayLike, hessian: np.ndarray) -> np.ndarray:
    """The covariance as R's glm has it: from each row's expected curvature in eta."""
    X, k = rows.X, rows.X.shape[1]
    expected = -(X.T * (rows.weights * information)) @ X
    return inverse_curvature(linalg.block_diag(expected, hessian[k:, k:]))[0]


def least_squares(rows: Rows, target: np.ndarray) -> np.ndarray:
    """The coefficients for which X beta comes closest to the target."""
    root = np.sqrt(rows.weights)
    return np.linalg.lstsq(rows.X * root[:, None], target * root)[0]
