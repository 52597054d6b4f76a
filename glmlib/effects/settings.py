"""Which values to give to which columns: the reader's choices, checked and filled in."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib.design import columns
from glmlib.errors import GLMError, listed, unknown
from glmlib.parameters import Level
from glmlib.spec import Spec

type By = str | list[str] | None
type At = dict[str, ArrayLike]  # for each column a value or several, as in {"age": [20, 60]}

FEW_VALUES = 5  # a number with no more than these, such as a dose, is shown at each of them


class Settings(NamedTuple):
    """The values to try, by column."""

    varied: dict[str, list[Level]]  # the columns of `by`, and the predictor last
    held: dict[str, Level]
    is_typical: bool  # are all random effects held at 0, or averaged over?

    def combinations(self) -> list[dict[str, Level]]:
        """Each way to give every column one of its values. The last column changes fastest."""
        ways = product(*self.varied.values())
        return [self.held | dict(zip(self.varied, way, strict=True)) for way in ways]


def choose(
    spec: Spec, predictor: str, by: By, at: At | None, groups: str = "population"
) -> Settings:
    """A column of `at` with one value is held there. With several, it joins those of `by`."""
    if groups not in ("population", "typical"):
        raise unknown("choice of groups", groups, ["population", "typical"])
    predictors = spec.design.predictors
    if not predictors:
        raise GLMError("This model has no predictor. For its one mean, use predict or mu_draws.")
    if not isinstance(predictor, str):
        raise GLMError("Name one predictor, such as 'group'. Others go in by=.")
    given = [] if by is None else _as_list(by)
    for column in [predictor, *given]:
        if column not in predictors:
            raise unknown("predictor", column, predictors)
    by = [str(column) for column in given]
    if len({predictor, *by}) <= len(by):
        raise GLMError(f"Name each column once, but the predictor and by= are {[predictor, *by]}.")

    chosen = _chosen_values(spec, {} if at is None else at)
    others = [name for name in chosen if name not in [predictor, *by]]
    held = {name: chosen[name][0] for name in others if len(chosen[name]) == 1}
    names = [*by, *(name for name in others if name not in held), predictor]
    varied = {name: chosen.get(name) or usual_values(spec, name) for name in names}
    return Settings(varied, held, groups == "typical")


def usual_values(spec: Spec, name: str) -> list[Level]:
    """A factor's levels. For a number, its values if they are few, and otherwise its quartiles."""
    levels = spec.design.levels_of(name)
    if levels is not None:
        return levels
    x = spec.table[name].to_numpy()
    if len(np.unique(x)) > FEW_VALUES:
        quartiles = np.quantile(x, [0.25, 0.5, 0.75], weights=cases(spec), method="inverted_cdf")
        # If most rows share one value, so do the quartiles, and the ends show more.
        x = quartiles if np.ptp(quartiles) > 0 else np.array([x.min(), quartiles[0], x.max()])
    return np.unique(x).tolist()


def is_continuous(spec: Spec, name: str) -> bool:
    """A number has a slope, unless it has only two values, as a group coded 0 and 1 has."""
    return spec.design.levels_of(name) is None and spec.table[name].nunique() > 2


def cases(spec: Spec) -> np.ndarray:
    """How much each row counts: 20 trials in one row count as 20 rows of one trial."""
    return spec.rows.weights * spec.rows.trials


def _chosen_values(spec: Spec, at: At) -> dict[str, list[Level]]:
    if not isinstance(at, Mapping):
        raise GLMError("at= takes a dict from columns to values, such as {'age': [20, 60]}.")
    design, chosen = spec.design, {}
    settable = design.predictors + ([design.exposure] if design.exposure else [])
    for name, given in at.items():
        if name not in settable:
            raise unknown("predictor or exposure", name, settable)
        values = _as_list(given)
        if not values or not all(pd.api.types.is_scalar(v) and pd.notna(v) for v in values):
            raise GLMError(f"at= needs a value or a list of values for {name!r}, none missing.")
        # Read them as the fitted column was read, so that 2 finds the level 2.0 or "2".
        column = pd.Series(values, name=name)
        values = columns.typed_like(column, design.table[name].dtype).tolist()
        if len(set(values)) < len(values):
            raise GLMError(f"Name each value once, but at= has {listed(values)} for {name!r}.")
        chosen[name] = values
    return chosen


def _as_list(given: object) -> list[Level]:
    if isinstance(given, Iterable) and pd.api.types.is_list_like(given):
        return list(given)
    return [given]
