"""Finding the table in the rows: the line of names, and the cells that belong to each name."""

from itertools import zip_longest
from statistics import median_high, mode

from glmlib.errors import GLMError, listed, warn
from glmlib.reading.cells import Cell, Columns, Rows, filled, is_number, mostly_numbers, pad
from glmlib.reading.summaries import without_summaries


def qualtrics_lines(rows: Rows) -> list[int]:
    """Below its names, a Qualtrics export has a line of questions and a line of codes."""
    for position, row in enumerate(list(rows.values())[:3]):
        if all(str(cell).startswith(('{"ImportId"', "{'ImportId'")) for cell in filled(row)):
            return list(rows)[1 : position + 1]
    return []


def with_joined_names(rows: Rows, upper: int, lower: int) -> Rows:
    """Make one line of names from two. An upper name also covers the empty cells to its right."""
    names: list[Cell] = []
    heading: Cell = ""
    for above, below in zip_longest(rows.get(upper, []), rows.get(lower, []), fillvalue=""):
        heading = above if above != "" or below == "" else heading
        names.append(f"{heading} {below}".strip())
    return {line: row for line, row in rows.items() if line != lower} | {upper: names}


def find_columns(
    rows: Rows, header: int | None, summaries: str | None, blanks: set[str]
) -> Columns:
    """The data below the header, by column name."""
    if header in (None, 1) and 1 in rows and _is_one_name_short(rows):
        if header is None:
            raise GLMError(
                "Line 1 has one cell fewer than the others. If each row starts with a label, as "
                "from R's write.table, pass header=1. If line 1 is a title, pass header=2. If a "
                "name is missing, or a decimal comma splits the numbers, correct the file."
            )
        rows = rows | {1: ["", *rows[1]]}
    if header is None:
        header = _find_header(rows, blanks)
    body = {line: row for line, row in rows.items() if line > header}
    if not filled(rows.get(header, [])) or not body:
        raise GLMError(f"Line {header} is empty or has no rows below it. header= counts from 1.")

    # A row of another length may have slipped. That is an error only if it proves to be data.
    last_name = max(i for i, name in enumerate(rows[header]) if name != "")
    width = max(last_name + 1, mode(map(len, body.values())))
    uneven = {line for line, row in body.items() if len(row) != width}

    table, overflowing = _without_side_notes(pad({header: rows[header]} | body), header)
    names = [" ".join(str(name).split()) for name in table.pop(header)]
    if summaries != "keep":
        table = without_summaries(table, blanks, ask=summaries is None)
    for line in body:
        if line in overflowing or (line in uneven and line in table):
            raise GLMError(
                f"The cells of line {line} ({listed(rows[line])}) do not match the {last_name + 1} "
                f"names of line {header}. Correct the file, pass skip=[{line}] if the line is no "
                "data, or pass sep= or header= if either was misjudged."
            )

    columns: Columns = {}
    for i, name in enumerate(names):
        cells = [row[i] for row in table.values()]
        if name or filled(cells):
            # A name that is missing or repeated gets its column's number.
            if not name or names.count(name) > 1:
                name = f"{name or 'column'}_{i + 1}"
            if name in columns:
                raise GLMError(f"Line {header} names two columns {name!r}. Rename one in the file.")
            columns[name] = cells
    return columns


def _is_one_name_short(rows: Rows) -> bool:
    """R's write.table starts each row with a label of its own, and the header with nothing."""
    names, body = rows[1], [row for line, row in rows.items() if line > 1]
    if any(len(row) != len(names) + 1 for row in body) or not filled(row[-1] for row in body):
        return False
    return len(filled(names)) > 1 or any(map(is_number, body[0]))  # or else it is a title


def _find_header(rows: Rows, blanks: set[str]) -> int:
    """The first row that is as full as a typical one. What stands above it is a title."""
    if len(rows) < 2:
        raise GLMError("The file has no data. It needs a line of column names with rows below.")
    padded = pad(rows)
    # Count only the columns that most rows fill, so that notes beside the table do not count.
    fullness = [len(filled(column)) for column in zip(*padded.values(), strict=True)]
    main = [i for i, count in enumerate(fullness) if count > max(fullness) / 2]
    counts = {line: len(filled(row[i] for i in main)) for line, row in padded.items()}
    typical = median_high(count for count in counts.values() if count > 0)
    for top, row in padded.items():
        # R and pandas leave the name of their first column, the row labels, empty.
        unnamed_labels = row[main[0]] == "" and counts[top] > 0
        if counts[top] + unnamed_labels >= typical:
            break

    if any(is_number(padded[top][i]) for i in main):
        raise GLMError(
            f"Line {top} should name the columns, but it holds numbers: {listed(rows[top])}. Give "
            f"each column a name, or pass the line that does, as in header={top}."
        )
    below = [line for line in rows if line > top][:5]
    above_numbers = set()
    for i in main:
        cells = [padded[line][i] for line in below]
        values = [cell for cell in cells if cell not in blanks]
        if values and cells[0] not in blanks and mostly_numbers(values):
            above_numbers.add(cells[0])
    if above_numbers and not any(map(is_number, above_numbers)):
        second = below[0]
        raise GLMError(
            f"Lines {top} and {second} both look like column names. Pass header={second} if the "
            f"first is a title, skip=[{second}] if the second holds units or descriptions, "
            f"header=[{top}, {second}] to join them, or header={top} if the second is data."
        )
    titles = [line for line in rows if line < top and len(filled(rows[line])) > 1]
    if titles:
        warn(
            f"Line {titles[-1]} was skipped as a title. Pass header={top} if that is right, or "
            f"header=[{titles[-1]}, {top}] if both lines hold names."
        )
    return top


def _without_side_notes(rows: Rows, header: int) -> tuple[Rows, set[int]]:
    """Blank what stands beside the table. Also give the lines where that looks like data."""
    names = rows[header]
    body = {line: row for line, row in rows.items() if line != header}
    counts = [len(filled(column)) for column in zip(*body.values(), strict=True)]
    named = [i for i, name in enumerate(names) if name != ""]
    with_data = [i for i in named if counts[i] > 0] or named
    left, right = with_data[0], with_data[-1]
    while left > 0 and (names[left - 1] != "" or counts[left - 1] > 0):
        left -= 1  # row labels need no name
    while right + 1 in named:
        right += 1

    too_full_for_notes = max(len(body) / 2, 1)
    left = min([left, *(i for i in range(left) if counts[i] > too_full_for_notes)])
    unnamed_data = [i for i in range(right + 1, len(names)) if counts[i] > too_full_for_notes]
    table, overflowing = {}, set()
    for line, row in rows.items():
        inside = row[left : right + 1]
        if filled(inside):
            table[line] = [""] * left + inside
        # A note may touch the table, but then it is one cell of text.
        first, second = [*row[right + 1 :], "", ""][:2]
        runs_on = first != "" and (is_number(first) or second != "" or left == right)
        if runs_on or filled(row[i] for i in unnamed_data):
            overflowing.add(line)
    return table, overflowing
