"""Where a long run records how far it has got: a locked folder beside its output.

OUTPUT.partial/checkpoint.json holds a digest of itself, and is replaced whole.
"""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hazari._errors import HazariError
from hazari._runtime.files import shown, written_whole

_SAVE_EVERY = 0.5  # seconds
_CHECKPOINT, _LOCK = "checkpoint.json", "lock"
# What a damaged checkpoint may raise.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)

Stored = dict[str, Any]


class CheckpointFile:
    def __init__(self, output: Path) -> None:
        self.folder = Path(os.path.realpath(output) + ".partial")
        self._path, self._next_save = self.folder / _CHECKPOINT, 0.0

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def read(self) -> Any:
        return json.loads(self._path.read_bytes())

    def save(self, stored: Stored) -> None:
        with written_whole(self._path, durable=False) as stream:
            stream.write(json.dumps(stored | {"digest": _digest_of(stored)}).encode())
        self._next_save = time.monotonic() + _SAVE_EVERY

    def save_if_due(self, state: Callable[[], Stored]) -> None:
        if time.monotonic() >= self._next_save:
            self.save(state())

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


def verified(saved: Stored) -> Stored:
    """What was saved, without its digest, if that still fits."""
    stored = {name: value for name, value in saved.items() if name != "digest"}
    if saved["digest"] != _digest_of(stored):
        raise ValueError("the digest differs")
    return stored


def _digest_of(stored: Stored) -> str:
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()


@contextmanager
def checkpoint_beside(output: Path, *own_files: str) -> Iterator[CheckpointFile]:
    """Held by one run at a time, and cleared away unless there is something to resume."""
    import filelock

    checkpoint = CheckpointFile(output)
    folder = checkpoint.folder
    if folder.exists() and not folder.is_dir():
        raise HazariError(f"cannot write {shown(output)}: {shown(folder)} is in the way")
    # It will hold all that the output does, which may be private. Windows has no such mode.
    folder.mkdir(0o700 if os.name == "posix" else 0o777, exist_ok=True)
    with suppress(OSError):
        folder.chmod(0o700)
    try:
        lock = filelock.FileLock(folder / _LOCK, timeout=0).acquire()
    except filelock.Timeout:
        raise HazariError(f"cannot write {shown(output)}: another run is writing it") from None
    try:
        with lock:
            yield checkpoint
    finally:
        if not checkpoint.exists:
            with suppress(OSError):
                own = (folder / name for name in (*own_files, _LOCK))
                for leftover in (*own, *folder.glob(".hazari-*.tmp")):
                    leftover.unlink(missing_ok=True)
                folder.rmdir()
