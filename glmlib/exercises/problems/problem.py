"""One practice problem: its question, its key and its worked steps."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple, Self

from numpy.random import Generator

from glmlib.exercises.checker.exercise import WRONG, Verdict
from glmlib.exercises.checker.numbers import Number
from glmlib.exercises.checker.words import Choice
from glmlib.exercises.problems.blocks import Block, as_html, as_text, inline_html, typeset
from glmlib.exercises.problems.chance import pick

LETTERS = "abcdefgh"
WHICH_IS_WRONG = "Three of these sentences are right. Which one is wrong?"
NOT_YET = Verdict("wrong", "not yet. Go through your steps again.")  # a problem has no hints


def place_in_words(page: str, section: str) -> str:
    """A section, as we name it to a reader.

    >>> place_in_words("02-least-squares", "The error surface")
    'chapter 2, “The error surface”'
    """
    return f"chapter {int(page.split('-')[0])}, “{section}”"


@dataclass(frozen=True)
class Taught:
    """Where a problem is taught: a chapter's file name, and a heading in it.

    What a recipe leaves empty is filled in from its kind.
    """

    page: str = field(default="", kw_only=True)
    section: str = field(default="", kw_only=True)

    def taught_in(self, section: str, page: str = "") -> Self:
        """The same problem, for a variant that another section teaches than its kind's."""
        return replace(self, section=section, page=page)

    @property
    def place(self) -> str:
        return place_in_words(self.page, self.section)


@dataclass(frozen=True)
class Calculation(Taught):
    """A problem whose answer is a number.

    Args:
        right: the answer, computed from the numbers as the question prints them.
        mistakes: each usual wrong answer, with feedback that names its cause.
        within: the margin. Unless given it is 1%, which allows for rounding along the way.
    """

    question: list[Block]
    right: float
    mistakes: list[tuple[float, str]]
    steps: list[str]
    within: float | None = None

    @property
    def margin(self) -> float:
        return 0.01 * abs(self.right) if self.within is None else self.within

    @property
    def key(self) -> Number:
        return Number(
            partial(float, self.right),
            {typeset(why): partial(float, value) for value, why in self.mistakes},
            within=self.margin,
        )

    @property
    def solution(self) -> str:
        """The answer to three significant digits, or four where the margin is finer."""
        digits = 3 if abs(float(f"{self.right:.3g}") - self.right) <= self.margin / 2 else 4
        return typeset(f"{float(f'{self.right:.{digits}g}'):g}")

    def is_fair(self) -> bool:
        """Can the answer and each mistake be told apart, even when rounded to two digits?"""
        values = [self.right, *(value for value, _ in self.mistakes)]
        for one, other in combinations(values, 2):
            if abs(one - other) <= 3 * self.margin or f"{one:.2g}" == f"{other:.2g}":
                return False
        return abs(self.right) > 0.01


@dataclass(frozen=True)
class Selection(Taught):
    """A problem whose answer is one of its options.

    Args:
        options: each option with the reason why it is wrong, or with None if it is right.
    """

    question: list[Block]
    options: list[tuple[str, str | None]]
    steps: list[str]

    @property
    def lettered(self) -> dict[str, str]:
        """The text of each option, by its letter."""
        return {LETTERS[i]: typeset(text) for i, (text, _) in enumerate(self.options)}

    @property
    def key(self) -> Choice:
        reasons = [why for _, why in self.options]
        why_not = {LETTERS[i]: typeset(why) for i, why in enumerate(reasons) if why}
        return Choice(LETTERS[reasons.index(None)], why_not)

    @property
    def solution(self) -> str:
        return f"({self.key.right}) {self.lettered[self.key.right]}"


type Problem = Calculation | Selection


def one_of(
    rng: Generator, question: list[Block], right: str, options: dict[str, str], steps: list[str]
) -> Selection:
    """A choice in a random order. `options` holds the feedback for when each is chosen wrongly."""
    marked = [(text, None if text == right else why) for text, why in options.items()]
    return Selection(question, [marked[i] for i in rng.permutation(len(marked))], steps)


def right_sentence(
    rng: Generator,
    question: list[Block],
    true: list[str],
    false: list[tuple[str, str]],
    steps: list[str],
) -> Selection:
    """A choice of one true sentence and three false ones.

    A true sentence tends to be the longest, because it has to be careful. So the four are picked
    in such a way that the true one is as likely to be the shortest, the second, and so on.
    """
    by_rank = defaultdict(list)
    for right in true:
        for wrong in combinations(false, 3):
            shorter = sum(len(text) < len(right) for text, _ in wrong)
            by_rank[shorter].append((right, wrong))
    right, wrong = pick(rng, pick(rng, list(by_rank.values())))
    return one_of(rng, question, right, {right: "", **dict(wrong)}, steps)


class Claim(NamedTuple):
    """One point of a section, as it is rightly put and as students get it wrong.

    Word the two alike, and let no claim give away another. `why` follows either of them.
    """

    section: str
    true: str
    false: str
    why: str


def wrong_sentence(rng: Generator, question: list[Block], claims: list[Claim]) -> Selection:
    """A choice of three true sentences and one false one, each from another claim.

    As in `right_sentence`, the one to find is as likely to be the shortest, the second, and so on.
    """
    by_rank = defaultdict(list)
    for spoilt in claims:
        length = len(spoilt.false)  # a sentence of just this length would leave its rank in doubt
        others = [claim for claim in claims if claim is not spoilt and len(claim.true) != length]
        for sound in combinations(others, 3):
            shorter = sum(len(claim.true) < length for claim in sound)
            by_rank[shorter].append((spoilt, sound))
    spoilt, sound = pick(rng, pick(rng, list(by_rank.values())))
    options = {claim.true: f"That sentence is right. {claim.why}" for claim in sound}
    steps = [f"This one is wrong: “{spoilt.false}”", spoilt.why, f"Put right: “{spoilt.true}”"]
    asked = [*question, WHICH_IS_WRONG]
    problem = one_of(rng, asked, spoilt.false, {spoilt.false: "", **options}, steps)
    return problem.taught_in(spoilt.section)


def judge(problem: Problem, answer: object) -> Verdict:
    """The verdict on an attempt."""
    verdict = problem.key.judge(answer)
    return NOT_YET if verdict == WRONG else verdict


def question_text(problem: Problem) -> str:
    """The question and any options, for a terminal."""
    parts = [as_text(block) for block in problem.question]
    if isinstance(problem, Selection):
        parts.append("\n".join(f"({letter}) {text}" for letter, text in problem.lettered.items()))
    return "\n\n".join(parts)


def question_html(problem: Problem) -> str:
    """The question and any options, for a notebook or for paper."""
    html = "".join(as_html(block) for block in problem.question)
    if isinstance(problem, Selection):
        lines = [f"({letter}) {inline_html(text)}" for letter, text in problem.lettered.items()]
        html += f"<p>{'<br>'.join(lines)}</p>"
    return html


def steps_html(problem: Problem) -> str:
    """The worked steps, and then the answer."""
    steps = "".join(f"<li>{inline_html(typeset(step))}</li>" for step in problem.steps)
    return f"<ol>{steps}</ol><p>Answer: {inline_html(problem.solution)}</p>"
