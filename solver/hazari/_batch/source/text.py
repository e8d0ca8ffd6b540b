"""Bytes as numbered lines of text. Plain text, CSV, JSON and PBN are all read through these.

Text travels as UTF-8 bytes, so that Arrow and the compiled reader can take it as it is.
"""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

import numpy as np

from hazari._batch.cells.texts import Texts, pieces
from hazari._errors import HazariError
from hazari._kernels.data import Array
from hazari._kernels.text.scan import line_bounds

MAX_LINE_BYTES = 1_000_000
PIECE_BYTES = 1 << 20

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAVE_IT = "save it as UTF-8"
_FENCE = re.compile(rb"^[ \t]*```+[ \t]*[A-Za-z0-9]*[ \t]*$", re.MULTILINE)
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))


def as_utf_8(stream: IO[bytes]) -> Iterator[bytes]:
    """Blocks of UTF-8, with plain newlines and no byte-order mark."""
    pieces = iter(lambda: stream.read(PIECE_BYTES) + stream.readline(PIECE_BYTES), b"")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in _decoded(pieces):
        yield newlines.decode(text).encode()
    yield newlines.decode("", final=True).encode()


def _decoded(pieces: Iterator[bytes]) -> Iterator[str]:
    """ASCII is the same in every encoding, so the library is shown the first piece that is not."""
    for piece in pieces:
        if piece.isascii():
            yield piece.decode()
            continue
        from charset_normalizer import from_bytes

        # It takes suit signs for noise, so it may judge only by which encodings can decode. The
        # zeros complete a wide newline, of which a piece has only the first byte.
        whole = piece + bytes(-len(piece) % 4)
        best = from_bytes(
            whole, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS
        ).best()
        if best is None:
            raise HazariError("it is a binary file, not text, xlsx, Parquet or gzip")
        try:
            encoding = best.encoding.replace("utf_8", "utf_8_sig")
            yield from codecs.iterdecode(chain([piece], pieces), encoding)
        except UnicodeError:
            raise HazariError(f"only its start is in {best.encoding}: {_SAVE_IT}") from None


def check_is_text(head: bytes) -> None:
    if len(head) - len(head.translate(None, _CONTROLS)) > 2 + len(head) // 50:
        raise HazariError(f"it is a binary file, or UTF-16 without a byte-order mark: {_SAVE_IT}")


class Passage(NamedTuple):
    """Whole lines of a file, each with its newline."""

    first_line: int
    data: bytes
    bounds: Array  # where each line starts, and where the last one ends

    @property
    def numbers(self) -> Array:
        return np.arange(self.first_line, self.first_line + len(self.bounds) - 1)

    @property
    def texts(self) -> Texts:
        return pieces(self.data, self.bounds)

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.data.decode().split("\n")[:-1], self.first_line)


def passage_of(first_line: int, data: bytes) -> Passage:
    return Passage(first_line, data, line_bounds(np.frombuffer(data, np.uint8)))


def passages(pieces: Iterable[bytes]) -> Iterator[Passage]:
    """The lines that end in each piece."""
    line, carried = 1, b""
    for piece in chain(pieces, [None]):
        data = carried + piece if piece is not None else carried and carried + b"\n"
        end = data.rfind(b"\n") + 1
        passage, carried = passage_of(line, data[:end]), data[end:]
        lengths = np.append(np.diff(passage.bounds) - 1, len(carried))
        if lengths.max() > MAX_LINE_BYTES:
            too_long = line + np.argmax(lengths > MAX_LINE_BYTES)
            raise HazariError(f"line {too_long} is longer than {MAX_LINE_BYTES:,} bytes")
        if end:
            yield passage
            line += len(passage.bounds) - 1


def without_fences(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Text that was copied from a chat or a page, with the ``` lines around it left empty."""
    return (_FENCE.sub(b"", piece) for piece in pieces)
