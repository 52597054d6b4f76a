"""What an exercise consists of, and what its tutor can say."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    """The tutor's response to an answer. It is truthy only if the answer is right."""

    kind: Literal["right", "mistake", "wrong", "unreadable", "untouched", "open", "changed"]
    message: str

    def __bool__(self) -> bool:
        return self.kind == "right"

    def __repr__(self) -> str:
        return f"Verdict({self.kind!r})"

    def _ipython_display_(self) -> None:
        """Show nothing in a notebook, where `check` has already printed the message."""


RIGHT = Verdict("right", "correct!")
WRONG = Verdict("wrong", "not yet. Go through your steps again, or take a hint.")
UNTOUCHED = Verdict("untouched", "not attempted yet. Replace the ... with your answer.")

HOW_TO_UPDATE = (
    "For the new task, rename your copy of the notebook and run `make lab` again (the README has "
    "the command for Windows), or download the notebook from the book's page."
)
CHANGED = Verdict(
    "changed",
    "this exercise has changed. Your answer fits the earlier task, but the present one asks for "
    f"something else. {HOW_TO_UPDATE}",
)


def mistake(feedback: str) -> Verdict:
    """The verdict on a wrong answer whose cause we recognize."""
    return Verdict("mistake", f"not yet. {feedback}")


def unreadable(advice: str) -> Verdict:
    """The verdict on an answer of the wrong type or shape."""
    return Verdict("unreadable", f"this cannot be checked. {advice}")


class Answer(ABC):
    """A kind of answer. See `numbers.py`, `words.py`, `functions.py` and `models.py`."""

    @abstractmethod
    def judge(self, answer: object) -> Verdict:
        """The verdict on an attempt."""

    @abstractmethod
    def examples(self) -> list[tuple[object, Verdict]]:
        """The right answer and each listed mistake, with the verdicts that they should get."""


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """The key to one exercise. Its task is in the chapter, and its solution on a page of its own.

    Args:
        id: such as "2.1", or "P1.2" in a project.
        needs: "paper", "page" for the web page's Python, which has NumPy alone, or "notebook".
        opens_with: the data sets that the page's editor loads, and "NormalDist" if it offers that.
        answer: what is right, and the mistakes that we recognize.
        hints: plain text, which may have `code` in it.
        earlier: the answer to each earlier version of the task, oldest first. Learners keep their
            copies of a notebook, and with them the task as it then was.
    """

    id: str
    needs: Literal["paper", "page", "notebook"] = "notebook"
    opens_with: list[str] = field(default_factory=list, repr=False)
    answer: Answer = field(repr=False)
    hints: list[str] = field(repr=False)
    earlier: list[Answer] = field(default_factory=list, repr=False)

    @property
    def version(self) -> int:
        """The number of the present task, counting from 1."""
        return len(self.earlier) + 1

    def judge(self, answer: object, version: int | None = None) -> Verdict:
        """The verdict on an attempt at the task of that version, or at any if none is named."""
        if is_blank(answer):
            return UNTOUCHED
        if not self.earlier or version == self.version:
            return self.answer.judge(answer)
        if version is None:
            verdict, old_keys = self.answer.judge(answer), self.earlier
            if verdict.kind in ("right", "untouched"):
                return verdict
        else:
            old_keys = [self.earlier[version - 1]]
            verdict = old_keys[0].judge(answer)
        if any(old.judge(answer).kind in ("right", "open") for old in old_keys):
            return CHANGED
        warning = (
            f"This exercise has changed, and your copy may hold an earlier task. {HOW_TO_UPDATE}"
        )
        return Verdict(verdict.kind, f"{verdict.message}\n{warning}")


def is_blank(answer: object) -> bool:
    """Is this still what the answer cell came with?"""
    if isinstance(answer, list | tuple):
        return any(part is ... for part in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(". \n"))
