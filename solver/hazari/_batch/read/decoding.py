"""From a stream's bytes to text with plain newlines, however it was saved."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from hazari._batch.read.chunks import Lines
from hazari._errors import HazariError
from hazari._kernels.text.scan import count_lines

MAX_LINE_BYTES = 1_000_000
FALLBACK = "hazari-windows-1252"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FENCE = re.compile(rb"^[ \t]*```+[ \t]*[A-Za-z0-9]*[ \t]*$", re.MULTILINE)
_HEADING = re.compile(rb"(?:\s*//[^\n]*\n)++(?=\s*[\[{])")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(FALLBACK, _as_windows_1252)


def decoded(data: bytes) -> str:
    """UTF-8, with any bytes that are not read as Windows-1252."""
    return data.decode("utf-8", FALLBACK)


def text_blocks(head: bytes, rest: Iterable[bytes]) -> Iterator[bytes]:
    """Blocks for `decoded`, with no byte-order mark and every line ending made a newline."""
    if encoding := _wide_encoding(head):
        wide = codecs.iterdecode(chain([head], rest), encoding, "replace")
        rest = (text.encode() for text in wide)
        head = next(rest, b"")
    if len(head) - len(head.translate(None, _CONTROLS)) > 2 + len(head) // 50:
        raise HazariError("it is a binary file, not text, xlsx, Parquet or gzip")
    after_return = False
    for block in chain([head.removeprefix(codecs.BOM_UTF8)], rest):
        text = block.removeprefix(b"\n") if after_return else block
        after_return = block.endswith(b"\r")
        yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as zeros in one half of the bytes and hardly any in the other.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 8 and min(even, odd) <= max(even, odd) // 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def whole_lines(blocks: Iterable[bytes]) -> Iterator[Lines]:
    line, carried = 1, b""
    for block in blocks:
        end = block.rfind(b"\n") + 1
        if len(carried) + (block.find(b"\n") if end else len(block)) > MAX_LINE_BYTES:
            raise HazariError(f"line {line} is longer than {MAX_LINE_BYTES:,} bytes")
        if end:
            yield Lines(line, carried + block[:end])
            line, carried = line + count_lines(block), b""
        carried += block[end:]
    if carried:
        yield Lines(line, carried + b"\n")


def numbered_lines(blocks: Iterable[Lines]) -> Iterator[tuple[int, str]]:
    for block in blocks:
        yield from enumerate(decoded(block.data).split("\n")[:-1], block.first_line)


def without_heading(head: bytes) -> bytes:
    """With any // comments above JSON left as empty lines."""
    heading = _HEADING.match(head)
    return b"\n" * heading[0].count(b"\n") + head[heading.end() :] if heading else head


def without_fences(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Text that was copied from a chat or a page, with the ``` lines around it left empty."""
    return (_FENCE.sub(b"", block.data) for block in whole_lines(blocks))
