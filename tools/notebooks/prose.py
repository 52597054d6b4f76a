"""Finding numbers in the prose that nothing near them vouches for.

A number in the text must stand in a nearby cell's code, or in its output if nbval compares that.
Sampled output does not count, since nbval ignores it: a hidden cell asserts the figure.

A number may also be rounded, lose its sign, or be repeated from further up. Such a match could be
chance, so it counts only if one more or one less in the last digit does not match as well.
A number that is written with a minus sign needs a negative source.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from nbformat import NotebookNode

from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.words import Choice
from tools.notebooks.exercises import before_exercises, sections
from tools.notebooks.numbers import Written, numbers_in, plain, printed, words
from tools.pages import tags

CELLS_ABOVE = 2
CELLS_BELOW = 1
CLOSING = re.compile(r"^## (Reporting|Summary)", re.MULTILINE)
CONVENTIONS = re.compile(
    r"""
    (?<![\d.]) (?:95|97\.5|2\.5)\\?%                # an interval and its ends
    | (?:below|above|under|than|most|exceeds?|level\ of|[<>]|\\le|\\alpha\ =)
      [\s$]* (?:0\.05|0\.95|1\.01)(?!\d)            # thresholds for p and R-hat
    | (?<![\d.]) 0\.05\ level
    | (?:\bin|\bof|\bper|\bby|times)\s+100\b(?![.,]\d|\\?%)
    """,
    re.VERBOSE,
)
SETTINGS = re.compile(r"\b(?:[ar]tol|alpha|figsize|seed|s|lw|linewidth)=(?:[\d.e-]+|\(.*?\))")


@dataclass
class Passage:
    """A piece of prose, and what may vouch for its numbers.

    Args:
        text: the prose, as `plain` returns it.
        given: the numbers that the author declares to be no results.
        near: the numbers of the nearby cells.
        said: the numbers in the prose further up.
        far: those of all the cells further up, if the passage looks back on the whole page.
    """

    text: str
    given: list[float]
    near: list[Written]
    said: list[Written]
    far: list[Written]

    def unsupported(self) -> list[Written]:
        """The numbers that nothing vouches for."""
        return [number for number in claims(self.text) if not self.supports(number)]

    def unused(self) -> list[float]:
        """The numbers that are declared as given, but are not in the text."""
        numbers = numbers_in(self.text)
        return [value for value in self.given if not any(_is(n, value) for n in numbers)]

    def supports(self, number: Written) -> bool:
        """Does anything vouch for this number of the passage?"""
        if any(_is(number, value) for value in self.given):
            return True
        near, said, far = (_sources(number, values) for values in (self.near, self.said, self.far))
        same_sign = [value for value in near if value.negative == number.negative]
        if any(gap < 1e-6 for gap in _gaps(number, same_sign)):
            return True
        if number.next_word:
            same_unit = [old for old in said if old.next_word == number.next_word]
            if any(old.text == number.text for old in same_unit):
                return True  # "20 cities" again
            if _has_rival(number, same_unit):
                return False  # "21 cities", where the page has said 20
        if _is_clear(number, near):
            return True
        repeated = any(old.text == number.text for old in said)
        if repeated and not _has_rival(number, near + said):
            return True
        return _is_clear(number, near + far)


def _sources(number: Written, values: list[Written]) -> list[Written]:
    """The values whose sign allows a number: prose may drop a minus, but never add one."""
    return [value for value in values if value.negative or not number.negative]


def _is(number: Written, value: float) -> bool:
    if number.negative and value > 0:
        return False
    as_proportion = number.percent and math.isclose(number.size, 100 * abs(value))
    return as_proportion or math.isclose(number.size, abs(value))


def _gaps(number: Written, values: list[Written]) -> list[float]:
    """How far each value is from a number, in units of that number's last digit."""
    # A value with fewer decimals says nothing of the last one: 3 does not vouch for 3.0.
    sizes = [value.size for value in values if min(value.step, 1) <= number.step]
    if number.percent:
        sizes += [100 * value.size for value in values if value.step < 1]
        # 1.0 and 100 turn up everywhere, and are seldom a percentage.
        sizes = [size for size in sizes if size != 100]
        sizes += [value.size for value in values if value.percent]
    return [abs(size - number.size) / number.step for size in sizes]


def _has_rival(number: Written, values: list[Written]) -> bool:
    """Does a value round to one more, or one less, in the last digit?"""
    return any(0.5001 < gap < 1.5 for gap in _gaps(number, values))


def _is_clear(number: Written, values: list[Written]) -> bool:
    rounds_one = any(gap <= 0.5001 for gap in _gaps(number, values))
    return rounds_one and not _has_rival(number, values)


def claims(text: str) -> list[Written]:
    """The numbers in a text that need support: all but counts up to 10, and conventions."""
    blanked = CONVENTIONS.sub(lambda found: " " * len(found[0]), text)
    return [n for n in numbers_in(blanked) if not (n.text.isdigit() and n.size <= 10)]


def vouched_for(cells: list[NotebookNode]) -> list[Written]:
    """The numbers in these cells' code, and in the outputs that nbval compares."""
    numbers = []
    for cell in cells:
        if cell.cell_type == "code":
            code = SETTINGS.sub("", re.sub(r"#.*", "", cell.source))
            numbers += numbers_in(re.sub(r"(?<=\d)_(?=\d)", "", code.replace(",", ", ")))
            if "nbval-ignore-output" not in tags(cell):
                numbers += numbers_in(printed(cell))
    return numbers


def nearby(cells: list[NotebookNode], place: int) -> list[NotebookNode]:
    """The visible cells around a place, the hidden ones among them, and the next hidden one."""
    hidden = [i for i, cell in enumerate(cells) if "remove-cell" in tags(cell)]
    visible = [i for i, cell in enumerate(cells) if cell.cell_type == "code" and i not in hidden]
    above = [i for i in visible if i < place][-CELLS_ABOVE:]
    below = [i for i in visible if i > place][:CELLS_BELOW]
    first, last = min([place, *above]), max([place, *below])
    next_hidden = [i for i in hidden if i > place][:1]
    return [cells[i] for i in sorted({*range(first, last + 1), *next_hidden})]


def passages(
    notebook: NotebookNode, solutions: NotebookNode | None, keys: dict[str, Exercise]
) -> list[Passage]:
    """One passage for each cell before the exercises, and then one for each exercise.

    An exercise's passage has its task, its feedback and its solution. Its own cells are near it.
    """
    cells = before_exercises(notebook)
    found: list[Passage] = []
    said: list[Written] = []
    whole_page = vouched_for(cells)
    far: list[Written] = []
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown" and CLOSING.search(cell.source):
            far = whole_page
        text, near = plain(words(cell)), vouched_for(nearby(cells, place))
        found.append(Passage(text, cell.metadata.get("given", []), near, said, far))
        said = said + claims(text)
    if solutions is None:
        return found

    worked = sections(solutions)
    for exercise_id, task in sections(notebook).items():
        if exercise_id in keys and exercise_id in worked:
            own = task.cells + worked[exercise_id].cells
            pieces = [words(cell) for cell in own] + _feedback(keys[exercise_id])
            quotation = worked[exercise_id].opening.split("\n\n")[0]
            text = plain("\n".join(pieces).replace(quotation, ""))
            given = [value for cell in own for value in cell.metadata.get("given", [])]
            found.append(Passage(text, given, vouched_for(own), said, whole_page))
            said = said + claims(text)
    return found


def _feedback(key: Exercise) -> list[str]:
    if isinstance(key.answer, Choice):
        return list(key.answer.why_not.values())
    return list(getattr(key.answer, "mistakes", []))


def loose_numbers(passage: Passage) -> Iterator[str]:
    """A complaint for each number that nothing vouches for."""
    once_each = {_signed(number): number for number in passage.unsupported()}
    for written, number in once_each.items():
        sources = _sources(number, passage.near + passage.far)
        if any(gap <= 0.5001 for gap in _gaps(number, sources)):
            fault = "has no clear match (quote a nearby cell exactly, assert it, or declare it)"
        elif number.negative:
            fault = "has no negative source (print it, assert it, or declare it with its sign)"
        else:
            fault = "is in no nearby cell (print it, assert it, or declare it as given)"
        yield f'{written} {fault}: "{_context(passage, number)}"'
    for value in passage.unused():
        opening = " ".join(passage.text.split())[:50]
        yield f'{value} is declared as given, but is not in the text that starts "{opening}"'


def _signed(number: Written) -> str:
    return f"-{number.text}" if number.negative else number.text


def _context(passage: Passage, number: Written) -> str:
    start, end = number.span
    return " ".join(passage.text[max(start - 45, 0) : end + 25].split())


def raised(number: str) -> str:
    """A number with its last digit raised by one: 2.60 for 2.59."""
    digits, e, exponent = number.partition("e")
    value = Decimal(digits.replace(",", ""))
    decimals = len(digits.partition(".")[2])
    value += Decimal(10) ** -decimals
    return (f"{value:,f}" if "," in digits else f"{value:f}") + e + exponent


def blind_spots(passage: Passage) -> Iterator[str]:
    """The numbers that would still pass if their last digit were raised by one."""
    for number in claims(passage.text):
        if _would_pass(passage, number, raised(number.text)):
            yield f'{number.text} could be {raised(number.text)}: "{_context(passage, number)}"'


def blind_signs(passage: Passage) -> Iterator[str]:
    """The numbers without a minus sign that would still pass with one."""
    for number in claims(passage.text):
        if not number.negative and _would_pass(passage, number, f" -{number.text}"):
            yield f'{number.text} could be -{number.text}: "{_context(passage, number)}"'


def _would_pass(passage: Passage, number: Written, slip: str) -> bool:
    start, end = number.span
    slipped = replace(passage, text=passage.text[:start] + slip + passage.text[end:])
    in_its_place = [claim for claim in claims(slipped.text) if claim.span[1] == start + len(slip)]
    return all(map(slipped.supports, in_its_place)) and slipped.unused() == passage.unused()
