"""certify on raw tables: what may depend on which rows, and what the user gets."""

import pickle
import re
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from string import ascii_letters

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from scipy.stats import binom

import simbook as sb
from simbook import study
from simbook.certification.counting import split_rows
from simbook.certification.ladder import _procedure
from simbook.certification.ladder._procedure import learn_lattice
from simbook.support import limits


def split(m, seed):
    return split_rows(m, None, 0.5, seed)


M = 300
FIRST, SECOND = split(M, 0)


def patients(m=M, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 80, m),
            "dose": rng.lognormal(size=m),
            "ward": rng.choice(["north", "south", "east"], m),
            "code": rng.choice(["1", "a", "b", "c"], m),
            "smoker": rng.random(m) < 0.3,
        }
    )
    risk = (table.age - 60) / 10 + 3 * (table.ward == "north") + rng.normal(0, 0.3, m)
    table.loc[rng.random(m) < 0.1, "dose"] = np.nan
    return table, np.where(risk > 0, "ill", "well")


@pytest.fixture(scope="module")
def report():
    return sb.certify(*patients(), random_state=0)


def test_model_predicts_the_users_labels_from_raw_rows(report):
    X, y = patients(5000, seed=1)
    assert set(report.model.predict(X)) == {"ill", "well"}
    assert 1 - report.model.score(X, y) < report.bound < report.constant_error
    assert report.model.score(X, y) == np.mean(report.model.predict(X) == y)


def test_the_counted_errors_are_those_of_the_models_returned(report):
    X, y = patients()
    for model, name in [(report.model, "rounded"), (report.holdout.model, "hold-out")]:
        rung = report.ladder[name]
        errors = np.sum(model.predict(X.iloc[SECOND]) != y[SECOND])
        assert (rung.m, rung.empirical) == (150, errors / 150)
        level = binom.cdf(errors, 150, rung.value)
        assert level == pytest.approx(np.exp(-rung.details["cost"]))
    assert report.bound == report.ladder["rounded"].value
    assert report.holdout.bound == report.ladder["hold-out"].value


def test_the_model_is_a_lattice_point_and_its_spacing_is_paid_for(report):
    X, y = patients()
    features, signs = report.model.transform(X), np.where(y == "well", 1, -1)
    lattice = learn_lattice(report.holdout.model.coef_[0], features[FIRST])
    offset = lattice.to_coordinates @ (report.model.coef_[0] - lattice.centre)
    bounds = [
        sb.certificates.rounded(
            np.round(offset / spacing),
            features[SECOND],
            signs[SECOND],
            centre=lattice.centre,
            basis=spacing * lattice.basis,
            delta=0.05 / len(lattice.spacings),
        ).value
        for spacing in lattice.spacings
        if np.allclose(offset / spacing, np.round(offset / spacing))
    ]
    assert pytest.approx(report.bound) in bounds


def test_progress_is_the_share_of_the_distance_covered(report):
    rows = patients()[0].iloc[FIRST]
    ends = [p.model.decision_function(rows) for p in (report.holdout, report.unrounded)]
    start, end = (scores / np.sqrt(np.mean(scores**2)) for scores in ends)
    point = report.model.decision_function(rows)
    left = np.linalg.norm(end - point) / np.linalg.norm(end - start)
    assert 0 < report.progress == pytest.approx(1 - left)


def test_unrounded_is_the_papers_method_on_every_row(report):
    X, y = patients()
    features = report.model.transform(X)
    paper = sb.SimilarityClassifier(lam=report.lam, fit_intercept=False)
    expected = paper.fit(features, y).coef_
    np.testing.assert_allclose(report.unrounded.model.coef_, expected, atol=1e-6)


@pytest.mark.parametrize("intruder", ["oops", None, 1e300, 2.5])
def test_nothing_fixed_in_advance_depends_on_the_counted_rows(report, intruder):
    X, y = patients()
    probe = patients(50, seed=2)[0]
    X = X.astype(object)
    X.iloc[SECOND] = intruder
    y[SECOND] = "ill"
    other = sb.certify(X.infer_objects(), y, random_state=0)
    assert other.lam == pytest.approx(report.lam, rel=1e-12)
    assert other.model.feature_names_ == report.model.feature_names_
    np.testing.assert_allclose(
        other.holdout.model.transform(probe) @ other.holdout.model.coef_[0],
        report.holdout.model.decision_function(probe),
        atol=1e-6,
    )


@pytest.mark.parametrize("dtype", [str, object, "convert"])
def test_dtypes_play_no_part(report, dtype):
    X, y = patients()
    X = X.convert_dtypes() if dtype == "convert" else X.astype(dtype)
    other = sb.certify(X, y, random_state=0)
    np.testing.assert_allclose(other.model.coef_, report.model.coef_, atol=1e-6)


@pytest.mark.parametrize(
    "on_day",
    [
        lambda day: timedelta(days=day),
        lambda day: np.timedelta64(day, "D"),
        lambda day: datetime(2000, 1, day),
        lambda day: np.datetime64(f"2000-01-0{day}"),
    ],
    ids=["timedelta", "timedelta64", "datetime", "datetime64"],
)
def test_a_time_is_read_alike_whatever_the_other_rows_hold(on_day):
    days = np.random.default_rng(0).choice([1, 2], size=100).tolist()
    rows = [[on_day(day)] for day in days[:-1]] + [["?"]]
    model = sb.certify(rows, days, random_state=0).model
    assert model.predict([[on_day(1)], [on_day(2)]]).tolist() == [1, 2]
    assert model.predict([[on_day(1)], [on_day(2)], ["?"]])[:2].tolist() == [1, 2]


def test_the_model_learns_from_the_counted_rows(report):
    X, y = patients()
    y[SECOND] = np.where(X.smoker.iloc[SECOND], "ill", "well")
    assert not np.allclose(
        sb.certify(X, y, random_state=0).model.coef_, report.model.coef_, atol=0.01
    )


def test_the_split_is_not_the_permutation_that_its_seed_draws():
    assert sorted([*FIRST, *SECOND]) == list(range(M))
    own = np.random.default_rng(0).permutation(M)[: M // 2]
    assert 55 < len(set(own) & set(FIRST)) < 95
    assert 55 < np.sum(FIRST < M // 2) < 95
    assert set(split(M, 1)[0]) != set(FIRST) == set(split(M, 0)[0])


@pytest.mark.filterwarnings("ignore:In column")
@pytest.mark.filterwarnings("ignore:In column")
def test_prediction_copes_with_whatever_a_row_holds(report):
    odd = pd.DataFrame(
        {
            "extra": [1, 2, 3],
            "smoker": [None, "?", True],
            "code": [1.0, "z", None],
            "ward": ["west", None, " north "],
            "dose": [np.inf, 1e308, "oops"],
            "age": [np.nan, -1e308, "79"],
        }
    )
    scores = report.model.decision_function(odd)
    assert np.isfinite(scores).all()
    assert report.model.predict(odd[2:]) == ["ill"]
    singly = [report.model.decision_function(odd.iloc[[i]])[0] for i in range(3)]
    assert scores == pytest.approx(singly)


def test_pickling(report):
    copy, X = pickle.loads(pickle.dumps(report)), patients()[0]
    assert repr(copy) == repr(report)
    assert (copy.model.predict(X) == report.model.predict(X)).all()


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (2.5, 7.0), ("b", "a")])
def test_any_two_labels(labels):
    X = [[i % 2 + i / 1000, "x"] for i in range(60)]
    y = pd.Series([labels[i % 2] for i in range(60)], index=range(60, 0, -1))
    predicted = (
        sb.certify(X, y.astype("category"), random_state=0).model.predict(X).tolist()
    )
    assert predicted == y.tolist() and type(predicted[0]) is type(labels[0])


@pytest.mark.parametrize("norm", ["l1", "frobenius", "l21", "trace"])
def test_every_norm_gets_every_rung(norm):
    report = sb.certify(*patients(), norm=norm, random_state=0)
    assert len(report.ladder) == 9 and report.bound < 0.3
    assert {(rung.m, rung.delta) for rung in report.ladder.values()} == {(150, 0.05)}


def test_a_norm_with_no_rademacher_bound_skips_two_rungs():
    class Unbounded(type(sb.get_norm("frobenius"))):
        rademacher_bound = sb.Norm.rademacher_bound

    ladder = sb.certify(*patients(40), norm=Unbounded(), random_state=0).ladder
    assert len(ladder) == 7 and "paper" not in ladder


def test_no_information_gives_a_trivial_bound():
    first, second = split(40, 0)
    y = np.zeros(40)
    y[first[:10]] = y[second[:10]] = 1
    report = sb.certify(np.zeros((40, 2)), y, random_state=0)
    assert report.bound == report.holdout.bound == report.unrounded.bound == 1
    assert "zero classifier" in report.notes[-1]


def test_notes_name_unread_cells_and_unused_columns():
    X, y = patients()
    X = X.astype(object).assign(id=[f"p{i}" for i in range(M)])
    X.loc[3, "age"] = "4O"
    age, ids = sb.certify(X, y, random_state=0).notes
    assert "'age' is read as numbers" in age and "'id' looks like a row id" in ids


def test_codes_are_categories_if_declared_and_get_a_note_if_not():
    zones = np.random.default_rng(0).choice(["10", "20", "30", "40"], M)
    X, y = pd.DataFrame({"zone": zones}).astype("string"), np.isin(zones, ["10", "30"])
    guessed = sb.certify(X, y, random_state=0)
    assert guessed.bound > 0.2 and "astype('category')" in guessed.notes[-1]
    assert sb.certify(X.astype("category"), y, random_state=0).bound < 0.1


def test_a_category_that_only_counted_rows_hold_gets_no_feature(report):
    X, y = patients()
    X.loc[SECOND, "ward"] = "annex"
    other = sb.certify(X.astype({"ward": "category"}), y, random_state=0)
    assert other.model.feature_names_ == report.model.feature_names_


def test_the_word_none_is_not_a_gap():
    fence = np.random.default_rng(0).choice(["None", "", "Wood"], M)
    assert sb.certify(fence[:, None], fence == "None", random_state=0).bound < 0.05


def test_copied_rows_get_a_note_that_counts_them():
    case = np.arange(100) % 20
    X = np.random.default_rng(0).normal(size=(20, 3))[case]
    first, second = split(100, 0)
    repeats = np.isin(case[second], case[first]).sum()
    (note,) = sb.certify(X, case % 2, random_state=0).notes
    assert note.startswith(f"{repeats} of the 50 held-out rows repeat")


def test_a_clean_table_gets_no_note():
    X, y = patients()
    assert (
        sb.certify(X.fillna({"dose": X.index.to_series() / M}), y, random_state=0).notes
        == ()
    )


def test_wild_values_get_a_note_that_names_their_column():
    X, y = patients(60)
    X.loc[[3, 30], "age"] = 99999999
    assert "'age' (2, up to 99999999)" in sb.certify(X, y, random_state=0).notes[0]


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (np.random.default_rng(0).normal(size=(20, 5000)), "5,000 features"),
        (np.random.default_rng(0).choice([*ascii_letters], (2000, 100)), "text expand"),
    ],
)
def test_too_many_features_are_refused_before_any_are_encoded(monkeypatch, X, cause):
    monkeypatch.setattr("simbook.certification.ladder._model.encode", None)
    with pytest.raises(ValueError, match=f"{cause}.*void the bound.*inside its pipe"):
        sb.certify(X, np.arange(len(X)) % 2, random_state=0)


def test_constant_columns_do_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SIDE", 30)
    X = np.hstack([ROWS, np.ones((40, 50))])
    assert sb.certify(X, LABELS, random_state=0).model.coef_.shape == (1, 3)


def test_each_long_step_shows_progress(monkeypatch):
    running, unwatched = [], []

    @contextmanager
    def clock(description):
        running.append(description)
        yield
        running.pop()

    def watch(frame, event, _):
        if frame.f_code.co_name in ("learn_similarity", "round_to_lattice"):
            unwatched.append(not running)

    monkeypatch.setattr(_procedure, "clock", clock)
    sys.setprofile(watch)
    try:
        sb.certify(ROWS, LABELS, random_state=0)
    finally:
        sys.setprofile(None)
    assert unwatched and not any(unwatched)


def test_display_leads_with_the_holdout_pair(report):
    pairs = report.holdout, report, report.unrounded
    bounds = [f"{np.ceil(1000 * pair.bound) / 1000:.3f}" for pair in pairs]
    for shown in (" ".join(repr(report).split()), report._repr_html_()):
        assert "With 95% confidence" in shown and "90% confidence" in shown
        assert re.findall(r"\d\.\d+", shown)[0] == bounds[0]
        assert all(bound in shown for bound in bounds)
        assert f"moved {report.progress:.0%} of the way" in shown
        assert "CertifiedClassifier" in shown and "guarantee beats that" in shown
    assert "does not beat" in replace(report, constant_error=0.0)._repr_html_()


def test_display_says_how_the_bound_was_kept_small(report):
    holdout = report.holdout.bound
    assert "chosen to keep" in replace(report, bound=2 * holdout)._repr_html_()
    assert "past twice" in replace(report, bound=2.1 * holdout)._repr_html_()
    assert "hold-out model again" in replace(report, progress=0.0)._repr_html_()


def test_by_default_each_call_shuffles_afresh():
    X, y = patients()
    first, second = (sb.certify(X, y).holdout.model.coef_ for _ in range(2))
    assert not np.array_equal(first, second)


def test_sorted_rows_with_a_fixed_seed_get_a_note(report):
    X, y = patients(60)
    X, y = X.iloc[np.argsort(y)], np.sort(y)
    assert "a fixed random_state" in sb.certify(X, y, random_state=0).notes[0]
    fresh = sb.certify(X, y, random_state=np.random.default_rng(1))
    assert "sorted by class" in fresh.notes[0] and "random_state" not in fresh.notes[0]
    assert not any("sorted" in note for note in report.notes)


def test_notes_name_copied_labels_empty_columns_and_amounts():
    X, y = patients(60)
    X = X[["age"]].assign(outcome=y, empty=np.nan, share=X.age.astype(str) + "%")
    *_, outcome, empty, share = sb.certify(X, y, random_state=0).notes
    assert "gives the label away: 'outcome'" in outcome
    assert "has no values" in empty and "too rare" in share


def test_html_escapes_names_and_labels():
    X, y = patients(40)
    X["<img src=x>"] = [f"p{i}" for i in range(40)]
    html = sb.certify(
        X, np.where(y == "ill", "<script>", "a&b"), random_state=0
    )._repr_html_()
    assert "<script>" not in html and "<img" not in html
    assert "&lt;script&gt;" in html and "&lt;img" in html and "a&amp;b" in html


ROWS, LABELS = np.arange(80.0).reshape(40, 2), np.arange(40) % 2


@pytest.mark.parametrize(
    "X, y, options, message",
    [
        (ROWS[:19], LABELS[:19], {}, "at least 20 rows"),
        (ROWS[:, 0], LABELS, {}, "must be a table"),
        ([[1, 2], [3]], [0, 1], {}, "all of one length"),
        (csr_array(ROWS), LABELS, {}, "toarray"),
        (ROWS + 1j, LABELS, {}, "string or a real number"),
        (ROWS, LABELS[1:], {}, "one entry for each"),
        (ROWS, np.zeros(40), {}, "only one class"),
        (ROWS, np.arange(40) % 3, {}, "3 classes.*CertifiedClassifier"),
        (ROWS, ["a", "b"] * 19 + ["a", np.nan], {}, "1 missing"),
        (ROWS, np.ma.masked_equal(np.arange(40) % 3, 2), {}, "masked"),
        (ROWS, ["a", 1] * 20, {}, "different types"),
        (ROWS, np.arange(40) == split(40, 0)[1][0], {}, "one class only"),
        (ROWS, LABELS, {"delta": 1}, "delta must lie"),
        (ROWS, LABELS, {"norm": "l3"}, "norm"),
        (ROWS, LABELS, {"random_state": "zero"}, "random_state must"),
    ],
)
def test_bad_input(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        sb.certify(X, y, **{"random_state": 0, **options})


def test_bad_rows_at_prediction(report):
    X, y = patients()
    with pytest.raises(ValueError, match="lacks the columns \\['age'\\]"):
        report.model.predict(X.drop(columns="age"))
    with pytest.raises(ValueError, match="has 2 features"):
        report.model.predict([[1, 2]])
    with pytest.raises(ValueError, match="'age'.*'£.*datasets.read"):
        report.model.predict(X.assign(age="£" + X.age.astype(str)))
    with pytest.raises(ValueError, match="'ward', 300 of 300 values"):
        report.model.predict(X.assign(ward=X.ward.str[0]))


@pytest.mark.parametrize("labels", [["ill.", "well."], ["Ill", "well"], [0, 1]])
def test_score_shows_both_spellings_of_the_labels(report, labels):
    with pytest.raises(ValueError, match=rf"{labels[0]!r}.*\['ill', 'well'\]"):
        report.model.score(patients(2)[0], labels)


def test_text_among_numbers_that_certify_met_is_not_refused_later():
    X, y = patients(60)
    X = X.astype(object)
    X.loc[0, "dose"] = "1,5"
    model = sb.certify(X, y, random_state=0).model
    with pytest.warns(UserWarning, match="'1,5' would count as missing"):
        assert model.score(X, y) > 0.7 and len(model.predict(X[:1])) == 1


def test_a_model_of_the_first_release_keeps_its_rule_and_warns_of_amounts():
    stored = Path(__file__).parents[1] / "release" / "71b52b7" / "model.pickle"
    model = pickle.loads(pickle.dumps(pickle.loads(stored.read_bytes())))
    row = {"plan": "None", "age": 30, "zone": "10", "paid": "true", "spend": None}
    X = pd.DataFrame([row, {**row, "plan": None, "spend": "£5"}])
    with pytest.warns(UserWarning, match="'spend'.*datasets.read"):
        first, second = model.decision_function(X)
    assert first == pytest.approx(second)


def test_a_polars_frame_is_matched_by_name(report):
    X = patients()[0]
    turned = pl.DataFrame(X[X.columns[::-1]].to_dict("list"))
    assert (report.model.predict(turned) == report.model.predict(X)).all()


@pytest.mark.parametrize("name", ["breast", "ionosphere", "wdbc", "spambase", "letter"])
def test_real_data_get_a_bound_that_says_something(name):
    data = study.split(name, 0)
    report = sb.certify(data.X, data.y, random_state=0)
    error = 1 - report.model.score(data.X_test, data.y_test)
    assert error < report.bound < report.constant_error
