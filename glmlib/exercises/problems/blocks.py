"""What a question is made of, as plain text and as HTML: paragraphs, printouts and plots."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Self


def typeset(text: str) -> str:
    """Give negative numbers a proper minus sign, and never two signs in a row.

    >>> typeset("-1 + -2 − -3")
    '−1 − 2 + 3'
    """
    text = re.sub(r"(?<!\w)-(?=\d)", "−", text)
    return text.replace("+ −", "− ").replace("− −", "+ ")


def inline_html(text: str) -> str:
    """A sentence as HTML. What stands between back-quotes is code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


@dataclass(frozen=True)
class Table:
    """A table of output. The first cell of each row is its label."""

    header: list[str]
    rows: Sequence[Sequence[object]]

    @classmethod
    def of(cls, columns: list[str], rows: Mapping[str, Sequence[float]], places: int) -> Self:
        """Numbers as pandas shows them: with a label for each row, and all rounded alike."""
        rounded = [[name, *(f"{value:z.{places}f}" for value in row)] for name, row in rows.items()]
        return cls(["", *columns], rounded)

    def cells(self) -> list[list[str]]:
        return [self.header, *([typeset(str(cell)) for cell in row] for row in self.rows)]

    def text(self) -> str:
        cells = self.cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)

    def html(self) -> str:
        header, *rows = [[escape(cell) for cell in row] for row in self.cells()]
        head = "".join(f"<th>{cell}</th>" if cell else "<td></td>" for cell in header)
        body = ""
        for label, *values in rows:
            body += f'<tr><th scope="row">{label}</th><td>{"</td><td>".join(values)}</td></tr>'
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


@dataclass(frozen=True)
class Printout:
    """Lines that a program has printed. A narrow screen wraps the long ones."""

    lines: list[str]

    def text(self) -> str:
        return "\n".join(self.lines)

    def html(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(self.text())}</pre>'


@dataclass(frozen=True)
class Plot:
    """A picture, and the same evidence in words for a reader who cannot see it."""

    svg: str
    description: str

    def text(self) -> str:
        return typeset(self.description)

    def html(self) -> str:
        words = f"<details><summary>The plot in words</summary><p>{escape(self.text())}</p>"
        return f"{self.svg}{words}</details>"


type Block = str | Table | Printout | Plot


def as_text(block: Block) -> str:
    """A block for a terminal."""
    return typeset(block) if isinstance(block, str) else block.text()


def as_html(block: Block) -> str:
    """A block for a notebook, the web page or a quiz."""
    return f"<p>{inline_html(typeset(block))}</p>" if isinstance(block, str) else block.html()
