r"""Share the entries of a symmetric matrix out between its rows.

Over symmetric matrices, the dual of the (2,1) norm of :math:`S` is the least longest
row of any :math:`B` with :math:`B+B^\top=2S`. The best split has the form
:math:`B_{kl}=2S_{kl}\,\eta_l/(\eta_k+\eta_l)`, for some weights :math:`\eta>0`.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from simbook.norms.implicit import GRID_ERROR, Grid, Implicit, factorise
from simbook.support.checks import Array, Mask
from simbook.support.linalg import (
    plus_diagonal,
    step_length,
    symmetric_outer,
)
from simbook.support.matrices import triangle

#: Past this many features, the split of a pair of vectors is not written out.
MOST_WRITTEN = 400


class Split:
    """The split of ``S`` by the weights ``eta``, and its squared rows, ``squares``."""

    def __init__(self, S: Array, eta: Array) -> None:
        self.totals = eta[:, None] + eta
        self.shares = eta / self.totals
        self.B = 2 * S * self.shares
        self.squares = np.vecdot(self.B, self.B)

    def coupling(self) -> Array:
        """Return the derivative of ``-squares / 2`` by ``eta``; it is semidefinite."""
        scaled = self.B / self.totals
        return plus_diagonal(-scaled * self.B.T, np.vecdot(scaled, self.B))


class ImplicitSplit:
    r"""The same for :math:`2S=vu^\top+uv^\top`, in linear time; it errs upwards."""

    def __init__(self, v: Array, u: Array, eta: Array) -> None:
        self.eta, self.grid = eta, Grid(eta)
        # 4 S^2, entry by entry, is the sum of three outer products.
        balance = math.sqrt(np.linalg.norm(v) / np.linalg.norm(u)) if v.any() else 1.0
        v, u = v / balance, u * balance
        self.terms = [v * v, math.sqrt(2) * v * u, u * u]
        entries = self.grid.matrix(squared_share, self.terms, self.terms[::-1])
        self.squares = (1 + GRID_ERROR) * np.maximum(0, entries @ np.ones(len(u)))

    def coupling(self) -> Implicit:
        """Return the derivative of ``-squares / 2`` by ``eta``; it is semidefinite."""
        terms = [term / np.sqrt(self.eta) for term in self.terms]
        M = self.grid.matrix(lambda t: -(closeness(t) ** 3), terms, terms[::-1])
        # Scaling eta changes no share, so the matrix sends eta to zero.
        return replace(M, diagonal=-(M @ self.eta) / self.eta)


def squared_share(t: Array) -> Array:
    r"""Return :math:`\eta_l^2/(\eta_k+\eta_l)^2`, at :math:`t=\ln(\eta_k/\eta_l)`."""
    return expit(-t) ** 2


def closeness(t: Array) -> Array:
    r"""Return :math:`\sqrt{\eta_k\eta_l}/(\eta_k+\eta_l)`, at the same :math:`t`."""
    return 0.5 / np.cosh(t / 2)


def split_pair(v: Array, u: Array, eta: Array) -> Split | ImplicitSplit:
    """Split ``symmetric_outer(v, u)``."""
    if len(u) > MOST_WRITTEN and u.any():
        return ImplicitSplit(v, u, eta)
    return Split(symmetric_outer(v, u), eta)


def squares_against(v: Array, u: Array, others: Mask) -> Array:
    r"""Return each :math:`\sum_l(v_ku_l+u_kv_l)^2`, over the features ``others``.

    This is the squared length of a row that bears the whole of those entries.
    """
    R = triangle(np.column_stack([u[others], v[others]]))
    return sum(((a * v + b * u) ** 2 for a, b in R), np.zeros(len(u)))


def peel(v: Array, u: Array, level: float, keep: Mask | None = None) -> Mask:
    """Return the features that still have to share, if no row may exceed ``level``.

    A feature whose whole row is short enough can bear it alone, and leaves. That
    lightens the rows of the others, so we repeat. Those in ``keep`` never leave.
    """
    keep = np.zeros(len(u), dtype=bool) if keep is None else keep
    places = np.arange(len(u))
    for _ in range(50):
        everyone = np.ones(len(places), dtype=bool)
        stays = keep[places] | (
            squares_against(v[places], u[places], everyone) > level**2
        )
        places = places[stays]
        if stays.all() or keep[places].all():
            break
    core = np.zeros(len(u), dtype=bool)
    core[places] = True
    return core


def least_longest_row(
    split_by: Callable[[Array], Split | ImplicitSplit], d: int
) -> float:
    r"""Minimise the longest row of ``split_by(eta)`` over ``eta``, of length ``d``.

    For any :math:`\eta>0` that sums to 1, the largest squared row bounds the squared
    answer from above, and the :math:`\eta`-weighted mean of the squared rows bounds it
    from below. They meet when every row has the same ``level`` or else has
    :math:`\eta_k=0`. We get there by Newton's method on ``squares + slack = level`` and
    ``eta * slack = goal``, with a goal that falls to zero.
    """
    eta = np.full(d, 1 / d)
    upper, fraction = split_by(eta).squares.max(), 0.1
    slack = np.full(d, upper)
    for _ in range(100):
        split = split_by(eta)
        upper = min(upper, split.squares.max())
        gap = upper - eta @ split.squares
        if gap <= 1e-11 * upper:
            break
        pull = fraction * max(gap, eta @ slack) / (d * eta)  # goal / eta
        system = factorise(split.coupling() * 2, slack / eta)
        rise = system.solve(split.squares - upper + pull)
        fall = system.solve(np.ones(d))
        deta = rise - fall * rise.sum() / fall.sum()  # the level that keeps the sum 1
        dslack = pull - slack - slack / eta * deta
        eta_length, slack_length = step_length(eta, deta), step_length(slack, dslack)
        eta, slack = eta + eta_length * deta, slack + slack_length * dslack
        fraction = max(0.02, (1 - min(eta_length, slack_length)) / 2)
    return math.sqrt(upper)


def longest_row_of_best_split(v: Array, u: Array) -> float:
    """Return the symmetric dual of the (2,1) norm; any error is upwards."""
    level = lower_level(v, u)
    core = peel(v, u, level)
    if not core.any():
        return level
    split_by = partial(split_pair, v[core], u[core])
    return max(level, least_longest_row(split_by, int(core.sum())))


def lower_level(v: Array, u: Array) -> float:
    r"""Bound the longest row of every split from below.

    On any :math:`n` features the squared rows add up to at least
    :math:`\lVert S\rVert_F^2` there. We try the :math:`n` largest, for every :math:`n`.
    """
    order = np.argsort(-(v**2 / (v @ v) + u**2 / (u @ u)))
    v, u = v[order], u[order]
    squares = (np.cumsum(v * v) * np.cumsum(u * u) + np.cumsum(v * u) ** 2) / 2
    return math.sqrt((squares / np.arange(1, len(u) + 1)).max())
