"""A learner who has read nothing does no better at the choices than chance, and no worse.

An option that is seldom right is a clue too. A blind guess fails if luck gives so high a score, or
so low a one, less than one time in 25. With many guesses and parts, luck alone will often trip one,
but a learner can use a pattern however it arose. Reword an option, or move a new answer.
"""

import re
from collections import Counter
from typing import NamedTuple

import pytest
import yaml
from scipy import stats

from glmlib.exercises import EXERCISES
from glmlib.exercises.checker.words import Choice
from tools.notebooks.exercises import sections
from tools.notebooks.twins import read_source
from tools.pages import ROOT, lessons

TAIL = 0.04
OPTION = re.compile(r"^- \*\*\(([a-z])\)\*\* (.*(?:\n  .*)*)", re.MULTILINE)


class Question(NamedTuple):
    right: str
    lengths: dict[str, int]  # of each option, by its letter

    @property
    def longest_first(self):
        return sorted(self.lengths, key=self.lengths.get, reverse=True)


# Each blind guess, as the letters of a question that it bets on.
GUESSES = {
    "(a)": lambda question: "a",
    "(b)": lambda question: "b",
    "(c)": lambda question: "c",
    "(d)": lambda question: "d",
    "(b) or (d)": lambda question: "bd",
    "the longest": lambda question: question.longest_first[0],
    "the second longest": lambda question: question.longest_first[1],
    "the shortest": lambda question: question.longest_first[-1],
}


def questions(pages):
    found = []
    for page in pages:
        for name, task in sections(read_source(page)).items():
            key = EXERCISES[name].answer
            if isinstance(key, Choice):
                options = OPTION.findall(task.opening)
                lengths = {letter: len(" ".join(text.split())) for letter, text in options}
                found.append(Question(key.right, lengths))
    return found


def pages_of_each_part():
    parts = {"the whole book": lessons()}
    for part in yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))["parts"]:
        listed = [(ROOT / entry["file"]).with_suffix(".md") for entry in part["chapters"]]
        parts[part["caption"]] = [page for page in listed if page in parts["the whole book"]]
    return {caption: pages for caption, pages in parts.items() if pages}


PARTS = pages_of_each_part()


def clues(asked):
    """The guesses that do too well or too badly on the questions with one right option."""
    asked = [question for question in asked if len(question.right) == 1]
    if not asked:
        return {}
    found = {}
    for name, guess in GUESSES.items():
        hits = sum(question.right in guess(question) for question in asked)
        chances = [len(set(guess(q)) & set(q.lengths)) / len(q.lengths) for q in asked]
        as_few = stats.poisson_binom.cdf(hits, chances)
        as_many = stats.poisson_binom.sf(hits - 1, chances)
        # Authors who know that the longest option is suspect tend never to make it right.
        never = name == "the longest" and hits == 0 and sum(chances) >= 2
        if min(as_few, as_many) < TAIL or never:
            found[name] = f"right in {hits} of {len(asked)}, where luck gives {sum(chances):.1f}"
    return found


@pytest.mark.parametrize("part", PARTS)
def test_neither_letter_nor_length_gives_the_right_option_away(part):
    assert clues(questions(PARTS[part])) == {}


def test_no_one_set_of_letters_answers_most_choices_with_several_right_options():
    answers = Counter(q.right for q in questions(lessons()) if len(q.right) > 1)
    assert max(answers.values()) <= answers.total() / 2, answers


def invented(letters, places):
    """Questions with these right letters, each at its place in the order of length."""
    asked = []
    for right, place in zip(letters, places, strict=True):
        order = [letter for letter in "abcd" if letter != right]
        order.insert(place, right)
        asked.append(Question(right, dict(zip(order, [60, 50, 40, 30], strict=True))))
    return asked


@pytest.mark.parametrize(
    ("letters", "places", "expected"),
    [
        ("abcdabcda", [0, 1, 2, 3, 1, 2, 3, 0, 2], set()),
        ("aaaabbcdd", [0, 0, 0, 0, 1, 2, 2, 3, 3], set()),
        ("bdbdb", [0, 1, 2, 3, 0], {"(b) or (d)"}),
        ("abcdabcda", [1, 1, 2, 3, 1, 2, 3, 3, 2], {"the longest"}),
        ("abcdabcda", [0, 0, 0, 0, 0, 0, 1, 2, 3], {"the longest"}),
        ("bcdc" * 2 + "bdbd", [0, 1, 2, 3] * 3, {"(a)"}),
    ],
)
def test_a_pattern_is_found_and_ordinary_unevenness_is_not(letters, places, expected):
    assert set(clues(invented(letters, places))) == expected
