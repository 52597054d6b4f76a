"""Chapter 20 is a template: with its plan replaced, the cells below must analyse any file."""

import re
from contextlib import suppress

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from glmlib import GLM, GLMError, datasets
from glmlib.exercises import check
from glmlib.exercises.chapter20 import sowing_sheet
from glmlib.priors import Normal
from tests.cases import EVERY_FAMILY, SIZES, model_of, simulated
from tools.notebooks.exercises import before_exercises
from tools.notebooks.numbers import words
from tools.notebooks.twins import read_source
from tools.pages import CHAPTERS

CODE = [
    cell
    for cell in before_exercises(read_source(CHAPTERS / "20-your-own-data.md"))
    if cell.cell_type == "code" and "glmlib.exercises" not in cell.source
]
CELLS = [cell.source for cell in CODE]
[PLAN] = [place for place, source in enumerate(CELLS) if source.startswith("plan = Plan(")]
ABOVE, BELOW = CELLS[:PLAN], CELLS[PLAN + 1 :]


@pytest.fixture(scope="module")
def opening():
    """The variables that the cells above the plan leave behind."""
    variables = {"__name__": __name__}
    with plt.rc_context(), pd.option_context("display.float_format", None):
        for source in ABOVE:
            exec(source, variables)
        yield variables
    variables["folder"].cleanup()


@pytest.fixture
def notebook(opening, monkeypatch):
    """The variables of a running notebook. Its figures are made, but not painted."""
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    return dict(opening)


@pytest.fixture
def analyse(notebook, tmp_path):
    def run(data, formula, family, **entries):
        data.to_csv(tmp_path / "mine.csv", index=False)
        notebook["plan"] = notebook["Plan"](str(tmp_path / "mine.csv"), formula, family, **entries)
        for source in BELOW:
            exec(source, notebook)
        return notebook["run"]

    return run


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_every_family_gets_from_its_file_to_a_report(analyse, family):
    options = SIZES.get(family, {})
    found = analyse(simulated(family), "y ~ x + group", family, options=options)

    direct = model_of(family).max_likelihood()
    np.testing.assert_allclose(found.fit.coef, direct.coef, atol=1e-6)
    effects, posterior = found.effects, found.answers["posterior"]
    assert effects["estimate"].iloc[1 if family == "categorical" else -1] > 0  # as simulated
    assert (abs(posterior["estimate"] - effects["estimate"]) < effects["se"]).all()

    report = " ".join(found.report)
    assert "mine.csv had 150 rows" in report and f"family: {family}," in report
    assert f"{effects['low'].iloc[0]:.4g} to {effects['high'].iloc[0]:.4g}" in report
    assert ", as a slope per unit of x" in found.report[4]
    assert ("F tests" if family in ("gaussian", "lognormal") else "likelihood-ratio") in report
    assert "nan" not in report and "bees" not in report.lower()


def test_excluded_rows_are_counted_and_the_sampler_takes_advice(analyse):
    data = simulated("poisson")
    data.loc[data.index[:6], "size"] = 0
    options = {"exposure": "size"}
    with pytest.raises(GLMError, match="in 6 of 150 rows"):
        analyse(data, "y ~ x", "poisson", options=options)
    found = analyse(
        data, "y ~ x", "poisson", options=options, keep="size > 0", sampling={"draws": 1500}
    )

    direct = GLM("y ~ x", data[6:], "poisson", exposure="size").max_likelihood()
    np.testing.assert_allclose(found.fit.coef, direct.coef)
    assert (
        "150 rows. We removed 0 duplicates and 6 rows that did not meet size > 0" in found.report[0]
    )
    assert "left out 0 with a missing value or no cases. That left 144 cases" in found.report[0]
    assert found.post["posterior"].sizes["draw"] == 1500


def test_a_row_that_steers_the_fit_reaches_the_report_though_no_check_fails(analyse):
    x = np.append(np.linspace(0, 1, 30), 6)
    y = x + np.resize([-1, 0.3, 1, -0.3, 0.1], 31) - (x == 6)
    found = analyse(pd.DataFrame({"x": x, "y": y}), "y ~ x", "gaussian")
    assert "No check failed. Row 30 steers the fit" in found.report[1]


def test_a_table_of_ratings_in_words_equals_its_rows_written_out(analyse):
    words = ["none", "mild", "severe"]
    rows = simulated("ordinal").assign(pain=lambda rows: np.array(words)[rows["y"]])
    rows["treated"] = (rows["group"] == "b").astype(int)
    table = rows.value_counts(["treated", "pain"]).reset_index()
    levels = {"pain": words, "treated": [0, 1]}
    found = analyse(
        table, "pain ~ treated", "ordinal", options={"frequencies": "count"}, levels=levels
    )

    written_out = GLM("y ~ treated", rows, "ordinal").max_likelihood()
    assert found.fit.loglik == pytest.approx(written_out.loglik)
    assert list(found.effects.index) == [("1 - 0", word) for word in words]
    assert "That left 150 cases" in found.report[0]


def test_an_interaction_gives_the_difference_of_means_within_each_level(analyse):
    data = simulated("gaussian").assign(site=["east", "west"] * 75)
    found = analyse(data, "y ~ site * group", "gaussian", predictor="group", by="site")

    means = data.pivot_table("y", "site", "group")
    np.testing.assert_allclose(found.effects["estimate"], means["b"] - means["a"])
    assert "site:group, F(1, 146)" in found.report[2]


@pytest.mark.parametrize("fault", ["curve in x", "zeros"])
def test_a_fault_that_leaves_the_spread_alone_reaches_the_report(analyse, fault):
    data, rng = simulated("negative_binomial", n=300), np.random.default_rng(0)
    bend = -0.4 * (data["x"] - 3) ** 2 if fault == "curve in x" else 0
    counts = rng.poisson(data["size"] * np.exp(2 + bend) * rng.gamma(5, 1 / 5, 300))
    data["y"] = counts * (rng.random(300) > (0.15 if fault == "zeros" else 0))
    found = analyse(data, "y ~ x + group", "negative_binomial", options={"exposure": "size"})

    assert found.findings.loc[fault, "suspect"]
    assert found.findings.loc[fault, "finding"] in found.report[1]


def test_an_alternative_may_drop_a_column_of_the_question_and_reports_its_checks(analyse):
    data = simulated("negative_binomial").assign(site=["east", "west"] * 75)
    alternatives = {
        "alone": {"formula": "y ~ group"},
        "Poisson": {"family": "poisson"},
        "normal": {"family": "gaussian", "exposure": None},
        "refused": {"family": "gamma"},
        "another question": {"formula": "y ~ x"},
    }
    question = {"by": "site", "at": {"x": 3, "size": 2}, "options": {"exposure": "size"}}
    found = analyse(
        data, "y ~ group * site + x", "negative_binomial", alternatives=alternatives, **question
    )

    alone, poisson, normal, refused, another = found.report[-5:]
    direct = GLM("y ~ group", data, "negative_binomial", exposure="size")
    expected = direct.effects(direct.max_likelihood(), "group", at={"size": 2})
    assert f"group b - a: {expected['estimate'].item():.4g}" in alone
    assert "Failed check (dispersion)" in poisson and "where size is 2" in poisson
    assert "site east, group b - a" in normal and "where size is" not in normal
    assert "no estimate. The gamma family takes no exposure" in refused
    assert "no estimate" in another and "'group'" in another


def test_ratings_with_a_word_among_them_are_numbers_in_every_family(analyse):
    data = simulated("ordinal").astype({"y": object})
    data.loc[:4, "y"], data.loc[5:9, "y"] = "don't know", 9
    recode = {"y": {"don't know": np.nan, 9: np.nan}}
    alternatives = {"as numbers": {"family": "gaussian"}}
    found = analyse(data, "y ~ group", "ordinal", recode=recode, alternatives=alternatives)

    means = simulated("ordinal")[10:].groupby("group")["y"].mean()
    assert found.fit.n == 140 and "probability of each level of y" in found.report[4]
    assert f"{means['b'] - means['a']:.4g}" in found.report[-1]
    assert "mean of y, as a difference" in found.report[-1]


def test_priors_that_fight_the_data_reach_the_report(analyse):
    priors = {"x": Normal(-3, 0.01)}
    found = analyse(simulated("gaussian"), "y ~ x + group", "gaussian", priors=priors)
    assert "Failed check (priors)" in found.report[5]


def paragraph(run, start):
    [found] = [text for text in run.report if text.startswith(start)]
    return found


def test_repeated_measures_are_reported_with_the_numbers_of_lmer_test(analyse):
    sleep = datasets.sleepstudy()
    found = analyse(
        pd.concat([sleep, sleep[:2]]),
        "Reaction ~ Days + (Days | Subject)",
        "gaussian",
        identifier=["Subject", "Days"],
    )

    assert "We removed 2 duplicates" in found.report[0]
    assert "mixed model" in found.report[1] and "Estimation: REML." in found.report[1]
    assert "singular" not in found.report[1]
    random = paragraph(found, "Random effects")
    assert "18 groups of Subject: sd(Intercept) = 24.7, sd(Days) = 5.92, corr" in random
    assert "sigma = 25.6" in random and "over the population of groups" in random
    assert "Days, F(1, 17) = 45.85" in paragraph(found, "Type II F tests")
    assert "10.47 (7.206 to 13.73), 17 df" in paragraph(found, "Effects")
    assert "corr_Subject ~ LKJ(1)" in paragraph(found, "Posterior")
    assert found.answers["posterior"]["estimate"].item() == pytest.approx(10.47, abs=0.4)


def choices_in_groups():
    """24 subjects choose for 12 items. The items do not differ, by construction."""
    rng = np.random.default_rng(1)
    subject, item = np.divmod(np.arange(24 * 12), 12)
    x = (subject + item) % 2
    eta = rng.normal(size=24)[subject] + (1 + rng.normal(0, 0.8, 24)[subject]) * (x - 0.5)
    y = (rng.logistic(eta) > 0).astype(int)
    return pd.DataFrame({"y": y, "x": x, "subject": subject, "item": item})


def test_choices_of_subjects_for_items_reach_a_report(analyse):
    data, formula = choices_in_groups(), "y ~ x + (x | subject) + (1 | item)"
    alternatives = {"posterior only": {"formula": "y ~ x + (x || subject)"}}
    found = analyse(data, formula, "bernoulli", alternatives=alternatives)

    assert "by Laplace's approximation" in found.report[1]
    assert found.fit.singular and "The fit was singular" in found.report[1]
    random = paragraph(found, "Random effects")
    assert "24 groups of subject" in random and "12 groups of item" in random
    assert re.search(r"x, chi-squared\(1\) = .* on 23 residual df", paragraph(found, "Type II"))
    assert f"{found.effects['df'].item():g} df, p" in paragraph(found, "Effects")
    assert re.search("no estimate.*Use posterior", found.report[-1])
    observed = data.groupby("x")["y"].mean().diff().iloc[-1]
    for effects in found.answers.values():
        assert effects["estimate"].item() == pytest.approx(observed, abs=0.03)


def test_a_singular_fit_and_quadrature_are_named(analyse):
    # Every group holds the same rows, so the groups' SD is 0.
    rows = simulated("ordinal")[:40]
    data = pd.concat([rows.assign(site=site) for site in range(6)])
    alternatives = {"sites": {"formula": "y ~ x + group + (1 | site)"}}
    found = analyse(data, "y ~ x + group", "ordinal", alternatives=alternatives)
    assert "by adaptive quadrature. The fit was singular" in found.report[-1]


def test_a_model_that_has_only_a_posterior_is_refused_with_what_to_do(analyse):
    with pytest.raises(GLMError, match=r"cannot fit these random effects.*Use posterior"):
        analyse(choices_in_groups(), "y ~ x + (x || subject)", "bernoulli")


def test_a_formula_for_sigma_reports_welchs_test(analyse):
    found = analyse(datasets.iq(), ["score ~ group", "sigma ~ group"], "gaussian")

    assert "111.4 df, p = 0.053" in paragraph(found, "Effects")
    assert "chi-squared(1)" in paragraph(found, "Type II likelihood-ratio")
    assert "log_sigma, term group[T.Smart Drug]: 0.3529" in paragraph(found, "Coefficients")


def test_different_rows_with_one_identifier_are_not_dropped(analyse):
    with pytest.raises(ValueError, match="share an identifier"):
        analyse(choices_in_groups(), "y ~ x + (1 | subject)", "bernoulli", identifier="subject")


def test_no_figure_below_the_plan_is_described_as_the_orchards():
    figures = [cell for cell in CODE[PLAN:] if "mystnb" in cell.metadata]
    assert len(figures) == 3
    for cell in figures:
        assert not re.search("orchard|bee|strip|spray", words(cell), re.IGNORECASE)


def test_the_plan_in_the_solutions_solves_the_last_exercise(notebook, tmp_path):
    solutions = (CHAPTERS / "solutions" / "20-your-own-data.md").read_text("utf-8")
    plan = solutions.split("```python\n")[1].split("```")[0]
    notebook["seed_file"] = tmp_path / "seeds.txt"
    sowing_sheet().to_csv(
        notebook["seed_file"], sep="\t", decimal=",", index=False, encoding="utf-16"
    )
    for source in [plan, *BELOW]:
        exec(source, notebook)
    assert check("20.6", notebook["run"].fit, version=2)


def test_a_level_that_the_plan_leaves_out_is_named_and_not_dropped(analyse):
    with pytest.raises(ValueError, match=r"group also holds \{'b'\}"):
        analyse(simulated("gaussian"), "y ~ x + group", "gaussian", levels={"group": ["a", "B"]})


def test_nothing_of_the_orchards_reaches_the_report_of_another_plan(notebook, tmp_path, capsys):
    for source in CELLS[PLAN:]:
        exec(source, notebook)
    assert "bees.csv" in capsys.readouterr().out

    mine, Plan = tmp_path / "mine.csv", notebook["Plan"]
    simulated("gaussian").to_csv(mine, index=False)
    for plan in [
        Plan(tmp_path / "not there.csv", "y ~ x", "gaussian"),
        Plan(mine, "y ~ x", "gaussian", levels={"group": ["a"]}),
        Plan(mine, "y ~ mistyped", "gaussian"),
        Plan(mine, "y ~ x + group", "gaussian", predictor="mistyped"),
    ]:
        going_on = notebook | {"plan": plan}
        with pytest.raises(RuntimeError, match="The plan has changed"):
            exec(next(source for source in BELOW if "def write_report" in source), going_on)
        for source in BELOW:
            with suppress(Exception):  # the reader goes on, whatever the error
                exec(source, going_on)
        assert not hasattr(going_on["run"], "report")
        assert not re.search("Bees|Strip|Data[.]", capsys.readouterr().out)
