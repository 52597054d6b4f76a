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
