"""Every kind of problem: its answer, its feedback, its options and its link."""

import inspect
import pkgutil
import re
from collections import Counter
from functools import cache
from importlib import import_module

import numpy as np
import pytest
from scipy import stats

from glmlib.exercises.problems.blocks import Plot, typeset
from glmlib.exercises.problems.kinds import all_kinds
from glmlib.exercises.problems.problem import (
    WHICH_IS_WRONG,
    Calculation,
    judge,
    question_html,
    question_text,
    steps_html,
)
from tests.exercises import practice
from tests.exercises.practice.reading import Printed, numbers_in
from tools.extension.practice import RELEASED, variants
from tools.pages import CHAPTERS, label, lessons

KINDS = {kind.name: kind for kind in all_kinds()}
CALCULATIONS = [name for name, kind in KINDS.items() if isinstance(kind.make(0), Calculation)]
SELECTIONS = [name for name in KINDS if name not in CALCULATIONS]
WRONG_SENTENCES = [name for name in SELECTIONS if WHICH_IS_WRONG in KINDS[name].make(0).question]


@cache
def made(name, seed):
    return KINDS[name].make(seed)


def problems(name, count):
    return [made(name, seed) for seed in range(count)]


def second_route(name):
    """The function that has the kind's name, in whichever module of this folder defines it."""
    modules = [
        import_module(f"{practice.__name__}.{module.name}")
        for module in pkgutil.iter_modules(practice.__path__)
    ]
    found = {vars(module)[name] for module in modules if inspect.isfunction(vars(module).get(name))}
    assert len(found) == 1, f"Write one function {name} in a module of tests/exercises/practice."
    return found.pop()


def test_every_chapter_has_several_kinds_with_names_of_their_own():
    assert len(KINDS) == len(all_kinds()) >= 60
    per_chapter = Counter(kind.chapter for kind in all_kinds())
    chapters = [int(label(page)) for page in lessons() if label(page).isdigit()]
    assert [chapter for chapter in chapters if per_chapter[chapter] < 2] == []


@pytest.mark.parametrize("chapter", [chapter for chapter in range(1, 18) if chapter != 15])
def test_the_lectures_chapters_have_four_kinds_with_something_to_read_and_a_wrong_sentence(chapter):
    names = [name for name, kind in KINDS.items() if kind.chapter == chapter]
    spotting = set(names) & set(WRONG_SENTENCES)
    others = [block for name in set(names) - spotting for block in made(name, 0).question]
    assert len(names) >= 4 and spotting
    assert any(not isinstance(block, str) for block in others)


def test_a_stored_round_finds_the_problem_that_it_had():
    assert RELEASED.keys() <= KINDS.keys()
    stored = variants(KINDS["residual"])
    assert "`light` = 10 and `height` = 72" in question_text(stored[500_000 % len(stored)])


def test_a_variant_is_sent_to_the_section_on_its_own_answer():
    places = {
        problem.lettered[problem.key.right]: problem.place
        for problem in problems("family_for_a_bounded_outcome", 25)
    }
    assert places == {
        "`gamma`": "chapter 25, “Gamma regression”",
        "`beta`": "chapter 25, “Beta regression for proportions”",
        "`beta_binomial`": "chapter 25, “The beta-binomial model”",
        "`negative_binomial`": "chapter 14, “The negative binomial”",
    }


@pytest.mark.parametrize("name", KINDS)
def test_the_section_that_teaches_it_exists_once(name):
    for page, section in {(each.page, each.section) for each in [KINDS[name], *problems(name, 25)]}:
        text = (CHAPTERS / f"{page}.md").read_text("utf-8")
        assert re.findall("^###? (.*)", text, re.MULTILINE).count(section) == 1, section


@pytest.mark.parametrize("name", CALCULATIONS)
def test_another_route_from_the_printed_numbers_gives_the_answer(name):
    for problem in problems(name, 12):
        answer = second_route(name)(Printed(problem))
        assert abs(answer - problem.right) <= problem.margin / 2, question_text(problem)
        assert judge(problem, answer)


@pytest.mark.parametrize("name", SELECTIONS)
def test_another_route_from_the_printed_problem_picks_the_option(name):
    for problem in problems(name, 200):
        pattern = second_route(name)(Printed(problem))
        found = [letter for letter, text in problem.lettered.items() if re.search(pattern, text)]
        assert found == [problem.key.right], question_text(problem)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_the_printed_answer_passes_and_each_mistake_is_named(name):
    for problem in problems(name, 25):
        key = problem.key
        assert key.judge(numbers_in(problem.solution))
        assert len(problem.mistakes) >= 2
        for value, why in problem.mistakes:
            assert typeset(why) in key.judge(float(f"{value:.4g}")).message


@pytest.mark.parametrize("name", SELECTIONS)
def test_neither_place_nor_length_gives_the_right_option_away(name):
    places, ranks = [], []
    for problem in problems(name, 200):
        options = problem.lettered
        place = list(options).index(problem.key.right)
        places.append(place)
        ranks.append(
            sorted(options, key=lambda letter: len(options[letter])).index(problem.key.right)
        )
        assert all(
            judge(problem, letter).kind == "mistake"
            for letter in options
            if letter != problem.key.right
        )
    limit = stats.binom.isf(1e-4, 200, 1 / len(options))  # what blind guessing seldom beats
    assert np.bincount(places).max() <= limit
    assert np.bincount(ranks).max() <= limit


@pytest.mark.parametrize(
    "cue",
    [
        "always|never|must|only|all|every|each|any|whatever|exactly|both|nothing|none",
        "about|can|could|may|tend|still|almost",
        "not|no|never|nothing|none|neither",
        "same|equal|as",
        "would|will",
        "and|but|so|since|although",
    ],
)
def test_no_sort_of_word_gives_the_wrong_sentence_away(cue):
    """One sentence in four is wrong, and so it should be among those with such a word."""
    is_wrong = [
        letter == problem.key.right
        for name in WRONG_SENTENCES
        for problem in problems(name, 60)
        for letter, text in problem.lettered.items()
        if re.search(rf"\b({cue})\b", text, re.IGNORECASE)
    ]
    assert 1 / 6 < np.mean(is_wrong) < 1 / 3


@pytest.mark.parametrize("name", KINDS)
def test_a_seed_fixes_the_problem_and_its_text_is_clean(name):
    assert KINDS[name].make(3) == problems(name, 25)[3]
    for problem in problems(name, 25):
        assert len(problem.steps) >= 2 and "made-up" in question_text(problem)
        html = question_html(problem) + steps_html(problem)
        assert not re.search(r"\d\.\d{6}|\de[-+]\d|\bnan\b|\binf\b|np\.|[{}`]|−0\.0+\b", html), html


@pytest.mark.parametrize("name", ["trace_fault", "residual_fault", "quantile_fault"])
def test_a_plot_in_words_has_the_same_words_whatever_the_answer(name):
    plots = [block for p in problems(name, 200) for block in p.question if isinstance(block, Plot)]
    wordings = {re.sub(r"-?[\d.]+", "", plot.description) for plot in plots}
    labels = {re.search('aria-label="(.*?)"', plot.svg)[1] for plot in plots}
    assert len(plots) == 200 and len(wordings) == len(labels) == 1
