"""center, scale, poly and bs: the functions that learn from the training data, and remember it.

Each takes x and the weights of its rows, and returns the function to apply to any later x. A row
of weight 3 counts as three rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from glmlib.errors import warn

HIGHEST_DEGREE = 30
MOST_SPLINE_COLUMNS = 200


class Scaling(NamedTuple):
    """What center and scale remember."""

    shift: float
    unit: float

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return (x - self.shift) / self.unit


class Powers(NamedTuple):
    """The columns x, x², x³ and so on."""

    labels: range

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return x[:, None] ** np.arange(1, len(self.labels) + 1)


class Polynomials(NamedTuple):
    """Polynomials of degree 1, 2, 3 and so on, each uncorrelated with those before it."""

    labels: range
    centres: list[float]
    lengths: list[float]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        before, current = np.zeros(len(x)), np.full(len(x), 1 / self.lengths[0])
        basis = []
        for k, centre in enumerate(self.centres):
            following = (x - centre) * current - self.lengths[k] * before
            before, current = current, following / self.lengths[k + 1]
            basis.append(current)
        return np.column_stack(basis)


class Splines(NamedTuple):
    """B-splines, without the first, whose place the intercept takes."""

    labels: range
    knots: np.ndarray  # each boundary knot is there degree + 1 times
    degree: int

    def __call__(self, x: np.ndarray) -> np.ndarray:
        from scipy.interpolate import BSpline  # slow to import, and few models need it

        low, high = self.knots[0], self.knots[-1]
        slack = (high - low) / 1000  # a slope is measured by a tiny step, also at the ends
        if ((x < low - slack) | (x > high + slack)).any():
            warn(
                f"The spline was fitted between {low:g} and {high:g}. Beyond that it continues "
                "its outermost piece, which can swing far off. Predict within that range."
            )
        each_but_the_first = np.eye(len(self.labels) + 1)[:, 1:]
        return BSpline(self.knots, each_but_the_first, self.degree)(x)


Basis = Powers | Polynomials | Splines


def center(x: np.ndarray, weights: np.ndarray, /) -> Scaling:
    """Measure from the mean.

    >>> center(np.array([0.0, 4.0]), np.array([3, 1]))(np.array([5.0]))
    array([4.])
    """
    return Scaling(np.average(x, weights=weights), 1.0)


def scale(
    x: np.ndarray,
    weights: np.ndarray,
    /,
    center: bool | float = True,
    scale: bool | float = True,
    ddof: float = 1,
) -> Scaling:
    """Measure from the mean in standard deviations, or from and in the numbers given."""
    shift = np.average(x, weights=weights) if center is True else float(center)
    if scale is True:
        sum_of_squares = np.sum(weights * (x - shift) ** 2)
        return Scaling(shift, np.sqrt(sum_of_squares / (weights.sum() - float(ddof))))
    return Scaling(shift, 1.0 if scale is False else float(scale))


def poly(x: np.ndarray, weights: np.ndarray, /, degree: int = 1, raw: bool = False) -> Basis:
    """R's orthogonal polynomials, or with raw=True the plain powers."""
    degree = _whole("the degree", degree, 1, HIGHEST_DEGREE)
    if not isinstance(raw, bool):
        raise ValueError("raw= is True or False")
    distinct = len(np.unique(x))
    if degree >= distinct and not raw:
        raise ValueError(f"with {distinct} different values, the degree is {distinct - 1} at most")
    if raw:
        return Powers(range(degree))
    # Each polynomial is x times the one before, less what it shares with the two before.
    centres, lengths = [], [np.sqrt(weights.sum())]
    before, current = np.zeros(len(x)), np.full(len(x), 1 / lengths[0])
    for k in range(degree):
        centres.append(np.sum(weights * x * current**2))
        following = (x - centres[k]) * current - lengths[k] * before
        lengths.append(np.sqrt(np.sum(weights * following**2)))
        before, current = current, following / lengths[k + 1]
    return Polynomials(range(1, degree + 1), centres, lengths)


def bs(
    x: np.ndarray,
    weights: np.ndarray,
    /,
    df: int | None = None,
    knots: ArrayLike | None = None,
    degree: int = 3,
) -> Basis:
    """R's B-splines: df columns, with the df - degree inner knots at quantiles of x.

    >>> bs(np.arange(10.0), np.ones(10), df=3, degree=1).knots
    array([0., 0., 3., 6., 9., 9.])
    """
    degree = _whole("the degree", degree, 1, HIGHEST_DEGREE)
    if knots is None:
        df = _whole("df", degree if df is None else df, degree, MOST_SPLINE_COLUMNS)
        proportions = np.linspace(0, 1, df - degree + 2)[1:-1]
        inner = _quantiles(x, weights, proportions)
    else:
        inner = np.sort(np.array(knots, dtype=float).ravel())
    width = _whole("df", len(inner) + degree, degree, MOST_SPLINE_COLUMNS)
    if df is not None and df != width:
        raise ValueError(f"these knots make df={width}. Give df= or knots=, not both")
    low, high = x.min(), x.max()
    for knot in inner:
        if not low < knot < high:
            raise ValueError(
                f"a knot falls on {knot:g}, but must lie strictly between the smallest value, "
                f"{low:g}, and the largest, {high:g}. Choose such knots with knots=[...]"
            )
    distinct = len(np.unique(x))
    if width >= distinct:
        raise ValueError(f"with {distinct} different values, df is {distinct - 1} at most")
    ends = np.ones(degree + 1)
    return Splines(range(1, width + 1), np.concatenate([low * ends, inner, high * ends]), degree)


def _quantiles(x: np.ndarray, weights: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """np.quantile(np.repeat(x, weights), proportions), without making the repeats."""
    order = np.argsort(x)
    x, cases_so_far = x[order], np.cumsum(weights[order])
    places = proportions * (cases_so_far[-1] - 1)
    below = x[np.searchsorted(cases_so_far, np.floor(places), side="right")]
    above = x[np.searchsorted(cases_so_far, np.ceil(places), side="right")]
    return below + (places % 1) * (above - below)


def _whole(what: str, value: object, lowest: int, highest: int) -> int:
    if not isinstance(value, int | float) or value not in range(lowest, highest + 1):
        raise ValueError(f"{what} must be a whole number from {lowest} to {highest}")
    return int(value)
