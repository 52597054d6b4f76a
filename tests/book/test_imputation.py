"""Chapter 30's recipe for imputation, on tables that it does not show."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glmlib import GLM, GLMError, datasets

CHAPTER = Path(__file__).parents[2] / "chapters" / "30-missing-data.ipynb"


@pytest.fixture(scope="module")
def recipe():
    """The functions that a reader is told to copy."""
    names = {"np": np, "pd": pd, "stats": stats, "GLM": GLM, "GLMError": GLMError}
    for cell in nbformat.read(CHAPTER, 4).cells:
        if cell.source.startswith(("def draw", "def pool")):
            exec(cell.source.split("\n\n\nrng =")[0], names)
    return names


def blanked(table, column):
    return table.assign(**{column: table[column].mask(table.index % 10 == 0)})


def test_a_rare_level_is_imputed_although_its_model_is_separated(recipe):
    births = datasets.birth_weight()
    table = blanked(births, "hypertension")
    imputation = "hypertension ~ low + mother_weight + uterine_irritability"
    with pytest.raises(GLMError, match="Separation"):
        GLM(imputation, table.dropna(), "bernoulli").max_likelihood()

    rng, recipes = np.random.default_rng(1), {"hypertension": (imputation, "bernoulli")}
    copies = [recipe["impute"](table, recipes, rng, rounds=1) for _ in range(4)]

    recorded = table["hypertension"].notna()
    for copy in copies:
        assert copy["hypertension"].notna().all()
        pd.testing.assert_frame_equal(copy[recorded], births[recorded])
    imputed = pd.concat(copy.loc[~recorded, "hypertension"] for copy in copies)
    assert (imputed == "yes").mean() < 0.2  # one in sixteen of the recorded mothers had it


@pytest.mark.parametrize("family", ["categorical", "ordinal"])
def test_a_bootstrap_sample_may_lose_a_level_of_the_imputed_column(recipe, family):
    grades = pd.Categorical(["a", "b"] * 19 + ["a", "c"], ordered=family == "ordinal")
    table = blanked(pd.DataFrame({"grade": grades}), "grade")
    rng, recipes = np.random.default_rng(1), {"grade": ("grade ~ 1", family)}

    filled = recipe["impute"](table, recipes, rng, rounds=12)

    assert filled["grade"].notna().all()
    assert filled["grade"].dtype == grades.dtype
