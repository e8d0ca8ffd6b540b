"""Bytes as numbered lines of text. Plain text, CSV, JSON and PBN are all read through these.

Text travels as UTF-8 bytes, so that the compiled reader can take it as it is.
"""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from hazari._batch.arrow_text import matching, pieces
from hazari._batch.source.cells import SAMPLE_ROWS, stretches
from hazari._errors import HazariError
from hazari._game.card_text import NEARLY_A_HAND, count_cards, is_blank
from hazari._kernels.data import Array
from hazari._kernels.text.scan import count_lines

MAX_LINE_BYTES = 1_000_000
_LONGEST_REGULAR_LINE = 100_000  # bytes, so that no cell's limit can be passed
_MOST_SAMPLE_BYTES = 1 << 18

_FENCE = re.compile(rb"^[ \t]*```+[ \t]*[A-Za-z0-9]*[ \t]*$", re.MULTILINE)
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))
_NOT_UTF_8 = re.compile("[\udc80-\udcff]+")

NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class Passage:
    """Whole lines of a file, each with its newline."""

    first_line: int
    data: bytes

    def bounds(self) -> Array:
        """Where each line starts, and where the last one ends."""
        return np.append(0, np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n")) + 1)

    def count_lines(self) -> int:
        return count_lines(self.data)

    def lines(self) -> Iterator[NumberedLine]:
        return enumerate(decoded(self.data).split("\n")[:-1], self.first_line)

    def part(self, bounds: Array, start: int, stop: int) -> "Passage":
        return Passage(self.first_line + start, self.data[bounds[start] : bounds[stop]])


def decoded(data: bytes) -> str:
    return as_windows_1252(data.decode(errors="surrogateescape"))


def as_windows_1252(text: str) -> str:
    """Read the bytes that were not UTF-8. The first may come long after a file's ASCII start."""
    if text.isascii():
        return text
    return _NOT_UTF_8.sub(
        lambda odd: odd[0].encode(errors="surrogateescape").decode("cp1252", "replace"), text
    )


def as_utf_8(head: bytes, rest: Iterable[bytes]) -> Iterator[bytes]:
    """Turn each block that is read into UTF-8, with plain newlines and no byte-order mark."""
    blocks = _transcoded(chain([head], rest), _encoding_of(head))
    head = next(blocks)
    if len(head) - len(head.translate(None, _CONTROLS)) > 2 + len(head) // 50:
        raise HazariError("it is a binary file, not text, xlsx, Parquet or gzip")
    return chain([head], blocks)


def _encoding_of(head: bytes) -> str:
    # The library knows unmarked UTF-16 only if it starts in ASCII. Its zeros show it in any case.
    even, odd = head[::2].count(0), head[1::2].count(0)
    encoding = json.detect_encoding(head)
    if encoding == "utf-8" and max(even, odd) > max(len(head) // 8, 8 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return encoding


def _transcoded(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), True)
    sent_early = ""
    for block in chain(blocks, [b""]):
        text = decoder.decode(block, final=not block)
        # The decoder holds back a last CR. Stored runs were cut after it, so its line goes now.
        held_back = "\n" if decoder.getstate()[1] & 1 else ""
        yield (text + held_back).removeprefix(sent_early).encode(errors="surrogateescape")
        sent_early = held_back


def after_blank_blocks(blocks: Iterator[bytes]) -> tuple[Iterator[bytes], bytes]:
    """Take blocks until one holds something. Returns the others' line ends, and that block."""
    counts: list[int] = []
    for block in blocks:
        if block.strip():
            return (b"\n" * count for count in counts if count), block
        counts.append(block.count(b"\n"))
    return iter(()), b""


def passages(blocks: Iterable[bytes]) -> Iterator[Passage]:
    """The lines that end in each block."""
    line, carried = 1, b""
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if len(carried) + (block.find(b"\n") if end else len(block)) > MAX_LINE_BYTES:
            raise HazariError(f"line {line} is longer than {MAX_LINE_BYTES:,} bytes")
        if end:
            yield Passage(line, carried + block[:end])
            line, carried = line + count_lines(block), b""
        carried += block[end:]
    if carried:
        yield Passage(line, carried + b"\n")


def without_fences(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Text that was copied from a chat or a page, with the ``` lines around it left empty."""
    return (_FENCE.sub(b"", passage.data) for passage in passages(blocks))


def is_comment(text: str) -> bool:
    """A line that starts with # but holds a hand is a row, or it would vanish unnoticed."""
    return text.lstrip().startswith("#") and count_cards(text) < NEARLY_A_HAND


def sampled(text: Iterator[Passage]) -> tuple[list[NumberedLine], Iterator[Passage]]:
    """The first lines that hold something, and the text from the first such passage on."""
    sample: list[NumberedLine] = []
    seen, size = [], 0
    for passage in text:
        if not sample and is_blank(decoded(passage.data)):
            continue
        seen.append(passage)
        telling = (line for line in passage.lines() if _holds_something(line[1]))
        sample += islice(telling, SAMPLE_ROWS - len(sample))
        size += len(passage.data)
        if len(sample) == SAMPLE_ROWS or size > _MOST_SAMPLE_BYTES:
            break
    return sample, chain(seen, text)


def _holds_something(line: str) -> bool:
    """A lone quote may end a cell, and a header's first column may be called #."""
    if is_comment(line):
        return re.match(r"\s*#\s*[,;\t|]", line) is not None
    return not is_blank(line) or line.count('"') == 1


def by_regularity(passage: Passage, pattern: str) -> Iterator[tuple[Passage, bool]]:
    """Cut a passage into runs of lines that fit a pattern (True), and the lines between them."""
    if not passage.data.isascii():  # Arrow takes nothing but UTF-8.
        passage = Passage(passage.first_line, decoded(passage.data).encode())
    bounds = passage.bounds()
    lengths = np.diff(bounds)
    is_regular = matching(pieces(passage.data, bounds), rf"\A{pattern}\n")
    is_regular &= (lengths > 1) & (lengths <= _LONGEST_REGULAR_LINE)
    for start, stop, is_run in stretches(is_regular):
        yield passage.part(bounds, start, stop), is_run
