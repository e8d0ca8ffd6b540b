"""One input: opening it, noticing if it changes, and finding which kind of file it is.

A new kind of file gets a module that fills `Tables`, and is recognised in `_read` or `_read_text`.
"""

import gzip
import hashlib
import io
import os
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from hazari._batch.source import arrow, delimited, json_files, pbn, plain, text
from hazari._batch.source.grid import read_grids
from hazari._batch.source.table import Tables
from hazari._errors import HazariError, quoted, reason_of
from hazari._game.card_text import is_blank
from hazari._runtime import progress
from hazari._runtime.files import shown

_READING_ERRORS = (OSError, EOFError, zlib.error, HazariError)
_HEAD_LINES, _HEAD_BYTES = 200, 1 << 16  # in which the kind of a text is looked for


class UnreadableError(HazariError):
    """A whole input, not one row of it, cannot be used."""


class InputFile:
    def __init__(self, name: str) -> None:
        self.name = name
        self.label = "standard input" if name == "-" else shown(name)
        self.is_regular = name != "-" and Path(name).is_file()
        self.size = 0  # unless it is a regular file
        self.bytes_read = self.checksum = 0  # A regular file needs no checksum: it has a digest.
        self._stream: IO[bytes] | None = None
        self._watch = _Watch()
        if self.is_regular:
            with self.opened() as stream:  # From here on, it must not change.
                self.size = stream.seek(0, io.SEEK_END)

    def digest(self) -> str | None:
        if not self.is_regular:
            return None
        with self.opened() as stream:
            return self._watch.digest(stream)

    def check_unchanged(self) -> None:
        if self._stream:
            self._watch.check(self._stream)

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        return nullcontext(sys.stdin.buffer) if self.name == "-" else Path(self.name).open("rb")

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Any failure within the block becomes an UnreadableError that names the input.

        Whatever else goes wrong with a file that has changed, the change is the cause.
        """
        with _naming(self.label), self._open() as stream:
            self._stream = stream
            self._watch.check(stream)
            try:
                yield stream
            except _READING_ERRORS:
                self._watch.check(stream)
                raise
            self._watch.check(stream)

    def read(self, stream: IO[bytes], tables: Tables) -> None:
        """Add its tables. Plain text is read later, so the stream must stay open for that."""
        extension = Path(self.name.lower().removesuffix(".gz")).suffix
        self.bytes_read = 0
        with progress.task("Reading", None, "bytes") as self._advance, ExitStack() as cleanup:
            counted = cast(io.BufferedReader, io.BufferedReader(_Counted(stream, self._count)))
            _read(counted, stream if self.is_regular else None, extension, tables, cleanup)
        self._advance = progress.ignore

    def _count(self, data: memoryview) -> None:
        self.bytes_read += len(data)
        self._advance(len(data), self.bytes_read / self.size if self.size else None)
        if not self.is_regular:
            self.checksum = zlib.crc32(data, self.checksum)


class InputTable(InputFile):
    """Whatever has `__arrow_c_stream__`. Like a pipe, it can be read only once."""

    def __init__(self, table: object) -> None:
        super().__init__("-")
        self.label, self._table = "the table", table

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        return io.BytesIO()

    def read(self, stream: IO[bytes], tables: Tables) -> None:
        arrow.read_stream(self._table, tables)


@contextmanager
def _naming(label: str) -> Iterator[None]:
    try:
        yield
    except _READING_ERRORS as error:
        cause = error if isinstance(error, HazariError) else reason_of(error)
        raise UnreadableError(f"cannot read {label}: {cause}") from error


class _Counted(io.RawIOBase):
    """A stream that reports what is read. Each read is full, however a pipe's writer paused."""

    def __init__(self, stream: IO[bytes], report: Callable[[memoryview], None]) -> None:
        self._stream, self._report = cast(io.BufferedReader, stream), report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self._report(memoryview(buffer)[:size])
        return size


# Which kind of file it is. Its content says so first, as an extension may be missing or wrong.


def _read(
    stream: io.BufferedReader,
    regular_file: IO[bytes] | None,
    extension: str,
    tables: Tables,
    cleanup: ExitStack,
) -> None:
    head = stream.peek(4)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise HazariError("it is an old or encrypted Excel file: save it as xlsx or CSV")
    if not head.startswith((b"PAR1", b"PK\3\4")):
        is_packed = head.startswith(b"\x1f\x8b")
        unpacked = cast(IO[bytes], gzip.GzipFile(fileobj=stream) if is_packed else stream)
        _read_text(text.as_utf_8(unpacked), extension, tables)
        return
    if regular_file is None:  # These keep their index at the end, so a pipe goes through a file.
        regular_file = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, regular_file)
    if head.startswith(b"PAR1"):
        arrow.read_parquet(regular_file, tables)
    else:
        from hazari._batch.source.workbook import read_workbook  # openpyxl is slow to import.

        read_workbook(regular_file, tables)


def _read_text(blocks: Iterator[bytes], extension: str, tables: Tables) -> None:
    blank_lines, head = [], b""
    for head in blocks:
        if head.strip():
            break
        blank_lines.append(head.count(b"\n"))
    if not head.strip():
        raise HazariError("it is empty")
    text.check_is_text(head[:_HEAD_BYTES])
    head = json_files.without_heading(head)
    if head.lstrip().startswith(b"```"):
        (head,), blocks = text.without_fences([head]), text.without_fences(blocks)
    start = head.decode().strip()
    blocks = chain((b"\n" * count for count in blank_lines), [head], blocks)
    if pbn.is_pbn(start, extension):
        pbn.read_pbn(text.passages(blocks), tables)
    elif json_files.is_json(start, extension):
        json_files.read_json(start, blocks, tables)
    else:
        _read_lines(start, text.passages(blocks), tables)


def _read_lines(start: str, passages: Iterator[text.Passage], tables: Tables) -> None:
    """Only the cards can tell CSV from plain text."""
    passages = chain([next(passages)], passages)  # A line that is too long is refused first.
    head = start[: start.find("\n", _HEAD_BYTES) + 1 or None].split("\n")
    lines = [*islice(filter(_says_something, head), _HEAD_LINES)]
    if lines and (separator := delimited.separator_of(lines, tables.hints)):
        if delimited.DECLARED.fullmatch(lines[0]):
            passages = _without_line(passages, lines[0])
        read_grids(delimited.grids_of(passages, separator), tables, is_csv=True)
        return
    if lines:
        plain.check_plain_text(lines, tables.hints.numbering)
    for name in tables.hints.columns:
        raise HazariError(f"it is plain text, with no column {quoted(name)}")
    tables.found.append(plain.PlainText(passages, tables))


def _says_something(line: str) -> bool:
    """A lone quote may end a cell, and a header's first column may be called #."""
    if plain.is_comment(line):
        return line.lstrip("# ").startswith((",", ";", "\t", "|"))
    return not is_blank(line) or line.count('"') == 1


def _without_line(passages: Iterator[text.Passage], line: str) -> Iterator[text.Passage]:
    first = next(passages)
    yield text.passage_of(first.first_line, first.data.replace(line.encode(), b"", 1))
    yield from passages


# Noticing that a file changes while it is being read.


class _Stamp(NamedTuple):
    file: int
    size: int
    written: int
    touched: int  # This also moves on a rename, or if a writer puts the other time back.


class _Watch:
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
    stream.seek(0, os.SEEK_END)  # This empties the buffer.
    stream.seek(0)
    digest = hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()
    stream.seek(place)
    return digest
