"""Read the rows of one sheet of an xlsx workbook.

We call openpyxl, the reader behind pandas.read_excel, directly. Through pandas, an
error, a merged cell and a formula with no stored result all become missing values.
"""

import io
import re
import warnings
import zlib
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import WorkSheetParser

from simbook.support.labels import fold
from simbook.tables.cells import Stored, tidy
from simbook.tables.reading.table import MAX_CELLS, Row, check_bytes, check_shape

# XML parsers report damage as a SyntaxError, and openpyxl as a TypeError.
_DAMAGE = BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError

#: The text at each (row, column) that has some, row by row.
Texts = dict[tuple[int, int], str]


def rows(content: bytes, sheet: str | None, notes: list[str]) -> list[Row]:
    """Return the rows that are not blank, all of the same length."""
    try:
        # openpyxl warns of styles and charts that it cannot keep.
        with warnings.catch_warnings(action="ignore"):
            texts = _read(io.BytesIO(content), sheet, notes)
    except _DAMAGE:
        raise ValueError("the workbook is damaged. Save it again as xlsx.") from None
    lines = sorted({line for (line, _), text in texts.items() if text})
    width = max((column for (_, column), text in texts.items() if text), default=0)
    check_shape(len(lines), width)
    return [Row(n, [texts.get((n, k + 1), "") for k in range(width)]) for n in lines]


def _read(file: io.BytesIO, wanted: str | None, notes: list[str]) -> Texts:
    with ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("this is a zip archive, not xlsx. Save the table as CSV.")
        size = sum(member.file_size for member in archive.infolist())
    check_bytes(size, "once unzipped, the workbook")
    sheet = _choose_sheet(load_workbook(file, read_only=True, data_only=True), wanted)
    texts = {(cell.row, cell.column): _text(cell) for cell in _cells(sheet)}
    # A sheet that is read row by row shows neither formulas nor merged cells, and one
    # that is loaded whole has no limit on its memory. Their common parser has both.
    with sheet._get_source() as source:
        parser = WorkSheetParser(source, sheet._shared_strings)
        formulas = [
            c for _, row in parser.parse() for c in row if c["data_type"] == "f"
        ]
    _check_formulas(formulas, texts, notes)
    if parser.merged_cells:
        _fill_merged(parser.merged_cells.mergeCell, texts)
    return texts


def _choose_sheet(book: Any, wanted: str | None) -> Any:
    if not book.worksheets:
        raise ValueError(
            "no sheet can be read, as happens in a Strict Open XML file. In Save As, "
            "choose the type 'Excel Workbook (.xlsx)', or CSV."
        )
    if wanted is None:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        found = [s for s in visible if any(c.value is not None for c in _cells(s))]
        found = list(filter(_has_two_columns, found)) or found  # a "Read me" has one
    else:
        found = [sheet for sheet in book.worksheets if sheet.title == wanted]
        found = found or [s for s in book.worksheets if fold(s.title) == fold(wanted)]
        if not found:
            raise ValueError(f"there is no sheet {wanted!r} among {book.sheetnames}.")
    if len(titles := [sheet.title for sheet in found]) > 1:
        raise ValueError(f"the sheets {titles} are all in use. Choose one with sheet=.")
    return (found or book.worksheets)[0]


def _has_two_columns(sheet: Any) -> bool:
    columns = (cell.column for cell in _cells(sheet))
    return any(a != b for a, b in pairwise(columns))


def _cells(sheet: Any) -> Iterator[Any]:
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


def _text(cell: Any) -> str:
    """Write a cell as a CSV file would have it, but with all of its digits."""
    if isinstance(value := cell.value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return tidy(str(value)) if value is not None else ""
    style = re.sub(r'".*?"|[\\_].', "", cell.number_format)  # these are only shown
    if "%" in style:  # 12% is stored as 0.12
        return Stored(Stored.of(float(100 * Decimal(repr(value)))) + "%")
    return Stored(Stored.of(value).zfill(len(style) if set(style) == {"0"} else 0))


def _check_formulas(formulas: list[Any], texts: Texts, notes: list[str]) -> None:
    """Catch formulas that a program wrote and no spreadsheet has yet computed."""
    cure = "Open the workbook in a spreadsheet, recalculate it and save it again."
    results = {texts.get((cell["row"], cell["column"])): cell for cell in formulas}
    if cell := results.get(None):
        place = f"{get_column_letter(cell['column'])}{cell['row']}"
        raise ValueError(f"the formula in {place} has no stored result. {cure}")
    if results.keys() - {""} in ({"0"}, {"0%"}):
        notes.append(f"every formula gives 0, as if it was never computed. {cure}")


def _fill_merged(blocks: list[Any], texts: Texts) -> None:
    """Give the value of cells merged down a column to every row that they span."""
    if sum(block.size["rows"] for block in blocks) > MAX_CELLS:
        raise ValueError("too many cells are merged. Unmerge them and save again.")
    in_use = {line for (line, _), text in texts.items() if text}
    for block in blocks:
        for line in in_use.intersection(range(block.min_row, block.max_row + 1)):
            texts[line, block.min_col] = texts.get((block.min_row, block.min_col), "")
