"""The figure for a paper: marginal means, with their intervals."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex

from glmlib.effects import means
from glmlib.effects.contrasts import name_of
from glmlib.effects.scale import mean_of
from glmlib.effects.settings import At, choose, is_continuous
from glmlib.errors import GLMError
from glmlib.frequentist.fit import Fit
from glmlib.parameters import Level
from glmlib.plots.style import BY_METHOD, DATA, GROUPS
from glmlib.results import Fitted, read_result
from glmlib.spec import Model, Spec

POINTS_ON_A_CURVE = 80
MARKERS = ["o", "s", "^", "D", "v", "P"]
DASHES = ["-", "--", ":", "-."]


def effects(
    model: Model,
    result: Fitted,
    predictor: str,
    by: str | list[str] | None = None,
    ax: Axes | None = None,
    *,
    at: At | None = None,
    weights: str = "observed",
    groups: str = "population",
    level: float = 0.95,
    points: bool = False,
) -> Axes:
    """What `model.means` gives: dots with bars across a factor, or a band across a number.

    Each value of `by` gets a colour, or else each level of a nominal or ordinal outcome does. A
    curve spans the fitted values of the predictor, or the lowest to the highest in `at`. With
    points=True, the data stand behind them, as they were observed and without any adjustment.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("breaks ~ wool * tension", datasets.warpbreaks(), "poisson")
    >>> effects(model, model.max_likelihood(), "tension", by="wool").get_ylabel()
    'Mean of breaks'
    >>> plt.close()
    """
    if isinstance(model, Fit) or not hasattr(model, "spec"):
        raise GLMError("The model comes first, as in plots.effects(model, fit, 'group').")
    spec = model.spec
    settings = choose(spec, predictor, by, at)
    varied = settings.varied
    x = varied.pop(predictor)
    series_by = list(varied.items())
    is_curve = is_continuous(spec, predictor) and len(x) > 1
    if is_curve:
        span = np.array(x if predictor in (at or {}) else spec.table[predictor])
        grid = np.linspace(span.min(), span.max(), POINTS_ON_A_CURVE)
        at = {**(at or {}), predictor: grid}
    table = means(spec, result, predictor, by, at=at, weights=weights, groups=groups, level=level)
    has_levels = table.index.names[-1] != predictor
    if has_levels:
        series_by.append((spec.outcome_name, spec.levels))

    if points and has_levels:
        raise GLMError("A single answer has no place among probabilities. Leave out points=True.")

    if ax is None and not plt.gcf().axes:
        plt.gcf().set_layout_engine("constrained")  # or a saved figure would lose its legend
    ax, method = ax or plt.gca(), read_result(spec, result).method
    series = list(product(*(values for _, values in series_by)))
    for i, (values, rows) in enumerate(zip(series, _rows_by_series(table, predictor), strict=True)):
        label = ", ".join(name_of(value) for value in values)
        color, style = _look(i, series_by, method)
        beside = 0.5 * ((i + 0.5) / len(series) - 0.5)
        if points:
            own = dict(zip((name for name, _ in series_by), values, strict=True))
            _points(ax, spec, predictor, None if is_curve else x, own, at or {}, beside, color)
        if is_curve:
            dashes = DASHES[style % len(DASHES)]
            ax.plot(grid, rows["estimate"], color=color, linestyle=dashes, label=label)
            ax.fill_between(grid, rows["low"], rows["high"], color=color, alpha=0.2, linewidth=0)
        else:
            places = np.arange(len(x)) + beside
            marker = MARKERS[style % len(MARKERS)]
            ax.vlines(places, rows["low"], rows["high"], color=color, linewidth=2)
            ax.plot(places, rows["estimate"], marker, color=color, label=label)
    if not is_curve:
        ax.set_xticks(range(len(x)), [name_of(value) for value in x])
        ax.set_xlim(-0.5, len(x) - 0.5)
    what, exposure = mean_of(spec), spec.design.exposure
    if exposure in settings.held:
        what += f",\nwhere {exposure} is {name_of(settings.held[exposure])}"
    ax.set(xlabel=predictor, ylabel="Probability" if has_levels else what[0].upper() + what[1:])
    if series_by:
        title = ", ".join(name for name, _ in series_by)
        ax.legend(title=title, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _points(
    ax: Axes,
    spec: Spec,
    predictor: str,
    ticks: list[Level] | None,
    series: dict[str, Level],
    at: At,
    beside: float,
    color: str,
) -> None:
    """One series' own cases. If it stands for a value of a number, all cases belong to it."""
    spec = spec.by_case()
    table, y = spec.table, spec.y / spec.rows.trials
    if spec.design.exposure in at:  # the means are rates
        y = y / np.exp(spec.rows.offset) * np.asarray(at[spec.design.exposure]).mean()
    is_shown = np.ones(len(y), dtype=bool)
    for name, value in series.items():
        if is_continuous(spec, name):
            color = DATA
        else:
            is_shown &= (table[name] == value).to_numpy()

    x, rng = table[predictor].to_numpy(), np.random.default_rng(len(ax.collections))
    if spec.levels:  # zeros and ones would hide each other
        y = np.abs(y - rng.uniform(0, 0.04, len(y)))
    if ticks is None and len(np.unique(x)) < len(x) / 10:
        x = x + np.diff(np.unique(x)).min() * rng.uniform(-0.1, 0.1, len(x))
    if ticks is not None:
        place = pd.Index(ticks).get_indexer(pd.Index(x))
        is_shown &= place >= 0
        x = place + beside + rng.uniform(-0.07, 0.07, len(y))
    faintness = float(np.clip(5 / np.sqrt(len(y)), 0.05, 0.45))
    ax.scatter(x[is_shown], y[is_shown], s=10, color=color, alpha=faintness, linewidth=0, zorder=1)


def _rows_by_series(table: pd.DataFrame, predictor: str) -> list[pd.DataFrame]:
    """The rows of each curve, or of each set of dots."""
    others = [name for name in table.index.names if name != predictor]
    if not others:
        return [table]
    return [rows for _, rows in table.groupby(others, sort=False)]


def _look(i: int, groups: list[tuple[str, list[Level]]], method: str) -> tuple[str, int]:
    """A colour, and the number of a marker or a dash, which tells series apart without colour."""
    if not groups:
        return BY_METHOD[method], 0
    _, last_values = groups[-1]
    colors, count = GROUPS, len(last_values)
    if count > len(GROUPS):  # as for ratings from 1 to 7
        colors = [to_hex(shade) for shade in colormaps["viridis"](np.linspace(0, 0.9, count))]
    return colors[i % count], i if len(groups) == 1 else i // count
