"""The paper's four norms, side by side.

L1 favours matrices with few non-zero entries, (2,1) those with few non-zero rows, and
the trace norm those of low rank. Frobenius treats a matrix as one long vector.
"""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from simbook.domains import Domain
from simbook.norms.base import Norm, Size
from simbook.norms.splits import Split, least_longest_row
from simbook.support.linalg import singular_values, small_equivalent, written_block
from simbook.support.matrices import Array, used_row_norms, when_not_dense

if TYPE_CHECKING:
    import cvxpy as cp


class L1(Norm):
    """The sum of the absolute entries. Its dual is the largest absolute entry."""

    @when_not_dense(lambda A: used_row_norms(A, 1).sum())
    def value(self, A: Array) -> float:
        return float(np.abs(A).sum())

    @when_not_dense(lambda B: used_row_norms(B, np.inf).max())
    def dual(self, B: Array) -> float:
        return float(np.abs(B).max())

    def expression(self, A: cp.Expression) -> cp.Expression:
        import cvxpy as cp

        # cp.norm(A, 1) would be the largest column sum, a different norm.
        return cp.sum(cp.abs(A))

    def outer_dual(self, u_norm: Size, x_norm: Size) -> float | Array:
        return u_norm(np.inf) * x_norm(np.inf)

    def rademacher_bound(self, m: int, d: int, domain: Domain) -> float:
        """Example 1(a)."""
        x_star = domain.largest_norm(d, np.inf) ** 2
        return 2 * x_star * math.sqrt(math.e * math.log(d + 1) / m)

    def symmetric_dual(self, S: Array) -> float:
        return self.dual(S)


class Frobenius(Norm):
    """The root of the sum of the squared entries. It is its own dual."""

    @when_not_dense(lambda A: np.linalg.norm(used_row_norms(A, 2)))
    def value(self, A: Array) -> float:
        return float(np.linalg.norm(A, "fro"))

    def dual(self, B: Array) -> float:
        return self.value(B)

    def expression(self, A: cp.Expression) -> cp.Expression:
        import cvxpy as cp

        return cp.norm(A, "fro")

    def outer_dual(self, u_norm: Size, x_norm: Size) -> float | Array:
        return u_norm(2) * x_norm(2)

    def rademacher_bound(self, m: int, d: int, domain: Domain) -> float:
        """Display (21), which is half of what Example 2(a) prints."""
        return domain.largest_norm(d, 2) ** 2 / math.sqrt(m)

    def symmetric_dual(self, S: Array) -> float:
        return self.dual(S)


class L21(Norm):
    """The sum of the Euclidean lengths of the rows. Its dual is the longest row."""

    @when_not_dense(lambda A: used_row_norms(A, 2).sum())
    def value(self, A: Array) -> float:
        return float(np.linalg.norm(A, axis=1).sum())

    @when_not_dense(lambda B: used_row_norms(B, 2).max())
    def dual(self, B: Array) -> float:
        return float(np.linalg.norm(B, axis=1).max())

    def expression(self, A: cp.Expression) -> cp.Expression:
        import cvxpy as cp

        return cp.sum(cp.norm(A, 2, axis=1))

    def outer_dual(self, u_norm: Size, x_norm: Size) -> float | Array:
        return u_norm(np.inf) * x_norm(2)

    def rademacher_bound(self, m: int, d: int, domain: Domain) -> float:
        """Example 3(a)."""
        x_star = domain.largest_norm(d, np.inf) * domain.largest_norm(d, 2)
        return 2 * x_star * math.sqrt(math.e * math.log(d + 1) / m)

    @when_not_dense(lambda S: L21().symmetric_dual(written_block(S)))
    def symmetric_dual(self, S: Array) -> float:
        """Share each pair of entries of S between its two rows, as evenly as can be."""
        if type(self) is not L21:  # a subclass may be another norm
            return super().symmetric_dual(S)
        scale = float(np.abs(S).max())  # so that no square overflows
        if scale == 0:
            return 0.0
        return scale * least_longest_row(partial(Split, S / scale), len(S))


class Trace(Norm):
    """The sum of the singular values. Its dual is the largest singular value."""

    @when_not_dense(lambda A: singular_values(small_equivalent(A)).sum())
    def value(self, A: Array) -> float:
        return float(singular_values(A).sum())

    @when_not_dense(lambda B: singular_values(small_equivalent(B)).max())
    def dual(self, B: Array) -> float:
        return float(singular_values(B).max())

    def expression(self, A: cp.Expression) -> cp.Expression:
        import cvxpy as cp

        return cp.normNuc(A)

    def outer_dual(self, u_norm: Size, x_norm: Size) -> float | Array:
        return u_norm(2) * x_norm(2)

    def rademacher_bound(self, m: int, d: int, domain: Domain) -> float:
        """Display (23), the same bound as for the Frobenius norm."""
        return domain.largest_norm(d, 2) ** 2 / math.sqrt(m)

    def symmetric_dual(self, S: Array) -> float:
        return self.dual(S)
