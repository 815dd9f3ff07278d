r"""The fast solver for stage one.

Let :math:`u=\mu/\lVert\mu\rVert_2`, :math:`z_i=y_ix_i\lVert\mu\rVert_2/(\lambda r)` and
:math:`M=\lambda A`. Then (2) reads

.. math:: \min_M\ \frac1m\sum_i(1-z_i^\top Mu)_++\lVert M\rVert,

in which the units of the data, :math:`\lambda` and :math:`r` no longer appear. The loss
sees only :math:`w=Mu`, so we minimise over the :math:`d` entries of :math:`w` and
charge :math:`N(w)`, the norm of the cheapest matrix that gives :math:`w`. This is the
problem of :mod:`simbook.solvers.fast.problem`, with the constraints that the norm
supplies. The matrix is built last.

With many features, the problem is first made smaller. The Frobenius and trace norms do
not change under rotation, so on dense data we work in the span of the examples; on
sparse data we only drop the empty columns.

The two sparse norms use few features. So we solve on some, use the dual to price
all the others, and add those whose price is too high. When there are none, the solution
on the working set is the solution on all the features. The first rounds serve only to
find the features, so they are solved roughly, and each round starts from the last.
"""

from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np
from scipy import sparse
from scipy.linalg import qr

from simbook.solvers.fast.constraints.base import NormConstraints, SparseConstraints
from simbook.solvers.fast.constraints.l1 import L1Constraints
from simbook.solvers.fast.interior_point import interior_point
from simbook.solvers.fast.many_rows import ROUGH, largest, solve_by_band
from simbook.solvers.fast.problem import Guess, Rows, Solution
from simbook.support import limits
from simbook.support.checks import Mask
from simbook.support.matrices import (
    Array,
    Data,
    Factored,
    Indices,
    Matrix,
    dense,
    features_used,
    restrict,
    scale_rows,
)
from simbook.support.progress import progress

#: The (2,1) solution on wide data is a sparse array up to this many rows (48 MB).
MOST_SPARSE_ROWS = 2000

#: With more features than this, conjugate gradients are faster than a factorisation.
FEW_FEATURES = 400
#: If they stall, we still factorise with up to this many.
MOST_FACTORISED = limits.MAX_SIDE

#: We start from this many features, if there are over twice as many.
FIRST_FEATURES = 60

#: For exact zeros we let the objective rise by this many times the tolerance.
PRICE_OF_ZEROS = 20

Kind = TypeVar("Kind", bound=NormConstraints)


def stage_one(
    X: Data,
    y: Array,
    mu: Array,
    kind: type[NormConstraints],
    lam: float,
    tolerance: float,
) -> tuple[Matrix, Array, int]:
    """Solve (2) at margin 1; return ``M``, ``beta`` and the number of iterations.

    ``mu`` is the signed mean, which must not be zero, and ``tolerance`` a relative gap.
    """
    length, d = np.linalg.norm(mu), len(mu)
    Z, u = scale_rows(X, y * (length / lam)), mu / length
    if issubclass(kind, SparseConstraints):
        kept = np.arange(d)
        if kind is L1Constraints and limits.is_wide(X):
            kept = _distinct_columns(Z)
            Z, u = Z[:, kept], u[kept]
        features, block, solution = solve_on_few_features(Z, u, kind, tolerance)
        used = features_used(block)
        features, block = kept[features[used]], restrict(block, used)
        if len(features) <= MOST_SPARSE_ROWS:
            block = dense(block)
    else:
        features, block, solution = _solve_in_span(Z, u, kind, tolerance)
    M = _extend(block, features, d) if limits.is_wide(X) or len(features) < d else block
    return M if limits.is_wide(X) else dense(M), solution.beta, solution.n_iter


def _extend(block: Matrix, features: Indices, d: int) -> Matrix:
    """Undo ``restrict``, with zeros elsewhere, and without a d x d array."""
    k = len(features)
    spread = sparse.csr_array((np.ones(k), (features, np.arange(k))), shape=(d, k))
    if isinstance(block, Factored):
        factors = spread @ sparse.csr_array(block.factors)
        return Factored(_dense_if_full(factors), block.core)
    return spread @ sparse.csr_array(block) @ spread.T.tocsr()


def _dense_if_full(X: Data) -> Data:
    """Write out a block that has over a tenth of its entries: it is faster so."""
    return dense(X) if 10 * X.size > X.shape[0] * X.shape[1] else X


def _distinct_columns(Z: Data) -> Indices:
    """Return one of each set of equal columns, told apart by a random projection.

    The L1 norm gains nothing from a copy, and the rare words of a text are all copies.
    """
    marks = np.random.default_rng(0).normal(size=Z.shape[0]) @ Z
    return np.sort(np.unique(marks, return_index=True)[1])


def _solve_in_span(
    Z: Data, u: Array, kind: type[NormConstraints], tolerance: float
) -> tuple[Indices, Matrix, Solution]:
    """Solve for a norm that rotations do not change; return M on the features used."""
    (m, d), features = Z.shape, np.arange(len(u))
    if not isinstance(Z, np.ndarray):
        features = np.flatnonzero(np.bincount(Z.indices, minlength=d))
        Z, u = _dense_if_full(Z[:, features]), u[features]
    if isinstance(Z, np.ndarray) and m + 1 < len(u) and m < limits.MAX_SIDE:
        basis, coordinates = qr(np.vstack([u, Z]).T, mode="economic")
        u_rotated, Z_rotated = coordinates[:, 0], coordinates[:, 1:].T.copy()
        solution = solve_for_w(Z_rotated, constraints_for(kind, u_rotated), tolerance)
        w = basis @ solution.w
    else:
        solution = solve_for_w(Z, constraints_for(kind, u), tolerance)
        w = solution.w
    return features, kind(u).matrix(w, solution.eta), solution


def constraints_for(kind: type[Kind], u: Array) -> Kind:
    """Return a norm's constraints, in the form that suits this many features."""
    return kind(u, implicit=len(u) > FEW_FEATURES)


def solve_for_w(
    Z: Data, constraints: NormConstraints, tolerance: float, guess: Guess | None = None
) -> Solution:
    """Solve for ``w`` and its dual variables, to a relative gap."""

    def solve(Z: Data, costs: Array, tolerance: float, guess: Guess | None) -> Solution:
        nonlocal constraints
        rows = Rows(Z, costs, np.ones(len(costs)))

        def relative_gap(at: Solution) -> float:
            primal = rows.loss(at.w) + constraints.penalty(at.w, at.eta)
            excess = max(1, constraints.dual_norm(at.beta @ Z, at.eta))
            return 1 - at.beta.sum() / excess / primal

        first = interior_point(rows, constraints, relative_gap, tolerance, guess)
        can_factorise = constraints.implicit and Z.shape[1] <= MOST_FACTORISED
        if not can_factorise or relative_gap(first) <= 100 * tolerance:
            return first
        # Features on very different scales stall conjugate gradients, but not Cholesky.
        constraints = type(constraints)(constraints.u)
        second = interior_point(rows, constraints, relative_gap, tolerance, guess)
        return replace(second, n_iter=first.n_iter + second.n_iter)

    return solve_by_band(Z, solve, tolerance, guess)


def solve_on_few_features(
    Z: Data, u: Array, kind: type[SparseConstraints], tolerance: float
) -> tuple[Indices, Matrix, Solution]:
    """Return the working set, the block of ``M`` on it, and the solution there.

    The set starts with the largest signed means, and at most doubles in each round.
    """
    inside = np.full(len(u), len(u) <= 2 * FIRST_FEATURES)
    inside[largest(np.abs(u), FIRST_FEATURES)] = True
    aim = tolerance if inside.all() else max(tolerance, ROUGH)
    constraints, guess, n_iter = constraints_for(kind, u[inside]), None, 0
    for _ in progress(count(), "Adding features"):
        Z_inside = _dense_if_full(Z if inside.all() else Z[:, inside])
        solution = solve_for_w(Z_inside, constraints, aim, guess)
        n_iter += solution.n_iter
        v = solution.beta @ Z
        new, prices = _worth_adding(v, u, inside, constraints, solution.eta)
        wanted = np.count_nonzero(prices > 1)
        if wanted == 0 and aim == tolerance:
            break
        excess = prices.max(initial=0) - 1
        doubt = max(aim, excess / 10, 1e-5) * solution.beta.sum()
        if wanted < inside.sum() / 4:  # the next round may be the last
            aim = tolerance

        w, was_inside, old = np.zeros(len(u)), inside.copy(), constraints
        w[inside] = solution.w
        inside[new] = True
        constraints = constraints_for(kind, u[inside])
        eta = constraints.carry_over(solution.eta, old, was_inside[inside])
        guess = Guess(w[inside], v[inside], eta, doubt)

    block = _with_zeros(Z_inside, constraints, solution, tolerance)
    return np.flatnonzero(inside), block, replace(solution, n_iter=n_iter)


def _worth_adding(
    v: Array, u: Array, inside: Mask, constraints: SparseConstraints, eta: Array
) -> tuple[Indices, Array]:
    """Return the features to add, and their prices. Those above 1 are needed."""
    room = min(constraints.room(), int(inside.sum()))
    if inside.all() or room <= 0:
        return np.empty(0, dtype=int), np.empty(0)
    level = max(1, constraints.dual_norm(v[inside], eta))
    prices = constraints.prices(v, u, inside, level) / level
    highest = largest(prices, min(int((prices > 0.9).sum()) + 10, room))
    return np.flatnonzero(~inside)[highest], prices[highest]


def _with_zeros(
    Z: Data, constraints: SparseConstraints, solution: Solution, tolerance: float
) -> Matrix:
    """Build the matrix from the multipliers that are not on their way to zero.

    An interior point has no zeros: an unused multiplier ends up at about the size of
    the gap. We drop the small ones, refit the remaining entries to ``w``, and accept
    the sparsest result whose objective is still as good.
    """
    margins = Z @ solution.w

    def objective(M: Matrix) -> float:
        return np.maximum(0, 1 - Z @ (M @ constraints.u)).mean() + constraints.norm(M)

    full = constraints.matrix(solution.w, solution.eta)
    value = objective(full)
    gap = abs(value - solution.beta.sum())
    allowed = value + max(PRICE_OF_ZEROS * tolerance * value, gap)
    for cut in 10.0 ** -np.arange(4, 10):
        eta = solution.eta * (solution.eta > cut * solution.eta.max())
        M = constraints.matrix(solution.w, eta)
        # On separable data any margin lost is dear, and stretching M restores it.
        lost = np.abs(Z @ (M @ constraints.u) - margins).max()
        for candidate in (M, (1 + lost) * M):
            if objective(candidate) <= allowed:
                return candidate
    return full
