"""What a cell means: a number, a piece of text, or a missing value.

``meaning`` reads a cell of a frame, and ``value`` a number as people write it in a
file, with a decimal comma, thousands or a currency sign.

The rule looks at one cell alone. A column's dtype depends on every row, since one
stray word turns numbers into text, so it would carry held-out rows into a model.
"""

import math
import re
import unicodedata
from collections.abc import Collection
from datetime import datetime, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

Cell = float | str

MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"])
_MISSING_NUMBERS = frozenset(mark.casefold() for mark in [*MISSING, "<NA>", "."])
#: Words that people type in place of a number. Among text they are categories.
PLACEHOLDERS = frozenset(["unknown", "missing", "none", "inf", "nd", "-"])
TRUTH_VALUES = {"false": 0.0, "true": 1.0}
#: Numbers are capped here, so that their squares can be added without overflow.
LARGEST = 1e100
# PC 17599 and 66-DE are codes. O5 and l2 are more likely slips for 05 and 12.
_CODE = re.compile(r"(?![OoIl]\d+$)[^\W\d].*\d.*|\d+[-/_][A-Z].*")

OTHER_MARK = {".": ",", ",": "."}
_SPACES = " \u00a0\u202f\u2009'\u2019"  # all are used between thousands
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9]\d{{0,2}}(?P<gap>[{OTHER_MARK[mark]}{_SPACES}])\d{{3}}"
        rf"((?P=gap)\d{{3}})*([{mark}]\d*)?"
    )
    for mark in OTHER_MARK
}
_SIGN = r"(?:US|[ACR])?\$|[£¥%\u20a0-\u20c0]"  # the range is € and other currencies
_CURRENCY = r"Rs\.?|kr\.?|zł|Kč|USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|BRL|SEK|NOK|DKK|PLN"
# Letters must stand apart, since Rs482 is as likely a code as PC17599.
_UNIT = re.compile(
    rf"^([+-]?)({_SIGN}|Rs\.|(?:{_CURRENCY})(?=\s))\s?|\s?({_SIGN}|(?<=\s)(?:{_CURRENCY}))$"
)


class CellError(ValueError, TypeError):
    """A cell holds neither a number nor text. scikit-learn expects a TypeError."""


def tidy(text: str) -> str:
    """Remove padding, and store each accented letter in one standard way."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text.replace("\u200b", "")).strip()


def is_missing_number(text: str, marks: Collection[str] = ()) -> bool:
    """Say whether a cell would be missing among numbers, where 'Na' is not sodium."""
    return text in marks or text.casefold() in _MISSING_NUMBERS


def are_codes(words: Collection[str], numerals: Collection[str]) -> bool:
    """Say whether a column's distinct words show its whole numbers to be codes too."""
    codes = sum(bool(_CODE.fullmatch(word)) for word in words)
    return codes >= max(2, len(words) / 2) and all(map(str.isdigit, numerals))


def check_scalar(value: Any) -> None:
    if isinstance(value, complex) or not pd.api.types.is_scalar(value):
        raise CellError(
            f"{'Complex data not supported. ' * isinstance(value, complex)}Each cell "
            f"of the X argument must be a string or a real number; got {value!r}. "
            "Spread it over several columns, or drop the column."
        )


def as_written(value: Any) -> Cell:
    """Return a cell of declared categories: '007' is not 7, and 'NA' is a category."""
    check_scalar(value)
    if pd.isna(value):
        return math.nan
    # pandas converts times only if they fill the column, so we convert them always.
    if isinstance(value, timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, datetime | np.datetime64):
        return str(pd.Timestamp(value))
    # Likewise, one gap turns a column of integers into floats.
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if isinstance(value, Real | Decimal):
        return int(float(value)) if float(value).is_integer() else float(value)
    return tidy(str(value)) or math.nan


def meaning(value: Any) -> Cell:
    """Return a finite number if the cell holds one, else its text, or NaN.

    A duration is a number of seconds.

    >>> from datetime import timedelta
    >>> from simbook.tables.cells import meaning
    >>> [meaning(cell) for cell in (" 007", "TRUE", "None", "N/A", timedelta(hours=1))]
    [7.0, 1.0, 'None', nan, 3600.0]
    """
    if isinstance(value, timedelta | np.timedelta64):
        return pd.Timedelta(value).total_seconds()
    text = str(as_written(value))
    if text in MISSING:
        return math.nan
    try:
        number = float(text)
    except ValueError:
        return TRUTH_VALUES.get(text.lower(), text)
    return max(-LARGEST, min(number, LARGEST)) if math.isfinite(number) else math.nan


class Stored(str):
    """A number that a file stores as a number, so that it has only one reading."""

    @classmethod
    def of(cls, number: float) -> "Stored":
        return cls(repr(number).removesuffix(".0"))


def value(cell: str, mark: str) -> float | None:
    """Return the number in a cell, given the decimal mark, or None if there is none.

    >>> from simbook.tables.cells import value
    >>> value("1.250", "."), value("1.250", ","), value("1.25", ",")
    (1.25, 1250.0, None)
    """
    if isinstance(cell, Stored) or (mark == "." and _PLAIN.fullmatch(cell)):
        return float(cell.removesuffix("%"))
    cell = _UNIT.sub(r"\1", cell.replace("\u2212", "-"), count=1)
    if grouped := _GROUPED[mark].fullmatch(cell):
        cell = cell.replace(grouped["gap"], "")
    if OTHER_MARK[mark] in cell:
        return None
    cell = cell.replace(mark, ".")
    return float(cell) if _PLAIN.fullmatch(cell) else None


def unit(cell: str) -> str:
    """Return the currency or per cent sign that a number carries, or ''."""
    found = not _PLAIN.fullmatch(cell) and _UNIT.search(cell.replace("\u2212", "-"))
    return (found[2] or found[3]).removesuffix(".") if found else ""


def is_number(cell: str) -> bool:
    return value(cell, ".") is not None or value(cell, ",") is not None
