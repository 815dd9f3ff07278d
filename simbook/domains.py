"""Sets that hold every possible input, known before any data are seen.

The theorems take suprema over the input space. A maximum over the sample is no
substitute, so every bound asks for a domain and refuses data that fall outside it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from simbook.support import checks
from simbook.support.matrices import (
    Array,
    Data,
    column_ranges,
    dense,
    squared_sums,
    unit,
)

# Rows scaled to unit length can come out a few rounding errors too long.
_ROUNDING = 1e-12
# A row that is out by less than this share was probably stored as float32.
_SINGLE_ROUNDING = 1e-4
_CURE = (
    "Declare a domain that holds every possible input, or clip the data to it by a "
    "rule fixed beforehand."
)


class Domain(ABC):
    """A bounded set of inputs."""

    def largest_norm(
        self, d: int, p: float = 2, weights: ArrayLike | None = None
    ) -> float:
        """Return the supremum of the p-norm of ``weights * x`` over the domain.

        Parameters
        ----------
        d : int
            The number of features.
        p : float
            Which norm to take: 1 or more, or ``np.inf``.
        weights : array of shape (d,), optional
            A factor for each feature. They are all 1 unless given.
        """
        d = checks.count(d, "d")
        if not p >= 1:
            raise ValueError(f"p must be at least 1, or np.inf; got {p!r}.")
        if weights is None:
            weights = np.ones(d)
        return float(
            self._largest_norm(p, np.abs(checks.vector(weights, d, "weights")))
        )

    @abstractmethod
    def _largest_norm(self, p: float, weights: Array) -> Array: ...

    @abstractmethod
    def farthest(self, directions: Array) -> Array:
        """Return the point of the domain that lies farthest along each direction.

        Parameters
        ----------
        directions : array of shape (d,) or (n, d)
            One direction, or one in each row. The result has the same shape.
        """

    @abstractmethod
    def check(self, X: ArrayLike | Data) -> None:
        """Raise a ValueError if a row of ``X`` lies outside the domain."""


@dataclass(frozen=True)
class Ball(Domain):
    """All inputs whose Euclidean length is at most a radius.

    The paper's bounds take a supremum over such a domain, as in
    :book:`(4) <02b-main-results#equation-4>`. Choose it before you see the data.

    Parameters
    ----------
    radius : float
        The greatest length that any row, seen or unseen, can have.

    Examples
    --------
    >>> sb.Ball(2.0).largest_norm(d=9, p=1)
    6.0
    """

    radius: float = 1.0

    def __post_init__(self) -> None:
        checks.positive(self.radius, "radius")

    def _largest_norm(self, p: float, weights: Array) -> Array:
        # For p >= 2 the best x lies along an axis; below 2, Hölder's inequality
        # with exponents 2 / p and 2 / (2 - p) is tight.
        q = np.inf if p >= 2 else 2 * p / (2 - p)
        return self.radius * row_norms(weights, q)

    def farthest(self, directions: Array) -> Array:
        return self.radius * unit(directions)

    def check(self, X: ArrayLike | Data) -> None:
        """Raise a ValueError if a row is longer than the radius.

        Parameters
        ----------
        X : array or sparse matrix of shape (m, d)
            The rows to check.
        """
        longest = np.sqrt(squared_sums(checks.features_or_sparse(X), axis=1).max())
        if longest > self.radius * (1 + _ROUNDING):
            wider, cure = self.radius * (1 + _SINGLE_ROUNDING), _CURE
            if longest <= wider:
                cure = f"That looks like float32 rounding: use Ball({wider:.12g})."
            raise ValueError(
                f"The data fall outside the domain: a row has length {longest:.12g}, "
                f"but the ball has radius {self.radius:.12g}. {cure}"
            )


@dataclass(frozen=True, init=False)
class Box(Domain):
    """All inputs that lie between two limits in every feature.

    The paper's bounds take a supremum over such a domain, as in
    :book:`(4) <02b-main-results#equation-4>`. Choose it before you see the data.

    Parameters
    ----------
    low, high : float or array of shape (d,)
        The least and the greatest value that any row, seen or unseen, can have. Give
        one number for all features, or one for each.

    Examples
    --------
    >>> sb.Box([-3, 0], [1, 4]).largest_norm(d=2, p=2)
    5.0
    """

    low: float | tuple[float, ...]
    high: float | tuple[float, ...]

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        low, high = checks.finite_array(low, "low"), checks.finite_array(high, "high")
        both_sequences = low.ndim == high.ndim == 1
        if max(low.ndim, high.ndim) > 1 or (both_sequences and len(low) != len(high)):
            raise ValueError(
                "low and high must be numbers, or sequences of the same length; got "
                f"shapes {low.shape} and {high.shape}."
            )
        if (low > high).any():
            raise ValueError("low exceeds high. Give the limits as Box(low, high).")
        for name, limit in (("low", low), ("high", high)):
            stored = tuple(limit.tolist()) if limit.ndim else float(limit)
            object.__setattr__(self, name, stored)

    def _limits(self, d: int) -> tuple[Array, Array]:
        low, high = np.broadcast_arrays(self.low, self.high)
        if low.ndim == 1 and len(low) != d:
            raise ValueError(
                f"The box has limits for {len(low)} features, but there are {d}. "
                "Give one limit for each feature, or a single number for all."
            )
        return np.broadcast_to(low, d), np.broadcast_to(high, d)

    def _largest_norm(self, p: float, weights: Array) -> Array:
        low, high = self._limits(len(weights))
        far_corner = np.maximum(np.abs(low), np.abs(high))
        return row_norms(weights * far_corner, p)

    def farthest(self, directions: Array) -> Array:
        low, high = self._limits(directions.shape[-1])
        return np.where(directions > 0, high, low)

    def check(self, X: ArrayLike | Data) -> None:
        """Raise a ValueError if an entry is beyond its feature's limits.

        Parameters
        ----------
        X : array or sparse matrix of shape (m, d)
            The rows to check.
        """
        rows = checks.features_or_sparse(X)
        low, high = self._limits(rows.shape[1])
        slack = _ROUNDING * np.maximum(np.abs(low), np.abs(high))
        least, most = column_ranges(rows)
        too_low = least < low - slack
        outside = too_low | (most > high + slack)
        if outside.any():
            k = outside.argmax()
            raise ValueError(
                f"The data fall outside the domain: feature {k} takes the value "
                f"{(least if too_low[k] else most)[k]:.12g}, beyond "
                f"[{low[k]:.12g}, {high[k]:.12g}]. {_CURE}"
            )


@dataclass(frozen=True)
class WithConstant(Domain):
    """A domain with one more feature, always 1, which plays the intercept."""

    inner: Domain

    def __str__(self) -> str:
        return f"{self.inner} with a constant feature"

    def _largest_norm(self, p: float, weights: Array) -> Array:
        rest = self.inner.largest_norm(len(weights) - 1, p, weights[:-1])
        return row_norms(np.array([rest, weights[-1]]), p)

    def farthest(self, directions: Array) -> Array:
        rest = self.inner.farthest(directions[..., :-1])
        return np.insert(rest, rest.shape[-1], 1.0, axis=-1)

    def check(self, X: ArrayLike | Data) -> None:
        """Raise a ValueError unless each row is a point of ``inner`` and then a 1."""
        rows = checks.features_or_sparse(X)
        if (dense(rows[:, -1:]) != 1).any():
            raise ValueError("The last feature must be the constant 1.")
        self.inner.check(rows[:, :-1])


@dataclass(frozen=True)
class FewOnes(Domain):
    """All inputs whose entries lie in [0, 1] and add up to at most ``ones``."""

    ones: int

    def _largest_norm(self, p: float, weights: Array) -> Array:
        return row_norms(np.sort(weights)[-self.ones :], p)

    def farthest(self, directions: Array) -> Array:
        ranks = np.argsort(np.argsort(-directions))
        return ((ranks < self.ones) & (directions > 0)).astype(float)

    def check(self, X: ArrayLike | Data) -> None:
        """Raise a ValueError if a row of ``X`` lies outside the domain."""
        Box(0, 1).check(X)
        total = checks.features_or_sparse(X).sum(axis=1).max()
        if total > self.ones:
            raise ValueError(
                f"The data fall outside the domain: a row adds up to {total:g}, and "
                f"at most {self.ones} is allowed. {_CURE}"
            )


def as_domain(domain: object) -> Domain:
    """Return ``domain`` if it is one, and otherwise say how to make one."""
    if not isinstance(domain, Domain):
        raise ValueError(
            f"domain must be Ball(radius) or Box(low, high); got {domain!r}. A bound "
            "needs a set that holds every possible input, known before the data."
        )
    return domain


def row_norms(rows: Array, p: float) -> Array:
    """Return the p-norm of a vector or of each row, with no overflow at large p."""
    top = np.abs(rows).max(axis=-1, keepdims=True)
    return top[..., 0] * np.linalg.norm(rows / np.where(top > 0, top, 1), p, axis=-1)
