"""The figures to play with: what they read out is what Python computes."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from playwright.sync_api import expect
from scipy import optimize, stats

from glmlib import GLM, bayes_factor, datasets, links, plots
from tests.browser.building import cells_tagged
from tools.extension import play
from tools.notebooks.twins import code_cells, read_source
from tools.pages import ROOT

MURDER = datasets.murder_rates()
X, Y = MURDER["low_income"].to_numpy(), MURDER["murder_rate"].to_numpy()
FIT = GLM("murder_rate ~ low_income", MURDER).least_squares()
RESIDUALS = Y - np.polyval(FIT.coef.to_numpy()[::-1], X)


def line(height, slope):
    intercept = height - slope * X.mean()
    return [intercept, np.mean((Y - intercept - slope * X) ** 2), np.mean(RESIDUALS**2)]


def sigma(value):
    terms = stats.norm.logpdf(RESIDUALS, 0, value)
    return [terms.sum(), terms.max(), terms.min()]


def prior(mean, sd, n):
    """Bayes' rule on a grid of all three parameters, with each city counted n / 20 times."""
    slopes, heights = np.arange(-7.975, 12, 0.05), np.arange(-10, 50, 0.2)
    misses = Y - heights[:, None] - slopes[:, None, None] * (X - X.mean())
    sse = n * np.mean(misses**2, axis=2)
    priors = stats.norm.pdf(slopes[:, None], mean, sd) * stats.norm.pdf(heights, 20, 10)
    mass = sum(
        (priors * np.exp(-sse / (2 * s**2) - n * np.log(s / 5))).sum(axis=1) * stats.t.pdf(s / 5, 3)
        for s in np.arange(1, 60, 0.2)
    )
    mass /= mass.sum()
    centre = mass @ slopes
    weight = (centre - mean) / (FIT.coef["low_income"] - mean)
    return [centre, np.sqrt(mass @ (slopes - centre) ** 2), 100 * weight, mass[slopes > 0].sum()]


def outlier(rate, income, nu):
    x, y, city = X.copy(), Y.copy(), np.flatnonzero(Y == 9.6).item()
    x[city], y[city] = income, rate
    normal = GLM("y ~ x", MURDER.assign(x=x, y=y)).max_likelihood()

    def cost(p):
        return -stats.t.logpdf(y, nu, p[0] + p[1] * (x - 20), np.exp(p[2])).sum()

    runs = [optimize.minimize(cost, [20, slope, 1.5], jac="3-point") for slope in (0, 2.5, 6)]
    height, slope, log_sigma = min(runs, key=lambda run: run.fun).x
    z = (rate - height - slope * (income - 20)) / np.exp(log_sigma)
    return [
        normal.coef["x"],
        slope,
        (nu + 1) / (nu + z**2),
        normal.params["sigma"],
        np.exp(log_sigma),
    ]


INVERSE_LINKS = {
    "identity": links.identity,
    "logistic": links.logistic,
    "normal CDF": links.normal_cdf,
    "exponential": links.exp,
    "soft-max": lambda eta: links.softmax([0, 1, eta])[-1],
    "thresholds": lambda eta: links.ordinal_probabilities(eta, [-1, 1])[-1],
}


def bent(link, at, intercept, slope):
    here, after = (INVERSE_LINKS[link](intercept + slope * x) for x in (at, at + 1))
    return [intercept + slope * at, here, after, after - here, after / here if here else None]


def coverage(truth):
    """Each study is simulated from this truth, and fitted."""
    studies = np.random.default_rng(1).normal(truth * X, FIT.params["sigma"], size=(100, len(X)))
    low, high = np.transpose([sm.OLS(y, sm.add_constant(X)).fit().conf_int()[1] for y in studies])
    return [np.sum((low < truth) & (truth < high)), np.sum((low > 0) | (high < 0))]


def scale(doublings):
    r = np.sqrt(2) / 4 * 2**doublings
    return [r, bayes_factor(FIT.model, r=r).value]


def coding(cell_mean):
    study = datasets.expectations()
    in_cell = (study["expectation"] == "high") & (study["instruction"] == "scientific")
    study["rating"] += in_cell * (cell_mean - study.loc[in_cell, "rating"].mean())
    dummy = GLM("rating ~ expectation * instruction", study).least_squares().coef
    summed = GLM("rating ~ C(expectation, Sum) * C(instruction, Sum)", study).least_squares().coef
    return [*dummy.iloc[[0, 1, 5]], *summed.iloc[:2], dummy @ [0, 1, 0, 0, 1 / 3, 1 / 3]]


def odds(at):
    fit = smf.logit("vote ~ selfLR", datasets.anes96()).fit(disp=False)
    here, after = fit.predict(pd.DataFrame({"selfLR": [at, at + 1]}))
    both_odds = [here / (1 - here), after / (1 - after)]
    return [here, after, after - here, *both_odds, np.exp(fit.params["selfLR"])]


def thresholds(eta, *cuts):
    return links.ordinal_probabilities(eta, cuts)


@cache
def whole_walk(stride):
    """Where the chapter's own sampler stands after each step, and what it tried at each."""
    tried = []

    def log_posterior(theta):
        intercept, slope, sd = theta
        squares = np.sum((Y - intercept - slope * X) ** 2)
        height = -len(Y) * np.log(sd) - squares / (2 * sd**2) if sd > 0 else -np.inf
        tried.append(height)
        return height

    cells = code_cells(read_source(ROOT / f"{page_of('walk')}.md"))
    source = next(cell.source for cell in cells if cell.source.startswith("def metropolis"))
    chapter = {"np": np, "log_posterior": log_posterior}
    exec(source.replace("(here, step_sizes)", f"(here, {stride} * np.array(step_sizes))"), chapter)
    path = np.vstack([[30, 1, 10], chapter["walk"]])
    proposed = np.array(tried[1:])
    return path, np.exp(np.minimum(0, proposed - [log_posterior(here) for here in path[:-1]]))


def walk(steps, stride):
    path, chances = whole_walk(stride)
    moved = np.diff(path[: steps + 1, 1]) != 0
    slopes = path[1001 : steps + 1, 1]
    kept = [slopes.mean(), np.mean(slopes > 2)] if len(slopes) else [None, None]
    return [chances[steps - 1], 100 * moved.mean(), *kept]


def profile(held, cases):
    births = datasets.birth_weight()
    twelve = births.query("hypertension == 'yes'").sort_values(
        "low", ascending=False, kind="stable"
    )
    births.loc[twelve.index, "low"] = (np.arange(12) < cases).astype(int)
    formula, binomial = "low ~ mother_weight + race + smoker", sm.families.Binomial()
    free = smf.glm(f"{formula} + hypertension", births, family=binomial).fit(tol=1e-12)
    offset = held * (births["hypertension"] == "yes").to_numpy()
    drop = free.llf - smf.glm(formula, births, family=binomial, offset=offset).fit().llf
    peak, se = free.params["hypertension[T.yes]"], free.bse["hypertension[T.yes]"]
    p_values = stats.chi2.sf([2 * drop, ((peak - held) / se) ** 2], 1)
    return [peak, se, np.exp(held), 2 * drop, *p_values]


def pooling(tau_0, tau_1, person):
    """The mean of a person's deviations given their ten days, with lme4's rho and sigma."""
    sleep = datasets.sleepstudy()
    times = sleep.loc[sleep["Subject"] == int(person), "Reaction"].to_numpy()
    days = np.vander(np.arange(10), 2, increasing=True)
    own = np.linalg.lstsq(days, times)[0]
    common = np.polyfit(sleep["Days"], sleep["Reaction"], 1)[::-1]
    shared = 0.06555134 * tau_0 * tau_1
    between = np.array([[tau_0**2, shared], [shared, tau_1**2]])
    total = days @ between @ days.T + 25.5918159**2 * np.eye(10)
    partial = common + between @ days.T @ np.linalg.solve(total, times - days @ common)
    return [own[0], partial[0], own[1], partial[1]]


def spline(degree, *knots):
    """From B-splines, where the figure uses hinges."""
    crash = datasets.motorcycle()
    fit = smf.ols(f"acceleration ~ bs(time, knots={list(knots)}, degree={degree})", crash).fit()
    polynomial = np.polynomial.Polynomial.fit(crash["time"], crash["acceleration"], 8)
    misses = crash["acceleration"] - polynomial(crash["time"])
    return [len(fit.params), np.sqrt(np.mean(fit.resid**2)), np.sqrt(np.mean(misses**2))]


# For each figure: its readout as a function of its controls, and settings to try.
FIGURES = {
    "line": (line, [(20.6, 2.55), (0, -2), (45, 6)]),
    "sigma": (sigma, [(2,), (5.25,), (15,)]),
    "prior": (prior, [(0, 1, 5), (0, 0.25, 80), (-2, 0.3, 20), (-2, 0.1, 200), (5, 3, 3)]),
    "outlier": (outlier, [(9.6, 14.3, 1.1), (150, 20, 30), (0, 28, 1), (150, 13, 2), (60, 28, 4)]),
    "links": (
        bent,
        [(link, *rest) for link in INVERSE_LINKS for rest in [(1.5, -1, 0.8), (3, -3, -2)]],
    ),
    "coverage": (coverage, [(0,), (0.5,), (-1,), (3.5,)]),
    "scale": (scale, [(-3,), (2,), (10,), (17,)]),
    "coding": (coding, [(23.1,), (-15.6,), (-25,)]),
    "odds": (odds, [(1,), (4.3,), (6,)]),
    "thresholds": (thresholds, [(1.2, -3, -0.8, 0, 1, 2, 2.5), (-4, -4, -1, -1, 0, 4, 4)]),
    "walk": (walk, [(1, 1), (3, 1), (1000, 1), (10_000, 0.1), (4321, 10)]),
    "profile": (profile, [(0.43, 7), (3.19, 7), (0, 11), (-1.5, 11), (7.5, 11), (7.5, 4)]),
    "pooling": (pooling, [(0, 0, "308"), (100, 0, "337"), (0, 25, "309"), (100, 25, "372")]),
    "spline": (
        spline,
        [
            (1, 13, 17, 21, 26, 31, 40),
            (1, 42, 44, 46, 48, 50, 52),
            (2, 6, 8, 10, 48, 50, 52),
            (3, 6, 8, 10, 12, 14, 16),
            (3, 42, 44, 46, 48, 50, 52),
        ],
    ),
}
# What a figure reads before it is touched, and the words in which its chapter says the same.
AS_IN_THE_TEXT = {
    "line": {"Lowest possible": "to {}."},
    "prior": {"Posterior mean": "her posterior mean is about {}."},
    "coverage": {"Contain the truth": "here they hit {} times"},
    "outlier": {"Normal slope": "down to {}.", "Student-t slope": "The slope is {},"},
    "walk": {
        "Mean slope": "the slope is near {},",
        "Proportion above 2": "a probability of about {}.",
    },
    "profile": {"Estimate": "higher by {},", "Standard error": "a standard error of {}."},
    "pooling": {"Partially pooled slope": "to the average, to ${}$."},
}
# There and back, since a threshold or a knot cannot pass a neighbour that has yet to move.
SET = """(inputs, values) => {
    for (const i of [...inputs.keys(), ...[...inputs.keys()].reverse()]) {
        inputs[i].value = values[i];
        inputs[i].dispatchEvent(new Event("input"));
    }
}"""


def page_of(name):
    cells = cells_tagged(f"play-{name}")
    assert cells, f"no page in _toc.yml has a cell tagged play-{name}"
    return cells[0][0]


def settings(figure):
    return figure.locator("input, select").evaluate_all(
        "all => all.map((input) => input.options ? input.value : Number(input.value))"
    )


def assert_reads(figure, expected):
    for shown, value in zip(figure.locator("dd").all_inner_texts(), expected, strict=True):
        if value is None:
            assert shown == "none"
            continue
        step = 10.0 ** -len(shown.partition(".")[2])
        assert float(shown.replace("−", "-")) == pytest.approx(value, abs=0.52 * step)


def centre(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def swipe(page, start, end):
    screen = page.context.new_cdp_session(page)
    for kind, points in [
        ("Start", [start]),
        ("Move", [(start + end) / 2]),
        ("Move", [end]),
        ("End", []),
    ]:
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


@pytest.mark.parametrize("name", FIGURES)
def test_figure_agrees_with_python_by_keyboard_mouse_and_touch(visit, name):
    page = visit(page_of(name), width=375, from_disk=True, has_touch=True, math=False)
    figure, (python, cases) = page.locator(f".play[data-name={name}]"), FIGURES[name]
    controls, start = figure.locator("input, select").all(), settings(figure)
    expect(page.locator(f".tag_play-{name} img")).to_be_hidden()

    def reset():
        figure.locator("button", has_text="Reset").press("Enter")
        assert settings(figure) == start

    assert_reads(figure, python(*start))
    for case in cases:
        figure.locator("input, select").evaluate_all(SET, list(case))
        assert_reads(figure, python(*case))

    reset()

    for i, control in enumerate(controls):
        drawing = figure.locator("[role=img]").inner_html()
        at_its_end = control.evaluate("control => control.value === control.max")
        control.press("ArrowDown" if at_its_end else "ArrowUp")
        assert settings(figure)[i] != start[i]
        assert figure.locator("[role=img]").inner_html() != drawing
        assert_reads(figure, python(*settings(figure)))

    assert figure.locator(".play-handle").count() or name in ("walk", "pooling")
    for ring in figure.locator(".play-handle").all():
        for move in (drag, swipe):
            reset()
            ring.evaluate("ring => ring.scrollIntoView({block: 'center', behavior: 'instant'})")
            move(page, centre(ring), centre(ring) + [-17, -17])
            assert settings(figure) != start
            assert_reads(figure, python(*settings(figure)))


def test_every_script_has_data_and_is_held_to_python():
    scripts = {path.stem for path in ROOT.glob("chapters/_static/play/*.js")} - {"base"}
    assert scripts == set(play.FIGURES) == set(FIGURES)


@pytest.mark.parametrize("name", AS_IN_THE_TEXT)
def test_figure_starts_with_the_numbers_of_the_text(visit, name):
    figure = visit(page_of(name), math=False).locator(f".play[data-name={name}]")
    text = " ".join((ROOT / f"{page_of(name)}.md").read_text("utf-8").split())
    labels, values = (figure.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    for label, words in AS_IN_THE_TEXT[name].items():
        assert words.format(values[labels.index(label)].replace("−", "-")) in text


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("thresholds", r"edges = np.array\(\[-4.5, (.*), 3.2\]\)"), ("spline", r"knots = \[(.*)\]")],
)
def test_figure_starts_with_the_cuts_of_the_chapters_code(visit, name, pattern):
    figure = visit(page_of(name), math=False).locator(f".play[data-name={name}]")
    listed = re.search(pattern, (ROOT / f"{page_of(name)}.md").read_text("utf-8"))[1]
    assert settings(figure)[1:] == [float(value) for value in listed.split(",")]


@pytest.mark.parametrize("name", FIGURES)
def test_each_thing_to_try_has_a_folded_answer_that_fits_a_phone(visit, name):
    page = visit(page_of(name), width=375, math=False)
    tasks = page.locator(f".play[data-name={name}] .play-try li").all()
    assert tasks
    for task in tasks:
        expect(task.locator("p")).to_be_hidden()
        task.locator("summary").press("Enter")
        expect(task.locator("p")).to_be_visible()
        expect(task.locator("p")).to_have_text(re.compile(r"\w.*\.$"))
        box = task.bounding_box()
        assert box["x"] + box["width"] <= 375


@pytest.mark.parametrize("move", [drag, swipe])
@pytest.mark.parametrize(("ring", "pixels"), [(1, -30), (6, 30), (5, -30), (2, 30)])
def test_of_close_rings_the_one_that_is_pressed_moves(visit, move, ring, pixels):
    page = visit(page_of("thresholds"), width=375, has_touch=True, math=False)
    figure = page.locator(".play[data-name=thresholds]")
    # Two thresholds that meet, with room on the side to which one of them is pulled.
    start = [0, -1, -1, 0.5, 0.6, 1.8, 1.8]
    figure.locator("input").evaluate_all(SET, start)
    assert settings(figure) == start
    pressed = figure.locator(".play-handle").nth(ring)
    pressed.evaluate("ring => ring.scrollIntoView({block: 'center', behavior: 'instant'})")
    move(page, centre(pressed), centre(pressed) + [pixels, 0])
    assert np.flatnonzero(np.subtract(settings(figure), start)).tolist() == [ring]


def test_knots_keep_their_distance(visit):
    figure = visit(page_of("spline"), math=False).locator(".play[data-name=spline]")
    figure.get_by_label("Knot 2 (ms)").press("Home")
    figure.get_by_label("Knot 5 (ms)").press("End")
    assert settings(figure) == [3, 13, 15, 21, 26, 38, 40]


def test_the_walk_can_be_taken_a_step_at_a_time(visit):
    figure = visit(page_of("walk"), math=False).locator(".play[data-name=walk]")
    for button, steps in [
        ("100 more", 10_000),
        ("First step", 1),
        ("One more", 2),
        ("100 more", 102),
    ]:
        figure.get_by_role("button", name=button).press("Enter")
        assert_reads(figure, walk(steps, 1))


def test_a_ring_dragged_to_a_city_takes_that_citys_values(visit):
    page = visit(page_of("outlier"), math=False)
    figure = page.locator(".play[data-name=outlier]")
    figure.evaluate("figure => figure.scrollIntoView({block: 'center', behavior: 'instant'})")
    city = figure.locator("circle").nth(4)
    expect(city).to_have_attribute("fill", plots.DATA)
    drag(page, centre(figure.locator(".play-handle")), centre(city))
    assert settings(figure)[:2] == pytest.approx([Y[4], X[4]], abs=0.3)


@pytest.mark.parametrize(
    ("name", "button", "expected"),
    [
        ("line", "Show the best line", line(Y.mean(), FIT.coef["low_income"])),
        ("sigma", "Go to the peak", sigma(RESIDUALS.std())),
    ],
)
def test_a_button_finds_the_optimum(visit, name, button, expected):
    figure = visit(page_of(name), math=False).locator(f".play[data-name={name}]")
    figure.get_by_role("button", name=button).click()
    assert_reads(figure, expected)


def test_thresholds_shift_together_and_keep_their_order(visit):
    figure = visit(page_of("thresholds"), math=False).locator(".play[data-name=thresholds]")
    start = np.array(settings(figure))
    figure.get_by_role("button", name="Shift everything").click()
    assert settings(figure) == pytest.approx(start + 0.5)
    assert_reads(figure, thresholds(*start))
    figure.get_by_label("Threshold δ₁").press("End")
    assert settings(figure)[1] == settings(figure)[2] == pytest.approx(start[2] + 0.5)


def test_without_javascript_the_still_figure_stays(visit):
    page = visit(page_of("line"), java_script_enabled=False)
    expect(page.locator(".tag_play-line img")).to_be_visible()
