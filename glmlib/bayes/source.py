"""Writing a model as PyMC code.

The sampler runs this text too, in its form for a table of frequencies, so that it can merge rows
that are alike. A test holds the two forms to the same density for every family.
"""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from glmlib.blueprint import Blueprint
from glmlib.parameters import ORDERED, Parameter

type Spell = Callable[[np.ndarray], str]  # how a prior's numbers appear in the code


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
    slopes, own = list(blueprint.parameters[:k]), blueprint.parameters[k:]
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
    return "\n".join(lines)


def _uncentring(blueprint: Blueprint, has_slopes: bool) -> list[str]:
    signs = {"Intercept": "-"} if "Intercept" in blueprint.spec.terms else {}
    signs |= {p.name: "+" for p in blueprint.spec.parameters if p.replaces_intercept}
    lines = []
    for name, sign in signs.items():
        shift = f" {sign} X_mean @ beta" if has_slopes else ""
        lines.append(f'pm.Deterministic("{name}", centred_{name}{shift})')
    return lines


def _declare_one(parameter: Parameter, spell: Spell) -> str:
    numbers = {key: np.array(float(value)) for key, value in vars(parameter.prior).items()}
    arguments = [f"{key}={spell(value)}" for key, value in numbers.items()]
    if parameter.shape:
        arguments.append(f"shape={parameter.shape}")
    line = _declare(parameter.name, parameter, arguments)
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
