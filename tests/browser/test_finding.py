"""Looking something up: the search, and links that land on their section."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.extension.words import without_tex
from tools.pages import ROOT

QUERIES = tomllib.loads(Path(__file__).with_name("queries.toml").read_text("utf-8"))
RESULTS = "#search-results li"


def search(visit, words, **options):
    return visit("search", query=f"?q={words}", math=False, **options)


def top_of(page, selector):
    """How far down the window something is, once the page is complete and at rest."""
    return page.locator(selector).evaluate(
        """async (box) => {
        await document.fonts.ready;
        for (let still = 0; still < 10; ) {
            const before = scrollY;
            await new Promise(requestAnimationFrame);
            still = scrollY === before ? still + 1 : 0;
        }
        return box.getBoundingClientRect().top;
    }"""
    )


@pytest.mark.parametrize("from_disk", [False, True])
def test_the_passage_that_teaches_hdi_comes_first_and_can_be_read(visit, from_disk):
    page = search(visit, "HDI", from_disk=from_disk)
    first = page.locator(RESULTS).first
    expect(first.locator("a").first).to_have_text(
        "4. Bayesian regression › Equal-tailed and highest-density intervals"
    )
    expect(first).to_contain_text("The shortest interval that holds")  # the glossary
    expect(first).to_contain_text("highest-density interval (HDI) is the shortest")  # the chapter
    expect(first.locator("mark")).to_contain_text(["HDI"])
    assert "glmlib import" not in page.locator("#search-results").inner_text()

    expect(page.locator(RESULTS)).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(RESULTS)).to_have_count(40)

    first.locator("a").first.click()
    page.wait_for_url("**/chapters/04-bayesian-regression.html?*")
    passage = page.locator("#equal-tailed-and-highest-density-intervals .found-passage")
    expect(passage).to_contain_text("(HDI) is the shortest")
    expect(passage.locator("mark")).to_contain_text(["highest", "density", "interval", "HDI"])
    assert 40 < top_of(page, ".found-passage") < 200


def test_the_words_to_mark_stay_text(visit):
    page = search(visit, "HDI")
    anchor = page.locator(f"{RESULTS} a").first.get_attribute("href").split("#")[1]
    query = f"?mark=<img src=zzyzx> (*[ shortest#{anchor}"
    page = visit("chapters/04-bayesian-regression", query=query, math=False)
    expect(page.locator(".bd-article mark")).to_have_text(["shortest"])


def test_every_passage_has_its_anchor_on_its_page(visit, book):
    anchors = search(visit, "").evaluate(
        """() => bookIndex.pages.map(({ sections }) => [
        sections[0].url.split("#")[0],
        sections.flatMap(({ passages }) => passages.map(({ anchor }) => anchor)),
    ])"""
    )
    assert len(anchors) > 100
    for name, wanted in anchors:
        present = re.findall(r'id="(at-[\w-]+)"', (book / name).read_text("utf-8"))
        assert set(wanted) <= set(present) and len(present) == len(set(present)), name


def answers(hit, section):
    """Is a hit the section that `queries.toml` names?"""
    name, _, heading = section.partition(": ")
    is_opening = heading == "(opening)" and hit["title"].endswith(hit["heading"])
    is_on_the_page = hit["url"].startswith(f"chapters/{name}")
    return is_on_the_page and (is_opening or heading in ("", hit["heading"].replace("’", "'")))


def missed(page, queries):
    """The queries that none of the first three hits answers."""
    first_three = page.evaluate(
        """(all) => all.map((query) => bookRanking.find(query).slice(0, 3)
        .map(({ url, title, heading }) => ({ url, title, heading })))""",
        list(queries),
    )
    return [
        query
        for (query, right), hits in zip(queries.items(), first_three, strict=True)
        if not any(answers(hit, section) for hit in hits for section in right)
    ]


def test_students_queries_are_answered_in_the_first_three_hits(visit):
    page = search(visit, "")
    misses = missed(page, QUERIES["tuning"])
    assert len(misses) <= 0.05 * len(QUERIES["tuning"]), misses
    count = len(missed(page, QUERIES["held_out"]))  # whoever looks at these must write a new set
    assert count <= 0.05 * len(QUERIES["held_out"])


def test_other_names_and_spellings_find_the_page_that_teaches_the_thing(visit):
    expected = {
        "Likert": "16-ordinal-outcomes",
        "multicollinearity": "11-several-predictors",
        "rhat": "04-bayesian-regression",
        "r_hat": "04-bayesian-regression",
        "R2": "02-least-squares",
        "R²": "02-least-squares",
        "random effects": "17-mixed-effects",
        "relative risk": "22-effects",
        "type 1 error": "06-inference",
        "What is a p-value?": "06-inference",
        "heterosced": "08-prediction",
        "poisson offset": "14-counts",
        "lr_test": "appendix/api",
        "ICC": "17-mixed-effects",
        "LMM": "17-mixed-effects",
        "pairwise comparisons": "22-effects",
        "Tukey HSD": "22-effects",
        "post hoc": "22-effects",
        "standardise": "05-formulas-and-priors",
        "sample size": "24-planning",
        "IRR": "14-counts",
        "OR": "13-binary-outcomes",
        "polr": "16-ordinal-outcomes",
        "overdisperison": "14-counts",
        "loglikelihood": "03-maximum-likelihood",
        "What does Exp(B) mean?": "13-binary-outcomes",
        "Levene": "10-nominal-predictors",
        "Which test should I use?": "appendix/choosing-a-model",
    }
    page = search(visit, "")
    urls = page.evaluate("(all) => all.map((one) => bookRanking.find(one)[0]?.url)", list(expected))
    found = {query: str(url).split(".html#")[0] for query, url in zip(expected, urls, strict=True)}
    assert found == {query: f"chapters/{name}" for query, name in expected.items()}


def test_every_term_of_the_glossary_leads_to_its_section(visit):
    page = search(visit, "")
    glossary = (ROOT / "chapters/appendix/glossary.md").read_text("utf-8")
    assert page.evaluate("bookIndex.terms.length") == glossary.count("\n(term-")
    astray = page.evaluate(
        """() => bookIndex.terms
        .filter(({ name, taught }) => bookRanking.find(name)[0]?.url !== taught[0])
        .map(({ name }) => name)"""
    )
    assert astray == []


@pytest.mark.parametrize("words", ["zzyzx", "the", "<img src=zzyzx>", "(*["])
def test_a_search_that_finds_nothing_says_so(visit, words):
    page = search(visit, words)
    expect(page.locator("#search-results")).to_contain_text(f"Nothing found for “{words}”")
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()


def test_a_search_says_which_word_it_has_guessed_and_which_it_has_not_found(visit):
    expect(search(visit, "binomail zzyzx").locator("#search-results > p")).to_contain_text(
        "for “binomail zzyzx”, read with “binomial”. The book does not have “zzyzx”."
    )


def test_a_word_is_split_only_into_two_that_the_book_has_side_by_side(visit):
    guesses = search(visit, "").evaluate(
        "['forest', 'murderdata', 'spotlight'].map((word) => bookRanking.read(word).guesses)"
    )
    assert guesses == [[], ["murder", "data"], []]


def test_searching_from_a_page_on_a_phone(visit):
    page = visit("chapters/welcome", width=375, math=False)
    page.locator(".bd-header-article .search-button").click()
    field = page.locator(".bd-search input").bounding_box()
    magnifier = page.locator(".bd-search .fa-magnifying-glass").bounding_box()
    assert magnifier["x"] + magnifier["width"] <= field["x"]

    page.keyboard.type("odds ratio\n")
    expect(page.locator(RESULTS).first).to_contain_text("13. Binary outcomes")
    expect(page.locator(".bd-search-container input")).to_have_value("odds ratio")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"\hat\sigma^2", "σ̂²"),
        (r"\hat{R}", "R̂"),
        (r"\mu \sim \text{Normal}(0,\,1)", "μ \N{TILDE OPERATOR} Normal(0, 1)"),
        (r"\frac{a + b}{\sqrt n}", "(a + b)/(√ n)"),
    ],
)
def test_an_excerpt_shows_symbols_and_not_tex(formula, text):
    assert without_tex(formula) == text


@pytest.mark.parametrize("width", [375, 1280])
def test_a_link_lands_on_its_section_on_a_fresh_load(visit, width):
    # A tab that scrolls smoothly, as most readers' do, aims at where the section first was.
    visit("chapters/welcome").emulate_media(reduced_motion="no-preference")
    page = visit("chapters/01-models", width=width, query="#summary")
    top = top_of(page, "#summary")
    page.emulate_media(reduced_motion="reduce")
    assert 40 < top < 100  # just under the top bar

    # From then on, the page stays where the reader puts it.
    page.evaluate("scrollTo(0, 0)")
    page.locator(".bd-article details").last.evaluate("(fold) => { fold.open = true }")
    assert top_of(page, "#summary") > 800
