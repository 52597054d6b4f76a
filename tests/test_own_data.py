"""What real tables and real typing do to a model: the right result, or a message that says why."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from glmlib import GLM, GLMError, GLMWarning, bayes_factor, compare, priors, summarize
from tests.cases import EVERY_FAMILY, SIZES, model_of, simulated

every_family = pytest.mark.parametrize("family", EVERY_FAMILY)
DATA = simulated("gaussian")


def spoilt(data, column, value, row=3):
    data = data.astype({column: object if isinstance(value, str) else float})
    data.loc[row, column] = value
    return data


@every_family
def test_missing_values_are_dropped_with_one_warning(family):
    data = simulated(family)
    incomplete = spoilt(spoilt(data, "x", np.nan, 3), "y", np.nan, 5).assign(unused=np.nan)
    incomplete.loc[7, "group"] = " "
    with pytest.warns(GLMWarning, match="Dropped 3 of 150 rows") as caught:
        fit = model_of(family, incomplete).max_likelihood()
    assert len(caught) == 1
    assert_allclose(fit.table, model_of(family, data.drop([3, 5, 7])).max_likelihood().table)
    assert 5 not in fit.predict().index


@pytest.mark.filterwarnings("ignore:Dropped")
@pytest.mark.parametrize(
    "contrast",
    [
        lambda a, b: compare(a.max_likelihood(), b.max_likelihood()),
        lambda a, b: compare(a.posterior(1), b.posterior(1)),
        bayes_factor,
    ],
    ids=["AIC", "LOO", "Bayes factor"],
)
def test_different_rows_or_outcomes_are_not_compared(contrast):
    data = DATA.assign(y=DATA["y"].where(DATA.index != 4, DATA["y"][3]), z=DATA["x"] ** 2)
    incomplete = spoilt(spoilt(data, "x", np.nan, 3), "z", np.nan, 4)  # the same y, from other rows
    for other in [
        GLM("y ~ z", incomplete),
        GLM("y ~ size", incomplete),
        GLM("exp(y) ~ x", incomplete),
    ]:
        with pytest.raises(GLMError, match="different rows or outcomes"):
            contrast(GLM("y ~ x", incomplete), other)
    assert contrast(GLM("y ~ x", incomplete), GLM("y ~ size", data.drop(3))) is not None


def test_densities_are_not_compared_with_probabilities_nor_fits_with_posteriors():
    data = simulated("poisson")
    counts, metric = GLM("y ~ x", data, "poisson"), GLM("y ~ x", data)
    with pytest.raises(GLMError, match="density"):
        compare(counts.max_likelihood(), metric.max_likelihood())
    with pytest.raises(GLMError, match="one kind"):
        compare(metric.max_likelihood(), metric.posterior(1))


@every_family
@pytest.mark.parametrize(
    "change, formula, message",
    [
        (lambda d: spoilt(d, "x", "n.a.?"), "y ~ x", r"'x' holds numbers, but also 'n\.a\.\?'"),
        (lambda d: spoilt(d, "y", "n.a.?"), "y ~ x", r"'y' holds numbers, but also 'n\.a\.\?'"),
        (lambda d: spoilt(d, "x", "12,5"), "y ~ x", "'12,5'"),
        (lambda d: d.astype({"x": str}), "y ~ x", "numbers as text"),
        (lambda d: spoilt(d, "x", np.inf), "y ~ x", "'x' is infinite"),
        (lambda d: spoilt(d, "y", np.inf), "y ~ x", "'y' is infinite"),
        (lambda d: spoilt(d, "x", 0), "y ~ log(x)", r"'log\(x\)' is infinite"),
        (lambda d: d, "y ~ gruop", "Did you mean 'group'"),
        (lambda d: d, "y ~ x + DATA", "no column 'DATA'"),
        (lambda d: d, "y ~ x + np", "no column 'np'"),
        (lambda d: d.assign(x=1e6 + 0.1), "y ~ x", "'x' is constant"),
        (lambda d: d.assign(group="a"), "y ~ x + group", "'group' is constant"),
        (lambda d: d.assign(z=2 * d.x + 1e6), "y ~ x + group + z", "'z' is redundant.*from 'x',"),
        (lambda d: d.assign(z=d.group == "a"), "y ~ group + z", "'z' is redundant"),
        (lambda d: d.head(2), "y ~ x + I(x**2)", "Too few rows"),
        (lambda d: d.assign(x=np.nan), "y ~ x", "150 in 'x'"),
        (lambda d: d.assign(x=pd.date_range("2020", periods=150)), "y ~ x", "into numbers"),
        (lambda d: pd.concat([d, d["x"]], axis=1), "y ~ x", "Several columns"),
    ],
)
def test_refused_in_every_family(family, change, formula, message):
    with pytest.raises(GLMError, match=message):
        model_of(family, change(simulated(family)), formula)


@pytest.mark.parametrize(
    "formula, options, message",
    [
        ("y ~ x", {"family": "guassian"}, "Did you mean 'gaussian'"),
        ("y ~ x", {"link": "logit"}, "Choose from: 'identity'"),
        ("y ~ x", {"priors": {"sigam": priors.HalfNormal(1)}}, "Did you mean 'sigma'"),
        ("y ~ x", {"priors": {"sigma": priors.Normal(0, 1)}}, "HalfNormal"),
        ("y ~ x", {"priors": {"x": priors.HalfNormal(1)}}, "either sign"),
        ("y ~ x", {"priors": {"x": "normal(0, 1)"}}, "glmlib.priors"),
        ("y ~ x", {"family": "student_t", "priors": {"nu": priors.Flat()}}, "improper"),
        ("y ~ x", {"exposure": "size"}, "takes no exposure"),
        ("y ~ x", {"family": "binomial"}, "trials="),
        ("group ~ x", {}, "must hold numbers"),
        ("group ~ x", {"family": "ordinal"}, r"ordered=True"),
        ("I(2 * x + 1) ~ x", {}, "perfect fit"),
        ("I(0 * x + 7) ~ group", {"family": "student_t"}, "perfect fit"),
        ("I(size - 2) ~ x", {"family": "poisson"}, "-1 is negative"),
        ("I(size / 2) ~ x", {"family": "negative_binomial"}, "not a whole number"),
        ("I(size + 1) ~ x", {"family": "binomial", "trials": "size"}, "exceeds"),
        ("size ~ x", {"family": "poisson", "exposure": "y"}, "above 0"),
        ("size ~ x", {"family": "bernoulli"}, "two levels, but 'size' has 5"),
        ("y ~ x", {"family": "categorical"}, "150 levels"),
    ],
)
def test_refused(formula, options, message):
    with pytest.raises(GLMError, match=message):
        GLM(formula, DATA, **options)


NAMES = ["my x", "größe", "it's", 'a "b"', "a/b", "a~b", "a (€)", "sigma", "y2", "C", "I", "log"]
NAMES += ["chain", "draw", "lambda", "beta", "level", "thresholds", "nu", "X", "np", "True", "2020"]


@every_family
def test_any_name_works(family):
    data = simulated(family)
    plain = model_of(family, data, "y ~ exp(x) + C(group)").max_likelihood()
    for name in NAMES:
        fit = model_of(family, data.rename(columns={"x": name}), f"y ~ exp(`{name}`) + C(group)")
        assert_allclose(fit.max_likelihood().coef, plain.coef)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_gives_the_same_posterior(name):
    data = DATA.rename(columns={"x": name, "y": "x", "group": "y"})
    model = GLM(f"x ~ {name if name.isidentifier() else f'`{name}`'} + y", data)
    post = model.posterior(1)
    assert_allclose(summarize(post), summarize(model_of("gaussian").posterior(1)))
    assert model.least_squares().coef.index[1] == name
    assert_allclose(model.mu_draws(post, data.head()), model.mu_draws(post)[:, :5])


@pytest.mark.parametrize(
    "recode, success",
    [
        (lambda y: y == 1, "1"),
        (lambda y: y.astype("Int64"), "1"),
        (lambda y: y.map({0: "no", 1: "Yes"}), "'Yes'"),
        (lambda y: y + 1, "2"),
        (lambda y: pd.Categorical(y.map({0: "lost", 1: "kept"}), ["lost", "x", "kept"]), "'kept'"),
    ],
)
def test_the_second_level_is_the_success(recode, success):
    data = simulated("bernoulli")
    model = model_of("bernoulli", data.assign(y=recode(data["y"])))
    assert_allclose(model.max_likelihood().coef, model_of("bernoulli").max_likelihood().coef)
    assert f"the success is {success}" in repr(model)


def test_an_outcome_can_be_declared_as_levels():
    data = DATA.assign(y=DATA["size"].astype(str).replace("5", "5+"))
    assert GLM("C(y) ~ x", data, "categorical").levels == ["1", "2", "3", "4", "5+"]


def separated(family, complete):
    data = simulated(family)
    if complete and family in ("categorical", "ordinal"):
        return data.assign(y=np.digitize(data["x"], [2.5, 3.5]))
    if complete:
        return data.assign(y=(data["x"] > 3) * (data["size"] if "binomial" in family else 1))
    return data.assign(y=data["y"].where(data["group"] == "a", 0))


CHOICES = ["bernoulli", "binomial", "beta_binomial", "categorical", "ordinal"]
COUNTS = [family for family in EVERY_FAMILY if "exposure" in SIZES.get(family, {})]


@pytest.mark.parametrize(
    "family, complete",
    [(family, False) for family in CHOICES + COUNTS] + [(family, True) for family in CHOICES],
)
def test_separation_is_named_and_the_posterior_works(family, complete):
    data, term = separated(family, complete), "x" if complete else "group[T.b]"
    model = model_of(family, data)
    with pytest.raises(GLMError, match="Separation.*posterior") as caught:
        model.max_likelihood()
    assert f"Separation: from {term!r}, some" in str(caught.value)
    found = (
        summarize(model.posterior(1, draws=2000, target_accept=0.95))
        .filter(like=term, axis=0)
        .iloc[-1]
    )
    assert found["hdi_low"] > 0 if complete else found["hdi_high"] < 0
    with pytest.raises(GLMError, match="no proper posterior"):
        model_of(family, data, priors="flat").posterior()


def test_one_overlapping_row_among_thousands_is_no_separation():
    x = np.linspace(-1, 1, 5000)
    y = x > 0
    with pytest.raises(GLMError, match="Separation"):
        GLM("y ~ x", {"x": x, "y": y}, "bernoulli").max_likelihood()
    y[2497] = True
    assert GLM("y ~ x", {"x": x, "y": y}, "bernoulli").max_likelihood().coef["x"] > 100


@every_family
def test_prediction_uses_the_training_coding(family):
    data = simulated(family)
    model = model_of(family, data, "y ~ scale(x) * group + I(center(x)**2)")
    fit, prior, some = (
        model.max_likelihood(),
        model.prior(1, draws=3),
        data.query("group == 'b'").head(3),
    )
    assert_allclose(fit.predict(some.drop(columns="y")), fit.predict().loc[some.index])
    assert_allclose(model.mu_draws(prior, some), model.mu_draws(prior)[:, some.index])
    for predict in (fit.predict, lambda new: model.posterior_predictive(prior, new)):
        with pytest.raises(GLMError, match="'group' has the level 'c'"):
            predict(some.assign(group="c"))
        with pytest.raises(GLMError, match="no column 'x'"):
            predict(some.drop(columns="x"))
        with pytest.raises(GLMError, match="missing"):
            predict(some.assign(x=np.nan))


def test_an_unseen_number_in_a_factor_is_named():
    fit = GLM("y ~ C(size)", DATA).least_squares()
    assert_allclose(fit.predict({"size": [2.0]}), DATA.query("size == 2")["y"].mean())
    with pytest.raises(GLMError, match="level '9'"):
        fit.predict({"size": [9]})


@every_family
def test_the_callers_table_is_untouched_and_its_index_does_not_matter(family):
    data = simulated(family).set_axis(["same"] * 150)
    before, model = data.copy(), model_of(family, data)
    model.max_likelihood().predict(data)
    pd.testing.assert_frame_equal(data, before)
    data.iloc[:, 1] = 0.0  # nor does a later change reach the model
    assert_allclose(model.max_likelihood().table, model_of(family).max_likelihood().table)
