"""A table with a coefficient for each cell, against the textbook's formulas."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from glmlib import GLM, GLMError, datasets, lr_test

COUNTS = np.array([[80, 45], [52, 70]])
CELLS = pd.DataFrame({"a": list("xxyy"), "b": list("uvuv"), "count": COUNTS.ravel()})
PROPORTIONS = pd.DataFrame({"a": list("xy"), "yes": COUNTS[:, 1], "n": COUNTS.sum(axis=1)})
MODELS = {
    "poisson": lambda: GLM("count ~ a * b", CELLS, "poisson"),
    "binomial": lambda: GLM("yes ~ a", PROPORTIONS, "binomial", trials="n"),
}


@pytest.mark.parametrize("family", MODELS)
def test_the_last_term_is_the_log_odds_ratio_and_its_test_is_g(family):
    fit = MODELS[family]().max_likelihood()
    assert fit.coef.iloc[-1] == approx(np.log(80 * 70 / (45 * 52)))
    assert fit.se.iloc[-1] == approx(np.sqrt(np.sum(1 / COUNTS)))
    assert fit.deviance == approx(0, abs=1e-8)
    g = stats.chi2_contingency(COUNTS, correction=False, lambda_="log-likelihood")
    assert fit.anova().iloc[-1][["statistic", "p"]].tolist() == approx([g.statistic, g.pvalue])


@pytest.mark.parametrize("family", MODELS)
def test_nothing_is_left_to_suspect(family):
    model = MODELS[family]()
    fit = model.max_likelihood()
    assert model.diagnose(fit)["suspect"].to_dict() == {"left out": False}
    assert np.isfinite(model.effects(fit, "a").to_numpy()).all()
    assert np.isfinite(fit.profile().to_numpy()).all()


def test_against_the_smaller_model_it_gives_the_deviance():
    smaller = GLM("count ~ a + b", CELLS, "poisson").max_likelihood()
    test = lr_test(smaller, MODELS["poisson"]().max_likelihood())
    assert test.p == approx(stats.chi2.sf(smaller.deviance, 1))


@pytest.mark.parametrize("family", ["gaussian", "negative_binomial", "gamma", "student_t"])
def test_a_family_with_a_spread_needs_a_row_to_spare(family):
    with pytest.raises(GLMError, match="Too few rows: 4 for 4"):
        GLM("count ~ a * b", CELLS, family)


def test_a_table_that_fits_badly_is_not_sent_to_the_sandwich():
    model = GLM("count ~ (gender + department + decision)**2", datasets.admissions(), "poisson")
    found = model.diagnose(model.max_likelihood()).loc["dispersion"]
    assert found["suspect"]
    assert found["advice"] == "In a table of counts, that points to a missed interaction."
