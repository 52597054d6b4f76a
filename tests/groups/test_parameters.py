"""A formula for a parameter, in every family that has one."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from glmlib import GLM, GLMError, load, lr_test, save
from tests.cases import SIZES, simulated

PARAMETERS = [
    ("gaussian", ["sigma"]),
    ("lognormal", ["sigma"]),
    ("student_t", ["sigma", "nu"]),
    ("gamma", ["shape"]),
    ("beta", ["phi"]),
    ("beta_binomial", ["phi"]),
    ("negative_binomial", ["theta"]),
    ("zero_inflated_poisson", ["zero_share"]),
    ("zero_inflated_negative_binomial", ["theta", "zero_share"]),
]


def model_of(family, data, *formulas):
    return GLM(list(formulas), data, family, **SIZES.get(family, {}))


@pytest.mark.parametrize("family, names", PARAMETERS)
def test_with_everything_by_group_it_is_one_fit_for_each(family, names, tmp_path):
    data = simulated(family, n=400)
    model = model_of(family, data, "y ~ x * group", *(f"{name} ~ 0 + group" for name in names))
    fit = model.max_likelihood()
    parts = [model_of(family, rows, "y ~ x").max_likelihood() for _, rows in data.groupby("group")]
    assert_allclose(fit.loglik, sum(part.loglik for part in parts), atol=1e-4)
    assert_allclose(fit.predict(), pd.concat([part.predict() for part in parts]).sort_index(), 1e-3)
    for name, (_, found) in zip(
        names, fit.parameter_table.groupby("parameter", sort=False), strict=True
    ):
        values = np.array([part.params[name] for part in parts])
        free = np.log(values / (1 - values) if name == "zero_share" else values)
        assert_allclose(found["estimate"], free, atol=2e-3)

    smaller = model_of(family, data, "y ~ x * group").max_likelihood()
    test = lr_test(smaller, fit)
    assert test.df == len(names)
    assert_allclose(test.statistic, 2 * (fit.loglik - smaller.loglik), atol=1e-3)
    assert len(fit.simulate(seed=1)) == len(fit.predict(interval="prediction")) == 400
    save(fit, tmp_path / "fit.json")
    assert_allclose(load(tmp_path / "fit.json").parameter_table, fit.parameter_table, 1e-6)


@pytest.mark.parametrize("family, names", PARAMETERS)
def test_no_conclusion_depends_on_units_origin_or_labels(family, names):
    data = simulated(family, n=200)

    def conclusions(table):
        model = model_of(family, table, "y ~ x + group", f"{names[-1]} ~ x + group")
        fit = model.max_likelihood()
        effects = [model.effects(fit, name)["p"] for name in ("x", "group")]
        return np.concatenate([fit.anova()["p"], fit.parameter_table["p"].tail(2), *effects])

    other = data.assign(x=2000 - data["x"] * 365, group=data["group"].map({"a": "z", "b": "y"}))
    assert_allclose(conclusions(other.iloc[::-1]), conclusions(data), 5e-3)


def test_a_group_that_varies_no_more_than_a_poisson_is_no_failure():
    y = np.concatenate([np.tile([4, 5, 6], 10), np.tile([0, 1, 14], 10)])
    data = {"y": y, "group": np.repeat(["even", "wild"], 30)}
    fit = GLM(["y ~ group", "theta ~ group"], data, "negative_binomial").max_likelihood()
    assert_allclose(fit.se["Intercept"], np.sqrt(1 / 150), 1e-3)  # the Poisson's


@pytest.mark.parametrize(
    "family, second, message",
    [
        ("poisson", "sigma ~ x", "none for that"),
        ("ordinal", "thresholds ~ x", "none for that"),
        ("gaussian", "y ~ x", "has 'sigma', and no 'y'"),
        ("gaussian", "sigma ~ 0 + x", "needs its intercept"),
        ("gaussian", "sigma ~ (1 | group)", "without random effects"),
        ("gaussian", "sigma", "Write the formula as"),
    ],
)
def test_plain_errors(family, second, message):
    with pytest.raises(GLMError, match=message):
        GLM(["y ~ x", second], simulated(family), family)
