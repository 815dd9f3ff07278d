r"""Choose :math:`\lambda` by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simbook.norms import Norm
from simbook.similarity import hinge_loss, lambda_max, signed_mean
from simbook.solvers.stage_one import learn_similarity
from simbook.support.checks import Array, Data
from simbook.support.matrices import column_ranges
from simbook.support.progress import progress

# A fit is poor if it keeps this share of the errors of always guessing one class.
_POOR_FIT = 0.75
# Features are badly scaled if one's size is this many times another's spread.
_BAD_RATIO = 30.0


@dataclass(frozen=True)
class Search:
    r"""How hard to look: the values of :math:`\lambda/\lambda_{\max}` to try, largest
    first, the number of folds, and the tolerance of each trial fit."""

    shares: Sequence[float] = (0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001)
    folds: int = 5
    tol: float = 1e-2


def choose_lam(
    X: Data, y: Array, norm: str | Norm, search: Search, margin: float = 1.0
) -> float:
    """Lower lam for as long as the cross-validated hinge loss does not rise.

    The rows are dealt into the folds in turn, like cards.
    """
    largest = lambda_max(X, y, norm=norm) or 1.0  # if it is 0, any lam gives A = 0
    best_lam, best_loss = largest, np.inf
    for share in progress(search.shares, "Choosing λ"):
        loss = _validation_loss(X, y, norm, share * largest, search)
        if loss > best_loss:
            break
        best_lam, best_loss = share * largest, loss
    return best_lam / margin  # only the product of the two matters


def _validation_loss(
    X: Data, y: Array, norm: str | Norm, lam: float, search: Search
) -> float:
    """Return the mean hinge loss of stage one's vote on the rows left out of it."""
    folds, losses = min(search.folds, len(y)), []
    for fold in range(folds):
        train = np.arange(len(y)) % folds != fold
        vote = _vote(X[train], y[train], norm, lam, search.tol)
        losses.append(hinge_loss(vote, X[~train], y[~train]))
    return float(np.mean(losses))


def _vote(X: Data, y: Array, norm: str | Norm, lam: float, tol: float) -> Array:
    mu = signed_mean(X, y)
    if not mu.any():  # the solver would warn, which in one small fold is no news
        return mu
    return learn_similarity(X, y, norm=norm, lam=lam, tol=tol).A @ mu


def zero_matrix(
    X: Data, y: Array, norm: str | Norm, lam: float, margin: float
) -> str | None:
    """Say why A is zero, unless the signed mean is zero, which stage one reports."""
    largest = lambda_max(X, y, norm=norm, margin=margin)
    if largest == 0:
        return None
    return (
        f"The learnt matrix is zero, so every prediction is the same: lam = {lam:.3g} "
        f"reaches lambda_max = {largest:.3g}. Lower lam, or use lam='auto'."
    )


def bad_scaling(X: Data, y: Array, coef: Array) -> str | None:
    """Say so if the fit is poor and the features' scales may be the cause."""
    error = np.mean(y * (X @ coef) <= 0)
    guessing = min(np.mean(y > 0), np.mean(y < 0))
    if error < _POOR_FIT * guessing:
        return None
    low, high = column_ranges(X)
    varies = high > low
    if isinstance(X, np.ndarray):
        size, spread = np.sqrt(np.mean(X**2, axis=0)), X.std(axis=0)
        scaler = "StandardScaler"
    else:  # a rare feature has a small deviation, yet nothing is wrong with its scale
        size, spread, scaler = np.maximum(-low, high), high - low, "MaxAbsScaler"
    if not varies.any():
        return None
    # The intercept's column cannot vary, but it too can be swamped.
    smallest = np.where(varies, spread, size)[size > 0].min()
    if size.max() < _BAD_RATIO * smallest:
        return None
    return (
        f"The fit is little better than guessing the larger class (training error "
        f"{error:.0%} against {guessing:.0%}), and the features are badly scaled: "
        f"their scales differ by a factor of {size.max() / smallest:.3g}. Rescale "
        f"them first: make_pipeline({scaler}(), SimilarityClassifier()). If you want "
        "this estimator's own bound, rescale by numbers fixed in advance."
    )
