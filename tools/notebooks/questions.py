"""Quick questions, and those of the mock exam: block quotes with options and a folded answer."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from nbformat import NotebookNode

QUOTE = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)
MEANT_AS_ONE = re.compile(r"^[> ]*\*+(?:quick question|question \d+\.\*)", re.I | re.MULTILINE)
PARTS = re.compile(
    r"""
    \*\*(?:Quick[ ]question|Question[ ]\d+)\.\*\*\s .+? \n\n
    (?P<options>-[ ]\(a\)[ ].+?) \n\n
    <details><summary>Answer</summary> \n\n
    (?P<answer>.+?) \n\n
    </details> \s*
    """,
    re.DOTALL | re.VERBOSE,
)
OPTION = re.compile(r"^- \(([a-z])\) (.*(?:\n  .*)*)", re.MULTILINE)
RIGHT = re.compile(r"\*\*\(([a-z])\)\*\* is right\.\s+\S")
WRONG = re.compile(r"\n\n\(([a-z])\) \S")
SECTION_LINK = re.compile(r"\]\(#[\w-]+\)")


class Question(NamedTuple):
    """A question's options by their letters, and the right letter."""

    options: dict[str, str]
    right: str
    in_exam: bool


class Malformed(ValueError):
    """A question that the web page could not turn into a form."""


def quotes(notebook: NotebookNode) -> list[str]:
    """The block quotes that are meant as questions, without their marks."""
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    found = [quote for text in texts for quote in QUOTE.findall(text)]
    return [re.sub(r"(?m)^> ?", "", quote) for quote in found if MEANT_AS_ONE.search(quote)]


def parse(quote: str) -> Question:
    """The question in a block quote."""
    parts = PARTS.fullmatch(quote)
    if not parts:
        raise Malformed(
            "must have its label, its options and a folded answer, in one block quote and with "
            "an empty line of the quote between them"
        )
    listed, answer = OPTION.findall(parts["options"]), parts["answer"]
    letters = [letter for letter, _ in listed]
    if len(letters) not in (3, 4) or letters != list(ascii_lowercase[: len(letters)]):
        raise Malformed("must have three or four options, lettered in order from (a)")
    options = {letter: " ".join(text.split()) for letter, text in listed}
    if len(set(options.values())) < len(options):
        raise Malformed("has two options that are the same")
    right = RIGHT.match(answer)
    if not right:
        raise Malformed('must start its answer like "**(b)** is right.", and then say why')
    if sorted([right[1], *WRONG.findall(answer)]) != letters:
        raise Malformed("must have one paragraph for each option, which starts with its letter")
    in_exam = quote.startswith("**Question")
    if in_exam and not SECTION_LINK.search(WRONG.split(answer)[0]):
        raise Malformed("must link, in the right option's paragraph, to the section to revise")
    return Question(options, right[1], in_exam)


def questions(notebook: NotebookNode) -> list[Question]:
    """The questions of a page, in order."""
    return [parse(quote) for quote in quotes(notebook)]


def faults(notebook: NotebookNode) -> Iterator[str]:
    """A complaint for each question that is not well formed."""
    for quote in quotes(notebook):
        try:
            parse(quote)
        except Malformed as fault:
            yield f'the question that starts "{" ".join(quote.split())[:70]}" {fault}'
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and MEANT_AS_ONE.search(QUOTE.sub("", cell.source)):
            yield "a question stands outside a block quote"
