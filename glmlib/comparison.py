"""Several models of the same data in one table."""

from typing import TypeGuard

import numpy as np
import pandas as pd

from glmlib.bayes.draws import Tree
from glmlib.bayes.pointwise import leave_one_out, weights_of
from glmlib.errors import GLMError, listed, warn
from glmlib.frequentist.fit import Fit
from glmlib.results import Fitted
from glmlib.same_data import require_same_data
from glmlib.spec import Signature


def compare(*results: Fitted | dict[str, Fitted], **named: Fitted) -> pd.DataFrame:
    """Rank fits by AIC, or posteriors by leave-one-out cross-validation (PSIS-LOO). Best first.

    Pass the results one by one, with keywords as names, or as one dict. For fits the columns are
    n_parameters, loglik, aic, delta_aic and bic. For posteriors they are elpd with its se, p_loo,
    the difference from the best model (elpd_diff, se_diff), the largest Pareto k, and the number of
    rows whose k is too high to trust. PyMC's and Bambi's posteriors need a log_likelihood group.

    A fit by REML is ranked by its plain likelihood. With groups, LOO leaves out one row at a time,
    and so asks about new rows of the same groups.

    >>> from glmlib import GLM, datasets
    >>> murder = datasets.murder_rates()
    >>> flat, line = GLM("murder_rate ~ 1", murder), GLM("murder_rate ~ low_income", murder)
    >>> compare(flat=flat.max_likelihood(), line=line.max_likelihood()).round(1)
          n_parameters  loglik    aic  delta_aic    bic
    line             3   -61.5  128.9        0.0  131.9
    flat             2   -73.7  151.4       22.4  153.3
    """
    if len(results) == 1 and isinstance(results[0], dict):
        named, results = results[0] | named, ()
    everything = [*results, *named.values()]
    fits = [result for result in everything if isinstance(result, Fit)]
    posteriors = [result for result in everything if _is_posterior(result)]
    if not everything or len(fits or posteriors) < len(everything):
        raise GLMError("compare takes results of one kind: max_likelihood()'s, or posterior()'s.")
    signatures = [fit.spec.signature for fit in fits] or [post.attrs for post in posteriors]
    ours = [signature for signature in signatures if "outcome" in signature]
    for i, signature in enumerate(ours):
        for other in ours[:i]:
            require_same_data(other, signature)
    names = _labels(signatures[: len(results)]) + list(named)
    if fits:
        return _by_aic(dict(zip(names, fits, strict=True)))
    return _by_loo(dict(zip(names, posteriors, strict=True)))


def _is_posterior(result: object) -> TypeGuard[Tree]:
    return "posterior" in getattr(result, "children", ())


def _labels(signatures: list[Signature]) -> list[str]:
    """The shortest labels that tell the models apart."""
    for pattern in ("{formula}", "{formula} ({family})", "{formula} ({family}, {link})"):
        labels = [pattern.format(**s) for s in signatures if "formula" in s]
        if len(set(labels)) == len(signatures):
            return labels
    return [f"model {i + 1}" for i in range(len(signatures))]


def _by_aic(fits: dict[str, Fit]) -> pd.DataFrame:
    columns = ["n_parameters", "loglik", "aic", "bic"]
    rows = [[fit.n_parameters, fit.plain_loglik, fit.aic, fit.bic] for fit in fits.values()]
    table = pd.DataFrame(rows, list(fits), columns).sort_values("aic", kind="stable")
    table.insert(3, "delta_aic", table["aic"] - table["aic"].min())
    return table


def _by_loo(posteriors: dict[str, Tree]) -> pd.DataFrame:
    _require_same_outcome(list(posteriors.values()))
    loos = {name: leave_one_out(post) for name, post in posteriors.items()}
    best = max(loos.values(), key=lambda loo: loo.weights @ loo.elpd)
    rows = {}
    for name, loo in loos.items():
        differences = loo.elpd - best.elpd
        rows[name] = {
            "elpd": loo.weights @ loo.elpd,
            "se": _se_of_sum(loo.elpd, loo.weights),
            "p_loo": loo.weights @ (loo.lpd - loo.elpd),
            "elpd_diff": loo.weights @ differences,
            "se_diff": _se_of_sum(differences, loo.weights),
            "max_k": loo.pareto_k.max(),
            "n_high_k": int(loo.weights @ (loo.pareto_k > loo.highest_good_k)),
        }
    table = pd.DataFrame.from_dict(rows, orient="index")
    shaky = table.index[table["n_high_k"] > 0]
    if len(shaky):
        warn(
            f"The Pareto k of some rows is too high in {listed(shaky)}, so its elpd is unreliable. "
            "Refit without each such row, or try a model that is less surprised by them."
        )
    return table.sort_values("elpd", ascending=False, kind="stable")


def _require_same_outcome(posteriors: list[Tree]) -> None:
    """PyMC's and Bambi's posteriors have no signature, so we look at their data."""
    if all("outcome" in post.attrs for post in posteriors):
        return
    outcomes = [np.ravel(post["observed_data"].to_dataset().to_dataarray()) for post in posteriors]
    is_weighted = any((weights_of(post) != 1).any() for post in posteriors)
    if is_weighted or not all(np.array_equal(outcomes[0], outcome) for outcome in outcomes):
        raise GLMError("These posteriors were fitted to different rows or outcomes. Refit them.")


def _se_of_sum(values: np.ndarray, weights: np.ndarray) -> float:
    # With the n - 1 variance, as R's loo has it.
    n, mean = weights.sum(), np.average(values, weights=weights)
    return float(np.sqrt(n * (weights @ (values - mean) ** 2) / (n - 1)))
