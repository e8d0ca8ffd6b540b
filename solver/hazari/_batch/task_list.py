"""All of a request's inputs as one series of tasks, with how far through them each one is."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hazari._batch.read.chunks import Chunk, Lines, contents
from hazari._batch.read.input_file import InputFile
from hazari._batch.request import Request
from hazari._batch.stored_options import as_stored
from hazari._batch.totals import Totals
from hazari._batch.worker import SPOILT, Task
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

    def notes(self, totals: Totals) -> list[str]:
        """Once every task is done."""
        notes = [f"{source.label}: {note}" for source in self._sources for note in source.notes]
        if spoilt := totals.mean(SPOILT).total:
            notes.append(f"did not referee {counted(spoilt, 'deal')} with a bad row")
        return notes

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
        checksum = 0
        for place, source in enumerate(self._sources):
            for chunk in source.chunks():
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
                )
                yield task, Bookmark(checksum, share)

    def _origin(self, source: InputFile) -> str:
        file = f"{source.label}: " if len(self._sources) > 1 else ""
        return file + ("" if source.sheet is None else f"sheet {quoted(source.sheet)}: ")


def _checksum(chunk: Chunk, checksum: int) -> int:
    if isinstance(chunk, Lines):
        return zlib.crc32(chunk.data, checksum)
    parts = [chunk.lines.astype("<i8"), chunk.seats]
    for texts in (chunk.ids, chunk.texts, chunk.errors):
        if texts.null_count < len(texts):
            lengths, data = contents(texts.fill_null(""))
            parts += lengths.astype("<i4"), data
    for part in parts:
        checksum = zlib.crc32(part.data if isinstance(part, np.ndarray) else part, checksum)
    return checksum
