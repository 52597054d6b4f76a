"""How often `diagnose` finds a planted fault, and how often it suspects a right model.

    python -m tools.studies.diagnose

takes about seven minutes, and writes diagnose.csv, which chapter 23 quotes.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from glmlib import GLM, GLMError

RESULTS = Path(__file__).with_suffix(".csv")
RUNS = {200: 100, 30: 150}  # for each number of cases, the data sets of each right model

type Outcome = Callable[[np.random.Generator, np.ndarray], np.ndarray]  # from rng and eta


def _counts(rng: np.random.Generator, eta: np.ndarray) -> np.ndarray:
    return rng.poisson(np.exp(1 + 0.6 * eta))  # nine means in ten lie between 1.7 and 5.2


def _wide_counts(rng: np.random.Generator, eta: np.ndarray) -> np.ndarray:
    return rng.poisson(np.exp(1 + 0.6 * eta) * rng.gamma(4, 1 / 4, len(eta)))  # theta = 4


def _with_zeros(counts: Outcome, proportion: float = 0.15) -> Outcome:
    return lambda rng, eta: counts(rng, eta) * (rng.uniform(size=len(eta)) > proportion)


def _proportions(rng: np.random.Generator, eta: np.ndarray) -> np.ndarray:
    return rng.beta(10 * special.expit(eta), 10 * special.expit(-eta))


def _large_wide_counts(rng: np.random.Generator, eta: np.ndarray) -> np.ndarray:
    return rng.poisson(np.exp(2 + eta) * rng.gamma(2, 1 / 2, len(eta)))


def _ratings(rng: np.random.Generator, eta: np.ndarray) -> np.ndarray:
    return np.clip(np.round(rng.normal(4 + eta, 1.2)), 1, 5)  # a third choose the top


def _choices(rng: np.random.Generator, eta: np.ndarray) -> np.ndarray:
    return np.argmax(np.outer(eta, [0, 1, -1]) + rng.gumbel(size=(len(eta), 3)), axis=1)


OUTCOMES: dict[str, Outcome] = {
    "gaussian": lambda rng, eta: rng.normal(eta),
    "student_t": lambda rng, eta: eta + rng.standard_t(4, len(eta)),
    "gamma": lambda rng, eta: rng.gamma(3, np.exp(eta) / 3),
    "lognormal": lambda rng, eta: rng.lognormal(eta, 0.6),
    "beta": _proportions,
    "bernoulli": lambda rng, eta: rng.binomial(1, special.expit(eta)),
    "binomial": lambda rng, eta: rng.binomial(10, special.expit(eta)),
    "beta_binomial": lambda rng, eta: rng.binomial(10, _proportions(rng, eta)),
    "poisson": _counts,
    "negative_binomial": _wide_counts,
    "zero_inflated_poisson": _with_zeros(_counts),
    "zero_inflated_negative_binomial": _with_zeros(_wide_counts),
    "ordinal": lambda rng, eta: np.digitize(rng.normal(eta), [-0.7, 0.1, 0.9]),
    "categorical": _choices,
}

# Right models that are hard to judge: the family that is fitted, and the true outcome.
AWKWARD: dict[str, tuple[str, Outcome]] = {
    "gaussian, rounded like IQ": (
        "gaussian",
        lambda rng, eta: rng.normal(100 + 9 * eta, 15).round(),
    ),
    "gaussian, rounded to one SD": ("gaussian", lambda rng, eta: rng.normal(10 + eta).round()),
    "gaussian, rounded to two SD": ("gaussian", lambda rng, eta: rng.normal(9 + eta, 0.5).round()),
    "student_t, rounded": (
        "student_t",
        lambda rng, eta: (2 * OUTCOMES["student_t"](rng, eta)).round(),
    ),
    "gamma, rounded": ("gamma", lambda rng, eta: rng.gamma(8, np.exp(eta + 0.5)).round()),
    "lognormal, rounded": ("lognormal", lambda rng, eta: rng.lognormal(2 + eta, 0.4).round()),
    "beta, rounded": ("beta", lambda rng, eta: _proportions(rng, eta / 2).round(2)),
    "gamma, strongly skewed": ("gamma", lambda rng, eta: rng.gamma(0.5, np.exp(eta))),
    "zero_inflated_negative_binomial, 35% extra zeros": (
        "zero_inflated_negative_binomial",
        _with_zeros(_large_wide_counts, 0.35),
    ),
}
RIGHT = {family: (family, outcome) for family, outcome in OUTCOMES.items()} | AWKWARD


class Fault(NamedTuple):
    """The family that is fitted, the true outcome, and the row that should be suspect."""

    family: str
    outcome: Outcome
    row: str
    bend: float = 0  # the weight of x squared in eta
    crossing: float = 0  # how much steeper the slope of x is in the second group


FAULTS = {
    "curve, Gaussian": Fault("gaussian", OUTCOMES["gaussian"], "curve in x", bend=0.3),
    "curve, binary": Fault("bernoulli", OUTCOMES["bernoulli"], "curve in x", bend=0.9),
    "curve, counts": Fault("poisson", _counts, "curve in x", bend=0.3),
    "interaction, Gaussian": Fault("gaussian", OUTCOMES["gaussian"], "interactions", crossing=0.7),
    "overdispersion": Fault("poisson", _wide_counts, "dispersion"),
    "15% extra zeros": Fault("poisson", _with_zeros(_counts), "zeros"),
    "ratings as Gaussian": Fault("gaussian", _ratings, "outcome"),
    "counts as Gaussian": Fault("gaussian", lambda rng, eta: rng.poisson(np.exp(eta)), "outcome"),
}


def suspects(formula: str, data: dict[str, np.ndarray], family: str) -> set[str] | None:
    """The suspect rows, or None if the data have no fit."""
    trials = "trials" if family in ("binomial", "beta_binomial") else None
    try:
        model = GLM(formula, pd.DataFrame(data).assign(trials=10), family, trials=trials)
        fit = model.max_likelihood()
    except GLMError:  # separation, say, in a small sample
        return None
    report = model.diagnose(fit)
    return set(report.index[report["suspect"]])


def planted(name: str, runs: int, n: int = 200) -> dict[str, float]:
    """How many data sets have any suspect row, how many the right one, and how many another."""
    fault, found = FAULTS[name], []
    rng = np.random.default_rng([n, 0, *fault.family.encode()])
    for _ in range(runs):
        x, second = rng.normal(size=n), np.arange(n) % 2
        eta = 0.5 * x + 0.3 * second + fault.bend * (x**2 - 1) + fault.crossing * x * second
        data = {"y": fault.outcome(rng, eta), "x": x, "group": np.array(["a", "b"])[second]}
        found.append(suspects("y ~ x + group", data, fault.family))
    fitted = [rows for rows in found if rows is not None]
    return {
        "runs": len(fitted),
        "suspect": sum(bool(rows) for rows in fitted),
        "named": sum(fault.row in rows for rows in fitted),
        "other": sum(bool(rows - {fault.row}) for rows in fitted),
    }


def right(name: str, runs: int, n: int) -> dict[str, float]:
    """In how many data sets the right model has any suspect row. One predictor is skewed."""
    (family, outcome), found = RIGHT[name], []
    rng = np.random.default_rng([n, *name.encode()])
    for _ in range(runs):
        x, skewed, level = rng.normal(size=n), rng.exponential(size=n) - 1, np.arange(n) % 3
        y = outcome(rng, 0.5 * x + 0.3 * skewed + 0.3 * (level == 1))
        data = {"y": y, "x": x, "skewed": skewed, "group": np.array(["a", "b", "c"])[level]}
        found.append(suspects("y ~ x + skewed + group", data, family))
    fitted = [rows for rows in found if rows is not None]
    return {"runs": len(fitted), "suspect": sum(bool(rows) for rows in fitted)}


def settled(name: str, runs: int, n: int) -> dict[str, float]:
    """Above 8%, chance could decide on which side of 10% a rate falls. Then we go on to five times
    as many data sets, the first ones included."""
    found = right(name, runs, n)
    return right(name, 5 * runs, n) if found["suspect"] > 0.08 * found["runs"] else found


def main() -> None:
    results: dict[tuple[str, int], dict[str, float]] = {}
    for n, runs in RUNS.items():
        results |= {(name, n): planted(name, 100, n) for name in FAULTS}
        results |= {(name, n): settled(name, runs, n) for name in RIGHT}
    table = pd.DataFrame(results).T.rename_axis(["case", "n"]).astype("Int64")
    table.to_csv(RESULTS, lineterminator="\n")
    print(table.to_string())


if __name__ == "__main__":
    main()
