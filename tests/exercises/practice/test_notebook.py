"""`practice`, as a learner calls it."""

import sys
from types import ModuleType

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from glmlib import GLMError
from glmlib.exercises import practice
from glmlib.exercises.problems import notebook
from glmlib.exercises.problems.problem import Calculation
from tools.pages import CHAPTERS


@pytest.fixture(autouse=True)
def a_fresh_kernel(monkeypatch):
    monkeypatch.setattr(notebook, "_schedule", notebook.Schedule())


def answer(set_problem, rightly):
    problem = set_problem.problem
    if isinstance(problem, Calculation):
        return set_problem.check(problem.right if rightly else problem.mistakes[0][0])
    return set_problem.check(problem.key.right if rightly else next(iter(problem.key.why_not)))


@pytest.mark.parametrize(
    ("chapters", "expected"),
    [
        ("13", {13}),
        (13, {13}),
        ("02", {2}),
        ("2-3", {2, 3}),
        ("2, 13", {2, 13}),
        ([2, "13"], {2, 13}),
        (range(1, 3), {1, 2}),
    ],
)
def test_problems_come_from_the_chapters_named(chapters, expected):
    assert {practice(chapters).kind.chapter for _ in range(12)} == expected


@pytest.mark.parametrize("chapters", ["0", "99", "13.1", "", "9-2", "counts", "1-2-3", [], -1])
def test_other_chapters_are_refused(chapters):
    with pytest.raises(GLMError, match="Name chapters from 1 to"):
        practice(chapters)


def test_a_seed_repeats_a_problem_and_no_seed_does_not():
    assert practice("13", seed=4).problem == practice("13", seed=4).problem
    assert len({str(practice("13").problem) for _ in range(20)}) > 15


def test_a_wrong_answer_gets_its_reason_and_the_section(capsys):
    problem = practice("14", seed=1)
    assert "Answer:" not in capsys.readouterr().out
    assert answer(problem, rightly=False).kind == "mistake"
    assert problem.problem.place in capsys.readouterr().out
    assert answer(problem, rightly=True)
    problem.steps()
    assert f"Answer: {problem.problem.solution}" in capsys.readouterr().out


def test_a_blank_unreadable_or_too_round_answer_is_no_attempt():
    problem = notebook.Practice(practice("13").kind, Calculation(["e?"], 2.718, [], []))
    assert "more digits" in problem.check(3).message
    assert [problem.check(given).kind for given in (..., "soon")] == ["untouched", "unreadable"]
    assert not problem.attempted


def test_a_miss_returns_sooner_than_a_right_answer():
    missed = practice()
    answer(missed, rightly=False)
    answer(missed, rightly=True)  # a second try does not undo the miss
    known = practice("13" if missed.kind.chapter != 13 else "14")
    answer(known, rightly=True)
    following = [practice().kind for _ in range(9)]
    assert following[0] == missed.kind
    assert known.kind not in following


@pytest.mark.parametrize(("folder", "way_up"), [(".", ""), ("projects", "../")])
def test_a_notebook_gets_html_with_a_link(monkeypatch, folder, way_up):
    monkeypatch.chdir(CHAPTERS / folder)
    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    InteractiveShell.instance()
    try:
        with capture_output() as shown:
            problem = practice("19", seed=1)
            answer(problem, rightly=False)
    finally:
        InteractiveShell.clear_instance()
    question, feedback = (output.data["text/html"] for output in shown.outputs)
    assert "Generalized Context Model" in question
    assert f'href="{way_up}19-theory-driven-model.ipynb#The-Generalized-Context-Model"' in feedback
