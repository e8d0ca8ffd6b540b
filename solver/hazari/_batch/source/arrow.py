"""Parquet files, and pandas, polars or Arrow tables in memory.

The column names are line 1 and the data starts at line 2, as they would in CSV.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from hazari._batch.cells.texts import Texts, as_flags, is_filled, strings
from hazari._batch.source.nested import add_records, without_collecting
from hazari._batch.source.table import Rows, Tables, blaming_the_file
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array

_MOST_ROWS, _MOST_BYTES = 1 << 15, 1 << 22  # in a batch
_BYTES_A_COLUMN = 1 << 14  # that a batch may have besides, as each column has a cost
_LONGEST_CARD = 7  # bytes


def read_parquet(stream: IO[bytes], tables: Tables) -> None:
    from pyarrow.parquet import ParquetFile

    with blaming_the_file("Parquet file"):
        opened = partial(ParquetFile, stream, buffer_size=1 << 16, pre_buffer=False)
        file = opened()
        repeats = opened(read_dictionary=range(file.metadata.num_columns)).reader
        batches = (
            batch
            for group in range(file.num_row_groups)
            for batch in file.iter_batches(
                _rows_at_a_time(file, group, repeats), [group], use_threads=False
            )
        )
        _add(file.schema_arrow, batches, tables)


def _rows_at_a_time(file: Any, group: int, repeats: Any) -> int:
    """A value that a dictionary stores once may be in every row, so that is allowed for."""
    stored, row_bytes = file.metadata.row_group(group), 1
    for leaf in range(stored.num_columns):
        column = stored.column(leaf)
        size, values = column.total_uncompressed_size, max(column.num_values, 1)
        each = size // values + 8
        if column.has_dictionary_page and size * values > _MOST_BYTES:
            each += _longest_repeated(next(repeats.iter_batches(1, [group], [leaf])).column(0))
        row_bytes += each * values // max(stored.num_rows, 1)
    return _rows_within(row_bytes, stored.num_columns)


def _rows_within(row_bytes: int, columns: int) -> int:
    return min(_MOST_ROWS, max((_MOST_BYTES + _BYTES_A_COLUMN * columns) // row_bytes, 1))


def _longest_repeated(values: pa.Array) -> int:
    while types.is_nested(values.type):
        values = values.field(0) if types.is_struct(values.type) else values.values
    if not types.is_dictionary(values.type):
        return 0
    return int(pc.max(pc.binary_length(as_text(values.dictionary))).as_py() or 0)


def read_stream(source: object, tables: Tables) -> None:
    """Read whatever has `__arrow_c_stream__`. A lone column is a table of hands."""
    with blaming_the_file("Arrow stream"):
        try:
            reader = pa.RecordBatchReader.from_stream(source)
        except pa.ArrowInvalid as error:
            if "non-struct" not in str(error):
                raise
            reader = pa.table({"hand": pa.chunked_array(source)}).to_reader()
        _add(reader.schema, (part for batch in reader for part in _in_parts(batch)), tables)


def _in_parts(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    row_bytes = 1 + batch.get_total_buffer_size() // max(len(batch), 1)
    with suppress(pa.ArrowTypeError):  # An older pyarrow cannot measure part of a string view.
        row_bytes = 1 + batch.nbytes // max(len(batch), 1)
    repeated = (column for column in batch.columns if types.is_dictionary(column.type))
    size = _rows_within(row_bytes + sum(map(_longest_repeated, repeated)), batch.num_columns)
    return (batch.slice(start, size) for start in range(0, len(batch), size))


def _add(schema: pa.Schema, batches: Iterable[pa.RecordBatch], tables: Tables) -> None:
    is_nested = any(map(types.is_nested, schema.types))
    table, line = tables.new(() if is_nested else schema.names), 2
    for batch in batches:
        columns = [_with_hands_as_text(_without_views(column)) for column in batch.columns]
        is_kept = np.zeros(len(batch), bool)
        for column in columns:
            is_kept |= (
                as_flags(column.is_valid()) if types.is_nested(column.type) else is_filled(column)
            )
        lines, line = line + np.flatnonzero(is_kept), line + len(batch)
        if not is_kept.all():
            columns = [column.filter(is_kept) for column in columns]
        if len(lines) and any(types.is_nested(column.type) for column in columns):
            with without_collecting():
                records = _as_values(pa.StructArray.from_arrays(columns, schema.names))
                add_records(table, records, lines, {}, tables.hints)
        else:
            numbers = (
                table.column_at((name,)) if is_nested else at
                for at, name in enumerate(schema.names)
            )
            table.add(Rows.on_lines(lines), dict(zip(numbers, columns, strict=True)))


def _without_views(values: pa.Array) -> pa.Array:
    """Arrow cannot take rows from nested string views, which polars gives."""
    if types.is_nested(values.type) and "_view" in str(values.type):
        return values.cast(_plain_type(values.type))
    return values


def _plain_type(kind: pa.DataType) -> pa.DataType:
    if types.is_struct(kind):
        return pa.struct([field.with_type(_plain_type(field.type)) for field in kind])
    if types.is_nested(kind):
        return pa.large_list(_plain_type(kind.field(0).type))
    return pa.string() if types.is_string_view(kind) else kind


def _with_hands_as_text(values: pa.Array) -> pa.Array:
    """Text, unless it is nested. Lists of 13 cards are text too, which spares them Python."""
    if not types.is_nested(values.type):
        return as_text(values)
    if types.is_struct(values.type) or types.is_nested(values.type.field(0).type):
        return values
    sizes, cards = pc.list_value_length(values), as_text(values.flatten())
    if pc.not_equal(sizes, HAND_SIZE).true_count or not len(cards):
        return values
    if pc.max(pc.binary_length(cards)).as_py() > _LONGEST_CARD:
        return values
    return pc.binary_join(pa.ListArray.from_arrays(_offsets(values), cards), " ")


def _offsets(lists: pa.Array) -> Array:
    return np.append(0, np.cumsum(pc.list_value_length(lists).fill_null(0))).astype(np.int32)


def _as_values(values: pa.Array) -> list[object]:
    """As `tree` takes them: an object is a tuple of pairs, and a scalar is text."""
    kind = values.type
    found: list[Any]
    if types.is_struct(kind):
        names, fields = [field.name for field in kind], map(_as_values, values.flatten())
        found = [tuple(zip(names, row, strict=True)) for row in zip(*fields, strict=True)]
    elif types.is_map(kind):
        pairs = [*zip(_as_values(values.keys), _as_values(values.items), strict=True)]
        found = [tuple(pairs[start:stop]) for start, stop in pairwise(values.offsets.to_pylist())]
    elif types.is_nested(kind):
        items = _as_values(values.flatten())
        found = [items[start:stop] for start, stop in pairwise(_offsets(values).tolist())]
    else:
        found = as_text(values).to_numpy(zero_copy_only=False).tolist()
    for row in np.flatnonzero(as_flags(values.is_null())).tolist():
        found[row] = None
    return found


def as_text(values: pa.Array) -> Texts:
    """Scalars as Python would print them, with no nulls."""
    if types.is_dictionary(values.type):
        return as_text(values.dictionary).take(values.indices).fill_null("")
    if types.is_boolean(values.type):
        return pc.if_else(values, "True", "False").fill_null("")
    if types.is_timestamp(values.type):
        return _times_as_text(values).fill_null("")
    try:
        texts = values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        texts = strings([*map(_scalar_as_text, values.to_pylist())])
    texts.validate(full=True)
    return texts.fill_null("")


def _scalar_as_text(value: object) -> str:
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
        return value.hex()
    return "" if value is None else str(value)


def _times_as_text(times: pa.Array) -> Texts:
    """They are given in UTC where the machine does not know their zone."""
    try:
        texts = times.cast(pa.string())
    except pa.ArrowInvalid:
        naive = times.view(pa.timestamp(times.type.unit)).cast(pa.string())
        texts = pc.binary_join_element_wise(naive, "Z", "")
    for pattern, spelling in (
        ("Z$", "+0000"),
        (r"([-+]\d\d)(\d\d)$", r"\1:\2"),
        (r"\.0+\b", ""),
        (r"(\.\d{6})000\b", r"\1"),
        (r"(\.\d{3})\b", r"\1000"),
    ):
        texts = pc.replace_substring_regex(texts, pattern, spelling)
    return texts
