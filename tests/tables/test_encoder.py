"""TableEncoder: what it learns, from which rows, and what it says of new ones."""

import pickle
import tracemalloc
from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import config_context
from sklearn.utils import estimator_checks

import simbook as sb
from simbook.tables import columns

CUSTOMERS = pd.DataFrame(
    {
        "age": ["20", "?", "31", "70", "unknown", "40"],
        "plan": ["None", "Basic", "", "None", " Basic", "Gold"],
        "paid": [True, False, True, True, False, True],
    }
)


def names(values, **options):
    table = pd.DataFrame({"c": values})
    return sb.TableEncoder(**options).fit(table).get_feature_names_out().tolist()


def test_a_table_worked_by_hand():
    encoded = sb.TableEncoder().set_output(transform="pandas").fit_transform(CUSTOMERS)
    assert encoded.to_dict("list") == {
        "age": [20, 35.5, 31, 70, 35.5, 40],
        "age is missing": [0, 1, 0, 0, 1, 0],
        "plan = Basic": [0, 1, 0, 0, 1, 0],
        "plan = None": [1, 0, 0, 1, 0, 0],
        "plan is missing": [0, 0, 1, 0, 0, 0],
        "paid": [1, 0, 1, 1, 0, 1],
    }


@estimator_checks.parametrize_with_checks([sb.TableEncoder()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_feature_names_and_set_output(check):
    check("TableEncoder", sb.TableEncoder())


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1", "2", "x"], ["c", "c is missing"]),
        (["None", "None", "None", "2"], ["c", "c is missing"]),
        (["a", "a", "a", "1", "1"], ["c = 1.0", "c = a"]),
        (["7", "7", "8", "PC 1", "A/5 2"], ["c = 7.0"]),
        (["7", "7", "8", "O5", "l2"], ["c", "c is missing"]),
        (["Na", "Na", "K", "K", "NA"], ["c = K", "c = Na", "c is missing"]),
        (["caf\u00e9", "cafe\u0301"], ["c = caf\u00e9"]),
        (["one", "two", "three"], ["c is missing"]),
        (pd.Categorical(["07", "7", "NA"] * 2), ["c = 07", "c = 7", "c = NA"]),
        (pd.Categorical([10, 20] * 2), ["c = 10", "c = 20"]),
    ],
)
def test_the_kind_of_a_column(values, expected):
    assert names(values) == expected


def test_the_commonest_categories_are_kept():
    assert names([*"aabbbcccc"], max_categories=2) == ["c = b", "c = c"]


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize("held_out", [None, "word", 0.5, -1, 2, "1,5"])
def test_a_held_out_row_leaves_no_trace_through_the_dtype(declared, held_out):
    def learnt(cells):
        column = pd.Series(cells).astype("category") if declared else pd.Series(cells)
        encoder = sb.TableEncoder().fit(column.to_frame("c").iloc[:5])
        return repr(encoder.columns_)

    assert learnt([3, 1, 3, 1, 2, held_out]) == learnt([3, 1, 3, 1, 2])


def test_a_row_is_encoded_alike_in_any_company():
    encoder = sb.TableEncoder().fit(CUSTOMERS)
    new = pd.DataFrame({"age": [5, None], "plan": ["None", None], "paid": ["true", 0]})
    singly = [encoder.transform(new.iloc[[k]].infer_objects())[0] for k in (0, 1)]
    assert np.array_equal(encoder.transform(new.astype("category")), singly)


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_case_and_spaces_matter_only_if_the_learning_rows_held_both(dtype):
    learnt = ["Yes", "Yes", "Not sure", "Not sure", "Co", "Co", "CO", "CO", "ab", "ab"]
    encoder = sb.TableEncoder().fit(pd.DataFrame({"c": [*learnt, "AB"]}, dtype=dtype))
    new = pd.DataFrame({"c": ["yes", "NOT  SURE", "CO", "Co", "co", "AB"]}, dtype=dtype)
    features = encoder.get_feature_names_out()
    found = [features[row == 1].tolist() for row in encoder.transform(new)]
    assert found == [["c = Yes"], ["c = Not sure"], ["c = CO"], ["c = Co"], [], []]


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_a_duration_is_its_seconds(library):
    table = library({"c": [timedelta(minutes=1), None, timedelta(seconds=2)]})
    assert sb.TableEncoder().fit_transform(table).tolist() == [[60, 0], [31, 1], [2, 0]]


def test_a_stored_column_keeps_its_durations_and_spellings():
    stored = columns.CategoryColumn("c", ("0 days 00:01:00", "Yes"), False, 0.0, False)
    table = pd.DataFrame({"c": [timedelta(minutes=1), "Yes", "yes"]})
    assert columns.encode([stored], table).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_columns_with_one_name_must_keep_their_order():
    table = pd.DataFrame([[1, 2, 3], [4, 5, 6]], columns=["a", "a", "b"])
    encoder = sb.TableEncoder().fit(table)
    assert encoder.transform(table).tolist() == [[1, 2, 3], [4, 5, 6]]
    with pytest.raises(ValueError, match=r"several columns called \['a'\]"):
        encoder.transform(table.iloc[:, ::-1])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_the_global_choice_of_output_changes_no_number(library):
    expected = sb.TableEncoder().fit_transform(CUSTOMERS)
    with config_context(transform_output=library):
        assert np.array_equal(sb.TableEncoder().fit_transform(CUSTOMERS), expected)


def test_encoding_holds_one_copy_of_its_result():
    table = pd.DataFrame({k: np.arange(500) % 50 for k in range(10)}, dtype="category")
    encoder = sb.TableEncoder().fit(table)
    tracemalloc.start()
    encoded = encoder.transform(table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert encoded.shape == (500, 500) and peak < 1.5 * encoded.nbytes


def test_declared_codes_are_found_again_among_numbers():
    codes = pd.DataFrame({"c": pd.Categorical(["0123", "4567"] * 2)})
    encoder = sb.TableEncoder().fit(codes)
    as_numbers = encoder.transform(pd.DataFrame({"c": [4567.0, 123.0]}))
    assert as_numbers.tolist() == [[0, 1], [1, 0]]
    as_text = encoder.transform(pd.DataFrame({"c": ["0123", "123"]}))
    assert as_text.tolist() == [[1, 0], [0, 0]]


@pytest.mark.parametrize("learnt_on", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("given", [pd.DataFrame, pl.DataFrame])
def test_frames_are_matched_by_name(learnt_on, given):
    encoder = sb.TableEncoder().fit(learnt_on({"a": [1, 2], "b": [3, 4]}))
    new = given({"b": [30], "extra": ["x"], "a": [10]})
    assert encoder.transform(new).tolist() == [[10, 30]]
    with pytest.raises(ValueError, match=r"lacks the columns \['a'\]"):
        encoder.transform(given({"b": [30], "c": [10]}))


def test_polars_declares_categories_too():
    table = pl.DataFrame({"c": ["1", "2"] * 2}, schema={"c": pl.Enum(["3", "2", "1"])})
    encoder = sb.TableEncoder().fit(table)
    assert encoder.get_feature_names_out().tolist() == ["c = 1", "c = 2"]


@pytest.mark.parametrize("cell", ["£52.87", "1,5", "12%", "1 200"])
def test_a_number_written_as_text_is_refused_by_column(cell):
    new = CUSTOMERS.assign(age=[*CUSTOMERS.age[:-1], cell])
    with pytest.raises(ValueError, match=f"'age'.*'{cell}'.*datasets.read"):
        sb.TableEncoder().fit(CUSTOMERS).transform(new)


@pytest.mark.parametrize(("column", "cell"), [("plan", "Silver"), ("age", "20 years")])
def test_a_column_of_unfamiliar_values_gets_a_warning(column, cell):
    with pytest.warns(UserWarning, match=f"'{column}', 6 of 6 values.*'{cell}'"):
        sb.TableEncoder().fit(CUSTOMERS).transform(CUSTOMERS.assign(**{column: cell}))


def test_new_values_are_no_surprise_in_a_column_of_ids():
    encoder = sb.TableEncoder().fit([["a"], ["b"], ["c"], ["d"], ["d"]])
    assert encoder.transform([["x"], ["y"]]).tolist() == [[0], [0]]


def test_a_stored_encoder_encodes_alike():
    encoder = sb.TableEncoder().fit(CUSTOMERS)
    copy = pickle.loads(pickle.dumps(encoder))
    assert np.array_equal(copy.transform(CUSTOMERS), encoder.transform(CUSTOMERS))


def test_too_large_a_result_is_refused(monkeypatch):
    monkeypatch.setattr(columns, "MAX_ENTRIES", 35)
    with pytest.raises(ValueError, match="3 columns of X become 6 features"):
        sb.TableEncoder().fit_transform(CUSTOMERS)
