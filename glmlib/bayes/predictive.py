"""What the draws predict: the mean of y, and y itself."""

from typing import Any

import numpy as np

from glmlib.bayes.draws import Tree, in_batches, require_own
from glmlib.spec import Spec


def mu_draws(spec: Spec, post: Tree, new_data: Any) -> np.ndarray:
    """The mean of y for each draw and row."""
    require_own(spec, post)
    family, rows = spec.family, spec.rows_for(new_data)
    means = [
        family.mean(family.linear_predictor(rows, beta), params)
        for beta, params in in_batches(post, len(rows.X))
    ]
    return np.concatenate(means)


def y_draws(spec: Spec, post: Tree, new_data: Any, seed: Any) -> np.ndarray:
    """A simulated y for each draw and new row, or fitted case."""
    require_own(spec, post)
    rows = spec.by_case().rows if new_data is None else spec.rows_for(new_data, with_trials=True)
    # A stream of its own: with the seed that drew a prior, the noise would repeat its draws.
    family, rng = spec.family, np.random.default_rng(seed).spawn(1)[0]
    simulated = [
        family.draw(family.linear_predictor(rows, beta), params, rows, rng)
        for beta, params in in_batches(post, len(rows.X))
    ]
    return np.concatenate(simulated)
