"""Derivatives without any algebra: nudge each number, and see what changes."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from glmlib.families.calculus import Derivatives, Free
from glmlib.parameters import Numbers, Params

NUDGE = 5e-4  # a smaller one loses more to rounding than it gains


def by_nudging(
    loglik: Callable[[np.ndarray, Params], np.ndarray],
    eta: np.ndarray,
    unit: Numbers,
    params: Params,
    free: Free,
) -> Derivatives:
    """Each row's derivatives, laid out as `calculus` describes. `unit` is a sizeable step in eta.

    >>> first, second = by_nudging(lambda eta, _: eta**2, np.array([3.0]), 1, {}, ())
    >>> first.round(3), second.round(3)
    (array([[6.]]), array([[[2.]]]))
    """

    def nudged(by: np.ndarray) -> np.ndarray:
        moved, start = dict(params), 1
        for parameter in free:
            step = by[start : start + parameter.size].reshape(parameter.shape)
            free_value = parameter.support.to_free(params[parameter.name])
            moved[parameter.name] = parameter.support.from_free(free_value + step)
            start += parameter.size
        return loglik(eta + by[0] * unit, moved)

    nudges = NUDGE * np.eye(1 + sum(parameter.size for parameter in free))
    here = loglik(eta, params)
    up = np.array([nudged(by) for by in nudges])
    down = np.array([nudged(-by) for by in nudges])
    bend = up + down - 2 * here

    second = np.empty((len(nudges), len(nudges), len(eta)))
    second[np.diag_indices(len(nudges))] = bend
    for a, b in combinations(range(len(nudges)), 2):
        both = nudges[a] + nudges[b]
        bend_of_both = nudged(both) + nudged(-both) - 2 * here
        second[a, b] = second[b, a] = (bend_of_both - bend[a] - bend[b]) / 2

    run = np.full(up.shape, NUDGE)
    run[0] *= unit
    return (up - down) / (2 * run), second / run / run[:, None]
