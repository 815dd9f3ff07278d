"""The default model's features: a robust scaling, and a kernel chosen by validation.

Nine kernels are too many to try with the two stages. So they are ranked by ridge
regression on the same features, which fits every class and every penalty with one
eigendecomposition. A richer map is taken only if it is clearly better.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics.pairwise import rbf_kernel

from simbook.solvers.tuning import Fold
from simbook.support.checks import Array

#: Values are compressed beyond about this many typical deviations from the median,
BEND = 3.0
#: and after that, none counts for more than this many.
FURTHEST = 8.0
#: A rare category is not blown up to the size of a common one.
LEAST_SPREAD = 0.5
#: Weighted inputs span fewer directions, so they can bear a narrower kernel.
GAMMAS, WEIGHTED_GAMMAS = (0.1, 0.3, 1.0, 3.0), (0.3, 1.0, 3.0, 10.0)
RIDGES = (30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.01, 0.001)
#: The numbers of centres that a Gaussian kernel may have.
CENTRES = (200, 400, 800, 1200)
#: More centres are slower, so they must cut the validation loss by this share.
LEAST_GAIN = 0.03
#: Mean losses that are this close differ only by rounding, and count as equal.
ROUNDING = 1e-9
#: A step of the solver takes about rows × centres² operations, which we keep to this.
WORK = 8e9
#: The rows that a kernel's weights, or a trial of the two stages, learn from.
TRIAL_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Scaling:
    """Put features on one scale, in a way that a few wild values cannot upset."""

    medians: Array
    deviations: Array
    spreads: Array

    def __call__(self, X: Array) -> Array:
        with np.errstate(over="ignore"):  # an infinite value is clipped like any other
            bent = BEND * np.arcsinh((X - self.medians) / self.deviations / BEND)
        return bent.clip(-FURTHEST, FURTHEST) / self.spreads


def learn_scaling(X: Array) -> Scaling:
    """Measure each feature from its median, in units of its typical deviation."""
    medians = np.median(X, axis=0)
    deviations = np.array([_typical(column) for column in np.abs(X - medians).T])
    scaling = Scaling(medians, deviations, np.ones(X.shape[1]))
    return replace(scaling, spreads=np.maximum(scaling(X).std(axis=0), LEAST_SPREAD))


def _typical(deviations: Array) -> float:
    """Return the median of those that are not zero, as most of an indicator's are."""
    return float(np.median(deviations[deviations > 0])) if deviations.any() else np.inf


@dataclass(frozen=True, eq=False)
class Kernel:
    """A similarity to start from, on inputs multiplied by ``weights``.

    It is the dot product if ``gamma`` is None, and otherwise exp(-gamma ‖x - x'‖²).
    """

    weights: Array
    gamma: float | None

    def __call__(self, X: Array, centres: Array) -> Array:
        """Return the weighted inputs, or their kernel values with the centres."""
        if self.gamma is None:
            return X * self.weights
        return rbf_kernel(X * self.weights, centres, gamma=self.gamma)

    def narrower(self) -> "Kernel":
        """Double ``gamma``. The dot product has no width, and stays as it is."""
        return self if self.gamma is None else replace(self, gamma=2 * self.gamma)


@dataclass(frozen=True, eq=False)
class Scorer:
    """The learnt functions: weighted sums of inputs, or of bumps around the centres.

    Each has a column of ``heights`` and an entry of ``offset``.
    """

    kernel: Kernel
    centres: Array
    heights: Array
    offset: Array

    def __call__(self, X: Array) -> Array:
        return self.kernel(X, self.centres) @ self.heights + self.offset


class FeatureMap:
    """Features of length about 1, centred on the rows ``X``, and then the constant 1.

    They are the weighted inputs, or a Gaussian kernel's Nyström features (10.1).
    """

    def __init__(self, kernel: Kernel, X: Array, centres: Array) -> None:
        self.kernel, self.centres = kernel, centres * kernel.weights
        self.means = kernel(X[:TRIAL_ROWS], self.centres).mean(axis=0)
        self.whitening = None
        if kernel.gamma is None:
            self.centres = np.empty((0, X.shape[1]))  # no row need be kept
        else:
            values, vectors = np.linalg.eigh(kernel(centres, self.centres))
            keep = values > 1e-8 * values[-1]  # a repeated centre adds no direction
            # A wide kernel varies little, and would else need a far lighter penalty.
            variance = max(1 - self.means.mean(), 1e-3)
            self.whitening = vectors[:, keep] / np.sqrt(values[keep] * variance)

    def __call__(self, X: Array) -> Array:
        centred = self.kernel(X, self.centres) - self.means
        if self.whitening is not None:
            centred = centred @ self.whitening
        return np.column_stack([centred, np.ones(len(X))])

    def scorer(self, coefs: Array) -> Scorer:
        """Return the function x -> φ(x) @ coefs, which need not form φ(x)."""
        heights = coefs[:-1] if self.whitening is None else self.whitening @ coefs[:-1]
        offset = coefs[-1] - self.means @ heights
        return Scorer(self.kernel, self.centres, heights, offset)


def choose_features(X: Array, Y: Array, folds: list[Fold]) -> FeatureMap:
    """Choose a kernel and its centres. Each column of ``Y`` holds -1 and +1."""
    losses = []
    for fit, score in folds:
        rows = fit[:TRIAL_ROWS]  # the weights must not see the labels that are scored
        maps = [_rough_map(kernel, X[rows]) for kernel in _kernels(X[rows], Y[rows])]
        losses.append([_losses(lift, X, Y, [(rows, score)]) for lift in maps])
    best = simplest_good(list(np.concatenate(losses, axis=2)))
    kernel = _kernels(X[:TRIAL_ROWS], Y[:TRIAL_ROWS])[best]
    if kernel.gamma is None:
        return _rough_map(kernel, X)
    return _add_centres(kernel, X, Y, folds)


def simplest_good(trials: list[Array]) -> int:
    """Return the place of the first trial within one standard error of the best.

    A trial holds a loss for each ridge penalty and scored row, and takes its best
    penalty. All score the same rows, so the error is that of the differences.
    """
    losses = np.array([trial[trial.sum(axis=1).argmin()] for trial in trials])
    excess = losses - losses[losses.sum(axis=1).argmin()]
    standard_error = excess.std(axis=1) / np.sqrt(excess.shape[1])
    return int(np.argmax(excess.mean(axis=1) <= standard_error + ROUNDING))


def _add_centres(kernel: Kernel, X: Array, Y: Array, folds: list[Fold]) -> FeatureMap:
    """Add centres, and perhaps narrow the kernel, for as long as that clearly helps."""
    counts = [n for n in CENTRES if len(X) * n**2 <= WORK]
    # Each centre is drawn far from those before it, so that rare kinds of row get one.
    most = min(counts[-1], len(X))
    spread = kmeans_plusplus(X * kernel.weights, most, n_local_trials=1, random_state=0)
    centres = X[spread[1]]
    lift = FeatureMap(kernel, X, centres[: counts[0]])
    loss = _losses(lift, X, Y, folds)
    for count in counts[1:]:
        kernels = lift.kernel, lift.kernel.narrower()
        richer = [FeatureMap(trial, X, centres[:count]) for trial in kernels]
        losses = [_losses(trial, X, Y, folds) for trial in richer]
        best = simplest_good([(1 - LEAST_GAIN) * loss, *losses])
        if best == 0:
            break
        lift, loss = richer[best - 1], losses[best - 1]
    return lift


def _rough_map(kernel: Kernel, X: Array) -> FeatureMap:
    return FeatureMap(kernel, X, X[: CENTRES[0]])


def _kernels(X: Array, Y: Array) -> list[Kernel]:
    """List the linear kernel, and Gaussian ones with equal and with learnt weights."""
    equal, learnt = np.ones(X.shape[1]), _relevance(X, Y)
    return [
        *(_scaled_kernel(X, equal, gamma) for gamma in (None, *GAMMAS)),
        *(_scaled_kernel(X, learnt, gamma) for gamma in WEIGHTED_GAMMAS),
    ]


def _scaled_kernel(X: Array, weights: Array, gamma: float | None) -> Kernel:
    """Rescale the weights so that the weighted rows have a total variance of 1."""
    return Kernel(weights / (np.sqrt(X.var(axis=0) @ weights**2) or 1.0), gamma)


def _relevance(X: Array, Y: Array) -> Array:
    """Weigh each input by how steeply a rough fit changes with it, and do so again."""
    weights = np.ones(X.shape[1])
    for _ in range(2):
        lift = _rough_map(_scaled_kernel(X, weights, 0.3), X)
        (coefs,) = _ridge(lift(X), Y, [0.3])
        weights = np.sqrt(squared_slopes(lift.scorer(coefs), X))
    return weights


def squared_slopes(scorer: Scorer, X: Array) -> Array:
    """Return each input's mean squared slope in sums of bumps, over (2 gamma)²."""
    kernel, total = scorer.kernel, np.zeros(X.shape[1])
    values = kernel(X, scorer.centres)
    for heights in scorer.heights.T:
        bumps = values * heights
        slopes = (
            bumps @ scorer.centres - bumps.sum(axis=1)[:, None] * X * kernel.weights
        )
        total += np.mean((slopes * kernel.weights) ** 2, axis=0)
    return total


def _losses(lift: FeatureMap, X: Array, Y: Array, folds: list[Fold]) -> Array:
    """Return the squared error for each ridge penalty and each scored row."""
    losses = []
    for fit, score in folds:
        features = lift(X[score])
        scores = np.array([features @ c for c in _ridge(lift(X[fit]), Y[fit], RIDGES)])
        losses.append(np.sum((scores.clip(-1, 1) - Y[score]) ** 2, axis=2))
    return np.hstack(losses)


def _ridge(F: Array, Y: Array, penalties: Sequence[float]) -> Iterator[Array]:
    """Yield (FᵀF + cI)⁻¹FᵀY = Fᵀ(FFᵀ + cI)⁻¹Y for each c, by the smaller matrix."""
    wide = F.shape[1] > len(F)
    values, vectors = np.linalg.eigh(F @ F.T if wide else F.T @ F)
    moments = vectors.T @ (Y if wide else F.T @ Y)
    for penalty in penalties:
        solution = vectors @ (moments / (values + penalty)[:, None])
        yield F.T @ solution if wide else solution
