"""Result tables as CSV, JSON Lines or Parquet.

Each chunk is encoded where it was analysed, and a file is its chunks' bytes in order. Parquet
cannot be appended to, so its chunks travel as Arrow streams and are converted at the end. They are
compressed for a disk or a network, but not in the form IN_MEMORY.
"""

import codecs
from collections.abc import Iterable, Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.spreadsheet_guard import PLAIN_NUMBER, RISKY
from hazari._batch.write.csv_lines import csv_lines
from hazari._batch.write.json_lines import json_lines
from hazari._batch.write.result_table import USERS_TEXT
from hazari._errors import printable

IN_MEMORY = "arrow"
_AS_GIVEN = ("id", "player")  # in any row
_LENGTH_BYTES = 8
_ROWS_PER_GROUP = 1 << 17


def preamble(form: str, schema: pa.Schema, in_file: bool) -> bytes:
    """Excel reads CSV as UTF-8 only after a byte-order mark, which is a nuisance in a pipe."""
    if form != "csv":
        return b""
    return codecs.BOM_UTF8 * in_file + ",".join(schema.names).encode() + b"\n"


def encode(table: pa.Table, form: str, for_terminal: bool) -> bytes:
    for name in _among(table, _AS_GIVEN) if for_terminal else ():
        texts = [text and printable(text) for text in table[name].to_pylist()]
        table = _with_column(table, name, pa.array(texts, pa.string()))
    if form == "jsonl":
        return json_lines(table, USERS_TEXT)
    if form == "csv":
        return csv_lines(_guarded(table))
    sink, compression = pa.BufferOutputStream(), None if form == IN_MEMORY else "lz4"
    options = pa.ipc.IpcWriteOptions(compression=compression, use_threads=False)
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table)
    stream = sink.getvalue()
    return b"".join([len(stream).to_bytes(_LENGTH_BYTES, "little"), stream])


def _among(table: pa.Table, names: tuple[str, ...]) -> list[str]:
    return [name for name in table.column_names if name in names]


def _with_column(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, values)


def _guarded(table: pa.Table) -> pa.Table:
    any_bad = table["error"].null_count < len(table)  # Only a bad row echoes its text.
    for name in _among(table, USERS_TEXT if any_bad else _AS_GIVEN):
        text = table[name]
        if text.null_count == len(text):
            continue
        risky = pc.and_not(
            pc.match_substring_regex(text, RISKY), pc.match_substring_regex(text, PLAIN_NUMBER)
        )
        if pc.any(risky).as_py():
            table = _with_column(
                table, name, pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
            )
    return table


def decode(encoded: bytes) -> pa.Table:
    """A chunk that was encoded for Parquet, or IN_MEMORY."""
    return pa.ipc.open_stream(pa.py_buffer(encoded)[_LENGTH_BYTES:]).read_all()


def stored_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while length := stream.read(_LENGTH_BYTES):
        yield length + stream.read(int.from_bytes(length, "little"))


def write_stream(chunks: Iterator[bytes], form: str, schema: pa.Schema, stream: IO[bytes]) -> None:
    if form == "parquet":
        write_parquet(chunks, schema, stream)
    else:
        # The header waits for the first rows, so that unusable input prints nothing.
        stream.write(preamble(form, schema, in_file=False) + next(chunks))
        stream.writelines(chunks)
    stream.flush()


def write_parquet(chunks: Iterable[bytes], schema: pa.Schema, stream: IO[bytes]) -> None:
    from pyarrow import parquet

    with parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        group = schema.empty_table()
        for encoded in chunks:
            group = pa.concat_tables([group, decode(encoded)])
            if len(group) >= _ROWS_PER_GROUP:
                writer.write_table(group.combine_chunks())
                group = schema.empty_table()
        if len(group):
            writer.write_table(group.combine_chunks())
