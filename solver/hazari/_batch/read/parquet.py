"""Parquet files. Only the columns in use are read, and few rows at a time if they are long.

The column names are row 1 and the data starts at row 2, as the same table's would in CSV.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from hazari._batch.read import clean
from hazari._batch.read.arrow_cells import as_text
from hazari._batch.read.chunks import Columns, contents
from hazari._batch.read.damage import blaming_the_file
from hazari._batch.read.find_columns import Layout
from hazari._batch.read.rows import SAMPLE_ROWS, Row, is_empty
from hazari._game.card_text import MAX_TEXT

_MOST_ROWS, _MOST_BYTES = 8192, 1 << 22  # in a batch
_FIRST_ROW = 2
_blaming_the_file = partial(blaming_the_file, "Parquet file")

Batch = tuple[int, dict[int, pa.Array]]  # its first row's number, and its text by column


class ParquetTable:
    title = ""

    def __init__(self, stream: IO[bytes]) -> None:
        self._open = partial(
            pyarrow.parquet.ParquetFile, stream, buffer_size=1 << 16, pre_buffer=False
        )
        with _blaming_the_file():
            self._file = self._open()
            self._names: list[str] = self._file.schema_arrow.names
            # The file stores a nested column as several leaves.
            counts = [_count_leaves(field.type) for field in self._file.schema_arrow]
        self._leaves = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])

    def sample(self) -> list[Row]:
        sample: list[Row] = [(1, self._names)] * (not is_empty(self._names))
        for first, cells in self._batches(range(len(self._names)), SAMPLE_ROWS):
            # So much of a cell shows what it holds.
            starts = (pc.utf8_slice_codeunits(each, 0, MAX_TEXT + 1) for each in cells.values())
            rows = enumerate(zip(*(each.to_pylist() for each in starts), strict=True), first)
            sample += (row for row in rows if not is_empty(row[1]))
            if len(sample) >= SAMPLE_ROWS:
                break
        return sample[:SAMPLE_ROWS]

    def rows(self, layout: Layout, after: int) -> Iterator[Row | Columns]:
        """Rows up to `after` are a header, which is for the caller to pass over."""
        yield 1, self._names
        unused = [column for column in range(len(self._names)) if column not in layout.used]
        others = _Lookout(self._batches(unused, _MOST_ROWS))
        for first, cells in self._batches(layout.used, _MOST_ROWS):
            is_clean = clean.starts_a_hand(cells[layout.columns[0]])
            is_clean[: max(after + 1 - first, 0)] = False
            for start, end, quick in clean.runs(is_clean & clean.suits_columns(layout)):
                part = {column: each[start:end] for column, each in cells.items()}
                if quick:
                    yield clean.column_entries(layout, first + start, part)
                    continue
                for line, row in enumerate(_as_rows(part, len(self._names)), first + start):
                    if not is_empty(row):
                        yield line, row
                    elif unused and others.holds_something(line):
                        row[unused[0]] = "?"  # so that it is a bad row, and not passed over
                        yield line, row

    def _batches(self, columns: Sequence[int], most_rows: int) -> Iterator[Batch]:
        first = _FIRST_ROW
        leaves = [leaf for column in columns for leaf in self._leaves[column].tolist()]
        with _blaming_the_file():
            for group in range(self._file.num_row_groups):
                size = min(most_rows, max(_MOST_BYTES // self._row_bytes(group, leaves), 1))
                # A reader of its own, as one that is shared has one batch size.
                reader = self._open(metadata=self._file.metadata).reader
                for batch in reader.iter_batches(size, [group], leaves, use_threads=False):
                    yield first, dict(zip(columns, map(as_text, batch.columns), strict=True))
                    first += len(batch)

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


class _Lookout:
    """Tells an empty row from one that lacks its hand. Other columns are read only for that."""

    def __init__(self, batches: Iterator[Batch]) -> None:
        self._batches, self._first, self._end = batches, 0, 0
        self._cells: list[pa.Array] = []

    def holds_something(self, line: int) -> bool:
        while line >= self._end:
            self._first, cells = next(self._batches)
            self._cells = list(cells.values())
            self._end = self._first + len(self._cells[0])
        return not is_empty([each[line - self._first].as_py() for each in self._cells])


def _as_rows(cells: dict[int, pa.Array], width: int) -> Iterator[list[str]]:
    for values in zip(*(each.to_pylist() for each in cells.values()), strict=True):
        row = [""] * width
        for column, value in zip(cells, values, strict=True):
            row[column] = value
        yield row


def _count_leaves(kind: pa.DataType) -> int:
    kind = getattr(kind, "storage_type", kind)
    return sum(_count_leaves(kind.field(place).type) for place in range(kind.num_fields)) or 1
