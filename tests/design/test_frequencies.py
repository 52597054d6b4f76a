"""A table with frequencies is the table in which each row is repeated that many times."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glmlib.design import Design
from glmlib.errors import GLMError, GLMWarning
from tests.design.cases import DATA

FREQUENCIES = pd.DataFrame({"y": [0, 1, 1, 0], "g": list("aabb"), "h": list("uvuv"), "n": 5})


@pytest.mark.parametrize(
    "formula", ["scale(y) ~ center(x) * g", "y ~ scale(x) + poly(z, 3)", "y ~ bs(x, df=7) + b"]
)
def test_the_same_as_repeated_rows(formula):
    weighted = Design(formula, DATA, frequencies="count")
    repeated = Design(formula, DATA.loc[DATA.index.repeat(DATA["count"])])
    repeats = weighted.rows.weights.astype(int)
    assert weighted.terms == repeated.terms
    assert_allclose(weighted.rows.X.repeat(repeats, axis=0), repeated.rows.X, atol=1e-12)
    assert_allclose(weighted.outcome.repeat(repeats), repeated.outcome)
    assert_allclose(weighted.X_mean[1:], repeated.rows.X.mean(axis=0)[1:], atol=1e-12)


@pytest.mark.filterwarnings("error")
def test_a_row_of_weight_zero_decides_nothing():
    unused = DATA["count"] == 0
    data = DATA.assign(g=DATA["g"].mask(unused, "LOW"), x=DATA["x"].mask(unused), one=~unused)
    design = Design("y ~ x + g", data, frequencies="count")
    assert design.levels_of("g") == ["low", "mid", "top"]
    assert_array_equal(design.kept, ~unused)
    assert design.n == len(design.table) == (~unused).sum()
    with pytest.raises(GLMError, match="'one' is constant"):
        Design("y ~ one", data, frequencies="count")


def test_a_missing_weight_drops_the_row():
    with pytest.warns(GLMWarning, match="Dropped 1 of 4 rows.*1 in 'n'"):
        design = Design("y ~ g", FREQUENCIES.assign(n=[2, np.nan, 3, 4]), frequencies="n")
    assert_array_equal(design.rows.weights, [2, 3, 4])


def test_cases_are_counted_and_not_rows():
    assert Design("y ~ g * h", FREQUENCIES, frequencies="n").rows.X.shape == (4, 4)
    assert Design("y ~ 1", FREQUENCIES.head(1), frequencies="n").n == 1
    with pytest.raises(GLMError, match="Too few rows: 4 for 5"):
        Design("y ~ g * h + x", FREQUENCIES.assign(n=1, x=[1, 2, 4, 8]), frequencies="n")
    with pytest.raises(GLMError, match="is redundant"):
        Design("y ~ g * h + x", FREQUENCIES.assign(x=[1, 2, 4, 8]), frequencies="n")


@pytest.mark.parametrize(
    "weights, message",
    [
        ([1, 2, 3, -1], "holds -1, but frequencies count"),
        ([1, 2, 3, 0.5], "holds 0.5, but frequencies count"),
        ([1, 2, 3, np.inf], "infinite"),
        (list("wxyz"), "must hold numbers"),
        (0, "Every frequency"),
        (np.nan, "4 in 'n'"),
    ],
)
def test_frequencies_are_counts(weights, message):
    with pytest.raises(GLMError, match=message):
        Design("y ~ g", FREQUENCIES.assign(n=weights), frequencies="n")


def test_frequencies_are_named_and_new_rows_need_none():
    with pytest.raises(GLMError, match="frequencies= takes the name"):
        Design("y ~ g", FREQUENCIES, frequencies=FREQUENCIES["n"])
    design = Design("y ~ g", FREQUENCIES, frequencies="n")
    assert_array_equal(design.new_rows({"g": ["a", "b"]}).weights, [1, 1])
