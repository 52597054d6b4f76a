"""What binary and ordinal outcomes share: levels, and the hidden noise that decides among them.

The noise is logistic under the logit link, and normal under the probit link.
"""

import numpy as np
import pandas as pd
from scipy import special

from glmlib import links
from glmlib.design import columns
from glmlib.errors import GLMError
from glmlib.parameters import Level


class LogisticNoise:
    log_cdf = staticmethod(special.log_expit)
    quantile = staticmethod(special.logit)

    def log_density(self, x: np.ndarray) -> np.ndarray:
        return self.log_cdf(x) + self.log_cdf(-x)

    def log_density_slope(self, x: np.ndarray) -> np.ndarray:
        return -np.tanh(x / 2)

    def log_cdf_derivatives(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first = special.expit(-x)
        return first, -first * special.expit(x)


class NormalNoise:
    log_cdf = staticmethod(special.log_ndtr)
    quantile = staticmethod(special.ndtri)

    def log_density(self, x: np.ndarray) -> np.ndarray:
        return -(x**2) / 2 - np.log(2 * np.pi) / 2

    def log_density_slope(self, x: np.ndarray) -> np.ndarray:
        return -x

    def log_cdf_derivatives(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first = np.sqrt(2 / np.pi) / special.erfcx(-x / np.sqrt(2))  # the density over the cdf
        return first, -first * (x + first)


class LowestOfMany:
    """The noise under the complementary log-log link. Unlike the others, it is lopsided."""

    def log_cdf(self, x: np.ndarray) -> np.ndarray:
        return np.where(x < -40, x, np.log(links.inverse_cloglog(np.maximum(x, -40))))

    def log_cdf_derivatives(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expected = np.exp(np.minimum(x, 700))
        first = np.exp(x - expected - self.log_cdf(x))  # the density over the cdf
        return first, first * (1 - expected - first)


class HighestOfMany:
    """Its mirror image."""

    def log_cdf(self, x: np.ndarray) -> np.ndarray:
        return -np.exp(np.minimum(-x, 700))

    def log_cdf_derivatives(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return -self.log_cdf(x), self.log_cdf(x)


type Noise = LogisticNoise | NormalNoise | LowestOfMany | HighestOfMany

NOISES: dict[str, LogisticNoise | NormalNoise] = {"logit": LogisticNoise(), "probit": NormalNoise()}
# A success has the first noise's cdf at eta, and a failure the second's at -eta.
SIDES: dict[str, tuple[Noise, Noise]] = {link: (noise, noise) for link, noise in NOISES.items()}
SIDES["cloglog"] = (LowestOfMany(), HighestOfMany())


def codes_and_levels(outcome: pd.Series) -> tuple[np.ndarray, list[Level]]:
    """Number an outcome's levels 0, 1, 2, ... in their order."""
    if not isinstance(outcome.dtype, pd.CategoricalDtype):
        outcome = columns.as_levels(outcome)
    levels = outcome.cat.categories.tolist()
    if len(levels) < 2:
        raise GLMError(
            f"{outcome.name!r} is {levels[0]!r} in every row: there is nothing to model."
        )
    return outcome.cat.codes.to_numpy(dtype=np.int64), levels
