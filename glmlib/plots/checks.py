"""The pictures by which a model of any family is checked."""

from math import ceil

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy import stats

from glmlib.diagnostics.grouped import GroupedPeak
from glmlib.diagnostics.groups import scores_of
from glmlib.diagnostics.quantiles import residuals
from glmlib.parameters import Level
from glmlib.plots.style import DATA, GUIDE, LIKELIHOOD, POSTERIOR
from glmlib.results import Fitted, read_result
from glmlib.spec import Model

PANELS_IN_A_ROW = 3


def diagnostics(model: Model, result: Fitted, seed: int | None = None) -> list[Axes]:
    """Quantile residuals: a normal quantile plot, then against the prediction and each predictor.

    Under a right model the dots follow the diagonal in the first panel. In the others, the solid
    guide (their local mean) stays near 0, and the dashed ones (one SD to each side) near -1 and 1.
    Each grouping gets a last panel, with a dot for each group: these too follow the diagonal.
    It makes a figure of its own, and returns the panels.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("breaks ~ tension", datasets.warpbreaks(), "poisson")
    >>> [ax.get_xlabel() for ax in diagnostics(model, model.max_likelihood(), seed=1)]
    ['Normal quantile', 'Predicted breaks', 'tension']
    >>> plt.close()
    """
    z = residuals(model.spec, result, seed).to_numpy()
    spec = model.spec.by_case()
    source = read_result(model.spec, result)
    color = POSTERIOR if source.method == "posterior" else LIKELIHOOD
    predictors, table = spec.design.predictors, spec.table
    groupings = [] if spec.is_nominal else spec.design.groupings
    axes = _panels(2 + len(predictors) + len(groupings))
    _quantile_plot(axes[0], z)

    beta, params = source.centre()
    # A group's own prediction rises with its residuals even in a right model, so we leave it out.
    mu = spec.equations.mean(spec.rows, beta, spec.equations.for_new_groups(params))
    label = f"Predicted {spec.outcome_name}"
    if mu.ndim == 2:
        mu, label = mu @ np.arange(1, mu.shape[1] + 1), "Predicted mean level"
    elif spec.levels or spec.family.size_argument == "trials":
        label = "Predicted probability"
    _against_numbers(axes[1], mu, z, color)
    axes[1].set_xlabel(label)

    for ax, name in zip(axes[2:], predictors, strict=False):
        levels = spec.design.levels_of(name)
        if levels is None:
            _against_numbers(ax, table[name].to_numpy(dtype=float), z, color)
        else:
            _against_levels(ax, table[name].to_numpy(), levels, z, color)
        ax.set_xlabel(name)
    for ax in axes[1 : 2 + len(predictors)]:
        ax.axhline(0, color=GUIDE, linewidth=1)

    for number, grouping in enumerate(groupings):
        ax = axes[2 + len(predictors) + number]
        scores = scores_of(GroupedPeak(spec, (beta, params)), number)
        _quantile_plot(ax, scores[0].z)
        ax.set_xlabel(f"Normal quantile,\nby {grouping.name}")
    return axes


def _panels(count: int) -> list[Axes]:
    columns = 2 if count in (2, 4) else PANELS_IN_A_ROW
    rows = ceil(count / columns)
    size = (7.2, 0.3 + 2.2 * rows)
    _, grid = plt.subplots(
        rows, columns, figsize=size, sharey=True, squeeze=False, layout="constrained"
    )
    for ax in grid[:, 0]:
        ax.set_ylabel("Quantile residual")
    for ax in grid.flat[count:]:
        ax.remove()
    return list(grid.flat[:count])


def _quantile_plot(ax: Axes, z: np.ndarray) -> None:
    expected = stats.norm.ppf((np.arange(len(z)) + 0.5) / len(z))
    ax.plot(expected, expected, color=GUIDE, linewidth=1)
    _dots(ax, expected, np.sort(z))
    ax.set_xlabel("Normal quantile")


def _against_numbers(ax: Axes, x: np.ndarray, z: np.ndarray, color: str) -> None:
    _dots(ax, x, z)

    # Nearness is measured in ranks, so that each point of the guide rests on many cases.
    rank = stats.rankdata(x) / len(x)
    places = np.unique(np.quantile(x, np.linspace(0.02, 0.98, 40), method="nearest"))
    width = 0.45 * len(x) ** -0.2
    mean, sd = np.zeros((2, len(places)))
    for i, place in enumerate(places):
        distance = rank - rank[x == place][0]
        weights = np.exp(-((distance / width) ** 2) / 2)

        # A line through the near cases. Their plain mean would flatten the guide at both ends.
        X, root = np.column_stack([np.ones(len(x)), distance]), np.sqrt(weights)
        line = np.linalg.lstsq(X * root[:, None], z * root)[0]
        mean[i] = line[0]
        sd[i] = np.sqrt(np.average((z - X @ line) ** 2, weights=weights))
    ax.plot(places, mean, color=color, linewidth=2)
    for side in (-1, 1):
        ax.plot(places, mean + side * sd, color=color, linewidth=1, linestyle="--")


def _against_levels(
    ax: Axes, x: np.ndarray, levels: list[Level], z: np.ndarray, color: str
) -> None:
    for i, level in enumerate(levels):
        own = z[x == level]
        _dots(ax, i + np.linspace(-0.2, 0.2, len(own)), own, len(z))
        ax.hlines(own.mean(), i - 0.35, i + 0.35, color=color, linewidth=2)
        edges = own.mean() + own.std() * np.array([-1, 1])
        ax.hlines(edges, i - 0.35, i + 0.35, color=color, linewidth=1, linestyle="--")
    labels = [str(level) for level in levels]
    ax.set_xticks(range(len(levels)), labels)
    if sum(map(len, labels)) > 20:
        plt.setp(ax.get_xticklabels(), rotation=40, ha="right", rotation_mode="anchor")


def _dots(ax: Axes, x: np.ndarray, z: np.ndarray, n: int | None = None) -> None:
    faintness = float(np.clip(10 / np.sqrt(n or len(z)), 0.1, 0.7))
    ax.scatter(x, z, s=9, color=DATA, alpha=faintness, linewidth=0)
