"""False alarms with few groups, or with unequal spread. chapters/appendix/calibration.md has them.

`make error-rates` writes the rates that the appendix shows, and fails on any outside 3 to 7%.
"""

import sys
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

from glmlib import GLM, GLMError, GLMWarning
from tools.pages import CHAPTERS
from tools.studies.error_rates import TRIALS, TRUTHS, Rng, proportions

RATES = CHAPTERS / "appendix" / "group-rates.csv"
RUNS, GROUPS = 2000, 12
TESTS = ["table", "anova", "effects"]


class Setting(NamedTuple):
    """A study in which x has no effect. `outcome` makes y from the table, without glmlib."""

    formula: str | list[str]
    family: str
    table: pd.DataFrame
    outcome: Callable[[pd.DataFrame, Rng], np.ndarray]


def crossed(subjects: int, items: int) -> pd.DataFrame:
    subject, item = np.indices((subjects, items)).reshape(2, -1)
    return pd.DataFrame({"subject": subject, "item": item, "trials": TRIALS})


def with_groups(family: str, design: str) -> Setting:
    """Twelve subjects, or twelve items, whose random effects have an SD of 0.7 or 0.5."""
    table, random = {
        "between subjects": (crossed(GROUPS, 8).eval("x = subject % 2"), "(1 | subject)"),
        "within subjects": (crossed(GROUPS, 4).eval("x = item % 2"), "(1 | subject)"),
        "with a random slope": (crossed(GROUPS, 20).eval("x = item % 2"), "(x | subject)"),
        "four levels with random slopes": (
            crossed(GROUPS, 20).eval("x = item % 4"),
            "(x | subject)",
        ),
        "between items": (crossed(20, GROUPS).eval("x = item % 2"), "(1 | subject) + (1 | item)"),
    }[design]

    def outcome(table: pd.DataFrame, rng: Rng) -> np.ndarray:
        subject, item, x = (table[name].to_numpy() for name in ("subject", "item", "x"))
        eta = rng.normal(0, 0.7, 20)[subject]
        if design == "with a random slope":
            eta += rng.normal(0, 0.7, 20)[subject] * (x - 0.5)
        if design == "four levels with random slopes":
            eta += (rng.normal(size=(20, 4)) * [0.3, 0.5, 0.7, 1])[subject, x]
        if design == "between items":
            eta += rng.normal(0, 0.5, 20)[item]
        return TRUTHS[family].draw(eta, rng)

    formula = f"y ~ x + {random}"
    if table["x"].nunique() > 2:
        formula = formula.replace("x", "C(x)")
    return Setting(formula, family, table, outcome)


def with_spreads(family: str, parameter: str, draw: Callable[..., np.ndarray]) -> Setting:
    """Groups of 10 and 30, of which the smaller varies more."""
    table = pd.DataFrame({"x": np.repeat([0, 1], [10, 30])})
    return Setting(["y ~ x", f"{parameter} ~ x"], family, table, lambda t, rng: draw(t["x"], rng))


SETTINGS = {
    (family, design): with_groups(family, design)
    for family in ("gaussian", "bernoulli", "poisson")
    for design in ("between subjects", "within subjects", "with a random slope", "between items")
}
for family in ("binomial", "negative_binomial", "gamma", "ordinal"):
    SETTINGS[family, "between subjects"] = with_groups(family, "between subjects")
for family in ("gaussian", "bernoulli"):
    SETTINGS[family, "four levels"] = with_groups(family, "four levels with random slopes")
SETTINGS["gaussian", "unequal spread"] = with_spreads(
    "gaussian", "sigma", lambda x, rng: rng.normal(0, 3 - 2 * x)
)
SETTINGS["beta", "unequal spread"] = with_spreads(
    "beta", "phi", lambda x, rng: proportions(np.full(len(x), -1.5), 8 + 8 * x, rng)
)
SETTINGS["negative_binomial", "unequal spread"] = with_spreads(
    "negative_binomial", "theta", lambda x, rng: rng.poisson(8 * rng.gamma(2 + 6 * x) / (2 + 6 * x))
)


def rates(name: tuple[str, str], runs: int = RUNS) -> pd.Series:
    """The percentage of false alarms, among the studies with a fit."""
    setting, rng = SETTINGS[name], np.random.default_rng(list(SETTINGS).index(name))
    table, trials = setting.table, "trials" if setting.family == "binomial" else None
    model = GLM(
        setting.formula, table.assign(y=setting.outcome(table, rng)), setting.family, trials=trials
    )
    found = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", GLMWarning)  # a singular fit counts like any other
        for _ in range(runs):
            try:
                fit = model.with_outcome(setting.outcome(table, rng)).max_likelihood()
                # Among several effects, a false alarm is any at all after Holm's adjustment.
                effects = fit.model.effects(fit, "x")["p"]
                p = effects.iloc[-1] if len(fit.model.levels) > 2 else effects.min()
                found.append([fit.table["p"].iloc[-1], fit.anova()["p"].item(), p])
            except GLMError:
                continue
    result = pd.Series(100 * np.mean(np.array(found) < 0.05, axis=0), TESTS, name=name)
    result["refused"] = 100 * (1 - len(found) / runs)
    return result


def main() -> None:
    with ProcessPoolExecutor() as pool:
        table = pd.DataFrame(pool.map(rates, SETTINGS)).round(1)
    print(table.to_string())
    table.to_csv(RATES, index_label=["family", "design"])
    are_right = table[TESTS].stack().between(3, 7).all()
    sys.exit(0 if are_right else "Some tests raise too many false alarms, or too few.")


if __name__ == "__main__":
    main()
