"""What the draws predict: the mean of y, and y itself."""

import numpy as np

from glmlib.bayes.draws import Tree, in_batches, require_own
from glmlib.design import Data
from glmlib.parameters import Seed
from glmlib.spec import Spec


def mu_draws(spec: Spec, post: Tree, new_data: Data | None) -> np.ndarray:
    """The mean of y for each draw and row."""
    require_own(spec, post)
    rows = spec.rows_for(new_data)
    batches = in_batches(post, len(rows.X))
    return np.concatenate([spec.equations.mean(rows, *batch) for batch in batches])


def y_draws(spec: Spec, post: Tree, new_data: Data | None, seed: Seed) -> np.ndarray:
    """A simulated y for each draw and new row, or fitted case."""
    require_own(spec, post)
    rows = spec.by_case().rows if new_data is None else spec.rows_for(new_data, with_trials=True)
    # A stream of its own: with the seed that drew a prior, the noise would repeat its draws.
    rng, batches = np.random.default_rng(seed).spawn(1)[0], in_batches(post, len(rows.X))
    return np.concatenate([spec.equations.draw(rows, *batch, rng) for batch in batches])
