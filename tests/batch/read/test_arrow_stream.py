"""A table in memory is read as the same table in Parquet is."""

import pyarrow as pa
import pyarrow.parquet
import pytest

import hazari
from hazari import HazariError
from hazari._game.cards import text_of
from support import HAND, random_hands

HANDS = [text_of(hand) for hand in random_hands(300).tolist()]
HANDS[7:10] = None, "oops", None
IDS = [None if n in (7, 250) else n for n in range(300)]
TABLES = {
    "text": {"id": IDS, "hand": HANDS},
    "lists": {"hand": [hand and hand.split() for hand in HANDS], "note": IDS},
    "names": {"player": pa.array(["Rina", "Omar", None] * 100).dictionary_encode(), "x": HANDS},
    "empty rows first": {"cards": [None] * 250 + HANDS[:50]},
}


def batch(source, *columns):
    table = hazari.batch(source, column=columns)
    return table.to_pylist(), table.schema.metadata.get(b"hazari_notes", b"").split(b": ")[-1]


def in_pieces(table):
    batches = table.to_batches(70)
    return pa.RecordBatchReader.from_batches(table.schema, iter([batches[0][:0], *batches]))


def in_polars(table):
    return pytest.importorskip("polars").from_arrow(table)


@pytest.mark.parametrize("held", [pa.table, in_pieces, pa.Table.to_pandas, in_polars])
@pytest.mark.parametrize("name", TABLES)
def test_it_gives_what_parquet_gives(tmp_path, name, held):
    table = pa.table(TABLES[name])
    pyarrow.parquet.write_table(table, tmp_path / "same.parquet")
    assert batch(held(table)) == batch(str(tmp_path / "same.parquet"))


def test_a_lone_column_holds_hands():
    assert batch(pa.chunked_array([HANDS])) == batch(pa.table({"hand": HANDS}))


def test_a_bad_table_is_one_clear_error():
    def failing():
        yield part
        raise OSError("the source went away")

    part = pa.record_batch({"hand": [HAND] * 200})
    for source, columns, cause in [
        (pa.table({"n": [1]}), [], "no column holds hands"),
        (part[:0], [], "it holds no hands"),
        (part, ["x"], "there is no column 'x'"),
        (pa.RecordBatchReader.from_batches(part.schema, failing()), [], "the source went away"),
    ]:
        with pytest.raises(HazariError, match=f"cannot read the table: .*{cause}"):
            batch(source, *columns)
