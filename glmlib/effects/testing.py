"""The test of an effect from a fit, and an interval that agrees with that test.

In a large sample, the delta method gives both. In a small one it is a poor guide, because the
inverse link bends within the reach of a standard error. But an effect is 0 on the outcome's scale
just when it is 0 on a straighter one, so we test it there, as emmeans does.
"""

import ast
from typing import NamedTuple

import numpy as np

from glmlib.effects.settings import Settings
from glmlib.families import Wald
from glmlib.spec import Spec


class Test(NamedTuple):
    """For each effect: how many standard errors it lies from 0, how many are needed, and p."""

    distance: np.ndarray
    needed: np.ndarray
    p: np.ndarray
    df: np.ndarray


def test_of(estimate: np.ndarray, se: np.ndarray, wald: Wald, level: float) -> Test:
    """Wald's test against 0. What the formula fixes at 0 has no test, and gets NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.abs(estimate) / se
    needed = np.full(distance.shape, wald.critical_value(level))
    return Test(distance, needed, wald.p_value(distance), np.full(distance.shape, wald.df))


def interval(estimate: np.ndarray, se: np.ndarray, test: Test) -> tuple[np.ndarray, np.ndarray]:
    """The estimate plus or minus so many se, skewed so that it leaves out 0 if the test rejects.

    If the test's distance is estimate / se, nothing is skewed:

    >>> interval(np.array(3.0), np.array(1.0), Test(*np.array([3, 2, 0.003, 60])))
    (np.float64(1.0), np.float64(5.0))
    """
    size = np.abs(estimate)
    with np.errstate(divide="ignore", invalid="ignore"):
        is_clear = (test.distance > 1e-3) & (se > 0)  # or else all is rounding error
        se_of_test = np.where(is_clear, size / test.distance, se)
        skew = np.where(is_clear, test.needed * (se - se_of_test) / size, 0)

    # With this skew, the inner end is at 0 exactly when the distance is the one needed.
    margin = test.needed * se
    inwards = margin / np.maximum(1 + skew, 1e-9)
    inwards = np.minimum(inwards, test.needed * np.maximum(se, se_of_test))  # if it runs away
    # A larger effect is a less certain one, so the outer end moves out, by what the effect and
    # the baseline that it multiplies each add.
    outwards = margin * np.maximum(1 + 2 * skew, 1)
    below, above = np.where(estimate < 0, [outwards, inwards], [inwards, outwards])
    return estimate - below, estimate + above


def moves_every_row_alike(spec: Spec, settings: Settings, averages_a_slope: bool) -> bool:
    """Does the predictor add the same to eta in each row? Then mu moves if and only if eta does."""
    *_, predictor = settings.varied
    formula, settled = spec.design.formula, {*settings.varied, *settings.held}
    if spec.is_nominal or predictor == spec.design.exposure:
        return False
    own_factors = set()
    # Through a spread, or through the variance between groups, a predictor can move mu by itself.
    sides = list(formula.of_parameters.values()) if spec.family.parameters_move_the_mean else []
    sides += [] if settings.is_typical else [bar.side for bar in formula.bars]
    if any(predictor in formula.columns_in(*side.factors) for side in sides):
        return False
    for term in formula.mean.terms:
        columns = {factor.expr: formula.columns_in(factor.expr) for factor in term.factors}
        if any(predictor in used for used in columns.values()):
            if not all(used <= settled for used in columns.values()):
                return False
            own_factors |= {factor for factor, used in columns.items() if predictor in used}
    if not averages_a_slope:
        return True
    # A curve is steeper in some rows than in others, but one column keeps one coefficient.
    return len(own_factors) == 1 and not _is_curve(formula.factors[own_factors.pop()])


def _is_curve(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Call) and ast.unparse(tree.func) in ("poly", "bs")
