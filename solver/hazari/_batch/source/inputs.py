"""One input: opening it, noticing if it changes, and finding which kind of file it is.

A new kind of file gets a module with a `CellTable`, and is recognised in `contents_of`.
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
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, cast

from hazari._batch.source import text
from hazari._batch.source.arrow import ParquetTable, StreamTable
from hazari._batch.source.cells import CellTable, Note
from hazari._batch.source.delimited import DelimitedTable, delimited_tables
from hazari._batch.source.json_files import json_table, without_heading
from hazari._batch.source.nested import Flattener
from hazari._batch.source.pbn import PbnTable, is_pbn
from hazari._errors import HazariError, reason_of
from hazari._runtime.files import shown

_HEAD_BYTES = 1 << 16  # A stored run counts chunks, and where they are cut depends on this.
_READING_ERRORS = (OSError, EOFError, zlib.error, HazariError)


class UnreadableError(HazariError):
    """A whole input, not one row of it, cannot be used."""


class Undecided(NamedTuple):
    """Text that is one of these tables, or else has a hand or a deal on each line."""

    tables: Sequence[DelimitedTable]
    sample: list[text.NumberedLine]
    passages: Iterator[text.Passage]


class Contents(NamedTuple):
    """Most inputs are known by their bytes. Only the cards can tell CSV from plain text."""

    tables: Sequence[CellTable] = ()
    undecided: Undecided | None = None


class InputFile:
    def __init__(self, name: str) -> None:
        self.name = name
        self.label = "standard input" if name == "-" else shown(name)
        self.is_regular = name != "-" and Path(name).is_file()
        self.size = 0  # unless it is a regular file
        self._stream: IO[bytes] | None = None
        self._watch = _Watch()
        if self.is_regular:
            with self._opened() as stream:  # From here on, it must not change.
                self.size = stream.seek(0, io.SEEK_END)

    def digest(self) -> str | None:
        if not self.is_regular:
            return None
        with self._opened() as stream:
            return self._watch.digest(stream)

    def bytes_read(self) -> int:
        return self._stream.tell() if self._stream and self._stream.seekable() else 0

    def check_unchanged(self) -> None:
        if self._stream:
            self._watch.check(self._stream)

    @contextmanager
    def reading(self, block_bytes: int, flattener: Flattener, note: Note) -> Iterator[Contents]:
        """Any failure within the block becomes an UnreadableError that names the input."""
        with self._opened() as self._stream, ExitStack() as cleanup:
            extension = Path(self.name.lower().removesuffix(".gz")).suffix
            yield contents_of(self._stream, extension, block_bytes, cleanup, flattener, note)

    def _open(self) -> AbstractContextManager[IO[bytes]]:
        return nullcontext(sys.stdin.buffer) if self.name == "-" else Path(self.name).open("rb")

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        """Whatever else goes wrong with a file that has changed, the change is the cause."""
        with _naming(self.label), self._open() as stream:
            self._watch.check(stream)
            try:
                yield stream
            except _READING_ERRORS:
                self._watch.check(stream)
                raise
            self._watch.check(stream)


class InputTable(InputFile):
    """Whatever has `__arrow_c_stream__`. Like a pipe, it can be read only once."""

    def __init__(self, table: object) -> None:
        super().__init__("-")
        self.label, self._table = "the table", table

    @contextmanager
    def reading(self, block_bytes: int, flattener: Flattener, note: Note) -> Iterator[Contents]:
        with _naming(self.label):
            yield Contents([StreamTable(self._table, flattener)])


@contextmanager
def _naming(label: str) -> Iterator[None]:
    try:
        yield
    except _READING_ERRORS as error:
        cause = error if isinstance(error, HazariError) else reason_of(error)
        raise UnreadableError(f"cannot read {label}: {cause}") from error


# Which kind of file it is. Its content says so first, as an extension may be missing or wrong.


def contents_of(
    stream: IO[bytes],
    extension: str,
    block_bytes: int,
    cleanup: ExitStack,
    flattener: Flattener,
    note: Note,
) -> Contents:
    head = stream.read(_HEAD_BYTES)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise HazariError("it is an old or encrypted Excel file: save it as xlsx or CSV")
    if head.startswith(b"PAR1"):
        return Contents([ParquetTable(_rewound(head, stream, cleanup), flattener)])
    if head.startswith(b"PK\3\4"):
        from hazari._batch.source.workbook import sheets_of  # openpyxl is slow to import.

        return Contents(sheets_of(_rewound(head, stream, cleanup), cleanup))
    if head.startswith(b"\x1f\x8b"):
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=_Rejoined(head, stream)))
        head = stream.read(_HEAD_BYTES)
    if not head:
        raise HazariError("it is empty")
    blocks = text.as_utf_8(head, iter(partial(stream.read, block_bytes), b""))
    return _contents_of_text(blocks, extension, flattener, note)


def _contents_of_text(
    blocks: Iterator[bytes], extension: str, flattener: Flattener, note: Note
) -> Contents:
    blank_lines, head = text.after_blank_blocks(blocks)
    head = without_heading(head)
    blocks, start = chain(blank_lines, [head], blocks), text.decoded(head).strip()
    if start.startswith("```"):
        blocks = text.without_fences(blocks)
        start = text.decoded(b"".join(text.without_fences([head]))).strip()
    if is_pbn(start, extension):
        return Contents([PbnTable(blocks, note)])
    if table := json_table(start, extension, blocks, flattener, note):
        return Contents([table])
    sample, passages = text.sampled(text.passages(blocks))
    if not sample:
        raise HazariError("it holds no hands")
    return Contents(undecided=Undecided(delimited_tables(sample, passages), sample, passages))


class _Rejoined(io.RawIOBase):
    """A stream with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int = -1) -> bytes:
        return self._head.read(size) or self._rest.read(size)


def _rewound(head: bytes, stream: IO[bytes], cleanup: ExitStack) -> IO[bytes]:
    """Workbooks and Parquet keep their index at the end, so a pipe goes through a file."""
    if not stream.seekable():
        pipe, stream = stream, cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(_Rejoined(head, pipe), stream)
    stream.seek(0)
    return stream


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
