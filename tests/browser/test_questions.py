"""Quick questions, the mock exam, and the lecture's sheet on paper."""

import re

from playwright.sync_api import expect

from tools.notebooks.questions import questions
from tools.notebooks.twins import read_source
from tools.pages import CHAPTERS

EVENING = "chapters/evening"
EXAM = [asked for asked in questions(read_source(CHAPTERS / "evening.md")) if asked.in_exam]


def answer(question, letter):
    question.locator(f"input[value={letter}]").check()
    question.get_by_role("button", name="Check").click()


def test_a_quick_question_is_answered_by_keyboard_and_explains_only_the_choice(visit):
    page = visit(EVENING, math=False)
    question = page.locator(".question:not(.exam-question)").first
    feedback = question.get_by_role("status")
    expect(question.get_by_role("group", name="You delete")).to_be_visible()
    question.get_by_role("button", name="Check").click()
    expect(feedback).to_have_text("Choose an option first.")

    question.get_by_role("radio").first.focus()
    for key in ["Space", "Enter"]:
        page.keyboard.press(key)
    expect(feedback).to_contain_text("Not (a). Look at the block")
    expect(question).not_to_contain_text("is right")

    for key in ["ArrowDown", "ArrowDown"]:
        page.keyboard.press(key)
    expect(feedback).to_be_empty()
    page.keyboard.press("Enter")
    expect(feedback).to_contain_text("(c) is right. The term holds no parameter")


def test_the_exam_counts_first_answers_and_sends_each_miss_to_its_section(visit):
    page = visit(EVENING, width=375, math=False)
    asked, result = page.locator(".exam-question"), page.locator(".exam-result")
    answer(asked.first, "a")
    expect(asked.first).to_contain_text("0 of 1 right at the first try, and 15 to go")
    for i, question in enumerate(EXAM[:-1]):
        answer(asked.nth(i), question.right)
    answer(asked.last, "a")

    page.reload()
    expect(result).to_contain_text("Your score: 14 of 16 right")
    expect(result.get_by_role("listitem")).to_have_text(
        [
            "Question 1: revise Likelihood, prior and posterior.",
            "Question 16: revise The t-test as a GLM.",
        ]
    )
    result.get_by_role("link", name="The t-test as a GLM").click()
    expect(page.locator("#the-t-test-as-a-glm h2")).to_be_in_viewport()

    page.once("dialog", lambda dialog: dialog.accept())
    result.get_by_role("button", name="Start again").click()
    expect(page.locator(".exam-question input:checked")).to_have_count(0)
    answer(asked.first, EXAM[0].right)
    expect(result).to_contain_text("1 of 1 right")


def test_on_paper_the_answers_come_at_the_end(visit):
    page = visit(EVENING, math=False)
    question = page.locator(".exam-question").first
    answer(question, EXAM[0].right)
    expect(page.locator(".question-answers")).to_be_hidden()
    page.emulate_media(media="print")
    beside, at_the_end = question.inner_text(), page.locator(".question-answers").inner_text()
    page.emulate_media(media="null")
    assert "right" not in beside
    assert re.search(r"Question 1\.\s+\(c\) is right", at_the_end)


def test_without_scripts_a_question_has_its_options_and_a_folded_answer(visit):
    question = visit(EVENING, java_script_enabled=False).locator(".exam-question").first
    expect(question.get_by_role("listitem")).to_have_count(4)
    expect(question.get_by_text("is right")).to_be_hidden()
    question.get_by_text("Answer", exact=True).click()
    expect(question.get_by_text("is right")).to_be_visible()


def test_the_sheet_prints_on_one_page(visit):
    page = visit(EVENING)
    page.evaluate("() => { window.print = () => {} }")
    for paper in ["A4", "Letter"]:
        page.get_by_role("button", name="Print this sheet").click()
        margins = dict.fromkeys(["top", "right", "bottom", "left"], "15mm")
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, margin=margins))) == 1
        expect(page.locator(".sheet-alone")).to_have_count(0)
