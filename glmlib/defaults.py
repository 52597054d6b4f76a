"""The priors of a model: weak ones that scale with the data, unless the reader has better."""

from dataclasses import replace

import numpy as np

from glmlib.blueprint import Blueprint
from glmlib.climbing import climb, inverse_curvature
from glmlib.delta import Delta
from glmlib.errors import GLMError, unknown
from glmlib.likelihood import Likelihood
from glmlib.parameters import POSITIVE, REAL, Parameter, Params
from glmlib.priors import Flat, Prior
from glmlib.spec import Model, Spec

type Priors = dict[str, Prior] | str | None  # by name, "flat", or the defaults

STEPS = 2.5


def default_priors(model: Model) -> dict[str, Prior]:
    """Priors with a scale of 2.5 steps, on the centred intercept and on each slope per SD of x.

    A step is the SD of y for a metric outcome, and 1 on the link's scale otherwise. The SD of x
    counts only what the other predictors leave unexplained, so that correlated terms, such as
    year and year squared, may have the large coefficients that they need.

    A Gaussian model gets normal priors. Other families get Student-t priors with nu = 3, whose
    heavy tails give way to clear data. And a default must not overrule the data: where a rough
    fit puts a coefficient beyond the prior's scale even after two standard errors are taken off,
    the scale grows to reach that far. Separated data have huge standard errors, and widen nothing.

    The SD of a random effect gets a half-Student-t prior of one step, and correlations get LKJ(1).
    Both are about standardized terms, so that it does not matter where a predictor is 0. A
    parameter with a formula keeps its prior, at its predictors' means, and its slopes get
    Normal(0, 1) for each SD of a predictor.
    """
    return with_priors(model.spec, None).priors


def with_priors(spec: Spec, chosen: Priors) -> Blueprint:
    """The default priors, with the reader's choices in their place."""
    parameters = _with_default_priors(spec)
    if isinstance(chosen, str) and chosen == "flat":
        chosen = {p.name: Flat() for p in parameters if not p.needs_proper_prior}
    if not isinstance(chosen, dict | None):
        raise GLMError("priors must be 'flat', or a dict such as {'x': priors.Normal(0, 1)}.")
    chosen = chosen or {}

    centred = spec.design.has_intercept
    if "Intercept" in chosen and "Intercept" in spec.terms:
        if "centred_Intercept" in chosen:
            raise GLMError("Put a prior on 'Intercept' or on 'centred_Intercept', not on both.")
        parameters[0], centred = replace(parameters[0], name="Intercept"), False

    by_name = {parameter.name: parameter for parameter in parameters}
    for name, prior in chosen.items():
        if name not in by_name:
            raise unknown("prior called", name, by_name)
        by_name[name] = replace(by_name[name], prior=_suitable(prior, by_name[name]))
    return Blueprint(spec, tuple(by_name.values()), centred)


def _with_default_priors(spec: Spec) -> list[Parameter]:
    family, rows = spec.family, spec.standard_rows
    typical, step = family.eta_scale(spec.y, rows)
    scales = STEPS * step * np.linalg.norm(spec.T, axis=1)
    # The coefficients that make every eta typical.
    centres = spec.T @ np.average(rows.X, axis=0, weights=rows.weights) * typical
    estimates, errors = _rough_fit(spec, step)

    def prior(name: str, centre: float, scale: float) -> Prior:
        surely_beyond = np.maximum(np.abs(estimates[name] - centre) - 2 * errors[name], 0)
        scale = max(scale, np.sqrt(np.mean(surely_beyond**2)))
        return family.coefficient_prior(_rounded(centre, like=scale), _rounded(scale, like=scale))

    parameters = []
    for name, centre, scale in zip(spec.coef_names, centres, scales, strict=True):
        shown = "centred_Intercept" if name == "Intercept" else name
        chosen = prior(name, centre, scale)
        parameters.append(Parameter(shown, REAL, chosen, dimension="level", labels=spec.eta_labels))
    variances = [term.cov for term in spec.equations.random]
    for own in spec.parameters:
        if own.name in variances:
            place = variances.index(own.name)
            q = len(spec.design.groupings[place].terms) * spec.n_etas
            name, labels = f"sd_{spec.group_names[place]}", tuple(range(q))
            own = Parameter(name, POSITIVE, own.prior, labels=labels, needs_proper_prior=True)
        if own.replaces_intercept:
            own = replace(own, name=f"centred_{own.name}", prior=prior(own.name, 0, STEPS * step))
        parameters.append(own)
    return parameters


def _rough_fit(spec: Spec, step: float) -> tuple[Params, Params]:
    """Estimates for centred predictors, and their standard errors, by name.

    This is maximum likelihood with a faint pull towards the start, which keeps it finite.
    """
    likelihood = Likelihood.without_groups(spec)
    start = likelihood.point(*spec.family.starts(spec.y, spec.standard_rows)[-1])
    pull = np.full(len(start), 1e-6)
    pull[: likelihood.n_coefficients] /= step**2

    def height(point: np.ndarray) -> float:
        return likelihood.height(point) - pull @ (point - start) ** 2 / 2

    def derivatives(point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        gradient, hessian = likelihood.derivatives(point)
        return gradient - pull * (point - start), hessian - np.diag(pull)

    def by_name(point: np.ndarray) -> Params:
        beta, params = likelihood.split(point)
        return dict(zip(spec.coef_names, spec.T @ beta, strict=True)) | params

    summit = climb(height, derivatives, start, likelihood.longest_step)
    estimates = by_name(summit.point)
    if not summit.arrived:
        return estimates, dict.fromkeys(estimates, np.inf)
    delta = Delta(summit.point, inverse_curvature(summit.hessian)[0])
    nudged = [by_name(point) for point in delta.points]
    errors: Params = {
        name: delta.standard_error(np.array([one[name] for one in nudged])) for name in estimates
    }
    return estimates, errors


def _suitable(prior: object, parameter: Parameter) -> Prior:
    name, support = parameter.name, parameter.support
    if not isinstance(prior, Prior):
        raise GLMError(f"The prior of {name!r} must come from glmlib.priors, such as Normal(0, 1).")
    if isinstance(prior, Flat) and parameter.needs_proper_prior:
        raise GLMError(f"A flat prior on {name!r} leaves the posterior improper. Try a wide Gamma.")
    if prior == Flat():
        return support.flat
    if prior.bounds != support.flat.bounds:
        raise GLMError(f"That prior does not suit its parameter. {name!r} {support.advice}.")
    return prior


def _rounded(value: float, like: float) -> float:
    # To the third digit of `like`, so that the prior that we print is the prior that we use.
    return round(float(value), 2 - int(np.floor(np.log10(like)))) + 0.0
