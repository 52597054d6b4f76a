"""Means and effects, against sums done by hand and against what must not change them."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats.multitest import multipletests

from glmlib import GLM, GLMError, datasets, hdi
from glmlib.effects.contrasts import holm
from tests.cases import EVERY_FAMILY, model_of, simulated


def shares_of(model, data):
    counts = data["size"] if model.spec.design.trials else np.ones(len(data))
    return np.asarray(counts / counts.sum())


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_fit_averages_its_predictions(family):
    data = simulated(family)
    model = model_of(family, data, "y ~ x * group")
    fit, shares = model.max_likelihood(), shares_of(model, data)

    def average(**values):
        return np.ravel(shares @ fit.predict(data.assign(**values)).to_numpy())

    a, b = average(group="a"), average(group="b")
    means, effects = model.means(fit, "group"), model.effects(fit, "group")
    assert_allclose(means["estimate"], np.concatenate([a, b]))
    assert_allclose(effects["estimate"], b - a)
    if (a > 0).all():
        assert_allclose(model.effects(fit, "group", ratio=True)["estimate"], b / a)
    slope = (average(x=data["x"] + 1e-4) - average(x=data["x"] - 1e-4)) / 2e-4
    assert_allclose(model.effects(fit, "x")["estimate"], slope, rtol=1e-5)
    for table in means, effects:
        assert ((table["low"] < table["estimate"]) & (table["estimate"] < table["high"])).all()


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_one_row_has_the_interval_of_its_prediction(family):
    model = model_of(family, **({"link": "logit"} if family == "ordinal" else {}))
    fit, row = model.max_likelihood(), {"group": ["b"], "x": [4.0], "size": [2]}
    at = {name: row[name] for name in row if name != "size" or model.spec.design.exposure}
    found = model.means(fit, "group", at=at, level=0.9)[["estimate", "low", "high"]]
    assert_allclose(found, fit.predict(row, "confidence", 0.9), rtol=1e-6)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "categorical", "ordinal", "lognormal"])
def test_draws_are_averaged_one_by_one(family):
    data = simulated(family)
    model = model_of(family, data)
    draws, shares = model.prior(seed=1, draws=200), shares_of(model, data)
    a, b = (shares @ np.atleast_3d(model.mu_draws(draws, data.assign(group=g))) for g in "ab")
    table = model.effects(draws, "group", level=0.8)
    assert list(table.columns) == ["estimate", "se", "low", "high"]
    assert_allclose(table[["se", "low", "high"]].T, [np.std(b - a, 0, ddof=1), *hdi(b - a, 0.8)])
    # A lognormal's mean has so long a tail under the prior that the median stands in.
    centre = np.median if family == "lognormal" else np.mean
    assert_allclose(table["estimate"], centre(b - a, axis=0), rtol=1e-6, atol=1e-12)
    if family == "binomial":
        logs, table = np.log(b / a), model.effects(draws, "group", ratio=True, level=0.8)
        by_hand = np.exp([logs.mean(axis=0), *hdi(logs, 0.8)])
        assert_allclose(table[["estimate", "low", "high"]].T, by_hand, rtol=1e-6)


def test_average_slope_is_statsmodels():
    data = datasets.titanic().dropna()
    formula = "survived ~ sex + passenger_class + age"
    theirs = smf.logit(formula, data).fit(disp=False).get_margeff()
    model = GLM(formula, data, "bernoulli")
    ours = model.effects(model.max_likelihood(), "age").loc["slope"]
    assert_allclose(ours[["estimate", "se"]], [theirs.margeff[-1], theirs.margeff_se[-1]], 1e-5)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_slope_through_a_logarithm_of_very_unequal_values(unit):
    rng = np.random.default_rng(1)
    x = unit * np.exp(rng.uniform(-9, 9, 200))
    model = GLM("y ~ log(x)", {"x": x, "y": np.log(x) + rng.normal(size=200)})
    fit = model.least_squares()
    expected = fit.table.loc["log(x)", ["estimate", "se"]] * np.mean(1 / x)
    assert_allclose(model.effects(fit, "x").loc["slope", ["estimate", "se"]], expected, rtol=1e-5)


@pytest.mark.parametrize("curve", ["poly(x, 3)", "bs(x, df=3)", "center(x) + I(x**2) + I(x**3)"])
@pytest.mark.filterwarnings("error")
def test_slope_of_a_cubic_however_it_is_written(curve):
    rng = np.random.default_rng(2)
    x = np.concatenate([[0, 0, 1e-17], rng.normal(size=80)])
    y = x**3 + rng.normal(size=len(x))
    model = GLM(f"y ~ {curve}", {"x": x, "y": y})
    expected = np.polyval(np.polyder(np.polyfit(x, y, 3)), x).mean()
    assert_allclose(model.effects(model.least_squares(), "x")["estimate"], expected, rtol=1e-5)


@pytest.mark.parametrize(
    "formula",
    [
        "breaks ~ C(tension, Sum) * C(wool, Helmert)",
        "breaks ~ 0 + wool:tension",
        "breaks ~ wool / C(tension, Treatment('H'))",
    ],
)
def test_coding_changes_nothing(formula):
    data = datasets.warpbreaks().iloc[5:]
    tables = []
    for model in GLM(formula, data, "poisson"), GLM("breaks ~ wool * tension", data, "poisson"):
        tables.append(model.effects(model.max_likelihood(), "tension"))
    pd.testing.assert_frame_equal(*tables, rtol=1e-5)


@pytest.mark.parametrize("weights", ["observed", "equal"])
@pytest.mark.parametrize("family", ["gaussian", "binomial", "negative_binomial", "ordinal"])
def test_a_weighted_table_equals_its_expanded_rows(family, weights):
    data = simulated(family, n=60).assign(count=np.arange(60) % 4)
    tables = []
    for model in (
        model_of(family, data, frequencies="count"),
        model_of(family, data.loc[data.index.repeat(data["count"])]),
    ):
        fit = model.max_likelihood()
        tables.append(model.means(fit, "x", weights=weights))
        tables.append(model.effects(fit, "x", weights=weights))
    pd.testing.assert_frame_equal(tables[0], tables[2], rtol=1e-4)
    pd.testing.assert_frame_equal(tables[1], tables[3], rtol=1e-4)


def test_counted_trials_equal_single_ones():
    single = simulated("bernoulli").assign(x=lambda data: data["x"].round())
    counted = single.groupby(["x", "group"], as_index=False)["y"].agg(y="sum", size="size")
    models = model_of("bernoulli", single), model_of("binomial", counted)
    tables = [model.effects(model.max_likelihood(), "group") for model in models]
    pd.testing.assert_frame_equal(*tables, rtol=1e-5)


def test_a_set_exposure_gives_rates():
    data = simulated("poisson")
    model = model_of("poisson", data, "y ~ group")
    totals = data.groupby("group")[["y", "size"]].sum()
    rates = model.means(model.max_likelihood(), "group", at={"size": 1000})
    assert_allclose(rates["estimate"], 1000 * totals["y"] / totals["size"])


def test_labels_say_what_is_taken_from_what():
    model = GLM("length ~ supplement * C(dose)", datasets.tooth_growth())
    fit = model.least_squares()
    cells = datasets.tooth_growth().groupby(["supplement", "dose"])["length"].mean()
    table = model.effects(fit, "dose", by="supplement")["estimate"]
    assert list(table["VC"].index) == ["1 - 0.5", "2 - 0.5", "2 - 1"]
    assert_allclose(table["VC", "2 - 1"], cells["VC", 2] - cells["VC", 1])
    turned = model.effects(fit, "supplement", at={"supplement": ["VC", "OJ"], "dose": 1})
    assert_allclose(turned.loc["OJ - VC", "estimate"], cells["OJ", 1] - cells["VC", 1])
    ratios = model.effects(fit, "supplement", by="dose", ratio=True, interaction=True)
    by_dose = cells["VC"] / cells["OJ"]
    assert_allclose(ratios.loc[("2 / 1", "VC / OJ"), "estimate"], by_dose[2] / by_dose[1])


def test_awkward_columns():
    data = simulated("gaussian")
    data = data.rename(columns={"size": "level"}).set_axis(["same"] * len(data))
    data["is b"], data["self"] = data["group"] == "b", pd.qcut(data["x"], 2)
    model = GLM("y ~ `is b` * self * C(level)", data)
    fit = model.least_squares()
    cells = data.groupby(["level", "self", "is b"])["y"].mean()
    assert_allclose(model.means(fit, "is b", by=["level", "self"])["estimate"], cells)
    balanced = cells.groupby("level").mean()
    assert_allclose(model.means(fit, "level", weights="equal")["estimate"], balanced)
    assert list(model.effects(fit, "is b").index) == ["True - False"]


def test_a_number_is_shown_at_its_few_values_or_its_quartiles():
    model = GLM("y ~ x + z", {"x": range(1, 13), "z": [1, 2, 4] * 4, "y": np.sin(range(12))})
    fit = model.least_squares()
    assert list(model.means(fit, "x").index) == [3, 6, 9]
    assert list(model.means(fit, "z").index) == [1, 2, 4]
    table = model.effects(fit, "x", at={"x": [-1, 5]})
    assert_allclose(table.loc["5 - (-1)", "estimate"], 6 * fit.coef["x"])


def test_bounds_stay_in_range():
    data = {"group": ["a"] * 12 + ["b"] * 12, "y": [1] + [0] * 11 + [0] + [1] * 11}
    model = GLM("y ~ group", data, "bernoulli")
    fit = model.max_likelihood()
    means, effect = model.means(fit, "group"), model.effects(fit, "group").iloc[0]
    assert (means["low"] > 0).all() and (means["high"] < 1).all()
    assert effect["estimate"] + 1.96 * effect["se"] > 1 == effect["high"]


@pytest.mark.filterwarnings("error")
def test_a_probability_that_rounds_to_one():
    model = model_of("bernoulli")
    table = model.means(model.max_likelihood(), "x", at={"x": 1e4})
    assert table.to_numpy().tolist() == [[1, 0, 1, 1]]


@pytest.mark.parametrize("family, ratio", [("gaussian", False), ("poisson", True)])
def test_an_interaction_that_the_formula_rules_out_is_not_tested(family, ratio):
    model = GLM("breaks ~ wool + tension", datasets.warpbreaks(), family)
    table = model.effects(model.max_likelihood(), "wool", "tension", interaction=True, ratio=ratio)
    assert (table["estimate"] == ratio).all() and table["p"].isna().all()


def test_holm():
    p = np.array([0.04, 0.001, 0.6, 0.04, 0.011, 0.7])
    expected = multipletests(p, method="holm")[1]
    assert_allclose(holm(np.append(np.nan, p)), np.append(np.nan, expected))


def test_many_rows_and_draws_need_little_memory():
    model = model_of("bernoulli", simulated("bernoulli", n=10_000))
    draws = model.prior(seed=1, draws=2000)
    hdi([1, 2])  # its import is not to be measured
    tracemalloc.start()
    model.effects(draws, "group")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20e6  # all of mu at once would take 160 MB


@pytest.mark.parametrize(
    "predictor, options, message",
    [
        ("gruop", {}, "Did you mean 'group'"),
        ("y", {}, "no predictor 'y'"),
        (["x", "group"], {}, "Name one predictor"),
        ("x", {"by": "x"}, "each column once"),
        ("x", {"by": "size"}, "no predictor 'size'"),
        ("x", {"at": 3}, "takes a dict"),
        ("x", {"at": {"z": 3}}, "no predictor or exposure 'z'"),
        ("x", {"at": {"x": []}}, "a value or a list"),
        ("x", {"at": {"x": [1, np.nan]}}, "none missing"),
        ("x", {"at": {"x": [1, 1.0]}}, "each value once"),
        ("x", {"at": {"x": "high"}}, "must hold numbers"),
        ("x", {"at": {"group": "c"}}, "never seen"),
        ("x", {"ratio": True}, "Choose them with at="),
        ("x", {"interaction": True}, "Name it in by="),
        ("x", {"weights": "count"}, "no kind of weights"),
        ("x", {"level": 95}, "between 0 and 1"),
        ("group", {"at": {"group": "a"}}, "needs two values"),
        ("group", {"at": {"x": -5}, "ratio": True}, "clearly above 0"),
    ],
)
def test_plain_errors(predictor, options, message):
    model = model_of("gaussian")
    with pytest.raises(GLMError, match=message):
        model.effects(model.least_squares(), predictor, **options)


@pytest.mark.parametrize(
    "term, message",
    [
        ("x + I(x > 3)", "into steps"),
        ("I(x % 3)", "into steps"),
        ("sqrt(x)", "no slope at some value"),
    ],
)
def test_no_slope_where_there_is_none(term, message):
    data = simulated("gaussian").assign(x=np.arange(150) / 30)
    model = GLM(f"y ~ {term}", data)
    fit = model.least_squares()
    with pytest.raises(GLMError, match=message):
        model.effects(fit, "x")
    ends = fit.predict({"x": [0, 4]})
    assert_allclose(model.effects(fit, "x", at={"x": [0, 4]})["estimate"], ends[1] - ends[0])


def test_only_its_own_results():
    model = model_of("gaussian")
    for other in model_of("gaussian", simulated("gaussian", seed=1)), model_of("student_t"):
        for result in other.max_likelihood(), other.prior(seed=1, draws=10):
            with pytest.raises(GLMError, match="not this model's"):
                model.means(result, "group")
    with pytest.raises(GLMError, match="name comes second"):
        model.means("group", model.least_squares())
    assert len(model.means(model_of("gaussian").least_squares(), "group")) == 2
