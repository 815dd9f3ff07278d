r"""Choose :math:`\lambda`, by a rule or by cross-validation, and explain a poor fit.

These functions trust their input: rows of floats, dense or sparse, that already hold
any constant feature, and labels of -1 and +1. The margin is 1. For another, divide
:math:`\lambda` by it, since only the product of the two matters.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from simbook.norms import Norm
from simbook.similarity import dual_of_pair, rounded_signed_mean
from simbook.solvers.stage_two import two_stages
from simbook.support.formulas import formula
from simbook.support.matrices import Array, Data, Indices, column_ranges, squared_sums
from simbook.support.progress import progress

#: ``lam="auto"`` is this share of :func:`lam_scale`.
AUTO_SHARE = 0.01
#: The shares of it that cross-validation may try. It tries at least the first eight.
SHARES = np.outer(10.0 ** -np.arange(8), [0.3, 0.1]).ravel()
#: The tolerance of a trial fit. Solving more exactly changes few predictions.
TRIAL_TOL = 1e-2
#: Validation losses that are this close count as equal, and the larger lam wins.
TIE = 1e-3

#: The rows to fit, and the rows to score.
Fold = tuple[Indices, Indices]


class Choice(NamedTuple):
    """The chosen ``lam``, the ``lams`` tried, largest first, and their ``losses``."""

    lam: float
    lams: Array
    losses: Array


@formula
def lam_scale(X: Data, y: Array, mu: Array, norm: Norm, intercept: bool) -> float:
    """The lam below which the features, not only the constant, are worth using."""
    g = rounded_signed_mean(X, y - y.mean())  # from one class's mean to the other's
    largest = dual_of_pair(norm, mu, mu)  # lambda_max
    if not (g.any() and largest > 0):
        return largest or 1.0  # no lam can do better than a constant
    scale = dual_of_pair(norm, mu, g)
    if intercept:  # a boundary far from the origin needs a large, penalised weight
        middle = ((y > 0) @ X / np.sum(y > 0) + (y < 0) @ X / np.sum(y < 0)) / 2
        scale /= math.hypot(1, middle @ g / np.linalg.norm(g))
    return min(scale, largest)


def choose_lam(
    X: Data,
    y: Array,
    norm: Norm,
    *,
    intercept: bool = True,
    folds: int = 5,
    mu: Array | None = None,
) -> Choice:
    """Choose the lam whose classifier has the least loss on rows left out of its fit.

    The loss can lie level, or rise, before it falls. So we try eight values whatever
    happens, and up to eight more while the last is the best or none beats a constant.

    ``intercept`` says whether ``X`` has a constant feature. ``mu`` is the signed mean,
    if it is at hand.
    """
    mu = rounded_signed_mean(X, y) if mu is None else mu
    lams = SHARES * lam_scale(X, y, mu, norm, intercept)
    return best_lam(X, y, norm, lams, deal_folds(y, n=folds))


def best_lam(
    X: Data, y: Array, norm: Norm, lams: Array, folds: list[Fold], power: int = 1
) -> Choice:
    """Try ``lams`` in turn on these folds, with each row's loss raised to ``power``."""
    scored, constant = sum(len(score) for _, score in folds), 1 - abs(y.mean())
    losses: list[float] = []
    for lam in progress(lams, "Choosing λ"):
        total = sum(
            validation_loss(X[fit], y[fit], X[score], y[score], norm, lam, power)
            for fit, score in folds
        )
        losses.append(total / scored)
        best = first_of_least(losses)
        if len(losses) >= 8 and best < len(losses) - 1 and min(losses) < 0.9 * constant:
            break
    return Choice(float(lams[best]), lams[: len(losses)], np.array(losses))


def deal_folds(y: Array, groups: Indices | None = None, n: int = 5) -> list[Fold]:
    """Deal the rows into at most ``n`` folds like cards, one class after the other.

    With ``groups``, whole groups are dealt, unless there is only one.
    """
    if groups is not None and np.ptp(groups) > 0:
        places = np.unique(groups, return_inverse=True)[1]
    else:
        places = np.argsort(np.argsort(y, kind="stable"))
    fold = places % n
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in set(fold)]


def validation_loss(
    X: Data, y: Array, X_out: Data, y_out: Array, norm: Norm, lam: float, power: int = 1
) -> float:
    """Run both stages on ``X``, and return the summed loss on the rows ``X_out``.

    The loss is the hinge, capped at 2 so that one far row cannot settle a choice.
    """
    coef = two_stages(X, y, norm, lam, tol=TRIAL_TOL).coef
    return float(np.sum(np.clip(1 - y_out * (X_out @ coef), 0, 2) ** power))


def first_of_least(losses: Sequence[float]) -> int:
    """Return the place of the first mean loss that ties with the least."""
    return int(np.argmax(np.array(losses) <= min(losses) + TIE))


def scaling_advice(X: Data, y: Array, coef: Array) -> str | None:
    """Say so if the scales of the features have spoilt the fit.

    That takes two signs: the most telling feature is dwarfed by another, or by its own
    distance from 0, and a crude rule on standardised features does clearly better.
    """
    m, error = len(y), np.mean(y * (X @ coef) <= 0)
    if error < (1 - abs(y.mean())) / 4:  # under half of the constant classifier's
        return None
    low, high = column_ranges(X)
    variances = squared_sums(X, axis=0) / m - (np.ones(m) @ X / m) ** 2
    g = rounded_signed_mean(X, y - y.mean())
    weights = g / np.where(variances > 0, variances, np.inf)
    if 30 * (high - low)[np.argmax(weights * g)] > np.maximum(-low, high).max():
        return None
    rival = _least_error(X @ weights, y)
    if error - rival < 0.02 + 1 / np.sqrt(m):
        return None
    return (
        f"The features are badly scaled: the fit errs on {error:.0%} of its training "
        f"rows, and a crude rule on rescaled features on {rival:.0%}. Shift and divide "
        "each feature by numbers fixed in advance, such as its known range. Numbers "
        "taken from the training rows would void bound() and error_bound()."
    )


def _least_error(scores: Array, y: Array) -> float:
    """Return the error of the best threshold on the scores."""
    order = np.argsort(scores)
    errors = np.sum(y < 0) + np.cumsum(y[order])  # if all up to here are called -1
    return float(errors[np.diff(scores[order], append=np.inf) > 0].min() / len(y))
