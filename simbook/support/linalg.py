"""Linear algebra that the norms and the solvers share."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy as np
from scipy.linalg import blas, lapack, svdvals
from threadpoolctl import ThreadpoolController

from simbook.support import limits
from simbook.support.matrices import (
    Array,
    Factored,
    Matrix,
    dense,
    features_used,
    restrict,
    triangle,
)

#: Matrices of at most this rank are recognised without a full eigendecomposition.
LOW_RANK = 4


class Cholesky:
    """The factorisation :math:`M=LL^\\top` of a positive semidefinite matrix.

    Copied columns in the data make ``M`` singular, and rounding can then make it
    slightly indefinite. We enlarge its diagonal by the smallest fraction that lets the
    factorisation through. LAPACK is called directly because, at our sizes, SciPy's
    checks take longer than the arithmetic.
    """

    def __init__(self, M: Array, least_shift: float = 0.0) -> None:
        for shift in (0.0, 1e-15, 1e-13, 1e-11, 1e-9, 1e-6):
            shifted = M.copy()
            if least_shift + shift > 0:
                shifted.flat[:: len(M) + 1] *= 1 + least_shift + shift
            # The transpose is the same matrix, laid out as LAPACK wants it.
            self.L, failed = lapack.dpotrf(shifted.T, lower=True, overwrite_a=True)
            if not failed:
                return
        raise np.linalg.LinAlgError("The matrix is not positive semidefinite.")

    def solve(self, b: Array) -> Array:
        """Return :math:`M^{-1}b`."""
        return lapack.dpotrs(self.L, b, lower=True)[0]

    def inverse(self) -> Array:
        """Return the upper triangle of :math:`M^{-1}`, all that this class reads."""
        return lapack.dpotri(self.L, lower=True)[0].T

    def sandwich(self, G: Array) -> Array:
        """Return :math:`GM^{-1}G^\\top`."""
        half = blas.dtrsm(1.0, self.L, G.T, lower=True)
        return half.T @ half


def plus_diagonal(M: Array, diagonal: Array) -> Array:
    """Add to the diagonal of ``M``, in place, and return it."""
    M.flat[:: len(M) + 1] += diagonal
    return M


def symmetric_outer(v: Array, u: Array) -> Array:
    r"""Return :math:`\tfrac12(vu^\top+uv^\top)`."""
    half = (v / 2)[:, None] * u
    return half + half.T


def step_length(x: Array, dx: Array, reach: float = 0.99) -> float:
    """Return 1, or the shorter step that takes ``x > 0`` a share ``reach`` of the way
    to its first zero."""
    return reach / max(float(-(dx / x).min()), reach)


def singular_values(A: Array) -> Array:
    """Return the singular values of a square matrix, perhaps without the zeros."""
    eigenpairs = low_rank_eigenpairs(A)
    return svdvals(A) if eigenpairs is None else np.abs(eigenpairs[0])


def written_block(A: Matrix) -> Array:
    """Write out the part of a sparse or factored ``A`` that is not zero."""
    used = np.union1d(features_used(A), features_used(A.T))
    limits.check_block(len(used))
    return dense(restrict(A, used)) if len(used) else np.zeros((1, 1))


def small_equivalent(A: Matrix) -> Array:
    """Return a small array with the singular values of a sparse or factored ``A``."""
    used = features_used(A)
    if not isinstance(A, Factored) or len(used) == 0:
        return written_block(A)
    R = triangle(dense(A.factors[used]))
    return R @ A.core @ R.T


def low_rank_eigenpairs(A: Array) -> tuple[Array, Array] | None:
    """Return the eigenpairs if ``A`` is large, symmetric and of low rank; else None.

    The products of ``A`` with a few random vectors span its range, if that is small.
    A second set of random vectors then tests the factorisation: an error in it would
    have to be orthogonal to them all to escape.
    """
    if len(A) <= 10 * LOW_RANK or np.shape(A) != (len(A), len(A)):
        return None
    probes = np.random.default_rng(0).normal(size=(len(A), 2 * LOW_RANK))
    images = A @ probes
    basis = np.linalg.qr(images[:, :LOW_RANK])[0]
    values, rotation = np.linalg.eigh(basis.T @ (A @ basis))
    vectors = basis @ rotation
    errors = images - (vectors * values) @ (vectors.T @ probes)
    if np.abs(errors).max() > 1e-13 * np.abs(images).max():
        return None
    return values, vectors


def largest_in_each_row(v: Array, u: Array) -> Array:
    r"""Return :math:`\max_l\lvert S_{kl}\rvert` for each :math:`k`.

    The entry is a linear function of the point :math:`(u_l,v_l)`, so its size is
    greatest at a corner of the convex hull of the points :math:`\pm(u_l,v_l)`. Going
    through the points from right to left, a corner of the right half of the hull is
    higher or lower than all before it, and the left half is its mirror image. Few
    points set such a record, once the cloud is level.
    """
    levelled = v - u * (v @ u) / (u @ u)
    order, heights = np.argsort(np.append(-u, u)), np.append(levelled, -levelled)
    highest = np.maximum.accumulate(heights[order])
    lowest = np.minimum.accumulate(heights[order])
    is_record = np.append(True, (np.diff(highest) > 0) | (np.diff(lowest) < 0))
    sizes = np.zeros(len(u))
    for corner in np.unique(order[is_record] % len(u)):
        np.maximum(sizes, np.abs(v * u[corner] + u * v[corner]), out=sizes)
    return sizes / 2


@cache
def _libraries() -> ThreadpoolController:
    """Find the BLAS libraries once: the search takes longer than a small fit."""
    return ThreadpoolController().select(user_api="blas")


def one_thread() -> AbstractContextManager[object]:
    """Return a context inside which NumPy and SciPy use a single thread."""
    if all(library["num_threads"] == 1 for library in _libraries().info()):
        return nullcontext()  # whoever set that limit will lift it
    return _libraries().limit(limits=1)
