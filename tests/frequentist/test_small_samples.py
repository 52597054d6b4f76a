"""The corrections for small samples: against values from elsewhere, and by their error rates."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.othermod.betareg import BetaModel

from glmlib import GLM, datasets, lr_test
from tests.cases import EVERY_FAMILY, model_of, simulated
from tools.studies import error_rates

CLUMPS = [
    108,
    105,
    122,
    120,
    107,
    107,
    106,
    80,
    105,
    77,
    84,
    85,
    90,
    109,
    100,
    85,
    124,
    84,
    84,
    117,
]


@pytest.mark.parametrize("family, outcome", [("gaussian", "y"), ("lognormal", "np.log(y)")])
def test_with_normal_errors_lr_test_is_the_f_test(family, outcome):
    data = simulated(family, n=14)
    theirs = smf.ols(f"{outcome} ~ x + group", data).fit()
    f, p, _ = theirs.compare_f_test(smf.ols(f"{outcome} ~ 1", data).fit())
    test = lr_test(GLM("y ~ 1", data, family), GLM("y ~ x + group", data, family))
    assert_allclose(test.p, p)
    assert f"F(2, 11) = {f:.2f}" in str(test)


def test_a_spread_that_is_estimated_is_treated_as_sigma_is():
    data = simulated("beta", n=24)
    fit = GLM("y ~ x + group", data, "beta").max_likelihood()
    t = fit.coef / fit.se / np.sqrt(24 / 21)
    assert_allclose(fit.table[["statistic", "p"]].T, [t, 2 * stats.t.sf(abs(t), 21)])
    larger, smaller = (BetaModel.from_formula(f, data).fit(disp=0) for f in ("y~x+group", "y~x"))
    f = 21 * np.expm1(2 * (larger.llf - smaller.llf) / 24)
    assert_allclose(fit.anova().loc["group", "p"], stats.f.sf(f, 1, 21), 1e-4)
    for shown in fit, fit.table.round(2):
        assert "t on 21 df, with each se times 1.07" in str(shown)


def test_a_gamma_term_gets_the_f_test_of_its_scaled_deviance():
    data, family = simulated("gamma", n=24), sm.families.Gamma(sm.families.links.Log())
    larger, smaller = (smf.glm(f, data, family=family).fit(tol=1e-12) for f in ("y~x+group", "y~x"))
    fit = GLM("y ~ x + group", data, "gamma").max_likelihood()
    df = round(21 / (1 + 2 / fit.params["shape"]))
    p = stats.f.sf((smaller.deviance - larger.deviance) / larger.scale, 1, df)
    found = [fit.anova().loc["group", "p"], lr_test(GLM("y ~ x", data, "gamma"), fit).p]
    assert_allclose(found, p, 1e-5)


def test_a_large_sample_is_not_corrected():
    fit = GLM("vote ~ selfLR + age", datasets.anes96(), "bernoulli").max_likelihood()
    assert not fit.correction and not fit.table.attrs and not fit.anova().attrs


@pytest.mark.parametrize("unit", [1, 1e-6, 1e6])
def test_a_student_t_does_not_collapse_onto_clumps(unit):
    model = GLM("y ~ g", {"y": unit * np.array(CLUMPS), "g": [0] * 10 + [1] * 10}, "student_t")
    fit = model.max_likelihood()
    assert fit.params["nu"] == 4 and "collapse" in str(fit)
    assert fit.params["sigma"] > 10 * unit
    p = [fit.table.loc["g", "p"], fit.anova().loc["g", "p"], *model.effects(fit, "g")["p"]]
    assert min(p) > 0.05  # the t-test gives 0.28


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_the_tests_of_one_term_agree(family):
    data = simulated(family, n=40)
    fit = model_of(family, data).max_likelihood()
    test = lr_test(model_of(family, data, "y ~ x"), fit)
    assert_allclose(fit.anova().loc["group", "p"], test.p, 1e-4)
    if family != "categorical":
        ends = fit.profile(1 - test.p).loc["group[T.b]"]
        assert ends.abs().min() < 1e-3 * fit.se["group[T.b]"]


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_no_conclusion_depends_on_units_origin_labels_or_order(family):
    data = simulated(family, seed=1, n=40)

    def conclusions(table):
        model = model_of(family, table)
        fit = model.max_likelihood()
        p = [model.effects(fit, name)["p"] for name in ("x", "group")]
        if family != "categorical":  # whose coefficients are about one pair of levels each
            p.append(fit.table["p"].tail(2))
        return np.sort(np.concatenate([*p, fit.anova()["p"]]))

    others = [
        data.sample(frac=1, random_state=0),
        data.assign(x=1e4 - 2.54e-3 * data["x"]),
        data.assign(group=data["group"].map({"a": "z", "b": "y"})),
        data.assign(group=data["group"].map({"a": 7, "b": 2})),
    ]
    if family in ("bernoulli", "categorical", "ordinal"):
        others.append(data.assign(y=data["y"].max() - data["y"]))
    if family in ("binomial", "beta_binomial", "beta"):
        others.append(data.assign(y=(1 if family == "beta" else data["size"]) - data["y"]))
    if family in ("gaussian", "student_t", "gamma", "lognormal"):
        others.append(data.assign(y=1e3 * data["y"]))
    wanted = conclusions(data)
    for other in others:
        assert_allclose(conclusions(other), wanted, 2e-3)


def test_the_stored_study_covers_every_family_and_keeps_its_bounds():
    stored = pd.read_csv(error_rates.RATES, index_col="family")
    assert sorted(stored.index) == sorted(EVERY_FAMILY)
    assert ((stored[error_rates.TESTS] - 5).abs() <= 2).all(axis=None)
    assert not (stored[error_rates.INTERVALS] < 93).any(axis=None)


def test_a_slice_of_the_study():
    # Without the correction, a Student-t coefficient has 19% false alarms.
    found = error_rates.rates("student_t", runs=100, seed=0)
    assert found["table"] < 11 and found["covers: new y"] > 92
