"""The test of a model against a smaller one inside it."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, special, stats

from glmlib.errors import GLMError
from glmlib.families import as_if_normal
from glmlib.frequentist.fit import Fit
from glmlib.frequentist.maximum import (
    Maximum,
    highest,
    highest_loglik,
    maximize,
    require_height,
    top_for_tests,
)
from glmlib.frequentist.references import Satterthwaite, reference_for
from glmlib.frequentist.smaller import lies_within
from glmlib.frequentist.terms import f_test
from glmlib.same_data import require_same_data
from glmlib.spec import Model, Spec


@dataclass(frozen=True)
class LikelihoodRatioTest:
    """Twice the gain in log-likelihood, the number of parameters that bought it, and a p-value."""

    statistic: float
    df: int
    p: float
    note: str = ""  # where p comes from, if not from the chi-squared distribution

    def __repr__(self) -> str:
        test = f"chi-squared = {self.statistic:.2f} on {self.df} df, p = {self.p:.3g}"
        return f"Likelihood-ratio test: {test}\n{self.note}".strip()


def lr_test(smaller: Fit | Model, larger: Fit | Model) -> LikelihoodRatioTest:
    """Do the data need the larger model? The smaller must be a special case of it.

    Pass two fits, or two GLMs: separated data have no estimates, but they do have this test.
    With normal errors the p-value is that of the exact F test. Otherwise it is from the
    chi-squared distribution, with the correction for small samples that `Fit.anova` has.

    The smaller may also be of the family that the larger one reaches at a limit, as the Poisson
    is the negative binomial with theta infinite. A parameter can leave a limit on one side only,
    and the p-value allows for that: if nothing else differs, it is halved. The same goes for a
    random effect, whose variance cannot fall below 0. Fits by REML are refitted without it.

    >>> from glmlib import GLM, datasets
    >>> looms = datasets.warpbreaks()
    >>> smaller = GLM("breaks ~ wool", looms, "negative_binomial").max_likelihood()
    >>> larger = GLM("breaks ~ wool + tension", looms, "negative_binomial").max_likelihood()
    >>> lr_test(smaller, larger).df
    2
    """
    if not all(hasattr(given, "spec") for given in (smaller, larger)):
        raise GLMError("lr_test takes two fits, or two GLMs. For posteriors, use compare().")
    small, large = smaller.spec, larger.spec
    require_same_data(small.signature, large.signature)
    at_a_limit = small.family.name in [p.limit.family for p in large.parameters if p.limit]
    df = large.n_parameters - small.n_parameters
    same_family = at_a_limit or small.family.name == large.family.name
    if df < 1 or not same_family or not lies_within(small, large):
        raise GLMError(
            f"{small.formula!r} ({small.family.name}) is not nested in {large.formula!r} "
            f"({large.family.name}). The first model must be the second with some parameters "
            "fixed. Pass the smaller one first, or rank the two with compare()."
        )
    maximum = _maximum_of(larger)
    if at_a_limit or _n_variances(large) > _n_variances(small):
        top = larger.plain_loglik if isinstance(larger, Fit) else highest_loglik(large)
        statistic = 2 * max(top - highest_loglik(small), 0)
        # Half of all samples stay at the limit, and in those the parameter gains nothing.
        without_it = stats.chi2.sf(statistic, df - 1) if df > 1 else float(statistic < 1e-6)
        p = (stats.chi2.sf(statistic, df) + without_it) / 2
        note = "p allows for a parameter that can leave its limit on one side only."
        return LikelihoodRatioTest(statistic, df, float(p), note)

    held, top = top_for_tests(maximum)
    statistic = 2 * max(top - highest_loglik(small, held=held), 0)
    reference, L = reference_for(maximum), _lacking(small, large)
    if isinstance(reference, Satterthwaite):
        f, df_left = f_test(maximum, L)
        note = f"With Satterthwaite's df, p is from F({df}, {df_left:.4g}) = {f:.2f}."
        return LikelihoodRatioTest(statistic, df, float(special.fdtrc(df, df_left, f)), note)

    # If the two differ only in a parameter's formula, all the rows bear on that.
    test = reference.ratio(L) if len(L) else as_if_normal(large.n, len(large.terms) + df).terms
    note = ""
    if np.isfinite(test.n):
        why = "Exact with normal errors" if large.is_least_squares else "Small sample"
        source = f"F({df}, {round(test.df_left, 1):g}) = {test.f(statistic, df):.2f}"
        note = f"{why}: p is from {source}."
    return LikelihoodRatioTest(statistic, df, test.p_value(statistic, df), note)


def _n_variances(spec: Spec) -> int:
    names = [term.cov for term in spec.equations.random]
    return sum(parameter.size for parameter in spec.parameters if parameter.name in names)


def _lacking(small: Spec, large: Spec) -> np.ndarray:
    """L such that L @ beta is what the larger model's predictors add to the smaller one's."""
    rows = large.standard_rows
    shared = (small.standard_rows.X.T * rows.weights) @ rows.X / rows.weights.sum()
    return linalg.null_space(shared, rcond=1e-6).T


def _maximum_of(fit_or_model: Fit | Model) -> Maximum:
    """For separated data, this is a point far up the slope, without a covariance."""
    if isinstance(fit_or_model, Fit):
        return fit_or_model.maximum
    spec = fit_or_model.spec
    if not spec.is_plain:
        return maximize(spec, reml=spec.family.normal_errors)
    likelihood, summit = highest(spec)
    require_height(spec, summit)
    return Maximum(likelihood, summit.point, summit.height, np.full_like(summit.hessian, np.nan))
