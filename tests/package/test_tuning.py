"""The choice of lam, against LinearSVC and against a search of the whole path."""

from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import minmax_scale
from sklearn.svm import LinearSVC

import simbook as sb
from simbook import SimilarityClassifier
from simbook.norms import L1
from simbook.solvers import tuning, two_stages
from simbook.support.matrices import with_constant


@cache
def sample(kind):
    """Data on which the constant feature alone would decide lambda_max."""
    rng = np.random.default_rng(0)
    y = np.where(rng.random(800) < 0.13, 1.0, -1.0)
    if kind == "text":  # short messages; the rare class favours a few words
        usual = 1 / np.arange(1, 301)
        spam = usual * np.where(np.arange(300) % 15 == 14, 25, 1)
        chances = np.where(y[:, None] > 0, spam / spam.sum(), usual / usual.sum())
        counts = csr_matrix(rng.multinomial(15, chances))
        return TfidfTransformer().fit_transform(counts), y
    if kind == "imbalanced":
        return rng.normal(size=(800, 8)) + np.outer(y, [1, 0.7, 0.5, 0, 0, 0, 0, 0]), y
    if kind == "shifted":
        X = rng.normal(size=(800, 3))
        return X + 37, np.sign(X @ [1, -1, 0.5])
    X, y = sb.datasets.load("spambase")
    return minmax_scale(X)[::4], y[::4]


KINDS = ["text", "imbalanced", "shifted", "in [0, 1]"]


@pytest.mark.parametrize("norm", sb.NORMS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_default_is_about_as_accurate_as_a_linear_svm(kind, norm):
    shortfalls = []
    for seed in range(3):
        X, X_test, y, y_test = train_test_split(*sample(kind), random_state=seed)
        ours = SimilarityClassifier(norm).fit(X, y).score(X_test, y_test)
        shortfalls.append(LinearSVC().fit(X, y).score(X_test, y_test) - ours)
    assert np.mean(shortfalls) < 0.03


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "norm"),
    [*((kind, "l1") for kind in KINDS), ("shifted", "frobenius"), ("shifted", "l21")],
)
def test_cv_is_about_as_accurate_as_the_best_on_the_path(kind, norm):
    X, X_test, y, y_test = train_test_split(*sample(kind), random_state=0)
    ours = SimilarityClassifier(norm, lam="cv").fit(X, y).score(X_test, y_test)
    X, X_test = with_constant(X), with_constant(X_test)
    lams = sb.lambda_max(X, y, norm=norm) * np.geomspace(0.3, 1e-7, 14)
    coefs = [two_stages(X, y, norm, lam).coef for lam in lams]
    assert ours > max(np.mean(y_test * (X_test @ coef) > 0) for coef in coefs) - 0.03


def test_with_centred_features_and_equal_classes_auto_is_a_share_of_lambda_max():
    X = np.random.default_rng(0).normal(size=(20, 3)) + 1
    X, y = np.vstack([X, -X]), np.repeat([1, -1], 20)
    for norm in sb.NORMS:
        expected = sb.lambda_max(X, y, norm=norm, margin=2) / 100
        assert SimilarityClassifier(norm, margin=2).fit(X, y).lam_ == pytest.approx(
            expected
        )


def test_auto_on_a_case_worked_by_hand():
    # mu = (0, -1/2), g = (3/4, 0), and the classes' midpoint is 2 from the origin.
    X, y = [[1.0], [1.0], [1.0], [3.0]], [-1, -1, -1, 1]
    expected = 0.01 * (0.75 * 0.5 / 2) / np.hypot(1, 2)
    assert SimilarityClassifier("l1").fit(X, y).lam_ == pytest.approx(expected)


def test_the_losses_that_cv_keeps_are_those_of_five_separate_fits():
    X, y = sb.datasets.TwoBalls(d=3, offset=0.4, radius=0.6).sample(100, random_state=0)
    clf = SimilarityClassifier(lam="cv", margin=2).fit(X, y)
    fold = np.argsort(np.argsort(y, kind="stable")) % 5

    def losses(lam, out):
        part = SimilarityClassifier(lam=lam, margin=2).fit(X[~out], y[~out])
        return np.clip(1 - y[out] * part.decision_function(X[out]), 0, 2)

    expected = [
        np.hstack([losses(lam, fold == k) for k in range(5)]).mean()
        for lam in clf.cv_lams_
    ]
    np.testing.assert_allclose(clf.cv_losses_, expected, atol=0.005)
    assert len(expected) >= 8 and (np.diff(clf.cv_lams_) < 0).all()
    assert clf.cv_losses_[clf.cv_lams_ == clf.lam_] <= clf.cv_losses_.min() + 1e-3
    assert SimilarityClassifier().fit(X, y).cv_losses_.size == 0


@pytest.mark.parametrize(
    ("curve", "tried", "best"),
    [
        ([0.9, 0.91, 0.92, 0.91, 0.3, 0.2, 0.25, 0.3], 8, 5),  # it rises, then falls
        ([1 - k / 12 for k in range(11)] + [0.5], 12, 10),  # still falling at eight
        ([1.0] * 16, 16, 0),  # nothing beats a constant
    ],
)
def test_the_search_outlasts_a_plateau(monkeypatch, curve, tried, best):
    losses = iter(np.repeat(curve, 5))
    monkeypatch.setattr(tuning, "validation_loss", lambda *_: 2 * next(losses))
    y = np.repeat([1.0, -1.0], 5)
    found = tuning.choose_lam(y[:, None], y, L1(), intercept=False)
    assert (len(found.lams), found.lam) == (tried, found.lams[best])


def test_folds_keep_groups_whole_and_otherwise_balance_the_classes():
    y, groups = np.repeat([1.0, -1.0], [10, 30]), np.arange(40) // 4
    for fit, score in tuning.deal_folds(y, groups):
        assert not set(groups[fit]) & set(groups[score])
    folds = tuning.deal_folds(y)
    assert [np.sum(y[score] > 0) for _, score in folds] == [2] * 5
    assert sorted(np.hstack([score for _, score in folds])) == list(range(40))
