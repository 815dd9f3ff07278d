"""Both stages as one scikit-learn classifier."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from simbook import bounds, certificates, rademacher
from simbook._stored import states
from simbook.domains import Ball, Box, Domain, WithConstant, as_domain
from simbook.norms import L1, L21, Norm, get_norm
from simbook.results import constant_error
from simbook.similarity import (
    dual_of_pair,
    empirical_error,
    hinge_loss,
    similarity_score,
)
from simbook.solvers import tuning, two_stages
from simbook.solvers.stage_one import TOL, nonzero_signed_mean, warn_of_gap
from simbook.support import checks, labels, limits, matrices
from simbook.support.checks import Array, Data

_MANY_CLASSES = "Wrap this estimator in sklearn.multiclass.OneVsRestClassifier."


class SimilarityClassifier(ClassifierMixin, BaseEstimator):
    """Learn a similarity between rows, then a linear classifier built on it.

    These are the paper's two stages, :book:`(2) <02a-formulation#equation-2>` and
    :book:`(6) <02a-formulation#equation-6>`. The penalty treats all features alike, so
    put them on one scale first. ``X`` may be a ``scipy.sparse`` matrix, and may have up
    to a million features.

    Parameters
    ----------
    norm : str or Norm, default "frobenius"
        How the size of the learnt matrix is measured. "l1" and "l21" use few features,
        while "frobenius" and "trace" use them all. It may also be a norm of your own.
    lam : float, "auto" or "cv", default "auto"
        The weight of the penalty on that size: the larger, the simpler the classifier.
        "auto" is a hundredth of the weight at which the features begin to be
        used. "cv" tries eight to sixteen weights, and keeps the best in
        five-fold cross-validation; it costs some forty fits.
        :book:`Chapter 8 <08d-paths#choosing-lambda>` gives both rules.
    margin : float, default 1
        By how much a row should be more similar, on average, to its own class than to
        the other. The predictions depend only on ``lam * margin``, so leave it at 1.
    fit_intercept : bool, default True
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
        The training rows whose weight is not zero, in their original order. No other
        row is kept.
    lam_ : float
        The weight of the penalty that was used.
    cv_lams_, cv_losses_ : arrays of shape (n,)
        The weights that "cv" tried, largest first, and for each the mean loss on the
        rows left out: the hinge, capped at 2. They are empty for any other ``lam``.

    Examples
    --------
    >>> X, y = [[-2.0], [-1.0], [1.0], [3.0]], ["no", "no", "yes", "yes"]
    >>> sb.SimilarityClassifier().fit(X, y).predict([[-1.5], [2.0]]).tolist()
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
        """Learn from labelled rows. If this fails, an earlier fit is left as it was.

        Parameters
        ----------
        X : array, sparse array or data frame of shape (m, d)
            One row of numbers for each example.
        y : array of shape (m,)
            The labels, of two classes.

        Returns
        -------
        self
        """
        rows, classes, signs = self._checked_sample(X, y)
        inputs = matrices.with_constant(rows) if self.fit_intercept else rows
        norm = get_norm(self.norm, inputs.shape[1])
        margin = checks.positive(self.margin, "margin")
        mu = nonzero_signed_mean(inputs, signs)
        lam, lams, losses = self._choose_lam(inputs, signs, mu, norm, margin)

        fit = two_stages(inputs, signs, norm, lam, margin=margin, mu=mu)
        warn_of_gap("Stage one", fit.similarity.gap, TOL * fit.similarity.objective)
        warn_of_gap("Stage two", fit.separator.gap, TOL)
        if mu.any() and not fit.coef.any():
            warnings.warn(
                "The learnt matrix is zero, so every prediction is the same: lam = "
                f"{lam:.3g} reaches lambda_max = "
                f"{dual_of_pair(norm, mu, mu) / margin:.3g}. Lower lam, or use "
                "lam='auto'.",
                stacklevel=2,
            )
        elif advice := tuning.scaling_advice(inputs, signs, fit.coef):
            warnings.warn(advice, stacklevel=2)

        validate_data(self, X, skip_check_array=True)  # records names that are text
        self._columns = list(getattr(X, "columns", []))
        d, alpha = rows.shape[1], fit.separator.alpha
        self.classes_, self.A_ = classes, fit.A
        self.lam_, self.cv_lams_, self.cv_losses_ = lam, lams, losses
        self.alpha_, self.landmarks_ = alpha, rows[alpha != 0]
        self.coef_ = fit.coef[None, :d]
        self.intercept_ = fit.coef[d:] if self.fit_intercept else np.zeros(1)
        # What bound() needs, kept apart from parameters that may be set again.
        self._settings = self.get_params()
        self._empirical_error = hinge_loss(fit.A @ mu / margin, inputs, signs)
        self._training_loss = fit.separator.objective
        self._constant_loss = 2 * constant_error(signs)  # its hinge loss
        self._longest = np.sqrt(matrices.squared_sums(rows, axis=1).max())
        self._ranges = matrices.column_ranges(rows)
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """Score each row: positive where ``classes_[1]`` is predicted.

        Parameters
        ----------
        X : array, sparse array or data frame of shape (n, d)
            Rows with the columns of the training rows.

        Returns
        -------
        array of shape (n,)
        """
        return self._checked_rows(X) @ self.coef_[0] + self.intercept_[0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the label of each row.

        Parameters
        ----------
        X : array, sparse array or data frame of shape (n, d)
            Rows with the columns of the training rows.

        Returns
        -------
        array of shape (n,)
        """
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None) -> float:
        """Return the share of rows whose label is predicted correctly.

        Parameters
        ----------
        X : array, sparse array or data frame of shape (n, d)
            Rows with the columns of the training rows.
        y : array of shape (n,)
            Their true labels.
        sample_weight : array of shape (n,), optional
            How much each row counts.

        Returns
        -------
        float
        """
        accuracy = super().score(X, y, sample_weight)
        labels.check_known_labels(np.ravel(y), self.classes_)
        return accuracy

    def similarity(self, X: ArrayLike, other: ArrayLike) -> Array:
        """Return the learnt score of each row of ``X`` with each row of ``other``.

        The scores were learnt to vote well on average. They are no distance: a row
        need not score highest with itself, or with its neighbours.

        Parameters
        ----------
        X, other : arrays, sparse arrays or data frames of shapes (n, d) and (n2, d)
            Rows with the columns of the training rows. Over 250 million pairs are
            refused: ask for a block of rows at a time.

        Returns
        -------
        array of shape (n, n2)
        """
        return similarity_score(self.A_, self._inputs(X), self._inputs(other))

    def similarity_error(self, X: ArrayLike, y: ArrayLike) -> float:
        """Measure how badly the learnt similarity separates the classes of some rows.

        This is :book:`(1) <02a-formulation#equation-1>`, with the constant feature
        supplied. It is 0 if every row is more similar to its own class than to the
        other by the margin, and 1 for a matrix of zeros. It is not an error rate.

        Parameters
        ----------
        X : array, sparse array or data frame of shape (n, d)
            Rows with the columns of the training rows. They are compared with each
            other, so give both classes in their usual shares.
        y : array of shape (n,)
            Their true labels.

        Returns
        -------
        float

        Examples
        --------
        >>> X, y = [[-2.0], [2.0]], ["no", "yes"]
        >>> clf = sb.SimilarityClassifier(fit_intercept=False).fit(X, y)
        >>> round(clf.similarity_error([[-1.0], [1.0]], y), 4)
        0.75
        """
        inputs = self._inputs(X)
        labels.check_aligned(X=X, y=y)
        signs = self._signs(y, inputs.shape[0])
        return empirical_error(self.A_, inputs, signs, self._settings["margin"])

    def error_bound(
        self, X: ArrayLike, y: ArrayLike, delta: float = 0.05
    ) -> certificates.Certificate:
        """Bound the error rate of this very classifier, from its training rows.

        It holds however ``lam`` and the norm were chosen, and needs no domain: see
        :book:`Theorem 9.18 <09d-training-rows#theorem-9-18>`. The rows must be
        independent draws, and **the features must be fixed in advance**: a scaler or a
        vocabulary fitted to the same rows is not covered. The constant is one of the
        features, so if you choose ``fit_intercept`` after seeing the sample, pass
        ``delta / 2``. The bound is smallest for a classifier with few features, as
        "l1" learns.

        Parameters
        ----------
        X : array, sparse array or data frame of shape (m, d)
            The training rows. The bound holds for all linear classifiers at once, so
            any other sample will do too, but not rows picked by looking at them. For
            rows that the fit never saw, ``certificates.from_predictions`` is tighter.
        y : array of shape (m,)
            Their true labels.
        delta : float, default 0.05
            The largest probability with which the bound may fail.

        Returns
        -------
        Certificate
            Its ``value`` is the bound on the error rate for new rows.

        Examples
        --------
        >>> X, y = sb.datasets.load("breast")
        >>> X = (X - 5.5) / 4.5  # each feature is a score from 1 to 10
        >>> clf = sb.SimilarityClassifier("l1").fit(X, y)
        >>> clf.error_bound(X, y).value < 0.2
        True
        """
        inputs = self._inputs(X)
        labels.check_aligned(X=X, y=y)
        coef = np.append(self.coef_, self.intercept_)[: inputs.shape[1]]
        signs = self._signs(y, inputs.shape[0])
        return certificates.from_weights(coef, inputs, signs, delta)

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
        delta : float, default 0.05
            The largest probability with which the bound may fail.
        adaptive : bool, default False
            False gives :book:`Theorem 2 <05-guaranteed-classification#theorem-2>`, for
            which ``lam`` and ``margin`` must be fixed in advance too. True gives
            :book:`Proposition 5.5 <05-guaranteed-classification#proposition-5-5>`,
            which grows with the norm of the matrix that was learnt. It holds however
            those two were chosen, and is usually far smaller.

        Returns
        -------
        Bound
            Its ``value`` is the bound, and its ``terms`` are the parts.

        Examples
        --------
        >>> rho = sb.datasets.TwoBalls(offset=0.75, radius=0.25)
        >>> clf = sb.SimilarityClassifier().fit(*rho.sample(5_000, random_state=0))
        >>> clf.bound(rho.domain, adaptive=True).vacuous
        False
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
        bound = bounds.classifier_bound(
            self._empirical_error,
            rademacher=rademacher.upper_bound(m=m, d=d, norm=norm, domain=domain),
            x_star=rademacher.x_star(norm=norm, domain=domain, d=d),
            m=m,
            lam=self.lam_,
            margin=self._settings["margin"],
            delta=delta,
        )
        return replace(bound, baseline=self._constant_loss)

    def _adaptive_bound(self, domain: Domain, delta: float) -> bounds.Bound:
        norm = get_norm(self._settings["norm"])
        m, d = len(self.alpha_), self.A_.shape[0]
        is_sparse_norm = type(norm) in (L1, L21)
        average = rademacher.massart_bound if is_sparse_norm else rademacher.upper_bound
        terms = bounds.adaptive_terms(
            error=self._training_loss,
            size=norm.value(self.A_) / self._settings["margin"],
            rademacher=average(m=m, d=d, norm=norm, domain=domain),
            x_star=rademacher.x_star(norm=norm, domain=domain, d=d),
            m=m,
            delta=delta,
        )
        name, quantity = "Proposition 5.5", "classifier's hinge risk"
        return bounds.Bound(name, quantity, terms, delta, baseline=self._constant_loss)

    def _check_domain(self, domain: Domain) -> None:
        """Refuse a domain that misses a training row."""
        d = self.n_features_in_
        if isinstance(as_domain(domain), Box):
            domain.check(self._ranges)
        else:  # the ball and the cube round the domain, on which the bounds rest
            Ball(domain.largest_norm(d)).check([[self._longest]])
            side = domain.largest_norm(d, np.inf)
            Box(-side, side).check(self._ranges)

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
        rows, found = check_X_y(X, y, "csr", dtype=float, ensure_all_finite=False)
        limits.check_features(rows.shape[1] + self.fit_intercept)
        classes = labels.two_classes(found, _MANY_CLASSES)
        signs = np.where(found == classes[1], 1.0, -1.0)
        return checks.features_or_sparse(rows), classes, signs

    def _checked_rows(self, X: ArrayLike) -> Data:
        check_is_fitted(self, "coef_")
        checks.refuse_masked(X, "X")
        rows = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        columns = list(getattr(X, "columns", []))
        if columns and self._columns and columns != self._columns:
            raise ValueError(
                "The columns of X must have the names that they had in fit, in the "
                "same order. Select them as X[training_frame.columns]."
            )
        return rows

    def _inputs(self, X: ArrayLike) -> Data:
        """Return the checked rows, with the constant feature if the fit has one."""
        rows = self._checked_rows(X)
        return matrices.with_constant(rows) if self._settings["fit_intercept"] else rows

    def _signs(self, y: ArrayLike, m: int) -> Array:
        """Return labels of the two known classes as -1 and +1."""
        found = labels.class_labels(y, "y", m, any_two=True)
        if not set(found.tolist()) <= set(self.classes_.tolist()):
            raise ValueError(labels.spellings(found, self.classes_))
        return np.where(found == self.classes_[1], 1.0, -1.0)

    def _choose_lam(
        self, X: Data, y: Array, mu: Array, norm: Norm, margin: float
    ) -> tuple[float, Array, Array]:
        """Return lam, and any values that were tried with their losses."""
        if not isinstance(self.lam, str):
            lam = checks.positive(self.lam, "lam")
        elif self.lam == "auto":
            scale = tuning.lam_scale(X, y, mu, norm, self.fit_intercept)
            lam = tuning.AUTO_SHARE * scale / margin
        elif self.lam == "cv":
            found = tuning.choose_lam(X, y, norm, intercept=self.fit_intercept, mu=mu)
            return found.lam / margin, found.lams / margin, found.losses
        else:
            raise ValueError(
                f"lam must be 'auto', 'cv' or a positive number; got {self.lam!r}."
            )
        return lam, np.empty(0), np.empty(0)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(states.similarity_classifier(state))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags
