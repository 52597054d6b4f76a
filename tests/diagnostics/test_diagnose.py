"""The verdicts of diagnose: each fault by its own name, and its numbers as R has them."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from glmlib import GLM, datasets, priors
from glmlib.diagnostics.cases import cooks_distance, surprise
from glmlib.diagnostics.peak import Peak
from glmlib.families import FAMILIES
from glmlib.families.base import LOG, Family
from tests.cases import EVERY_FAMILY, model_of, simulated
from tests.diagnostics.test_residuals import R

SCHOOL = "days ~ ethnicity + sex + form + learner"


def report_of(formula, data, family="gaussian", **options):
    model = GLM(formula, data, family, **options)
    return model.diagnose(model.max_likelihood())


def suspects(report):
    return list(report.index[report["suspect"]])


def with_slip(y, value):
    y[3] = value
    return y


def slopes_differ(rng, x, w):
    return rng.binomial(1, 0.7, len(x)) * (1 + rng.binomial(1, special.expit(2 * x)))


def nominal_curve(rng, x, w):
    return np.argmax(np.outer(x**2, [0, 1, -1]) + rng.gumbel(size=(len(x), 3)), axis=1)


FAULTS = {
    "wave": ("gaussian", lambda r, x, w: r.normal(np.sin(2 * x)), "curve in x"),
    "nominal curve": ("categorical", nominal_curve, "curve in x"),
    "strong curve": ("poisson", lambda r, x, w: r.poisson(np.exp(3 - x**2)), "curve in x"),
    "product": ("gaussian", lambda r, x, w: r.normal(x + w + x * w), "interactions"),
    "funnel": ("gaussian", lambda r, x, w: r.normal(x, np.exp(x / 2)), "spread"),
    "skew": ("gaussian", lambda r, x, w: x + r.exponential(size=len(x)), "shape"),
    "wide": ("poisson", lambda r, x, w: r.poisson(r.gamma(1, 10 * np.exp(x / 2))), "dispersion"),
    "narrow": ("poisson", lambda r, x, w: r.binomial(8, special.expit(x / 5)), "dispersion"),
    "zeros": ("poisson", lambda r, x, w: r.poisson(20, 200) * r.binomial(1, 0.85, 200), "zeros"),
    "truncated": ("poisson", lambda r, x, w: r.zipf(3.5, 200), "zeros"),
    "typo": ("poisson", lambda r, x, w: with_slip(r.poisson(3 + x), 80), "outliers"),
    "slopes": ("ordinal", slopes_differ, "same slopes"),
}
ALSO_TRUE = {"typo": {"influence"}, "truncated": {"dispersion", "outliers", "influence"}}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_passes_for_no_other(fault):
    family, outcome, row = FAULTS[fault]
    rng, alone = np.random.default_rng(0), 0
    for _ in range(10):
        x, w = rng.uniform(-1.7, 1.7, 200), rng.normal(size=200)
        found = suspects(report_of("y ~ x + w", {"y": outcome(rng, x, w), "x": x, "w": w}, family))
        alone += set(found) - ALSO_TRUE.get(fault, set()) == {row}
    assert alone >= 8


def test_a_slip_in_a_predictor_is_no_curve():
    data = simulated("gaussian").rename(index="case {}".format)
    data.loc["case 3", "x"] = 40
    report = report_of("y ~ x + group", data)
    assert "influence" in suspects(report) and "curve in x" not in suspects(report)
    assert "case 3" in report.loc["influence", "finding"]


def test_a_wrong_link_is_found_where_no_one_predictor_shows_it():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(size=(300, 8)), columns=list("abcdefgh"))
    data["y"] = rng.normal(np.exp(data.sum(axis=1) / 2), 1.5)
    assert "link" in suspects(report_of("y ~ a + b + c + d + e + f + g + h", data))


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_every_family_gets_a_readable_report(family):
    long_name = "a_predictor_with_a_name_that_goes_on_and_on"
    data = simulated(family).rename(columns={"x": long_name})
    model = model_of(family, data, f"y ~ {long_name} + group")
    report = model.diagnose(model.max_likelihood())
    assert isinstance(report, pd.DataFrame) and report["suspect"].dtype == bool
    assert max(map(len, str(report).splitlines())) <= 88
    for finding in report["finding"]:
        assert all(word in str(report) for word in finding.split())
        assert finding.split()[-1] in report._repr_html_()
    assert report.equals(model.diagnose(model.max_likelihood()))


@pytest.mark.parametrize("family", EVERY_FAMILY)
@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ group", "y ~ bs(x, df=4) * group"])
def test_any_formula_can_be_checked(family, formula):
    model = model_of(family, formula=formula)
    report = model.diagnose(model.max_likelihood())
    assert "outliers" in report.index and not report["finding"].str.contains("nan").any()


def test_parts_of_a_report_print_too():
    report = report_of(SCHOOL, datasets.school_absence(), "poisson")
    assert "sandwich standard errors." in str(report[report["suspect"]])
    assert str(report.iloc[:0]) == "(no rows)"
    assert "interactions" in str(report.T) and "dispersion" in report[["suspect"]]._repr_html_()


def test_no_verdict_depends_on_units_or_coding():
    jobs = datasets.prestige().dropna()
    recoded = jobs.assign(
        prestige=jobs["prestige"] * 1e-6,
        income=jobs["income"] * 1e3 + 1e9,
        type=jobs["type"].cat.reorder_categories(["wc", "bc", "prof"]),
    )
    expected = report_of("prestige ~ income + type", jobs)
    assert suspects(expected)
    assert expected.equals(report_of("prestige ~ 0 + income + type", recoded))


@pytest.mark.parametrize(
    ("formula", "data", "family"),
    [
        ("prestige ~ education + income", datasets.prestige, "gaussian"),
        ("low ~ smoker + premature_labours", datasets.birth_weight, "bernoulli"),
    ],
)
def test_the_advised_curve_mends_the_model(formula, data, family):
    report = report_of(formula, data(), family)
    (row,) = suspects(report)
    curves = re.findall(r"\w+\(.*?\)", report.loc[row, "advice"])
    assert curves
    for advised in curves:
        model = GLM(formula.replace(row.removeprefix("curve in "), advised), data(), family)
        result = model.max_likelihood() if family == "gaussian" else model.posterior(seed=1)
        assert row not in suspects(model.diagnose(result))


def test_leverage_cooks_distance_and_outliers_are_rs():
    peak = Peak(GLM("prestige ~ education + income", datasets.prestige()).spec)
    np.testing.assert_allclose(peak.leverage, R["gaussian"]["leverage"], atol=1e-6)
    np.testing.assert_allclose(cooks_distance(peak), R["gaussian"]["cook"], atol=1e-6)
    np.testing.assert_allclose(surprise(peak), R["gaussian"]["outlier_p"], atol=1e-6)
    peak = Peak(GLM(SCHOOL, datasets.school_absence(), "poisson").spec)
    np.testing.assert_allclose(peak.leverage, R["poisson"]["leverage"], atol=1e-6)
    np.testing.assert_allclose(cooks_distance(peak), R["poisson"]["cook"], atol=1e-5)


def test_the_mended_errors_that_the_chapter_takes_from_statsmodels_are_rs():
    glm = smf.glm(SCHOOL, datasets.school_absence(), family=sm.families.Poisson())
    np.testing.assert_allclose(glm.fit(scale="X2").bse, R["poisson"]["quasi_se"], rtol=1e-5)
    np.testing.assert_allclose(glm.fit(cov_type="HC0").bse, R["poisson"]["sandwich_se"], rtol=1e-5)
    ols = smf.ols("prestige ~ education + income", datasets.prestige())
    np.testing.assert_allclose(ols.fit(cov_type="HC3").bse, R["gaussian"]["hc3_se"])


def test_a_case_alone_in_its_group_is_not_suspect():
    data = simulated("gaussian")
    data.loc[0, ["group", "y"]] = "c", 50
    report = report_of("y ~ x + group", data)
    assert not {"outliers", "influence", "shape"} & set(suspects(report))
    assert report.loc["influence", "finding"] == "No single case steers the fit."


def test_separated_data_are_checked_through_their_posterior():
    model = GLM("y ~ x", {"y": [0] * 10 + [1] * 10, "x": np.arange(20.0)}, "bernoulli")
    report = model.diagnose(model.posterior(seed=1, draws=3000))
    assert "curve in x" in report.index and not suspects(report.drop("sampler"))


def test_a_posterior_is_checked_for_its_priors_and_its_sampler():
    data = simulated("poisson")
    model = model_of("poisson", data)
    post = model.posterior(seed=1)
    assert not {"priors", "sampler"} & set(suspects(model.diagnose(post)))
    post["sample_stats"]["diverging"].to_numpy()[0, :7] = True
    assert "7 of the draws diverged" in model.diagnose(post).loc["sampler", "finding"]

    stubborn = model_of("poisson", data, priors={"x": priors.Normal(0, 0.01)})
    assert "priors" in suspects(stubborn.diagnose(stubborn.posterior(seed=1)))


def test_a_family_added_later_is_checked_too():
    class Geometric(Family):
        name, links = "geometric", {"log": LOG}
        likelihood, pymc = "Geometric(mu)", "pm.NegativeBinomial(mu=mu, alpha=1)"

        def read_outcome(self, outcome, rows):
            return outcome.to_numpy(dtype=int), []

        def distribution(self, eta, params, rows):
            return stats.nbinom(1, special.expit(-eta))

    try:
        rng = np.random.default_rng(0)
        x = rng.normal(size=300)
        y = rng.geometric(special.expit(-1 - x**2 / 2)) - 1
        assert suspects(report_of("y ~ x", {"y": y, "x": x}, "geometric")) == ["curve in x"]
    finally:
        del FAMILIES["geometric"]
