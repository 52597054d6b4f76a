"""What the cells of each column mean: missing values, numbers, truth values or text."""

from collections.abc import Collection

import pandas as pd

from glmlib.reading.cells import Cell, Columns, to_number
from glmlib.reading.decimals import EITHER, find_decimals, holds_numbers

MISSING = "NA N/A n/a na n.a. NaN nan NULL null <NA> #N/A #NV missing . ? - -- – —".split()
POSSIBLE_LEVELS = {"null", "na"}  # a null mutant, or sodium


def missing_marks(missing: Collection[str | float] | str | float) -> set[str]:
    """The texts that stand for a missing value. One mark may come without a list around it."""
    if isinstance(missing, str) or not isinstance(missing, Collection):
        missing = [missing]
    return {"", *map(str, missing)}


def make_table(
    columns: Columns, missing: Collection[str | float], decimal: str | None, sep: str | None
) -> pd.DataFrame:
    blanks = missing_marks(missing)
    values, numeric = {}, {}  # the distinct values of each column, and of those with numbers
    for name, cells in columns.items():
        present = [cell for cell in cells if cell not in blanks]
        values[name] = list(dict.fromkeys(present))
        if holds_numbers(present):
            numeric[name] = values[name]
    decimals = dict.fromkeys(numeric, decimal) if decimal else find_decimals(numeric, sep)
    among_numbers = {cell for name in numeric for cell in columns[name] if cell in blanks}
    codes = {to_number(mark, decimal or EITHER) for mark in blanks}

    table = {}
    for name, cells in columns.items():
        meaning: dict[Cell, Cell]  # of each cell that is not missing
        if name in numeric:
            meaning = _numbers(values[name], decimals[name], codes)
        elif {str(value).lower() for value in values[name]} <= {"true", "false"}:
            meaning = {value: str(value).lower() == "true" for value in values[name]}
        elif {str(value).lower() for value in values[name]} <= {"yes", "no"}:
            # Other words can differ by a capital, as the genotypes Aa and aa do.
            first = {str(value).lower(): value for value in reversed(values[name])}
            meaning = {value: first[str(value).lower()] for value in values[name]}
        else:
            levels = [value for value in values[name] if to_number(value, EITHER) not in codes]
            if missing is MISSING:
                levels += _marks_that_are_levels(levels, among_numbers)
            meaning = {level: str(level) for level in levels}
        has_words = any(isinstance(value, str) for value in meaning.values())
        column = [meaning.get(cell, float("nan")) for cell in cells]
        table[name] = pd.Series(column, dtype="str" if has_words else None)
    return pd.DataFrame(table)


def _numbers(values: list[Cell], marks: str, codes: set[Cell]) -> dict[Cell, Cell]:
    # Even beside a stray word, 1,5 becomes 1.5, so that the word is what a model points to.
    numbers = {value: to_number(value, marks) for value in values}
    return {value: number for value, number in numbers.items() if number not in codes}


def _marks_that_are_levels(levels: list[Cell], among_numbers: set[str]) -> list[str]:
    """Some of the usual marks of a missing value are also names of groups."""
    marks = sorted(POSSIBLE_LEVELS - among_numbers)
    if "+" in levels or "++" in levels:
        marks += ["-", "--", "–"]
    return marks
