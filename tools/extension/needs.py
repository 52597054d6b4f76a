"""An exercise as the web page sets it: what it takes, and what its editor opens with."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

import nbformat

from glmlib import datasets
from glmlib.exercises import EXERCISES
from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.kit import Function, Number
from tools.notebooks.exercises import Section, sections
from tools.pages import tags

NORMAL = (
    "# In place of SciPy's stats.norm: NormalDist(mean, sd) has pdf, cdf\n"
    "# and inv_cdf, which take one number at a time.\n"
    "from statistics import NormalDist"
)
DEAD_LINE = re.compile(
    r"^(?:answer = (?:[][., ]+|\"{3}[.\s]*\"{3}|\"\.*\"|\w+)|check\(.*\))(?: +#.*)?$\n?",
    re.MULTILINE,
)


@dataclass
class Task:
    """An exercise, with its part of the chapter."""

    key: Exercise
    section: Section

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
    def needs(self) -> str:
        return self.key.needs

    @property
    def starter(self) -> str | None:
        """What the page's editor opens with, if it has one: the data, and the cell's own code."""
        if self.needs == "notebook" or not isinstance(self.key.answer, Number | Function):
            return None
        names = [name for name in self.key.opens_with if name != "NormalDist"]
        blocks = ["import numpy as np" + ("\nfrom glmlib import datasets" if names else "")]
        if "NormalDist" in self.key.opens_with:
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


def tasks(lesson: Path) -> dict[str, Task]:
    """The exercises of a chapter's or a project's notebook, by id."""
    found = sections(nbformat.read(lesson, 4))
    return {name: Task(EXERCISES[name], section) for name, section in found.items()}


def without_dead_lines(cell: str) -> str:
    """An answer cell without `answer = ...` and `check`, which do nothing on the web."""
    return DEAD_LINE.sub("", cell).strip()
