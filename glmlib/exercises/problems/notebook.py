"""Practice in a notebook. What was missed is remembered for as long as the kernel runs."""

import sys
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import quote

from numpy.random import default_rng

from glmlib.exercises.checker.exercise import UNTOUCHED, Verdict, is_blank
from glmlib.exercises.problems.blocks import as_html, typeset
from glmlib.exercises.problems.kinds import Kind, all_kinds, kinds_of
from glmlib.exercises.problems.problem import (
    Problem,
    Selection,
    judge,
    question_html,
    question_text,
    steps_html,
)

# How many problems later a kind is due again. After a right answer, the wait doubles each time.
AFTER_A_MISS, AFTER_NO_ANSWER, AFTER_A_RIGHT_ANSWER = 1, 5, 10


@dataclass
class Schedule:
    """When each kind is due. Time is counted in problems."""

    now: int = 0
    due: dict[str, int] = field(default_factory=dict)
    streak: dict[str, int] = field(default_factory=dict)

    def next_of(self, kinds: list[Kind]) -> Kind:
        """The kind that has been due longest. One that has not come yet is due now."""
        self.now += 1
        kind = min(kinds, key=lambda kind: self.due.get(kind.name, self.now))
        self.due[kind.name] = self.now + AFTER_NO_ANSWER
        return kind

    def note(self, kind: Kind, right: bool) -> None:
        streak = self.streak.get(kind.name, 0)
        wait = AFTER_A_RIGHT_ANSWER * 2**streak if right else AFTER_A_MISS
        self.due[kind.name] = self.now + wait
        self.streak[kind.name] = streak + 1 if right else 0


_schedule = Schedule()


@dataclass(repr=False)
class Practice:
    """A problem that has been set. Only the first attempt at it decides when its kind returns."""

    kind: Kind
    problem: Problem
    attempted: bool = False

    def check(self, answer: object) -> Verdict:
        """Say whether the answer is right. If not, say what went wrong and where to read."""
        verdict = UNTOUCHED if is_blank(answer) else judge(self.problem, answer)
        message = verdict.message[0].upper() + verdict.message[1:]
        text, html = message, as_html(message)
        is_miss = verdict.message.startswith("not yet")  # a request for more digits is none
        if verdict or is_miss:
            self._note(bool(verdict))
        if is_miss:
            place = self.problem.place
            text += f"\nSee {place}."
            html += f'<p>See <a href="{_link(self.problem)}">{escape(place)}</a>.</p>'
        _show(text, html)
        return verdict

    def steps(self) -> None:
        """Show the worked steps and the answer. Before any attempt, that counts as a miss."""
        self._note(False)
        lines = [f"{i}. {typeset(step)}" for i, step in enumerate(self.problem.steps, start=1)]
        _show("\n".join([*lines, f"Answer: {self.problem.solution}"]), steps_html(self.problem))

    def _note(self, right: bool) -> None:
        if not self.attempted:
            _schedule.note(self.kind, right)
        self.attempted = True

    def __repr__(self) -> str:
        return f"<a practice problem from chapter {self.kind.chapter}>"

    def _ipython_display_(self) -> None:
        """Show nothing in a notebook, where `practice` has already shown the question."""


def practice(chapters: object = None, seed: int | None = None) -> Practice:
    """Set a short problem with fresh numbers. Call it again for the next one.

    Answer with the result's `check`, and see the working with its `steps`. A kind of problem that
    you miss comes back soon, and one that you get right comes back later.

    Args:
        chapters: such as "13", "1-9" or "2, 13". Without it, the whole book.
        seed: gives the same problem every time.

    >>> problem = practice("13", seed=1)
    In a made-up study of ...
    >>> verdict = problem.check(-999)
    Not yet. ...
    See chapter 13, ...
    """
    kinds = all_kinds() if chapters is None else kinds_of(chapters)
    rng = default_rng(seed)
    shuffled = [kinds[i] for i in rng.permutation(len(kinds))]
    kind = _schedule.next_of(shuffled) if seed is None else shuffled[0]
    problem = kind.make(int(rng.integers(2**32)))
    example = '"a"' if isinstance(problem, Selection) else "1.23"
    how = (
        f"After `problem = practice(...)`, answer as in `problem.check({example})`. "
        "`problem.steps()` shows the working."
    )
    _show(f"{question_text(problem)}\n\n{how}", question_html(problem) + as_html(how))
    return Practice(kind, problem)


def _link(problem: Problem) -> str:
    """The address of the problem's section, as JupyterLab has it."""
    anchor = quote(problem.section.replace(" ", "-"), safe=":,?'")
    notebook = f"{problem.page}.ipynb"
    # A kernel runs in its notebook's folder, and projects and solutions lie below the chapters.
    folder = "../" if Path("..", notebook).exists() and not Path(notebook).exists() else ""
    return f"{folder}{notebook}#{anchor}"


def _show(text: str, html: str) -> None:
    if {"ipykernel", "IPython"} <= sys.modules.keys() and sys.modules["IPython"].get_ipython():
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)
