"""Rows that are no data: totals, means and the like, and notes below the table."""

import re
import statistics
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from math import isclose, isfinite

from glmlib.errors import GLMError, listed, warn
from glmlib.reading.cells import Cell, Rows, filled, is_number, mostly_numbers, to_number

type Row = list[Cell]
type Statistic = Callable[[list[float]], float]

# These words say "summary" by themselves, and can be part of a label such as "Total for 2024".
CLEAR: dict[str, Statistic] = {
    **dict.fromkeys(["total", "totals", "subtotal", "sum", "summe", "gesamt"], sum),
    **dict.fromkeys(["mean", "means", "average", "avg", "mittelwert"], statistics.fmean),
    **dict.fromkeys(["standard deviation", "std", "stdev"], statistics.stdev),
    "median": statistics.median,
}
# These could as well be a name, a sex or a state, so they need more evidence.
UNCLEAR: dict[str, Statistic] = {
    **dict.fromkeys(["n", "count"], len),
    **dict.fromkeys(["min", "minimum"], min),
    **dict.fromkeys(["max", "maximum"], max),
    **dict.fromkeys(["all", "overall"], sum),
    **dict.fromkeys(["se", "sem"], lambda values: statistics.stdev(values) / len(values) ** 0.5),
    **dict.fromkeys(["var", "variance"], statistics.variance),
    "range": lambda values: max(values) - min(values),
    "m": statistics.fmean,
    "sd": statistics.stdev,
}
MAX_FOOT = 30  # lines of summaries and notes in a row
STATISTICS = CLEAR | UNCLEAR
CLEAR_WORD = re.compile(rf"\b({'|'.join(CLEAR)})\b")
NOTE = re.compile(r"(data source|sources?|notes?|quelle)\s*[:.]|[*#©]+ ", re.IGNORECASE)


def without_summaries(rows: Rows, blanks: set[str], ask: bool) -> Rows:
    """Leave out the summaries. If a row could also be data, `ask` first."""
    labels = {line: _label(row) for line, row in rows.items()}
    subtotals = _subtotals(rows, labels)
    lines = [line for line in rows if line not in subtotals]
    uses = Counter(labels[line] for line in lines)
    # A label that is repeated names a group.
    odd = {line for line in lines if labels[line] and uses[labels[line]] == 1}
    odd |= {line for line in lines[-MAX_FOOT:] if _is_remark(rows[line])}
    if len(lines) > 3 and _ends_with_statistic([rows[line] for line in lines], blanks):
        odd.add(lines[-1])
    ordinary = [line for line in lines if line not in odd]
    if not ordinary:
        return rows

    found = {}  # for each line that may be a summary, "yes" or "perhaps"
    for line in sorted(odd):
        if line not in lines[-MAX_FOOT:] and _name(labels[line]) not in CLEAR:
            continue
        above = [other for other in ordinary if other < line]
        data = [rows[other] for other in above or ordinary]  # a total may also come first
        if verdict := _is_summary(rows[line], labels[line], data, blanks, above == ordinary):
            found[line] = verdict
            if above and above != ordinary:
                raise GLMError(
                    f"Line {line} ({listed(filled(rows[line]), 3)}) looks like a summary, but "
                    f"other rows follow. List every line that is no data, as in skip=[{line}], or "
                    "pass summaries='keep' if all are data."
                )

    first = min((line for line in found if line > ordinary[-1]), default=None)
    foot = [line for line in lines if first and line >= first]
    left_out = {*subtotals, *found, *foot}
    if ask and left_out:
        start = f"{min(left_out)} ({listed(filled(rows[min(left_out)]), 3)})"
        if left_out != set(foot) or found[foot[0]] != "yes":
            raise GLMError(
                f"Line {start} could be data or a summary. Pass summaries='drop' to leave out the "
                f"lines {sorted(left_out)}, or summaries='keep', with skip= for any that must go."
            )
        warn(
            f"The table ends above line {start}, which is a summary or a note. Pass "
            "summaries='drop' if that is right, or summaries='keep' if not."
        )
    return {line: row for line, row in rows.items() if line not in left_out}


def _is_summary(row: Row, label: str, data: list[Row], blanks: set[str], at_foot: bool) -> str:
    """Say "yes", "perhaps" or nothing, by the row's label, its numbers and its shape."""
    name, text = _name(label), str(filled(row)[0])
    misshapen = _is_misshapen(row, data, blanks)
    if _is_remark(row) and name not in CLEAR:
        is_note = NOTE.match(text) or len(text.split()) > 4 or (" " in text and misshapen)
        if not (is_note and at_foot):
            return ""  # the name of a case that has no values
        return "yes" if misshapen or len(filled(row)) == 1 else "perhaps"
    if misshapen or _is_computed(row, _word(name), data):
        return "yes" if name in CLEAR and name != "average" else "perhaps"  # that is a rating too
    return "perhaps" if name in CLEAR or (at_foot and _word(name) in CLEAR) else ""


def _label(row: Row) -> str:
    """The row's cell that names a statistic, in lower case, or "" if it has none."""
    texts = [cell.lower().replace(".", "").rstrip(":") for cell in row if isinstance(cell, str)]
    clear = [text for text in texts if CLEAR_WORD.search(text) and len(text.split()) <= 5]
    return next(iter(clear or [text for text in texts if text in UNCLEAR]), "")


def _name(label: str) -> str:
    """A label without its trimmings: "grand total (n = 3)" is "total"."""
    return re.sub(r"^(grand|overall) |\s*\(.*\)$", "", label)


def _word(label: str) -> str:
    """The key of STATISTICS in a label."""
    return match[0] if (match := CLEAR_WORD.search(label)) else label


def _subtotals(rows: Rows, labels: dict[int, str]) -> set[int]:
    """The lines that sum up group after group, each time the rows directly above."""
    uses = Counter(_word(label) for label in labels.values())
    hits: Counter[str] = Counter()
    group: list[Row] = []
    for labelled, run in groupby(rows, key=lambda line: labels[line] != ""):
        lines = list(run)
        if not labelled:
            group = [rows[line] for line in lines]
        elif len(lines) <= MAX_FOOT:  # a longer run is a group with that name
            for line in lines:
                word = _word(labels[line])
                hits[word] += _is_computed(rows[line], word, group)
    # Allow for misses: a grand total, or a group of one.
    proven = {word for word in hits if hits[word] >= 2 and hits[word] >= uses[word] * 2 / 3}
    return {line for line in rows if _word(labels[line]) in proven and proven & CLEAR.keys()}


def _is_remark(row: Row) -> bool:
    """Whether the row starts like a note, or is one piece of text in a wider table."""
    cells = filled(row)
    is_lone_text = len(row) > 1 and len(cells) == 1 and not is_number(cells[0])
    return is_lone_text or NOTE.match(str(cells[0])) is not None


def _ends_with_statistic(rows: list[Row], blanks: set[str]) -> bool:
    """Whether the last row, whatever its label, stands out and has the others' sums or means."""
    *data, row = rows
    if not _is_misshapen(row, data, blanks):
        return False
    is_new = any(cell not in [other[i] for other in data] for i, cell in enumerate(row) if cell)
    return is_new and (_is_computed(row, "sum", data) or _is_computed(row, "mean", data))


def _is_misshapen(row: Row, data: list[Row], blanks: set[str]) -> bool:
    """Whether the row lacks a name that all the data have, or has a word among their numbers."""
    for i, cell in enumerate(row):
        column = [other[i] for other in data]
        if cell == "" and "" not in column and (i == 0 or not mostly_numbers(column)):
            return True
        values = [value for value in column if value not in blanks]
        if values and cell not in blanks and not is_number(cell) and all(map(is_number, values)):
            return True
    return False


def _is_computed(row: Row, word: str, data: list[Row]) -> bool:
    """Whether at least half of the row's numbers are that statistic of their columns."""
    positions = [i for i, cell in enumerate(row) if is_number(cell)]
    for mark in ".,":  # the decimal mark is not yet known
        matches = 0
        for i in positions:
            stated = to_number(row[i], mark)
            column = [to_number(other[i], mark) for other in data]
            values = [value for value in column if not isinstance(value, str) and isfinite(value)]
            if len(values) >= 2 and not isinstance(stated, str) and any(values):
                # They must agree in the decimals that are stated, and at least in the first.
                decimals = max(len(str(stated).partition(".")[2]), 1)
                matches += isclose(stated, STATISTICS[word](values), abs_tol=0.51 * 10**-decimals)
        if matches > 0 and matches >= len(positions) / 2:
            return True
    return False
