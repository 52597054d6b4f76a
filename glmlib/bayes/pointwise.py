"""Each draw's log-likelihood of each row, and leave-one-out cross-validation from it."""

import threading
import warnings
from typing import NamedTuple

import numpy as np
from scipy import special

from glmlib.bayes.draws import Tree, in_batches, stored_equations, stored_rows
from glmlib.errors import GLMError
from glmlib.spec import case_rows

WARNING_FILTERS = threading.Lock()  # all threads share them


class LeftOut(NamedTuple):
    """How well each row is predicted."""

    elpd: np.ndarray  # by a posterior that has not seen it
    lpd: np.ndarray  # by the posterior that has
    pareto_k: np.ndarray
    highest_good_k: float
    weights: np.ndarray


def with_log_likelihood(post: Tree) -> Tree:
    """A copy of a glmlib posterior with each draw's log-likelihood of each case, for `az.loo`.

    That is 4,000 numbers a case, which is why it is computed only on request.
    """
    if "log_likelihood" in post.children:
        return post
    loglik = _by_row(post)
    weights = weights_of(post)
    if (weights != 1).any():
        loglik = loglik[..., case_rows(weights)]
    return _with(post, loglik)


def leave_one_out(post: Tree) -> LeftOut:
    """PSIS-LOO, by ArviZ. Of a row that stands for several cases, one is left out at a time."""
    import arviz as az

    weights = weights_of(post)
    post = _with(post, _by_row(post)) if (weights != 1).any() else with_log_likelihood(post)
    with WARNING_FILTERS, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Estimated shape parameter")  # compare() says it
        loo = az.loo(post, pointwise=True)
    (loglik,) = post["log_likelihood"].data_vars.values()
    loglik = loglik.transpose("chain", "draw", ...).to_numpy()
    n_draws = loglik.shape[0] * loglik.shape[1]
    lpd = np.ravel(special.logsumexp(loglik, axis=(0, 1)) - np.log(n_draws))
    weights = np.broadcast_to(weights, lpd.shape)
    return LeftOut(np.ravel(loo.elpd_i), lpd, np.ravel(loo.pareto_k), loo.good_k, weights)


def weights_of(post: Tree) -> np.ndarray:
    """How many cases each row stands for. In another library's posterior it is always one."""
    return stored_rows(post).weights if "family" in post.attrs else np.ones(1)


def _by_row(post: Tree) -> np.ndarray:
    if "family" not in post.attrs:
        raise GLMError(
            "This posterior has no pointwise log-likelihood. Add it with PyMC's or Bambi's "
            "compute_log_likelihood."
        )
    equations = stored_equations(post)
    rows, y = stored_rows(post), post["observed_data"]["y"].to_numpy()
    batches = [equations.loglik(y, rows, *batch) for batch in in_batches(post, len(y))]
    return np.concatenate(batches).reshape(post["posterior"].sizes["chain"], -1, len(y))


def _with(post: Tree, loglik: np.ndarray) -> Tree:
    import xarray as xr

    post = post.copy()
    coords = {name: post["posterior"][name] for name in ("chain", "draw")}
    post["log_likelihood"] = xr.Dataset({"y": (("chain", "draw", "row"), loglik)}, coords)
    return post
