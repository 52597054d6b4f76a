"""A maximum's estimates, and the standard error and the test of anything made from them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from glmlib.delta import Delta
from glmlib.families import Wald
from glmlib.frequentist.maximum import Maximum
from glmlib.parameters import Params

type Quantity = Callable[[np.ndarray, Params], ArrayLike]


class Estimates:
    """The part of a `Fit` that works in plain arrays."""

    def __init__(self, maximum: Maximum) -> None:
        self.maximum, self.spec = maximum, maximum.likelihood.spec
        self.values = maximum.likelihood.values(maximum.point)  # beta and params
        self.tests = self.spec.tests(self.values[1])

    @cached_property
    def delta(self) -> Delta:
        return Delta(self.maximum.point, self.maximum.cov)

    @cached_property
    def cov_for_tests(self) -> np.ndarray:
        return self.maximum.cov_for_tests

    def push(self, quantity: Quantity) -> np.ndarray:
        """`quantity(beta, params)` at the estimates, and after each nudge."""
        return self.delta.push(lambda point: quantity(*self.maximum.likelihood.values(point)))

    def for_testing(self, values: np.ndarray, is_effect: bool = False) -> tuple[np.ndarray, Wald]:
        """For values that have been pushed: the se that their tests use, and those tests."""
        se = self.delta.standard_error(values, self.cov_for_tests)
        return se, self.tests.effects if is_effect else self.tests.coefficients

    def critical_value(self, level: float) -> float:
        """How many standard errors an interval reaches to each side: about 2, for 0.95."""
        return self.tests.coefficients.critical_value(level)

    def p_value(self, statistic: ArrayLike) -> np.ndarray:
        """The two-sided p-value of an estimate divided by its standard error."""
        return self.tests.coefficients.p_value(statistic)

    def describe(self, wald: Wald) -> str:
        """A sentence about one of this fit's Wald tests, if it is corrected."""
        usual = self.spec.family.tests(self.spec.n, len(self.spec.terms), self.values[1])
        if self.cov_for_tests is not self.maximum.cov:
            return f"Small sample: tests and intervals use t on {wald.df:g} df, with a safer se."
        if wald == usual.coefficients:
            return ""
        return f"Small sample: tests and intervals use {wald}."
