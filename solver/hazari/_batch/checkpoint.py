"""A result under construction, in a folder beside the output, and how far it has got.

OUTPUT.partial holds `rows`, the bytes so far, and `checkpoint.json`, which says how many of them
count. A killed run may leave more; resuming cuts them off.
"""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from hazari._batch.stored_options import changed_options
from hazari._batch.totals import Totals
from hazari._errors import HazariError
from hazari._runtime.files import shown, written_whole

FORMAT_VERSION = 1
_SAVE_EVERY = 0.5  # seconds


@dataclass
class Progress:
    identity: dict[str, Any]  # what must not change: the options, and digests of the files
    chunks: int = 0
    input_checksum: int = 0  # of those chunks, for a pipe that cannot be read ahead
    size: int = 0
    checksum: int = 0  # of the first `size` bytes of `rows`
    totals: Totals = field(default_factory=Totals)
    format_version: int = FORMAT_VERSION


class Draft:
    def __init__(self, folder: Path, stream: IO[bytes]) -> None:
        self.rows, self.stream = folder / "rows", stream
        self.progress = Progress({})
        self._checkpoint = folder / "checkpoint.json"
        self._next_save = 0.0

    @property
    def is_resumable(self) -> bool:
        return self._checkpoint.exists()

    def start(self, identity: dict[str, Any], preamble: bytes) -> None:
        self.discard()
        self.stream.truncate(0)
        self.progress = Progress(identity)
        self._write(preamble)

    def resume(self, identity: dict[str, Any]) -> None:
        self.progress = self._load()
        stored = self.progress.identity
        if names := changed_options(stored["options"], identity["options"]):
            raise changed("options", f" ({', '.join(names)})")
        for what in ("table", "input"):
            if stored.get(what) != identity[what]:
                raise changed(what)
        self.stream.seek(0)
        checksum, left = 0, self.progress.size
        while left and (block := self.stream.read(min(left, 1 << 20))):
            checksum, left = zlib.crc32(block, checksum), left - len(block)
        if left or checksum != self.progress.checksum:
            raise self._damaged()
        self.stream.truncate(self.progress.size)

    def append(self, encoded: bytes, input_checksum: int) -> None:
        """Add a chunk whose totals are already in `progress`."""
        self._write(encoded)
        self.progress.chunks += 1
        self.progress.input_checksum = input_checksum
        if time.monotonic() >= self._next_save:
            with written_whole(self._checkpoint, durable=False) as stream:
                stream.write(json.dumps(asdict(self.progress)).encode())
            self._next_save = time.monotonic() + _SAVE_EVERY

    def discard(self) -> None:
        self._checkpoint.unlink(missing_ok=True)

    def _write(self, data: bytes) -> None:
        self.stream.write(data)
        self.stream.flush()
        self.progress.size += len(data)
        self.progress.checksum = zlib.crc32(data, self.progress.checksum)

    def _load(self) -> Progress:
        try:
            stored = json.loads(self._checkpoint.read_bytes())
            if stored["format_version"] == FORMAT_VERSION:
                return Progress(**stored | {"totals": Totals.from_dict(stored["totals"])})
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise self._damaged() from error
        raise HazariError("cannot resume: the run was started by a newer hazari-solver")

    def _damaged(self) -> HazariError:
        return HazariError(
            f"cannot resume: {shown(self.rows.parent)} is damaged; run without --resume"
        )


def changed(what: str, detail: str = "") -> HazariError:
    return HazariError(
        f"cannot resume: the {what} changed{detail}; without --resume it starts again"
    )


@contextmanager
def draft_of(output: Path) -> Iterator[Draft]:
    """Held by one run at a time, and cleared away unless there is something to resume."""
    import filelock

    folder = Path(os.path.realpath(output) + ".partial")
    if folder.exists() and not folder.is_dir():
        raise HazariError(f"cannot write {shown(output)}: {shown(folder)} is in the way")
    folder.mkdir(exist_ok=True)
    try:
        lock = filelock.FileLock(folder / "lock", timeout=0).acquire()
    except filelock.Timeout:
        raise HazariError(f"cannot write {shown(output)}: another run is writing it") from None
    try:
        with lock, (folder / "rows").open("a+b") as stream:
            yield Draft(folder, stream)
    finally:
        if not (folder / "checkpoint.json").exists():
            with suppress(OSError):
                for leftover in (folder / "rows", folder / "lock", *folder.glob(".hazari-*.tmp")):
                    leftover.unlink(missing_ok=True)
                folder.rmdir()
