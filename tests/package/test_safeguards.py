"""Each known way to a false promise is refused, allowed for or remarked on."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import coo_array, csr_matrix
from scipy.stats import binom
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import simbook as sb
from simbook.certification import _default, counting, safeguards
from simbook.certification.rows import read_cells

RNG = np.random.default_rng(0)
NOISE, COINS = RNG.normal(size=(150, 4)), RNG.integers(2, size=150)
FLAGS = RNG.integers(2, size=(150, 10))
FOUR = np.tile(np.arange(150), 4)
X = RNG.normal(size=(300, 3))
Y = (X.sum(axis=1) + RNG.normal(size=300) > 0).astype(int)
GROUPS = np.arange(300) // 3
TREE = DecisionTreeClassifier(random_state=0)
NUMBERS = make_pipeline(sb.TableEncoder(), TREE)
#: It ignores its rows, so it takes them in any form.
ANY = make_pipeline(FunctionTransformer(lambda X: np.ones((len(X), 1))), TREE)


def fit(X, y, estimator=TREE, strict=True, **arguments):
    clf = sb.CertifiedClassifier(estimator, random_state=0, strict=strict)
    return clf.fit(X, y, **arguments)


def notes(*arguments, **options):
    return " ".join(fit(*arguments, **options).notes_)


def copied(**columns):
    return pd.DataFrame(NOISE[FOUR], columns=[*"abcd"]).assign(**columns)


COPIES = {
    "continuous": NOISE[FOUR],
    "export times": copied(saved=pd.date_range("2020", periods=600, freq="s")),
    "times as text": copied(saved=np.repeat([f"2020-01-0{d}" for d in "1234"], 150)),
    "times in seconds": np.column_stack([NOISE[FOUR], 1.7e9 + np.arange(600) / 3]),
    "shuffled seconds": copied(saved=1.7e9 + 1e6 * np.sin(np.arange(600))),
    "serial numbers": copied(ref=[f"INV-{k:04}" for k in range(600)]),
    "random keys": copied(key=[f"{k:x}" for k in 40507 * np.arange(1, 601)]),
    "a coarse table": np.column_stack([(15 * NOISE[:, 0]).round(), FLAGS[:, :3]])[FOUR],
    "shuffled row numbers": copied(n=RNG.permutation(600)),
    "one column and flags": np.column_stack([NOISE[:, 0], FLAGS[:, :3]])[FOUR],
    "ten answers": FLAGS[FOUR],
    "a date and a flag": pd.DataFrame(
        {"born": pd.to_datetime(NOISE[:, 0] * 1e3, unit="D"), "flag": FLAGS[:, 0]}
    ).iloc[FOUR],
}


@pytest.mark.parametrize("kind", COPIES)
def test_copies_of_noise_get_no_promise(kind):
    clf = fit(COPIES[kind], COINS[FOUR], NUMBERS)
    assert clf.bound_ > 0.5 and sum(clf.recall_bounds_.values()) < 1
    assert "chance does not explain" in clf.notes_[0]


def test_the_summary_gives_the_bounds_for_different_cases_which_strict_false_keeps():
    careful, trusting = (fit(NOISE[FOUR], COINS[FOUR], strict=s) for s in (True, False))
    errors = np.sum((trusting.predict(NOISE) != COINS)[FOUR[trusting.held_out_]])
    assert binom.cdf(errors, 300, trusting.bound_) == pytest.approx(0.05)
    assert f"at most {np.ceil(1000 * trusting.bound_) / 1000:.3f}" in careful.notes_[0]
    assert (
        f"{np.floor(1000 * trusting.recall_bounds_[1]) / 1000:.3f}" in careful.notes_[0]
    )
    assert "count as different cases" in trusting.notes_[0]


def test_the_bound_with_copies_counts_each_case_that_was_held_out_whole():
    two = FOUR[:300]
    clf = fit(NOISE[two], COINS[two])
    whole = np.bincount(two[clf.held_out_], minlength=150) == 2
    errors = np.sum((clf.predict(NOISE) != COINS)[whole])
    assert binom.cdf(errors, whole.sum(), clf.bound_) == pytest.approx(0.05)


def test_groups_repair_copies_only_if_they_hold_them():
    assert fit(NOISE[FOUR], COINS[FOUR], groups=FOUR).notes_ == ()
    assert fit(NOISE[FOUR], COINS[FOUR], groups=np.arange(600)).bound_ > 0.5


def false_bounds(times, runs):
    """Copy a 20% class of noise. A model that says 1 on a share q errs on .2 + .6 q."""
    rng, false = np.random.default_rng(times), np.zeros(2)
    for _ in range(runs):
        rows, y = rng.normal(size=(600, 2)), (rng.random(600) < 0.2).astype(int)
        kept = np.repeat(np.arange(600), np.where(y, times, 1))
        clf = sb.CertifiedClassifier(TREE, 0.1, rng).fit(rows[kept], y[kept])
        q = clf.estimator_.predict(rng.normal(size=(5000, 2))).mean()
        recalls = clf.recall_bounds_
        false += [clf.bound_ < 0.2 + 0.6 * q, recalls[0] > 1 - q or recalls[1] > q]
    return false


@pytest.mark.slow
@pytest.mark.parametrize("times", [2, 4, 9])
def test_a_class_copied_to_balance_the_table_is_allowed_for(times):
    assert (false_bounds(times, 40) <= binom.isf(0.001, 40, 0.1)).all()


@pytest.mark.slow
def test_without_thinning_the_other_class_that_would_fail(monkeypatch):
    monkeypatch.setattr(counting, "_thinned", lambda split, *_: split.unseen)
    assert false_bounds(4, 20)[0] > binom.isf(0.001, 20, 0.1)


def test_the_verdict_is_against_the_classes_as_they_were_before_copying():
    y = (np.arange(150) < 15).astype(int)
    kept = np.repeat(np.arange(150), np.where(y, 9, 1))
    assert "errs on 0.100" in " ".join(fit(NOISE[kept], y[kept]).summary().split())


def one_hot():
    kinds = np.random.default_rng(1).integers(4, size=(2000, 4))
    y = kinds.sum(axis=1) + np.random.default_rng(2).normal(size=2000) > 6
    return np.eye(4)[kinds].reshape(2000, 16), y


@pytest.mark.parametrize(
    "table",
    [
        one_hot,
        lambda: (csr_matrix(one_hot()[0]), one_hot()[1]),
        lambda: (scale(one_hot()[0]), one_hot()[1]),
        partial(sb.datasets.load, "breast"),
        lambda: (X[:, :1].round(1), Y),
        lambda: ((4 * X[:, :1]).round(2), Y),
    ],
    ids=["one-hot", "sparse one-hot", "scaled", "breast", "rounded", "finely rounded"],
)
def test_repeats_that_chance_explains_cost_nothing(table):
    clf, trusting = fit(*table()), fit(*table(), strict=False)
    assert (clf.bound_, clf.recall_bounds_) == (
        trusting.bound_,
        trusting.recall_bounds_,
    )
    assert "assume that these are different cases" in clf.notes_[0]


ROWS = np.array([[1, 0], [0, 2], [0, 1], [1, 0], [2, 0], [2, 0]])
FORMS = {
    "array": ROWS,
    "lists": ROWS.tolist(),
    "pictures": ROWS.reshape(6, 1, 2),
    "pandas": pd.DataFrame(np.where(ROWS == 0, None, ROWS), index=[*"abcdef"]),
    "lists in cells": pd.DataFrame({"a": ROWS.tolist()}),
    "polars": pl.DataFrame(ROWS),
    "csr": csr_matrix(ROWS),
    "coo": coo_array(ROWS),
    "wide": csr_matrix((np.ones(6), (range(6), ROWS @ [1, 3])), shape=(6, 10**7)),
    "strings": [str(row) for row in ROWS],
    "series": pd.Series([str(row) for row in ROWS]),
    "dictionaries": [{"a": a, "b": b} for a, b in ROWS],
    "unequal arrays": [np.zeros((2, 1 + a + 3 * b)) for a, b in ROWS],
}


@pytest.mark.parametrize("form", FORMS)
def test_equal_rows_are_recognised_in_any_form(form):
    found = counting._number_rows(read_cells(FORMS[form]).codes, np.zeros(6, int))
    assert found.tolist() == [0, 1, 2, 0, 3, 3]


def test_arrays_of_unequal_shape_reach_a_pipeline_that_takes_them():
    sounds = [np.full((2, 3 + i % 5), row.sum()) for i, row in enumerate(X)]
    means = FunctionTransformer(lambda rows: [[row.mean()] for row in rows])
    clf = fit(sounds, Y, make_pipeline(means, GaussianNB()))
    assert clf.bound_ < 0.3 and clf.predict([np.full((2, 9), 3.0)]) == [1]


def with_ids(name, values, m=240):
    return pd.DataFrame({name: values, "pulse": X[:m, 0]})


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "subject", "id"])
@pytest.mark.parametrize("spell", [int, "P{:03}".format])
def test_an_id_on_a_few_rows_each_needs_groups(name, spell):
    visits = with_ids(name, [spell(i // 4) for i in range(240)])
    with pytest.raises(ValueError, match=f"'{name}'.*groups=.*strict=False"):
        fit(visits, Y[:240], ANY)
    assert name in notes(visits, Y[:240], ANY, strict=False)
    assert fit(visits, Y[:240], ANY, groups=visits[name]).certificate_.m == 30


@pytest.mark.parametrize(
    ("name", "n_values"),
    [("store_id", 12), ("id", 240), ("uv_index", 60), ("paid", 60)],
)
def test_other_columns_are_no_fault(name, n_values):
    assert notes(with_ids(name, np.arange(240) % n_values), Y[:240], ANY) == ""


SCALER, TRAINED = StandardScaler().fit(X), GaussianNB().fit(X, Y)
FROZEN = {
    "alone": FrozenEstimator(TRAINED),
    "step": make_pipeline(FrozenEstimator(SCALER), GaussianNB()),
    "column": make_pipeline(
        make_column_transformer((FrozenEstimator(SCALER), [0, 1, 2])), TREE
    ),
    "calibrated": CalibratedClassifierCV(FrozenEstimator(TRAINED)),
    "grid": GridSearchCV(Pipeline([("m", TREE)]), [{"m": [FrozenEstimator(TRAINED)]}]),
    "method": make_pipeline(FunctionTransformer(SCALER.transform), TREE),
    "function": make_pipeline(FunctionTransformer(lambda X: SCALER.transform(X)), TREE),
}


@pytest.mark.parametrize("where", FROZEN)
def test_a_part_that_stays_fitted_is_refused(where):
    with pytest.raises(ValueError, match="stays fitted.*from_predictions"):
        fit(X, Y, FROZEN[where])
    assert "stays fitted" in notes(X, Y, FROZEN[where], strict=False)


@pytest.mark.parametrize(
    "step", [scale, lambda X: X - X.mean(axis=0), lambda X: X / X.std(axis=0)]
)
def test_a_prediction_that_depends_on_other_rows_is_refused(step):
    model = make_pipeline(FunctionTransformer(step), LogisticRegression())
    with pytest.raises(ValueError, match="depends on the other rows.*StandardScaler"):
        fit(X, Y, model)
    assert "depends on the other rows" in notes(X, Y, model, strict=False)


def test_a_model_that_tosses_coins_is_not_taken_for_one():
    assert fit(X, Y, DummyClassifier(strategy="uniform")).bound_ > 0.3


@pytest.mark.parametrize("name", ["y", "groups", "sample_weight"])
def test_indexes_in_different_orders_are_refused(name):
    table = pd.DataFrame(X).sample(frac=1, random_state=0)
    given = {"y": Y, "groups": GROUPS, "sample_weight": np.ones(300)}
    given[name] = pd.Series(given[name])
    with pytest.raises(ValueError, match=rf"X and {name}.*{name}\.loc\[X.index\]"):
        fit(table, **given)
    assert "different order" in notes(table, **given, strict=False)
    given[name] = given[name].loc[table.index]
    assert notes(table, **given) == ""


def test_from_predictions_refuses_them_too():
    y = pd.Series(Y).sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match="y_true and groups"):
        sb.certificates.from_predictions(y, Y, groups=pd.Series(GROUPS))


@pytest.mark.parametrize("width", [3, 2000])
@pytest.mark.parametrize("codes", [(7, 3), ("open", "shut"), (np.nan, 1.0)])
def test_a_column_that_gives_the_label_away_is_named(width, codes):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(300, width)))
    table = table.add_prefix("x")
    table["closed"] = np.where(np.arange(300) == 0, codes[1 - Y[0]], np.take(codes, Y))
    assert "label away: 'closed'." in notes(table, Y, ANY)


def test_sorted_batches_are_named_and_so_is_their_order():
    table = pd.DataFrame({"batch": np.arange(300) // 25, "weight": X[:, 0]})
    said = notes(table, np.arange(300) < 150)
    assert "label away: 'batch'." in said and "order of the rows" in said


@pytest.mark.parametrize(
    ("values", "is_wild"),
    [
        ([0, 1] * 50 + [-9999], True),
        ([*range(50), *[99999999] * 50], True),
        ([*range(20, 80), *[-999] * 6], True),
        ([0] * 99 + [1000], False),
        ([0] * 90 + [*range(100, 1000, 100)], False),
        (np.random.default_rng(0).lognormal(size=5000), False),
    ],
)
def test_wild_values_get_a_note(values, is_wild):
    said = notes(pd.DataFrame({"c": values}), np.resize(Y, len(values)))
    assert ("far from all the others" in said) == is_wild


def test_the_notes_look_closely_at_few_columns_of_a_wide_table(monkeypatch):
    looks = []
    for name in ("_nearest", "_wild"):
        look = getattr(safeguards, name)
        monkeypatch.setattr(
            safeguards, name, lambda *a, f=look: looks.append(1) or f(*a)
        )
    fit(np.random.default_rng(1).normal(size=(40, 20_000)), Y[:40], ANY)
    assert len(looks) == 2 * safeguards.MOST_COLUMNS + 1


def test_a_confidence_given_as_delta_draws_a_warning():
    with pytest.warns(UserWarning, match="chance of failure"):
        sb.CertifiedClassifier(TREE, delta=0.95).fit(X, Y)


@pytest.mark.slow
def test_certify_is_no_way_round():
    report = sb.certify(NOISE[FOUR], COINS[FOUR], random_state=0)
    assert min(rung.value for rung in report.ladder.values()) > 0.5
    assert "chance does not explain" in report.notes[0]
    visits = with_ids("patient_id", np.arange(240) // 4)
    with pytest.raises(ValueError, match="'patient_id'.*groups="):
        sb.certify(visits, Y[:240])
    assert "patient_id" in sb.certify(visits, Y[:240], strict=False).notes[0]
    with pytest.raises(ValueError, match="different order"):
        sb.certify(pd.DataFrame(X)[::-1], pd.Series(Y))


def test_when_every_case_is_among_the_learning_rows_nothing_is_promised():
    rows = np.repeat(np.arange(25), 20)
    clf, report = (
        fit(NOISE[rows], COINS[rows]),
        sb.certify(NOISE[rows], COINS[rows], random_state=0),
    )
    assert clf.bound_ == report.bound == report.holdout.bound == 1
    for said in (clf.summary(), repr(report)):
        assert "none of the other 250 can be counted" in " ".join(said.split())


def test_a_stack_of_classifiers_is_a_classifier():
    assert fit(X, Y, StackingClassifier([("nb", GaussianNB())], cv=2)).bound_ < 0.4


@pytest.mark.parametrize(
    "wrap", [lambda m: m, partial(make_pipeline, StandardScaler())]
)
def test_groups_reach_a_search_whose_estimator_knows_no_routing(wrap):
    search = GridSearchCV(AdaBoostClassifier(), {"n_estimators": [3]}, cv=GroupKFold(2))
    assert fit(X, Y, wrap(search), groups=GROUPS).certificate_.m == 50


def test_with_routing_on_groups_arrive_unasked():
    clf, params = sb.CertifiedClassifier(TREE), {"groups": GROUPS}
    with config_context(enable_metadata_routing=True):
        found = cross_validate(
            clf, X, Y, cv=GroupKFold(2), params=params, return_estimator=True
        )
        search = GridSearchCV(clf, {"delta": [0.1]}, cv=2).fit(X, Y, **params)
    assert [fitted.certificate_.m for fitted in found["estimator"]] == [25, 25]
    assert search.best_estimator_.certificate_.m == 50


@pytest.mark.parametrize("wrap", [lambda m: m, partial(make_pipeline, "passthrough")])
def test_weights_reach_the_estimator_and_not_the_bound(wrap):
    weights = 1 + 9 * Y
    clf = fit(X, Y, wrap(GaussianNB()), sample_weight=weights.tolist())
    learning, counted = np.setdiff1d(range(300), clf.held_out_), clf.held_out_
    direct = GaussianNB().fit(X[learning], Y[learning], weights[learning])
    assert clf.predict_proba(X) == pytest.approx(direct.predict_proba(X))
    errors = np.sum(direct.predict(X[counted]) != Y[counted])
    assert binom.cdf(errors, 150, clf.bound_) == pytest.approx(0.05)
    assert "unweighted" in clf.summary()


def test_the_default_model_says_how_many_rows_it_used_and_how_to_get_chances(
    monkeypatch,
):
    monkeypatch.setattr(_default, "MOST_ROWS", 60)
    clf = fit(X, Y, None)
    assert "learnt from 60 rows" in " ".join(clf.summary().split())
    assert not hasattr(clf, "predict_proba")
    with pytest.raises(AttributeError, match="CalibratedClassifierCV"):
        clf.predict_proba(X)


@pytest.mark.parametrize("name", sb.datasets.NAMES)
def test_the_shipped_sets_fit_under_the_defaults_at_little_cost(name):
    rows, y = (part[:5000] for part in sb.datasets.load(name))
    careful, trusting = (fit(rows, y, GaussianNB(), strict) for strict in (True, False))
    assert trusting.bound_ <= careful.bound_ < trusting.bound_ + 0.025


def test_a_frozen_part_is_found_in_a_grid_that_is_an_array():
    frozen = np.array([FrozenEstimator(GaussianNB().fit(X, Y))])
    with pytest.raises(ValueError, match="is frozen"):
        fit(X, Y, GridSearchCV(Pipeline([("last", TREE)]), {"last": frozen}))


def test_the_default_model_refuses_weights_with_advice_that_works():
    with pytest.raises(ValueError, match=r"takes no sample_weight.*SVC"):
        fit(X, Y, None, sample_weight=np.ones(300))
    advised = make_pipeline(sb.TableEncoder(), StandardScaler(), SVC())
    assert fit(X, Y, advised, sample_weight=np.ones(300)).bound_ < 0.5


def test_a_declared_category_has_no_wild_values():
    table = pd.DataFrame({"x": X[:, 0], "code": np.r_[99999, np.arange(299) % 5]})
    assert "far from all" in notes(table, Y, NUMBERS)
    assert notes(table.astype({"code": "category"}), Y, NUMBERS) == ""


def test_a_class_resampled_from_one_finely_rounded_column_is_allowed_for():
    y = (np.arange(300) < 30).astype(int)
    kept = np.r_[30:300, np.random.default_rng(0).integers(30, size=270)]
    assert fit((4 * X[kept, :1]).round(2), y[kept]).recall_bounds_[1] < 0.1


@pytest.mark.parametrize(
    "name", ["MRN", "pid", "user_uid", "Patient #", "USUBJID", "hhid"]
)
def test_the_usual_short_names_of_an_id_are_known(name):
    with pytest.raises(ValueError, match=f"'{name}' is named like an id"):
        fit(pd.DataFrame({name: GROUPS, "x": X[:, 0]}), Y)
