"""The regularisation path: stage one for a whole range of penalties."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simbook.norms import Norm, get_norm
from simbook.similarity import dual_of_pair
from simbook.solvers.stage_one import (
    TOL,
    check_solver,
    nonzero_signed_mean,
    solve_stage_one,
    warn_of_gap,
)
from simbook.support import checks, limits
from simbook.support.matrices import Array, Data, Matrix
from simbook.support.progress import progress

# The default path ends at this share of lambda_max.
_SMALLEST_SHARE = 1e-3
_SHORTER = "Use fewer values of lam, or call learn_similarity in a loop."


@dataclass(frozen=True, eq=False)
class SimilarityPath:
    """The solutions of (2) for n penalties: a :class:`SimilarityFit` in each row.

    :func:`simbook.similarity_path` returns one, and
    :book:`Chapter 8 <08d-paths>` draws some.

    Attributes
    ----------
    lams : array of shape (n,)
        The weights of the penalty.
    A : array of shape (n, d, d)
        ``A[i]`` is the matrix learnt with ``lams[i]``. If ``X`` is sparse or has over
        5,000 features, ``A`` is a tuple of sparse or factored matrices.
    objective, gap, n_iter : arrays of shape (n,)
        The value of (2), its absolute duality gap, and the iterations taken.
    beta : array of shape (n, m)
        The dual variables that certify each gap.

    Examples
    --------
    >>> path = sb.similarity_path([[2.0], [-2.0]], [1, -1], norm="l1", lams=[8.0, 1.0])
    >>> path.objective.round(4)
    array([1.  , 0.25])
    """

    lams: Array
    A: Matrix = field(repr=False)
    objective: Array
    gap: Array = field(repr=False)
    beta: Array = field(repr=False)
    n_iter: NDArray[np.int_] = field(repr=False)


def similarity_path(
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    norm: str | Norm,
    lams: int | ArrayLike = 20,
    margin: float = 1.0,
    solver: str = "auto",
    tol: float = TOL,
) -> SimilarityPath:
    r"""Solve (2) for many values of :math:`\lambda`.

    With "l1" and "l21", an entry that the solution does not use is exactly zero, so
    the path shows the order in which the features come in: see
    :book:`What each norm learns <08d-paths#proposition-8-15>`. Each value is solved
    afresh, so a path takes as long as its fits one by one.

    Parameters
    ----------
    X : array or sparse array of shape (m, d)
        One row for each example.
    y : array of shape (m,)
        Labels, each -1 or +1.
    norm : str or Norm
        How the size of A is measured: "l1", "frobenius", "l21", "trace", or your own.
    lams : int or array of shape (n,)
        The values of :math:`\lambda`, which keep their order. An integer asks for that
        many, evenly spaced on a log scale from :func:`lambda_max` down to a thousandth
        of it.
    margin : float
        By how much a row should be more similar, on average, to its own class than to
        the other: the paper's r.
    solver : str
        "auto" for the fast solver, or "cvxpy" for the reference solver.
    tol : float, 1e-6 by default
        A ConvergenceWarning is raised if a gap exceeds ``tol`` times its objective.

    Returns
    -------
    SimilarityPath
        Its ``A[i]`` is the matrix learnt with its ``lams[i]``.

    Examples
    --------
    >>> X, y = [[2.0, 0.0], [0.0, -1.0]], [1, -1]
    >>> path = sb.similarity_path(X, y, norm="l1", lams=[2.0, 0.8, 0.01])
    >>> path.A.any(axis=2)  # the features in use
    array([[False, False],
           [ True, False],
           [ True,  True]])
    """
    rows, y = checks.sample_or_sparse(X, y)
    norm = get_norm(norm, rows.shape[1])
    margin, tol = checks.positive(margin, "margin"), checks.positive(tol, "tol")
    check_solver(solver)
    mu = nonzero_signed_mean(rows, y)
    lams = _penalties(lams, rows, mu, norm, margin)

    n, (m, d), is_wide = len(lams), rows.shape, limits.is_wide(rows)
    A: Any = [None] * n if is_wide else np.empty((n, d, d))
    objective, gap, n_iter = np.empty(n), np.empty(n), np.empty(n, dtype=int)
    beta = np.empty((n, m))
    for i, lam in enumerate(progress(lams, "Path")):
        fit = solve_stage_one(rows, y, mu, norm, lam, margin, solver, tol)
        warn_of_gap(f"Stage one at lam = {lam:.3g}", fit.gap, tol * fit.objective)
        A[i], beta[i] = fit.A, fit.beta
        objective[i], gap[i], n_iter[i] = fit.objective, fit.gap, fit.n_iter
    return SimilarityPath(
        lams, tuple(A) if is_wide else A, objective, gap, beta, n_iter
    )


def _penalties(
    lams: int | ArrayLike, X: Data, mu: Array, norm: Norm, margin: float
) -> Array:
    """Return the checked values of lam, choosing them if only a count is given."""
    (m, d), n = X.shape, lams if isinstance(lams, Integral) else np.size(lams)
    entries = int(n) * ((2 if limits.is_wide(X) else d) * d + m)
    limits.check_returned(entries, f"A path of {n:,} solutions", _SHORTER)
    if isinstance(lams, Integral):
        largest = dual_of_pair(norm, mu, mu) / margin or 1.0  # lambda_max, unless 0
        return largest * np.geomspace(1, _SMALLEST_SHARE, checks.count(lams, "lams"))
    values = checks.finite_array(lams, "lams").copy()
    if values.ndim != 1 or len(values) == 0 or values.min() <= 0:
        raise ValueError(
            "lams must be a list of positive numbers, or an integer that says how "
            f"many to choose; got {lams!r}. For a single lam use learn_similarity."
        )
    return values
