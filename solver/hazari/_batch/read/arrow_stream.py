"""A pandas, polars or Arrow table, read once and in order through the Arrow stream protocol."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import pyarrow as pa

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
from hazari._batch.read.rows import is_empty

_blaming_the_table = partial(blaming_the_file, "Arrow stream")

Part = tuple[int, pa.RecordBatch]  # after its first row's number


class StreamTable:
    title = ""

    def __init__(self, source: object) -> None:
        with _blaming_the_table():
            reader = _reader_of(source)
        self._names: list[str] = reader.schema.names
        self._parts = _parts_of(reader)
        self._seen: list[Part] = []  # for the sample, and still to be read

    def sample(self) -> list[Row]:
        return sample_of(self._names, self._first_batches())

    def rows(self, layout: Layout, after: int) -> Iterator[Row | Columns]:
        yield 1, self._names
        unused = [column for column in range(len(self._names)) if column not in layout.used]
        for part in chain(self._seen, self._parts):
            others = Lookout(_batches(part, unused, MOST_ROWS))
            for batch in _batches(part, layout.used, MOST_ROWS):
                yield from rows_of(batch, layout, after, unused, others)

    def _first_batches(self) -> Iterator[Batch]:
        """A part of empty rows is not kept, as there may be no end of them."""
        for part in self._parts:
            for batch in _batches(part, range(len(self._names)), SAMPLE_ROWS):
                is_kept = self._seen and self._seen[-1] is part
                if not is_kept and not all(
                    is_empty(each.to_pylist()) for each in batch[1].values()
                ):
                    self._seen.append(part)
                yield batch


def _reader_of(source: object) -> pa.RecordBatchReader:
    """A lone column is a table of hands."""
    try:
        return pa.RecordBatchReader.from_stream(source)
    except pa.ArrowInvalid as error:
        if "non-struct" not in str(error):
            raise
    return pa.table({"hand": pa.chunked_array(source)}).to_reader()


def _parts_of(reader: pa.RecordBatchReader) -> Iterator[Part]:
    first = FIRST_ROW
    with _blaming_the_table():
        for rows in reader:
            yield first, rows
            first += len(rows)


def _batches(part: Part, columns: Iterable[int], most_rows: int) -> Iterator[Batch]:
    first, rows = part
    with _blaming_the_table():
        values = {column: rows.column(column) for column in columns}
        row_bytes = 1 + sum(map(_row_bytes, values.values()))
        size = min(most_rows, max(MOST_BYTES // row_bytes, 1))
        for start in range(0, len(rows), size):
            yield (
                first + start,
                {at: as_text(each.slice(start, size)) for at, each in values.items()},
            )


def _row_bytes(values: pa.Array) -> int:
    """What to allow for a row. A value that a dictionary stores once may be in every row."""
    if pa.types.is_dictionary(values.type) and len(values.dictionary):
        return int(contents(as_text(values.dictionary))[0].max())
    try:
        size = values.nbytes
    except pa.ArrowTypeError:  # An older pyarrow cannot measure a string view.
        size = values.get_total_buffer_size()
    return int(size) // max(len(values), 1)
