"""What the theory needs to know about a matrix norm."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from simbook.domains import Domain
from simbook.norms._checks import guard_inherited
from simbook.support import limits
from simbook.support.checks import Array

if TYPE_CHECKING:
    import cvxpy as cp

# Called as size(p) or size(p, weights); see Norm.outer_dual.
Size = Callable[..., float | Array]


class Norm(ABC):
    """A norm on d x d matrices. Subclass it to try a norm of your own.

    :meth:`value`, :meth:`dual` and :meth:`expression` are enough to learn with it, by
    :book:`(2) <02a-formulation#equation-2>`. Add :meth:`outer_dual` for ``x_star`` and
    the empirical Rademacher averages, and :meth:`rademacher_bound` for a guarantee.
    With an intercept, d counts the constant feature, which comes last.
    :book:`Chapter 6 <06-rademacher-averages#a-norm-of-your-own>` writes all five.

    Methods that contradict each other are refused, and so is one inherited from a norm
    whose :meth:`value` you changed. Passing these checks proves nothing.

    Examples
    --------
    >>> import cvxpy as cp
    >>> import numpy as np
    >>> class LargestEntry(sb.Norm):
    ...     def value(self, A):
    ...         return np.abs(A).max()
    ...     def dual(self, B):
    ...         return np.abs(B).sum()
    ...     def expression(self, A):
    ...         return cp.max(cp.abs(A))
    ...     def outer_dual(self, u_norm, x_norm):
    ...         return u_norm(1) * x_norm(1)
    >>> round(sb.lambda_max([[2.0, 1.0]], [1], norm=LargestEntry()), 6)
    9.0
    """

    @abstractmethod
    def value(self, A: Array) -> float:
        """Return the norm of a matrix.

        Parameters
        ----------
        A : array of shape (d, d)
            The matrix, which need not be symmetric.
        """

    @abstractmethod
    def dual(self, B: Array) -> float:
        """Return the largest ``trace(B.T @ A)`` over all ``A`` of norm at most 1.

        Parameters
        ----------
        B : array of shape (d, d)
            The matrix whose dual norm is wanted. It need not be symmetric.
        """

    @abstractmethod
    def expression(self, A: cp.Expression) -> cp.Expression:
        """Return the norm as a convex expression, for cvxpy to minimise.

        Parameters
        ----------
        A : cvxpy expression of shape (d, d)
            The unknown matrix.
        """

    def outer_dual(self, u_norm: Size, x_norm: Size) -> float | Array:
        r"""Return the supremum of :math:`\lVert u x^\top \rVert_\ast`, or more.

        An upper bound keeps every guarantee true. The empirical averages then come out
        too large, and warn of it.

        Parameters
        ----------
        u_norm, x_norm : functions
            ``x_norm(p)`` is the largest p-norm that x can have, and
            ``x_norm(p, weights)`` is that of ``weights * x``. The vector x ranges over
            a domain. So does u, or it is each of many Rademacher sums, and then
            ``u_norm`` returns an array.
        """
        raise self._missing("outer_dual(self, u_norm, x_norm)")

    def rademacher_bound(self, m: int, d: int, domain: Domain) -> float:
        """Return a proved upper bound on :book:`(4) <02b-main-results#equation-4>`.

        It must hold for every distribution on the domain. A few are tried, and a bound
        that one of them clearly breaks is refused.

        Parameters
        ----------
        m : int
            The number of rows.
        d : int
            The number of features.
        domain : Domain
            The set of possible inputs. Ask it for ``largest_norm(d, p, weights)``.
        """
        raise self._missing("rademacher_bound(self, m, d, domain)")

    def symmetric_dual(self, S: Array) -> float:
        """Return the largest ``trace(S @ A)`` over symmetric ``A`` of norm at most 1.

        The result is smaller than ``dual(S)`` for some norms that treat rows and
        columns differently. It decides ``lambda_max`` and the duality gap, and any
        error in it is upwards, the safe side for both.

        Parameters
        ----------
        S : array of shape (d, d)
            A symmetric matrix.
        """
        import cvxpy as cp

        scale = np.abs(S).max()
        if scale == 0:
            return 0.0
        limits.check_reference(1, len(S))
        A = cp.Variable(S.shape)
        symmetry = A == A.T
        gain = cp.sum(cp.multiply(S / scale, A))
        problem = cp.Problem(cp.Maximize(gain), [self.expression(A) <= 1, symmetry])
        limits.check_semidefinite(problem)
        problem.solve(solver=cp.CLARABEL)
        # A symmetric A cannot see an antisymmetric W, so dual(S + W) is an upper
        # bound for every such W. The constraint's multiplier gives the best one.
        W = symmetry.dual_value.T - symmetry.dual_value
        upper = float(self.dual(S / scale + W))
        self._check_agreement(problem.value, upper, float(self.value(A.value)))
        return float(scale * upper)

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        guard_inherited(cls, "outer_dual")
        guard_inherited(cls, "rademacher_bound")

    def _check_agreement(self, optimum: float, dual: float, value: float) -> None:
        if not np.allclose([dual / optimum, value], 1, atol=1e-4):
            raise ValueError(
                f"The methods of {self!r} describe different norms. On a test matrix, "
                f"dual gave {dual:.5g} where expression implies {optimum:.5g}, and "
                f"value gave {value:.5g} where expression implies 1. Check all three."
            )

    def _missing(self, method: str) -> NotImplementedError:
        return NotImplementedError(
            f"This call needs the method {method}. Add it to {type(self).__name__}."
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
