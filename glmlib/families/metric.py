"""Metric outcomes: normal noise, and Student-t noise for data with outliers."""

import numpy as np
import pandas as pd
from scipy import special, stats

from glmlib import priors
from glmlib.design import Rows, columns
from glmlib.errors import GLMError
from glmlib.families import calculus, corrections
from glmlib.families.base import IDENTITY, Distribution, Family, Outcome
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Ratio, Tests, Wald
from glmlib.parameters import POSITIVE, Level, Limit, Numbers, Parameter, Params

STEADY_NU = 4.0  # heavy enough to tame outliers, and too light for a few cases to capture the fit


class Metric(Family):
    """What the two have in common: y is eta, plus noise of size sigma."""

    links = {"identity": IDENTITY}
    continuous = True

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        advice = " For levels, choose family='bernoulli', 'categorical' or 'ordinal'."
        y = columns.numbers(outcome, advice).to_numpy()
        refuse_perfect_fit(str(outcome.name), y, rows)
        return y, []

    def eta_scale(self, y: np.ndarray, rows: Rows) -> tuple[float, float]:
        mean = np.average(y, weights=rows.weights)
        sd = np.sqrt(rows.weights @ (y - mean) ** 2 / (rows.weights.sum() - 1))
        return mean, sd or abs(mean)

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        _, sd = self.eta_scale(y, rows)
        prior = priors.HalfStudentT(nu=3, sigma=float(f"{sd:.3g}"))
        return [Parameter("sigma", POSITIVE, prior, start=sd)]


class Gaussian(Metric):
    name = "gaussian"
    likelihood = "Normal(mu, sigma)"
    pymc = "pm.Normal(mu=mu, sigma=sigma)"
    remedies = {
        "skew": ["gamma", "lognormal"],
        "spread": ["gamma", "lognormal"],
        "link": ["gamma", "lognormal"],
        "tails": ["student_t"],
    }
    normal_errors = True

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return stats.norm(eta, params["sigma"])

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        z = (y - eta) / params["sigma"]
        return -(z**2) / 2 - np.log(params["sigma"] * np.sqrt(2 * np.pi))

    def starts(self, y: np.ndarray, rows: Rows) -> list[tuple[np.ndarray, Params]]:
        # Least squares is the peak itself, so the climb has nothing left to do.
        beta = calculus.least_squares(rows, y - rows.offset)
        residuals = y - self.linear_predictor(rows, beta)
        return [(beta, {"sigma": np.sqrt(np.average(residuals**2, weights=rows.weights))})]

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        sigma = params["sigma"]
        z = (y - eta) / sigma
        first = np.array([z / sigma, z**2 - 1])  # in eta, and in log(sigma)
        second = -np.array([[np.ones(len(y)) / sigma**2, 2 * z / sigma], [2 * z / sigma, 2 * z**2]])
        return first, second

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        # As in R, the coefficients' standard errors divide by n - k, although this sigma does not.
        n, k = rows.weights.sum(), len(beta)
        variance = params["sigma"] ** 2 * n / (n - k)
        return calculus.expected_covariance(rows, 1 / variance, hessian)

    def tests(self, n: float, k: int, params: Params) -> Tests:
        return Tests(Wald(df=n - k), Wald(df=n - k), Ratio(n, k))  # all three are exact

    small_sample_tests = tests

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return (y - eta) ** 2

    def coefficient_prior(self, centre: float, scale: float) -> priors.Prior:
        # No slope can explain more than all of y's variation, so the data cannot lie far out.
        return priors.Normal(centre, scale)


class StudentT(Metric):
    name = "student_t"
    likelihood = "StudentT(nu, mu, sigma)"
    pymc = "pm.StudentT(nu=nu, mu=mu, sigma=sigma)"
    fickle_peak = True
    remedies = Gaussian.remedies | {"tails": []}
    under_a_sandwich = "a Gaussian model"

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        nu = Parameter(
            "nu",
            POSITIVE,
            priors.Gamma(alpha=2, beta=0.1),
            start=2.0,
            limit=Limit(np.inf, "gaussian"),
            needs_proper_prior=True,
        )
        return [*super().parameters(y, rows, levels), nu]

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        if _is_normal(params):
            return Gaussian().distribution(eta, params, rows)
        return stats.t(params["nu"], eta, params["sigma"])

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        if _is_normal(params):
            return Gaussian().loglik(y, eta, params, rows)
        sigma, nu = params["sigma"], params["nu"]
        top = np.log(special.poch(nu / 2, 1 / 2) / np.sqrt(nu * np.pi) / sigma)
        return top - (nu + 1) / 2 * np.log1p(((y - eta) / sigma) ** 2 / nu)

    def starts(self, y: np.ndarray, rows: Rows) -> list[tuple[np.ndarray, Params]]:
        # This likelihood can have several peaks. We climb from the median's line, which outliers
        # in y cannot drag, and again without the rows that lie far out in X, if there are any.
        starts = [_median_line(y, rows)]
        precision = np.linalg.inv((rows.X.T * rows.weights) @ rows.X)
        leverage = np.sum((rows.X @ precision) * rows.X, axis=1)
        central = leverage <= 3 * np.average(leverage, weights=rows.weights)
        if not central.all():
            starts.append(_median_line(y[central], rows.take(central)))
        return starts

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        # Beside a large y a nudge would be lost in rounding, so we measure y from eta.
        return super().row_derivatives(y - eta, np.zeros(len(y)), params, rows, free)

    def eta_unit(self, y: np.ndarray, params: Params, rows: Rows) -> Numbers:
        return params["sigma"]  # outliers inflate the SD of y

    def covariance(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, hessian: np.ndarray
    ) -> np.ndarray:
        if _is_normal(params):
            return Gaussian().covariance(y, rows, beta, params, hessian)
        return super().covariance(y, rows, beta, params, hessian)

    def held_if_collapsed(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params
    ) -> Params:
        # With tails heavier than a Cauchy's, the line can run through a few cases that happen to
        # agree, shrink sigma to suit them, and write off all the others as outliers.
        if params["nu"] >= 1:
            return {}
        steady_sigma = _sigma_for(STEADY_NU, y - self.linear_predictor(rows, beta), rows.weights)
        return {"nu": STEADY_NU} if params["sigma"] < steady_sigma / 3 else {}

    def tests(self, n: float, k: int, params: Params) -> Tests:
        return Gaussian().tests(n, k, params) if _is_normal(params) else Tests()

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        return self.tests(n, k, params) if _is_normal(params) else corrections.as_if_normal(n, k)

    def held_in_tests(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, is_small: bool
    ) -> Params:
        return {"nu": max(params["nu"], STEADY_NU)} if is_small or _is_normal(params) else {}


def refuse_perfect_fit(name: str, y: np.ndarray, rows: Rows) -> None:
    """Without any noise, a density grows without limit."""
    left_over = np.linalg.norm(y - rows.X @ calculus.least_squares(rows, y))
    if left_over <= 1e-9 * np.linalg.norm(y - y.mean()) + 1e-14 * np.linalg.norm(y):
        raise GLMError(
            f"A perfect fit: the model reproduces {name!r} exactly, so there is no noise to "
            "estimate. Check that the outcome varies, and that no predictor is made from it."
        )


def _is_normal(params: Params) -> bool:
    return bool(np.all(np.isinf(params["nu"])))


def _sigma_for(nu: float, residuals: np.ndarray, weights: np.ndarray) -> float:
    """The most likely sigma at this nu: a mean square in which far cases count for less."""
    variance = np.average(residuals**2, weights=weights)
    least = 1e-30 * variance  # where nearly all the cases are tied, it sinks without end
    for _ in range(500):
        say = (nu + 1) / (nu + residuals**2 / variance)
        before, variance = variance, weights @ (say * residuals**2) / (weights @ say)
        if abs(variance - before) <= 1e-10 * variance or variance < least:
            break
    return float(np.sqrt(variance))


def _median_line(y: np.ndarray, rows: Rows) -> tuple[np.ndarray, Params]:
    """Roughly the line of least absolute error: least squares, with ever less say for misses."""
    target = y - rows.offset
    beta = calculus.least_squares(rows, target)
    misses = np.abs(target - rows.X @ beta)
    tiny = 1e-9 * misses.max() + 1e-150
    for _ in range(30):
        beta = calculus.least_squares(rows._replace(weights=rows.weights / (misses + tiny)), target)
        misses = np.abs(target - rows.X @ beta)
    # The line runs through k of the points, whose misses say nothing about the noise.
    middle = min((1 + len(beta) / rows.weights.sum()) / 2, 1)
    typical = np.quantile(misses, middle, weights=rows.weights, method="inverted_cdf")
    return beta, {"sigma": typical + tiny}
