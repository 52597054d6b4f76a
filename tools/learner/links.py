"""The book's links, as JupyterLab can follow them and as a notebook on its own can keep them."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from tools.pages import ROOT

LINK = re.compile(r"\[(?P<words>[^\[\]]*)\]\((?P<file>[\w./-]+\.(?:ipynb|md))(?P<part>#[^)]+)?\)")
TARGET = re.compile(r"^\(([\w-]+)\)=$", re.MULTILINE)
PARSER = MarkdownIt()
# A browser encodes these signs in a link, and JupyterLab compares the link with its headings
# undecoded. So the learner's copies have plain signs in their headings.
PLAIN_SIGNS = str.maketrans('"“”‘’–—', "'''''--")  # noqa: RUF001


def headings(text: str) -> dict[int, str]:
    """The words of each heading, by the number of its line."""
    tokens = PARSER.parse(text)
    return {
        opening.map[0]: "".join(part.content for part in inline.children or [])
        for opening, inline in zip(tokens, tokens[1:], strict=False)
        if opening.type == "heading_open" and opening.map
    }


@cache
def headings_of(notebook: Path) -> list[str]:
    """A notebook's headings, its title first."""
    _, _, below_front_matter = notebook.with_suffix(".md").read_text("utf-8").split("---\n", 2)
    return list(headings(below_front_matter).values())


def slug(heading: str) -> str:
    """What the book's links call a heading."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def with_anchors(text: str) -> str:
    """Give each heading and each MyST target the name that it has on the web, and plain signs."""
    lines = text.split("\n")
    for number, heading in headings(text).items():
        lines[number] = f'<a id="{slug(heading)}"></a>\n\n{lines[number].translate(PLAIN_SIGNS)}'
    return TARGET.sub(r'<a id="\1"></a>', "\n".join(lines))


def for_the_lab(text: str, page: Path) -> str:
    """Link to a notebook's heading by JupyterLab's own name for it.

    An anchor is found only in a notebook that is open already.
    """

    def relinked(link: re.Match[str]) -> str:
        target = (page.parent / link["file"]).resolve()
        if link["part"] and target.suffix == ".ipynb" and target.exists():
            for heading in headings_of(target):
                if link["part"] == f"#{slug(heading)}":
                    name = heading.translate(PLAIN_SIGNS).replace(" ", "-")
                    return f"[{link['words']}]({link['file']}#{name})"
        return link[0]

    return LINK.sub(relinked, text)


def for_a_download(text: str, page: Path, site: str) -> str:
    """Link to the book on the web or, if it has no address, keep only the words."""

    def relinked(link: re.Match[str]) -> str:
        if not site:
            return link["words"]
        target = (page.parent / link["file"]).resolve().relative_to(ROOT.resolve())
        address = f"{site.rstrip('/')}/{target.with_suffix('.html').as_posix()}"
        return f"[{link['words']}]({address}{link['part'] or ''})"

    return LINK.sub(relinked, text)
