"""The dual constraint of stage one, for the L1 norm."""

from typing import Self

import numpy as np
from scipy.sparse import coo_array

from simbook.norms import L1
from simbook.solvers.fast.constraints.base import (
    Derivatives,
    SparseConstraints,
    weighted_gram,
    weighted_lift,
)
from simbook.support import limits
from simbook.support.checks import Array, Mask
from simbook.support.linalg import largest_in_each_row


class L1Constraints(SparseConstraints):
    r"""Two linear constraints, :math:`\pm S_{kl}(v)\le1`, for each pair that matters.

    The multipliers of a pair are the positive and negative parts of its entries in
    :math:`A`, so the entries are zero wherever :math:`\lvert S_{kl}\rvert<1`.

    Most pairs never matter. Let :math:`q` be the largest coordinate of :math:`u` in
    size, and :math:`\rho_k=\lvert u_k/u_q\rvert`. The pairs :math:`(q,q)` and
    :math:`(k,q)` force :math:`\lvert v_ku_q\rvert\le2+\rho_k`, and hence
    :math:`\lvert S_{kl}\rvert\le(1+\rho_k)(1+\rho_l)-1`. Outside row :math:`q`, we keep
    only the pairs for which that bound exceeds 1.
    """

    norm = L1().value
    may_be_implicit = False  # a linear programme is too badly conditioned

    def __init__(self, u: Array, implicit: bool = False) -> None:
        super().__init__(u, implicit)
        q = np.abs(u).argmax()
        rho = np.abs(u / u[q])
        matters = np.outer(1 + rho, 1 + rho) > 2
        matters[q, :] = matters[:, q] = True
        self.pairs = np.nonzero(np.triu(matters))
        self.count = 2 * len(self.pairs[0])
        self.gradients = self._gradients()

    def _gradients(self) -> Array:
        r"""Return the columns :math:`\pm(u_le_k+u_ke_l)/2`, sparse if they are many."""
        first, second = np.tile(self.pairs, 2)
        halves = np.repeat([0.5, -0.5], self.count // 2)
        entries = np.concatenate([halves * self.u[second], halves * self.u[first]])
        places = np.concatenate([first, second]), np.tile(np.arange(self.count), 2)
        gradients = coo_array((entries, places), shape=(len(self.u), self.count))
        is_small = len(self.u) * self.count < 60_000
        return gradients.toarray() if is_small else gradients.tocsc()

    def derivatives(self, v: Array, eta: Array) -> Derivatives:
        G = self.gradients
        return Derivatives(G.T @ v - 1, G @ eta, G, sandwich=self._sandwich)

    def dual_norm(self, v: Array, eta: Array) -> float:
        return float((self.gradients.T @ v).max())

    def _weights(self, eta: Array) -> Array:
        """Lay one number for each constraint out as a symmetric matrix."""
        upper = np.zeros((len(self.u), len(self.u)))
        upper[self.pairs] = eta.reshape(2, -1).sum(axis=0) / 2
        return upper + upper.T

    def _sandwich(self, e: Array) -> Array:
        return weighted_gram(self.u, self._weights(e / 2))

    def matrix(self, w: Array, eta: Array) -> Array:
        return weighted_lift(w, self.u, self._weights(eta))

    def room(self) -> int:
        k = len(self.u)  # the pairs grow at most like its square
        most = int(k * np.sqrt(2 * limits.MAX_PAIRS / self.count))
        return min(limits.MAX_SIDE, most) - k

    def carry_over(self, eta: Array, old: Self, places: Mask) -> Array:
        first, second = np.flatnonzero(places)[np.array(old.pairs)]
        table = np.zeros((2, len(self.u), len(self.u)))
        table[:, first, second] = eta.reshape(2, -1)
        return table[:, self.pairs[0], self.pairs[1]].ravel()

    @staticmethod
    def prices(v: Array, u: Array, inside: Mask, level: float) -> Array:
        return largest_in_each_row(v, u)[~inside]
