"""What must hold for each exercise. That its worked solution passes is a rule of its page."""

import numpy as np
import pandas as pd
import pytest

from glmlib.exercises import EXERCISES, of_chapter
from tools.notebooks.exercises import sections
from tools.notebooks.twins import read_source
from tools.pages import label, lessons

each_exercise = pytest.mark.parametrize("name", list(EXERCISES), ids=lambda name: f"ex{name}")


@each_exercise
def test_no_mistake_is_shadowed_by_the_right_answer_or_by_another_mistake(name):
    key = EXERCISES[name].answer
    for answer, verdict in key.examples():
        if verdict.kind == "mistake":
            assert key.judge(answer) == verdict


@each_exercise
def test_nonsense_fails_without_raising(name):
    nonsense = ["banana", -987654.321, [], [[1], [2, 3]], {"a": "b"}, object(), float("nan"), 1j]
    nonsense += [
        lambda *_: -987654.321,
        lambda: 1 / 0,
        pd.DataFrame({"a": ["x"]}),
        np.ones((9, 99)),
    ]
    for answer in nonsense:
        verdict = EXERCISES[name].judge(answer)
        assert not verdict and verdict.kind in ("wrong", "unreadable"), answer


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.name)
def test_a_chapter_has_a_full_set(path):
    number = label(path)
    exercises = list(of_chapter(number).values())
    assert [e.id for e in exercises] == [f"{number}.{i + 1}" for i in range(len(exercises))]
    assert all(len(e.hints) >= 2 for e in exercises)
    if path.parent.name == "projects":  # its exercises are the steps of one analysis
        return
    levels = [task.level for task in sections(read_source(path)).values()]
    assert len(exercises) >= 5
    assert levels[0] == "Warm-up" and "Challenge" in levels
    assert len({type(e.answer) for e in exercises}) >= 3
    assert sum(len(e.answer.examples()) > 1 for e in exercises) >= len(exercises) / 2
