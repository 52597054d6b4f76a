"""Inverse links: each turns the linear predictor eta into mu, the prediction on y's own scale."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


def identity(eta: ArrayLike) -> np.ndarray:
    """For a metric outcome: mu = eta."""
    return np.asarray(eta, dtype=float)


def logistic(eta: ArrayLike) -> np.ndarray:
    """For a binary outcome: mu = 1 / (1 + exp(-eta)), the inverse of the logit link.

    >>> logistic([-2, 0, 2]).round(2)
    array([0.12, 0.5 , 0.88])
    """
    return special.expit(eta)


def normal_cdf(eta: ArrayLike) -> np.ndarray:
    """For a binary outcome: mu = Phi(eta), the inverse of the probit link."""
    return special.ndtr(eta)


def inverse_cloglog(eta: ArrayLike) -> np.ndarray:
    """For a binary outcome: mu = 1 - exp(-exp(eta)), the inverse of the complementary log-log link.

    It is the chance of at least one event, if exp(eta) of them are expected.
    """
    return -np.expm1(-np.exp(np.minimum(eta, 700)))


def exp(eta: ArrayLike) -> np.ndarray:
    """For a count: mu = exp(eta), the inverse of the log link."""
    return np.exp(eta)


def softmax(eta: ArrayLike) -> np.ndarray:
    """For a nominal outcome: mu[k] is proportional to exp(eta[k]), along the last axis.

    >>> softmax([0, 0, np.log(2)])
    array([0.25, 0.25, 0.5 ])
    """
    return special.softmax(eta, axis=-1)


def ordinal_probabilities(
    eta: ArrayLike, thresholds: ArrayLike, cdf: Callable[[ArrayLike], np.ndarray] = normal_cdf
) -> np.ndarray:
    """For an ordinal outcome: the chance that eta plus noise falls between each two thresholds.

    The levels run along a new last axis. The noise must be symmetric about zero.

    >>> ordinal_probabilities(0, thresholds=[-1, 1]).round(2)
    array([0.16, 0.68, 0.16])
    """
    gaps = np.asarray(thresholds, dtype=float) - np.asarray(eta)[..., None]
    end = np.full((*gaps.shape[:-1], 1), np.inf)
    low, high = np.concatenate([-end, gaps], axis=-1), np.concatenate([gaps, end], axis=-1)
    # Far to the right both values of the cdf round to 1, so there we use the mirror image.
    return np.where(low > 0, cdf(-low) - cdf(-high), cdf(high) - cdf(low))
