"""Which exercises a learner has done.

In the folder that `make lab` makes, each verdict adds a line to a file, so that several notebooks
can write at once. Elsewhere nothing is written, and verdicts last as long as Python runs. The
answers themselves are never stored.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from glmlib.exercises.checker.exercise import Exercise, Verdict

STORE = ".glm-book"  # a folder of this name marks the one around it as a learner's
VERSION = 1


class Attempt(NamedTuple):
    """The kind of verdict that an exercise got, and which version of it glmlib then had."""

    exercise: str
    task: int
    verdict: str


_unsaved: list[Attempt] = []


def record_file() -> Path | None:
    """Where attempts are kept, if we are within a learner's folder."""
    here = Path.cwd()
    for folder in [here, *here.parents]:
        if (folder / STORE).is_dir():
            return folder / STORE / "attempts.jsonl"
    return None


def note(exercise: Exercise, verdict: Verdict) -> None:
    """Remember an attempt. To run a worked solution is none."""
    if verdict.kind == "untouched":
        return
    attempt = Attempt(exercise.id, exercise.version, verdict.kind)
    with suppress(OSError):  # a full disk must not keep a learner from the verdict
        path = record_file()
        if path and Path.cwd().name == "solutions":
            return
        if path:
            with path.open("a", encoding="utf-8") as file:
                # The break comes first, in case the line before was cut off.
                file.write("\n" + json.dumps({"version": VERSION, **attempt._asdict()}))
            return
    _unsaved.append(attempt)


def attempts() -> list[Attempt]:
    """Every attempt. A line that is damaged, or of another version, is passed over."""
    found = list(_unsaved)
    path = record_file()
    if path and path.is_file():
        for line in path.read_text("utf-8", errors="replace").splitlines():
            with suppress(ValueError, LookupError, TypeError):
                fields = json.loads(line)
                if fields["version"] == VERSION:
                    exercise, task = str(fields["exercise"]), int(fields["task"])
                    found.append(Attempt(exercise, task, str(fields["verdict"])))
    return found


def summary(exercises: Iterable[Exercise], made: list[Attempt]) -> str:
    """One line on some exercises: how many are done, and how it stands with the others."""
    ids: dict[str, list[str]] = {"done": [], "tried": [], "changed since": [], "to do": []}
    for exercise in exercises:
        ids[_state(exercise, made)].append(exercise.id)
    total, done = sum(map(len, ids.values())), ids.pop("done")
    others = [f"{state}: {', '.join(each)}" for state, each in ids.items() if each]
    return "; ".join([f"{len(done)} of {total} done", *others])


def _state(exercise: Exercise, made: list[Attempt]) -> str:
    """A right answer counts for good, and so does one in words, which has no right or wrong."""
    own = [attempt for attempt in made if attempt.exercise == exercise.id]
    solved = [attempt.task for attempt in own if attempt.verdict in ("right", "open")]
    if exercise.version in solved:
        return "done"
    if solved or any(attempt.verdict == "changed" for attempt in own):
        return "changed since"
    return "tried" if own else "to do"
