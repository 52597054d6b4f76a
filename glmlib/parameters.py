"""A parameter: its name, the values that it can take, its shape, its prior and a first guess.

Optimizers and samplers like to move freely, so they work on a stand-in that can be any real
number: log(sigma) for sigma, say. We call that the parameter's free value.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from glmlib.priors import Beta, Flat, HalfFlat, Prior

type Seed = int | np.random.Generator | None
type Numbers = float | np.ndarray  # one number, or one for each row or draw
type Level = Hashable  # one of a factor's values, such as "warm", 2 or True
type Arrays = dict[str, np.ndarray]  # such as each parameter's draws
type Params = dict[str, Numbers]  # the values of a family's own parameters, such as {"sigma": 5.2}


class Support(NamedTuple):
    """The values that a parameter can take, and the way to its free value and back.

    PyMC frees its variables by the same rules.

    >>> float(POSITIVE.from_free(0.0)), float(UNIT.from_free(0.0))
    (1.0, 0.5)
    """

    name: str
    to_free: Callable[[Numbers], np.ndarray]
    from_free: Callable[[Numbers], np.ndarray]
    flat: Prior  # the prior under which all its values count the same
    advice: str  # for someone who has chosen a prior with other bounds

    def __reduce__(self) -> str:
        """A copied or pickled model gets this very support back, so that `is ORDERED` holds."""
        return self.name


def _first_and_log_steps(values: Numbers) -> np.ndarray:
    values = np.asarray(values)
    return np.concatenate([values[..., :1], np.log(np.diff(values))], axis=-1)


def _rising_values(free: Numbers) -> np.ndarray:
    free = np.asarray(free)
    first_and_steps = np.concatenate([free[..., :1], np.exp(free[..., 1:])], axis=-1)
    return first_and_steps.cumsum(axis=-1)


ANY_SIGN = "can have either sign: use Normal, StudentT or Flat"
REAL = Support("REAL", np.asarray, np.asarray, Flat(), ANY_SIGN)
POSITIVE = Support(
    "POSITIVE",
    np.log,
    np.exp,
    HalfFlat(),
    "is positive: use HalfNormal, HalfStudentT, Gamma or LogNormal",
)
UNIT = Support(
    "UNIT", special.logit, special.expit, Beta(1, 1), "lies between 0 and 1: use Beta or Flat"
)
ORDERED = Support("ORDERED", _first_and_log_steps, _rising_values, Flat(), ANY_SIGN)


class Limit(NamedTuple):
    """An end of a parameter's range, at which its family turns into a simpler one."""

    value: Numbers
    family: str


@dataclass(frozen=True)
class Parameter:
    """One unknown of a model.

    Args:
        name: what the results, the priors and the PyMC code call it.
        support: REAL, POSITIVE, UNIT or ORDERED.
        prior: the default prior. In a vector, each entry gets it.
        start: a first guess, where the climb to the maximum begins.
        dimension, labels: for a vector, what its entries are called, together and one by one.
        limit: where the likelihood may be highest without having a peak, as at nu = infinity.
        needs_proper_prior: whether a flat prior would leave the posterior improper.
        replaces_intercept: whether eta is measured against it, as against a threshold.
    """

    name: str
    support: Support
    prior: Prior
    start: Numbers = 0.0
    dimension: str = ""
    labels: tuple[Level, ...] = ()
    limit: Limit | None = None
    needs_proper_prior: bool = False
    replaces_intercept: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.labels),) if self.labels else ()

    @property
    def size(self) -> int:
        return len(self.labels) or 1


def free_vector(parameters: tuple[Parameter, ...], params: Params) -> np.ndarray:
    """The free values of these parameters, end to end."""
    free = [parameter.support.to_free(params[parameter.name]) for parameter in parameters]
    return np.hstack([np.zeros(0), *free])


def values_from(parameters: tuple[Parameter, ...], free: np.ndarray) -> Arrays:
    """The way back from `free_vector`. The vector runs along the last axis."""
    params, start = {}, 0
    for parameter in parameters:
        piece = free[..., start : start + parameter.size]
        piece = piece.reshape(free.shape[:-1] + parameter.shape)
        params[parameter.name] = parameter.support.from_free(piece)
        start += parameter.size
    return params
