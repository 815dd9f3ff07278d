"""Tell whether new rows are plainly unlike those that a model learnt from.

A cell is *unfamiliar* if it is a gap, or else is *strange*: a word that the learning
rows did not repeat, or a number well outside their range. The held-out rows show how
common each is by chance, and new rows are compared with them by Fisher's exact test.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from simbook.certification.counting import Split
from simbook.certification.rows import (
    MOST_ENTRIES,
    Cells,
    count_rows,
    read_cells,
    table_of,
    take_rows,
    with_column,
)
from simbook.support.checks import Array, Mask
from simbook.support.labels import fold
from simbook.tables.columns import spelt_once
from simbook.tables.frames import Names, column_names

#: The most that the chance can be of refusing a batch from the same source.
FALSE_ALARM = 0.005
#: The range of a column is widened on each side by this share of its length.
MARGIN = 0.25
#: Of a larger batch, a random sample is checked.
MOST_ROWS = 10_000


class UnfamiliarRowsWarning(UserWarning):
    """New rows are unlike those that the model learnt from."""


@dataclass(frozen=True, eq=False)
class Familiar:
    """What is usual in each column of the learning rows."""

    names: list[str]
    low: Array
    high: Array
    #: For a column that held words, those seen twice or more, the commonest first.
    words: dict[int, list[str]]
    #: Likewise the numbers, in a column that is declared to hold categories.
    codes: dict[int, list[float]]
    #: Dates and ids, which may go on rising.
    stamps: Mask

    def unfamiliar(self, cells: Cells) -> Mask:
        """Return an array of shape (2, m, d): the gaps, and the strange cells."""
        margin, values = MARGIN * (self.high - self.low), cells.numbers
        too_high = (values > self.high + margin) & ~self.stamps
        strange = ~np.isnan(values) & (~(values >= self.low - margin) | too_high)
        for j, codes in self.codes.items():
            strange[:, j] &= ~np.isin(values[:, j], codes)
        for j, words in cells.words.items():
            if not (self.stamps[j] and j in self.words):
                strange[:, j] |= words.notna() & ~words.isin(self.words.get(j, []))
        return np.stack([cells.gaps, strange])

    def examples(self, j: int) -> list[Any]:
        """Return a few values that are usual in column ``j``."""
        usual: list[Any] = [*self.words.get(j, []), *self.codes.get(j, [])][:5]
        if not np.isnan(self.low[j]):
            usual += np.linspace(self.low[j], self.high[j], 3).tolist()
        return usual or [np.nan]


@dataclass(frozen=True, eq=False)
class Profile:
    """The learning rows' columns, and how often the held-out rows departed from them.

    ``shares`` has shape (2, d), and comes from ``n`` independent rows. If the rows come
    in groups, ``together`` of them count as one.
    """

    familiar: Familiar
    shares: Array
    n: int
    together: float
    #: For a column of text, the one way in which the learning rows wrote each word.
    spellings: dict[int, dict[str, str]]

    def respell(self, X: Any) -> Any:
        """Write as the learning rows did a word that differs only in case or spaces."""
        for j, column in (_text_columns(X) if self.spellings else {}).items():
            known = self.spellings.get(j, {})
            words = [cell for cell in column.unique() if isinstance(cell, str)]
            changes = {w: known[fold(w)] for w in words if known.get(fold(w), w) != w}
            if changes:
                X = with_column(X, j, [changes.get(c, c) for c in column.tolist()])
        return X

    def check(self, X: Any, outputs: Callable[[Any], Any], refuse: bool) -> None:
        """Refuse or warn of an unlike column, if it sways the model's ``outputs``."""
        width, m = len(self.familiar.names), count_rows(X)
        if m > (most := min(MOST_ROWS, MOST_ENTRIES // width)):
            X = take_rows(X, np.random.default_rng(0).choice(m, most, replace=False))
        cells = read_cells(X)
        if cells.names is None or len(cells.names) != width:
            return  # the model has its own words for that
        unfamiliar = self.familiar.unfamiliar(cells)
        for kind, j in np.argwhere(self._far_above(unfamiliar)).tolist():
            rows = np.flatnonzero(unfamiliar[kind, :, j])
            if _sways(outputs, take_rows(X, rows[:200]), j, self.familiar.examples(j)):
                problem = self._describe(cells, kind, j, rows)
                if refuse:
                    raise ValueError(
                        f"{problem} If the rows are right, as rows of one rare class "
                        "may be, set strict=False on the fitted model."
                    )
                warnings.warn(problem, UnfamiliarRowsWarning, stacklevel=4)
                return

    def _far_above(self, unfamiliar: Mask) -> Mask:
        """Say which shares exceed the held-out ones by much, and by more than luck."""
        old, new = self.shares, unfamiliar.mean(axis=1)
        much = new > old + np.clip(np.minimum(old, (1 - old) / 2), 0.05, None)
        n_new = int(np.ceil(unfamiliar.shape[1] / self.together))
        k_old = np.ceil(old[much] * self.n - 1e-9)
        k_new = np.floor(new[much] * n_new + 1e-9)
        luck = hypergeom.sf(k_new - 1, self.n + n_new, k_old + k_new, n_new)
        much[much] = luck < FALSE_ALARM / old.size
        return much

    def _describe(self, cells: Cells, kind: int, j: int, rows: Any) -> str:
        familiar, what = self.familiar, "are missing"
        if kind:
            first = cells.numbers[rows[0], j]
            shown = repr(cells.words[j][rows[0]]) if np.isnan(first) else f"{first:g}"
            usual = f"numbers from {familiar.low[j]:.6g} to {familiar.high[j]:.6g}"
            if familiar.words.get(j) or np.isnan(familiar.low[j]):
                usual = f"values such as {familiar.examples(j)}"
            what = f"are new to the model, such as {shown}, where it learnt on {usual}"
        return (
            f"In column {familiar.names[j]!r}, {len(rows):,} of {len(cells.numbers):,} "
            f"values {what}. Among the held-out rows the share was "
            f"{self.shares[kind, j]:.0%}, and the bound is only for rows like those. "
            "Check the units, the spelling and the mark for a gap, and give "
            "simbook.datasets.read the same options for both files."
        )


def learn_profile(X: Any, cells: Cells, split: Split) -> Profile | None:
    """Describe the rows ``X``, whose ``cells`` are given, unless they make no table."""
    if cells.names is None:
        return None
    values = cells.numbers[split.learning]
    learnt = {j: column[split.learning].dropna() for j, column in cells.words.items()}
    words = {j: _repeated(column) for j, column in learnt.items() if len(column)}
    codes = {j: _repeated(values[:, j]) for j in cells.declared if not cells.stamps[j]}
    values[:, list(codes)] = np.nan  # categories have no range
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    familiar = Familiar(cells.names, low, high, words, codes, cells.stamps)

    # Repeats may be copies or different cases, so take the larger of the two shares.
    unfamiliar, unseen = familiar.unfamiliar(cells), split.unseen
    samples = [rows for rows in (split.held_out, unseen) if len(rows)]
    shares = np.max([unfamiliar[:, rows].mean(axis=1) for rows in samples], axis=0)
    sizes = np.bincount(split.cases if split.groups is None else split.groups)
    together = float(sizes @ sizes / sizes.sum())
    n = int(np.ceil(len(unseen) / together))
    texts = _text_columns(take_rows(X, split.learning)) if words else {}
    spellings = {
        j: {fold(word): word for word in spelt_once(_repeated(text), text.unique())}
        for j, text in texts.items()
    }
    return Profile(familiar, shares, n, together, spellings)


def _repeated(values: Any) -> list[Any]:
    counts = pd.Series(values).value_counts()
    return counts.index[counts > 1].tolist()


def _sways(outputs: Callable[[Any], Any], X: Any, j: int, examples: list[Any]) -> bool:
    """Say whether the model answers otherwise with usual values in column ``j``."""
    others = (with_column(X, j, [example] * count_rows(X)) for example in examples)
    with warnings.catch_warnings(action="ignore"):
        try:
            given = outputs(X)
            return any(not np.array_equal(given, outputs(other)) for other in others)
        except (ValueError, TypeError, LookupError):  # it cannot even take the column
            return True


def warn_if_unnamed(X: Any, names: Names, model: str) -> None:
    """Give scikit-learn's warning if columns that had names come without them."""
    if names and all(isinstance(name, str) for name in names) and not column_names(X):
        warnings.warn(
            f"X does not have valid feature names, but {model} was fitted with feature "
            "names. The columns are matched by position.",
            stacklevel=4,
        )


def _text_columns(X: Any) -> dict[int, pd.Series]:
    table = table_of(X)
    if table is None:
        return {}
    return {j: table.iloc[:, j] for j, t in enumerate(table.dtypes) if t.kind in "OU"}
