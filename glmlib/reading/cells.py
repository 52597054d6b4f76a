"""Cells and rows as a file gives them, and the ways in which a cell can spell a number."""

import re
from collections.abc import Collection, Iterable

from glmlib.errors import GLMError

type Cell = str | float  # a workbook's numbers arrive as numbers, so they need no decimal mark
type Rows = dict[int, list[Cell]]  # by line number, for the messages
type Columns = dict[str, list[Cell]]  # by name

MAX_MEGABYTES = 30
MAX_CELLS = 2_000_000


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    sign = "[-+−]?"
    digit_ahead = rf"(?=[{decimal}]?\d)"
    grouped = rf"[1-9]\d?\d?([{thousands}\s'’]\d\d\d)+"
    fraction = rf"([{decimal}]\d*)?"
    exponent = r"([eE][-+]?\d+)?"
    return re.compile(rf"{sign}{digit_ahead}({grouped}|\d*){fraction}{exponent}")


# By decimal mark. The other mark, a space or an apostrophe may group the thousands.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def is_number(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return True
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def mostly_numbers(cells: list[Cell]) -> bool:
    """Whether at least half are numbers, going by the first thousand."""
    sample = cells[:1000]
    return sum(map(is_number, sample)) >= len(sample) / 2


def to_number(cell: Cell, marks: str) -> Cell:
    """The cell's number with the first decimal mark that suits it, or else the cell itself.

    >>> to_number("1.200,5", ".,"), to_number("1,200", "."), to_number("1,2", ".")
    (1200.5, 1200, '1,2')
    """
    for mark in marks:
        if isinstance(cell, str) and NUMBER[mark].fullmatch(cell):
            ungrouped = re.sub(rf"[^-+\deE{mark}]", "", cell.replace("−", "-"))
            plain = ungrouped.replace(",", ".")
            fits_an_integer = plain.lstrip("+-").isdigit() and len(plain) < 19
            return int(plain) if fits_an_integer else float(plain)
    return cell


def filled(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell != ""]


def check_size(size: int = 0, cells: int = 0) -> None:
    if size > MAX_MEGABYTES * 1e6 or cells > MAX_CELLS:
        raise GLMError(
            f"The file is over the limit of {MAX_MEGABYTES} MB (unpacked) or {MAX_CELLS:,} cells. "
            "Save only the part you need, or use pandas.read_csv or pandas.read_excel."
        )


def tidy_rows(lines: Iterable[Collection[object]]) -> Rows:
    """Number the rows, trim their cells and drop the empty rows."""
    rows = {}
    n_cells = 0
    for line, values in enumerate(lines, start=1):
        n_cells += max(len(values), 1)
        check_size(cells=n_cells)
        row = [_tidy_cell(value) for value in values]
        if filled(row):
            rows[line] = row
    return rows


def pad(rows: Rows) -> Rows:
    """Add empty cells until all rows are equally long."""
    width = max(map(len, rows.values()), default=0)
    check_size(cells=width * len(rows))
    return {line: row + [""] * (width - len(row)) for line, row in rows.items()}


def _tidy_cell(value: object) -> Cell:
    if isinstance(value, str | None):
        return (value or "").strip()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return str(value).removesuffix(" 00:00:00")  # a date or a truth value, as a CSV would have it
