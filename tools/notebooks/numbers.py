"""Reading the numbers in a text or an output, and how finely each is rounded."""

import re
from typing import NamedTuple

from nbformat import NotebookNode

NUMBER = re.compile(
    r"""
    (?<![\w.])                                  # not the end of a name
    (?P<whole>\d{1,3}(?:,\d{3})+(?!\d) | \d+)?  # 3,400 or 3400
    (?:\.(?P<decimals>\d+))?
    (?<=\d)                                     # at least one of those two
    (?:e(?P<exponent>[-+]?\d+))?
    """,
    re.VERBOSE,
)
POWER = re.compile(r"\s*(?:\\times|×)\s*10\^\{?([-−]?\d+)\}?")
# A dash that touches what stands before it is a subtraction, a range or a hyphen: x-3, 5%-8%.
MINUS = re.compile(r"(?<![^\W_])(?<![)\]}%])[-−–]$")
PERCENT = re.compile(r"\\?%| percent| per cent")
ROUGHLY = re.compile(r"(?i:about|around|roughly|nearly|almost|some|approx)[\s>$]*$")
NEXT_WORD = re.compile(r"[\s>$%\\]*([a-z]+)")
REFERENCES = re.compile(
    r"""
    \]\([^)]*\)                                 # where a link points
    | (?i:chapters?|exercises?|projects?|solution\ to)
      \s+P?[\d.]+ (?:(?:,|,?\ and|\ or|\ to)\s+P?[\d.]+)*
    | hint\("P?[\d.]+"\)
    | \b(?:1[89]|20)\d\ds?\b(?![.,]\d)          # years
    | \d+\ minutes                              # study times
    | ^\s*\d+\.\s                               # the items of a list
    """,
    re.MULTILINE | re.VERBOSE,
)


class Written(NamedTuple):
    """A number as it stands in a text."""

    text: str
    size: float  # without its sign, which prose often puts in words
    step: float  # 0.01 for 2.56, and 100 for "about 3,400"
    negative: bool
    percent: bool
    span: tuple[int, int]
    next_word: str


def numbers_in(text: str) -> list[Written]:
    """Every number in a text."""
    numbers = []
    for found in NUMBER.finditer(text):
        digits = (found["whole"] or "").replace(",", "")
        place = int(found["exponent"] or 0)
        if found["decimals"]:
            place -= len(found["decimals"])
        elif ROUGHLY.search(text, max(found.start() - 20, 0), found.start()):
            zeros = len(digits) - len(digits.rstrip("0"))
            place += zeros if len(digits) >= 3 else 0
        before = text[max(found.start() - 2, 0) : found.start()]
        following = NEXT_WORD.match(text, found.end())
        number = Written(
            text=found[0],
            size=float(found[0].replace(",", "")),
            step=float(f"1e{place}"),
            negative=bool(MINUS.search(before)),
            percent=bool(PERCENT.match(text, found.end())),
            span=found.span(),
            next_word=following[1] if following else "",
        )
        numbers.append(number)
    return numbers


def plain(prose: str) -> str:
    """Prose with its numbers as Python writes them, and without those that only point somewhere."""
    prose = prose.replace("{,}", ",")
    prose = POWER.sub(lambda power: "e" + power[1].replace("−", "-"), prose)
    return REFERENCES.sub(" ", prose)


def printed(cell: NotebookNode) -> str:
    """The text of a cell's outputs."""
    outputs = cell.get("outputs", [])
    texts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs]
    return re.sub(r"<Figure size.*>", "", "\n".join(texts))


def words(cell: NotebookNode) -> str:
    """The prose of a cell. That of a code cell is its figure's alt text and caption."""
    if cell.cell_type == "markdown":
        return cell.source
    shown = cell.metadata.get("mystnb", {})
    alt, caption = shown.get("image", {}).get("alt", ""), shown.get("figure", {}).get("caption", "")
    return f"{alt}\n{caption}"
