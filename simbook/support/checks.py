"""Checks on input. Each returns its argument in a standard form, or says why not."""

import math
import warnings
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from simbook.support.matrices import Array, Data, Factored, Matrix

Mask = NDArray[np.bool_]
Seed = int | np.random.Generator | None


def finite_array(values: ArrayLike, name: str) -> Array:
    """Return ``values`` as an array of finite floats."""
    refuse_masked(values, name)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "mM":
            raise TypeError("it holds dates or durations")
        if np.iscomplexobj(array):
            raise TypeError("it holds complex numbers")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be a dense array of real numbers ({error}). Encode any "
            "text or dates as numbers, and call .toarray() on a sparse matrix."
        ) from error
    if np.isfinite(array).all():
        return array
    if np.isnan(array).any():
        raise ValueError(f"{name} contains NaN. Drop or fill in the missing values.")
    raise ValueError(f"{name} contains infinity. Drop or clip those values.")


def refuse_masked(values: ArrayLike, name: str) -> None:
    """Refuse masked entries: NumPy would use whatever numbers lie beneath them."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Drop or fill in those values.")


def features(X: ArrayLike, name: str = "X") -> Array:
    """Return ``X`` as an m x d array with at least one row and one column."""
    X = finite_array(X, name)
    _check_table(X.shape, name)
    return X


def features_or_sparse(X: ArrayLike | Data, name: str = "X") -> Data:
    """Like :func:`features`, but a sparse ``X`` stays sparse, as a ``csr_array``."""
    if not sparse.issparse(X):
        return features(X, name)
    _check_table(np.shape(X), name)
    return _finite_sparse(X, name)


def _check_table(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2 or 0 in shape:
        raise ValueError(
            f"{name} must have shape (m, d), one row for each example, with m and d "
            f"at least 1; got shape {shape}. For a single feature use "
            f"{name}.reshape(-1, 1), and for a single example {name}.reshape(1, -1)."
        )


def _finite_sparse(values: Any, name: str) -> sparse.csr_array:
    """Return finite floats, with each place stored once. The input is not changed."""
    X = sparse.csr_array(values)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()  # in its own dtype, where True and True make True
    return sparse.csr_array((finite_array(X.data, name), X.indices, X.indptr), X.shape)


def sample(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return the features and the labels, which must be -1 or +1."""
    X = features(X)
    return X, _signs(y, len(X))


def sample_or_sparse(X: ArrayLike | Data, y: ArrayLike) -> tuple[Data, Array]:
    """Like :func:`sample`, but a sparse ``X`` stays sparse."""
    rows = features_or_sparse(X)
    return rows, _signs(y, rows.shape[0])


def _signs(y: ArrayLike, m: int) -> Array:
    refuse_masked(y, "y")
    labels = np.asarray(y)
    if labels.ndim != 1:
        raise ValueError(
            f"y must be one-dimensional; got shape {labels.shape}. Use y.ravel()."
        )
    if len(labels) != m:
        raise ValueError(
            f"X and y have unequal lengths: {m} rows and {len(labels)} labels. "
            "Give one label for each row."
        )
    if labels.dtype.kind == "f":
        finite_array(labels, "y")
    if labels.dtype.kind not in "if" or (np.abs(labels) != 1).any():
        raise ValueError(_wrong_labels(labels))
    return labels.astype(np.float64, copy=False)


def _wrong_labels(labels: NDArray) -> str:
    found = sorted(set(map(repr, labels.tolist())))
    listed = ", ".join(found[:5]) + (", ..." if len(found) > 5 else "")
    return (
        f"y must hold the numbers -1 and +1, for two classes; got {len(found)} "
        f"classes ({listed}) of dtype {labels.dtype}. Recode with "
        "np.where(y == positive_class, 1, -1), or use SimilarityClassifier, which "
        "takes any two labels."
    )


def vector(values: ArrayLike, length: int, name: str) -> Array:
    """Return ``values`` as a vector of the given length."""
    array = finite_array(values, name)
    if array.shape != (length,):
        raise ValueError(
            f"{name} must be a vector of length {length}; got shape {array.shape}."
        )
    return array


def symmetric(A: ArrayLike | Matrix, d: int) -> Matrix:
    """Return ``A`` as a d x d matrix that is symmetric up to rounding.

    A sparse or a factored matrix keeps its form.
    """
    matrix: Matrix
    if isinstance(A, Factored):
        factors = features_or_sparse(A.factors, "A.factors")
        matrix = Factored(factors, symmetric(A.core, factors.shape[1]))
    else:
        matrix = _finite_sparse(A, "A") if sparse.issparse(A) else finite_array(A, "A")
    if matrix.shape != (d, d):
        raise ValueError(
            f"A must have shape ({d}, {d}), since the data have {d} features; got "
            f"{matrix.shape}. A matrix learnt with an intercept needs a last column of "
            "ones in the data."
        )
    if isinstance(matrix, Factored):
        return matrix
    if abs(matrix - matrix.T).max() > 1e-10 * abs(matrix).max():
        raise ValueError("A must be symmetric. Use (A + A.T) / 2.")
    return matrix


def _is_number(value: object) -> bool:
    return (
        isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    )


def positive(value: float, name: str) -> float:
    """Return a finite number above zero."""
    if not (_is_number(value) and value > 0):
        raise ValueError(f"{name} must be a positive, finite number; got {value!r}.")
    return float(value)


def non_negative(value: float, name: str) -> float:
    """Return a finite number that is zero or more."""
    if not (_is_number(value) and value >= 0):
        raise ValueError(f"{name} must be a finite number, 0 or more; got {value!r}.")
    return float(value)


def count(value: int, name: str, least: int = 1) -> int:
    """Return a whole number that is ``least`` or more."""
    if not (_is_number(value) and isinstance(value, Integral) and value >= least):
        raise ValueError(f"{name} must be an integer, {least} or more; got {value!r}.")
    return int(value)


def generator(random_state: Seed) -> np.random.Generator:
    """Return a source of random numbers, given a seed, a generator or None."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "random_state must be an integer that is 0 or more, a numpy Generator or "
            f"None; got {random_state!r}."
        ) from error


def delta(value: float) -> float:
    """Return the probability with which a bound may fail."""
    if not (_is_number(value) and 0 < value < 1):
        raise ValueError(
            f"delta must lie strictly between 0 and 1; got {value!r}. It is the chance "
            "that the bound fails: use 0.05 for 95% confidence."
        )
    if value > 0.5:
        warnings.warn(
            f"delta={value:g} lets the bound fail more often than it holds. It is the "
            "chance of failure, not the confidence: use 0.05 for 95% confidence.",
            stacklevel=3,
        )
    return float(value)
