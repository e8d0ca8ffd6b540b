"""JSON Lines and JSON arrays, read an item at a time. An object's keys are a table's columns."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hazari._batch.chunks import Entry, deal_entries
from hazari._batch.decoding import FALLBACK, MAX_LINE_BYTES
from hazari._batch.layout import AmbiguousError, Layout, find_layout
from hazari._batch.lines import count_cards
from hazari._batch.tabular import row_entries, with_whole_deals
from hazari._cards import HAND_SIZE
from hazari._errors import HazariError, quoted

MAX_NESTING = 32
_MOST_LAYOUTS = 1000
_NOT_SPACE = re.compile(r"[^\s\x1a]")
_LIST_OF_CARDS = re.compile(r'\[(?:\s*"[^"]{2,4}"\s*,){3}')  # one hand, not an array of them

Item = tuple[int, object]  # its line, and its value


class _Pairs(list[tuple[str, Any]]):
    """An object, with a repeated key kept so that it can be reported."""


# Numbers stay text, so that an id keeps its spelling.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_Pairs, parse_int=str, parse_float=str, parse_constant=str, strict=False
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
        if cursor.is_at(_LIST_OF_CARDS) or not cursor.take("["):
            yield cursor.item()
            continue
        while not cursor.take("]"):
            yield cursor.item()
            if not cursor.take(",") and cursor.peek() != "]":
                raise HazariError(f"it is not valid JSON at line {cursor.line}: expected , or ]")


def json_entries(items: Iterable[Item | Entry], chosen: Sequence[str]) -> Iterator[Entry]:
    return with_whole_deals(_entries(items, chosen))


def _entries(items: Iterable[Item | Entry], chosen: Sequence[str]) -> Iterator[Entry]:
    layouts: dict[tuple[object, ...], Layout] = {}
    for item in items:
        if isinstance(item, Entry):
            yield item
            continue
        line, value = item
        if isinstance(value, _Pairs):
            yield from _object_entries(line, value, chosen, layouts)
        elif isinstance(value, list) and _is_deal(
            parts := [_cell(each, line, 2) for each in value]
        ):
            yield from deal_entries(line, None, parts)
        else:
            yield Entry(line, None, _cell(value, line, 1))


def _object_entries(
    line: int, pairs: _Pairs, chosen: Sequence[str], layouts: dict[tuple[object, ...], Layout]
) -> list[Entry]:
    keys, cells = [key for key, _ in pairs], [_cell(value, line, 2) for _, value in pairs]
    shape = (*keys, *map(bool, cells))
    try:
        layout = layouts.get(shape) or find_layout(keys, [cells], chosen)
    except AmbiguousError as doubt:
        return [Entry(line, None, " ".join(cells), error=str(doubt))]
    if layout is None:
        return [
            Entry(line, None, " ".join(cells), error=f"no hand among the keys {quoted(keys, 80)}")
        ]
    if len(layouts) < _MOST_LAYOUTS:
        layouts[shape] = layout
    return row_entries(layout, line, cells)


def _cell(value: object, line: int, depth: int) -> str:
    """A value as the text that a table would hold."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)
    if depth > MAX_NESTING:
        raise _too_deep(line)
    if isinstance(value, _Pairs):  # a group or a seat, as our own JSON writes them
        inner = {key: _cell(each, line, depth + 1) for key, each in value}
        return inner.get("cards") or inner.get("groups") or inner.get("hand") or "an-object"
    parts = [_cell(each, line, depth + 1) for each in value]
    if len(parts) == HAND_SIZE and all(len(part) < 8 for part in parts):
        return " ".join(parts)
    if any(count_cards(part) >= HAND_SIZE - 3 for part in parts):
        return "/".join(parts)
    return ("|" if len(parts) == 4 and count_cards(parts[0]) > 1 else " ").join(parts)


def _is_deal(parts: list[str]) -> bool:
    return len(parts) == 4 and any(count_cards(part) >= HAND_SIZE - 3 for part in parts)


def _too_deep(line: int) -> HazariError:
    return HazariError(f"the JSON at line {line} is nested more than {MAX_NESTING} deep")
