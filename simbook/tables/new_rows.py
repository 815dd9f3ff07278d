"""Refuse, or warn of, new rows that do not look like those a model learnt on."""

import warnings
from collections.abc import Collection, Sequence

import pandas as pd

from simbook.tables.cells import is_number
from simbook.tables.columns import Cells, Column, NumberColumn, words


class UnfamiliarRowsWarning(UserWarning):
    """A column of the new rows holds values that the model cannot use."""


def check_new_rows(
    columns: Sequence[Column], table: pd.DataFrame, lenient: Collection[str] = ()
) -> None:
    """Raise or warn, naming the column. The ``lenient`` columns can only warn."""
    for column, (_, values) in zip(columns, table.items(), strict=True):
        found = column.read(values)
        numeral = _unread_numeral(column, found)
        if numeral:
            problem = (
                f"Column {column.name!r} is read as numbers, but holds the text "
                f"{numeral!r}, which would count as missing. Load the file with "
                "simbook.datasets.read, which understands currency signs and decimal "
                "commas, or convert the column yourself."
            )
        else:
            problem = _mostly_unknown(column, found)
        if numeral and column.name not in lenient:
            raise ValueError(problem)
        if problem:
            warnings.warn(problem, UnfamiliarRowsWarning, stacklevel=3)


def with_numerals(columns: Sequence[Column], table: pd.DataFrame) -> frozenset[str]:
    """Return the names of the columns that :func:`check_new_rows` would refuse."""
    return frozenset(
        column.name
        for column, (_, values) in zip(columns, table.items(), strict=True)
        if _unread_numeral(column, column.read(values))
    )


def _unread_numeral(column: Column, found: Cells) -> str | None:
    """Return a cell such as '£52.87' or '1,5': one cell cannot settle its value."""
    if not isinstance(column, NumberColumn):
        return None
    return next(filter(is_number, dict.fromkeys(words(found))), None)


def _mostly_unknown(column: Column, found: Cells) -> str:
    unknown, present = column.unknown(found), int((~pd.isna(found)).sum())
    # Most values must be unknown, and far more than among the learning rows.
    if len(unknown) <= present * max(0.5, 2 * column.unread):
        return ""
    if isinstance(column, NumberColumn):
        expected = "numbers"
    else:
        expected = f"categories such as {list(column.categories[:5])}"
    return (
        f"In column {column.name!r}, {len(unknown):,} of {present:,} values, such as "
        f"{unknown[0]!r}, are of no use to the model, which learnt on {expected}. "
        "Check how they are written: a bound holds only for rows like the old ones."
    )
