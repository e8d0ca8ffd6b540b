"""CSV and its relatives, as rows of cells that survive a stray quote."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import pyarrow as pa
import pyarrow.csv

from hazari._batch.source.cells import Block, CellTable, Row
from hazari._batch.source.text import NumberedLine, Passage, by_regularity
from hazari._game.card_text import NEARLY_A_HAND, count_cards

_SEPARATORS = "\t,;|"
_DECLARED = re.compile(r'"?sep=([^"])"?[\s,;]*', re.IGNORECASE)
_MOST_LINES_IN_A_ROW = 100
_MOST_QUOTED_CHARACTERS = 131_072
_MOST_REGULAR_COLUMNS = 200  # The pattern of a regular line grows with them.

Stretches = Iterator[tuple[Passage, bool]]  # as `by_regularity` gives them


class DelimitedTable(CellTable):
    """A text as it reads with one separator."""

    may_be_guarded = is_typed = True

    def __init__(
        self,
        sample: Sequence[NumberedLine],
        text: Iterator[Passage],
        separator: str,
        declared_on: int,
    ) -> None:
        self.separator = separator
        self.declared_on = declared_on  # the line that says "sep=", or 0
        self._text, self._widest = text, _most_cells(sample, separator)
        self._sample = [row for row in self._split(deque(sample), iter(())) if not row.error]

    def sample(self) -> list[Row]:
        return self._sample

    def blocks(self, used: Sequence[int]) -> Iterator[Block]:
        width = Counter(len(row.cells) for row in self._sample).most_common(1)[0][0]
        stretches = self._stretches(width)
        for passage, is_run in stretches:
            if is_run:
                yield Block(run=_DelimitedRun(passage, self.separator, width))
            else:
                yield Block(self._split(deque(passage.lines()), stretches))

    def _stretches(self, width: int) -> Stretches:
        for passage in self._text:
            if self.separator in _SEPARATORS and width <= _MOST_REGULAR_COLUMNS:
                yield from by_regularity(passage, _regular_line(self.separator, width))
            else:
                yield passage, False

    def _split(self, lines: deque[NumberedLine], later: Stretches) -> Iterator[Row]:
        """A quoted cell may span lines. If its quote is never closed, only its own line is bad."""
        while lines:
            number, text = lines.popleft()
            cells, taken = _cells_of(text, self.separator), 1
            if cells is None:
                cells, taken = _first_row([text, *_look_ahead(lines, later)], self.separator)
            if cells is None or (taken > 1 and self._swallows_a_row(cells)):
                yield Row(number, [text], error="a quote is not closed, or a cell is too long")
                continue
            for _ in range(taken - 1):
                lines.popleft()
            yield Row(number, cells)

    def _swallows_a_row(self, cells: list[str]) -> bool:
        """Is a line inside a cell really a row, which a stray quote ran over?

        Cards with the separator between them are no row of a table that has fewer columns.
        """
        separator, width = self.separator, max(self._widest, len(cells))
        inside = (line for cell in cells for line in cell.split("\n")[1:] if separator in line)
        for parts in (line.split(separator) for line in inside):
            texts = [" ".join(parts)] if len(parts) <= width else parts
            if max(map(count_cards, texts)) >= NEARLY_A_HAND:
                return True
        return False


def delimited_tables(sample: list[NumberedLine], text: Iterator[Passage]) -> list[DelimitedTable]:
    """A table for each separator that the text may have. Only one of them can be read."""
    line, first = sample[0]
    if declared := _DECLARED.fullmatch(first):
        return [DelimitedTable(sample[1:], text, declared[1], line)]
    return [DelimitedTable(sample, text, separator, 0) for separator in _SEPARATORS]


def _most_cells(sample: Sequence[NumberedLine], separator: str) -> int:
    """The most cells in any line, up to the first that leaves a quote open."""
    whole = takewhile(lambda line: line[1].count('"') % 2 == 0, sample)
    outside_quotes = ("".join(text.split('"')[::2]) for _, text in whole)
    return 1 + max((text.count(separator) for text in outside_quotes), default=0)


def _cells_of(line: str, separator: str) -> list[str] | None:
    """Split a line into cells. None if the row does not end with the line."""
    return _first_row([line], separator)[0] if '"' in line else line.split(separator)


def _look_ahead(lines: deque[NumberedLine], later: Stretches) -> list[str]:
    """The lines that the row in hand may go on to. They are added to `lines`, and stay there."""
    while len(lines) < _MOST_LINES_IN_A_ROW - 1 and (stretch := next(later, None)):
        lines.extend(stretch[0].lines())
    return [text for _, text in islice(lines, _MOST_LINES_IN_A_ROW - 1)]


def _first_row(lines: list[str], separator: str) -> tuple[list[str] | None, int]:
    """The first row's cells, or None if it does not end in these lines; and the lines it took.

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


def _regular_line(separator: str, width: int) -> str:
    """The pattern of lines that every CSV reader splits alike, into so many cells."""
    gap = f"\\x{ord(separator):02x}"
    rest = f'[^"{gap}\\n]*'
    # Arrow would drop a byte-order mark, and only a line with quotes loses its cells' padding.
    without_quotes = f'(?:[^"{gap}\\n\\xef]{rest})?'
    beside_quotes = f'(?:[^" {gap}\\n\\xef]{rest}|"(?:[^"\\n]|"")*")?'
    return f"(?:{gap.join([without_quotes] * width)}|{gap.join([beside_quotes] * width)})"


@dataclass(frozen=True)
class _DelimitedRun:
    passage: Passage
    separator: str
    width: int

    @property
    def first_line(self) -> int:
        return self.passage.first_line

    @property
    def model(self) -> Row:
        return Row(self.first_line, [""] * self.width)

    def __len__(self) -> int:
        return self.passage.count_lines()

    def columns(self, wanted: Sequence[int]) -> dict[int, pa.Array]:
        data, names = self.passage.data, [*map(str, range(self.width))]
        kinds = {str(column): pa.string() for column in wanted}
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(data) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator),
            pyarrow.csv.ConvertOptions(
                column_types=kinds, include_columns=[*kinds], check_utf8=False
            ),
        )
        return {column: table[str(column)].combine_chunks() for column in wanted}

    def rows(self, start: int, stop: int) -> Iterator[Row]:
        for number, text in self.passage.part(self.passage.bounds(), start, stop).lines():
            yield Row(number, _cells_of(text, self.separator) or ())
