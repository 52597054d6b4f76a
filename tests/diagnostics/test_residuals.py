"""Quantile residuals, and their plot."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glmlib import GLM, GLMError, datasets, plots
from tests.cases import EVERY_FAMILY, model_of, simulated

R = json.loads((Path(__file__).parents[1] / "r/checking.json").read_text())
ORDERED = [family for family in EVERY_FAMILY if family != "categorical"]


@pytest.mark.parametrize("family", ORDERED)
def test_a_right_model_has_standard_normal_residuals(family):
    data = simulated(family, n=2000)
    model = model_of(family, data)
    z = model.residuals(model.max_likelihood(), seed=1)
    assert stats.kstest(z, "norm").pvalue > 0.001
    assert abs(np.corrcoef(z, data["x"])[0, 1]) < 0.07


def test_gaussian_residuals_are_rs_in_units_of_sigma():
    model = GLM("prestige ~ education + income", datasets.prestige())
    z = model.residuals(model.least_squares())
    np.testing.assert_allclose(z, R["gaussian"]["residual"], atol=1e-7)


def test_a_counts_residual_lies_on_its_own_step():
    data = simulated("poisson")
    model = model_of("poisson", data)
    fit = model.max_likelihood()
    u = stats.norm.cdf(model.residuals(fit, seed=1))
    assert np.all(stats.poisson.cdf(data["y"] - 1, fit.predict()) < u)
    assert np.all(u < stats.poisson.cdf(data["y"], fit.predict()))
    assert model.residuals(fit, seed=1).equals(model.residuals(fit, seed=1))
    assert not model.residuals(fit, seed=1).equals(model.residuals(fit, seed=2))


def test_the_seed_that_made_the_data_leaves_no_pattern():
    rng = np.random.default_rng(1)
    x = rng.uniform(size=1000)
    model = GLM("y ~ x", {"x": x, "y": rng.binomial(1, 0.5, 1000)}, "bernoulli")
    z = model.residuals(model.max_likelihood(), seed=1)
    assert abs(np.corrcoef(z, x)[0, 1]) < 0.1


def test_both_tails_stay_finite_and_in_order():
    model = GLM("y ~ 1", {"y": [1000] * 200 + [0, 700, 1400, 9000]}, "poisson")
    lowest, low, high, highest = model.residuals(model.max_likelihood(), seed=1).tail(4)
    assert -40 < lowest < low < -9 and 9 < high < highest < 40


def test_residuals_keep_the_labels_of_the_rows_used():
    jobs = datasets.prestige().set_index("occupation")
    with pytest.warns(match="4"):
        model = GLM("prestige ~ type", jobs)
    assert model.residuals(model.least_squares()).index.equals(jobs.dropna().index)


def test_a_table_of_frequencies_equals_its_rows():
    table = datasets.housing()
    rows = table.loc[table.index.repeat(table["count"])]
    weighted = GLM("satisfaction ~ influence + type", table, "ordinal", frequencies="count")
    expanded = GLM("satisfaction ~ influence + type", rows, "ordinal")
    fits = weighted.max_likelihood(), expanded.max_likelihood()
    pd.testing.assert_series_equal(weighted.residuals(fits[0], 1), expanded.residuals(fits[1], 1))
    assert repr(weighted.diagnose(fits[0])) == repr(expanded.diagnose(fits[1]))


def test_a_posterior_gives_much_the_same_residuals():
    model = model_of("poisson")
    by_fit = model.residuals(model.max_likelihood(), seed=1)
    np.testing.assert_allclose(model.residuals(model.posterior(seed=1), seed=1), by_fit, atol=0.05)


def test_a_nominal_outcome_says_why_not():
    model = model_of("categorical")
    with pytest.raises(GLMError, match="no order"):
        model.residuals(model.max_likelihood())


@pytest.mark.parametrize("method", ["residuals", "diagnose"])
def test_only_the_models_own_result_is_taken(method):
    data = simulated("poisson")
    check = getattr(model_of("poisson", data), method)
    for other in (model_of("negative_binomial", data), model_of("poisson", data.eval("x = x**2"))):
        with pytest.raises(GLMError, match="not this model's"):
            check(other.max_likelihood())
    with pytest.raises(GLMError, match="First comes what"):
        check(data)
    assert len(check(model_of("poisson", data).max_likelihood()))


@pytest.mark.parametrize("family", ["gaussian", "binomial", "ordinal"])
def test_the_plot_shows_the_residuals_against_each_predictor(family):
    data = simulated(family)
    model = model_of(family, data)
    fit = model.max_likelihood()
    z = model.residuals(fit, seed=1)
    quantiles, _, against_x, against_group = plots.diagnostics(model, fit, seed=1)
    np.testing.assert_allclose(quantiles.collections[0].get_offsets()[:, 1], np.sort(z))
    np.testing.assert_allclose(against_x.collections[0].get_offsets(), np.c_[data["x"], z])
    assert [label.get_text() for label in against_group.get_xticklabels()] == ["a", "b"]
    plt.close()


def test_the_guide_follows_a_missed_curve():
    x = np.linspace(-1, 1, 400)
    model = GLM("y ~ x", {"x": x, "y": x**2})
    fit = model.least_squares()
    places, guide = plots.diagnostics(model, fit)[2].lines[0].get_data()
    np.testing.assert_allclose(guide, np.interp(places, x, model.residuals(fit)), atol=0.3)
    plt.close()
