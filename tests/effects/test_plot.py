"""The figure shows the numbers of the table, under the right labels."""

import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from glmlib import GLM, GLMError, datasets, plots
from tests.cases import model_of


@pytest.fixture
def ax():
    return Figure().subplots()


def test_dots_and_bars(ax):
    model = GLM("breaks ~ wool * tension", datasets.warpbreaks(), "poisson")
    fit = model.max_likelihood()
    plots.effects(model, fit, "wool", by="tension", ax=ax, level=0.8)
    table = model.means(fit, "wool", by="tension", level=0.8)
    assert [line.get_label() for line in ax.lines] == ["L", "M", "H"]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["A", "B"]
    for dots, bars in zip(ax.lines, ax.collections, strict=True):
        rows = table.loc[dots.get_label()]
        assert_allclose(dots.get_ydata(), rows["estimate"])
        assert_allclose([bar[:, 1] for bar in bars.get_segments()], rows[["low", "high"]])


def test_a_curve_for_each_group_and_level(ax):
    model = model_of("ordinal")
    fit = model.max_likelihood()
    plots.effects(model, fit, "x", by="group", ax=ax, at={"x": [2, 4]})
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 6
    for line in ax.lines:
        group, level = line.get_label().split(", ")
        x = line.get_xdata()
        assert (x[0], x[-1]) == (2, 4)
        assert_allclose(line.get_ydata(), fit.predict({"x": x, "group": group})[int(level)])


def test_each_method_keeps_its_colour(ax):
    model = model_of("gaussian")
    for result in model.least_squares(), model.max_likelihood(), model.prior(seed=1, draws=20):
        plots.effects(model, result, "x", ax=ax)
    colours = [line.get_color() for line in ax.lines]
    assert colours == [plots.LEAST_SQUARES, plots.LIKELIHOOD, plots.PRIOR]


def test_the_model_comes_first(ax):
    model = model_of("gaussian")
    with pytest.raises(GLMError, match="model comes first"):
        plots.effects(model.least_squares(), model, "x", ax=ax)


def test_seven_ratings_have_seven_colours_and_a_legend_that_is_saved():
    model = GLM("PID ~ age", datasets.anes96(), "ordinal")
    with plt.style.context("default"):
        figure = plt.figure()
        ax = plots.effects(model, model.max_likelihood(), "age")
        figure.draw_without_rendering()
    plt.close(figure)
    assert len({line.get_color() for line in ax.lines}) == 7
    assert ax.get_legend().get_window_extent().x1 <= figure.bbox.x1


def test_the_axis_of_a_rate_names_its_exposure(ax):
    data = datasets.warpbreaks().assign(metres=[100, 200] * 27)
    model = GLM("breaks ~ tension", data, "poisson", exposure="metres")
    plots.effects(model, model.max_likelihood(), "tension", ax=ax, at={"metres": 1000})
    assert ax.get_ylabel() == "Mean of breaks,\nwhere metres is 1000"
