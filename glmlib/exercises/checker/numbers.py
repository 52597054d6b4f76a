"""Answers that are a number, or several."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from glmlib import BayesFactor
from glmlib.exercises.checker.arrays import as_numbers
from glmlib.exercises.checker.exercise import RIGHT, WRONG, Answer, Verdict, mistake, unreadable

MORE_DIGITS = Verdict("wrong", "give more digits. At this rounding, right and wrong look alike.")
TOO_ROUND = Verdict("wrong", "give more digits. One digit is too few to tell right from wrong.")
PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
SIGN = "Check the sign: which way round do you subtract?"
ORDER = "Check the order in which the task asks for the values."
PERCENT = "Check the scale: does the task ask for a proportion, or for a percentage?"


class Target(NamedTuple):
    """An answer that we recognize, with what counts as giving it."""

    values: np.ndarray
    margins: np.ndarray
    verdict: Verdict
    names: Sequence[list[str]] = ()  # for each value, the words by which it may be called

    def roundings(self) -> list[list[float]]:
        """Each value to two, three and four significant digits."""
        return [[float(f"{value:.{digits}g}") for digits in (2, 3, 4)] for value in self.values]

    def first_digits(self) -> list[float]:
        """Each value to one significant digit, which is too few to count."""
        return [float(f"{value:.1g}") for value in self.values]

    def hits(self, given: np.ndarray) -> np.ndarray:
        """For each value: is it within its margin, or one of its roundings?"""
        close = np.abs(given - self.values) <= self.margins
        rounded = [value in row for value, row in zip(given, self.roundings(), strict=True)]
        return close | rounded

    def matches(self, given: np.ndarray) -> bool:
        """Is every value a hit?"""
        return bool(self.hits(given).all())


@dataclass
class Number(Answer):
    """One number, or a list of them.

    Args:
        right: computes the answer from the data.
        mistakes: maps feedback to a function that computes the mistaken answer.
        within: the margin, for each value or for all. It is 0.2% unless given. A sampled answer
            needs four Monte Carlo standard errors or more. Rounding is allowed on top of it.
        names: for each of several values, the words by which a learner may call it, as in
            `["low lower", "high upper"]`. Named values may then come in any order.
    """

    right: Callable[[], ArrayLike]
    mistakes: dict[str, Callable[[], ArrayLike]] = field(default_factory=dict)
    within: float | list[float] | None = None
    names: list[str] = field(default_factory=list)

    @cached_property
    def targets(self) -> list[Target]:
        """The right answer, and then the listed mistakes."""
        listed = [self._target(wrong(), mistake(why)) for why, wrong in self.mistakes.items()]
        names = [words.split() for words in self.names]
        return [self._target(self.right(), RIGHT)._replace(names=names), *listed]

    @cached_property
    def slips(self) -> list[Target]:
        """Mistakes that can happen in any exercise."""
        values, margins = self.targets[0].values, self.targets[0].margins
        slips = [Target(-values, margins, mistake(SIGN))]
        if len(values) > 1:
            slips.append(Target(values[::-1], margins[::-1], mistake(ORDER)))
        if np.all((values >= 0) & (values <= 1)):
            slips.append(Target(values * 100, margins * 100, mistake(PERCENT)))
        return slips

    @property
    def wrong_form(self) -> Verdict:
        size = len(self.targets[0].values)
        form = "one number" if size == 1 else f"{size} numbers, in the order that the task names"
        return unreadable(f"The answer is {form}, with no words or labels.")

    def judge(self, answer: object) -> Verdict:
        given = as_numbers(answer.value if isinstance(answer, BayesFactor) else answer)
        if given is None or len(given) != len(self.targets[0].values):
            return self.wrong_form
        places = self._places(answer, len(given))
        if places is None:
            return self.wrong_form
        given = given[np.argsort(places)]
        found = [target.verdict for target in self.targets if target.matches(given)]
        if RIGHT in found and len(found) > 1:
            return MORE_DIGITS
        found += [slip.verdict for slip in self.slips if slip.matches(given)]
        return found[0] if found else self._describe_miss(given)

    def examples(self) -> list[tuple[object, Verdict]]:
        return [(target.values, target.verdict) for target in self.targets]

    def _places(self, answer: object, size: int) -> Sequence[int] | None:
        """For each number as given, its place in the answer. None if the labels leave a doubt."""
        if isinstance(answer, pd.DataFrame):
            answer = answer.squeeze()
        if size == 1 or not isinstance(answer, dict | pd.Series):
            return range(size)
        named = [self._place_called(label) for label in answer.keys()]
        places = [place for place in named if place is not None]
        if sorted(places) == list(range(size)):
            return places
        # A dict's labels are the learner's own. A table's come from a library, and may say nothing.
        in_order = all(place in (None, i) for i, place in enumerate(named))
        return range(size) if in_order and isinstance(answer, pd.Series) else None

    def _place_called(self, label: object) -> int | None:
        words = set(re.findall(r"[^\W_]+", str(label).lower()))
        places = [i for i, names in enumerate(self.names) if words & set(names.split())]
        return places[0] if len(places) == 1 else None

    def _describe_miss(self, given: np.ndarray) -> Verdict:
        right = self.targets[0]
        near = right.hits(given) | (given == right.first_digits())
        if near.all():
            return TOO_ROUND
        if not near.any() or len(near) > len(PLACES):
            return WRONG
        off = " and the ".join(PLACES[place] for place in np.flatnonzero(~near))
        return Verdict("wrong", f"not yet. Part of it is right. Look again at the {off} number.")

    def _target(self, value: ArrayLike, verdict: Verdict) -> Target:
        values = np.ravel(np.asarray(value, dtype=float))
        margins = 0.002 * np.abs(values) if self.within is None else self.within
        # A value such as 1e-16 is a zero that floating point has blurred, if it stands beside
        # values of ordinary size. Alone it may be a tiny p-value, and then its digits count.
        sizes = np.abs(values)
        if sizes.max() > 1e-6 or sizes.max() == 0:
            margins = np.where(sizes < 1e-9, np.maximum(margins, 1e-9), margins)
        return Target(values, np.broadcast_to(margins, values.shape), verdict)
