"""A JSON document, read as it comes: finding its rows, wherever they are wrapped.

They are in an array, follow one another, lie in an object, or are spread over an object's columns.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from hazari._batch import names
from hazari._batch.names import plain_name
from hazari._batch.source.cells import SAMPLE_ROWS, Block, CellTable, Note, Player, Row
from hazari._batch.source.nested import MAX_NESTING, Fields, Flattener
from hazari._batch.source.text import MAX_LINE_BYTES, as_windows_1252
from hazari._errors import HazariError, quoted

# Numbers stay text, so that an id keeps its spelling.
DECODER = json.JSONDecoder(
    object_pairs_hook=Fields, parse_int=str, parse_float=str, parse_constant=str, strict=False
)
NOT_SPACE = re.compile(r"[^\s\x1a]")

_FORESIGHT = 1 << 16  # characters
_DEEPEST = 4  # objects around the rows
_MOST_NOTES = 10
_MOST_SAMPLE_CHARACTERS = 1 << 20
MOST_IN_COLUMNS = 100_000_000  # characters of a table that comes a column at a time
_CELL_OVERHEAD = 20  # what a cell counts for besides its characters
# This is one hand, and not an array of them: short strings, or small objects with a suit.
_LIST_OF_CARDS = re.compile(
    r'\[(?:\s*"[^"]{2,4}"\s*,){3}|\[(?:\s*"(?i:\w+[ _]of[ _]\w+)"\s*,){3}'
    r'|\[\s*\{(?![^{}]*"(?:hand|cards)")(?=[^{}]*"(?i:suit)")[^{}\[]{10,200}\}'
)
# This is a column as pandas writes it: an object whose keys are the rows' numbers.
_COLUMN = re.compile(r'\{\s*"[0-9]+"\s*:\s*[^\s{]')

Located = tuple[int, object]  # a value, after the line that it starts on


def is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        DECODER.decode(text)
        return True
    return False


def row_of(line: int, value: object, flattener: Flattener) -> Row:
    try:
        return flattener.row(line, value)
    except RecursionError:
        raise too_deep(line) from None


def too_deep(line: int) -> HazariError:
    return HazariError(f"the JSON at line {line} is nested more than {MAX_NESTING} deep")


class Cursor:
    """A window on a long JSON text that knows its line."""

    def __init__(self, blocks: Iterable[bytes] = (), text: str = "") -> None:
        self._pieces = map(as_windows_1252, codecs.iterdecode(blocks, "utf-8", "surrogateescape"))
        self._text, self._at, self.line = text, 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := NOT_SPACE.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def ahead(self, size: int = _FORESIGHT) -> str:
        """A fixed stretch of what comes next, so that no choice depends on where a block ends."""
        self.peek()
        while len(self._text) - self._at < size and self._read_more():
            pass
        return self._text[self._at : self._at + size]

    def value(self) -> Located:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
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


class JsonDocument(CellTable):
    named_by = "keys"

    def __init__(self, text: Iterator[bytes], flattener: Flattener, note: Note) -> None:
        self._finder, self._note = RowFinder(flattener), note
        self._rows, self._sample, size = self._finder.rows(Cursor(text)), list[Row](), 0
        for row in islice(self._rows, SAMPLE_ROWS):
            self._sample.append(row)
            if (size := size + sum(map(len, row.cells))) > _MOST_SAMPLE_CHARACTERS:
                break

    def sample(self) -> list[Row]:
        return self._sample

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        yield Block(chain(self._sample, self._rows))
        for note in self._finder.notes:
            self._note(note)


class _Columns:
    """The columns of one object. No row is whole before the last of them has been read."""

    def __init__(self) -> None:
        self.cells: dict[str, dict[str, object]] = {}  # by the column's key, and then the row's
        self._size = 0

    def read(self, key: str, cursor: Cursor, flattener: Flattener) -> None:
        column = self.cells[key] = {}
        for index in cursor.fields():
            line, value = cursor.value()
            row = row_of(line, value, flattener)
            is_flat = row.keys is None and not row.inner and not flattener.roster(key, value)
            column[index] = row.cells[0] if is_flat else value
            self._size += _CELL_OVERHEAD + sum(map(len, row.cells))
            if self._size > MOST_IN_COLUMNS:
                raise HazariError(
                    f"its columns hold over {MOST_IN_COLUMNS:,} characters: "
                    "save it a row at a time, as with orient='records'"
                )

    def rows(self) -> Iterator[Fields]:
        for index in dict.fromkeys(chain.from_iterable(self.cells.values())):
            yield Fields((key, column.get(index)) for key, column in self.cells.items())


class RowFinder:
    def __init__(self, flattener: Flattener) -> None:
        self._flattener = flattener
        self.notes: dict[str, None] = {}

    def rows(self, cursor: Cursor) -> Iterator[Row]:
        may_wrap = True
        while start := cursor.peek():
            # Objects one after another are alike, so if the first wraps no rows then none is asked.
            if start == "{" and (may_wrap := may_wrap and self._is_wrapper(cursor)):
                yield from self._wrapped(cursor, 1, ())
            elif start == "[" and not _LIST_OF_CARDS.match(cursor.ahead()):
                yield from (row_of(*item, self._flattener) for item in cursor.elements())
            else:
                yield row_of(*cursor.value(), self._flattener)

    def _wrapped(self, cursor: Cursor, depth: int, roster: Sequence[Player]) -> Iterator[Row]:
        """Four players who are listed above the rows play in each deal that names none."""
        columns, line, has_rows = _Columns(), cursor.line, False
        for key in cursor.fields():
            start = cursor.peek()
            if start == "{" and _COLUMN.match(cursor.ahead(200)):
                columns.read(key, cursor, self._flattener)
            elif start == "{" and depth < _DEEPEST and self._is_wrapper(cursor):
                yield from self._wrapped(cursor, depth + 1, roster)
                has_rows = True
            elif start == "[" and not has_rows and (players := self._players_in(key, cursor)):
                roster = players
                cursor.value()
            elif start != "[" or _LIST_OF_CARDS.match(cursor.ahead()):
                self._pass_over(key, [cursor.value()[1]])
            elif any(map(self._holds_a_hand, _first_elements(cursor))):
                self._note(f"read the rows under {quoted(key)}")
                rows = (row_of(*item, self._flattener) for item in cursor.elements())
                yield from (row if row.roster else row._replace(roster=roster) for row in rows)
                has_rows = True
            else:
                self._pass_over(key, (value for _, value in cursor.elements()))
        if has_rows:
            for key, column in columns.cells.items():
                self._pass_over(key, column.values())
        elif depth == 1 or any(map(self._holds_a_hand, islice(columns.rows(), SAMPLE_ROWS))):
            yield from (row_of(line, fields, self._flattener) for fields in columns.rows())

    def _players_in(self, key: str, cursor: Cursor) -> Sequence[Player]:
        """The players in the array that starts here, if it lists four and no hands."""
        if plain_name(key) in names.PLAYER_LIST_KEYS:
            values = _first_elements(cursor)
            with suppress(RecursionError):
                if not any(map(self._holds_a_hand, values)):
                    return self._flattener.roster(key, values)
        return ()

    def _pass_over(self, key: str, values: Iterable[object]) -> None:
        likenesses = (names.LIKE_A_SEAT, names.LIKE_A_LEAD)
        name = plain_name(key)
        if sum(map(self._holds_a_hand, values)):  # The sum reads them all.
            self._note(f"ignored the cards under {quoted(key)}")
        elif name in names.PLAYER_LIST_KEYS[:-1] or any(
            like.fullmatch(name) for like in likenesses
        ):
            self._note(f"ignored {quoted(key)}, which is outside the rows")

    def _note(self, note: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes[note] = None

    def _is_wrapper(self, cursor: Cursor) -> bool:
        """The rows may come late. An object that is too long to be a row can only wrap them."""
        for size in (_FORESIGHT, MAX_LINE_BYTES + 1):
            start = cursor.ahead(size)
            if self.wraps_rows(start):
                return True
            if len(start) < size or _starts_with_a_value(start):
                return False
        return True

    def wraps_rows(self, start: str, depth: int = 1) -> bool:
        """Does the object that starts here hold rows, and no hand or deal of its own?"""
        if depth == 1 and self._is_in_columns(start):
            return True
        cursor, is_named, wraps = Cursor(text=start), False, False
        lists: dict[str, list[object]] = {}  # by key, the first items of those that hold hands
        with suppress(HazariError):  # `start` may break off anywhere.
            for key in map(plain_name, cursor.fields()):
                opening = cursor.peek()
                if opening == "[" and any(
                    map(self._holds_a_hand, first := _first_elements(cursor))
                ):
                    lists[key] = first
                    cursor.value()
                elif (
                    opening == "{"
                    and depth < _DEEPEST
                    and self.wraps_rows(cursor.ahead(len(start)), depth + 1)
                ):
                    wraps = True
                    cursor.value()
                elif self._holds_a_hand(cursor.value()[1]):
                    return False
                else:
                    is_named |= key in (*names.ID_NAMES, *names.NUMBER_NAMES)
        return all(self._are_rows(*named, is_named) for named in lists.items()) if lists else wraps

    @staticmethod
    def _is_in_columns(start: str) -> bool:
        """Is each value a column? Four hands by their seats' numbers are a deal instead."""
        cursor, keys, lengths = Cursor(text=start), [], set()
        with suppress(HazariError):
            for key in cursor.fields():
                if not _COLUMN.match(cursor.ahead(200)):
                    return False
                keys.append(plain_name(key))
                lengths.add(len(dict(cursor.value()[1])))  # type: ignore[call-overload]
        is_a_deal = lengths == {4} and not {"hands", "seats", "players"}.isdisjoint(keys)
        return bool(keys) and not is_a_deal

    def _are_rows(self, key: str, values: list[object], is_named: bool) -> bool:
        """Four hands are one deal, unless they are objects that stand for themselves."""
        if " / " in self._text_of(values[0]):  # Each is a deal.
            return len(values) > 1 or not is_named
        objects = [value for value in values if isinstance(value, Fields)]
        if not objects or key in names.DEAL_KEYS:
            return len(values) > 4
        if len(values) != 4:
            return len(values) > 4 or not is_named
        keys = {plain_name(name) for fields in objects for name, _ in fields}
        if is_named or names.SEAT in keys:
            return False
        are_anonymous = key != "hands" and keys.isdisjoint(names.PLAYER_NAMES)
        return are_anonymous or not keys.isdisjoint(names.ID_NAMES)

    def _text_of(self, value: object) -> str:
        try:
            return self._flattener.text(value)
        except RecursionError:
            return ""

    def _holds_a_hand(self, value: object) -> bool:
        return self._flattener.is_hand(self._text_of(value))


def _starts_with_a_value(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        DECODER.raw_decode(text)
        return True
    return False


def _first_elements(cursor: Cursor) -> list[object]:
    """The first values in the array that starts here. The cursor stays where it is."""
    values: list[object] = []
    with suppress(HazariError):
        values.extend(value for _, value in islice(Cursor(text=cursor.ahead()).elements(), 20))
    return values
