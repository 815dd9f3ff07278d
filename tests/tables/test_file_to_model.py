"""What the reader understood reaches the model, and the next file finds it again."""

import io
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from samples import read
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import simbook as sb

ZONES = np.random.default_rng(0).choice(["011", "120", "235", "340"], size=200)
ROWS = "".join(
    f"{zone},{'yes' if zone in ('011', '235') else 'no'}\n" for zone in ZONES
)
ARFF = "@relation r\n@attribute zone {011,120,235,340}\n@attribute y {no,yes}\n@data\n"


@pytest.mark.parametrize(
    ("head", "options"), [("zone,y\n", {"text": ["zone"]}), (ARFF, {})]
)
def test_categories_are_declared_once(head, options):
    model = sb.certify(*read(head + ROWS, **options), random_state=0).holdout.model
    assert model.feature_names_[:2] == ("zone = 011", "zone = 120")
    new, _ = read("zone\n120\n011\n340\n235\n", target=False)
    assert model.predict(new).tolist() == ["no", "yes", "no", "yes"]


@pytest.mark.filterwarnings("ignore:table.csv")
def test_codes_in_held_out_rows_do_not_change_what_is_learnt():
    learning = "code,y\n" + "5,a\n7,b\n" * 3
    tables = [read(learning + rest)[0] for rest in ("5,a\n", "A 1,a\nB 2,b\n")]
    assert tables[0].dtypes["code"] != tables[1].dtypes["code"]
    first, second = (sb.TableEncoder().fit(table[:6]).columns_ for table in tables)
    assert first == second


def test_a_libsvm_file_has_zeros_beyond_its_last_index():
    encoder = sb.TableEncoder().fit(read("1 0:2 1:3\n-1 2:4 3:5\n")[0])
    narrow, _ = read("1 2:7\n-1 1:6\n")
    assert encoder.transform(narrow).tolist() == [[0, 0, 7, 0], [0, 6, 0, 0]]
    assert encoder.transform(narrow.iloc[[1]]).tolist() == [[0, 6, 0, 0]]
    assert encoder.transform(read("1 3:1 9:1\n1 1:2\n")[0])[0].tolist() == [0, 0, 0, 1]
    with pytest.raises(ValueError, match=r"lacks the columns \['feature 1'\]"):
        encoder.transform(narrow.drop(columns="feature 1"))
    with pytest.raises(ValueError, match="lacks the columns"):
        encoder.transform(read("feature 1,feature 2,y\n0,7,a\n6,0,b\n")[0])


def test_an_untidy_file_goes_straight_into_certify():
    X, y = sb.datasets.load("breast")
    frame = pd.DataFrame(X[:, :3] / 4, columns=["u", "v", "w"])
    frame.loc[::50, "u"] = np.nan
    frame["nuclei"] = np.where(X[:, 5] > 3, "many", "few")
    frame["class"] = np.where(y == 1, "malignant", "benign")
    frame.loc[5, "class"] = "Malignant "
    content = "Biopsies\n" + frame.to_csv(sep=";", decimal=",", na_rep="?")
    features, labels = read(content.encode("utf-16"))
    report = sb.certify(features, labels, random_state=0)
    error = np.mean(report.model.predict(features) != labels)
    assert error < 0.1 and error <= report.bound


def test_one_set_of_options_serves_both_files():
    options = {"drop": ["closed"], "text": ["zone", "y"], "missing": [-9]}
    X, _ = read("zone,x,closed,y\n011,-9,1,a\n120,4,0,b\n", **options)
    new, _ = read("zone,x\n011,-9\n120,4\n", target=False, **options)
    assert new.equals(X) and new["zone"].tolist() == ["011", "120"]


def test_an_id_is_no_danger_in_a_file_with_no_labels():
    text = "id,size,kind\n" + "".join(
        f"{i},{i % 3}.5,{'ab'[i % 2]}\n" for i in range(20)
    )
    assert read(text, target=False)[0].shape == (20, 3)
    with pytest.warns(UserWarning, match="row id"):
        read(text)


def test_the_second_file_may_have_another_format():
    workbook = io.BytesIO()
    pd.DataFrame({"x": [1.5, 4], "y": ["a", "b"]}).to_excel(workbook, index=False)
    options = {"separator": ";", "encoding": "cp1250", "sheet": "Sheet1"}
    for content in (workbook.getvalue(), "x;y\n1,5;a\n4;b\n"):
        assert read(content, target=False, **options)[0]["x"].tolist() == [1.5, 4]


def test_the_pipeline_advised_for_free_text_takes_blank_cells():
    lines = [
        f"parcel number {k} came and it was {('fine', 'broken')[k % 2]},{k % 3},{k % 2}"
        for k in range(60)
    ]
    with pytest.warns(UserWarning, match="free text") as caught:
        X, y = read("\n".join(["review,n,y", ",1,0", ",2,1", ",0,1", *lines]))
    advice = re.search(r"make_column_transformer.*\)\)", str(caught[0].message))[0]
    parts = make_column_transformer, make_pipeline, SimpleImputer, FunctionTransformer
    known = {part.__name__: part for part in (*parts, TfidfVectorizer)}
    pipeline = make_pipeline(eval(advice, known | {"np": np}), LinearSVC())
    clf = sb.CertifiedClassifier(pipeline, random_state=0).fit(X, y)
    clf = pickle.loads(pickle.dumps(clf))
    assert clf.predict(X[3:]).tolist() == y[3:].tolist()
    assert len(clf.predict(pd.DataFrame({"review": [np.nan], "n": [1.0]}))) == 1
