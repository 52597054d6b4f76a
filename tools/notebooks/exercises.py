"""Holding together the three parts of an exercise: its task, its key and its worked solution.

What stands in two of them must agree. Each complaint ends with the text to paste.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from glmlib.exercises import of_chapter
from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.words import Choice, Open
from tools.notebooks.twins import read_source
from tools.pages import label, solutions_of, tags

HEADING = re.compile(r"^#{2,3} (Exercise (P?\d+\.\d+): .+)$", re.MULTILINE)
LEVEL = re.compile(r"\*(Warm-up|Core|Challenge)\.\*")
OPTION = re.compile(r"^- \*\*\(([a-z])\)\*\*", re.MULTILINE)
HINT = re.compile(r"<summary>Hint \d+</summary>(.*?)</details>", re.DOTALL)


@dataclass
class Section:
    """The cells from an exercise's heading up to the next one's."""

    title: str
    cells: list[NotebookNode]

    @property
    def opening(self) -> str:
        """What follows the heading in its cell. In a chapter, this is the task."""
        return self.cells[0].source.split(self.title, 1)[1].strip()

    @property
    def text(self) -> str:
        return "\n\n".join(cell.source for cell in self.cells if cell.cell_type == "markdown")

    @property
    def level(self) -> str | None:
        found = LEVEL.match(self.opening)
        return found[1] if found else None


def sections(notebook: NotebookNode) -> dict[str, Section]:
    """The exercises of a chapter, or of a page of solutions, by id."""
    found: dict[str, Section] = {}
    current = None
    for cell in notebook.cells:
        heading = HEADING.search(cell.source) if cell.cell_type == "markdown" else None
        if heading:
            current = Section(heading[1], [])
            found[heading[2]] = current
        if current:
            current.cells.append(cell)
    return found


def disagreements(lesson: Path) -> Iterator[str]:
    """Where a chapter or a project, its keys and its solutions are at odds."""
    keys = of_chapter(label(lesson) or "")
    if not solutions_of(lesson).exists():
        yield f"There is no solutions/{solutions_of(lesson).name}."
        return
    tasks = sections(read_source(lesson))
    solutions = sections(read_source(solutions_of(lesson)))
    if not list(keys) == list(tasks) == list(solutions):
        yield (
            f"The keys are for {list(keys)}, the tasks for {list(tasks)}, and the solutions for "
            f"{list(solutions)}. A heading such as 'Exercise 2.1: Title' needs a new cell (+++)."
        )
    address = Path(os.path.relpath(solutions_of(lesson), lesson.parent)).with_suffix(".ipynb")
    for exercise_id, key in keys.items():
        if exercise_id in tasks and exercise_id in solutions:
            task, solution = tasks[exercise_id], solutions[exercise_id]
            for fault in task_faults(key, task, address.as_posix()):
                yield f"Exercise {exercise_id}, in the task: {fault}"
            for fault in solution_faults(key, task, solution):
                yield f"Exercise {exercise_id}, in the solution: {fault}"


def task_faults(key: Exercise, task: Section, solutions_address: str) -> Iterator[str]:
    """Where a task is at odds with its key."""
    if task.level is None:
        yield "start with *Warm-up.*, *Core.* or *Challenge.*"
    answer_cells = [cell.source for cell in task.cells if "answer" in tags(cell)]
    call = _call(key, "answer")
    if len(answer_cells) != 1 or not answer_cells[0].endswith(call):
        yield f"have one cell tagged `answer`, and end it with\n\n{call}"
    if [_words(hint) for hint in HINT.findall(task.text)] != [_words(hint) for hint in key.hints]:
        yield f"the hints are not the key's, which are\n\n{_folded(key.hints)}"
    anchor = re.sub(r"[^\w\- ]", "", task.title.lower()).replace(" ", "-")
    link = f"[Worked solution to {key.id}]({solutions_address}#{anchor})"
    if link not in task.text:
        yield f"end with\n\n{link}"
    if isinstance(key.answer, Choice):
        if OPTION.findall(task.opening) != key.answer.letters:
            yield f"list the key's options {key.answer.letters}, each as '- **(a)** Text.'"
        how_many = "every letter that applies" if len(key.answer.right) > 1 else "one letter"
        instruction = f"Answer with {how_many}, in quotes."
        if instruction not in _words(task.opening):
            yield f"follow the options with\n\n{instruction}"


def solution_faults(key: Exercise, task: Section, solution: Section) -> Iterator[str]:
    """Where a worked solution is at odds with its task or its key."""
    quote = "\n".join(f"> {line}".rstrip() for line in task.opening.splitlines())
    first_paragraph = solution.opening.split("\n\n")[0]
    if solution.title != task.title or _words(first_paragraph) != _words(quote):
        yield f"open with the task, which is\n\n## {task.title}\n\n{quote}"
    if isinstance(key.answer, Open):
        points = "\n".join(f"- {point}" for point in key.answer.points)
        ending = f"Compare your own answer with these points:\n\n{points}"
        if _words(ending) not in _words(solution.text):
            yield f"end with the key's points:\n\n{ending}"
    else:
        call = _call(key, f'"{key.answer.right}"' if isinstance(key.answer, Choice) else "answer")
        if not any(cell.source.endswith(call) for cell in solution.cells):
            yield f"end with a cell that runs\n\n{call}"


def _call(key: Exercise, answer: str) -> str:
    version = f", version={key.version}" if key.earlier else ""
    return f'check("{key.id}", {answer}{version})'


def _folded(hints: list[str]) -> str:
    return "\n\n".join(
        f"<details>\n<summary>Hint {number}</summary>\n\n{hint}\n\n</details>"
        for number, hint in enumerate(hints, 1)
    )


def _words(text: str) -> str:
    """A text without its line breaks and the marks of a block quote, which may differ."""
    return " ".join(re.sub(r"(?m)^(> ?)+", "", text).split())


def before_exercises(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells of a page up to its first exercise."""
    for place, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown" and HEADING.search(cell.source):
            return notebook.cells[:place]
    return notebook.cells
