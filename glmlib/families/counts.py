"""Counts: Poisson, and the negative binomial for counts that vary more than a Poisson's."""

import numpy as np
import pandas as pd
from scipy import special, stats

from glmlib.design import Rows, columns
from glmlib.families import calculus, corrections
from glmlib.families.base import LOG, Distribution, Family, Outcome
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Tests
from glmlib.parameters import POSITIVE, Level, Limit, Numbers, Parameter, Params
from glmlib.priors import LogNormal

HIGHEST_ETA = 36  # a wide prior can ask for a larger count than an integer holds


class Counts(Family):
    """What every family for counts has."""

    links = {"log": LOG}
    size_argument = "exposure"

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        return columns.whole_numbers(outcome), []

    def eta_scale(self, y: np.ndarray, rows: Rows) -> tuple[float, float]:
        events, exposure = rows.weights @ y, rows.weights @ np.exp(rows.offset)
        return np.log((events + 0.5) / exposure), 1.0

    def improvements(self, y: np.ndarray, rows: Rows) -> np.ndarray:
        # A count of 0 gains from an ever lower mu. Any other count needs mu to stay put.
        return np.vstack([-rows.X, rows.X[y > 0]])


class Poisson(Counts):
    name = "poisson"
    likelihood = "Poisson(mu)"
    pymc = "pm.Poisson(mu=mu)"
    can_be_saturated = True
    remedies = {
        "overdispersion": ["negative_binomial"],
        "tails": ["negative_binomial"],
        "zeros": ["zero_inflated_poisson", "zero_inflated_negative_binomial"],
    }

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return stats.poisson(np.exp(np.minimum(eta, HIGHEST_ETA)))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return y * eta - np.exp(eta) - special.gammaln(y + 1)

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        mu = np.exp(eta)
        return np.array([y - mu]), np.array([[-mu]])

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        return Tests()  # there is no spread to estimate

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return 2 * (special.xlogy(y, y) - y * eta - y + np.exp(eta))


class NegativeBinomial(Counts):
    name = "negative_binomial"
    likelihood = "NegativeBinomial(mu, theta), with variance mu + mu**2 / theta"
    pymc = "pm.NegativeBinomial(mu=mu, alpha=theta)"
    remedies = {"zeros": ["zero_inflated_negative_binomial"]}

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        theta = Parameter(
            "theta",
            POSITIVE,
            LogNormal(mu=2, sigma=2),
            start=1.0,
            limit=Limit(np.inf, "poisson"),
            needs_proper_prior=True,
        )
        return [theta]

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        if _is_poisson(params):
            return Poisson().distribution(eta, params, rows)
        theta = params["theta"]
        mu = np.minimum(np.exp(np.minimum(eta, HIGHEST_ETA)), theta * np.exp(HIGHEST_ETA))
        return stats.nbinom(theta, theta / (theta + mu))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        if _is_poisson(params):
            return Poisson().loglik(y, eta, params, rows)
        theta = params["theta"]
        log_odds = eta - np.log(theta)  # of mu against theta
        chances = y * special.log_expit(log_odds) + theta * special.log_expit(-log_odds)
        return log_ways(y, theta) + chances

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        if _is_poisson(params):
            return Poisson().row_derivatives(y, eta, params, rows, free)
        theta = params["theta"]
        log_odds = eta - np.log(theta)
        p, q = special.expit(log_odds), special.expit(-log_odds)  # mu / (mu + theta), and the rest
        in_eta = y * q - theta * p
        bend = (y + theta) * p * q
        digammas = special.digamma(y + theta) - special.digamma(theta)
        trigammas = special.zeta(2, y + theta) - special.zeta(2, theta)
        in_log_theta = theta * (digammas + special.log_expit(-log_odds)) - in_eta
        twice_in_log_theta = in_log_theta + theta**2 * trigammas + theta * p + q * in_eta

        first = np.array([in_eta, in_log_theta])
        second = np.array([[-bend, p * in_eta], [p * in_eta, twice_in_log_theta]])
        return first, second

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        mu = np.exp(self.linear_predictor(rows, beta))
        return calculus.expected_covariance(rows, mu / (1 + mu / params["theta"]), hessian)

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        return Tests() if _is_poisson(params) else corrections.as_if_normal(n, k)

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        own_eta = np.log(np.maximum(y, 1e-300))
        return 2 * (self.loglik(y, own_eta, params, rows) - self.loglik(y, eta, params, rows))


def log_ways(y: np.ndarray, theta: Numbers) -> np.ndarray:
    """log((y + theta - 1) choose y)."""
    exact = -np.log(y + theta) - special.betaln(y + 1, theta)
    if np.all(theta < 1e8):
        return exact
    # That subtracts huge numbers and is left with their rounding errors. Stirling's formula is not.
    rising = (theta + y - 0.5) * np.log1p(y / theta) + y * (np.log(theta) - 1)
    return np.where(theta < 1e8, exact, rising - special.gammaln(y + 1))


def _is_poisson(params: Params) -> bool:
    return bool(np.all(np.isinf(params["theta"])))
