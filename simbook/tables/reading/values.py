"""Turn a table of text into features and labels. Where a cell has two readings, ask."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import Any

import pandas as pd

from simbook.support.labels import fold, spelling_key
from simbook.tables.cells import (
    MISSING,
    OTHER_MARK,
    Cell,
    Stored,
    are_codes,
    is_missing_number,
    is_number,
    unit,
    value,
)
from simbook.tables.doubts import doubt
from simbook.tables.reading.table import TWO_COLUMNS, Column, Request, Table, find

_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!)|#{4,}")
# 5.2 kg, <0.5, (12.50) and the like.
_DECORATED = re.compile(r"[^\w\s]{0,2}\s?(\d+(?:[.,]\d+)*)\s?\D{0,8}")
_TWO_READINGS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_DATE_OR_TIME = re.compile(r"[0-3]?\d\.[0-5]\d")
_WHOLE = re.compile(r"[+-]?(0|[1-9]\d*)([.,]0+)?")
_WORD = re.compile(r"no|[^\W\d]{3,}|[^\W\d]+([ -][^\W\d]{2,})+", re.I)
#: The decimal mark that would be unusual in a file with this separator.
_UNUSUAL_MARK: dict[str | None, str] = {";": ".", ",": ","}


def convert(
    table: Table, drop: list[object], text: list[object], request: Request
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return what ``read`` does."""
    unnamed = {column for column in table.columns if not column.name}
    for place, column in enumerate(table.columns, start=1):
        column.name = column.name or f"column {place}"
    if request.target is False:  # new rows may lack columns that the options name
        names = {fold(column.name) for column in table.columns}
        drop, text = (
            [key for key in keys if not isinstance(key, str) or fold(key) in names]
            for keys in (drop, text)
        )
    dropped = {find(table.columns, key, "drop") for key in drop}
    as_text = {find(table.columns, key, "text") for key in text}
    kept = [c for c in table.columns if not (c in dropped or c.is_padding)]
    label = _label(table, kept, request.target)
    features = [column for column in kept if column is not label]
    if not features:
        raise ValueError(f"no feature is left. {TWO_COLUMNS}")
    _make_distinct(kept, request.notes)

    converter, y = Converter(kept, as_text, request), None
    if label and request.target is not False:
        values = converter.convert(label, labels=True)
        values = _drop_unlabelled(label, values, converter)
        y = pd.Series(_labels(label, values, converter), name=label.name)
    X = pd.DataFrame({c.name: converter.convert(c) for c in features})
    for column, (name, cells) in zip(features, X.items(), strict=True):
        if problem := doubt(column.name, cells, column in unnamed, y is not None):
            cure = f"To leave it out, pass drop=[{name!r}]."
            request.notes.append(f"the column {name!r} {problem} {cure}")
    # Only a declaration makes a column categorical. A guess has seen every row.
    X = X.astype({c.name: "category" for c in features if converter.is_declared(c)})
    X.attrs = table.attrs
    return X, y


def _label(table: Table, kept: list[Column], target: object) -> Column | None:
    """Return the column that the user names, or the file names, or else the last."""
    if target is False or not kept:
        return table.label
    if target is None:
        return table.label if table.label in kept else kept[-1]
    if (label := find(table.columns, target, "target")) not in kept:
        raise ValueError(
            f"the target {label.name!r} is empty, numbers the rows or is also in "
            "drop=. Name another: positions count every column of the file, from 0."
        )
    return label


def _make_distinct(columns: list[Column], notes: list[str]) -> None:
    taken, seen = {column.name for column in columns}, set()
    numbers: dict[str, count[int]] = defaultdict(lambda: count(2))
    for column in columns:
        if (old := column.name) in seen:
            names = (f"{old} ({k})" for k in numbers[old])
            column.name = next(name for name in names if name not in taken)
            notes.append(f"two columns are called {old!r}. One is now {column.name!r}.")
        seen.add(old)


@dataclass
class Converter:
    """Converts the columns of one table, which share a way of writing numbers."""

    columns: list[Column]
    as_text: set[Column]
    request: Request

    def convert(self, column: Column, labels: bool = False) -> list[Cell]:
        """Return floats or strings, with NaN for each missing value."""
        if not self.is_declared(column):
            numbers, words = self._sort(column)
            if not words:
                values = self._values(column, numbers)
                return [values.get(cell, math.nan) for cell in column.cells]
            if not (are_codes(words, numbers) or _are_grades(column, numbers, words)):
                _check_text(column, numbers, words)
            elif numbers:
                self.request.notes.append(
                    f"the column {column.name!r} mixes numbers with codes such as "
                    f"{words[0]!r}, so it is text. Confirm with text=[{column.name!r}]."
                )
        blanks = self._blanks(column, labels)
        return [math.nan if cell in blanks else str(cell) for cell in column.cells]

    def is_declared(self, column: Column) -> bool:
        return column.declared or column in self.as_text

    def _blanks(self, column: Column, labels: bool) -> frozenset[str]:
        """Return the marks for a missing value in a column of text."""
        given = self.request.missing
        if column.declared:
            return given | {""}
        if column in self.as_text:
            return given | ({"", "?"} if labels else MISSING - {"NA"})
        counts, doubtful = Counter(column.cells), set()
        present = counts.keys() - given
        if labels:  # a mark that is as common as a class may be one
            common = {m for m in MISSING if counts[m] > max(2, counts.total() / 5)}
            doubtful = {"null", "NULL", *common} - {"", "?"}
        others = present - MISSING - {"YES", "NO"}
        if others and all(re.fullmatch("[A-Z]{2,5}", cell) for cell in others):
            doubtful.add("NA")  # among EU and AS, it may be a place
        if mark := min(doubtful & present, default=""):
            raise column.error(
                mark,
                f"could be a missing value, or a category. Pass missing=[{mark!r}] if "
                f"it is missing, or text=[{column.name!r}] if it is not.",
            )
        return given | MISSING

    def _sort(self, column: Column) -> tuple[list[str], list[str]]:
        """Sort the distinct cells that are not missing into numbers and words."""
        numbers: list[str] = []
        words: list[str] = []
        for cell in dict.fromkeys(column.cells):
            if not is_missing_number(cell, self.request.missing):
                (numbers if is_number(cell) else words).append(cell)
        return numbers, words

    def _values(self, column: Column, numbers: list[str]) -> dict[str, float]:
        if len(units := {unit(cell): cell for cell in reversed(numbers)}) > 1:
            (_, other), *_, (_, marked) = sorted(units.items())
            raise column.error(marked, f"and {other!r} may differ in unit. Use one.")
        mark = self.request.decimal or self._decimal_mark(column, numbers)
        values = {cell: _value(column, cell, mark) for cell in numbers}
        # missing=[-999] also covers -999.0.
        codes = {value(code, ".") for code in self.request.missing}
        return {cell: x for cell, x in values.items() if x not in codes}

    def _decimal_mark(self, column: Column, numbers: list[str]) -> str:
        """Settle cells such as 1,250 by the rest of their column, or of the file."""
        typed = (cell for cell in numbers if not isinstance(cell, Stored))
        doubtful = list(filter(_TWO_READINGS.fullmatch, typed))
        if found := _evidence(numbers):
            mark = max(found, key=lambda mark: len(found[mark]))
            # Among 1.5 and 2.25, the cell 1,250 may be a slip for 1.250.
            if any(OTHER_MARK[mark] in cell for cell in found[mark]):
                return mark
            doubtful = [cell for cell in doubtful if OTHER_MARK[mark] in cell]
        else:
            mark = min(self._file_marks, default=".") if doubtful else "."
        if not doubtful or (not found and self._file_settles(doubtful, numbers, mark)):
            return mark
        cell = doubtful[0]
        raise column.error(
            cell,
            f"is {value(cell, '.'):g} with decimal='.' and {value(cell, ','):g} with "
            "decimal=','. Pass the one that is right.",
        )

    def _file_settles(self, doubtful: list[str], numbers: list[str], mark: str) -> bool:
        """Say whether ``mark`` is safe for a column that gives no evidence itself."""
        unusual = mark == _UNUSUAL_MARK.get(self.request.separator)
        marks = self._file_marks
        if all(OTHER_MARK[mark] in cell for cell in doubtful):  # these are thousands
            return len(marks) == 1 and not unusual
        if len(marks) > 1 or any(OTHER_MARK[mark] in cell for cell in doubtful):
            return False
        zeros = [bool(re.search(r"0\D*$", cell)) for cell in doubtful]
        if unit(doubtful[0]) not in ("", "%"):  # few prices have three decimals
            return bool(marks) and not all(zeros)
        # Whoever writes 900 without decimals would not write 1.25 as 1.250.
        padded = any(zeros) and any(map(str.isdigit, numbers))
        return bool(marks) or not (unusual or padded)

    @cached_property
    def _file_marks(self) -> set[str]:
        """The decimal marks of the file's columns. 03.11 may be a day, and has none."""
        kinds = [self._sort(c) for c in self.columns if not self.is_declared(c)]
        return {
            mark
            for numbers, words in kinds
            if not (words or all(map(_DATE_OR_TIME.fullmatch, numbers)))
            for mark in _evidence(numbers)
        }


def _evidence(numbers: list[str]) -> dict[str, list[str]]:
    """Group by decimal mark the cells that are numbers under one mark only."""
    found: dict[str, list[str]] = {}
    for cell in numbers:
        marked = re.search(r"[.,]\d", cell) and not isinstance(cell, Stored)
        if marked and not _TWO_READINGS.fullmatch(cell):
            found.setdefault("," if value(cell, ".") is None else ".", []).append(cell)
    return found


def _value(column: Column, cell: str, mark: str) -> float:
    number = value(cell, mark)
    if number is None:
        cure = f"Correct it, or pass decimal={OTHER_MARK[mark]!r} if all the file's "
        cure += f"numbers are like it, or text=[{column.name!r}] if these are none."
        raise column.error(cell, f"is no number with the decimal mark {mark!r}. {cure}")
    if math.isinf(number):
        cure = f"Correct it, or pass missing=[{cell!r}]."
        raise column.error(cell, f"is infinite. {cure}")
    return number


def _are_grades(column: Column, numbers: list[str], words: list[str]) -> bool:
    """Recognise a few counts, such as 1, 2, 3 and 4+. A slip would occur only once."""
    if not (0 < len(numbers) <= 10 and all(map(str.isdigit, numbers))):
        return False
    counts = Counter(column.cells)
    return all(counts[word] > 1 and _DECORATED.fullmatch(word) for word in words)


def _check_text(column: Column, numbers: list[str], words: list[str]) -> None:
    """Refuse text that is really numbers: with slips, broken formulas or units."""
    counts, word, as_text = Counter(column.cells), words[0], f"text=[{column.name!r}]"
    n_numbers, n_words = (sum(counts[c] for c in kind) for kind in (numbers, words))
    if n_numbers >= n_words or len(numbers) >= len(words):
        cure = f"Correct it, or pass missing=[{word!r}] if it marks a missing value, "
        cure += f"or {as_text} if the column holds categories."
        if word == column.cells[0] and n_words == 1:
            cure += f" If the line holds the names, pass header={column.lines[0]}; if "
            cure += "it holds units, delete it."
        raise column.error(word, f"is not a number, unlike much of the column. {cure}")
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
            f"the numbers, or pass {as_text} if they are categories.",
        )


def _drop_unlabelled(label: Column, values: list[Cell], table: Converter) -> list[Cell]:
    """Remove the rows with no label from every column, and say which they were."""
    request, keep = table.request, [not pd.isna(x) for x in values]
    lost = [line for line, kept in zip(label.lines, keep, strict=True) if not kept]
    if not any(keep) or (len(lost) > sum(keep) and request.target is None):
        raise ValueError(
            f"the column {label.name!r} is empty in {len(lost)} of {len(keep)} rows. "
            "Name the column of labels with target=, or pass target=False for none."
        )
    if lost:
        shown = ", ".join(map(str, lost[:5])) + (", ..." if len(lost) > 5 else "")
        request.notes.append(
            f"{len(lost)} of {len(keep)} rows were left out for having no label in "
            f"column {label.name!r} (line {shown}). What is learnt from the rest "
            "speaks only for examples that get a label."
        )
        for column in table.columns:
            column.cells = list(compress(column.cells, keep))
            column.lines = list(compress(column.lines, keep))
    return list(compress(values, keep))


def _labels(label: Column, labels: list[Any], converter: Converter) -> list[Any]:
    """Return the labels: whole numbers where they all are, and otherwise text."""
    if not converter.is_declared(label):
        labels = _merge_spellings(label, labels)
    elif label not in converter.as_text and all(map(_WHOLE.fullmatch, label.cells)):
        # An ARFF file's categories {0, 1} are read as a CSV file's 0 and 1 are.
        whole = [float(cell.replace(",", ".")) for cell in label.cells]
        labels = whole if len(set(whole)) == len(set(labels)) else labels
    if numbers := [x for x in labels if isinstance(x, float)]:
        _check_total(label, numbers)
        if all(x.is_integer() and abs(x) < 2**53 for x in numbers):
            labels = [int(x) for x in numbers]
    if (classes := len(set(labels))) > max(5, min(len(labels) // 2, 100)):
        converter.request.notes.append(
            f"the column {label.name!r} has {classes} values in {len(labels)} rows, "
            "too many for class labels. Name theirs with target=, or pass target=False."
        )
    return labels


def _merge_spellings(label: Column, values: list[Cell]) -> list[Cell]:
    """Make one class of Yes and yes, or of 1 and 1.0. Refuse any other near match."""
    classes: dict[Cell, tuple[str, Cell]] = {}
    merged = {}
    for (cell, x), _ in Counter(zip(label.cells, values, strict=True)).most_common():
        key = spelling_key(x) if isinstance(x, str) else x
        usual, merged[cell] = classes.setdefault(key, (cell, x))
        if cell != usual and not _are_one_class(cell, usual):
            raise label.error(
                cell,
                f"and {usual!r} may be one class or two. Spell them alike if they are "
                f"one, or pass text=[{label.name!r}] to keep every label as written.",
            )
    if len(classes) == 1 < len(merged):
        raise ValueError(
            f"the labels {list(merged)} in column {label.name!r} look like spellings "
            f"of a single class. Pass text=[{label.name!r}] if they are different."
        )
    return [merged[cell] for cell in label.cells]


def _are_one_class(first: str, second: str) -> bool:
    if _WHOLE.fullmatch(first) and _WHOLE.fullmatch(second):
        return True
    forms = {first.lower(), first.upper(), first.capitalize(), first.title()}
    return {first, second} <= forms and bool(_WORD.fullmatch(first))


def _check_total(label: Column, numbers: list[float]) -> None:
    *others, last = numbers
    if len(others) >= 4 and last == sum(others) and last not in others:
        raise label.error(
            label.cells[-1],
            "is the sum of the labels above it, so this looks like a row of totals. "
            f"Delete it, or pass text=[{label.name!r}] if it is an example.",
        )
