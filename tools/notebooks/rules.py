"""What must hold for every page, as far as one can tell without running it.

Each rule yields its complaints. `python -m tools.check` prints them, and the tests allow none.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from glmlib.exercises import of_chapter
from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.words import Open
from tools.notebooks import exercises, giveaways, prose, questions, sampled
from tools.notebooks.numbers import printed
from tools.notebooks.twins import code_cells, read_notebook, read_source, written
from tools.pages import is_solutions, label, solutions_of, tags

MYST_ONLY = re.compile(r"```\{|:::|\{[a-z:]+\}`|^\(\S+\)=", re.MULTILINE)
LOCAL_PATH = re.compile(r"/(work|root|tmp|home|Users)/|site-packages")


@dataclass
class Page:
    """A page, by the path of its Markdown."""

    path: Path

    @cached_property
    def stored(self) -> NotebookNode:
        """Its notebook, which is empty before the first sync."""
        if not self.path.with_suffix(".ipynb").exists():
            return NotebookNode(cells=[])
        return read_notebook(self.path)

    @cached_property
    def notebook(self) -> NotebookNode:
        """The Markdown as it stands, with the stored output of each cell whose code is the same."""
        notebook, unused = read_source(self.path), code_cells(self.stored)
        for cell in code_cells(notebook):
            same = [old for old in unused if old.source == cell.source]
            if same:
                cell.outputs = same[0].outputs
                unused.remove(same[0])
        return notebook

    @property
    def keys(self) -> dict[str, Exercise]:
        return of_chapter(label(self.path) or "")

    @property
    def is_lesson(self) -> bool:
        return label(self.path) is not None and not is_solutions(self.path)

    def passages(self) -> list[prose.Passage]:
        """Its prose. The passages of a chapter include its solutions."""
        if is_solutions(self.path):
            return []
        has_solutions = self.is_lesson and solutions_of(self.path).exists()
        solutions = Page(solutions_of(self.path)).notebook if has_solutions else None
        return prose.passages(self.notebook, solutions, self.keys)


def notebook_is_made_from_the_markdown(page: Page) -> Iterator[str]:
    counts = [cell.execution_count for cell in code_cells(page.stored)]
    if written(page.stored) != written(page.notebook):
        yield "the notebook differs from the Markdown, and its outputs may be stale: sync it"
    elif counts != list(range(1, len(counts) + 1)):
        yield "the notebook was not run from top to bottom: sync it, without --changed"


def figures_have_alt_text_and_a_caption(page: Page) -> Iterator[str]:
    for cell in code_cells(page.notebook):
        figures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        shown = cell.metadata.get("mystnb", {})
        labelled = shown.get("image", {}).get("alt") and shown.get("figure", {}).get("caption")
        if len(figures) > 1 or (figures and not labelled):
            yield f"{_which(cell)} must draw one figure, with alt text and a caption"


def outputs_hold_no_error_no_warning_and_no_path(page: Page) -> Iterator[str]:
    for cell in code_cells(page.notebook):
        if any(out.output_type == "error" or out.get("name") == "stderr" for out in cell.outputs):
            yield f"{_which(cell)} shows an error or a warning"
        if LOCAL_PATH.search(printed(cell)):
            yield f"{_which(cell)} prints a path of the machine that ran it"


def no_cell_is_skipped(page: Page) -> Iterator[str]:
    for cell in code_cells(page.notebook):
        if "nbval-skip" in tags(cell) or "skip-execution" in tags(cell):
            yield f"{_which(cell)} is skipped, so nothing tests it"


def it_reads_cleanly_in_jupyterlab(page: Page) -> Iterator[str]:
    for cell in page.notebook.cells:
        if cell.cell_type == "markdown" and MYST_ONLY.search(cell.source):
            yield f"{_which(cell)} has a MyST role or directive, which JupyterLab shows raw"


def quick_questions_are_well_formed(page: Page) -> Iterator[str]:
    yield from questions.faults(page.notebook)


def each_sampled_output_has_its_own_assertion(page: Page) -> Iterator[str]:
    yield from sampled.unheld(page.notebook)


def every_number_in_the_prose_is_vouched_for(page: Page) -> Iterator[str]:
    for passage in page.passages():
        yield from prose.loose_numbers(passage)


def tasks_keys_and_solutions_agree(page: Page) -> Iterator[str]:
    if page.is_lesson:
        yield from exercises.disagreements(page.path)


def no_printed_number_passes_an_exercise(page: Page) -> Iterator[str]:
    if page.is_lesson:
        yield from giveaways.giveaways(page.notebook, page.keys)


def answer_cells_are_untouched_and_solutions_pass(page: Page) -> Iterator[str]:
    output = "\n".join(printed(cell) for cell in page.notebook.cells)
    for key in page.keys.values():
        if page.is_lesson:
            expected = f"Exercise {key.id}: not attempted yet"
        elif isinstance(key.answer, Open):
            continue
        else:
            expected = f"Exercise {key.id}: correct"
        if expected not in output:
            yield f'no stored output says "{expected}"'


def _which(cell: NotebookNode) -> str:
    first_line = cell.source.partition("\n")[0]
    return f"the cell that starts with `{first_line[:60]}`"


RULES: list[Callable[[Page], Iterator[str]]] = [
    notebook_is_made_from_the_markdown,
    figures_have_alt_text_and_a_caption,
    outputs_hold_no_error_no_warning_and_no_path,
    no_cell_is_skipped,
    it_reads_cleanly_in_jupyterlab,
    quick_questions_are_well_formed,
    each_sampled_output_has_its_own_assertion,
    every_number_in_the_prose_is_vouched_for,
    tasks_keys_and_solutions_agree,
    no_printed_number_passes_an_exercise,
    answer_cells_are_untouched_and_solutions_pass,
]
