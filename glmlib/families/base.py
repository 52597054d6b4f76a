"""What a family is: an inverse link, a likelihood, and any parameters of its own.

A new family fills in the first part of the class. The rest follows from that, and a family
overrides a piece of it only to be quicker, or to keep to a convention of R's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy.stats.distributions import rv_frozen

from glmlib import links
from glmlib.climbing import inverse_curvature
from glmlib.design import Rows
from glmlib.errors import GLMError, unknown
from glmlib.families import calculus, corrections
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Tests
from glmlib.families.nudging import by_nudging
from glmlib.parameters import POSITIVE, REAL, UNIT, Level, Numbers, Parameter, Params, Support
from glmlib.priors import Prior, StudentT

type Outcome = tuple[np.ndarray, list[Level]]  # y as numbers, and any levels that they stand for

FAMILIES: dict[str, type["Family"]] = {}


class Distribution(Protocol):
    """What residuals and prediction intervals ask of y's distribution. SciPy's all have it."""

    def cdf(self, y: Numbers, /) -> np.ndarray: ...
    def sf(self, y: Numbers, /) -> np.ndarray: ...
    def ppf(self, below: Numbers, /) -> np.ndarray: ...
    def median(self) -> np.ndarray:
        return self.ppf(0.5)


class Link(NamedTuple):
    """One inverse link, three ways, and the values that it can give."""

    inverse: Callable[..., np.ndarray]  # in NumPy
    text: str  # in the blueprint
    pymc: str  # in PyMC
    support: Support


IDENTITY = Link(links.identity, "eta", "eta", REAL)
LOG = Link(links.exp, "exp(eta)", "pm.math.exp(eta)", POSITIVE)
LOGIT = Link(links.logistic, "logistic(eta)", "pm.math.invlogit(eta)", UNIT)
PROBIT = Link(links.normal_cdf, "Phi(eta)", "pm.math.invprobit(eta)", UNIT)
CLOGLOG = Link(
    links.inverse_cloglog, "1 - exp(-exp(eta))", "1 - pm.math.exp(-pm.math.exp(eta))", UNIT
)


class Family(ABC):
    """`eta` has one entry for each row of data. It may have an axis of draws in front."""

    # What every family says

    name: ClassVar[str]
    links: ClassVar[dict[str, Link]]  # the first is the default
    likelihood: ClassVar[str]  # as the blueprint shows it
    pymc: ClassVar[str]  # the same in PyMC, such as "pm.Poisson(mu=mu)"
    continuous: ClassVar[bool] = False  # is the likelihood a density, or a probability?
    size_argument: ClassVar[str | None] = None  # does it take "exposure", or need "trials"?
    can_be_saturated: ClassVar[bool] = False  # by a coefficient for each row, as a table is
    # What `diagnose` tries for "overdispersion", "zeros", "skew", "tails", "spread", "link".
    remedies: ClassVar[dict[str, list[str]]] = {}
    # If a wrong shape would bias this family's mean, the model whose mean would stay right.
    under_a_sandwich: ClassVar[str] = ""

    @abstractmethod
    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        """Check the outcome, and return it as numbers."""

    @abstractmethod
    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        """The distribution of y, from scipy.stats. Any other needs its own loglik and draw."""

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        """The family's own parameters, such as sigma. The coefficients are not among them."""
        return []

    def eta_scale(self, y: np.ndarray, rows: Rows) -> tuple[float, float]:
        """A typical value of eta, and a sizeable step away from it. Default priors use both."""
        return 0.0, 1.0

    # The model

    def __init_subclass__(cls) -> None:
        # Python calls this whenever a family's class is defined, which is how GLM comes to know it.
        if "name" in vars(cls):
            FAMILIES[cls.name] = cls

    def __init__(self, link: str | None = None) -> None:
        self.link_name = link or next(iter(self.links))
        if self.link_name not in self.links:
            raise unknown(f"{self.name} link", link, self.links)
        self.link = self.links[self.link_name]

    def describe_outcome(self, name: str, levels: list[Level]) -> str:
        """What the blueprint says y is."""
        return name

    def eta_labels(self, levels: list[Level]) -> tuple[Level, ...]:
        """If each row has several linear predictors, what they are called."""
        return ()

    def linear_predictor(self, rows: Rows, beta: np.ndarray) -> np.ndarray:
        """eta = X beta. With several draws of beta, they run along the first axis."""
        return beta @ rows.X.T + rows.offset  # for a single beta, the same as X @ beta

    def linked_mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        """The mean of y on the link's scale. Unless a parameter moves the mean, that is eta."""
        return eta

    @property
    def parameters_move_the_mean(self) -> bool:
        return type(self).linked_mean is not Family.linked_mean

    def unlink(self, linked_mean: np.ndarray) -> np.ndarray:
        """From the scale of `linked_mean` back to the outcome's."""
        return self.link.inverse(linked_mean)

    def mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        """The mean of y. Where a row has several trials, it is the mean for one."""
        return self.unlink(self.linked_mean(eta, params))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        """The log-likelihood of each row."""
        distribution: rv_frozen = self.distribution(eta, params, rows)
        return distribution.logpdf(y) if self.continuous else distribution.logpmf(y)

    def draw(
        self, eta: np.ndarray, params: Params, rows: Rows, rng: np.random.Generator
    ) -> np.ndarray:
        """Simulate y."""
        distribution: rv_frozen = self.distribution(eta, params, rows)
        return distribution.rvs(size=eta.shape, random_state=rng)

    # The maximum of the likelihood

    normal_errors: ClassVar[bool] = False  # then least squares works, and t and F are exact

    def starts(self, y: np.ndarray, rows: Rows) -> list[tuple[np.ndarray, Params]]:
        """Where to climb from: coefficients, and any better guess at the family's parameters."""
        typical, _ = self.eta_scale(y, rows)
        return [(calculus.least_squares(rows, np.full(len(y), typical)), {})]

    def eta_unit(self, y: np.ndarray, params: Params, rows: Rows) -> Numbers:
        """A step in eta that a row's likelihood would notice."""
        return self.eta_scale(y, rows)[1]

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        """Each row's first and second derivatives, in eta and in the `free` values."""
        unit = self.eta_unit(y, params, rows)
        return by_nudging(partial(self.loglik, y, rows=rows), eta, unit, params, free)

    def bend(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        """How sharply each row's log-likelihood bends in eta, which is the row's information.

        y may be an expected count. Then the whole numbers on both sides of it have their say.
        """

        def at(y: np.ndarray) -> np.ndarray:
            return -self.row_derivatives(y, eta, params, rows, ())[1][0, 0]

        fraction = y % 1
        if self.continuous or not fraction.any():
            return at(y)
        return (1 - fraction) * at(np.floor(y)) + fraction * at(np.ceil(y))

    def derivatives(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, free: Free
    ) -> Derivatives:
        """The log-likelihood's gradient and Hessian, in beta and then in the `free` values."""
        first, second = self.row_derivatives(
            y, self.linear_predictor(rows, beta), params, rows, free
        )
        columns = [rows.X] + [np.ones((len(y), 1))] * sum(parameter.size for parameter in free)
        return calculus.over_all_rows(columns, rows.weights, first, second)

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        """The covariance of the estimates: the more the peak curves, the less they vary."""
        return inverse_curvature(hessian)[0]

    def held_if_collapsed(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params
    ) -> Params:
        """If a small sample's peak rests on a few of its cases, the values that prevent that."""
        return {}

    # The tests

    def tests(self, n: float, k: int, params: Params) -> Tests:
        """How a large sample is tested, with n cases and k coefficients. This is as in R."""
        return Tests()

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        """How a small one is."""
        return corrections.as_if_normal(n, k)

    def independent_cases(self, rows: Rows) -> float:
        """The n of those tests."""
        return float(rows.weights.sum())

    def held_in_tests(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, is_small: bool
    ) -> Params:
        """Parameters that likelihood-ratio tests hold at a value. They refit all others."""
        return {}

    # Can a small sample's peak be sharp by chance? Then Wald's tests go by the held fit too.
    fickle_peak: ClassVar[bool] = False

    # How well it fits

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        """How much worse each row fares than if it had an eta of its own."""
        raise GLMError(
            f"The {self.name} family has no agreed deviance, and so no R squared: its shape is "
            "estimated along with its mean. Compare models by lr_test() or compare()."
        )

    def improvements(self, y: np.ndarray, rows: Rows) -> np.ndarray | None:
        """A matrix A such that moving the parameters by b harms no row if A @ b >= 0.

        It reveals separation. None means that every direction harms some row in the end.
        """
        return None

    # The posterior

    def coefficient_prior(self, centre: float, scale: float) -> Prior:
        """Nothing bounds an effect on a link's scale. Heavy tails let clear data go far out."""
        return StudentT(3, centre, scale)

    def pymc_lines(self, weighted: bool) -> list[str]:
        """The inverse link and the likelihood, in PyMC."""
        distribution, arguments = self.pymc.removesuffix(")").split("(", 1)
        if weighted:
            likelihood = [
                f"loglik = pm.logp({distribution}.dist({arguments}), y)",
                'pm.Potential("y", frequencies * loglik)',
            ]
        else:
            likelihood = [f'{distribution}("y", {arguments}, observed=y)']
        return [f"mu = {self.link.pymc}", *likelihood]
