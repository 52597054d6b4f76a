"""diagnose, residuals and their plots, for mixed models."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import linalg

from glmlib import GLM, plots
from glmlib.diagnostics.formulas import untried_advice
from glmlib.diagnostics.grouped import GroupedPeak
from glmlib.diagnostics.groups import _possible_slopes, _test_slope
from glmlib.diagnostics.scatter import trends_in_size
from tests.diagnostics.test_diagnose import report_of, suspects
from tools.studies import diagnose_formulas as study

pytest.importorskip("glmm")
pytestmark = pytest.mark.filterwarnings("ignore:Singular fit")


def grouped(added, groups=40, rows_each=10, family="gaussian"):
    rng = np.random.default_rng(0)
    data = study.predictors(rng, groups, rows_each)
    return data.assign(y=study.mixed(family, "", added).outcome(rng, data))


@pytest.mark.parametrize(
    "fault",
    [
        *(f"gaussian, {fault}" for fault in ["curve", "interaction", "between"]),
        *["poisson, missed slope", "overdispersion", "extra zeros", "skew", "outlier", "odd group"],
    ],
)
def test_a_planted_fault_is_named(fault):
    assert study.counts(fault, 50, runs=3)["named"] >= 2


def test_right_models_are_left_alone():
    names = [f"{f}, {d}" for f in ["gaussian", "bernoulli", "poisson"] for d in ["pairs", "slopes"]]
    total = pd.DataFrame([study.counts(name, 12, runs=6) for name in names]).sum()
    assert total["suspect"] <= total["runs"] / 10


def test_leverage_is_that_of_the_mixed_model_equations():
    data = grouped("level + slope + of_item", 8, 6).drop([0, 7, 8])
    peak = GroupedPeak.fitted(GLM("y ~ x + (x | subject) + (1 | item)", data).spec)
    (a, b, c), (of_item,) = peak.params["cov_1"], peak.params["cov_2"]
    Z, same = peak.spec.rows.Z, lambda name: np.equal.outer(*[data[name].to_numpy()] * 2)
    noise = peak.params["sigma"] ** 2
    V = same("subject") * (Z[:, :2] @ [[a, b], [b, c]] @ Z[:, :2].T) + same("item") * of_item
    contrasts = linalg.null_space(peak.spec.rows.X.T)
    V = contrasts.T @ (V + noise * np.eye(len(data))) @ contrasts
    left = noise * np.diag(contrasts @ np.linalg.solve(V, contrasts.T))
    np.testing.assert_allclose((1 - peak.shrinkage) * (1 - peak.leverage), left, rtol=1e-6)


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_residuals_are_not_shrunk(family):
    data = grouped("1.5 * level", 600, 2, family)
    model = GLM("y ~ x + (1 | subject)", data, family)
    z = model.residuals(model.max_likelihood(), seed=1)
    assert abs(z.mean()) < 0.1 and z.std() == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize(
    ("term", "added", "bracket"),
    [
        ("`my x`", "2 * slope", "(`my x` | subject)"),
        ("bs(x, df=4)", "2 * slope", "(x | subject)"),
        ("half", "3 * level * (item % 2 - 0.5)", "(half | subject)"),
    ],
)
def test_the_printed_bracket_mends_the_model(term, added, bracket):
    data = grouped(f"level + {added}").eval("half = item % 2 == 0")
    data["my x"] = data["x"]
    advice = report_of(f"y ~ {term} + (1 | subject)", data).loc["random slopes", "advice"]
    assert advice == f"Write the bracket of subject as {bracket}."
    assert "random slopes" not in suspects(report_of(f"y ~ {term} + {bracket}", data))


@pytest.mark.parametrize("present", ["x", "poly(x, 2)", "x + I(x**2)"])
def test_a_spline_takes_the_place_of_a_simpler_curve_in_the_bracket(present):
    data = grouped("level + slope", rows_each=20)
    bends = np.random.default_rng(1).normal(0, 2, 40)[data["subject"]]
    data["y"] += bends * np.sin(2 * data["x"])
    report = report_of(f"y ~ bs(x, df=4) + ({present} | subject)", data)
    advice = report.loc["random slopes", "advice"]
    assert advice == "Write the bracket of subject as (bs(x, df=4) | subject)."


def test_no_slope_is_advised_that_the_rows_cannot_show():
    data = grouped("level + 2 * slope", rows_each=2)
    assert "random slopes" not in report_of("y ~ x + arm + (1 | subject)", data).index


@pytest.mark.parametrize("name", ["x", "high"])
def test_the_printed_line_of_pandas_mends_the_model(name):
    data = grouped("level + 3 * mean_x")
    data["high"] = np.where(data["x"] > 0, "yes", "no")
    report = report_of(f"y ~ {name} + (1 | subject)", data)
    exec(re.search(r"data\[.*", report.loc["within and between", "advice"]).group())
    mended = report_of(f"y ~ {name} + {name}_mean + (1 | subject)", data)
    assert "within and between" not in mended.index


def test_a_singular_fit_is_reported_but_no_suspect():
    data = grouped("0")
    data["y"] -= data.groupby("subject")["y"].transform("mean")
    report = report_of("y ~ 1 + (1 | subject)", data)
    assert not report.loc["singular fit", "suspect"]


def test_the_odd_group_is_named():
    data = grouped("level + 8 * (subject == 5)")
    data["subject"] = "s" + data["subject"].astype(str)
    assert "Group s5 of" in report_of("y ~ x + (1 | subject)", data).loc["odd group", "finding"]


def test_no_verdict_depends_on_units():
    data = grouped("level + 2 * slope + x**2")
    expected = report_of("y ~ x + (1 | subject)", data)
    assert suspects(expected) == ["curve in x", "random slopes"]
    recoded = data.assign(x=data["x"] * 1e3 - 1e6, y=data["y"] * 1e-6)
    assert expected.equals(report_of("y ~ x + (1 | subject)", recoded))


@pytest.mark.parametrize("link", ["probit", "cloglog"])
def test_a_family_to_compare_with_comes_with_a_link_that_it_has(link):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": np.repeat(np.arange(20), 6), "x": rng.normal(size=120), "n": 30})
    data["y"] = rng.binomial(30, rng.beta(2, 4, 120))
    report = report_of("y ~ x + (1 | g)", data, "binomial", link=link, trials="n")
    assert "family='beta_binomial' and link='logit'" in report.loc["dispersion", "advice"]


def test_a_model_with_only_a_posterior_is_checked_from_its_draws():
    data = grouped("level + slope + x**2", 15, family="student_t")
    model = GLM("y ~ x + (x | subject)", data, "student_t")
    post = model.posterior(seed=1)
    report = model.diagnose(post)
    assert suspects(report.drop("sampler")) == ["curve in x"]
    assert {"left out", "priors"} <= set(report.index)
    labels = [ax.get_xlabel() for ax in plots.diagnostics(model, post)]
    assert labels == ["Normal quantile", "Predicted y", "x", "Normal quantile,\nby subject"]
    plt.close()


def test_a_mixed_model_is_not_sent_to_the_sandwich():
    data = grouped("level", 60)
    data["y"] += np.random.default_rng(1).normal(0, np.exp(0.6 * data["x"]))
    model = GLM("y ~ x + (1 | subject)", data)
    report = model.diagnose(model.max_likelihood())
    assert report.loc["spread", "suspect"]
    assert not report["advice"].str.contains("standard errors").any()


def test_a_slope_that_only_the_posterior_can_fit_is_advised_with_it():
    data = grouped("level + 2 * slope")
    data["y"] = np.digitize(data["y"], [-1, 0, 1])
    model = GLM("y ~ x + (1 | subject)", data, "ordinal")
    advice = model.diagnose(model.max_likelihood()).loc["random slopes", "advice"]
    assert "(x | subject)" in advice and "posterior()" in advice


def p_of_slope(data, family):
    peak = GroupedPeak.fitted(GLM("y ~ x + kind + (1 | subject)", data, family).spec)
    (slope,) = [slope for slope in _possible_slopes(peak) if slope.terms == ["kind"]]
    return _test_slope(peak, slope)[0]


@pytest.mark.parametrize("family", ["gaussian", "gamma", "negative_binomial", "ordinal"])
def test_the_test_of_a_slope_depends_on_neither_the_rows_nor_the_levels_order(family):
    data = grouped("level + slope", 20, family=family)
    data["kind"] = pd.cut(data["x"], [-9, -0.5, 0.3, 9], labels=[*"pqr"]).astype(str)
    shuffled = data.sample(frac=1, random_state=0)
    renamed = data.assign(kind=data["kind"].replace({"p": "z"}))
    p = p_of_slope(data, family)
    assert p < 0.5
    assert [p_of_slope(shuffled, family), p_of_slope(renamed, family)] == pytest.approx(
        [p, p], 1e-3
    )


def test_advice_on_the_spread_names_a_formula_once_and_a_floor():
    data = grouped("level + slope", 60)
    data["y"] = np.maximum(data["y"], 0)
    advice = report_of("y ~ x + (x | subject)", data).loc["spread", "advice"]
    assert '"sigma ~ x"' in advice and f"{(data['y'] == 0).mean():.0%} of the cases" in advice

    peak = GroupedPeak.fitted(GLM(["y ~ x + (1 | subject)", "sigma ~ x"], data).spec)
    assert untried_advice(peak, "sigma", trends_in_size(peak)) == ""
