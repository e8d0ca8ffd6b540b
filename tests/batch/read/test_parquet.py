"""What Parquet's cells hold, and how much memory a small file may take."""

import json
from pathlib import Path

import pyarrow as pa
import pytest

import hazari
from hazari._batch.source import arrow, workbook
from saving import parquet
from support import HAND, INPUTS, WORKED_DEAL, run_python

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
def test_a_column_reads_as_its_values_do_in_json(read, values):
    for part in (values, values[1:]):
        columns = {"id": part, "hand": [HAND] * len(part)}
        if pa.types.is_nested(part.type):
            columns = {"id": range(len(part)), "hand": part}
        lines = "\n".join(map(json.dumps, pa.table(columns).to_pylist()))
        found, expected = read(parquet(columns)), read("\n" + lines)
        assert all(found[name] == expected[name] for name in ("id", "group1"))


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
    """No machine knows this zone, as Windows knows none."""
    at = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns", "Nowhere/Known"))
    inside = pa.StructArray.from_arrays(
        [pa.ListArray.from_arrays([0, 1], at), [HAND]], ["at", "hand"]
    )
    whole_seconds = pa.array([1_700_000_000], pa.timestamp("s", "Nowhere/Known"))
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
    names = ["huge-cell.xlsx", "wide-unused-column.parquet", "last-column.xlsx"]
    code = f"""
import re, hazari
for name in {[str(INPUTS / name) for name in names]}:
    errors = hazari.batch(name, workers=1)["error"]
    print(errors.null_count, len(errors))
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    hazari.batch(INPUTS / "strict.xlsx")  # Compiling takes memory too.
    *counts, kibibytes = run_python(code).stdout.splitlines()
    assert counts == ["1 2", "4096 4096", "500 500"]
    assert int(kibibytes) < 500 << 10


@pytest.mark.parametrize("is_stored_once", [True, False])
def test_long_cells_come_few_at_a_time(read, monkeypatch, is_stored_once):
    long = pa.DictionaryArray.from_arrays([0] * 200, ["x" * 200_000])
    content = parquet(
        {"hand": [HAND] * 200, "x": long}, store_schema=False, use_dictionary=is_stored_once
    )
    sizes, as_text = [], arrow.as_text
    monkeypatch.setattr(
        arrow, "as_text", lambda values: sizes.append(values.nbytes) or as_text(values)
    )
    assert len(read(content)["line"]) == 200
    assert 200_000 < max(sizes) < 5 << 20


@pytest.mark.parametrize(
    ("name", "step"),
    [("strict.xlsx", (workbook, "_as_shown")), ("bytes.parquet", (arrow, "as_text"))],
)
def test_lack_of_memory_is_not_blamed_on_the_file(monkeypatch, name, step):
    def failing(*_):
        raise pa.ArrowMemoryError if name.endswith("parquet") else MemoryError

    monkeypatch.setattr(*step, failing)
    with pytest.raises(MemoryError):
        hazari.batch(INPUTS / name)
