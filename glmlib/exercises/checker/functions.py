"""Answers that are a function, tried on inputs that the learner has not seen."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature

import numpy as np

from glmlib.exercises.checker.arrays import as_numbers
from glmlib.exercises.checker.exercise import RIGHT, UNTOUCHED, Answer, Verdict, mistake, unreadable

TRIALS = 8


@dataclass
class Function(Answer):
    """A function that must agree with ours.

    Args:
        right: our version.
        inputs: makes one tuple of arguments from a random generator.
        mistakes: maps feedback to a mistaken version.
        rtol: the relative margin. Widen it if an optimizer may be involved.
    """

    right: Callable[..., object]
    inputs: Callable[[np.random.Generator], tuple[object, ...]]
    mistakes: dict[str, Callable[..., object]] = field(default_factory=dict)
    rtol: float = 1e-5

    @cached_property
    def trials(self) -> "Trials":
        """The inputs, and what our version and each mistaken one make of them."""
        cases = [self.inputs(np.random.default_rng(seed)) for seed in range(TRIALS)]
        return Trials(
            arguments=", ".join(signature(self.right).parameters),
            cases=cases,
            right=_results(self.right, cases),
            mistakes={why: _results(wrong, cases) for why, wrong in self.mistakes.items()},
            rtol=self.rtol,
        )

    def judge(self, answer: object) -> Verdict:
        return self.trials.judge(answer)

    def examples(self) -> list[tuple[object, Verdict]]:
        wrong = [(function, mistake(why)) for why, function in self.mistakes.items()]
        return [(self.right, RIGHT), *wrong]


@dataclass
class Trials:
    """All that it takes to judge a function. It holds no code, so the web page can have a copy."""

    arguments: str
    cases: list[tuple[object, ...]]
    right: Sequence[object]
    mistakes: Mapping[str, Sequence[object]]
    rtol: float

    def judge(self, answer: object) -> Verdict:
        if not callable(answer):
            return unreadable(f"Pass a function of ({self.arguments}) itself, without calling it.")
        try:
            results = _results(answer, self.cases)
        except Exception as error:
            return unreadable(
                f"Called with new values for ({self.arguments}), your function raised "
                f"{type(error).__name__}: {error}"
            )
        if all(result is ... for result in results):
            return UNTOUCHED
        if any(result is None for result in results):
            return unreadable("Your function gave back None. Is a `return` missing?")
        if self._agree(results, self.right):
            return RIGHT
        for feedback, wrong in self.mistakes.items():
            if self._agree(results, wrong):
                return mistake(feedback)
        return self._describe_difference(results)

    def _agree(self, results: list[object], ours: Sequence[object]) -> bool:
        for result, expected in zip(results, ours, strict=True):
            given, wanted = as_numbers(result), as_numbers(expected)
            if given is None or wanted is None or given.shape != wanted.shape:
                return False
            if not np.allclose(given, wanted, self.rtol, atol=1e-9, equal_nan=True):
                return False
        return True

    def _describe_difference(self, results: list[object]) -> Verdict:
        given, wanted = as_numbers(results[0]), as_numbers(self.right[0])
        if given is None or wanted is None:
            return unreadable(f"Your function returns a {type(results[0]).__name__}, not numbers.")
        if given.shape != wanted.shape:
            return unreadable(f"Your function's result has size {len(given)}, not {len(wanted)}.")
        if np.isfinite(wanted).all() and not np.isfinite(given).all():
            return Verdict(
                "wrong",
                "not yet. On new inputs, your function gives inf or nan. Look for a logarithm of "
                "zero or less, a division by zero, or arguments in the wrong order.",
            )
        return Verdict(
            "wrong",
            "not yet. Your function runs, but on new inputs its results are off. Try a small case "
            "that you can do by hand, and compare each step.",
        )


def _results(function: Callable[..., object], cases: list[tuple[object, ...]]) -> list[object]:
    # A copy of the inputs for each call, in case the function changes them.
    with np.errstate(all="ignore"):
        return [function(*deepcopy(case)) for case in cases]
