"""The mixed (2,1) norm, which favours matrices with few non-zero rows."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from simbook.domains import Domain
from simbook.norms.base import Norm, Size
from simbook.norms.splits import Split, least_longest_row
from simbook.support.checks import Array
from simbook.support.formulas import formula
from simbook.support.linalg import written_block
from simbook.support.matrices import row_norms, when_not_dense

if TYPE_CHECKING:
    import cvxpy as cp


class L21(Norm):
    """The sum of the Euclidean lengths of the rows. Its dual is the longest row."""

    @formula
    @when_not_dense(lambda A: row_norms(A, 2).sum())
    def value(self, A: Array) -> float:
        return float(np.linalg.norm(A, axis=1).sum())

    @formula
    @when_not_dense(lambda B: row_norms(B, 2).max())
    def dual(self, B: Array) -> float:
        return float(np.linalg.norm(B, axis=1).max())

    def expression(self, A: cp.Expression) -> cp.Expression:
        import cvxpy as cp

        return cp.sum(cp.norm(A, 2, axis=1))

    @formula
    def outer_dual(self, u_norm: Size, x_norm: Size) -> float | Array:
        return u_norm(np.inf) * x_norm(2)

    @formula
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
