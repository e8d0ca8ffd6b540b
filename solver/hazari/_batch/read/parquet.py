"""Parquet files. Only the columns in use are read, and few rows at a time if they are long."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from hazari._batch.read.arrow_cells import as_text
from hazari._batch.read.arrow_rows import (
    FIRST_ROW,
    MOST_BYTES,
    MOST_ROWS,
    Batch,
    Lookout,
    rows_of,
    sample_of,
)
from hazari._batch.read.chunks import Columns, contents
from hazari._batch.read.damage import blaming_the_file
from hazari._batch.read.layout import Layout
from hazari._batch.read.plan import SAMPLE_ROWS, Row

_blaming_the_file = partial(blaming_the_file, "Parquet file")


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
        return sample_of(self._names, self._batches(range(len(self._names)), SAMPLE_ROWS))

    def rows(self, layout: Layout, after: int) -> Iterator[Row | Columns]:
        yield 1, self._names
        unused = [column for column in range(len(self._names)) if column not in layout.used]
        others = Lookout(self._batches(unused, MOST_ROWS))
        for batch in self._batches(layout.used, MOST_ROWS):
            yield from rows_of(batch, layout, after, unused, others)

    def _batches(self, columns: Sequence[int], most_rows: int) -> Iterator[Batch]:
        first = FIRST_ROW
        leaves = [leaf for column in columns for leaf in self._leaves[column].tolist()]
        with _blaming_the_file():
            for group in range(self._file.num_row_groups):
                size = min(most_rows, max(MOST_BYTES // self._row_bytes(group, leaves), 1))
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
            if column.physical_type == "BYTE_ARRAY" and size * column.num_values > MOST_BYTES:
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
