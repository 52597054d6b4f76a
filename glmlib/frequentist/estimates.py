"""A maximum's estimates, and the standard error and the test of anything made from them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from glmlib.delta import Delta, sd_of_sum
from glmlib.families import Tests, Wald
from glmlib.frequentist.maximum import Maximum
from glmlib.frequentist.references import reference_for
from glmlib.frequentist.variances import joint_covariance
from glmlib.parameters import Params

type Quantity = Callable[[np.ndarray, Params], ArrayLike]


class Estimates:
    """The part of a `Fit` that works in plain arrays."""

    def __init__(self, maximum: Maximum) -> None:
        self.maximum, self.spec = maximum, maximum.likelihood.spec
        self.values = maximum.likelihood.values(maximum.point)  # beta and params
        self.reference = reference_for(maximum)

    @property
    def tests(self) -> Tests:
        return self.reference.tests

    @cached_property
    def delta(self) -> Delta:
        likelihood, point, _, cov, solution = self.maximum
        return Delta(point, joint_covariance(likelihood, point, cov) if solution else cov)

    @cached_property
    def cov_for_tests(self) -> np.ndarray:
        return self.maximum.cov_for_tests

    def push(self, quantity: Quantity) -> np.ndarray:
        """`quantity(beta, params)` at the estimates, and after each nudge."""
        return self.delta.push(lambda point: quantity(*self.maximum.likelihood.values(point)))

    def for_testing(self, values: np.ndarray, is_effect: bool = False) -> tuple[np.ndarray, Wald]:
        """For values that have been pushed: the se that their tests use, and those tests."""
        slopes = self.delta.slopes(values)
        wald = self.reference.wald(slopes[..., : self.values[0].size], is_effect)
        cov = self.delta.cov if self.maximum.solution else self.cov_for_tests
        return sd_of_sum(slopes, cov), wald

    @cached_property
    def df(self) -> float:
        """The degrees of freedom of the t tests in `table`: the fewest, if they differ."""
        return float(np.min(self._of_each_coefficient.df, initial=np.inf))

    @cached_property
    def _of_each_coefficient(self) -> Wald:
        return self.reference.wald(self.spec.coefficient_map)

    @property
    def _most_cautious(self) -> Wald:
        return Wald(float(np.max(self._of_each_coefficient.stretch, initial=0)), self.df)

    def critical_value(self, level: float) -> float:
        """How many standard errors an interval reaches to each side: about 2, for 0.95."""
        return float(self._most_cautious.critical_value(level))

    def p_value(self, statistic: ArrayLike) -> np.ndarray:
        """The two-sided p-value of an estimate divided by its standard error."""
        return self._most_cautious.p_value(statistic)

    def describe(self, wald: Wald) -> str:
        """A sentence about one of this fit's Wald tests, if it is corrected."""
        if self.reference.note:
            return self.reference.note
        usual = self.spec.family.tests(self.spec.n, len(self.spec.terms), self.values[1])
        if self.cov_for_tests is not self.maximum.cov:
            return (
                f"Small sample: tests and intervals use t on {wald.df:g} df, and the standard "
                "errors of a fit with nu held at 4 or more."
            )
        if wald == usual.coefficients:
            return ""
        return f"Small sample: tests and intervals use {wald}."
