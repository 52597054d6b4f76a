"""Marking the quick questions and the mock exam's, for the scripts in `_static/questions/`."""

import hashlib
import re
from typing import Any

from docutils import nodes

LABEL = re.compile(r"Quick question\.|Question \d+\.")


def is_question(node: Any) -> bool:
    """Is this a block quote that starts with a question's label?"""
    return isinstance(node, nodes.block_quote) and bool(LABEL.match(node.astext()))


def mark_questions(app: Any, doctree: Any) -> None:
    """Name each question by its task, so that an answer to an old task is never judged anew."""
    for quote in doctree.findall(is_question):
        task = quote.astext().partition("<details>")[0]
        words = " ".join(LABEL.sub("", task, count=1).split())
        quote["ids"].append(f"question-{hashlib.sha256(words.encode()).hexdigest()[:10]}")
        quote["classes"].append("question")
        if task.startswith("Question"):
            quote["classes"].append("exam-question")


def add_scripts(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    quotes = list(doctree.findall(is_question)) if doctree else []
    if quotes:
        app.add_css_file("questions/questions.css", priority=950)  # after study.css
        app.add_js_file("questions/questions.js", defer="defer")
    if any("exam-question" in quote["classes"] for quote in quotes):
        app.add_js_file("questions/exam.js", defer="defer")


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", mark_questions)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
