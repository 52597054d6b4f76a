"""A fit and a posterior, used alike: each pushes parameter values through a function, and sums
up what comes out.

A posterior pushes its draws. A fit pushes its estimate, and that estimate with each number nudged
up and down, which is all that the delta method needs.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from glmlib.bayes import draws
from glmlib.bayes.summary import hdi
from glmlib.design import Rows
from glmlib.errors import GLMError
from glmlib.frequentist.fit import Fit
from glmlib.parameters import Params, Support
from glmlib.spec import Spec

type Fitted = Fit | draws.Tree
type Columns = dict[str, np.ndarray]
type Quantity = Callable[[Rows, np.ndarray, Params], np.ndarray]  # beta has an axis of draws


class Result(Protocol):
    """All that effects, checks and plots know of a fit or a posterior."""

    method: str  # "Least squares", "Maximum likelihood", "REML", "posterior" or "prior"
    note: str  # what a table should say about its intervals

    def centre(self) -> tuple[np.ndarray, Params]:
        """beta and the other parameters: the estimates, or the middle of the draws."""

    def push(self, quantity: Quantity, rows: Rows) -> np.ndarray:
        """The quantity for each set of parameter values, along axis 0."""

    def summarize(self, values: np.ndarray, support: Support, level: float) -> Columns:
        """The estimate, se, low and high of what was pushed, or of anything made from it."""


class FromFit:
    """The estimate, with the delta method."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.method, self.note = fit, fit.method, fit.correction

    def centre(self) -> tuple[np.ndarray, Params]:
        return self.fit.values[0], self.fit.as_reported(self.fit.values[1])

    def push(self, quantity: Quantity, rows: Rows) -> np.ndarray:
        # With standardized predictors, a nudge is not lost in rounding, however far out they lie.
        rows, split = self.fit.spec.standardized(rows), self.fit.maximum.likelihood.split
        betas, params = zip(*(split(point) for point in self.fit.delta.points), strict=True)
        stacked = {name: np.array([one[name] for one in params]) for name in params[0]}
        batches = draws.batches(np.array(betas), stacked, len(rows.X))
        return np.concatenate([quantity(rows, *batch) for batch in batches])

    def summarize(self, values: np.ndarray, support: Support, level: float) -> Columns:
        """The interval is formed on the free scale, such as log odds, and so stays in range."""
        with np.errstate(divide="ignore", invalid="ignore"):
            free = support.to_free(values)
            se, wald = self.fit.for_testing(free)
            margin = wald.critical_value(level) * se
        margin = np.where(np.isfinite(margin), margin, 0)  # a probability that rounds to 0 or 1
        return {
            "estimate": values[0],
            "se": self.fit.delta.standard_error(values),
            **({"df": wald.df} if self.fit.reference.note else {}),
            "low": support.from_free(free[0] - margin),
            "high": support.from_free(free[0] + margin),
        }


class FromDraws:
    """The mean, the standard deviation and the HDI of the draws."""

    def __init__(self, spec: Spec, tree: draws.Tree) -> None:
        self.spec, self.tree, self.note = spec, tree, ""
        self.method = draws.draws_group(tree).name

    def centre(self) -> tuple[np.ndarray, Params]:
        beta, by_name = draws.stacked(self.tree)
        params: Params = {name: values.mean(axis=0) for name, values in by_name.items()}
        for parameter in self.spec.own_parameters.values():
            # The mean of log(theta), say: that of theta itself would follow a few huge draws.
            free = parameter.support.to_free(by_name[parameter.name])
            params[parameter.name] = parameter.support.from_free(free.mean(axis=0))
        return beta.mean(axis=0), params

    def push(self, quantity: Quantity, rows: Rows) -> np.ndarray:
        batches = draws.in_batches(self.tree, len(rows.X))
        return np.concatenate([quantity(rows, *batch) for batch in batches])

    def summarize(self, values: np.ndarray, support: Support, level: float) -> Columns:
        """Every draw is in range, and so is the interval."""
        is_unknown = np.isnan(values).all(axis=0)  # since it rests on an empty cell
        low, high = np.where(is_unknown, np.nan, hdi(np.where(is_unknown, 0, values), level))
        mean, sd = values.mean(axis=0), values.std(axis=0, ddof=1)
        # With little data, a few wild draws can drag the mean out of the interval.
        centre = np.where((low <= mean) & (mean <= high), mean, np.median(values, axis=0))
        return {"estimate": centre, "se": sd, "low": low, "high": high}


def read_result(spec: Spec, result: Fitted) -> Result:
    """A fit or a posterior, provided that it is this model's."""
    if isinstance(result, Fit):
        result.require_model(spec)
        return FromFit(result)
    if not hasattr(result, "children"):
        raise GLMError(
            "First comes what this model's least_squares(), max_likelihood() or posterior() "
            f"returned, not a {type(result).__name__}. Any predictor's name comes second."
        )
    draws.require_own(spec, result)
    return FromDraws(spec, result)
