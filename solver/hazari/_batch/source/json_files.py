"""JSON Lines, and telling it from a JSON document. Each item is a row."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.arrow_text import pieces
from hazari._batch.source.cells import Block, CellTable, Note, Row
from hazari._batch.source.json_document import (
    DECODER,
    NOT_SPACE,
    JsonDocument,
    RowFinder,
    is_json,
    row_of,
    too_deep,
)
from hazari._batch.source.nested import Flattener
from hazari._batch.source.text import (
    NumberedLine,
    Passage,
    by_regularity,
    decoded,
    passages,
    sampled,
)
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array
from hazari._kernels.text.quotes import after_quotes

_HEADING = re.compile(rb"(?:\s*//[^\n]*\n)++(?=\s*[\[{])")
# A flat list of cards is one pasted hand. An array of hands has longer things in it.
_ARRAY = re.compile(r'\[\s*(?:\[(?!\x27)|\{|"[^"]{12}|null|\]|$)|\[\s*\n')


def without_heading(head: bytes) -> bytes:
    """Replace any // comments above JSON by empty lines."""
    heading = _HEADING.match(head)
    return b"\n" * heading[0].count(b"\n") + head[heading.end() :] if heading else head


def json_table(
    start: str, extension: str, text: Iterator[bytes], flattener: Flattener, note: Note
) -> CellTable | None:
    """None unless the start of the text, or failing that its file's extension, says JSON."""
    first, *later = start.split("\n", 4)
    if start.startswith("{") and ":" in start:
        # A broken first line must not hide that the lines after it are JSON.
        by_line = first.strip() != "{" and any(map(is_json, [first.rstrip(", "), *later]))
        by_line = by_line and not RowFinder(flattener).wraps_rows(start)
    elif _ARRAY.match(start):
        by_line = bool(later) and is_json(first)
    elif extension in (".jsonl", ".ndjson", ".json"):
        by_line = True
    else:
        return None
    return _JsonLines(text, flattener) if by_line else JsonDocument(text, flattener, note)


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

    def __init__(self, text: Iterator[bytes], flattener: Flattener) -> None:
        self._flattener = flattener
        self._first_lines, self._passages = sampled(passages(text))

    def sample(self) -> list[Row]:
        return [*_rows_in(self._first_lines, self._flattener)]

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        """A passage's first line is read alone, and is the model for its runs."""
        for passage in self._passages:
            first, _, rest = passage.data.partition(b"\n")
            models = [*_rows_in([(passage.first_line, decoded(first))], self._flattener)]
            yield Block(models)
            others = Passage(passage.first_line + 1, rest)
            shape = _shape_of(decoded(first), models[0]) if models and rest else None
            if shape is None:
                yield Block(_rows_in(others.lines(), self._flattener))
                continue
            for part, is_run in by_regularity(others, shape.pattern):
                if is_run:
                    yield Block(run=_JsonRun(part, shape, self._flattener))
                else:
                    yield Block(_rows_in(part.lines(), self._flattener))


def _rows_in(lines: Iterable[NumberedLine], flattener: Flattener) -> Iterator[Row]:
    for line, text in lines:
        if not NOT_SPACE.search(text):
            continue
        try:
            yield row_of(line, DECODER.decode(text.strip("\ufeff, \t")), flattener)
        except json.JSONDecodeError as error:
            yield Row(line, [text], error=f"not JSON: {error.msg} at column {error.colno}")
        except RecursionError:
            raise too_deep(line) from None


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
    flattener: Flattener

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
        return _rows_in(
            self.passage.part(self.passage.bounds(), start, stop).lines(), self.flattener
        )

    def _texts(self, starts: Array, value: str, quotes_before: int) -> pa.Array:
        data = self.passage.data
        if strings := value.count('"') // 2:
            return pieces(*after_quotes(data, starts, quotes_before + 1, strings)).view(pa.string())
        if value == "null":
            return pa.repeat("", len(starts))
        after_key = pieces(*after_quotes(data, starts, quotes_before, 1)).view(pa.string())
        # A number stays as it is, and true is spelt as `scalar_text` spells it.
        return pc.ascii_capitalize(pc.ascii_trim(after_key, " :,}"))
