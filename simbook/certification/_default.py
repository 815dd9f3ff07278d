"""The paper's classifier on a raw table, with every choice made for the user."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, gen_even_slices, indexable
from sklearn.utils.validation import check_is_fitted

from simbook._stored import states
from simbook.certification._features import TRIAL_ROWS, choose_features, learn_scaling
from simbook.norms import Frobenius
from simbook.solvers import two_stages
from simbook.solvers.tuning import TRIAL_TOL, Fold, best_lam, deal_folds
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
#: New rows are encoded and scored in blocks of about this many entries.
BLOCK = 10_000_000
#: No more of the folds are used once this many rows have been scored.
FOLDS, ENOUGH = 4, 700
#: The values of c in λ = c ‖μ‖ / √m. Then λ‖A‖ is between 1 and √2 times c ‖Aμ‖ / √m,
#: so one value suits common and rare classes, and few rows or many.
PENALTIES = np.array([0.8, 0.4, 0.2, 0.1, 0.03, 0.01])
#: One penalty serves all classes, and is chosen on this many of the commonest.
TUNED_CLASSES = 3
#: A trial of a penalty takes enough rows to hold about this many of a rare class.
RARE_ROWS = 50

_OWN_ESTIMATOR = (
    "Give CertifiedClassifier an estimator that suits wide data, such as "
    "make_pipeline(sb.TableEncoder(), SelectKBest(k=100), StandardScaler(), SVC()) or, "
    "for a sparse matrix, LinearSVC(). Selecting features beforehand, on all the rows, "
    "would void the bound."
)


class TwoStageClassifier(ClassifierMixin, BaseEstimator):
    """The paper's two stages on a raw table: the default model of CertifiedClassifier.

    It encodes the table and scales it robustly. Then it chooses its features by
    validation: the inputs as they are, or a Gaussian kernel's features
    :book:`(10.1) <10b-failures#equation-10-1>`, with equal or learnt weights on the
    inputs, and 200 to 1,200 centres. It takes the simplest that come within one
    standard error of the best, and adds centres only while that cuts the loss by 3%.
    On those very features it chooses λ, and solves
    :book:`(2) <02a-formulation#equation-2>`, with the Frobenius norm, and
    :book:`(6) <02a-formulation#equation-6>`, for each class against the rest.

    It has no parameters, and the same rows always give the same model. It takes up to
    5,000 encoded features and 200 classes. It learns from a random 50,000 rows if there
    are more, or from fewer if they have over 500 features.

    With the linear kernel it keeps no learning row. A Gaussian kernel's centres are
    learning rows, and can be recovered from a saved model.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    encoder_ : TableEncoder
        What turns the columns into numbers.
    kernel_ : str
        "linear" or "Gaussian".
    gamma_ : float or None
        How fast the Gaussian kernel fades, for inputs whose variances add up to 1.
    weights_ : array
        The weight of each of ``encoder_.get_feature_names_out()``, once it is scaled.
    penalty_ : float
        The strength of the penalty: the c in λ = c ‖μ‖ / √m.
    n_learnt_ : int or None
        The number of rows that it learnt from. None if it was saved by version 0.1.

    Examples
    --------
    >>> X, y = sb.datasets.TwoBalls(d=5).sample(200, random_state=0)
    >>> model = sb.certification.TwoStageClassifier().fit(X[:100], y[:100])
    >>> model.n_learnt_, model.score(X[100:], y[100:]) > 0.9
    (100, True)
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from raw rows.

        Parameters
        ----------
        X : table of shape (m, d)
            A frame, an array or a list of rows. It may hold text and gaps.
        y : array of shape (m,)
            The class of each row.
        groups : array of shape (m,), optional
            The case that each row belongs to. Validation keeps a group together.

        Returns
        -------
        self
        """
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

        ids = None if groups is None else group_numbers(groups, len(labels))[rows]
        commonest = Y.T[np.argsort(-counts, kind="stable")[:TUNED_CLASSES]]
        folds = _folds(commonest[0], ids)
        with one_thread():
            with clock("Choosing the features"):
                lift = choose_features(inputs, Y, folds)
                features = lift(inputs)
            penalty = np.median([_penalty(features, y, folds) for y in commonest])
            coefs = [_solve(features, y, penalty) for y in progress(Y.T, "Solving")]

        self.classes_, self.encoder_, self.n_learnt_ = classes, encoder, len(rows)
        self.gamma_, self.weights_ = lift.kernel.gamma, lift.kernel.weights
        self.kernel_ = "linear" if self.gamma_ is None else "Gaussian"
        self.penalty_ = float(penalty)
        self._scaling, self._scorer = scaling, lift.scorer(np.column_stack(coefs))
        return self

    def decision_function(self, X: Any) -> Array:
        """Return a score for each class, or with two classes for the second alone.

        Parameters
        ----------
        X : table of shape (n, d)
            New rows, with the columns that it learnt on.
        """
        check_is_fitted(self)
        (X,) = indexable(X)
        m = X.shape[0] if issparse(X) else len(X)
        width = len(self.weights_) + len(self._scorer.centres)
        blocks = list(gen_even_slices(m, m * width // BLOCK + 1)) or [slice(None)]
        encoded = (self.encoder_.transform(_dense(X[block])) for block in blocks)
        scores = np.vstack([self._scorer(self._scaling(rows)) for rows in encoded])
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the predicted label of each row.

        Parameters
        ----------
        X : table of shape (n, d)
            New rows, with the columns that it learnt on.
        """
        scores = self.decision_function(X)
        best = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[best]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(states.two_stage_classifier(state))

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


def _folds(y: Array, groups: NDArray[np.intp] | None) -> list[Fold]:
    """Return as many of the folds as it takes to score enough rows."""
    folds = deal_folds(y, groups, FOLDS)
    scored = np.cumsum([len(score) for _, score in folds])
    return folds[: np.searchsorted(scored, ENOUGH) + 1]


def _unit(features: Array, y: Array) -> float:
    """Return ‖μ‖ / √m, the λ for a penalty of 1. If μ = 0, any λ will do."""
    return float(np.linalg.norm(y @ features) / len(y) ** 1.5) or 1.0


def _penalty(features: Array, y: Array, folds: list[Fold]) -> float:
    """Choose the penalty for one class against the rest."""
    rarer = int(min(np.sum(y > 0), np.sum(y < 0))) or 1
    most = max(TRIAL_ROWS, RARE_ROWS * len(y) // rarer)
    trials = [(fit[:most], score) for fit, score in folds]
    rows = trials[0][0]
    lams = PENALTIES * _unit(features[rows], y[rows])
    choice = best_lam(features, y, Frobenius(), lams, trials, power=2)
    return PENALTIES[lams == choice.lam][0]


def _solve(features: Array, y: Array, penalty: float) -> Array:
    lam = penalty * _unit(features, y)
    return two_stages(features, y, Frobenius(), lam, tol=TRIAL_TOL).coef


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
    encoder = TableEncoder().set_output(transform="default").fit(X)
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
