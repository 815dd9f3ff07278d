r"""Rademacher averages: Definition 1 for any class, and the paper's (4).

:func:`average` takes a class from :mod:`simbook.hypotheses`, or one of your own.
The paper's theorems need the average (4), an expectation over samples and signs:

.. math::

    \mathcal R_m = \mathbb E_{\mathbf z, \sigma} \sup_{x \in \mathcal X}
    \Bigl\lVert \frac1m \sum_i \sigma_i y_i x_i x^\top \Bigr\rVert_\ast

:func:`upper_bound` and :func:`massart_bound` bound it. :func:`exact` and
:func:`estimate` give the *empirical* average, over the signs alone, which
estimates (4) and is no bound on it. They take no labels, because
:math:`\sigma_i y_i` is a fair sign whatever :math:`y_i` is. ``X`` may be sparse.
"""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simbook.domains import Domain, as_domain
from simbook.hypotheses import (
    HypothesisClass,
    check_opposites,
    checked_suprema,
    is_binary,
    warn_if_all_agree,
)
from simbook.norms import L1, L21, Norm, checked_bound, errs_upwards, get_norm
from simbook.support import checks
from simbook.support.checks import Array, Data, Seed
from simbook.support.formulas import formula
from simbook.support.progress import progress

__all__ = [
    "Average",
    "Estimate",
    "average",
    "estimate",
    "exact",
    "massart_bound",
    "upper_bound",
]

Supremum = Callable[[Array, Any], Array]

MAX_LISTED_ROWS = 24
#: Patterns times columns: a few minutes for a linear class.
MAX_LISTED_WORK = 2**35
_BATCH_ENTRIES = 2**20  # signs, or entries of their sums, held at one time


class NotABound(float):
    """A number that only estimates an average, marked so that bounds can refuse it."""


@dataclass(frozen=True)
class Estimate:
    """A mean over random signs, as :func:`estimate` returns it.

    It estimates :book:`(4) <02b-main-results#equation-4>`, and no bound accepts it.

    Attributes
    ----------
    value : float
        The mean over the draws.
    stderr : float
        Its standard error.

    Examples
    --------
    >>> found = sb.rademacher.estimate([[1.0]], norm="l1", domain=sb.Ball())
    >>> found.value, found.stderr
    (1.0, 0.0)
    """

    value: float
    stderr: float


@dataclass(frozen=True, repr=False)
class Average(Estimate):
    """What :func:`average` found. Pass it whole to a bound.

    :book:`Proposition A.12 <a4-general-bound#proposition-a-12>` pays for its draws.

    Attributes
    ----------
    value : float
        The empirical Rademacher average.
    stderr : float
        Its standard error, which is 0 if every pattern of signs was tried.
    m : int
        The number of rows.
    n_draws : int or None
        The number of random patterns, or None if every pattern was tried.
    binary : bool
        Whether the class takes only the values -1 and +1.
    from_below : bool
        Whether the supremum was only attempted, so that no bound follows.

    Examples
    --------
    >>> found = sb.rademacher.average(sb.hypotheses.Stumps(), [[1], [2]])
    >>> found.value, found.m, found.binary
    (1.0, 2, True)
    """

    m: int
    n_draws: int | None
    binary: bool
    from_below: bool

    def __repr__(self) -> str:
        how = "over all signs"
        if self.n_draws:
            how = f"± {self.stderr:.2g}, from {self.n_draws:,} draws"
        warning = "; an estimate from below, not for bounds" if self.from_below else ""
        return f"Average({self.value:.4g} {how}{warning})"


@formula
def mean_over_signs(supremum: Supremum, X: Data, symmetric: bool) -> float:
    """Definition 1 on one sample: the mean of the supremum over all patterns."""
    m, d = X.shape
    total, count = 0.0, 0
    # If the class holds -f with each f, flipping all the signs changes nothing,
    # and the last sign can stay fixed.
    for signs in every_pattern(m, d, fix_last=symmetric):  # a batch, one in each row
        total += supremum(signs, X).sum()
        count += len(signs)
    return float(total / count)


@formula
def dual_norm_supremum(signs: Array, X: Data, norm: Norm, domain: Domain) -> Array:
    """The supremum inside (4), for each row of signs."""
    m, d = X.shape
    U = signs @ X / m  # one Rademacher sum for each row of signs

    def norm_of_sum(p: float, weights: ArrayLike = 1.0) -> Array:
        return np.linalg.norm(U * np.asarray(weights), p, axis=1)

    norm_of_input = partial(domain.largest_norm, d)  # the largest p-norm of any x
    return np.asarray(norm.outer_dual(norm_of_sum, norm_of_input))


@formula
def largest_outer_dual(norm: Norm, domain: Domain, d: int) -> float:
    """X_*: the largest dual norm of an outer product of two inputs."""
    norm_of_input = partial(domain.largest_norm, d)  # the largest p-norm of any x
    return float(norm.outer_dual(norm_of_input, norm_of_input))


@formula
def massart(x_star: float, m: int, d: int) -> float:
    """Massart's lemma, for the d features and their negatives."""
    return x_star * math.sqrt(2 * math.log(2 * d) / m)


def average(
    hypotheses: HypothesisClass,
    X: ArrayLike | Data,
    *,
    n_draws: int | None = 1000,
    random_state: Seed = None,
) -> Average:
    """Measure how well a class of functions can fit random signs on given rows.

    This is the empirical Rademacher average:
    :book:`Definition 1 <02b-main-results#definition-1>`, over the signs alone.

    Parameters
    ----------
    hypotheses : HypothesisClass
        A class from :mod:`simbook.hypotheses`, or one of your own.
    X : array or sparse matrix of shape (m, d)
        The rows.
    n_draws : int or None
        The number of random patterns; each is tried with its negative. None tries them
        all, within the limits of :func:`exact`. So does a number, for up to 12 rows, if
        listing them is no more work than drawing.
    random_state : int, Generator or None
        The seed for the random signs.

    Returns
    -------
    Average
        Its standard error covers only the draw of the signs.

    Examples
    --------
    >>> sb.rademacher.average(sb.hypotheses.Stumps(), [[1], [2], [3]], n_draws=None)
    Average(0.8333 over all signs)
    """
    X, rng = checks.features_or_sparse(X), checks.generator(random_state)
    m, d = X.shape
    binary = is_binary(hypotheses, X)
    supremum = checked_suprema(hypotheses, binary)
    warn_if_all_agree(hypotheses, X)
    symmetric = bool(getattr(hypotheses, "symmetric", False))
    from_below = bool(getattr(hypotheses, "from_below", False))
    if n_draws is not None:
        n_draws = checks.count(n_draws, "n_draws", least=2)
    else:
        check_listable(m, d, "Give n_draws a number.")
    if not from_below:
        check_opposites(supremum, X, symmetric)

    def paired(signs: Array, X: Data) -> Array:
        return (supremum(signs, X) + supremum(-signs, X)) / 2

    if n_draws is None or m <= min(math.log2(2 * n_draws), 12):
        found, n_draws = Estimate(mean_over_signs(supremum, X, symmetric), 0.0), None
    else:
        batches = random_patterns(n_draws, m, d, rng)
        found = _monte_carlo(
            supremum if symmetric or from_below else paired, X, batches
        )
    value = max(found.value, 0.0)  # rounding aside, no average is negative
    if n_draws or from_below:
        value = NotABound(value)
    return Average(value, found.stderr, m, n_draws, binary, from_below)


def x_star(*, norm: str | Norm, domain: Domain, d: int) -> float:
    r"""Return the largest score that a matrix of norm 1 can give to two inputs.

    This is :math:`X_\ast = \sup_{x, x'} \lVert x' x^\top \rVert_\ast`, the scale of the
    data in :book:`Theorem 1 <02b-main-results#theorem-1>`.

    Parameters
    ----------
    norm : str or Norm
        The matrix norm of the penalty: "l1", "frobenius", "l21", "trace", or your own.
    domain : Ball or Box
        A set that holds every possible input, known before the data.
    d : int
        The number of features, counting the constant if there is one.

    Returns
    -------
    float
        The supremum, or an upper bound on it if your norm's ``outer_dual`` is one.

    Examples
    --------
    >>> sb.x_star(norm="l21", domain=sb.Box(-1, 1), d=9)
    3.0
    """
    d = checks.count(d, "d")
    return largest_outer_dual(get_norm(norm, d), as_domain(domain), d)


def upper_bound(*, m: int, d: int, norm: str | Norm, domain: Domain) -> float:
    r"""Bound the paper's Rademacher average, for every distribution on a domain.

    The average is :book:`(4) <02b-main-results#equation-4>`. The bound is
    :math:`2 X_\ast \sqrt{e \ln(d + 1) / m}` for the L1 and (2,1) norms (Examples 1
    and 3), and :math:`X_\ast / \sqrt m` for the Frobenius and trace norms (displays
    (21) and (23)). For a norm of your own it is what ``rademacher_bound`` returns,
    unless an estimate from below contradicts that; those stop at 500 features.

    Parameters
    ----------
    m : int
        The number of rows.
    d : int
        The number of features, counting the constant if there is one.
    norm : str or Norm
        The matrix norm of the penalty: "l1", "frobenius", "l21", "trace", or your own.
    domain : Ball or Box
        A set that holds every possible input, known before the data.

    Returns
    -------
    float

    Examples
    --------
    >>> sb.rademacher.upper_bound(m=400, d=20, norm="frobenius", domain=sb.Ball(1.0))
    0.05
    """
    m, d = checks.count(m, "m"), checks.count(d, "d")
    return checked_bound(get_norm(norm, d), m, d, as_domain(domain))


def massart_bound(*, m: int, d: int, norm: str | Norm, domain: Domain) -> float:
    r"""Bound the paper's Rademacher average more sharply, for the two sparse norms.

    The bound is :math:`X_\ast \sqrt{2 \ln(2d) / m}`, from
    :book:`Proposition 6.2 <06-rademacher-averages#proposition-6-2>`.

    Parameters
    ----------
    m : int
        The number of rows.
    d : int
        The number of features, counting the constant if there is one.
    norm : str or Norm
        The matrix norm of the penalty: "l1" or "l21".
    domain : Ball or Box
        A set that holds every possible input, known before the data.

    Returns
    -------
    float

    Examples
    --------
    >>> box = sb.Box(-1, 1)
    >>> round(sb.rademacher.massart_bound(m=400, d=20, norm="l1", domain=box), 4)
    0.1358
    """
    m, d = checks.count(m, "m"), checks.count(d, "d")
    if type(get_norm(norm)) not in (L1, L21):
        raise ValueError(
            f"Massart's bound holds for 'l1' and 'l21'; got {norm!r}. Use upper_bound."
        )
    return massart(x_star(norm=norm, domain=domain, d=d), m, d)


def exact(X: ArrayLike | Data, *, norm: str | Norm, domain: Domain) -> float:
    """Compute the paper's Rademacher average on given rows, over all patterns of signs.

    This is :book:`(4) <02b-main-results#equation-4>` over the signs alone.

    Parameters
    ----------
    X : array or sparse matrix of shape (m, d)
        The rows. The work doubles with each, so there may be 24 at most. With 24 there
        may be 4,096 columns, and twice as many for each row fewer.
    norm : str or Norm
        The matrix norm of the penalty: "l1", "frobenius", "l21", "trace", or your own.
    domain : Ball or Box
        A set that holds every possible input, known before the data.

    Returns
    -------
    float

    Examples
    --------
    >>> sb.rademacher.exact([[1], [1]], norm="l1", domain=sb.Box(-1, 1))
    0.5
    """
    X = _rows_in(domain, X)
    check_listable(X.shape[0], X.shape[1], "Use rademacher.estimate.")
    supremum = _paper_supremum(norm, domain, X.shape[1])
    return mean_over_signs(supremum, X, symmetric=True)


def estimate(
    X: ArrayLike | Data,
    *,
    norm: str | Norm,
    domain: Domain,
    n_draws: int = 1000,
    random_state: Seed = None,
) -> Estimate:
    """Estimate the paper's Rademacher average on given rows, from random signs.

    This estimates :book:`(4) <02b-main-results#equation-4>`, and may be too small.
    For a guarantee use :func:`upper_bound`.

    Parameters
    ----------
    X : array or sparse matrix of shape (m, d)
        The rows.
    norm : str or Norm
        The matrix norm of the penalty: "l1", "frobenius", "l21", "trace", or your own.
    domain : Ball or Box
        A set that holds every possible input, known before the data.
    n_draws : int
        The number of random patterns of signs.
    random_state : int, Generator or None
        The seed for the random signs.

    Returns
    -------
    Estimate
        Its standard error covers the draw of the signs, and not that of the sample.

    Examples
    --------
    >>> given = dict(norm="l1", domain=sb.Box(-1, 1), random_state=0)
    >>> found = sb.rademacher.estimate([[1], [1]], **given)
    >>> abs(found.value - 0.5) < 3 * found.stderr
    True
    """
    X = _rows_in(domain, X)
    n_draws = checks.count(n_draws, "n_draws", least=2)
    m, d = X.shape
    batches = random_patterns(n_draws, m, d, checks.generator(random_state))
    supremum = _paper_supremum(norm, domain, X.shape[1])
    return _monte_carlo(supremum, X, batches)


def _paper_supremum(norm: str | Norm, domain: Domain, d: int) -> Supremum:
    norm = get_norm(norm, d)
    if errs_upwards(norm, d):
        warnings.warn(
            f"outer_dual of {type(norm).__name__} is an upper bound on the dual norm, "
            "so this average errs upwards too.",
            stacklevel=3,
        )
    return partial(dual_norm_supremum, norm=norm, domain=domain)


def _monte_carlo(supremum: Supremum, X: Data, batches: Iterable[Array]) -> Estimate:
    draws = np.concatenate([supremum(signs, X) for signs in batches])
    stderr = draws.std(ddof=1) / math.sqrt(len(draws))
    return Estimate(NotABound(draws.mean()), float(stderr))


def _rows_in(domain: Domain, X: ArrayLike | Data) -> Data:
    X = checks.features_or_sparse(X)
    as_domain(domain).check(X)
    return X


def proved_average(value: float) -> float:
    """Return a number that may stand for a Rademacher average in a bound."""
    if isinstance(value, NotABound):
        raise ValueError(
            "rademacher is only an estimate, and may be too small. Give a proved upper "
            "bound, such as rademacher.upper_bound, or pass the whole result of "
            "average to uniform_bound, which pays for random draws (but takes no "
            "estimate from below)."
        )
    return checks.non_negative(value, "rademacher")


def check_listable(m: int, d: int, cure: str) -> None:
    """Refuse data on which it would take too long to try every pattern."""
    if m > MAX_LISTED_ROWS:
        raise ValueError(
            f"X has {m} rows, which means 2**{m} patterns of signs; an exact average "
            f"takes {MAX_LISTED_ROWS} rows at most. {cure}"
        )
    most_columns = MAX_LISTED_WORK // 2 ** (m - 1)
    if d > most_columns:
        raise ValueError(
            f"X has {d:,} columns, to be summed for each of 2**{m} patterns of signs; "
            f"with {m} rows an exact average takes {most_columns:,} columns at most, "
            f"and twice as many for each row fewer. {cure}"
        )


def every_pattern(m: int, d: int, fix_last: bool = False) -> Iterator[Array]:
    """Yield all patterns of ``m`` signs, or the half of them that end in -1."""
    n = 2 ** (m - 1) if fix_last else 2**m
    for batch in _batches(n, max(m, d)):
        bits = (np.arange(batch.start, batch.stop)[:, None] >> np.arange(m)) & 1
        yield 2.0 * bits - 1


def random_patterns(
    n: int, m: int, d: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield ``n`` independent patterns of ``m`` signs, one in each row of a batch."""
    for batch in _batches(n, max(m, d)):
        yield 2.0 * rng.integers(2, size=(len(batch), m), dtype=bool) - 1


def _batches(n: int, width: int) -> Iterator[range]:
    """Split ``range(n)``: to save memory, and in ten at least so that the bar moves."""
    size = max(1, min(_BATCH_ENTRIES // width, n // 10))
    for start in progress(range(0, n, size), "Batches of signs"):
        yield range(start, min(start + size, n))
