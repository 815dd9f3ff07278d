"""Split CSV, TSV and whitespace tables into rows.

The csv module does the splitting. Unlike pandas.read_csv, it tells a short row from
a row of empty cells, and it knows the line on which each row starts.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode
from typing import Any

from simbook.tables.cells import is_number, tidy
from simbook.tables.reading.table import Row, check_shape

# A space stands for any run of spaces and tabs. Spaces also occur inside cells, so
# they must fit much better than the rest to be chosen.
_WEIGHTS = {"\t": 1.0, ";": 1.0, "|": 1.0, ",": 1.0, " ": 0.6}
_BADLY_SPLIT = re.compile(r"[\t;|,]|^\d+\s")


def rows(lines: list[str], separator: str | None) -> tuple[list[Row], str]:
    """Return the rows that are not blank, and the separator that split them."""
    if excel_hint := re.fullmatch(r'"?sep=(.)"?', lines[0], re.I):
        separator = separator or excel_hint[1]
        lines = ["", *lines[1:]]
    separator = separator or _guess_separator(lines)
    return list(_split(lines, separator)), separator


def _guess_separator(lines: list[str]) -> str:
    sample = list(islice(filter(str.strip, lines), 200))
    while len(sample) > 10 and sum(map(len, sample[:-1])) > 50_000:
        sample.pop()
    even = {mark: _even_rows(sample, mark) for mark in _WEIGHTS}
    best = max(even, key=lambda mark: _WEIGHTS[mark] * _fit(even[mark], len(sample)))
    as_even = len(even[" "]) >= len(even[best]) > 0
    if as_even and _count_numbers(even[" "]) > _count_numbers(even[best]):
        number = next(n for n, line in enumerate(lines, 1) if best in line)
        raise ValueError(
            f"line {number} and the lines after it can be split at {best!r} or at "
            f"spaces. Say which, with separator={best!r} or separator=' '."
        )
    return best


def _fit(even: list[list[str]], n_lines: int) -> float:
    """Score from 0 to 1 how well a separator gives even rows of clean cells."""
    cells = [cell for row in even for cell in row]
    bad = sum(bool(_BADLY_SPLIT.search(c)) and not is_number(c) for c in cells)
    return len(even) / n_lines * (1 - bad / len(cells)) if cells else 0.0


def _count_numbers(split: list[list[str]]) -> int:
    """Count the numbers, leaving out any like "5 596", which may be two."""
    return sum(is_number(cell) and " " not in cell for row in split for cell in row)


def _even_rows(lines: list[str], separator: str) -> list[list[str]]:
    """Split the lines, and keep those that have the commonest number of cells."""
    try:
        split = [row for row in _reader(lines, separator) if len(row) > 1]
    except csv.Error:
        return []
    width = mode([len(row) for row in split] or [0])
    return [[cell.strip() for cell in row] for row in split if len(row) == width]


def _quote(lines: list[str], separator: str) -> str | None:
    """Return the mark that encloses cells, or None if quotation marks are just text."""
    text, edge = "\n".join(["", *lines, ""]), f"[{re.escape(separator)}\n]"
    for mark in filter(text.count, "\"'"):
        opened = len(re.findall(f"{edge} *{mark}", text))
        cell = f"{edge} *{mark}(?:[^{mark}\n]|{mark * 2})*{mark}(?= *{edge})"
        if (closed := len(re.findall(cell, text))) == opened > 0:
            return mark
        if mark == "'" and 2 * closed > max(opened, len(lines)):
            return mark  # _split will name the line that is at fault
        if opened:
            # Many programs write tabs and never quote. Then each line is a full row.
            usual = mode(line.count("\t") for line in lines if line)
            full = all(line.count("\t") == usual for line in lines if '"' in line)
            plain = separator == "\t" and full and 2 * closed < len(lines)
            return None if plain else '"'
    return '"'


def _reader(lines: list[str], separator: str, quote: str | None = None) -> Any:
    """Split with the ``quote`` given, strictly, or leniently with the likely one."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    return csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=separator,
        quotechar=quote or _quote(lines, separator),
        skipinitialspace=True,
        strict=bool(quote),
    )


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    reader, start, count = _reader(lines, separator), 0, 0
    try:
        for cells in reader:
            source, quote = lines[start : reader.line_num], reader.dialect.quotechar
            if len(source) > 1 or (quote == "'" and any("'" in c for c in cells)):
                _check_quotes(source, separator, quote)
            cells = [tidy(cell) for cell in cells]
            if separator == " " and cells[:1] == ["#"]:
                cells[:2] = [" ".join(cells[:2])]  # the sign of a comment is no cell
            if any(cells):
                check_shape(count := count + 1, len(cells))
                yield Row(start + 1, cells)
            start = reader.line_num
    except csv.Error:
        raise ValueError(
            f"line {start + 1} has a quotation mark that is not closed, or a cell of "
            "enormous length. Close the quotes, write any quotation mark or apostrophe "
            "inside them twice, or pass the right separator=."
        ) from None


def _check_quotes(lines: list[str], separator: str, quote: str) -> None:
    """Check that no stray quote has ended a cell, or made one row out of several."""
    cells = next(_reader(lines, separator, quote))
    if lines[1:] and all(n.count(separator) == len(cells) - 1 for n in lines if n):
        raise csv.Error
