"""Fits with groups: against sums done by hand, and against what must not change them."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

from glmlib import GLM, GLMError, GLMWarning, bayes_factor, datasets, load, lr_test, plots, save
from glmlib.frequentist import engine
from tests.cases import EVERY_FAMILY
from tests.groups.cases import model_of, study

BY_LIKELIHOOD = [family for family in EVERY_FAMILY if family != "categorical"]
SLEEP = datasets.sleepstudy()
needs_glmm = pytest.mark.skipif(not engine.IS_INSTALLED, reason="glmm has no wheel here")


@pytest.mark.parametrize("family", BY_LIKELIHOOD)
def test_every_call_works_and_finds_the_truth(family, tmp_path):
    data = study(family)
    model = model_of(family, data)
    fit = model.max_likelihood()
    truth = 0.4 / np.arange(12).std()
    assert abs(fit.coef["time"] - truth) < 4 * fit.se["time"]
    assert 0.3 < fit.random.loc[("subject", "sd(Intercept)"), "estimate"] < 1.5
    assert round(fit.table.loc["arm[T.b]", "df"]) == 12 and fit.table.loc["time", "df"] > 100

    effect = model.effects(fit, "arm").iloc[-1]
    assert_allclose(effect[["df", "p"]], fit.table.loc["arm[T.b]", ["df", "p"]], 1e-3)
    population = fit.predict(data.drop(columns="subject").assign(arm="b")).to_numpy()
    assert_allclose(
        np.ravel(population.mean(axis=0)), np.ravel(model.means(fit, "arm").loc["b", "estimate"])
    )
    for interval in "confidence", "prediction":
        ends = fit.predict(data.head(3), interval)
        assert (ends["low"] <= ends["high"]).all()
    assert len(fit.simulate(seed=1)) == len(data)

    save(fit, tmp_path / "fit.json")
    for again in load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(fit)):
        assert_allclose(again.table, fit.table, 1e-6)


@pytest.mark.parametrize("family, noise", [("student_t", stats.t), ("zero_inflated_poisson", None)])
def test_the_likelihood_is_the_integral(family, noise):
    data = study(family, subjects=8, rows=10)
    fit = model_of(family, data, "y ~ time + (1 | subject)").max_likelihood()
    sd, params = fit.random["estimate"].iloc[0], fit.params

    def joint(u, rows):
        eta = fit.coef["Intercept"] + fit.coef["time"] * rows["time"].to_numpy() + u
        if noise:
            each = noise.pdf(rows["y"], params["nu"], eta, params["sigma"])
        else:
            counted = (1 - params["zero_share"]) * stats.poisson.pmf(rows["y"], np.exp(eta))
            each = counted + params["zero_share"] * (rows["y"].to_numpy() == 0)
        return np.prod(each) * stats.norm.pdf(u, 0, sd)

    u = np.linspace(-5, 5, 201)
    areas = [
        integrate.simpson([joint(v, rows) for v in u], x=u) for _, rows in data.groupby("subject")
    ]
    assert_allclose(fit.loglik, np.log(areas).sum(), atol=1e-3)


@needs_glmm
@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_without_glmm_one_random_intercept_still_works(family, monkeypatch):
    model = model_of(family, study(family))
    wanted = model.max_likelihood(reml=False)
    monkeypatch.setattr(engine, "IS_INSTALLED", False)
    found = model.max_likelihood()
    assert_allclose([found.coef, found.se], [wanted.coef, wanted.se], 0.01)
    assert_allclose(found.random_effects["subject"], wanted.random_effects["subject"], atol=0.01)
    with pytest.raises(GLMError, match="glmm is not installed.*posterior"):
        model_of(family, study(family), "y ~ time + (time | subject)").max_likelihood()


@needs_glmm
@pytest.mark.parametrize("family", ["gaussian", "bernoulli", "poisson"])
def test_no_conclusion_depends_on_units_origin_labels_or_order(family):
    data = study(family, seed=2, subjects=18, rows=20, slope_sd=0.6)
    data["arm"] = data["subject"].map(lambda name: "abc"[int(name[1:]) % 3])

    def conclusions(table, formula="y ~ time * arm + (time | subject)"):
        model = model_of(family, table, formula)
        fit = model.max_likelihood()
        effects = [model.effects(fit, name)["p"] for name in ("time", "arm")]
        return np.sort(np.concatenate([fit.anova()["p"], *effects]))

    wanted = conclusions(data)
    for other in [
        data.sample(frac=1, random_state=0),
        data.assign(time=5e3 - data["time"] / 60),
        data.assign(arm=data["arm"].map({"a": "z", "b": "x", "c": "y"})),
        data.assign(subject=-data["subject"].str[1:].astype(int)),
    ]:
        assert_allclose(conclusions(other), wanted, 0.01)
    assert_allclose(
        conclusions(data, "y ~ (scale(time) | subject) + C(arm, Sum) * time"), wanted, 0.01
    )


@needs_glmm
def test_a_mean_over_the_population_of_groups():
    model = model_of("bernoulli", study("bernoulli", 1, 30, 20, 0.7), "y ~ time + (time | subject)")
    fit = model.max_likelihood()
    sd_0, sd_1, r = fit.random["estimate"]
    sd = np.sqrt(sd_0**2 + 2 * 30 * r * sd_0 * sd_1 + 30**2 * sd_1**2)
    eta = fit.coef @ [1, 30]
    wanted = {
        "typical": special.expit(eta),
        "population": stats.norm(eta, sd).expect(special.expit),
    }
    for groups, mean in wanted.items():
        table = model.means(fit, "time", at={"time": 30}, groups=groups)
        assert_allclose(table["estimate"], mean, 1e-5)
        assert groups in str(table)
    new = {"time": [30, 30], "subject": ["nobody", "s00"]}
    own = special.expit(eta + fit.random_effects["subject"].loc["s00"] @ [1, 30])
    assert_allclose(fit.predict(new), [wanted["population"], own], 1e-5)


@needs_glmm
@pytest.mark.filterwarnings("ignore:Singular")
def test_simulated_groups_are_new_and_intervals_cover():
    model = GLM("Reaction ~ Days + (Days | Subject)", SLEEP)
    truth, rng = model.max_likelihood(), np.random.default_rng(0)
    last_day = np.array([truth.simulate(seed=rng)[SLEEP["Days"] == 9] for _ in range(300)])
    sd_0, sd_1, r = truth.random["estimate"]
    sd = np.sqrt(sd_0**2 + 18 * r * sd_0 * sd_1 + 81 * sd_1**2 + truth.params["sigma"] ** 2)
    assert_allclose(last_day.std(axis=0).mean(), sd, 0.04)  # its own SE is 1%

    own, new = [], []
    subject, days = SLEEP["Subject"].astype("category").cat.codes, SLEEP["Days"]
    for _ in range(60):
        mu = 250 + rng.normal(0, 25, 18)[subject] + (10 + rng.normal(0, 6, 18)[subject]) * days
        fit = model.with_outcome(rng.normal(mu, 25)).max_likelihood()
        ends = fit.predict(interval="confidence")
        own.append(np.mean((ends["low"] < mu) & (mu < ends["high"])))
        low, high = fit.predict({"Days": [9]}, "prediction").iloc[0][["low", "high"]]
        new.append(np.diff(stats.norm.cdf([low, high], 340, np.sqrt(25**2 + 54**2 + 25**2))))
    assert 0.93 < np.mean(own) < 0.98 and 0.93 < np.mean(new) < 0.98


@needs_glmm
def test_a_profile_ends_where_the_test_just_rejects():
    data = study("poisson")
    fit = model_of("poisson", data).max_likelihood()
    for end in fit.profile(0.9).loc["time"]:
        table = data.assign(e=np.exp(end * data["time"]))
        held = GLM("y ~ arm + (1 | subject)", table, "poisson", exposure="e")
        assert_allclose(lr_test(held, fit).p, 0.1, 1e-3)


@needs_glmm
def test_frequencies_are_rows():
    data = study("bernoulli").assign(time=lambda d: d["time"] > 25)
    counted = data.value_counts().reset_index()
    one, other = model_of("bernoulli", data), model_of("bernoulli", counted, frequencies="count")
    assert_allclose(other.max_likelihood().table, one.max_likelihood().table, 1e-3)


@pytest.mark.parametrize("family", ["gaussian", "ordinal"])
def test_a_singular_fit_says_so(family):
    data = study(family, subjects=6).assign(y=np.tile([0, 1, 2, 3, 1, 2, 0, 2, 3, 1, 3, 0], 6))
    with pytest.warns(GLMWarning, match="Singular fit"):
        fit = model_of(family, data, "y ~ time + (1 | subject)").max_likelihood()
    assert fit.singular and "Singular" in str(fit) and fit.random["estimate"].item() == 0
    assert_allclose(fit.coef, GLM("y ~ time", data, family).max_likelihood().coef, 1e-5)
    assert fit.model.effects(fit, "time")["p"].notna().all() and len(
        fit.predict(interval="confidence")
    )


@pytest.mark.parametrize(
    "random, family, message",
    [
        ("(1 | arm/subject)", "gaussian", "already give each group of 'arm'"),
        ("(1 | half)", "gaussian", "Too few groups.*C\\(half\\)"),
        ("(1 | subject) + (time | subject)", "gaussian", "the same effect"),
        ("(1 | y)", "poisson", "not the outcome"),
        ("(1 | subject:time)", "gaussian", "has one row"),
        ("(1 | subject:time)", "bernoulli", "has one row"),
        ("(arm | subject)", "gaussian", "'arm\\[T.b\\]' does not vary within"),
        ("(time + arm | subject)", "poisson", "'arm\\[T.b\\]' does not vary within"),
        ("(C(time) | subject)", "gaussian", "no more rows|more rows than"),
        ("(time | subject)", "ordinal", "in the ordinal family.*Use posterior"),
        ("(time || subject)", "gaussian", "uncorrelated.*Use posterior"),
        ("(1 | subject)", "categorical", "Use posterior"),
    ],
)
def test_plain_errors(random, family, message):
    with pytest.raises(GLMError, match=message):
        model_of(
            family, study(family).eval("half = time > 25"), f"y ~ time + arm + {random}"
        ).max_likelihood()


def test_what_assumes_independent_rows_refuses_groups():
    model = model_of("gaussian", study("gaussian"))
    for call in model.least_squares, lambda: bayes_factor(model):
        with pytest.raises(GLMError):
            call()
    with pytest.raises(GLMError, match="not nested"):
        lr_test(model, GLM("y ~ time * arm + I(time**2)", study("gaussian")))
    with pytest.raises(GLMError, match="not this model's"):
        GLM("y ~ time + arm", study("gaussian")).means(model.max_likelihood(), "arm")


def test_separation_is_named():
    data = study("bernoulli").assign(y=lambda d: d["y"] * (d["arm"] == "a"))
    with pytest.raises(GLMError, match="Separation.*arm"):
        model_of("bernoulli", data).max_likelihood()


@needs_glmm
def test_any_name_or_kind_of_label_makes_groups():
    data = study("gaussian")
    wanted = model_of("gaussian", data).max_likelihood().table
    number = data["subject"].str[1:].astype(int)
    for labels in number, number.astype(str), number / 3, pd.to_datetime(number, unit="D"):
        table = data.drop(columns="subject").assign(**{"a | b/c": labels})
        fit = GLM("y ~ time + arm + (1 | `a | b/c`)", table).max_likelihood()
        assert_allclose(fit.table, wanted, 1e-5)
        assert_allclose(fit.predict(table), fit.predict())
    numbered = model_of("gaussian", data.assign(subject=number)).max_likelihood()
    in_text = model_of("gaussian", data.assign(subject=number.astype(str))).max_likelihood()
    for fit, labels in (numbered, number.astype(str)), (in_text, number.astype(float)):
        assert_allclose(fit.predict(data.assign(subject=labels)), fit.predict())


@needs_glmm
def test_the_outcome_may_lie_anywhere():
    formula = "Reaction ~ Days + (Days | Subject)"
    near, far = (GLM(formula, SLEEP.eval(f"Reaction = Reaction + {plus}")) for plus in (0, 1e9))
    assert_allclose(far.max_likelihood().anova(), near.max_likelihood().anova(), 1e-4)


@needs_glmm
def test_a_slope_without_its_fixed_effect_is_pointed_out():
    with pytest.warns(GLMWarning, match="'Days' has a random slope but no fixed effect"):
        GLM("Reaction ~ 1 + (Days | Subject)", SLEEP).max_likelihood()


def test_the_plot_shows_each_series_own_points():
    data = study("gaussian")
    model = model_of("gaussian", data)
    ax = plots.effects(model, model.max_likelihood(), "time", by="arm", points=True)
    dots = [found.get_offsets() for found in ax.collections if len(found.get_offsets()) > 1]
    wanted = np.array([rows[["time", "y"]] for _, rows in data.groupby("arm")])
    assert_allclose(np.array(dots)[..., 0], wanted[..., 0], atol=0.1)  # they are jittered
    assert_allclose(np.array(dots)[..., 1], wanted[..., 1])
    plt.close()


def binary_choices(seed, subjects, items, slope_sd):
    rng, (subject, item) = np.random.default_rng(seed), np.indices((subjects, items)).reshape(2, -1)
    x = (subject + item) % 2
    own, slope = rng.normal(size=(2, subjects))
    eta = own[subject] + (1 + slope_sd * slope[subject]) * x + rng.normal(size=items)[item]
    y = (rng.logistic(size=len(x)) < eta).astype(int)
    return pd.DataFrame({"y": y, "x": x, "subject": subject, "item": item})


@needs_glmm
def test_an_effect_on_the_probability_has_the_df_of_its_term():
    data = binary_choices(0, subjects=40, items=20, slope_sd=1.5)
    model = GLM("y ~ x + (x | subject) + (1 | item)", data, "bernoulli")
    fit = model.max_likelihood()
    assert fit.anova()["df_residual"].item() == model.effects(fit, "x")["df"].item() == 39


@needs_glmm
@pytest.mark.filterwarnings("ignore:Singular fit")
def test_a_singular_fit_with_slopes_counts_more_than_its_groups_whatever_the_coding():
    singular = 0
    for seed in range(10):
        data = binary_choices(seed, subjects=12, items=20, slope_sd=0)
        fit = GLM("y ~ x + (x | subject)", data, "bernoulli").max_likelihood()
        df = fit.table.loc["x", "df"]
        assert 11 < df < 240 if fit.singular else df == 11
        recoded = GLM("y ~ x + (x | subject)", data.eval("x = 5 - 3 * x"), "bernoulli")
        assert recoded.max_likelihood().table.loc["x", "df"] == pytest.approx(df, rel=0.02)
        arms = GLM("y ~ x + arm + (x | subject)", data.eval("arm = subject % 2"), "bernoulli")
        assert arms.max_likelihood().table.loc["arm", "df"] == 10  # it differs between subjects
        singular += fit.singular
    assert 0 < singular < 10


@needs_glmm
@pytest.mark.filterwarnings("ignore:Singular")
@pytest.mark.parametrize("seed", range(4))
def test_it_does_not_matter_which_answer_is_the_success(seed):
    data = binary_choices(seed, subjects=12, items=20, slope_sd=0)
    found = []
    for answers in data, data.assign(y=1 - data["y"]):
        model = GLM("y ~ x + (x | subject)", answers, "bernoulli", "probit")
        fit = model.max_likelihood()
        found.append([*fit.table.loc["x", ["df", "p"]], *model.effects(fit, "x").iloc[0, [1, -1]]])
    assert_allclose(*found, 0.01)


@needs_glmm
@pytest.mark.filterwarnings("error")
def test_a_factor_for_the_days_is_the_fixed_effect_of_their_slope():
    data = SLEEP.assign(visit="day " + SLEEP["Days"].astype(str))
    by_name = GLM("Reaction ~ visit + (Days | Subject)", data).max_likelihood()
    by_number = GLM("Reaction ~ C(Days) + (Days | Subject)", data).max_likelihood()
    assert_allclose(by_name.se, by_number.se, rtol=1e-4)
