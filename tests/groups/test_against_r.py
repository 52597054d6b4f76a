"""Groups and parameters' formulas, held to the values that tests/r/groups.R took from R."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GLM, compare, datasets, lr_test
from tools.pages import ROOT

pytest.importorskip("glmm")
R = json.loads((ROOT / "tests/r/groups.json").read_text())


def read(name):
    return pd.read_csv(ROOT / f"data/{name}.csv", keep_default_na=False)


SLEEP = read("sleepstudy").drop(range(2, 180, 7))
OATS = read("oats").drop([1, 16, 39])
MACHINES = read("machines").drop([0, 19])
HERDS, ABSENCE = read("cbpp"), read("school_absence")
TIMES = read("reaction_times").query("correct == 1 and item < 'd'")
ANSWERS = read("verbal_aggression").query("person <= 60")
CHOICES = "aggressive ~ mode + gender + (mode | person) + (1 | item)"
MODELS = {
    "growth": GLM("Reaction ~ Days + (Days | Subject)", SLEEP),
    "growth_ml": GLM("Reaction ~ Days + (1 + Days | Subject)", SLEEP),
    "spline": GLM("Reaction ~ (Days | Subject) + bs(Days, df=4)", SLEEP),
    "nested": GLM("crop_yield ~ variety * C(nitrogen) + (1 | block/variety)", OATS),
    "factor_slope": GLM("score ~ machine + (machine | worker)", MACHINES),
    "cell_slopes": GLM("score ~ machine + (0 + machine | worker)", MACHINES),
    "crossed": GLM("log(rt) ~ task * frequency + (frequency | subject) + (task | item)", TIMES),
    "binomial": GLM("cases ~ C(period) + (1 | herd)", HERDS, "binomial", trials="herd_size"),
    "poisson": GLM("cases ~ C(period) + (1 | herd)", HERDS, "poisson", exposure="herd_size"),
    "choices": GLM(CHOICES, ANSWERS, "bernoulli"),
    "gamma": GLM("Reaction ~ Days + (1 | Subject)", SLEEP, "gamma"),
    "negative_binomial": GLM("days ~ sex + (1 | form:ethnicity)", ABSENCE, "negative_binomial"),
    "beta": GLM("score / 100 ~ machine + (1 | worker)", MACHINES, "beta"),
    "one_slope": GLM("Reaction ~ Days + (0 + Days | Subject)", SLEEP),
    "ordinal": GLM(
        "rating ~ temperature + contact + (1 | judge)", read("wine"), "ordinal", "logit"
    ),
    "sigma": GLM(["Reaction ~ Days", "sigma ~ Days"], SLEEP),
    "sigma_in_groups": GLM(["Reaction ~ Days + (1 | Subject)", "sigma ~ Days"], SLEEP),
    "phi": GLM(["accuracy ~ dyslexia * iq", "phi ~ dyslexia + iq"], read("reading_skills"), "beta"),
    "theta": GLM(["days ~ sex + ethnicity", "theta ~ ethnicity"], ABSENCE, "negative_binomial"),
    "zero_share": GLM(
        ["articles ~ gender + mentor_articles", "zero_share ~ mentor_articles"],
        read("biochemists"),
        "zero_inflated_poisson",
    ),
}


@cache
def fit_of(name):
    return MODELS[name].max_likelihood(reml=name != "growth_ml")


@pytest.mark.parametrize("name", MODELS)
def test_estimates(name):
    fit, wanted = fit_of(name), R[name]
    assert_allclose((fit.coef - wanted["beta"]) / wanted["se"], 0, atol=0.01)
    assert_allclose(fit.se, wanted["se"], 0.01)
    # For the beta family, glmmTMB has Laplace's approximation, and we have quadrature.
    assert_allclose(fit.loglik, wanted["loglik"], atol=0.01 if name == "beta" else 1e-3)
    assert_allclose(fit.random["estimate"], wanted["random"], 0.005, 0.005)


@pytest.mark.parametrize(
    "name", ["growth", "growth_ml", "spline", "nested", "factor_slope", "cell_slopes", "crossed"]
)
def test_against_lmertest(name):
    fit, wanted = fit_of(name), R[name]
    assert fit.method == ("Maximum likelihood" if name == "growth_ml" else "REML")
    assert_allclose(fit.table["df"], wanted["df"], 0.005)
    assert_allclose(fit.params["sigma"], wanted["sigma"], 1e-4)
    assert_allclose(fit.predict().head(6), wanted["fitted"], 1e-4)
    assert_allclose(fit.aic, wanted["aic"], atol=2e-3)
    terms = fit.anova()
    if name in ("factor_slope", "cell_slopes"):  # undo Hotelling's correction for two slopes
        terms["df_residual"] += 1
        terms["statistic"] *= terms["df_residual"] / (terms["df_residual"] - 1)
    assert_allclose(terms["statistic"], wanted["f"], 2e-3)
    # For a term with several df, lmerTest's answer depends a little on the coding. Ours does not.
    room = np.where(terms["df"] == 1, 0.005, 0.05)
    assert (np.abs(terms["df_residual"] / wanted["df_residual"] - 1) < room).all()


@pytest.mark.parametrize("name", ["sigma", "sigma_in_groups", "phi", "theta", "zero_share"])
def test_a_parameters_coefficients(name):
    table, wanted = fit_of(name).parameter_table, np.array(R[name]["zi"] or R[name]["disp"])
    if name.startswith("sigma"):
        wanted /= 2  # this glmmTMB models the variance
    assert_allclose((table["estimate"] - wanted) / table["se"], 0, atol=0.01)


def test_a_balanced_factor_with_random_slopes_gets_hotellings_test():
    machines = datasets.machines()
    means = machines.pivot_table("score", "worker", "machine", observed=True).to_numpy()
    differences = np.diff(means)
    mean = differences.mean(axis=0)
    t_squared = 6 * mean @ np.linalg.solve(np.cov(differences.T), mean)
    terms = GLM("score ~ machine + (machine | worker)", machines).max_likelihood().anova()
    assert_allclose(terms.loc["machine"][:3], [2, 4, t_squared * 4 / (2 * 5)], 1e-3)


def test_likelihood_ratios():
    growth, wanted = fit_of("growth"), R["gains"]
    days = lr_test(GLM("Reaction ~ 1 + (Days | Subject)", SLEEP), growth)
    assert_allclose([days.statistic, days.p], [wanted["days"], growth.table.loc["Days", "p"]], 1e-4)
    slope = lr_test(GLM("Reaction ~ Days + (1 | Subject)", SLEEP).max_likelihood(), growth)
    p = stats.chi2.sf(wanted["slope"], [1, 2]).mean()
    assert_allclose([slope.statistic, slope.df, slope.p], [wanted["slope"], 2, p], 1e-3)
    assert_allclose(fit_of("choices").anova().loc["mode", "statistic"], wanted["mode"], 1e-3)
    assert_allclose(
        fit_of("ordinal").anova().loc["contact", "statistic"], R["ordinal"]["gain"], 1e-4
    )


def test_restricted_likelihoods_are_never_compared():
    table = compare(line=fit_of("growth"), spline=fit_of("spline"))
    assert_allclose(
        table.loc[["line", "spline"], "aic"], [R["growth"]["aic"], R["spline"]["aic"]], 1e-6
    )
    assert_allclose(table.loc["line", "loglik"], R["growth_ml"]["loglik"], 1e-6)


def test_against_emmeans():
    model = GLM("crop_yield ~ variety * C(nitrogen) + (1 | block/variety)", OATS)
    fit, wanted = model.max_likelihood(), R["emmeans"]
    assert_allclose(
        model.means(fit, "variety", weights="equal").drop(columns="df"), wanted["means"], 1e-3
    )
    assert_allclose(model.effects(fit, "variety", weights="equal"), wanted["effects"], 2e-3)
    typical = MODELS["binomial"].means(fit_of("binomial"), "period", groups="typical")
    assert_allclose(typical[["estimate", "se"]], wanted["typical"], 5e-3)


@pytest.mark.parametrize("name", R["population"])
def test_a_mean_over_the_population_allows_for_how_the_variances_err_with_beta(name):
    shouts = read("verbal_aggression").query("behaviour == 'shout'").eval("x = mode == 'do'")
    model = {
        "slopes": GLM("aggressive ~ x + (x | person)", shouts, "bernoulli"),
        "intercepts": GLM("aggressive ~ x + (1 | person)", shouts, "bernoulli"),
        "counts": GLM("cases ~ x + (1 | herd)", HERDS.eval("x = period > 1"), "poisson"),
    }[name]
    fit = model.max_likelihood()
    found = pd.concat([model.means(fit, "x"), model.effects(fit, "x")])
    assert_allclose(found[["estimate", "se"]], R["population"][name], 0.01)


def test_a_sigma_for_each_of_two_groups_is_welchs_test():
    scores = datasets.iq().iloc[45:75]
    fit = GLM(["score ~ group", "sigma ~ 0 + group"], scores).max_likelihood()
    groups = [rows["score"] for _, rows in scores.groupby("group")]
    welch = stats.ttest_ind(*groups[::-1], equal_var=False)
    found = fit.table.iloc[1]
    assert_allclose(found[["statistic", "p"]], [welch.statistic, welch.pvalue], 0.01)
    assert_allclose(found["df"], welch.df, 0.03)
    assert_allclose(np.exp(fit.parameter_table["estimate"]), [g.std(ddof=0) for g in groups], 1e-5)
