"""Handle the user's rows in whatever form they have, and read them for the checks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import joblib
import narwhals as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing

from simbook.support.checks import Array, Mask
from simbook.tables import doubts
from simbook.tables.cells import LARGEST
from simbook.tables.columns import numbers, read_column
from simbook.tables.frames import as_table, column_names

Rows = NDArray[np.intp]

#: A sparse matrix with more entries than this is not read cell by cell.
MOST_ENTRIES = 10_000_000
#: A column with more values than this is no ordinary category.
MANY = 20
#: A word such as INV-0042. If it differs on every row, it numbers the rows.
SERIAL = r"[\w-]*\d[\w-]*$"


@dataclass(frozen=True, eq=False)
class Cells:
    """What the cells of a table mean, by the rule of :mod:`simbook.tables.cells`.

    ``numbers`` has NaN for a gap or a word, and ``words`` has the words of the columns
    that hold any. In the ``declared`` columns, even numbers are categories. Rows that
    make no table, such as sounds of unequal length, are one column of fingerprints, and
    have no ``names``.
    """

    names: list[str] | None
    numbers: Array
    words: dict[int, pd.Categorical]
    declared: list[int]

    @cached_property
    def codes(self) -> Array:
        """Finite numbers that are equal where the cells of a column are equal."""
        codes = np.where(np.isnan(self.numbers), 2 * LARGEST, self.numbers + 0.0)
        for j, words in self.words.items():
            others = pd.factorize(codes[:, j])[0]
            codes[:, j] = np.where(words.isna(), -1 - others, words.codes)
        return codes

    @cached_property
    def gaps(self) -> Mask:
        gaps = np.isnan(self.numbers)
        for j, words in self.words.items():
            gaps[:, j] &= words.isna()
        return gaps

    @cached_property
    def named(self) -> dict[int, str]:
        """The names that may mean something, unlike an array's column numbers."""
        return {j: s for j, s in enumerate(self.names or ()) if not s.isdigit()}

    @cached_property
    def stamps(self) -> Mask:
        """The columns that say when a row was made, or number it: dates and ids."""
        stamps = self._count_up()
        for j, words in self.words.items():
            once = len(words.categories) == words.notna().sum() > MANY
            serial = once and words.categories.str.match(SERIAL).sum() > len(words) / 2
            stamps[j] = serial or doubts.holds_dates(pd.Series(words.dropna()))
        for j, name in self.named.items():
            is_id = doubts.ID_NAME.search(name) and self.distinct(j) > MANY
            stamps[j] |= bool(is_id or doubts.DATE_NAME.search(name))
        return stamps

    def distinct(self, j: int) -> int:
        return len(pd.unique(self.codes[~self.gaps[:, j], j]))

    def is_rounded(self, j: int) -> bool:
        """Say whether column ``j`` holds amounts on a grid so coarse as to cause ties.

        Then most values have a neighbour one step away, or more do than are ties.
        """
        if self.names is None or j in self.words or self.stamps[j]:
            return False
        rises = np.diff(np.sort(self.numbers[~self.gaps[:, j], j]))
        steps, ties = rises[rises > 0], np.sum(rises == 0)
        return bool(np.sum(steps < 1.5 * steps.min()) > min(len(steps) / 2, ties))

    def _count_up(self) -> Mask:
        """Find the numbers that keep rising, and shuffled row numbers or times."""
        values, m = self.numbers, len(self.numbers)
        timed = values[0] > 1e9
        timed[[j for j, name in self.named.items() if "time" in name.lower()]] = True
        found = timed | (values[:MANY] == np.round(values[:MANY])).all(axis=0)
        for j in np.flatnonzero(found).tolist():
            if values[:, j].min() > max(1e9, np.ptp(values[:, j])):
                found[j] = True  # seconds since 1970, or a finer unit
            elif (np.diff(values[:, j]) >= 0).all():
                found[j] = self.distinct(j) > MANY
            else:
                close = m - 1 <= np.ptp(values[:, j]) < 5 * m
                found[j] = close and self.distinct(j) == m > MANY
        return found


def read_cells(X: Any) -> Cells:
    """Read any rows that an estimator may take. No cell is refused here."""
    table = table_of(X)
    if table is None:
        codes = pd.factorize(pd.Series(_fingerprints(X)))[0]
        return Cells(None, codes[:, None].astype(float), {}, [])
    plain = np.array([dtype.kind in "biuf" for dtype in table.dtypes.tolist()])
    values, words = np.empty(table.shape, order="F"), {}
    values[:, plain] = table.iloc[:, plain].to_numpy(dtype=float, na_value=np.nan)
    values[np.isinf(values)] = np.nan
    for j in np.flatnonzero(~plain).tolist():
        places, found = pd.factorize(read_column(table.iloc[:, j]))
        found = np.append(found, np.nan)  # a gap has the place -1
        values[:, j] = numbers(found)[places]
        text = pd.Categorical([c if isinstance(c, str) else None for c in found])
        if len(text.categories):
            words[j] = text[places]
    declared = np.flatnonzero(~plain)[table.dtypes[~plain] == "category"].tolist()
    return Cells([str(name) for name in table.columns], values, words, declared)


def table_of(X: Any) -> pd.DataFrame | None:
    """Return ``X`` as a frame with a number or a word in each cell, if it is one."""
    if issparse(X):
        return pd.DataFrame(X.toarray()) if np.prod(X.shape) <= MOST_ENTRIES else None
    try:
        if column_names(X) is None:
            X = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
            X = X.reshape(len(X), -1) if X.ndim > 2 else X
        table = as_table(X)
    except ValueError:  # documents, or rows of unequal shape
        return None
    odd = [j for j, dtype in enumerate(table.dtypes.tolist()) if dtype.kind in "Oc"]
    return table if all(_holds_cells(table.iloc[:, j]) for j in odd) else None


def _holds_cells(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) in ("string", "categorical") or all(
        pd.api.types.is_scalar(cell) and not isinstance(cell, complex)
        for cell in column.tolist()
    )


def _fingerprints(X: Any) -> list[str]:
    if issparse(X):
        rows = X.tolil()
        return [repr(row) for row in zip(rows.rows, rows.data, strict=True)]
    items = X if column_names(X) is None else as_table(X).to_numpy().tolist()
    return [row if isinstance(row, str) else joblib.hash(row) for row in items]


def count_rows(X: Any) -> int:
    shape = getattr(X, "shape", None)
    if isinstance(X, str | bytes | dict) or not (shape or hasattr(X, "__len__")):
        raise ValueError(
            "X must be an array, a frame, a sparse matrix or a list with one item for "
            f"each row; got a {type(X).__name__}. To load a file, use "
            "simbook.datasets.read."
        )
    return shape[0] if shape else len(X)


def take_rows(X: Any, rows: Rows) -> Any:
    return _safe_indexing(X.tocsr() if issparse(X) else X, rows)


def with_column(X: Any, j: int, values: list[Any]) -> Any:
    """Return a copy of the table ``X`` that has other values in column ``j``."""
    if isinstance(X, pd.DataFrame):
        declared = isinstance(X.dtypes.iloc[j], pd.CategoricalDtype)
        X = X.copy()
        X.isetitem(j, pd.Series(values, X.index, "category" if declared else None))
        return X
    if column_names(X) is not None:
        frame = nw.from_native(X, eager_only=True)
        cells = [None if pd.isna(value) else value for value in values]
        column = nw.new_series(frame.columns[j], cells, backend=frame.implementation)
        return frame.with_columns(column).to_native()
    array = X.toarray() if issparse(X) else np.asarray(X)
    plain = array.dtype.kind in "biuf" and not isinstance(values[0], str)
    array = np.array(array if issparse(X) else X, float if plain else object, order="C")
    array.reshape(len(array), -1)[:, j] = values
    return type(X)(array) if issparse(X) else array
