"""What must hold for every stored notebook. nbval, which runs them, does the rest."""

from functools import cache

import pytest

from tools.notebooks.prose import blind_signs, blind_spots, claims
from tools.notebooks.rules import RULES, Page
from tools.pages import name, notebooks, sources

page_at = cache(Page)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.__name__)
@pytest.mark.parametrize("path", sources(), ids=name)
def test_page(path, rule):
    faults = list(rule(page_at(path)))
    assert not faults, "\n\n".join(faults)


def test_every_notebook_has_a_source():
    assert {path.with_suffix(".md") for path in notebooks()} == set(sources())


@pytest.fixture(scope="module")
def passages():
    return [passage for path in sources() for passage in page_at(path).passages()]


def test_the_prose_check_notices_a_minus_sign_put_in_front(passages):
    tried = sum(not claim.negative for passage in passages for claim in claims(passage.text))
    survivors = [spot for passage in passages for spot in blind_signs(passage)]
    assert tried > 1000
    # A number passes if a negative one of its size is near, as "falls by 3.96" has -3.96.
    assert len(survivors) <= 0.1 * tried, "\n".join([f"Of {tried}:", *survivors])


def test_the_prose_check_notices_a_last_digit_raised_by_one(passages):
    tried = sum(len(claims(passage.text)) for passage in passages)
    survivors = [spot for passage in passages for spot in blind_spots(passage)]
    assert tried > 1000
    assert len(survivors) <= 0.05 * tried, "\n".join([f"Of {tried}:", *survivors])
