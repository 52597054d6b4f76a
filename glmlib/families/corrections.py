"""Corrections for small samples, so that a 5% test is wrong about 5% of the time.

Wald's z and the likelihood ratio's chi-squared are right for large samples. With normal errors
the exact tests are known, and they differ in three ways: the variance divides by n - k in place
of n, z gives way to t, and chi-squared to F. Most other families need much the same repair. Each
family says which, and the book's page on calibration shows how well that works.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from glmlib.errors import check_level
from glmlib.parameters import Numbers

CASES_PER_COEFFICIENT = 50  # from here on no correction would matter, and the tests are R's


class Wald(NamedTuple):
    """A test of an estimate divided by its standard error. With infinite df, t is z.

    >>> print(f"{Wald().critical_value(0.95):.2f}, {Wald(1.1, df=20).critical_value(0.95):.2f}")
    1.96, 2.29
    """

    stretch: Numbers = 1.0  # what the standard error is multiplied by
    df: Numbers = np.inf  # either may be an array, with a value for each of several tests

    def critical_value(self, level: float) -> Numbers:
        """How many standard errors an interval reaches to each side."""
        return self.stretch * special.stdtrit(self.df, (1 + check_level(level)) / 2)

    def p_value(self, ratio: ArrayLike) -> np.ndarray:
        """The two-sided p-value of an estimate divided by its standard error."""
        return 2 * special.stdtr(self.df, -np.abs(ratio) / self.stretch)

    def __str__(self) -> str:
        words = "z" if np.isinf(self.df) else f"t on {self.df:g} df"
        return words if self.stretch == 1 else f"{words}, with each se times {self.stretch:.2f}"


class Ratio(NamedTuple):
    """A likelihood-ratio test on n cases with k coefficients: F, or with infinite n chi-squared.

    >>> print(f"{Ratio().p_value(3.84, df=1):.3f}, {Ratio(n=24, k=4).p_value(3.84, df=1):.3f}")
    0.050, 0.077
    """

    n: float = np.inf
    k: float = 0
    spread_is_held: bool = False  # at an estimate that already divides by n - k

    @property
    def df_left(self) -> float:
        return self.n - self.k

    def f(self, statistic: float, df: int) -> float:
        """The F statistic that would go with this chi-squared if the errors were normal."""
        if self.spread_is_held:
            return statistic / df
        return float(np.expm1(statistic / self.n)) * self.df_left / df

    def p_value(self, statistic: float, df: int) -> float:
        if df == 0:
            return np.nan
        if np.isinf(self.n):
            return float(special.chdtrc(df, statistic))
        return float(special.fdtrc(df, self.df_left, self.f(statistic, df)))

    def critical_value(self, level: float) -> float:
        """The statistic at which a test of one coefficient just rejects."""
        t = Wald(df=self.df_left).critical_value(level)
        if np.isinf(self.n) or self.spread_is_held:
            return float(t**2)
        return self.n * float(np.log1p(t**2 / self.df_left))


class Tests(NamedTuple):
    """How a fit is tested. The defaults are the tests for large samples."""

    coefficients: Wald = Wald()  # and all else on the link's scale
    effects: Wald = Wald()  # on the outcome's scale
    terms: Ratio = Ratio()


def as_if_normal(n: float, k: float) -> Tests:
    """For a family that estimates its spread, which maximum likelihood makes too small."""
    n = max(n, k + 1)  # counts can be fitted with no case to spare
    wald = Wald(float(np.sqrt(n / (n - k))), n - k)
    return Tests(wald, wald, Ratio(n, k))


def for_choices(n: float, k: int) -> Tests:
    """For binary and nominal outcomes, where Wald's test of a coefficient errs the other way.

    A log odds that is overestimated gets a larger standard error too, so z rejects too seldom.
    Adding half a case to each cell of a two-by-two table mends that, and so does this.
    """
    coefficients = Wald(float(np.sqrt(n / (n + 2))))
    # On the scale of probabilities it is the other way round: a large effect gets a small one.
    return Tests(coefficients, as_if_normal(n, k + 2).effects, as_if_normal(n, k).terms)
