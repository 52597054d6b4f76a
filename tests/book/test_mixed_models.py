"""The mixed models of chapters 17, 28 and 29, against R's results from tests/r/mixed.R."""

import json
from pathlib import Path

import glmm
import nbformat
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GLM, datasets
from glmlib.exercises import check
from glmlib.exercises.keys.chapter28 import density_report

ROOT = Path(__file__).parents[2]
R = json.loads((ROOT / "tests" / "r" / "mixed.json").read_text(encoding="utf-8"))

pytestmark = [
    pytest.mark.filterwarnings("ignore::glmm.SingularFitWarning"),
    pytest.mark.filterwarnings("ignore::glmm.UnusedGroupingLevelsWarning"),
]


def half(condition):
    return np.where(condition, 0.5, -0.5)


@pytest.fixture(scope="module")
def tables():
    trials = datasets.reaction_times()
    trials["log_rt"] = np.log(trials["rt"])
    trials["rare"] = half(trials["frequency"] == "low")
    trials["sparse"] = half(trials["density"] == "low")
    trials["deciding"] = half(trials["task"] == "lexdec")
    kept = trials[trials["correct"] == 1]

    answers = datasets.verbal_aggression()
    answers["act"] = answers["item"].str[:2] + answers["behaviour"].astype(str)
    answers["doing"] = half(answers["mode"] == "do")

    herds = datasets.cbpp()
    herds["healthy"] = herds["herd_size"] - herds["cases"]
    herds["row"] = np.arange(len(herds))
    return {
        "kept": kept,
        "sample": kept[kept["item"].astype(str) < "c"],
        "naming": kept[kept["task"] == "naming"],
        "lexdec": trials[trials["task"] == "lexdec"],
        "machines": datasets.machines(),
        "oats": datasets.oats(),
        "penicillin": datasets.penicillin(),
        "answers": answers,
        "herds": herds,
    }


def taus(fit):
    """Each grouping's standard deviations, by the set of its columns: R writes b:a for a/b."""
    groups = enumerate(fit.re_groups)
    return {frozenset(name.split(":")): fit.stddev_corr(index)[0] for index, (name, _) in groups}


def assert_same_fit(fit, expected):
    assert fit.converged
    assert fit.singular == expected["singular"]
    assert_allclose((fit.beta - expected["beta"]) / fit.se, 0, atol=0.005)
    assert len(fit.re_groups) == len(expected["tau"])
    for name, tau in expected["tau"].items():
        assert_allclose(taus(fit)[frozenset(name.split(":"))], tau, rtol=0.005, atol=1e-4)


@pytest.mark.parametrize("name", R["linear"])
def test_a_linear_model_is_lmertests(name, tables):
    expected = R["linear"][name]
    fit = glmm.fit(tables[expected["data"]], expected["formula"], **expected["options"])
    assert_same_fit(fit, expected)
    assert_allclose(fit.loglik, expected["loglik"], atol=1e-3)
    assert_allclose(np.sqrt(fit.dispersion), expected["sigma"], rtol=1e-3)
    assert_allclose(fit.se, expected["se"], rtol=1e-3)
    assert_allclose(fit.coef_df, expected["df"], rtol=0.005)
    if expected["F"]:
        tests = glmm.anova(fit).to_pandas()
        assert_allclose(tests["F value"], expected["F"], rtol=0.002)
        assert_allclose(tests["DenDF"], expected["F_df"], rtol=0.005)


@pytest.mark.parametrize("name", R["generalized"])
def test_a_generalized_model_is_lme4s(name, tables):
    expected = R["generalized"][name]
    fit = glmm.fit(tables[expected["data"]], expected["formula"], **expected["options"])
    assert_same_fit(fit, expected)
    assert_allclose(fit.loglik, expected["loglik"], atol=1e-3)
    assert_allclose(fit.se, expected["se"], rtol=0.005)


def test_the_negative_binomial_is_lme4s(tables):
    expected = R["negative_binomial"]
    fit = glmm.fit(tables["herds"], expected["formula"], **expected["options"])
    assert_same_fit(fit, expected)
    assert_allclose(fit.loglik, expected["loglik"], atol=1e-3)
    assert_allclose(fit.dispersion, expected["theta"], rtol=1e-3)
    # lme4 takes theta as known. Allowing for its error can only add to the standard errors.
    excess = fit.se / expected["se"] - 1
    assert (excess > 0).all() and (excess < 0.02).all()


def test_the_maximal_model_gives_one_contrast_for_every_reference_level(tables):
    expected = R["linear"]["worker_slopes"]
    machines = tables["machines"]
    from_b = machines.assign(machine=pd.Categorical(machines["machine"], ["B", "A", "C"]))
    test = glmm.fit(from_b, expected["formula"]).contrast_test([0, -1, 1]).to_pandas()
    c_minus_a = (expected["beta"][2] / expected["se"][2]) ** 2
    assert_allclose(test.iloc[0][["F value", "DenDF"]], [c_minus_a, expected["df"][2]], rtol=0.002)


def test_the_ratings_in_chapter_29_are_clmms():
    model = GLM("rating ~ temperature + contact + (1 | judge)", datasets.wine(), "ordinal")
    fit, wine = model.max_likelihood(), R["wine"]
    found = [*fit.random["estimate"], *fit.coef, fit.loglik]
    assert_allclose(found, [wine["tau"], *wine["beta"], wine["loglik"]], atol=0.005)


def test_the_mixed_design_in_chapter_28_is_cars():
    """The values are from R's car::Anova, with `idesign = ~ behaviour`."""
    notebook = nbformat.read(ROOT / "chapters" / "28-subjects-and-items.ipynb", 4)
    names = {"np": np, "stats": stats, "datasets": datasets, "GLM": GLM}
    for cell in notebook.cells:
        if "mixed = " in cell.source or "epsilon = " in cell.source:
            exec(cell.source, names)
    assert_allclose(names["mixed"]["statistic"], [2.4026, 215.4810, 5.3458], rtol=1e-4)
    assert_allclose(names["mixed"]["df_residual"], [314, 628, 628], rtol=1e-4)
    assert_allclose([names["epsilon"], names["p"]], [0.96828, 0.005469], rtol=2e-4)


def test_the_keys_accept_what_r_gives():
    oats, density = R["linear"]["oats"], R["linear"]["density"]
    accuracy = R["generalized"]["accuracy"]
    assert check("28.3", [oats["F"][0], oats["F_df"][0]])
    numbers = [density["beta"][1], density["se"][1], density["df"][1]]
    assert check("28.6", [*numbers, 7], version=2)
    assert check("28.6", numbers).kind == "changed"
    assert check("29.4", [accuracy["beta"][1], accuracy["se"][1]])
    larger, smaller = R["wine"]["loglik"], R["wine_without_contact"]["loglik"]
    assert check("29.6", [smaller, 2 * (larger - smaller)])


@pytest.mark.parametrize(
    ("by_subject", "by_item"),
    [
        ("sparse + rare", "1"),
        ("sparse", "1"),
        ("rare", "1"),
        ("sparse", "sparse"),
        ("sparse + rare", "sparse"),
    ],
)
def test_only_the_maximal_model_passes_exercise_28_6(by_subject, by_item):
    answer = density_report(f"({by_subject} | subject) + ({by_item} | item)")
    is_maximal = (by_subject, by_item) == ("sparse + rare", "1")
    assert bool(check("28.6", answer, version=2)) == is_maximal
