"""Data that may be sparse, and a matrix A that may be too large to write out.

For wide data the learnt matrix is a ``scipy.sparse.csr_array`` or a :class:`Factored`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
#: One row for each example.
Data: TypeAlias = Array | sparse.csr_array

_BLOCK_ENTRIES = 2**20


@dataclass(frozen=True, eq=False, repr=False)
class Factored:
    """The symmetric d x d matrix ``factors @ core @ factors.T``, never written out.

    It can be multiplied by a vector or a matrix, and scaled by a number. On wide data
    the Frobenius and trace norms return one, since their solutions have rank two at
    most: :book:`Proposition 8.4 <08-solving-it#proposition-8-4>` and the one after it.

    Parameters
    ----------
    factors : array or sparse array of shape (d, k)
        The k columns from which the matrix is built.
    core : symmetric array of shape (k, k)
        The weight of each pair of those columns.

    Examples
    --------
    >>> import numpy as np
    >>> A = sb.support.matrices.Factored(np.array([[1.0], [2.0]]), np.array([[3.0]]))
    >>> A @ np.array([1.0, 0.0])
    array([3., 6.])
    >>> (A / 3).toarray()
    array([[1., 2.],
           [2., 4.]])
    """

    factors: Data
    core: Array

    __array_ufunc__ = None  # NumPy then leaves ``array @ self`` to __rmatmul__

    @property
    def shape(self) -> tuple[int, int]:
        return self.factors.shape[0], self.factors.shape[0]

    @property
    def T(self) -> "Factored":
        return self

    def toarray(self) -> Array:
        """Write the matrix out, in 8 d^2 bytes."""
        factors = dense(self.factors)
        half = factors @ (self.core / 2) @ factors.T
        return half + half.T + 0.0  # exactly symmetric, and with no -0.0

    def __matmul__(self, other: Data) -> Array:
        return self.factors @ (self.core @ dense(self.factors.T @ other))

    def __rmatmul__(self, other: Data) -> Array:
        return dense(other @ self.factors) @ self.core @ self.factors.T

    def __mul__(self, number: float) -> "Factored":
        return Factored(self.factors, self.core * float(number))

    __rmul__ = __mul__

    def __truediv__(self, number: float) -> "Factored":
        return Factored(self.factors, self.core / float(number))

    def __repr__(self) -> str:
        return f"<Factored matrix of shape {self.shape}, {len(self.core)} factors>"


#: An array, a ``csr_array`` or a ``Factored``. The formulas, written for arrays, take
#: all three, so the type is left open.
Matrix: TypeAlias = Any


def dense(M: Any) -> Array:
    """Write out a matrix of any form."""
    return M.toarray() if hasattr(M, "toarray") else M


def with_constant(X: Data) -> Data:
    """Add a last feature that is always 1."""
    ones = np.ones((X.shape[0], 1))
    if isinstance(X, np.ndarray):
        return np.hstack([X, ones])
    return sparse.hstack([sparse.csr_array(X), sparse.csr_array(ones)], format="csr")


def scale_rows(X: Data, scales: Array) -> Data:
    """Return ``X`` with each row multiplied by its scale."""
    if isinstance(X, np.ndarray):
        return X * scales[:, None]
    return sparse.diags_array(scales, format="csr") @ X


def unit(vectors: Array) -> Array:
    """Scale a vector, or each row of a matrix, to length 1. Zero stays zero."""
    # Dividing by the largest entry first keeps the squares from overflowing.
    largest = np.abs(vectors).max(axis=-1, keepdims=True)
    scaled = vectors / np.where(largest > 0, largest, 1.0)
    return scaled / np.maximum(np.linalg.norm(scaled, axis=-1, keepdims=True), 1.0)


def squared_sums(X: Data, axis: int) -> Array:
    """Return the sum of the squares in each column (axis 0) or each row (axis 1)."""
    if isinstance(X, np.ndarray):
        return np.einsum("ik,ik->i" if axis else "ik,ik->k", X, X)
    with np.errstate(over="ignore"):
        return X.power(2).sum(axis=axis)


def column_ranges(X: Data) -> Array:
    """Return the least and the greatest entry of each column, as two rows."""
    return np.vstack([dense(X.min(axis=0)), dense(X.max(axis=0))])


def features_used(A: Matrix) -> Indices:
    """Return the places of the rows of ``A`` that are not zero."""
    if isinstance(A, np.ndarray):
        return np.flatnonzero(A.any(axis=1))
    if isinstance(A, Factored):
        return np.flatnonzero(abs(A.factors) @ np.abs(A.core).sum(axis=1))
    return np.flatnonzero(abs(A).sum(axis=1))


def restrict(A: Matrix, features: Indices) -> Matrix:
    """Return the block of ``A`` on some features."""
    if isinstance(A, Factored):
        return Factored(dense(A.factors[features]), A.core)
    return A if len(features) == A.shape[0] else A[np.ix_(features, features)]


def triangle(P: Array) -> Any:
    """Return a small triangular R such that ``R @ x`` is as long as ``P @ x``."""
    return np.linalg.qr(P, mode="r")


def used_row_norms(A: Matrix, p: float) -> Array:
    """Return the p-norms of the rows of ``A`` that are not zero.

    Unless p is 2, factors must be multiplied out, which is done a few rows at a time.
    """
    used = features_used(A)
    if len(used) == 0:
        return np.zeros(1)
    block = restrict(A, used)
    if isinstance(block, np.ndarray):
        return np.linalg.norm(block, p, axis=1)
    if not isinstance(block, Factored):
        from scipy.sparse.linalg import norm

        return norm(block, p, axis=1)
    left = block.factors @ block.core
    if p == 2:
        return np.linalg.norm(left @ triangle(block.factors).T, axis=1)
    parts = np.array_split(left, min(len(used), 1 + len(used) ** 2 // _BLOCK_ENTRIES))
    rows = (part @ block.factors.T for part in parts)
    return np.concatenate([np.linalg.norm(some, p, axis=1) for some in rows])


Measure = Callable[[Any, Any], float]


def when_not_dense(instead: Callable[[Matrix], Any]) -> Callable[[Measure], Measure]:
    """Let a norm's method, written for arrays, take a sparse or a factored matrix."""

    def decorate(method: Measure) -> Measure:
        @wraps(method)
        def measure(self: Any, *args: Any, **named: Any) -> float:
            A = next(iter((*args, *named.values())), None)
            if sparse.issparse(A):
                return float(instead(sparse.csr_array(A, dtype=np.float64)))
            if isinstance(A, Factored):
                return float(instead(A))
            return method(self, *args, **named)

        return measure

    return decorate
