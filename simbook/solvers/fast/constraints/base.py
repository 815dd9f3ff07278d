r"""What the fast solver needs to know about a norm.

The loss sees :math:`A` only through :math:`w=Au`, where :math:`u` is the unit vector
along the signed mean. In the dual of stage one, the norm appears only in

.. math:: \lVert S(v)\rVert_\circ\le1,\qquad S(v)=\tfrac12(vu^\top+uv^\top),

a condition on a vector :math:`v` of length :math:`d` (the dual norm is the one over
symmetric matrices). Each built-in norm rewrites this condition as :math:`n` smooth
inequalities :math:`g(v)\le0`. With multipliers :math:`\eta\ge0` they contribute
:math:`\Phi(v,\eta)=\eta^\top g` to the Lagrangian, and at the optimum
:math:`w=\nabla_v\Phi`. Newton's method needs the first and second derivatives of
:math:`\Phi`, and nothing else.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from simbook.norms.implicit import factorise
from simbook.support import limits
from simbook.support.checks import Array, Mask
from simbook.support.linalg import Cholesky, plus_diagonal, symmetric_outer
from simbook.support.matrices import Matrix


@dataclass(frozen=True)
class Derivatives:
    r"""The derivatives of :math:`\Phi(v,\eta)` at one point.

    The three matrices are arrays, or for very many features ``Implicit`` matrices.
    """

    #: :math:`g=\nabla_\eta\Phi`, the values of the constraints; shape (n,).
    values: Array
    #: :math:`\nabla_v\Phi`, the weight vector that the multipliers imply; shape (d,).
    w: Array
    #: :math:`G=\partial^2\Phi/\partial v\,\partial\eta`; shape (d, n), may be sparse.
    gradients: Any
    #: :math:`\partial^2\Phi/\partial v^2`; shape (d, d), or 0 if all are linear.
    curvature: Any = 0.0
    #: :math:`C=-\partial^2\Phi/\partial\eta^2`; shape (n, n). Only (2,1) has one.
    coupling: Any = None
    #: A faster way to :math:`G\operatorname{diag}(e)G^\top`, if the norm has one.
    sandwich: Callable[[Array], Array] | None = None


class Response:
    r"""How the multipliers, and with them :math:`w`, respond to a change in :math:`v`.

    These are the matrices :math:`E` and :math:`H` of
    :mod:`simbook.solvers.fast.newton`. :math:`E` is diagonal unless the constraints are
    coupled.
    """

    def __init__(self, phi: Derivatives, ratios: Array) -> None:
        self.phi, self.diagonal = phi, 1 / ratios
        self.inverse: Any = None
        if phi.coupling is not None:
            self.inverse = factorise(phi.coupling, ratios)

    def E(self, p: Array) -> Array:
        """Return :math:`Ep`."""
        return self.diagonal * p if self.inverse is None else self.inverse.solve(p)

    def H(self, x: Array) -> Array:
        """Return :math:`Hx`, without forming :math:`H`."""
        G = self.phi.gradients
        return self.phi.curvature @ x + G @ self.E(G.T @ x)

    def written_out(self) -> Array:
        r"""Return :math:`H=\nabla_v^2\Phi+GEG^\top`."""
        G = self.phi.gradients
        if self.inverse is not None:
            return self.phi.curvature + self.inverse.sandwich(G)
        if self.phi.sandwich is not None:
            return self.phi.curvature + self.phi.sandwich(self.diagonal)
        return self.phi.curvature + (G * self.diagonal) @ G.T

    def rough_diagonal(self) -> Array:
        """Return the part of an implicit :math:`H` that is not of low rank."""
        if self.inverse is None:
            return self.phi.curvature.diagonal
        coupled = self.phi.gradients.diagonal**2 / self.inverse.diagonal
        return self.phi.curvature.diagonal + coupled


class Constraints(ABC):
    r"""Smooth convex inequalities :math:`g(v)\le0`."""

    #: The number :math:`n` of inequalities.
    count: int

    @abstractmethod
    def derivatives(self, v: Array, eta: Array) -> Derivatives:
        r"""Differentiate :math:`\Phi` at :math:`(v,\eta)`."""


class NormConstraints(Constraints):
    r"""The inequalities that say :math:`\lVert S(v)\rVert_\circ\le1` for one norm.

    If ``implicit``, the second derivatives are not written out as d x d arrays.
    """

    #: Whether the Newton system can be left to conjugate gradients.
    may_be_implicit = True

    def __init__(self, u: Array, implicit: bool = False) -> None:
        self.u, self.implicit = u, implicit and self.may_be_implicit

    @abstractmethod
    def dual_norm(self, v: Array, eta: Array) -> float:
        r"""Bound :math:`\lVert S(v)\rVert_\circ` from above; exact at the optimum."""

    @abstractmethod
    def matrix(self, w: Array, eta: Array) -> Matrix:
        """Return a symmetric :math:`A` with :math:`Au=w`; cheapest at the optimum."""

    @abstractmethod
    def penalty(self, w: Array, eta: Array) -> float:
        """Return the norm of ``self.matrix(w, eta)``."""


class SparseConstraints(NormConstraints):
    """The constraints of a norm whose solutions leave features out."""

    #: The norm itself, as a function of a matrix.
    norm: Callable[[Matrix], float]

    def room(self) -> int:
        """Return how many more features would fit in memory."""
        return limits.MAX_FEATURES

    @staticmethod
    @abstractmethod
    def prices(v: Array, u: Array, inside: Mask, level: float) -> Array:
        """Price the features that are not ``inside``, given the whole of v and u.

        ``level`` is the dual norm on the features inside. If no price exceeds it, a
        solution on those features needs no others.
        """

    @abstractmethod
    def carry_over(self, eta: Array, old: Self, places: Mask) -> Array:
        """Pad with zeros the multipliers of ``old``, whose features are ``places``."""

    def penalty(self, w: Array, eta: Array) -> float:
        return self.norm(self.matrix(w, eta))


def weighted_gram(u: Array, weights: Array) -> Array:
    r"""Return the matrix of the linear map :math:`t\mapsto2(W\circ S(t))\,u`."""
    return plus_diagonal(weights * (u[:, None] * u), weights @ u**2)


def weighted_lift(w: Array, u: Array, weights: Array) -> Array:
    r"""Minimise :math:`\sum_{k,l}A_{kl}^2/W_{kl}` over symmetric :math:`A` with
    :math:`Au=w`.

    By Lagrange's rule :math:`A=2W\circ S(t)` for some :math:`t`, and :math:`Au=w` is
    then a linear system for :math:`t`. Where a weight is zero, the entry is exactly
    zero; if that puts ``w`` out of reach, :math:`Au` is a projection of it.
    """
    gram = weighted_gram(u, weights)
    used = np.diag(gram) > 0
    t = np.zeros_like(w)
    if used.any():
        gram, w = gram if used.all() else gram[used][:, used], w[used]
        factor = Cholesky(gram, least_shift=1e-13)
        guess = factor.solve(w)
        t[used] = guess + factor.solve(w - gram @ guess)  # undoes the shift's error
    return 2 * weights * symmetric_outer(t, u) + 0.0  # adding 0 turns -0.0 into 0.0
