"""Noticing that a file changes while it is being read."""

import hashlib
import io
import os
import stat
from contextlib import suppress
from typing import IO, NamedTuple, cast

from hazari._errors import HazariError


class _Stamp(NamedTuple):
    file: int
    size: int
    written: int
    touched: int  # which also moves on a rename, or if a writer puts the other time back


class Watch:
    """A regular file as it was when first seen. A pipe cannot be watched."""

    def __init__(self) -> None:
        self._stamp: _Stamp | None = None
        self._digest: str | None = None

    def digest(self, stream: IO[bytes]) -> str:
        self.check(stream)
        self._digest = _digest_of(stream)
        return self._digest

    def check(self, stream: IO[bytes]) -> None:
        if (now := _stamp_of(stream)) is None:
            return
        before, self._stamp = self._stamp or now, now
        if now != before and not (now[:3] == before[:3] and self._has_same_bytes(stream)):
            self._stamp = before
            raise HazariError("it changed during the run: try again when nothing is writing to it")

    def _has_same_bytes(self, stream: IO[bytes]) -> bool:
        return self._digest is not None and self._digest == _digest_of(stream)


def _stamp_of(stream: IO[bytes]) -> _Stamp | None:
    with suppress(io.UnsupportedOperation):
        found = os.fstat(stream.fileno())
        if stat.S_ISREG(found.st_mode):
            return _Stamp(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
    return None


def _digest_of(stream: IO[bytes]) -> str:
    place = stream.tell()
    stream.seek(0, os.SEEK_END)  # which empties the buffer
    stream.seek(0)
    digest = hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()
    stream.seek(place)
    return digest
