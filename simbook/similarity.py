"""The bilinear similarity score, and its empirical and true errors."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from simbook.norms import L1, L21, Frobenius, Norm, Trace, get_norm
from simbook.norms.splits import longest_row_of_best_split
from simbook.support import checks, limits
from simbook.support.formulas import formula
from simbook.support.linalg import largest_in_each_row, symmetric_outer
from simbook.support.matrices import Array, Data, Factored, Matrix, dense, squared_sums

# A mean this much smaller than the numbers averaged is rounding error.
_ROUNDING = 1e-13


class Distribution(Protocol):
    """A distribution that is known well enough to compute true errors."""

    @property
    def signed_mean(self) -> Array:
        """The expectation of y x."""

    def hinge_risk(self, coef: ArrayLike) -> float:
        """Return the expected hinge loss of ``f(x) = coef @ x``."""


@formula
def bilinear_score(A: Array, X: Array, X2: Array) -> Array:
    """The similarity of each row of X to each row of X2."""
    return X @ A @ X2.T


@formula
def hinge_loss(w: Array, X: Array, y: Array) -> float:
    """The mean hinge loss of f(x) = w @ x on a sample."""
    return float(np.maximum(0, 1 - y * (X @ w)).mean())


@formula
def empirical_error(A: Array, X: Array, y: Array, r: float) -> float:
    """Display (1)."""
    mu = y @ X / len(y)  # the signed mean
    votes = y * (X @ (A @ mu))  # the mean over j of y_i y_j K_A(x_i, x_j)
    return float(np.maximum(0, 1 - votes / r).mean())


@formula
def true_error(A: Array, rho: Distribution, r: float) -> float:
    """Display (3)."""
    return rho.hinge_risk(A @ rho.signed_mean / r)


def similarity_score(
    A: ArrayLike | Matrix, X: ArrayLike | Data, X2: ArrayLike | Data
) -> Array:
    r"""Return :math:`K_A(x, x') = x^\top A x'` for each row of ``X`` and of ``X2``.

    These are the scores that :book:`(1) <02a-formulation#equation-1>` averages.

    Parameters
    ----------
    A : array of shape (d, d)
        A symmetric matrix, in any form that :func:`learn_similarity` returns.
    X, X2 : arrays or sparse arrays of shapes (n, d) and (n2, d)
        The rows to compare. Over 250 million pairs are refused.

    Returns
    -------
    array of shape (n, n2)
        Entry (i, j) is the score of row i of ``X`` with row j of ``X2``.

    Examples
    --------
    >>> sb.similarity_score([[1, 0], [0, -1]], [[1, 2]], [[3, 1], [0, 1]])
    array([[ 1., -2.]])
    """
    first, second = checks.features_or_sparse(X), checks.features_or_sparse(X2, "X2")
    (n, d), (n2, d2) = first.shape, second.shape
    if d != d2:
        raise ValueError(f"X has {d} features and X2 has {d2}; they must agree.")
    matrix = checks.symmetric(A, d)
    cure = "Ask for a block of rows at a time."
    limits.check_returned(n * n2, f"The {n:,} x {n2:,} scores", cure)
    if isinstance(matrix, Factored):  # X @ A would be a dense n x d array
        P = matrix.factors
        return bilinear_score(matrix.core, dense(first @ P), dense(second @ P))
    return dense(bilinear_score(matrix, first, second))


def signed_mean(X: ArrayLike | Data, y: ArrayLike) -> Array:
    r"""Return :math:`\mu = \frac1m \sum_j y_j x_j`, a vector of length d.

    An entry that is only rounding error, below 1e-13 of its feature's root mean
    square, is returned as exactly zero. The loss sees A only through its product with
    this vector: :book:`Proposition 2.1 <02a-formulation#proposition-2-1>`.

    Parameters
    ----------
    X : array or sparse array of shape (m, d)
        One row for each example.
    y : array of shape (m,)
        Labels, each -1 or +1.

    Returns
    -------
    array of shape (d,)

    Examples
    --------
    >>> sb.signed_mean([[3, 1], [1, 1]], [1, -1])
    array([1., 0.])
    """
    rows, y = checks.sample_or_sparse(X, y)
    return rounded_signed_mean(rows, y)


def rounded_signed_mean(X: Data, y: Array) -> Array:
    """Return :func:`signed_mean` of checked rows, if their squares fit in a float."""
    limits.check_features(X.shape[1])
    mu = y @ X / len(y)
    typical = np.sqrt(squared_sums(X, axis=0) / len(y))
    if not np.isfinite(typical).all():
        raise ValueError("X is so large that its squares overflow. Rescale it.")
    if mu.any() and typical.max() < 1e-130:
        raise ValueError("X is so small that its squares underflow. Rescale it.")
    return np.where(np.abs(mu) > _ROUNDING * typical, mu, 0.0)


def similarity_error(
    A: ArrayLike | Matrix, X: ArrayLike | Data, y: ArrayLike, margin: float = 1.0
) -> float:
    r"""Return the empirical error (1) of the similarity :math:`K_A`.

    .. math::

        \mathcal E_{\mathbf z}(A) = \frac1m \sum_i
        \Bigl(1 - \frac1{mr} \sum_j y_i y_j K_A(x_i, x_j)\Bigr)_+

    The inner sum is :math:`y_i x_i^\top A \mu / r`, so no m x m array is needed. See
    :book:`(1) <02a-formulation#equation-1>`.

    Parameters
    ----------
    A : array of shape (d, d)
        A symmetric matrix, in any form that :func:`learn_similarity` returns.
    X : array or sparse array of shape (m, d)
        One row for each example.
    y : array of shape (m,)
        Labels, each -1 or +1.
    margin : float
        By how much a row should be more similar, on average, to its own class than to
        the other: the paper's r.

    Returns
    -------
    float
        0 if every row meets the margin, and 1 if A is zero. It is not an error rate.

    Examples
    --------
    >>> sb.similarity_error([[0.25]], [[3], [-1]], [1, -1])
    0.25
    """
    rows, y = checks.sample_or_sparse(X, y)
    rounded_signed_mean(rows, y)  # refuses features whose squares overflow or underflow
    matrix = checks.symmetric(A, rows.shape[1])
    r = checks.positive(margin, "margin")
    return empirical_error(matrix, rows, y, r)


def true_similarity_error(
    A: ArrayLike | Matrix, distribution: Distribution, margin: float = 1.0
) -> float:
    r"""Return the true error (3) of :math:`K_A` under a known distribution.

    .. math::

        \mathcal E(A) = \mathbb E_{(x, y)}
        \Bigl(1 - \frac1r \mathbb E_{(x', y')} \, y y' K_A(x, x')\Bigr)_+

    See :book:`(3) <02a-formulation#equation-3>`.

    Parameters
    ----------
    A : array of shape (d, d)
        A symmetric matrix, in any form that :func:`learn_similarity` returns.
    distribution : object
        One from ``simbook.datasets``, or any object with a vector ``signed_mean`` and a
        method ``hinge_risk(coef)``.
    margin : float
        By how much a row should be more similar, on average, to its own class than to
        the other: the paper's r.

    Returns
    -------
    float
        0 if every input meets the margin, and 1 if A is zero. It is not an error rate.

    Examples
    --------
    >>> distribution = sb.datasets.Finite([[3], [-1]], [1, -1], [0.75, 0.25])
    >>> sb.true_similarity_error([[0.2]], distribution)
    0.125
    """
    if not all(hasattr(distribution, name) for name in ("signed_mean", "hinge_risk")):
        raise ValueError(
            "distribution must have signed_mean and hinge_risk, as datasets.TwoBalls "
            "and datasets.Finite do. For a sample, use similarity_error."
        )
    matrix = checks.symmetric(A, len(distribution.signed_mean))
    return true_error(matrix, distribution, checks.positive(margin, "margin"))


def lambda_max(
    X: ArrayLike | Data, y: ArrayLike, *, norm: str | Norm, margin: float = 1.0
) -> float:
    r"""Return the least :math:`\lambda` at which A = 0 solves (2).

    Near zero the error is :math:`1 - \mu^\top A \mu / r`, so this is the largest
    :math:`\mu^\top A \mu / r` over symmetric matrices of norm 1:
    :book:`Proposition 8.6 <08-solving-it#proposition-8-6>`.

    Parameters
    ----------
    X : array or sparse array of shape (m, d)
        One row for each example.
    y : array of shape (m,)
        Labels, each -1 or +1.
    norm : str or Norm
        How the size of A is measured: "l1", "frobenius", "l21", "trace", or your own.
    margin : float
        By how much a row should be more similar, on average, to its own class than to
        the other: the paper's r.

    Returns
    -------
    float
        With ``lam`` at or above it, :func:`learn_similarity` learns nothing.

    Examples
    --------
    >>> sb.lambda_max([[2.0, 1.0]], [1], norm="l1")
    4.0
    """
    mu = signed_mean(X, y)
    margin = checks.positive(margin, "margin")
    return dual_of_pair(get_norm(norm, len(mu)), mu, mu) / margin


def dual_of_pair(norm: Norm, v: Array, u: Array) -> float:
    r"""Return ``norm.symmetric_dual`` of :math:`(vu^\top+uv^\top)/2`.

    For the four named norms no d x d matrix is formed.
    """
    v_size, u_size = float(np.abs(v).max()), float(np.abs(u).max())
    if v_size == 0 or u_size == 0:
        return 0.0
    v, u = v / v_size, u / u_size  # so that no square overflows
    if type(norm) is L1:
        found = float(largest_in_each_row(v, u).max())
    elif type(norm) is L21:
        found = longest_row_of_best_split(v, u)
    elif type(norm) in (Frobenius, Trace):  # rotate the two vectors into a plane
        found = norm.dual(symmetric_outer(*np.linalg.qr(np.column_stack([v, u]))[1].T))
    else:
        limits.check_reference(1, len(u))
        found = norm.symmetric_dual(symmetric_outer(v, u))
    return v_size * u_size * found
