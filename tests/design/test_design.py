"""What a Design tells the rest of the package, and how large it may be."""

import pickle
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glmlib.design import Block, Design
from glmlib.errors import GLMError
from tests.design.cases import DATA

EVERYTHING = "log(post) ~ g * scale(x) + b + C(year) + bs(z, df=4) + C(h, Sum)"


def test_blocks_name_each_term_and_its_columns():
    assert Design("y ~ g * log(x) + b", DATA).blocks == [
        Block("g", [1, 2], frozenset({"g"})),
        Block("log(x)", [3], frozenset({"log(x)"})),
        Block("b", [4], frozenset({"b"})),
        Block("g:log(x)", [5, 6], frozenset({"g", "log(x)"})),
    ]


def test_predictors_and_their_levels():
    design = Design("y ~ g + b + C(year) + x:year + I(z > 2) + pre - pre", DATA)
    assert {name: design.levels_of(name) for name in design.predictors} == {
        "g": ["low", "mid", "top"],
        "b": [False, True],
        "year": [2001, 2002, 2003, 2004],
        "z": None,
        "x": None,
    }


def test_the_table_gives_the_rows_back_also_after_pickling():
    data = DATA.set_axis(range(160, 100, -1))
    design = Design(EVERYTHING, data, exposure="pre", frequencies="count")
    design = pickle.loads(pickle.dumps(design))
    assert design.table.index.equals(pd.RangeIndex(design.n))
    assert design.index.equals(data.index[data["count"] > 0])
    again = design.new_rows(design.table)
    assert_allclose(again.X, design.rows.X)
    assert_allclose(again.offset, np.log(data["pre"][design.index]))
    changed = design.new_rows(design.table.assign(year=2003, b=True, g="top")).X
    for term in ["C(year)[T.2003]", "b", "g[T.top]"]:
        assert_array_equal(changed[:, design.terms.index(term)], 1)


def test_another_librarys_table_is_converted():
    # pyarrow's table stands for polars', which has the same to_pandas.
    table = pa.Table.from_pandas(DATA)
    design = Design(EVERYTHING, table)
    assert_allclose(design.rows.X, Design(EVERYTHING, DATA).rows.X)
    assert_allclose(design.new_rows(table).X, design.rows.X)


def test_warnings_are_never_switched_off(monkeypatch):
    # The filters are shared by all threads, so even a moment's change can last.
    actions = []
    monkeypatch.setattr(warnings, "simplefilter", lambda action, *_, **__: actions.append(action))
    design = Design("C(count) ~ g * x + b:z + C(year, Sum)", DATA)
    design.new_rows(DATA)
    design.levels_of("year")
    assert "ignore" not in actions and "error" not in actions


@pytest.fixture(scope="module")
def long():
    rng, n = np.random.default_rng(0), 30_000
    data = pd.DataFrame(rng.random((n, 31)), columns=["y", *(f"x{j}" for j in range(30))])
    groups = {name: rng.integers(k, size=n) for name, k in {"g": 300, "h": 300, "k": 1900}.items()}
    return data.assign(id=[f"p{i}" for i in range(n)], **groups)


@pytest.mark.parametrize(
    "right, message",
    [
        ("x0 + id", "widest term is 'id', with 30,000"),
        ("C(g) * C(h)", r"'C\(g\):C\(h\)', with 90,000"),
        ("C(k) + C(g)", "2,199 coefficients"),
        ("C(k)", "30,000 rows by 1,900 coefficients"),
        ("poly(x0, 20000)", "from 1 to 30"),
        ("bs(x0, df=20000)", "from 3 to 200"),
        ("poly(x0, 30) * poly(x1, 30) * poly(x2, 30)", "27,000"),
        ("(" + " + ".join(f"x{j}" for j in range(30)) + ")**30", "too many terms"),
        (" * ".join(f"x{j}" for j in range(30)), "too many terms"),
    ],
    ids=lambda text: text[:20],
)
def test_too_large_a_matrix_is_refused_before_it_is_built(long, right, message):
    tracemalloc.start()
    try:
        with pytest.raises(GLMError, match=message):
            Design(f"y ~ {right}", long)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 40e6


@pytest.mark.parametrize("rows, predictors", [(500, 200), (1_000_000, 3)])
def test_wide_and_long_tables_work(rows, predictors):
    values = np.random.default_rng(0).random((rows, predictors + 1))
    data = pd.DataFrame(values).add_prefix("x")
    design = Design("x0 ~ " + " + ".join(data.columns[1:]), data)
    assert_array_equal(design.rows.X[:, 1:], values[:, 1:])
