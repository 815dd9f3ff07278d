"""What the bounds on a linear classifier share: margins, and the search over grids."""

import math

import numpy as np
from numpy.typing import ArrayLike

from simbook.certificates import formulas
from simbook.results import Certificate, constant_error
from simbook.support import checks, labels, matrices
from simbook.support.checks import Array, Data
from simbook.support.matrices import unit

SCALES = tuple(2 ** (j / 4) for j in range(45))
THRESHOLDS = (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0)
VARIANCES = (1.0, *(1 + 2.0**j for j in range(-4, 15)))
MOST_BLOCKS = 4096
# Far more than the rounding error in the inner product of two unit vectors.
ROUNDING = 1e-12


def checked(
    coef: ArrayLike, X: ArrayLike | Data, y: ArrayLike, name: str = "coef"
) -> tuple[Array, Data, Array]:
    """Check a vector of weights and the sample that it is to be judged on."""
    labels.check_aligned(X=X, y=y)
    rows, signs = checks.sample_or_sparse(X, y)
    return checks.vector(coef, rows.shape[1], name), rows, signs


def grid(values: ArrayLike, name: str, *, allow_zero: bool = False) -> Array:
    """Check a list of settings, which must be positive."""
    array = np.atleast_1d(checks.finite_array(values, name))
    in_range = array >= 0 if allow_zero else array > 0
    if array.ndim != 1 or array.size == 0 or not in_range.all():
        kind = "numbers that are 0 or more" if allow_zero else "positive numbers"
        raise ValueError(f"{name} must be a non-empty list of {kind}; got {values!r}.")
    return array


def unit_rows(X: Data) -> Data:
    """Scale each row to length 1, with no overflow. A zero row stays zero."""
    tiny = np.finfo(float).tiny
    largest = np.ravel(matrices.dense(abs(X).max(axis=1)))
    X = matrices.scale_rows(X, 1 / np.maximum(largest, tiny))
    lengths = np.sqrt(matrices.squared_sums(X, axis=1))
    return matrices.scale_rows(X, 1 / np.maximum(lengths, tiny))


def margins(coef: Array, X: Data, y: Array) -> Array:
    """Return the cosines between ``coef`` and each y x, rounded down.

    A zero row, or a zero ``coef``, gets a margin just below 0: it is an error.
    """
    return y * (unit_rows(X) @ unit(coef)) - ROUNDING


def gaussian_bound(
    name: str,
    coef: Array,
    X: Data,
    y: Array,
    delta: float,
    scales: ArrayLike = SCALES,
    thresholds: ArrayLike = THRESHOLDS,
    variances: ArrayLike = VARIANCES,
    centres: Array | None = None,
    extra_cost: float = 0.0,
) -> Certificate:
    """Minimise (9.9) over the grids. Each row of ``centres`` is a prior's mean."""
    scales, variances = grid(scales, "scales"), grid(variances, "variances")
    thresholds = grid(thresholds, "thresholds", allow_zero=True)
    m, direction = len(y), unit(coef)
    if centres is None:
        centres = np.zeros((1, len(coef)))

    choices = len(thresholds) * len(variances) * len(centres)
    divergences = np.array(
        [_least_divergence(t * direction, centres, variances) for t in scales]
    )
    g = np.where((X != 0).sum(axis=1), margins(coef, X, y), -np.inf)
    losses = _posterior_losses(g, thresholds, scales)
    values = formulas.pac_bayes_bound(
        losses, divergences + extra_cost, thresholds[:, None], m, choices, delta
    )

    i, j = np.unravel_index(values.argmin(), values.shape)
    overhead = math.log(choices * formulas.moment_constant(m)) - math.log(delta)
    details = {
        "threshold": float(thresholds[i]),
        "scale": float(scales[j]),
        "divergence": float(divergences[j]),
        "cost": float(divergences[j] + extra_cost + overhead),
    }
    value, loss = float(values[i, j]), float(losses[i, j])
    return Certificate(name, value, loss, m, delta, details, constant_error(y))


def _least_divergence(mean: Array, centres: Array, variances: Array) -> float:
    """Return the least divergence of N(mean, I) from a prior N(centre, variance I)."""
    nearest = centres[((centres - mean) ** 2).sum(axis=1).argmin()]
    return max(float(formulas.gaussian_divergence(mean, nearest, variances).min()), 0.0)


def _posterior_losses(g: Array, thresholds: Array, scales: Array) -> Array:
    """Return the mean of Φ(θ - t g), with a row for each θ and a column for each t.

    To save time, a large sample is sorted into blocks, and each margin is lowered to
    the least in its block. That can only raise the loss, by less than 1/2048.
    """
    m = len(g)
    starts = np.arange(0, m, math.ceil(m / MOST_BLOCKS))
    lowest, sizes = np.sort(g)[starts], np.diff(starts, append=m)
    losses = [
        formulas.posterior_loss(lowest, scales, theta, sizes) for theta in thresholds
    ]
    return np.minimum(losses, 1.0)
