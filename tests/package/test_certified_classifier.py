"""CertifiedClassifier: its counts by hand, every kind of input, and what it says."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from bs4 import BeautifulSoup
from scipy import sparse
from scipy.special import rel_entr
from scipy.stats import binom
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import simbook as sb

RNG = np.random.default_rng(0)
CODES = RNG.integers(3, size=300)
X = RNG.normal(size=(300, 3)) + 2 * np.eye(3)[CODES]
Y = np.array(["ant", "bee", "cat"])[CODES]
GROUPS = RNG.geometric(0.02, size=300)


def certified(estimator=None, X=X, y=Y, groups=None, **options):
    estimator = GaussianNB() if estimator is None else estimator
    return sb.CertifiedClassifier(estimator, random_state=0, **options).fit(
        X, y, groups
    )


def words(clf):
    return " ".join(clf.summary().split())


class Spy(ClassifierMixin, BaseEstimator):
    """Keep what it is given, and always answer with the first label."""

    def fit(self, X, y, groups=None):
        self.X_, self.y_, self.groups_ = X, y, groups
        return self

    def predict(self, X):
        return np.repeat(self.y_[:1], np.shape(X)[0])


@parametrize_with_checks([sb.CertifiedClassifier(LogisticRegression(), random_state=0)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_the_bounds_spend_exactly_their_shares_of_delta():
    clf = certified(delta=0.03)
    truth = Y[clf.held_out_]
    wrong = clf.predict(X[clf.held_out_]) != truth
    assert binom.cdf(wrong.sum(), 150, clf.bound_) == pytest.approx(0.03)
    assert list(clf.recall_bounds_) == ["ant", "bee", "cat"]
    for label, bound in clf.recall_bounds_.items():
        missed = wrong[truth == label]
        assert binom.cdf(missed.sum(), len(missed), 1 - bound) == pytest.approx(0.01)


def test_with_groups_each_group_counts_once():
    clf = certified(groups=GROUPS, delta=0.03)
    rows = pd.DataFrame({"group": GROUPS, "label": Y, "wrong": clf.predict(X) != Y})
    rows = rows.iloc[clf.held_out_]
    cases = [(rows, clf.bound_, 0.03)] + [
        (part, 1 - clf.recall_bounds_[label], 0.01)
        for label, part in rows.groupby("label")
    ]
    for part, p, delta in cases:
        rates = part.groupby("group").wrong.mean()
        kl = rel_entr(rates.mean(), p) + rel_entr(1 - rates.mean(), 1 - p)
        assert p > rates.mean() and np.exp(-len(rates) * kl) == pytest.approx(delta)
    assert "from a new group" in words(clf)


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_the_model_sees_the_learning_rows_and_no_others(groups):
    clf = certified(Spy(), np.arange(300), groups=groups, holdout=0.3)
    seen = clf.estimator_.X_
    assert sorted([*seen, *clf.held_out_]) == list(range(300))
    assert (clf.estimator_.y_ == Y[seen]).all()
    if groups is None:
        assert len(seen) == 210
    else:
        assert (clf.estimator_.groups_ == groups[seen]).all()
        assert not set(groups[seen]) & set(groups[clf.held_out_])


def test_the_split_ignores_the_rows_and_is_fresh_unless_seeded():
    assert (certified().held_out_ == certified(X=-X, y=Y[::-1]).held_out_).all()
    unseeded = sb.CertifiedClassifier(GaussianNB())
    assert (unseeded.fit(X, Y).held_out_ != unseeded.fit(X, Y).held_out_).any()


def test_the_size_of_a_held_out_group_changes_nothing_that_is_learnt():
    first = certified(Spy(), np.arange(300), groups=GROUPS)
    rows = np.concatenate([np.arange(300), np.repeat(first.held_out_[0], 40)])
    second = certified(Spy(), rows, Y[rows], GROUPS[rows])
    assert first.estimator_.X_.tolist() == second.estimator_.X_.tolist()


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, sparse.csr_array, list])
def test_rows_arrive_in_the_form_given(form):
    assert type(certified(Spy(), form(X)).estimator_.X_) is type(form(X))


def test_rows_are_matched_by_position_and_columns_by_name():
    frame = pd.DataFrame(X, index=np.arange(300)[::-1], columns=["a", "b", "c"])
    clf = certified(X=frame, y=pd.Series(Y, index=range(1, 301)))
    assert clf.bound_ == certified().bound_
    assert (clf.predict(frame[["c", "a", "b"]]) == clf.predict(frame)).all()


def test_documents():
    texts = [f"a {label} came by at {i}" for i, label in enumerate(Y)]
    clf = certified(make_pipeline(TfidfVectorizer(), LinearSVC()), texts)
    assert clf.bound_ == pytest.approx(1 - 0.05 ** (1 / 150))
    assert clf.predict(["one bee"]).tolist() == ["bee"]


def test_a_precomputed_kernel_gives_the_same_model():
    plain, gram = certified(SVC(kernel="linear")), X @ X.T
    clf = certified(SVC(kernel="precomputed"), gram)
    assert clf.bound_ == plain.bound_
    assert (clf.predict(gram[:40]) == plain.predict(X[:40])).all()


def test_groups_reach_a_search_inside_a_pipeline_and_spare_other_estimators():
    search = GridSearchCV(SVC(), {"C": [1, 2]}, cv=GroupKFold(2))
    for estimator in (make_pipeline(StandardScaler(), search), AdaBoostClassifier()):
        assert certified(estimator, groups=GROUPS).bound_ < 0.45


def test_a_class_absent_from_either_side_gets_no_promise():
    held_out = certified().held_out_
    y = Y.astype(object)
    y[held_out[0]], y[np.setdiff1d(range(300), held_out)[0]] = "new", "old"
    clf = certified(LogisticRegression(), y=y)
    assert clf.recall_bounds_["new"] == clf.recall_bounds_["old"] == 0
    assert clf.classes_.tolist() == ["ant", "bee", "cat", "old"]
    assert clf.predict_proba(X).shape == (300, 4)
    assert "'new'" in clf.notes_[0] and "'old'" in clf.notes_[1]


def test_a_failed_refit_leaves_the_old_fit_whole():
    clf = certified()
    before = pickle.dumps(clf)
    broken = np.ones((300, 5)) + RNG.normal(size=(300, 5))
    broken[clf.held_out_[0]] = np.nan  # so that it fails late, in counting
    with pytest.raises(ValueError, match="NaN"):
        clf.fit(broken, CODES)
    assert pickle.dumps(clf) == before


def test_an_earlier_fit_is_discarded_and_mentioned():
    fitted = LogisticRegression(warm_start=True, max_iter=500).fit(X, Y)
    coef, clf = fitted.coef_.copy(), certified(fitted)
    assert (
        clf.estimator_.coef_ == certified(LogisticRegression()).estimator_.coef_
    ).all()
    assert (fitted.coef_ == coef).all() and "already fitted" in words(clf)


def test_the_summary_states_the_bound_and_the_count():
    clf = certified(delta=0.1)
    errors = np.sum(clf.predict(X[clf.held_out_]) != Y[clf.held_out_])
    said = words(clf)
    assert f"at most {np.ceil(1000 * clf.bound_) / 1000:.3f}" in said
    assert "90% confidence" in said and f"{errors} of the other 150" in said
    assert f"{1 - np.bincount(CODES).max() / 300:.3f}" in said and "beats" in said
    assert "Recall" not in said and "Note" not in said
    assert "does not beat" in words(certified(DummyClassifier()))


def test_both_accounts_speak_of_a_rare_class():
    y = np.where(X[:, 0] > 3, "rare", "usual")
    clf, report = certified(y=y), sb.certify(X, y, random_state=0)
    rows = clf.held_out_[y[clf.held_out_] == "rare"]
    for model, said in [(clf, clf.summary()), (report.holdout.model, repr(report))]:
        found, said = np.sum(model.predict(X[rows]) == "rare"), " ".join(said.split())
        assert f"{found} of {len(rows)} held-out rows" in said
        bound = float(said.split("at least ")[1].split()[0])
        chances = binom.sf(found - 1, len(rows), [bound, bound + 0.001])
        assert chances[0] <= 0.025 < chances[1]
        assert "claim 90% confidence" in said


def test_the_html_shows_labels_as_text():
    clf = certified(y=np.where(X[:, 0] > 3, "<script>", "<i>a&b"))
    page = BeautifulSoup(clf.summary()._repr_html_(), "html.parser")
    assert "'<script>'" in page.text and "'<i>a&b'" in page.text
    assert page.script is None and page.i is None


def test_score_refuses_labels_spelt_otherwise():
    clf = certified()
    assert clf.score(X, Y) == np.mean(clf.predict(X) == Y)
    with pytest.raises(ValueError, match=r"'ant\.'.*'ant'"):
        clf.score(X, np.char.add(Y, "."))


def test_there_is_no_promise_before_a_fit():
    with pytest.raises(NotFittedError):
        sb.CertifiedClassifier().summary()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"estimator": SVC}, "such as SVC\\(\\)"),
        ({"estimator": "svm"}, "scikit-learn classifier"),
        ({"estimator": LinearRegression()}, "scikit-learn classifier"),
        ({"estimator": FrozenEstimator(GaussianNB().fit(X, Y))}, "from_predictions"),
        ({"estimator": SVC(kernel="precomputed")}, "a column for each"),
        ({"delta": 95}, "delta must"),
        ({"holdout": 30}, "strictly between"),
        ({"X": "data.csv"}, "datasets.read"),
        ({"X": np.ma.masked_greater(X, 2)}, "masked"),
        ({"y": Y[1:]}, "each of the 300 rows"),
        ({"y": X[:, 0]}, "continuous"),
        ({"y": [np.nan, *Y[1:]]}, "1 missing"),
        ({"y": [1, *Y[1:]]}, "mixes"),
        ({"y": ["a"] * 300}, "one class"),
        ({"y": np.arange(300) == certified().held_out_[0]}, "other seeds"),
        ({"groups": [None, *GROUPS[1:]]}, "groups has 1 missing"),
        ({"groups": GROUPS[1:]}, "groups should be"),
        ({"groups": np.zeros(300)}, "1 group"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        certified(**options)


@pytest.mark.parametrize("library", [pd, pl])
def test_any_estimator_gets_a_polars_frame_matched_by_name(library):
    columns = dict(zip("abc", X.T, strict=True))
    clf = certified(X=library.DataFrame(columns))
    shuffled = pl.DataFrame(columns).select("c", "a", "b").with_columns(extra=1)
    assert (clf.predict(shuffled) == certified().predict(X)).all()
    with pytest.raises(ValueError, match=r"lacks the columns \['a'\]"):
        clf.predict(shuffled.drop("a"))


@pytest.mark.parametrize("column", [Y, np.where(CODES, 1, np.nan)])
def test_an_estimator_that_cannot_read_raw_rows_is_given_a_safe_cure(column):
    table = pd.DataFrame({"a": X[:, 0], "b": column})
    with pytest.raises(ValueError, match="inside the estimator"):
        certified(X=table)
    cured = make_pipeline(sb.TableEncoder(), StandardScaler(), GaussianNB())
    assert certified(cured, table).bound_ < 0.5


def test_a_single_feature_must_be_a_column():
    with pytest.raises(ValueError, match=r"X.reshape\(-1, 1\)"):
        sb.CertifiedClassifier().fit(X[:, 0], Y)
