"""The learner's own copies of the book's pages."""

import re
import subprocess
import sys
from functools import partial
from urllib.parse import quote

import nbformat
import pandas as pd
import pytest

from tools.lab import copy_pages, describe
from tools.learner.links import LINK, for_a_download, for_the_lab, headings, with_anchors
from tools.learner.notebook import for_a_learner
from tools.learner.start import START, start_page
from tools.pages import CHAPTERS, is_solutions, label, name, notebooks, tags


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("my-notebooks").resolve()
    assert not copy_pages(path).failed
    return path


@pytest.fixture(scope="module")
def pairs(folder):
    """Each notebook's path, the book's cells and the copy's."""
    return [
        (path, nbformat.read(path, 4).cells, nbformat.read(folder / name(path), 4).cells)
        for path in notebooks()
    ]


@pytest.fixture(scope="module")
def texts(folder, pairs):
    """The Markdown of every copy."""
    texts = {path: path.read_text("utf-8") for path in folder.rglob("*.md")}
    for path, _, cells in pairs:
        parts = [cell.source for cell in cells if cell.cell_type == "markdown"]
        texts[folder / name(path)] = "\n\n".join(parts)
    return texts


def test_a_second_start_changes_nothing(folder):
    report = copy_pages(folder)
    assert describe(report, folder) == f"Pages in {folder.name}/: 0 added, 0 refreshed."


def test_no_copy_has_hidden_checks_or_looks_as_if_it_had_been_run(pairs):
    for path, original, cells in pairs:
        code = [cell for cell in cells if cell.cell_type == "code"]
        hidden = {cell.source for cell in original if "remove-cell" in tags(cell)}
        assert not hidden & {cell.source for cell in code}
        assert all(cell.execution_count is None for cell in code)
        is_lesson = bool(label(path)) and not is_solutions(path)
        assert any(cell.outputs for cell in code) != is_lesson, path.name


def test_no_copy_needs_a_name_from_a_hidden_cell(folder):
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821"]
    done = subprocess.run([*command, folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_every_caption_follows_its_figure(pairs):
    captions = 0
    for _, original, cells in pairs:
        following = {cell.source: after for cell, after in zip(cells, cells[1:], strict=False)}
        for cell in original:
            if "mystnb" in cell.metadata and "answer" not in tags(cell):
                assert cell.metadata.mystnb.figure.caption in following[cell.source].source
                captions += 1
    assert captions > 100


def test_nothing_is_left_that_only_sphinx_could_show(texts):
    for path, text in texts.items():
        assert not re.search(r"^(```+\{|:::|\(\S+\)=$)| at 0x", text, re.MULTILINE), path.name


def places_in(text, suffix):
    """What a link can name. In a notebook that is not open yet, JupyterLab finds only headings."""
    names = {heading.replace(" ", "-") for heading in headings(text).values()}
    if suffix == ".md":
        names |= set(re.findall(r'<a id="(.+?)">', text))
    return {name for name in names if quote(name, safe="!$&'()*+,/:;=?@") == name}  # never decoded


def test_every_link_leads_to_a_page_and_to_a_place_that_jupyterlab_finds(texts):
    places = {path: places_in(text, path.suffix) for path, text in texts.items()}
    for path, text in texts.items():
        for link in LINK.finditer(text):
            target = (path.parent / link["file"]).resolve()
            assert target in texts, (path.name, link[0])
            assert not link["part"] or link["part"][1:] in places[target], (path.name, link[0])


def test_a_heading_with_quotation_marks_or_a_dash_can_be_linked_to(tmp_path):
    text = '## What "holding" “fixed” means\N{EN DASH}or not\n'
    (tmp_path / "page.md").write_text(f"---\n---\n{text}", "utf-8")
    (tmp_path / "page.ipynb").touch()
    link = for_the_lab("[a](page.ipynb#what-holding-fixed-meansor-not)", tmp_path / "other.md")
    assert places_in(with_anchors(text), ".ipynb") == {LINK.match(link)["part"][1:]}


def test_the_api_page_has_functions_methods_and_the_members_of_modules(folder):
    text = (folder / "appendix/api.md").read_text("utf-8")
    for words in ["\nhint(exercise_id)\n", "\nGLM.least_squares()\n", "`plots.scatter`"]:
        assert words in text
    assert "- `formula`: such as" in text and "links.special" not in text


def test_the_start_page_names_the_outdated_copies(folder):
    assert "Newer in the book" not in (folder / START).read_text("utf-8")
    assert "- [02-least-squares.ipynb](" in start_page(["02-least-squares.ipynb"])


def test_a_notebook_carries_the_table_that_it_reads(tmp_path, monkeypatch):
    cells = for_a_learner(CHAPTERS / "appendix/calibration.ipynb").cells
    table, reader = [cell.source for cell in cells if "calibration_ranks_csv" in cell.source]
    monkeypatch.chdir(tmp_path)
    names = {"pd": pd}
    exec(f"{table}\n{reader.splitlines()[0]}", names)
    stored = pd.read_csv(CHAPTERS / "appendix/calibration-ranks.csv", index_col=[0, 1])
    assert names["stored"].equals(stored)


def test_a_download_links_to_the_web_or_not_at_all():
    relink = partial(for_a_download, page=CHAPTERS / "solutions/01-models.ipynb")
    text = "See [the\nchapter](../01-models.ipynb#summary) and [R](https://example.org/a.md)."
    assert relink(text, site="") == "See the\nchapter and [R](https://example.org/a.md)."
    assert "(https://example.org/book/chapters/01-models.html#summary)" in relink(
        text, site="https://example.org/book/"
    )


def test_the_welcome_page_carries_its_picture_and_the_start_page_offers_the_evening(folder):
    assert "](data:image/png;base64,iVBOR" in (folder / "welcome.md").read_text("utf-8")
    assert "](evening.ipynb)" in (folder / START).read_text("utf-8")
