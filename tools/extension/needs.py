"""What an exercise takes: paper, Python on the page, or the notebook.

Its worked solution decides. If that reaches the answer with NumPy and the book's data alone, so
can the page.
"""

import ast
import builtins
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import nbformat
import numpy as np
import pandas as pd

from glmlib import datasets
from glmlib.exercises import EXERCISES
from glmlib.exercises.exercise import Exercise
from glmlib.exercises.kit import Choice, Function, Number, Open
from tools.extension.working import Working, behind, inherited, names_in, used
from tools.notebooks.exercises import Section, sections
from tools.pages import solutions_of, tags

Needs = Literal["paper", "page", "notebook"]

# Where the solution misleads, mostly by using a library to confirm what a pencil can do.
EXCEPTIONS: dict[str, Needs] = {
    "2.1": "paper",
    "3.3": "paper",
    "7.1": "paper",
    "10.1": "paper",
    "11.1": "paper",
    "15.4": "notebook",
    "21.3": "page",
    "23.1": "page",
    "30.6": "page",
}

ON_THE_PAGE = {"numpy", "math", "glmlib.datasets"}
# The page lacks these, but each is one line of NumPy that the book has shown.
ONE_LINERS = re.compile(r"(?:\blinks\.)?\b(?:logistic|expit|softmax)\(")
ONE_LINER_IMPORTS = {"glmlib.links", "glmlib.links.logistic", "scipy.special.expit"}
NORMAL = (
    "# In place of SciPy's stats.norm: NormalDist(mean, sd) has pdf, cdf\n"
    "# and inv_cdf, which take one number at a time.\n"
    "from statistics import NormalDist"
)
PANDAS_ONLY = set(dir(pd.DataFrame)) - set(dir(np.ndarray)) - set(dir(np))
DATA_SET = re.compile(r"\bdatasets\.(\w+)\(\)")
ASKS_FOR_CODE = re.compile(r"datasets\.|(?:[.?*] |Then )(?i:fit|refit|run|simulate|plot|draw) ")
DEAD_LINE = re.compile(
    r"^(?:answer = (?:[][., ]+|\"{3}[.\s]*\"{3}|\"\.*\"|\w+)|check\(.*\))(?: +#.*)?$\n?",
    re.MULTILINE,
)


@dataclass
class Task:
    """An exercise, with its part of the chapter and the code of the solutions up to its own."""

    key: Exercise
    section: Section
    earlier_code: str
    own_code: str

    @property
    def cell(self) -> str:
        return next(cell.source for cell in self.section.cells if "answer" in tags(cell))

    @property
    def set_up(self) -> str:
        return without_dead_lines(self.cell)

    @property
    def function_name(self) -> str | None:
        found = re.search(r"^answer = (\w+)$", self.cell, re.MULTILINE)
        return found[1] if found else None

    @property
    def working(self) -> Working:
        return behind({"answer"}, f"{self.earlier_code}\n{self.own_code}")

    @property
    def needs(self) -> Needs:
        answer = self.key.answer
        if self.key.id in EXCEPTIONS:
            return EXCEPTIONS[self.key.id]
        if isinstance(answer, Choice | Open):
            asks_for_code = ASKS_FOR_CODE.search(
                " ".join(self.section.opening.split("\n- ")[0].split())
            )
            is_report = self.key.id.startswith("P")  # of a project's analysis
            return "notebook" if self.set_up or asks_for_code or is_report else "paper"
        if not isinstance(answer, Number | Function) or not self._is_plain_numpy():
            return "notebook"
        if isinstance(answer, Function):
            return "page" if self.function_name and _is_plain(answer.trials.cases) else "notebook"
        is_arithmetic = not re.search(r"datasets\.|random|stats\.", self.working.code)
        return "paper" if self.section.level == "Warm-up" and is_arithmetic else "page"

    @property
    def starter(self) -> str | None:
        """What the page's editor opens with, if it has one: the data, and the cell's own code."""
        if self.needs == "notebook" or not isinstance(self.key.answer, Number | Function):
            return None
        names = [] if self.needs == "paper" else self._data_sets()
        blocks = ["import numpy as np" + ("\nfrom glmlib import datasets" if names else "")]
        if self.needs == "page" and "stats.norm" in self.working.code:
            blocks.append(NORMAL)
        for name in names:
            table = getattr(datasets, name)()
            words = f"Here {name}() gives a dict of arrays: {', '.join(table.columns)}"
            if table.isna().any(axis=None):
                words += ". Find missing values in a column of numbers with np.isnan."
            comment = textwrap.fill(words, 70, initial_indent="# ", subsequent_indent="# ")
            is_loaded = f"datasets.{name}()" in self.set_up
            blocks.append(comment if is_loaded else f"{comment}\n{name} = datasets.{name}()")
        code = "\n\n".join(blocks) + "\n"
        if self.set_up:
            code += ("" if "datasets." in self.set_up else "\n") + self.set_up + "\n"
        return code

    def _data_sets(self) -> list[str]:
        """Those that any part of the solution reads, since a task may say "then try it on"."""
        earlier = behind(inherited(self.own_code), self.earlier_code).code
        return sorted(set(DATA_SET.findall(f"{self.set_up}\n{earlier}\n{self.own_code}")))

    def _is_plain_numpy(self) -> bool:
        working = self.working
        imports = working.imports
        if "links." not in ONE_LINERS.sub("", working.code):
            imports = imports - ONE_LINER_IMPORTS
        if "stats." not in working.code.replace("stats.norm.", ""):
            imports = imports - {"scipy.stats"}
        set_up = ast.parse(self.set_up)
        methods = {node.attr for node in ast.walk(set_up) if isinstance(node, ast.Attribute)}
        assigned = names_in(set_up, ast.Store)
        from_the_chapter = used(set_up) - assigned - {"np", "datasets", *dir(builtins)}
        return imports <= ON_THE_PAGE and not methods & PANDAS_ONLY and not from_the_chapter


def tasks(lesson: Path) -> dict[str, Task]:
    """The exercises of a chapter's or a project's notebook, by id."""
    set_tasks = sections(nbformat.read(lesson, 4))
    solutions = nbformat.read(solutions_of(lesson), 4)
    found = {}
    for exercise_id, solution in sections(solutions).items():
        earlier = solutions.cells[: solutions.cells.index(solution.cells[0])]
        found[exercise_id] = Task(
            EXERCISES[exercise_id], set_tasks[exercise_id], _code(earlier), _code(solution.cells)
        )
    return found


def without_dead_lines(cell: str) -> str:
    """An answer cell without `answer = ...` and `check`, which do nothing on the web."""
    return DEAD_LINE.sub("", cell).strip()


def _code(cells: list[Any]) -> str:
    shown = [cell for cell in cells if cell.cell_type == "code" and "remove-cell" not in tags(cell)]
    return "\n".join(cell.source for cell in shown)


def _is_plain(value: Any) -> bool:
    """Can a function's inputs be stored for the page? A pandas Series, for one, cannot."""
    if isinstance(value, list | tuple):
        return all(_is_plain(part) for part in value)
    return isinstance(value, np.ndarray | np.generic | float | int | str)
