r"""Large square matrices that are applied and inverted in linear time.

Every d x d matrix that the (2,1) norm needs has the form

.. math::

    M_{kl}=a_k\delta_{kl}+f(\ln\eta_k-\ln\eta_l)\sum_c\text{left}_{kc}\text{right}_{lc},

with a smooth function :math:`f` and one to three columns :math:`c`. We evaluate
:math:`f` only on a grid of a few hundred values of :math:`\ln\eta`, and interpolate:
:math:`f\approx PFP^\top`, where each row of :math:`P` has twelve entries. So :math:`M`
is a diagonal matrix plus one of low rank, which Woodbury's identity inverts.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lu_factor, lu_solve

from simbook.support.linalg import Cholesky, plus_diagonal
from simbook.support.matrices import Array, Data, dense, scale_rows

_SPACING, _POINTS = 0.15, 12

#: No interpolated square of a share is further than this from the truth, relatively.
GRID_ERROR = 3e-10


@dataclass(frozen=True)
class Implicit:
    """The matrix ``diag(diagonal) + (P @ F @ P.T) * (left @ right.T)``."""

    diagonal: Array
    left: Array
    right: Array
    P: Data
    F: Array

    @cached_property
    def T(self) -> "Implicit":
        return Implicit(self.diagonal, self.right, self.left, self.P, self.F.T)

    @cached_property
    def _P_transposed(self) -> Data:
        return self.P.T

    def __matmul__(self, x: Array) -> Array:
        if len(self.F) == 1:  # the same as below, and faster
            return self.diagonal * x + self.left.dot(self.F[0, 0] * (x @ self.right))
        return self.diagonal * x + self.spread(self.F @ self.gather(x))

    def __mul__(self, number: float) -> "Implicit":
        return replace(self, diagonal=number * self.diagonal, F=number * self.F)

    def gather(self, x: Array) -> Array:
        """Sum ``x`` onto the grid, once for each column of ``right``."""
        return self._P_transposed @ (self.right * x[:, None])

    def spread(self, on_grid: Array) -> Array:
        """Interpolate from the grid, and combine by the columns of ``left``."""
        return np.einsum("kc,kc->k", self.left, self.P @ on_grid)


def identity_plus(sign: float, u: Array) -> Implicit:
    r"""Return :math:`I\pm uu^\top`, for which a grid of one point will do."""
    column, ones = u[:, None], np.ones(len(u))
    return Implicit(ones, column, column, ones[:, None], np.array([[sign]]))


class Grid:
    r"""Lagrange interpolation at the points :math:`\ln\eta_k`, from an even grid."""

    def __init__(self, eta: Array) -> None:
        cells, offsets = np.divmod(np.log(eta) / _SPACING, 1)
        stencil = np.arange(_POINTS) - (_POINTS // 2 - 1)
        distances = offsets - stencil[:, None]
        weights = np.empty((len(eta), _POINTS))
        for j, node in enumerate(stencil):
            others = stencil != node
            weights[:, j] = distances[others].prod(0) / (node - stencil[others]).prod()
        columns = (cells - cells.min()).astype(np.int32)[:, None] + np.arange(_POINTS)
        starts = _POINTS * np.arange(len(eta) + 1)
        self.P = sparse.csr_array((weights.ravel(), columns.ravel(), starts))
        nodes = _SPACING * np.arange(self.P.shape[1])
        self.differences = nodes[:, None] - nodes

    def matrix(
        self, f: Callable[[Array], Array], left: list[Array], right: list[Array]
    ) -> Implicit:
        """Return the matrix of this module's formula, with no diagonal term."""
        columns = np.column_stack(left), np.column_stack(right)
        return Implicit(np.zeros(len(left[0])), *columns, self.P, f(self.differences))


class Woodbury:
    """The inverse of ``M + diag(shift)``, by one linear system on the grid."""

    def __init__(self, M: Implicit, shift: Array | float = 0.0) -> None:
        self.M, self.diagonal = M, M.diagonal + shift
        P, transposed = M.P, sparse.csr_array(M.P.T)
        blocks = [
            [
                M.F @ dense(transposed @ scale_rows(P, right * left / self.diagonal))
                for left in M.left.T
            ]
            for right in M.right.T
        ]
        self.lu = lu_factor(np.eye(len(blocks) * len(M.F)) + np.block(blocks))

    def solve(self, b: Array) -> Array:
        """Return the inverse times ``b``."""
        gathered = self.M.F @ self.M.gather(b / self.diagonal)
        solved = lu_solve(self.lu, gathered.T.ravel(), check_finite=False)
        return (b - self.M.spread(solved.reshape(-1, len(gathered)).T)) / self.diagonal


def factorise(M: Array | Implicit, shift: Array) -> Cholesky | Woodbury:
    """Prepare to solve equations with ``M + diag(shift)``, which is definite."""
    if isinstance(M, Implicit):
        return Woodbury(M, shift)
    return Cholesky(plus_diagonal(M.copy(), shift))
