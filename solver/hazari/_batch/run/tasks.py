"""A request as a series of tasks, one for each chunk, and what is done with a task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

import pyarrow as pa

from hazari._batch.cells.moments import Calendar
from hazari._batch.judge.journal import Heading, record_of
from hazari._batch.judge.solve import analyse
from hazari._batch.judge.totals import Totals, totals_of
from hazari._batch.read.chunks import Chunk
from hazari._batch.read.layout import ShownLayout
from hazari._batch.read.reader import Reader
from hazari._batch.read.reading import Reading
from hazari._batch.run.request import Request
from hazari._batch.source.inputs import InputFile, InputTable
from hazari._batch.source.table import in_sheet
from hazari._batch.write.formats import Encoded, encode, schema_of_chunks
from hazari._batch.write.rows import result_rows
from hazari._errors import HazariError
from hazari._odds.interface import Odds
from hazari._odds.sources import odds_for
from hazari._runtime.spool import Spool

_HANDS_PER_CHUNK = 12_000
MOST_IN_A_WORKBOOK = (1 << 20) - 1  # rows, under the header


@dataclass(frozen=True)
class Task:
    """All that a worker needs, the odds included."""

    chunk: Chunk
    heading: Heading
    odds: Odds
    schema: pa.Schema
    form: str
    for_terminal: bool


class Done(NamedTuple):
    encoded: Encoded
    totals: Totals
    record: bytes  # for the journal


def run_task(task: Task) -> Done:
    """Threads and a cluster's workers both run this."""
    analysis, options, origin = (
        analyse(task.chunk, task.odds),
        task.odds.options,
        task.heading.origin,
    )
    rows = result_rows(analysis, options.rules, schema_of_chunks(task.schema, task.form), origin)
    return Done(
        encode(rows, task.form, task.for_terminal),
        totals_of(analysis, options, origin),
        record_of(analysis, task.odds, task.heading),
    )


class Bookmark(NamedTuple):
    """How far through the input a task is."""

    checksum: int  # of all that had been read from pipes by then
    share: float | None  # of the input, if its size is known


Tasks = Iterator[tuple[Task, Bookmark]]


class TaskList:
    def __init__(self, request: Request, spool: Spool, for_terminal: bool = False) -> None:
        self._request, self._for_terminal = request, for_terminal
        self.odds = odds_for(request.options).but(workers=1)
        self.sources = [*map(InputFile, request.files)] or [InputTable(request.in_memory)]
        calendar = Calendar()
        self._readers = [Reader(source, request.hints, spool, calendar) for source in self.sources]
        self._lost_names: str | None = None  # where they start
        self.names_players = False

    def start(self) -> Tasks:
        """Read far enough to settle the result's columns.

        A pipe after the first input is not opened early, as its writer may be waiting.
        """
        size = self.odds.hands_per_chunk(self._request.options, _HANDS_PER_CHUNK)
        chunks = [reader.chunks(size) for reader in self._readers]
        chunks[0] = chain([*islice(chunks[0], 1)], chunks[0])
        for reader in self._readers[1:]:
            reader.look_ahead()
        self.names_players = any(reader.names_players for reader in self._readers)
        tasks = self._tasks(chunks)
        return _within_a_workbook(tasks) if self._request.form == "xlsx" else tasks

    def _tasks(self, chunks: list[Iterator[tuple[Chunk, Reading]]]) -> Tasks:
        schema, form = self._request.schema(self.names_players), self._request.form
        tables: dict[Reading, int] = {}
        for reader, own in zip(self._readers, chunks, strict=True):
            file = f"{reader.source.label}: " if len(self._readers) > 1 else ""
            for chunk, reading in own:
                origin, table = (
                    file + in_sheet(reading.title),
                    tables.setdefault(reading, len(tables)),
                )
                heading = Heading(
                    origin, table, reading.is_scattered, not reading.layout.is_own_result
                )
                if chunk.players is not None and not self.names_players:
                    self._lost_names = self._lost_names or f"{origin}line {chunk.lines[0]}"
                    chunk = replace(chunk, players=None)
                task = Task(chunk, heading, self.odds, schema, form, self._for_terminal)
                yield task, self._bookmark()

    def _bookmark(self) -> Bookmark:
        sizes = [source.size for source in self.sources]
        done = sum(reader.share_done * reader.source.size for reader in self._readers)
        checksum = sum(source.checksum for source in self.sources)
        return Bookmark(checksum, done / sum(sizes) if all(sizes) else None)

    def layouts(self) -> list[ShownLayout]:
        return [layout for reader in self._readers for layout in reader.layouts]

    def notes(self) -> list[str]:
        """What the reading assumed or passed over. Call this once every task is done."""
        notes = [
            f"{reader.source.label}: {note}" for reader in self._readers for note in reader.notes
        ]
        if self._lost_names:
            notes.append(
                f"left out the players' names from {self._lost_names}, as the run began without any"
            )
        return notes


def _within_a_workbook(tasks: Tasks) -> Tasks:
    """All are read before any is solved, as a workbook has only so many rows."""
    held, rows = [], 0
    for task, bookmark in tasks:
        held.append((task, bookmark))
        if (rows := rows + task.chunk.count) > MOST_IN_A_WORKBOOK:
            raise HazariError(
                f"a workbook holds {MOST_IN_A_WORKBOOK:,} rows, and there are more: "
                "write .csv or .parquet"
            )
    return iter(held)
