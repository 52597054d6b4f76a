"""The practice page, as a learner uses it."""

import json
import re
from functools import cache

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from glmlib.exercises.problems.kinds import all_kinds
from glmlib.exercises.problems.problem import Calculation, judge
from tests.browser.test_progress import FULL_STORAGE
from tests.browser.test_reading import assert_sound
from tools.extension.practice import DAYS, PAGE, reading, variants

KINDS = {kind.name: kind for kind in all_kinds()}
DAY = 24 * 3600 * 1000


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def start(page, chapter):
    page.locator(".practice select").select_option(str(chapter))
    press(page, "Practise this chapter")


@cache
def stored(name):
    return variants(KINDS[name])


def variant_of(name, number):
    return stored(name)[number % len(stored(name))]


def on_show(page):
    """The kind that the page is showing, and the problem as Python makes it."""
    expect(page.locator(".practice form")).to_be_visible()
    state = page.evaluate("bookStore.get('practice/round')")
    kind = KINDS[state["names"][state["at"]]]
    return kind, variant_of(kind.name, state["variant"])


def set_problem(page, name, variant=0, times=1):
    """A round as version 1 stores it."""
    state = {
        "names": [name] * times,
        "marks": [],
        "at": 0,
        "variant": variant,
        "answer": "",
        "checked": False,
    }
    page.evaluate("state => bookStore.update('practice/round', state)", state)
    return on_show(page)[1]


def give(page, answer):
    page.get_by_label("Your answer").fill(answer)
    press(page, "Check")


def solve(page):
    problem = on_show(page)[1]
    if isinstance(problem, Calculation):
        return give(page, problem.solution)
    page.locator(f".practice input[value={problem.key.right}]").check()
    return press(page, "Check")


def feedback(page):
    return page.locator(".practice form .feedback")


def record(page, name):
    return page.evaluate("name => bookStore.get('practice/kind/' + name)", name)


def test_every_kind_links_to_its_section_and_every_chapter_to_its_practice(book):
    folder = book / "chapters"
    place = BeautifulSoup((book / f"{PAGE}.html").read_text("utf-8"), "html.parser").select_one(
        ".practice"
    )
    listed = json.loads(place["data-values"])["kinds"]
    assert [kind["name"] for kind in listed] == list(KINDS)
    for kind in listed:
        of_variants = {reading(KINDS[kind["name"]].make(seed))["link"] for seed in range(8)}
        for link in {kind["link"], *of_variants}:
            file, anchor = link.split("#")
            html = (folder / file).read_text("utf-8")
            assert re.search(f'<section [^>]*id="{anchor}"', html), link
            assert f"practice.html?chapter={int(file[:2])}" in html


def test_a_miss_is_named_and_survives_a_visit_to_the_section(visit):
    page = visit(PAGE, math=False)
    problem = set_problem(page, "logistic_probability")
    odds = problem.mistakes[1][0]
    give(page, f"{odds:.4f}")
    expect(feedback(page)).to_contain_text("Those are the odds")
    expect(page.locator(".practice-steps")).to_be_hidden()
    page.locator(".practice form a").click()
    page.wait_for_url("**/13-binary-outcomes.html#logistic-regression")
    page.go_back()
    expect(feedback(page)).to_contain_text("Those are the odds")
    give(page, f"{100 * problem.right:.1f}%".replace(".", ","))
    expect(feedback(page)).to_contain_text("Correct!")
    expect(page.locator(".practice-steps")).to_contain_text(f"Answer: {problem.solution}")
    press(page, "Next")
    expect(page.locator(".practice")).to_contain_text("0 of 1 right at the first attempt")


def test_a_miss_outlasts_its_round_and_links_to_the_section_of_its_own_variant(visit):
    name = "family_for_a_bounded_outcome"
    gamma = next(i for i, problem in enumerate(stored(name)) if "`gamma`" in problem.solution)
    page = visit(PAGE, math=False)
    set_problem(page, name, times=3)
    page.evaluate("([n, next]) => bookStore.update('practice/kind/' + n, { next })", [name, gamma])
    press(page, "Next")
    press(page, "Show the steps")
    expect(page.locator(".practice form a")).to_have_text("chapter 25, “Gamma regression”")
    press(page, "Next")
    solve(page)
    assert (record(page, name)["streak"], record(page, name)["due"]) == (0, 0)
    press(page, "Next")
    link = page.locator(".practice li a")
    expect(link).to_have_attribute("href", "25-positive-and-bounded.html#gamma-regression")


def test_a_chapters_link_starts_its_round_or_goes_on_with_it(visit):
    page = visit(PAGE, math=False)
    start(page, 1)
    link = f"{page.url}?chapter=25"
    page.goto(link)
    assert on_show(page)[0].chapter == 25
    press(page, "Next")
    page.goto(link)
    expect(page.locator(".practice h2")).to_have_text("Problem 2 of 10")
    start(page, 2)
    page.reload()
    assert on_show(page)[0].chapter == 2
    expect(page.locator(".practice select")).to_have_value("2")


def test_a_round_by_keyboard_on_a_phone_from_a_folder(visit):
    page = visit(PAGE, width=375, from_disk=True, query="?chapter=13", math=False)
    met = []
    for number in range(1, 11):
        expect(page.locator(".practice h2")).to_have_text(f"Problem {number} of 10")
        kind, problem = on_show(page)
        met.append((kind.chapter, repr(problem.question)))
        page.keyboard.press("Tab")
        if isinstance(problem, Calculation):
            page.keyboard.type(problem.solution)
        else:
            page.keyboard.press("Space")
            for _ in range("abcd".index(problem.key.right)):
                page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(feedback(page)).to_have_attribute("data-kind", "right")
        page.keyboard.press("Enter")
    expect(page.locator(".practice")).to_contain_text("10 of 10 right")
    assert len(set(met)) == 10 and {chapter for chapter, _ in met} == {13}
    assert record(page, "logistic_probability")["streak"] == 1  # one sitting counts once


def test_a_choice_is_made_by_its_text_and_judged_as_in_python(visit):
    page = visit(PAGE, math=False)
    problem = set_problem(page, "p_value_sentence")
    for letter in problem.lettered:
        page.locator(".practice fieldset").get_by_text(f"({letter}) ").click()
        press(page, "Check")
        message = judge(problem, letter).message.replace("`", "")
        expect(feedback(page)).to_have_text(message, ignore_case=True)


def test_only_a_real_attempt_counts_and_what_is_typed_stays_text(visit):
    page = visit(PAGE, math=False)
    problem = set_problem(page, "negative_binomial_sd")
    for typed in ("", "<b>bold</b>", f"{float(f'{problem.right:.1g}'):g}"):
        give(page, typed)
        expect(feedback(page)).not_to_be_empty()
        assert page.locator(".practice b").count() == 0
    assert "due" not in record(page, "negative_binomial_sd")
    press(page, "Show the steps")
    give(page, problem.solution)
    assert record(page, "negative_binomial_sd")["streak"] == 0


def test_what_was_missed_comes_first_and_what_was_right_waits_longer_each_time(visit):
    page = visit(PAGE, math=False)
    found = page.evaluate(
        """day => {
        const { kinds } = JSON.parse(document.querySelector(".practice").dataset.values);
        const [known, missed] = kinds;
        const realNow = Date.now;
        const waits = [];
        let now = realNow();
        Date.now = () => now;
        for (let i = 0; i < 6; i++) {
            practiceSchedule.note(known, true);
            const { due } = bookStore.get("practice/kind/" + known.name);
            waits.push(Math.ceil((due - now) / day));
            now = due;
        }
        const order = () => practiceSchedule.round(kinds, kinds.length);
        practiceSchedule.note(missed, false);
        now -= day;
        const early = order();
        now += 2 * day;
        const late = order();
        Date.now = realNow;
        const places = { early: early.indexOf(known), late: late.indexOf(known) };
        return { waits, missed: early.indexOf(missed), ...places };
    }""",
        DAY,
    )
    assert found == {
        "waits": [1, 3, 7, 14, 30, 30],
        "missed": 0,
        "early": len(KINDS) - 1,
        "late": 1,
    }


@pytest.mark.parametrize("chapter", [3, 18, 21])  # with four, two and three kinds
def test_a_round_a_day_for_a_month_repeats_no_problem(visit, chapter):
    page = visit(PAGE, math=False)
    met = page.evaluate(
        """([chapter, days]) => {
        const { kinds, round } = JSON.parse(document.querySelector(".practice").dataset.values);
        const own = kinds.filter((kind) => kind.chapter === chapter);
        practiceSchedule.note(own[0], false); // so that it comes as often as any kind can
        const all = Array.from({ length: days }, () => practiceSchedule.round(own, round)).flat();
        return all.map((kind) => [kind.name, practiceSchedule.takeVariant(kind)]);
    }""",
        [chapter, DAYS],
    )
    questions = {repr(variant_of(name, i).question) for name, i in met}
    assert len(questions) == len(met) == 310


def test_the_mix_holds_the_chapters_done_and_those_ticked(visit):
    page = visit(PAGE, math=False)
    press(page, "Ten mixed problems")
    expect(page.locator(".practice")).to_contain_text("No chapter is in the mix yet")
    page.evaluate(
        """() => {
        for (const exercise of bookProgress.pages().find(({ label }) => label === "2").exercises)
            bookStore.update(bookProgress.recordName(exercise), { verdict: { kind: "right" } });
    }"""
    )
    page.get_by_role("checkbox", name="14. Counts").check()
    page.reload()
    press(page, "Ten mixed problems")
    names = page.evaluate("bookStore.get('practice/round').names")
    assert len(names) == 10 and {KINDS[name].chapter for name in names} == {2, 14}


def test_two_tabs_share_one_round(visit):
    page = visit(PAGE, math=False)
    problem = set_problem(page, "residual")
    other = page.context.new_page()
    other.goto(page.url)
    give(other, problem.solution)
    expect(feedback(page)).to_contain_text("Correct!")
    other.close()


def test_damaged_records_do_no_harm(visit):
    page = visit(PAGE, math=False)
    page.evaluate(
        """() => {
        bookStore.update("practice/round", { names: ["gone"], marks: [], at: 0, variant: 0 });
        bookStore.update("practice/round", { names: 7, at: "x" });
        for (const name of ["log_likelihood", "residual_standard_error"])
            bookStore.update("practice/kind/" + name, { due: "soon", next: -2.5, streak: [] });
    }"""
    )
    start(page, 3)
    solve(page)
    expect(feedback(page)).to_contain_text("Correct!")


def test_with_no_room_to_save_it_works_and_says_so(visit):
    page = visit(PAGE, math=False)
    page.evaluate(FULL_STORAGE)
    start(page, 3)
    solve(page)
    expect(feedback(page)).to_contain_text("Correct!")
    expect(page.locator(".practice")).to_contain_text("does not let the book save")


def test_plots_and_printouts_are_sound_on_a_phone(visit):
    page = visit(PAGE, width=375)
    for name in ["trace_fault", "cell_mean", "wrong_about_aic", "reach_of_a_prior"]:
        set_problem(page, name)
        press(page, "Show the steps")
        assert_sound(page)
