"""Frequentist fits against R, and against the lecture's printed numbers."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import optimize, stats

from glmlib import GLM, GLMError, climbing, compare, datasets
from tests.cases import R, model_of, simulated

MURDER, ANES = datasets.murder_rates(), datasets.anes96()
WARPBREAKS = datasets.warpbreaks().astype({"tension": str})  # alphabetical, as R read it


def assert_matches(fit, case, rtol):
    assert list(fit.coef.index) == case["names_formulaic"]
    assert_allclose(fit.coef.T, case["coefficients"], rtol)
    assert_allclose(fit.se.T, case["se"], rtol)
    assert (fit.n, fit.n_parameters) == (case["n"], case["n_parameters"])
    assert_allclose(
        [fit.loglik, fit.aic, fit.bic], [case[k] for k in ("logLik", "AIC", "BIC")], 1e-8
    )


@pytest.mark.parametrize("method", ["least_squares", "max_likelihood"])
@pytest.mark.parametrize(
    "name",
    ["murder_intercept", "murder_low_income", "murder_two", "murder_three", "plantgrowth_anova"],
)
def test_gaussian(name, method):
    case = R[name]
    model = GLM(case["formula"], MURDER if "murder" in name else datasets.plant_growth())
    fit = getattr(model, method)()
    assert_matches(fit, case, 1e-8)
    expected = [case[key] for key in ("t", "p", "ci_lower", "ci_upper")]
    assert_allclose(fit.table[["statistic", "p", "ci_low", "ci_high"]].T, expected, 1e-7)
    assert_allclose(fit.params["sigma"], case["sigma" if method == "least_squares" else "sigma_ml"])
    residuals = model.y - fit.predict()
    assert_allclose(residuals.quantile(np.linspace(0, 1, 5)), case["deviance_residual_quantiles"])
    assert_allclose(fit.deviance, case["deviance"])
    if wanted := case.get("prediction"):
        for interval in ("confidence", "prediction"):
            found = fit.predict(pd.DataFrame([wanted["at"]]), interval).iloc[0]
            assert_allclose(found, [wanted["fit"], *wanted[interval]])


@pytest.mark.parametrize(
    "name, data, family, link",
    [
        ("anes_logit", ANES, "bernoulli", None),
        ("anes_probit", ANES, "bernoulli", "probit"),
        ("warpbreaks_poisson", WARPBREAKS, "poisson", None),
        ("warpbreaks_negbin", WARPBREAKS, "negative_binomial", None),
    ],
)
def test_binary_and_counts(name, data, family, link, uncorrected):
    case = R[name]
    model = GLM(case["formula"], data, family, link)
    fit = model.max_likelihood()
    assert_matches(fit, case, 1e-7)
    expected = [case[key] for key in ("z", "p", "wald_ci_lower", "wald_ci_upper")]
    assert_allclose(fit.table[["statistic", "p", "ci_low", "ci_high"]].T, expected, 1e-5)
    mu, theta = fit.predict(), fit.params.get("theta", np.inf)
    variance = mu * (1 - mu) if family == "bernoulli" else mu + mu**2 / theta
    assert_allclose(((model.y - mu) ** 2 / variance).sum(), case["pearson_chi2"], 1e-6)
    assert_allclose(fit.deviance, case["deviance"], 1e-6)
    assert_allclose(fit.r_squared, 1 - case["deviance"] / case["null_deviance"], 1e-6)
    if "theta" in case:
        assert_allclose([theta, fit.params_se["theta"]], [case["theta"], case["theta_se"]], 1e-5)


def test_categorical():
    case = R["anes_multinomial"]
    fit = GLM(case["formula"], ANES, "categorical").max_likelihood()
    assert_matches(fit, case, 1e-6)
    assert list(fit.coef.columns) == [1, 2, 3, 4, 5, 6]
    assert_allclose(fit.predict(ANES.head(1)).iloc[0], case["fitted_first_row"], 1e-6)
    assert_allclose(fit.table.loc[(6, "age"), "se"], case["se"][5][2], 1e-6)


def test_ordinal():
    case = R["anes_ordinal_probit"]
    fit = GLM(case["formula"], ANES, "ordinal").max_likelihood()
    assert_matches(fit, case, 1e-5)
    assert list(fit.params["thresholds"].index) == case["threshold_names"]
    assert_allclose(fit.params["thresholds"], case["thresholds"], 1e-5)
    assert_allclose(fit.params_se["thresholds"], case["threshold_se"], 1e-5)
    assert_allclose(fit.predict(ANES.head(1)).iloc[0], case["fitted_first_row"], 1e-5)


@pytest.mark.parametrize("link", ["logit", "probit"])
def test_two_ordered_levels_are_a_binary_outcome(link):
    binary, ordinal = (
        GLM("vote ~ selfLR", ANES, f, link).max_likelihood() for f in ("bernoulli", "ordinal")
    )
    assert_allclose([-ordinal.params["thresholds"].iloc[0], *ordinal.coef], binary.coef, 1e-5)


@pytest.mark.parametrize("family", ["categorical", "ordinal"])
def test_without_predictors_the_levels_get_their_shares(family):
    fit = GLM("PID ~ 1", ANES, family).max_likelihood()
    assert_allclose(fit.predict().iloc[0], ANES["PID"].value_counts(True).sort_index(), 1e-5)
    assert "AIC" in repr(fit)


def test_binomial_is_bernoulli_with_the_trials_written_out():
    data = simulated("binomial")
    trials = data.loc[data.index.repeat(data["size"])]
    trials["y"] = trials.groupby(level=0).cumcount() < trials["y"]
    grouped, long = model_of("binomial", data).max_likelihood(), model_of("bernoulli", trials)
    assert_allclose(grouped.table, long.max_likelihood().table, 1e-6)
    assert_allclose(
        grouped.loglik, stats.binom.logpmf(data.y, data["size"], grouped.predict()).sum()
    )
    assert len(grouped.predict({"x": [1], "group": ["a"]})) == 1  # a probability needs no trials


def test_exposure_against_statsmodels():
    data, new = simulated("negative_binomial"), pd.DataFrame({"x": [2], "group": "b", "size": 10})
    theirs = smf.glm(
        "y ~ x + group", data, family=sm.families.Poisson(), exposure=data["size"]
    ).fit()
    ours = model_of("poisson", data).max_likelihood()
    assert_allclose(ours.coef, theirs.params[ours.coef.index], 1e-7)
    wanted = theirs.get_prediction(new, exposure=new["size"]).summary_frame()
    assert_allclose(ours.predict(new, "confidence"), wanted.drop(columns="mean_se"), 1e-6)

    theirs = smf.negativebinomial("y ~ x + group", data, exposure=data["size"]).fit(
        disp=0, gtol=1e-9
    )
    ours = model_of("negative_binomial", data).max_likelihood()
    assert_allclose(ours.coef, theirs.params[ours.coef.index], 1e-5)
    assert_allclose(1 / ours.params["theta"], theirs.params["alpha"], 1e-5)


def test_student_t():
    case, fit = R["iq_student_t"], GLM("score ~ group", datasets.iq(), "student_t").max_likelihood()
    assert_allclose([*fit.coef, *fit.params.values()], case["estimates"], 1e-5)
    assert_allclose([*fit.se, *fit.params_se.values()], case["se"], 1e-5)
    assert_allclose(fit.loglik, case["logLik"])


def test_student_t_against_scipy():
    y = datasets.iq()["score"]
    fit = GLM("y ~ 1", {"y": y}, "student_t").max_likelihood()
    theirs = stats.t.fit(y, 5, loc=100, scale=15)  # from its default start, SciPy stops short
    assert_allclose([fit.params["nu"], *fit.coef, fit.params["sigma"]], theirs, 1e-4)
    assert fit.loglik >= stats.t.logpdf(y, *stats.t.fit(y)).sum() - 1e-6


@pytest.mark.parametrize("test", ["one_sample", "pooled"])
def test_t_tests_are_regressions(test):
    iq = datasets.iq()
    drug = iq[iq["group"] == "Smart Drug"]
    model = GLM("I(score - 100) ~ 1", drug) if test == "one_sample" else GLM("score ~ group", iq)
    row, case = model.least_squares().table.iloc[-1], R[f"iq_t_{test}_two_sided"]
    shift = 100 * (test == "one_sample")
    found = [row.statistic, row.p, row.se, row.ci_low + shift, row.ci_high + shift]
    assert_allclose(found, [case[key] for key in ("t", "p", "se", "ci_lower", "ci_upper")])
    assert_allclose(row.p / 2, R[f"iq_t_{test}_greater"]["p"])


@pytest.mark.parametrize("side", ["two_sided", "greater"])
def test_welch_on_the_stand_in(side):
    placebo, drug = (scores for _, scores in datasets.iq().groupby("group")["score"])
    found = stats.ttest_ind(drug, placebo, equal_var=False, alternative=side.replace("_", "-"))
    case = R[f"iq_t_welch_{side}"]
    assert_allclose([found.statistic, found.df, found.pvalue], [case["t"], case["df"], case["p"]])


def test_the_lectures_glm_summary_and_aic():
    model = GLM("murder_rate ~ low_income", MURDER)
    fit, flat = model.max_likelihood(), GLM("murder_rate ~ 1", MURDER).max_likelihood()
    printed = [[-29.901, 7.789, -3.839], [2.559, 0.390, 6.562]]
    assert_allclose(fit.table[["estimate", "se", "statistic"]], printed, atol=5e-4)
    assert [f"{p:.2g}" for p in fit.table["p"]] == ["0.0012", "3.6e-06"]
    quantiles = (model.y - fit.predict()).quantile(np.linspace(0, 1, 5))
    assert_allclose(quantiles, [-9.1663, -2.5613, -0.9552, 2.8887, 12.3475], atol=5e-5)
    assert round(model.least_squares().params["sigma"] ** 2, 5) == 30.38125
    assert [round(20 * f.params["sigma"] ** 2, 2) for f in (flat, fit)] == [1855.20, 546.86]
    table = compare(flat, fit)
    assert list(table["aic"].round(4)) == [128.9268, 151.3579]
    assert list(table["n_parameters"]) == [3, 2]


def test_the_lectures_optimizer_results_are_ours_to_its_optimizers_tolerance():
    fit = GLM("murder_rate ~ low_income", MURDER).max_likelihood()
    assert_allclose(fit.coef, [-29.905188, 2.559588], 2e-4)
    assert_allclose([*fit.coef, fit.params["sigma"]], [-29.901445, 2.559601, 5.234126], 1e-3)


@pytest.mark.parametrize("row, typo", [(9, 143), (2, 263), (0, 165), (19, 1.69)])
def test_student_t_finds_the_higher_of_two_peaks(row, typo):
    data = MURDER.assign(low_income=MURDER["low_income"].where(MURDER.index != row, typo))
    x, y = data["low_income"].to_numpy(), data["murder_rate"].to_numpy()

    def nll(p):
        return -stats.t.logpdf(y, np.exp(p[3]), p[0] + p[1] * x, np.exp(p[2])).sum()

    peaks = [optimize.minimize(nll, start) for start in ([-30, 2.5, 1, 0], [20, 0, 2, 1])]
    best, model = min(peaks, key=lambda peak: peak.fun), GLM("y ~ x", {"x": x, "y": y}, "student_t")
    if best.x[3] > np.log(500):
        assert model.max_likelihood().params["nu"] == np.inf
    else:
        assert_allclose(model.max_likelihood().loglik, -best.fun, atol=1e-4)


@pytest.mark.parametrize(
    "family, simpler, name, y",
    [
        ("student_t", "gaussian", "nu", np.arange(60) % 7),
        ("negative_binomial", "poisson", "theta", 4 + np.arange(60) % 3),
    ],
)
def test_at_its_limit_a_family_gives_the_simpler_ones_result(family, simpler, name, y):
    data = pd.DataFrame({"x": np.linspace(0, 1, 60), "y": y})
    fit = GLM("y ~ x", data, family).max_likelihood()
    noise = sm.families.Gaussian() if simpler == "gaussian" else sm.families.Poisson()
    theirs = smf.glm("y ~ x", data, family=noise).fit(tol=1e-12)
    assert_allclose([fit.coef, fit.se], [theirs.params, theirs.bse], 1e-6)
    assert_allclose(fit.loglik, theirs.llf)
    assert fit.params[name] == np.inf and np.isnan(fit.params_se[name])
    assert f"{name} = inf (at its limit" in repr(fit)
    assert np.isfinite(fit.predict(data.head(), "prediction")).all(axis=None)
    assert np.isfinite(fit.simulate(seed=0)).all()


def test_student_t_fits_every_clean_normal_sample():
    rng, at_limit = np.random.default_rng(0), 0
    for _ in range(40):
        data = pd.DataFrame(rng.normal(size=(50, 2)), columns=["x", "y"])
        fit = GLM("y ~ x", data, "student_t").max_likelihood()
        assert fit.loglik > smf.ols("y ~ x", data).fit().llf - 1e-8
        at_limit += fit.params["nu"] == np.inf
    assert 10 < at_limit < 38


def test_a_likelihood_without_a_top_is_no_result():
    with pytest.raises(GLMError, match="not converged"):  # sigma shrinks to 0 around the ties
        GLM("y ~ 1", {"y": [5.0] * 30 + [1, 9, 20]}, "student_t").max_likelihood()


def test_a_climb_that_stops_early_or_on_a_saddle_is_caught(monkeypatch):
    saddle = np.diag([-1.0, 1.0])
    summit = climbing.climb(
        lambda z: z @ saddle @ z / 2, lambda z: (saddle @ z, saddle), np.zeros(2)
    )
    assert not summit.arrived
    monkeypatch.setattr(climbing, "MOST_STEPS", 2)
    with pytest.raises(GLMError, match="not converged"):
        model_of("poisson").max_likelihood()


def test_the_complementary_log_log_link():
    girls = datasets.menarche().assign(not_yet=lambda d: d["total"] - d["reached"])
    family = sm.families.Binomial(sm.families.links.CLogLog())
    theirs = smf.glm("reached + not_yet ~ age", girls, family=family).fit(tol=1e-13)
    fit = GLM("reached ~ age", girls, "binomial", "cloglog", trials="total").max_likelihood()
    assert_allclose([fit.coef, fit.se], [theirs.params, theirs.bse], 1e-6)
    assert_allclose([fit.loglik, fit.deviance], [theirs.llf, theirs.deviance])
    assert list(fit.predict({"age": [-1e4, 1e4]})) == [0, 1]
