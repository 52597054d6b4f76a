"""Summaries are never fitted as data, and data are never taken for summaries."""

import io

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from glmlib import GLMError, GLMWarning, read_table
from tests.reading.files import assert_table, saved, workbook

PLOTS = "plot,x,y\na,1,2.5\nb,2,4\nc,6,9.25\n"
CLEAN = {"plot": ["a", "b", "c"], "x": [1, 2, 6], "y": [2.5, 4, 9.25]}
FEET = [
    "Total,9,15.75\n",
    "\nGrand total:,9,15.75\n",
    "Total (n = 3),,15.8\n",
    "Summe,9,15.75\n",
    "Mean,3,5.25\nSD,2.65,3.54\n",
    "Mean,3,5.25\nSD,2.65,3.54\n\nSource: our survey\n",
    "Mean,3,5.25\nRange,1-6,2.5-9.25\n",
    "Total,9,15.75\nOur survey,,\n",
    "Source: Office of Plots, 2024, table 3, page 4\n",
    "All plots were weighed when dry,,\n",
]


@pytest.mark.parametrize("foot", FEET)
def test_the_foot_is_left_out_aloud(foot: str) -> None:
    text = PLOTS + foot
    german = text.replace(",", ";").replace(".", ",")
    rows = [line.split(",") for line in text.splitlines()]
    for write in [lambda: saved(text), lambda: saved(german), lambda: workbook(a=rows)]:
        with pytest.warns(GLMWarning, match="ends above line [56].*summaries='drop'"):
            assert_table(read_table(write()), CLEAN)
        assert_table(read_table(write(), summaries="drop"), CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,y\n1,5\n2,6\nTotal,99\n", {"id": [1, 2], "y": [5, 6]}),
        ("id,g,y\na,u,5\nb,v,6\nTotal,,99\n", {"id": ["a", "b"], "g": ["u", "v"], "y": [5, 6]}),
    ],
)
def test_a_total_that_is_out_of_date_is_known_by_its_shape(text: str, expected: dict) -> None:
    with pytest.warns(GLMWarning, match="'Total'"):
        assert_table(read_table(saved(text)), expected)


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("g,y\na,1\nb,2\nTotal,7\n", [1, 2]),
        ("g,y\na,1\nb,2\nMean,7\nSD,9\n", [1, 2]),
        ("g,y\nPoor,1\nGood,3\nBelow average,2\n", [1, 3]),
        ("g,y\na,1\nb,3\nMean,7\nS.D.,1.4\nRange,2\n", [1, 3]),
        ("g,y\nPoor,1\nGood,3\nAverage,2\n", [1, 3]),
        ("g,y\nAnn,5\nBob,3\nMax,5\n", [5, 3]),
        ("g,y\nHDL,50\nLDL,100\nTotal cholesterol,190\n", [50, 100]),
        ("g,y\na,1\nb,3\nMean (men),7\nMean (women),8\n", [1, 3]),
        ("g,y\na,1\nb,3\nM,2\nSD,1.4\n", [1, 3]),
        ("g,y\na,1\nb,3\nN,2\nMin,1\nMean,2\nStd. dev.,1\n", [1, 3]),
        ("g,y\na,1\nb,2\nc,6\n,9\n", [1, 2, 6]),
        ("id,y\n1,1\n2,2\n3,6\nMoyenne,3\n", [1, 2, 6]),
        ("g,y\na,1\nb,2\n* c,6\n", [1, 2]),
        ("g,y\nTotal,3\na,1\nb,2\n", [1, 2]),
        ("g,y\na,1\na,2\na Total,3\nb,4\nb,6\nb Total,10\nGrand Total,13\n", [1, 2, 4, 6]),
        ("g,y\na,1\na,3\nMean,2\nSD,1.4\nb,4\nb,8\nMean,6\nSD,2.8\n", [1, 3, 4, 8]),
        ("year,g,y\n1,a,1\n1,b,2\n1,Total,3\n2,a,4\n2,b,5\n2,Total,9\n", [1, 2, 4, 5]),
    ],
)
def test_a_row_that_could_be_either_is_a_question(text: str, data: list[int]) -> None:
    with pytest.raises(GLMError, match="summaries='drop'.*summaries='keep'"):
        read_table(saved(text))
    assert read_table(saved(text), summaries="drop").y.tolist() == data
    assert_frame_equal(read_table(saved(text), summaries="keep"), pd.read_csv(io.StringIO(text)))


@pytest.mark.parametrize("summaries", [None, "drop"])
@pytest.mark.parametrize("rest", ["Mean,2\nSkewness,0", "Total,4\nc,5", "M,2\nIQR,1"])
def test_rows_below_a_summary_are_neither_dropped_nor_kept(rest: str, summaries: str) -> None:
    file = saved(f"g,y\na,1\nb,3\n{rest}\n")
    with pytest.raises(GLMError, match=r"Line 4 .*other rows follow.*skip=\[4\]"):
        read_table(file, summaries=summaries)
    assert read_table(file, skip=[4, 5]).y.tolist() == [1, 3]
    assert len(read_table(file, summaries="keep")) == 4


@pytest.mark.parametrize(
    "text",
    [
        "g,y\nPartial,1\nPartial,2\nTotal,3\nTotal,4\n",
        "g,y\nKind,1\nMean,5\nKind,3\nMean,2\n",
        "name,y\nAnn,5\nBob,3\nMax,4\n",
        "state,y\nRI,1\nSC,2\nSD,5\n",
        "sex,y\nF,1\nF,3\nM,4\n",
        "statistic,y\nMean,5\nSD,2\n",
        "name,y\nAnn Lee,1\nBob Ray,2\nEva Maria Berg,\n",
        "g,y\na,1\nb,2\nc,3\n,2\n",
        "x,y\n1,1\n2,2\n3,3\n6,6\n",
        "item,y\n#1 pencil,1\n#2 pencil,2\n",
    ],
)
def test_ordinary_rows_stay(text: str) -> None:
    assert_frame_equal(read_table(saved(text)), pd.read_csv(io.StringIO(text)))
