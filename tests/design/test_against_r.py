"""A formula means what it means in R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from glmlib.design import Design
from tests.design.cases import DATA, NEW, R

pytestmark = pytest.mark.filterwarnings("ignore:The spline was fitted between")


@pytest.mark.parametrize("formula", R["models"])
def test_the_same_model(formula):
    design, expected = Design(formula, DATA), R["models"][formula]
    X = design.rows.X
    beta = np.linalg.lstsq(X, design.outcome.to_numpy())[0]
    assert X.shape[1] == expected["rank"]
    assert_allclose(X @ beta, expected["fitted"], rtol=1e-7, atol=1e-8)
    assert_allclose(design.new_rows(NEW).X @ beta, expected["predicted"], rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("term", R["columns"])
def test_the_same_columns(term):
    design, expected = Design(f"y ~ 0 + {term}", DATA), R["columns"][term]
    assert_allclose(design.rows.X[:8], expected["X"], rtol=1e-8, atol=1e-12)
    assert_allclose(design.new_rows(NEW).X, expected["new"], rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("term", R["repeated"])
def test_weights_give_the_columns_of_repeated_rows(term):
    design = Design(f"y ~ 0 + {term}", DATA, frequencies="count")
    assert_allclose(design.new_rows(NEW).X, R["repeated"][term], rtol=1e-8, atol=1e-12)
