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
)
from simbook.norms import Norm, get_norm
from simbook.norms.l1 import L1
from simbook.norms.l21 import L21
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
    """A Monte Carlo mean, ``value``, and its standard error, ``stderr``."""

    value: float
    stderr: float


@dataclass(frozen=True, repr=False)
class Average(Estimate):
    """What :func:`average` found. Pass it whole to ``bounds.uniform_bound``.

    Beside ``value`` and ``stderr`` it holds the number of rows ``m``; ``n_draws``,
    which is None if the value is exact; whether the class is ``binary``, with values
    -1 and +1; and whether the value is only an estimate ``from_below``.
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
    """Return the empirical Rademacher average of a class on the rows of ``X``.

    This is Definition 1 over the signs alone. Each of ``n_draws`` random patterns is
    tried with its negative, and the standard error covers only their draw. If
    ``n_draws`` is None the value is exact, within the limits of :func:`exact`. It is
    exact too for up to 12 rows, if listing all patterns is no more work than drawing.

    Examples
    --------
    >>> from simbook.hypotheses import Stumps
    >>> average(Stumps(), [[1], [2], [3]], n_draws=None)
    Average(0.8333 over all signs)
    """
    X, rng = checks.features_or_sparse(X), checks.generator(random_state)
    m, d = X.shape
    binary = is_binary(hypotheses, X)
    supremum = checked_suprema(hypotheses, binary)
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
    r"""Return :math:`X_\ast = \sup_{x, x'} \lVert x' x^\top \rVert_\ast`.

    Both points range over the domain, in ``d`` dimensions.

    Examples
    --------
    >>> from simbook import Box
    >>> x_star(norm="l21", domain=Box(-1, 1), d=9)
    3.0
    """
    return largest_outer_dual(get_norm(norm), as_domain(domain), d)


def upper_bound(*, m: int, d: int, norm: str | Norm, domain: Domain) -> float:
    r"""Return the paper's bound on (4), for every distribution on the domain.

    It is :math:`2 X_\ast \sqrt{e \ln(d + 1) / m}` for the L1 and (2,1) norms
    (Examples 1 and 3), and :math:`X_\ast / \sqrt m` for the Frobenius and trace
    norms (displays (21) and (23)).

    Examples
    --------
    >>> from simbook import Ball
    >>> upper_bound(m=400, d=20, norm="frobenius", domain=Ball(1.0))
    0.05
    """
    m, d = checks.count(m, "m"), checks.count(d, "d")
    return float(get_norm(norm).rademacher_bound(m, d, as_domain(domain)))


def massart_bound(*, m: int, d: int, norm: str | Norm, domain: Domain) -> float:
    r"""Return :math:`X_\ast \sqrt{2 \ln(2d) / m}`, a sharper bound on (4).

    It comes from Massart's lemma, and holds for the L1 and (2,1) norms.

    Examples
    --------
    >>> from simbook import Box
    >>> round(massart_bound(m=400, d=20, norm="l1", domain=Box(-1, 1)), 4)
    0.1358
    """
    m, d = checks.count(m, "m"), checks.count(d, "d")
    if type(get_norm(norm)) not in (L1, L21):
        raise ValueError(
            f"Massart's bound holds for 'l1' and 'l21'; got {norm!r}. Use upper_bound."
        )
    return massart(x_star(norm=norm, domain=domain, d=d), m, d)


def exact(X: ArrayLike | Data, *, norm: str | Norm, domain: Domain) -> float:
    """Return the empirical average of the rows of ``X``, over all patterns of signs.

    The work doubles with each row, so ``X`` may have 24 rows at most. With 24 rows
    it may have 4,096 columns, and twice as many for each row fewer.

    Examples
    --------
    >>> from simbook import Box
    >>> exact([[1], [1]], norm="l1", domain=Box(-1, 1))
    0.5
    """
    X = _rows_in(domain, X)
    check_listable(X.shape[0], X.shape[1], "Use rademacher.estimate.")
    supremum = partial(dual_norm_supremum, norm=get_norm(norm), domain=domain)
    return mean_over_signs(supremum, X, symmetric=True)


def estimate(
    X: ArrayLike | Data,
    *,
    norm: str | Norm,
    domain: Domain,
    n_draws: int = 1000,
    random_state: Seed = None,
) -> Estimate:
    """Estimate the empirical average of the rows of ``X`` from random signs.

    The standard error covers the draw of the signs, and not that of the sample.

    Examples
    --------
    >>> from simbook import Box
    >>> found = estimate([[1], [1]], norm="l1", domain=Box(-1, 1), random_state=0)
    >>> abs(found.value - 0.5) < 3 * found.stderr
    True
    """
    X = _rows_in(domain, X)
    n_draws = checks.count(n_draws, "n_draws", least=2)
    m, d = X.shape
    batches = random_patterns(n_draws, m, d, checks.generator(random_state))
    supremum = partial(dual_norm_supremum, norm=get_norm(norm), domain=domain)
    return _monte_carlo(supremum, X, batches)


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
