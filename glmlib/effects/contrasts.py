"""Differences between each pair of values, their labels, and Holm's allowance for their number."""

import numpy as np

from glmlib.parameters import Level


def pairs(values: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """The later and the earlier member of each pair along an axis.

    >>> pairs(np.array([10, 20, 30]), axis=0)
    (array([20, 30, 30]), array([10, 10, 20]))
    """
    later, earlier = np.tril_indices(values.shape[axis], k=-1)
    return values.take(later, axis), values.take(earlier, axis)


def pair_labels(values: list[Level], sign: str) -> list[Level]:
    """What is taken from what, or divided by what.

    >>> pair_labels([-1.0, 0.5, 2.0], "-")
    ['0.5 - (-1)', '2 - (-1)', '2 - 0.5']
    """
    names = [name_of(value) for value in values]
    names = [f"({name})" if "-" in name or "/" in name else name for name in names]
    later, earlier = pairs(np.array(names), axis=0)
    return [f"{a} {sign} {b}" for a, b in zip(later, earlier, strict=True)]


def name_of(value: Level) -> str:
    """A value as a label: 2 and not 2.0, and 0.3 and not 0.30000000000000004."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def holm(p: np.ndarray) -> np.ndarray:
    """Of m p-values, multiply the smallest by m, the next by m - 1, and so on, keeping their order.

    >>> holm(np.array([0.04, 0.01, 0.03]))
    array([0.06, 0.03, 0.06])
    """
    order = np.argsort(p)  # NaN, where there was nothing to test, comes last and does not count
    factors = np.isfinite(p).sum() - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(factors * p[order])
    return np.minimum(adjusted, 1)
