"""A page without code cells, in a form that JupyterLab can show."""

import re
from base64 import b64encode
from pathlib import Path

from tools.learner.api import with_docstrings
from tools.learner.links import for_the_lab, with_anchors

INCLUDE = re.compile(r"```\{include\} (.+)\n:start-after: (.+)\n(?::end-before: (.+)\n)?```")
PICTURE = re.compile(r"(?<=\]\()[\w./-]+\.png(?=\))")


def page_text(page: Path) -> str:
    """A page's Markdown, with all that the book's build would fill in."""

    def included(found: re.Match[str]) -> str:
        file, start, end = found.groups()
        text = (page.parent / file).read_text("utf-8").split(start.strip('"'))[1]
        return text.split(end.strip('"'))[0] if end else text

    def embedded(file: re.Match[str]) -> str:
        return f"data:image/png;base64,{b64encode((page.parent / file[0]).read_bytes()).decode()}"

    text = INCLUDE.sub(included, page.read_text("utf-8"))
    text = with_docstrings(with_anchors(for_the_lab(text, page)))
    return PICTURE.sub(embedded, text)
