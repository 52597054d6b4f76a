"""Finding a page's tagged cells and hints, and handing values from glmlib to the page's scripts."""

import json
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes

from tools.pages import ROOT


def tagged(doctree: Any, prefix: str) -> list[tuple[Any, str]]:
    """Each code cell with a tag that starts with `prefix`, and the rest of that tag."""
    return [
        (cell, name.removeprefix(f"tag_{prefix}"))
        for cell in doctree.findall(nodes.container)
        for name in cell["classes"]
        if name.startswith(f"tag_{prefix}")
    ]


def hints_in(section: Any) -> list[Any]:
    """The parts of an exercise's section from each hint's <details> to its </details>."""
    parts, is_inside = [], False
    for part in section.children:
        html = part.astext() if isinstance(part, nodes.raw) else ""
        is_inside = is_inside or "<summary>Hint " in html
        if is_inside:
            parts.append(part)
            is_inside = not html.rstrip().endswith("</details>")
    return parts


def data_node(kind: str, values: dict[str, Any]) -> nodes.raw:
    """An invisible element of class `kind`, whose `data-values` a script can read as JSON."""
    text = json.dumps(values, allow_nan=False, default=lambda array: array.tolist())
    return nodes.raw("", f'<div class="{kind}" data-values="{escape(text)}"></div>', format="html")


def depend_on_glmlib(app: Any) -> None:
    """Build the present page again whenever glmlib, its data or this extension change."""
    for pattern in ("glmlib/**/*.py", "data/*.csv", "tools/extension/*.py"):
        for path in ROOT.glob(pattern):
            app.env.note_dependency(str(path))


def exercises_of(env: Any, page: str) -> list[dict[str, Any]]:
    """The id, version, anchor and kind of each exercise that a page sets, once it has been read."""
    return env.metadata.get(page, {}).get("exercises", [])


def write_script(app: Any, name: str, variable: str, value: Any) -> None:
    """Hand a value to every page. It goes in a script, since a page in a folder cannot fetch."""
    path = Path(app.outdir) / "_static" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"window.{variable} = {json.dumps(value)};\n", "utf-8")
