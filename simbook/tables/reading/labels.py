"""Read the column of labels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from simbook.support.labels import spelling_key
from simbook.tables.cells import value
from simbook.tables.reading.features import Converter
from simbook.tables.reading.table import Column


def drop_unlabelled(label: Column, converter: Converter) -> None:
    """Remove the rows with no label from every column, and say which they were."""
    request, present = converter.request, set(label.cells) - converter.blanks(label)
    numbers, words = converter.sort(label)
    if not (words or converter.is_declared(label)):
        codes = {value(mark, ".") for mark in request.missing} - {None}
        present = {cell for cell in numbers if value(cell, ".") not in codes}
    keep = [cell in present for cell in label.cells]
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
        for column in converter.columns:
            column.cells = list(compress(column.cells, keep))
            column.lines = list(compress(column.lines, keep))


def convert(label: Column, converter: Converter) -> Sequence[object]:
    """Return the labels: whole numbers where they all are, and otherwise text."""
    labels: Sequence[object] = converter.convert(label)
    if numbers := [x for x in labels if isinstance(x, float)]:
        _check_total(label, numbers)
        if all(x.is_integer() and abs(x) < 2**53 for x in numbers):
            labels = [int(x) for x in numbers]
    elif label not in converter.as_text:
        labels = _declared(label.cells) if label.declared else _merge_spellings(label)
    if (classes := len(set(labels))) > max(5, min(len(labels) // 2, 100)):
        converter.request.notes.append(
            f"the column {label.name!r} has {classes} values in {len(labels)} rows, "
            "too many for class labels. Name theirs with target=, or pass target=False."
        )
    return labels


def _declared(cells: list[str]) -> Sequence[object]:
    """Read the categories {0, 1} of an ARFF file as a CSV file's 0 and 1 are read."""
    numbers = {
        cell: int(cell) for cell in set(cells) if re.fullmatch(r"[+-]?\d+", cell)
    }
    one_each = len(set(numbers.values())) == len(set(cells))
    return [numbers[cell] for cell in cells] if one_each else cells


def _merge_spellings(label: Column) -> list[str]:
    """Spell each class in its commonest way, ignoring case, spaces and a full stop."""
    commonest: dict[str, str] = {}
    spelling = {}
    for cell, _ in Counter(label.cells).most_common():
        spelling[cell] = commonest.setdefault(spelling_key(cell), str(cell))
    if len(commonest) == 1 < len(spelling):
        raise ValueError(
            f"the labels {list(spelling)} in column {label.name!r} look like spellings "
            f"of a single class. Pass text=[{label.name!r}] if they are different."
        )
    return [spelling[cell] for cell in label.cells]


def _check_total(label: Column, numbers: list[float]) -> None:
    *others, last = numbers
    if len(others) >= 4 and last == sum(others) and last not in others:
        raise label.error(
            label.cells[-1],
            "is the sum of the labels above it, so this looks like a row of totals. "
            f"Delete it, or pass text=[{label.name!r}] if it is an example.",
        )
