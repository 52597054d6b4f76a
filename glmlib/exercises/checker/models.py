"""Answers that are a fitted model or a posterior, from glmlib or from another library."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

import numpy as np
import pandas as pd

from glmlib import Fit, draws_table
from glmlib.bayes.summary import sampling_problems
from glmlib.errors import listed
from glmlib.exercises.checker.exercise import RIGHT, WRONG, Answer, Verdict, mistake, unreadable

if TYPE_CHECKING:
    from xarray import DataTree

OTHER_MODEL = Verdict(
    "wrong",
    "not yet. This is a fit of another model. Hold its outcome, its predictors, its family and "
    "its rows against the task.",
)
NO_FIT = unreadable("Pass a fit: the result of least_squares(), max_likelihood() or fit().")
NO_LIKELIHOOD = Verdict(
    "wrong",
    "not yet. This fit has no likelihood, so it was made by another method than the task's. Use "
    "least squares or maximum likelihood.",
)
NO_POSTERIOR = unreadable("Pass what posterior() or pm.sample() returns, not a table of it.")


class OtherFit(Protocol):
    """A fit from statsmodels, whose many classes of result have these in common."""

    llf: float
    params: pd.Series


class Maximum(NamedTuple):
    """What we compare of two fits."""

    loglik: float
    coef: np.ndarray


@dataclass
class Result[T](Answer):
    """A result that we compute from the data, and its mistaken versions by their feedback."""

    right: Callable[[], T]
    mistakes: dict[str, Callable[[], T]] = field(default_factory=dict)
    also_right: list[Callable[[], T]] = field(default_factory=list)

    @cached_property
    def _known(self) -> list[tuple[T, Verdict]]:
        right = [(make(), RIGHT) for make in [self.right, *self.also_right]]
        wrong = [(make(), mistake(why)) for why, make in self.mistakes.items()]
        return right + wrong

    def examples(self) -> list[tuple[object, Verdict]]:
        return list(self._known)


@dataclass
class Fitted(Result[Fit | OtherFit]):
    """A fit from glmlib or statsmodels.

    Two fits are the same model if they reach the same likelihood, however their terms are named
    and coded. Set `same_coefficients` where the coding is the point.
    """

    same_coefficients: bool = False

    def judge(self, answer: object) -> Verdict:
        try:
            given = _maximum(cast(OtherFit, answer))  # anything else is caught below
        except NotImplementedError:  # how statsmodels says so of a robust fit, for example
            return NO_LIKELIHOOD
        except (AttributeError, TypeError, ValueError):
            return NO_FIT
        for fit, verdict in self._known:
            if self._same(given, _maximum(fit)):
                return verdict
        return OTHER_MODEL

    def _same(self, given: Maximum, wanted: Maximum) -> bool:
        same_height = abs(given.loglik - wanted.loglik) < 2e-3
        if not (same_height and self.same_coefficients):
            return same_height
        # Their order and their names may differ, so look for each of ours among all of theirs.
        return all(np.isclose(given.coef, ours, rtol=2e-3, atol=1e-9).any() for ours in wanted.coef)


@dataclass
class Posterior(Result["DataTree"]):
    """Draws from glmlib, PyMC or Bambi, with any seed and any names for the parameters.

    For each of `parameters`, the draws must hold a variable whose median and spread are ours to
    `within` posterior SDs. List every parameter on whose prior the task has a say. The draws must
    also pass the checks of chapter 4. At their least ESS, 400, the default margin is three Monte
    Carlo errors.
    """

    parameters: list[str] = field(default_factory=list)
    within: float = 0.2

    def judge(self, answer: object) -> Verdict:
        from xarray import DataTree  # slow to import, and not needed by the other kinds

        if not isinstance(answer, DataTree) or "posterior" not in answer.children:
            return NO_POSTERIOR
        try:
            given = _medians_and_spreads(draws_table(answer))
        except (IndexError, KeyError, TypeError, ValueError):
            return unreadable("This posterior holds no numbers by chain and draw.")
        # Unreliable draws can look like any model's, so they are compared with none.
        problems = _failed_checks(answer)
        if problems:
            return mistake(
                f"These draws fail the sampler's checks: {'; '.join(problems)}. "
                "Chapter 4 has a table of what to try."
            )
        return self._compare(given)

    def _compare(self, given: np.ndarray) -> Verdict:
        distances = [self._distances(given, post) for post, _ in self._known]
        near = [
            (distance.max(), verdict)
            for distance, (_, verdict) in zip(distances, self._known, strict=True)
            if distance.max() <= self.within
        ]
        if any(verdict == RIGHT for _, verdict in near):
            return RIGHT
        if near:
            _, nearest = min(near, key=lambda pair: pair[0])
            return nearest
        is_off = distances[0] > self.within
        if is_off.all():
            return WRONG
        names = listed(is_off.index[is_off])
        return Verdict("wrong", f"not yet. Part of it is right. Look at the prior for {names}.")

    def _distances(self, given: np.ndarray, ours: "DataTree") -> pd.Series:
        """For each of our parameters, how many posterior SDs away the most similar variable is."""
        table, distances = draws_table(ours), {}
        for name in table.columns.intersection(self.parameters):
            [(median, spread)] = _medians_and_spreads(table[[name]])
            apart = np.abs(given - [median, spread]).max(axis=1) / spread
            distances[name] = np.min(apart[np.isfinite(apart)], initial=np.inf)
        return pd.Series(distances, dtype=float)


def _failed_checks(post: "DataTree") -> list[str]:
    """What is wrong with R-hat, the ESS or the divergences, if anything."""
    if post["posterior"].sizes["chain"] < 2:
        return ["R-hat needs several chains to compare, and there is one"]
    if "sample_stats" not in post.children or "diverging" not in post["sample_stats"]:
        return ["they hold no record of divergences, so draw them with NUTS"]
    return sampling_problems(post)


def _maximum(fit: Fit | OtherFit) -> Maximum:
    if isinstance(fit, Fit):
        return Maximum(float(fit.loglik), np.ravel(fit.coef))
    return Maximum(float(fit.llf), np.ravel(fit.params).astype(float))


def _medians_and_spreads(table: pd.DataFrame) -> np.ndarray:
    """One row for each variable."""
    # For a normal these are the mean and the SD. Unlike those, they are steady under long tails.
    low, median, high = np.quantile(table.to_numpy(float), [0.16, 0.5, 0.84], axis=0).reshape(3, -1)
    return np.column_stack([median, (high - low) / 2])
