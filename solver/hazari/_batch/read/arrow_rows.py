"""Batches of Arrow columns as a table's rows, whether they come from Parquet or from memory.

The column names are row 1 and the data starts at row 2, as the same table's would in CSV.
"""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.read import clean
from hazari._batch.read.chunks import Columns
from hazari._batch.read.layout import Layout
from hazari._batch.read.plan import SAMPLE_ROWS, Row
from hazari._batch.read.rows import is_empty
from hazari._game.card_text import MAX_TEXT

MOST_ROWS, MOST_BYTES = 8192, 1 << 22  # in a batch
FIRST_ROW = 2

Batch = tuple[int, dict[int, pa.Array]]  # its first row's number, and its text by column


class Lookout:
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


def sample_of(names: list[str], batches: Iterable[Batch]) -> list[Row]:
    sample: list[Row] = [(1, names)] * (not is_empty(names))
    for first, cells in batches:
        # So much of a cell shows what it holds.
        starts = (pc.utf8_slice_codeunits(each, 0, MAX_TEXT + 1) for each in cells.values())
        rows = enumerate(zip(*(each.to_pylist() for each in starts), strict=True), first)
        sample += (row for row in rows if not is_empty(row[1]))
        if len(sample) >= SAMPLE_ROWS:
            break
    return sample[:SAMPLE_ROWS]


def rows_of(
    batch: Batch, layout: Layout, after: int, unused: list[int], others: Lookout
) -> Iterator[Row | Columns]:
    """From the columns in use. Rows up to `after` are a header, for the caller to pass over."""
    first, cells = batch
    is_clean = clean.starts_a_hand(cells[layout.columns[0]])
    is_clean[: max(after + 1 - first, 0)] = False
    for start, end, quick in clean.runs(is_clean & clean.suits_columns(layout)):
        part = {column: each[start:end] for column, each in cells.items()}
        if quick:
            yield clean.column_entries(layout, first + start, part)
            continue
        for line, row in enumerate(_as_rows(part, len(cells) + len(unused)), first + start):
            if not is_empty(row):
                yield line, row
            elif unused and others.holds_something(line):
                row[unused[0]] = "?"  # so that it is a bad row, and not passed over
                yield line, row


def _as_rows(cells: dict[int, pa.Array], width: int) -> Iterator[list[str]]:
    for values in zip(*(each.to_pylist() for each in cells.values()), strict=True):
        row = [""] * width
        for column, value in zip(cells, values, strict=True):
            row[column] = value
        yield row
