"""Lines as rows of cells, which survive a stray quote."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from hazari._batch.read.chunks import Entry, Lines
from hazari._batch.read.decoding import numbered_lines
from hazari._batch.read.plan import Row
from hazari._game.card_text import count_cards
from hazari._game.loose import NEARLY_A_HAND

Line = tuple[int, str]

_MOST_LINES_IN_A_ROW = 100
_MOST_QUOTED_CHARACTERS = 131_072


class Dialect(NamedTuple):
    separator: str
    width: int  # of the widest of the first rows

    @classmethod
    def of(cls, sample: Sequence[Line], separator: str) -> "Dialect":
        whole = takewhile(lambda line: line[1].count('"') % 2 == 0, sample)
        outside_quotes = ("".join(text.split('"')[::2]) for _, text in whole)
        return cls(
            separator, 1 + max((text.count(separator) for text in outside_quotes), default=0)
        )


def split_rows(lines: Iterable[Line | Lines], dialect: Dialect) -> Iterator[Row | Entry | Lines]:
    """A quoted cell may span lines. If its quote is never closed, only its own line is bad.

    A run of `Lines` passes through whole, unless such a cell may reach into it.
    """
    source, ahead, separator = iter(lines), deque[Line](), dialect.separator
    while line := ahead.popleft() if ahead else next(source, None):
        if isinstance(line, Lines):
            yield line
            continue
        number, text = line
        if '"' not in text:
            yield number, text.split(separator)
            continue
        cells, used = _quoted_row([text], separator)
        if cells is None:
            cells, used = _quoted_row([text, *_next_lines(source, ahead)], separator)
        if cells is None or (used > 1 and _swallows_a_row(cells, dialect)):
            yield Entry(number, None, text, error="a quote is not closed, or a cell is too long")
            continue
        for _ in range(used - 1):
            ahead.popleft()
        yield number, cells


def _next_lines(source: Iterator[Line | Lines], ahead: deque[Line]) -> list[str]:
    """All that the row in hand may go on to. They stay in `ahead`."""
    while len(ahead) < _MOST_LINES_IN_A_ROW - 1 and (more := next(source, None)):
        ahead.extend(numbered_lines([more]) if isinstance(more, Lines) else [more])
    return [text for _, text in islice(ahead, _MOST_LINES_IN_A_ROW - 1)]


def _quoted_row(lines: list[str], separator: str) -> tuple[list[str] | None, int]:
    """The first row's cells, or None if it does not end within the lines; and the lines it took.

    Padding after a closing quote is forgiven on one line. Over several it means that a stray quote
    has met the opening quote of a later cell.
    """
    reader = csv.reader(
        (f"{line}\n" for line in (*lines, "")),
        delimiter=separator,
        skipinitialspace=True,
        strict=len(lines) > 1,
    )
    try:
        cells = next(reader)
    except csv.Error:
        return None, 0
    # The module has the same limit, but any code in the process may have raised it.
    fits = reader.line_num <= len(lines) and max(map(len, cells)) <= _MOST_QUOTED_CHARACTERS
    return (cells if fits else None), reader.line_num


def _swallows_a_row(cells: list[str], dialect: Dialect) -> bool:
    """Is a line inside a cell really a row, which a stray quote ran over?

    Cards with the separator between them are no row of a table that has fewer columns.
    """
    separator, width = dialect.separator, max(dialect.width, len(cells))
    inside = (line for cell in cells for line in cell.split("\n")[1:] if separator in line)
    return any(
        max(map(count_cards, [" ".join(parts)] if len(parts) <= width else parts)) >= NEARLY_A_HAND
        for parts in (line.split(separator) for line in inside)
    )
