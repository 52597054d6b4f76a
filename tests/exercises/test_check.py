"""The tutor: it accepts every right answer, and is kind to the others."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
import xarray as xr
from statsmodels.regression.linear_model import OLSResults

from glmlib import GLM, GLMError, bayes_factor, datasets, exercises
from glmlib.exercises import check, hint
from glmlib.exercises.checker.kit import Choice, Exercise, Fitted, Function, Number, Open, Posterior

MURDER, LINE = datasets.murder_rates(), "murder_rate ~ low_income"
SIGMA = Number(lambda: 5.511919, {"You divided by n.": lambda: 5.229066})


@pytest.mark.parametrize(
    "answer",
    [5.511919, 5.5, 5.51, np.float32(5.512), "5.51", [5.51], pd.Series([5.51]), xr.DataArray(5.51)],
    ids=repr,
)
def test_a_number_in_any_wrapping_or_sensible_rounding(answer):
    assert SIGMA.judge(answer)


@pytest.mark.parametrize("answer", [6, 5.4, 5.6, 5.54, 55.1, True])
def test_a_wrong_number_is_rejected_without_the_answer(answer):
    verdict = SIGMA.judge(answer)
    assert verdict.kind == "wrong" and not verdict and "5.5" not in verdict.message


def test_mistakes_and_slips_are_recognised():
    assert "divided by n" in SIGMA.judge(5.2).message
    assert "sign" in SIGMA.judge(-5.51).message
    assert "percentage" in Number(lambda: 0.7052).judge(70.5).message
    assert "more digits" in Number(lambda: 128.93, {"No sigma.": lambda: 126.93}).judge(130).message


def test_a_single_right_digit_is_asked_for_more():
    calls = Number(lambda: [53.487, 7.3135])
    for verdict in (Number(lambda: 0.6812).judge(0.7), calls.judge([53, 7]), calls.judge([50, 7])):
        assert not verdict and verdict.message.startswith("give more digits")
    assert "digits" not in Number(lambda: 0.6812).judge(0.6).message
    assert "Halved." in Number(lambda: 0.54, {"Halved.": lambda: 0.5}).judge(0.5).message


def test_of_several_numbers_the_verdict_names_those_that_are_off():
    three = Number(lambda: [5.526, -0.494, 0.865])
    assert three.judge([5.53, 0.3, 0.865]).message.endswith("at the second number.")
    assert three.judge([1, -0.5, 2]).message.endswith("at the first and the third number.")
    assert "Part of it" not in three.judge([1, 2, 3]).message


def test_tiny_numbers_are_judged_by_their_digits():
    p = Number(lambda: 5.3e-11)
    assert p.judge(5.3e-11) and not p.judge(0) and not p.judge(3e-10)
    assert Number(lambda: [0.0, 2.0]).judge([1e-15, 2])


def test_a_bayes_factor_and_a_pair():
    assert Number(lambda: 3429.181).judge(bayes_factor(GLM(LINE, MURDER)))
    interval = Number(lambda: [1.74, 3.379])
    assert interval.judge((1.74, np.array([3.38])))
    assert "order" in interval.judge([3.38, 1.74]).message
    assert "2 numbers" in interval.judge(1.74).message


def test_choices():
    several = Choice("ac", why_not={"b": "it is even."})
    assert all(several.judge(answer) for answer in ["ac", "C, A", "a and c", ["a", "c"], "(a) (c)"])
    assert "there is more" in several.judge("a").message
    assert "it is even" in several.judge("abc").message
    assert several.judge("z").kind == several.judge(1).kind == "unreadable"


def test_functions():
    mean = Function(lambda values: values.mean(), lambda rng: (rng.normal(size=5),))

    def destructive(values):
        values /= len(values)
        return values.sum()

    assert mean.judge(destructive)
    assert "ZeroDivisionError" in mean.judge(lambda values: 1 / 0).message
    assert "(values)" in mean.judge(lambda: 1).message
    assert "return" in mean.judge(lambda values: None).message
    assert "size 5, not 1" in mean.judge(lambda values: values).message
    assert mean.judge(lambda values: ...).kind == "untouched"
    assert mean.judge(lambda values: np.median(values)).kind == "wrong"


def test_fits_from_another_library():
    line = Fitted(lambda: GLM(LINE, MURDER).least_squares())
    assert line.judge(smf.ols(LINE, MURDER).fit()) and line.judge(smf.glm(LINE, MURDER).fit())
    assert not line.judge(smf.ols("murder_rate ~ unemployment", MURDER).fit())
    assert line.judge(GLM(LINE, MURDER)).kind == "unreadable"


OTHER_OBJECTS = {
    "robust": (lambda: smf.rlm(LINE, MURDER).fit(), "wrong"),
    "quantile": (lambda: smf.quantreg(LINE, MURDER).fit(), "wrong"),
    "GEE": (lambda: smf.gee("murder_rate ~ 1", np.arange(20) % 5, MURDER).fit(), "wrong"),
    "mixed": (lambda: smf.mixedlm(LINE, MURDER, groups=np.arange(20) % 5).fit(), "wrong"),
    "penalized": (lambda: smf.ols(LINE, MURDER).fit_regularized(), "unreadable"),
    "unfitted": (lambda: smf.ols(LINE, MURDER), "unreadable"),
    "summary": (lambda: smf.ols(LINE, MURDER).fit().summary(), "unreadable"),
    "class": (lambda: OLSResults, "unreadable"),
    "table": (lambda: pd.DataFrame({"llf": [1, 2], "params": 1, "children": 2}), "unreadable"),
    "no draws": (lambda: xr.DataTree.from_dict({"posterior": xr.Dataset()}), "unreadable"),
}


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", OTHER_OBJECTS)
def test_any_other_object_gets_a_verdict(name):
    make, kind = OTHER_OBJECTS[name]
    answer = make()
    assert Fitted(lambda: GLM(LINE, MURDER).least_squares()).judge(answer).kind == kind
    others = [
        SIGMA,
        Choice("a"),
        Open(["Name the units."]),
        Function(lambda x: x, lambda rng: (rng.normal(),)),
        Posterior(lambda: GLM(LINE, MURDER).posterior(1), parameters=["sigma"]),
    ]
    assert [key.judge(answer).kind for key in others] == ["unreadable"] * 5


def test_a_missing_value_may_be_numpys_or_pandas():
    blank = Function(lambda x: np.array([x, np.nan]), lambda rng: (rng.normal(),))
    assert blank.judge(lambda x: pd.Series([x, pd.NA]))
    assert blank.judge(lambda x: pd.Series([x, pd.NA], dtype="Float64"))
    assert not blank.judge(lambda x: pd.Series([pd.NA, pd.NA]))


def test_posteriors_from_another_seed_or_library():
    import pymc as pm

    flat = GLM(LINE, MURDER, priors="flat")
    line = Posterior(lambda: flat.posterior(1), parameters=["low_income", "sigma"])
    with pm.Model():
        mu = pm.Flat("a") + pm.Flat("b") * (MURDER["low_income"].to_numpy() - 20)
        pm.Normal("y", mu, pm.HalfFlat("s"), observed=MURDER["murder_rate"])
        theirs = pm.sample(chains=4, quiet=True)
    assert line.judge(theirs) and line.judge(flat.posterior(2))
    assert not line.judge(GLM(LINE, MURDER.head(10), priors="flat").posterior(1))


def test_an_open_answer_gets_points_and_no_mark():
    verdict = Open(["Name the units."]).judge(
        "The slope says that poorer cities have more murders."
    )
    assert not verdict and "Name the units." in verdict.message


@pytest.fixture
def set_exercise(monkeypatch):
    """Makes an exercise 2.1 of the test's own."""

    def install(answer, **others):
        key = Exercise(id="2.1", answer=answer, hints=["Look.", "Think."], **others)
        monkeypatch.setattr(exercises, "EXERCISES", {"2.1": key})
        monkeypatch.setattr(exercises, "_hints_given", Counter())

    return install


def test_check_prints_and_hints_come_one_at_a_time(set_exercise, capsys):
    set_exercise(Choice("b", why_not={"a": "it is odd."}))
    assert check("2.1", "b") and not check("2.1", "a") and not check("2.1", ...)
    for _ in range(3):
        hint("2.1")
    assert capsys.readouterr().out.splitlines() == [
        "Exercise 2.1: correct!",
        "Exercise 2.1: not yet. About (a): it is odd.",
        "Exercise 2.1: not attempted yet. Replace the ... with your answer.",
        "Hint 1 of 2: Look.",
        "Hint 2 of 2: Think.",
        "Hint 1 of 2: Look.",
    ]


def test_an_unknown_exercise_or_version():
    with pytest.raises(GLMError, match="Chapter 2 has 2.1"):
        check("2.99", 1)
    with pytest.raises(GLMError, match="update glmlib"):
        check("2.1", 1, version=99)


@pytest.mark.parametrize(
    "old_key, old_answer",
    [
        (Choice("c"), "c"),
        (Choice("ac"), "a and c"),
        (Number(lambda: 2.609), 2.61),
        (Open(["Name the units."]), "The slope says that poorer cities have more murders."),
        (Function(lambda x: 2 * x, lambda rng: (rng.normal(),)), lambda x: x + x),
    ],
)
def test_an_earlier_answer_is_neither_wrong_nor_correct(set_exercise, old_key, old_answer):
    set_exercise(Choice("b", why_not={"a": "odd.", "c": "large."}), earlier=[old_key])
    for verdict in (check("2.1", old_answer), check("2.1", old_answer, version=1)):
        assert verdict.kind == "changed" and not verdict
        assert "has changed" in verdict.message and "make lab" in verdict.message
    assert check("2.1", old_answer, version=2).kind in ("mistake", "unreadable")


def test_each_copy_gets_feedback_that_fits_its_task(set_exercise):
    set_exercise(Choice("b", why_not={"a": "odd.", "c": "large."}), earlier=[Choice("c")])
    assert check("2.1", "b") and check("2.1", "b", version=2)
    assert check("2.1", "c", version=2).message == "not yet. About (c): large."
    assert "may hold an earlier task" in check("2.1", "a").message
    assert not check("2.1", "b", version=1)
    assert check("2.1", ...).kind == "untouched"
