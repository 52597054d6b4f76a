"""What the build writes: the whole web book, and small books made with other settings."""

import re
import shutil
import subprocess
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from tests.browser.building import PAGES, build, built_book
from tools.extension.launch import COLAB_BRANCH
from tools.pages import ROOT, tags

CHAPTER = "chapters/02-least-squares"
PLACEHOLDER = "https://github.example.org/owner/book"


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


class Links(HTMLParser):
    """A page's ids, links and downloads. To parse the whole book into trees takes far longer."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.hrefs, self.downloads = set(), set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if "id" in given:
            self.ids.add(given["id"])
        if tag == "a" and "href" in given:
            self.hrefs.add(given["href"] or "")
            if "download" in given and given["href"].endswith(".ipynb"):
                self.downloads.append(given["href"])


def dead_links(pages):
    """The links within the book that lead to no file, or to no place in it."""
    anchors = {path: page.ids for path, page in pages.items()}
    dead = []
    for path, page in pages.items():
        for href in page.hrefs:
            url = urlsplit(href)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            lost = url.fragment and unquote(url.fragment) not in anchors.get(target, ())
            if not url.scheme and (lost or not target.is_file()):
                dead.append(f"{path.name}: {href}")
    return dead


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return built_book(tmp_path_factory).resolve()


@pytest.fixture(scope="module")
def pages(book):
    return {book / f"{name}.html": Links(book / f"{name}.html") for name in PAGES}


@pytest.fixture
def small_book(tmp_path):
    """Chapter 2 and its solutions, with the real settings and tools."""
    for folder in ["tools", "glmlib", "data", "chapters/_static"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "chapters/solutions").mkdir()
    for name in ["_config.yml", f"{CHAPTER}.ipynb", "chapters/solutions/02-least-squares.ipynb"]:
        shutil.copy(ROOT / name, tmp_path / name)
    with (tmp_path / "_config.yml").open("a") as config:
        config.write("    suppress_warnings: [myst.xref_missing]\n")  # links to the other chapters
    (tmp_path / "chapters/welcome.md").write_text("# Welcome\n\n[A door](#a-room)\n\n## A room\n")
    (tmp_path / "_toc.yml").write_text(
        f"""
        format: jb-book
        root: chapters/welcome
        parts:
          - {{caption: "Part I: Lines", numbered: 1, chapters: [file: {CHAPTER}]}}
          - {{caption: Solutions, chapters: [file: chapters/solutions/02-least-squares]}}
        """
    )
    return tmp_path


def set_address(folder, address):
    lines = (folder / "_config.yml").read_text().splitlines()
    lines = [f'  url: "{address}"' if line.startswith("  url:") else line for line in lines]
    (folder / "_config.yml").write_text("\n".join(lines))


def test_no_link_is_dead(pages):
    assert not dead_links(pages)


def test_a_dead_link_would_be_found(tmp_path):
    path = tmp_path.resolve() / "page.html"
    path.write_text('<a id="a" href="#a"></a><a href="page.html#b"></a><a href="gone.html"></a>')
    assert sorted(dead_links({path: Links(path)})) == [
        "page.html: gone.html",
        "page.html: page.html#b",
    ]


def check_download(path, source):
    """It has all the code that the page shows and none that it hides, and links to no file."""
    cells = nbformat.read(path, 4).cells
    assert "%pip install" in cells[0].source
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    for cell in nbformat.read(source, 4).cells:
        if cell.cell_type == "code" and '.csv"' not in cell.source:
            assert (cell.source in code) != ("remove-cell" in tags(cell)), cell.source
    assert not any(re.search(r"\]\([\w./-]+\.(ipynb|md)", cell.source) for cell in cells)


def test_every_notebook_can_be_downloaded(book, pages):
    for name in PAGES:
        source = ROOT / f"{name}.ipynb"
        if source.exists():
            path = book / f"{name}.html"
            check_download(path.parent / pages[path].downloads[0], source)


def test_the_build_does_not_import_pymc(book):
    imported = (book.parent.parent / "imports.txt").read_text().split()
    assert "glmlib.exercises.checker.numbers" in imported
    assert "pymc" not in imported


@pytest.mark.parametrize("address", ["", PLACEHOLDER])
def test_the_address_turns_on_binder_and_colab(small_book, address):
    set_address(small_book, address)
    assert not build(small_book, small_book)
    page = parse(small_book / f"_build/html/{CHAPTER}.html")
    buttons = [link["href"] for link in page.select(".dropdown-launch-buttons a")]
    download = small_book / f"_build/html/_sources/{CHAPTER}.ipynb"
    check_download(download, ROOT / f"{CHAPTER}.ipynb")
    preface = nbformat.read(download, 4).cells[0].source
    if not address:
        assert buttons == [] and "FOLDER" in preface
        return
    binder, colab = map(unquote, buttons)
    assert binder.endswith("/owner/book/main?urlpath=lab/tree/my-notebooks/02-least-squares.ipynb")
    assert colab.endswith(f"/github/owner/book/blob/{COLAB_BRANCH}/{CHAPTER}.ipynb")
    assert f"`%pip install git+{address}@main`" in preface
    assert f"origin {COLAB_BRANCH}\n" in (ROOT / ".github/workflows/book.yml").read_text()


@pytest.mark.skipif(
    not all(map(shutil.which, ["xelatex", "latexmk", "pdftotext"])),
    reason="the PDF test needs xelatex, latexmk and pdftotext",
)
def test_the_pdf_has_all_that_a_reader_needs(small_book):
    path = small_book / f"{CHAPTER}.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("# σ ≠ β ÷ R²\n" + "w" * 150 + "LAST"))
    wide = f"| A | B |\n|---|---|\n| {'many words ' * 30} | {'more words ' * 30} EDGE |"
    notebook.cells.append(nbformat.v4.new_markdown_cell(wide))
    nbformat.write(notebook, path)
    assert not build(small_book, small_book, "--builder", "pdflatex")
    # Only the text between the paper's edges.
    command = [
        "pdftotext",
        "-x",
        "0",
        "-W",
        "595",
        "-H",
        "842",
        small_book / "_build/latex/book.pdf",
        "-",
    ]
    text = " ".join(subprocess.check_output(command, encoding="utf-8").split())
    for words in [
        "Where the formula comes from",
        "A door (page 1)",
        "Hint 2.",
        "σ ≠ β ÷ R²",
        "LAST",
        "EDGE",
        "The least-squares line.",
    ]:
        assert words in text
    assert text.index("Hint 1.") > text.rindex("Worked solution to")
    for words in ["not attempted", "write_correlation", "Part I Part I"]:
        assert words not in text
