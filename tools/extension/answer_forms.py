"""Answering on the web page: what the scripts in `_static/study/` need to know of each exercise."""

import re
from itertools import combinations
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.errors import ExtensionError

from glmlib.exercises.checker.exercise import WRONG, Verdict
from glmlib.exercises.checker.numbers import MORE_DIGITS, TOO_ROUND, Number, Target
from glmlib.exercises.checker.words import FEWEST_WORDS, Choice, Open
from tools.extension.cells import data_node, depend_on_glmlib, exercises_of, tagged
from tools.extension.needs import Task, tasks
from tools.pages import solutions_of

LABELS = {
    "paper": "Needs: paper, at most.",
    "calculator": "Needs: paper and a calculator.",
    "page": "Needs: Python on the page.",
    "notebook": "Needs: the notebook.",
}


def number_form(answer: Number) -> dict[str, Any]:
    """The answers that `Number.judge` recognizes, and its verdicts on all others."""
    return {
        "kind": "number",
        "targets": [_target(target) for target in answer.targets],
        "slips": [_target(slip) for slip in answer.slips],
        "firstDigits": answer.targets[0].first_digits(),
        "tooRound": _verdict(TOO_ROUND),
        "wrong": _verdict(WRONG),
        "wrongForm": _verdict(answer.wrong_form),
        "moreDigits": _verdict(MORE_DIGITS),
    }


def choice_form(answer: Choice) -> dict[str, Any]:
    """The verdict on each way of ticking the boxes."""
    letters = answer.letters
    several = len(answer.right) > 1
    sizes = range(1, len(letters) + 1) if several else [1]
    picks = ["".join(pick) for size in sizes for pick in combinations(letters, size)]
    verdicts = {pick: _verdict(answer.judge(pick)) for pick in picks}
    return {"kind": "choice", "letters": letters, "several": several, "verdicts": verdicts}


def _target(target: Target) -> dict[str, Any]:
    return target._asdict() | {"roundings": target.roundings(), "verdict": _verdict(target.verdict)}


def _verdict(verdict: Verdict) -> dict[str, str]:
    return {"kind": verdict.kind, "message": verdict.message}


def _form(task: Task) -> dict[str, Any]:
    answer = task.key.answer  # the page shows the present task, so earlier answers play no part
    if isinstance(answer, Number):
        return number_form(answer) | {"code": task.starter}
    if isinstance(answer, Choice):
        return choice_form(answer)
    if isinstance(answer, Open):
        return {"kind": "open", "points": answer.points, "fewestWords": FEWEST_WORDS}
    if task.starter:
        return {"kind": "code", "code": task.starter, "name": task.function_name}
    return {"kind": "notebook"}


def _label(task: Task) -> nodes.paragraph:
    is_sum = task.needs == "paper" and isinstance(task.key.answer, Number)
    return nodes.paragraph(
        text=LABELS["calculator" if is_sum else task.needs], classes=["study-needs"]
    )


def add_forms(app: Any, doctree: Any) -> None:
    """On the web, a form takes the place of the stored "not attempted yet"."""
    cells = [cell for cell, rest in tagged(doctree, "answer") if not rest]
    if not cells:
        return
    lesson = Path(app.env.doc2path(app.env.docname))
    known = tasks(lesson)
    listed = []
    for cell in cells:
        found = re.search(r'check\("(P?[\d.]+)"', cell.astext())
        if not found or found[1] not in known:
            raise ExtensionError(f"{lesson}: a cell tagged 'answer' checks no known exercise.")
        task, section = known[found[1]], cell.parent
        identity = {"id": task.key.id, "version": task.key.version}
        values = identity | {"needs": task.needs} | _form(task)
        cell[:] = [part for part in cell if "cell_output" not in part["classes"]]
        cell["in_editor"] = bool(task.starter)
        form = addnodes.only("", data_node("answer-form", values), expr="html")
        section.insert(section.index(cell) + 1, form)
        section.insert(1, addnodes.only("", _label(task), expr="html"))
        listed.append(identity | {"anchor": section["ids"][0], "kind": values["kind"]})
    app.env.metadata[app.env.docname]["exercises"] = listed
    app.env.note_dependency(str(solutions_of(lesson)))
    depend_on_glmlib(app)


def add_scripts(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    if exercises_of(app.env, page):
        for name in ("python", "fields", "answers"):
            app.add_js_file(f"study/{name}.js", defer="defer")


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", add_forms)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
