"""Proportions that vary: measured ones, and chances of success that differ from row to row."""

import numpy as np
import pandas as pd
from scipy import special, stats

from glmlib.climbing import inverse_curvature
from glmlib.design import Rows, columns
from glmlib.errors import GLMError
from glmlib.families import calculus, corrections
from glmlib.families.base import LOGIT, Distribution, Family, Outcome
from glmlib.families.binary import Binomial
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Tests
from glmlib.families.counts import log_ways
from glmlib.families.metric import refuse_perfect_fit
from glmlib.parameters import POSITIVE, Level, Limit, Parameter, Params
from glmlib.priors import LogNormal


class Beta(Family):
    name = "beta"
    links = {"logit": LOGIT}
    likelihood = "Beta(mu, phi), with variance mu * (1 - mu) / (1 + phi)"
    pymc = "pm.Beta(alpha=mu * phi, beta=pm.math.invlogit(-eta) * phi)"
    continuous = True
    under_a_sandwich = "a fractional logit"

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        y = columns.numbers(outcome).to_numpy()
        outside = (y <= 0) | (y >= 1)
        if outside.any():
            raise GLMError(
                f"{outcome.name!r} must lie strictly between 0 and 1, but holds {y[outside][0]:g}. "
                "Divide percentages by 100. For counts out of a known number of trials, choose "
                "family='beta_binomial'. For other proportions of 0 or 1, see chapter 25."
            )
        refuse_perfect_fit(str(outcome.name), special.logit(y), rows)
        return y, []

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        return [Parameter("phi", POSITIVE, LogNormal(mu=2, sigma=3), start=2.0)]

    def eta_scale(self, y: np.ndarray, rows: Rows) -> tuple[float, float]:
        return special.logit(np.average(y, weights=rows.weights)), 1.0

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return stats.beta(*_a_and_b(eta, params))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        a, b = _a_and_b(eta, params)
        return (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - special.betaln(a, b)

    def draw(
        self, eta: np.ndarray, params: Params, rows: Rows, rng: np.random.Generator
    ) -> np.ndarray:
        # A draw can come so close to 0 or 1 that it is rounded to it, and could not be refitted.
        return np.clip(super().draw(eta, params, rows, rng), 1e-300, np.nextafter(1, 0))

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        # R's betareg uses the expected curvature, in eta and in log(phi).
        phi = params["phi"]
        a, b = _a_and_b(self.linear_predictor(rows, beta), params)
        of_a, of_b, of_phi = (special.polygamma(1, value) for value in (a, b, phi))
        moves_a = a * b / phi  # how fast a rises with eta, and b falls
        across = moves_a * (a * of_a - b * of_b)
        information = [
            [moves_a**2 * (of_a + of_b), across],
            [across, a**2 * of_a + b**2 * of_b - phi**2 * of_phi],
        ]
        columns, no_slope = [rows.X, np.ones((len(y), 1))], np.zeros((2, len(y)))
        _, expected = calculus.over_all_rows(
            columns, rows.weights, no_slope, -np.array(information)
        )
        return inverse_curvature(expected)[0]


class BetaBinomial(Family):
    """Each row draws its own chance of success from a beta distribution around mu."""

    name = "beta_binomial"
    links = {"logit": LOGIT}
    likelihood = "BetaBinomial(trials, mu, phi), which is the binomial if phi is infinite"
    pymc = "pm.BetaBinomial(n=trials, alpha=mu * phi, beta=pm.math.invlogit(-eta) * phi)"
    size_argument = "trials"
    under_a_sandwich = "a binomial model"

    read_outcome = Binomial.read_outcome
    describe_outcome = Binomial.describe_outcome
    improvements = Binomial.improvements

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        phi = Parameter(
            "phi",
            POSITIVE,
            LogNormal(mu=3, sigma=2),
            start=3.0,
            limit=Limit(np.inf, "binomial"),
            needs_proper_prior=True,
        )
        return [phi]

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        if np.all(np.isinf(params["phi"])):
            return Binomial().distribution(eta, params, rows)
        return stats.betabinom(rows.trials, *_a_and_b(eta, params))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        if np.all(np.isinf(params["phi"])):
            return Binomial().loglik(y, eta, params, rows)
        a, b = _a_and_b(eta, params)
        return log_ways(y, a) + log_ways(rows.trials - y, b) - log_ways(rows.trials, params["phi"])

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        if np.all(np.isinf(params["phi"])):
            return Binomial().row_derivatives(y, eta, params, rows, free)
        phi, n, (a, b) = params["phi"], rows.trials, _a_and_b(eta, params)

        # First in a and b. The derivatives of log(gamma(x)) are digamma(x) and zeta(2, x).
        in_both = special.digamma(phi) - special.digamma(phi + n)
        in_a = special.digamma(a + y) - special.digamma(a) + in_both
        in_b = special.digamma(b + (n - y)) - special.digamma(b) + in_both
        across = special.zeta(2, phi) - special.zeta(2, phi + n)
        twice_in_a = special.zeta(2, a + y) - special.zeta(2, a) + across
        twice_in_b = special.zeta(2, b + (n - y)) - special.zeta(2, b) + across

        # Then by the chain rule: eta moves a up and b down, and log(phi) stretches both.
        moves_a = a * b / phi
        in_eta, in_log_phi = moves_a * (in_a - in_b), a * in_a + b * in_b
        twice_in_eta = moves_a**2 * (twice_in_a - 2 * across + twice_in_b) + in_eta * (b - a) / phi
        twice_in_log_phi = in_log_phi + a**2 * twice_in_a + 2 * a * b * across + b**2 * twice_in_b
        mixed = in_eta + moves_a * (a * twice_in_a + (b - a) * across - b * twice_in_b)
        second = np.array([[twice_in_eta, mixed], [mixed, twice_in_log_phi]])
        return np.array([in_eta, in_log_phi]), second

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        return Tests() if np.isinf(params["phi"]) else corrections.as_if_normal(n, k)


def _a_and_b(eta: np.ndarray, params: Params) -> tuple[np.ndarray, np.ndarray]:
    """The beta distribution's own parameters: mu * phi and (1 - mu) * phi. Neither may be 0."""
    eta = np.clip(eta, -600, 600)
    return special.expit(eta) * params["phi"], special.expit(-eta) * params["phi"]
