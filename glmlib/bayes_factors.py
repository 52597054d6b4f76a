"""Jeffreys-Zellner-Siow (JZS) Bayes factors, with the defaults of R's BayesFactor package.

Given a number g, the slopes' prior is normal, with g times the covariance of their estimates,
and the Bayes factor has a closed form. What is left is to average over g's own prior.
"""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import integrate, special, stats

from glmlib.design import columns, drop_incomplete
from glmlib.errors import GLMError, unknown
from glmlib.frequentist.maximum import maximize
from glmlib.frequentist.terms import deviance_at, null_deviance
from glmlib.same_data import require_same_data
from glmlib.spec import Model

# The integrand is a smooth bump in log(g). For that, an even grid is accurate to many digits.
STEP = 0.02
LOG_GRID = np.arange(-25, 110, STEP)


@dataclass(frozen=True)
class BayesFactor:
    """How many times more probable the data are under one model than under the null."""

    log: float  # the natural logarithm, which never overflows
    model: str
    null: str
    prior: str  # another prior on the effect would give another Bayes factor

    @property
    def value(self) -> float:
        """The Bayes factor itself. Beyond 1e308 this is inf, so use `log`."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.log))

    def __repr__(self) -> str:
        size = f"{self.value:.4g}" if abs(self.log) < 700 else f"10^{self.log / np.log(10):.1f}"
        models = f"[{self.model}] against [{self.null}]"
        return f"Bayes factor {size} for {models}\nPrior: {self.prior}"


def bayes_factor(model: Model, null: Model | None = None, r: float = 2**0.5 / 4) -> BayesFactor:
    """The JZS Bayes factor of a Gaussian model against the intercept alone, or against `null`.

    r is the scale of the Cauchy prior on a slope, in units of sigma for each SD of x. A factor's
    dummy columns count as slopes, as in R's regressionBF and unlike in its anovaBF.

    >>> from glmlib import GLM, datasets
    >>> bayes_factor(GLM("murder_rate ~ low_income", datasets.murder_rates()))
    Bayes factor 3429 for [murder_rate ~ low_income] against [intercept only]
    Prior: JZS on the slopes, as in R's regressionBF, with r = 0.354
    """
    log = _against_intercept(model, r)
    if null is not None:
        log -= _against_intercept(null, r)
        require_same_data(model.spec.signature, null.spec.signature)
    prior = f"JZS on the slopes, as in R's regressionBF, with r = {r:.3g}"
    designs = [given.spec.design for given in (model, null) if given is not None]
    if any(design.levels_of(name) for design in designs for name in design.predictors):
        prior += ".\nIt takes a factor's dummy columns for slopes. R's anovaBF does not."
    against = "intercept only" if null is None else null.spec.formula
    return BayesFactor(log, model.spec.formula, against, prior)


def ttest_bayes_factor(
    x: ArrayLike,
    y: ArrayLike | None = None,
    mu: float = 0,
    paired: bool = False,
    alternative: str = "two-sided",
    r: float = 2**0.5 / 2,
) -> BayesFactor:
    """The JZS Bayes factor against "the mean of x, or of x minus that of y, is mu".

    The alternative puts a Cauchy prior with scale r on the effect size: on all of it, or on the
    half that is "greater" or "less" than 0. Two groups are taken to have the same sigma.

    >>> round(ttest_bayes_factor([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]).value, 2)
    17.26
    """
    signs = {"two-sided": 0, "greater": 1, "less": -1}
    if alternative not in signs:
        raise unknown("alternative", alternative, signs)
    if not (isinstance(mu, Real) and np.isfinite(float(mu))):
        raise GLMError(f"mu, the mean under the null, must be a finite number, unlike {mu}.")
    groups = _groups(x, y, paired)
    df = sum(len(group) - 1 for group in groups)
    n = 1 / sum(1 / len(group) for group in groups)  # the effective sample size
    sd = np.sqrt(sum(group.var() * len(group) for group in groups) / df)
    if sd <= 1e-14 * max(np.abs(group).max() for group in groups):
        raise GLMError("The values do not vary, so there is no noise to measure an effect against.")
    t = (groups[0].mean() - sum(group.mean() for group in groups[1:]) - mu) / sd * np.sqrt(n)

    g, log_weights = _prior_on_g(n, r)
    log_bf = _given_g(g, df + 2, 1, unexplained=df / (df + t**2))
    sign = signs[alternative]
    if sign:
        # Half the prior is twice as dense, and keeps only the posterior's mass on that side.
        z = sign * t * np.sqrt(g / (1 + g) * (df + 1) / (df + t**2 / (1 + g)))
        log_bf += np.log(2) + _log_t_cdf(z, df + 1)
    what = "mean" if y is None else "difference"
    relation = {"two-sided": "!=", "greater": ">", "less": "<"}[alternative]
    prior = f"Cauchy on the effect size, with r = {r:.3g}"
    log = float(special.logsumexp(log_bf + log_weights))
    return BayesFactor(log, f"{what} {relation} {mu:g}", f"{what} = {mu:g}", prior)


def _against_intercept(model: Model, r: float) -> float:
    if not hasattr(model, "least_squares"):
        raise GLMError("bayes_factor takes the GLM itself, not its fit or its posterior.")
    spec = model.spec
    if not (spec.is_least_squares and spec.design.has_intercept):
        raise GLMError(
            "The JZS Bayes factor needs a Gaussian model with an intercept. Try compare()."
        )
    if not model.has_default_priors:
        raise GLMError("The JZS Bayes factor has priors of its own. Leave priors= out, and set r=.")
    n, slopes = spec.n, len(spec.terms) - 1
    maximum = maximize(spec)
    unexplained = deviance_at(maximum.likelihood, maximum.point) / null_deviance(maximum)  # 1 - R²
    g, log_weights = _prior_on_g(n, r)
    return float(special.logsumexp(_given_g(g, n, slopes, unexplained) + log_weights))


def _prior_on_g(n: float, r: float) -> tuple[np.ndarray, np.ndarray]:
    """A grid of g, and the log of the prior probability that each point stands for."""
    if not (isinstance(r, Real) and 1e-6 <= float(r) <= 1e6):
        raise GLMError(
            f"The prior's scale r must be a number between 1e-6 and 1e6, unlike {r!r}. R's "
            "'medium' is the default. Its 'wide' is 1 for a t-test, and 0.5 for a regression."
        )
    g = np.exp(LOG_GRID) * n * r**2
    return g, stats.invgamma.logpdf(g, 1 / 2, scale=n * r**2 / 2) + np.log(g * STEP)


def _given_g(g: np.ndarray, n: int, slopes: int, unexplained: float) -> np.ndarray:
    return (n - slopes - 1) / 2 * np.log1p(g) - (n - 1) / 2 * np.log1p(g * unexplained)


def _log_t_cdf(z: np.ndarray, df: int) -> np.ndarray:
    # Far out in the tail the cdf underflows, so there we integrate the density in log space.
    log_cdf = stats.t.logcdf(z, df)
    lost = log_cdf < -600
    if lost.any():
        tail = integrate.tanhsinh(lambda u: stats.t.logpdf(u, df), -np.inf, z[lost], log=True)
        log_cdf[lost] = tail.integral
    return log_cdf


def _groups(x: ArrayLike, y: ArrayLike | None, paired: bool) -> list[np.ndarray]:
    given = {name: values for name, values in {"x": x, "y": y}.items() if values is not None}
    if any(np.ndim(values) != 1 for values in given.values()):
        raise GLMError("x and y are each one column of numbers. To test against 100, write mu=100.")
    series = [pd.Series(np.asarray(values), name=name) for name, values in given.items()]
    if paired and (len(series) < 2 or len(series[0]) != len(series[1])):
        raise GLMError("paired=True needs x and y of the same length, in the same order.")
    tables = [pd.concat(series, axis=1)] if paired else [column.to_frame() for column in series]
    groups = [
        columns.numbers(columns.typed(column)).to_numpy()
        for table in tables
        for _, column in drop_incomplete(table).items()
    ]
    return [groups[0] - groups[1]] if paired else groups
