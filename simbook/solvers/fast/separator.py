r"""The fast solver for stage two.

Stage two sees the data through the :math:`m\times m` matrix :math:`y_iy_jK_A(x_i,x_j)`,
whose rank :math:`k` is at most that of :math:`A`: two, for the Frobenius and trace
solutions. We never form it, but write it as :math:`Z\Lambda Z^\top`, where :math:`Z` is
:math:`m\times k` with :math:`Z^\top Z=mI` and :math:`\Lambda` is diagonal.

Let the margin be 1. Writing :math:`a_j=y_j\alpha_j`, and calling
:math:`p_j=\Lambda z_j` an *atom*, (6) becomes a problem in :math:`k` dimensions:

.. math::

    \min_w\ \frac1m\sum_i(1-z_i^\top w)_+\quad\text{over}\quad
    w=\sum_ja_jp_j,\quad\lVert a\rVert_1\le1.

To fit this to :mod:`simbook.solvers.fast.problem`, give :math:`w` one more coordinate
:math:`s=\lVert a\rVert_1` and charge :math:`2(s-1)_+`, which is one more hinge row.
Nobody overspends at that price: dividing :math:`w` by :math:`s>1` raises the loss by at
most :math:`s-1`. The dual constraints are :math:`\pm p_j^\top v\le t`, where :math:`t`
is the new row's :math:`\beta`, and their multipliers are the two parts of :math:`a_j`.

A solution needs at most :math:`k` atoms, so we start with a few and add those that
violate their constraint.
"""

from dataclasses import replace

import numpy as np

from simbook.solvers.fast.constraints.base import Constraints, Derivatives
from simbook.solvers.fast.interior_point import interior_point
from simbook.solvers.fast.many_rows import CLOSE, FEW_ROWS, largest, solve_by_band
from simbook.solvers.fast.problem import Guess, Rows, Solution
from simbook.solvers.fast.vertex import extreme_rows
from simbook.support import limits
from simbook.support.linalg import low_rank_eigenpairs
from simbook.support.matrices import (
    Array,
    Data,
    Factored,
    Matrix,
    dense,
    features_used,
    restrict,
    squared_sums,
)

#: In more dimensions than this, the longest rows seldom include every atom needed, so
#: the first solves are rough.
MANY_DIMENSIONS = 12


def stage_two(Z: Array, spectrum: Array, tolerance: float) -> tuple[Array, Array, int]:
    """Return ``a``, ``beta`` and the number of iterations."""
    # Leave out the directions that move the loss too little to count.
    matters = np.abs(spectrum) >= min(tolerance, np.abs(spectrum).max())
    if not matters.all():
        Z, spectrum = Z[:, matters], spectrum[matters]
    m, k = Z.shape
    chosen, guess, n_iter = extreme_rows(Z), None, 0
    aim = max(tolerance, CLOSE) if m > FEW_ROWS and k > MANY_DIMENSIONS else tolerance
    while True:
        constraints = AtomConstraints(Z[chosen] * spectrum)
        solution = solve_by_band(Z, constraints.solve, aim, guess)
        n_iter += solution.n_iter
        # How fast the loss would fall with weight on each atom.
        prices = np.abs(Z @ (spectrum * (solution.beta @ Z)))
        excess = prices.max() - prices[chosen].max()
        if excess <= tolerance and aim == tolerance:
            break
        if excess <= 10 * aim:
            aim = tolerance
        eta = np.zeros((2, m))
        eta[:, chosen] = solution.eta.reshape(2, -1)
        prices[chosen] = -1
        if excess > 0:
            chosen = np.union1d(chosen, largest(prices, max(5 * k, 100)))
        guess = solution.as_guess(max(excess, CLOSE))
        guess = replace(guess, eta=eta[:, chosen].ravel())

    plus, minus = solution.eta.reshape(2, -1)
    a = np.zeros(m)
    a[chosen] = plus - minus
    return a, solution.beta, n_iter


class AtomConstraints(Constraints):
    r"""The constraints :math:`\pm p_j^\top v-t\le0`, on the vector :math:`(v,-t)`."""

    def __init__(self, atoms: Array) -> None:
        self.atoms, self.count = atoms, 2 * len(atoms)
        both_signs = np.hstack([atoms.T, -atoms.T])
        self.gradients = np.vstack([both_signs, np.ones(self.count)])

    def derivatives(self, v: Array, eta: Array) -> Derivatives:
        G = self.gradients
        return Derivatives(values=v @ G, w=G @ eta, gradients=G)

    def solve(
        self, Z: Array, costs: Array, tolerance: float, guess: Guess | None
    ) -> Solution:
        """Solve on these atoms, to an absolute gap, since the optimum may be zero."""
        m, k = Z.shape
        with_budget = np.zeros((m + 1, k + 1))
        with_budget[:m, :k], with_budget[m, k] = Z, -1
        rows = Rows(with_budget, np.append(costs, 2), np.append(np.ones(m), -1))

        def gap(at: Solution) -> float:
            beta = at.beta[:m]
            dual = beta.sum() - np.abs(self.atoms @ (beta @ Z)).max()
            return rows.loss(self.gradients @ at.eta) - max(dual, 0)

        if guess is not None:
            guess = replace(guess, w=np.append(guess.w, guess.eta.sum()))
        solution = interior_point(rows, self, gap, tolerance, guess)
        w = self.gradients @ solution.eta
        return replace(solution, w=w[:k], beta=solution.beta[:m])


def factorise_scores(X: Data, y: Array, A: Matrix) -> tuple[Array, Array]:
    r"""Return :math:`Z` and the diagonal of :math:`\Lambda`."""
    if isinstance(A, Factored):  # the same scores, in one new feature for each factor
        X, A = dense(X @ A.factors), A.core
    values, T = _factorise_matrix(X, A)
    if not T.any():
        return np.empty((len(y), 0)), np.empty(0)

    # Make the columns of T uncorrelated, then rotate them to make the middle diagonal.
    variances, axes = np.linalg.eigh(T.T @ T / len(y))
    spreads = np.sqrt(np.maximum(variances, 1e-15 * variances[-1]))
    root = axes * spreads
    spectrum, rotation = np.linalg.eigh((root.T * values) @ root)
    keep = np.abs(spectrum) > max(1e-13 * np.abs(values).max() * variances[-1], 1e-30)
    Z = T @ ((axes / spreads) @ rotation[:, keep])
    Z *= y[:, None]
    return Z, spectrum[keep]


def _factorise_matrix(X: Data, A: Data) -> tuple[Array, Array]:
    """Write the scores as ``(T * values) @ T.T``; return ``values`` and ``T``.

    The features are put on one scale first, so that a small eigenvalue, which is left
    out, is also a negligible one.
    """
    scales = np.sqrt(squared_sums(X, axis=0) / X.shape[0])
    used = features_used(A)
    used = used[scales[used] > 0]
    limits.check_block(len(used))
    block = dense(restrict(A, used)) * scales[used]
    block *= scales[used, None]
    values, vectors = nonzero_eigenpairs(block)
    if limits.is_wide(X):
        return values, X[:, used] @ (vectors / scales[used, None])
    projection = np.zeros((len(scales), len(values)))  # this spares a copy of X
    projection[used] = vectors / scales[used, None]
    return values, X @ projection


def nonzero_eigenpairs(A: Array) -> tuple[Array, Array]:
    """Factorise a symmetric matrix as ``(vectors * values) @ vectors.T``.

    Eigenvalues at rounding level are left out. The Frobenius and trace solutions have
    rank at most two, and for them this takes :math:`O(d^2)` operations, not
    :math:`O(d^3)`.
    """
    values, vectors = low_rank_eigenpairs(A) or np.linalg.eigh(A)
    keep = np.abs(values) > 1e-14 * np.abs(values).max(initial=0.0)
    return values[keep], vectors[:, keep]
