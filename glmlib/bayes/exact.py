"""The one posterior in the book that needs no sampler."""

import numpy as np
from scipy import stats
from scipy.stats.distributions import rv_frozen

from glmlib.errors import GLMError
from glmlib.spec import Model


def flat_prior_posterior(model: Model) -> dict[str, rv_frozen]:
    """The exact posterior of a Gaussian model under flat priors on the coefficients and on sigma.

    The result maps each parameter to a scipy.stats distribution. With n rows and k coefficients,
    each coefficient has a t distribution with n - k - 1 degrees of freedom, and sigma squared is
    the sum of squared errors divided by a chi-squared variable with as many.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("murder_rate ~ low_income", datasets.murder_rates(), priors="flat")
    >>> np.round(flat_prior_posterior(model)["low_income"].interval(0.95), 3)
    array([1.713, 3.406])
    """
    spec = model.spec
    if not spec.is_least_squares:
        raise GLMError("Only a plain Gaussian model has this closed form. Use posterior().")
    df = spec.n - len(spec.terms) - 1  # a flat prior on sigma costs one degree of freedom
    if df < 1:
        raise GLMError("Too few rows: flat priors need two more rows than coefficients.")

    # With normal errors a family starts at least squares itself.
    beta, params = spec.family.starts(spec.y, spec.standard_rows)[0]
    estimates, _ = spec.uncentred(spec.T @ beta, params)
    sse = spec.n * params["sigma"] ** 2
    scales = np.linalg.norm(spec.coefficient_map, axis=1) * np.sqrt(sse / df / spec.n)
    exact = {
        name: stats.t(df, estimate, scale)
        for name, estimate, scale in zip(spec.coef_names, estimates, scales, strict=True)
    }
    # The generalized gamma with power -2 is the distribution of c / sqrt(Gamma(a)).
    return exact | {"sigma": stats.gengamma(a=df / 2, c=-2, scale=np.sqrt(sse / 2))}
