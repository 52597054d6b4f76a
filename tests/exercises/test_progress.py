"""What `check` remembers, and what `progress` makes of it."""

import pytest

from glmlib import exercises
from glmlib.exercises import check, progress
from glmlib.exercises.checker import record
from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.words import Choice

KEYS = [
    Exercise(id="1.1", answer=Choice("a", why_not={"b": "No."}), hints=[]),
    Exercise(id="1.2", answer=Choice("a", why_not={"b": "No."}), hints=[]),
    Exercise(id="1.3", answer=Choice("a", why_not={"b": "No."}), earlier=[Choice("b")], hints=[]),
]
# Learners have such files, so every later version must read this one.
VERSION_1 = """
{"version": 1, "exercise": "1.1", "task": 1, "verdict": "open"}
{"version": 1, "exercise": "1.2", "task": 1, "verdict": "mistake"}
{"version": 1, "exercise": "1.3", "task": 1, "verdict": "right"}"""


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(record, "_unsaved", [])
    monkeypatch.setattr(exercises, "_MODULES", {"1": "", "2": "", "P1": ""})
    by_id = {key.id: key for key in KEYS}
    monkeypatch.setattr(exercises, "of_chapter", lambda label: by_id if label == "1" else {})


@pytest.fixture
def file(tmp_path):
    (tmp_path / record.STORE).mkdir()
    return tmp_path / record.STORE / "attempts.jsonl"


@pytest.fixture
def shown(capsys):
    def lines():
        capsys.readouterr()
        progress()
        return capsys.readouterr().out.splitlines()

    return lines


def test_a_right_answer_counts_for_good_and_in_any_subfolder(file, shown, tmp_path, monkeypatch):
    check("1.1", "a")
    check("1.1", "b")
    (tmp_path / "projects").mkdir()
    monkeypatch.chdir(tmp_path / "projects")
    check("1.2", "b")
    record._unsaved.clear()  # as a restart would
    assert shown() == ["Chapter 1: 1 of 3 done; tried: 1.2; to do: 1.3", "Not begun: 2, P1"]


def test_a_blank_and_a_worked_solution_are_no_attempts(file, shown, tmp_path, monkeypatch):
    check("1.1", ...)
    (tmp_path / "solutions").mkdir()
    monkeypatch.chdir(tmp_path / "solutions")
    assert check("1.1", "a")
    assert shown() == ["No answer has been checked yet."]


def test_an_answer_to_an_earlier_task_is_neither_done_nor_missed(file, shown):
    check("1.3", "b")
    assert shown()[0] == "Chapter 1: 0 of 3 done; changed since: 1.3; to do: 1.1, 1.2"
    check("1.3", "a", version=2)
    assert shown()[0] == "Chapter 1: 1 of 3 done; to do: 1.1, 1.2"


def test_a_record_of_version_1_is_read(file, shown):
    file.write_text(VERSION_1)
    assert shown()[0] == "Chapter 1: 1 of 3 done; tried: 1.2; changed since: 1.3"


def test_lines_that_cannot_be_read_are_kept_and_passed_over(file, shown):
    later = b'{"version": 2, "exercise": "1.2", "task": 1, "verdict": "right"}'
    damaged = later + b'\n\xff\x00\n[1]\n{"version": 1}\n{"version": 1, "exer'
    file.write_bytes(damaged)
    check("1.1", "a")
    assert shown()[0] == "Chapter 1: 1 of 3 done; to do: 1.2, 1.3"
    assert file.read_bytes().startswith(damaged)


def test_a_record_that_cannot_be_written_does_not_stop_the_verdict(file, shown):
    file.mkdir()
    assert check("1.1", "a")
    assert shown()[0].startswith("Chapter 1: 1 of 3 done")


def test_elsewhere_nothing_is_written(tmp_path, shown):
    check("1.1", "a")
    first, *_, last = shown()
    assert first.startswith("Chapter 1: 1 of 3 done") and "forgets" in last
    assert not list(tmp_path.iterdir())
