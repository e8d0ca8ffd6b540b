"""Standard streams that may be closed, or lose their reader while the command runs."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from hazari._runtime.files import is_closed_pipe, is_standard_output


def prepare() -> None:
    """After this, writing to standard error cannot fail."""
    _occupy_closed_descriptors()
    sys.stdout = sys.stdout or open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = sys.stderr or open(2, "w", closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr = io.TextIOWrapper(
            io.BufferedWriter(_Forgiving(sys.stderr)),
            sys.stderr.encoding,
            "backslashreplace",
            line_buffering=True,
        )


def _occupy_closed_descriptors() -> None:
    """Stop the next file that is opened from becoming standard output. Writes still fail."""
    while (descriptor := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(descriptor)


class _Forgiving(io.RawIOBase):
    """Drops what cannot be written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream  # If it were collected, it would close its file.
        self._raw = getattr(stream.buffer, "raw", stream.buffer)

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return self._raw.write(data) or len(data)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._raw.fileno()

    def isatty(self) -> bool:
        return self._raw.isatty()


def place_for_summary(*outputs: Path | None) -> TextIO:
    """Standard output, unless one of the command's files goes there."""
    return sys.stderr if any(path and is_standard_output(path) for path in outputs) else sys.stdout


@contextmanager
def if_anyone_reads() -> Iterator[None]:
    """Ignore a closed pipe here: the exit code of finished work stands even if nobody listens."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if not is_closed_pipe(error) and error.errno != errno.EBADF:
            raise
        discard_stdout()


def discard_stdout() -> None:
    """Stop Python from flushing it again as it exits, and complaining."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
