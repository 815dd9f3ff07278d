"""from_weights and error_bound, against Theorem 9.18 written out in full."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import beta

import simbook as sb
from simbook.certificates import from_weights, shifted_threshold


def sample(m, d, useful, shift):
    rng = np.random.default_rng(0)
    y, w = rng.choice([-1, 1], size=m), (np.arange(d) < useful) * rng.uniform(1, 2, d)
    return w, rng.normal(shift * np.outer(y, w / np.linalg.norm(w))), y


def literal_counting(w, X, y, delta):
    """Proposition 9.16 in whole numbers, with the beta quantile for B."""
    S, (m, d), bounds = np.flatnonzero(w), X.shape, []
    for top in 2 ** (np.arange(97) / 8):
        n = np.round(top * w[S] / np.abs(w).max())
        s, t = len(S), int(np.abs(n).sum())
        k = np.sum(y * (X[:, S] @ n) <= np.abs(X[:, S]).sum(axis=1) / 2)
        points = sum(2**j * math.comb(s, j) * math.comb(t, j) for j in range(s + 1))
        shares = s * (s + 1) * math.comb(d, s) * t * (t + 1) * points
        bounds.append(beta.isf(delta / shares, k + 1, m - k) if k < m else 1)
    return min(bounds)


def test_counting_wins_for_a_few_weights():
    w, X, y = sample(500, 40, 2, 1.5)
    found = from_weights(w, X, y, 0.06)
    assert (found.name, found.delta, found.details["features"]) == ("counting", 0.06, 2)
    assert found.value == pytest.approx(literal_counting(w, X, y, 0.02), rel=1e-6)


def test_rung_4_wins_for_many_weights():
    w, X, y = sample(500, 60, 60, 4)
    expected = shifted_threshold(w, X, y, delta=0.02).value
    assert from_weights(w, X, y, 0.06).value == pytest.approx(expected)


def test_rung_4_on_the_support_wins_for_many_weights_among_more():
    w, X, y = sample(2000, 600, 20, 3)
    share = 0.02 / (20 * 21 * math.comb(600, 20))
    expected = shifted_threshold(w[:20], X[:, :20], y, delta=share).value
    assert from_weights(w, X, y, 0.06).value == pytest.approx(expected)


@pytest.mark.parametrize(
    "form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array]
)
@pytest.mark.parametrize("useful", [2, 30])
def test_sparse_rows_give_what_dense_rows_give(form, useful):
    w, X, y = sample(400, 30, useful, 3)
    X[np.abs(X) < 1] = 0
    expected = from_weights(w, X, y).value
    assert from_weights(w, form(X), y).value == pytest.approx(expected)


def test_a_million_sparse_features_are_never_written_out():
    m, d, y = 4000, 10**6, np.tile([1, -1], 2000)
    columns = np.column_stack([y > 0, 2 + 200 * np.arange(m)]).ravel()
    X = sparse.csr_array((np.ones(2 * m), columns, 2 * np.arange(m + 1)), shape=(m, d))
    w = np.concatenate([[-1, 1], np.zeros(d - 2)])
    assert 2 * math.log(d) / m < from_weights(w, X, y).value < 0.015


@pytest.mark.parametrize("size", [1e-300, 1e300])
def test_the_scale_of_the_weights_and_rows_does_not_matter(size):
    w, X, y = sample(200, 5, 2, 2)
    expected = from_weights(w, X, y).value
    assert from_weights(size * w, size * X, y).value == pytest.approx(expected)


def test_a_score_of_zero_is_an_error():
    X, y = [[1.0, 0.0], [0.0, 1.0]] * 500, [1] * 1000
    assert from_weights([1, 0], X, y).value > 0.5
    assert from_weights([0, 0], X, y).vacuous


@pytest.mark.parametrize("intercept", [True, False])
def test_error_bound_supplies_the_constant_feature_and_the_signs(intercept):
    _, X, y = sample(300, 4, 2, 2)
    X, words = X + 0.5, np.where(y > 0, "yes", "no")
    clf = sb.SimilarityClassifier("l1", fit_intercept=intercept).fit(X, words)
    w, rows = clf.coef_[0], X
    if intercept:
        w, rows = np.append(w, clf.intercept_), np.column_stack([X, np.ones(300)])
    assert clf.error_bound(X, words, 0.1) == from_weights(w, rows, y, 0.1)


def test_rows_and_labels_in_different_orders_are_refused():
    w, X, y = sample(20, 2, 2, 2)
    with pytest.raises(ValueError, match="different order"):
        from_weights(w, pd.DataFrame(X), pd.Series(y)[::-1])
