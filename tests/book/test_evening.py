"""The printouts and programs of "The lecture in one evening" are what tests/r/evening.R has run."""

import json
import re

import pytest

from tools.pages import CHAPTERS, ROOT

IN_R = json.loads((ROOT / "tests/r/evening.json").read_text("utf-8"))
PAGE = (CHAPTERS / "evening.md").read_text("utf-8")


def blocks(language):
    """Those outside block quotes, and so not the made-up ones of the exam."""
    return re.findall(rf"^```{language}\n(.*?)\n```", PAGE, re.DOTALL | re.MULTILINE)


def test_each_printout_has_only_lines_that_r_has_printed():
    for shown, printed in zip(blocks("text"), IN_R["printouts"], strict=True):
        lines = [line.split() for line in printed]
        assert [line for line in shown.splitlines() if line.split() not in lines] == []


@pytest.mark.parametrize("language", ["stan", "jags"])
def test_every_program_has_been_tried(language):
    assert blocks(language) == IN_R[language], "run `Rscript tests/r/evening.R`"


def test_the_jags_program_has_the_posterior_of_the_lecture():
    assert IN_R["jags_hdi"] == pytest.approx([101.37, 114.29], abs=0.3)
