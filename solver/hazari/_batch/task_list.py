"""All of a request's inputs as one series of tasks, with how far through them each one is."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hazari._batch.read.chunks import Chunk, Lines
from hazari._batch.read.input_file import InputFile
from hazari._batch.request import Request
from hazari._batch.stored_options import as_stored
from hazari._batch.worker import Task
from hazari._errors import quoted
from hazari._odds.sources import odds_for
from hazari._runtime.files import explaining_failure

_HANDS_PER_CHUNK = 8192


@dataclass(frozen=True)
class Bookmark:
    checksum: int  # of every chunk up to this one
    share: float | None  # of the input's bytes, if its size is known


class TaskList:
    def __init__(self, request: Request, for_terminal: bool = False) -> None:
        self._request, self._for_terminal = request, for_terminal
        self._odds = odds_for(request.options).but(workers=1)
        size = self._odds.hands_per_chunk(request.options, _HANDS_PER_CHUNK)
        self._sources = [InputFile(name, request.columns, size) for name in request.files]
        self._paths = [
            Path(name) if name != "-" and Path(name).is_file() else None for name in request.files
        ]

    @property
    def notes(self) -> list[str]:
        return [f"{source.label}: {note}" for source in self._sources for note in source.notes]

    def identity(self) -> dict[str, Any]:
        """Everything that decides the result, in plain data. The worker count does not."""
        request = self._request
        return {
            "options": as_stored(request.options)
            | {"columns": list(request.columns), "format": request.form},
            "table": self._odds.digest(),
            "input": [path and _digest(path) for path in self._paths],
        }

    def tasks(self) -> Iterator[tuple[Task, Bookmark]]:
        sizes = [path.stat().st_size if path else 0 for path in self._paths]
        checksum = 0
        for place, source in enumerate(self._sources):
            for chunk in source.chunks():
                checksum = zlib.crc32(_as_bytes(chunk), checksum)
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


def _digest(path: Path) -> str:
    with explaining_failure(path, "read"), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _as_bytes(chunk: Chunk) -> bytes:
    return chunk.data if isinstance(chunk, Lines) else json.dumps(chunk).encode()
