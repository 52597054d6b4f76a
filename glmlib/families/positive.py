"""Outcomes above 0 whose spread grows with their size: times, amounts, concentrations."""

import numpy as np
import pandas as pd
from scipy import special, stats

from glmlib import priors
from glmlib.design import Rows, columns
from glmlib.errors import GLMError
from glmlib.families import calculus
from glmlib.families.base import LOG, Distribution, Family, Outcome
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Ratio, Tests, Wald
from glmlib.families.metric import Gaussian, refuse_perfect_fit
from glmlib.parameters import POSITIVE, Level, Parameter, Params


class LogNormal(Gaussian):
    """The Gaussian model of log(y), with a likelihood and predictions that are about y itself."""

    name = "lognormal"
    links = {"log": LOG}
    likelihood = "LogNormal(eta, sigma), with median mu and mean mu * exp(sigma**2 / 2)"
    pymc = "pm.LogNormal(mu=eta, sigma=sigma)"
    remedies = {"skew": ["gamma", "gaussian"], "spread": ["gaussian"], "tails": ["gamma"]}

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        return _above_zero(outcome, rows), []

    def eta_scale(self, y: np.ndarray, rows: Rows) -> tuple[float, float]:
        return super().eta_scale(np.log(y), rows)

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return stats.lognorm(params["sigma"], scale=np.exp(eta))

    def linked_mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        return eta + params["sigma"] ** 2 / 2  # the long right tail pulls the mean above the median

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        # A stretch of log(y) covers y times as much of y, so y's density is that much thinner.
        return super().loglik(np.log(y), eta, params, rows) - np.log(y)

    def starts(self, y: np.ndarray, rows: Rows) -> list[tuple[np.ndarray, Params]]:
        return super().starts(np.log(y), rows)

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        return super().row_derivatives(np.log(y), eta, params, rows, free)

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return super().deviance(np.log(y), eta, params, rows)


class Gamma(Family):
    name = "gamma"
    links = {"log": LOG}
    likelihood = "Gamma(mu, shape), with variance mu**2 / shape"
    pymc = "pm.Gamma(alpha=shape, beta=shape / mu)"
    remedies = {"skew": ["lognormal", "gaussian"], "spread": ["gaussian"], "tails": ["lognormal"]}
    continuous = True

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        return _above_zero(outcome, rows), []

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        return [Parameter("shape", POSITIVE, priors.LogNormal(mu=2, sigma=3), start=1.0)]

    def eta_scale(self, y: np.ndarray, rows: Rows) -> tuple[float, float]:
        return np.log(np.average(y, weights=rows.weights)), 1.0

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return stats.gamma(params["shape"], scale=np.exp(eta) / params["shape"])

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        shape = params["shape"]
        at_the_mean = shape * (np.log(shape) - 1) - special.gammaln(shape) - np.log(y)
        return at_the_mean - shape * self.deviance(y, eta, params, rows) / 2

    def starts(self, y: np.ndarray, rows: Rows) -> list[tuple[np.ndarray, Params]]:
        beta = calculus.least_squares(rows, np.log(y) - rows.offset)
        misses = np.log(y) - self.linear_predictor(rows, beta)
        return [(beta, {"shape": 1 / np.average(misses**2, weights=rows.weights)})]

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        shape = params["shape"]
        ratio, deviance = y / np.exp(eta), self.deviance(y, eta, params, rows)
        in_eta = shape * (ratio - 1)
        in_log_shape = shape * (np.log(shape) - special.digamma(shape) - deviance / 2)
        twice_in_log_shape = in_log_shape + shape - shape**2 * special.polygamma(1, shape)
        first = np.array([in_eta, in_log_shape])
        second = np.array([[-shape * ratio, in_eta], [in_eta, twice_in_log_shape]])
        return first, second

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        return calculus.expected_covariance(rows, self._pearson_shape(y, rows, beta), hessian)

    def tests(self, n: float, k: int, params: Params) -> Tests:
        return Tests(Wald(df=n - k), Wald(df=n - k))

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        # Skewed residuals say less about their spread than normal ones. The 2 is from simulation.
        df = max(round((n - k) / (1 + 2 / float(params["shape"]))), 1)
        return Tests(Wald(df=df), Wald(df=df), Ratio(df + k, k, spread_is_held=True))

    def held_in_tests(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, is_small: bool
    ) -> Params:
        return {"shape": self._pearson_shape(y, rows, beta)}

    def _pearson_shape(self, y: np.ndarray, rows: Rows, beta: np.ndarray) -> float:
        # In a small sample the likelihood's own shape is too large, and tests would raise too many
        # false alarms. Like R's glm and statsmodels, we take it from the Pearson residuals.
        pearson = y / np.exp(self.linear_predictor(rows, beta)) - 1
        return (rows.weights.sum() - len(beta)) / (rows.weights @ pearson**2)

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        log_ratio = np.log(y) - eta
        return 2 * (np.expm1(log_ratio) - log_ratio)


def _above_zero(outcome: pd.Series, rows: Rows) -> np.ndarray:
    y = columns.numbers(outcome).to_numpy()
    if (y <= 0).any():
        raise GLMError(
            f"{outcome.name!r} must be above 0 in this family, but is 0 or less in "
            f"{np.sum(y <= 0)} of {len(y)} rows. If that is a code for a missing value, replace it "
            "with NaN. Real zeros need a model of their own: see the hurdle model in chapter 26."
        )
    refuse_perfect_fit(str(outcome.name), np.log(y), rows)
    return y
