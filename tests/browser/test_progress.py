"""The book remembers what a learner has done."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from glmlib.exercises import EXERCISES, of_chapter

CHAPTER, WELCOME = "chapters/02-least-squares", "chapters/welcome"
VERSION_1 = Path(__file__).with_name("progress-version-1.json")
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied.", "SecurityError"); }
})"""
FULL_STORAGE = """() => {
    Storage.prototype.setItem = () => { throw new DOMException("Full.", "QuotaExceededError"); };
}"""


def form(page, exercise_id):
    return page.locator(f"form[data-exercise='{exercise_id}']")


def answer(page, exercise_id, text):
    form(page, exercise_id).get_by_label("Your answer").fill(text)
    page.keyboard.press("Enter")


def first_hint(page, exercise_id):
    section = form(page, exercise_id).locator("xpath=ancestor::section[1]")
    return section.locator("details", has_text="Hint 1")


def import_text(page, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import").press("Enter")
    chooser.value.set_files({"name": "a.json", "mimeType": "text/plain", "buffer": text.encode()})


@pytest.mark.parametrize("from_disk", [False, True], ids=["over HTTP", "from a folder"])
def test_answers_and_hints_survive_a_reload_and_a_solution(visit, from_disk):
    page = visit(CHAPTER, width=375, from_disk=from_disk, math=False)
    first_hint(page, "2.1").locator("summary").press("Enter")
    answer(page, "2.1", "-3.96")
    form(page, "2.4").get_by_role("checkbox").first.check()
    form(page, "2.3").get_by_role("textbox").fill("def unfinished(")

    def assert_remembered():
        expect(form(page, "2.1").get_by_label("Your answer")).to_have_value("-3.96")
        expect(form(page, "2.1").locator(".feedback")).to_contain_text("correct!")
        expect(first_hint(page, "2.1")).to_have_attribute("open", "")
        expect(first_hint(page, "2.2")).not_to_have_attribute("open", "")
        expect(form(page, "2.4").get_by_role("checkbox").first).to_be_checked()
        expect(form(page, "2.3").get_by_role("textbox")).to_have_value("def unfinished(")

    page.reload()
    assert_remembered()
    page.get_by_text("Worked solution to 2.1").click()
    page.wait_for_url("**/solutions/*")
    page.go_back()
    assert_remembered()
    page.go_forward()
    page.get_by_text("Back to exercise 2.1").click()
    page.wait_for_url(f"**/{CHAPTER}.html#exercise-2-1-*")
    assert_remembered()
    expect(page.locator(".study-progress")).to_contain_text(f"1 of {len(EXERCISES)} exercises done")
    assert ("from a folder" in page.locator(".study-progress").inner_text()) == from_disk


def test_two_tabs_keep_each_others_work(visit):
    one = visit(CHAPTER, math=False)
    with one.context.new_page() as other:
        other.goto(one.url)
        answer(one, "2.1", "-3.96")
        expect(form(other, "2.1").locator(".feedback")).to_contain_text("correct!")
        first_hint(other, "2.1").locator("summary").click()
        answer(other, "2.6", "1, 2")
        expect(first_hint(one, "2.1")).to_have_attribute("open", "")
    one.reload()
    expect(form(one, "2.1").locator(".feedback")).to_contain_text("correct!")
    expect(form(one, "2.6").get_by_label("Your answer")).to_have_value("1, 2")


def test_the_contents_show_what_is_done_and_the_welcome_page_where_to_go_on(visit):
    page = visit(WELCOME, math=False)
    expect(page.locator(".study-progress")).to_contain_text("Start with")
    page = visit(CHAPTER, math=False)
    answer(page, "2.1", "-3.96")
    answer(page, "2.6", "1, 2")
    form(page, "2.5").get_by_role("checkbox").press("Space")
    expect(page.locator(".bd-toc-nav .study-done")).to_have_count(2)
    page = visit("chapters/03-maximum-likelihood", math=False)  # only to look something up
    expect(page.locator(".study-progress")).to_contain_text("Go on with exercise 2.2")
    question = page.locator("form.study-box:not([data-exercise])").first
    question.get_by_role("radio").first.check()
    question.get_by_role("button").click()
    expect(page.locator(".study-progress")).to_contain_text("Go on with Maximum likelihood")
    page.evaluate("bookStore.update('exercise/2.1/1', { scratch: '25 - 29' })")
    page = visit(WELCOME, math=False)
    mark = page.locator(".bd-sidebar-primary a", has_text="Least squares").locator(".study-mark")
    expect(mark).to_have_text(f"2/{len(of_chapter(2))}")
    page.locator(".study-progress").get_by_role("link", name="exercise 2.2").click()
    page.wait_for_url(f"**/{CHAPTER}.html#exercise-2-2-*")


def test_a_file_of_version_1_is_read_and_a_changed_task_is_not_done(visit):
    page = visit(CHAPTER, width=375, math=False)
    import_text(page, VERSION_1.read_text("utf-8"))
    expect(page.locator(".study-progress")).to_contain_text("3 of")
    expect(form(page, "2.1").locator(".feedback")).to_contain_text("correct!")
    expect(form(page, "2.5").get_by_role("checkbox")).to_be_checked()
    assert EXERCISES["2.6"].version > 1
    expect(form(page, "2.6").locator(".feedback")).to_be_empty()
    expect(form(page, "2.6").get_by_label("Your answer")).to_have_value("")
    expect(form(page, "2.6")).to_contain_text("has changed since you answered: <b>2.61</b>")


def test_a_verdict_follows_a_key_that_has_been_mended(visit):
    page = visit(CHAPTER, math=False)
    stale = {"answer": "7", "verdict": {"kind": "right", "message": "correct!"}}
    page.evaluate("record => bookStore.update('exercise/2.1/1', record)", stale)
    page.reload()
    expect(form(page, "2.1").locator(".feedback")).to_contain_text("not yet")
    expect(page.locator(".study-progress")).to_contain_text("0 of")


def test_export_reset_and_import(visit):
    page = visit(CHAPTER, math=False)
    box = form(page, "2.1").get_by_label("Your answer")
    answer(page, "2.1", "-3.96")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").press("Enter")
    exported = download.value.path().read_text("utf-8")

    page.evaluate("localStorage.setItem('another site', 'kept')")
    for reply, left in [("dismiss", "-3.96"), ("accept", "")]:
        page.once("dialog", lambda dialog, *, reply=reply: getattr(dialog, reply)())
        page.locator(".study-progress").get_by_role("button", name="Reset").click()
        expect(box).to_have_value(left)
    assert page.evaluate("localStorage.getItem('another site')") == "kept"

    import_text(page, exported)
    expect(box).to_have_value("-3.96")
    import_text(page, exported)
    expect(page.locator(".study-progress .feedback")).to_contain_text("adds nothing")
    answer(page, "2.1", "<b>5</b>")
    import_text(page, exported)
    expect(box).to_have_value("-3.96")
    page.get_by_text("Other versions of your answers").click()
    expect(page.locator(".study-aside pre")).to_have_text("<b>5</b>")


RIGHT, WRONG = {"kind": "right", "message": "correct!"}, {"kind": "wrong", "message": "not yet."}
SOLVED = {"answer": "-3.96", "verdict": RIGHT}
ROUND = {"names": ["a", "b"], "marks": [True], "at": 1}
# A record's name, an older and a newer record, and what must be left of the two.
MEETINGS = [
    ("exercise/a/1", SOLVED, {"hint1": True}, SOLVED | {"hint1": True}),
    ("exercise/a/1", SOLVED, {"answer": "", "verdict": None}, SOLVED),
    ("exercise/a/1", SOLVED, {"answer": "3", "verdict": WRONG}, SOLVED | {"setAside": ["3"]}),
    ("exercise/a/1", {"answer": "3", "verdict": WRONG}, {"answer": "4"}, {"verdict": None}),
    (
        "exercise/a/1",
        {"answer": "notes"},
        {"verdict": RIGHT},
        {"answer": "notes", "verdict": RIGHT},
    ),
    ("exercise/a/1", {"answer": "A"}, {"answer": "B"}, {"answer": "B", "setAside": ["A"]}),
    ("exercise/a/1", {"scratch": "x"}, {"scratch": "y"}, {"scratch": "y", "setAside": ["x"]}),
    ("exercise/a/1", {"scratch": "x"}, SOLVED | {"scratch": ""}, SOLVED | {"scratch": "x"}),
    ("exercise/a/1", {"answer": "A", "ticks": ["p"]}, {"answer": "A"}, {"ticks": ["p"]}),
    ("practice/kind/a", {"streak": 3, "due": 9}, {"next": 4}, {"streak": 3, "due": 9, "next": 4}),
    ("practice/kind/a", {"streak": 3, "due": 9}, {"streak": 1, "due": 5}, {"streak": 3, "due": 9}),
    ("practice/kind/a", {"streak": 3, "due": 9}, {"streak": 0, "due": 0}, {"streak": 0, "due": 0}),
    ("practice/round", ROUND, {"names": ["c"], "marks": [], "at": 0}, ROUND),
    ("practice/mix", {"2": True}, {"3": True}, {"2": True, "3": True}),
    ("question/a", {"answer": "a", "first": "a"}, {"answer": "b"}, {"answer": "a", "first": "a"}),
]
IMPORT_BOTH = """([name, ...records]) => {
    bookStore.reset();
    for (const record of records) {
        const file = { format: "glm-book-progress", version: 1, records: { [name]: record } };
        bookStore.importText(JSON.stringify(file));
    }
    return [bookStore.get(name), bookStore.importText(bookStore.exportText())];
}"""


def test_an_import_loses_no_work_whichever_comes_first(visit):
    page = visit(WELCOME, math=False)
    for name, older, newer, expected in MEETINGS:
        records = [older | {"time": 1000}, newer | {"time": 2000}]
        for order in (records, records[::-1]):
            found, added_by_its_own_export = page.evaluate(IMPORT_BOTH, [name, *order])
            assert {field: found.get(field) for field in expected} == expected, order
            assert added_by_its_own_export == 0


def test_a_tab_that_writes_too_early_erases_nothing(visit):
    one = visit(CHAPTER, math=False)
    with one.context.new_page() as other:
        other.goto(one.url)
        answer(one, "2.1", "-3.96")
        expect(form(other, "2.1").locator(".feedback")).to_contain_text("correct!")
        other.evaluate(
            """localStorage["glm-book-progress/1/exercise/2.1/1"] =
                JSON.stringify({ hint1: true, time: Date.now() })"""
        )
        expect(first_hint(one, "2.1")).to_have_attribute("open", "")
        one.reload()
        expect(form(one, "2.1").locator(".feedback")).to_contain_text("correct!")


def test_work_is_protected_and_an_export_is_suggested(visit):
    page = visit(CHAPTER, math=False)
    page.evaluate("""() => {
        localStorage.clear();
        window.asked = 0;
        navigator.storage.persist = async () => ++window.asked;
    }""")
    reminder = page.locator(".study-reminder")
    first_hint(page, "2.1").locator("summary").click()
    expect(reminder).to_be_empty()
    assert page.evaluate("asked") == 0
    answer(page, "2.1", "-3.96")
    answer(page, "2.6", "1, 2")
    assert page.evaluate("asked") == 1
    expect(reminder).to_contain_text("not yet exported your work on 2 tasks")
    page = visit("chapters/practice", math=False)
    with page.expect_download():
        page.get_by_role("button", name="Export").click()
    expect(reminder).to_be_hidden()
    page = visit(CHAPTER, math=False)
    expect(reminder).to_be_empty()
    answer(page, "2.6", "1, 3")
    expect(reminder).to_contain_text("on one task")


def test_a_wrong_or_damaged_file_does_no_harm(visit):
    page = visit(CHAPTER, math=False)
    answer(page, "2.1", "-3.96")
    ours = {"format": "glm-book-progress", "version": 1}
    odd = {"answer": [1], "verdict": 7, "ticks": 3, "scratch": {}, "hint1": "yes"}
    damaged = {f"exercise/{key.id}/{key.version}": odd for key in list(of_chapter(2).values())[1:]}
    for text, outcome in [
        ("speed,distance", "not a file that this book"),
        (json.dumps(ours | {"version": 2, "records": {}}), "newer edition"),
        (json.dumps(ours | {"records": {"exercise/2.1/1": None}}), "not a file that this book"),
        (json.dumps(ours | {"records": damaged}), "Imported"),
    ]:
        import_text(page, text)
        expect(page.locator(".study-progress .feedback")).to_contain_text(outcome)
    page.reload()
    expect(page.locator(".study-progress")).to_contain_text("1 of")


@pytest.mark.parametrize("storage", ["off", "full"])
def test_without_storage_the_page_works_and_says_so(visit, storage):
    if storage == "off":
        page = visit(CHAPTER, math=False, first_script=NO_STORAGE)
    else:
        page = visit(CHAPTER, math=False)
        page.evaluate(FULL_STORAGE)
    answer(page, "2.1", "-3.96")
    expect(form(page, "2.1").locator(".feedback")).to_contain_text("correct!")
    expect(form(page, "2.1")).to_contain_text("does not let the book save")
