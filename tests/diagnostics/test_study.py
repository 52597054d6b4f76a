"""A slice of tools/studies/diagnose.py, and what the chapter quotes from the whole of it."""

from pathlib import Path

import pandas as pd
import pytest

from tests.cases import EVERY_FAMILY
from tools.studies import diagnose as study
from tools.studies import diagnose_formulas

CHAPTER = Path(__file__).parents[2] / "chapters/23-checking.md"


@pytest.mark.parametrize("fault", study.FAULTS)
def test_a_planted_fault_is_found_nine_times_in_ten(fault):
    assert study.planted(fault, runs=10)["suspect"] >= 9


def test_a_right_model_is_suspected_at_most_one_time_in_ten():
    assert set(study.OUTCOMES) == set(EVERY_FAMILY)
    results = pd.DataFrame([study.right(name, 7, 30) for name in study.RIGHT])
    assert results["suspect"].sum() <= results["runs"].sum() / 10


def test_the_chapter_quotes_the_stored_study():
    results = pd.read_csv(study.RESULTS, index_col=["case", "n"])
    percent = 100 * results["suspect"] / results["runs"]
    text = CHAPTER.read_text(encoding="utf-8")
    for case in study.FAULTS:
        assert f"{case} | {percent[case, 200]:.0f}% | {percent[case, 30]:.0f}% |" in text
    others = pd.read_csv(diagnose_formulas.RESULTS, index_col=["case", "size"])
    for case in [("two phis", 200), ("bernoulli, missed slope", 50)]:
        assert f"in {others.loc[case, 'named'] / others.loc[case, 'runs']:.0%}" in text
    assert percent.loc[list(study.FAULTS), 200].min() >= 90
    assert percent.drop(list(study.FAULTS), level="case").max() <= 10
