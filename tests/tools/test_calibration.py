"""A quick slice of `make calibrate`."""

import pytest

from tests.cases import EVERY_FAMILY
from tools.studies.calibrate import evenness, ranks

FALSE_ALARM = 1e-4  # the chance that a correct family fails, with another seed or CPU


@pytest.mark.parametrize("family", [*EVERY_FAMILY, "gaussian with groups"])
def test_ranks_are_even(family):
    assert evenness(ranks(family, studies=50, seed=100)) > FALSE_ALARM


def test_a_planted_error_is_caught():
    assert evenness(ranks("gaussian", studies=150, seed=100, planted_error=True)) < FALSE_ALARM
