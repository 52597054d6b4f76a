"""Means and effects, held to the values that tests/r/effects.R took from emmeans."""

import json
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from glmlib import GLM, datasets

R = json.loads((Path(__file__).parents[1] / "r" / "effects.json").read_text())


def agree(table, expected, rtol=1e-5):
    assert list(table.columns) == list(expected)
    for column, values in expected.items():
        # A p-value far out in the tail magnifies the last digits of its statistic.
        assert_allclose(table[column], values, rtol=100 * rtol if column == "p" else rtol)


def test_unbalanced_gaussian():
    model = GLM("weight ~ race * smoker + mother_weight", datasets.birth_weight())
    fit, expected = model.least_squares(), R["gaussian"]
    for weights in ["equal", "observed"]:
        agree(model.means(fit, "race", weights=weights), expected[f"{weights}_means"])
        agree(model.effects(fit, "race", weights=weights), expected[f"{weights}_effects"])
    agree(model.effects(fit, "race", by="smoker"), expected["effects_by"])
    agree(model.effects(fit, "smoker", by="race", interaction=True), expected["interaction"])


def test_slopes_at_one_value():
    model = GLM("weight ~ smoker * poly(mother_weight, 2)", datasets.birth_weight())
    table = model.effects(
        model.least_squares(), "mother_weight", by="smoker", at={"mother_weight": 120}
    )
    agree(table.drop(columns="p"), R["gaussian"]["slopes"], rtol=1e-4)  # R steps only forward


def test_logistic_with_an_interaction():
    model = GLM("survived ~ sex * passenger_class + age", datasets.titanic().dropna(), "bernoulli")
    fit, expected, by = model.max_likelihood(), R["logistic"], {"by": "passenger_class"}
    agree(model.means(fit, "sex", **by), expected["means"])
    agree(model.effects(fit, "sex", **by), expected["effects"])
    agree(model.effects(fit, "sex", **by, interaction=True), expected["interaction"])
    at_30 = by | {"at": {"age": 30}}
    agree(model.means(fit, "sex", **at_30), expected["means_at_30"])
    agree(model.effects(fit, "sex", **at_30), expected["effects_at_30"])
    agree(model.effects(fit, "sex", **at_30, ratio=True), expected["ratios_at_30"])


def test_negative_binomial(uncorrected):
    model = GLM("days ~ ethnicity * form + sex", datasets.school_absence(), "negative_binomial")
    fit, expected = model.max_likelihood(), R["negative_binomial"]
    agree(model.means(fit, "form", weights="equal"), expected["means"])
    agree(model.effects(fit, "form", weights="equal"), expected["effects"])
    agree(model.effects(fit, "form", weights="equal", ratio=True), expected["ratios"])


@pytest.mark.parametrize("family, name", [("ordinal", "ordinal"), ("categorical", "nominal")])
def test_a_row_for_each_level(family, name):
    formula = "satisfaction ~ influence + type + contact"
    model = GLM(formula, datasets.housing(), family, "logit", frequencies="count")
    fit = model.max_likelihood()
    for ask, what in [(model.means, "means"), (model.effects, "effects")]:
        table = ask(fit, "influence", weights="equal")
        as_in_r = [table.xs(level, level="satisfaction") for level in model.levels]
        agree(pd.concat(as_in_r), R[name][what], rtol=1e-4)
