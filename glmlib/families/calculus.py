"""The derivatives that a climb needs: row by row first, and then summed over the rows.

A row's log-likelihood depends on few numbers: its eta, and the free values of the family's own
parameters. `first[a]` holds each row's derivative in the a-th of those, and `second[a, b]` its
second derivative in the a-th and the b-th.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from glmlib.climbing import inverse_curvature
from glmlib.design import Rows
from glmlib.parameters import Parameter

type Free = tuple[Parameter, ...]  # the parameters that a climb may move
type Derivatives = tuple[np.ndarray, np.ndarray]


def over_all_rows(
    columns: list[np.ndarray], weights: np.ndarray, first: np.ndarray, second: np.ndarray
) -> Derivatives:
    """The gradient and the Hessian, by the chain rule: a coefficient moves a row's eta by its x."""
    gradient = [(weights * first[a]) @ A for a, A in enumerate(columns)]
    hessian = [
        np.hstack([(A.T * (weights * second[a, b])) @ B for b, B in enumerate(columns)])
        for a, A in enumerate(columns)
    ]
    return np.concatenate(gradient), np.vstack(hessian)


def expected_covariance(rows: Rows, information: ArrayLike, hessian: np.ndarray) -> np.ndarray:
    """The covariance as R's glm has it: from each row's expected curvature in eta."""
    X, k = rows.X, rows.X.shape[1]
    expected = -(X.T * (rows.weights * information)) @ X
    return inverse_curvature(linalg.block_diag(expected, hessian[k:, k:]))[0]


def least_squares(rows: Rows, target: np.ndarray) -> np.ndarray:
    """The coefficients for which X beta comes closest to the target."""
    root = np.sqrt(rows.weights)
    return np.linalg.lstsq(rows.X * root[:, None], target * root)[0]
