"""What a workbook's cells and sheets hold."""

import datetime
import io
import zipfile

import openpyxl
import pytest

import hazari
from one_deal import GROUPS, NAMES
from saving import workbook, zipped
from support import HAND


def test_a_hidden_sheet_is_named(given):
    assert "sheet 'backup': passed over, as it is hidden" in given("hidden-sheet.xlsx")["notes"]


def test_a_formula_without_a_value_spoils_its_row_only_where_it_is_read(given, read):
    found = given("unsaved-formula.xlsx")
    assert (found["line"], "no saved value" in found["error"][1]) == ([2, 3, 4], True)
    rows = [["id", "hand", "score"], [1, HAND, "=1+1"], ["=A2+1", HAND], [None, None, "=SUM(C2)"]]
    assert [*map(bool, read(workbook(rows))["error"])] == [False, True]


def one_sheet(name="x"):
    book = openpyxl.Workbook()
    book.active.append(["id", "hand"])
    book.active.append([name, HAND])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def with_changed(content, old, new):
    archive = zipfile.ZipFile(io.BytesIO(content))
    (name,) = (name for name in archive.namelist() if old in archive.read(name))
    return zipped(name, archive.read(name).replace(old, new), content)


def test_a_drawings_rows_are_not_the_sheets(read):
    anchor = b"<controls xmlns:xdr='x'><xdr:from><xdr:row>3</xdr:row>"
    anchor += b"<c r='B9' t='str'><v>AS</v></c></xdr:from><xdr:row r='2000000'/></controls>"
    assert read(with_changed(one_sheet(), b"</sheetData>", b"</sheetData>" + anchor))["line"] == [2]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("_xD83D__xDE00_!", "😀!"), ("_xD83D_", "\ufffd"), ("_x005F_x0041_", "_x0041_")],
)
def test_a_workbooks_escapes_are_utf_16(read, written, meant):
    assert read(with_changed(one_sheet("QQQ"), b"QQQ", written.encode()))["id"] == [meant]


def test_a_heading_that_is_an_unsaved_formula_gets_a_note(read):
    found = read(workbook([["Deal", "=X1", *NAMES[1:]], [1, *GROUPS]]))
    assert "a formula in the header on line 1 has no saved value" in found["notes"]


def test_cells_read_as_they_are_shown(read):
    shown = {"é & <b>": "é & <b>", 7: "7", -2.5: "-2.5", 8.0: "8", "#N/A": "#N/A"}
    shown |= {datetime.datetime(2025, 1, 2, 3, 4): "2025-01-02 03:04:00", True: "True"}
    assert read(workbook([["id", "hand"], *([value, HAND] for value in shown)]))["id"] == [
        *shown.values()
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(b'<row r="2000000"/>', "more than 1,048,576 rows"), (b"<row><c>", "not a readable xlsx")],
)
def test_a_sheet_past_any_real_one_is_refused(read, rows, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        read(with_changed(one_sheet(), b"</sheetData>", rows + b"</sheetData>"))
