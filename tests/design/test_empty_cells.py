"""A factorial design that lacks a cell: what can be estimated is, and the rest is named."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from glmlib import GLM, GLMError, GLMWarning, datasets

LOOMS = datasets.warpbreaks().astype({"wool": str, "tension": str})
pytestmark = pytest.mark.filterwarnings("ignore::glmlib.GLMWarning")


@pytest.mark.parametrize(
    "wool, tension", [("A", "H"), ("B", "L"), ("A", "M")]
)  # H is the reference
@pytest.mark.parametrize(
    "formula", ["wool * tension", "C(tension, Sum) * wool", "0 + wool:tension"]
)
def test_the_other_cells_keep_their_means(wool, tension, formula):
    data = LOOMS.query("wool != @wool or tension != @tension")
    with pytest.warns(GLMWarning, match=f"No row has .*'{tension}'"):
        model = GLM(f"breaks ~ {formula}", data)
    fit, cells = model.least_squares(), data.groupby(["tension", "wool"])["breaks"].mean()
    assert len(fit.coef) == 5
    assert_allclose(model.means(fit, "wool", by="tension")["estimate"].dropna(), cells)
    for result in fit, model.prior(seed=1, draws=20):
        overall = model.means(result, "wool")
        assert list(overall["low"].isna()) == [level == wool for level in "AB"]
        assert "No row has" in str(overall)
    p = model.effects(fit, "wool", by="tension")["p"].droplevel("wool")
    assert list(p.index[p.isna()]) == [tension]
    with pytest.raises(GLMError, match="cannot be predicted"):
        fit.predict({"wool": [wool], "tension": [tension]})


def test_terms_are_tested_as_by_comparing_models():
    data = LOOMS.query("wool != 'B' or tension != 'L'")
    found = GLM("breaks ~ wool * tension", data).least_squares().anova()
    formulas = ["tension", "wool", "wool + tension", "C(wool + tension)"]
    without_wool, without_tension, both, cells = (
        smf.ols(f"breaks ~ {f}", data).fit() for f in formulas
    )
    gains = np.array(
        [without_wool.ssr - both.ssr, without_tension.ssr - both.ssr, both.ssr - cells.ssr]
    )
    assert list(found["df"]) == [1, 2, 1]
    assert_allclose(found["statistic"], gains / [1, 2, 1] / cells.scale)
