"""Parquet and workbooks: what their cells hold, and how much memory they may take."""

import datetime
import io
import json
import zipfile
from contextlib import ExitStack
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest

import hazari
from hazari._batch.source import arrow
from hazari._batch.source.arrow import ParquetTable, as_text
from hazari._batch.source.nested import Flattener
from hazari._batch.source.workbook import SheetReader, sheets_of
from hazari._game.card_text import count_cards
from saving import parquet, workbook, zipped
from support import HAND, WORKED_DEAL, run_python

FLATTENER = Flattener(count_cards)

INPUTS = Path(__file__).with_name("inputs")
SHEET = "xl/worksheets/sheet1.xml"
CARDS = HAND.split()


@pytest.mark.parametrize(
    "values",
    [
        pa.array([CARDS, None, CARDS[::-1], [None, *CARDS[1:]]]),
        pa.array([CARDS, CARDS[::-1], None], pa.list_(pa.string(), 13)),
        pa.array([CARDS, CARDS, CARDS[::-1]], pa.large_list(pa.large_string())),
        pa.array([CARDS, CARDS[1:], [HAND] * 13]),
        pa.array([CARDS, [HAND] * 13]),
        pa.array([-1, None, 2**62]),
        pa.array(["a", None, "a"]).dictionary_encode(),
    ],
)
def test_a_column_reads_as_its_values_do_one_by_one(values):
    for part in (values, values[1:]):
        assert as_text(part, FLATTENER).to_pylist() == [
            FLATTENER.text(value) for value in part.to_pylist()
        ]


def test_maps_and_structs_read_as_objects_do(read):
    seats = [*zip("WSEN", WORKED_DEAL[::-1], strict=True)]
    maps = pa.array([seats], pa.map_(pa.string(), pa.binary()))
    assert read(parquet({"deal": maps}))["points"] == [100, 180, 80, 0]
    cards = [[{"rank": value, "suit": suit} for value, suit in CARDS]]
    found = read(parquet({"first": [{"a": 1, "b": [2]}], "id": [7], "hand": cards}))
    assert (found["id"], found["hand"]) == (["7"], read(HAND)["hand"])


def test_a_parquet_row_without_its_hand_is_bad_and_an_empty_one_is_passed_over(read):
    columns = {"hand": [HAND, None, None, HAND], "note": [None, "lost", None, None]}
    found = read(parquet(columns, row_group_size=2))
    assert (found["line"], [*map(bool, found["error"])]) == ([2, 3, 5], [False, True, False])


def test_times_need_neither_a_zone_database_nor_pandas(tmp_path):
    """As on Windows, where Python finds no zones."""
    at = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns", "Asia/Dhaka"))
    inside = pa.StructArray.from_arrays(
        [pa.ListArray.from_arrays([0, 1], at), [HAND]], ["at", "hand"]
    )
    whole_seconds = pa.array([1_700_000_000], pa.timestamp("s", "Asia/Dhaka"))
    (tmp_path / "a").write_bytes(parquet({"id": whole_seconds, "hand": [HAND], "at": at}))
    (tmp_path / "b").write_bytes(parquet({"id": at, "hand": inside}))
    code = """
import json, sys

class Missing:
    def find_spec(self, name, *_):
        if name in ("pandas", "tzdata", "pytz", "dateutil"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Missing())
import hazari
print(json.dumps(hazari.batch(["a", "b"]).select(["id", "error"]).to_pydict()))
"""
    done = run_python(code, cwd=tmp_path, env={"PYTHONTZPATH": "", "TZDIR": str(tmp_path)})
    assert json.loads(done.stdout or done.stderr) == {
        "id": ["2023-11-14 22:13:20+00:00", "2023-11-14 22:13:20.123456789+00:00"],
        "error": [None, None],
    }


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads the peak from /proc")
def test_small_files_that_unpack_to_much_take_little_memory():
    names = ["wide-unused-column.parquet", "huge-cell.xlsx", "last-column.xlsx"]
    code = f"""
import re, hazari
for name in {[str(INPUTS / name) for name in names]}:
    errors = hazari.batch(name, workers=1)["error"]
    print(errors.null_count, len(errors))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    hazari.batch(INPUTS / "strict.xlsx")  # Compiling takes memory too.
    *counts, kibibytes = run_python(code).stdout.splitlines()
    assert counts == ["4096 4096", "1 2", "500 500"]
    assert int(kibibytes) < 500 << 10


@pytest.mark.parametrize("is_stored_once", [True, False])
def test_long_cells_of_a_column_in_use_come_few_at_a_time(monkeypatch, is_stored_once):
    long = pa.DictionaryArray.from_arrays([0] * 200, ["x" * 200_000])
    content = parquet({"hand": long}, store_schema=False, use_dictionary=is_stored_once)
    sizes = []
    monkeypatch.setattr(arrow, "as_text", lambda values, _: sizes.append(values.nbytes) or values)
    _header, *blocks = ParquetTable(io.BytesIO(content), FLATTENER).blocks([0])
    assert sum(len(block.run) for block in blocks) == 200
    assert max(sizes) < 5 << 20


def rows_of(content):
    with ExitStack() as cleanup:
        sheets = sheets_of(io.BytesIO(content), cleanup)
        return [(row.line, row.cells) for sheet in sheets for row in sheet.sample()]


def test_an_empty_cell_in_the_last_column_adds_no_cells():
    assert {len(cells) for _, cells in rows_of((INPUTS / "last-column.xlsx").read_bytes())} == {1}


def test_cells_read_as_openpyxl_reads_them():
    values = ["é & <b>", " a ", 7, -2.5, 8.0, 1e20, True, None, "#N/A", "=1+1"]
    values += datetime.date(2025, 1, 2), datetime.datetime(2025, 1, 2, 3, 4), datetime.time(5, 6)
    values += (datetime.timedelta(hours=30),)
    content = workbook([values, [], values[::-1]])
    theirs = openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets[1].values
    expected = [
        (line, [*map(FLATTENER.text, row)]) for line, row in enumerate(theirs, 1) if any(row)
    ]
    assert rows_of(content) == expected


def test_shared_strings_keep_their_runs_and_lose_their_phonetics():
    book = workbook()
    links = zipfile.ZipFile(io.BytesIO(book)).read("xl/_rels/workbook.xml.rels")
    link = b'<Relationship Id="s" Type="a/sharedStrings" Target="strings.xml"/></Relationships>'
    book = zipped("xl/_rels/workbook.xml.rels", links.replace(b"</Relationships>", link), book)
    strings = (
        "<si><r><t>A</t></r><r><t>S</t></r><rPh><t>x</t></rPh></si><si><t>_x005F_x000D_</t></si>"
    )
    book = zipped("xl/strings.xml", f"<sst>{strings}</sst>", book)
    row = '<x:row><x:c t="s"><x:v>1</x:v></x:c><x:c t="s"><x:v>0</x:v></x:c></x:row>'
    book = zipped(SHEET, f'<x:worksheet xmlns:x="x">{row}</x:worksheet>', book)
    assert rows_of(book) == [(1, ["_x000D_", "AS"])]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', "document type"),
        (f'<a b="{"c" * 3_000_000}"/>', "tag is too long"),
        ("<a>" * 200, "nested too deeply"),
        ('<row r="2000000"/>', "more than 1,048,576 rows"),
        ("<row>" + "<c/>" * 20_000, "more than 16,384 columns"),
        ("<row><c>", "not a readable xlsx"),
    ],
    ids=range(6),
)
def test_a_sheet_past_any_real_one_is_refused(read, sheet, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        read(zipped(SHEET, sheet, workbook()))


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("strict.xlsx", (SheetReader, "start")),
        ("bytes.parquet", (arrow, "as_text")),
    ],
)
def test_lack_of_memory_is_not_blamed_on_the_file(monkeypatch, name, step):
    def failing(*_):
        raise pa.ArrowMemoryError if name.endswith("parquet") else MemoryError

    monkeypatch.setattr(*step, failing)
    with pytest.raises(MemoryError):
        hazari.batch(INPUTS / name)
