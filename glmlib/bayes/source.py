"""Writing a model as PyMC code.

The sampler runs this text too, in its form for a table of frequencies, so that it can merge rows
that are alike. A test holds the two forms to the same density for every family.
"""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from glmlib.blueprint import LKJ, Blueprint
from glmlib.parameters import ORDERED, Parameter
from glmlib.spec import Spec

type Spell = Callable[[np.ndarray], str]  # how a prior's numbers appear in the code

LOGARITHM, LOG_ODDS = ("pm.math.log", "pm.math.exp"), ("pm.math.logit", "pm.math.invlogit")


def as_literal(numbers: np.ndarray) -> str:
    """Write the numbers out."""
    return repr(numbers.tolist())


def program(blueprint: Blueprint) -> str:
    """The whole program: imports, data and model."""
    ending = "# To draw from the posterior: post = pm.sample(model=model)"
    return "\n\n".join([_data_lines(blueprint), model_block(blueprint), ending])


def model_block(blueprint: Blueprint, spell: Spell = as_literal, weighted: bool = False) -> str:
    """The priors, the linear predictor, the inverse link and the likelihood."""
    spec, k = blueprint.spec, len(blueprint.spec.terms)
    slopes, own = list(blueprint.parameters[:k]), blueprint.fixed[k:]
    lines, eta = ["# Priors"], []
    if "Intercept" in spec.terms:
        intercept = slopes.pop(0)
        lines.append(_declare_one(intercept, spell))
        eta.append(intercept.name)
    if slopes:
        lines += _declare_slopes(slopes, spell)
        eta.append("X_centred @ beta" if blueprint.centred else "X @ beta")
    elif spec.eta_labels or not eta:
        eta.append(f"np.zeros({(1, *spec.beta_shape[1:])})")  # gives eta an axis for the rows
    lines += [_declare_one(parameter, spell) for parameter in own]
    if spec.design.exposure:
        eta.append("log_exposure")
    for number, sd in enumerate(blueprint.sds, start=1):
        lines += _declare_spread(number, sd, spell)
    if blueprint.sds:
        lines += ["", "# Random effects: standard normal numbers, scaled by their SDs"]
    for number, sd in enumerate(blueprint.sds, start=1):
        declaration, added = _random_effects(spec, number, sd.size)
        lines.append(declaration)
        eta.append(added)
    for varying in spec.equations.varying:
        name, (free, back) = varying.name, LOG_ODDS if varying.is_proportion else LOGARITHM
        lines += ["", f"# {name} in each row, from its value at its predictors' means"]
        lines.append(f"{name} = {back}({free}({name}) + W_{name} @ {varying.slopes})")

    lines += ["", "# Linear predictor, inverse link and likelihood", f"eta = {' + '.join(eta)}"]
    lines += spec.family.pymc_lines(weighted or bool(spec.design.frequencies))
    if blueprint.centred:
        lines += ["", "# Undo the centring", *_uncentring(blueprint, has_slopes=bool(slopes))]
    indented = [f"    {line}" if line else "" for line in lines]
    return "\n".join(["with pm.Model() as model:", *indented])


def _data_lines(blueprint: Blueprint) -> str:
    """The imports and the data. Names appear only in comments, and only through repr()."""
    spec = blueprint.spec
    rows, design = spec.rows, spec.design
    slopes = [j for j, term in enumerate(spec.terms) if term != "Intercept"]
    lines = ["import numpy as np", "import pymc as pm", ""]
    lines += [f"# y is {spec.outcome_description!r}", f"y = np.array({as_literal(spec.y)})"]
    if design.frequencies:
        lines.append(f"frequencies = np.array({as_literal(rows.weights)})")
    if slopes:
        lines.append(f"# The columns of X: {', '.join(repr(spec.terms[j]) for j in slopes)}")
        lines.append(f"X = np.array({as_literal(rows.X[:, slopes])})")
    if slopes and blueprint.centred:
        mean = (
            "np.average(X, axis=0, weights=frequencies)" if design.frequencies else "X.mean(axis=0)"
        )
        lines += [f"X_mean = {mean}", "X_centred = X - X_mean"]
    if design.exposure:
        lines.append(f"log_exposure = np.array({as_literal(rows.offset)})")
    if design.trials:
        lines.append(f"trials = np.array({as_literal(rows.trials)})")
    for number, grouping in enumerate(design.groupings, start=1):
        lines.append(f"# Grouping {number} is {grouping.name!r}, with the terms {grouping.terms!r}")
    if not spec.is_plain:
        lines.append("# The columns of any Z or W are standardized: uncorrelated, and of size 1")
    lines += [f"{name} = np.array({as_literal(part)})" for name, part in further_data(spec).items()]
    return "\n".join(lines)


def further_data(spec: Spec) -> dict[str, np.ndarray]:
    """What groups and parameters' formulas need to know of each row."""
    rows, data = spec.rows, {}
    for term in spec.equations.random:
        data[f"group_{term.number + 1}"] = rows.groups[:, term.number]
        if not _is_an_intercept(spec, term.number):
            data[f"Z_{term.number + 1}"] = rows.Z[:, term.start : term.stop]
    for own in spec.equations.varying:
        data[f"W_{own.name}"] = rows.W[:, own.start : own.stop]
    return data


def _is_an_intercept(spec: Spec, place: int) -> bool:
    return spec.design.groupings[place].terms == ["Intercept"]


def _declare_spread(i: int, sd: Parameter, spell: Spell) -> list[str]:
    """The prior of the i-th grouping's SDs and correlations."""
    prior, numbers = f"pm.{type(sd.prior).__name__}", ", ".join(_arguments(sd, spell)[:-1])
    if sd.size == 1:
        return [f'sd_{i} = {prior}("sd_{i}", {numbers})']
    return [
        f'chol_{i}, corr_{i}, sd_{i} = pm.LKJCholeskyCov("chol_{i}", n={sd.size}, eta={LKJ},',
        f"    sd_dist={prior}.dist({numbers}, shape={sd.size}))",
    ]


def _random_effects(spec: Spec, i: int, q: int) -> tuple[str, str]:
    """The line that declares the i-th grouping's q effects, and what those add to eta."""
    grouping = spec.design.groupings[i - 1]
    line = f'u_{i} = pm.Normal("z_{i}", shape={(len(grouping), q)}) @ chol_{i}.T'
    if q == 1:
        line = f'u_{i} = pm.Normal("z_{i}", shape={len(grouping)}) * sd_{i}'

    own = f"u_{i}[group_{i}]"
    if spec.is_nominal:
        own += f".reshape((-1, {len(grouping.terms)}, {len(spec.eta_labels)}))"
        Z = "" if _is_an_intercept(spec, i - 1) else f"Z_{i}[:, :, None] * "
        return line, f"({Z}{own}).sum(axis=1)"
    if _is_an_intercept(spec, i - 1):
        return line, own
    return line, f"Z_{i}[:, 0] * {own}" if q == 1 else f"(Z_{i} * {own}).sum(axis=1)"


def _uncentring(blueprint: Blueprint, has_slopes: bool) -> list[str]:
    signs = {"Intercept": "-"} if "Intercept" in blueprint.spec.terms else {}
    signs |= {p.name: "+" for p in blueprint.spec.parameters if p.replaces_intercept}
    lines = []
    for name, sign in signs.items():
        shift = f" {sign} X_mean @ beta" if has_slopes else ""
        lines.append(f'pm.Deterministic("{name}", centred_{name}{shift})')
    return lines


def _arguments(parameter: Parameter, spell: Spell) -> list[str]:
    numbers = {key: np.array(float(value)) for key, value in vars(parameter.prior).items()}
    arguments = [f"{key}={spell(value)}" for key, value in numbers.items()]
    if parameter.shape:
        arguments.append(f"shape={parameter.shape}")
    return arguments


def _declare_one(parameter: Parameter, spell: Spell) -> str:
    line = _declare(parameter.name, parameter, _arguments(parameter, spell))
    if parameter.support is ORDERED:
        line = line.removesuffix(")") + ",\n        transform=pm.distributions.transforms.ordered, "
        line += f"initval=np.linspace(-1, 1, {parameter.size}))"
    return line


def _declare_slopes(slopes: list[Parameter], spell: Spell) -> list[str]:
    # Neighbours whose priors are of one kind share a line.
    runs = [list(run) for _, run in groupby(slopes, key=lambda slope: type(slope.prior))]
    if len(runs) == 1:
        return [_declare_run("beta", slopes, spell)]
    names = [f"beta_{number}" for number in range(1, len(runs) + 1)]
    lines = [_declare_run(name, run, spell) for name, run in zip(names, runs, strict=True)]
    return [*lines, f"beta = pm.math.concatenate([{', '.join(names)}])"]


def _declare_run(name: str, run: list[Parameter], spell: Spell) -> str:
    arguments = []
    for key in vars(run[0].prior):
        numbers = np.array([getattr(slope.prior, key) for slope in run], dtype=float)
        if run[0].shape:
            numbers = numbers[:, None]  # a term's prior holds for each level
        arguments.append(f"{key}={spell(numbers)}")
    return _declare(name, run[0], [*arguments, f"shape={(len(run), *run[0].shape)}"])


def _declare(name: str, parameter: Parameter, arguments: list[str]) -> str:
    listed = ", ".join([f'"{name}"', *arguments])
    return f"{name} = pm.{type(parameter.prior).__name__}({listed})"
