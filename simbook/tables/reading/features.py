"""Decide whether a column holds numbers or text, and convert it."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from simbook.tables.cells import (
    MARKS,
    MISSING,
    OTHER_MARK,
    SYMBOLS,
    Cell,
    are_codes,
    is_missing_number,
    is_number,
    value,
)
from simbook.tables.reading.decimals import decimal_mark, evidence
from simbook.tables.reading.table import Column, Request

_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!)|#{4,}")
# 5.2 kg, <0.5, (12.50) and the like.
_DECORATED = re.compile(r"[^\w\s]{0,2}\s?(\d+(?:[.,]\d+)*)\s?\D{0,8}")


@dataclass
class Converter:
    """Converts the columns of one table, which share a way of writing numbers."""

    columns: list[Column]
    as_text: list[Column]
    request: Request

    def convert(self, column: Column) -> list[Cell]:
        """Return floats or strings, with NaN for each missing value."""
        if not self.is_declared(column):
            numbers, words = self.sort(column)
            if not words:
                values = self._values(column, numbers)
                return [values.get(cell, math.nan) for cell in column.cells]
            if not are_codes(words, numbers):
                _check_not_numbers(column, numbers, words)
                _check_text(column, words)
            elif numbers:
                self.request.notes.append(
                    f"the column {column.name!r} mixes numbers with codes such as "
                    f"{words[0]!r}, so it is text. Confirm with text=[{column.name!r}]."
                )
        blanks = self.blanks(column)
        return [math.nan if cell in blanks else str(cell) for cell in column.cells]

    def is_declared(self, column: Column) -> bool:
        return column.declared or column in self.as_text

    def blanks(self, column: Column) -> frozenset[str]:
        """Return the marks for a missing value in a column of text."""
        if self.is_declared(column):
            return self.request.missing | (
                {""} if column.declared else MISSING - {"NA"}
            )
        if "NA" in column.cells and "NA" not in self.request.missing:
            _check_na(column)
        return self.request.missing | MISSING

    def sort(self, column: Column) -> tuple[list[str], list[str]]:
        """Sort the distinct cells that are not missing into numbers and words."""
        numbers: list[str] = []
        words: list[str] = []
        for cell in dict.fromkeys(column.cells):
            if not is_missing_number(cell, self.request.missing):
                (numbers if is_number(cell) else words).append(cell)
        return numbers, words

    def _values(self, column: Column, numbers: list[str]) -> dict[str, float]:
        _check_symbols(column, numbers)
        mark = self.request.decimal or decimal_mark(
            column, numbers, lambda: self._marks
        )
        values = {cell: _value(column, cell, mark) for cell in numbers}
        # missing=[-999] also covers -999.0.
        codes = {value(code, ".") for code in self.request.missing}
        return {cell: x for cell, x in values.items() if x not in codes}

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the file as a whole may be using."""
        kinds = [self.sort(c) for c in self.columns if not self.is_declared(c)]
        marks = {m for numbers, words in kinds if not words for m in evidence(numbers)}
        # Semicolons are the habit of countries where 1.250 is above a thousand.
        return set(MARKS) if not marks and self.request.separator == ";" else marks


def _value(column: Column, cell: str, mark: str) -> float:
    number = value(cell, mark)
    if number is None:
        cure = f"Correct it, or pass decimal={OTHER_MARK[mark]!r} if all are like it."
        raise column.error(cell, f"is no number with the decimal mark {mark!r}. {cure}")
    if math.isinf(number):
        raise column.error(
            cell, f"is infinite. Correct it, or pass missing=[{cell!r}]."
        )
    return number


def _check_symbols(column: Column, numbers: list[str]) -> None:
    """Refuse a column that mixes currencies, or percentages and fractions."""
    joined = "".join(numbers)
    for symbol in SYMBOLS:
        if joined.count(symbol) not in (0, len(numbers)):
            marked = next(cell for cell in numbers if symbol in cell)
            other = next((cell for cell in numbers if symbol not in cell), marked)
            raise column.error(marked, f"and {other!r} may differ in unit. Use one.")


def _check_not_numbers(column: Column, numbers: list[str], words: list[str]) -> None:
    """Refuse words where numbers make up half of the cells, or of the distinct ones."""
    counts, word = Counter(column.cells), words[0]
    surplus = sum(counts[c] for c in numbers) - sum(counts[c] for c in words)
    if surplus < 0 and len(numbers) < len(words):
        return
    cure = f"Correct it, or pass missing=[{word!r}] if it marks a missing value, or "
    cure += f"text=[{column.name!r}] if the column holds categories."
    if word == column.cells[0] and sum(counts[c] for c in words) == 1:
        cure += f" If the line holds the names, pass header={column.lines[0]}; if it "
        cure += "holds units, delete it."
    raise column.error(word, f"is not a number, unlike much of the column. {cure}")


def _check_text(column: Column, words: list[str]) -> None:
    """Refuse text that is really a broken formula, or measurements with units."""
    if broken := next(filter(_SPREADSHEET_ERROR.fullmatch, words), None):
        cure = f"Correct it, or pass missing=[{broken!r}]."
        raise column.error(broken, f"is a spreadsheet's error. {cure}")
    decorated = [m for m in map(_DECORATED.fullmatch, words) if m and is_number(m[1])]
    amounts = {match[1] for match in decorated}
    measured = len(amounts) > 5 or not all(amount.isdigit() for amount in amounts)
    if 2 * len(decorated) > len(words) and measured:
        raise column.error(
            decorated[0][0],
            "is a number with something attached, like most of the column. Leave only "
            f"the numbers, or pass text=[{column.name!r}] if they are categories.",
        )


def _check_na(column: Column) -> None:
    """Refuse NA among codes such as EU and AS, where it may be a place."""
    others = set(column.cells) - MISSING - {"YES", "NO"}
    if others and all(re.fullmatch("[A-Z]{2,5}", cell) for cell in others):
        raise column.error(
            "NA",
            f"could be a missing value, or a code like {min(others)!r}. Pass "
            f"missing=['NA'] if it is missing, or text=[{column.name!r}] if it is not.",
        )
