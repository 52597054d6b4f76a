"""An exercise that a printed number would pass is found."""

import pytest

from glmlib.exercises.checker.kit import Exercise, Number
from tests.tools.writing import code, notebook, text
from tools.notebooks.giveaways import giveaways

CHAPTER = notebook(
    code("print(fit)", "slope 2.559, interval 1.74 3.38, intercept -29.9"),
    text("The error is 5.51."),
    text("### Exercise 2.1: A city\n\nIts rate is 40.7."),
)


@pytest.mark.parametrize(
    "right, within, found",
    [
        (2.609, 0.05, True),
        (2.609, 0.01, False),
        (5.512, None, True),
        (-29.9, None, True),
        (29.9, None, False),
        ([1.74, 3.379], None, True),
        ([1.74, 5.51], None, False),
        (40.7, None, False),
    ],
)
def test_outputs_and_prose_above_the_exercises_count(right, within, found):
    key = Exercise(id="2.1", answer=Number(lambda: right, within=within), hints=[])
    assert bool(list(giveaways(CHAPTER, {"2.1": key}))) == found
