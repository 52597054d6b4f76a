"""The words of a piece of a page, as plain text."""

import re
from typing import Any

from docutils import nodes
from docutils.utils.math import tex2unichar

SYMBOLS = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathbin,
    **tex2unichar.mathop,
    **tex2unichar.mathord,
    **tex2unichar.mathrel,
    **{name: f" {name} " for name in ["exp", "ln", "log", "max", "min"]},
    "sqrt": "√",
    "dots": "…",
}
ACCENTS = {"hat": "\N{COMBINING CIRCUMFLEX ACCENT}", "bar": "\N{COMBINING MACRON}"}


def without_tex(formula: str) -> str:
    r"""A short formula as plain text: `\hat\sigma^2` becomes σ̂²."""
    text = re.sub(r"\\[td]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", formula)
    text = re.sub(r"\\(hat|bar)[ {]*(\\[a-zA-Z]+|\w)", lambda m: m[2] + ACCENTS[m[1]], text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda m: SYMBOLS.get(m[1], ""), text)
    text = re.sub(r"\\[,;! ]", " ", text)
    return re.sub(r"[\\{}]", "", text).replace("^2", "²")


def plain(node: Any) -> str:
    """The words of a node, on one line."""
    pieces = [
        without_tex(text.astext()) if isinstance(text.parent, nodes.math) else text.astext()
        for text in node.findall(nodes.Text)
        if not isinstance(text.parent, nodes.raw)
    ]
    return " ".join("".join(pieces).split())
