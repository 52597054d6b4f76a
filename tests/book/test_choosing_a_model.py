"""The tables of "Choosing a model" have every family, and their Python runs as it is printed."""

import re

import bambi as bmb
import numpy as np
import pandas as pd
import pytest

from glmlib import GLM
from glmlib.families import FAMILIES, family_called
from tests.cases import simulated
from tools.pages import CHAPTERS

PAGE = (CHAPTERS / "appendix/choosing-a-model.md").read_text("utf-8")


def table(software):
    """The code that a section gives for each family."""
    section = PAGE.split(f"### In {software}\n")[1].split("\n#")[0]
    return dict(re.findall(r"^\| `(\w+)` \| `?(.+?)`? \|", section, re.MULTILINE))


def data_for(family):
    return simulated(family, n=400).rename(columns={"size": "n"})


def test_each_family_is_recommended_for_something():
    advice = PAGE.split("## What are the predictors?")[0]
    assert set(re.findall(r'`"(\w+)"`', advice)) == set(FAMILIES)


def test_glmlib_takes_each_formula_for_rows_in_groups():
    section = PAGE.split("## Are the rows independent?")[1].split("\n#")[0].replace("\\|", "|")
    formulas = re.findall(r"`(y ~ .*?)`", section)
    rng = np.random.default_rng(1)
    factors = ["a", "b", "person", "subject", "item", "school", "room"]
    data = data_for("gaussian").assign(
        **{name: rng.choice(list("pqrstu"), 400) for name in factors}
    )
    groupings = [len(GLM(formula, data).spec.design.groupings) for formula in formulas]
    assert groupings == [1, 1, 2, 2, 1, 1, 1]


@pytest.mark.parametrize("family", ["gamma", "beta", "beta_binomial", "negative_binomial"])
def test_the_parameter_for_spread_has_the_name_that_the_page_gives(family):
    section = " ".join(PAGE.split("## Is the spread equal?")[1].split("\n#")[0].split())
    name = re.search(family.replace("_", ".") + r"[^`]*`(\w+)`", section)[1]
    trials = "n" if family == "beta_binomial" else None
    fit = GLM(["y ~ x", f"{name} ~ x"], data_for(family), family, trials=trials).max_likelihood()
    assert (f"log_{name}", "x") in fit.parameter_table.index


@pytest.mark.parametrize("software", ["statsmodels", "Bambi", "R"])
def test_each_family_is_translated(software):
    assert set(table(software)) == set(FAMILIES)


@pytest.mark.parametrize(
    "family", [f for f, code in table("statsmodels").items() if code != "none"]
)
def test_statsmodels_finds_the_same_slope(family):
    names = {"f": "y ~ x", "d": data_for(family)}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    theirs = eval(table("statsmodels")[family], names)

    trials = "n" if family == "binomial" else None
    ours = GLM("y ~ x", names["d"], family, trials=trials).max_likelihood()
    slopes = np.asarray(theirs.params)[theirs.model.exog_names.index("x")]
    np.testing.assert_allclose(slopes, ours.coef.loc["x"], atol=1e-3)


@pytest.mark.filterwarnings("ignore:The intercept is omitted")
@pytest.mark.filterwarnings("ignore:For backward compatibility, 'str' dtypes")
@pytest.mark.parametrize("family", table("Bambi"))
def test_bambi_builds_the_same_likelihood_and_link(family):
    data = data_for(family)
    if family in ("categorical", "ordinal"):
        data["y"] = pd.Categorical(data["y"], ordered=True)
    model = eval(table("Bambi")[family], {"bmb": bmb, "f": "y ~ x", "d": data})
    model.build()

    ours, likelihood = family_called(family), model.family.likelihood
    assert ours.pymc.startswith(f"pm.{likelihood.name.replace('Cumulative', 'Categorical')}(")
    # Bambi's lognormal takes the mean of log y, and its name for several logits is the soft-max.
    other_names = {"lognormal": "identity", "categorical": "softmax"}
    assert model.family.link[likelihood.parent].name == other_names.get(family, ours.link_name)
