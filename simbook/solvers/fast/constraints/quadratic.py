"""The dual constraints of stage one for the Frobenius and trace norms: quadratics."""

from functools import cached_property

import numpy as np

from simbook.norms.implicit import Implicit, identity_plus
from simbook.solvers.fast.constraints.base import Derivatives, NormConstraints
from simbook.support.checks import Array
from simbook.support.matrices import Factored


class FrobeniusConstraints(NormConstraints):
    r"""One quadratic constraint.

    :math:`\lVert S(v)\rVert_F^2=v^\top Qv` with :math:`Q=(I+uu^\top)/2`, so
    :math:`g(v)=(v^\top Qv-1)/2`. Write :math:`w=au+p` with :math:`p\perp u`. The
    cheapest matrix with :math:`Au=w` is :math:`auu^\top+up^\top+pu^\top`, of rank at
    most two and norm :math:`\sqrt{a^2+2\lVert p\rVert^2}`.
    """

    count = 1

    @cached_property
    def Q(self) -> Array | Implicit:
        if self.implicit:
            return identity_plus(1.0, self.u) * 0.5
        return (np.eye(len(self.u)) + np.outer(self.u, self.u)) / 2

    def derivatives(self, v: Array, eta: Array) -> Derivatives:
        gradient = self.Q @ v
        return Derivatives(
            values=np.array([(v @ gradient - 1) / 2]),
            w=eta * gradient,
            gradients=gradient[:, None],
            curvature=self.Q * eta[0],
        )

    def dual_norm(self, v: Array, eta: Array) -> float:
        return float(np.sqrt((v @ v + (v @ self.u) ** 2) / 2))

    def matrix(self, w: Array, eta: Array) -> Factored:
        a = float(w @ self.u)
        factors = np.column_stack([self.u, w - a * self.u])
        return Factored(factors, np.array([[a, 1], [1, 0]]))

    def penalty(self, w: Array, eta: Array) -> float:
        return float(np.sqrt(2 * (w @ w) - (w @ self.u) ** 2))


class TraceConstraints(NormConstraints):
    r"""Two quadratic constraints.

    The extreme eigenvalues of :math:`S(v)` are :math:`(u^\top v\pm\lVert v\rVert)/2`.
    Both lie in :math:`[-1,1]` when :math:`\lVert v\rVert\le2\mp u^\top v`, and squaring
    gives :math:`g_\pm(v)=\tfrac12v^\top Qv\pm u^\top v-1` with :math:`Q=(I-uu^\top)/2`.

    Write :math:`w=au+p` with :math:`p\perp u`, and let
    :math:`t=\max(\lvert a\rvert,\lVert p\rVert)`. A cheapest matrix with :math:`Au=w`
    is :math:`auu^\top+up^\top+pu^\top+(a/t^2)\,pp^\top`, of norm
    :math:`t+\lVert p\rVert^2/t`. It has rank one if :math:`t=\lvert a\rvert`.
    """

    count = 2

    @cached_property
    def Q(self) -> Array | Implicit:
        if self.implicit:
            return identity_plus(-1.0, self.u) * 0.5
        return (np.eye(len(self.u)) - np.outer(self.u, self.u)) / 2

    def derivatives(self, v: Array, eta: Array) -> Derivatives:
        signs = np.array([1.0, -1.0])
        Qv = self.Q @ v
        gradients = Qv[:, None] + self.u[:, None] * signs
        return Derivatives(
            values=v @ Qv / 2 + signs * (v @ self.u) - 1,
            w=gradients @ eta,
            gradients=gradients,
            curvature=self.Q * eta.sum(),
        )

    def dual_norm(self, v: Array, eta: Array) -> float:
        return float(np.linalg.norm(v) + abs(v @ self.u)) / 2

    def matrix(self, w: Array, eta: Array) -> Factored:
        a, p, t = self._split(w)
        factors = np.column_stack([self.u, p / t if t > 0 else p])
        return Factored(factors, np.array([[a, t], [t, a]]))

    def penalty(self, w: Array, eta: Array) -> float:
        _, p, t = self._split(w)
        return t + float(p @ p) / t if t > 0 else 0.0

    def _split(self, w: Array) -> tuple[float, Array, float]:
        """Return :math:`a`, :math:`p` and :math:`t`."""
        a = float(w @ self.u)
        p = w - a * self.u
        return a, p, max(abs(a), float(np.linalg.norm(p)))
