"""ARFF and LIBSVM files, and the files and arguments that are refused."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from samples import CLEAN, FEATURES, assert_clean, read
from scipy.io.arff import loadarff
from sklearn.datasets import dump_svmlight_file

import simbook as sb

ARFF = """\
% A survey
@RELATION survey
@ATTRIBUTE age INTEGER
@attribute 'height'\treal % metres
@attribute "city" {Zürich, 'São Paulo', Paris}
@attribute class{good,bad}

@DATA
34,1.72,Zürich,good
51, -1.8, 'São Paulo', bad % checked
29,?,"Paris",Good
{0 45, 1 1.9, 2 'Paris', 3 bad}
{0 38, 1 1.58}
"""


def test_arff_dense_and_sparse():
    for content in (ARFF, ARFF.replace("\n", "\r\n").encode("utf-16")):
        X, y = read(content, "survey.txt")
        assert X["city"].dtype == "category"
        assert_clean((X.astype({"city": FEATURES["city"].dtype}), y))


def test_arff_escapes_and_a_comma_at_the_end():
    head = "@relation r\n@attribute note string\n@attribute y {a,b}\n@data\n"
    X, y = read(head + "'up\\ndown',a,\n'left\\tright',b\n'back\\\\n',a\n")
    assert X["note"].tolist() == ["up\ndown", "left\tright", "back\\n"]
    assert y.tolist() == ["a", "b", "a"]


@pytest.mark.parametrize("gap", [" ", "\t", "  "])
def test_arff_values_may_have_white_space_between_them(gap):
    X, y = read(ARFF.replace(",", gap))
    assert_clean((X.astype({"city": FEATURES["city"].dtype}), y))


def test_keel_names_its_inputs_and_outputs():
    content = (
        "@relation r\n@attribute kind {p, q}\n@attribute u real [0.0, 4.5]\n"
        "@attribute unused integer[0,9]\n@inputs u\n@outputs kind\n@data\n"
        "q, 4.5, 3\np, <null>, 1\n"
    )
    X, y = read(content)
    assert X.fillna(-1).to_dict("list") == {"u": [4.5, -1]} and y.tolist() == ["q", "p"]
    with pytest.raises(ValueError, match="@inputs='v' is not a column"):
        read(content.replace("@inputs u", "@inputs v"))


def test_arff_agrees_with_scipy():
    X, y = sb.datasets.load("ionosphere")
    lines = ["@relation r", *(f"@attribute a{k} numeric" for k in range(34))]
    lines += ["@attribute y {-1,1}", "@data"]
    body = pd.DataFrame(X).assign(y=y.astype(int)).to_csv(index=False, header=False)
    content = "\n".join([*lines, body])
    expected = pd.DataFrame(loadarff(io.StringIO(content))[0])
    features, labels = read(content)
    assert labels.tolist() == [int(label) for label in expected.pop("y")]
    pd.testing.assert_frame_equal(features, expected, check_exact=True)


def test_arff_declarations_are_believed():
    X, y = read(
        "@relation r\n@attribute x numeric\n@attribute grade {1,2,NA}\n"
        "@attribute note string\n@attribute y {a,A}\n@data\n"
        "{1 2, 2 'it\\'s 5%, or {so}', 3 A}\n1.250,NA,'?',a\n"
    )
    assert X.to_dict("list") == {
        "x": [0, 1.25],
        "grade": ["2", "NA"],
        "note": ["it's 5%, or {so}", "?"],
    }
    assert y.tolist() == ["A", "a"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1,2,Paris", "3 values for 4"),
        ("1,2,Paris,bad,7", "5 values for 4"),
        ("1,2x,Paris,bad", "column 'height': '2x'"),
        ("1,inf,Paris,bad", "infinite"),
        ("1,2,Rome,bad", "column 'city': 'Rome'"),
        ("1,2,Paris,bad,{3}", "weight"),
        ("{4 1}", "index from 0 to 3"),
        ("{0 1, 0 2}", "used once"),
    ],
)
def test_a_bad_arff_row_is_named(line, message):
    with pytest.raises(ValueError, match=f"line 14.*{message}"):
        read(ARFF + line)


def test_a_bad_arff_header_is_named():
    with pytest.raises(ValueError, match="line 3 .*@attribute"):
        read(ARFF.replace("INTEGER", "relational"))
    with pytest.raises(ValueError, match="no rows"):
        read(ARFF.split("34,")[0])


def test_libsvm_by_hand():
    X, y = read("# two\n+1 1:0.5 3:1.250 # first\r\n\n-1\n-1 qid:4 2:-2\n", "a1a")
    assert X.to_dict("list") == {
        "feature 1": [0.5, 0, 0],
        "feature 2": [0, 0, -2],
        "feature 3": [1.25, 0, 0],
    }
    assert y.tolist() == [1, -1, -1]


def test_libsvm_with_no_labels():
    content = "1:0.5 3:1.2\n2:0.1 3:0.7\n1:0.9\n"
    X, y = read(content, target=False)
    assert X.to_numpy().tolist() == [[0.5, 0, 1.2], [0, 0.1, 0.7], [0.9, 0, 0]]
    assert y is None and list(X) == ["feature 1", "feature 2", "feature 3"]
    with pytest.raises(ValueError, match="line 1 .*target=False"):
        read(content)
    with pytest.warns(UserWarning, match="dates or times"):
        X, _ = read("9:30 10:15\n8:05 11:40\n", target=False, header=False)
    assert X["column 1"].tolist() == ["9:30", "8:05"]


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_round_trip(zero_based):
    X, y = sb.datasets.load("ionosphere")
    file = io.BytesIO()
    dump_svmlight_file(X, y, file, zero_based=zero_based)
    features, labels = read(file.getvalue())
    np.testing.assert_allclose(features, X, rtol=1e-15)
    np.testing.assert_array_equal(labels, y)


@pytest.mark.parametrize(
    "line", ["1 2:1 1:1", "1 1:1 1:2", "1 1:x", "1,2 1:1", "1 7", f"1 {10**30}:1"]
)
def test_a_bad_libsvm_line_is_named(line):
    with pytest.raises(ValueError, match="line 3 .*index:value"):
        read(f"1 1:1\n-1 2:1\n{line}\n")


@pytest.mark.parametrize(("rows", "index"), [(2, 10**9), (2, 10_001), (2000, 9000)])
def test_a_huge_libsvm_index_is_refused(rows, index):
    with pytest.raises(ValueError, match="10,000 columns and 10,000,000 cells"):
        read(f"1 {index}:1\n" * rows)


def test_a_large_file_is_refused_before_it_is_read(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    with open(path, "wb") as file:
        file.truncate(50_000_001)
    monkeypatch.setattr(type(path), "read_bytes", None)
    with pytest.raises(ValueError, match="large.csv: .*limit is 50 MB"):
        sb.datasets.read(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("\n , \n", "no rows"),
        ("1\n2\n", "a feature and a label"),
        ("x,y\n", "only line 1"),
        ("0," * 10_001, "10,000 columns"),
        (gzip.compress(CLEAN.encode()), "Unpack"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "xls"),
        (b"1,a\n2,\x00b\n", "line 2 .*control character"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        ("<!DOCTYPE html>\n<p>a, b", "HTML"),
    ],
    ids=range(10),
)
def test_a_file_that_is_no_table(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        sb.datasets.read(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="folder"):
        sb.datasets.read(tmp_path)
    with pytest.raises(ValueError, match="got a DataFrame"):
        sb.datasets.read(pd.DataFrame())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("header", 0),
        ("header", "yes"),
        ("separator", r"\s+"),
        ("decimal", ";"),
        ("encoding", "klingon"),
        ("sheet", 0),
        ("sheet", "Data"),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        read(CLEAN, **{name: value})


def test_the_shipped_sets_load_without_the_readers():
    check = (
        "import sys, simbook; simbook.datasets.load('breast'); "
        "assert not {'openpyxl', 'pandas', 'chardet'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
