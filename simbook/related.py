"""The methods of the paper's Section 3, to compare with its own.

Labels are -1 and +1. Each method goes to a general solver, written as the paper
states it, so each has a limit on size. Chapter 3 explains them.
"""

from contextlib import suppress

import cvxpy as cp
import numpy as np
from numpy.typing import ArrayLike, NDArray

from simbook.similarity import signed_mean
from simbook.support import checks, limits
from simbook.support.checks import Array
from simbook.support.formulas import formula
from simbook.support.progress import clock

__all__ = [
    "goodness",
    "landmark_classifier",
    "learn_from_pairs",
    "learn_kernel",
    "learn_squared",
    "pairwise_error",
]

#: An array with an entry for each pair of examples then takes 200 MB.
MAX_ROWS = 5_000
#: The hinge terms of one problem, and the numbers in them. At these limits the
#: solver may take a minute.
MAX_TERMS = 100_000
MAX_COEFFICIENTS = 2_000_000
MAX_LANDMARK_SCORES = 500_000


@formula
def pair_loss(A: Array, b: float, X: Array, y: Array) -> float:
    """Display (12), with the threshold b."""
    losses = np.maximum(0, 1 - np.outer(y, y) * (X @ A @ X.T - b))
    return float(losses[~np.eye(len(y), dtype=bool)].mean())


@formula
def fit_pairs(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    """Minimise (12) plus a Frobenius penalty. By symmetry, i < j is enough."""
    i, j = np.triu_indices(len(y), k=1)
    A, b = cp.Variable((X.shape[1],) * 2, symmetric=True), cp.Variable()
    scores = cp.sum(cp.multiply(X[i] @ A, X[j]), axis=1)
    loss = cp.mean(cp.pos(1 - cp.multiply(y[i] * y[j], scores - b)))
    minimise(loss + lam * cp.norm(A, "fro"))
    return np.array(A.value), np.array(b.value).item()


@formula
def fit_kernel(grams: Array, y: Array, lam: float) -> Array:
    """Display (14), with lam times the sum of the weights as the penalty."""
    i, j = np.triu_indices(len(y), k=1)
    agreement = (y[i] * y[j] * grams[:, i, j]).T
    nu = cp.Variable(len(grams), nonneg=True)
    minimise(cp.mean(cp.pos(1 - agreement @ nu)) + lam * cp.sum(nu))
    return np.array(nu.value)


@formula
def vote_quality(
    K: Array, y: Array, reasonable: NDArray[np.bool_], gamma: float
) -> tuple[float, float]:
    """Definition 2: the least epsilon and the largest tau."""
    g = K[:, reasonable] @ y[reasonable] / reasonable.sum()
    return float(np.maximum(0, 1 - y * g / gamma).mean()), float(reasonable.mean())


@formula
def fit_landmarks(K: Array, y: Array, gamma: float) -> Array:
    """Display (13), where K[i, j] compares example i with landmark j."""
    alpha, loss = cp.Variable(K.shape[1]), cp.Variable(len(y), nonneg=True)
    covers_hinge = loss >= 1 - cp.multiply(y, K @ alpha)
    minimise(cp.mean(loss), covers_hinge, cp.norm1(alpha) <= 1 / gamma, solver=cp.HIGHS)
    return np.array(alpha.value)


@formula
def fit_squared(X: Array, y: Array, u: Array, eta: float) -> Array:
    """Stage one with the square of the Frobenius norm; u is the voters' signed mean."""
    A = cp.Variable((len(u), len(u)), symmetric=True)
    loss = cp.mean(cp.pos(1 - (y[:, None] * X) @ (A @ u)))
    minimise(loss + eta * cp.sum_squares(A))
    return np.array(A.value)


def pairwise_error(
    A: ArrayLike, X: ArrayLike, y: ArrayLike, threshold: float = 0.0
) -> float:
    """Return (12), the mean hinge loss of ``A`` over all pairs of distinct rows.

    See :book:`(12) <03-related-work#equation-12>`.

    Parameters
    ----------
    A : array of shape (d, d)
        A symmetric matrix, which scores two rows by ``x @ A @ x2``.
    X : array of shape (m, d)
        One row for each example, 5,000 at most.
    y : array of shape (m,)
        Labels, each -1 or +1.
    threshold : float
        A pair that scores above it is taken to share a class.

    Returns
    -------
    float

    Examples
    --------
    >>> sb.related.pairwise_error([[0.25]], [[2], [-1]], [1, -1])
    0.5
    """
    X, y = _pairs(X, y)
    b = checks.vector([threshold], 1, "threshold").item()
    return pair_loss(checks.symmetric(A, X.shape[1]), b, X, y)


def learn_from_pairs(X: ArrayLike, y: ArrayLike, *, lam: float) -> tuple[Array, float]:
    """Minimise (12) plus ``lam`` times the Frobenius norm; return A and the threshold.

    The loss is :book:`(12) <03-related-work#equation-12>`. The limit is 447 rows of
    up to 5 features, 270 rows of 10, or 93 rows of 30.

    Parameters
    ----------
    X : array of shape (m, d)
        One row for each example.
    y : array of shape (m,)
        Labels, each -1 or +1.
    lam : float
        The weight of the penalty: the larger, the smaller the matrix.

    Returns
    -------
    A : array of shape (d, d)
        A symmetric matrix, which scores two rows by ``x @ A @ x2``.
    threshold : float
        A pair that scores above it is taken to share a class.

    Examples
    --------
    >>> X, y = [[1.0], [1.0], [-1.0]], [1, 1, -1]
    >>> A, threshold = sb.related.learn_from_pairs(X, y, lam=0.1)
    >>> A.round(3), round(abs(threshold), 3)
    (array([[1.]]), 0.0)
    """
    X, y = _pairs(X, y)
    m, d = X.shape
    _check_size(m * (m - 1) // 2, d * (d + 1) // 2, "rows or features")
    c = _scale(X)
    A, b = fit_pairs(X / c, y, checks.positive(lam, "lam") / c / c)
    return A / c / c, b


def learn_kernel(grams: ArrayLike, y: ArrayLike, *, lam: float) -> Array:
    """Solve (14), and return a weight of 0 or more for each base kernel.

    See :book:`(14) <03-related-work#equation-14>`. Hand the weighted sum of the kernels
    to a classifier such as ``sklearn.svm.SVC(kernel="precomputed")``.

    Parameters
    ----------
    grams : array of shape (k, m, m)
        Each base kernel's values on all pairs of rows, for 447 rows at most.
    y : array of shape (m,)
        Labels, each -1 or +1.
    lam : float
        The penalty is ``lam`` times the sum of the weights.

    Returns
    -------
    array of shape (k,)

    Examples
    --------
    >>> import numpy as np
    >>> y = np.array([1, -1, 1])
    >>> grams = [np.ones((3, 3)), np.outer(y, y)]
    >>> sb.related.learn_kernel(grams, y, lam=0.1).round(3)
    array([0., 1.])
    """
    _check_size(np.size(y) * (np.size(y) - 1) // 2, 1, "rows")
    grams = checks.finite_array(grams, "grams")
    if grams.ndim != 3 or len(grams) == 0 or grams.shape[1] != grams.shape[2]:
        raise ValueError(
            "grams must be a list of m x m Gram matrices, one for each base kernel; "
            f"got shape {grams.shape}."
        )
    _, y = _pairs(grams[0], y)
    _check_size(len(y) * (len(y) - 1) // 2, len(grams), "rows or kernels")
    c = _scale(grams)
    return fit_kernel(grams / c, y, checks.positive(lam, "lam") / c) / c


def goodness(
    scores: ArrayLike,
    y: ArrayLike,
    *,
    gamma: float,
    reasonable: ArrayLike | None = None,
) -> tuple[float, float]:
    """Return the ε and τ of Definition 2, with the rows as the whole distribution.

    :book:`Definition 2 <03-related-work#definition-2>` calls a similarity good if a
    vote weighted by it predicts well. On a sample, the result is an estimate.

    Parameters
    ----------
    scores : array of shape (m, m)
        ``scores[i, j]`` is the similarity of rows i and j.
    y : array of shape (m,)
        Labels, each -1 or +1.
    gamma : float
        The margin by which the vote should favour the right class.
    reasonable : array of shape (m,), optional
        True for each row that votes. By default all do.

    Returns
    -------
    epsilon : float
        The mean hinge loss of the vote.
    tau : float
        The share of rows that vote.

    Examples
    --------
    >>> sb.related.goodness([[1, 0], [0, 1]], [1, -1], gamma=1.0)
    (0.5, 1.0)
    """
    scores, y = checks.sample(scores, y)
    if scores.shape[1] != len(y):
        raise ValueError(
            f"scores must compare each row with each, and so have shape ({len(y)}, "
            f"{len(y)}); got {scores.shape}."
        )
    voters = np.full(len(y), True) if reasonable is None else np.asarray(reasonable)
    if voters.dtype != bool or voters.shape != y.shape or not voters.any():
        raise ValueError(
            f"reasonable must hold True or False for each of the {len(y)} rows, with "
            "at least one True."
        )
    return vote_quality(scores, y, voters, checks.positive(gamma, "gamma"))


def landmark_classifier(scores: ArrayLike, y: ArrayLike, *, gamma: float) -> Array:
    """Solve (13), and return a weight for each landmark.

    See :book:`(13) <03-related-work#equation-13>`. For new examples, the sign of
    ``new_scores @ weights`` predicts.

    Parameters
    ----------
    scores : array of shape (m, k)
        The similarity of each example to each landmark: 500,000 entries at most.
    y : array of shape (m,)
        Labels, each -1 or +1.
    gamma : float
        The margin. The absolute sum of the weights is at most ``1 / gamma``.

    Returns
    -------
    array of shape (k,)

    Examples
    --------
    >>> scores = [[1.0, 0.5], [-1.0, 0.5]]
    >>> sb.related.landmark_classifier(scores, [1, -1], gamma=2.0).round(3)
    array([0.5, 0. ])
    """
    scores, y = checks.sample(scores, y)
    if scores.size > MAX_LANDMARK_SCORES:
        raise ValueError(
            f"There are {scores.size:,} scores, and the limit is "
            f"{MAX_LANDMARK_SCORES:,}. Use fewer landmarks or examples."
        )
    c = _scale(scores)
    alpha = fit_landmarks(scores / c, y, checks.positive(gamma, "gamma") / c)
    return alpha / c + 0.0  # not -0.0


def learn_squared(
    X: ArrayLike, y: ArrayLike, *, eta: float, voters_mean: ArrayLike | None = None
) -> Array:
    """Minimise (1), at margin 1, plus ``eta`` times the squared Frobenius norm.

    :book:`Chapter 3 <03-related-work>` compares it with the paper's method.

    Parameters
    ----------
    X : array of shape (m, d)
        One row for each example: at most 500 features, and two million entries.
    y : array of shape (m,)
        Labels, each -1 or +1.
    eta : float
        The weight of the penalty: the larger, the smaller the matrix.
    voters_mean : array of shape (d,), optional
        The mean of label times row over the examples that vote, by default all.

    Returns
    -------
    array of shape (d, d)
        The learnt matrix, which is symmetric.

    Examples
    --------
    >>> sb.related.learn_squared([[1.0]], [1], eta=1.0).round(3)
    array([[0.5]])
    """
    X, y = checks.sample(X, y)
    _check_size(len(y), X.shape[1], "rows or features")
    limits.check_reference(*X.shape)
    u = signed_mean(X, y) if voters_mean is None else voters_mean
    u = checks.vector(u, X.shape[1], "voters_mean")
    c = _scale(X)
    eta = checks.positive(eta, "eta") / c / c / c / c
    return fit_squared(X / c, y, u / c, eta) / c / c


def minimise(
    objective: cp.Expression, *constraints: cp.Constraint, solver: str = cp.CLARABEL
) -> None:
    """Solve a problem, which leaves the answer in its variables."""
    problem = cp.Problem(cp.Minimize(objective), list(constraints))
    with clock("Solving"), suppress(cp.SolverError):
        problem.solve(solver)
    if problem.status != cp.OPTIMAL:
        raise ValueError(
            f"The solver found no optimum (status: {problem.status}). Put the features "
            "or the scores on a scale near 1."
        )


def _scale(values: Array) -> float:
    """The unit to solve in. The solvers take very small numbers for zero."""
    return float(np.abs(values).max()) or 1.0


def _pairs(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X, y = checks.sample(X, y)
    if not 2 <= len(y) <= MAX_ROWS:
        raise ValueError(
            f"A method on pairs takes 2 to {MAX_ROWS:,} rows; got {len(y):,}. With "
            "more, use a random subset."
        )
    return X, y


def _check_size(terms: int, unknowns: int, what: str) -> None:
    if terms > MAX_TERMS or terms * unknowns > MAX_COEFFICIENTS:
        raise ValueError(
            f"This problem has {terms:,} hinge terms in {unknowns:,} unknowns. The "
            f"limits are {MAX_TERMS:,} terms, and {MAX_COEFFICIENTS:,} for the product "
            f"of the two numbers. Use fewer {what}."
        )
