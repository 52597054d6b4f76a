"""Counts with extra zeros: some of the rows are 0 whatever happens, and the rest are counted."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from glmlib.design import Rows
from glmlib.families.base import Distribution
from glmlib.families.corrections import Tests, Wald
from glmlib.families.counts import Counts, NegativeBinomial, Poisson
from glmlib.parameters import UNIT, Level, Limit, Numbers, Parameter, Params
from glmlib.priors import Beta


class ZeroInflated(Counts):
    counted: ClassVar[Counts]  # the family of the rows that are counted
    under_a_sandwich = "a Poisson model"

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        limit = Limit(0.0, self.counted.name)
        return [Parameter("zero_share", UNIT, Beta(1, 1), start=0.25, limit=limit)]

    def linked_mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        return eta + np.log1p(-params["zero_share"])  # the mean is (1 - zero_share) * mu

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return WithZeros(self.counted.distribution(eta, params, rows), params["zero_share"])

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        share = params["zero_share"]
        as_a_count = np.log1p(-share) + self.counted.loglik(y, eta, params, rows)
        with np.errstate(divide="ignore"):
            as_an_extra_zero = np.log(share * (y == 0))
        return np.logaddexp(as_a_count, as_an_extra_zero)

    def draw(
        self, eta: np.ndarray, params: Params, rows: Rows, rng: np.random.Generator
    ) -> np.ndarray:
        counts = self.counted.draw(eta, params, rows, rng)
        return np.where(rng.random(eta.shape) < params["zero_share"], 0, counts)

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        # An extra zero says nothing about the coefficients, and zero_share uses up a case.
        counted = round(n * (1 - params["zero_share"]))
        tests = self.counted.small_sample_tests(counted, k + 1, params)
        if tests == Tests():
            # Even without a spread to estimate, we cannot be sure which zeros are the extra ones.
            wald = Wald(df=max(n - k, 1))
            return Tests(wald, wald)
        return tests


class ZeroInflatedPoisson(ZeroInflated):
    name = "zero_inflated_poisson"
    likelihood = "0 with probability zero_share, and otherwise Poisson(mu)"
    pymc = "pm.ZeroInflatedPoisson(psi=1 - zero_share, mu=mu)"
    remedies = {"overdispersion": ["negative_binomial", "zero_inflated_negative_binomial"]}
    counted = Poisson()


class ZeroInflatedNegativeBinomial(ZeroInflated):
    name = "zero_inflated_negative_binomial"
    likelihood = "0 with probability zero_share, and otherwise NegativeBinomial(mu, theta)"
    pymc = "pm.ZeroInflatedNegativeBinomial(psi=1 - zero_share, mu=mu, alpha=theta)"
    counted = NegativeBinomial()

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        (theta,) = self.counted.parameters(y, rows, levels)
        theta = replace(theta, limit=Limit(np.inf, ZeroInflatedPoisson.name))
        return [theta, *super().parameters(y, rows, levels)]


class WithZeros(Distribution):
    """A distribution of counts with extra zeros."""

    def __init__(self, counts: Distribution, share: Numbers) -> None:
        self.counts, self.share = counts, share

    def sf(self, y: Numbers) -> np.ndarray:
        return np.where(np.asarray(y) < 0, 1, (1 - self.share) * self.counts.sf(y))

    def cdf(self, y: Numbers) -> np.ndarray:
        return np.where(np.asarray(y) < 0, 0, self.share + (1 - self.share) * self.counts.cdf(y))

    def ppf(self, below: Numbers) -> np.ndarray:
        among_counted = np.maximum((below - self.share) / (1 - self.share), 0)
        return np.maximum(self.counts.ppf(among_counted), 0)
