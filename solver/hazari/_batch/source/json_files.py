"""JSON Lines and JSON documents. Each item is a row, and an object's keys name its cells."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.arrow_text import pieces
from hazari._batch.names import DEAL_KEYS, ID_NAMES, NUMBER_NAMES, PLAYER_NAMES, SEAT, plain_name
from hazari._batch.source.cells import Block, CellTable, Note, Row
from hazari._batch.source.nested import MAX_NESTING, Fields, cell_text, is_hand, keys_and_cells
from hazari._batch.source.text import (
    MAX_LINE_BYTES,
    Passage,
    as_windows_1252,
    by_regularity,
    decoded,
    passages,
)
from hazari._errors import HazariError, quoted
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array
from hazari._kernels.text.quotes import after_quotes

Located = tuple[int, object]  # a value, after the line that it starts on

# Numbers stay text, so that an id keeps its spelling.
_DECODER = json.JSONDecoder(
    object_pairs_hook=Fields, parse_int=str, parse_float=str, parse_constant=str, strict=False
)
_NOT_SPACE = re.compile(r"[^\s\x1a]")
_HEADING = re.compile(rb"(?:\s*//[^\n]*\n)++(?=\s*[\[{])")
# A flat list of cards is one pasted hand. An array of hands has longer things in it.
_ARRAY = re.compile(r'\[\s*(?:\[(?!\x27)|\{|"[^"]{12}|null|\]|$)|\[\s*\n')


def without_heading(head: bytes) -> bytes:
    """Replace any // comments above JSON by empty lines."""
    heading = _HEADING.match(head)
    return b"\n" * heading[0].count(b"\n") + head[heading.end() :] if heading else head


def json_table(start: str, extension: str, text: Iterator[bytes], note: Note) -> CellTable | None:
    """None unless the start of the text, or failing that its file's extension, says JSON."""
    first, *later = start.split("\n", 4)
    if start.startswith("{") and ":" in start:
        # A broken first line must not hide that the lines after it are JSON.
        by_line = first.strip() != "{" and any(map(_is_json, [first.rstrip(", "), *later]))
        by_line = by_line and not _wraps_rows(start)
    elif _ARRAY.match(start):
        by_line = bool(later) and _is_json(first)
    elif extension in (".jsonl", ".ndjson", ".json"):
        by_line = True
    else:
        return None
    return _JsonLines(text) if by_line else _JsonDocument(text, note)


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        _DECODER.decode(text)
        return True
    return False


def _row_of(line: int, value: object) -> Row:
    try:
        if not isinstance(value, Fields):
            return Row(line, [cell_text(value)])
        keys, cells = keys_and_cells(value)
    except RecursionError:
        raise _too_deep(line) from None
    return Row(line, cells, keys)


def _too_deep(line: int) -> HazariError:
    return HazariError(f"the JSON at line {line} is nested more than {MAX_NESTING} deep")


# JSON Lines.

_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"
_STRING = r'"[^"\\]*"'
_CARDS = rf"\[ *{_STRING}(?: *, *{_STRING}){{{HAND_SIZE - 1}}} *\]"
# This matches a value, and before it the punctuation and key that lead up to it.
_FIELD = re.compile(
    rf"( *[{{,] *{_STRING} *: *|\A *)({_CARDS}|{_STRING}|{_NUMBER}|null|true|false)"
)
_PLAIN = r'[^"\\|\n]'
_LONGEST_MODEL = 2000  # characters


class _JsonLines(CellTable):
    named_by = "keys"

    def __init__(self, text: Iterator[bytes]) -> None:
        self._text = text

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        """A passage's first line is read alone, and is the model for its runs."""
        for passage in passages(self._text):
            first, _, rest = passage.data.partition(b"\n")
            models = [*_rows_in(Passage(passage.first_line, first + b"\n"))]
            yield Block(models)
            others = Passage(passage.first_line + 1, rest)
            shape = _shape_of(decoded(first), models[0]) if models and rest else None
            if shape is None:
                yield Block(_rows_in(others))
                continue
            for part, is_run in by_regularity(others, shape.pattern):
                yield Block(run=_JsonRun(part, shape)) if is_run else Block(_rows_in(part))


def _rows_in(passage: Passage) -> Iterator[Row]:
    for line, text in passage.lines():
        if not _NOT_SPACE.search(text):
            continue
        try:
            yield _row_of(line, _DECODER.decode(text.strip("\ufeff, \t")))
        except json.JSONDecodeError as error:
            yield Row(line, [text], error=f"not JSON: {error.msg} at column {error.colno}")
        except RecursionError:
            raise _too_deep(line) from None


@dataclass(frozen=True)
class _Shape:
    """What lines share if they differ only in their values."""

    model: Row
    pattern: str
    values: list[tuple[str, int]]  # by column: the model's value, and how many quotes precede it


def _shape_of(line: str, model: Row) -> _Shape | None:
    """None unless the line is a flat object, a string or a list of 13 cards."""
    if model.error or len(line) > _LONGEST_MODEL:
        return None
    pattern, values, at = "", list[tuple[str, int]](), 0
    while field := _FIELD.match(line, at):
        lead_in, value = field.groups()
        if value.startswith("[") and "|" in value:
            return None
        pattern += _literally(lead_in) + _pattern_like(value)
        values.append((value, line.count('"', 0, field.start(2))))
        at = field.end()
    if not values or line[at:].strip(" },") or '"' not in line:
        return None
    return _Shape(model, pattern + _literally(line[at:]), values)


def _pattern_like(value: str) -> str:
    """Such values lead to the same layout: they are empty if it is, and have a | if it has."""
    if value.startswith("["):
        return f'"{_PLAIN}{{1,7}}"'.join(map(_literally, value.split('"')[::2]))
    if value in ('""', "null"):
        return value
    if value in ("true", "false"):
        return "(?:true|false)"
    if not value.startswith('"'):
        return _NUMBER
    return rf'"{_PLAIN}+\|[^"\\\n]*"' if "|" in value else f'"{_PLAIN}+"'


def _literally(text: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in text.encode())


@dataclass(frozen=True)
class _JsonRun:
    """Lines of one shape have no escapes, so a value is found by counting quotes.

    Unlike with pyarrow's reader, a number then keeps its spelling.
    """

    passage: Passage
    shape: _Shape

    @property
    def first_line(self) -> int:
        return self.passage.first_line

    @property
    def model(self) -> Row:
        return self.shape.model

    def __len__(self) -> int:
        return self.passage.count_lines()

    def columns(self, wanted: Sequence[int]) -> dict[int, pa.Array]:
        starts = self.passage.bounds()[:-1]
        return {column: self._texts(starts, *self.shape.values[column]) for column in wanted}

    def rows(self, start: int, stop: int) -> Iterator[Row]:
        return _rows_in(self.passage.part(self.passage.bounds(), start, stop))

    def _texts(self, starts: Array, value: str, quotes_before: int) -> pa.Array:
        data = self.passage.data
        if strings := value.count('"') // 2:
            return pieces(*after_quotes(data, starts, quotes_before + 1, strings)).view(pa.string())
        if value == "null":
            return pa.repeat("", len(starts))
        after_key = pieces(*after_quotes(data, starts, quotes_before, 1)).view(pa.string())
        # A number stays as it is, and true is spelt as `cell_text` spells it.
        return pc.ascii_capitalize(pc.ascii_trim(after_key, " :,}"))


# Documents. Their rows are in an array, follow one another, or are wrapped in an object.

_FORESIGHT = 1 << 16  # characters
_DEEPEST = 4  # objects around the rows
_MOST_NOTES = 10
# This is one hand, and not an array of them: short strings, or small objects with a suit.
_LIST_OF_CARDS = re.compile(
    r'\[(?:\s*"[^"]{2,4}"\s*,){3}|\[(?:\s*"(?i:\w+[ _]of[ _]\w+)"\s*,){3}'
    r'|\[\s*\{(?![^{}]*"(?:hand|cards)")(?=[^{}]*"(?i:suit)")[^{}\[]{10,200}\}'
)


class _Cursor:
    """A window on a long JSON text that knows its line."""

    def __init__(self, blocks: Iterable[bytes] = (), text: str = "") -> None:
        self._pieces = map(as_windows_1252, codecs.iterdecode(blocks, "utf-8", "surrogateescape"))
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

    def value(self) -> Located:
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


class _JsonDocument(CellTable):
    named_by = "keys"

    def __init__(self, text: Iterator[bytes], note: Note) -> None:
        self._text, self._note = text, note

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        notes: dict[str, None] = {}
        yield Block(_row_of(*item) for item in _items(_Cursor(self._text), notes))
        for note in notes:
            self._note(note)


def _items(cursor: _Cursor, notes: dict[str, None]) -> Iterator[Located]:
    may_wrap = True
    while start := cursor.peek():
        # Objects one after another are alike, so if the first wraps no rows then none is asked.
        if start == "{" and (may_wrap := may_wrap and _wraps_rows(cursor.ahead())):
            yield from _wrapped(cursor, notes, 1)
        elif start == "[" and not _LIST_OF_CARDS.match(cursor.ahead()):
            yield from cursor.elements()
        else:
            yield cursor.value()


def _wrapped(cursor: _Cursor, notes: dict[str, None], depth: int) -> Iterator[Located]:
    for key in cursor.fields():
        remark = None
        if cursor.peek() == "{" and depth < _DEEPEST and _wraps_rows(cursor.ahead()):
            yield from _wrapped(cursor, notes, depth + 1)
        elif cursor.peek() == "[" and not _LIST_OF_CARDS.match(cursor.ahead()):
            if any(map(_holds_a_hand, _first_elements(cursor))):
                remark = f"read the rows under {quoted(key)}"
                yield from cursor.elements()
            elif sum(_holds_a_hand(value) for _, value in cursor.elements()):
                remark = f"ignored the cards under {quoted(key)}"
        elif _holds_a_hand(cursor.value()[1]):
            remark = f"ignored the cards under {quoted(key)}"
        if remark and len(notes) < _MOST_NOTES:
            notes[remark] = None


def _wraps_rows(start: str, depth: int = 1) -> bool:
    """Does the object that starts here hold a list of rows, and no hand or deal of its own?"""
    cursor, is_named, wraps = _Cursor(text=start), False, False
    lists: dict[str, list[object]] = {}  # by key, the first items of those that hold hands
    with suppress(HazariError):  # `start` may break off anywhere.
        for key in map(plain_name, cursor.fields()):
            if cursor.peek() == "[" and any(map(_holds_a_hand, first := _first_elements(cursor))):
                lists[key] = first
                cursor.value()
            elif (
                cursor.peek() == "{" and depth < _DEEPEST and _wraps_rows(cursor.ahead(), depth + 1)
            ):
                wraps = True
                cursor.value()
            elif _holds_a_hand(cursor.value()[1]):
                return False
            else:
                is_named |= key in (*ID_NAMES, *NUMBER_NAMES)
    return all(_are_rows(*named, is_named) for named in lists.items()) if lists else wraps


def _first_elements(cursor: _Cursor) -> list[object]:
    """The first values in the array that starts here. The cursor stays where it is."""
    values: list[object] = []
    with suppress(HazariError):
        values.extend(value for _, value in islice(_Cursor(text=cursor.ahead()).elements(), 20))
    return values


def _are_rows(key: str, values: list[object], is_named: bool) -> bool:
    """Four hands are one deal, unless they are objects that stand for themselves."""
    if " / " in _text_of(values[0]):  # Each is a deal.
        return len(values) > 1 or not is_named
    objects = [value for value in values if isinstance(value, Fields)]
    if not objects or key in DEAL_KEYS:
        return len(values) > 4
    if len(values) != 4:
        return len(values) > 4 or not is_named
    names = {plain_name(name) for fields in objects for name, _ in fields}
    if is_named or SEAT in names:
        return False
    return not names.isdisjoint(ID_NAMES) or (key != "hands" and names.isdisjoint(PLAYER_NAMES))


def _text_of(value: object) -> str:
    try:
        return cell_text(value)
    except RecursionError:
        return ""


def _holds_a_hand(value: object) -> bool:
    return is_hand(_text_of(value))
