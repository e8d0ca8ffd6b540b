"""JSON Lines and JSON arrays, read an item at a time. An object's keys are a table's columns."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from hazari._batch.read.chunks import Entry
from hazari._batch.read.decoding import FALLBACK, MAX_LINE_BYTES
from hazari._batch.read.find_columns import AmbiguousError, Layout, find_layout
from hazari._batch.read.nested import MAX_NESTING, Pairs, cell_text
from hazari._batch.read.rows import row_entries, with_whole_deals
from hazari._errors import HazariError, quoted

_MOST_LAYOUTS = 1000
_NOT_SPACE = re.compile(r"[^\s\x1a]")
_LIST_OF_CARDS = re.compile(r'\[(?:\s*"[^"]{2,4}"\s*,){3}')  # one hand, not an array of them
_WRAPPED_ARRAY = re.compile(r'\{\s*"(?!seats"|hands"|deal"|groups")[^"]*"\s*:\s*\[\s*\{')

Item = tuple[int, object]  # its line, and its value


# Numbers stay text, so that an id keeps its spelling.
_DECODER = json.JSONDecoder(
    object_pairs_hook=Pairs, parse_int=str, parse_float=str, parse_constant=str, strict=False
)


def is_json(text: str) -> bool:
    try:
        _DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def line_items(lines: Iterable[tuple[int, str]]) -> Iterator[Item | Entry]:
    for number, text in lines:
        if not _NOT_SPACE.search(text):
            continue
        try:
            yield number, _DECODER.decode(text.strip("\ufeff, \t"))
        except json.JSONDecodeError as error:
            yield Entry(number, None, text, error=f"not JSON: {error.msg} at column {error.colno}")
        except RecursionError:
            raise _too_deep(number) from None


class _Cursor:
    """A window on a long JSON text that knows its line."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._pieces = codecs.iterdecode(blocks, "utf-8", FALLBACK)
        self._text, self._at, self.line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def is_at(self, pattern: re.Pattern[str]) -> bool:
        return pattern.match(self._text, self._at) is not None

    def item(self) -> Item:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise _too_deep(self.line) from None
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._at, error.pos)
                fault = f"line {line}: {error.msg}"
                if len(self._text) - self._at > MAX_LINE_BYTES:
                    fault += f", or an item is longer than {MAX_LINE_BYTES:,} characters"
                elif self._read_more():
                    continue
                raise HazariError(f"it is not valid JSON at {fault}") from None
            line = self.line
            self._move_to(end)
            return line, value

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        """Double what is unread, so that a long item is not parsed over and over."""
        self._text, self._at = self._text[self._at :], 0
        unread = len(self._text)
        while len(self._text) <= 2 * unread and (piece := next(self._pieces, "")):
            self._text += piece
        return len(self._text) > unread


def document_items(blocks: Iterable[bytes]) -> Iterator[Item]:
    """The items of an array, or objects one after another, laid out in any way."""
    cursor = _Cursor(blocks)
    while cursor.peek():
        if cursor.is_at(_WRAPPED_ARRAY):
            raise HazariError("its rows are inside an object: save the array alone, or JSON Lines")
        if cursor.is_at(_LIST_OF_CARDS) or not cursor.take("["):
            yield cursor.item()
            continue
        while not cursor.take("]"):
            yield cursor.item()
            if not cursor.take(",") and cursor.peek() != "]":
                raise HazariError(f"it is not valid JSON at line {cursor.line}: expected , or ]")


class JsonReader:
    def __init__(self, chosen: Sequence[str], notes: list[str]) -> None:
        self._chosen, self._notes = chosen, notes
        self._layouts: dict[tuple[object, ...], Layout] = {}

    def entries(self, items: Iterable[Item | Entry]) -> Iterator[Entry]:
        return with_whole_deals(chain.from_iterable(map(self._entries_of, items)))

    def _entries_of(self, item: Item | Entry) -> list[Entry]:
        if isinstance(item, Entry):
            return [item]
        line, value = item
        try:
            if not isinstance(value, Pairs):
                return [Entry(line, None, cell_text(value))]
            keys, cells = [key for key, _ in value], [cell_text(each, 2) for _, each in value]
        except RecursionError:
            raise _too_deep(line) from None
        try:
            return row_entries(self._layout(keys, cells), line, cells)
        except AmbiguousError as doubt:
            return [Entry(line, None, " ".join(cells), error=str(doubt))]

    def _layout(self, keys: list[str], cells: list[str]) -> Layout:
        shape = (*keys, *((cell != "") + ("|" in cell) for cell in cells))
        layout = self._layouts.get(shape) or find_layout(keys, [cells], self._chosen)
        if layout is None:
            raise AmbiguousError(f"no hand among the keys {quoted(', '.join(keys), 80)}")
        if shape not in self._layouts and len(self._layouts) < _MOST_LAYOUTS:
            self._layouts[shape] = layout
            self._notes += (note for note in layout.notes if note not in self._notes[-10:])
        return layout


def _too_deep(line: int) -> HazariError:
    return HazariError(f"the JSON at line {line} is nested more than {MAX_NESTING} deep")
