import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_matrix, csr_array
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import simbook as sb
from simbook import SimilarityClassifier

X, y = sb.datasets.TwoBalls(d=3, offset=0.4, radius=0.6).sample(100, random_state=0)


@parametrize_with_checks(
    [*(SimilarityClassifier(norm) for norm in sb.NORMS), SimilarityClassifier(lam="cv")]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("norm", sb.NORMS)
def test_the_landmarks_reproduce_the_scores(norm):
    clf = SimilarityClassifier(norm=norm, margin=2).fit(X + 1, y)
    inputs = np.column_stack([X + 1, np.ones(100)])
    landmarks = np.column_stack([clf.landmarks_, np.ones(len(clf.landmarks_))])
    scores = inputs @ clf.A_ @ landmarks.T @ clf.alpha_[clf.alpha_ != 0]
    np.testing.assert_allclose(clf.decision_function(X + 1), scores, atol=1e-9)
    assert (clf.coef_.shape, clf.intercept_.shape) == ((1, 3), (1,))


def test_the_intercept_separates_what_the_origin_cannot():
    X, y = [[1.0], [3.0]], [-1, 1]
    assert SimilarityClassifier().fit(X, y).score(X, y) == 1
    plain = SimilarityClassifier(fit_intercept=False).fit(X, y)
    assert (plain.score(X, y), plain.intercept_[0], plain.A_.shape) == (0.5, 0, (1, 1))


@pytest.mark.parametrize("pair", [("no", "yes"), (False, True), (3, 7), (0.5, 1.5)])
def test_any_two_labels_in_a_data_frame(pair):
    table = pd.DataFrame(X, columns=list("abc"))
    clf = SimilarityClassifier().fit(table, pd.Series(np.where(y > 0, *pair[::-1])))
    expected = np.where(SimilarityClassifier().fit(X, y).predict(X) > 0, *pair[::-1])
    assert clf.predict(table).tolist() == expected.tolist()
    assert clf.feature_names_in_.tolist() == list("abc")


def test_grid_search_over_a_one_vs_rest_pipeline():
    model = make_pipeline(StandardScaler(), OneVsRestClassifier(SimilarityClassifier()))
    grid = {"onevsrestclassifier__estimator__norm": ["l1", "trace"]}
    search = GridSearchCV(model, grid, cv=2).fit(*load_iris(return_X_y=True))
    assert search.best_score_ > 0.8


@pytest.mark.parametrize(("intercept", "x_star"), [(False, 4), (True, 5)])
def test_bound_is_display_11(intercept, x_star):
    clf = SimilarityClassifier(lam=0.01, margin=3, fit_intercept=intercept).fit(X, y)
    inputs = np.column_stack([X, np.ones(100)]) if intercept else X
    gap = x_star / 0.03 * (4 + 2 * math.sqrt(2 * math.log(10))) / 10
    expected = sb.similarity_error(clf.A_, inputs, y, margin=3) + gap
    assert clf.bound(sb.Ball(2), delta=0.1).value == pytest.approx(expected)
    clf.set_params(lam=5, margin=1, norm="l1", fit_intercept=not intercept)
    assert clf.bound(sb.Ball(2), delta=0.1).value == pytest.approx(expected)


@pytest.mark.parametrize("lam", ["auto", "cv"])
def test_bound_refuses_a_lam_chosen_from_the_data(lam):
    with pytest.raises(ValueError, match=f"lam='{lam}' depends.*adaptive=True"):
        SimilarityClassifier(lam=lam).fit(X, y).bound(sb.Ball(1))


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_bound_refuses_a_domain_that_misses_one_row(form):
    clf = SimilarityClassifier(lam=0.01).fit(form(X), y)
    low, high, radius = X.min(axis=0), X.max(axis=0), np.linalg.norm(X, axis=1).max()
    assert clf.bound(sb.Box(low, high)).vacuous
    nudge = np.array([0, 1e-6, 0])
    boxes = [sb.Box(low + nudge, high), sb.Box(low, high - nudge)]
    for domain in [*boxes, sb.Ball(radius - 1e-6)]:
        with pytest.raises(ValueError, match="outside the domain"):
            clf.bound(domain)


def test_a_zero_matrix_comes_with_its_cure():
    with pytest.warns(UserWarning, match="matrix is zero.*Lower lam"):
        assert not SimilarityClassifier(lam=10).fit(X, y).A_.any()
    xor = sb.datasets.xor()
    with pytest.warns(UserWarning, match="signed mean.*non-linear") as caught:
        assert not SimilarityClassifier().fit(xor.X, xor.y).A_.any()
    assert len(caught) == 1


def test_raw_spambase_warns_and_the_cure_works():
    X, y = sb.datasets.load("spambase")
    with pytest.warns(UserWarning, match="badly scaled.*fixed in advance"):
        SimilarityClassifier(lam=100).fit(X[::5], y[::5])
    cured = np.log1p(X[::5])
    assert SimilarityClassifier(lam=0.01).fit(cured, y[::5]).score(cured, y[::5]) > 0.9


@pytest.mark.parametrize(
    ("spoilt", "lam"),
    [
        (X * 1e-3, 1e-3),
        (X + 1e3, 1e3),
        (X * [1e-2, 1, 1], 1e-2),
        (X * [1e-4, 1, 1], "auto"),
    ],
)
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_tiny_shifted_and_swamped_features_warn(spoilt, lam, form):
    with pytest.warns(UserWarning, match="badly scaled"):
        SimilarityClassifier(lam=lam).fit(form(spoilt), y)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("norm", ["l1", "frobenius"])
def test_a_large_lam_is_not_blamed_on_the_scale_of_pixels(norm):
    pixels, labels = sb.datasets.load("fashion")
    kept = np.flatnonzero((labels > 0) | (np.arange(len(labels)) % 3 == 0))[:300]
    pixels, labels = pixels[kept] / 127.5 - 1, labels[kept]
    lam = 0.9 * sb.lambda_max(pixels, labels, norm=norm)
    clf = SimilarityClassifier(norm, lam).fit(pixels, labels)
    assert clf.score(pixels, labels) < 0.9  # a poor fit, and yet no warning


def test_noise_on_a_good_scale_is_not_blamed_on_scaling():
    noise = np.random.default_rng(0).permutation(y)
    assert SimilarityClassifier().fit(X, noise).score(X, noise) < 0.62


@pytest.mark.parametrize(
    ("norm", "x_star", "average"),
    [("l1", 4, 4 * math.sqrt(2 * math.log(8)) / 10), ("frobenius", 5, 5 / 10)],
)
def test_the_adaptive_bound_is_proposition_5_5(norm, x_star, average):
    clf = SimilarityClassifier(norm, lam="auto", margin=3).fit(X, y)
    size = np.abs(clf.A_).sum() if norm == "l1" else np.sqrt((clf.A_**2).sum())
    loss = np.maximum(0, 1 - y * clf.decision_function(X)).mean()
    price = 2 * average + x_star * (1 + math.sqrt(2 * math.log(10))) / 10
    bound = clf.bound(sb.Ball(2), delta=0.1, adaptive=True)
    assert bound.value == pytest.approx(loss + size / 3 * price)


def test_a_tiny_matrix_still_pays_the_least_price():
    with pytest.warns(UserWarning, match="matrix is zero"):
        clf = SimilarityClassifier(lam=10, fit_intercept=False).fit(X, y)
    expected = 1 + (3 + math.sqrt(2 * math.log(20))) / 10
    assert clf.bound(sb.Ball(2), adaptive=True).value == pytest.approx(expected)


@pytest.mark.parametrize("intercept", [False, True])
def test_similarity_is_the_bilinear_form(intercept):
    clf = SimilarityClassifier(fit_intercept=intercept).fit(X, y)
    extra = [1.0] * intercept
    expected = [[[*a, *extra] @ clf.A_ @ [*b, *extra] for b in X[5:8]] for a in X[:2]]
    np.testing.assert_allclose(clf.similarity(X[:2], X[5:8]), expected)


@pytest.mark.parametrize("norm", sb.NORMS)
@pytest.mark.parametrize("lam", [0.01, pytest.param("cv", marks=pytest.mark.slow)])
def test_sparse_rows_give_the_dense_fit_and_bound(norm, lam):
    rows = np.where(np.abs(X) > 0.1, X, 0)
    dense = SimilarityClassifier(norm, lam).fit(rows, y)
    sparse = SimilarityClassifier(norm, lam).fit(coo_matrix(rows), y)
    sparse = pickle.loads(pickle.dumps(sparse))
    for ask in (
        lambda clf, rows: clf.decision_function(rows),
        lambda clf, rows: clf.similarity(rows[:3], rows),
        lambda clf, rows: clf.bound(sb.Box(-1, 1), adaptive=True).value,
    ):
        found = ask(sparse, csr_array(rows))
        np.testing.assert_allclose(found, ask(dense, rows), rtol=0.01, atol=0.02)


def test_masked_entries_are_refused():
    clf, masked = SimilarityClassifier().fit(X, y), np.ma.masked_greater(X, 0.8)
    for call in (lambda: clf.fit(masked, y), lambda: clf.predict(masked)):
        with pytest.raises(ValueError, match="masked"):
            call()


def test_a_refit_that_fails_leaves_the_old_fit_whole():
    table = pd.DataFrame(X, columns=list("abc"))
    clf = SimilarityClassifier().fit(table, y)
    before = clf.decision_function(table)
    with pytest.raises(ValueError, match="lam must be"):
        clf.set_params(lam="best").fit(table[["c", "b"]], y)
    assert clf.feature_names_in_.tolist() == list("abc")
    np.testing.assert_array_equal(clf.decision_function(table), before)


def test_score_speaks_up_about_labels_that_are_written_otherwise():
    names = np.where(y > 0, "high", "low")
    with pytest.raises(ValueError, match=r"'low\.'.*\['high', 'low'\]"):
        SimilarityClassifier().fit(X, names).score(X, np.char.add(names, "."))
    with pytest.warns(UserWarning, match=r"labels include \[0\]"):
        SimilarityClassifier().fit(X, y).score(X, (y > 0).astype(int))


def test_columns_named_by_integers_must_keep_their_order():
    table = pd.DataFrame(X)
    clf = SimilarityClassifier().fit(table, y)
    assert clf.score(table, y) == clf.score(X, y)
    with pytest.raises(ValueError, match="same order"):
        clf.predict(table[[2, 1, 0]])


@pytest.mark.parametrize("norm", sb.NORMS)
def test_a_pickle_holds_no_row_but_the_landmarks(norm):
    clf = SimilarityClassifier(norm).fit(X, y)
    saved = pickle.dumps(clf)
    whole = [i for i, row in enumerate(X) if all(x.tobytes() in saved for x in row)]
    assert whole == np.flatnonzero(clf.alpha_).tolist()


def test_too_many_scores_are_refused_at_once():
    many = np.zeros((100_000, 3))
    with pytest.raises(ValueError, match="80.0 GB.*block of rows"):
        SimilarityClassifier().fit(X, y).similarity(many, many)


def test_unit_rows_in_float32_are_told_a_radius_that_will_do():
    rows = (X / np.linalg.norm(X, axis=1, keepdims=True)).astype(np.float32)
    clf = SimilarityClassifier(lam=0.01).fit(rows, y)
    with pytest.raises(ValueError, match=r"rounding.*Ball\(1.0001\)"):
        clf.bound(sb.Ball(1))
    assert clf.bound(sb.Ball(1.0001)).value > 0


@pytest.mark.parametrize("intercept", [False, True])
def test_similarity_error_is_the_double_sum(intercept):
    names = np.where(y > 0, "yes", "no")
    clf = SimilarityClassifier(margin=2, fit_intercept=intercept).fit(X, names)
    votes = (np.outer(y[:30], y[:30]) * clf.similarity(X[:30], X[:30])).mean(axis=1)
    expected = np.maximum(0, 1 - votes / 2).mean()
    assert clf.similarity_error(X[:30], names[:30]) == pytest.approx(expected)


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("intercept", [False, True])
def test_error_bound_is_that_of_the_weights_that_predict(form, intercept):
    names, rows = np.where(y > 0, "yes", "no"), X + 0.5 * intercept
    clf = SimilarityClassifier("l1", fit_intercept=intercept).fit(form(rows), names)
    coef = np.append(clf.coef_, [clf.intercept_[0]] * intercept)
    inputs = np.column_stack([rows, *[np.ones(100)] * intercept])
    bound = clf.error_bound(form(rows), names, delta=0.1).value
    assert bound == pytest.approx(
        sb.certificates.from_weights(coef, inputs, y, 0.1).value
    )
    assert 1 - clf.score(rows, names) < bound < 0.5
    with pytest.raises(ValueError, match="true labels include"):
        clf.error_bound(rows, y)


def test_a_fit_computes_the_signed_mean_once(monkeypatch):
    from simbook.solvers import stage_one, stage_two, tuning

    calls, real = [], stage_one.rounded_signed_mean
    for module in (stage_one, stage_two, tuning):
        monkeypatch.setattr(
            module, "rounded_signed_mean", lambda *a: calls.append(a) or real(*a)
        )
    SimilarityClassifier(lam=0.01).fit(X, y)
    assert len(calls) == 1
