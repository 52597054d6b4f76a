"""A table of frequencies equals its rows written out, in everything."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glmlib import GLM, GLMError, bayes_factor, compare, summarize, with_log_likelihood
from tests.cases import EVERY_FAMILY, model_of, simulated

every_family = pytest.mark.parametrize("family", EVERY_FAMILY)


def both(family, formula="y ~ x + group"):
    table = simulated(family, n=90).assign(count=np.resize([1, 0, 4, 2, 1], 90))
    rows = table.loc[table.index.repeat(table["count"])]
    return model_of(family, table, formula, frequencies="count"), model_of(family, rows, formula)


@every_family
def test_maximum_likelihood(family):
    table, rows = (model.max_likelihood() for model in both(family, "y ~ scale(x) + group"))
    assert (table.n, table.n_parameters) == (rows.n, rows.n_parameters)
    assert_allclose([table.loglik, table.bic], [rows.loglik, rows.bic])
    assert_allclose(table.table, rows.table, 1e-5)
    assert_allclose(table.anova(), rows.anova(), 1e-5)
    assert_allclose(table.profile(), rows.profile(), 1e-5)
    assert_allclose(table.simulate(seed=1), rows.simulate(seed=1), 1e-5)
    assert table.simulate(seed=1).index.equals(rows.simulate(seed=1).index)
    y = rows.simulate(seed=2)
    refits = [fit.model.with_outcome(y).max_likelihood() for fit in (table, rows)]
    assert_allclose(*(refit.loglik for refit in refits))
    assert_allclose(*(refit.anova() for refit in refits), 1e-5)
    if family != "categorical":
        assert_allclose(*(fit.model.residuals(fit, seed=1) for fit in refits), 1e-4, 1e-6)


@every_family
@pytest.mark.filterwarnings("ignore:The Pareto k")
def test_posterior_and_loo(family):
    table, rows = both(family)
    assert table.priors == rows.priors
    posts = [model.posterior(1) for model in (table, rows)]
    found, wanted = (summarize(post) for post in posts)
    assert_allclose((found["mean"] - wanted["mean"]) / wanted["sd"], 0, atol=0.18)
    columns = ["elpd", "se", "p_loo"]
    assert_allclose(compare(posts[0])[columns], compare(posts[1])[columns], atol=0.5)
    assert with_log_likelihood(posts[0])["log_likelihood"]["y"].shape == (4, 1000, 144)
    assert table.posterior_predictive(posts[0]).shape == (4000, 144)


def test_bayes_factors_least_squares_and_r_squared():
    table, rows = both("gaussian")
    assert_allclose(bayes_factor(table).log, bayes_factor(rows).log)
    fits = [model.least_squares() for model in (table, rows)]
    assert_allclose(*([fit.r_squared, fit.deviance, fit.params["sigma"]] for fit in fits))


def test_a_huge_table_is_fitted_but_not_written_out():
    table = {"y": [0, 1, 0, 1], "x": [0, 0, 1, 1], "n": np.array([3, 1, 1, 1]) * 10**9}
    fit = GLM("y ~ x", table, "bernoulli", frequencies="n").max_likelihood()
    assert_allclose(fit.coef, [-np.log(3), np.log(3)])
    assert_array_equal(fit.anova()["p"], 0)
    with pytest.raises(GLMError, match="one row for each case"):
        fit.simulate()


def test_group_sizes_given_as_weights_are_refused():
    means = {"y": [5.1, 5.9, 5.0, 6.2, 5.3, 6.0], "x": range(1, 7), "n": [30, 25, 40, 35, 30, 28]}
    with pytest.raises(GLMError, match="frequencies= in its place.*group's mean"):
        GLM("y ~ x", means, weights="n")
