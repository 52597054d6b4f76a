"""An answer that is an estimate and its interval, from a model of the learner's own choosing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from glmlib.exercises.checker.arrays import as_numbers
from glmlib.exercises.checker.exercise import RIGHT, Answer, Verdict, mistake, unreadable

# A mistake made with another model gives another number, so it is known by its rough size.
ROUGHLY = 0.25

WRONG_FORM = unreadable(
    "The answer is three numbers: the estimate, and the lower and upper ends of its interval. From "
    'a table of effects, take the columns ["estimate", "low", "high"] of one row.'
)
ORDER = unreadable("Give the estimate first, then the lower end, and then the upper end.")
SIGN = mistake("Check the sign: which level is the reference, and which way round do you subtract?")
TOO_NARROW = mistake(
    "The estimate is plausible, but its interval is too narrow. A 95% interval reaches about two "
    "standard errors to each side. If yours does, the model claims too much precision: pass its "
    "fit to the checkpoint before this one."
)


@dataclass
class Effect(Answer):
    """An estimate with the lower and upper ends of its 95% interval.

    Args:
        right: computes the three numbers from one defensible model.
        estimates: the least and the greatest estimate among the models that the checkpoint before
            this one accepts, with some room.
        widths: the same for the width of their intervals.
        advice: what to look at if the answer is neither right nor a listed mistake.
        mistakes: maps feedback to a function that computes the mistaken three numbers.
    """

    right: Callable[[], ArrayLike]
    estimates: tuple[float, float]
    widths: tuple[float, float]
    advice: str
    mistakes: dict[str, Callable[[], ArrayLike]] = field(default_factory=dict)

    @cached_property
    def ours(self) -> np.ndarray:
        return np.ravel(np.asarray(self.right(), dtype=float))

    @cached_property
    def known_mistakes(self) -> dict[str, np.ndarray]:
        return {why: np.asarray(wrong(), dtype=float) for why, wrong in self.mistakes.items()}

    def judge(self, answer: object) -> Verdict:
        given = as_numbers(answer)
        if given is None or len(given) != 3 or not np.isfinite(given).all():
            return WRONG_FORM
        estimate, low, high = given
        if not low <= estimate <= high:
            return ORDER

        if _is_between(estimate, self.estimates) and high - low < min(self.widths):
            return TOO_NARROW
        if self._fits(given):
            return RIGHT
        return self._describe_miss(given)

    def examples(self) -> list[tuple[object, Verdict]]:
        listed = [(values, mistake(why)) for why, values in self.known_mistakes.items()]
        return [(self.ours, RIGHT), *listed]

    def _fits(self, given: np.ndarray) -> bool:
        estimate, low, high = given
        return _is_between(estimate, self.estimates) and _is_between(high - low, self.widths)

    def _describe_miss(self, given: np.ndarray) -> Verdict:
        distances = {
            why: np.linalg.norm(given - values)
            for why, values in self.known_mistakes.items()
            if abs(given[0] - values[0]) <= ROUGHLY * abs(values[0])
        }
        if distances:
            return mistake(min(distances, key=lambda why: distances[why]))
        if self._fits(-given[[0, 2, 1]]):  # negating an interval swaps its ends
            return SIGN
        return Verdict(
            "wrong",
            "not yet. That is not near the answers of the defensible models that we tried. Does "
            f"your fit pass the checkpoint before this one? {self.advice}",
        )


def _is_between(value: float, ends: tuple[float, float]) -> bool:
    return bool(min(ends) <= value <= max(ends))
