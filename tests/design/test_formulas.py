"""What coefficients are called, and which formulas are refused, with what advice."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from glmlib.design import Design
from glmlib.errors import GLMError, GLMWarning
from tests.design.cases import DATA


@pytest.mark.parametrize(
    "right, names",
    [
        ("b", ["Intercept", "b"]),
        ("I(x>3)", ["Intercept", "I(x > 3)"]),
        ("b * x", ["Intercept", "b", "x", "b:x"]),
        ("b * k", ["Intercept", "b", "k", "b:k"]),
        ("h * b", ["Intercept", "h[T.v]", "b", "h[T.v]:b"]),
        ("h + h:b", ["Intercept", "h[T.v]", "h[u]:b", "h[v]:b"]),
        ("0 + b + h", ["b", "h[u]", "h[v]"]),
        ("0 + b", ["b[False]", "b[True]"]),
        ("k + b + b:x", ["Intercept", "k", "b[T.True]", "b[False]:x", "b[True]:x"]),
        ("C(b)", ["Intercept", "C(b)[T.True]"]),
        ("x:h + z", ["Intercept", "z", "x:h[u]", "x:h[v]"]),
        ("np.log (x) + I(z^2)", ["Intercept", "log(x)", "I(z ** 2)"]),
        ("poly(x,2)", ["Intercept", "poly(x, 2)[1]", "poly(x, 2)[2]"]),
        ("0 + bs(x, degree=2)", ["bs(x, degree=2)[1]", "bs(x, degree=2)[2]"]),
        ('C(h, Treatment("v"))', ["Intercept", "C(h, Treatment('v'))[T.u]"]),
        ("C(h, Sum)", ["Intercept", "C(h, Sum)[S.u]"]),
        ("C(h, levels=['v', 'w', 'u'])", ["Intercept", "C(h, levels=['v', 'w', 'u'])[T.u]"]),
    ],
)
def test_names_of_coefficients(right, names):
    assert Design(f"y ~ {right}", DATA).terms == names


@pytest.mark.parametrize(
    "formula, message",
    [
        ("y ~ x^2", r"write I\(x\*\*2\)"),
        ("y ~ log(x)**2", r"write I\(log\(x\)\*\*2\)"),
        ("y ~ (x + z)**0.5", r"write I\(\(x \+ z\)\*\*0.5\)"),
        ("y ~ x / z", r"write I\(x / z\)"),
        ("y ~ x / 2", r"write I\(x / 2\)"),
        ("y ~ log(x) / (z + 1)", "I\\("),
        ("y ~ g + x - z", r"write I\(x - z\)"),
        ("y ~ g * (x - z)", r"write I\(x - z\)"),
        ("y ~ x - 3", r"write I\(x - 3\)"),
        ("y ~ 2:x", r"write I\(2 \* x\)"),
        ("y ~ x + x:x", r"write I\(x \* x\)"),
        ("y ~ -x", r"write I\(- x\)"),
        ("y ~ g * (x - 1)", "outside any brackets"),
        ("y ~ (0 + x)", "outside any brackets"),
        ("y ~ x > 3", r"inside I\(...\)"),
        ("y ~ x + (1 | log(z))", "Right of a bar goes a column"),
        ("y ~ x*(1|g)", "in brackets of their own"),
        ("y ~ x:(0 + z || g/h)", "in brackets of their own"),
        ("y ~ x | g", "in brackets of their own"),
        ("y ~ I(1 | g)", "in brackets of their own"),
        ("y ~ x + Error(g)", "in brackets of their own"),
        ("y ~ x + offset(log(z))", "exposure="),
        ("cbind(y, z) ~ x", "trials="),
        ("y + z ~ x", r"inside I\(...\).*trials="),
        ("poly(y, 2) ~ x", "one column"),
        ("y ~ h %in% g", "write a/b"),
        ("y ~ s(x)", r"bs\(x, df=5\)"),
        ("y ~ .", "Name each"),
        ("y ~ 0", "no term at all"),
        ("y x", "outcome ~ predictors"),
        ("~ x", "outcome ~ predictors"),
        (None, "outcome ~ predictors"),
        ("y ~ x ~ z", "one ~"),
        ("y ~ (x", "cannot be worked out"),
        ("y ~ x z", "between `x` and `z`"),
        ("y ~ 'x'", "back-quotes"),
        ("y ~ x + DATA", "no column 'DATA'"),
        ("y ~ I(x - x.mean())", "no formula function"),
        ("y ~ I(x - mean(x))", r"center\(x\)"),
        ("y ~ I(x - (x).mean())", "row by row"),
        ("y ~ I(x - `x`.mean())", "row by row"),
        ("y ~ I(x - x[0])", "row by row"),
        ("y ~ log(g)", "'g' holds levels"),
        ("y ~ exp(x, z)", "takes one value"),
        ("y ~ log(x, 2, 3)", "perhaps a base"),
        ("y ~ I(x > 3 & z > 2)", "its own brackets"),
        ("y ~ I(b & x > 3)", "its own brackets"),
        ("y ~ I(log(x - 3) > 0)", r"'log\(x - 3\)' is infinite or undefined"),
        ("y ~ I(g == 'Mid')", "'Mid' is none of the levels"),
        ("y ~ I(x > 100)", "is constant"),
        ("y ~ C(g, Treatment('none'))", "'none' is none of the levels"),
        ("y ~ C(g, 'top')", r"Treatment\('top'\)"),
        ("y ~ C(g, levels=['low', 'mid'])", "must list each"),
        ("y ~ C(g, [[1], [0]])", "a row for each"),
        ("y ~ scale(x, center=z)", "'z' is a column"),
        ("y ~ poly(x, z)", "'z' is a column"),
        ("y ~ poly(x, 2.5)", "whole number"),
        ("y ~ poly(year, 4)", "3 at most"),
        ("y ~ bs(x, df=2)", "from 3 to"),
        ("y ~ bs(year, df=5)", "at most|strictly between"),
        ("y ~ bs(x, knots=[3, 300])", "a knot falls on 300"),
        ("y ~ bs(x * b * k, df=5)", "a knot falls on 0"),
        ("y ~ bs(x, df=6, knots=[3])", "not both"),
    ],
)
def test_refused(formula, message):
    with pytest.raises(GLMError, match=message):
        Design(formula, DATA)


def test_the_advice_can_be_pasted():
    data = DATA.rename(columns={"x": "my x"})
    with pytest.raises(GLMError) as caught:
        Design("y ~ `my x`^2", data)
    advised = str(caught.value).split("write ")[1].rstrip(".")
    assert_allclose(Design(f"y ~ {advised}", data).rows.X[:, 1], DATA["x"] ** 2)


@pytest.mark.parametrize("name", ["a.b", "µ", "pi", "T", "c", "s", "in", "Sum", "a^b", "a|b", "x)"])
def test_a_column_may_have_any_name(name):
    design = Design(f"y ~ `{name}` + log(`{name}`)", DATA.rename(columns={"x": name}))
    assert design.terms == ["Intercept", name, f"log({name})"]
    assert_allclose(design.rows.X[:, 2], np.log(DATA["x"]))


@pytest.mark.parametrize("level", ["1) yes", "a ~ b", "x^2", "it's", "`x`"])
def test_a_level_may_have_any_name(level):
    data = DATA.assign(h=DATA["h"].replace("v", level))
    design = Design(f'y ~ C(h, Treatment("{level}"))', data)
    assert_array_equal(design.rows.X[:, 1], DATA["h"] == "u")


def test_two_columns_with_different_levels_can_be_compared():
    data = DATA.assign(guess=np.resize(["low", "mid", "unsure"], 60))
    assert_array_equal(Design("y ~ I(g == guess)", data).rows.X[:, 1], data["g"] == data["guess"])


def test_arithmetic_is_that_of_real_numbers():
    data = DATA.assign(big=DATA["count"] * 10**10)
    assert_allclose(Design("y ~ I(big^2)", data).rows.X[:, 1], data["big"].astype(float) ** 2)


@pytest.mark.filterwarnings("error")
def test_a_spline_warns_beyond_its_range_but_not_for_the_step_of_a_slope():
    design = Design("y ~ bs(x, df=5)", DATA)
    step = 1e-5 * DATA["x"].std()
    above, below = (design.new_rows({"x": DATA["x"] + shift}).X for shift in (step, -step))
    assert_allclose((above + below) / 2, design.rows.X, atol=1e-8)
    with pytest.warns(GLMWarning, match="The spline was fitted between"):
        design.new_rows({"x": [DATA["x"].max() + 1]})


def test_a_model_does_not_depend_on_the_reference_level():
    # R leaves out z:h[u] here, so that its fit changes when the levels are reordered.
    assert Design("y ~ z:x + z:h", DATA).terms == ["Intercept", "z:x", "z:h[u]", "z:h[v]"]
