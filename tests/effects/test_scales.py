"""An effect means what its table says, whatever the labels, the coding and the outcome's scale."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GLM, GLMError, datasets
from tests.cases import EVERY_FAMILY, model_of, simulated

SLOW, FAST = [820, 905, 790, 1010, 960, 870], [410, 455, 390, 520, 480, 430]
TIMES = pd.DataFrame({"rt": FAST + SLOW, "g": ["a"] * 6 + ["b"] * 6, "before": 2.0})


def two_groups(first, second, n, labels=("a", "b")):
    y = [1] * first + [0] * (n - first) + [1] * second + [0] * (n - second)
    return GLM("y ~ g", {"y": y, "g": np.repeat(labels, n)}, "bernoulli")


@pytest.mark.parametrize("first, second, n", [(2, 9, 20), (0, 6, 15)])
@pytest.mark.filterwarnings("ignore::glmlib.GLMWarning")
def test_a_posterior_ratio_tells_the_same_story_both_ways_round(first, second, n):
    model = two_groups(first, second, n)
    post = model.posterior(seed=1)
    up, down = (
        model.effects(post, "g", at={"g": order}, ratio=True).iloc[0]
        for order in (["a", "b"], ["b", "a"])
    )
    assert 1 < up["low"] < up["estimate"] < up["high"]
    assert_allclose(up[["estimate", "low", "high"]], 1 / down[["estimate", "high", "low"]])


@pytest.mark.parametrize(
    "outcome",
    ["log(rt)", "np.log(rt)", "log10(rt)", "log2(rt)", "log(rt, 3)", "log(rt, base=0.5)"]
    + ["I(log(rt))", "log(rt / 1000)", "log(rt / before)", "log1p(rt - 1)"],
)
def test_a_ratio_undoes_any_logarithm(outcome):
    model = GLM(f"{outcome} ~ g", TIMES)
    table = model.effects(model.least_squares(), "g", ratio=True)
    test = stats.ttest_ind(np.log(SLOW), np.log(FAST))
    wanted = [stats.gmean(SLOW) / stats.gmean(FAST), *np.exp(test.confidence_interval())]
    assert_allclose(table.iloc[0][["estimate", "low", "high", "p"]], [*wanted, test.pvalue], 1e-6)
    assert "geometric mean" in str(table)


@pytest.mark.parametrize(
    "outcome", ["sqrt(rt)", "I(1 / rt)", "I(rt**2)", "I(rt - 300)", "log(rt) - log(before)"]
)
def test_another_transform_has_no_ratio(outcome):
    model = GLM(f"{outcome} ~ g", TIMES)
    with pytest.raises(GLMError, match="no ratio of the outcome itself"):
        model.effects(model.least_squares(), "g", ratio=True)


@pytest.mark.parametrize("outcome", ["rt", "I(rt / 1000)", "I(60 * rt)", "I(rt / before)"])
def test_units_leave_a_ratio_alone(outcome):
    model = GLM(f"{outcome} ~ g", TIMES)
    found = model.effects(model.least_squares(), "g", ratio=True)["estimate"]
    assert_allclose(found, np.mean(SLOW) / np.mean(FAST))


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), (-0.5, 0.5), (False, True), (10, 1000)])
@pytest.mark.parametrize("ratio", [False, True])
def test_two_values_get_their_difference(labels, ratio):
    words, numbers = two_groups(1, 9, 10), two_groups(1, 9, 10, labels)
    wanted, found = (m.effects(m.max_likelihood(), "g", ratio=ratio) for m in (words, numbers))
    assert_allclose(found, wanted, 1e-5)
    assert_allclose(found["estimate"], 9 if ratio else 0.8)


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_every_table_names_its_scale(family):
    model = model_of(family, formula="y ~ x * group")
    what = {"bernoulli": "probability that y is 1", "ordinal": "probability of each level of y"}
    what |= {"categorical": what["ordinal"], "binomial": "y as a proportion of size"}
    what = what.get(family.removeprefix("beta_"), "mean of y")
    for result in model.max_likelihood(), model.prior(seed=1, draws=20):
        tables = {
            "": model.means(result, "group"),
            ", as a difference": model.effects(result, "group"),
            ", as a slope per unit of x": model.effects(result, "x"),
            ", as a difference of slopes": model.effects(result, "x", "group", interaction=True),
        }
        for how, table in tables.items():
            assert f"Scale: {what}{how}" in " ".join(str(table.round(2).head(1)).split())


def test_a_name_in_a_note_stays_text():
    data = datasets.warpbreaks().rename(columns={"breaks": "<b>$x$"})
    model = GLM("`<b>$x$` ~ wool", data)
    assert "<b>" not in model.means(model.least_squares(), "wool")._repr_html_()


@pytest.mark.parametrize("family", EVERY_FAMILY)
@pytest.mark.parametrize("formula", ["y ~ x + group", "y ~ x * group"])
def test_an_interval_leaves_out_no_effect_just_when_the_test_rejects(family, formula):
    model = model_of(family, simulated(family, n=45), formula)
    fit = model.max_likelihood()
    for predictor, ratio in [("group", False), ("x", False), ("group", True)]:
        if ratio and family in ("gaussian", "student_t"):
            continue
        p = model.effects(fit, predictor, ratio=ratio)["p"].iloc[-1]
        if p > 1e-9:
            row = model.effects(fit, predictor, ratio=ratio, level=1 - p).iloc[-1]
            nearest = min(abs(row["low"] - ratio), abs(row["high"] - ratio))
            assert nearest < 1e-4 * row["se"]


@pytest.mark.parametrize("family", sorted(set(EVERY_FAMILY) - {"categorical"}))
def test_in_a_small_sample_a_coefficient_and_its_effects_have_one_p(family):
    model = model_of(family, simulated(family, n=45))
    fit = model.max_likelihood()
    found = [model.effects(fit, name)["p"].iloc[-1] for name in ("x", "group")]
    assert_allclose(found, fit.table.loc[["x", "group[T.b]"], "p"], 1e-4)
