"""The parameters that formulas add to a family's own: slopes for those, and groups' variances."""

from dataclasses import replace

import numpy as np

from glmlib.design import Design, Grouping, Rows
from glmlib.equations import Equations, Random, Varying
from glmlib.errors import GLMError, listed
from glmlib.families import Family
from glmlib.parameters import POSITIVE, REAL, UNIT, Level, Limit, Parameter
from glmlib.priors import HalfStudentT, Normal


def with_extras(
    design: Design, family: Family, y: np.ndarray, rows: Rows, levels: list[Level]
) -> tuple[Parameter, ...]:
    """Each of the family's parameters with any slopes behind it, and then the groups' variances."""
    own = family.parameters(y, rows, levels)
    can_vary = [parameter.name for parameter in own if not parameter.labels]
    for name in design.of_parameters:
        if name not in can_vary:
            raise GLMError(
                f"The first formula is the outcome's, and each other is about a parameter. The "
                f"{family.name} family has {listed(can_vary) or 'none for that'}, and no {name!r}."
            )
    parameters = []
    for parameter in own:
        formula = design.of_parameters.get(parameter.name)
        if formula is None or len(formula.terms) == 1:
            parameters.append(parameter)
        else:
            parameters += [parameter, _slopes(parameter.name, len(formula.terms) - 1)]

    _, step = family.eta_scale(y, rows)
    for term, grouping in zip(_random(design), design.groupings, strict=True):
        _refuse_noise_twice(
            grouping, family, rows, has_spread=any(p.support is POSITIVE for p in own)
        )
        q = len(grouping.terms) * (len(family.eta_labels(levels)) or 1)
        labels = tuple(range(q * (q + 1) // 2))
        prior = HalfStudentT(3, float(f"{step:.3g}"))  # about the SDs
        cov = Parameter(term.cov, REAL, prior, dimension=f"entry_{term.number + 1}", labels=labels)
        if q == 1:
            start = np.array([step / 2]) ** 2
            cov = replace(cov, support=POSITIVE, start=start, limit=Limit(np.zeros(1), ""))
        parameters.append(cov)
    return tuple(parameters)


def equations_of(design: Design, family: Family, parameters: tuple[Parameter, ...]) -> Equations:
    """Which columns of W and of Z belong to which parameter."""
    by_name = {parameter.name: parameter for parameter in parameters}
    varying, start = [], 0
    for name, formula in design.of_parameters.items():
        stop = start + len(formula.terms) - 1
        if stop > start:
            own = by_name[name]
            varying.append(Varying(name, own.support is UNIT, bool(own.limit), start, stop))
        start = stop
    return Equations(family, tuple(varying), _random(design))


def _slopes(name: str, count: int) -> Parameter:
    slopes = Parameter(f"{name}_slopes", REAL, Normal(0, 1), np.zeros(count), f"{name}_slope")
    return replace(slopes, labels=tuple(range(count)), needs_proper_prior=True)


def _random(design: Design) -> tuple[Random, ...]:
    random, start = [], 0
    for number, grouping in enumerate(design.groupings):
        random.append(Random(number, start, start + len(grouping.terms)))
        start += len(grouping.terms)
    return tuple(random)


def _refuse_noise_twice(grouping: Grouping, family: Family, rows: Rows, has_spread: bool) -> None:
    """With a random effect for each row, nothing tells it from the row's own noise."""
    is_count = family.size_argument == "exposure" or rows.trials.max() > 1
    if is_count and not has_spread:
        return  # these have no spread of their own, so this is a way to give them one
    most_rows = grouping.sizes.max()
    if most_rows == 1:
        raise GLMError(
            f"Each group of {grouping.name!r} has one row, so its random effect is the same as "
            "that row's noise. Remove that bracket. If you expected several rows for each, look "
            "at the column, and at whether the table is in long form."
        )
    if most_rows <= len(grouping.terms):
        raise GLMError(
            f"No group of {grouping.name!r} has more rows than its {len(grouping.terms)} random "
            "effects, so those are the same as the rows' noise. Remove the last term from that "
            "bracket, or give each group several rows in each condition."
        )
