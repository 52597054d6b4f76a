"""Plots of data and of draws."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import stats

from glmlib.bayes.summary import hdi
from glmlib.plots.style import DATA, POSTERIOR


def scatter(x: ArrayLike, y: ArrayLike, xlabel: str, ylabel: str, ax: Axes | None = None) -> Axes:
    """The data as dots."""
    ax = ax or plt.gca()
    ax.scatter(x, y, s=22, color=DATA, zorder=3)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return ax


def density(
    draws: ArrayLike,
    xlabel: str,
    ax: Axes | None = None,
    color: str = POSTERIOR,
    label: str | None = None,
) -> Axes:
    """A smooth curve through one parameter's draws, with the 95% HDI shaded."""
    ax, values = ax or plt.gca(), np.ravel(draws)
    curve = stats.gaussian_kde(values)
    low, high = hdi(values)
    grid, inside = np.linspace(values.min(), values.max(), 300), np.linspace(low, high, 200)
    ax.plot(grid, curve(grid), color=color, label=label)
    ax.fill_between(inside, curve(inside), color=color, alpha=0.2, linewidth=0)
    ax.set(xlabel=xlabel, ylabel="Density", yticks=[])
    return ax


def band(
    x: ArrayLike, draws: ArrayLike, ax: Axes | None = None, color: str = POSTERIOR, **line: Any
) -> Axes:
    """The mean of the draws (axis 0) at each x (axis 1), inside its 95% HDI.

    Further keywords, such as label, go to matplotlib's plot.
    """
    ax = ax or plt.gca()
    ax.plot(x, np.mean(np.asarray(draws), axis=0), color=color, **line)
    ax.fill_between(x, *hdi(draws), color=color, alpha=0.2, linewidth=0)
    return ax


def intervals(
    rows: dict[str, Iterable[float]],
    xlabel: str,
    ax: Axes | None = None,
    colors: str | list[str] = POSTERIOR,
) -> Axes:
    """A dot and a bar for each label in {label: (estimate, low, high)}, from the top down."""
    ax = ax or plt.gca()
    estimate, low, high = np.transpose([list(row) for row in rows.values()])
    height = -np.arange(len(rows))
    ax.hlines(height, low, high, color=colors, linewidth=2.5)
    ax.scatter(estimate, height, color=colors, zorder=3)
    ax.set_yticks(height, list(rows))
    ax.set(xlabel=xlabel, ylim=(0.4 - len(rows), 0.6))
    return ax


def predictive_check(
    observed: float, simulated: ArrayLike, xlabel: str, ax: Axes | None = None
) -> Axes:
    """One statistic of the real data, against the same statistic of each simulated data set."""
    ax, values = ax or plt.gca(), np.asarray(simulated)
    few_whole = (values == values.round()).all() and np.ptp(values) < 60
    bins = np.arange(values.min() - 0.5, values.max() + 1).tolist() if few_whole else 40
    ax.hist(values, bins=bins, color=POSTERIOR, alpha=0.5, label="simulated")
    ax.axvline(observed, color=DATA, linewidth=2, label="observed")
    ax.set(xlabel=xlabel, ylabel="Simulated data sets")
    ax.legend()
    return ax
