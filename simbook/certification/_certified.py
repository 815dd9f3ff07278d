"""One model and one promise: any classifier, with the exact hold-out bound."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    MetaEstimatorMixin,
    clone,
    is_regressor,
)
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, column_or_1d, has_fit_parameter

from simbook.certificates.fresh_rows import from_mistakes
from simbook.certification import summary
from simbook.certification._default import TwoStageClassifier
from simbook.certification.counting import (
    check_learnable,
    class_recalls,
    on_recall,
    split_rows,
)
from simbook.certification.safeguards import describe, remarks
from simbook.support import checks
from simbook.support.checks import Array, Seed
from simbook.support.labels import (
    check_known_labels,
    class_labels,
    group_numbers,
    mistakes,
)
from simbook.support.progress import clock
from simbook.tables.frames import column_names, in_order


def _model_has(method: str) -> Any:
    return lambda self: hasattr(getattr(self, "estimator_", self._model()), method)


class CertifiedClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Fit a classifier on some of the rows, and bound its error rate with the rest.

    The rows are split at random, without looking at them. A fresh copy of
    ``estimator`` learns from one part, and its errors are counted on the other. It is
    never refitted, so the model that predicts is the one that the bounds are about.

    If the rows are independent draws from one distribution, then ``bound_`` holds with
    probability at least ``1 - delta``. So do all the ``recall_bounds_`` at once. The
    two statements hold together with probability at least ``1 - 2 * delta``. That is a
    promise about one fit: to keep the best of n fits, pass ``delta / n``.

    Parameters
    ----------
    estimator : classifier or pipeline, optional
        Put all that looks at the data inside it: scaling, selecting, resampling,
        tuning, a text vectoriser. It must predict each row without regard to the
        others. The default is the paper's two stages on a raw table, with a linear or
        a Gaussian kernel: see :class:`simbook.certification.TwoStageClassifier`.
    delta : float
        The largest probability with which a bound may fail.
    random_state : int, Generator or None
        Seeds the split. By default each fit draws a fresh one, which is valid for rows
        in any order. A seed makes it repeatable: choose it before you see any result,
        and only if the rows have not been sorted by their values.
    holdout : float
        The share of the rows, or of the groups, on which errors are counted.

    Attributes
    ----------
    bound_ : float
        An upper bound on the probability of an error on a new row.
    recall_bounds_ : dict
        For each label in ``y``, a lower bound on the probability that a new row of
        that class is predicted correctly. It is 0 if either part lacks the class.
    estimator_ : classifier
        The fitted copy.
    certificate_ : Certificate
        The bound, with the held-out error rate and the number of rows or groups.
    held_out_ : array of int
        The positions of the rows that were counted.
    classes_ : array
        The labels of the learning rows, in the order of the columns of scores.
    notes_ : tuple of str
        Remarks on the data, such as held-out rows that repeat learning rows.

    Examples
    --------
    >>> X = np.random.default_rng(1).normal(size=(600, 2))
    >>> y = np.where(np.hypot(*X.T) < 1, "inside", "outside")
    >>> clf = CertifiedClassifier(random_state=0).fit(X, y)
    >>> clf.bound_ < 0.08
    True
    >>> clf.predict([[0.1, None], [2.0, -1.0]]).tolist()
    ['inside', 'outside']
    """

    def __init__(
        self,
        estimator: Any = None,
        delta: float = 0.05,
        random_state: Seed = None,
        *,
        holdout: float = 0.5,
    ) -> None:
        self.estimator = estimator
        self.delta = delta
        self.random_state = random_state
        self.holdout = holdout

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Split, learn and count. If that fails, an earlier fit is left whole.

        Parameters
        ----------
        X : array, frame, sparse matrix or list
            Raw rows, which reach the estimator in the form that they have here. A
            categorical dtype keeps its list of categories: if that was gathered from
            all the rows, avoid steps that use it, such as ``pd.get_dummies``.
        y : array of shape (m,)
            Labels of two or more classes, matched to the rows by position.
        groups : array of shape (m,), optional
            The group of each row, such as its patient. Each group stays on one side,
            and only the groups need be independent. ``bound_`` is then about this
            row: draw a new group, and pick one of its rows, each with equal chance.
            So every group counts once, whatever its size. A recall is about a row of
            that class, picked in the same way from a new group that has one. An
            estimator that asks for groups, as GroupKFold does, is given its share.
        """
        delta, model = checks.delta(self.delta), self._model()
        check_classifier(model)
        checks.refuse_masked(X, "X")
        (X,) = indexable(np.asarray(X) if _is_only_array_like(X) else X)
        m = count_rows(X)
        labels, grouped = _labels(y, m), groups is not None
        ids = group_numbers(groups, m) if grouped else None
        learning, held_out = split_rows(m, ids, self.holdout, self.random_state)
        check_learnable(labels, learning)
        notes = list(on_earlier_fits(model))

        model = clone(model)
        rows = known_columns(model, X, learning, m)
        own_groups = np.asarray(groups)[learning] if grouped else None
        # The default model shows its own progress.
        with nullcontext() if self.estimator is None else clock("Fitting"):
            own_rows = take_rows(rows, learning)
            with advice_on_raw_rows():
                fit_with_groups(model, own_rows, labels[learning], own_groups)
            predicted = model.predict(take_rows(rows, held_out))
        predicted = class_labels(predicted, "The prediction", len(held_out))
        wrong = mistakes(labels[held_out], predicted)

        found = from_mistakes(wrong, delta, None if ids is None else ids[held_out])
        recalls = class_recalls(labels, held_out, wrong, delta, ids)
        notes += remarks(model, X, labels, learning, held_out)
        n_learnt = (m if ids is None else ids.max() + 1) - found.m
        account = [
            summary.guarantee(found, describe(model), n_learnt, grouped),
            summary.against_guessing(found.value, labels, ids),
            *on_recall(recalls, delta, grouped),
            summary.assumptions(grouped),
            *[("Note", note) for note in notes],
        ]

        self.estimator_, self.certificate_, self.bound_ = model, found, found.value
        self.recall_bounds_ = {recall.label: recall.bound for recall in recalls}
        self.classes_ = getattr(model, "classes_", np.unique(labels[learning]))
        self.held_out_, self.notes_ = held_out, tuple(notes)
        self._learning, self._account = learning, account
        self._names = column_names(X)
        return self

    def summary(self) -> str:
        """Return the promise in words. A notebook shows it as HTML."""
        check_is_fitted(self)
        return summary.summarise(self._account)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the predicted label of each row."""
        rows = self._new_rows(X)
        return self.estimator_.predict(rows)

    @available_if(_model_has("decision_function"))
    def decision_function(self, X: Any) -> Array:
        """Return the model's scores. The bounds are about ``predict`` alone."""
        rows = self._new_rows(X)
        return self.estimator_.decision_function(rows)

    @available_if(_model_has("predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """Return the model's probabilities. The bounds are about ``predict`` alone."""
        rows = self._new_rows(X)
        return self.estimator_.predict_proba(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of rows whose label is predicted correctly."""
        predicted = self.predict(X)
        labels = _labels(y, len(predicted))
        check_known_labels(labels, np.array(list(self.recall_bounds_), dtype=object))
        return float(np.average(~mistakes(labels, predicted), weights=sample_weight))

    @property
    def n_features_in_(self) -> int:
        """The number of columns of ``X``, if the estimator records it."""
        if get_tags(self.estimator_).input_tags.pairwise:
            return len(self._learning) + len(self.held_out_)
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        """Their names, if the estimator records them."""
        return self.estimator_.feature_names_in_

    def _model(self) -> Any:
        return TwoStageClassifier() if self.estimator is None else self.estimator

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        checks.refuse_masked(X, "X")
        if self._names and column_names(X) not in (None, self._names):
            X = in_order(X, self._names, type(self).__name__)
        m = len(self._learning) + len(self.held_out_)
        return known_columns(self.estimator_, X, self._learning, m)

    def __sklearn_tags__(self) -> Tags:
        tags, model = super().__sklearn_tags__(), self._model()
        if isinstance(model, BaseEstimator):
            inner = get_tags(model)
            tags.input_tags = inner.input_tags
            if inner.classifier_tags:
                tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags


def _is_only_array_like(X: Any) -> bool:
    return hasattr(X, "__array__") and not hasattr(X, "__getitem__")


def _labels(y: Any, n_rows: int) -> NDArray[Any]:
    if np.asarray(y, dtype=object).shape == (n_rows, 1):
        y = column_or_1d(y, warn=True)
    return class_labels(y, "y", n_rows)


Rows = NDArray[np.intp]


def check_classifier(estimator: Any) -> None:
    """Refuse anything that cannot be fitted afresh to predict labels."""
    methods = ("fit", "predict", "get_params", "__sklearn_tags__")
    is_estimator = all(hasattr(estimator, name) for name in methods)
    if isinstance(estimator, type) or not is_estimator or is_regressor(estimator):
        raise ValueError(
            "estimator must be a scikit-learn classifier, such as SVC(), or a pipeline "
            f"that ends in one; got {estimator!r}. A class of your own should inherit "
            "from ClassifierMixin and BaseEstimator. For any other model, use "
            "simbook.certificates.from_predictions."
        )
    if isinstance(estimator, FrozenEstimator):
        raise ValueError(
            "A frozen estimator cannot be fitted afresh, and may have seen these rows. "
            "To bound a model that is already trained, give its predictions on new "
            "rows to simbook.certificates.from_predictions."
        )


def on_earlier_fits(estimator: Any) -> Iterator[str]:
    """Speak up if the estimator, or a part of it, has already seen some rows."""
    parts = [estimator, *estimator.get_params().values()]
    if any(isinstance(part, FrozenEstimator) for part in parts):
        note = (
            "A frozen part of the estimator was not fitted afresh. The bound holds "
            "only if that part has seen none of these rows."
        )
        warnings.warn(note, stacklevel=3)
        yield note
    elif any(map(_is_fitted, parts)):
        yield (
            "The estimator was already fitted, and only its settings were kept. If "
            "they were tuned on these rows the bound does not hold: pass the search "
            "itself, such as GridSearchCV(...), and not its best_estimator_."
        )


def _is_fitted(part: Any) -> bool:
    names = getattr(part, "__dict__", {}) if hasattr(part, "fit") else {}
    return any(name.endswith("_") and not name.startswith("_") for name in names)


def count_rows(X: Any) -> int:
    shape = getattr(X, "shape", None)
    if isinstance(X, str | bytes | dict) or not (shape or hasattr(X, "__len__")):
        raise ValueError(
            "X must be an array, a frame, a sparse matrix or a list with one item for "
            f"each row; got a {type(X).__name__}. To load a file, use "
            "simbook.datasets.read."
        )
    return shape[0] if shape else len(X)


def take_rows(X: Any, rows: Rows) -> Any:
    return _safe_indexing(X, rows)


def known_columns(estimator: Any, X: Any, learning: Rows, n_rows: int) -> Any:
    """If ``X`` holds kernel values or distances, keep those with the learning rows."""
    if not get_tags(estimator).input_tags.pairwise:
        return X
    X = X if hasattr(X, "shape") else np.asarray(X)
    if X.shape[1:] != (n_rows,):
        raise ValueError(
            f"The estimator takes a precomputed matrix, so X needs a column for each "
            f"of the {n_rows:,} rows given to fit; got shape {X.shape}."
        )
    return _safe_indexing(X, learning, axis=1)


@contextmanager
def advice_on_raw_rows() -> Iterator[None]:
    """Add the safe cure to an estimator's complaint about text or gaps."""
    try:
        yield
    except ValueError as error:
        if "could not convert string" in str(error) or "contains NaN" in str(error):
            error.add_note(
                "Encode text and fill gaps inside the estimator, as in make_pipeline("
                "sb.TableEncoder(), StandardScaler(), your_model). Doing so "
                "beforehand, on all the rows, can void the bound."
            )
        raise


def fit_with_groups(estimator: Any, X: Any, y: NDArray[Any], groups: Any) -> None:
    """Fit, and pass the groups on if some part asks for them, as GroupKFold does."""
    if groups is None:
        estimator.fit(X, y)
    elif has_fit_parameter(estimator, "groups"):
        estimator.fit(X, y, groups=groups)
    elif _routes_groups(estimator):
        with config_context(enable_metadata_routing=True):
            estimator.fit(X, y, groups=groups)
    else:
        estimator.fit(X, y)


def _routes_groups(estimator: Any) -> bool:
    try:
        with config_context(enable_metadata_routing=True):
            return bool(get_routing_for_object(estimator).consumes("fit", ["groups"]))
    except NotImplementedError:  # AdaBoost takes no part in routing
        return False
