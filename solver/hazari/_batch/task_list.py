"""All of a request's inputs as one series of tasks, with how far through them each one is."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from hazari._batch.read.chunks import Chunk, Columns, Lines, blanks, contents
from hazari._batch.read.input_file import InputFile, InputTable
from hazari._batch.request import Request
from hazari._batch.stored_options import as_stored
from hazari._batch.totals import Totals
from hazari._batch.worker import Task
from hazari._batch.write.result_table import schema_for
from hazari._errors import quoted
from hazari._game.wording import counted
from hazari._odds.sources import odds_for

_HANDS_PER_CHUNK = 8192
# The version of how input is read and summed up. A checkpoint that lacks it is of version 1.
READING = 2


@dataclass(frozen=True)
class Bookmark:
    checksum: int  # of every chunk up to this one
    share: float | None  # of the input's bytes, if its size is known


class TaskList:
    def __init__(self, request: Request, for_terminal: bool = False) -> None:
        self._request, self._for_terminal = request, for_terminal
        self._odds = odds_for(request.options).but(workers=1)
        self.options = self._odds.options  # as the odds have settled them
        size = self._odds.hands_per_chunk(request.options, _HANDS_PER_CHUNK)
        self._sources = [InputFile(name, request.columns, size) for name in request.files]
        if request.in_memory is not None:
            self._sources = [InputTable(request.in_memory, request.columns, size)]
        self._chunks: list[Iterator[Chunk]] = [source.chunks() for source in self._sources]
        self._lost_names: str | None = None  # where they start
        self._names_players: bool | None = None

    @property
    def names_players(self) -> bool:
        """The columns are settled before the first row, by the start of each input.

        A pipe after the first input is not opened early, as its writer may be waiting.
        """
        if self._names_players is None:
            first, *later = self._sources
            self._chunks[0] = chain([*islice(self._chunks[0], 1)], self._chunks[0])
            self._names_players = first.names_players or any(
                each.starts_with_names() for each in later
            )
        return self._names_players

    @names_players.setter
    def names_players(self, as_the_run_began: bool) -> None:
        self._names_players = as_the_run_began

    @property
    def schema(self) -> pa.Schema:
        return schema_for(self._request.options, self.names_players)

    def notes(self, totals: Totals) -> list[str]:
        """Once every task is done."""
        notes = [f"{source.label}: {note}" for source in self._sources for note in source.notes]
        if spoilt := totals.spoilt_deals:
            notes.append(f"did not referee {counted(spoilt, 'deal')} with a bad row")
        if self._lost_names:
            notes.append(
                f"left out the players' names from {self._lost_names}, as the run began without any"
            )
        return notes + ([*totals.ledger.notes()] if totals.ledger else [])

    def identity(self) -> dict[str, Any]:
        """Everything that decides the result, in plain data. The worker count does not."""
        request = self._request
        return {
            "options": as_stored(request.options)
            | {"columns": list(request.columns), "format": request.form},
            "table": self._odds.digest(),
            "input": [source.digest() for source in self._sources],
            "reading": READING,
        }

    def tasks(self) -> Iterator[tuple[Task, Bookmark]]:
        sizes = [source.size for source in self._sources]
        checksum, names_players = 0, self.names_players
        for place, source in enumerate(self._sources):
            for read in self._chunks[place]:
                chunk = read if names_players else self._without_names(read, source)
                checksum = _checksum(chunk, checksum)
                share = (
                    (sum(sizes[:place]) + source.bytes_read()) / sum(sizes) if all(sizes) else None
                )
                task = Task(
                    chunk,
                    self._origin(source),
                    self._odds,
                    self._request.form,
                    self._for_terminal,
                    names_players,
                )
                yield task, Bookmark(checksum, share)

    def _without_names(self, chunk: Chunk, source: InputFile) -> Chunk:
        if not isinstance(chunk, Columns) or not chunk.names_players:
            return chunk
        line = chunk.lines[np.argmax(chunk.players.is_valid())]
        self._lost_names = self._lost_names or f"{self._origin(source)}line {line}"
        return replace(chunk, players=blanks(len(chunk)))

    def _origin(self, source: InputFile) -> str:
        file = f"{source.label}: " if len(self._sources) > 1 else ""
        return file + ("" if source.sheet is None else f"sheet {quoted(source.sheet)}: ")


def _checksum(chunk: Chunk, checksum: int) -> int:
    if isinstance(chunk, Lines):
        return zlib.crc32(chunk.data, checksum)
    parts = [chunk.lines.astype("<i8"), chunk.seats]
    for texts in (chunk.ids, chunk.texts, chunk.errors, chunk.players):
        if texts.null_count < len(texts):
            lengths, data = contents(texts.fill_null(""))
            parts += lengths.astype("<i4"), data
    for part in parts:
        checksum = zlib.crc32(part.data if isinstance(part, np.ndarray) else part, checksum)
    return checksum
