"""CSV and its relatives. pyarrow parses them, once their lines are made into regular records."""

import csv
import re
from collections.abc import Generator, Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hazari._batch.cells import words
from hazari._batch.cells.cards import HALF_A_HAND, Fault, card_counts
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.numbering import with_card_names
from hazari._batch.cells.texts import Texts, bytes_and_offsets, matching, replaced, strings
from hazari._batch.source.grid import MOST_CELLS, Grid, counts_up
from hazari._batch.source.text import Passage, passage_of
from hazari._errors import HazariError
from hazari._game.card_text import NEARLY_A_HAND, cards_if_any, count_cards
from hazari._game.cards import GROUP_SIZES, HAND_SIZE
from hazari._game.deals import hands_in
from hazari._kernels.data import Array

_SEPARATORS = "\t;,|"  # The later ones are also found between cards.
DECLARED = re.compile(r'"?sep=([ -!#-~\t])"?[\s,;]*', re.IGNORECASE)
# LIN has hands between commas, but is no table: a deal lacks its last hand and starts from South.
_BRIDGE_RECORD = re.compile(r"(?:[a-z]{2}\|[^|]*\|)*?md\|[1-4]?S")
_MOST_LINES_IN_A_ROW = 100
_FEWEST_ROWS = 2000  # in a block, where so many fit in _MOST_BYTES: each column has a cost
_MOST_BYTES = 1 << 24


# CSV or plain text? The first lines are tried with each separator, and as they stand.


class _Trial(NamedTuple):
    separator: str
    columns: int  # that both a header and the rows under it have
    is_full: bool  # The header is as wide as those rows.
    names_cards: bool
    good_rows: int  # that are cut into cells, of which some are hands, groups or cards


def separator_of(lines: Sequence[str], hints: Hints) -> str | None:
    """None if the lines read as well as plain text."""
    if declared := DECLARED.fullmatch(lines[0]):
        return declared[1]
    if _BRIDGE_RECORD.match(lines[0]) and not hints.roles:
        return None
    present = [each for each in _SEPARATORS if any(each in line for line in lines)]
    trials = [_trial(lines, separator, hints) for separator in present or ","]
    headed = max(trials, key=lambda trial: (trial.columns, trial.good_rows))
    if headed.columns > 1 and (headed.names_cards or headed.is_full):
        return headed.separator
    as_text = sum(map(_is_readable, with_card_names(strings(lines), hints.numbering).to_pylist()))
    if headed.columns > 1 and not as_text:
        return headed.separator
    if any(trial.names_cards for trial in trials):  # It has one column.
        return ","
    best = max(trials, key=lambda trial: trial.good_rows)
    if best.good_rows > as_text or hints.roles.get("cards"):
        return best.separator if best.good_rows else ","
    return None


def _trial(lines: Sequence[str], separator: str, hints: Hints) -> _Trial:
    try:
        rows = [*csv.reader((f"{line}\n" for line in lines), delimiter=separator)]
    except csv.Error:  # A quoted cell is very long.
        rows = [line.split(separator) for line in lines]
    counts = card_counts(strings([cell for row in rows for cell in row]), hints.numbering)
    by_row = np.split(counts, np.cumsum([*map(len, rows)])[:-1])
    is_data = [
        cards.sum() >= HALF_A_HAND and not (cards.max() == 1 and words.names_cards(row))
        for row, cards in zip(rows, by_row, strict=True)
    ]
    is_data[0] &= not (len(rows) > 1 and counts_up(rows[0]))
    above = rows[: is_data.index(True)] if any(is_data) else rows[:1]
    data = [row for row, holds in zip(rows, is_data, strict=True) if holds] or rows[-1:]
    header, width = max(map(len, above), default=0), median_low(map(len, data))
    good_rows = sum(len(cards) > 1 and _are_whole(cards.tolist()) for cards in by_row)
    names_cards = any(map(words.names_cards, above))
    return _Trial(separator, min(header, width), header >= width, names_cards, good_rows)


def _are_whole(counts: list[int]) -> bool:
    has_groups = sorted(count for count in counts if count > 1) == list(GROUP_SIZES)
    return has_groups or max(counts) >= NEARLY_A_HAND or counts.count(1) >= NEARLY_A_HAND


def _is_readable(line: str) -> bool:
    """Is it cards and nothing else? A hand of the wrong size will do."""
    try:
        found = [cards_if_any(hand) for hand in hands_in(line)]
    except HazariError:
        return False
    return all(found) and sum(len(cards or ()) for cards in found) >= HAND_SIZE - 1


# From lines to cells.


def grids_of(passages: Iterator[Passage], separator: str) -> Iterator[Grid]:
    held: Passage | None = None  # lines that wait for more
    for passage in passages:
        if held:
            passage = passage_of(held.first_line, held.data + passage.data)
        is_few = len(passage.bounds) < _FEWEST_ROWS and len(passage.data) < _MOST_BYTES
        if is_few and passage.data.count(separator.encode()) > 100 * len(passage.bounds):
            held = passage
        else:
            held = yield from _grids_in(passage, separator, may_go_on=True)
    if held:
        yield from _grids_in(held, separator, may_go_on=False)


def _grids_in(
    passage: Passage, separator: str, may_go_on: bool
) -> Generator[Grid, None, Passage | None]:
    """Returns the last lines, if a quoted cell that starts in them may end in the next ones."""
    lines, records = passage.numbers, passage.texts
    if b'"' not in passage.data:
        yield from _parsed(lines, records, _widths(records, separator), separator, {})
        return None
    quoted = rf'(^|\x{ord(separator):02x}) *("(?:[^"]|"")*")'
    if b' "' in passage.data:  # pyarrow sees no quote after a space.
        records = pc.replace_substring_regex(records, quoted, r"\1\2")
    bare = pc.replace_substring_regex(records, quoted, r"\1")
    is_open = matching(bare, rf'(?:^|\x{ord(separator):02x}) *"')
    widths, rest = _widths(bare, separator), None
    errors: dict[int, Fault] = {}
    if is_open.any():
        joiner = _Joiner(records.to_pylist(), separator, widths, is_open)
        stop = joiner.join(may_go_on)
        if stop < len(lines):
            rest = passage_of(int(lines[stop]), passage.data[passage.bounds[stop] :])
        starts = np.flatnonzero(joiner.is_a_start[:stop])
        records = strings(joiner.records).take(starts)
        lines, widths = lines[starts], widths[starts]
        errors = {
            int(np.searchsorted(starts, row)): fault for row, fault in joiner.unclosed.items()
        }
    yield from _parsed(lines, records, widths, separator, errors)
    return rest


def _widths(records: Texts, separator: str) -> Array:
    data, offsets = bytes_and_offsets(records)
    return np.diff(np.searchsorted(np.flatnonzero(data == ord(separator)), offsets)) + 1


class _Joiner:
    """Joins the lines of quoted cells. If a quote is never closed, only its own line is bad."""

    def __init__(self, lines: list[str], separator: str, widths: Array, is_open: Array) -> None:
        self.records, self.is_a_start = lines, np.ones(len(lines), bool)
        self.unclosed: dict[int, Fault] = {}
        self._separator, self._widths, self._is_open = separator, widths, is_open
        gap = re.escape(separator)
        # A stray quote may meet the opening quote of a later cell, but no separator follows that.
        self._cell = re.compile(rf'(?: *("(?:[^"]|"")*+") *|(?! *")([^{gap}\n]*+))(?:{gap}|\n\Z)')

    def join(self, may_go_on: bool) -> int:
        """Returns how many lines were settled."""
        for first in np.flatnonzero(self._is_open).tolist():
            if not self.is_a_start[first]:
                continue
            last = min(first + _MOST_LINES_IN_A_ROW, len(self.records))
            joined = (self._cells(first, stop) for stop in range(first + 2, last + 1))
            cells = next(filter(None, joined), None)
            if cells is None and may_go_on and last - first < _MOST_LINES_IN_A_ROW:
                return first
            if cells is None or self._swallows_a_row(cells):
                cells, self.unclosed[first] = (
                    [""],
                    Fault(self.records[first], "a quote is not closed"),
                )
            record = self._separator.join(cells) + "\n"
            self.is_a_start[first + 1 : first + record.count("\n")] = False
            self.records[first], self._widths[first] = record, len(cells)
        return len(self.records)

    def _cells(self, first: int, stop: int) -> list[str] | None:
        """The cells, quotes and all, if these lines are one whole record."""
        if '"' not in self.records[stop - 1]:
            return None
        text, at, cells = "".join(self.records[first:stop]), 0, []
        while at < len(text) and (cell := self._cell.match(text, at)):
            cells.append(cell[1] or cell[2])
            at = cell.end()
        return cells if at == len(text) else None

    def _swallows_a_row(self, cells: list[str]) -> bool:
        """Is a line inside a cell really a row, which a stray quote ran over?"""
        inside = (line.split(self._separator) for cell in cells for line in cell.split("\n")[1:])
        return any(
            1 < len(parts) <= len(cells) + 1 and max(map(count_cards, parts)) >= NEARLY_A_HAND
            for parts in inside
        )


def _parsed(
    lines: Array, records: Texts, widths: Array, separator: str, errors: dict[int, Fault]
) -> Iterator[Grid]:
    if not len(lines):
        return
    width = int(widths.max())
    if len(lines) * width > MOST_CELLS + widths.sum():  # A few very wide rows must not pad all.
        half = len(lines) // 2
        for part, shift in ((slice(half), 0), (slice(half, None), half)):
            own = {row - shift: errors[row] for row in errors if (row >= half) == bool(shift)}
            yield from _parsed(lines[part], records[part], widths[part], separator, own)
        return
    is_short = widths < width
    gaps = pc.binary_repeat(separator, pa.array(width - widths[is_short]))
    ended = pc.utf8_slice_codeunits(records.filter(is_short), 0, -1)
    records = replaced(records, is_short, pc.binary_join_element_wise(ended, gaps, "\n", ""))
    data, offsets = bytes_and_offsets(records)
    names = [*map(str, range(width))]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(data[offsets[0] :])),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    yield Grid(lines, [column.chunk(0) for column in table.columns], widths, errors)
