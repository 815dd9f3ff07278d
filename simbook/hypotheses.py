r"""Classes of functions, for :func:`simbook.rademacher.average`.

Definition 1 asks one thing of a class: for a pattern of signs, the supremum

.. math::

    \sup_{f \in \mathcal F} \frac1m \sum_i \sigma_i f(x_i).

So a class of your own needs one method; see :class:`HypothesisClass`.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simbook.domains import row_norms
from simbook.support import checks
from simbook.support.checks import Array, Data
from simbook.support.formulas import formula
from simbook.support.progress import progress

__all__ = ["Finite", "Fitted", "HypothesisClass", "KernelBall", "LinearBall", "Stumps"]

Kernel = Callable[[Any, Any], ArrayLike]

_BLOCK_ENTRIES = 2**21  # held at one time
_GRAM_ROWS_CHECKED = 200


class HypothesisClass(Protocol):
    """Any object with the method :meth:`supremum`. It need not inherit from this.

    That is all that :book:`Definition 1 <02b-main-results#definition-1>` asks.

    Attributes
    ----------
    binary : bool, optional
        True says that every function takes only the values -1 and +1, which a bound on
        the zero-one loss needs.
    symmetric : bool, optional
        True says that the class holds the negative of each member. It halves the work.

    Examples
    --------
    >>> class Constants:  # always +1, or always -1
    ...     def supremum(self, signs, X):
    ...         return abs(signs.mean(axis=1))
    >>> sb.rademacher.average(Constants(), [[5.0], [7.0]], n_draws=None).value
    0.5
    """

    def supremum(self, signs: Array, X: Any) -> Array:
        """Return the largest ``mean(row * f(X))`` for each row of ``signs``.

        Parameters
        ----------
        signs : array of shape (n, m)
            A pattern of signs in each row. One number is returned for each.
        X : array of shape (m, d)
            The sample.
        """


@formula
def stump_supremum(signs: NDArray, x: Array) -> Array:
    """Try every threshold on the one feature x, for each row of signs."""
    order = np.argsort(x)
    below = signs.take(order, axis=1).cumsum(axis=1, dtype=np.int32)  # running sums
    total = below[:, -1]
    can_cut = np.diff(x[order], append=np.inf) > 0  # never between equal values
    below = below.compress(can_cut, axis=1)
    # A stump scores total - 2 * below, or its negative. The last cut is a constant.
    best = np.maximum(total - 2 * below.min(axis=1), 2 * below.max(axis=1) - total)
    return best / len(x)


@formula
def linear_supremum(signs: Array, X: Data, q: float, radius: float) -> Array:
    """The largest w @ U over a ball is the radius times the dual norm of U."""
    U = signs @ X / X.shape[0]  # one Rademacher sum for each row of signs
    return radius * row_norms(U, q)


@formula
def kernel_supremum(signs: Array, gram_times_signs: Array, radius: float) -> Array:
    """The radius times the root of sigma @ G @ sigma, over m, for a Gram matrix G."""
    squares = np.sum(signs * gram_times_signs, axis=1)
    return radius * np.sqrt(np.maximum(squares, 0)) / signs.shape[1]


class Finite:
    """A class that is a list of functions.

    :book:`Massart's lemma <a2-rademacher-tools#lemma-a-4>` bounds its average.

    Parameters
    ----------
    functions : list of functions
        Each takes a copy of the whole of ``X``, and returns one value for each row.

    Examples
    --------
    >>> H = sb.hypotheses.Finite([lambda X: X[:, 0], lambda X: -X[:, 0]])
    >>> sb.rademacher.average(H, [[1.0], [4.0]])
    Average(2 over all signs)
    """

    def __init__(self, functions: Iterable[Callable[[Any], ArrayLike]]) -> None:
        self.functions = list(functions) if isinstance(functions, Iterable) else []
        if not self.functions or not all(map(callable, self.functions)):
            raise ValueError(
                "functions must be a list of one or more functions, each of which "
                "takes X and returns one value for each row."
            )

    def supremum(self, signs: Array, X: Any) -> Array:
        """Try each function in turn.

        Parameters
        ----------
        signs : array of shape (n, m)
            A pattern of signs in each row. One number is returned for each.
        X : array of shape (m, d)
            The sample.
        """
        best = np.full(len(signs), -np.inf)
        for values in self._values(X):
            best = np.maximum(best, signs @ values / len(values))
        return best

    def _values(self, X: Any) -> Iterable[Array]:
        for k, function in enumerate(self.functions):
            values = function(X.copy())  # which the function may write to
            yield checks.vector(values, X.shape[0], f"functions[{k}](X)")

    def __repr__(self) -> str:
        return f"Finite({len(self.functions)} functions)"


@dataclass(frozen=True)
class Stumps:
    """Rules that say +1 on one side of a threshold on one feature, and -1 on the other.

    The two constant rules are among them. ``X`` must be dense. They are the running
    example for :book:`Theorem A.7 <a4-general-bound#theorem-a-7>`.

    Examples
    --------
    >>> sb.rademacher.average(sb.hypotheses.Stumps(), [[1], [2], [3]])
    Average(0.8333 over all signs)
    """

    binary = True
    symmetric = True

    def supremum(self, signs: Array, X: Any) -> Array:
        """Try every feature and every threshold.

        Parameters
        ----------
        signs : array of shape (n, m)
            A pattern of signs in each row. One number is returned for each.
        X : array of shape (m, d)
            The sample.
        """
        whole = np.asarray(signs, dtype=np.int32)  # for speed
        best = np.zeros(len(signs))
        for x in checks.finite_array(X, "X").T:
            best = np.maximum(best, stump_supremum(whole, x))
        return best


@dataclass(frozen=True)
class LinearBall:
    """The real functions ``w @ x`` whose weights lie in a ball.

    :book:`Proposition A.13 <a5-linear-classes#proposition-a-13>` bounds their average.
    ``X`` may be sparse.

    Parameters
    ----------
    p : float
        Which norm measures the weights: 1 or more, or ``np.inf``.
    radius : float
        The largest norm that the weights may have.

    Examples
    --------
    >>> sb.rademacher.average(sb.hypotheses.LinearBall(p=2), [[3.0, 4.0]])
    Average(5 over all signs)
    """

    p: float = 2
    radius: float = 1.0
    symmetric = True

    def __post_init__(self) -> None:
        if not (isinstance(self.p, Real) and self.p >= 1):
            raise ValueError(f"p must be at least 1, or np.inf; got {self.p!r}.")
        checks.positive(self.radius, "radius")

    def supremum(self, signs: Array, X: Any) -> Array:
        """Use Hölder's inequality, with 1/p + 1/q = 1.

        Parameters
        ----------
        signs : array of shape (n, m)
            A pattern of signs in each row. One number is returned for each.
        X : array of shape (m, d)
            The sample.
        """
        q = np.inf if self.p == 1 else 1 / (1 - 1 / self.p)
        return linear_supremum(signs, X, q, self.radius)


@dataclass(frozen=True)
class KernelBall:
    """The real functions that lie in a ball of the space of a kernel.

    :book:`Proposition A.14 <a5-linear-classes#proposition-a-14>` bounds their average.
    The Gram matrix is never held whole.

    Parameters
    ----------
    kernel : function
        ``kernel(X, other)`` returns the matrix of all pairs, as scikit-learn's
        ``rbf_kernel`` does. It must be symmetric and positive semidefinite, which is
        checked on the first 200 rows.
    radius : float
        The largest norm that a function may have.

    Examples
    --------
    >>> H = sb.hypotheses.KernelBall(lambda X, other: X @ other.T)
    >>> sb.rademacher.average(H, [[3.0, 4.0]])
    Average(5 over all signs)
    """

    kernel: Kernel
    radius: float = 1.0
    symmetric = True

    def __post_init__(self) -> None:
        if not callable(self.kernel):
            raise ValueError(
                "kernel must be a function of two arrays, such as "
                f"sklearn.metrics.pairwise.rbf_kernel; got {self.kernel!r}."
            )
        checks.positive(self.radius, "radius")

    def supremum(self, signs: Array, X: Any) -> Array:
        """Multiply the signs by the Gram matrix, a few of its columns at a time.

        Parameters
        ----------
        signs : array of shape (n, m)
            A pattern of signs in each row. One number is returned for each.
        X : array of shape (m, d)
            The sample.
        """
        m, first = X.shape[0], X[:_GRAM_ROWS_CHECKED]
        _check_semidefinite(self._gram(first, first))
        step = max(1, _BLOCK_ENTRIES // m)
        parts = [signs @ self._gram(X, X[i : i + step]) for i in range(0, m, step)]
        return kernel_supremum(signs, np.hstack(parts), self.radius)

    def _gram(self, X: Any, other: Any) -> Array:
        gram = checks.finite_array(self.kernel(X, other), "kernel(X, other)")
        shape = (X.shape[0], other.shape[0])
        if gram.shape != shape:
            raise ValueError(
                "kernel(X, other) must return one value for each pair of rows, here "
                f"an array of shape {shape}; got {gram.shape}."
            )
        return gram


@dataclass(frozen=True)
class Fitted:
    """All that a scikit-learn learner can return. This only estimates from below.

    The learner is fitted to each pattern of signs, as if they were labels. It may miss
    the supremum in :book:`Definition 1 <02b-main-results#definition-1>`, so the average
    can come out too small by any amount, and no bound accepts it.

    Parameters
    ----------
    estimator : scikit-learn estimator
        The learner, which is cloned for each fit. With no ``random_state`` it gets 0.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> H = sb.hypotheses.Fitted(DecisionTreeClassifier())
    >>> sb.rademacher.average(H, [[1], [2], [3]]).from_below
    True
    """

    estimator: Any
    from_below = True

    def __post_init__(self) -> None:
        # Ask the class: an unfitted StackingClassifier hides its predict.
        if not all(hasattr(type(self.estimator), name) for name in ("fit", "predict")):
            raise ValueError(
                "estimator must be a scikit-learn learner with fit and predict, such "
                f"as DecisionTreeClassifier(max_depth=2); got {self.estimator!r}."
            )

    def supremum(self, signs: Array, X: Any) -> Array:
        """Return what the learner scores, which is at most the supremum.

        Parameters
        ----------
        signs : array of shape (n, m)
            A pattern of signs in each row. One number is returned for each.
        X : array of shape (m, d)
            The sample.
        """
        return np.array([self._score(row, X) for row in progress(signs, "Fits")])

    def _score(self, signs: Array, X: Any) -> float:
        from sklearn.base import clone

        learner = clone(self.estimator)
        for name, value in learner.get_params().items():
            if name.endswith("random_state") and value is None:
                learner.set_params(**{name: 0})
        labels = signs.copy()
        if (labels == labels[0]).all():  # many learners refuse a single class
            labels[0] *= -1
        return float(np.mean(signs * np.ravel(learner.fit(X, labels).predict(X))))


def is_binary(hypotheses: HypothesisClass, X: Any) -> bool:
    """Say whether the class is known to take only the values -1 and +1 on ``X``."""
    if isinstance(hypotheses, Finite):
        return all((np.abs(values) == 1).all() for values in hypotheses._values(X))
    return bool(getattr(hypotheses, "binary", False))


def warn_if_all_agree(hypotheses: HypothesisClass, X: Any) -> None:
    """Warn of a list of functions that are really one, and so have an average of 0."""
    if isinstance(hypotheses, Finite) and len(hypotheses.functions) > 1:
        values = iter(hypotheses._values(X))
        first = next(values)
        if all(np.array_equal(first, other) for other in values):
            warnings.warn(
                "All the functions agree on these rows, so the average is 0. If they "
                "are lambdas made in a loop, each sees the loop's last value: bind it, "
                "as in lambda X, k=k: X[:, k].",
                stacklevel=3,
            )


def checked_suprema(hypotheses: Any, binary: bool) -> Callable[[Array, Any], Array]:
    """Return the method ``supremum`` of a class, with checks on what it returns."""
    if isinstance(hypotheses, type) or not hasattr(hypotheses, "supremum"):
        raise ValueError(
            "hypotheses must be an object with the method supremum(signs, X), such as "
            f"hypotheses.Stumps(); got {hypotheses!r}. Wrap a scikit-learn learner in "
            "hypotheses.Fitted, and a list of functions in hypotheses.Finite."
        )

    def supremum(signs: Array, X: Any) -> Array:
        n, m = signs.shape
        name = "supremum(signs, X), which has one value for each row of signs,"
        found = checks.vector(hypotheses.supremum(signs, X), n, name)
        if binary:
            _check_binary(found, m)
        return found

    return supremum


def check_opposites(
    supremum: Callable[[Array, Any], Array], X: Any, symmetric: bool
) -> None:
    """Try a few patterns with their negatives, to catch slips that shrink an average.

    A function that scores s on a pattern scores -s on its negative, so the two suprema
    add up to at least 0. For a symmetric class they are equal.
    """
    n = np.clip(_BLOCK_ENTRIES // (4 * max(X.shape)), 1, 8)  # fewer for a huge X
    patterns = np.random.default_rng(0).choice([-1.0, 1.0], size=(n, X.shape[0]))
    plus, minus = supremum(np.vstack([patterns, -patterns]), X).reshape(2, -1)
    slack = 1e-4 * np.abs([plus, minus]).max()  # a solver may have found the suprema
    if (plus + minus < -slack).any():
        raise ValueError(
            "supremum(signs, X) + supremum(-signs, X) is negative, which no class "
            "allows. Return the largest mean of signs * f(X) over the whole class."
        )
    if symmetric and (np.abs(plus - minus) > slack).any():
        raise ValueError(
            "The class says symmetric = True, but negating the signs changes its "
            "supremum. Remove that attribute."
        )


def _check_binary(suprema: Array, m: int) -> None:
    """A rule that disagrees with k of the m signs scores 1 - 2 k / m."""
    k = m * (1 - suprema) / 2
    if np.abs(k - np.clip(np.round(k), 0, m)).max() > 1e-7 * m:
        raise ValueError(
            "The class says binary = True, but no function with values -1 and +1 gives "
            "these suprema. Return the mean of signs * f(X), not the sum, and code the "
            "two classes as -1 and +1, not as 0 and 1."
        )


def _check_semidefinite(gram: Array) -> None:
    """Refuse a matrix that is no Gram matrix."""
    slack = 1e-6 * np.abs(gram).max() * len(gram)
    if np.abs(gram - gram.T).max() > slack or np.linalg.eigvalsh(gram)[0] < -slack:
        raise ValueError(
            "The kernel is not symmetric and positive semidefinite on these rows, so "
            "it defines no ball of functions. For a general similarity, take the "
            "similarities to fixed landmarks as features, and use LinearBall."
        )
