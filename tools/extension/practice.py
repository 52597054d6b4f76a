"""The practice page: a list of the kinds of problem, and a file of variants for each."""

import base64
import gzip
import json
from collections import Counter
from itertools import count
from math import ceil
from pathlib import Path
from typing import Any

from docutils import nodes

from glmlib.exercises.problems.blocks import as_html
from glmlib.exercises.problems.kinds import Kind, all_kinds
from glmlib.exercises.problems.problem import (
    NOT_YET,
    Calculation,
    Problem,
    place_in_words,
    steps_html,
)
from tools.extension.answer_forms import choice_form, number_form
from tools.extension.cells import data_node, depend_on_glmlib, write_script

PAGE = "chapters/practice"
ROUND = 10  # problems
DAYS = 31
# A stored round holds its problem as a number that is counted round and round a kind's variants.
# With more of them or fewer, a reader's answer would stand under another question.
RELEASED = json.loads(Path(__file__).with_name("released_variants.json").read_text("utf-8"))


def enough_for_a_month(kind: Kind) -> int:
    """How many variants a reader uses up by practising this kind's chapter once every day."""
    kinds_in_chapter = Counter(other.chapter for other in all_kinds())[kind.chapter]
    return DAYS * ceil(ROUND / kinds_in_chapter)


def variants(kind: Kind) -> list[Problem]:
    """That many problems, or as many as were released, no two with the same question."""
    found: dict[str, Problem] = {}
    seeds, wanted = count(), RELEASED.get(kind.name, enough_for_a_month(kind))
    while len(found) < wanted:
        seed = next(seeds)
        if seed > 20 * wanted:
            raise ValueError(f"{kind.name} cannot make {wanted} different problems. Vary it more.")
        problem = kind.make(seed)
        found.setdefault(repr(problem.question), problem)
    return list(found.values())


def reading(taught: Kind | Problem) -> dict[str, str]:
    """The section that teaches something, in words and as a link."""
    link = f"{taught.page}.html#{nodes.make_id(taught.section)}"
    return {"place": place_in_words(taught.page, taught.section), "link": link}


def for_the_page(problem: Problem) -> dict[str, Any]:
    """What `_static/practice/problem.js` needs to show a problem and to judge an answer."""
    if isinstance(problem, Calculation):
        form = number_form(problem.key) | {"wrong": vars(NOT_YET)}
    else:
        form = choice_form(problem.key) | {"options": problem.lettered}
    question = "".join(as_html(block) for block in problem.question)
    return {"question": question, "steps": steps_html(problem), "form": form} | reading(problem)


def packed(kind: Kind) -> str:
    """A kind's variants as gzipped JSON. They share most of their words, so they shrink well."""
    listed = [for_the_page(problem) for problem in variants(kind)]
    text = json.dumps(listed, allow_nan=False, default=lambda array: array.tolist())
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def note_dependencies(app: Any, doctree: Any) -> None:
    if app.env.docname == PAGE:
        depend_on_glmlib(app)


def add_problems(app: Any, doctree: Any, page: str) -> None:
    """The problems go before the page's first subsection. Only chapters in this book get any."""
    if app.builder.format != "html" or page != PAGE:
        return
    chapters, kinds = {}, []
    for kind in all_kinds():
        lesson = f"chapters/{kind.page}"
        if lesson in app.env.titles:
            chapters[kind.chapter] = app.env.titles[lesson].astext()
            kinds.append({"name": kind.name, "chapter": kind.chapter} | reading(kind))
            write_script(
                app, f"practice/variants/{kind.name}.js", f"variants_{kind.name}", packed(kind)
            )
    place = data_node("practice", {"chapters": chapters, "kinds": kinds, "round": ROUND})
    top = doctree.next_node(nodes.section)
    top.insert(top.index(top.next_node(nodes.section)), place)


def add_invitation(app: Any, doctree: Any, page: str) -> None:
    """On the web, a chapter ends with a link to its practice."""
    chapter = {f"chapters/{kind.page}": kind.chapter for kind in all_kinds()}.get(page)
    if app.builder.format == "html" and chapter and PAGE in app.env.titles:
        link = f'<a href="practice.html?chapter={chapter}">Practise this chapter</a>'
        html = f"<p>{link} with short problems, whose numbers are new each time.</p>"
        doctree.next_node(nodes.section).append(nodes.raw("", html, format="html"))


def add_scripts(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    if page == PAGE:
        app.add_css_file("practice/practice.css", priority=950)  # after study.css
        for name in ("schedule", "problem", "page"):
            app.add_js_file(f"practice/{name}.js", defer="defer")


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", note_dependencies)
    app.connect("doctree-resolved", add_problems)
    app.connect("doctree-resolved", add_invitation)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
