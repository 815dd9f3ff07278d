"""The dual constraint of stage one, for the (2,1) norm."""

from dataclasses import replace
from typing import Self

import numpy as np

from simbook.norms import L21
from simbook.norms.implicit import Grid, Implicit, Woodbury
from simbook.norms.splits import (
    ImplicitSplit,
    Split,
    closeness,
    peel,
    split_pair,
    squared_share,
    squares_against,
)
from simbook.solvers.fast.constraints.base import (
    Derivatives,
    SparseConstraints,
    weighted_gram,
    weighted_lift,
)
from simbook.support.checks import Array, Mask
from simbook.support.linalg import plus_diagonal, symmetric_outer
from simbook.support.matrices import Factored, Matrix, features_used, used_row_norms


class L21Constraints(SparseConstraints):
    r"""One constraint for each feature.

    :math:`\lVert S\rVert_\circ\le1` over symmetric matrices means that :math:`2S` can
    be split as :math:`B+B^\top` with every row of :math:`B` in the unit ball. The best
    split shares each entry out according to the multipliers:

    .. math::

        B_{kl}=2S_{kl}\frac{\eta_l}{\eta_k+\eta_l},\qquad
        g_k=\tfrac12(\lVert B_k\rVert^2-1),\qquad
        \Phi=\sum_{k,l}S_{kl}^2\frac{\eta_k\eta_l}{\eta_k+\eta_l}-\tfrac12\sum_k\eta_k.

    Here :math:`g` depends on :math:`\eta` too, so :math:`\Phi` is concave in
    :math:`\eta` where the other norms' is linear. At the optimum
    :math:`A_{kl}=\eta_kB_{kl}`, and :math:`\eta_k` is the length of row :math:`k`.
    """

    norm = L21().value

    def __init__(self, u: Array, implicit: bool = False) -> None:
        super().__init__(u, implicit)
        self.count = len(u)

    def derivatives(self, v: Array, eta: Array) -> Derivatives:
        if self.implicit:
            return _implicit_derivatives(v, self.u, eta)
        split = Split(symmetric_outer(v, self.u), eta)
        curvature = weighted_gram(self.u, eta[:, None] * split.shares)
        slopes = split.B * split.shares
        return Derivatives(
            values=(split.squares - 1) / 2,
            w=curvature @ v,
            gradients=plus_diagonal(slopes.T * self.u, slopes @ self.u),
            curvature=curvature,
            coupling=split.coupling(),
        )

    def dual_norm(self, v: Array, eta: Array) -> float:
        return float(np.sqrt(split_pair(v, self.u, eta).squares.max()))

    def matrix(self, w: Array, eta: Array) -> Matrix:
        if self.implicit:
            return _implicit_lift(w, self.u, eta)
        totals = eta[:, None] + eta
        weights = np.outer(eta, eta) / np.where(totals > 0, totals, 1)
        return weighted_lift(w, self.u, weights)

    def carry_over(self, eta: Array, old: Self, places: Mask) -> Array:
        padded = np.zeros(self.count)
        padded[places] = eta
        return padded

    @staticmethod
    def prices(v: Array, u: Array, inside: Mask, level: float) -> Array:
        """Return the lengths of the outside rows of B.

        An outside feature has multiplier zero, so it bears the whole of each entry
        that it shares with an inside one. Among themselves the outside features may
        share in any way. Most can be peeled off, and for the rest a few sweeps pass
        entries from long rows to short ones.
        """
        squares = squares_against(v, u, inside)
        rest = peel(v, u, level, keep=inside) & ~inside
        borne, eta = squares[rest], np.ones(rest.sum())
        for _ in range(8 if rest.any() else 0):
            squares[rest] = borne + split_pair(v[rest], u[rest], eta).squares
            if squares.max(where=rest, initial=0) <= level**2:
                break
            eta = np.maximum(eta * squares[rest] / squares[rest].max(), 1e-12)
        return np.sqrt(squares[~inside])


def bound_from_solution(v: Array, u: Array, A: Matrix) -> float:
    """Bound the larger of 1 and the dual norm of the pair, from above.

    The rows of ``A`` serve as multipliers. This is valid for any non-zero ``A``, and
    usually tight if ``A`` solves stage one.
    """
    eta = np.zeros(len(u))
    eta[features_used(A)] = used_row_norms(A, 2)
    core = peel(v, u, 1.0, keep=eta > 0)
    split = split_pair(v[core], u[core], eta[core] / eta.max() + 1e-14)
    return float(np.sqrt(max(1.0, split.squares.max())))


def _implicit_derivatives(v: Array, u: Array, eta: Array) -> Derivatives:
    """Return the same derivatives as the class writes out, in linear time."""
    split = ImplicitSplit(v, u, eta)
    curvature = _implicit_gram(u, eta, split.grid)
    slopes = split.grid.matrix(squared_share, [v, u], [u, v])
    gradients = replace(slopes.T, diagonal=slopes @ u, right=slopes.left * u[:, None])
    return Derivatives(
        (split.squares - 1) / 2, curvature @ v, gradients, curvature, split.coupling()
    )


def _implicit_gram(u: Array, eta: Array, grid: Grid) -> Implicit:
    """Return ``weighted_gram`` for this norm's weights."""
    root = np.sqrt(eta)
    weights = grid.matrix(closeness, [root], [root])
    column = (root * u)[:, None]
    return replace(weights, diagonal=weights @ u**2, left=column, right=column)


def _implicit_lift(w: Array, u: Array, eta: Array) -> Factored:
    r"""Return ``weighted_lift`` as factors.

    The weights are :math:`\sum_jf_jf_j^\top` for a few dozen vectors :math:`f_j`, up to
    rounding, so :math:`A` pairs each :math:`f_j\circ t` with :math:`f_j\circ u`.
    """
    used = eta > 0
    w, u, eta = w[used], u[used], eta[used]
    grid = Grid(eta)
    gram = _implicit_gram(u, eta, grid)
    t = Woodbury(gram).solve(w)
    values, vectors = np.linalg.eigh(gram.F)
    kept = values > 1e-12 * values[-1]
    n, f = kept.sum(), np.sqrt(eta)[:, None] * (grid.P @ vectors[:, kept])
    factors = np.zeros((len(used), 2 * n))
    factors[used, :n], factors[used, n:] = f * t[:, None], f * u[:, None]
    return Factored(factors, np.kron([[0, 1], [1, 0]], np.diag(values[kept])))
