"""A fit and a posterior, used alike: each offers parameter values, and sums up what they give.

A posterior offers its draws. A fit offers its estimate, and that estimate nudged up and down in
each direction in which it may err, which is all that the delta method needs.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from glmlib.bayes import draws
from glmlib.bayes.summary import hdi
from glmlib.errors import GLMError
from glmlib.frequentist.fit import Fit
from glmlib.likelihood import NUDGE, nudges
from glmlib.parameters import Params, Support
from glmlib.spec import Spec

type Columns = dict[str, np.ndarray]


class FromFit:
    """The delta method, as in `Fit.standard_error`, for many quantities at once."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        likelihood, point, _, cov = fit.maximum
        steps = nudges(cov)
        values = [likelihood.values(p) for p in [point, *(point + steps), *(point - steps)]]
        self.beta = np.array([beta for beta, _ in values])
        self.params = {name: np.array([own[name] for _, own in values]) for name in fit.values[1]}

    def batches(self, n_rows: int) -> Iterator[tuple[np.ndarray, Params]]:
        return draws.batches(self.beta, self.params, n_rows)

    def summarize(self, values: np.ndarray, support: Support, level: float) -> Columns:
        """The interval is formed on the free scale, such as log odds, and so stays in range."""
        with np.errstate(divide="ignore", invalid="ignore"):
            free = support.to_free(values)
            margin = self.fit.critical_value(level) * self.se_for_tests(free)
        margin = np.where(np.isfinite(margin), margin, 0)  # a probability that rounds to 0 or 1
        return {
            "estimate": values[0],
            "se": np.linalg.norm(self._slopes(values), axis=0),
            "low": support.from_free(free[0] - margin),
            "high": support.from_free(free[0] + margin),
        }

    def se_for_tests(self, values: np.ndarray) -> np.ndarray:
        """The standard error, unless the family has a better one for a small sample."""
        slopes = self._slopes(values)
        if self.fit.cov_for_tests is not self.fit.maximum.cov:
            # Its directions are mixtures of those in which the values were nudged.
            mixtures = nudges(self.fit.cov_for_tests) @ np.linalg.inv(nudges(self.fit.maximum.cov))
            slopes = np.tensordot(mixtures, slopes, axes=1)
        return np.linalg.norm(slopes, axis=0)

    def _slopes(self, values: np.ndarray) -> np.ndarray:
        """How far the values move as the estimates err by one standard error, in each direction."""
        up, down = np.split(values[1:], 2)
        return (up - down) / (2 * NUDGE)


class FromDraws:
    """The mean, the standard deviation and the HDI of the draws."""

    def __init__(self, post: draws.Tree) -> None:
        self.post = post

    def batches(self, n_rows: int) -> Iterator[tuple[np.ndarray, Params]]:
        return draws.in_batches(self.post, n_rows)

    def summarize(self, values: np.ndarray, support: Support, level: float) -> Columns:
        """Every draw is in range, and so is the interval."""
        low, high = hdi(values, level)
        mean, sd = values.mean(axis=0), values.std(axis=0, ddof=1)
        # With little data, a few wild draws can drag the mean out of the interval.
        centre = np.where((low <= mean) & (mean <= high), mean, np.median(values, axis=0))
        return {"estimate": centre, "se": sd, "low": low, "high": high}


type Result = FromFit | FromDraws


def read_result(spec: Spec, result: Any) -> Result:
    """A fit or a posterior, provided that it is this model's."""
    if isinstance(result, Fit):
        result.require_model(spec)
        return FromFit(result)
    if not hasattr(result, "children"):
        raise GLMError(
            "First comes what this model's least_squares(), max_likelihood() or posterior() "
            f"returned, not a {type(result).__name__}. The predictor's name comes second."
        )
    draws.require_own(spec, result)
    return FromDraws(result)
