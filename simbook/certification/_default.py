"""The paper's classifier on a raw table, with every choice made for the user."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from simbook.certification._choosing import choose_kernel, validation_folds
from simbook.certification._features import Kernel, Scorer, learn_scaling
from simbook.certification._stages import choose_penalty, fit_scorer
from simbook.support.checks import Array
from simbook.support.labels import class_labels, group_numbers, sorted_classes
from simbook.support.linalg import one_thread
from simbook.support.progress import clock, progress
from simbook.tables.columns import expansion
from simbook.tables.encoder import TableEncoder
from simbook.tables.frames import as_table

MOST_FEATURES, MOST_CLASSES = 5_000, 200
#: It learns from a random sample, if the rows or their entries are more than these.
MOST_ROWS, MOST_ENTRIES = 50_000, 25_000_000
#: One penalty serves all classes, and is chosen on this many of the commonest.
TUNED_CLASSES = 3

_OWN_ESTIMATOR = (
    "Give CertifiedClassifier an estimator that suits wide data, such as "
    "make_pipeline(sb.TableEncoder(), SelectKBest(k=100), StandardScaler(), SVC()) or, "
    "for a sparse matrix, LinearSVC(). Selecting features beforehand, on all the rows, "
    "would void the bound."
)


class TwoStageClassifier(ClassifierMixin, BaseEstimator):
    """The default model of :class:`simbook.CertifiedClassifier`.

    It encodes the table and scales it robustly. By validation it picks a linear or a
    Gaussian kernel, the weights of the inputs, and λ. Then it solves (2), with the
    Frobenius norm, and (6), for each class against the rest.

    It takes up to 5,000 encoded features and 200 classes. It learns from a random
    50,000 rows if there are more, or from fewer if they have over 500 features.

    Attributes
    ----------
    classes_ : array
    encoder_ : TableEncoder
    kernel_ : str
        "linear" or "Gaussian".
    gamma_ : float or None
        The Gaussian kernel's γ, for inputs whose variances add up to 1.
    weights_ : array
        The weight of each of ``encoder_.get_feature_names_out()``, once it is scaled.
    penalty_ : float
        The c in λ = c ‖μ‖ / √m.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from raw rows. Validation keeps each of the ``groups`` together."""
        table = _dense(X)
        encoder = _learn_encoder(table)
        table = as_table(table)
        labels = class_labels(y, "y", len(table))
        classes, counts = _classes(labels)

        most = min(MOST_ROWS, MOST_ENTRIES // len(encoder.get_feature_names_out()))
        rows = np.random.default_rng(0).permutation(len(labels))[:most]
        encoded = encoder.transform(table.iloc[rows])
        scaling = learn_scaling(encoded)
        inputs = scaling(encoded)
        Y = np.where(labels[rows, None] == classes, 1.0, -1.0)
        if len(classes) == 2:
            Y, counts = Y[:, 1:], counts[1:]

        ids = rows if groups is None else group_numbers(groups, len(labels))[rows]
        folds = validation_folds(group_numbers(ids, len(rows)))
        commonest = np.argsort(-counts, kind="stable")[:TUNED_CLASSES]
        with one_thread(), clock("Choosing the kernel and λ"):
            kernel = choose_kernel(inputs, Y, folds)
            penalty = choose_penalty(kernel, inputs, Y[:, commonest], folds)
        with one_thread():
            scorers = _fit_each_class(kernel, inputs, Y, penalty)

        self.classes_, self.encoder_, self.penalty_ = classes, encoder, penalty
        self.kernel_ = "linear" if kernel.gamma is None else "Gaussian"
        self.gamma_, self.weights_ = kernel.gamma, kernel.weights
        self._scaling, self._scorers = scaling, scorers
        return self

    def decision_function(self, X: Any) -> Array:
        """Return a score for each class, or with two classes for the second alone."""
        check_is_fitted(self)
        inputs = self._scaling(self.encoder_.transform(_dense(X)))
        scores = np.column_stack([scorer(inputs) for scorer in self._scorers])
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the predicted label of each row."""
        scores = self.decision_function(X)
        best = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[best]

    @property
    def n_features_in_(self) -> int:
        return self.encoder_.n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        return self.encoder_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def _fit_each_class(kernel: Kernel, X: Array, Y: Array, penalty: float) -> list[Scorer]:
    if Y.shape[1] > 1:
        return [fit_scorer(kernel, X, y, penalty) for y in progress(Y.T, "Classes")]
    with clock("Solving the two stages"):
        return [fit_scorer(kernel, X, Y[:, 0], penalty)]


def _dense(X: Any) -> Any:
    if not issparse(X):
        return X
    if X.shape[-1] > MOST_FEATURES or np.prod(X.shape) > 4 * MOST_ENTRIES:
        raise ValueError(
            f"X is a sparse matrix of shape {X.shape}, too large for the default "
            f"model, which would make it dense. {_OWN_ESTIMATOR}"
        )
    return X.toarray()


def _learn_encoder(X: Any) -> TableEncoder:
    if np.ndim(X[:1]) == 1:
        if not all(isinstance(row, str) for row in X):
            raise ValueError(
                "X has one dimension, and the default model needs a table. For a "
                "single feature, pass X.reshape(-1, 1), or X.to_frame() for a Series."
            )
        raise ValueError(
            "X is a single column of text, and the default model needs a table. For "
            "documents, give CertifiedClassifier an estimator such as "
            "make_pipeline(TfidfVectorizer(), LinearSVC())."
        )
    encoder = TableEncoder().fit(X)
    if len(encoder.get_feature_names_out()) > MOST_FEATURES:
        raise ValueError(
            f"{expansion(encoder.columns_)}, and the default model takes at most "
            f"{MOST_FEATURES:,}. {_OWN_ESTIMATOR}"
        )
    return encoder


def _classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    classes = sorted_classes(labels)
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            f"y holds {len(classes):,} classes, and the default model takes at most "
            f"{MOST_CLASSES}. Check that y is the class, and not an id or an amount; "
            "if it is, give CertifiedClassifier an estimator of your own."
        )
    return classes, np.unique(labels, return_counts=True)[1]
