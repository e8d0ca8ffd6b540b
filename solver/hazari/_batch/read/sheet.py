"""The cells of a worksheet, and the table of strings that they may point into."""

import re
import struct
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import IO

from hazari._batch.read.chunks import Entry
from hazari._batch.read.plan import Row
from hazari._batch.read.xml_parts import Attributes, PartReader
from hazari._errors import HazariError

_MOST_ROWS, _MOST_COLUMNS = 1 << 20, 1 << 14  # Excel's own limits
_LONGEST_ROW = 1_000_000  # characters
_MOST_EMPTY_COLUMNS = 256  # An empty cell farther out is only formatting.
_ESCAPE = re.compile("_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")  # a character that XML cannot hold
_SPAN = struct.Struct("2q")


class _TextReader(PartReader):
    """Gathers the text of a cell or a shared string, but no more of it than a row may hold."""

    def __init__(self) -> None:
        self._text, self._is_text, self._is_phonetic = "", False, False

    def start(self, name: str, attributes: Attributes) -> None:
        self._is_phonetic |= name == "rPh"
        self._is_text = name in ("t", "v") and not self._is_phonetic

    def end(self, name: str) -> None:
        self._is_phonetic &= name != "rPh"
        self._is_text = False

    def text(self, text: str) -> None:
        if self._is_text and len(self._text) <= _LONGEST_ROW:
            self._text += text

    def _take_text(self) -> str:
        text, self._text = self._text, ""
        if "_x" not in text or len(text) > _LONGEST_ROW:
            return text
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


class SharedStrings(_TextReader):
    """Kept in two temporary files, as Excel puts every hand here."""

    def __init__(self, texts: IO[bytes], spans: IO[bytes]) -> None:
        super().__init__()
        self._texts, self._spans, self._size = texts, spans, 0

    def end(self, name: str) -> None:
        super().end(name)
        if name == "si":
            length = self._texts.write(self._take_text().encode())
            self._spans.write(_SPAN.pack(self._size, length))
            self._size += length

    def at(self, place: int) -> str:
        self._spans.seek(place * _SPAN.size)
        start, length = _SPAN.unpack(self._spans.read(_SPAN.size))
        self._texts.seek(start)
        return self._texts.read(length).decode()


class SheetReader(_TextReader):
    def __init__(self, shown: Callable[[str, Attributes], str]) -> None:
        """`shown` makes a cell's stored text and attributes into what it shows."""
        super().__init__()
        self._shown, self._cell = shown, Attributes()
        self._number = self._column = 0
        self._stored: dict[int, tuple[str, Attributes]] = {}
        self._length = 0
        self._finished: list[tuple[int, dict[int, tuple[str, Attributes]]]] = []

    def rows(self, part: IO[bytes]) -> Iterator[Row | Entry]:
        for _ in self.read(part):
            yield from (self._row(*each) for each in self._finished)
            self._finished.clear()

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            place = attributes.get("r")
            self._column = _column_of(place.rstrip("0123456789")) if place else self._column + 1
            self._cell, self._text = attributes, ""
            if self._column > _MOST_COLUMNS:
                raise HazariError(f"a sheet has more than {_MOST_COLUMNS:,} columns")
        elif name == "row":
            self._number = int(float(attributes.get("r", self._number + 1)))
            self._column, self._length, self._stored = 0, 0, {}
            if self._number > _MOST_ROWS:
                raise HazariError(f"a sheet has more than {_MOST_ROWS:,} rows")
        else:
            super().start(name, attributes)

    def end(self, name: str) -> None:
        if name == "c":
            text = self._take_text()
            if (text or self._column <= _MOST_EMPTY_COLUMNS) and self._length <= _LONGEST_ROW:
                self._stored[self._column] = text, self._cell
                self._length += len(text)
        elif name == "row":
            self._finished.append((self._number, self._stored))
        else:
            super().end(name)

    def _row(self, number: int, stored: dict[int, tuple[str, Attributes]]) -> Row | Entry:
        cells, length = [""] * max(stored, default=0), 0
        for column, (text, attributes) in stored.items():
            cells[column - 1] = text = text and self._shown(text, attributes)
            if (length := length + len(text)) > _LONGEST_ROW:
                error = f"the row is longer than {_LONGEST_ROW:,} characters"
                return Entry(number, None, text[:1000], error=error)
        return number, cells


@lru_cache(_MOST_COLUMNS)
def _column_of(letters: str) -> int:
    """A is 1, and AA 27."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("a cell is in no column")
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(letters[::-1]))
