"""The advice of diagnose: it can be followed, and following it comes to an end."""

import re
from graphlib import TopologicalSorter

import numpy as np
import pandas as pd
import pytest

from glmlib import GLM, GLMError, datasets
from tests.cases import EVERY_FAMILY
from tests.diagnostics.test_diagnose import report_of, suspects


def advised(report):
    return re.findall(r"'(\w+)'", " ".join(report["advice"]))


def with_x(outcome, n=200):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, n)
    return pd.DataFrame({"y": outcome(rng, x), "x": x})


AWKWARD = {
    "more skewed than a lognormal": lambda r, x: np.exp(x + r.exponential(size=len(x))),
    "between gamma and lognormal": lambda r, x: np.exp(x) * (0.3 + r.beta(0.6, 3, len(x))),
    "skewed to the left": lambda r, x: 30 + x - r.exponential(2, len(x)),
    "skewed, and below zero": lambda r, x: x + r.exponential(size=len(x)),
    "counts": lambda r, x: r.poisson(r.gamma(1, 3 * np.exp(x))),
    "counts with a heap": lambda r, x: r.poisson(3, len(x)) * r.choice([0, 1, 9], len(x)),
    "ratings": lambda r, x: np.clip(r.normal(4 + x).round(), 1, 5),
}


@pytest.mark.parametrize("outcome", AWKWARD)
def test_advice_leads_neither_in_a_circle_nor_to_a_refusal(outcome):
    data, next_steps = with_x(AWKWARD[outcome]), {}
    waiting = ["gaussian"] + (["gamma", "lognormal"] if data["y"].min() > 0 else [])
    while waiting:
        family = waiting.pop()
        if family not in next_steps:
            next_steps[family] = advised(report_of("y ~ x", data, family))
            waiting += next_steps[family]
    assert len(list(TopologicalSorter(next_steps).static_order())) == len(next_steps)


def test_gamma_and_lognormal_each_advise_the_other_where_it_is_right():
    gamma = with_x(lambda r, x: r.gamma(1, np.exp(x)))
    assert "gamma" in advised(report_of("y ~ x", gamma, "lognormal"))
    lognormal = with_x(lambda r, x: r.lognormal(x, 1.5))
    assert "lognormal" in advised(report_of("y ~ x", lognormal, "gamma"))


@pytest.mark.parametrize("left", ["log(y)", "log10(y + 1)", "I(2 * log2(y))", "log1p(y)", "ln_y"])
def test_no_log_is_advised_for_a_logarithm(left):
    data = with_x(lambda r, x: np.exp(r.lognormal(x, 0.6)))
    data = data.assign(ln_y=np.log(data["y"]), same=np.log(data["y"]))
    assert "lognormal" in advised(report_of("same ~ x", data))
    report = report_of(f"{left} ~ x", data)
    assert suspects(report) and not {"gamma", "lognormal"} & set(advised(report))


@pytest.mark.parametrize(
    ("term", "advice"),
    [
        ("x", "Try a square, or a spline such as bs(x, df=4)."),
        ("log(x + 2)", "Try a spline such as bs(x, df=4) instead."),
        ("bs(x, df=4)", "Try a spline such as bs(x, df=6) instead."),
    ],
)
def test_an_advised_curve_is_possible_and_new(term, advice):
    data = with_x(lambda r, x: r.normal(np.sin(6 * x), 0.2))
    assert report_of(f"y ~ {term}", data).loc["curve in x", "advice"] == advice


def test_an_interaction_that_the_formula_has_is_not_advised():
    data = with_x(lambda r, x: r.normal(9 * x * (np.arange(len(x)) % 2)))
    data["group"] = ["a", "b"] * 100
    assert "interactions" in suspects(report_of("y ~ exp(x) + group", data))
    assert "interactions" not in report_of("y ~ exp(x) * group", data).index


def test_different_slopes_are_found_beside_a_curve():
    report = report_of("after ~ before + treatment", datasets.anorexia())
    assert suspects(report) == ["curve in before", "interactions"]


@pytest.mark.parametrize(
    ("outcome", "family"),
    [
        (lambda r, x: r.binomial(1, 0.5 + x / 3), "bernoulli"),
        (lambda r, x: r.choice([1, 2], len(x)), "bernoulli"),
        (AWKWARD["ratings"], "ordinal"),
        (AWKWARD["counts"], "negative_binomial"),
    ],
)
def test_the_default_family_names_the_one_for_this_kind_of_outcome(outcome, family):
    report = report_of("y ~ x", with_x(outcome))
    assert "outcome" in suspects(report) and family in advised(report.loc[["outcome"]])
    assert family in advised(report_of("y ~ x", with_x(outcome, n=30)))


def test_whole_numbers_far_from_zero_are_not_taken_for_counts():
    iq = with_x(lambda r, x: r.normal(100 + 5 * x, 15).round())
    assert "outcome" not in report_of("y ~ x", iq).index


def test_a_skewed_amount_in_whole_numbers_is_still_told_of_the_gamma():
    minutes = with_x(lambda r, x: np.ceil(r.gamma(1.5, 20 * np.exp(x))))
    assert "gamma" in advised(report_of("y ~ x", minutes).query("suspect"))


def test_rounding_is_no_fault_in_any_order_of_the_rows():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"group": ["a", "b"] * 200, "y": rng.normal([20, 20.5] * 200).round()})
    report = report_of("y ~ group", data)
    assert not suspects(report)
    assert report.equals(report_of("y ~ group", data.sort_values("y")))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[0] * 19 + [1], [1] * 19 + [2], [0.5] * 19 + [0.6], [1, 2, 4]])
def test_a_degenerate_outcome_gets_a_report_wherever_it_gets_a_fit(y):
    data, reports = {"y": y, "x": np.arange(len(y)) % 7, "size": [10] * len(y)}, []
    for family in EVERY_FAMILY:
        trials = "size" if family in ("binomial", "beta_binomial") else None
        try:
            model = GLM("y ~ x", data, family, trials=trials)
            with np.errstate(all="ignore"):  # the fit is not on trial here
                fit = model.max_likelihood()
        except GLMError:
            continue
        reports.append(str(model.diagnose(fit)))
    assert reports and "nan" not in " ".join(reports)
