"""The default model of CertifiedClassifier, on problems whose answer is known."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import parametrize_with_checks

import simbook as sb
from simbook.certification import TwoStageClassifier, _default, _features
from simbook.certification._features import FeatureMap, Kernel, simplest_good


@parametrize_with_checks([sb.CertifiedClassifier(random_state=0)])
def test_estimator_checks(estimator, check, monkeypatch):
    # The checks fit it over a hundred times, and are not about how far it searches.
    monkeypatch.setattr(_default, "FOLDS", 2)
    monkeypatch.setattr(_default, "PENALTIES", np.array([0.15]))
    monkeypatch.setattr(_features, "CENTRES", (50,))
    check(estimator)


def normal(m, d, seed=0):
    return np.random.default_rng(seed).normal(size=(m, d))


def test_a_flat_boundary_gets_the_linear_kernel_despite_wild_values():
    X, new = normal(300, 20), normal(2000, 20, seed=1)
    y = X.sum(axis=1) > 0
    X[:3, 0], X[3:6, 1] = 99999999, -1e300
    model = TwoStageClassifier().fit(X, y)
    assert model.kernel_ == "linear"
    assert model.score(new, new.sum(axis=1) > 0) > 0.92


def test_xor_is_found_among_idle_features_in_any_units():
    units = np.geomspace(1e-6, 1e6, 10)
    X, new = normal(300, 10), normal(2000, 10, seed=1)
    model = TwoStageClassifier().fit(X * units + 5, X[:, 0] * X[:, 1] > 0)
    assert model.weights_[:2].min() > 3 * model.weights_[2:].max()
    assert model.score(new * units + 5, new[:, 0] * new[:, 1] > 0) > 0.93


@pytest.mark.slow
def test_a_large_fit_finds_a_class_that_its_first_rows_barely_show():
    X, new = normal(12_000, 2), 3.3 * normal(4000, 2, seed=1)
    new = new[np.abs(np.hypot(*new.T) - 3.3) < 0.6]
    model = TwoStageClassifier().fit(X, np.hypot(*X.T) > 3.3)
    assert model.score(new, np.hypot(*new.T) > 3.3) > 0.9


def test_three_classes_on_a_raw_table_and_after_pickling():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.uniform(20, 60, 300), "plan": ["a", "b", None] * 100})
    y = np.where(X.plan == "a", "left", np.where(X.age > 40, "old", "young"))
    clf = sb.CertifiedClassifier(random_state=0).fit(X.assign(copy=y), y)
    assert "gives the label away: 'copy'" in clf.notes_[0]
    clf = pickle.loads(pickle.dumps(clf.fit(X, y)))
    new = pd.DataFrame({"plan": ["a", "b", None], "age": [None, 55, "25"]})
    assert clf.predict(new).tolist() == ["left", "old", "young"]
    assert clf.bound_ < 0.07 and "two stages" in " ".join(clf.summary().split())


def test_validation_keeps_groups_whole(monkeypatch):
    seen = []

    def record(X, Y, folds):
        seen.extend((set(X[fit, 0]), set(X[score, 0])) for fit, score in folds)
        return FeatureMap(Kernel(np.ones(1), None), X, X)

    monkeypatch.setattr(_default, "choose_features", record)
    groups = np.repeat(np.arange(20), 5)
    sb.CertifiedClassifier(random_state=0).fit(groups[:, None], groups % 2, groups)
    assert len(seen) == 4 and not any(fit & score for fit, score in seen)


def test_the_features_reproduce_the_centred_kernel_and_the_scores():
    X, weights = normal(12, 3), np.array([1.0, 0.5, 2.0])
    lift = FeatureMap(Kernel(weights, 0.2), X, X)
    gram = rbf_kernel(X * weights, gamma=0.2)
    features, centring = lift(X), np.eye(12) - 1 / 12
    expected = centring @ gram @ centring / (1 - gram.mean()) + 1
    assert np.allclose(features @ features.T, expected)
    coefs = normal(13, 2)
    scorer = lift.scorer(coefs)
    assert np.allclose(scorer(X), features @ coefs)
    slopes = [(scorer(X + step) - scorer(X - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
    expected = np.square(slopes).sum(axis=2).mean(axis=1)
    assert np.allclose(_features.squared_slopes(scorer, X) * 0.4**2, expected)


def test_a_richer_map_must_win_by_a_standard_error():
    noise = np.tile([1.0, -1.0], 50)  # so that the standard error is 0.1
    simple = np.array([[9.0] * 100, [2.0] * 100])  # its second penalty counts
    assert simplest_good([simple, np.array([1.91 + noise])]) == 0
    assert simplest_good([simple, np.array([1.89 + noise])]) == 1


def test_a_richer_map_cannot_win_by_rounding():
    # With one input, equal and learnt weights give the same kernel twice.
    losses = np.full((1, 100), 0.5)
    assert simplest_good([losses, losses - 1e-15]) == 0


@pytest.mark.slow
def test_noisy_labels_are_not_learnt_by_heart():
    X, ratios = normal(5000, 30), []
    noise = np.random.default_rng(1).logistic(size=5000)
    y = X[:, :10].sum(axis=1) / 2.5 + noise > 1
    for rows in np.arange(1500).reshape(3, 500):
        model = TwoStageClassifier().fit(X[rows], y[rows])
        rival = LogisticRegression(C=0.1).fit(X[rows], y[rows])
        ours, theirs = (1 - fit.score(X[1500:], y[1500:]) for fit in (model, rival))
        assert 1 - model.score(X[rows], y[rows]) > ours / 2
        ratios.append(ours / theirs)
    assert np.mean(ratios) < 1.04


@pytest.mark.slow
def test_centres_are_added_when_many_clusters_need_them():
    clusters, k = 3 * normal(300, 6), np.arange(2700) % 300
    X, y = clusters[k] + 0.3 * normal(2700, 6, seed=1), k % 2
    model = TwoStageClassifier().fit(X[:1800], y[:1800])
    assert len(model._scorer.centres) > 200
    assert model.score(X[1800:], y[1800:]) > 0.97


def test_centres_are_not_added_for_a_slight_gain_on_noisy_labels():
    X, y = make_classification(3500, 16, n_informative=6, flip_y=0.3, random_state=2)
    y = 2.0 * y - 1
    lift = _features.choose_features(X, y[:, None], _default._folds(y, None))
    assert len(lift.centres) == 200


def test_a_linear_model_keeps_no_row():
    X = normal(400, 20)
    model = TwoStageClassifier().fit(X, X.sum(axis=1) > 0)
    assert model.kernel_ == "linear"
    assert len(pickle.dumps(model)) < X.nbytes / 15


def test_it_samples_a_long_table_and_predicts_in_blocks(monkeypatch):
    X = normal(300, 2)
    monkeypatch.setattr(_default, "MOST_ROWS", 60)
    model = TwoStageClassifier().fit(X, X[:, 0] > 0)
    assert model.n_learnt_ == 60
    whole = model.decision_function(X)
    monkeypatch.setattr(_default, "BLOCK", 100)
    monkeypatch.setattr("simbook.tables.columns.MAX_ENTRIES", 100)  # a block must fit
    for rows in (X, X.tolist(), pd.DataFrame(X)[::-1][::-1], sparse.coo_array(X)):
        assert np.allclose(model.decision_function(rows), whole)


@pytest.mark.parametrize("output", ["pandas", "polars"])
def test_the_output_setting_of_scikit_learn_changes_nothing(output):
    X = pd.DataFrame({"age": normal(40, 1)[:, 0], "plan": ["a", "b"] * 20})
    plain = TwoStageClassifier().fit(X, X.age > 0).decision_function(X)
    with config_context(transform_output=output):
        model = TwoStageClassifier().fit(X, X.age > 0)
        assert np.array_equal(model.decision_function(X), plain)


def test_more_features_than_rows():
    y = np.arange(40) % 2
    model = TwoStageClassifier().fit(normal(40, 200) + y[:, None], y)
    assert model.score(normal(40, 200, seed=1) + y[:, None], y) == 1


def test_constant_features_give_the_commoner_class():
    model = TwoStageClassifier().fit(np.ones((30, 2)), np.arange(30) % 3 == 0)
    assert model.predict([[1, 1], [5, -2]]).tolist() == [False, False]


@pytest.mark.parametrize(
    "X, y, message",
    [
        (["some text"] * 20, [0, 1] * 10, "TfidfVectorizer"),
        (sparse.csr_array((20, 10**6)), [0, 1] * 10, "would void the bound"),
        (np.tile([[f"c{i // 2}"] for i in range(100)], 110), [0, 1] * 50, "5,500"),
        (normal(300, 1), range(300), "300 classes"),
    ],
)
def test_what_it_cannot_take_is_refused_with_safe_advice(X, y, message):
    with pytest.raises(ValueError, match=message):
        TwoStageClassifier().fit(X, y)
