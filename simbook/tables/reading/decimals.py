"""Settle a column's decimal mark.

A cell such as ``1,250`` has two readings. We take one only on evidence from the rest
of its column or, failing that, from the other columns.
"""

import re
from collections.abc import Callable

from simbook.tables.cells import OTHER_MARK, Stored, value
from simbook.tables.reading.table import Column

_TWO_READINGS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


def evidence(numbers: list[str]) -> dict[str, list[str]]:
    """Group by decimal mark the cells that are numbers under one mark only."""
    found: dict[str, list[str]] = {}
    for cell in numbers:
        marked = ("." in cell or "," in cell) and not isinstance(cell, Stored)
        if marked and not _TWO_READINGS.fullmatch(cell):
            found.setdefault("," if value(cell, ".") is None else ".", []).append(cell)
    return found


def decimal_mark(
    column: Column, numbers: list[str], file_marks: Callable[[], set[str]]
) -> str:
    """Return the mark of ``numbers``, the distinct numerals of a column."""
    typed = [cell for cell in numbers if not isinstance(cell, Stored)]
    doubtful = list(filter(_TWO_READINGS.fullmatch, typed))
    if found := evidence(numbers):
        mark = max(found, key=lambda mark: len(found[mark]))
        # Among 1.5 and 2.25, the cell 1,250 may be a slip for 1.250.
        slips = [cell for cell in doubtful if OTHER_MARK[mark] in cell]
        if slips and not any(OTHER_MARK[mark] in cell for cell in found[mark]):
            raise _two_readings(column, slips[0])
        return mark
    commas = [cell for cell in doubtful if "," in cell]
    # Whoever writes 900 without decimals would not write 1.25 as 1.250.
    padded = any(c.endswith("0") for c in doubtful) and any(map(str.isdigit, numbers))
    if not doubtful or not (file_marks() or commas or padded):
        return "."
    if len(file_marks()) != 1 or 0 < len(commas) < len(doubtful):
        raise _two_readings(column, (commas or doubtful)[0])
    return next(iter(file_marks()))


def _two_readings(column: Column, cell: str) -> ValueError:
    both = f"{value(cell, '.'):g} with decimal='.' and {value(cell, ','):g} with"
    return column.error(cell, f"is {both} decimal=','. Pass the one that is right.")
