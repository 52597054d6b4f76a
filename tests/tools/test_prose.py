"""The check on numbers in the prose finds those that have drifted, and lets true ones pass."""

import pytest

from glmlib.exercises.checker.kit import Exercise, Number
from tests.tools.writing import code, hidden, notebook, sampled, text
from tools.notebooks import prose

SLOPE = code("print(fit)", "slope 2.559, R² 0.705, p 3.6375e-06, BF 3429.181")
OTHER = code("plot()")


def loose(*cells, solutions=None, keys=None):
    passages = prose.passages(notebook(*cells), solutions, keys or {})
    return [number.text for passage in passages for number in passage.unsupported()]


@pytest.mark.parametrize(
    "sentence, expected",
    [
        ("The slope is 2.56, or 2.6, and R² is 71%.", []),
        ("The slope is 2.57, and R² is 72%.", ["2.57", "72"]),
        (r"$p = 3.6 \times 10^{-6}$, about 3,400 times", []),
        (r"$p = 3.6 \times 10^{-5}$", ["3.6e-5"]),
        ("It is 3,430 times as probable.", ["3,430"]),
        ("See chapters 11 and 12, [here](13-binary.ipynb), from 1996, at 95%, below 0.05.", []),
        ("The share is 0.05.", ["0.05"]),
    ],
)
def test_how_numbers_are_read(sentence, expected):
    assert loose(SLOPE, text(sentence)) == expected


def test_only_nearby_cells_vouch():
    claim = text("The slope is 2.56.")
    assert loose(SLOPE, OTHER, claim) == loose(claim, SLOPE) == []
    assert loose(SLOPE, OTHER, OTHER, claim) == loose(claim, OTHER, SLOPE) == ["2.56"]


def test_a_number_may_be_repeated_and_the_summary_may_look_back():
    claim = text("The slope is 2.56.")
    assert loose(SLOPE, claim, OTHER, OTHER, claim) == []
    assert loose(SLOPE, OTHER, OTHER, text("## Summary\n\nIt is 2.56, not 2.57.")) == ["2.57"]


def test_a_rounding_must_be_clear_and_no_finer_than_its_source():
    table = code("print(table)", "0.52 0.61 3")
    assert loose(table, text("It is 0.52, or 0.5, and 3.0.")) == ["0.5", "3.0"]


def test_the_sign_and_the_unit_tell_neighbours_apart():
    table = code("print(table)", "-0.2 0.3 21.3")
    assert loose(table, text("From $-0.2$, and not from $-0.3$.")) == ["0.3"]
    first = text("We have 20 cities.", given=[20])
    assert loose(first, table, text("In 20 cities, 21 murders.")) == []
    assert loose(first, table, text("In 21 cities.")) == ["21"]


@pytest.mark.parametrize(
    "sentence, expected",
    [
        ("It is $-3.96$, or −4.0, so it falls by 3.96.", []),
        ("The slope is $-2.56$.", ["2.56"]),
        ("The slope is −2.6 (–2.559).", ["2.6", "2.559"]),
        ("It is 2.56 here. It is *-2.56* there.", ["2.56"]),
        (r"$y - 2.56$, $x-2.56$, $(a + b)-2.56$ and $\bar{y}-2.56$", []),
        ("It is 1-2.56, or 5%–71%.", []),
    ],
)
def test_a_minus_sign_needs_a_negative_source(sentence, expected):
    assert loose(SLOPE, code("print(residual)", "-3.96"), text(sentence)) == expected


def test_neither_a_repeat_nor_a_summary_nor_a_given_number_may_gain_a_sign():
    said, negative = text("It is 2.56 murders."), text("It is -2.56 murders.")
    assert loose(SLOPE, said, OTHER, OTHER, negative) == ["2.56"]
    assert loose(SLOPE, OTHER, OTHER, text("## Summary\n\nIt is -2.56.")) == ["2.56"]
    assert loose(text("At -40 degrees.", given=[40])) == ["40"]
    assert loose(text("At -40 degrees, or 40 below.", given=[-40])) == []


def test_blind_signs_are_the_numbers_with_a_negative_source():
    cells = notebook(code("print(table)", "-0.59 4.21"), text("It falls by 0.59, to 4.21."))
    spots = [spot for part in prose.passages(cells, None, {}) for spot in prose.blind_signs(part)]
    assert [spot.split(":")[0] for spot in spots] == ["0.59 could be -0.59"]


def test_sampled_output_and_tolerances_vouch_for_nothing():
    draws, claim = sampled("print(mean)", "2.56"), text("It is 2.56, give or take 0.03.")
    assert loose(draws, claim) == ["2.56", "0.03"]
    assert loose(draws, claim, hidden("close(mean, 2.56, atol=0.03)")) == ["0.03"]


def test_a_given_number_passes_and_must_be_in_the_text():
    (passage,) = prose.passages(
        notebook(text("Of 40 people, 25%.", given=[40, 0.25, 7.5])), None, {}
    )
    assert passage.unsupported() == [] and passage.unused() == [7.5]


def test_an_exercise_is_checked_with_its_feedback_and_its_solution():
    key = Exercise(id="2.1", answer=Number(float, {"Not 17.5.": float}), hints=[])
    solutions = notebook(
        text("## Exercise 2.1: A city\n\n> It has 23%."),
        code("print(residual)", "-3.96"),
        text("It is 3.96 below, not 3.97."),
    )
    task = text("### Exercise 2.1: A city\n\nIt has 23%.", given=[23])
    assert loose(task, solutions=solutions, keys={"2.1": key}) == ["3.97", "17.5"]


def test_blind_spots_are_the_numbers_whose_neighbour_is_there_too():
    cells = notebook(code("print(table)", "0.59 0.60 4.21"), text("From 0.59 to 4.21."))
    spots = [
        spot for passage in prose.passages(cells, None, {}) for spot in prose.blind_spots(passage)
    ]
    assert [spot.split(":")[0] for spot in spots] == ["0.59 could be 0.60"]
