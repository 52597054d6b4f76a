"""read_table gives the clean file's result, or says what is in the way."""

import csv
import io
import random
import warnings
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from glmlib.errors import GLMError, GLMWarning
from glmlib.reading import read_table
from tests.reading.files import NAN, assert_table, edited, saved, workbook

CLEAN = "weight,count,feed\n4.17,1200,None\n-5.5,3,peat\n,40,None\n"
PLANTS = {"weight": [4.17, -5.5, NAN], "count": [1200, 3, 40], "feed": ["None", "peat", "None"]}
PLANT_ROWS: list[list] = [list(PLANTS), [4.17, 1200, "None"], [-5.5, 3, "peat"], [None, 40, "None"]]


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("4.17", '"4,17"').replace("-5.5", '"-5,5"'),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands spaces": CLEAN.replace("1200", "1\u202f200"),
    "typeset minus": CLEAN.replace("-", "−"),
    "exponent": CLEAN.replace("4.17", "4.17E+00"),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " ,\u00a0"),
    "tabs after commas": CLEAN.replace(",", ",\t"),
    "spaces around quotes": CLEAN.replace("peat", ' "peat" '),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": CLEAN.replace("e\n", "e,\n").replace("t\n", "t,\n"),
    "title": "My plants\n\n" + CLEAN,
    "padded titles": "My plants,,\n2024,,\n" + CLEAN,
    "title with another separator": "Plants, 2024\n" + CLEAN.replace(",", ";"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "moved right": ",My plants,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_table(form: str) -> None:
    assert_table(read_table(saved(FORMS[form])), PLANTS)


@pytest.mark.parametrize("mark", ["", "NA", "N/A", "n/a", "NaN", "NULL", "#N/A", ".", "-", "?"])
def test_missing_values(mark: str) -> None:
    table = read_table(saved(f"y,g\n{mark},a\n1.5,{mark}\n2,b\n"))
    assert_table(table, {"y": [NAN, 1.5, 2], "g": ["a", NAN, "b"]})


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("y\n1,5\n2\n", {}, {"y": [1.5, 2]}),
        ("x,y\n1,5\n2,25\n", {}, {"x": [1, 2], "y": [5, 25]}),
        ("x, kg;y, m\n1,5;2,5\n", {}, {"x, kg": [1.5], "y, m": [2.5]}),
        ("x,y\n1.234,2\n", {}, {"x": [1.234], "y": [2]}),
        ("x;y\n1,234;0,125\n", {}, {"x": [1.234], "y": [0.125]}),
        ('x,g\n1,"a;b"\n2,"c\nd"\n', {}, {"x": [1, 2], "g": ["a;b", "c\nd"]}),
        ('"","y"\n"1",2.5\n"2",3\n', {}, {"column_1": [1, 2], "y": [2.5, 3]}),
        ("x,g\n,a\n2,b\n", {}, {"x": [NAN, 2], "g": ["a", "b"]}),
        ("x,g\n1,+\n2,-\n", {}, {"x": [1, 2], "g": ["+", "-"]}),
        ("x,g\n1,TRUE\n2,FALSE\n", {}, {"x": [1, 2], "g": [True, False]}),
        ("x,g\n1,NA\n-99,EU\n", {"missing": ["-99"]}, {"x": [1, NAN], "g": ["NA", "EU"]}),
        ("y;x\n1,5;1\nlost;2\n1.002,5;3\n", {}, {"y": ["1.5", "lost", "1002.5"], "x": [1, 2, 3]}),
        ("y,x\n(5.5),1\n5%,2\n3,3\n", {}, {"y": ["(5.5)", "5%", "3"], "x": [1, 2, 3]}),
    ],
)
def test_values(text: str, options: dict, expected: dict) -> None:
    assert_table(read_table(saved(text), **options), expected)


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("x;y\n1,234;1\n", "'1,234'.*decimal=", {"decimal": ","}, {"x": [1.234], "y": [1]}),
        ("x;y\n1.234;1\n", "'1.234'.*decimal=", {"decimal": ","}, {"x": [1234], "y": [1]}),
        ('x,y\n"1,234",1\n', "'1,234'.*decimal=", {"decimal": "."}, {"x": [1234], "y": [1]}),
        (
            "x;y\n1.5;1,2\n",
            "'1.5'.*decimal=",
            {"decimal": "."},
            {"x": [1.5], "y": ["1,2"]},
        ),
        ('x,y\n1.200,"0,5"\n', "'1.200'.*decimal=", {"decimal": ","}, {"x": [1200], "y": [0.5]}),
        ("x,g\n1,a;b\n2,c;d\n", "sep=','", {"sep": ","}, {"x": [1, 2], "g": ["a;b", "c;d"]}),
        ("g,2020\na,1\n", "holds numbers.*header=1", {"header": 1}, {"g": ["a"], "2020": [1]}),
        ("Plants, dry\nx,y\n1,2\n", "Lines 1 and 2.*header=2", {"header": 2}, {"x": [1], "y": [2]}),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(
    text: str, message: str, options: dict, expected: dict
) -> None:
    with pytest.raises(GLMError, match=message):
        read_table(saved(text))
    assert_table(read_table(saved(text), **options), expected)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no data"),
        ("x,y\n", {}, "no data"),
        ("4.17,ctrl\n5.58,ctrl\n", {}, "should name the columns"),
        ("x,y\nkg,m\n1,2\n", {}, "units"),
        ("x,x,x_2\n1,2,3\n", {}, "two columns 'x_2'"),
        ("x,y\n1,2\n\n3,4,5\n6,7\n", {}, "line 4"),
        ("x,y\n1,2\n3\n6,7\n", {}, "line 3"),
        ("x,y,z\n1,2,3\n1,5,2,\n6,7,8\n", {}, "line 3"),
        ("x,y\n1,5,2\n2,5,3\n", {}, "decimal comma"),
        ('x,g\n1,"a\n2,b\n', {}, "quotation mark"),
        ("x,y\n1,\0\n", {}, "not text"),
        ("PK\x03\x04 cut short", {}, "no readable xlsx"),
        (CLEAN, {"header": 0}, "counts from 1"),
        (CLEAN, {"header": [1]}, "one line's number, or two"),
        (CLEAN, {"decimal": "comma"}, "no decimal mark"),
        (CLEAN, {"skip": 2}, r"skip=\[2\]"),
        (CLEAN, {"summaries": True}, "'drop', 'keep'"),
        (CLEAN, {"sep": "tab"}, "one character"),
        (CLEAN, {"encoding": "ansii"}, "'ansii'"),
    ],
)
def test_refusals(text: str, options: dict, message: str) -> None:
    with pytest.raises(GLMError, match=message):
        read_table(saved(text), **options)


def test_no_such_file() -> None:
    with pytest.raises(GLMError, match="no file.*plants.csv"):
        read_table("plants.csv")


def test_a_title_of_several_cells_is_skipped_aloud() -> None:
    with pytest.warns(GLMWarning, match="Line 1 was skipped.*header=2"):
        assert_table(read_table(saved("Plants, 2024,\n" + CLEAN)), PLANTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_files_keep_their_letters(encoding: str) -> None:
    warnings.filterwarnings("ignore", "The file was read as Western")
    words = "Größe é µg °C € naïve Ærø ñ São œuf “q” ± ½ ² ÿ Ä ß à ‰ É • ™ ctrl".split()
    if encoding != "cp1252":
        words += "Łódź Москва 東京 😀 α ≥ ש".split()
    rng = random.Random(1)
    for _ in range(150):
        name, level = rng.sample(words, 2)
        table = read_table(saved(f"{name}{(sep := rng.choice(',;'))}y\n{level}{sep}1\n", encoding))
        assert (table.columns[0], table.iloc[0, 0]) == (name, level)


@pytest.mark.parametrize(("word", "encoding"), [("Łódź", "cp1250"), ("Москва", "cp1251")])
def test_a_windows_encoding_is_never_assumed_in_silence(word: str, encoding: str) -> None:
    file = saved(f"city,y\n{word},1\n", encoding)
    with pytest.warns(GLMWarning, match=f"encoding=.*{encoding}"):
        read_table(file)
    assert read_table(file, encoding=encoding).city[0] == word


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF-16-LE", "utf-16", "latin-1", "mac_roman"])
def test_a_named_encoding(encoding: str) -> None:
    table = read_table(saved("Größe,y\n1,2\n", encoding), encoding=encoding)
    assert_table(table, {"Größe": [1], "y": [2]})


def test_workbook_with_a_title_and_unused_sheets() -> None:
    rows = [[], [None, "My plants"], [], *([None, *row] for row in PLANT_ROWS)]
    assert_table(read_table(workbook(empty=[], hidden=[["x"], [1]], plants=rows)), PLANTS)


def test_workbook_numbers_are_not_reread_with_the_decimal_mark_of_its_text() -> None:
    rows = [["x", "day"], [1.234, datetime(2024, 1, 2)], ["2,5", None]]
    assert_table(read_table(workbook(a=rows)), {"x": [1.234, 2.5], "day": ["2024-01-02", NAN]})


def test_a_missing_code_in_a_workbook() -> None:
    assert_table(read_table(workbook(a=[["x"], [1], [-99]]), missing=["-99"]), {"x": [1, NAN]})


def test_several_sheets() -> None:
    file = workbook(notes=[["Read me"]], plants=PLANT_ROWS)
    with pytest.raises(GLMError, match="sheet=.*'notes', 'plants'"):
        read_table(file)
    with pytest.raises(GLMError, match="Did you mean 'plants'"):
        read_table(file, sheet="plant")
    assert_table(read_table(file, sheet="plants"), PLANTS)


def test_workbook_that_understates_its_range() -> None:
    file = edited(workbook(a=PLANT_ROWS), rb'ref="A1:C4"', b'ref="A1:B2"')
    assert_table(read_table(file), PLANTS)


def test_years_as_names_are_not_one_column_with_decimal_commas() -> None:
    table = read_table(saved("2020,2021\n1,2\n3,4\n"), header=1)
    assert_table(table, {"2020": [1, 3], "2021": [2, 4]})


TOO_LARGE = {
    "bytes": lambda: saved("x,y\n" + "1,2\n" * 8_000_000),
    "cells": lambda: saved(("1," * 999 + "1\n") * 2001),
    "unpacked": lambda: edited(workbook(a=PLANT_ROWS), b"peat", b"a" * 31_000_000),
    "far corners": lambda: workbook(a=[{1: 1, 16384: 2}] * 200),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_too_large_is_refused(kind: str) -> None:
    file = TOO_LARGE[kind]()
    with pytest.raises(GLMError, match="limit of 30 MB"):
        read_table(file)


@pytest.mark.parametrize("seed", range(100))
def test_round_trip(seed: int) -> None:
    warnings.filterwarnings("ignore", "The file was read as Western")
    rng = random.Random(seed)
    n = rng.randint(2, 12)
    levels = ["None", "Smart Drug", "a, b", "x;y", 'say "hi"', "Zürich"]
    columns: dict[str, list] = {
        # The first number has two decimals, so the file shows which mark is decimal.
        "Größe": [0.25, *(round(rng.gauss(0, 2000), rng.randint(0, 5)) for _ in range(n)), NAN],
        "count, total": [rng.randint(0, 10 ** rng.randint(1, 9)) for _ in range(n + 2)],
        "group": rng.choices(levels, k=n + 2),
    }
    columns = dict(rng.sample(list(columns.items()), 3))
    sep, style = rng.choice(",;\t"), rng.choice([".,", ",."])
    marks = str.maketrans(".,", style)
    # 1.200 beside "0,25" in a comma-separated file is a question, not a result.
    grouping = "" if sep == style[0] else rng.choice(["", ","])

    def typed(value: object) -> str:
        if value is NAN:
            return rng.choice(["", "NA", "n/a"])
        text = value if isinstance(value, str) else format(value, grouping).translate(marks)
        return " " * rng.randint(0, 1) + text + " " * rng.randint(0, 1)

    rows = [["My study"], []] * rng.randint(0, 1)
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        rows += [[typed(value) for value in row]] + [[]] * rng.randint(0, 1)
    text = io.StringIO()
    csv.writer(text, delimiter=sep).writerows(rows)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    assert_table(read_table(saved(text.getvalue(), encoding)), columns)
    assert_table(read_table(workbook(a=rows)), columns)


@pytest.mark.parametrize("file", sorted(Path(__file__).parents[2].glob("data/*.csv")))
def test_the_books_own_files_read_as_in_pandas(file: Path) -> None:
    assert_frame_equal(read_table(file), pd.read_csv(file))
