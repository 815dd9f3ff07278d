"""Read the rows of one sheet of an xlsx workbook.

We call openpyxl, the reader behind pandas.read_excel, directly. Through pandas, an
error, a merged cell and a formula with no stored result all become missing values.
"""

import io
import re
import warnings
import zlib
from datetime import datetime
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from simbook.support.labels import fold
from simbook.tables.cells import Stored, tidy
from simbook.tables.reading.table import MAX_CELLS, Row, check_bytes, check_shape

_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# XML parsers report damage as a SyntaxError, and openpyxl as a TypeError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, SyntaxError, TypeError)

#: The text at each (row, column) that has some, row by row.
Texts = dict[tuple[int, int], str]


def rows(content: bytes, sheet: str | None, notes: list[str]) -> list[Row]:
    """Return the rows that are not blank, all of the same length."""
    try:
        # openpyxl warns of styles and charts that it cannot keep.
        with warnings.catch_warnings(action="ignore"):
            texts = _read(io.BytesIO(content), sheet, notes)
    except _DAMAGE:
        raise ValueError(
            "the workbook is damaged. Open it and save it again."
        ) from None
    lines = sorted({line for (line, _), text in texts.items() if text})
    width = max((column for (_, column), text in texts.items() if text), default=0)
    check_shape(len(lines), width)
    return [Row(n, [texts.get((n, k + 1), "") for k in range(width)]) for n in lines]


def _read(file: io.BytesIO, wanted: str | None, notes: list[str]) -> Texts:
    with ZipFile(file) as archive:
        if "xl/workbook.xml" not in (names := archive.namelist()):
            raise ValueError("this is a zip archive, not xlsx. Save the table as CSV.")
        size = sum(member.file_size for member in archive.infolist())
        check_bytes(size, "once unzipped, the workbook")
        xml = b"".join(archive.read(name) for name in names if "/worksheets/" in name)
    sheet = _choose_sheet(load_workbook(file, read_only=True, data_only=True), wanted)
    texts = {(cell.row, cell.column): _text(cell.value) for cell in _cells(sheet)}
    if _FORMULA.search(xml):
        _check_formulas(load_workbook(file, read_only=True)[sheet.title], texts, notes)
    merged = [CellRange(block.decode()).size for block in _MERGED.findall(xml)]
    if any(block["rows"] > 1 for block in merged):
        if sum(block["rows"] * block["columns"] for block in merged) > MAX_CELLS // 10:
            raise ValueError("too many cells are merged. Unmerge them and save again.")
        _fill_merged(load_workbook(file)[sheet.title], texts)
    return texts


def _choose_sheet(book: Any, wanted: str | None) -> Any:
    if wanted is None:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        found = [s for s in visible if any(c.value is not None for c in _cells(s))]
    else:
        found = [sheet for sheet in book.worksheets if sheet.title == wanted]
        found = found or [s for s in book.worksheets if fold(s.title) == fold(wanted)]
        if not found:
            raise ValueError(f"there is no sheet {wanted!r} among {book.sheetnames}.")
    if len(titles := [sheet.title for sheet in found]) > 1:
        raise ValueError(f"the sheets {titles} are all in use. Choose one with sheet=.")
    return (found or book.worksheets)[0]


def _cells(sheet: Any) -> Any:
    """Yield the cells that hold a value, if only the "" of a formula."""
    sheet.reset_dimensions()  # some programs record a wrong size
    seen = 0
    for row in sheet.iter_rows():
        if (seen := seen + len(row)) > MAX_CELLS:
            raise ValueError(
                f"the sheet {sheet.title!r} spans more than the limit of "
                f"{MAX_CELLS:,} cells. Copy the table alone to a new workbook."
            )
        yield from (
            c for c in row if c.value is not None or c.data_type in ("s", "str")
        )


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Stored.of(value)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return tidy(str(value)) if value is not None else ""


def _check_formulas(sheet: Any, texts: Texts, notes: list[str]) -> None:
    """Catch formulas that a program wrote and no spreadsheet has yet computed."""
    cure = "Open the workbook in a spreadsheet, recalculate it and save it again."
    formulas = (cell for cell in _cells(sheet) if cell.data_type == "f")
    results = {texts.get((c.row, c.column)): c.coordinate for c in formulas}
    if None in results:
        raise ValueError(f"the formula in {results[None]} has no stored result. {cure}")
    if set(results) - {""} == {"0"}:
        notes.append(f"every formula gives 0, as if it was never computed. {cure}")


def _fill_merged(sheet: Any, texts: Texts) -> None:
    """Give the value of cells merged down a column to every row that they span."""
    in_use = {line for (line, _), text in texts.items() if text}
    for block in sheet.merged_cells.ranges:
        for line in in_use.intersection(range(block.min_row, block.max_row + 1)):
            texts[line, block.min_col] = texts.get((block.min_row, block.min_col), "")
