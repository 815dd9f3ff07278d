"""One model and one promise: any classifier, with the exact hold-out bound."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn import config_context, get_config
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    MetaEstimatorMixin,
    clone,
    is_classifier,
    is_regressor,
)
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import (
    _check_method_params,
    check_is_fitted,
    column_or_1d,
    has_fit_parameter,
)

from simbook._stored import states
from simbook.certification import new_rows, safeguards, summary
from simbook.certification._default import TwoStageClassifier
from simbook.certification.counting import Split, split_table
from simbook.certification.rows import Cells, Rows, count_rows, read_cells, take_rows
from simbook.support import checks
from simbook.support.checks import Array, Seed
from simbook.support.labels import (
    check_known_labels,
    class_labels,
    group_numbers,
    misaligned,
    mistakes,
)
from simbook.support.progress import clock
from simbook.tables import doubts
from simbook.tables.frames import as_table, column_names, in_order


def _model_has(method: str) -> Any:
    return lambda self: hasattr(getattr(self, "estimator_", self._model()), method)


class CertifiedClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Fit a classifier on some of the rows, and bound its error rate with the rest.

    The rows are split at random, without looking at them. A fresh copy of
    ``estimator`` learns from one part, and its errors are counted on the other. It is
    never refitted, so the model that predicts is the one that the bounds are about.

    If the rows are independent draws from one distribution, then ``bound_`` holds with
    probability at least ``1 - delta``. So do all the ``recall_bounds_`` at once, and
    the two statements hold together with probability at least ``1 - 2 * delta``
    (:book:`Theorem 9.10 <09c-certify#theorem-9-10>`). That is a promise about one fit:
    to keep the best of n fits, pass ``delta / n``.

    So **a search belongs inside**, as ``CertifiedClassifier(GridSearchCV(...))``. One
    put round it picks the best of many fits, and hands on ``groups`` only if
    scikit-learn's metadata routing is on.

    Parameters
    ----------
    estimator : classifier or pipeline, optional
        Put all that looks at the data inside it: scaling, selecting, resampling,
        tuning, a text vectoriser. It must predict each row without regard to the
        others. The default is the paper's two stages on a raw table, with a linear or
        a Gaussian kernel: see :class:`simbook.certification.TwoStageClassifier`.
    delta : float, default 0.05
        The largest probability with which a bound may fail: 0.05 is 95% confidence.
    random_state : int, Generator or None
        Seeds the split. By default each fit draws a fresh one, which is valid for rows
        in any order. A seed makes it repeatable: choose it before you see any result,
        and only if the rows have not been sorted by their values.
    holdout : float, default 0.5
        The share of the rows, or of the groups, on which errors are counted.
    strict : bool, default True
        Whether to act on :book:`the checks <09c-certify#what-is-checked>`. ``fit``
        then widens the bounds if repeated rows may be copies. It refuses a part that
        stays fitted, predictions that depend on other rows, indexes in different
        orders, and an id that repeats without ``groups``. ``predict`` refuses rows
        that are plainly unlike the old ones. False says "I have checked my rows", and
        turns each of these into a note or a warning. It may be changed on a fitted
        model, where it affects only the predictions' check.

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
        The bound, with the number of rows or groups counted and their error rate.
    held_out_ : array of int
        The positions of the rows that the model did not learn from.
    classes_ : array
        The labels of the learning rows, in the order of the columns of scores.
    notes_ : tuple of str
        Remarks on the data, such as a column that gives the label away.

    Examples
    --------
    >>> import numpy as np
    >>> import simbook as sb
    >>> X = np.random.default_rng(1).normal(size=(600, 2))
    >>> y = np.where(np.hypot(*X.T) < 1, "inside", "outside")
    >>> clf = sb.CertifiedClassifier(random_state=0).fit(X, y)
    >>> clf.bound_ < 0.1
    True
    >>> clf.predict([[0.1, None], [2.0, -1.0]]).tolist()
    ['inside', 'outside']
    """

    __metadata_request__fit = {"groups": True}  # noqa: RUF012

    def __init__(
        self,
        estimator: Any = None,
        delta: float = 0.05,
        random_state: Seed = None,
        *,
        holdout: float = 0.5,
        strict: bool = True,
    ) -> None:
        self.estimator = estimator
        self.delta = delta
        self.random_state = random_state
        self.holdout = holdout
        self.strict = strict

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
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
            row: draw a new group, and pick one of its rows, each with equal chance
            (:book:`Theorem 9.11 <09c-certify#theorem-9-11>`). So every group counts
            once, whatever its size. A recall is about a row of that class, picked in
            the same way from a new group that has one. An estimator that asks for
            groups, as GroupKFold does, is given its share.
        **fit_params
            Passed to the estimator's ``fit``, or to the last step of a pipeline. One
            with a value for each row, such as ``sample_weight``, is cut down to the
            learning rows. The bounds are never weighted. The default model takes none.

        Returns
        -------
        CertifiedClassifier
            This object, fitted.
        """
        delta, model = checks.delta(self.delta), _fresh_copy(self._model())
        if fit_params and isinstance(model, TwoStageClassifier):
            raise ValueError(
                f"The default model takes no {next(iter(fit_params))}. Pass an "
                "estimator that does, such as make_pipeline(sb.TableEncoder(), "
                "StandardScaler(), SVC()) for sample_weight."
            )
        faults = [*safeguards.fitted_parts(model)]
        faults += misaligned(X=X, y=y, groups=groups, **fit_params)
        (X,) = indexable(_as_rows(X))
        m = count_rows(X)
        labels, cells = _labels(y, m), read_cells(X)
        ids = None if groups is None else group_numbers(groups, m)
        if ids is None:
            faults += safeguards.repeated_ids(cells)
        notes = safeguards.refuse(faults, self.strict)
        notes += safeguards.on_earlier_fits(self._model())
        split = split_table(cells, labels, ids, self.holdout, self.random_state)

        rows = _known_columns(model, X, split.learning, m)
        profile = new_rows.learn_profile(X, cells, split) if rows is X else None
        counted = take_rows(rows, split.held_out)
        counted = profile.respell(counted) if profile else counted
        with _fitting(model, cells), doubts.tolerating(not self.strict):
            _fit(model, take_rows(rows, split.learning), split, groups, fit_params)
            predicted = model.predict(counted)
            predicted = class_labels(predicted, "The prediction", len(split.held_out))
            faults = [*safeguards.dependent_rows(model.predict, counted, predicted)]
        notes += safeguards.refuse(faults, self.strict)
        wrong = np.zeros(m, dtype=bool)
        wrong[split.held_out] = mistakes(labels[split.held_out], predicted)

        notes += summary.on_repeats(split, wrong, delta, self.strict)
        notes += safeguards.notes(cells, split, self.random_state)
        if isinstance(model, TwoStageClassifier) and not issparse(X):
            notes += doubts.on_columns(model.encoder_.columns_, as_table(X))
        split = split if self.strict else split.trusting()
        found, recalls = split.bound(wrong, delta), split.recalls(wrong, delta)
        grouped, used = ids is not None, getattr(model, "n_learnt_", None)
        self._account = [
            summary.guarantee(found, _describe(model), split, used),
            summary.against_guessing(found.value, split),
            *summary.on_recall(recalls, delta, grouped),
            summary.assumptions(grouped, any("weight" in name for name in fit_params)),
            *[("Note", note) for note in notes],
        ]
        self.estimator_, self.bound_ = model, found.value
        self.certificate_ = replace(found, baseline=split.guessing()[1])
        self.recall_bounds_ = {recall.label: recall.bound for recall in recalls}
        self.classes_ = getattr(model, "classes_", np.unique(labels[split.learning]))
        self.held_out_, self._learning = split.held_out, split.learning
        self.notes_, self._names, self._profile = tuple(notes), column_names(X), profile
        return self

    def summary(self) -> str:
        """Return the promise in words. A notebook shows it as HTML."""
        check_is_fitted(self)
        return summary.summarise(self._account)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the predicted label of each row.

        If ``strict`` is on, this refuses a batch in which a column that the model uses
        has far more gaps, unknown words or far-off numbers than the held-out rows had.
        A batch from the same source is refused less than once in a hundred times.

        Parameters
        ----------
        X : array, frame, sparse matrix or list
            New rows, in the form that ``fit`` was given. A frame's columns are matched
            by name. Case and spaces in a category count only if they did in learning.
        """
        return self._answer("predict", X, refuse=self.strict)

    @available_if(_model_has("predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """Return the model's probabilities. The bounds are about ``predict`` alone.

        Parameters
        ----------
        X : array, frame, sparse matrix or list
            New rows, which are refused if ``predict`` would refuse them.
        """
        return self._answer("predict_proba", X, refuse=self.strict)

    @available_if(_model_has("decision_function"))
    def decision_function(self, X: Any) -> Array:
        """Return the model's scores. The bounds are about ``predict`` alone.

        Parameters
        ----------
        X : array, frame, sparse matrix or list
            New rows. Those that ``predict`` would refuse draw only a warning.
        """
        return self._answer("decision_function", X, refuse=False)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of rows whose label is predicted correctly.

        Parameters
        ----------
        X : array, frame, sparse matrix or list
            New rows. Those that ``predict`` would refuse draw only a warning.
        y : array of shape (m,)
            Their true labels, written as they were for ``fit``.
        sample_weight : array of shape (m,), optional
            How much each row counts.
        """
        predicted = self._answer("predict", X, refuse=False)
        for problem in misaligned(X=X, y=y, sample_weight=sample_weight):
            warnings.warn(problem, stacklevel=2)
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

    def _answer(self, method: str, X: Any, refuse: bool) -> Any:
        """Check new rows, and hand them to a method of the estimator."""
        check_is_fitted(self)
        X = _as_rows(X)
        if self._names and column_names(X) not in (None, self._names):
            X = in_order(X, self._names, type(self).__name__)
        new_rows.warn_if_unnamed(X, self._names, type(self).__name__)
        if self._profile is not None:
            X = self._profile.respell(X)
            methods = ("decision_function", "predict_proba", "predict")
            finest = next(name for name in methods if hasattr(self.estimator_, name))
            self._profile.check(X, getattr(self.estimator_, finest), refuse)
        m = len(self._learning) + len(self.held_out_)
        rows = _known_columns(self.estimator_, X, self._learning, m)
        with doubts.tolerating(not refuse):
            return getattr(self.estimator_, method)(rows)

    def __getattr__(self, name: str) -> Any:
        if name == "predict_proba":  # Python comes here only if the model has none
            raise AttributeError(
                "This model gives no probabilities, so there is no predict_proba. To "
                "get some, fit CertifiedClassifier(CalibratedClassifierCV(model)), "
                "where the default model is sb.certification.TwoStageClassifier()."
            )
        return object.__getattribute__(self, name)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(states.certified_classifier(state))

    def __sklearn_tags__(self) -> Tags:
        tags, model = super().__sklearn_tags__(), self._model()
        if isinstance(model, BaseEstimator):
            inner = get_tags(model)
            tags.input_tags = inner.input_tags
            if inner.classifier_tags:
                tags.classifier_tags.multi_class = inner.classifier_tags.multi_class
        return tags


@contextmanager
def _fitting(model: Any, cells: Cells) -> Iterator[None]:
    """Show that a user's estimator is at work, and help if it cannot take raw rows."""
    if isinstance(model, TwoStageClassifier):  # it needs neither
        yield
        return
    try:
        with clock("Fitting"):
            yield
    except ValueError as error:
        if cells.words or cells.gaps.any():
            error.add_note(
                "X holds text or gaps. If the estimator cannot take them, encode and "
                "fill them inside the estimator, as in make_pipeline(sb.TableEncoder(),"
                " StandardScaler(), your_model). Doing so beforehand, on all the rows, "
                "can void the bound."
            )
        raise


def _fresh_copy(model: Any) -> Any:
    """Clone the model, and refuse anything that cannot learn to predict labels."""
    methods = ("fit", "get_params", "__sklearn_tags__")
    if not isinstance(model, type) and all(hasattr(model, name) for name in methods):
        # A stack of classifiers has no predict until it is fitted.
        predicts = is_classifier(model) or hasattr(model, "predict")
        if predicts and not is_regressor(model):
            return clone(model)
    raise ValueError(
        "estimator must be a scikit-learn classifier, such as SVC(), or a pipeline "
        f"that ends in one; got {model!r}. A class of your own should inherit from "
        "ClassifierMixin and BaseEstimator. For any other model, use "
        "simbook.certificates.from_predictions."
    )


def _fit(model: Any, X: Any, split: Split, groups: Any, params: dict[str, Any]) -> None:
    """Fit on the learning rows ``X``, with their share of the other arguments."""
    y = split.labels[split.learning]
    params = _check_method_params(split.labels, params, split.learning)
    own = {} if groups is None else {"groups": np.asarray(groups)[split.learning]}
    routing = get_config()["enable_metadata_routing"]
    if own and (routing or not params) and _asks_for_groups(model, "fit"):
        with config_context(enable_metadata_routing=True):
            model.fit(X, y, **params, **own)
        return
    # Without routing, an argument goes to the last step, or to the step that it names.
    last, path = model, ""
    while isinstance(last, Pipeline) and not routing:
        last, path = last[-1], f"{path}{last.steps[-1][0]}__"
    splitter = getattr(last, "cv", None)
    if has_fit_parameter(last, "groups") or _asks_for_groups(splitter, "split"):
        params |= own
    model.fit(X, y, **{k if "__" in k else path + k: v for k, v in params.items()})


def _asks_for_groups(part: Any, method: str) -> bool:
    try:
        with config_context(enable_metadata_routing=True):
            return bool(get_routing_for_object(part).consumes(method, ["groups"]))
    except NotImplementedError:  # AdaBoost takes no part in routing
        return False


def _known_columns(model: Any, X: Any, learning: Rows, n_rows: int) -> Any:
    """If ``X`` holds kernel values or distances, keep those with the learning rows."""
    if not get_tags(model).input_tags.pairwise:
        return X
    X = X if hasattr(X, "shape") else np.asarray(X)
    if X.shape[1:] != (n_rows,):
        raise ValueError(
            f"The estimator takes a precomputed matrix, so X needs a column for each "
            f"of the {n_rows:,} rows given to fit; got shape {X.shape}."
        )
    return _safe_indexing(X, learning, axis=1)


def _describe(model: Any) -> str:
    if isinstance(model, TwoStageClassifier):
        return f"the paper's two stages with a {model.kernel_} kernel"
    if isinstance(model, Pipeline):
        return f"a pipeline that ends in {type(model[-1]).__name__}"
    return type(model).__name__


def _as_rows(X: Any) -> Any:
    """Leave ``X`` in its own form, unless rows cannot be picked from that."""
    checks.refuse_masked(X, "X")
    only_array_like = hasattr(X, "__array__") and not hasattr(X, "__getitem__")
    return np.asarray(X) if only_array_like else X


def _labels(y: Any, n_rows: int) -> NDArray[Any]:
    if np.asarray(y, dtype=object).shape == (n_rows, 1):
        y = column_or_1d(y, warn=True)
    return class_labels(y, "y", n_rows)
