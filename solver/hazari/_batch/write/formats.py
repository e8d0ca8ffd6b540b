"""Result rows as CSV, JSON Lines or Parquet. `request` has their extensions.

Each chunk is encoded where it was solved, and a file is its chunks' bytes in order. Parquet and
workbooks cannot be appended to, so their chunks travel as Arrow streams and are converted at the
end. For Parquet they hold codes in the place of most words, and its writer takes those as they are.
"""

import codecs
import json
import os
from collections.abc import Iterable, Iterator
from typing import IO, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.spreadsheet_guard import guarded
from hazari._batch.cells.texts import bytes_and_offsets
from hazari._batch.write.rows import with_column
from hazari._display.table import CODE, MAY_BE_CODED, schema_for, words_of
from hazari._errors import printable
from hazari._kernels.data import Array
from hazari._kernels.text.cells import DECIMAL_SCALE, csv_of, decimals

Encoded: TypeAlias = bytes | pa.Buffer  # The second kind saves a copy.
IN_MEMORY = "arrow"
_IN_BAD_ROWS = ("hand", "error")  # Only there do these hold users' text.
_NEVER_USERS_TEXT = frozenset(schema_for(True).names) - {"id"}
_ROWS_PER_GROUP, _BYTES_PER_GROUP = 1 << 17, 1 << 25


def preamble(form: str, schema: pa.Schema, in_file: bool) -> bytes:
    """Excel reads CSV as UTF-8 only after a byte-order mark, which is a nuisance in a pipe."""
    if form != "csv":
        return b""
    names = guarded(pa.array(schema.names)).to_pylist()
    cells = (
        name if name.isidentifier() else '"{}"'.format(name.replace('"', '""')) for name in names
    )
    header = ",".join(cells).encode() + b"\n"
    return codecs.BOM_UTF8 + header if in_file else header


def schema_of_chunks(schema: pa.Schema, form: str) -> pa.Schema:
    return _retyped(schema, CODE) if form == "parquet" else schema


def _retyped(schema: pa.Schema, kind: pa.DataType) -> pa.Schema:
    fields = (field.with_type(kind) if field.name in MAY_BE_CODED else field for field in schema)
    return pa.schema(fields, schema.metadata)


def encode(table: pa.Table, form: str, for_terminal: bool) -> Encoded:
    for name in _as_given(table) if for_terminal else ():
        texts = [text and printable(text) for text in table[name].to_pylist()]
        table = with_column(table, name, pa.array(texts, pa.string()))
    if form == "jsonl":
        return json_lines(table, (*_as_given(table), *_IN_BAD_ROWS))
    if form == "csv":
        return csv_lines(_guarded(table))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def _as_given(table: pa.Table) -> list[str]:
    """The columns that hold users' text in good rows too: the id, the player and any kept."""
    return [name for name in table.column_names if name not in _NEVER_USERS_TEXT]


def _is_all_good(table: pa.Table) -> bool:
    return "error" in table.column_names and table["error"].null_count == len(table)


def _guarded(table: pa.Table) -> pa.Table:
    for name in _as_given(table) if _is_all_good(table) else [*_as_given(table), *_IN_BAD_ROWS]:
        if table[name].null_count < len(table):
            table = with_column(table, name, guarded(table[name].chunk(0)))
    return table


def decode(encoded: Encoded) -> pa.Table:
    """A chunk that was encoded for Parquet or a workbook, or IN_MEMORY."""
    return pa.ipc.open_stream(encoded).read_all()


def stored_chunks(stream: IO[bytes]) -> Iterator[pa.Table]:
    """The same for a file of them. Each says where it ends."""
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    while stream.tell() < size:
        yield pa.ipc.open_stream(stream).read_all()


def write_parquet(chunks: Iterable[pa.Table], schema: pa.Schema, stream: IO[bytes]) -> None:
    from pyarrow import parquet

    # Hands and four-card groups seldom repeat, and take zstd twice as long as snappy.
    cards = ["hand", "group4"]
    varied = [*cards, "line", "expected_tricks", "expected_points"]
    with parquet.ParquetWriter(
        stream,
        _retyped(schema, pa.dictionary(CODE, pa.string())),
        compression={name: "snappy" if name in cards else "zstd" for name in schema.names},
        use_dictionary=[name for name in schema.names if name not in varied],
        column_encoding={"line": "DELTA_BINARY_PACKED"},
        write_statistics=[name for name in schema.names if name not in (*MAY_BE_CODED, *cards)],
        store_schema=False,  # Readers then see plain text, as in any other column.
    ) as writer:
        writer.add_key_value_metadata(schema.metadata)
        for group in _row_groups(chunks):
            writer.write_table(_with_dictionaries(group))


def _row_groups(chunks: Iterable[pa.Table]) -> Iterator[pa.Table]:
    tables: list[pa.Table] = []
    for table in chunks:
        tables.append(table)
        group = pa.concat_tables(tables)
        if len(group) >= _ROWS_PER_GROUP or group.nbytes >= _BYTES_PER_GROUP:
            yield group
            tables = []
    if tables:
        yield pa.concat_tables(tables)


def _with_dictionaries(table: pa.Table) -> pa.Table:
    for name in MAY_BE_CODED:
        codes, words = table[name].combine_chunks(), words_of(name)
        if len(codes) < len(words):  # A short file should not hold every word.
            used = codes.drop_null().unique()
            codes, words = pc.index_in(codes, used).cast(CODE), words.take(used)
        table = with_column(table, name, pa.DictionaryArray.from_arrays(codes, words))
    return table


# CSV. These are the bytes that pyarrow's writer gives, but a whole batch is slower with that.

# Between these a figure has no exponent, and at most 15 digits, which no shorter text can match.
_LEAST_PLAIN, _MOST_PLAIN = 1e-5, 1e15 / DECIMAL_SCALE
_OUR_WORDS = {f"{stem}{trick}" for stem in ("group", "type") for trick in "1234"}  # hold no quotes
_NO_TEXT = np.empty(0, np.uint8)


def csv_lines(table: pa.Table) -> Encoded:
    """Text is always in quotes, figures never are, and a null is empty."""
    offsets = np.empty((table.num_columns, len(table) + 1), np.int32)
    present = np.zeros((table.num_columns, len(table)), bool)
    texts = [_NO_TEXT] * table.num_columns
    ours = _OUR_WORDS | {"hand"} if _is_all_good(table) else _OUR_WORDS
    for place, chunks in enumerate(table.columns):
        if chunks.null_count < len(table):
            column = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
            present[place] = column.is_valid() if column.null_count else True
            as_text = bytes_and_offsets if table.field(place).name in ours else _as_text
            texts[place], offsets[place] = as_text(column)
    quoted = np.array([pa.types.is_string(kind) for kind in table.schema.types])
    return pa.py_buffer(csv_of(texts, offsets, present, quoted))


def _as_text(column: pa.Array) -> tuple[Array, Array]:
    if pa.types.is_string(column.type):
        text, offsets = bytes_and_offsets(column)
        if b'"' not in text.tobytes():
            return text, offsets
        return bytes_and_offsets(pc.replace_substring(column, '"', '""'))
    if pa.types.is_floating(column.type):
        values = (column.fill_null(0.0) if column.null_count else column).to_numpy()
        is_plain = ((values >= _LEAST_PLAIN) & (values < _MOST_PLAIN)) | (values == 0)
        if is_plain.all() and not np.signbit(values).any():
            scaled = np.rint(values * DECIMAL_SCALE)
            if (scaled / DECIMAL_SCALE == values).all():
                return decimals(scaled.astype(np.int64))
    return bytes_and_offsets(column.cast(pa.string()))


# JSON Lines, put together a column at a time.

_NEEDS_ESCAPES = r'[\x00-\x1f"\\]'


def json_lines(table: pa.Table, users_text: tuple[str, ...]) -> bytes:
    """Only the columns named in `users_text` may hold characters that need an escape."""
    pieces: list[str | pa.Array] = [""]  # Text that every row shares, and columns, in turn.
    for place, name in enumerate(table.column_names):
        column = table[name].combine_chunks()
        pieces[-1] += f"{',' if place else '{'}{json.dumps(name, ensure_ascii=False)}:"
        if column.null_count == len(column):
            pieces[-1] += "null"
        elif pa.types.is_string(column.type):
            column = _escaped(column) if name in users_text else column
            if column.null_count:
                pieces += _joined('"', column, '"').fill_null("null"), ""
            else:
                pieces[-1:] = f'{pieces[-1]}"', column, '"'
        else:
            pieces += _numbers(column).fill_null("null"), ""
    lines = _joined(*pieces[:-1], f"{pieces[-1]}}}\n")
    return bytes_and_offsets(lines)[0].tobytes()


def _joined(*pieces: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")


def _escaped(text: pa.Array) -> pa.Array:
    odd = pc.match_substring_regex(text, _NEEDS_ESCAPES).fill_null(False)
    escaped = [json.dumps(cell, ensure_ascii=False)[1:-1] for cell in text.filter(odd).to_pylist()]
    return pc.replace_with_mask(text, odd, pa.array(escaped)) if escaped else text


def _numbers(column: pa.Array) -> pa.Array:
    text = column.cast(pa.string())
    if pa.types.is_integer(column.type):
        return text
    values = column.to_numpy(zero_copy_only=False)
    whole, tiny = values == np.rint(values), (values != 0) & (abs(values) < _LEAST_PLAIN)
    if whole.any():  # A float stays a float for whoever reads it.
        text = pc.replace_with_mask(text, pa.array(whole), _joined(text.filter(whole), ".0"))
    if tiny.any():
        exponents = [repr(value).replace("e-0", "e-") for value in values[tiny].tolist()]
        text = pc.replace_with_mask(text, pa.array(tiny), pa.array(exponents))
    return text
