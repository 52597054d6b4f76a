"""Figures to play with: a cell tagged play-NAME gets `_static/play/NAME.js`, and data for it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from docutils import nodes
from scipy import stats
from sphinx.errors import ExtensionError

from glmlib import GLM, datasets, plots
from tools.extension.cells import data_node, depend_on_glmlib, tagged

COLOURS = {name: value for name, value in vars(plots).items() if name.isupper()}


def cities() -> dict[str, Any]:
    """The cities, and the line through them."""
    murder = datasets.murder_rates()
    fit = GLM("murder_rate ~ low_income", murder).least_squares()
    return {
        "x": murder["low_income"],
        "y": murder["murder_rate"],
        "intercept": fit.coef["Intercept"],
        "slope": fit.coef["low_income"],
    }


def walk() -> dict[str, Any]:
    """The cities, and the state of chapter 4's generator, as text since it has 128 bits."""
    generator = np.random.default_rng(1).bit_generator.state["state"]
    return cities() | {"state": str(generator["state"]), "increment": str(generator["inc"])}


def studies() -> dict[str, Any]:
    """Chapter 6's first hundred studies: each slope's error, and its interval's half-length."""
    murder = datasets.murder_rates()
    fit = GLM("murder_rate ~ low_income", murder).least_squares()
    noise = np.random.default_rng(1).normal(0, fit.params["sigma"], size=(100, fit.n))
    lines = [stats.linregress(murder["low_income"], study) for study in noise]
    t_star = stats.t.ppf(0.975, fit.n - 2)
    return {
        "slope": fit.coef["low_income"],
        "errors": [line.slope for line in lines],
        "margins": [t_star * line.stderr for line in lines],
    }


def likelihood_ratios() -> dict[str, Any]:
    """The cities' likelihood ratio for each standardized slope, from the distribution of t."""
    fit = GLM("murder_rate ~ low_income", datasets.murder_rates()).least_squares()
    t, df = fit.table.loc["low_income", "statistic"], fit.n - 2
    standardized = np.linspace(-1, 4, 501)
    likelihood = stats.nct.pdf(t, df, standardized * np.sqrt(fit.n))
    return {"standardized": standardized, "ratios": likelihood / stats.t.pdf(t, df)}


def cell_means() -> dict[str, Any]:
    """The six means of chapter 10's experiment."""
    cells = datasets.expectations().groupby(["instruction", "expectation"])["rating"]
    means = cells.mean().unstack()
    return {"instructions": list(means.index), "low": means["low"], "high": means["high"]}


def voters() -> dict[str, Any]:
    """The coefficients of chapter 13's logistic curve."""
    fit = GLM("vote ~ selfLR", datasets.anes96(), "bernoulli").max_likelihood()
    return {"intercept": fit.coef["Intercept"], "slope": fit.coef["selfLR"]}


def sleepers() -> dict[str, Any]:
    """Each person's reaction times, and chapter 17's REML estimates."""
    import statsmodels.formula.api as smf  # slow to import, and only this figure needs it

    sleep = datasets.sleepstudy()
    by_person = sleep.pivot(index="Subject", columns="Days", values="Reaction")
    reml = smf.mixedlm("Reaction ~ Days", sleep, groups="Subject", re_formula="~Days").fit()
    tau = np.sqrt(np.diag(reml.cov_re))
    return {
        "people": [str(person) for person in by_person.index],
        "reactions": by_person.to_numpy(),
        "tau": tau,
        "rho": reml.cov_re.iloc[0, 1] / tau.prod(),
        "sigma": np.sqrt(reml.scale),
    }


def births() -> dict[str, Any]:
    """Chapter 21's design matrix, with the column of hypertension apart, and its outcome."""
    formula = "low ~ mother_weight + race + smoker + hypertension"
    model, term = GLM(formula, datasets.birth_weight(), "bernoulli"), "hypertension[T.yes]"
    return {"others": model.X.drop(columns=term).to_numpy(), "term": model.X[term], "low": model.y}


def crash() -> dict[str, Any]:
    """The readings of the motorcycle crash, in order of time."""
    readings = datasets.motorcycle()
    return {"x": readings["time"], "y": readings["acceleration"]}


# Each figure, and what makes its data.
FIGURES: dict[str, Callable[[], dict[str, Any]]] = {
    "coding": cell_means,
    "coverage": studies,
    "line": cities,
    "links": dict,
    "odds": voters,
    "outlier": cities,
    "pooling": sleepers,
    "prior": cities,
    "profile": births,
    "scale": likelihood_ratios,
    "sigma": cities,
    "spline": crash,
    "thresholds": dict,
    "walk": walk,
}


def add_data(app: Any, doctree: Any) -> None:
    for cell, name in tagged(doctree, "play-"):
        if name not in FIGURES or len(list(cell.findall(nodes.caption))) != 1:
            raise ExtensionError(
                f"{app.env.docname}: a cell tagged play-{name} must draw one figure with a "
                f"caption, and the name must be one of {', '.join(FIGURES)}."
            )
        cell.append(data_node("play-data", {"colours": COLOURS} | FIGURES[name]()))
        depend_on_glmlib(app)


def add_scripts(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    names = {name for _, name in tagged(doctree, "play-")} if doctree else set()
    if names:
        app.add_css_file("play/play.css")
        for name in ["base", *sorted(names)]:
            app.add_js_file(f"play/{name}.js", defer="defer")


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", add_data)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
