"""Numbers that come with labels count by their labels, or are not judged at all."""

import pandas as pd
import pytest

from glmlib.exercises.checker.numbers import Number

FORMS = [dict, pd.Series, lambda values: pd.DataFrame([values])]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "values, kind",
    [
        ({"estimate": 5, "low": 3, "high": 9}, "right"),
        ({"Upper end": 9, "estimate": 5, "ci_low": 3}, "right"),
        ({"low": 5, "high": 3, "estimate": 9}, "wrong"),
        ({"high": 5, "low": 3, "estimate": 9}, "mistake"),
        ({"low": 5, "b": 3, "c": 9}, "unreadable"),
    ],
)
def test_named_numbers(form, values, kind):
    key = Number(lambda: [5, 3, 9], names=["estimate", "low", "high upper"])
    assert key.judge(form(values)).kind == kind


def test_labels_that_the_key_does_not_know():
    key = Number(lambda: [531, 682])
    assert key.judge({"hard": 531, "easy": 682}).kind == "unreadable"
    assert key.judge(pd.Series({"2.5%": 531, "97.5%": 682}))
    assert Number(lambda: 3).judge({"slope": 3})
