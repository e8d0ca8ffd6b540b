"""JSON text as items, each with its line: a line at a time, or from a document of any size."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hazari._batch.read.chunks import Entry
from hazari._batch.read.decoding import FALLBACK, MAX_LINE_BYTES
from hazari._batch.read.nested import MAX_NESTING, Pairs
from hazari._errors import HazariError

Item = tuple[int, object]  # its line, and its value

_NOT_SPACE = re.compile(r"[^\s\x1a]")
_FORESIGHT = 1 << 16  # characters
# Numbers stay text, so that an id keeps its spelling.
_DECODER = json.JSONDecoder(
    object_pairs_hook=Pairs, parse_int=str, parse_float=str, parse_constant=str, strict=False
)


def is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        _DECODER.decode(text)
        return True
    return False


def line_items(lines: Iterable[tuple[int, str]]) -> Iterator[Item | Entry]:
    for number, text in lines:
        if not _NOT_SPACE.search(text):
            continue
        try:
            yield number, _DECODER.decode(text.strip("\ufeff, \t"))
        except json.JSONDecodeError as error:
            yield Entry(number, None, text, error=f"not JSON: {error.msg} at column {error.colno}")
        except RecursionError:
            raise too_deep(number) from None


def too_deep(line: int) -> HazariError:
    return HazariError(f"the JSON at line {line} is nested more than {MAX_NESTING} deep")


class Cursor:
    """A window on a long JSON text that knows its line."""

    def __init__(self, blocks: Iterable[bytes] = (), text: str = "") -> None:
        self._pieces = codecs.iterdecode(blocks, "utf-8", FALLBACK)
        self._text, self._at, self.line = text, 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def ahead(self) -> str:
        """A fixed stretch of what comes next, so that no choice depends on where a block ends."""
        self.peek()
        while len(self._text) - self._at < _FORESIGHT and self._read_more():
            pass
        return self._text[self._at : self._at + _FORESIGHT]

    def item(self) -> Item:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise too_deep(self.line) from None
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._at, error.pos)
                fault = f"line {line}: {error.msg}"
                if len(self._text) - self._at > MAX_LINE_BYTES:
                    fault += f", or an item is longer than {MAX_LINE_BYTES:,} bytes"
                elif self._read_more():
                    continue
                raise HazariError(f"it is not valid JSON at {fault}") from None
            if len(self._text[self._at : end].encode()) > MAX_LINE_BYTES:
                raise HazariError(
                    f"the item at line {self.line} is longer than {MAX_LINE_BYTES:,} bytes"
                )
            if len(self._text) - end > 2 or not self._read_more():  # A number may go on.
                line = self.line
                self._move_to(end)
                return line, value

    def elements(self) -> Iterator[Item]:
        """Of the array that starts here."""
        self._expect("[")
        while not self._take("]"):
            yield self.item()
            if self.peek() != "]":
                self._expect(",", ", or ]")

    def fields(self) -> Iterator[str]:
        """The keys of the object that starts here. The caller reads each one's value."""
        self._expect("{")
        while not self._take("}"):
            _, key = self.item()
            self._expect(":")
            yield str(key)
            if self.peek() != "}":
                self._expect(",", ", or }")

    def _take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def _expect(self, character: str, wanted: str = "") -> None:
        if not self._take(character):
            raise HazariError(
                f"it is not valid JSON at line {self.line}: expected {wanted or character}"
            )

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Double what is unread, so that a long item is not parsed over and over."""
        unread, more = len(self._text) - self._at, ""
        while len(more) <= unread and (piece := next(self._pieces, "")):
            more += piece
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
