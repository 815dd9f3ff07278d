"""Stage two, problem (6), with its certificate; and both stages in one call."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from simbook.norms import Norm, get_norm
from simbook.similarity import hinge_loss, rounded_signed_mean
from simbook.solvers import fast
from simbook.solvers.fast.separator import factorise_scores
from simbook.solvers.fast.vertex import sparse_versions
from simbook.solvers.stage_one import (
    TOL,
    SimilarityFit,
    aim,
    check_solver,
    solve_stage_one,
    warn_of_gap,
)
from simbook.support import checks, limits
from simbook.support.linalg import one_thread
from simbook.support.matrices import Array, Data, Matrix, dense
from simbook.support.progress import clock

# Two ways of computing one loss may differ by this much.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class SeparatorFit:
    """The solution of (6), with the evidence that it is one.

    :func:`simbook.learn_separator` returns one. The evidence is a duality gap:
    :book:`Proposition 8.11 <08b-duality#proposition-8-11>`.

    Attributes
    ----------
    alpha : array of shape (m,)
        Sparse weights on the examples; their absolute sum is at most ``1 / margin``.
    coef : array of shape (d,)
        The classifier, as ``f(x) = coef @ x``.
    objective : float
        Its mean hinge loss: never above the empirical error of A, up to rounding.
    gap : float
        No feasible weights have an objective below ``objective - gap``.
    beta : array of shape (m,)
        The dual variables, in [0, 1/m], from which the gap is computed.
    n_iter : int
        The number of interior-point iterations, over all working sets.

    Examples
    --------
    >>> fit = sb.learn_separator([[2.0], [-1.0]], [1, -1], [[0.25]])
    >>> fit.coef.round(4), fit.gap < 1e-6
    (array([0.5]), True)
    """

    alpha: Array = field(repr=False)
    coef: Array = field(repr=False)
    objective: float
    gap: float
    beta: Array = field(repr=False)
    n_iter: int = field(repr=False)


@dataclass(frozen=True, eq=False)
class Stages:
    """The solutions of (2) and (6). ``A`` and ``coef`` are those inside them."""

    similarity: SimilarityFit
    separator: SeparatorFit

    @property
    def A(self) -> Matrix:
        return self.similarity.A

    @property
    def coef(self) -> Array:
        return self.separator.coef


def two_stages(
    X: Data,
    y: Array,
    norm: str | Norm,
    lam: float,
    *,
    margin: float = 1.0,
    tol: float = TOL,
    mu: Array | None = None,
) -> Stages:
    """Solve (2) and then (6). The classifier is ``f(x) = result.coef @ x``.

    This trusts its input: rows of floats, dense or sparse, that already hold any
    constant feature, and labels of -1 and +1. ``mu`` is their signed mean, if it is at
    hand. It gives no warning: a zero signed mean gives zero weights, and each stage's
    duality gap is in the result. :book:`Chapter 2 <02a-formulation#equation-2>` states
    both problems.

    Examples
    --------
    >>> import numpy as np
    >>> X, y = np.array([[2.0], [-2.0]]), np.array([1.0, -1.0])
    >>> fit = sb.solvers.two_stages(X, y, "l1", 1.0)
    >>> fit.A.round(4), fit.coef.round(4)
    (array([[0.25]]), array([0.5]))
    """
    mu = rounded_signed_mean(X, y) if mu is None else mu
    norm = get_norm(norm, len(mu))
    first = solve_stage_one(X, y, mu, norm, lam, margin, "auto", tol)
    return Stages(first, _solve_stage_two(X, y, mu, first.A, margin, "auto", tol))


def learn_separator(
    X: ArrayLike | Data,
    y: ArrayLike,
    A: ArrayLike | Matrix,
    *,
    margin: float = 1.0,
    solver: str = "auto",
    tol: float = TOL,
) -> SeparatorFit:
    r"""Learn a classifier from the similarity :math:`K_A` by solving (6).

    This is :book:`stage two <02a-formulation#equation-6>`:

    .. math::

        \min_{\lVert \alpha \rVert_1 \le 1/r} \; \frac1m \sum_i
        \Bigl(1 - y_i \sum_j \alpha_j K_A(x_j, x_i)\Bigr)_+

    Parameters
    ----------
    X : array or sparse array of shape (m, d)
        One row for each example.
    y : array of shape (m,)
        Labels, each -1 or +1.
    A : array of shape (d, d)
        A symmetric matrix, in any form that :func:`simbook.learn_similarity` returns.
    margin : float
        The one that ``A`` was learnt with: the paper's r. The absolute sum of the
        weights is at most ``1 / margin``.
    solver : str
        "auto" for the fast solver, or "cvxpy" for the reference solver.
    tol : float, 1e-6 by default
        A ConvergenceWarning is raised if the gap exceeds ``tol``.

    Returns
    -------
    SeparatorFit
        The sign of ``x @ coef`` predicts the label of a row x.

    Examples
    --------
    >>> separator = sb.learn_separator([[2.0], [-1.0]], [1, -1], [[0.25]])
    >>> separator.alpha.round(4), round(separator.objective, 4)
    (array([1., 0.]), 0.25)
    """
    rows, y = checks.sample_or_sparse(X, y)
    mu = rounded_signed_mean(rows, y)
    matrix = checks.symmetric(A, rows.shape[1])
    margin, tol = checks.positive(margin, "margin"), checks.positive(tol, "tol")
    check_solver(solver)
    if solver == "cvxpy":
        limits.check_reference(*rows.shape)

    fit = _solve_stage_two(rows, y, mu, matrix, margin, solver, tol)
    warn_of_gap("Stage two", fit.gap, tol)
    return fit


def _solve_stage_two(
    X: Data, y: Array, mu: Array, A: Matrix, margin: float, solver: str, tol: float
) -> SeparatorFit:
    """Solve (6) on checked input, and measure the gap without trusting the solver."""
    B = A if margin == 1 else A / margin  # with B in place of A, the margin is 1
    with one_thread():
        weights, beta, n_iter = _solve(X, y, mu, B, solver, tol)
    coef = B @ (weights @ X)
    objective = hinge_loss(coef, X, y)
    beta = np.clip(beta, 0, 1 / len(y))
    lower = float(beta.sum() - np.abs(X @ (B @ ((beta * y) @ X))).max())
    if lower < 0:  # beta = 0 proves more
        beta, lower = np.zeros_like(beta), 0.0
    gap = max(0.0, objective - lower)
    return SeparatorFit(weights / margin, coef, objective, gap, beta, n_iter)


def _solve(
    X: Data, y: Array, mu: Array, B: Matrix, solver: str, tol: float
) -> tuple[Array, Array, int]:
    """Return the weights, beta and the number of iterations, at margin 1."""
    m = len(y)
    Z, spectrum = factorise_scores(X, y, B)
    if len(spectrum) == 0:  # every score is zero, whatever the weights
        return np.zeros(m), np.full(m, 1 / m), 0
    if solver == "auto":
        signed_weights, beta, n_iter = fast.stage_two(Z, spectrum, aim(tol))
        weights = signed_weights * y
    else:
        with clock("Stage two"):
            weights, beta, n_iter = _solve_with_cvxpy(dense(X), y, dense(B))

    def loss(weights: Array) -> float:
        return hinge_loss(B @ (weights @ X), X, y)

    # The proof of Theorem 2 needs feasible weights that do no worse than the vote
    # y / m. We make sure of both, whatever the solver did.
    weights, vote = _within_budget(weights), _within_budget(y / m)
    vote_loss = hinge_loss(B @ mu, X, y)
    ceiling = min(loss(weights) + 10 * aim(tol), vote_loss + _ROUNDING)
    for start in (weights, vote):
        for version in sparse_versions(start * y, Z, spectrum):
            sparse = _within_budget(version * y + 0.0)  # adding 0 turns -0.0 into 0.0
            if np.count_nonzero(sparse) <= len(spectrum) and loss(sparse) <= ceiling:
                return sparse, beta, n_iter
    return min(weights, vote, key=loss), beta, n_iter


def _solve_with_cvxpy(X: Array, y: Array, B: Array) -> tuple[Array, Array, int]:
    from simbook.solvers import reference

    # The same similarities, written in uncorrelated features of unit size.
    Q, R = np.linalg.qr(X)
    return reference.stage_two(np.sqrt(len(y)) * Q, y, R @ B @ R.T / len(y))


def _within_budget(weights: Array) -> Array:
    """Scale down to an absolute sum below 1, by more than rounding can undo."""
    return weights / max(1.0, np.abs(weights).sum() * (1 + 1e-14))
