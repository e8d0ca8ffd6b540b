"""Parquet files, and pandas, polars or Arrow tables in memory.

Only the columns in use are read, and few rows at a time if they are long. The column names are line
1 and the data starts at line 2, as they would in CSV.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from hazari._batch.arrow_text import contents, strings
from hazari._batch.names import PLAYER_LIST_KEYS, plain_name
from hazari._batch.source.cells import (
    SAMPLE_ROWS,
    Block,
    CellTable,
    Row,
    blaming_the_file,
    is_empty,
)
from hazari._batch.source.nested import LONGEST_CARD, Flattener
from hazari._game.card_text import MAX_TEXT
from hazari._game.cards import HAND_SIZE

_MOST_ROWS, _MOST_BYTES = 8192, 1 << 22  # in a batch
_FIRST_ROW = 2
# These come from a time that Python cannot hold, or in a zone that this machine does not know.
_UNCONVERTIBLE = (ValueError, OverflowError, KeyError, ImportError)


# A column as text.


def as_text(values: pa.Array, flattener: Flattener) -> pa.Array:
    """The values as text with no nulls. Strings, integers and lists of 13 cards skip Python."""
    if types.is_dictionary(values.type):
        words = values.dictionary  # Arrow cannot take from the string views that polars gives.
        words = words.cast(pa.large_string()) if types.is_string_view(words.type) else words
        values = words.take(values.indices)
    if _is_string(values.type) or types.is_integer(values.type):
        values.validate(full=True)
        return values.cast(pa.string()).fill_null("")
    if (hands := _joined_cards(values, flattener)) is not None:
        return hands
    return strings([*map(flattener.text, _as_values(values))])


def _as_values(values: pa.Array) -> list[object]:
    try:
        return list(values.to_pylist())
    except _UNCONVERTIBLE:
        return [_as_python(values[row : row + 1]) for row in range(len(values))]


def _holds_objects(kind: pa.DataType) -> bool:
    if _is_list(kind):
        return _holds_objects(kind.value_type)
    return bool(types.is_struct(kind) or types.is_map(kind))


def _is_string(kind: pa.DataType) -> bool:
    return bool(types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind))


def _is_list(kind: pa.DataType) -> bool:
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def _joined_cards(values: pa.Array, flattener: Flattener) -> pa.Array | None:
    if not _is_list(values.type) or not _is_string(values.type.value_type):
        return None
    sizes, cards = pc.list_value_length(values), as_text(values.flatten(), flattener)
    if not len(cards) or pc.not_equal(sizes, HAND_SIZE).true_count:
        return None
    if contents(cards)[0].max() > LONGEST_CARD:
        return None
    starts = pc.cumulative_sum(pa.concat_arrays([pa.array([0], sizes.type), sizes.fill_null(0)]))
    return pc.binary_join(pa.ListArray.from_arrays(starts.cast(pa.int32()), cards), " ")


def _as_python(value: pa.Array) -> object:
    """The value in an array of one. A time that will not convert is given in UTC, or by Arrow."""
    try:
        return value[0].as_py()
    except _UNCONVERTIBLE:
        kind = value.type
    if types.is_timestamp(kind) and kind.tz:
        return f"{_as_python(value.view(pa.timestamp(kind.unit)))}+00:00"
    if types.is_struct(kind):
        return {
            field.name: _as_python(part) for field, part in zip(kind, value.flatten(), strict=True)
        }
    if types.is_nested(kind):
        inner = value[0].values
        items = [_as_python(inner[row : row + 1]) for row in range(len(inner))]
        is_map = types.is_map(kind)
        return [
            tuple(item.values()) if is_map and isinstance(item, dict) else item for item in items
        ]
    return value.cast(pa.string())[0].as_py()


# Batches of such columns as a table.


class _Batch(NamedTuple):
    first_line: int
    texts: dict[int, pa.Array]  # by column
    values: dict[int, pa.Array]  # the same columns as they came

    @classmethod
    def of(cls, first_line: int, values: dict[int, pa.Array], flattener: Flattener) -> "_Batch":
        texts = {column: as_text(values[column], flattener) for column in values}
        return cls(first_line, texts, values)

    @property
    def size(self) -> int:
        return len(next(iter(self.texts.values())))


class _Lookout:
    """Tells an empty row from one that lacks its hand. Unused columns are read only for that."""

    def __init__(self, unused: Iterator[_Batch]) -> None:
        self._unused = unused
        self._batch: _Batch | None = None

    def finds_something(self, line: int) -> bool:
        while self._batch is None or line >= self._batch.first_line + self._batch.size:
            self._batch = next(self._unused)
        first_line, texts, _ = self._batch
        return not is_empty([column[line - first_line].as_py() for column in texts.values()])


@dataclass(frozen=True)
class _ArrowRun:
    batch: _Batch
    unused: list[int]
    lookout: _Lookout

    @property
    def first_line(self) -> int:
        return self.batch.first_line

    @property
    def model(self) -> Row:
        return Row(self.first_line, [""] * (max(self.batch.texts) + 1))

    def __len__(self) -> int:
        return self.batch.size

    def columns(self, wanted: Sequence[int]) -> dict[int, pa.Array]:
        return self.batch.texts

    def rows(self, start: int, stop: int) -> Iterator[Row]:
        texts, width = self.batch.texts, len(self.batch.texts) + len(self.unused)
        by_row = zip(*(column[start:stop].to_pylist() for column in texts.values()), strict=True)
        for line, values in enumerate(by_row, self.first_line + start):
            cells = [""] * width
            for column, value in zip(texts, values, strict=True):
                cells[column] = value
            if is_empty(values) and self.unused and self.lookout.finds_something(line):
                cells[self.unused[0]] = "?"  # This makes it a bad row, which is not passed over.
            yield Row(line, cells)


class _ArrowTable(CellTable):
    def __init__(self, schema: pa.Schema, flattener: Flattener) -> None:
        self._names: list[str] = schema.names
        self._flattener = flattener
        self._objects = {at for at, kind in enumerate(schema.types) if _holds_objects(kind)}
        self._lists = {at for at, kind in enumerate(schema.types) if _is_list(kind)}
        self._rosters: set[int] = set()  # the columns that list four players in the sample

    @abstractmethod
    def _first_batches(self) -> Iterator[_Batch]:
        """Of every column, for the sample."""

    @abstractmethod
    def _runs(self, used: Sequence[int], unused: list[int]) -> Iterator[_ArrowRun]: ...

    def sample(self) -> list[Row]:
        sample = [] if is_empty(self._names) else [Row(1, self._names)]
        for batch in self._first_batches():
            # So much of a cell is enough to show what it holds.
            starts = (
                pc.utf8_slice_codeunits(text, 0, MAX_TEXT + 1) for text in batch.texts.values()
            )
            by_row = enumerate(zip(*(text.to_pylist() for text in starts), strict=True))
            rows = (Row(batch.first_line + place, cells) for place, cells in by_row)
            self._look_for_rosters(batch)
            nested = self._with_nested(rows, batch, self._objects | self._rosters)
            sample += (row for row in nested if not is_empty(row.cells))
            if len(sample) >= SAMPLE_ROWS:
                break
        return sample[:SAMPLE_ROWS]

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        yield Block([Row(1, self._names)])
        read = sorted(self._rosters.union(used))
        nested = self._rosters | self._objects.intersection(used)
        unused = [column for column in range(len(self._names)) if column not in read]
        for run in self._runs(read, unused):
            if nested:
                yield Block(self._with_nested(run.rows(0, len(run)), run.batch, nested))
            else:
                yield Block(run=run)

    def _look_for_rosters(self, batch: _Batch) -> None:
        for column in self._objects | self._lists:
            name, texts = self._names[column], batch.texts[column].to_pylist()
            if plain_name(name) in PLAYER_LIST_KEYS and not any(texts):  # They may come later.
                self._rosters.add(column)
            for value, text in zip(_as_values(batch.values[column]), texts, strict=True):
                if self._flattener.roster(name, value) and not self._flattener.is_hand(text):
                    self._rosters.add(column)

    def _with_nested(self, rows: Iterable[Row], batch: _Batch, columns: set[int]) -> Iterator[Row]:
        values = {column: _as_values(batch.values[column]) for column in sorted(columns)}
        for place, row in enumerate(rows):
            own = {column: values[column][place] for column in values}
            yield self._flattener.with_nested(row, own, self._names)


def _rows_at_a_time(row_bytes: int, most: int) -> int:
    return min(most, max(_MOST_BYTES // row_bytes, 1))


# Parquet.

_blaming_the_file = partial(blaming_the_file, "Parquet file")


class ParquetTable(_ArrowTable):
    def __init__(self, stream: IO[bytes], flattener: Flattener) -> None:
        from pyarrow.parquet import ParquetFile

        self._open = partial(ParquetFile, stream, buffer_size=1 << 16, pre_buffer=False)
        with _blaming_the_file():
            self._file = self._open()
            super().__init__(self._file.schema_arrow, flattener)
            # The file stores a nested column as several leaves.
            counts = [_count_leaves(field.type) for field in self._file.schema_arrow]
        self._leaves = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])

    def _first_batches(self) -> Iterator[_Batch]:
        return self._batches(range(len(self._names)), SAMPLE_ROWS)

    def _runs(self, used: Sequence[int], unused: list[int]) -> Iterator[_ArrowRun]:
        lookout = _Lookout(self._batches(unused, _MOST_ROWS))
        return (_ArrowRun(batch, unused, lookout) for batch in self._batches(used, _MOST_ROWS))

    def _batches(self, columns: Sequence[int], most_rows: int) -> Iterator[_Batch]:
        line = _FIRST_ROW
        leaves = [leaf for column in columns for leaf in self._leaves[column].tolist()]
        with _blaming_the_file():
            for group in range(self._file.num_row_groups):
                size = _rows_at_a_time(self._row_bytes(group, leaves), most_rows)
                # It gets a reader of its own, as one that is shared has one batch size.
                reader = self._open(metadata=self._file.metadata).reader
                for batch in reader.iter_batches(size, [group], leaves, use_threads=False):
                    values = dict(zip(columns, batch.columns, strict=True))
                    yield _Batch.of(line, values, self._flattener)
                    line += len(batch)

    def _row_bytes(self, group: int, leaves: list[int]) -> int:
        """What to allow for a row. A value that a dictionary stores once may be in every row."""
        stored, total = self._file.metadata.row_group(group), 1
        for leaf in leaves:
            column = stored.column(leaf)
            size, rows = column.total_uncompressed_size, max(stored.num_rows, 1)
            total += (size + 8 * column.num_values) // rows
            if column.physical_type == "BYTE_ARRAY" and size * column.num_values > _MOST_BYTES:
                total += self._longest_repeated(group, leaf) * column.num_values // rows
        return total

    def _longest_repeated(self, group: int, leaf: int) -> int:
        reader = self._open(metadata=self._file.metadata, read_dictionary=[leaf]).reader
        for batch in reader.iter_batches(1, [group], [leaf], use_threads=False):
            values = batch.column(0)
            while pa.types.is_nested(values.type):
                values = values.field(0) if pa.types.is_struct(values.type) else values.values
            if pa.types.is_dictionary(values.type) and len(values.dictionary):
                return int(contents(values.dictionary.cast(pa.binary()))[0].max())
            break
        return 0


def _count_leaves(kind: pa.DataType) -> int:
    kind = getattr(kind, "storage_type", kind)
    return sum(_count_leaves(kind.field(place).type) for place in range(kind.num_fields)) or 1


# A table in memory, which is read once and in order through the Arrow stream protocol.

_blaming_the_table = partial(blaming_the_file, "Arrow stream")

_Part = tuple[int, pa.RecordBatch]  # as the stream gives it, after the line of its first row


class StreamTable(_ArrowTable):
    def __init__(self, source: object, flattener: Flattener) -> None:
        with _blaming_the_table():
            reader = _reader_of(source)
        super().__init__(reader.schema, flattener)
        self._parts = _parts_of(reader)
        self._sampled: list[_Part] = []  # These have still to be read for their hands.

    def _first_batches(self) -> Iterator[_Batch]:
        """A part of empty rows is not kept, as there may be no end of them."""
        for part in self._parts:
            is_kept = False
            for batch in self._batches_of(part, range(len(self._names)), SAMPLE_ROWS):
                columns = (column.to_pylist() for column in batch.texts.values())
                if not is_kept and not all(map(is_empty, columns)):
                    self._sampled.append(part)
                    is_kept = True
                yield batch

    def _runs(self, used: Sequence[int], unused: list[int]) -> Iterator[_ArrowRun]:
        for part in chain(self._sampled, self._parts):
            lookout = _Lookout(self._batches_of(part, unused, _MOST_ROWS))
            for batch in self._batches_of(part, used, _MOST_ROWS):
                yield _ArrowRun(batch, unused, lookout)

    def _batches_of(self, part: _Part, columns: Iterable[int], most_rows: int) -> Iterator[_Batch]:
        line, rows = part
        with _blaming_the_table():
            values = {column: rows.column(column) for column in columns}
            row_bytes = sum(_row_bytes(column, self._flattener) for column in values.values())
            size = _rows_at_a_time(1 + row_bytes, most_rows)
            for start in range(0, len(rows), size):
                some = {column: values[column].slice(start, size) for column in values}
                yield _Batch.of(line + start, some, self._flattener)


def _reader_of(source: object) -> pa.RecordBatchReader:
    """A lone column is a table of hands."""
    try:
        return pa.RecordBatchReader.from_stream(source)
    except pa.ArrowInvalid as error:
        if "non-struct" not in str(error):
            raise
    return pa.table({"hand": pa.chunked_array(source)}).to_reader()


def _parts_of(reader: pa.RecordBatchReader) -> Iterator[_Part]:
    line = _FIRST_ROW
    with _blaming_the_table():
        for rows in reader:
            yield line, rows
            line += len(rows)


def _row_bytes(values: pa.Array, flattener: Flattener) -> int:
    """What to allow for a row. A value that a dictionary stores once may be in every row."""
    if pa.types.is_dictionary(values.type) and len(values.dictionary):
        return int(contents(as_text(values.dictionary, flattener))[0].max())
    try:
        size = values.nbytes
    except pa.ArrowTypeError:  # An older pyarrow cannot measure a string view.
        size = values.get_total_buffer_size()
    return int(size) // max(len(values), 1)
