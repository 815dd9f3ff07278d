"""The bounds of Chapter 9 as bare formulas, which check nothing.

``g`` holds the normalised margins of the counted rows, and ``wrong`` says which of
them are errors. A ``cost`` is in nats: a statement that may fail with probability
δ / n costs ln(n / δ). The functions of :mod:`simbook.certificates` check their input,
call one of these, and keep the least value over a grid.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincc, betaln, logsumexp, ndtr, rel_entr
from scipy.stats import binom, nbinom

from simbook.support.checks import Array, Data

Flags = NDArray[np.bool_]

# Each inverse is raised by this fraction, to cover the rounding error behind it.
SAFETY = 1e-9
# Beyond this cost, exp(-cost) is too small for the beta function.
LARGEST_EXACT_COST = 200.0


def kl_bound(q: Array | float, c: Array | float) -> Array:
    """Return the largest p with kl(q ‖ p) ≤ c, by bisection."""
    low, high = np.asarray(q), np.ones(np.broadcast(q, c).shape)
    for _ in range(50):
        p = (low + high) / 2
        kl = rel_entr(q, p) + rel_entr(1 - q, 1 - p)
        too_far = kl > c + 1e-15  # the two terms may nearly cancel
        low, high = np.where(too_far, low, p), np.where(too_far, p, high)
    return np.minimum(high * (1 + SAFETY), 1.0)


def binomial_bound(k: int, m: int, cost: float) -> float:
    """Return the largest p with Pr(Binomial(m, p) ≤ k) ≥ exp(-cost)."""
    if k == m:
        return 1.0
    if cost > LARGEST_EXACT_COST:  # larger, and free of underflow
        return float(kl_bound(k / m, cost / m))
    low, high = 0.0, 1.0
    for _ in range(80):
        p = (low + high) / 2
        too_far = betaincc(k + 1, m - k, p) < math.exp(-cost)  # F(k, p) < δ
        low, high = (low, p) if too_far else (p, high)
    return min(high * (1 + SAFETY), 1.0)


def holdout_bound(wrong: Flags, delta: float) -> float:
    """Bound the error rate of a model that has not seen these rows."""
    return binomial_bound(int(wrong.sum()), len(wrong), -math.log(delta))


def loss_bound(losses: Array, high: float, delta: float) -> float:
    """Bound the mean of a loss in [0, high], from independent values of it."""
    m = len(losses)
    return high * float(kl_bound((losses / high).mean(), -math.log(delta) / m))


def pair_error(wrong: Flags) -> float:
    """Return the share of errors among the ordered pairs of different rows."""
    m = len(wrong)
    return float((wrong.sum() - wrong.trace()) / (m * (m - 1)))


def pair_bound(error: float, m: int, delta: float) -> float:
    """Bound the error rate on a new pair, from that on all pairs of m fresh rows."""
    return float(kl_bound(error, -math.log(delta) / (m // 2)))


def plans(
    k: NDArray[Any], target: float, error: float, delta: float
) -> tuple[Array, Array]:
    """Return the least m at which k errors certify the target, and their chance."""
    # There are at most k errors in m rows if error number k + 1 comes after row m.
    m = k + 1 + nbinom.isf(delta, k + 1, target / (1 + SAFETY))
    return m, binom.cdf(k, m, error)


def group_rates(wrong: Flags | Array, groups: NDArray[Any]) -> Array:
    """Return the share of each group's rows that are errors."""
    _, group = np.unique(groups, return_inverse=True)
    return np.bincount(group, weights=wrong) / np.bincount(group)


def group_bound(wrong: Flags, groups: NDArray[Any], delta: float) -> float:
    """Bound the error rate on a row picked at random from a new group."""
    rates = group_rates(wrong, groups)
    return float(kl_bound(rates.mean(), -math.log(delta) / len(rates)))


def recall_bound(
    wrong: Flags, in_class: Flags, delta: float, groups: NDArray[Any] | None = None
) -> float:
    """Bound one class's recall from below. For C classes at once, pass δ / C."""
    if not in_class.any():
        return 0.0
    if groups is None:
        return 1 - holdout_bound(wrong[in_class], delta)
    return 1 - group_bound(wrong[in_class], groups[in_class], delta)


def sharpened_bound(
    hinge_loss: float,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    delta: float,
) -> float:
    """Rung 1, at margin 1. Rung 0, the paper's, has twice the gap."""
    confidence = x_star * math.sqrt(-2 * math.log(delta) / m)
    return hinge_loss + (2 * rademacher + confidence) / lam


def ramp_terms(g: Array, width: float, n_widths: int, delta: float) -> Array:
    """Rung 2, for one width. The bound is the sum of the three terms."""
    m = len(g)
    loss = np.clip(1 - g / width, 0, 1).mean()
    complexity = 2 / (width * math.sqrt(m))
    confidence = math.sqrt((math.log(n_widths) - math.log(delta)) / (2 * m))
    return np.array([loss, complexity, confidence])


def moment_constant(m: int) -> float:
    """Return ξ(m), the mean of exp(m kl) for a binomial; it is about √(πm/2)."""
    k = np.arange(m + 1)
    return float(binom.pmf(k, m, k / m).sum())


def gaussian_divergence(mean: Array, centre: Array, variance: Array | float) -> Array:
    """Return the divergence of N(mean, I) from the prior N(centre, variance I)."""
    d, squared_distance = len(mean), ((mean - centre) ** 2).sum()
    return ((squared_distance + d) / variance - d + d * np.log(variance)) / 2


def posterior_loss(
    g: Array, scale: Array | float, threshold: float, weights: Array | None = None
) -> Array:
    """Return the mean of Φ(θ - t g), for each scale t."""
    losses = ndtr(threshold - np.multiply.outer(scale, g))
    return np.average(losses, axis=-1, weights=weights)


def pac_bayes_bound(
    loss: Array, divergence: Array, threshold: Array, m: int, choices: int, delta: float
) -> Array:
    """Rungs 3 to 5. Rung 3 has threshold 0, and one choice of prior."""
    cost = divergence + math.log(choices * moment_constant(m)) - math.log(delta)
    return kl_bound(loss, cost / m) / ndtr(threshold)


def occam_cost(d: int, s: int, radius: float, n_radii: int, delta: float) -> float:
    """Pay for s of d features, a point of a net on them, s itself and the radius."""
    classifiers = float(log_choose(d, s)) + s * math.log1p(2 / radius)
    return classifiers + math.log(d * n_radii) - math.log(delta)


def occam_bound(g: Array, radius: float, cost: float) -> float:
    """Rung 6, for one radius."""
    loss = float(np.mean(g <= 2 * radius))
    return float(kl_bound(loss, cost / len(g)))


def lattice_cost(moves: Array, delta: float) -> float:
    """Rung 7: pay for the length of the moves, and for a point within that length."""
    dimension, length = len(moves), max(1, int(np.abs(moves).sum()))
    j = np.arange(min(dimension, length) + 1)  # non-zero coordinates
    points = j * math.log(2) + log_choose(dimension, j) + log_choose(length, j)
    return math.log(length * (length + 1)) + logsumexp(points) - math.log(delta)


def support_cost(d: int, s: int) -> float:
    """Pay for the number s of features in use, and for which s of the d they are."""
    return math.log(s * (s + 1)) + float(log_choose(d, s))


def near_misses(n: Array, X: Data, y: Array, sizes: Array) -> int:
    """Count the rows with y n @ x ≤ ‖x‖₁ / 2, where sizes holds each ‖x‖₁."""
    return int(np.sum(y * (X @ n) <= sizes / 2 * (1 + SAFETY)))


def log_choose(n: int, k: ArrayLike) -> Array:
    """Return the log of the binomial coefficient, which itself would overflow."""
    k = np.asarray(k, dtype=float)
    return -math.log(n + 1) - betaln(n - k + 1, k + 1)
