"""What the search learns from the glossary: each term's names and sections, and other spellings."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes

from tools.extension.words import plain

GLOSSARY = "chapters/appendix/glossary"
# A list of names runs to the end of its sentence.
LIST_OF_NAMES = re.compile(r"\balso (?:called|written) (.*?)(?=[.;:] |\.?$)", re.IGNORECASE)
BETWEEN_NAMES = re.compile(r"[,()]| or ")
NAME_IN_CODE = re.compile(
    r"(?!glmlib$)[A-Za-z][\w.]+"
)  # not a formula, and not the book's own package


def names(entry: Any, term: str, meaning: str) -> list[str]:
    """The term, its abbreviation, whatever it is "also called", and its names in software."""
    listed = BETWEEN_NAMES.split(", ".join(LIST_OF_NAMES.findall(meaning)))
    in_code = [plain(code) for code in entry.findall(nodes.literal)]
    found = [*re.split(r"[()]", term), *listed, *filter(NAME_IN_CODE.fullmatch, in_code)]
    return list(dict.fromkeys(name.strip() for name in found if name.strip()))


def terms(glossary: Any, uri: str) -> Iterator[dict[str, Any]]:
    """An entry is a paragraph: the term in bold, what it means, and links to what teaches it."""
    for entry in glossary.findall(nodes.paragraph):
        links = [link for link in entry.findall(nodes.reference) if link.get("refuri")]
        if not (entry["ids"] and links):
            continue
        bold = plain(entry.next_node(nodes.strong))
        term = bold.removesuffix(".")
        meaning = plain(entry).removeprefix(bold).rpartition(plain(links[0]))[0].strip()
        folder = posixpath.dirname(uri)
        yield {
            "url": f"{uri}#{entry['ids'][0]}",
            "name": term,
            "meaning": meaning,
            "names": names(entry, term, meaning),
            "taught": [posixpath.normpath(f"{folder}/{link['refuri']}") for link in links],
        }


def spellings(glossary: Any) -> list[dict[str, str]]:
    """The introduction sets each pair in bold: another text's letters, and then the book's."""
    paragraphs = [part for part in glossary.findall(nodes.paragraph) if not part["ids"]]
    letters = [plain(bold) for part in paragraphs for bold in part.findall(nodes.strong)]
    pairs = zip(letters[::2], letters[1::2], strict=True)
    return [{"theirs": theirs, "ours": ours} for theirs, ours in pairs]
