"""Workbooks: sheets, stored numbers, formulas and merged cells."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from samples import FEATURES, LABELS, assert_clean, read

TABLE = FEATURES.join(LABELS)


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def edited(content, old, new, member="sheet1.xml"):
    """Change the sheet's XML, to store what only a spreadsheet would."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in source.namelist():
            part = source.read(name)
            if name.endswith(member):
                part = part.replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
                assert old in part
                part = part.replace(old, new)
            copy.writestr(name, part)
    return file.getvalue()


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("offset", [0, 2])
def test_a_table_anywhere_on_the_sheet(index, offset):
    file = io.BytesIO()
    TABLE.to_excel(file, index=index, startrow=offset, startcol=offset)
    book = openpyxl.load_workbook(file)
    if offset:
        book.active["A1"] = "Survey"
        book.active.merge_cells("A1:D1")
    book.active["Z900"].number_format = "0.0"
    assert_clean(read(saved(book), "no extension"))


def test_a_stored_number_has_one_reading():
    content = saved(workbook(["x", "h", "y"], [1.234, "1,5", True], [2, " 2", False]))
    for decimal in (None, ","):
        X, y = read(content, decimal=decimal)
        assert X.to_dict("list") == {"x": [1.234, 2], "h": [1.5, 2]}
        assert y.tolist() == ["TRUE", "FALSE"]


@pytest.mark.parametrize("slip", [datetime.datetime(2024, 5, 1), "#DIV/0!", "1..5"])
def test_a_slip_is_named_by_its_row(slip):
    content = saved(workbook([], ["x", "y"], [1.2, "a"], [slip, "b"], [3, "a"]))
    with pytest.raises(ValueError, match="line 4, column 'x'"):
        read(content)


def test_percentages_and_padded_codes_are_read_as_they_are_shown():
    book = workbook(
        ["code", "cut", "rate", "y"], [7, 0.07, 7, "a"], [12, 0.125, 2, "b"]
    )
    for column, style in zip("ABC", ["0000", "0%", '0"%"'], strict=True):
        for cell in book.active[column]:
            cell.number_format = style
    X, _ = read(saved(book), text=["code"])
    shown, _ = read("code,cut,rate,y\n0007,7%,7%,a\n0012,12.5%,2%,b\n", text=["code"])
    assert X.equals(shown) and X["cut"].tolist() == [7, 12.5]
    book.active["B3"].number_format = "General"
    with pytest.raises(ValueError, match="'7%' and '0.125' may differ in unit"):
        read(saved(book))


def test_a_strict_open_xml_workbook_is_refused_with_the_cure():
    content = saved(workbook(["x", "y"], [1, "a"]))
    for old, new in [
        (b"spreadsheetml/2006/main", b"spreadsheetml/main"),
        (b"officeDocument/2006/relationships", b"officeDocument/relationships"),
    ]:
        old, new = b"schemas.openxmlformats.org/" + old, b"purl.oclc.org/ooxml/" + new
        content = edited(content, old, new, "workbook.xml")
    with pytest.raises(ValueError, match="Strict Open XML.*'Excel Workbook"):
        read(content)


def test_several_sheets_need_a_choice():
    book = workbook(["x", "y"], [1, "a"], [2, "b"])
    book.create_sheet("Read me", 0).append(["Collected in May"])
    other = book.create_sheet("Other")
    assert read(saved(book))[0]["x"].tolist() == [1, 2]
    for row in (["x", "y"], [7, "a"], [9, "b"]):
        other.append(row)
    with pytest.raises(ValueError, match=r"\['Sheet', 'Other'\].*sheet="):
        read(saved(book))
    with pytest.raises(ValueError, match="no sheet 'Data'"):
        read(saved(book), sheet="Data")
    assert read(saved(book), sheet="other")[0]["x"].tolist() == [7, 9]
    other.sheet_state = "hidden"
    assert read(saved(book))[0]["x"].tolist() == [1, 2]


def test_formulas_give_their_stored_results():
    content = saved(workbook(["x", "y"], [3, "a"], ["=A2*2", "b"]))
    with pytest.raises(ValueError, match="in A3 has no stored result"):
        read(content)
    assert read(edited(content, b"<v/>", b"<v>6</v>"))[0]["x"].tolist() == [3, 6]
    with pytest.warns(UserWarning, match="every formula gives 0"):
        read(edited(content, b"<v/>", b"<v>0</v>"))
    gives_blank = edited(content, b'<c r="A3"', b'<c r="A3" t="str"')
    assert read(gives_blank)[0]["x"].isna().tolist() == [False, True]


def test_cells_merged_down_a_column_cover_their_rows():
    book = workbook(["x", "y"], [5, "a"], [2], [3, "b"], [1])
    book.active.merge_cells("B2:B3")
    book.active.merge_cells("B4:B5")
    assert read(saved(book))[1].tolist() == ["a", "a", "b", "b"]


def test_a_vast_merged_block_is_not_expanded():
    book = workbook(["x", "y"], [5, "a"], [2, "b"])
    book.active.merge_cells("C1:D2")
    assert read(edited(saved(book), b"C1:D2", b"C1:XFD1048576"))[1].tolist() == [
        "a",
        "b",
    ]


def test_a_wrong_recorded_size_loses_no_rows():
    content = saved(workbook(["x", "y"], [1, "a"], [2, "b"]))
    assert len(read(edited(content, b'"A1:B3"', b'"A1:B2"'))[1]) == 2


def test_the_limit_applies_to_the_unzipped_size():
    content = saved(workbook(["x", "y"], [1, "a"]))
    swollen = edited(content, b"<sheetData>", b"<sheetData>" + b" " * 50_000_000)
    assert len(swollen) < 100_000
    with pytest.raises(ValueError, match="once unzipped.*50 MB"):
        read(swollen)


def test_damaged_and_empty_workbooks():
    content = saved(workbook(["x", "y"], [1, "a"]))
    for damaged in (content[:2000], edited(content, b"</sheetData>", b"")):
        with pytest.raises(ValueError, match="damaged"):
            read(damaged)
    with pytest.raises(ValueError, match="no rows"):
        read(saved(workbook()))


def test_another_kind_of_zip_file():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", "1,a")
    with pytest.raises(ValueError, match="zip archive"):
        read(file.getvalue())
