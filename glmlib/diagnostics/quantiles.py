"""Quantile residuals: where each outcome falls in its own predicted distribution."""

import numpy as np
import pandas as pd
from scipy import special

from glmlib.diagnostics.grouped import GroupedPeak
from glmlib.parameters import Numbers, Params, Seed
from glmlib.results import Fitted, read_result
from glmlib.spec import Spec

SMALLEST_TAIL = 1e-300  # about the least that a float holds. Its residual is 37


def residuals(spec: Spec, result: Fitted, seed: Seed = None) -> pd.Series:
    """One randomized quantile residual for each case. Under a right model they are N(0, 1).

    With groups, a case is measured from its own group's prediction.

    >>> from glmlib import GLM, datasets
    >>> model = GLM("breaks ~ tension", datasets.warpbreaks(), "poisson")
    >>> print(f"{residuals(model.spec, model.max_likelihood(), seed=1).std():.0f}")
    2
    """
    beta, params = read_result(spec, result).centre()
    cases = spec.by_case()
    eta, by_row = cases.equations.at(cases.rows, beta, params)
    position, stretch = random_positions(seed, (2, cases.n)), np.ones(cases.n)
    if cases.design.groupings and not cases.is_nominal:
        # A group's random effects have followed its cases, which leaves their residuals too small.
        peak = GroupedPeak(cases, (beta, params))
        if cases.family.continuous:
            stretch /= np.sqrt(1 - peak.shrinkage)
        else:  # these are partly random anyway, and stretching would bend their distribution
            eta = peak.possible_eta(special.ndtri(position[1]))
    z = stretch * normal_scores(cases, eta, by_row, position[0])
    return pd.Series(z, cases.index, name="residual")


def random_positions(seed: Seed, size: int | tuple[int, ...]) -> np.ndarray:
    """Uniform numbers from a stream of their own, even if the same seed has made the data."""
    return np.random.default_rng(seed).spawn(2)[1].uniform(size=size)  # simulate() has the first


def normal_scores(
    spec: Spec, eta: np.ndarray, params: Params, position: Numbers, rounding: Numbers = 0
) -> np.ndarray:
    """The z that has as much of a normal curve below it as y has of its own distribution.

    A whole number takes up a stretch of probability. `position`, from 0 to 1, picks a point in it.
    So does a measurement that may have been rounded up or down by as much as `rounding`.
    """
    y, rows = spec.y, spec.rows
    distribution = spec.family.distribution(eta, params, rows)
    if spec.family.continuous:
        below, above = distribution.cdf(y - rounding), distribution.sf(y + rounding)
        stretch = np.where(rounding > 0, np.maximum(1 - below - above, 0), 0)
    else:
        stretch = np.exp(spec.family.loglik(y, eta, params, rows))
        below, above = distribution.cdf(y - 1), np.maximum(distribution.sf(y), 0)
    below, above = below + position * stretch, above + (1 - position) * stretch

    # 1 - 1e-20 rounds to 1, so we work from whichever tail is smaller.
    z = special.ndtri(np.clip(np.minimum(below, above), SMALLEST_TAIL, 0.5))
    return np.where(below < above, z, -z)
