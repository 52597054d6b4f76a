"""Answers in words: a choice among options, or a text of one's own."""

import re
from dataclasses import dataclass, field

from glmlib.exercises.checker.exercise import RIGHT, Answer, Verdict, mistake, unreadable

FEWEST_WORDS = 8
INCOMPLETE = Verdict("wrong", "not yet. What you chose is right, but there is more.")


@dataclass
class Choice(Answer):
    """A choice among the options a, b, c, ... that the task lists.

    Args:
        right: the right letter. If several are right, the answer names them all, as in "ac".
        why_not: the feedback on each wrong letter.
    """

    right: str
    why_not: dict[str, str] = field(default_factory=dict)

    @property
    def letters(self) -> list[str]:
        """The letters of all the options."""
        return sorted([*self.right, *self.why_not])

    @property
    def wrong_form(self) -> Verdict:
        last = self.letters[-1]
        example = 'each letter that applies, like "xz"' if len(self.right) > 1 else "one letter"
        return unreadable(f"Give {example}, from a to {last}, in quotes.")

    def judge(self, answer: object) -> Verdict:
        parts = answer if isinstance(answer, list | tuple | set) else [answer]
        if not all(isinstance(part, str) for part in parts):
            return self.wrong_form
        chosen = set(re.sub(r"\band\b|[\s,.()]", "", " ".join(map(str, parts)).lower()))
        too_many = len(self.right) == 1 and len(chosen) > 1
        if not chosen or too_many or not chosen.issubset(self.letters):
            return self.wrong_form
        for letter in sorted(chosen):
            if letter in self.why_not:
                return self._about(letter)
        return RIGHT if chosen == set(self.right) else INCOMPLETE

    def examples(self) -> list[tuple[object, Verdict]]:
        wrong = [(letter, self._about(letter)) for letter in self.why_not]
        return [(self.right, RIGHT), *wrong]

    def _about(self, letter: str) -> Verdict:
        return mistake(f"About ({letter}): {self.why_not[letter]}")


@dataclass
class Open(Answer):
    """A few sentences, which no program can mark. The learner gets points to compare them with."""

    points: list[str]

    def judge(self, answer: object) -> Verdict:
        if not isinstance(answer, str) or len(answer.split()) < FEWEST_WORDS:
            return unreadable("Write a few sentences, between triple quotes.")
        points = "".join(f"\n- {point}" for point in self.points)
        return Verdict(
            "open", f"you are the judge here. Does your answer make these points?{points}"
        )

    def examples(self) -> list[tuple[object, Verdict]]:
        return []
