"""What `reading/search.js` searches: each section's text, and where each term is taught.

Sphinx's own index knows only which pages hold a word, and from a folder it can show no excerpt.
"""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.utils.math import tex2unichar
from sphinx import addnodes

from tools.extension.cells import write_script
from tools.extension.questions import is_question

GLOSSARY = "chapters/appendix/glossary"
OTHER_NAMES = re.compile(r"\b(?:also called|written|writes it) (.*)")
IMPORT = re.compile(r"^(?:import|from \S+ import) .*", re.MULTILINE)
SYMBOLS = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathbin,
    **tex2unichar.mathop,
    **tex2unichar.mathord,
    **tex2unichar.mathrel,
    **{name: f" {name} " for name in ["exp", "ln", "log", "max", "min"]},
    "sqrt": "√",
    "dots": "…",
}
ACCENTS = {"hat": "\N{COMBINING CIRCUMFLEX ACCENT}", "bar": "\N{COMBINING MACRON}"}


def without_tex(formula: str) -> str:
    r"""A short formula as plain text: `\hat\sigma^2` becomes σ̂²."""
    text = re.sub(r"\\[td]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", formula)
    text = re.sub(r"\\(hat|bar)[ {]*(\\[a-zA-Z]+|\w)", lambda m: m[2] + ACCENTS[m[1]], text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda m: SYMBOLS.get(m[1], ""), text)
    text = re.sub(r"\\[,;! ]", " ", text)
    return re.sub(r"[\\{}]", "", text).replace("^2", "²")


def plain(node: Any) -> str:
    """The words of a node, on one line."""
    pieces = [
        without_tex(text.astext()) if isinstance(text.parent, nodes.math) else text.astext()
        for text in node.findall(nodes.Text)
        if not isinstance(text.parent, nodes.raw)
    ]
    return " ".join("".join(pieces).split())


def blocks(part: Any) -> Iterator[Any]:
    """The paragraphs, table rows and code of a section, without those of the parts inside it."""
    for child in part.children:
        if isinstance(child, nodes.paragraph | nodes.caption | nodes.row | nodes.literal_block):
            yield child
        elif is_question(child):
            continue  # an excerpt would show a wrong option as a fact, or give the answer away
        elif not isinstance(child, nodes.section | addnodes.desc):
            yield from blocks(child)


def passage(part: Any, url: str, heading: str) -> dict[str, Any]:
    prose, code, bold = [], [], []
    for block in blocks(part):
        if isinstance(block, nodes.literal_block):
            code.append(" ".join(IMPORT.sub("", block.astext()).split()))
        elif isinstance(block, nodes.row):
            prose.append(" · ".join(plain(entry) for entry in block.children))
        else:
            prose.append(plain(block))
        bold += [plain(words) for words in block.findall(nodes.strong)]
    return {"url": url, "heading": heading, "prose": prose, "code": code, "bold": bold}


def passages(doctree: Any, uri: str) -> list[dict[str, Any]]:
    """One for each section of a page, and one for each function or class that it describes."""
    found = [
        passage(section, f"{uri}#{section['ids'][0]}", plain(section[0]))
        for section in doctree.findall(nodes.section)
    ]
    for described in doctree.findall(addnodes.desc):
        signature = described[0]
        if signature["ids"]:
            found.append(passage(described, f"{uri}#{signature['ids'][0]}", signature["fullname"]))
    return found


def other_names(meaning: str) -> list[str]:
    """The names in such words as "It is written R2, and is also called the coefficient"."""
    said = " ".join(OTHER_NAMES.findall(meaning))
    return [name for name in re.split(r"[,.;]| or |also called", said) if name.strip()]


def terms(glossary: Any, uri: str) -> Iterator[dict[str, Any]]:
    """An entry is a paragraph: the term in bold, what it means, and links to what teaches it."""
    for entry in glossary.findall(nodes.paragraph):
        links = [link for link in entry.findall(nodes.reference) if link.get("refuri")]
        if not (entry["ids"] and links):
            continue
        name = plain(entry.next_node(nodes.strong))
        meaning = plain(entry).removeprefix(name).rpartition(plain(links[0]))[0].strip()
        yield {
            "url": f"{uri}#{entry['ids'][0]}",
            "name": name.removesuffix("."),
            "meaning": meaning,
            "otherNames": other_names(meaning),
            "taught": posixpath.normpath(f"{posixpath.dirname(uri)}/{links[0]['refuri']}"),
        }


def write_index(app: Any, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    env, uri_of = app.env, app.builder.get_target_uri
    index: dict[str, list[dict[str, Any]]] = {"pages": [], "terms": []}
    for page in env.collect_relations():  # in the order of the table of contents
        if page == GLOSSARY:
            index["terms"] += terms(env.get_and_resolve_doctree(page, app.builder), uri_of(page))
            continue
        title = plain(env.titles[page])
        number = env.toc_secnumbers.get(page, {}).get("")
        index["pages"].append(
            {
                "title": f"{number[0]}. {title}" if number else title,
                "passages": passages(env.get_doctree(page), uri_of(page)),
            }
        )
    write_script(app, "reading/index.js", "bookIndex", index)


def use_our_page(app: Any, config: Any) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("templates"))]


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", use_our_page)
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
