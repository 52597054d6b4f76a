"""The delta method: the standard error of anything that follows from the estimates.

Nudge each estimate up and down, and see how fast the quantity moves. Its variance is then that of
a weighted sum of the estimates, with those slopes as the weights.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

NUDGE = 1e-3  # standard errors


class Delta:
    """The method for estimates at `point`, with covariance `cov`.

    >>> delta = Delta(point=np.array([3.0]), cov=np.array([[0.25]]))
    >>> print(f"{delta.standard_error(delta.push(lambda point: point[0] ** 2)):.2f}")
    3.00
    """

    def __init__(self, point: np.ndarray, cov: np.ndarray) -> None:
        self.cov, sd = cov, np.sqrt(np.diag(cov))
        self.run = NUDGE * np.where(sd > 0, sd, 1)
        self.points = np.vstack([point, point + np.diag(self.run), point - np.diag(self.run)])

    def push(self, quantity: Callable[[np.ndarray], ArrayLike]) -> np.ndarray:
        """The quantity at the estimates, and then after each nudge."""
        return np.array([quantity(point) for point in self.points], dtype=float)

    def slopes(self, values: np.ndarray) -> np.ndarray:
        """How fast such values move with each estimate, along the last axis."""
        up, down = np.split(values[1:], 2)
        return np.moveaxis(up - down, 0, -1) / (2 * self.run)

    def standard_error(self, values: np.ndarray) -> np.ndarray:
        return sd_of_sum(self.slopes(values), self.cov)


def sd_of_sum(weights: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """The SD of a weighted sum of numbers with this covariance. Weights run along the last axis."""
    flat = weights.reshape(-1, len(cov))
    variance = np.sum((flat @ cov) * flat, axis=1).reshape(weights.shape[:-1])
    return np.sqrt(np.maximum(variance, 0))[()]
