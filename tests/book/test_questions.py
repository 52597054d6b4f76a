"""A blind guess does no better at the quick questions and the mock exam than chance, and no worse.

There are six guesses, and each can fail in two directions. So a set of questions whose right
options were placed by lot fails at most 12 * TAIL of the time, which is about once in 40.
"""

import pytest
from scipy import stats

from tools.notebooks.questions import Question, questions
from tools.notebooks.twins import read_source
from tools.pages import lessons, sources

TAIL = 0.002


def by_length(pick):
    """Bets on the options of the greatest or the least length, which may be several."""

    def guess(options):
        length = pick(map(len, options.values()))
        return [letter for letter, words in options.items() if len(words) == length]

    return guess


GUESSES = {f"({letter})": lambda options, letter=letter: [letter] for letter in "abcd"}
GUESSES |= {"the longest": by_length(max), "the shortest": by_length(min)}


def clues(asked):
    if not asked:
        return {}
    found = {}
    for name, guess in GUESSES.items():
        bets = [set(guess(question.options)) & set(question.options) for question in asked]
        hits = sum(question.right in bet for question, bet in zip(asked, bets, strict=True))
        chances = [len(bet) / len(q.options) for q, bet in zip(asked, bets, strict=True)]
        luck = stats.poisson_binom(chances)
        if min(luck.cdf(hits), luck.sf(hits - 1)) < TAIL:
            found[name] = f"right in {hits} of {len(asked)}, where luck gives {sum(chances):.1f}"
    return found


@pytest.fixture(scope="module")
def asked():
    return [question for page in sources() for question in questions(read_source(page))]


@pytest.mark.parametrize("in_exam", [False, True], ids=["quick questions", "mock exam"])
def test_neither_letter_nor_length_gives_the_right_option_away(asked, in_exam):
    assert clues([question for question in asked if question.in_exam == in_exam]) == {}


def invented(letters, places):
    """Questions with these right letters, each at its place in the order of length."""
    made = []
    for right, place in zip(letters, places, strict=True):
        order = [letter for letter in "abc" if letter != right]
        order.insert(place, right)
        made.append(Question(dict(zip(order, ["xxx", "xx", "x"], strict=True)), right, False))
    return made


@pytest.mark.parametrize(
    ("letters", "places", "expected"),
    [
        ("abc" * 12, [0, 1, 2] * 12, set()),
        ("aabbbc" * 6, [0, 0, 0, 1, 1, 2] * 6, set()),
        ("abbbbc" * 6, [0, 1, 2] * 12, {"(b)"}),
        ("abc" * 12, [0, 0, 0, 0, 1, 2] * 6, {"the longest"}),
        ("abc" * 12, [1, 2] * 18, {"the longest"}),
    ],
)
def test_a_pattern_is_found_and_ordinary_unevenness_is_not(letters, places, expected):
    assert set(clues(invented(letters, places))) == expected


@pytest.mark.parametrize("chapter", lessons()[:14], ids=lambda path: path.name)
def test_each_early_chapter_asks_two_or_three(chapter):
    assert 2 <= len(list(questions(read_source(chapter)))) <= 3
