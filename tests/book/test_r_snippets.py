"""The R and the Stan that the book prints are what tests/r/snippets.R and beyond.R have run."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glmlib import GLM, bayes_factor, datasets
from tools.pages import CHAPTERS, ROOT

IN_R = json.loads((ROOT / "tests/r/snippets.json").read_text("utf-8"))
BEYOND = json.loads((ROOT / "tests/r/beyond.json").read_text("utf-8"))
PAGE = (CHAPTERS / "appendix/r-to-python.md").read_text("utf-8")
TABLE = PAGE.split("## Beyond the lecture")[1].split("\n#")[0].replace("\\|", "|")
TRANSLATIONS = dict(re.findall(r"^\| `(.+)` \| `(.+)` \|$", TABLE, re.MULTILINE))
DESIGNS = dict(re.findall(r"^\| `(.+)` \| `(.+)` \| \[", PAGE.split("### Tables, doses")[1], re.M))


@pytest.mark.parametrize("language", ["r", "stan"])
def test_every_snippet_has_been_run(language):
    text = "\n".join(page.read_text("utf-8") for page in sorted(CHAPTERS.glob("appendix/*.md")))
    printed = re.findall(rf"^```{language}\n(.*?)\n```", text, re.DOTALL | re.MULTILINE)
    assert printed == IN_R[language], "run `Rscript tests/r/snippets.R`"


def test_they_give_what_the_python_beside_them_gives():
    model = GLM("murder_rate ~ low_income", datasets.murder_rates())
    fit = model.least_squares()
    assert list(fit.coef) == pytest.approx(IN_R["lm"])
    assert list(fit.coef) == pytest.approx(IN_R["optim"], rel=1e-3)  # Nelder-Mead stops short
    assert fit.table.loc["low_income", "p"] == pytest.approx(IN_R["glm_p"])
    assert fit.aic == pytest.approx(IN_R["aic"][1])
    assert bayes_factor(model).value == pytest.approx(IN_R["bayes_factor"], rel=1e-4)
    # Sampled: the page's numbers, within the margins of its own hidden checks.
    assert IN_R["hdi"] == pytest.approx([1.7, 3.4], abs=0.16)
    assert IN_R["brm"] == pytest.approx(2.56, abs=0.05)


def test_every_call_beyond_the_lecture_has_been_run():
    assert list(TRANSLATIONS) == list(BEYOND["calls"]), "run `Rscript tests/r/beyond.R`"
    assert list(DESIGNS) == list(BEYOND["designs"]), "run `Rscript tests/r/beyond.R`"


@pytest.mark.parametrize("call", BEYOND["calls"])
def test_a_call_beyond_the_lecture_gives_what_its_translation_gives(call):
    if "(x | g)" in call:
        pytest.importorskip("glmm")
    d = pd.DataFrame(BEYOND["data"])
    model = GLM("y ~ a * b", d)
    names = {"GLM": GLM, "d": d, "model": model, "fit": model.max_likelihood()}
    result = eval(TRANSLATIONS[call], names)
    table = result.max_likelihood().table if isinstance(result, GLM) else result
    # clmm has Laplace's approximation, and we have quadrature.
    tolerance = 0.01 if "clmm" in call else 0.002
    for column, values in BEYOND["calls"][call].items():
        assert list(table[column]) == pytest.approx(values, rel=tolerance)


def numbers_of(result):
    if hasattr(result, "pvalue"):
        return [result.pvalue]
    if hasattr(result, "bse"):
        return [*result.params, *result.bse]
    if hasattr(result, "surv_prob"):
        return list(result.surv_prob)
    return [np.ravel(result)[0]]  # a number, or a statistic with its p-value


@pytest.mark.parametrize("call", BEYOND["designs"])
def test_a_call_for_tables_doses_or_times_gives_what_its_translation_gives(call):
    d = pd.DataFrame(BEYOND["data"])
    cells = d.astype("category").groupby(["a", "b", "hit"], observed=False).size()
    names = {"GLM": GLM, "pd": pd, "sm": sm, "smf": smf, "stats": stats, "d": d}
    names["cells"] = cells.reset_index(name="count")
    names["logit"] = GLM("hit ~ x", d, "bernoulli").max_likelihood()
    result = eval(DESIGNS[call], names)
    assert numbers_of(result) == pytest.approx(BEYOND["designs"][call], rel=0.002)
