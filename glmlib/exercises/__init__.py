"""The book's exercises, and a tutor for them.

>>> check("2.1", ...)
Exercise 2.1: not attempted yet. Replace the ... with your answer.
Verdict('untouched')

`checker` judges answers, and `problems` makes practice problems. `keys` holds the answers, so read
it last.
"""

import pkgutil
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib import import_module

from glmlib import GLMError
from glmlib.exercises import keys
from glmlib.exercises.checker import record
from glmlib.exercises.checker.exercise import Exercise, Verdict
from glmlib.exercises.problems.notebook import practice

__all__ = ["EXERCISES", "check", "hint", "practice", "progress"]


class _Exercises(Mapping[str, Exercise]):
    """Every exercise by its id. A chapter's are imported when they are first asked for."""

    def __getitem__(self, exercise_id: str) -> Exercise:
        return of_chapter(str(exercise_id).split(".")[0])[exercise_id]

    def __iter__(self) -> Iterator[str]:
        return (exercise_id for label in _MODULES for exercise_id in of_chapter(label))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def of_chapter(label: int | str) -> dict[str, Exercise]:
    """The exercises of one chapter, such as 2, or of one project, such as "P1", by id."""
    if str(label) not in _MODULES:
        return {}
    module = import_module(f"{keys.__name__}.{_MODULES[str(label)]}")
    return {exercise.id: exercise for exercise in module.EXERCISES}


def _modules_by_label() -> dict[str, str]:
    """The keys of chapter 2 are in chapter02.py, and those of project 1 in project1.py."""
    modules = {}
    for module in pkgutil.iter_modules(keys.__path__):
        if module.name.startswith("chapter"):
            modules[module.name.removeprefix("chapter").lstrip("0")] = module.name
        elif module.name.startswith("project"):
            modules["P" + module.name.removeprefix("project")] = module.name
    return modules


_MODULES = _modules_by_label()
EXERCISES = _Exercises()
_hints_given: Counter[str] = Counter()


def check(exercise_id: str, answer: object, version: int | None = None) -> Verdict:
    """Say whether an answer is right and, if not, what may have gone wrong.

    The result is truthy only for a right answer. Where a task has been rewritten, its answer cell
    comes with a `version`, which says which task you have before you.
    """
    exercise = _find(exercise_id)
    if version is not None and version not in range(1, exercise.version + 1):
        raise GLMError(
            f"This glmlib has no version {version!r} of exercise {exercise_id}. If the notebook "
            "is newer than glmlib, update glmlib and restart the kernel."
        )
    verdict = exercise.judge(answer, version)
    print(f"Exercise {exercise_id}: {verdict.message}")
    record.note(exercise, verdict)
    return verdict


def hint(exercise_id: str) -> None:
    """Show the next hint. After the last one, it starts again."""
    exercise = _find(exercise_id)
    number = _hints_given[exercise.id] % len(exercise.hints)
    _hints_given[exercise.id] += 1
    print(f"Hint {number + 1} of {len(exercise.hints)}: {exercise.hints[number]}")


def progress() -> None:
    """Show which exercises you have done, in each chapter or project that you have begun.

    Among the copies that `make lab` makes, `check` keeps a record for all the notebooks. Anywhere
    else, this shows what has been checked since Python was started.
    """
    attempts = record.attempts()
    attempted = {attempt.exercise.split(".")[0] for attempt in attempts}
    begun = [label for label in _MODULES if label in attempted]
    for label in begun:
        print(f"{_page(label)}: {record.summary(of_chapter(label).values(), attempts)}")
    if not begun:
        print("No answer has been checked yet.")
    elif len(begun) < len(_MODULES):
        print("Not begun:", ", ".join(label for label in _MODULES if label not in begun))
    if record.record_file() is None:
        print("Outside the folder that `make lab` makes, a restart of Python forgets all this.")


def _page(label: str) -> str:
    return f"Project {label[1:]}" if label.startswith("P") else f"Chapter {label}"


def _find(exercise_id: str) -> Exercise:
    if str(exercise_id) not in EXERCISES:
        label = str(exercise_id).split(".")[0]
        near = of_chapter(label)
        advice = f"{_page(label)} has {', '.join(near)}." if near else 'Ids look like "2.1".'
        raise GLMError(f"There is no exercise {exercise_id!r}. {advice}")
    return EXERCISES[str(exercise_id)]
