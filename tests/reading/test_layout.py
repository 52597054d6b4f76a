"""Tables as other programs write them, and what stands around them."""

from pathlib import Path

import pytest

from glmlib import GLMError, GLMWarning, read_table
from tests.reading.files import NAN, assert_table, edited, saved, workbook

QUALTRICS = (
    "StartDate,Q1,Q2\n"
    'Start Date,"How old are you,\nin years?",Which do you read? (Tick all)\n'
    '"{""ImportId"":""startDate"",""timeZone"":""Europe/Berlin""}",'
    '"{""ImportId"":""QID1_TEXT""}","{""ImportId"":""QID2""}"\n'
    '2024-01-02 10:00:00,31,"1,3"\n'
    "2024-01-03 11:30:00,45,2\n"
)
XY = {"x": [1, 2, 3, 4], "y": [2.5, 4, 5, 9]}
FORMULA = [["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]


@pytest.mark.parametrize("options", [{}, {"header": 1}])
def test_qualtrics(options: dict) -> None:
    dates = ["2024-01-02 10:00:00", "2024-01-03 11:30:00"]
    expected = {"StartDate": dates, "Q1": [31, 45], "Q2": ["1,3", "2"]}
    assert_table(read_table(saved(QUALTRICS), **options), expected)


def test_surveymonkey_keeps_its_questions() -> None:
    rows = [
        ["Respondent ID", "Collector ID", "Your age?", "Which pets?", ""],
        ["", "", "Open-Ended Response", "Cat", "Dog"],
        [101, 7, 31, "Cat", ""],
        [102, 7, 45, "Cat", "Dog"],
    ]
    expected = {
        "Respondent ID": [101, 102],
        "Collector ID": [7, 7],
        "Your age? Open-Ended Response": [31, 45],
        "Which pets? Cat": ["Cat", "Cat"],
        "Which pets? Dog": [NAN, "Dog"],
    }
    text = "\n".join(",".join(map(str, row)) for row in rows)
    for file in [saved(text), workbook(a=rows)]:
        assert_table(read_table(file), expected)


def test_two_lines_of_names_can_be_joined() -> None:
    file = saved(",pre,,post,\nid,x,y,x,y\n1,2,3,4,5\n6,7,8,9,0\n")
    with pytest.warns(GLMWarning, match=r"header=\[1, 2\]"):
        read_table(file)
    assert list(read_table(file, header=[1, 2])) == ["id", "pre x", "pre y", "post x", "post y"]


def test_repeated_names_of_redcap_get_their_numbers() -> None:
    table = read_table(saved("Record ID,Complete?,Age,Complete?\n1,Complete,31,Incomplete\n"))
    assert table.iloc[0].to_dict() == {
        "Record ID": 1,
        "Complete?_2": "Complete",
        "Age": 31,
        "Complete?_4": "Incomplete",
    }


@pytest.mark.parametrize("sep", [",", ";"])
def test_whole_lines_in_one_cell(sep: str) -> None:
    lines = [f"fruit{sep}price", f"apple{sep}4", f"fig{sep}6"]
    text = "".join(f'"{line}"\n' for line in lines)
    for file in [saved(text), workbook(a=[[line] for line in lines])]:
        with pytest.raises(GLMError, match=f"single cell.*sep='{sep}'"):
            read_table(file)
        assert_table(read_table(file, sep=sep), {"fruit": ["apple", "fig"], "price": [4, 6]})
        assert_table(read_table(file, sep="|"), {lines[0]: lines[1:]})


@pytest.mark.filterwarnings("ignore:File contains an invalid specification")
@pytest.mark.parametrize("options", [{}, {"sheet": "a"}])
def test_a_strict_workbook_is_named(options: dict) -> None:
    usual = rb"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    file = edited(workbook(a=FORMULA), usual, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
    file = Path(file).rename("half.xlsx")
    usual = rb"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    file = edited(file, usual, b"http://purl.oclc.org/ooxml/officeDocument/relationships")
    with pytest.raises(GLMError, match="Strict Open XML"):
        read_table(file, **options)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("a.SAV", "SPSS.*read_spss"), ("a.dta", "Stata.*read_stata"), ("a.xls", "Excel 97.*xlsx")],
)
def test_other_formats_are_named(name: str, advice: str) -> None:
    Path(name).write_bytes(bytes(8))
    with pytest.raises(GLMError, match=advice):
        read_table(name)


def test_a_line_of_units_can_be_skipped() -> None:
    file = saved("x,y\nkg,m\n1,2\n3,4\n")
    with pytest.raises(GLMError, match=r"skip=\[2\]"):
        read_table(file)
    assert_table(read_table(file, skip=[2]), {"x": [1, 3], "y": [2, 4]})


def test_a_broken_line_can_be_skipped() -> None:
    file = saved("x,y\n1,2\nlunch\n3,4\n")
    with pytest.raises(GLMError, match=r"skip=\[3\]"):
        read_table(file)
    assert_table(read_table(file, skip=[3]), {"x": [1, 3], "y": [2, 4]})


@pytest.mark.parametrize("sep", ["\t", " ", ",", ";"])
def test_write_table_of_r(sep: str) -> None:
    text = '"y"|"g"\n"1"|2.5|"a b"\n"2"|NA|NA\n'.replace("|", sep)
    assert_write_table(text, {"column_1": [1, 2], "y": [2.5, NAN], "g": ["a b", NAN]})


def assert_write_table(text: str, expected: dict, **options: str) -> None:
    with pytest.raises(GLMError, match="R's write.table, pass header=1"):
        read_table(saved(text), **options)
    assert_table(read_table(saved(text), header=1, **options), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\ty\nFiat\t1\t2\n", {"column_1": ["Fiat"], "x": [1], "y": [2]}),
        ("x,y\n1,5,2\n2,5,3\n", {"column_1": [1, 2], "x": [5, 5], "y": [2, 3]}),
        ('"x"\n"1" 5\n"1.1" 6\n', {"column_1": [1, 1.1], "x": [5, 6]}),
        ('"g" "h"\n"Ann" "u, v" "w"\n', {"column_1": ["Ann"], "g": ["u, v"], "h": ["w"]}),
        ('"x" "y"\n"1" 0,5 2,5\n', {"column_1": [1], "x": [0.5], "y": [2.5]}),
    ],
)
def test_other_forms_of_write_table(text: str, expected: dict) -> None:
    assert_write_table(text, expected)


def test_write_table_without_quotes() -> None:
    assert_write_table("x g\n1 5 a\n", {"column_1": [1], "x": [5], "g": ["a"]}, sep=" ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Plants\ng\ty\na\t1\nb\t2\n", {"g": ["a", "b"], "y": [1, 2]}),
        ('"Plants"\n"g"\t"y"\n"a"\t1\n"b"\t2\n', {"g": ["a", "b"], "y": [1, 2]}),
        ('"Plants"\n"g","h"\n"a","u"\n"b","v"\n', {"g": ["a", "b"], "h": ["u", "v"]}),
        ("x\ty\n1\t2\t\n3\t4\t\n", {"x": [1, 3], "y": [2, 4]}),
    ],
)
def test_look_alikes_of_row_names(text: str, expected: dict) -> None:
    assert_table(read_table(saved(text)), expected)


@pytest.mark.parametrize(
    ("text", "sep", "expected"),
    [
        ("x y\n1 200\n2 300\n", " ", {"x": [1, 2], "y": [200, 300]}),
        ("  g    y \n  a  1.5 \n bb   20 \n", " ", {"g": ["a", "bb"], "y": [1.5, 20]}),
        ("x y\n0,5 200\n2,5 300\n", " ", {"x": [0.5, 2.5], "y": [200, 300]}),
        ("net pay\n1 200\n2 300\n", ";", {"net pay": [1200, 2300]}),
    ],
)
def test_spaces_are_a_question(text: str, sep: str, expected: dict) -> None:
    with pytest.raises(GLMError, match=f"sep='{sep}'"):
        read_table(saved(text))
    assert_table(read_table(saved(text), sep=sep), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pay\n1 200\n2 300\n", {"pay": [1200, 2300]}),
        ("net pay\n950\n800\n", {"net pay": [950, 800]}),
        ("full name\nAnn Lee\n", {"full name": ["Ann Lee"]}),
    ],
)
def test_one_column_with_spaces(text: str, expected: dict) -> None:
    assert_table(read_table(saved(text)), expected)


@pytest.mark.parametrize(
    "notes",
    [
        {(1, 6): "Ask Kim about these"},
        {(2, 6): "Ask Kim about these"},
        {(4, 6): "scale broken?"},
        {(4, 5): "scale broken?"},
        {(9, 7): "checked"},
        {(4, 1): "checked"},
        {(2, 6): "Mean", (2, 7): 5.125},
        {(6, 6): "Total", (6, 7): 20.5},
        {(2, 6): "Notes", (3, 6): "dry", (4, 6): "wet"},
    ],
)
def test_notes_beside_the_table(notes: dict) -> None:
    """The table fills rows 2 to 6 of columns 3 and 4."""
    grid: list[list] = [[""] * 7 for _ in range(9)]
    for line, values in enumerate([list(XY), *zip(*XY.values(), strict=True)], start=1):
        grid[line][2:4] = values
    for (line, column), note in notes.items():
        grid[line - 1][column - 1] = note
    text = "\n".join(",".join(map(str, row)) for row in grid)
    for file in [workbook(a=grid), saved(text)]:
        table = read_table(file)
        assert_table(table.drop(columns="Notes", errors="ignore"), XY)


def test_a_named_column_stays_however_empty() -> None:
    rows = [["x", "unused", None, "remark"], [1], [2, None, None, "wet"], [3], [4]]
    expected = {"x": [1, 2, 3, 4], "unused": [NAN] * 4, "remark": [NAN, "wet", NAN, NAN]}
    assert_table(read_table(workbook(a=rows)), expected)


@pytest.mark.parametrize(
    "rows",
    [
        [["x", "y"], [1, 2], [3, 4, 5], [6, 7], [8, 9]],
        [["x", "y"], [1, 2], [None, None, 5, 6], [6, 7], [8, 9]],
        [["x", "y"], [1, 2, "a"], [3, 4, "b"], [6, 7, "c"]],
    ],
)
def test_data_without_a_name_are_no_note(rows: list) -> None:
    with pytest.raises(GLMError, match="do not match the 2 names"):
        read_table(workbook(a=rows), header=1)


def test_sparse_columns_below_a_title_are_no_note() -> None:
    file = workbook(a=[["Visits"], ["who", "mood"], ["a", "calm"], ["b"], ["c"], ["d"], ["e"]])
    with pytest.raises(GLMError, match="header="):
        read_table(file)
    assert list(read_table(file, header=2)) == ["who", "mood"]


def test_formulas_need_their_results() -> None:
    with pytest.raises(GLMError, match="cell B2 has no stored result"):
        read_table(workbook(a=FORMULA))
    calculated = edited(workbook(a=FORMULA), rb"<v ?/>|<v></v>", b"<v>7</v>")
    assert_table(read_table(calculated), {"x": [1, 2], "y": [7, 7]})


def test_zeros_in_place_of_results() -> None:
    zeros = edited(workbook(a=FORMULA), rb"<v ?/>|<v></v>", b"<v>0</v>")
    with pytest.raises(GLMError, match="cell B2 has no stored result"):
        read_table(zeros)
    calculated = edited(Path(zeros).rename("zeros.xlsx"), rb'fullCalcOnLoad="1"', b"")
    assert_table(read_table(calculated), {"x": [1, 2], "y": [0, 0]})


def test_a_formula_whose_result_is_empty() -> None:
    file = workbook(a=[["x", "y"], [1, 5], [2, '=""']])
    assert_table(
        read_table(edited(file, rb'r="B3"', b'r="B3" t="str"')), {"x": [1, 2], "y": [5, NAN]}
    )
