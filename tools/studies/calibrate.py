"""Simulation-based calibration of every family. chapters/appendix/calibration.md explains it.

`make calibrate` writes the ranks that the appendix shows, and fails if any are uneven.
"""

import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from glmlib import GLM, GLMError, GLMWarning, draws_table, with_log_likelihood
from glmlib.bayes.draws import in_batches
from glmlib.families import FAMILIES, family_called
from glmlib.parameters import ORDERED, POSITIVE, REAL, UNIT
from glmlib.priors import Beta, HalfNormal, LogNormal, Normal, StudentT
from tools.pages import CHAPTERS

RANKS = CHAPTERS / "appendix" / "calibration-ranks.csv"
STUDIES, ROWS, KEPT, BINS = 300, 40, 99, 10

# Fixed in advance. The default priors look at y, so nothing could be simulated from them.
COEFFICIENTS = {"centred_Intercept": (0.5, 0.5), "x": (0.0, 0.3), "group[T.b]": (0.0, 0.5)}
BY_SUPPORT = {REAL: Normal(0, 0.5), POSITIVE: LogNormal(1, 0.6), UNIT: Beta(2, 5)}
BY_SUPPORT[ORDERED] = StudentT(3, 0, 1)


# Beyond the plain model of each family.
EXTENDED: dict[str, tuple[str, str | list[str]]] = {
    "gaussian with groups": ("gaussian", "y ~ x + group + (x | subject)"),
    "bernoulli with groups": ("bernoulli", "y ~ x + group + (x | subject)"),
    "gaussian with sigma ~": ("gaussian", ["y ~ x + group", "sigma ~ x + group"]),
}


def blank_study(name: str) -> Callable[[np.ndarray | None, int], GLM]:
    """A function that gives the model for any outcome, with each row entered so many times."""
    family, formula = EXTENDED.get(name, (name, "y ~ x + group"))
    kind, row = family_called(family), np.arange(ROWS)
    data = pd.DataFrame({"x": np.linspace(1, 4, ROWS), "size": 1 + row % 5, "times": 1})
    data["group"] = np.where(row % 7 < 3, "a", "b")
    data["subject"] = row % 8
    size: dict[str, Any] = {kind.size_argument: "size"} if kind.size_argument else {}

    # Until there are simulated outcomes, any that the family accepts will do.
    for stand_in in (row % 3, row % 2, (1 + row % 3) / 4):
        with suppress(GLMError):
            blank = GLM(formula, data.assign(y=stand_in), family, **size)
            break
    priors = {p.name: BY_SUPPORT[p.support] for p in blank.blueprint.parameters}
    priors |= {sd.name: HalfNormal(1) for sd in blank.blueprint.sds}
    for term in COEFFICIENTS.keys() & priors.keys():
        priors[term] = kind.coefficient_prior(*COEFFICIENTS[term])

    def model_of(y: np.ndarray | None, times: int) -> GLM:
        study = data.assign(y=stand_in if y is None else y, times=times)
        return GLM(formula, study, family, None, priors, frequencies="times", **size)

    return model_of


def ranks(family: str, studies: int, seed: int, planted_error: bool = False) -> pd.DataFrame:
    """For each simulated study, how many of 99 draws lie below the truth.

    The planted error feeds every row in twice, which makes the posterior too sure of itself.
    """
    model_of = blank_study(family)
    blank, rng = model_of(None, 1), np.random.default_rng(seed)
    found: list[pd.Series] = []
    while len(found) < studies:
        truth = blank.prior(int(rng.integers(2**32)), draws=1)
        y = blank.posterior_predictive(truth, seed=int(rng.integers(2**32)))[0]
        if len(set(y)) < len(blank.levels):
            continue  # a model with fewer levels. Choosing studies by y alone biases nothing
        model = model_of(y, 2 if planted_error else 1)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", GLMWarning)  # a bad run counts, and shows in the ranks
            post = model.posterior(int(rng.integers(2**32)), chains=2, draws=495)

        # A sampler that ignored the data would rank each parameter evenly, but not this sum.
        loglik = with_log_likelihood(post)["log_likelihood"]["y"].sum("row").to_numpy().ravel()
        rows, (beta, params) = model.spec.rows, next(in_batches(truth, ROWS))
        true_loglik = np.sum(
            rows.weights * model.spec.equations.loglik(model.y, rows, beta, params)
        )
        draws = draws_table(post).assign(loglik=loglik).iloc[::10]  # thinned, to be independent
        found.append((draws < draws_table(truth).assign(loglik=true_loglik).iloc[0]).sum())
    return pd.DataFrame(found)


def evenness(table: pd.DataFrame) -> float:
    """The p-value of the most uneven column of ranks, times the number of columns (Bonferroni)."""
    counts = [np.bincount(table[name] * BINS // (KEPT + 1), minlength=BINS) for name in table]
    return min(1.0, len(counts) * min(stats.chisquare(count).pvalue for count in counts))


def main() -> None:
    runs, failed = [], False
    plan = [(family, False) for family in FAMILIES] + [("gaussian", True)]
    plan += [(name, False) for name in EXTENDED]
    for seed, (family, planted) in enumerate(plan):
        table, name = ranks(family, STUDIES, seed, planted), "planted error" if planted else family
        p = evenness(table)
        failed |= (p < 0.001) != planted
        print(f"{name:32} p = {p:.3g}", flush=True)
        counts = table.melt(var_name="quantity", value_name="rank").value_counts(sort=False)
        runs.append(pd.concat({name: counts.unstack(fill_value=0)}, names=["run"]))
    pd.concat(runs).reindex(columns=range(KEPT + 1)).fillna(0).astype(int).to_csv(RANKS)
    sys.exit("Some ranks are not as they should be." if failed else 0)


if __name__ == "__main__":
    main()
