"""Read your own table as it was saved. Where a file can be read in two ways, ask which.

The steps, in order: `text` or `workbook` gives rows of `cells`, `layout` finds the table among
them, `summaries` finds its totals, `decimals` settles what 1,234 means, and `values` makes columns.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from glmlib.errors import GLMError, unknown
from glmlib.reading.cells import NUMBER, check_size
from glmlib.reading.layout import find_columns, qualtrics_lines, with_joined_names
from glmlib.reading.text import decode, find_separator, split_again, text_rows
from glmlib.reading.values import MISSING, make_table, missing_marks
from glmlib.reading.workbook import workbook_rows

OTHER_FORMATS = {
    ".xls": "Excel 97-2003. Open it, and save it as xlsx or as CSV UTF-8.",
    ".ods": "LibreOffice. Open it, and save it as xlsx or as CSV UTF-8.",
    ".sav": "SPSS. Install pyreadstat and use pandas.read_spss, or export it as CSV.",
    ".dta": "Stata. Use pandas.read_stata.",
}


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    header: int | Sequence[int] | None = None,
    skip: Collection[int] = (),
    summaries: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Collection[str | float] = MISSING,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file of up to 30 MB (unpacked) and 2 million cells.

    Pass an option only when a message asks for it. Lines count from 1, like a spreadsheet's rows.
    In a column of just yes and no, or of true and false, capitals do not matter.

    **The table.** `header` is the line with the column names, or two lines to join, as a
    SurveyMonkey export has. `skip` lists lines to leave out. Titles, stray notes beside the table,
    empty rows and the extra header lines of a Qualtrics export are left out for you. A name that
    is missing or repeated gets its column's number: `column_1`, `Complete?_7`.

    **Summaries.** Rows such as Total or Mean at the foot are left out, with a warning, if their
    numbers or their empty cells bear the label out. So is a source or a note below the table.
    Where such a row could be data, you are asked for `summaries="drop"` or `"keep"`.

    **Numbers.** 1.5 and 1,5 are the same number. What 1,234 means is settled by its own column, or
    else by the other columns, unless those could be times (12.30) or ticked boxes (1,3). Failing
    that, you are asked for `decimal`, which then holds for the whole file.

    **Missing values.** `missing` lists what marks one, besides an empty cell, and replaces the
    usual list. A number matches however it is written, so -99 finds -99.00. Of the usual marks,
    "null" and "na" are levels in a column of words, unless a column of numbers has them too, and
    "-" is a level beside "+". "NA" is always missing: for North America, pass `missing=[]`.

    **Limits.** Dates, Inf, 5%, $5 and (5) stay text. A code that looks like a number, such as 007,
    becomes one. A summary with an unusual label can be missed, so look at the last rows. Formulas
    are not calculated: a workbook must hold their results.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     file = Path(folder, "plants.csv")
    ...     _ = file.write_text("My plants\\n\\nweight; feed\\n4,17; None\\nn/a; compost\\n")
    ...     print(read_table(file))
       weight     feed
    0    4.17     None
    1     NaN  compost
    """
    if decimal and decimal not in NUMBER:
        raise unknown("decimal mark", decimal, NUMBER)
    if summaries not in (None, "drop", "keep"):
        raise unknown("way to treat summaries called", summaries, ["drop", "keep"])
    if not isinstance(skip, Collection) or any(isinstance(line, str) for line in skip):
        raise GLMError(f"skip lists the lines to leave out, as in skip=[2], but it is {skip!r}.")
    if isinstance(header, Sequence) and [type(line) for line in header] != [int, int]:
        raise GLMError(f"header is one line's number, or two as in [1, 2], but it is {header!r}.")
    path = Path(path).expanduser()
    if not path.is_file():
        raise GLMError(f"There is no file {str(path.absolute())!r}. Check its name and folder.")
    if advice := OTHER_FORMATS.get(path.suffix.lower()):
        raise GLMError(f"read_table cannot read the files of {advice}")
    check_size(size=path.stat().st_size)

    raw, stated_sep = path.read_bytes(), sep
    if raw.startswith(b"PK\x03\x04"):  # a workbook is a zip archive
        rows = workbook_rows(raw, sheet)
    else:
        text = decode(raw, encoding)
        sep = sep or find_separator(text)
        rows = text_rows(text, sep)

    if header in (None, 1) and qualtrics_lines(rows):
        skip = [*skip, *qualtrics_lines(rows)]
        decimal = decimal or "."  # its commas join the boxes that someone ticked
    rows = split_again({line: rows[line] for line in rows if line not in skip}, stated_sep)
    if header is None and rows.get(1, [""])[0] == "Respondent ID" and rows.get(2, [0])[0] == "":
        header = [1, 2]  # SurveyMonkey puts the questions above their options
    if isinstance(header, Sequence):
        rows, header = with_joined_names(rows, *sorted(header)), min(header)
    columns = find_columns(rows, header, summaries, missing_marks(missing))
    return make_table(columns, missing, decimal, sep)
