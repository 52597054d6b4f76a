"""Remembering what is done: the list of all exercises, and places for `study/progress.js`."""

from typing import Any

from docutils import nodes

from tools.extension.cells import exercises_of, write_script

SCRIPTS = ["contents", "dom", "merging", "store", "numbers", "progress"]


def write_contents(app: Any, env: Any) -> None:
    """List the pages that set exercises, in the order of the table of contents."""
    if app.builder.format != "html":
        return
    contents = []
    for page in env.collect_relations():
        exercises = exercises_of(env, page)
        if exercises:
            label = exercises[0]["id"].split(".")[0]
            title = env.titles[page].astext()
            contents.append({"page": page, "label": label, "title": title, "exercises": exercises})
    write_script(app, "study/contents.js", "bookContents", contents)


def add_panel(app: Any, doctree: Any, page: str) -> None:
    """The panel follows the welcome page's opening words, and each chapter's last exercise."""
    if app.builder.format != "html":
        return
    panel = nodes.raw("", '<div class="study-progress"></div>', format="html")
    top = doctree.next_node(nodes.section)
    if page == app.config.root_doc:
        first = top.next_node(nodes.section)
        top.insert(top.index(first) if first else len(top), panel)
    elif exercises_of(app.env, page):
        top.append(panel)


def setup(app: Any) -> dict[str, bool]:
    app.add_css_file("study/study.css", priority=900)  # after book.css
    for name in SCRIPTS:
        app.add_js_file(f"study/{name}.js", priority=400, defer="defer")  # before a page's own
    app.connect("env-updated", write_contents)
    app.connect("doctree-resolved", add_panel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
