"""The page says of an answer what `check` says."""

import json
import re
from itertools import combinations

import numpy as np
import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect

from glmlib.exercises import EXERCISES
from glmlib.exercises.checker.exercise import Verdict
from glmlib.exercises.checker.numbers import Number
from glmlib.exercises.checker.words import Choice
from tests.browser.building import cells_tagged
from tools.extension.answer_forms import number_form

CHAPTER = "chapters/02-least-squares"
IDS: dict[str, list[str]] = {}
for name, code in cells_tagged("answer"):
    IDS.setdefault(name, []).extend(re.findall(r'check\("(P?[\d.]+)"', code))

JUDGE = """(json) => {
    const [form, attempts] = JSON.parse(json);
    const judge = (text) =>
        (form.kind === "choice" ? form.verdicts[text] : bookNumbers.judge(text, form));
    return JSON.stringify(attempts.map(judge));
}"""
SUBMIT = """(form, attempts) => attempts.map((attempt) => {
    for (const input of form.querySelectorAll("input")) {
        if (input.type === "text") input.value = attempt;
        else input.checked = attempt.includes(input.value);
    }
    form.requestSubmit();
    const feedback = form.querySelector(".feedback");
    return [feedback.dataset.kind, feedback.textContent.replace(/ \\(Read as .*\\)$/, "")];
})"""


def attempts(answer):
    """Pairs of what is entered on the page and what would be passed to `check`."""
    if isinstance(answer, Choice):
        sizes = range(1, len(answer.letters) + 1) if len(answer.right) > 1 else [1]
        picks = ["".join(pick) for size in sizes for pick in combinations(answer.letters, size)]
        return [(pick, pick) for pick in picks]
    tried = []
    for values, margins, *_ in answer.targets:
        tried += [values + steps * margins for steps in (0, -0.99, 0.99, -1.01, 1.01, 30)]
        tried += [[float(f"{value:.{digits}g}") for value in values] for digits in range(1, 6)]
        tried += [np.r_[1e9, values[1:]], np.r_[float(f"{values[0]:.1g}"), values[1:]]]
        tried += [-values, 100 * values, values[::-1], [*values, 1], np.r_[values[:-1], 1e9]]
    lists = [[float(value) for value in values] for values in tried]
    pairs = [(", ".join(map(repr, values)), values) for values in lists]
    pairs += [(str(lists[0]), lists[0]), (f" {pairs[0][0].replace('-', '−')} ", lists[0])]
    return pairs + [(text, text) for text in ["twelve", "1.2.3", "exp(2)", "-", "<b>1"]]


def verdicts_of_check(exercise):
    """What to enter on the page, and what `check` says of the same answer."""
    pairs = attempts(exercise.answer)
    return {entered: exercise.judge(passed, exercise.version) for entered, passed in pairs}


@pytest.fixture(scope="module")
def articles(book):
    texts = {name: (book / f"{name}.html").read_text("utf-8") for name in IDS}
    only = SoupStrainer("article")
    return {
        name: BeautifulSoup(text, "html.parser", parse_only=only) for name, text in texts.items()
    }


def forms_in(article):
    return [json.loads(place["data-values"]) for place in article.select(".answer-form")]


@pytest.mark.parametrize("name", IDS)
def test_every_exercise_has_a_form_and_a_label_and_no_dead_cell(articles, name):
    article = articles[name]
    assert [form["id"] for form in forms_in(article)] == IDS[name]
    assert len(article.select(".study-needs")) == len(IDS[name])
    text = article.get_text()
    for dead in [
        "answer = ...",
        "answer = [...",
        'answer = "',
        'check("',
        "in quotes",
        "not attempted",
    ]:
        assert dead not in text


def test_page_and_python_agree_on_every_number_and_choice(visit, articles):
    page = visit(CHAPTER, math=False)  # one page judges for all, since loading each is slow
    forms = [form for article in articles.values() for form in forms_in(article)]
    for form in forms:
        exercise = EXERCISES[form["id"]]
        if isinstance(exercise.answer, Number | Choice):
            expected = verdicts_of_check(exercise)
            found = json.loads(page.evaluate(JUDGE, json.dumps([form, list(expected)])))
            verdicts = [Verdict(verdict["kind"], verdict["message"]) for verdict in found]
            assert dict(zip(expected, verdicts, strict=True)) == expected, exercise.id


def test_a_form_shows_the_verdict_of_check(visit):
    page = visit(CHAPTER, from_disk=True, math=False)
    for exercise in map(EXERCISES.get, ["2.1", "2.2", "2.4", "2.6"]):
        expected = verdicts_of_check(exercise)
        form = page.locator(f"form[data-exercise='{exercise.id}']")
        assert form.evaluate(SUBMIT, list(expected)) == [
            [verdict.kind, f"Exercise {exercise.id}: {verdict.message}".replace("`", "")]
            for verdict in expected.values()
        ]


def test_answering_by_keyboard_and_by_touch(visit):
    page = visit(CHAPTER, width=375, has_touch=True)
    form = page.locator("form[data-exercise='2.1']")
    form.get_by_label("Your answer").press("Enter")
    expect(form.locator(".feedback")).to_contain_text("not attempted")
    page.keyboard.type(f"{EXERCISES['2.1'].answer.right():.2f}")
    expect(form.locator(".feedback")).to_be_empty()  # the old verdict is not for this answer
    page.keyboard.press("Enter")
    expect(form.locator(".feedback")).to_have_text("Exercise 2.1: correct!")

    form = page.locator("form[data-exercise='2.4']")
    for letter in EXERCISES["2.4"].answer.right:
        form.locator("p", has_text=f"({letter})").tap()  # the option's own words
    form.get_by_role("button", name="Check").tap()
    expect(form.get_by_role("status")).to_have_text("Exercise 2.4: correct!")


def test_a_choice_by_keyboard(visit):
    page = visit(CHAPTER, math=False)
    form = page.locator("form[data-exercise='2.2']")
    form.get_by_role("radio").first.focus()
    key = EXERCISES["2.2"].answer
    for press in ["Space", *["ArrowDown"] * key.letters.index(key.right), "Tab", "Enter"]:
        page.keyboard.press(press)
    expect(form.get_by_role("status")).to_have_text("Exercise 2.2: correct!")


# What is typed, what is right, and how it must be read.
TYPED = [
    *[(text, [0.35], [0.5]) for text in ["50%", "50 %", "50 per cent", "1/2", "0,5", ".5", "0.5."]],
    ("34.6%", [0.35], [0.346]),
    ("34.6%", [35], [34.6]),
    *[(text, [-4], [-3.96]) for text in ["–3.96", "−3.96", "- 3.96", "minus 3.96", "-3,96"]],
    *[(text, [18], [18.2]) for text in ["18.2 mph", "18.2km/h", "about 18.2", "18.2 m²", "£18.2"]],
    *[(text, [0.05], [0.053]) for text in ["p = .053", "R² = 0.053", "t(24)=.053", "b_1: .053"]],
    *[
        (text, [6e-5], [6.3e-5])
        for text in ["6.3×10^-5", "6.3 x 10⁻⁵", "6.3*10**-5", "6.3E-05", "6.3·10^(−5)"]
    ],
    ("10^-5", [6e-5], [1e-5]),
    *[
        (text, [39, 91], [38.7, 91.3])
        for text in [
            "38.7 to 91.3",
            "38.7–91.3",
            "38.7 - 91.3 feet",
            "38,7; 91,3",
            "38,7, 91,3",
            "38.7,91.3",
            "95% CI [38.7, 91.3]",
            "from 38.7 ft to 91.3 ft",
            "(np.float64(38.7), np.float64(91.3))",
            "array([38.7, 91.3], dtype=float32)",
        ]
    ],
    *[(text, [-1, -1], [-1.2, -0.5]) for text in ["-1.2 -0.5", "−1.2–−0.5", "-1.2 to -0.5"]],
    ("53,7", [53, 7], [53, 7]),
    ("3,429", [3400], [3429]),
    ("3,429", [3.4], [3.429]),
    ("0,346", [340], [0.346]),
    *[
        (text, [1], None)
        for text in ["sqrt(2)", "25-28.96", "2*3", "p < .05", "1/0", "1.2.3", "0x10", "2^3", "e"]
    ],
    ("1.2.3", [1, 1], None),
    *[(text, [4], [-3.96]) for text in ["negative 3.96", "Minus 3.96", "NEGATIVE 3.96", "－3.96"]],
    *[(text, [-4], [3.96]) for text in ["plus 3.96", "+3.96", "3.96 murders per year"]],
    ("-3.96 murders per million inhabitants", [4], [-3.96]),
    ("minus 1.2 minus 0.5", [-1, 1], [-1.2, -0.5]),
    ("1.2 ± 0.5", [1, 1], [1.2, 0.5]),
    ("5 Percent", [0.05], [0.05]),
    *[
        (text, [4], None)
        for text in [
            *[
                "3.96-",
                "±3.96",
                "neg 3.96",
                "not 3.96",
                "less than 3.96",
                "3.96 below",
                "3.96 fewer",
            ],
            *["3.96 million", "3.96k", "3.96 squared", "log 3.96", "half of 3.96", "minus -3.96"],
        ]
    ],
]
EASY_AND_HARD = Number(lambda: [531, 682], names=["easy", "hard difficult"])
NAMED = {
    "right": [
        *["easy = 531, hard = 682", "hard = 682, easy = 531", "Hard: 682 ms; Easy: 531 ms"],
        *["682 (hard), 531 (easy)", "682 ms for hard trials and 531 ms for easy trials"],
        *["{'hard': 682, 'easy': 531}", "median_difficult=682 median_easy=531", "easy = 531, 682"],
    ],
    "mistake": ["hard = 531, easy = 682", "531 for hard, 682 for easy", "easy 682 hard 531"],
    "unreadable": ["h = 531, e = 682", "hard = 531, 682", "531, easy = 682", "easy 531, easy 682"],
}


def test_named_numbers_count_by_their_names(visit):
    page = visit(CHAPTER, math=False)

    def kinds(key, texts):
        job = json.dumps([number_form(key), texts], default=np.ndarray.tolist)
        return [verdict["kind"] for verdict in json.loads(page.evaluate(JUDGE, job))]

    for kind, texts in NAMED.items():
        assert kinds(EASY_AND_HARD, texts) == [kind] * len(texts)
    assert kinds(Number(lambda: [531, 682]), ["hard = 531, easy = 682"]) == ["unreadable"]
    for key in (exercise.answer for exercise in EXERCISES.values()):
        if isinstance(key, Number) and key.names:
            values, _, _, names = key.targets[0]
            named = {words[0]: value for words, value in zip(names, values, strict=True)}
            backwards = dict(reversed(named.items()))
            assert kinds(key, [", ".join(f"{n} = {v}" for n, v in backwards.items())]) == ["right"]
            assert key.judge(backwards)


def test_numbers_are_read_as_people_type_them(visit):
    page = visit(CHAPTER, math=False)
    found = page.evaluate("all => all.map(([text, right]) => bookNumbers.read(text, right))", TYPED)
    assert [(*case[:2], values) for case, values in zip(TYPED, found, strict=True)] == TYPED
    form = page.locator("form[data-exercise='2.1']")
    form.get_by_label("Your answer").fill("–3,96 murders")
    page.keyboard.press("Enter")
    expect(form.locator(".feedback")).to_have_text("Exercise 2.1: correct! (Read as -3.96.)")


def test_a_written_answer_gets_its_points_and_stays_text(visit):
    page = visit("chapters/01-models", width=375, math=False)
    form = page.locator("form[data-exercise='1.3']")
    form.get_by_role("textbox").fill("Too short.")
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text("a few sentences")
    expect(form.get_by_role("checkbox")).to_have_count(0)

    text = "It is <b>not</b> the chance of guessing. </textarea><img src=x> `She` needs a prior."
    form.get_by_role("textbox").fill(text)
    for press in ["Tab", "Enter", "Tab", "Space"]:
        page.keyboard.press(press)
    page.reload()
    expect(form.get_by_role("textbox")).to_have_value(text)
    expect(form.get_by_role("checkbox")).to_have_count(len(EXERCISES["1.3"].answer.points))
    expect(form.get_by_role("checkbox").first).to_be_checked()
    expect(form.locator("b, img")).to_have_count(0)

    expect(page.locator(".bd-toc-nav .study-done")).to_have_count(1)
    form.get_by_role("textbox").fill("")
    expect(page.locator(".bd-toc-nav .study-done")).to_have_count(0)
    expect(form.get_by_role("checkbox")).to_have_count(0)
