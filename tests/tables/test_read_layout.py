"""Finding the table in a text file: encodings, separators, headers and footers."""

import csv
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import BODY, CLEAN, FEATURES, HEADER, LABELS, assert_clean, feature, read

import simbook as sb

TABLE = FEATURES.join(LABELS)
SPACED = TABLE.to_csv(sep=" ", index=False, na_rep="NA")
SAME_TABLE = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "end mark": CLEAN + "\x1a",
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "spaces": SPACED,
    "aligned": SPACED.replace(" ", "  \t ")
    .replace("\n", " \n  ")
    .replace("o  \t ", "o "),
    "all quoted": TABLE.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "single quotes": TABLE.to_csv(index=False, quoting=csv.QUOTE_ALL, quotechar="'"),
    "some single quotes": CLEAN.replace("São Paulo", "'São Paulo'"),
    "single quotes and spaces": SPACED.replace('"', "'"),
    "quoted tabs": TABLE.to_csv(index=False, quoting=csv.QUOTE_ALL, sep="\t"),
    "padded": CLEAN.replace(",", " ,\u00a0 "),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n \n,,,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators in the data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "title": "Survey\n\n" + CLEAN,
    "title with a comma": "Survey, 2024\n" + CLEAN,
    "padded title": "Survey,,,\nRows:,5,,\n,,,\n" + CLEAN,
    "group names": "body,,place,\n" + CLEAN,
    "comments": "# a, b, c, d\n" + CLEAN.replace("29,", "# checked\n29,") + "# end",
    "excel hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "pandas index": TABLE.to_csv(),
    "pandas index read back": "Unnamed: 0" + TABLE.to_csv(),
    "r row numbers": TABLE.set_axis(range(1, 6)).to_csv(index_label=False),
    "question mark": CLEAN.replace(",,", ",?,"),
    "NA": CLEAN.replace(",,", ", NA,"),
    "minus sign": CLEAN.replace("-", "\u2212"),
    "exponent": CLEAN.replace("1.72", "172E-2"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "label spelling": CLEAN.replace("Paris,good", "Paris, GOOD"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-le": CLEAN.encode("utf-16-le"),
    "utf-16-be": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
}


@pytest.mark.parametrize("way", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(way):
    assert_clean(read(SAME_TABLE[way]))


@pytest.mark.parametrize("name", ["T.CSV", "table", "table.xlsx", "données (2).txt"])
def test_the_extension_does_not_matter(name):
    assert_clean(read(CLEAN, name))


def test_western_windows_text_is_read_and_the_guess_is_shown():
    with pytest.warns(UserWarning, match="1252 it has '34,1.72,Zürich,good'"):
        assert_clean(read(CLEAN.encode("cp1252")))
    assert_clean(read(CLEAN.encode("cp1252"), encoding="cp1252"))


@pytest.mark.parametrize("name", ["°C", "m²", "€"])
def test_one_western_sign_among_many_numbers(name):
    content = f"{name},y\n" + "".join(f"{k % 7}.5,{k % 2}\n" for k in range(200))
    with pytest.warns(UserWarning, match="not Unicode"):
        assert list(read(content.encode("cp1252"))[0]) == [name]


def test_a_late_accent_in_utf8():
    content = "note,y\n" + f"{'a' * 999},1\n" * 300 + "café,0\n"
    assert read(content)[0]["note"].iloc[-1] == "café"


@pytest.mark.parametrize("name", ["BMI", "ID3", "MZ"])
def test_a_name_may_start_like_a_binary_format(name):
    content = f"{name},y\n2.5,sí\n3,no\n"
    assert list(read(content)[0]) == [name]
    with pytest.warns(UserWarning, match="not Unicode"):
        assert read(content.encode("cp1252"))[1].tolist() == ["sí", "no"]


def towns(names):
    return "age;town;y\n" + "".join(
        f"{20 + 7 * k % 9};{town};{'ab'[k % 2]}\n" for k, town in enumerate(names * 8)
    )


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Częstochowa Gdańsk Łódź", "cp1250"),
        ("Москва Казань Омск", "cp1251"),
        ("Αθήνα Πάτρα Λάρισα", "cp1253"),
        ("北京 上海 广州", "gb18030"),
        ("Москва Казань Омск", "koi8-r"),
        ("Rīga Liepāja Jēkabpils", "cp1257"),
        ("กรุงเทพ เชียงใหม่ ภูเก็ต", "cp874"),
    ],
)
def test_other_code_pages_are_refused_with_their_name(names, encoding):
    content = towns(names.split()).encode(encoding)
    with pytest.raises(ValueError, match=f"encoding='{encoding}'"):
        read(content)
    assert read(content, encoding=encoding)[0]["town"].tolist() == names.split() * 8
    with pytest.raises(ValueError, match="cannot be read as text.*encoding="):
        read(content, encoding="utf-8")


@pytest.mark.parametrize("names", ["niño niña", "Århus Tromsø Malmö", "Málaga", "Sète"])
def test_western_words_are_not_taken_for_another_code_page(names):
    with pytest.warns(UserWarning, match="not Unicode"):
        X, _ = read(towns(names.split()).encode("cp1252"))
    assert X["town"].tolist() == names.split() * 8


@pytest.mark.parametrize(("town", "encoding"), [("Москва", "cp1251"), ("北京", "gbk")])
def test_one_word_is_no_evidence_of_a_code_page(town, encoding):
    with pytest.warns(UserWarning, match=f"1252 it has '2,.*,b'.*{encoding}"):
        read(f"x,town,y\n1,Rome,a\n2,{town},b\n".encode(encoding))


def test_one_bad_byte_does_not_garble_a_utf8_file_quietly():
    with pytest.warns(UserWarning, match="not Unicode.*ZÃ¼rich"):
        read(CLEAN.encode() + b"1,2,Malm\xf6,bad")


def test_naming_the_encoding_leaves_no_mark_in_the_first_name():
    assert_clean(read(CLEAN.encode("utf-8-sig"), encoding="utf-8"))


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        BODY.replace(",", ";").replace(".", ","),
        BODY.replace(",", "\t").replace(".", ","),
        "# no names\n" + BODY,
        SPACED.split("\n", 1)[1],
    ],
)
def test_a_first_row_of_data_stays_data(content):
    assert_clean(read(content), named=False)


@pytest.mark.parametrize("first", ["?,?,a", ",7,a", "NA,1,a", "1,2,a"])
def test_gaps_in_the_first_row_do_not_make_it_a_header(first):
    content = f"{first}\n3,4,a\n5,1,b\n2,2,b\n"
    try:
        _, y = read(content)
    except ValueError as error:
        assert "header=False" in str(error)
        _, y = read(content, header=False)
    assert y.tolist() == ["a", "a", "b", "b"]


@pytest.mark.parametrize(
    "content",
    [
        BODY.replace("34", "3A"),
        "1.5,unknown,absent,a\n1,2,3,a\n4,5,6,b\n",
        "Ann,?,yes\nBo,3,no\nCy,25,no\nDi,22,no\n",
        "Ann,unknown,yes\nBo,3,no\nCy,25,no\nDi,22,no\n",
        "O.5,a\n1.5,a\n2.5,b\n",
        "2019,2020,class\n5,1,a\n3,4,b\n2,2,a\n7,1,b\n",
        "400,410,420,label\n5,1,3,0\n3,4,2,1\n",
        "0,1,2\n0.5,1.5,1\n0.3,4.5,2\n",
        "2019,2020,2021\n5,1,0\n3,4,1\n",
        "red,round\nblue,flat\n",
    ],
)
def test_a_doubtful_first_row_is_not_guessed(content):
    with pytest.raises(ValueError, match="line 1 .*header=1 .*header=False"):
        read(content)
    assert len(read(content, header=1)[1]) == content.count("\n") - 1


def test_numeric_names_are_kept_as_text():
    X, _ = read("2019,2020,class\n5,1,a\n3,4,b\n", header=True, target="class")
    assert X.to_dict("list") == {"2019": [5, 3], "2020": [1, 4]}


def test_a_table_of_text_with_and_without_names():
    body = "red,round,yes\nblue,flat,no\nred,flat,no\nblue,round,yes\n"
    assert read(body)[1].tolist() == ["yes", "no", "no", "yes"]
    X, y = read("colour,shape,ripe\n" + body)
    assert (list(X), y.name, len(y)) == (["colour", "shape"], "ripe", 4)


def test_a_column_may_be_named_after_one_of_its_classes():
    _, y = read("words,links,spam\n10,3,spam\n80,0,ham\n")
    assert y.name == "spam" and y.tolist() == ["spam", "ham"]


@pytest.mark.parametrize("separator", [" ", ","])
def test_numpy_savetxt(separator):
    file, names = io.StringIO(), separator.join("uvy")
    np.savetxt(file, [[0.1, 2, 1], [3, 4, -1]], delimiter=separator, header=names)
    X, y = read(file.getvalue())
    assert X.to_dict("list") == {"u": [0.1, 3], "v": [2, 4]} and y.tolist() == [1, -1]


def test_header_names_a_line():
    content = "a,b,c,d\n" + CLEAN
    with pytest.raises(ValueError, match="line 2, column 'a'.*header=2"):
        read(content)
    assert_clean(read(content, header=2))
    with pytest.raises(ValueError, match="blank or past the end"):
        read(content, header=20)


def test_a_row_of_units_is_refused():
    with pytest.raises(ValueError, match="line 2, column 'age': 'years'.*units"):
        read(f"{HEADER}\nyears,m,,-\n{BODY}")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (CLEAN.replace("45,1.9,", "45,"), 5),
        (CLEAN.replace("1.9", "1,9"), 5),
        (CLEAN.replace("1.9", "1,9").replace("\n", ",\n"), 5),
        (CLEAN + "40,1.6", 7),
        (BODY.replace("34,", ""), 1),
        (BODY.replace("34,", "34,0,"), 1),
        ("height,class\n1,72,a\n1,80,b\n1,65,a\n", 1),
        ("name,height,class\nAnn,1,72,a\nBo,1,80,b\nCy,1,65,a\n", 1),
    ],
)
def test_a_ragged_row_is_named(content, line):
    with pytest.raises(ValueError, match=rf"line {line} \(.* cells where most lines"):
        read(content)


def test_quoted_cells_may_hold_separators_and_line_breaks():
    content = 'x,note,class\n1,"a, ""b""\nc",u\n2,d;e,v\n'
    assert read(content)[0]["note"].tolist() == ['a, "b"\nc', "d;e"]
    with pytest.raises(ValueError, match="line 5, column 'x'"):
        read(content + "3x,f,u\n")


@pytest.mark.parametrize("stray", [['"a', "b"], ['"a', '"b'], ['"', '"']])
def test_a_stray_quote_does_not_swallow_rows(stray):
    with pytest.raises(ValueError, match="line 3 has a quotation mark"):
        read("x,note,class\n1,c,u\n2,{},v\n3,{},u\n4,d,v\n".format(*stray))


@pytest.mark.parametrize(
    "notes",
    [
        ['"so it begins', "plain", 'a "big" one', 'it ends"'],
        ['"Yes" he said', "plain", "more", "'tis so"],
        ["'90s hits", "rock 'n' roll", "plain", "the boys'"],
    ],
)
def test_quotation_marks_between_tabs_may_be_text(notes):
    assert feature(notes) == notes


def test_a_quoted_line_break_between_tabs_is_one_cell():
    X, _ = read('x\tnote\ty\n1\t"a\nb"\tu\n2\tc\tv\n3\td\tu\n7\te\tv\n')
    assert X["note"].tolist() == ["a\nb", "c", "d", "e"]


def test_single_quotes_may_hold_the_separator():
    X, _ = read("x,note,y\n1,'a, b',u\n2,'it''s',v\n")
    assert X["note"].tolist() == ["a, b", "it's"]


def test_an_apostrophe_inside_single_quotes_is_named():
    content = "'shop','y'\n'Miller''s','a'\n'Corner','b'\n'Baker's Row','a'\n"
    with pytest.raises(ValueError, match="line 4 .*apostrophe inside them twice"):
        read(content)
    X, _ = read(content.replace("Baker's", "Baker''s"), header=True)
    assert X["shop"].tolist() == ["Miller's", "Corner", "Baker's Row"]


def test_a_position_counts_every_column_of_the_file():
    content = "1.5,,7,0,1\n2.5,,8,1,1\n3.5,,7,0,0\n4.5,,9,1,0\n"
    X, y = read(content, target=3)
    assert y.tolist() == [0, 1, 0, 1] and y.name == "column 4"
    assert list(X) == ["column 1", "column 3", "column 5"]
    with pytest.raises(ValueError, match="'column 2' is empty"):
        read(content, target=1)
    assert_clean(read(TABLE.to_csv(), target=4))


def test_semicolons_inside_cells_are_not_the_separator():
    X, _ = read("1,a;b,u\n2,a;c,v\n4,a;b,u\n")
    assert X["column 2"].tolist() == ["a;b", "a;c", "a;b"]


def test_a_separator_can_be_named():
    with pytest.raises(ValueError, match="separator="):
        read("x~class\n1~a\n2~b\n")
    assert read("x~class\n1~a\n2~b\n", separator="~")[1].tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "footer", ["Source: a survey", "Total,3.4,,", "Mean,0.85,,", "197,3.4,,", "End,,,"]
)
def test_a_footer_is_left_out_with_a_warning(footer):
    with pytest.warns(UserWarning, match="line 7"):
        assert_clean(read(CLEAN + footer))


def test_totals_under_numerical_labels():
    content = "who,x,y\nm,5,1\nf,2,0\nm,2,1\nf,1,1\n"
    with pytest.warns(UserWarning, match="line 6 .*footer"):
        assert read(content + "Total,10,3")[1].tolist() == [1, 0, 1, 1]
    with pytest.raises(ValueError, match="line 6, column 'y'.*totals"):
        read(content + ",10,3")


def test_a_column_called_total_does_not_hide_a_footer():
    with pytest.warns(UserWarning, match="line 4 .*footer"):
        assert read("who,Total,y\nm,5,1\nf,2,0\nTotal,7,1")[1].tolist() == [1, 0]


def test_an_example_with_one_value_is_no_title_or_footer():
    assert read(",,a\n1,5,a\n2,3,b\n,,b", header=False)[1].tolist() == list("aabb")


def test_a_category_called_average_is_no_footer():
    assert len(read("size,x,y\naverage,1,a\nbig,2,b\naverage,4,a\n")[1]) == 3


def test_a_title_with_no_header_below_it_is_reported():
    with pytest.warns(UserWarning, match=r"line 1 \(Survey\) was skipped"):
        assert_clean(read("Survey\n" + BODY), named=False)


def test_numbers_above_the_header_are_not_skipped_quietly():
    with pytest.warns(UserWarning, match="line 2 .*above the header on line 3"):
        assert_clean(read("u,v\n1,2\n" + CLEAN))
    assert_clean(read("u,v\n1,2\n" + CLEAN, header=3))


@pytest.mark.parametrize("name", ["# of rooms", "#rooms"])
def test_a_name_may_start_like_a_comment(name):
    assert read(f"{name},y\n3,a\n3,b\n")[0][name].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("content", "mark", "line"),
    [
        ("0,5 6 d,e yes\n1,5 9 d,e no\n", ",", 1),
        ("u v w y\n0.5 6 d;e yes\n1.5 9 d;e no\n", ";", 2),
    ],
)
def test_a_table_that_splits_in_two_ways_needs_a_separator(content, mark, line):
    with pytest.raises(ValueError, match=f"line {line} .*separator='{mark}' or"):
        read(content)
    X, y = read(content, separator=" ")
    assert X.to_numpy().tolist() == [[0.5, 6, f"d{mark}e"], [1.5, 9, f"d{mark}e"]]
    assert y.tolist() == ["yes", "no"]


def test_numbers_inside_text_cells_do_not_hide_the_separator():
    X, _ = read("street,y\n12 High Street,a\n7 Mill Lane,b\n", header=True)
    assert X["street"].tolist() == ["12 High Street", "7 Mill Lane"]


def test_joined_files_lose_their_second_header():
    with pytest.warns(UserWarning, match="line 4 .*repeats the header"):
        assert_clean(read(CLEAN.replace("29,", f"{HEADER}\n29,")))


@pytest.mark.filterwarnings("ignore:.*row id")
@pytest.mark.parametrize("name", ["breast", "ionosphere", "wdbc"])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("style", [",.", ";,", "\t,", " ."])
def test_real_data_survive_a_round_trip(name, header, style):
    X, y = sb.datasets.load(name)
    frame = pd.DataFrame(X, columns=sb.datasets.info(name).feature_names).assign(y=y)
    got = read(frame.to_csv(index=False, header=header, sep=style[0], decimal=style[1]))
    np.testing.assert_array_equal(got[0], X)
    np.testing.assert_array_equal(got[1], y)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:table.csv")
@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    rows=st.lists(
        st.tuples(
            st.integers(-5000, 5000).map(lambda n: n / 8),
            st.floats(-1e9, 1e9) | st.integers(0, 9),
            st.sampled_from(["a", "b c", "d,e", "f;g"]),
            st.sampled_from(["yes", "no"]),
        ),
        min_size=2,
        max_size=8,
    ),
    header=st.booleans(),
    style=st.sampled_from([",.", ",,", ";.", ";,", "\t.", "\t,", " .", " ,"]),
)
def test_a_random_table_is_read_exactly_or_refused(rows, header, style):
    frame = pd.DataFrame(rows, columns=["u", "v", "w", "y"])
    content = frame.to_csv(index=False, header=header, sep=style[0], decimal=style[1])
    try:
        X, y = read(content)
    except ValueError:
        X, y = read(content, header=header, separator=style[0], decimal=style[1])
    assert X.join(y).to_numpy().tolist() == frame.to_numpy().tolist()


@pytest.mark.filterwarnings("ignore:table.csv")
@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.text('01,,;;\n\n\t ."#?a:', max_size=40), st.sampled_from([None, True, False])
)
def test_any_text_gives_a_table_or_a_message(content, header):
    try:
        X, y = read(content, header=header)
    except ValueError as error:
        assert str(error).startswith("table.csv: ") and str(error).endswith(".")
    else:
        assert len(X) == len(y) > 0 and X.shape[1] > 0 and y.notna().all()
