"""Finding exercises that a number copied from the chapter would pass."""

from collections.abc import Iterator

import numpy as np
from nbformat import NotebookNode

from glmlib.exercises.checker.exercise import Exercise
from glmlib.exercises.checker.numbers import Number
from tools.notebooks.exercises import before_exercises
from tools.notebooks.numbers import numbers_in, plain, printed, words


def giveaways(notebook: NotebookNode, keys: dict[str, Exercise]) -> Iterator[str]:
    """A complaint for each exercise whose answer stands in the outputs or the prose above it."""
    cells = before_exercises(notebook)
    texts = [printed(cell) for cell in cells] + [plain(words(cell)) for cell in cells]
    for key in keys.values():
        if isinstance(key.answer, Number):
            passing = [excerpt for text in texts for excerpt in _passing(text, key.answer)]
            if passing:
                yield (
                    f'Exercise {key.id} is passed by copying from "{passing[0]}". Change the '
                    "task's data, or narrow the key's margin."
                )


def _passing(text: str, answer: Number) -> Iterator[str]:
    """Each place where a number, or a run of as many as the answer has, is marked right."""
    numbers = numbers_in(text)
    right = answer.targets[0]
    for first in range(len(numbers) - len(right.values) + 1):
        run = numbers[first : first + len(right.values)]
        values = np.array([-number.size if number.negative else number.size for number in run])
        if right.matches(values) and answer.judge(values):
            start, end = run[0].span[0], run[-1].span[1]
            yield " ".join(f"{text[max(start - 30, 0) : start]}>>{text[start:end]}<<".split())
