"""Distributions on a bounded domain whose true risks can be computed exactly."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import beta, betainc

from simbook.domains import Ball, Box
from simbook.support import checks
from simbook.support.checks import Array, Seed

Labels = NDArray[np.int64]


@dataclass(frozen=True)
class TwoBalls:
    """Two equally likely classes, each spread uniformly over a ball.

    The balls are centred at plus and minus ``offset`` along the first axis, so the
    other features are noise. They overlap if ``radius`` exceeds ``offset``.
    A linear classifier's true risks have closed forms, to set beside a bound such as
    :book:`Theorem 2 <02b-main-results#theorem-2>`.

    Parameters
    ----------
    d : int
        The number of features.
    offset : float
        The distance of each centre from the origin.
    radius : float
        The radius of each ball.
    flip : float
        The chance that a label is flipped afterwards, at most 1/2.

    Examples
    --------
    >>> rho = sb.datasets.TwoBalls(d=1, offset=0.25, radius=0.5)
    >>> rho.error_rate([1.0]), rho.domain
    (0.25, Ball(radius=0.75))
    """

    d: int = 2
    offset: float = 0.5
    radius: float = 0.5
    flip: float = 0.0

    def __post_init__(self) -> None:
        checks.count(self.d, "d")
        checks.non_negative(self.offset, "offset")
        checks.positive(self.radius, "radius")
        if checks.non_negative(self.flip, "flip") > 0.5:
            raise ValueError(f"flip must lie between 0 and 0.5; got {self.flip!r}.")

    @property
    def domain(self) -> Ball:
        """The smallest centred ball that holds both classes."""
        return Ball(self.offset + self.radius)

    @property
    def signed_mean(self) -> Array:
        """The expectation of y x."""
        return (1 - 2 * self.flip) * self.offset * self._first_axis()

    @property
    def bayes_error(self) -> float:
        """The least error rate of any classifier, that of the first feature's sign."""
        return self.error_rate(self._first_axis())

    def sample(self, m: int, random_state: Seed = None) -> tuple[Array, Labels]:
        """Draw independent examples.

        Parameters
        ----------
        m : int
            The number of examples.
        random_state : int or numpy.random.Generator, optional
            The seed. With none, each call draws afresh.

        Returns
        -------
        X : array of shape (m, d)
        y : array of shape (m,)
            The labels, -1 or +1.
        """
        m, rng = checks.count(m, "m"), checks.generator(random_state)
        side = rng.choice([-1, 1], size=m)
        X = rng.standard_normal((m, self.d))
        lengths = self.radius * rng.random(m) ** (1 / self.d)
        X *= (lengths / np.linalg.norm(X, axis=1))[:, None]
        X[:, 0] += self.offset * side
        return X, np.where(rng.random(m) < self.flip, -side, side)

    def hinge_risk(self, coef: ArrayLike) -> float:
        """Return the expected hinge loss of ``f(x) = coef @ x``.

        Parameters
        ----------
        coef : array of shape (d,)
            The classifier's weight for each feature. There is no intercept.
        """
        centre, spread = self._margin_law(coef)
        if spread == 0:
            return 1.0
        kept = self._mean_shortfall((1 - centre) / spread)
        flipped = self._mean_shortfall((1 + centre) / spread)
        return spread * ((1 - self.flip) * kept + self.flip * flipped)

    def error_rate(self, coef: ArrayLike) -> float:
        """Return the chance that ``y * (coef @ x) <= 0``; a tie is an error.

        Parameters
        ----------
        coef : array of shape (d,)
            The classifier's weight for each feature. There is no intercept.
        """
        centre, spread = self._margin_law(coef)
        if spread == 0:
            return 1.0
        wrong = self._cdf(-centre / spread)
        return (1 - self.flip) * wrong + self.flip * (1 - wrong)

    def _first_axis(self) -> Array:
        return np.eye(1, self.d)[0]

    def _margin_law(self, coef: ArrayLike) -> tuple[float, float]:
        """Return c and s such that y f(x) = c + s T, before labels are flipped.

        T is one coordinate of a uniform point of the unit ball. Its density is
        proportional to (1 - t^2)^((d - 1) / 2) on [-1, 1].
        """
        coef = checks.vector(coef, self.d, "coef")
        return self.offset * float(coef[0]), self.radius * math.hypot(*coef)

    def _cdf(self, t: float) -> float:
        """Return the chance that T <= t. (1 + T) / 2 has a beta distribution."""
        a = (self.d + 1) / 2
        return float(betainc(a, a, np.clip((1 + t) / 2, 0, 1)))

    def _mean_shortfall(self, t: float) -> float:
        """Return E (t - T)_+, which is t P(T <= t) - E[T; T <= t]."""
        a = (self.d + 1) / 2
        partial_mean = -(max(0.0, 1 - t * t) ** a) / (2 * a * beta(0.5, a))
        return float(t * self._cdf(t) - partial_mean)


class Finite:
    """A distribution on finitely many examples.

    It turns any data set into a population whose true risks are known, to set beside
    a bound such as :book:`Theorem 2 <02b-main-results#theorem-2>`.

    Parameters
    ----------
    X : array of shape (n, d)
        The possible inputs. A row may appear twice, with either label.
    y : array of shape (n,)
        Their labels, each -1 or +1.
    weights : array of shape (n,), optional
        Their probabilities, which are equal unless given.

    Examples
    --------
    >>> rho = sb.datasets.Finite([[1], [1], [-2]], [1, -1, -1], [0.5, 0.25, 0.25])
    >>> rho.bayes_error
    0.25
    """

    def __init__(
        self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None
    ) -> None:
        X, y = checks.sample(X, y)
        if weights is None:
            weights = np.full(len(y), 1 / len(y))
        weights = checks.vector(weights, len(y), "weights")
        if weights.min() < 0 or abs(weights.sum() - 1) > 1e-9:
            raise ValueError(
                "weights must be probabilities, non-negative with sum 1; got least "
                f"{weights.min():g} and sum {weights.sum():.12g}. Divide by the sum."
            )
        self.X, self.y, self.weights = X.copy(), y.astype(np.int64), weights.copy()

    def __repr__(self) -> str:
        return f"Finite({len(self.y)} examples, {self.X.shape[1]} features)"

    @property
    def domain(self) -> Box:
        """The smallest box that holds every example."""
        return Box(self.X.min(axis=0), self.X.max(axis=0))

    @property
    def signed_mean(self) -> Array:
        """The expectation of y x."""
        return (self.weights * self.y) @ self.X

    @property
    def bayes_error(self) -> float:
        """The least error rate of any classifier, from each input's rarer label."""
        _, point = np.unique(self.X, axis=0, return_inverse=True)
        positive = np.bincount(point.ravel(), self.weights * (self.y > 0))
        negative = np.bincount(point.ravel(), self.weights * (self.y < 0))
        return float(np.minimum(positive, negative).sum())

    def sample(self, m: int, random_state: Seed = None) -> tuple[Array, Labels]:
        """Draw independent examples.

        Parameters
        ----------
        m : int
            The number of examples.
        random_state : int or numpy.random.Generator, optional
            The seed. With none, each call draws afresh.

        Returns
        -------
        X : array of shape (m, d)
        y : array of shape (m,)
            The labels, -1 or +1.
        """
        m, rng = checks.count(m, "m"), checks.generator(random_state)
        rows = rng.choice(len(self.y), size=m, p=self.weights)
        return self.X[rows], self.y[rows]

    def hinge_risk(self, coef: ArrayLike) -> float:
        """Return the expected hinge loss of ``f(x) = coef @ x``.

        Parameters
        ----------
        coef : array of shape (d,)
            The classifier's weight for each feature. There is no intercept.
        """
        return float(self.weights @ np.maximum(0, 1 - self._margins(coef)))

    def error_rate(self, coef: ArrayLike) -> float:
        """Return the chance that ``y * (coef @ x) <= 0``; a tie is an error.

        Parameters
        ----------
        coef : array of shape (d,)
            The classifier's weight for each feature. There is no intercept.
        """
        wrong = self._margins(coef) <= 0
        return min(1.0, float(self.weights @ wrong))  # the sum can round to above 1

    def _margins(self, coef: ArrayLike) -> Array:
        return self.y * (self.X @ checks.vector(coef, self.X.shape[1], "coef"))


def xor() -> Finite:
    """Return the four corners of a square, labelled by the product of their signs.

    No linear classifier does well on them: see
    :book:`XOR <10b-failures#xor-no-line-will-do>`.

    Returns
    -------
    Finite
        The four points (±1, ±1), equally likely.

    Examples
    --------
    >>> sb.datasets.xor().signed_mean
    array([0., 0.])
    """
    return Finite([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])
