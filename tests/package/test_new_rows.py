"""predict refuses rows that are plainly unlike the old ones, and hardly any others."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import simbook as sb

pytestmark = pytest.mark.filterwarnings("ignore:.*of no use to the model")


def wells(m, seed):
    rng = np.random.default_rng(seed)
    nitrate, lined = rng.normal(25, 6, m), rng.random(m) < 0.5
    safe = nitrate + rng.normal(size=m) < 22 + 6 * lined
    table = {
        "depth": rng.uniform(10, 60, m),
        "nitrate": np.where(rng.random(m) < 0.15, np.nan, nitrate),
        "lined": np.where(lined, "Yes", "No"),
    }
    return pd.DataFrame(table), safe


def fit(X, y, estimator=None, groups=None):
    return sb.CertifiedClassifier(estimator, random_state=0).fit(X, y, groups)


def encoded(model):
    return make_pipeline(sb.TableEncoder(), StandardScaler(), model)


def one_hot(*columns):
    encoder = OneHotEncoder(handle_unknown="ignore")
    return make_pipeline(
        make_column_transformer((encoder, [*columns])), LogisticRegression()
    )


OLD, NEW = wells(300, 0), wells(100, 1)[0]
MODELS = {
    "default": lambda: fit(*OLD),
    "own": lambda: fit(*OLD, encoded(LogisticRegression())),
    "certify": lambda: sb.certify(*OLD, random_state=0).model,
}
CHANGES = {
    "gaps as -999": ("nitrate", NEW.nitrate.fillna(-999)),
    "blank": ("nitrate", np.nan),
    "other unit": ("nitrate", 1000 * NEW.nitrate),
    "units in text": (
        "nitrate",
        [f"{v:.1f} kg" if i < 45 else v for i, v in NEW.nitrate.items()],
    ),
    "1 and 0": ("lined", (NEW.lined == "Yes").astype(int)),
}


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return MODELS[request.param]()


@pytest.mark.parametrize("change", CHANGES)
def test_predict_refuses_and_the_others_warn(model, change):
    name, values = CHANGES[change]
    rows, lenient = NEW.assign(**{name: values}), pickle.loads(pickle.dumps(model))
    with pytest.raises(ValueError, match=f"column '{name}'.*strict=False"):
        model.predict(rows)
    lenient.strict = False
    for call in (
        lenient.predict,
        model.decision_function,
        lambda X: model.score(X, OLD[1][:100]),
    ):
        with pytest.warns(UserWarning, match=f"column '{name}'.*held-out"):
            call(rows)


def test_probabilities_are_refused_as_predictions_are():
    with pytest.raises(ValueError, match="'nitrate', 100 of 100 values are missing"):
        MODELS["own"]().predict_proba(NEW.assign(nitrate=np.nan))


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, csr_array, pl.DataFrame])
def test_any_form_of_table_is_checked(form):
    X = np.random.default_rng(0).normal(size=(300, 2))
    clf = fit(form(X), X.sum(axis=1) > 0, LogisticRegression())
    assert len(clf.predict(form(X))) == 300
    with pytest.raises(ValueError, match="1', 300 of 300 values are new"):
        clf.predict(form(X + np.array([0, 100])))


def test_a_column_that_would_crash_the_estimator_is_named():
    codes = np.random.default_rng(0).integers(5, size=(300, 2))
    with pytest.raises(ValueError, match="column '1'"):
        fit(codes, codes[:, 0] > 2, CategoricalNB()).predict(codes + np.array([0, 9]))


def test_case_and_spaces_make_no_new_category(model):
    respelt = NEW.assign(lined=NEW.lined.map({"Yes": "yes", "No": " N O"}))
    assert (model.predict(respelt) == model.predict(NEW)).all()


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame,
        pl.DataFrame,
        lambda c: pd.DataFrame(c, dtype="category"),
        lambda c: np.c_[c["lined"]],
    ],
)
def test_that_holds_for_an_encoder_of_ones_own(form):
    clf = fit(form({"lined": OLD[0].lined.tolist()}), OLD[0].lined == "Yes", one_hot(0))
    assert clf.predict(form({"lined": ["yes", "NO", " Yes"]})).tolist() == [1, 0, 1]


def test_spellings_that_the_learning_rows_told_apart_stay_apart():
    genes = pd.DataFrame({"gene": np.random.default_rng(0).choice(["A", "a"], 200)})
    clf = fit(genes, genes.gene == "a", one_hot("gene"))
    assert (clf.predict(genes) == (genes.gene == "a")).all()


def test_an_array_in_place_of_a_frame_draws_scikit_learns_warning(model):
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        assert (model.predict(NEW.to_numpy()) == model.predict(NEW)).all()


def test_columns_with_one_name_cannot_be_reordered():
    table = OLD[0].set_axis(["a", "b", "a"], axis=1)
    clf = fit(table, OLD[1], encoded(LogisticRegression()))
    with pytest.raises(ValueError, match=r"several columns called \['a'\]"):
        clf.predict(table.iloc[:, [1, 0, 2]])


@pytest.mark.parametrize("shuffled", [False, True])
def test_row_numbers_and_dates_may_go_on_rising(shuffled):
    X, y = wells(900, 0)
    days = pd.date_range("2020", periods=900)
    X = X.assign(n=range(900), day=days, text=days.astype(str), year=days.year)
    old = np.random.default_rng(0).permutation(300) if shuffled else np.arange(300)
    clf = fit(X.iloc[old], y[old], encoded(LogisticRegression()))
    assert len(clf.predict(X[600:])) == 300


def test_a_column_that_the_model_does_not_use_may_hold_anything():
    clf = fit(*OLD, one_hot("lined"))
    assert (
        clf.predict(NEW.assign(nitrate=np.nan, depth="?!")) == clf.predict(NEW)
    ).all()


def test_a_plotting_grid_may_overhang_the_data():
    X = np.random.default_rng(0).uniform(size=(2000, 2))
    grid = np.mgrid[-0.1:1.1:200j, -0.1:1.1:200j].reshape(2, -1).T
    assert len(fit(X, X.sum(axis=1) > 1, LogisticRegression()).predict(grid)) == 40_000


def awkward(n, size, rng):
    """Return n groups of rows with heavy tails and gaps, which a group shares."""
    rows = rng.standard_cauchy(size=(n, 3))
    rows[rng.random((n, 3)) < [0.01, 0.1, 0]] = np.nan
    rows = np.repeat(rows, size, axis=0)
    return rows + rng.normal(0, 0.01, rows.shape), np.repeat(np.arange(n), size)


@pytest.mark.slow
@pytest.mark.parametrize("size", [1, 8])
def test_batches_from_the_same_source_are_rarely_refused(size):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(25):
        X, groups = awkward(60, size, rng)
        clf = fit(X, rng.random(len(X)) < 0.5, DecisionTreeClassifier(), groups)
        for n in (1, 1, 3, 10, 30, 100, 300, 1000):
            try:
                clf.predict(awkward(n, size, rng)[0])
            except ValueError:
                refused += 1
    assert refused < 0.01 * 25 * 8


def test_a_declared_category_reaches_the_estimator_declared():
    X, y = OLD[0].astype({"lined": "category"}), OLD[1]
    clf = fit(X, y, HistGradientBoostingClassifier(max_iter=5))
    lower = X.assign(lined=X.lined.cat.rename_categories(str.lower))
    assert (clf.predict(lower) == clf.predict(X)).all()


@pytest.mark.parametrize("estimator", [None, encoded(LogisticRegression())])
def test_an_amount_in_text_is_refused_only_where_other_rows_would_be(estimator):
    clf, rows = fit(*OLD, estimator), NEW.assign(nitrate=["£5", *NEW.nitrate[1:]])
    with pytest.warns(UserWarning, match="'£5' would count as missing"):
        scores = clf.decision_function(rows)
        clf.score(rows, OLD[1][:100])
    as_gap = NEW.assign(nitrate=[np.nan, *NEW.nitrate[1:]])
    assert scores == pytest.approx(clf.decision_function(as_gap))
    with pytest.raises(ValueError, match="'£5'"):
        clf.predict(rows)
    with pytest.warns(UserWarning, match="'£5'"):
        clf.set_params(strict=False).predict(rows)
        clf.fit(rows, OLD[1][:100])


def test_a_model_of_certify_warns_of_one_amount_in_text():
    model, rows = MODELS["certify"](), NEW.assign(nitrate=["£5", *NEW.nitrate[1:]])
    for call in (model.predict, model.decision_function):
        with pytest.warns(UserWarning, match="'£5' would count as missing"):
            call(rows)


@pytest.mark.parametrize(
    ("period", "style"), [("M", "%Y-%m"), ("M", "%b %Y"), ("Q", "%YQ%q")]
)
def test_months_and_quarters_may_go_on_rising(period, style):
    when = pd.period_range("2020", periods=8, freq=period).strftime(style)
    X = OLD[0].assign(when=np.resize(when[:4], 300))
    clf = fit(X, OLD[1], encoded(LogisticRegression()))
    assert len(clf.predict(NEW.assign(when=np.resize(when[4:], 100)))) == 100


@pytest.mark.parametrize("estimator", [encoded(LogisticRegression()), one_hot("zone")])
def test_a_new_code_between_the_old_ones_is_a_new_category(estimator):
    X = pd.DataFrame({"zone": np.resize([10, 20, 30], 300)})
    clf = fit(X.astype("category"), X.zone == 20, estimator)
    assert (clf.predict(X) == (X.zone == 20)).all()
    with pytest.raises(ValueError, match="'zone', 100 of 300 values are new"):
        clf.predict(X.replace(20, 25))
