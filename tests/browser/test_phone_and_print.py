"""What a narrow screen and a sheet of paper need: nothing cut off, hidden or too small."""

import pytest
from playwright.sync_api import expect

CHAPTER = "chapters/04-bayesian-regression"
PHONE = {"width": 375, "has_touch": True, "math": False}
CHOOSE_DARK = "if (location.host) localStorage.mode = 'dark'"
PAPER = 642  # the pixels across A4, between margins of 2 cm
SIGN = "(box) => getComputedStyle(box, '::before').content.includes('Scroll sideways')"
CUT = """() => [...document.querySelectorAll(".bd-article :is(pre, table, img, div.math, .output)")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1
        || box.getBoundingClientRect().right > innerWidth + 1)
    .map((box) => box.textContent.trim().slice(0, 80))"""

BROKEN = """() => [...document.querySelectorAll(".bd-article .dataframe th")]
    .filter((cell) => /^\\w+$/.test(cell.textContent))
    .filter((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length > 1;
    })
    .map((cell) => cell.textContent)"""


def test_a_wide_formula_opens_at_its_start_and_says_that_it_scrolls(visit):
    page = visit("chapters/07-comparing-models", width=375)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    wide = page.locator("div.math[tabindex='0']")
    expect(wide.first).to_be_visible()
    for formula in wide.all():
        assert formula.locator("mjx-math").bounding_box()["x"] >= formula.bounding_box()["x"]
        assert formula.evaluate(SIGN)


@pytest.mark.parametrize("name", ["chapters/evening", "chapters/appendix/choosing-a-model"])
def test_a_table_a_program_or_an_output_says_that_it_scrolls_if_and_only_if_it_does(visit, name):
    page = visit(name, **PHONE)
    boxes = page.locator(".bd-article :is(pre, .text_html, .pst-scrollable-table-container)")
    expect(boxes.and_(page.locator("[tabindex='0']:visible")).first).to_be_visible()
    wrong = boxes.evaluate_all(
        f"""(boxes) => boxes
        .filter((box) => box.checkVisibility())
        .filter((box) => ({SIGN})(box) !== box.scrollWidth > box.clientWidth)
        .map((box) => box.textContent)"""
    )
    assert wrong == []


def test_the_menu_opens_at_the_present_page_and_no_drawer_moves_the_text(visit):
    page = visit("chapters/24-planning", **PHONE)
    page.evaluate("scrollTo(0, 3000)")
    for drawer, beside_it in [("primary", 370), ("secondary", 5)]:
        link = page.locator(f".bd-sidebar-{drawer} a:focus")
        toggle = page.locator(f".bd-header-article .{drawer}-toggle")
        toggle.dispatch_event("click")  # a tap of Playwright's would scroll first
        expect(link).to_be_in_viewport()
        if drawer == "primary":
            expect(link).to_contain_text("24. ")
            expect(link).to_be_in_viewport()
        page.touchscreen.tap(beside_it, 400)
        expect(toggle).to_be_focused()
        assert page.evaluate("scrollY") == 3000


def test_the_contents_close_after_a_tap_and_leave_no_tooltip(visit):
    page = visit(CHAPTER, **PHONE)
    link = page.locator(".bd-sidebar-secondary").get_by_role("link", name="Summary")
    page.locator(".secondary-toggle").tap()
    link.tap()
    expect(link).not_to_be_in_viewport()
    expect(page.locator("#summary h2")).to_be_in_viewport()

    page.locator(".theme-switch-button").focus()
    expect(page.locator(".tooltip").last).to_be_attached()
    expect(page.locator(".tooltip:visible")).to_have_count(0)


def test_a_figure_can_be_enlarged_and_closed_again(visit):
    page = visit(CHAPTER, **PHONE)
    figure = page.locator(".bd-article figure:has(> img):visible").first
    small, large = figure.locator("img"), page.get_by_role("dialog").locator("img")
    figure.get_by_role("button", name="Enlarge").tap()
    expect(large).to_have_attribute("alt", small.get_attribute("alt"))
    assert large.bounding_box()["width"] > 2 * small.bounding_box()["width"]
    assert large.bounding_box()["x"] == 0  # so that all of it can be scrolled to
    page.get_by_role("button", name="Close").tap()
    expect(large).to_have_count(0)
    page.wait_for_function("!history.state?.enlarged")

    small.tap()
    expect(large).to_be_visible()
    page.keyboard.press("Escape")
    expect(large).to_have_count(0)
    page.wait_for_function("!history.state?.enlarged")  # so that one Back leaves the chapter

    small.tap()
    expect(large).to_be_visible()
    page.go_back()
    expect(large).to_have_count(0)
    expect(small).to_be_in_viewport()

    ink = page.locator(".bd-article p").first.evaluate("(text) => getComputedStyle(text).color")
    expect(figure.locator(".caption-text")).to_have_css("color", ink)
    expect(figure.locator(".caption-text")).to_have_css("font-weight", "400")


@pytest.mark.parametrize(
    "name", [CHAPTER, "chapters/projects/2-loans", "chapters/appendix/r-to-python"]
)
def test_printing_cuts_nothing_breaks_no_word_and_drops_nothing_that_is_folded(visit, name):
    page = visit(name, width=PAPER, math=False)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    cut = page.evaluate(CUT) + page.evaluate(BROKEN)
    dropped = page.locator(".bd-article details:not(.study-scratch) > :not(summary)").evaluate_all(
        "(parts) => parts.filter((part) => !part.checkVisibility()).map((part) => part.textContent)"
    )
    page.emulate_media(media="null")
    assert (cut, dropped) == ([], [])


def test_hints_are_printed_after_the_last_task_and_are_back_afterwards(visit):
    page = visit(CHAPTER, width=PAPER, math=False)
    on_screen = page.locator("#exercises").text_content()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    tasks, hints = page.locator("#exercises"), page.locator(".printed-hints")
    assert "Hint 1" not in tasks.text_content()
    assert hints.text_content().count("Hint 1") == on_screen.count("Hint 1") > 0
    expect(hints.locator("h3").first).to_contain_text("Exercise 4.1")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert (tasks.text_content(), hints.count()) == (on_screen, 0)


def test_dark_mode_prints_dark_on_white_and_is_dark_again_afterwards(visit):
    page = visit("chapters/welcome", math=False, first_script=CHOOSE_DARK)
    page.evaluate(
        """() => {
        window.ink = () => getComputedStyle(document.querySelector(".bd-article p")).color;
        addEventListener("beforeprint", () => { window.printed = ink() });
    }"""
    )
    on_screen = page.evaluate("ink()")
    page.pdf(page_ranges="1")
    assert max(page.evaluate("printed.match(/\\d+/g).map(Number)")) < 80
    assert page.evaluate("ink()") == on_screen != page.evaluate("printed")
