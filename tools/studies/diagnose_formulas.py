"""How often `diagnose` is right about groups, and about formulas for parameters.

    python -m tools.studies.diagnose_formulas

takes about ten minutes, and writes diagnose_formulas.csv. Its size is the number of groups, or
without groups that of the cases. "mended" counts the data sets in which a printed formula or
bracket, put into the model, clears the row that printed it.
"""

import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from glmlib import GLM, GLMError, GLMWarning
from tools.studies.diagnose import OUTCOMES

RESULTS = Path(__file__).with_suffix(".csv")
RUNS = 200  # of a right model. A planted fault gets a quarter of that

type Outcome = Callable[[np.random.Generator, pd.DataFrame], np.ndarray]


class Setting(NamedTuple):
    """The model that is fitted, the true outcome, and the row that should be suspect, if any."""

    formulas: list[str]
    family: str
    outcome: Outcome
    row: str = ""
    rows_each: int = 12  # in a group

    @property
    def sizes(self) -> list[int]:
        return [12, 50] if "|" in self.formulas[0] else [30, 200]


def predictors(rng: np.random.Generator, groups: int, rows_each: int) -> pd.DataFrame:
    """x varies within and between subjects, and `arm` between them. Each meets every item."""
    subject, item = np.divmod(np.arange(groups * rows_each), rows_each)
    x = 0.6 * rng.normal(size=groups)[subject] + 0.8 * rng.normal(size=len(subject))
    data = pd.DataFrame({"subject": subject, "item": item, "x": x, "second": subject % 2})
    data["arm"] = np.array(["a", "b"])[data["second"]]
    data["eta"] = 0.5 * x + 0.3 * data["second"]
    data["level"] = 0.8 * rng.normal(size=groups)[subject]
    data["slope"] = 0.6 * rng.normal(size=groups)[subject] * x
    data["of_item"] = 0.6 * rng.normal(size=rows_each)[item]
    data["mean_x"] = data.groupby("subject")["x"].transform("mean")
    return data


def mixed(family: str, brackets: str, added: str, row: str = "", truth: str = "") -> Setting:
    """`added` is what eta truly holds beyond x and arm. `truth` is the true family."""

    def outcome(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
        return OUTCOMES[truth or family](rng, np.asarray(data.eval(f"eta + {added}")))

    return Setting([f"y ~ x + arm + {brackets}"], family, outcome, row)


def _skewed(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    return data["eta"] + data["level"] + rng.exponential(size=len(data))


def _fan(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    return rng.normal(data["eta"], np.exp(0.4 * data["x"]))


def _two_sigmas(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    return rng.normal(data["eta"], 1 + data["second"])


def _two_phis(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    phi, mu = 8 + 8 * data["second"], special.expit(-1.5)
    return rng.beta(mu * phi, (1 - mu) * phi)


def _two_shapes(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    shape = 2 + 6 * data["second"]
    return rng.gamma(shape, np.exp(data["eta"]) / shape)


def _two_thetas(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    return rng.poisson(8 * _two_shapes(rng, data))


def _two_binomial_phis(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    phi, mu = 3 + 17 * data["second"], special.expit(data["eta"])
    return rng.binomial(10, rng.beta(mu * phi, (1 - mu) * phi))


def _zeros_by_x(rng: np.random.Generator, data: pd.DataFrame) -> np.ndarray:
    is_counted = rng.uniform(size=len(data)) > special.expit(data["x"] - 1)
    return rng.poisson(5 * np.exp(data["eta"] / 2)) * is_counted


LEVELS, SLOPES, CROSSED = "(1 | subject)", "(x | subject)", "(x | subject) + (1 | item)"
SETTINGS: dict[str, Setting] = {}
for name in ["gaussian", "bernoulli", "poisson"]:
    SETTINGS |= {
        f"{name}, intercepts": mixed(name, LEVELS, "level"),
        f"{name}, slopes": mixed(name, SLOPES, "level + slope"),
        f"{name}, crossed": mixed(name, CROSSED, "level + slope + of_item"),
        f"{name}, pairs": mixed(name, LEVELS, "level")._replace(rows_each=2),
        f"{name}, curve": mixed(name, SLOPES, "level + slope - 0.4 * x**2", "curve in x"),
        f"{name}, interaction": mixed(name, LEVELS, "level + 0.8 * x * second", "interactions"),
        f"{name}, missed slope": mixed(name, LEVELS, "level + slope", "random slopes"),
        f"{name}, between": mixed(name, LEVELS, "level + 1.5 * mean_x", "within and between"),
    }
for name in ["negative_binomial", "gamma", "binomial", "ordinal"]:
    SETTINGS[f"{name}, intercepts"] = mixed(name, LEVELS, "level")
SETTINGS |= {
    "overdispersion": mixed("poisson", LEVELS, "level", "dispersion", "negative_binomial"),
    "extra zeros": mixed("poisson", LEVELS, "level", "zeros", "zero_inflated_poisson"),
    "skew": Setting([f"y ~ x + arm + {LEVELS}"], "gaussian", _skewed, "shape"),
    "outlier": mixed("gaussian", LEVELS, "level + 7 * (index == 5)", "outliers"),
    "odd group": mixed("gaussian", LEVELS, "level + 5 * (subject == 5)", "odd group"),
}
for name, family, formula, outcome, row in [
    ("two sigmas", "gaussian", "sigma ~ arm", _two_sigmas, "spread"),
    ("fan", "gaussian", "sigma ~ x", _fan, "spread"),
    ("two phis", "beta", "phi ~ arm", _two_phis, "spread"),
    ("two shapes", "gamma", "shape ~ arm", _two_shapes, "spread"),
    ("two thetas", "negative_binomial", "theta ~ arm", _two_thetas, "spread"),
    ("two binomial phis", "beta_binomial", "phi ~ arm", _two_binomial_phis, "spread"),
    ("zeros by x", "zero_inflated_poisson", "zero_share ~ x", _zeros_by_x, "extra zeros"),
]:
    SETTINGS[name] = Setting(["y ~ x + arm"], family, outcome, row, rows_each=1)
    SETTINGS[f"{name}, with {formula}"] = Setting(["y ~ x + arm", formula], family, outcome, "", 1)


def suspects(formulas: list[str], data: pd.DataFrame, family: str) -> dict[str, str] | None:
    """The advice of each suspect row, or None if the data have no fit."""
    trials = "trials" if family in ("binomial", "beta_binomial") else None
    try:
        with warnings.catch_warnings(action="ignore", category=GLMWarning):  # singular fits count
            model = GLM(formulas, data.assign(trials=10), family, trials=trials)
            fit = model.max_likelihood()
    except GLMError:
        return None
    report = model.diagnose(fit)
    return dict(report["advice"][report["suspect"]])


def following(advice: str, formulas: list[str]) -> list[str] | None:
    """The formulas with the one that the advice prints, or with its bracket."""
    if formula := re.search(r'"(\w+ ~ .*?)"', advice):
        return [formulas[0], formula[1]]
    if bracket := re.search(r"as (\(.*\))", advice):
        return [formulas[0].replace(LEVELS, bracket[1])]
    return None


def counts(name: str, size: int, runs: int) -> dict[str, int]:
    """How many data sets have any suspect row, how many the right one, and how many another."""
    formulas, family, outcome, row, rows_each = SETTINGS[name]
    rng = np.random.default_rng([size, *name.encode()])
    total = dict.fromkeys(["runs", "suspect", "named", "other", "mended"], 0)
    for _ in range(runs):
        data = predictors(rng, size, rows_each)
        data["y"] = outcome(rng, data)
        found = suspects(formulas, data, family)
        if found is None:
            continue
        total["runs"] += 1
        total["suspect"] += bool(found)
        total["named"] += row in found
        total["other"] += bool(set(found) - {row})
        if advised := following(found.get(row, ""), formulas):
            remaining = suspects(advised, data, family)
            total["mended"] += remaining is not None and row not in remaining
    return total


def main() -> None:
    results = {}
    for name, setting in SETTINGS.items():
        for size in setting.sizes:
            results[name, size] = counts(name, size, RUNS // 4 if setting.row else RUNS)
            print(name, size, results[name, size], flush=True)
    table = pd.DataFrame(results).T.rename_axis(["case", "size"])
    table.to_csv(RESULTS, lineterminator="\n")


if __name__ == "__main__":
    main()
