"""Outcomes with several levels: nominal ones have no order, ordinal ones do."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

from glmlib import links
from glmlib.design import Rows
from glmlib.errors import GLMError, listed
from glmlib.families import corrections
from glmlib.families.base import Distribution, Family, Link, Outcome
from glmlib.families.calculus import Derivatives, Free
from glmlib.families.corrections import Tests, Wald
from glmlib.families.latent import NOISES, codes_and_levels
from glmlib.parameters import ORDERED, UNIT, Level, Numbers, Parameter, Params

MOST_LEVELS = 30


class Levels(Family):
    """mu holds one probability for each level, along its last axis."""

    likelihood = "Categorical(mu)"
    pymc = "pm.Categorical(p=mu)"

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        y, levels = codes_and_levels(outcome)
        if len(levels) > MOST_LEVELS:
            raise GLMError(
                f"{outcome.name!r} has {len(levels)} levels, and the limit is {MOST_LEVELS}."
                " Merge rare levels, or choose a family for numbers, such as 'gaussian'."
            )
        return y, levels

    def linked_mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        # An interval for a level's probability is formed on its log odds, to stay within 0 and 1.
        return special.logit(np.clip(self.mean(eta, params), 1e-300, 1 - 1e-16))

    def unlink(self, linked_mean: np.ndarray) -> np.ndarray:
        return links.logistic(linked_mean)

    def draw(
        self, eta: np.ndarray, params: Params, rows: Rows, rng: np.random.Generator
    ) -> np.ndarray:
        return rng.multinomial(1, self.mean(eta, params)).argmax(axis=-1)

    def deviance(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return -2 * self.loglik(y, eta, params, rows)  # alone, a row could have probability 1


class Categorical(Levels):
    name = "categorical"
    links = {
        "logit": Link(
            links.softmax,
            "softmax(0, eta), with one eta for each level but the reference",
            "pm.math.softmax(pm.math.concatenate([0 * eta[:, :1], eta], axis=1), axis=1)",
            UNIT,
        )
    }

    def describe_outcome(self, name: str, levels: list[Level]) -> str:
        others = ", ".join(map(repr, levels[1:]))
        return f"{name}: the reference is {levels[0]!r}, the others {others}"

    def eta_labels(self, levels: list[Level]) -> tuple[Level, ...]:
        return tuple(levels[1:])

    def linear_predictor(self, rows: Rows, beta: np.ndarray) -> np.ndarray:
        return rows.X @ beta + rows.offset[:, None]

    def mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        return links.softmax(_with_reference(eta))

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        raise GLMError(
            "The levels of a nominal outcome have no order, so it has no quantiles: no quantile "
            "residuals and no prediction interval. Use each level's probability, from predict()."
        )

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        return special.log_softmax(_with_reference(eta), axis=-1)[..., np.arange(len(y)), y]

    def starts(self, y: np.ndarray, rows: Rows) -> list[tuple[np.ndarray, Params]]:
        return [(np.zeros((rows.X.shape[1], y.max())), {})]

    def derivatives(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, free: Free
    ) -> Derivatives:
        X, (k, others) = rows.X, beta.shape
        mu = self.mean(self.linear_predictor(rows, beta), params)[:, 1:]
        chosen = y[:, None] == np.arange(1, others + 1)
        gradient = (X.T * rows.weights) @ (chosen - mu)
        hessian = np.empty((k, others, k, others))
        for a in range(others):
            for b in range(a + 1):
                covariance = mu[:, a] * ((a == b) - mu[:, b])  # of choosing a and choosing b
                hessian[:, a, :, b] = hessian[:, b, :, a] = -(X.T * rows.weights * covariance) @ X
        return gradient.ravel(), hessian.reshape(beta.size, beta.size)

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        return corrections.for_choices(n, k)

    def improvements(self, y: np.ndarray, rows: Rows) -> np.ndarray:
        # A row gains when its own level's eta rises against that of each other level.
        level = np.eye(y.max() + 1)[:, 1:]
        gains = [
            np.einsum("ij,ik->ijk", rows.X, level[y] - level[other])[y != other]
            for other in range(len(level))
        ]
        return np.vstack(gains).reshape(-1, rows.X.shape[1] * level.shape[1])


class Ordinal(Levels):
    name = "ordinal"
    links = {
        "probit": Link(
            links.normal_cdf,
            "Phi(thresholds[k] - eta) - Phi(thresholds[k - 1] - eta), for level k",
            "pm.math.invprobit",
            UNIT,
        ),
        "logit": Link(
            links.logistic,
            "logistic(thresholds[k] - eta) - logistic(thresholds[k - 1] - eta), for level k",
            "pm.math.invlogit",
            UNIT,
        ),
    }

    def read_outcome(self, outcome: pd.Series, rows: Rows) -> Outcome:
        dtype, name = outcome.dtype, outcome.name
        if isinstance(dtype, pd.CategoricalDtype) and not dtype.ordered:
            raise GLMError(
                f"The levels of {name!r} ({listed(dtype.categories)}) have no declared order. List "
                f"them from lowest to highest: data[{name!r}] = pd.Categorical(data[{name!r}], "
                "categories=[...], ordered=True)."
            )
        return super().read_outcome(outcome, rows)

    def describe_outcome(self, name: str, levels: list[Level]) -> str:
        return f"{name}: " + " < ".join(map(repr, levels))

    def parameters(self, y: np.ndarray, rows: Rows, levels: list[Level]) -> list[Parameter]:
        proportions = np.bincount(y, rows.weights) / rows.weights.sum()
        thresholds = Parameter(
            "thresholds",
            ORDERED,
            self.coefficient_prior(0, 2.5),
            start=NOISES[self.link_name].quantile(proportions.cumsum()[:-1]),
            dimension="boundary",
            labels=tuple(f"{low}|{high}" for low, high in pairwise(levels)),
            replaces_intercept=True,
        )
        return [thresholds]

    def mean(self, eta: np.ndarray, params: Params) -> np.ndarray:
        return links.ordinal_probabilities(eta, params["thresholds"], self.link.inverse)

    def distribution(self, eta: np.ndarray, params: Params, rows: Rows) -> Distribution:
        return OrderedLevels(self.mean(eta, params))

    def loglik(self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows) -> np.ndarray:
        low, high = _edges(y, eta, params)
        # Far to the right both values of the cdf round to 1, so there we use the mirror image.
        low, high = np.where(low > 0, -high, low), np.where(low > 0, -low, high)
        log_cdf = NOISES[self.link_name].log_cdf
        below_high = log_cdf(high)
        return below_high + np.log(-np.expm1(log_cdf(low) - below_high))

    def derivatives(
        self, y: np.ndarray, rows: Rows, beta: np.ndarray, params: Params, free: Free
    ) -> Derivatives:
        eta, w = self.linear_predictor(rows, beta), rows.weights
        in_low, in_high, twice_in_low, twice_in_high = self._in_edges(y, eta, params, rows)
        moves_low, moves_high = _moves_with_free_values(y, rows.X, params)
        gradient = (w * in_low) @ moves_low + (w * in_high) @ moves_high
        across = (moves_low.T * (-w * in_low * in_high)) @ moves_high
        hessian = (moves_low.T * (w * twice_in_low)) @ moves_low + across + across.T
        hessian += (moves_high.T * (w * twice_in_high)) @ moves_high
        return gradient, hessian

    def row_derivatives(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows, free: Free
    ) -> Derivatives:
        """The same for each row, which would fill the memory if a plain model used it."""
        in_low, in_high, twice_in_low, twice_in_high = self._in_edges(y, eta, params, rows)
        moves = _moves_with_free_values(y, np.ones((len(y), 1)), params)
        low, high = (each.T if free else each.T[:1] for each in moves)
        across = -in_low * in_high * (low * high[:, None] + high * low[:, None])
        second = twice_in_low * low * low[:, None] + twice_in_high * high * high[:, None] + across
        return in_low * low + in_high * high, second

    def _in_edges(
        self, y: np.ndarray, eta: np.ndarray, params: Params, rows: Rows
    ) -> tuple[np.ndarray, ...]:
        """A row's log-likelihood is log(cdf(high) - cdf(low)). We differentiate in those two."""
        noise, (low, high) = NOISES[self.link_name], _edges(y, eta, params)
        loglik = self.loglik(y, eta, params, rows)
        in_low = -np.exp(noise.log_density(low) - loglik)
        in_high = np.exp(noise.log_density(high) - loglik)
        twice_in_low = in_low * (noise.log_density_slope(np.nan_to_num(low)) - in_low)
        twice_in_high = in_high * (noise.log_density_slope(np.nan_to_num(high)) - in_high)
        return in_low, in_high, twice_in_low, twice_in_high

    def small_sample_tests(self, n: float, k: int, params: Params) -> Tests:
        if np.size(params["thresholds"]) == 1:
            return corrections.for_choices(n, k + 1)  # a threshold is an intercept
        # Ratings lie between choices and measurements, and t alone mends Wald's test.
        tests = corrections.as_if_normal(n, k + 1)
        return tests._replace(coefficients=Wald(df=tests.coefficients.df))

    def improvements(self, y: np.ndarray, rows: Rows) -> np.ndarray:
        # A row gains when the threshold above it moves up from eta, or the one below it down.
        moves_low, moves_high = _edge_matrices(y, rows.X)
        return np.vstack([moves_high[y < y.max()], -moves_low[y > 0]])

    def pymc_lines(self, weighted: bool) -> list[str]:
        # pm.OrderedProbit says the same in one line, but is slow: it works out every level's
        # probability, where the likelihood needs only that of the level observed.
        cdf, times = self.link.pymc, "frequencies * " if weighted else ""
        return [
            "edges = pm.math.concatenate([[-np.inf], centred_thresholds, [np.inf]])",
            "low, high = edges[y] - eta, edges[y + 1] - eta",
            "side = pm.math.switch(low > 0, -1, 1)  # the left tail keeps more digits",
            f"mu_y = side * ({cdf}(side * high) - {cdf}(side * low))",
            f'pm.Potential("y", {times}pm.math.log(mu_y))',
        ]


class OrderedLevels(Distribution):
    """The distribution of a level's number 0, 1, 2 and so on."""

    def __init__(self, probabilities: np.ndarray) -> None:
        self.probabilities = probabilities

    def cdf(self, y: Numbers) -> np.ndarray:
        at_most_y = np.arange(self.probabilities.shape[-1]) <= np.asarray(y)[..., None]
        return np.sum(self.probabilities * at_most_y, axis=-1)

    def sf(self, y: Numbers) -> np.ndarray:
        above_y = np.arange(self.probabilities.shape[-1]) > np.asarray(y)[..., None]
        return np.sum(self.probabilities * above_y, axis=-1)

    def ppf(self, below: Numbers) -> np.ndarray:
        return np.sum(self.probabilities.cumsum(axis=-1)[..., :-1] < below, axis=-1)


def _with_reference(eta: np.ndarray) -> np.ndarray:
    return np.insert(eta, 0, 0.0, axis=-1)


def _edges(y: np.ndarray, eta: np.ndarray, params: Params) -> tuple[np.ndarray, np.ndarray]:
    """The thresholds below and above each row's level, measured from its eta."""
    thresholds = np.asarray(params["thresholds"])
    end = np.full((*thresholds.shape[:-1], 1), np.inf)
    edges = np.concatenate([-end, thresholds, end], axis=-1)
    edges = edges.reshape(*eta.shape[:-1], -1)  # one set for each draw
    return edges[..., y] - eta, edges[..., y + 1] - eta


def _edge_matrices(y: np.ndarray, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How each row's two edges move with the coefficients and the thresholds."""
    threshold = np.arange(y.max())
    below, above = y[:, None] == threshold + 1, y[:, None] == threshold
    return np.hstack([-X, below]), np.hstack([-X, above])


def _moves_with_free_values(
    y: np.ndarray, X: np.ndarray, params: Params
) -> tuple[np.ndarray, np.ndarray]:
    """The same for what a climb moves: the first threshold, and the logs of the steps after it."""
    steps = np.concatenate([[1], np.diff(params["thresholds"])])
    number = np.arange(len(steps))
    below, above = (y[:, None] > number) * steps, (y[:, None] >= number) * steps
    return np.hstack([-X, below]), np.hstack([-X, above])
