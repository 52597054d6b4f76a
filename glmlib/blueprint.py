"""A model with its priors, and the way in which it shows itself."""

from dataclasses import dataclass

import numpy as np

from glmlib.parameters import Parameter
from glmlib.priors import Prior
from glmlib.spec import Spec

LKJ = 1  # the prior of the random effects' correlations: all matrices alike, as in brms


@dataclass(frozen=True, eq=False, repr=False)
class Blueprint:
    """All that a posterior needs."""

    spec: Spec
    parameters: tuple[Parameter, ...]  # the coefficients first, each with the prior that is used
    centred: bool  # is the intercept's prior about eta at the predictors' means?

    @property
    def priors(self) -> dict[str, Prior]:
        return {parameter.name: parameter.prior for parameter in self.parameters}

    @property
    def fixed(self) -> tuple[Parameter, ...]:
        """All but the SDs of the random effects, which come last."""
        return self.parameters[: len(self.parameters) - len(self.spec.design.groupings)]

    @property
    def sds(self) -> tuple[Parameter, ...]:
        return self.parameters[len(self.fixed) :]

    @property
    def X(self) -> np.ndarray:
        """The predictors that the priors are about."""
        return self.spec.rows.X - self.spec.X_mean if self.centred else self.spec.rows.X

    def __repr__(self) -> str:
        spec, family = self.spec, self.spec.family
        size = f"{len(spec.y)} rows"
        if spec.n != len(spec.y):
            size += f" for {spec.n} cases"
        lines = [
            f"GLM: {spec.formula} ({family.name} family, {family.link_name} link, {size})",
            f"  y is              {spec.outcome_description}",
            f"  linear predictor  eta = {_linear_predictor(spec)}",
            f"  inverse link      mu = {family.link.text}",
            f"  likelihood        y ~ {family.likelihood}",
            *_further_lines(spec),
            "Priors, used by posterior() alone",
        ]
        lines += [f"  {p.name} ~ {p.prior}{_note(spec, p)}" for p in self.fixed]
        for name, sd in zip(spec.group_names, self.sds, strict=True):
            if sd.size == 1:
                lines.append(f"  {sd.name} ~ {sd.prior}")
            else:
                lines.append(f"  {sd.name} ~ {sd.prior}  (for each standardized term)")
                lines.append(f"  corr_{name} ~ LKJ({LKJ})")
        return "\n".join(lines)


def _linear_predictor(spec: Spec) -> str:
    parts = [term if term == "Intercept" else f"b[{term}] * {term}" for term in spec.terms]
    for grouping in spec.design.groupings:
        for term in grouping.terms:
            u = (
                f"u[{grouping.name}]"
                if term == "Intercept"
                else f"u[{grouping.name}, {term}] * {term}"
            )
            parts.append(u)
    if spec.design.exposure:
        parts.append(f"log({spec.design.exposure})")
    on_one_line = " + ".join(parts) or "0"
    if len(on_one_line) < 60:
        return on_one_line
    return f"\n{'+':>25} ".join(parts)


def _further_lines(spec: Spec) -> list[str]:
    lines = []
    for own in spec.equations.varying:
        terms = spec.design.of_parameters[own.name].terms
        parts = [term if term == "Intercept" else f"b[{term}] * {term}" for term in terms]
        lines.append(f"  and               {own.coefficients} = {' + '.join(parts)}")
    for grouping in spec.design.groupings:
        effects = f"u[{grouping.name}] ~ Normal(0, sd)"
        if len(grouping.terms) > 1:
            effects = f"each u[{grouping.name}, ...] ~ Normal(0, sd), correlated"
        lines.append(f"  random effects    {effects}, in {len(grouping)} groups")
    return lines


def _note(spec: Spec, parameter: Parameter) -> str:
    for own in spec.equations.varying:
        if parameter.name == own.name:
            return "  (at its predictors' means)"
        if parameter.name == own.slopes:
            return f"  (on {own.coefficients}, for each SD of a predictor)"
    if parameter.replaces_intercept:
        return "  (in rising order, at the predictors' means)"
    notes = {
        "centred_Intercept": "  (eta at the predictors' means)",
        "Intercept": "  (eta where every predictor is 0)",
    }
    return notes.get(parameter.name, "")
