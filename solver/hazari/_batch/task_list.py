"""All of a job's inputs as one series of tasks, with how far through them each one is."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from hazari._batch.read.chunks import Chunk, Lines
from hazari._batch.read.input_file import Source
from hazari._batch.request import Job
from hazari._batch.worker import Task
from hazari._errors import quoted
from hazari._odds.interface import hands_per_chunk
from hazari._odds.store import table_for
from hazari._runtime.files import explaining_failure

_HANDS_PER_CHUNK = 8192


@dataclass(frozen=True)
class Bookmark:
    checksum: int  # of every chunk up to this one
    share: float | None  # of the input's bytes, if its size is known


class Reading:
    def __init__(self, job: Job, for_terminal: bool = False) -> None:
        self._job, self._for_terminal = job, for_terminal
        self._table = table_for(job.options)
        size = hands_per_chunk(job.options, _HANDS_PER_CHUNK)
        self._sources = [Source(name, job.columns, size) for name in job.files]
        self._paths = [
            Path(name) if name != "-" and Path(name).is_file() else None for name in job.files
        ]

    @property
    def notes(self) -> list[str]:
        return [f"{source.label}: {note}" for source in self._sources for note in source.notes]

    def identity(self) -> dict[str, Any]:
        """Everything that decides the result, in plain data. The worker count does not."""
        job = self._job
        options = {
            name: value
            for name, value in asdict(job.options).items()
            if name not in ("workers", "table")
        }
        return {
            "options": options | {"columns": list(job.columns), "format": job.form},
            "table": hashlib.sha256(
                self._table.win.tobytes() + self._table.loot.tobytes()
            ).hexdigest(),
            "input": [path and _digest(path) for path in self._paths],
        }

    def tasks(self) -> Iterator[tuple[Task, Bookmark]]:
        sizes = [path.stat().st_size if path else 0 for path in self._paths]
        options, checksum = replace(self._job.options, workers=1), 0
        for place, source in enumerate(self._sources):
            for chunk in source.chunks():
                checksum = zlib.crc32(_as_bytes(chunk), checksum)
                share = (
                    (sum(sizes[:place]) + source.bytes_read()) / sum(sizes) if all(sizes) else None
                )
                task = Task(
                    chunk,
                    self._origin(source),
                    self._table,
                    options,
                    self._job.form,
                    self._for_terminal,
                )
                yield task, Bookmark(checksum, share)

    def _origin(self, source: Source) -> str:
        file = f"{source.label}: " if len(self._sources) > 1 else ""
        return file + ("" if source.sheet is None else f"sheet {quoted(source.sheet)}: ")


def _digest(path: Path) -> str:
    with explaining_failure(path, "read"), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _as_bytes(chunk: Chunk) -> bytes:
    return chunk.data if isinstance(chunk, Lines) else json.dumps(chunk).encode()
