"""The PDF: what LaTeX must be told about a book that was written for the screen."""

import re
from html import unescape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.util.texescape import escape
from sphinx_jupyterbook_latex.nodes import RootHeader

from tools.extension.cells import hints_in
from tools.extension.reading import SHEET

FOLD = re.compile(r"<summary>(.*?)</summary>|</details>", re.DOTALL)
LINE = 95  # about how many characters of a table fit across the page


def configure(app: Any, config: Any) -> None:
    """Use `book.sty` in place of Jupyter Book's class, which needs fonts that few people have."""
    config.latex_theme = "manual"
    config.latex_additional_files = [str(Path(__file__).with_name("book.sty"))]
    config.latex_table_style = ["booktabs"]
    config.latex_elements = {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "openany",
        "babel": r"\usepackage{babel}",
        "fontpkg": "",
        "fncychap": "",
        "figure_align": "H",
        "fvset": r"\fvset{fontsize=\footnotesize}",
        "sphinxsetup": "hmargin=27mm, vmargin=27mm",
        "preamble": r"\usepackage{book}",
        "makeindex": "",
        "printindex": "",
    }


def _latex(text: str) -> nodes.raw:
    return nodes.raw("", text, format="latex")


def gather_hints(doctree: Any) -> None:
    """A hint is of use only if it can be left unread, so the hints follow the last exercise."""
    for exercises in list(doctree.findall(nodes.section)):
        gathered = []
        for exercise in [part for part in exercises if isinstance(part, nodes.section)]:
            if hints := hints_in(exercise):
                exercise[:] = [part for part in exercise if part not in hints]
                title = nodes.strong("", exercise[0].astext())
                gathered += [nodes.paragraph("", "", title), *hints]
        if gathered:
            exercises.extend([_latex(r"\clearpage\section*{Hints}"), *gathered])


def unfold(doctree: Any) -> None:
    """Print each <details> block as an aside, with its summary as the first words."""
    for raw in list(doctree.findall(nodes.raw)):
        marks = list(FOLD.finditer(raw.astext()))
        if raw["format"] == "html" and marks:
            raw.replace_self([_latex(_aside(mark[1])) for mark in marks])


def _aside(summary: str | None) -> str:
    if summary is None:
        return r"\end{bookaside}"
    words = unescape(re.sub(r"<[^>]+>", "", summary)).strip()
    stop = "" if words.endswith((".", "?", "!", ":")) else "."
    return rf"\begin{{bookaside}}{{{escape(words + stop, 'xelatex')}}}"


def fit_tables(doctree: Any) -> None:
    """Let a table run over pages. If it is too wide, share the line out among its columns."""
    for table in doctree.findall(nodes.table):
        table["classes"].append("longtable")
        rows = [[_visible(entry) for entry in row] for row in table.findall(nodes.row)]
        columns = list(zip(*rows, strict=False))
        unbroken = [max(len(text) for text in column) + 3 for column in columns]
        if sum(unbroken) <= LINE * 0.9:
            continue
        table["classes"] = ["longtable", "colwidths-given"]
        widths = _share_out(columns, unbroken)
        for spec, width in zip(table.findall(nodes.colspec), widths, strict=False):
            spec["colwidth"] = width


def _share_out(columns: list[tuple[str, ...]], unbroken: list[int]) -> list[int]:
    """Each column gets room for its longest word. Those with more text get more of the rest."""
    least, wanted = [], []
    for column, full_width in zip(columns, unbroken, strict=True):
        words = " ".join(column).split()
        word_width = max((len(word) for word in words), default=0) + 4
        least.append(word_width)
        wanted.append(max(full_width - word_width, 0) ** 0.75)  # so that no column takes it all
    spare = max(LINE - sum(least), 0)
    total = sum(wanted) or 1
    return [round(width + spare * want / total) for width, want in zip(least, wanted, strict=True)]


def _visible(entry: Any) -> str:
    """A table cell's text, about as long as it will be once its math is typeset."""
    text = re.sub(r"\\(?!text)[a-zA-Z]+", "x", entry.astext())  # \sigma is one character wide
    for link in entry.findall(nodes.reference):
        if link.get("internal") or link.get("refid"):
            text += " (page 000)"  # as it will be printed
    return re.sub(r"\\text|[{}^_](?!\w\w)", "", text)  # and these take no room


def number_as_on_the_web(app: Any, doctree: Any) -> None:
    """Give the first page its headings, and number only the pages that the web book numbers."""
    first = doctree.next_node(nodes.section)
    first.insert(1, _latex(rf"\bookfront{{{escape(first[0].astext(), 'xelatex')}}}"))
    for heading in list(doctree.findall(RootHeader)):
        title = rf"\section*{{{escape(heading.astext(), 'xelatex')}}}"
        anchor = f"{app.config.root_doc}:{nodes.make_id(heading.astext())}"  # for links to it
        heading.replace_self(_latex(rf"{title}\phantomsection\label{{\detokenize{{{anchor}}}}}"))
    for page in doctree.findall(addnodes.start_of_file):
        if page["docname"] in app.env.found_docs:
            numbered = app.env.toc_secnumbers.get(page["docname"], {}).get("")
            page.insert(0, _latex(r"\booknumbered" if numbered else r"\bookunnumbered"))


def give_the_sheet_a_page(doctree: Any) -> None:
    for section in list(doctree.findall(nodes.section)):
        if SHEET in section["ids"]:
            section.parent.insert(section.parent.index(section), _latex(r"\begin{booksheet}"))
            section.append(_latex(r"\end{booksheet}"))


def prepare(app: Any, doctree: Any, docname: str) -> None:
    if app.builder.format == "latex":
        gather_hints(doctree)
        unfold(doctree)
        fit_tables(doctree)
        give_the_sheet_a_page(doctree)
        number_as_on_the_web(app, doctree)


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", configure, priority=600)  # after Jupyter Book's own settings
    app.connect("doctree-resolved", prepare)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
