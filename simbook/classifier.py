"""Both stages as one scikit-learn classifier."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from simbook import bounds, rademacher
from simbook.domains import Box, Domain, WithConstant, as_domain
from simbook.norms import L1, L21, Norm, get_norm
from simbook.similarity import empirical_error, lambda_max, similarity_score
from simbook.solvers import learn_similarity, tuning
from simbook.solvers.stage_one import TOL, warn_of_gap
from simbook.solvers.stage_two import solve_checked
from simbook.support import checks, limits, matrices
from simbook.support.checks import Array, Data
from simbook.support.labels import check_known_labels, two_classes

_MANY_CLASSES = "Wrap this estimator in sklearn.multiclass.OneVsRestClassifier."
_AUTO_SHARE = 0.01


class SimilarityClassifier(ClassifierMixin, BaseEstimator):
    """Learn a similarity by (2), then a linear classifier on it by (6).

    The penalty treats all features alike, so put them on one scale first. ``X`` may be
    a ``scipy.sparse`` matrix, and may have up to a million features.

    Parameters
    ----------
    norm : str or Norm
        "l1", "frobenius", "l21", "trace", or a norm of your own.
    lam : float, "auto" or "cv"
        The weight of the penalty. "auto" is 0.01 times ``lambda_max``. "cv" lowers it
        from 0.3 to 0.0001 times ``lambda_max`` in eight steps, and stops before the
        hinge loss of stage one rises in five-fold cross-validation.
    margin : float
        The paper's r.
    fit_intercept : bool
        Whether to add a last feature that is always 1. It is penalised like the rest.

    Attributes
    ----------
    classes_ : array of shape (2,)
        The two labels, sorted. The second plays +1.
    coef_ : array of shape (1, d)
        The weights of the features.
    intercept_ : array of shape (1,)
        The weight of the constant feature, or zero.
    A_ : array of shape (d, d), or (d + 1, d + 1) with an intercept
        The learnt matrix. If ``X`` is sparse or has over 5,000 features, it is sparse
        or kept as factors, as :func:`learn_similarity` describes.
    alpha_ : array of shape (m,)
        The weights of the training examples, mostly zero.
    landmarks_ : array of shape (k, d)
        The training rows whose weight is not zero, in their original order.
    lam_ : float
        The weight of the penalty that was used.

    Examples
    --------
    >>> X, y = [[-2.0], [-1.0], [1.0], [3.0]], ["no", "no", "yes", "yes"]
    >>> SimilarityClassifier().fit(X, y).predict([[-1.5], [2.0]]).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        norm: str | Norm = "frobenius",
        lam: float | str = "auto",
        margin: float = 1.0,
        fit_intercept: bool = True,
    ) -> None:
        self.norm = norm
        self.lam = lam
        self.margin = margin
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows of ``X`` and their labels ``y``, of two classes.

        If this fails, an earlier fit is left as it was.
        """
        rows, classes, signs = self._checked_sample(X, y)
        inputs = matrices.with_constant(rows) if self.fit_intercept else rows
        margin = checks.positive(self.margin, "margin")
        lam = self._choose_lam(inputs, signs, margin)

        fit = learn_similarity(inputs, signs, norm=self.norm, lam=lam, margin=margin)
        # This is learn_separator, without checking the matrix a second time.
        separator = solve_checked(inputs, signs, fit.A, margin, "auto", TOL)
        warn_of_gap("Stage two", separator.gap, TOL)
        if matrices.features_used(fit.A).size:
            advice = tuning.bad_scaling(inputs, signs, separator.coef)
        else:
            advice = tuning.zero_matrix(inputs, signs, self.norm, lam, margin)
        if advice:
            warnings.warn(advice, stacklevel=2)

        validate_data(self, X, skip_check_array=True)  # records the columns' names
        d = rows.shape[1]
        self.classes_, self.lam_, self.A_ = classes, lam, fit.A
        self.alpha_, self.landmarks_ = separator.alpha, rows[separator.alpha != 0]
        self.coef_ = separator.coef[None, :d]
        self.intercept_ = separator.coef[d:] if self.fit_intercept else np.zeros(1)
        # What bound() needs, kept apart from parameters that may be set again.
        self._settings = self.get_params()
        self._empirical_error = empirical_error(fit.A, inputs, signs, margin)
        self._training_loss = separator.objective
        self._extreme_rows = rows[[matrices.squared_sums(rows, axis=1).argmax()]]
        self._ranges = matrices.column_ranges(rows)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Return f(x) for each row: positive where ``classes_[1]`` is predicted."""
        return self._checked_rows(X) @ self.coef_[0] + self.intercept_[0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the predicted label of each row."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None) -> float:
        """Return the share of rows whose label is predicted correctly."""
        accuracy = super().score(X, y, sample_weight)
        check_known_labels(np.ravel(y), self.classes_)
        return accuracy

    def similarity(self, X: ArrayLike, other: ArrayLike) -> Array:
        """Return the learnt score of each row of ``X`` with each row of ``other``.

        The scores were learnt to vote well on average. They are no distance: a row
        need not score highest with itself, or with its neighbours.
        """
        first, second = self._checked_rows(X), self._checked_rows(other)
        if self._settings["fit_intercept"]:
            first, second = map(matrices.with_constant, (first, second))
        return similarity_score(self.A_, first, second)

    def bound(
        self, domain: Domain, delta: float = 0.05, *, adaptive: bool = False
    ) -> bounds.Bound:
        """Bound the hinge risk of this fit, and with it the error rate.

        The bound holds with probability at least ``1 - delta`` if the training rows
        were drawn independently, and the domain, the norm and any preprocessing were
        fixed before they were seen. A scaler fitted to the same rows breaks that.

        Parameters
        ----------
        domain : Ball or Box
            A set that holds every possible row of ``X``, without the constant.
        delta : float
            The largest probability with which the bound may fail.
        adaptive : bool
            False gives Theorem 2, for which ``lam`` and ``margin`` must be fixed in
            advance too. True gives Proposition 5.5, which pays for the norm of the
            matrix that was learnt. It holds however those two were chosen, and is
            usually far smaller.
        """
        check_is_fitted(self, "coef_")
        if isinstance(self._settings["lam"], str) and not adaptive:
            raise ValueError(
                f"lam={self._settings['lam']!r} depends on the data, and Theorem 2 "
                "needs lam fixed before they are seen. Pass adaptive=True for a bound "
                "that holds for every lam at once."
            )
        self._check_domain(domain)
        if self._settings["fit_intercept"]:
            domain = WithConstant(domain)
        if adaptive:
            return self._adaptive_bound(domain, checks.delta(delta))
        norm, m, d = self._settings["norm"], len(self.alpha_), self.A_.shape[0]
        return bounds.classifier_bound(
            self._empirical_error,
            rademacher=rademacher.upper_bound(m=m, d=d, norm=norm, domain=domain),
            x_star=rademacher.x_star(norm=norm, domain=domain, d=d),
            m=m,
            lam=self.lam_,
            margin=self._settings["margin"],
            delta=delta,
        )

    def _adaptive_bound(self, domain: Domain, delta: float) -> bounds.Bound:
        norm = get_norm(self._settings["norm"])
        m, d = len(self.alpha_), self.A_.shape[0]
        is_sparse_norm = type(norm) in (L1, L21)
        average = rademacher.massart_bound if is_sparse_norm else rademacher.upper_bound
        terms = bounds.adaptive_terms(
            # A stored fit may know only the loss of stage one, which is no smaller.
            error=getattr(self, "_training_loss", self._empirical_error),
            size=norm.value(self.A_) / self._settings["margin"],
            rademacher=average(m=m, d=d, norm=norm, domain=domain),
            x_star=rademacher.x_star(norm=norm, domain=domain, d=d),
            m=m,
            delta=delta,
        )
        return bounds.Bound("Proposition 5.5", "classifier's hinge risk", terms, delta)

    def _check_domain(self, domain: Domain) -> None:
        """Refuse a domain that misses a training row."""
        as_domain(domain).check(self._extreme_rows)  # the longest decides for a ball
        if isinstance(domain, Box):
            # A stored fit may have no ranges. Its extreme rows then cover a box too.
            domain.check(getattr(self, "_ranges", self._extreme_rows))

    def _checked_sample(
        self, X: ArrayLike, y: ArrayLike
    ) -> tuple[Data, NDArray[Any], Array]:
        """Return the rows, the two classes, and the labels as -1 and +1."""
        if not isinstance(self.fit_intercept, bool | np.bool_):
            raise ValueError(
                f"fit_intercept must be True or False; got {self.fit_intercept!r}."
            )
        checks.refuse_masked(X, "X")
        checks.refuse_masked(y, "y")
        rows, labels = check_X_y(X, y, "csr", dtype=np.float64, estimator=self)
        limits.check_features(rows.shape[1] + self.fit_intercept)
        classes = two_classes(labels, _MANY_CLASSES)
        signs = np.where(labels == classes[1], 1.0, -1.0)
        return checks.features_or_sparse(rows), classes, signs

    def _checked_rows(self, X: ArrayLike) -> Data:
        check_is_fitted(self, "coef_")
        checks.refuse_masked(X, "X")
        return validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)

    def _choose_lam(self, inputs: Data, signs: Array, margin: float) -> float:
        if not isinstance(self.lam, str):
            return checks.positive(self.lam, "lam")
        if self.lam == "cv":
            by_class = np.argsort(signs, kind="stable")  # so each fold has its share
            X, y = inputs[by_class], signs[by_class]
            return tuning.choose_lam(X, y, self.norm, tuning.Search(), margin)
        if self.lam != "auto":
            raise ValueError(
                f"lam must be 'auto', 'cv' or a positive number; got {self.lam!r}."
            )
        largest = lambda_max(inputs, signs, norm=self.norm, margin=margin)
        return _AUTO_SHARE * largest or 1.0  # if lambda_max is 0, any lam gives A = 0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags
