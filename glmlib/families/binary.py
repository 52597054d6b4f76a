"""Binary outcomes: one trial in a row, or many."""

import numpy as np
import pandas as pd
from scipy import special, stats

from glmlib.design import Rows, columns
from glmlib.errors import GLMError, listed
from glmlib.families import calculus, corrections
from glmlib.families.base import CLOGLOG, LOGIT, PROBIT, Distribution, Family, Outcome
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Tests
from glmlib.families.latent import SIDES, codes_and_levels
from glmlib.parameters import Level, Params


class Bernoulli(Family):
    name = "bernoulli"
    links = {"logit": LOGIT, "probit": PROBIT, "cloglog": CLOGLOG}
    likelihood = "Bernoulli(mu)"
    pymc = "pm.Bernoulli(p=mu)"

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        if outcome.dtype == float and np.isin(outcome, [0, 1]).all():
            return outcome.to_numpy(dtype=np.int64), [0, 1]
        y, levels = codes_and_levels(outcome)
        if len(levels) > 2:
            raise GLMError(
                f"A binary outcome has two levels, but {outcome.name!r} has {len(levels)}: "
                f"{listed(levels)}. Recode it, or choose family='categorical' or 'ordinal'."
            )
        return y, levels

    def describe_outcome(self, name: str, levels: list[Level]) -> str:
        return f"{name}: the success is {levels[1]!r}, the failure {levels[0]!r}"

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return stats.binom(rows.trials, self.mean(eta, params))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        success, failure = SIDES[self.link_name]  # staying in logs loses no digits
        return y * success.log_cdf(eta) + (rows.trials - y) * failure.log_cdf(-eta)

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        success, failure = SIDES[self.link_name]
        success_slope, success_bend = success.log_cdf_derivatives(eta)
        failure_slope, failure_bend = failure.log_cdf_derivatives(-eta)
        failures = rows.trials - y
        first = y * success_slope - failures * failure_slope
        second = y * success_bend + failures * failure_bend
        return first[None], second[None, None]

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        eta, (success, failure) = self.linear_predictor(rows, beta), SIDES[self.link_name]
        information = success.log_cdf_derivatives(eta)[0] * failure.log_cdf_derivatives(-eta)[0]
        return calculus.expected_covariance(rows, rows.trials * information, hessian)

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        return corrections.for_choices(n, k)

    def independent_cases(self, rows: Rows) -> float:
        return float(rows.weights @ rows.trials)

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        own_proportion = stats.binom.logpmf(y, rows.trials, y / rows.trials)
        return 2 * (own_proportion - self.loglik(y, eta, params, rows))

    def improvements(self, y: np.ndarray, rows: Rows) -> np.ndarray:
        return np.vstack([rows.X[y > 0], -rows.X[y < rows.trials]])


class Binomial(Bernoulli):
    name = "binomial"
    likelihood = "Binomial(trials, mu)"
    pymc = "pm.Binomial(n=trials, p=mu)"
    remedies = {"overdispersion": ["beta_binomial"], "tails": ["beta_binomial"]}
    size_argument = "trials"
    can_be_saturated = True

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        y = columns.whole_numbers(outcome)
        too_many = np.sum(y > rows.trials)
        if too_many:
            raise GLMError(
                f"{outcome.name!r} exceeds the number of trials in {too_many} of {len(y)} rows. "
                "The trials must count successes and failures together."
            )
        return y, []

    def describe_outcome(self, name: str, levels: list[Level]) -> str:
        return f"{name}: the number of successes"

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return _log_orders(y, rows.trials) + super().loglik(y, eta, params, rows)


def _log_orders(y: np.ndarray, trials: np.ndarray) -> np.ndarray:
    """log(trials choose y): in how many orders the successes can come."""
    return -np.log(trials + 1) - special.betaln(y + 1, trials - y + 1)
