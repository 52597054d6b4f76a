"""A kind of problem is a function that makes one from random numbers. Each chapter has a few."""

import pkgutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from numpy.random import Generator, default_rng

from glmlib import GLMError
from glmlib.exercises.problems.problem import Calculation, Problem

type Recipe = Callable[[Generator], Problem]


@dataclass(frozen=True)
class Kind:
    """A recipe, with the page and the heading of the section that teaches it."""

    recipe: Recipe
    page: str
    section: str

    @property
    def name(self) -> str:
        """A reader's browser files their progress under this name, so it must not change."""
        return self.recipe.__name__

    @property
    def chapter(self) -> int:
        return int(self.page.split("-")[0])

    def make(self, seed: int) -> Problem:
        """The problem of this seed. Numbers under which a mistake would pass are drawn again."""
        rng = default_rng([zlib.crc32(self.name.encode()), seed])
        problem = self.recipe(rng)
        while isinstance(problem, Calculation) and not problem.is_fair():
            problem = self.recipe(rng)
        return problem.taught_in(problem.section or self.section, problem.page or self.page)


@dataclass
class Chapter:
    """Collects the kinds of one chapter, whose file name is `page`."""

    page: str
    kinds: list[Kind] = field(default_factory=list)

    def teaches(self, section: str) -> Callable[[Recipe], Recipe]:
        """Mark a function as a kind of problem, which the section with this heading teaches."""

        def add(recipe: Recipe) -> Recipe:
            self.kinds.append(Kind(recipe, self.page, section))
            return recipe

        return add


@cache
def all_kinds() -> list[Kind]:
    """Every kind, in the order of the book."""
    kinds = []
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("chapter"):
            kinds += import_module(f"{__package__}.{module.name}").chapter.kinds
    return kinds


def kinds_of(chapters: object) -> list[Kind]:
    """The kinds of the chapters that are named, as in 13, "13", "1-9, 13" or [2, 13].

    >>> sorted({kind.chapter for kind in kinds_of("2-4, 13")})
    [2, 3, 4, 13]
    """
    if isinstance(chapters, list | tuple | set | range):
        chapters = ",".join(map(str, chapters))
    last = all_kinds()[-1].chapter
    wanted: set[int] = set()
    for part in str(chapters).replace("–", "-").split(","):
        ends = [int(end) if end.strip().isdecimal() else 0 for end in part.split("-", 1)]
        if not 1 <= ends[0] <= ends[-1] <= last:
            raise GLMError(
                f"There are no practice problems for {chapters!r}. Name chapters from 1 to "
                f'{last}, as in "13", "1-9" or "2, 13".'
            )
        wanted.update(range(ends[0], ends[-1] + 1))
    return [kind for kind in all_kinds() if kind.chapter in wanted]
