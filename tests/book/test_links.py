"""Links between the book's pages, and the glossary, checked in the Markdown without a build."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from markdown_it import MarkdownIt
from myst_parser.mdit_to_docutils.base import default_slugify

from tools.pages import CHAPTERS, ROOT, lessons, name, solutions_of

PAGES = sorted(path for path in CHAPTERS.rglob("*.md") if path.parent.name[0] not in "._")
GLOSSARY = CHAPTERS / "appendix/glossary.md"
CONFIG = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
DEEPEST_ANCHOR = CONFIG["sphinx"]["config"]["myst_heading_anchors"]
TARGET = re.compile(r"^\(([\w-]+)\)=$", re.MULTILINE)
# Set in bold for emphasis, and no terms.
EMPHASIS = {"always pass", "first", "one", "lower is better", "residuals' extremes and quartiles"}


@cache
def blocks(page):
    """Each heading, paragraph and table cell of a page, with the tag that opens it."""
    tokens = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [(tokens[i - 1].tag, token) for i, token in enumerate(tokens) if token.type == "inline"]


def links(page):
    inline = [child for _, block in blocks(page) for child in block.children]
    return [token.attrs["href"] for token in inline if token.type == "link_open"]


@cache
def anchors(page):
    """The places that a link can name: targets, and headings, with repeats numbered as by MyST."""
    found = set(TARGET.findall(page.read_text("utf-8")))
    seen = Counter()
    for tag, block in blocks(page):
        if re.fullmatch(f"h[1-{DEEPEST_ANCHOR}]", tag):
            words = [c.content for c in block.children if c.type in ("text", "code_inline")]
            slug = default_slugify("".join(words))
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def dead_links(page):
    dead = []
    for link in links(page):
        url = urlsplit(unquote(link))
        target = (page.parent / url.path).resolve() if url.path else page
        if url.scheme:
            continue
        if not target.is_file():
            dead.append(link)
        elif url.fragment and url.fragment not in anchors(target.with_suffix(".md")):
            dead.append(link)
    return dead


def entries():
    """The glossary's paragraphs, without its introduction."""
    paragraphs = GLOSSARY.read_text("utf-8").split("\n## ", 1)[1].split("\n\n")[1:]
    return [paragraph for paragraph in paragraphs if not paragraph.startswith("#")]


def plain(text):
    """Words without capitals, signs or plural endings, between spaces."""
    words = re.findall(r"[^\W_]+", re.sub(r"\]\(.*?\)|\\[a-z]+", " ", text.lower()))
    return " " + " ".join(word.removesuffix("s") for word in words) + " "


def bold_terms(page):
    """What a page sets in bold in the course of a sentence, unless that is a whole statement."""
    for tag, block in blocks(page):
        if tag == "h2" and block.content == "Exercises":
            return
        for found in re.finditer(r"\*\*(.+?)\*\*", re.sub(r"`.*?`", "", block.content), re.DOTALL):
            term = " ".join(found[1].split())
            is_phrase = len(term.split()) <= 4 and term[-1:] not in ".:?"
            if found.start() > 0 and is_phrase and term.lower() not in EMPHASIS:
                yield term


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_finds_its_page_and_its_section(page):
    assert not dead_links(page)


def test_a_dead_link_would_be_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# It's `one`\n## Again\n## Again\n#### Too deep\n```\n# A comment\n```\n(here)=\n"
        "[a](#its-one) [b](page.md#again-1) [c](#here) [d](https://example.org/#x)\n"
        "[e](#too-deep) [f](#a-comment) [g](gone.md)"
    )
    assert dead_links(page) == ["#too-deep", "#a-comment", "gone.md"]


def test_the_contents_list_every_page():
    listed = re.findall(r"(?:file|root): chapters/(\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
    assert sorted(f"{page}.md" for page in listed) == sorted(map(name, PAGES))


def test_the_index_of_solutions_lists_them_all():
    expected = [solutions_of(lesson).with_suffix(".ipynb").name for lesson in lessons()]
    assert links(CHAPTERS / "solutions/index.md") == expected


def test_glossary_entries_have_their_own_anchors_in_alphabetical_order():
    assert len(entries()) > 300
    assert not [entry for entry in entries() if not re.match(r"\(term-[\w-]+\)=\n\*\*", entry)]
    targets = [TARGET.match(entry)[1] for entry in entries()]
    assert targets == sorted(set(targets))


def test_glossary_entries_end_with_a_link_to_a_section():
    assert not [entry for entry in entries() if not re.search(r"\.ipynb#[\w-]+\)\.$", entry)]


@pytest.mark.parametrize("page", ["glossary", "notation", "choosing-a-model"])
def test_looking_something_up_never_leads_to_the_top_of_a_chapter(page):
    assert not [link for link in links(CHAPTERS / f"appendix/{page}.md") if link.endswith("ipynb")]


@pytest.mark.parametrize("page", [*lessons(), CHAPTERS / "appendix/refresher.md"], ids=name)
def test_terms_in_bold_are_in_the_glossary(page):
    glossary = plain(GLOSSARY.read_text("utf-8"))
    assert not [term for term in bold_terms(page) if plain(term) not in glossary]
