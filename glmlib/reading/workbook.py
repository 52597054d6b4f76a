"""From the bytes of an xlsx file to rows of cells."""

import io
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from glmlib.errors import GLMError, listed, unknown
from glmlib.reading.cells import Rows, check_size, pad, tidy_rows

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet

type Sheet = ReadOnlyWorksheet


def workbook_rows(raw: bytes, sheet: str | None) -> Rows:
    try:
        archive = ZipFile(io.BytesIO(raw))
        check_size(size=sum(part.file_size for part in archive.infolist()))
        formulas, results = _sheets(raw, results=False), _sheets(raw, results=True)
        sheet = _choose_sheet(formulas, sheet)
        rows = pad(tidy_rows(results[sheet].values))
        # A program that cannot calculate leaves this request for one that can.
        awaits_calculation = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        _check_results(formulas[sheet], results[sheet], awaits_calculation)
    except (BadZipFile, LookupError, OSError, SyntaxError) as error:
        raise GLMError(
            "This is no readable xlsx file: it is damaged, or is a Strict Open XML Spreadsheet. "
            "Open it, and save it as an ordinary Excel Workbook (.xlsx) or as CSV UTF-8."
        ) from error
    return rows


def _sheets(raw: bytes, results: bool) -> dict[str, Sheet]:
    """The sheets by name, with either the formulas or their stored results."""
    from openpyxl import load_workbook  # slow to import, and most files are text

    book = load_workbook(io.BytesIO(raw), read_only=True, data_only=results)
    for page in book.worksheets:
        page.reset_dimensions()  # some programs state too small a range, which would cut it
    return {page.title: page for page in book.worksheets}


def _choose_sheet(pages: dict[str, Sheet], sheet: str | None) -> str:
    if sheet is None or not pages:  # openpyxl finds no sheet in a Strict workbook
        visible = [name for name, page in pages.items() if page.sheet_state == "visible"]
        used = [name for name in visible if any(pages[name].values)]
        if len(used) > 1:
            raise GLMError(f"The file has several sheets. Pass sheet= one of {listed(used)}.")
        return used[0] if used else list(pages)[0]
    if sheet not in pages:
        raise unknown("sheet", sheet, pages)
    return sheet


def _check_results(formulas: Sheet, results: Sheet, awaits_calculation: bool) -> None:
    """A script that writes formulas stores no results for them, or a 0 for every one."""
    stored = {}
    for formula_row, result_row in zip(formulas.rows, results.rows, strict=True):
        for formula, result in zip(formula_row, result_row, strict=True):
            # The result "" arrives as None too, but with the type "str".
            if formula.data_type == "f" and result.data_type != "str":
                stored[formula.coordinate] = result.value
    lacking = [address for address, value in stored.items() if value is None]
    if awaits_calculation and set(stored.values()) == {0}:
        lacking = list(stored)
    if lacking:
        raise GLMError(
            f"The formula in cell {lacking[0]} has no stored result. Open the file in a "
            "spreadsheet program, let it recalculate, and save it again."
        )
