"""What `reading/search.js` searches: each section's passages, and the anchors that lead to them.

Sphinx's own index knows only which pages hold a word, and from a folder it can show no excerpt.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from docutils import nodes
from sphinx import addnodes

from tools.extension.cells import hints_in, write_script
from tools.extension.glossary import GLOSSARY, spellings, terms
from tools.extension.questions import is_question
from tools.extension.words import plain

IMPORT = re.compile(r"^(?:import|from \S+ import) .*", re.MULTILINE)
PARTS = (nodes.section, addnodes.desc)


def blocks(part: Any) -> Iterator[Any]:
    """The paragraphs, table rows and code of a section, without those of the parts inside it."""
    hints = hints_in(part)
    for child in part.children:
        if not isinstance(child, nodes.Element) or isinstance(child, PARTS):
            continue
        if is_question(child) or child in hints:
            continue  # an excerpt would show a wrong option as a fact, or give the answer away
        if "tag_answer" in child["classes"]:
            continue  # on the web, a form stands in its place
        if isinstance(child, nodes.paragraph | nodes.caption | nodes.row | nodes.literal_block):
            yield child
        else:
            yield from blocks(child)


def text_of(block: Any) -> str:
    if isinstance(block, nodes.literal_block):
        return " ".join(IMPORT.sub("", block.astext()).split())
    if isinstance(block, nodes.row):
        return " · ".join(plain(entry) for entry in block.children)
    return plain(block)


def place_of(block: Any) -> Any:
    """Where a link to a block leads. Of an output's several forms, only one reaches the page."""
    node = block
    while node is not None:
        if node.get("nb_element") == "cell_code_output":
            return node
        node = node.parent
    return block


def name_passages(app: Any, doctree: Any) -> None:
    """Name each place after its words, so that a link to it lasts for as long as they do."""
    seen: Counter[str] = Counter()
    for part in doctree.findall(lambda node: isinstance(node, PARTS)):
        for block in blocks(part):
            place = place_of(block)
            if "passage" not in place:
                name = f"at-{crc32(text_of(block).encode()):x}"
                seen[name] += 1
                place["passage"] = name if seen[name] == 1 else f"{name}-{seen[name]}"


def anchor_passages(app: Any, doctree: Any, page: str) -> None:
    if app.builder.format == "html" and page != GLOSSARY:  # whose entries have their own anchors
        for place in doctree.findall(nodes.Element):
            if "passage" in place:
                place["ids"].append(place["passage"])


def passage(block: Any) -> dict[str, Any]:
    found: dict[str, Any] = {"anchor": place_of(block)["passage"], "text": text_of(block)}
    if isinstance(block, nodes.literal_block):
        found["isCode"] = True
    if bold := [plain(words) for words in block.findall(nodes.strong)]:
        found["bold"] = bold
    return found


def sections(doctree: Any, uri: str) -> Iterator[dict[str, Any]]:
    """Each section of a page, and each function or class that it describes."""
    for part in doctree.findall(lambda node: isinstance(node, PARTS)):
        if isinstance(part, nodes.section):
            anchors, heading = part["ids"], plain(part[0])
        else:
            anchors, heading = part[0]["ids"], part[0].get("fullname")
        if anchors:
            passages = [found for found in map(passage, blocks(part)) if found["text"]]
            yield {"url": f"{uri}#{anchors[0]}", "heading": heading, "passages": passages}


def write_index(app: Any, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    env, uri_of = app.env, app.builder.get_target_uri
    index: dict[str, list[Any]] = {"pages": [], "terms": [], "spellings": []}
    for page in env.collect_relations():  # in the order of the table of contents
        if page == GLOSSARY:
            glossary = env.get_and_resolve_doctree(page, app.builder)
            index["terms"] += terms(glossary, uri_of(page))
            index["spellings"] += spellings(glossary)
            continue
        title = plain(env.titles[page])
        number = env.toc_secnumbers.get(page, {}).get("")
        index["pages"].append(
            {
                "title": f"{number[0]}. {title}" if number else title,
                "sections": list(sections(env.get_doctree(page), uri_of(page))),
            }
        )
    write_script(app, "reading/index.js", "bookIndex", index)


def use_our_page(app: Any, config: Any) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("templates"))]


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", use_our_page)
    app.connect("doctree-read", name_passages, priority=900)  # when the page has all its parts
    app.connect("doctree-resolved", anchor_passages)
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
