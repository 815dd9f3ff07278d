"""The protocol of Chapter 10's experiments, and their stored results.

This serves the book, and is no part of the API: it may change with the chapter.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC

from simbook import datasets
from simbook.certificates import from_predictions
from simbook.classifier import SimilarityClassifier
from simbook.datasets.motifs import LENGTH, splice_motifs
from simbook.domains import Box, FewOnes
from simbook.norms import NORMS
from simbook.similarity import lambda_max
from simbook.support.matrices import with_constant

Array = NDArray[Any]
Setting = TypeVar("Setting")

FOLDER = Path(__file__).parent / "datasets" / "results"
TRAINING_SHARE = 0.7
SHARES = (0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
COSTS = (0.001, 0.01, 0.1, 1, 10, 100)
NEIGHBOURS = (31, 15, 9, 5, 3, 1)


@dataclass(frozen=True)
class Split:
    """Training rows and test rows, each in random order."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array

    def standardised(self) -> "Split":
        """Centre and scale each feature, by the training rows' mean and spread."""
        scale = StandardScaler().fit(self.X).transform
        return Split(scale(self.X), self.y, scale(self.X_test), self.y_test)

    def boxed(self, box: Box | None = None) -> tuple["Split", "Split"]:
        """Scale the features to [-1, 1] in a way that a bound allows.

        The first tenth of the training rows are pilot rows. Their range stands in for
        a missing ``box``, and values beyond it are clipped. Returns the pilot rows and
        the other training rows, each with the test rows.
        """
        n, d = len(self.y) // 10, self.X.shape[1]
        ends = self.X[:n] if box is None else np.outer([box.low, box.high], np.ones(d))
        scale = MinMaxScaler((-1, 1), clip=True).fit(ends).transform
        X, test = scale(self.X), (scale(self.X_test), self.y_test)
        return Split(X[:n], self.y[:n], *test), Split(X[n:], self.y[n:], *test)

    def test_error(self, model: Any) -> float:
        """Return the share of the test rows that the model gets wrong."""
        return error_rate(model, self.X_test, self.y_test)


def split(name: str, seed: int) -> Split:
    """Split one of the book's data sets."""
    return split_rows(*datasets.load(name), seed)


def split_rows(X: Array, y: Array, seed: int) -> Split:
    """Shuffle the rows, without regard to their labels, and cut them in two."""
    order = np.random.default_rng(seed).permutation(len(y))
    train, test = np.split(order, [int(TRAINING_SHARE * len(y))])
    return Split(X[train], y[train], X[test], y[test])


def error_rate(model: Any, X: Array, y: Array) -> float:
    return float(np.mean(model.predict(X) != y))


def choose(
    fit: Callable[[Array, Array, Setting], Any],
    settings: Sequence[Setting],
    X: Array,
    y: Array,
) -> Setting:
    """Fit on the first rows, and return the setting that errs least on the rest.

    A tie goes to the earlier setting, so list the smoothest model first.
    """
    cut = int(TRAINING_SHARE * len(y))

    def validation_error(setting: Setting) -> float:
        return error_rate(fit(X[:cut], y[:cut], setting), X[cut:], y[cut:])

    return min(settings, key=validation_error)


def tuned(
    fit: Callable[[Array, Array, Setting], Any],
    settings: Sequence[Setting],
    X: Array,
    y: Array,
) -> Any:
    """Choose a setting on the validation rows, and refit with it on all the rows."""
    return fit(X, y, choose(fit, settings, X, y))


def similarity(
    X: Array, y: Array, share: float, norm: str = "frobenius"
) -> SimilarityClassifier:
    """Run both stages, with λ at the given share of ``lambda_max``."""
    lam = share * lambda_max(with_constant(X), y, norm=norm)
    return SimilarityClassifier(norm=norm, lam=lam).fit(X, y)


def linear_svm(X: Array, y: Array, cost: float) -> LinearSVC:
    return LinearSVC(C=cost, dual=False, max_iter=100_000).fit(X, y)


def logistic(X: Array, y: Array, cost: float) -> LogisticRegression:
    return LogisticRegression(C=cost, solver="newton-cholesky").fit(X, y)


def neighbours(X: Array, y: Array, k: int) -> KNeighborsClassifier:
    return KNeighborsClassifier(k).fit(X, y)


def nystroem(centres: Array, gamma: float) -> Nystroem:
    """Return the Gaussian kernel's feature map (10.1) for these centres."""
    return Nystroem(gamma=gamma, n_components=len(centres), random_state=0).fit(centres)


def lifted(
    X: Array, y: Array, gamma: float, centres: int, share: float = 1e-4
) -> Pipeline:
    """Run both stages on the kernel features whose centres are the first rows.

    With far more rows than features, a light penalty is enough.
    """
    lift = nystroem(X[:centres], gamma)
    return make_pipeline(lift, similarity(lift.transform(X), y, share))


#: The contest: each method's ``fit(X, y, setting)``, and its six settings.
METHODS: dict[str, tuple[Callable[..., Any], Sequence[float]]] = {
    **{norm: (partial(similarity, norm=norm), SHARES) for norm in NORMS},
    "LinearSVC": (linear_svm, COSTS),
    "logistic": (logistic, COSTS),
    "k-NN": (neighbours, NEIGHBOURS),
}


def guarantees(name: str, seed: int, weight: float = 1) -> dict[str, float]:
    """Fit one classifier, test it, and bound its error rate in four ways."""
    pilot, data = split(name, seed).boxed(datasets.info(name).domain)
    lam = weight * SimilarityClassifier("l1").fit(pilot.X, pilot.y).lam_
    clf = SimilarityClassifier("l1", lam=lam).fit(data.X, data.y)
    return {
        "constant": float(min(np.mean(data.y > 0), np.mean(data.y < 0))),
        "error": data.test_error(clf),
        "paper": clf.bound(Box(-1, 1)).value,
        "adaptive": clf.bound(Box(-1, 1), adaptive=True).value,
        "error_bound": clf.error_bound(data.X, data.y).value,
        "holdout": from_predictions(data.y_test, clf.predict(data.X_test)).value,
        "features": int(np.count_nonzero(clf.coef_)),
    }


def motif_split(longest: int, seed: int) -> Split:
    """Split Splice, with a feature for each motif of up to ``longest`` bases."""
    return split_rows(*splice_motifs(longest), seed)


def motif_domain(longest: int) -> FewOnes:
    """Return a domain for those features: one motif of each length at each place."""
    return FewOnes(sum(LENGTH - n + 1 for n in range(1, longest + 1)))


def stored(name: str) -> pd.DataFrame:
    """Read one of the tables that ``make study`` writes, with ``tools/study``.

    Examples
    --------
    >>> from simbook import study
    >>> study.stored("kernel").columns.tolist()
    ['seed', 'centres', 'gamma', 'error']
    """
    names = sorted(path.stem for path in FOLDER.glob("*.csv"))
    if name not in names:
        raise ValueError(f"There is no table {name!r}; choose from {names}.")
    return pd.read_csv(FOLDER / f"{name}.csv")
