"""JSON Lines and JSON documents, as records for `nested`. Python's own parser reads each value.

pyarrow's would refuse a whole block for one broken line or one key of two types, and it changes
how numbers and dates are spelt.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from hazari._batch.cells import words
from hazari._batch.cells.cards import HALF_A_HAND, Fault
from hazari._batch.source.nested import add_records, add_tree, without_collecting
from hazari._batch.source.table import Table, Tables
from hazari._batch.source.text import MAX_LINE_BYTES, PIECE_BYTES, Passage, passages
from hazari._batch.source.tree import PLAYER_LISTS, LinedList, too_deep, tree_of
from hazari._errors import HazariError, quoted
from hazari._kernels.text.card_lists import with_lists_spelt

# Numbers stay text, so that an id keeps its spelling. An object's pairs show a repeated key.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
)
_NOT_SPACE = re.compile(r"[^\s\x1a]")
_HEADING = re.compile(rb"(?:\s*//[^\n]*\n)++(?=\s*[\[{])")
# A flat list of cards is one pasted hand. An array of hands has longer things in it.
_ARRAY = re.compile(r'\[\s*(?:\[(?!\x27)|\{|"[^"]{12}|null|\]|$)|\[\s*\n')
# This is one hand, and not an array of them: short strings or numbers, or objects with a suit.
_LIST_OF_CARDS = re.compile(
    r'\[(?:\s*(?:"[^"]{2,4}"|[0-9]+)\s*,){3}|\[(?:\s*"(?i:\w+[ _]of[ _]\w+)"\s*,){3}'
    r'|\[\s*\{(?![^{}]*"(?:hand|cards)")(?=[^{}]*"(?i:suit)")[^{}\[]{10,200}\}'
)
_DEEPEST = 4  # objects around the rows
_LONGEST_ARRAY = 1 << 21  # characters of one that is held whole
_SHORTEST_STRETCH = 5
_MOST_RECORDS = 1 << 15  # that are flattened at once
MOST_HELD = 100_000_000  # characters of a document, outside its arrays

Located = tuple[int, object]  # a value, after the line that it starts on
Pairs = list[tuple[str, object]]


def without_heading(head: bytes) -> bytes:
    """Replace any // comments above JSON by empty lines."""
    heading = _HEADING.match(head)
    return b"\n" * heading[0].count(b"\n") + head[heading.end() :] if heading else head


def is_json(start: str, extension: str) -> bool:
    is_an_object = start.startswith("{") and ":" in start
    return is_an_object or bool(_ARRAY.match(start)) or extension in (".jsonl", ".ndjson", ".json")


def read_json(start: str, blocks: Iterator[bytes], tables: Tables) -> None:
    table = tables.new()
    if not _is_by_line(start):
        _Document(_Cursor(blocks), table, tables).read()
        return
    for passage in passages(blocks):
        with without_collecting():
            _add_lines(passage, table, tables)


def _is_by_line(start: str) -> bool:
    """A broken first line must not hide that the lines after it are JSON."""
    first, *later = start.split("\n", 4)
    if not start.startswith(("{", "[")):
        return True
    if first.strip() in ("{", "[") or not later:
        return False
    unindented = (line for line in later if line.startswith("{") and first.startswith("{"))
    return any(_is_a_value(line.rstrip(", ")) for line in (first, *unindented))


def _is_a_value(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        _DECODER.decode(text)
        return len(text) <= MAX_LINE_BYTES
    return False


def _add_lines(passage: Passage, table: Table, tables: Tables) -> None:
    records: list[object] = []
    lines, errors = [], {}
    for line, text in passage._replace(data=with_lists_spelt(passage.data)).lines():
        if not (text := text.strip("\ufeff\x1a, \t")):
            continue
        try:
            record, end = _DECODER.raw_decode(text)
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except json.JSONDecodeError as error:
            record = None
            errors[len(records)] = Fault(text, f"not JSON: {error.msg} at column {error.colno}")
        except RecursionError:
            raise too_deep(line) from None
        records.append(record)
        lines.append(line)
    if records:
        add_records(table, records, np.array(lines), errors, tables.hints)


class _Cursor:
    """A window on a long JSON text that knows its line."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._pieces = (block.decode() for block in blocks if block)
        self._text, self._at, self.line = "", 0, 1
        self.taken = 0  # characters of values

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def ahead(self, size: int) -> str:
        """A fixed stretch of what comes next, so that no choice depends on where a block ends."""
        self.peek()
        while len(self._text) - self._at < size and self._read_more():
            pass
        return self._text[self._at : self._at + size]

    def value(self) -> Located:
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
                line, self.taken = self.line, self.taken + end - self._at
                self._move_to(end)
                return line, value

    def elements(self) -> Iterator[Located]:
        """The values in the array that starts here."""
        self._expect("[")
        while not self._take("]"):
            yield self.value()
            if self.peek() != "]":
                self._expect(",", ", or ]")

    def fields(self) -> Iterator[str]:
        """The keys of the object that starts here. The caller reads each one's value."""
        self._expect("{")
        while not self._take("}"):
            _, key = self.value()
            self._expect(":")
            yield str(key)
            if self.peek() != "}":
                self._expect(",", ", or }")

    def _take(self, character: str) -> bool:
        found = self.peek() == character
        if found:
            self._at += 1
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


class _Document:
    """A document is read as it comes. A long array inside it gives several records, each with a
    stretch of that array and with the fields that came before it."""

    def __init__(self, cursor: _Cursor, table: Table, tables: Tables) -> None:
        self._cursor, self._table, self._tables = cursor, table, tables
        self._held: list[Located] = []
        self._added = 0  # the cursor's count of characters, when records were last added
        self._open: list[tuple[str, Pairs]] = []  # the objects around the cursor, and their keys
        self._line, self._is_cut = 0, False  # of the outermost of those

    def read(self) -> None:
        cursor = self._cursor
        while start := cursor.peek():
            self._line, self._is_cut = cursor.line, False
            if start == "{":
                self._held += ((self._line, record) for record in _as_records(self._object("")))
            elif self._is_at_rows():
                for element in cursor.elements():
                    self._held.append(element)
                    self._add_if_due()
            else:
                self._held.append(cursor.value())
            self._add_if_due()
        self._add()

    def _is_at_rows(self) -> bool:
        return self._cursor.peek() == "[" and not _LIST_OF_CARDS.match(self._cursor.ahead(1000))

    def _object(self, name: str) -> tuple[tuple[str, object], ...]:
        cursor, pairs = self._cursor, Pairs()
        self._open.append((name, pairs))
        for key in cursor.fields():
            if self._is_cut and words.plain_name(key) in (
                *PLAYER_LISTS,
                *words.LEADERS,
                *words.DEALERS,
            ):
                raise HazariError(
                    f"in so long a document, {quoted(key)} must come before the hands"
                )
            if cursor.peek() == "{" and len(self._open) < _DEEPEST:
                pairs.append((key, self._object(key)))
            else:
                pairs.append((key, self._array(key) if self._is_at_rows() else cursor.value()[1]))
            if cursor.taken - self._added > MOST_HELD:
                raise HazariError(
                    f"it holds over {MOST_HELD:,} characters outside any array: "
                    "save it a row at a time, as with orient='records'"
                )
        self._open.pop()
        return tuple(pairs)

    def _array(self, key: str) -> LinedList:
        items, start = LinedList(), self._cursor.taken
        items.lines = []
        for line, value in self._cursor.elements():
            items.append(value)
            items.lines.append(line)
            if self._cursor.taken - start > _LONGEST_ARRAY and len(items) >= 2 * _SHORTEST_STRETCH:
                self._cut(key, items)
                start = self._cursor.taken
        return items

    def _cut(self, key: str, items: LinedList) -> None:
        """Make a record of an array so far. What is left of it is too long to pass for a deal."""
        stretch = LinedList(items[:-_SHORTEST_STRETCH])
        stretch.lines = items.lines[:-_SHORTEST_STRETCH]
        del items[:-_SHORTEST_STRETCH], items.lines[:-_SHORTEST_STRETCH]
        value: object = stretch
        for name, pairs in reversed(self._open):
            # Other arrays are left out, or any hands in them would be counted again.
            fields = [pair for pair in pairs if _is_said_again(*pair)]
            key, value = name, (*fields, (key, value))
        self._add()
        with without_collecting():
            tree = tree_of([value], np.array([self._line]), self._tables.hints)
            # A long list of something else, such as a club's members, gives no rows.
            if any(nodes.cards.max(initial=0) >= HALF_A_HAND for nodes in tree.depths):
                add_tree(self._table, tree, {}, self._tables.hints)
                self._is_cut = True

    def _add_if_due(self) -> None:
        if self._cursor.taken - self._added > PIECE_BYTES:
            self._add()

    def _add(self) -> None:
        for start in range(0, len(self._held), _MOST_RECORDS):
            lines, records = zip(*self._held[start : start + _MOST_RECORDS], strict=True)
            with without_collecting():
                add_records(self._table, [*records], np.array(lines), {}, self._tables.hints)
        self._held, self._added = [], self._cursor.taken


def _is_said_again(key: str, value: object) -> bool:
    return not isinstance(value, list | tuple) or words.plain_name(key) in (*PLAYER_LISTS, "meta")


def _as_records(pairs: tuple[tuple[str, object], ...]) -> Iterator[object]:
    """The rows of a table as pandas writes it, a column at a time; or else the object itself."""
    columns = {key: dict(value) for key, value in pairs if isinstance(value, tuple)}
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    is_a_deal = len(rows) == 4 and not {"hands", *PLAYER_LISTS}.isdisjoint(
        map(words.plain_name, columns)
    )
    if len(columns) == len(pairs) and rows and all(map(str.isdecimal, rows)) and not is_a_deal:
        yield from (
            tuple((key, column.get(row)) for key, column in columns.items()) for row in rows
        )
    else:
        yield pairs
