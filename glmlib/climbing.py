"""Newton's method: the one way in which glmlib finds the top of anything.

Where it stands, it measures the slope and the curvature, pictures the parabola that has both,
and steps to that parabola's top. Then it measures again.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

type Height = Callable[[np.ndarray], float]
type Slopes = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # the gradient and the Hessian

MOST_STEPS = 200
AT_THE_TOP, NEAR_THE_TOP = 1e-16, 1e-7  # squared distances, in standard errors


class Summit(NamedTuple):
    """Where a climb ended."""

    point: np.ndarray
    height: float
    hessian: np.ndarray  # the second derivatives there
    arrived: bool  # is this a peak, or did the climb give up?


def climb(
    height_at: Height,
    derivatives_at: Slopes,
    point: np.ndarray,
    longest_step: np.ndarray | float = np.inf,
) -> Summit:
    """Go uphill from `point`.

    >>> height, derivatives = lambda x: -((x[0] - 3) ** 2), lambda x: (6 - 2 * x, -2 * np.eye(1))
    >>> summit = climb(height, derivatives, point=np.zeros(1))
    >>> summit.point.round(6), summit.arrived
    (array([3.]), True)
    """
    with np.errstate(all="ignore"):  # a step that overflows is simply not taken
        height, gap_before = height_at(point), np.inf
        for _ in range(MOST_STEPS):
            gradient, hessian = derivatives_at(point)
            if not np.isfinite(height + gradient.sum() + hessian.sum()):
                break
            inverse, curves_down = inverse_curvature(hessian)
            step = inverse @ gradient
            gap = gradient @ step  # the squared distance to the top, in standard errors

            # Near a peak each step doubles the correct digits, until rounding puts an end to it.
            stalled = gap < NEAR_THE_TOP and gap > gap_before / 10
            if gap < AT_THE_TOP or stalled:
                return Summit(point, height, hessian, arrived=curves_down)
            gap_before = gap

            times_too_long = np.max(np.abs(step) / longest_step, initial=1)
            step = step / times_too_long
            # The last steps gain less than a large log-likelihood loses to rounding.
            slack = 0.01 if curves_down and gap < 0.01 else 0
            uphill = _shortened(height_at, point, step, at_least=height - slack)
            if uphill is None:
                break
            point, height = uphill
    return Summit(point, height, hessian, arrived=False)


def inverse_curvature(hessian: np.ndarray) -> tuple[np.ndarray, bool]:
    """The inverse of minus the Hessian, and whether the surface curves down in all directions.

    At a peak this is simply inv(-hessian). Where the surface curves up, the parabola has a bottom
    and no top. We flip it there, to go on uphill.
    """
    size = np.sqrt(np.abs(np.diag(hessian))) + 1e-150  # divided out, so that units do not matter
    curvatures, directions = np.linalg.eigh(-hessian / size / size[:, None])
    directions = directions / size[:, None]
    inverse = (directions / np.maximum(np.abs(curvatures), 1e-15)) @ directions.T
    return inverse, bool((curvatures > 0).all())


def _shortened(
    height_at: Height, point: np.ndarray, step: np.ndarray, at_least: float
) -> tuple[np.ndarray, float] | None:
    """Halve the step until it ends high enough: far from the top, the parabola is a poor guide."""
    for _ in range(60):
        height = height_at(point + step)
        if at_least < height < np.inf:
            return point + step, height
        step = step / 2
    return None
