"""One input: what kind of file it is, and its chunks."""

import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from hazari._batch.read import json_items
from hazari._batch.read.chunks import Chunk, Entry, Lines, in_chunks
from hazari._batch.read.decoding import decoded, numbered_lines, text_blocks, whole_lines
from hazari._batch.read.delimited import delimited_entries, plan_delimited
from hazari._batch.read.find_columns import AmbiguousError, MissingColumnError
from hazari._batch.read.parquet import parquet_rows
from hazari._batch.read.pbn import pbn_entries
from hazari._batch.read.rows import SAMPLE_ROWS, Row, is_empty, plan_table, table_entries
from hazari._batch.read.sniff import first_lines, form_of
from hazari._batch.read.workbook import sheets_of
from hazari._errors import HazariError, quoted, reason_of
from hazari._game.card_text import count_cards
from hazari._runtime.files import shown

_HEAD_BYTES = 1 << 16
_BYTES_PER_HAND = 40


class UnreadableError(HazariError):
    """A whole input, not one row of it, cannot be used."""


class InputFile:
    def __init__(self, name: str, chosen: Sequence[str], hands_per_chunk: int) -> None:
        self.label = "standard input" if name == "-" else shown(name)
        self.notes: list[str] = []  # what was assumed or passed over
        self.sheet: str | None = None  # being read, in a workbook of several
        self._name, self._chosen, self._hands_per_chunk = name, chosen, hands_per_chunk
        self._file: IO[bytes] | None = None

    def bytes_read(self) -> int:
        return self._file.tell() if self._file and self._file.seekable() else 0

    def chunks(self) -> Iterator[Chunk]:
        try:
            with ExitStack() as cleanup:
                if self._name == "-":
                    self._file = sys.stdin.buffer
                else:
                    self._file = cleanup.enter_context(Path(self._name).open("rb"))
                chunks = self._read(self._file, cleanup)
                if (first := next(chunks, None)) is None:
                    raise HazariError("; ".join(["it holds no hands", *self.notes[:3]]))
                yield from chain([first], chunks)
        except (OSError, EOFError, zlib.error, HazariError) as error:
            cause = error if isinstance(error, HazariError) else reason_of(error)
            raise UnreadableError(f"cannot read {self.label}: {cause}") from error

    def _read(self, stream: IO[bytes], cleanup: ExitStack) -> Iterator[Chunk]:
        head = stream.read(_HEAD_BYTES)
        if head.startswith(b"\xd0\xcf\x11\xe0"):
            raise HazariError("it is an old or encrypted Excel file: save it as xlsx or CSV")
        if head.startswith((b"PK\3\4", b"PAR1")):
            yield from self._read_binary(head, _rewound(head, stream, cleanup))
            return
        if head.startswith(b"\x1f\x8b"):
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=_Rejoined(head, stream)))
            head = stream.read(_HEAD_BYTES)
        if not head:
            raise HazariError("it is empty")
        size = _BYTES_PER_HAND * max(self._hands_per_chunk, 100)
        yield from self._read_text(text_blocks(head, iter(partial(stream.read, size), b"")))

    def _read_text(self, blocks: Iterator[bytes]) -> Iterator[Chunk]:
        head = next(blocks)
        blocks = chain([head], blocks)
        form = form_of(decoded(head).strip(), Path(self._name.lower().removesuffix(".gz")).suffix)
        from_json = json_items.JsonReader(self._chosen, self.notes).entries
        if form == "json":
            entries = from_json(json_items.document_items(blocks))
        elif form == "jsonl":
            entries = from_json(json_items.line_items(numbered_lines(whole_lines(blocks))))
        elif form == "pbn":
            entries = pbn_entries(numbered_lines(whole_lines(blocks)), self.notes)
        else:
            return self._read_lines_or_table(whole_lines(blocks))
        return in_chunks(entries, self._hands_per_chunk)

    def _read_lines_or_table(self, blocks: Iterator[tuple[int, bytes]]) -> Iterator[Chunk]:
        sample, seen = first_lines(blocks)
        if not sample:
            raise HazariError("it holds no hands")
        if reading := plan_delimited(sample, self._chosen):
            separator, plan = reading
            self.notes += plan.notes
            entries = delimited_entries(numbered_lines(chain(seen, blocks)), separator, plan)
            return in_chunks(entries, self._hands_per_chunk)
        if len(sample) < SAMPLE_ROWS and not any(count_cards(text) for _, text in sample):
            raise HazariError(f"it holds no cards; it starts {quoted(sample[0][1])}")
        return _line_chunks(chain(seen, blocks), _BYTES_PER_HAND * self._hands_per_chunk)

    def _read_binary(self, head: bytes, stream: IO[bytes]) -> Iterator[Chunk]:
        sheets = [("", parquet_rows(stream))] if head.startswith(b"PAR1") else sheets_of(stream)
        for title, rows in sheets:
            self.sheet = title if len(sheets) > 1 else None
            yield from in_chunks(self._sheet_entries(rows), self._hands_per_chunk)

    def _sheet_entries(self, rows: Iterator[Row]) -> Iterator[Entry]:
        filled = (row for row in rows if not is_empty(row[1]))
        sample = list(islice(filled, SAMPLE_ROWS))
        where = "" if self.sheet is None else f"sheet {quoted(self.sheet)}: "
        try:
            plan = plan_table(sample, self._chosen) if sample else None
        except AmbiguousError as doubt:
            if self.sheet is None or not isinstance(doubt, MissingColumnError):
                raise HazariError(f"{where}{doubt}") from None
            self.notes.append(f"{where}passed over, as {doubt}")
            return
        if plan:
            self.notes += (where + note for note in plan.notes)
            yield from table_entries(plan, chain(sample, filled))
        elif sample:
            self.notes.append(f"{where}passed over, as no column holds hands")


def _line_chunks(blocks: Iterator[tuple[int, bytes]], size: int) -> Iterator[Lines]:
    for line, data in blocks:
        start = 0
        while start < len(data):
            is_last = len(data) - start < 2 * size
            end = len(data) if is_last else data.index(b"\n", start + size - 1) + 1
            yield Lines(line, data[start:end])
            line += 0 if is_last else data.count(b"\n", start, end)
            start = end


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
