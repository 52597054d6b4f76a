"""diagnose and formulas for parameters: advising one, and judging a model that has one."""

import numpy as np
import pandas as pd
import pytest

from glmlib import GLM
from tests.diagnostics.test_diagnose import report_of, suspects
from tools.studies import diagnose_formulas as study

WITH_FORMULA = [name for name, setting in study.SETTINGS.items() if len(setting.formulas) > 1]


@pytest.mark.parametrize("name", WITH_FORMULA)
def test_the_true_formula_is_advised_and_clears_the_finding(name):
    (first, formula), family, outcome, *_ = study.SETTINGS[name]
    row, rng = study.SETTINGS[name.partition(",")[0]].row, np.random.default_rng(0)
    data = study.predictors(rng, 800, 1)
    data["y"] = outcome(rng, data)
    assert study.suspects([first], data, family)[row] == f'Add the formula "{formula}".'
    assert row not in study.suspects([first, formula], data, family)


def test_a_formula_that_misses_a_predictor_is_extended():
    rng = np.random.default_rng(0)
    data = study.predictors(rng, 400, 1).rename(columns={"arm": "my arm"})
    data["y"] = rng.normal(data["eta"], np.exp(0.5 * data["x"] + data["second"]))
    report = report_of(["y ~ x", "sigma ~ `my arm`"], data)
    assert suspects(report) == ["spread"]
    assert report.loc["spread", "advice"] == 'Change its formula to "sigma ~ `my arm` + x".'


def test_each_row_is_judged_by_its_own_spread():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": ["a", "b"] * 100, "y": rng.normal(0, [1, 20] * 100)})
    data.loc[0, "y"] = 8
    model = GLM(["y ~ g", "sigma ~ g"], data)
    fit = model.max_likelihood()
    np.testing.assert_allclose(model.residuals(fit).groupby(data["g"]).std(ddof=0), 1, rtol=1e-5)
    assert model.diagnose(fit).loc["outliers", "finding"].startswith("Row 0 lies")


def test_a_family_that_fits_better_comes_before_the_formula():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, 400)
    report = report_of("y ~ x", {"x": x, "y": rng.gamma(4, np.exp(x))})
    assert "family='gamma'" in report.loc["spread", "advice"]


def test_the_spread_is_not_blamed_on_outliers_that_are_blamed_in_turn():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        group = np.repeat([*"abcd"], 25)
        rates = 0.04 * rng.lognormal(0, np.repeat([0.3, 0.4, 0.9, 0.5], 25))
        report = report_of("y ~ group", {"y": rates, "group": group}, "beta")
        if "from the outliers" in report.loc["spread", "finding"]:
            assert report.loc["outliers", "suspect"], seed


@pytest.mark.parametrize(
    ("family", "instead"), [("beta", "a fractional logit with "), ("lognormal", "")]
)
def test_the_sandwich_is_advised_for_a_model_whose_mean_stays_right(family, instead):
    rng = np.random.default_rng(0)
    y = 0.2 + rng.exponential(0.03, 400)  # more skewed than either family, this far from 0
    report = report_of("y ~ x", {"y": y**0.2, "x": rng.normal(size=400)}, family)
    assert report.loc["shape", "advice"].endswith(f"use {instead}sandwich standard errors.")
