"""Tests of terms, profile intervals and deviances, against R and against what cannot matter."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GLM, GLMError, datasets, lr_test
from tests.cases import EVERY_FAMILY, model_of, simulated

R = json.loads((Path(__file__).parents[1] / "r/terms.json").read_text())
LOOMS = datasets.warpbreaks().drop([0, 1, 2, 11, 29, 30, 49]).astype({"tension": str})
VOTERS = datasets.anes96()
TABLE = VOTERS.value_counts(["PID", "vote", "educ"]).reset_index()
MODELS = {
    "gaussian": GLM("breaks ~ tension * wool", LOOMS),
    "gamma": GLM("breaks ~ tension * wool", LOOMS, "gamma"),
    "logit": GLM("vote ~ selfLR * age + poly(educ, 2)", VOTERS.head(120), "bernoulli"),
    "probit": GLM("reached ~ age", datasets.menarche(), "binomial", "probit", trials="total"),
    "poisson": GLM("incidents ~ type + year", datasets.ships(), "poisson", exposure="service"),
    "ordinal": GLM("PID ~ vote * educ", TABLE, "ordinal", "logit", frequencies="count"),
    "categorical": GLM("PID ~ vote + educ", TABLE, "categorical", frequencies="count"),
}
every_family = pytest.mark.parametrize("family", EVERY_FAMILY)


@pytest.mark.parametrize("name", MODELS)
def test_against_car(name, uncorrected):
    fit, wanted = MODELS[name].max_likelihood(), R[name]
    found = fit.anova()
    assert list(found["df"]) == wanted["anova"]["df"]
    # car refits a nominal or ordinal model with the optimizer's default tolerance.
    room = 2e-3 if name in ("ordinal", "categorical") else 1e-7
    assert_allclose(found["statistic"], wanted["anova"]["statistic"], 1e-7, room)
    assert_allclose(found["p"], wanted["anova"]["p"], max(room, 1e-5))
    assert_allclose(fit.deviance, wanted["deviance"], 1e-7)


@pytest.mark.parametrize("name", ["gaussian", "gamma", "logit", "probit", "poisson"])
def test_profile_cov_and_r_squared_against_r(name, uncorrected):
    fit, wanted = MODELS[name].max_likelihood(), R[name]
    assert_allclose((fit.profile() - np.array(wanted["profile"])).div(fit.se, axis=0), 0, atol=1e-3)
    assert_allclose(fit.cov, wanted["cov"], 1e-5, 1e-10)
    assert_allclose(fit.r_squared, wanted["r_squared"], 1e-7)


def test_an_ordinal_profile_against_polr():
    fit = GLM("PID ~ vote + educ", TABLE, "ordinal", "logit", frequencies="count").max_likelihood()
    assert_allclose(
        (fit.profile() - np.array(R["ordinal"]["profile"])).div(fit.se, axis=0), 0, atol=2e-3
    )


def test_a_negative_binomial_refits_theta_and_is_tested_against_the_poisson_at_its_limit():
    wanted = R["negative_binomial"]
    fit = GLM("breaks ~ tension * wool", LOOMS, "negative_binomial").max_likelihood()
    assert_allclose(fit.anova()["statistic"], wanted["statistic"], 1e-6)
    smaller, larger = (
        GLM("breaks ~ tension + wool", LOOMS, family).max_likelihood()
        for family in ("poisson", "negative_binomial")
    )
    test = lr_test(smaller, larger)
    assert_allclose(test.statistic, wanted["against_poisson"], 1e-6)
    assert_allclose([test.df, test.p], [1, stats.chi2.sf(wanted["against_poisson"], 1) / 2], 1e-4)


@pytest.mark.parametrize("family", ["poisson", "negative_binomial", "zero_inflated_poisson"])
def test_at_a_profiles_end_the_test_is_just_significant(family):
    # For counts, an exposure of exp(b * x) is another way to hold the slope of x at b.
    data = simulated(family, n=40)
    fit = GLM("y ~ x + group", data, family).max_likelihood()
    for end in fit.profile(0.9).loc["x"]:
        held = GLM("y ~ group", data.assign(e=np.exp(end * data["x"])), family, exposure="e")
        assert_allclose(lr_test(held, fit).p, 0.1, 1e-4)


@every_family
def test_a_profile_is_close_to_walds_interval_with_many_rows(family):
    fit = model_of(family, simulated(family, n=1500)).max_likelihood()
    apart = fit.profile() - fit.table[["ci_low", "ci_high"]]
    assert apart.div(fit.table["se"], axis=0).abs().max(axis=None) < 0.15
    assert_allclose(np.diag(fit.cov), fit.table["se"] ** 2)


@every_family
def test_no_test_depends_on_the_coding_or_the_order(family):
    data = simulated(family, n=240).assign(h=np.resize(list("pqqrrr"), 240))
    wanted = model_of(family, data, "y ~ h * group + x").max_likelihood()
    formulas = ["y ~ C(h, Sum) * C(group, Treatment('b')) + x", "y ~ C(h, Helmert) * group + x"]
    if family != "ordinal":
        formulas.append("y ~ 0 + h * group + x")
    for formula in formulas:
        fit = model_of(family, data, formula).max_likelihood()
        assert_allclose(fit.anova(), wanted.anova(), 1e-5, 1e-7)
    backwards = model_of(family, data, "y ~ x + group * h").max_likelihood().anova()
    assert_allclose(backwards.iloc[[2, 1, 0, 3]], wanted.anova(), 1e-5, 1e-7)


def test_r_squared_is_measured_against_the_mean_without_an_intercept_too():
    fit = GLM("breaks ~ 0 + tension:wool", LOOMS).least_squares()
    assert_allclose(fit.r_squared, R["gaussian"]["r_squared"])
    with pytest.raises(GLMError, match="no agreed deviance"):
        _ = model_of("student_t").max_likelihood().r_squared


def test_separated_data_have_a_likelihood_ratio_test():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 0, 1, 1, 1]}
    test = lr_test(GLM("y ~ 1", data, "bernoulli"), GLM("y ~ x", data, "bernoulli"))
    assert_allclose(test.statistic, 12 * np.log(2), 1e-6)


@pytest.mark.parametrize(
    "smaller, larger",
    [
        (("y ~ x + group", "bernoulli"), ("y ~ x", "bernoulli")),
        (("y ~ x", "bernoulli"), ("y ~ x", "bernoulli")),
        (("y ~ x", "bernoulli"), ("y ~ size + group", "bernoulli")),
        (("y ~ x", "bernoulli"), ("y ~ 0 + x + size + I(x**2)", "bernoulli")),
        (("y ~ x", "bernoulli", "probit"), ("y ~ x + group", "bernoulli")),
        (("y ~ x", "poisson"), ("y ~ x + group", "bernoulli")),
    ],
)
def test_models_that_are_not_nested_are_refused(smaller, larger):
    data = simulated("bernoulli")
    fits = [GLM(formula, data, *rest).max_likelihood() for formula, *rest in (smaller, larger)]
    with pytest.raises(GLMError, match="not nested"):
        lr_test(*fits)


def test_nesting_is_about_what_the_columns_can_make():
    data = simulated("poisson").assign(x=lambda d: d["x"] + 1e5)
    line = GLM("y ~ x", data, "poisson", exposure="size")
    assert lr_test(line, GLM("y ~ 0 + group + poly(x, 2) + log(size)", data, "poisson")).df == 3
    with pytest.raises(GLMError, match="not nested"):
        lr_test(line, GLM("y ~ x + group", data, "poisson"))
    with pytest.raises(GLMError, match="different rows"):
        lr_test(line, GLM("y ~ x + group", data.tail(-1), "poisson", exposure="size"))


@every_family
def test_simulated_outcomes_can_be_refitted_and_intervals_cover(family):
    data = simulated(family, n=200)
    model, rng = model_of(family, data), np.random.default_rng(0)
    truth, new = model.max_likelihood(), data.head(50)
    first = truth.simulate(seed=1)
    refit = model.with_outcome(first).max_likelihood()
    assert_allclose(
        refit.table, model_of(family, data.assign(y=first)).max_likelihood().table, 1e-6
    )

    means, new_ys = [], []
    for _ in range(30):
        fit = model.with_outcome(truth.simulate(seed=rng)).max_likelihood()
        mu, found = np.ravel(truth.predict(new)), fit.predict(new, "confidence", 0.8)
        means.append(np.mean((found["low"] <= mu) & (mu <= found["high"])))
        if family != "categorical":
            y, found = truth.simulate(new, rng), fit.predict(new, "prediction", 0.8)
            new_ys.append(np.mean((found["low"] <= y) & (y <= found["high"])))
    assert 0.62 < np.mean(means) < 0.95  # the SE of this share is about 0.045
    if new_ys:
        assert 0.76 < np.mean(new_ys) < (0.84 if model.family.continuous else 1.001)


def test_a_prediction_interval_for_counts_against_simulation():
    fit = GLM("y ~ 1", {"y": [210, 190]}, "poisson").max_likelihood()
    rng = np.random.default_rng(0)
    y = rng.poisson(200 * np.exp(rng.normal(0, 1 / 20, 200_000)))
    found = fit.predict(interval="prediction").iloc[0]
    assert_allclose(found[["low", "high"]], np.quantile(y, [0.025, 0.975]), atol=1)


def test_simulated_levels_come_by_name_and_in_order():
    data = simulated("ordinal")
    data["y"] = pd.Categorical.from_codes(data["y"], ["low", "mid", "high"], ordered=True)
    model = model_of("ordinal", data)
    y = model.max_likelihood().simulate(seed=0)
    assert y.dtype == data["y"].dtype and model.with_outcome(y).levels == ["low", "mid", "high"]
    with pytest.raises(GLMError, match="one value for each"):
        model.with_outcome(y.head(10))


@pytest.mark.parametrize("family", ["bernoulli", "categorical", "ordinal"])
def test_a_new_outcome_in_plain_words_keeps_the_models_order(family):
    data = simulated(family)
    names = ["well", "ill", "dead"][: data["y"].max() + 1]
    data["y"] = pd.Categorical.from_codes(data["y"], names, ordered=True)
    model = model_of(family, data)
    for y in (list(data["y"]), data["y"].astype(str).astype("category")):
        assert_allclose(
            model.with_outcome(y).max_likelihood().coef, model_of(family).max_likelihood().coef
        )


@pytest.mark.parametrize("scale", [1e-15, 1e15])
def test_nesting_does_not_depend_on_units(scale):
    data = simulated("gaussian").assign(x=lambda d: d["x"] * scale)
    assert lr_test(GLM("y ~ x", data), GLM("y ~ x + group", data)).df == 1
    with pytest.raises(GLMError, match="not nested"):
        lr_test(GLM("y ~ x", data), GLM("y ~ size + group", data))
