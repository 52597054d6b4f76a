"""A lecturer's quiz and its key."""

import pytest
from bs4 import BeautifulSoup

from glmlib.exercises.problems.kinds import kinds_of
from tools import quiz


def write(folder, *arguments):
    quiz.main([*arguments, "--output", str(folder)])
    return [
        BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in sorted(folder.iterdir(), key=lambda path: "key" in path.name)
    ]


def test_the_key_answers_the_quiz_and_the_quiz_gives_nothing_away(tmp_path):
    paper, key = write(tmp_path, "13-14", "--seed", "7", "--problems", "6")
    assert len(paper.select("section")) == len(key.select("section")) == 6
    for asked, keyed, (_, problem) in zip(
        paper.select("section"), key.select("section"), quiz.choose("13-14", 6, 7), strict=True
    ):
        assert asked.select_one(".question").text == keyed.select_one(".question").text
        assert f"Answer: {problem.solution}" in keyed.text and problem.place in keyed.text
        assert problem.solution not in asked.text.split("Answer:")[1] and not asked.select("ol")


def test_the_seed_decides_the_quiz():
    assert quiz.choose("1-9", 10, 1) == quiz.choose("1-9", 10, 1) != quiz.choose("1-9", 10, 2)


def test_a_quiz_spreads_over_the_chapters_and_kinds_and_repeats_no_problem():
    assert [kind.chapter for kind, _ in quiz.choose("1-9", 9, 3)] == list(range(1, 10))
    long_quiz = quiz.choose("13", 40, 3)
    assert len({kind for kind, _ in long_quiz}) == len(kinds_of(13))
    assert len({str(problem.question) for _, problem in long_quiz}) == 40


@pytest.mark.parametrize("arguments", [["99"], ["13", "--problems", "0"], ["13", "--seed", "-1"]])
def test_bad_arguments_are_explained(tmp_path, capsys, arguments):
    with pytest.raises(SystemExit):
        write(tmp_path, *arguments)
    assert "error:" in capsys.readouterr().err and not list(tmp_path.iterdir())
