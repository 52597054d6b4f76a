"""The appendix shows every message that glmlib has."""

import ast

import nbformat

from glmlib.frequentist.mixed import SINGULAR
from tools.pages import CHAPTERS, ROOT


def longest_phrases():
    """For each GLMError(...) and warn(...) in the source, its longest piece of fixed text."""
    for path in (ROOT / "glmlib").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("GLMError", "warn"):
                parts = [
                    str(p.value) for p in ast.walk(node.args[0]) if isinstance(p, ast.Constant)
                ]
                yield max(parts, key=len) if parts else SINGULAR  # the one message with a name


def test_every_message_is_in_the_appendix():
    cells = nbformat.read(CHAPTERS / "appendix/messages.ipynb", 4).cells
    shown = " ".join(output.get("text", "") for c in cells for output in c.get("outputs", []))
    phrases = [" ".join(phrase.split()) for phrase in longest_phrases()]
    assert len(phrases) > 50
    assert [phrase for phrase in phrases if phrase not in " ".join(shown.split())] == []
