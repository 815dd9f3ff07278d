"""How one column becomes features. Each row is encoded without regard to the others."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simbook.support.checks import Array
from simbook.support.labels import fold
from simbook.tables import cells
from simbook.tables.cells import Cell

Cells = NDArray[Any]

MOST_CATEGORIES = 50
#: The entries of an encoded table: 2 GB.
MAX_ENTRIES = 250_000_000


@dataclass(frozen=True)
class NumberColumn:
    """Numbers. A gap or a word is filled in, and marked if the learning rows had any.

    ``unread`` is the share of the learning rows' values that were words.
    """

    name: str
    fill: float
    marks_gaps: bool
    unread: float

    def names(self) -> list[str]:
        return [self.name] + [f"{self.name} is missing"] * self.marks_gaps

    def read(self, values: pd.Series) -> Cells:
        return read_column(values)

    def encode(self, found: Cells) -> list[Array]:
        values = numbers(found)
        gaps = np.isnan(values)
        return [np.where(gaps, self.fill, values)] + [1.0 * gaps] * self.marks_gaps

    def unknown(self, found: Cells) -> list[Cell]:
        """Return the values that count as missing, though they are not."""
        return [word for word in words(found) if not cells.is_missing_number(word)]


@dataclass(frozen=True)
class CategoryColumn:
    """Categories, with one indicator each. Any other value sets none of them.

    ``unread`` is the share of the learning rows' values that were too rare for one.
    ``spelt_once`` lists those that had only one spelling there, so that in a new row
    case and spaces cannot be meant to tell them from another.
    """

    name: str
    categories: tuple[Cell, ...]
    marks_gaps: bool
    unread: float
    declared: bool
    spelt_once: tuple[str, ...] = ()

    def names(self) -> list[str]:
        known = [f"{self.name} = {category}" for category in self.categories]
        return known + [f"{self.name} is missing"] * self.marks_gaps

    def read(self, values: pd.Series) -> Cells:
        folded = {fold(category): category for category in self.spelt_once}
        return _each_cell(values, partial(self._match, set(self.categories), folded))

    def encode(self, found: Cells) -> list[Array]:
        place = {category: k for k, category in enumerate(self.categories)}
        places = np.array([place.get(cell, -1) for cell in found.tolist()])
        indicators = [1.0 * (places == k) for k in place.values()]
        return indicators + [1.0 * pd.isna(found)] * self.marks_gaps

    def unknown(self, found: Cells) -> list[Cell]:
        """Return the values that have no indicator."""
        known = set(self.categories)
        return [cell for cell in found[~pd.isna(found)].tolist() if cell not in known]

    def _match(self, known: set[Cell], folded: dict[str, str], value: Any) -> Cell:
        """Return the category that a cell stands for, or else what it means."""
        cell = cells.as_written(value)
        if not (self.declared or cell in known):
            cell = cells.meaning(value)
        if isinstance(cell, str):
            cell = folded.get(fold(cell), cell)
        if cell in known or not self.declared:
            return cell
        # Find the postcode '01234' again in a table that holds it as 1234.
        alike = [
            category
            for category in self.categories
            if isinstance(category, str) != isinstance(cell, str)
            and cells.meaning(category) == cells.meaning(cell)
        ]
        return alike[0] if len(alike) == 1 else cell


Column = NumberColumn | CategoryColumn


def learn_columns(
    table: pd.DataFrame, most_categories: int = MOST_CATEGORIES
) -> tuple[Column, ...]:
    """Learn the encoding of each column from these rows, and from no others.

    Of a dtype we use one fact, whether it is categorical. Its list of categories is
    not used, since pandas gathers that from every row, held out or not.
    """
    return tuple(
        _learn_column(str(name), values, most_categories)
        for name, values in table.items()
    )


def _learn_column(name: str, values: pd.Series, most_categories: int) -> Column:
    declared = isinstance(values.dtype, pd.CategoricalDtype)
    found = _each_cell(values, cells.as_written) if declared else read_column(values)
    present = found[~pd.isna(found)]
    if not declared and _holds_numbers(present):
        amounts = numbers(found)
        gaps, unread = np.isnan(amounts), len(words(present)) / len(present)
        return NumberColumn(
            name, float(np.median(amounts[~gaps])), bool(gaps.any()), unread
        )
    commonest = Counter(present.tolist()).most_common(most_categories)
    # A category seen once, such as a name or an id, says nothing about a new row.
    kept = {category: count for category, count in commonest if count > 1}
    unread = 1 - sum(kept.values()) / len(present) if kept else 1.0
    marks_gaps = len(present) < len(found) or not kept  # so that it yields a feature
    categories = tuple(sorted(kept, key=str))
    once = spelt_once(categories, set(present.tolist()))
    return CategoryColumn(name, categories, marks_gaps, unread, declared, once)


def spelt_once(chosen: Iterable[Any], distinct: Iterable[Any]) -> tuple[str, ...]:
    """Return the chosen words that no other value equals but for case or spaces."""
    ways = Counter(fold(value) for value in distinct if isinstance(value, str))
    return tuple(c for c in chosen if isinstance(c, str) and ways[fold(c)] == 1)


def _holds_numbers(present: Cells) -> bool:
    """Say whether numbers outnumber the words, and are not codes like them."""
    text = words(present)
    evidence = [
        word
        for word in text
        if not cells.is_missing_number(word) and word.lower() not in cells.PLACEHOLDERS
    ]
    if len(present) - len(text) <= len(evidence):
        return False
    if not evidence:
        return True
    amounts = set(present.tolist()) - set(text)
    numerals = [str(cells.as_written(amount)) for amount in amounts]
    return not cells.are_codes(set(evidence), numerals)


def encode(columns: Sequence[Column], table: pd.DataFrame) -> Array:
    """Return the features of every row. No value of a cell is refused here."""
    width = sum(len(column.names()) for column in columns)
    if len(table) * width > MAX_ENTRIES:
        raise ValueError(
            f"{expansion(columns)}, so {len(table):,} rows would take "
            f"{8e-9 * len(table) * width:.1f} GB, and the limit is "
            f"{8e-9 * MAX_ENTRIES:.0f} GB. Pass fewer rows at a time, or fewer columns."
        )
    pairs = zip(columns, table.items(), strict=True)
    features = (f for c, (_, values) in pairs for f in c.encode(c.read(values)))
    encoded = np.empty((len(table), width))
    for place, feature in enumerate(features):  # so that only one copy is ever held
        encoded[:, place] = feature
    return encoded


def expansion(columns: Sequence[Column]) -> str:
    """Say where the features come from, to open a message about their number."""
    widths = [len(column.names()) for column in columns]
    text = [len(c.names()) for c in columns if isinstance(c, CategoryColumn)]
    said = f"The {len(columns):,} columns of X become {sum(widths):,} features"
    if not text:
        return said
    return f"{said} ({len(text):,} of text expand to {sum(text):,}, one a category)"


def read_column(values: pd.Series) -> Cells:
    """Return the meaning of each cell: finite floats, strings, and NaN for missing."""
    if values.dtype.kind not in "biuf":
        return _each_cell(values, cells.meaning)
    found = values.to_numpy(dtype=float, na_value=np.nan)  # the same, but faster
    capped = found.clip(-cells.LARGEST, cells.LARGEST)
    return np.where(np.isfinite(found), capped, np.nan)


def _each_cell(values: pd.Series, rule: Callable[[Any], Cell]) -> Cells:
    if values.dtype == object and pd.api.types.infer_dtype(values) != "string":
        # Its cells may be of any type, even unhashable.
        return np.array([rule(value) for value in values.tolist()], dtype=object)
    codes, distinct = pd.factorize(values)  # a gap gets the code -1
    return np.array([*map(rule, distinct), math.nan], dtype=object)[codes]


def numbers(found: Cells) -> Array:
    """Return the cells as floats, with NaN in place of any text."""
    if found.dtype != object:
        return found
    return np.array([math.nan if isinstance(cell, str) else cell for cell in found])


def words(found: Cells) -> list[str]:
    """Return the cells that hold text."""
    return [c for c in found if isinstance(c, str)] if found.dtype == object else []
