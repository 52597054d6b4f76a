"""How often a 5% test is wrong in a small sample. chapters/appendix/calibration.md explains it.

`make error-rates` writes the rates that the appendix shows, and fails if one is out of bounds.
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from glmlib import GLM, GLMError, lr_test
from tools.pages import CHAPTERS

RATES = CHAPTERS / "appendix" / "error-rates.csv"
RUNS, ROWS, TRIALS, DESIGNS = 1500, 24, 6, 20
TESTS = ["table", "anova", "lr_test", "effects: difference", "effects: slope"]
INTERVALS = ["covers: difference", "covers: ratio", "covers: slope", "covers: new y"]

type Rng = np.random.Generator
type Curve = Callable[[np.ndarray], np.ndarray]


class Truth(NamedTuple):
    """An outcome that is made without glmlib, and its mean. For levels, that of the last."""

    draw: Callable[[np.ndarray, Rng], np.ndarray]
    mean: Curve


def _overdispersed(mu: np.ndarray, theta: float, rng: Rng) -> np.ndarray:
    return rng.poisson(mu * rng.gamma(theta, 1 / theta, len(mu)))


def proportions(eta: np.ndarray, phi: Any, rng: Rng) -> np.ndarray:
    return rng.beta(phi * special.expit(eta), phi * special.expit(-eta))


def _with_zeros(y: np.ndarray, rng: Rng) -> np.ndarray:
    return y * (rng.random(len(y)) > 0.25)


def _scores(eta: np.ndarray) -> np.ndarray:
    return np.outer(eta, [0, 0.5, 1])


def _times(factor: float) -> Curve:
    return lambda eta: factor * np.exp(eta)


TRUTHS = {
    "gaussian": Truth(lambda eta, rng: 9 + rng.normal(eta), lambda eta: 9 + eta),
    "student_t": Truth(lambda eta, rng: 9 + eta + rng.standard_t(3, len(eta)), lambda eta: 9 + eta),
    "lognormal": Truth(lambda eta, rng: rng.lognormal(eta, 0.7), _times(np.exp(0.7**2 / 2))),
    "gamma": Truth(lambda eta, rng: rng.gamma(2, np.exp(eta) / 2), np.exp),
    "beta": Truth(lambda eta, rng: proportions(eta, 8, rng), special.expit),
    "bernoulli": Truth(lambda eta, rng: rng.binomial(1, special.expit(eta)), special.expit),
    "binomial": Truth(lambda eta, rng: rng.binomial(TRIALS, special.expit(eta)), special.expit),
    "beta_binomial": Truth(
        lambda eta, rng: rng.binomial(TRIALS, proportions(eta, 4, rng)), special.expit
    ),
    "poisson": Truth(lambda eta, rng: rng.poisson(3 * np.exp(eta)), _times(3)),
    "negative_binomial": Truth(lambda eta, rng: _overdispersed(5 * np.exp(eta), 2, rng), _times(5)),
    "zero_inflated_poisson": Truth(
        lambda eta, rng: _with_zeros(rng.poisson(4 * np.exp(eta)), rng), _times(3)
    ),
    "zero_inflated_negative_binomial": Truth(
        lambda eta, rng: _with_zeros(_overdispersed(8 * np.exp(eta), 3, rng), rng), _times(6)
    ),
    "categorical": Truth(
        lambda eta, rng: (_scores(eta) + rng.gumbel(size=(len(eta), 3))).argmax(axis=1),
        lambda eta: special.softmax(_scores(eta), axis=1)[:, -1],
    ),
    "ordinal": Truth(
        lambda eta, rng: np.digitize(rng.normal(eta), [-0.7, 0, 0.7]),
        lambda eta: special.ndtr(eta - 0.7),
    ),
}


def false_alarms(model: GLM, smaller: GLM, data: pd.DataFrame, rng: Rng) -> dict[str, float]:
    """One study in which only w has an effect. Which tests find one of group, or of x?"""
    y = TRUTHS[model.family.name].draw(0.4 * data["w"].to_numpy(), rng)
    model, smaller = model.with_outcome(y), smaller.with_outcome(y)
    fit = model.max_likelihood()
    terms = fit.table.index.get_level_values(-1)
    p = [
        fit.table.loc[terms.isin(["group[T.b]", "x"]), "p"],
        fit.anova().loc[["group", "x"], "p"],
        lr_test(smaller, fit).p,
        model.effects(fit, "group")["p"].iloc[-1],
        model.effects(fit, "x")["p"].iloc[-1],
    ]
    return {test: np.mean(np.asarray(values) < 0.05) for test, values in zip(TESTS, p, strict=True)}


def coverage(model: GLM, data: pd.DataFrame, rng: Rng) -> dict[str, float]:
    """One study in which all three predictors have effects. Which intervals hold the truth?"""
    truth = TRUTHS[model.family.name]
    rest = (0.4 * data["x"] + 0.4 * data["w"] - 0.3).to_numpy()
    eta = rest + 0.6 * (data["group"] == "b").to_numpy()
    model = model.with_outcome(truth.draw(eta, rng))
    fit = model.max_likelihood()

    def covers(table: pd.DataFrame, value: float) -> float:
        return float(table["low"].iloc[-1] <= value <= table["high"].iloc[-1])

    a, b = truth.mean(rest).mean(), truth.mean(rest + 0.6).mean()
    slope = 0.4 * np.mean(truth.mean(eta + 1e-5) - truth.mean(eta - 1e-5)) / 2e-5
    found = {
        "covers: difference": covers(model.effects(fit, "group"), b - a),
        "covers: ratio": covers(model.effects(fit, "group", ratio=True), b / a),
        "covers: slope": covers(model.effects(fit, "x"), slope),
    }
    if model.family.name != "categorical":  # which has no interval for a new y
        new_y, ends = truth.draw(eta, rng), fit.predict(interval="prediction")
        low, high = ends["low"].astype(float), ends["high"].astype(float)
        found["covers: new y"] = np.mean((low <= new_y) & (new_y <= high))
    return found


def designs(family: str, rng: Rng) -> list[tuple[GLM, GLM, pd.DataFrame]]:
    """Several tables of predictors, each with the model and the model without group."""
    found: list[tuple[GLM, GLM, pd.DataFrame]] = []
    trials = "trials" if family in ("binomial", "beta_binomial") else None
    for _ in range(DESIGNS):
        data = pd.DataFrame({"group": np.resize(["a", "b"], ROWS), "trials": TRIALS})
        data["x"], data["w"] = rng.normal(size=(2, ROWS))
        data["y"] = TRUTHS[family].draw(np.zeros(ROWS), rng)  # until a study replaces it
        model, smaller = (
            GLM(formula, data, family, trials=trials)
            for formula in ("y ~ group + x + w", "y ~ x + w")
        )
        found.append((model, smaller, data))
    return found


def rates(family: str, runs: int = RUNS, seed: int = 0) -> pd.Series:
    """The percentage of false alarms and of covering intervals, among the studies with a fit."""
    rng, results, refused = np.random.default_rng(seed), [], 0
    tables = designs(family, rng)
    for run in range(runs):
        model, smaller, data = tables[run % DESIGNS]
        for study, arguments in [(false_alarms, (model, smaller)), (coverage, (model,))]:
            try:
                results.append(study(*arguments, data, rng))  # type: ignore[operator]
            except GLMError:  # separation, above all
                refused += 1
    found = 100 * pd.DataFrame(results).mean().reindex(TESTS + INTERVALS)
    found["refused"] = 100 * refused / (2 * runs)
    return found.rename(family)


def margin(found: pd.Series) -> float:
    """By how many points the worst rate keeps its bounds: 3 to 7%, and 93% or more."""
    return min((2 - (found[TESTS] - 5).abs()).min(), (found[INTERVALS] - 93).min())


def settled(family: str) -> pd.Series:
    """Where chance could decide on which side of a bound a rate falls, we triple the runs."""
    seed = list(TRUTHS).index(family)
    first = rates(family, RUNS, seed).round(1)
    if margin(first) > 0.55:
        return pd.concat([first, pd.Series({"runs": RUNS})]).rename(family)
    pooled = (first + 2 * rates(family, 2 * RUNS, seed + len(TRUTHS))) / 3
    return pd.concat([pooled.round(1), pd.Series({"runs": 3 * RUNS})]).rename(family)


def main() -> None:
    with ProcessPoolExecutor() as pool:
        table = pd.DataFrame(pool.map(settled, TRUTHS)).astype({"runs": int})
    print(table.to_string())
    table.to_csv(RATES, index_label="family")
    wrong = table.apply(margin, axis=1).min() < 0
    sys.exit("Some rates are not as they should be." if wrong else 0)


if __name__ == "__main__":
    main()
