"""Stage one, problem (2): learn the similarity, and certify the answer."""

import warnings
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from simbook.norms import L21, Frobenius, Norm, Trace, get_norm
from simbook.similarity import dual_of_pair, hinge_loss, rounded_signed_mean
from simbook.solvers import fast
from simbook.solvers.fast.constraints import CONSTRAINTS
from simbook.solvers.fast.constraints.l21 import bound_from_solution
from simbook.support import checks, limits
from simbook.support.linalg import one_thread
from simbook.support.matrices import Array, Data, Factored, Matrix, dense, features_used
from simbook.support.progress import clock

#: The default of ``tol``.
TOL = 1e-6


@dataclass(frozen=True, eq=False)
class SimilarityFit:
    """The solution of (2), with the evidence that it is one.

    :func:`simbook.learn_similarity` returns one. The evidence is a duality gap:
    :book:`Proposition 8.8 <08b-duality#proposition-8-8>`.

    Attributes
    ----------
    A : array of shape (d, d)
        The learnt matrix: symmetric, and of norm at most ``1 / lam``. If ``X`` is
        sparse or has over 5,000 features, it is not written out. It is then a
        ``scipy.sparse.csr_array`` for "l1" and "l21", and a ``Factored`` matrix,
        ``A.factors @ A.core @ A.factors.T``, for "frobenius" and "trace", and for "l21"
        past 2,000 non-zero rows. Both have ``A @ vector`` and ``A.toarray()``, and
        every function here that takes a matrix takes them.
    objective : float
        The empirical error of ``A`` plus ``lam`` times its norm.
    gap : float
        No matrix has an objective below ``objective - gap``.
    beta : array of shape (m,)
        A feasible point of the dual, in [0, 1/m], whose sum is ``objective - gap``.
    n_iter : int
        The number of interior-point iterations, over all working sets.

    Examples
    --------
    >>> fit = sb.learn_similarity([[2.0], [-2.0]], [1, -1], norm="l1", lam=1.0)
    >>> round(fit.objective, 4), fit.gap < 1e-6
    (0.25, True)
    """

    A: Matrix = field(repr=False)
    objective: float
    gap: float
    beta: Array = field(repr=False)
    n_iter: int = field(repr=False)


def learn_similarity(
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    norm: str | Norm,
    lam: float,
    margin: float = 1.0,
    solver: str = "auto",
    tol: float = TOL,
) -> SimilarityFit:
    r"""Learn a similarity by solving :book:`(2) <02a-formulation#equation-2>`.

    .. math::

        A_{\mathbf z} \in \arg\min_{A = A^\top} \;
        \mathcal E_{\mathbf z}(A) + \lambda \lVert A \rVert

    Parameters
    ----------
    X : array or sparse array of shape (m, d)
        One row for each example, with up to a million features.
    y : array of shape (m,)
        Labels, each -1 or +1. They may all be the same.
    norm : str or Norm
        How the size of A is measured: "l1", "frobenius", "l21", "trace", or a norm of
        your own.
    lam : float
        The weight of the penalty. From :func:`lambda_max` upwards, A is zero.
    margin : float
        By how much a row should be more similar, on average, to its own class than to
        the other: the paper's r. Only ``lam * margin`` shapes the answer.
    solver : str
        "auto" is the fast solver for the four named norms and cvxpy for any other;
        "cvxpy" is the reference solver.
    tol : float, 1e-6 by default
        A ConvergenceWarning is raised if the gap exceeds ``tol`` times the objective.
        The fast solver aims a thousand times lower.

    Returns
    -------
    SimilarityFit
        Its ``A`` is the learnt matrix.

    Examples
    --------
    >>> fit = sb.learn_similarity([[2.0], [-2.0]], [1, -1], norm="l1", lam=1.0)
    >>> fit.A.round(4), round(fit.objective, 4)
    (array([[0.25]]), 0.25)
    """
    rows, y = checks.sample_or_sparse(X, y)
    norm = get_norm(norm, rows.shape[1])
    lam, margin = checks.positive(lam, "lam"), checks.positive(margin, "margin")
    tol = checks.positive(tol, "tol")
    check_solver(solver)

    mu = nonzero_signed_mean(rows, y)
    fit = solve_stage_one(rows, y, mu, norm, lam, margin, solver, tol)
    warn_of_gap("Stage one", fit.gap, tol * fit.objective)
    return fit


def nonzero_signed_mean(X: Data, y: Array) -> Array:
    """Return the signed mean, with a warning if it is zero."""
    mu = rounded_signed_mean(X, y)
    if not mu.any():
        warnings.warn(
            "The signed mean of the data is zero, as for balanced XOR, so the learnt "
            "matrix is zero: no linear rule has a hinge loss below 1. Add non-linear "
            "features, for instance with sklearn's PolynomialFeatures.",
            stacklevel=3,
        )
    return mu


def solve_stage_one(
    X: Data,
    y: Array,
    mu: Array,
    norm: Norm,
    lam: float,
    margin: float,
    solver: str,
    tol: float,
) -> SimilarityFit:
    """Solve (2) on checked input, and measure the gap without trusting the solver."""
    m, d = X.shape
    lam *= margin  # A / margin depends on the two only through their product
    kind = CONSTRAINTS.get(type(norm)) if solver == "auto" else None
    if kind is None:
        limits.check_reference(m, d)
    with one_thread():
        if _zero_is_optimal(mu, norm, lam):
            return SimilarityFit(_zero_matrix(X, norm), 1.0, 0.0, np.full(m, 1 / m), 0)
        if kind is None:
            M, beta, n_iter = _solve_with_cvxpy(dense(X), y, norm, lam)
        else:
            M, beta, n_iter = fast.stage_one(X, y, mu, kind, lam, aim(tol))
        A: Matrix = M / lam
        # M has norm at most 1 in any units, so its norm cannot overflow.
        objective = hinge_loss(A @ mu, X, y) + float(norm.value(M))
        if not objective < 1:  # no better than zero; this keeps ||A|| <= 1 / lam
            A, objective = _zero_matrix(X, norm), 1.0
        # Shrink beta into the dual's feasible set, where its sum is a lower bound.
        beta = np.clip(beta, 0, 1 / m)
        beta /= _dual_excess(norm, (beta * y) @ X / lam, mu, M, slack=2 * aim(tol))
    gap = max(0.0, objective - float(beta.sum()))
    return SimilarityFit(A if margin == 1 else margin * A, objective, gap, beta, n_iter)


def _zero_matrix(X: Data, norm: Norm) -> Matrix:
    """Return zero, in the form that this norm's other solutions have."""
    d = X.shape[1]
    if not limits.is_wide(X) or type(norm) not in CONSTRAINTS:
        return np.zeros((d, d))
    if type(norm) in (Frobenius, Trace):
        return Factored(np.zeros((d, 1)), np.zeros((1, 1)))
    return sparse.csr_array((d, d))


def _zero_is_optimal(mu: Array, norm: Norm, lam: float) -> bool:
    """Say whether lam reaches lambda_max, computing that only if it is in doubt."""
    if not mu.any():
        return True
    if type(norm) in CONSTRAINTS and lam < 0.99 * (mu**2).max():
        return False  # a single small entry on the diagonal does better than zero
    return lam >= (1 - 1e-12) * dual_of_pair(norm, mu, mu)


def _solve_with_cvxpy(
    X: Array, y: Array, norm: Norm, lam: float
) -> tuple[Array, Array, int]:
    from simbook.solvers import reference

    # Dividing X by sqrt(lam) gives the same problem with lam = 1, in any units.
    with clock("Stage one"):
        M, beta, n_iter = reference.stage_one(X / np.sqrt(lam), y, norm, 1.0)
    return (M + M.T) / 2, beta, n_iter


def _dual_excess(norm: Norm, v: Array, u: Array, A: Matrix, slack: float) -> float:
    """Return ``max(1, dual_of_pair(norm, v, u))``, or at most ``slack`` more.

    For the (2,1) norm, the solution ``A`` can often spare us the search for a split.
    """
    if type(norm) is L21 and features_used(A).size > 0:
        length = np.linalg.norm(u)  # move it to v, so that no square overflows
        bound = bound_from_solution(v * length, u / length, A)
        if bound <= 1 + slack:
            return bound
    return max(1.0, dual_of_pair(norm, v, u))


def check_solver(solver: str) -> None:
    """Refuse a solver that we do not have."""
    if solver not in ("auto", "cvxpy"):
        raise ValueError(f"Unknown solver {solver!r}. Use 'auto' or 'cvxpy'.")


def aim(tol: float) -> float:
    """Return the gap at which the fast solver stops, given the one we must certify.

    Three more digits cost about three iterations. They buy accuracy in the solution
    itself, and tell the zeros of a sparse one from its small entries.
    """
    return min(max(tol / 1000, 1e-14), 1e-5)


def warn_of_gap(stage: str, gap: float, allowed: float) -> None:
    """Warn if a solution is not certified to the tolerance."""
    if not gap <= allowed:
        warnings.warn(
            f"{stage} stopped with a duality gap of {gap:.2g}, above the {allowed:.2g} "
            "asked for. The bounds still hold, but the result may not be optimal. "
            "Divide the features by fixed constants that put them on one scale, or "
            "raise lam or tol.",
            ConvergenceWarning,
            stacklevel=3,
        )
