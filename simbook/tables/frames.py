"""Take in a user's table, and match new rows to those a model learnt on."""

import re
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from narwhals.dependencies import is_into_dataframe
from scipy.sparse import issparse

Names = tuple[Any, ...] | None

#: The key in ``X.attrs`` for the first and last index that a LIBSVM file spans.
LIBSVM_SPAN = "libsvm span"


def as_table(X: Any) -> pd.DataFrame:
    """Return ``X`` as a pandas DataFrame with at least one row and one column."""
    if issparse(X):
        raise ValueError("X is a sparse matrix. Pass X.toarray().")
    if not isinstance(X, pd.DataFrame | np.ndarray):
        X = _from_frame(X) if is_into_dataframe(X) else np.array(X, dtype=object)
    if X.ndim != 2:
        raise ValueError(
            "X must be a table with one row for each example, all of one length; got "
            f"shape {X.shape}. Reshape your data: for a single row or column of a "
            "DataFrame, use double brackets, as in X.iloc[[0]]."
        )
    if X.size == 0:
        raise ValueError(
            f"X has {len(X)} row(s) and {X.shape[1]} feature(s) (shape={X.shape}) "
            "while a minimum of 1 is required of each."
        )
    return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)


def _from_frame(X: Any) -> pd.DataFrame:
    """Convert a frame of another library, such as polars, with no need for Arrow."""
    columns = {}
    for column in nw.from_native(X, eager_only=True).iter_columns():
        dtype = "category" if column.dtype in (nw.Categorical, nw.Enum) else None
        columns[column.name] = pd.Series(column.to_list(), dtype=dtype)
    return pd.DataFrame(columns)


def column_names(X: Any) -> Names:
    """Return the names of a frame's columns, or None for an array or a list."""
    if isinstance(X, pd.DataFrame):
        return tuple(X.columns)
    return tuple(nw.from_native(X).columns) if is_into_dataframe(X) else None


def match_columns(X: Any, names: Names, width: int, model: str) -> pd.DataFrame:
    """Return the columns that ``model`` learnt on: by name, if both sides have names.

    A LIBSVM file does not list zeros, so a feature beyond its span is 0 in every row.
    """
    table = as_table(X)
    if names and is_into_dataframe(X) and tuple(table.columns) != names:
        repeated = table.columns[table.columns.duplicated()].unique()
        if twice := [name for name in repeated if name in names]:
            raise ValueError(
                f"X has several columns called {twice[:10]}, so they cannot be matched "
                "by name. Keep the order that the model learnt on, or give each column "
                "a name of its own and fit again."
            )
        absent = [name for name in names if name not in table.columns]
        if lacking := [name for name in absent if not _is_unlisted(name, table)]:
            raise ValueError(
                f"X lacks the columns {lacking[:10]}{' and more' * (len(lacking) > 10)}"
                ". Give it the columns that the model learnt on; a value that you do "
                "not know may be left missing. To read a file that has no labels, "
                "pass target=False."
            )
        if absent:
            table = table.reindex(columns=[*table.columns, *absent], fill_value=0.0)
        table = table[list(names)]
    if table.shape[1] != width:
        raise ValueError(
            f"X has {table.shape[1]} features, but {model} is expecting {width} "
            "features as input. Pass the same columns, in the same order."
        )
    return table


def in_order(X: Any, names: tuple[Any, ...], model: str) -> Any:
    """Like :func:`match_columns`, but a frame stays in the library that it came in."""
    if not isinstance(X, pd.DataFrame):
        frame = nw.from_native(X, eager_only=True)
        if set(names) <= set(frame.columns):
            return frame[:, list(names)].to_native()
    return match_columns(X, names, len(names), model)


def _is_unlisted(name: Any, table: pd.DataFrame) -> bool:
    index = re.fullmatch(r"feature (\d+)", str(name))
    if not index or LIBSVM_SPAN not in table.attrs:
        return False
    first, last = table.attrs[LIBSVM_SPAN]
    return not first <= int(index[1]) <= last
