"""Going back over the start of a stream that may be a pipe."""

import io
import shutil
import tempfile
from contextlib import ExitStack
from typing import IO


class Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int = -1) -> bytes:
        return self._head.read(size) or self._rest.read(size)


def rewound(head: bytes, stream: IO[bytes], cleanup: ExitStack) -> IO[bytes]:
    """Workbooks and Parquet keep their index at the end, so a pipe goes through a file."""
    if not stream.seekable():
        pipe, stream = stream, cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(Rejoined(head, pipe), stream)
    stream.seek(0)
    return stream
