"""JSON lines that differ only in their values, read by where their quotes are.

Without escapes, such lines all have their values between the same quotes. Picking them out is
several times as quick as pyarrow.json, and a number keeps its spelling.
"""

import re
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.read import clean
from hazari._batch.read.chunks import Columns, Lines, pieces
from hazari._batch.read.layout import Layout
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array
from hazari._kernels.text.quotes import after_quotes

_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?"
_STRING = r'"[^"\\]*"'
_LIST = rf"\[ *{_STRING}(?: *, *{_STRING}){{{HAND_SIZE - 1}}} *\]"
# A value, after the punctuation and key that lead up to it.
_FIELD = re.compile(rf"( *[{{,] *{_STRING} *: *|\A *)({_LIST}|{_STRING}|{_NUMBER}|null|true|false)")
_PLAIN = r'[^"\\|\n]'
_LONGEST_MODEL = 2000  # characters


@dataclass(frozen=True)
class Shape:
    layout: Layout
    pattern: str  # of the lines that have this shape
    values: list[tuple[str, int]]  # by column: the model's value, and the quotes before it

    def entries(self, run: Lines) -> Columns:
        starts = run.bounds()[:-1]
        cells = {column: self._cells(run.data, starts, column) for column in self.layout.used}
        return clean.column_entries(self.layout, run.first_line, cells)

    def _cells(self, data: bytes, starts: Array, column: int) -> pa.Array:
        value, before = self.values[column]
        if strings := value.count('"') // 2:
            return pieces(*after_quotes(data, starts, before + 1, strings)).view(pa.string())
        after_key = pieces(*after_quotes(data, starts, before, 1))  # a number, and punctuation
        return pc.ascii_trim(after_key.view(pa.string()), " :,}")


def shape_of(model: str, layout: Layout) -> Shape | None:
    """The shape of a valid line, if it is a flat object, a string or a list of 13 cards."""
    if len(model) > _LONGEST_MODEL or not clean.suits_columns(layout):
        return None
    pattern, values, at = "", list[tuple[str, int]](), 0
    while field := _FIELD.match(model, at):
        lead, value = field.groups()
        is_word = value in ("null", "true", "false")
        if (is_word and len(values) in layout.used) or (value.startswith("[") and "|" in value):
            return None
        pattern += _literally(lead) + _alike(value, len(values) == layout.columns[0])
        values.append((value, model.count('"', 0, field.start(2))))
        at = field.end()
    if not values or model[at:].strip(" },") or '"' not in model:
        return None
    return Shape(layout, pattern + _literally(model[at:]), values)


def _alike(value: str, starts_the_cards: bool) -> str:
    """The pattern of values that lead to the same layout: as empty, and with a | or without."""
    if value.startswith("["):
        return f'"{_PLAIN}{{1,7}}"'.join(map(_literally, value.split('"')[::2]))
    if value in ('""', "null", "true", "false"):
        return "(?:true|false)" if value in ("true", "false") else value
    if not value.startswith('"'):
        return _NUMBER
    start = clean.STARTS_A_HAND if starts_the_cards else _PLAIN
    return f'"{start}{_PLAIN}*' + (r'\|[^"\\\n]*"' if "|" in value else '"')


def _literally(text: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in text.encode())
