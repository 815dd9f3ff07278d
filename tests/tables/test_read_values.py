"""What the cells of a table mean: numbers, text, gaps, labels and column names."""

import pytest
from samples import BODY, CLEAN, assert_clean, feature, read


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.250", "2.125"], [1.25, 2.125]),
        (["1,250", "0,125"], [1.25, 0.125]),
        (["1,250", "2,5"], [1.25, 2.5]),
        (["1,250", "1,234.5", "7"], [1250, 1234.5, 7]),
        (["1.250", "1.234,5", "7,5"], [1250, 1234.5, 7.5]),
        (["1,250", "1,000,000"], [1250, 1e6]),
        (["1.250", "1.000.000"], [1250, 1e6]),
        (["1\u00a0234,5", "12 000"], [1234.5, 12000]),
        (["1'234.5", "+.5", "5.", "1e3"], [1234.5, 0.5, 5, 1000]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["Rs 482", "Rs. 1,200.50"], [482, 1200.5]),
        (["USD 47", "USD -3.5"], [47, -3.5]),
        (["12,5 kr", "3 kr"], [12.5, 3]),
        (["₹482", "-₹7"], [482, -7]),
        (["12,5 %", "3 %"], [12.5, 3]),
        (["１２", "3"], [12, 3]),
        (["1", "na", "NULL", ".", "#N/A", "nan"], [1, None, None, None, None, None]),
    ],
)
def test_numbers(cells, values):
    assert feature(cells) == values


@pytest.mark.parametrize(
    ("cells", "separator", "as_point", "as_comma"),
    [
        (["900", "1,250"], "\t", 1250, 1.25),
        (["900", "1.251"], ";", 1.251, 1251),
        (["900", "1.250"], "\t", 1.25, 1250),
    ],
)
def test_two_readings_need_the_decimal_mark(cells, separator, as_point, as_comma):
    with pytest.raises(ValueError, match="line 3, column 'x'.*decimal="):
        feature(cells, separator)
    assert feature(cells, separator, decimal=".") == [900, as_point]
    assert feature(cells, separator, decimal=",") == [900, as_comma]


def test_another_column_can_settle_the_decimal_mark():
    assert read("x;h;y\n1.250;1,5;a\n900;2;b")[0]["x"].tolist() == [1250, 900]
    assert read("x;h;y\n1.250;1.5;a\n900;2;b")[0]["x"].tolist() == [1.25, 900]


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ('x,h,y\n"45,000",1.5,a\n"7,250",2,b', [45000, 7250]),
        ("x\th\ty\n45,000\t1.72\ta\n7,250\t2\tb", [45000, 7250]),
        ("x;h;y\n12.500 €;1,5;a\n7.250 €;2;b", [12500, 7250]),
        ("x,h,y\n$3.499,1.5,a\n$3.250,2,b", [3.499, 3.25]),
    ],
)
def test_ordinary_thousands_and_prices_need_no_option(content, values):
    assert read(content)[0]["x"].tolist() == values


@pytest.mark.parametrize(
    ("content", "mark", "values"),
    [
        ("x,y\n12.500 €,a\n7.250 €,b", ",", [12500, 7250]),
        ("x;h;y\n1,234;2.75;a\n1,187;3.5;b", ",", [1.234, 1.187]),
        ('x,h,y\n1.234,"1,2",a\n1.187,"3,4",b', ".", [1.234, 1.187]),
        ("x\th\ty\n1,234\t03.11\ta\n1,187\t14.11\tb", ",", [1.234, 1.187]),
    ],
)
def test_weak_evidence_does_not_settle_the_decimal_mark(content, mark, values):
    with pytest.raises(ValueError, match="line 2, column 'x'.*decimal="):
        read(content)
    X, _ = read(content, decimal=mark, drop=["h"] if "h" in content else [])
    assert X["x"].tolist() == values


def test_two_currencies_are_refused():
    with pytest.raises(ValueError, match="'USD 4' and 'EUR 5' may differ in unit"):
        feature(["USD 4", "EUR 5"])


def test_a_few_counts_with_an_open_end_are_categories():
    cells = ["4+", "2", "4+", "3", "1", "2"]
    with pytest.warns(UserWarning, match=r"'x' mixes numbers with codes such as '4\+'"):
        assert feature(cells) == cells


@pytest.mark.parametrize(
    "slip",
    ["1.2.3", "1O", "1,5", "1,250", "1_0", "10²", "3 4", "5%", "<0.1", "-", "None"]
    + ["inf", "1e999", "#DIV/0!", "2024-05-01", "(3.5)"],
)
def test_one_slip_is_named_and_does_not_make_categories(slip):
    with pytest.raises(ValueError, match="line 4, column 'x'") as error:
        feature(["1.5", "2.25", slip, "3"])
    assert repr(slip) in str(error.value)
    assert feature(["1.5", "2.25", slip, "3"], missing=[slip]) == [1.5, 2.25, None, 3]


def test_a_common_word_among_numbers_is_refused_too():
    with pytest.raises(ValueError, match="line 2, column 'x': 'absent'"):
        feature(["absent"] * 6 + ["1.5", "2.5"])


def test_codes_among_numbers_make_text_with_a_warning():
    cells = ["AX 17", "204", "0031", "B/9 4", "204"]
    with pytest.warns(UserWarning, match="'x' mixes numbers with codes"):
        assert feature(cells) == cells
    assert feature(cells, text=["x"]) == cells


@pytest.mark.parametrize("cells", [["A7", "2", "3"], ["O5", "l2", "3", "4", "5"]])
def test_slips_among_whole_numbers_are_not_codes(cells):
    with pytest.raises(ValueError, match="line 2, column 'x'"):
        feature(cells)


def test_a_first_row_like_the_others_is_not_called_a_header():
    with pytest.raises(ValueError, match="text=") as error:
        feature(["low", "2", "3", "high", "5"])
    assert "header=" not in str(error.value)


def test_codes_that_start_with_digits_are_ids_and_not_amounts():
    cells = [f"{7001 + 13 * k}-QZ{'ABC'[k % 3]}" for k in range(12)]
    with pytest.warns(UserWarning, match="row id"):
        assert feature(cells) == cells


def test_only_a_declaration_makes_a_column_categorical():
    X, y = read("code,word,y\n07,a,u\n7,b,v\n", text=["code", "y"])
    assert (X.dtypes == "category").tolist() == [True, False] and y.dtype != "category"


def test_a_file_with_no_labels():
    X, y = read(CLEAN.replace("Paris,bad", "Paris,"), target=False)
    assert y is None and list(X) == ["age", "height", "city", "class"] and len(X) == 5
    assert read("x\n2.5\n1\n", target=False)[0].to_dict("list") == {"x": [2.5, 1]}
    assert list(read("0 1:5\n0 2:3\n", target=False)[0]) == ["feature 1", "feature 2"]


def test_text_keeps_a_column_as_written():
    cells = ["02", "3", "5more", "?"]
    with pytest.raises(ValueError, match=r"text=\['x'\]"):
        feature(cells)
    assert feature(cells, text="x") == ["02", "3", "5more", None]


@pytest.mark.parametrize("cells", [["1.5 kg", "2 kg"], ["<1.5", "<2"], ["#REF!", "a"]])
def test_numbers_in_disguise_are_not_categories(cells):
    with pytest.raises(ValueError, match="line 2, column 'x'"):
        feature(cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Mild"],
        ["Na", "K", "Cl"],
        ["1st", "2nd", "3rd"],
        ["10-19", "20-29"],
        ["A11", "A12"],
        ["Rs482", "Rs97"],
        ["TRUE", "FALSE"],
        ["+", "-"],
    ],
)
def test_categories_stay_as_they_are(cells):
    assert feature(cells) == cells


def test_two_spellings_of_a_category_stay_apart_with_a_warning():
    with pytest.warns(UserWarning, match="both 'red' and 'RED'"):
        assert feature(["red", "blue", "RED"]) == ["red", "blue", "RED"]


def test_na_among_words_is_missing_but_among_codes_is_a_question():
    assert feature(["red", "NA", "?", "N/A"]) == ["red", None, None, None]
    assert feature(["YES", "NA", "NO"]) == ["YES", None, "NO"]
    with pytest.raises(ValueError, match=r"line 3, column 'x'.*missing=.*text="):
        feature(["EU", "NA", "APAC"])
    assert feature(["EU", "NA"], text=["x"]) == ["EU", "NA"]
    assert feature(["EU", "NA"], missing=["NA"]) == ["EU", None]


def test_a_number_can_mark_a_missing_value():
    assert feature(["1", "-999", "-999.0", "?"], missing=[-999]) == [1] + [None] * 3


@pytest.mark.parametrize(
    "date", ["2024-01-31", "31.01.2024", "1/31/24", "31 Jan 2024", "2024-01-31 10:30"]
)
def test_dates_stay_as_text_with_a_warning(date):
    with pytest.warns(UserWarning, match="'x' holds dates"):
        assert feature([date, date]) == [date, date]


def labels(cells, **options):
    lines = [f"{i / 2},{cell}" for i, cell in enumerate(cells)]
    return read("\n".join(["x,y", *lines]), **options)[1].tolist()


def test_labels_take_their_commonest_spelling():
    cells = ["Not Spam", "not spam", "NOT SPAM", "not spam", "Spam", "spam"]
    assert labels(cells) == ["not spam"] * 4 + ["Spam"] * 2
    cells = ["Yes", "yes", "YES", "Yes", "NO", "no", "No", "no"]
    assert labels(cells) == ["Yes"] * 4 + ["no"] * 4


@pytest.mark.parametrize(
    "cells",
    ["A a B b", "Cm7 CM7 G D", "010 10 20 30", "1.1 1.10 2.1 2.2", "Co CO N O"]
    + ["aabb AaBb c d", "good good. bad ugly"],
)
def test_other_near_matches_are_refused_until_text_keeps_them_apart(cells):
    first, second, *_ = cells = cells.split() * 2
    with pytest.raises(ValueError, match=f"'{second}' and '{first}' may be one.*text="):
        labels(cells)
    assert labels(cells, text=["y"]) == cells


@pytest.mark.parametrize(("mark", "n"), [("null", 1), ("N/A", 3), ("nan", 3)])
def test_a_mark_among_labels_may_be_a_class(mark, n):
    cells = ["run", mark, "walk", "run"] * n
    with pytest.raises(ValueError, match=rf"line 3.*missing=\['{mark}'\].*text=\['y'"):
        labels(cells)
    assert labels(cells, text=["y"]) == cells
    with pytest.warns(UserWarning, match=f"{n} of {4 * n} rows were left out"):
        assert labels(cells, missing=[mark]) == ["run", "walk", "run"] * n


def test_a_few_labels_written_as_na_are_missing():
    with pytest.warns(UserWarning, match="3 of 23 rows were left out"):
        assert labels(["run", "walk"] * 10 + ["NA"] * 3) == ["run", "walk"] * 10


def test_whole_number_labels_are_integers():
    got = labels(["1", "+1", "1.0", "-1"])
    assert got == [1, 1, 1, -1] and {type(label) for label in got} == {int}


def test_case_may_be_the_only_difference_between_classes():
    with pytest.raises(ValueError, match=r"single class. Pass text=\['y'\]"):
        labels(["aaa", "AAA", "aaa"])
    assert labels(["aaa", "AAA", "aaa"], text=["y"]) == ["aaa", "AAA", "aaa"]


def test_a_mistyped_numerical_label_is_named():
    with pytest.raises(ValueError, match="line 4, column 'y': 'l'"):
        labels(["0", "1", "l", "1"])


def test_none_is_a_class():
    assert labels(["None", "Some", "None"]) == ["None", "Some", "None"]


@pytest.mark.parametrize(
    "cells", [["a", "", "b"], ["a", "?", "b"], ["0", "NA", "1"], ["0", "-9.0", "1"]]
)
def test_a_row_with_no_label_is_left_out_with_a_warning(cells):
    content = "x,y\n5,{}\n6,{}\n8,{}\n".format(*cells)
    with pytest.warns(UserWarning, match=r"1 of 3 rows .*\(line 3\)"):
        X, y = read(content, missing=[-9])
    assert X["x"].to_dict() == {0: 5, 1: 8}
    assert y.astype(str).to_dict() == {0: cells[0], 1: cells[2]}


def test_a_column_of_remarks_is_not_taken_for_the_labels():
    with pytest.raises(ValueError, match="'remark' is empty in 2 of 3.*target="):
        read("x,y,remark\n1,a,\n2,b,check\n4,a,\n")


def test_measurements_as_labels_draw_a_warning():
    with pytest.warns(UserWarning, match="too many for class labels.*target="):
        labels([k / 7 for k in range(12)])


@pytest.mark.parametrize("target", ["class", " Class", 3, -1])
def test_target_by_name_or_position(target):
    assert_clean(read(CLEAN, target=target))


def test_target_first_and_drop():
    X, y = read("y,x,when\na,1,soon\nb,2,3\n", target=0, drop="when", header=True)
    assert X.to_dict("list") == {"x": [1, 2]} and y.tolist() == ["a", "b"]
    assert read(BODY, drop=["column 4"])[1].name == "column 3"


@pytest.mark.parametrize("argument", ["target", "drop", "text"])
@pytest.mark.parametrize("key", ["clas", 4, True, 1.5])
def test_an_unknown_column_lists_the_names(argument, key):
    with pytest.raises(ValueError, match=f"{argument}=.*'age', 'height'"):
        read(CLEAN, **{argument: key})


def test_drop_must_leave_a_feature_and_the_target():
    with pytest.raises(ValueError, match="also in drop="):
        read(CLEAN, target="class", drop=["class"])
    with pytest.raises(ValueError, match="a feature and a label"):
        read(CLEAN, drop=[0, 1, 2])


def test_repeated_names():
    content = "x,x,x (2),y\n1,2,3,a\n4,5,6,b\n"
    with pytest.warns(UserWarning, match="two columns are called 'x'"):
        X, _ = read(content)
    assert X.to_dict("list") == {"x": [1, 4], "x (3)": [2, 5], "x (2)": [3, 6]}
    with pytest.raises(ValueError, match=r"several columns.*\[0, 1\]"):
        read(content, target="x")


def test_many_repeats_of_a_name_are_numbered_in_turn():
    with pytest.warns(UserWarning):
        X, _ = read("x," * 300 + "y\n" + "1," * 300 + "a\n" + "3," * 300 + "b\n")
    assert list(X) == ["x", *(f"x ({k})" for k in range(2, 301))]


def test_a_blank_name_and_an_empty_column():
    with pytest.warns(UserWarning, match="'column 2' has no name"):
        X, _ = read("x,,y\n1,2.5,a\n4,5,b\n")
    assert X.to_dict("list") == {"x": [1, 4], "column 2": [2.5, 5]}
    with pytest.warns(UserWarning, match="'x' has no values"):
        assert feature(["", "?"]) == [None, None]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("n", range(1, 7)),
        ("n", [7 * k % 11 for k in range(11)]),
        ("n", [k * k for k in range(20)]),
        ("who", [f"P{k}" for k in range(10)]),
        ("PatientId", [310, 17, 95]),
        ("sample_id", [310, 17, 95, 4, 4]),
        ("", [310, 17, 95]),
    ],
)
def test_a_row_id_is_kept_with_a_warning(name, cells):
    lines = [f"{name},x,y", *(f"{c},0.5,{i % 2}" for i, c in enumerate(cells))]
    name = name or "column 1"
    with pytest.warns(UserWarning, match=rf"row id.*drop=\['{name}'\]") as caught:
        assert read("\n".join(lines))[0][name].tolist() == list(cells)
    assert caught[0].filename.endswith("samples.py")
    assert list(read("\n".join(lines), drop=[name])[0]) == ["x"]


@pytest.mark.parametrize("name", ["lipid", "ACID", "income"])
def test_distinct_measurements_are_no_id(name):
    X, _ = read(f"{name},y\n310,a\n17,b\n95,a\n")
    assert X[name].tolist() == [310, 17, 95]
