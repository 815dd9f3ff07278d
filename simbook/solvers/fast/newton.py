r"""One Newton step on the optimality conditions of :mod:`simbook.solvers.fast.problem`.

We ask that the product of each pair move to a given goal, and linearise.
There are :math:`4m+2n+2d` unknowns, but all except :math:`\Delta w` can be eliminated.

*The rows.* The two pairs of row :math:`i` and its margin equation give

.. math::

    \Delta\beta=D\,(q-Z\Delta w),\qquad
    \frac1{D_i}=\frac{\text{surplus}_i}{\beta_i}+\frac{\text{hinge}_i}{c_i-\beta_i},

where :math:`q=b-Zw+\text{goal}/\beta-\text{goal}/(c-\beta)`. The weight :math:`D_i`
ends up large for the examples at margin 1, and near zero for all the others.

*The constraints.* With :math:`G` and :math:`C` the second derivatives of :math:`\Phi`,

.. math::

    \Delta\eta=E\,(p+G^\top\Delta v),\qquad
    E^{-1}=C+\operatorname{diag}(\text{slack}/\eta),\qquad p=g+\text{goal}/\eta.

Putting this into :math:`w=\nabla_v\Phi` gives :math:`\Delta w=s+H\Delta v`, with
:math:`H=\nabla_v^2\Phi+GEG^\top` and :math:`s=\nabla_v\Phi-w+GEp`.

*What is left.* The equation :math:`v=Z^\top\beta` now reads

.. math:: (Z^\top DZ+H^{-1})\,\Delta w=Z^\top(\beta+Dq)-v+H^{-1}s.

This is a :math:`d\times d` system, so a step costs :math:`O(md^2+d^3)`. Its matrix does
not depend on the goals, and one factorisation serves several steps.

Many features
-------------
Then we eliminate :math:`\Delta w` instead, and need only products with the data. Put
:math:`\Delta v=Z^\top(\beta+\Delta\beta)-v` and :math:`\Delta w=s+H\Delta v` into the
equation of the rows. With :math:`e=Z^\top\beta-v`, that leaves

.. math:: (D^{-1}+ZHZ^\top)\,\Delta\beta=q-Z(s+He).

We solve this by conjugate gradients, so neither :math:`H` nor the :math:`m\times m`
matrix is formed. A rough solution is enough. Its residual becomes an error in the
margins, which the next Newton step sees and corrects, so it need be no smaller than
the present duality gap.

Two things would make conjugate gradients slow, and the preconditioner undoes both. The
entries of :math:`D` range over many orders of magnitude, so it holds the diagonal. And
as the norm's constraint becomes tight, :math:`H` grows without limit on the plane of
:math:`u` and :math:`v`, so it holds that part of :math:`H` too.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from simbook.norms.implicit import Implicit
from simbook.solvers.fast.constraints.base import Constraints, Response
from simbook.solvers.fast.problem import Point, Rows, unstack
from simbook.support import limits
from simbook.support.linalg import Cholesky
from simbook.support.matrices import Array, Data, dense, scale_rows

#: Conjugate gradients give up after this many steps. They get ten times as many if
#: there are too many features to fall back on a factorisation.
MAX_STEPS = 2000


class NewtonSystem:
    """The linearised optimality conditions at one point, factorised."""

    def __init__(self, rows: Rows, constraints: Constraints, point: Point) -> None:
        self.Z, self.point = rows.Z, point
        surplus, hinge, self.eta = unstack(point.primal, len(rows.costs))
        self.beta, self.room, self.slack = unstack(point.dual, len(rows.costs))
        self.shortfall = rows.targets - self.Z @ point.w
        self.D = 1 / (surplus / self.beta + hinge / self.room)
        self.phi = constraints.derivatives(point.v, self.eta)
        self.response = Response(self.phi, self.slack / self.eta)
        self.reduced: InFeatures | InRows
        if isinstance(self.phi.curvature, Implicit):
            self.reduced = InRows(self.Z, self.D, self.response, point)
        else:
            H = self.response.written_out()
            self.reduced = InFeatures(self.Z, self.D, H, point)

    def step(self, goals: Array) -> Point:
        """Return the step that takes the product of each pair to its goal."""
        G, point, m = self.phi.gradients, self.point, len(self.D)
        surplus, hinge, _ = unstack(point.primal, m)
        beta_goal, room_goal, eta_goal = unstack(goals, m)
        q = self.shortfall + beta_goal / self.beta - room_goal / self.room
        p = self.phi.values + eta_goal / self.eta
        s = self.phi.w - point.w + G @ self.response.E(p)

        dw, dv, dbeta = self.reduced.solve(q, s)
        deta = self.response.E(p + G.T @ dv)
        dsurplus = _partner_step(self.beta, dbeta, surplus, beta_goal)
        dhinge = _partner_step(self.room, -dbeta, hinge, room_goal)
        dslack = _partner_step(self.eta, deta, self.slack, eta_goal)
        dprimal = np.concatenate([dsurplus, dhinge, deta])
        return Point(dw, dprimal, dv, np.concatenate([dbeta, -dbeta, dslack]))


class InFeatures:
    """What is left of the system, factorised as a d x d matrix."""

    def __init__(self, Z: Data, D: Array, H: Array, point: Point) -> None:
        self.Z, self.D, self.H = Z, D, Cholesky(H)
        self.beta, self.v = point.dual[: len(D)], point.v
        weighted = scale_rows(Z, np.sqrt(D))
        self.normal = Cholesky(dense(weighted.T @ weighted) + self.H.inverse())

    def solve(self, q: Array, s: Array) -> tuple[Array, Array, Array]:
        """Return the steps in w, v and beta."""
        Z, D, H = self.Z, self.D, self.H
        dw = self.normal.solve((self.beta + D * q) @ Z - self.v + H.solve(s))
        return dw, H.solve(dw - s), D * (q - Z @ dw)


def _partner_step(x: Array, dx: Array, partner: Array, goal: Array) -> Array:
    """Solve ``(x + dx) * (partner + step) = goal`` for the step, to first order."""
    return (goal - partner * dx) / x - partner


class InRows:
    """What is left of the Newton system, as an equation for beta."""

    def __init__(self, Z: Data, D: Array, response: Response, point: Point) -> None:
        m, d = Z.shape
        self.Z, self.Z_transposed, self.D, self.H = Z, Z.T, D, response.H
        self.e = point.dual[:m] @ Z - point.v
        self.dbeta = np.zeros(m)  # each solve starts from the last
        self.allowed = np.sqrt(m) * min(0.1, point.primal @ point.dual)
        self.most_steps = MAX_STEPS * (1 if d <= limits.MAX_SIDE else 10)

        # The preconditioner is diag(root) (I + Y Y^T) diag(root).
        h = response.rough_diagonal()
        if isinstance(Z, np.ndarray):
            self.root = np.sqrt(1 / D + np.einsum("ik,ik,k->i", Z, Z, h))
        else:
            self.root = np.sqrt(1 / D + Z.power(2) @ h)
        plane = np.column_stack([point.v, response.phi.curvature.left])
        Y = Z @ self._root_of_H_on(plane) / self.root[:, None]
        self.axes, sizes, _ = np.linalg.svd(Y, full_matrices=False)
        self.shrinkage = 1 - 1 / (1 + np.minimum(sizes**2, 1e14))

    def _root_of_H_on(self, plane: Array) -> Array:
        """Return two columns R such that ``R @ R.T`` acts like H on the plane."""
        basis = np.linalg.qr(plane)[0]
        images = np.column_stack([self.H(x) for x in basis.T])
        values, axes = np.linalg.eigh(basis.T @ images)
        kept = values > 1e-14 * np.abs(values).max()
        return images @ (axes[:, kept] / np.sqrt(values[kept]))

    def times(self, x: Array) -> Array:
        """Multiply by the matrix of the system."""
        return x / self.D + self.Z @ self.H(self.Z_transposed @ x)

    def precondition(self, r: Array) -> Array:
        """Multiply by the inverse of the preconditioner."""
        r = r / self.root
        return (r - self.axes @ (self.shrinkage * (r @ self.axes))) / self.root

    def solve(self, q: Array, s: Array) -> tuple[Array, Array, Array]:
        """Return the steps in w, v and beta."""
        shape = len(q), len(q)
        self.dbeta, stalled = cg(
            LinearOperator(shape, self.times, dtype=float),
            q - self.Z @ (s + self.H(self.e)),
            self.dbeta,
            rtol=0,
            atol=self.allowed,
            maxiter=self.most_steps,
            M=LinearOperator(shape, self.precondition, dtype=float),
        )
        if stalled:
            raise np.linalg.LinAlgError("Conjugate gradients did not converge.")
        dv = self.e + self.Z_transposed @ self.dbeta
        return s + self.H(dv), dv, self.dbeta
