"""Prior distributions, with the names and arguments that PyMC gives them.

>>> Normal(100, 15)
Normal(mu=100, sigma=15)
"""

from dataclasses import dataclass
from numbers import Real
from typing import ClassVar

import numpy as np
from scipy import stats
from scipy.stats.distributions import rv_frozen

from glmlib.errors import GLMError


class Prior:
    """A belief about one parameter, before the data are seen."""

    bounds: ClassVar[tuple[float, float]] = (-np.inf, np.inf)  # the values that it allows

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (isinstance(value, Real) and np.isfinite(float(value))):
                raise GLMError(f"The prior's {name} must be a finite number, not {value!r}.")
            if name != "mu" and value <= 0:
                raise GLMError(f"The prior's {name} must be greater than 0, not {value}.")

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value:.12g}" for name, value in vars(self).items())
        return f"{type(self).__name__}({arguments})"

    def scipy(self) -> rv_frozen:
        """The same distribution from scipy.stats, to plot its `pdf` or draw with `rvs`."""
        raise GLMError("A flat prior is improper: nothing can be drawn from it. Use a proper one.")


@dataclass(frozen=True, repr=False)
class Flat(Prior):
    """Every real value counts the same. Improper: it has no finite area."""


@dataclass(frozen=True, repr=False)
class HalfFlat(Flat):
    """Every positive value counts the same. `Flat()` on sigma means this."""

    bounds = (0, np.inf)


@dataclass(frozen=True, repr=False)
class Normal(Prior):
    """Mean mu and standard deviation sigma (not a variance, and not a precision)."""

    mu: float
    sigma: float

    def scipy(self) -> rv_frozen:
        return stats.norm(self.mu, self.sigma)


@dataclass(frozen=True, repr=False)
class StudentT(Prior):
    """Like a normal, with heavier tails the smaller nu is. With nu=1 it is the Cauchy."""

    nu: float
    mu: float
    sigma: float

    def scipy(self) -> rv_frozen:
        return stats.t(self.nu, self.mu, self.sigma)


@dataclass(frozen=True, repr=False)
class HalfNormal(Prior):
    """The positive half of Normal(0, sigma)."""

    bounds = (0, np.inf)
    sigma: float

    def scipy(self) -> rv_frozen:
        return stats.halfnorm(scale=self.sigma)


@dataclass(frozen=True, repr=False)
class HalfStudentT(Prior):
    """The positive half of StudentT(nu, 0, sigma)."""

    bounds = (0, np.inf)
    nu: float
    sigma: float

    def scipy(self) -> rv_frozen:
        return _HalfT(a=0)(self.nu, scale=self.sigma)


@dataclass(frozen=True, repr=False)
class Gamma(Prior):
    """Shape alpha and rate beta; the mean is alpha / beta. With alpha=1 it is the exponential."""

    bounds = (0, np.inf)
    alpha: float
    beta: float

    def scipy(self) -> rv_frozen:
        return stats.gamma(self.alpha, scale=1 / self.beta)


@dataclass(frozen=True, repr=False)
class LogNormal(Prior):
    """The parameter's logarithm is Normal(mu, sigma)."""

    bounds = (0, np.inf)
    mu: float
    sigma: float

    def scipy(self) -> rv_frozen:
        return stats.lognorm(self.sigma, scale=np.exp(self.mu))


@dataclass(frozen=True, repr=False)
class Beta(Prior):
    """For a proportion, from 0 to 1. The mean is alpha / (alpha + beta). Beta(1, 1) is flat."""

    bounds = (0, 1)
    alpha: float
    beta: float

    def scipy(self) -> rv_frozen:
        return stats.beta(self.alpha, self.beta)


class _HalfT(stats.rv_continuous):
    """SciPy has no half-t of its own."""

    def _pdf(self, x: np.ndarray, nu: float) -> np.ndarray:
        return 2 * stats.t.pdf(x, nu)

    def _ppf(self, q: np.ndarray, nu: float) -> np.ndarray:
        return stats.t.ppf((1 + q) / 2, nu)
