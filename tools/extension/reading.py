"""Reading on any device: links that land, a phone's narrow screen, and printing from a browser."""

from typing import Any

SHEET = "the-lecture-on-one-sheet"  # the section that is printed on a page of its own


def add_sheet_button(app: Any, page: str, template: str, context: Any, doctree: Any) -> None:
    if doctree and SHEET in doctree.ids:
        app.add_js_file("reading/sheet.js", defer="defer")


def setup(app: Any) -> dict[str, bool]:
    for name in ["finding", "phone", "print"]:
        app.add_css_file(f"reading/{name}.css", priority=900)  # after book.css
    for name in ["marking", "landing", "phone", "print"]:
        app.add_js_file(f"reading/{name}.js", priority=900, defer="defer")  # after a page's own
    app.connect("html-page-context", add_sheet_button)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
