"""Finding the tables in a grid of cells, as CSV and a workbook's sheets are: by their headers.

Only rows without cards can be headers or titles, so Python looks at no others.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import HALF_A_HAND, Fault, counts_by_column
from hazari._batch.cells.texts import Texts, as_flags, blanks, matching, replaced
from hazari._batch.cells.words import plain_name
from hazari._batch.source.table import UNSAVED, Column, Rows, Table, Tables, in_sheet, moved_to
from hazari._errors import HazariError, quoted
from hazari._game.card_text import NEARLY_A_HAND
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array

MOST_CELLS = 1 << 22  # that a grid adds, to fill out its short rows
_MOST_TITLES = 100  # rows without cards in which a header is looked for
_SOMETHING = r"""[^\s\p{Z}\p{Cf}\x1a,;|'"]"""
_A_NUMBER = r"^\s*[-+]?[0-9][-0-9.,:/ TZ+]*$"  # or a date or a time
_BEYOND = Fault("", "there are cards beyond the last column")

Cells = Sequence[str]


class Grid(NamedTuple):
    lines: Array
    columns: list[Texts]
    widths: Array  # how many cells each row had, before it was filled out
    errors: dict[int, Fault]  # by row

    def at(self, rows: Array) -> "Grid":
        if len(rows) == len(self.lines):
            return self
        columns = [cells.take(rows) for cells in self.columns]
        return Grid(self.lines[rows], columns, self.widths[rows], moved_to(rows, self.errors))

    def above(self, other: "Grid") -> "Grid":
        width, count = max(len(self.columns), len(other.columns)), len(self.lines)
        padded = (
            [*grid.columns, *[blanks(len(grid.lines))] * (width - len(grid.columns))]
            for grid in (self, other)
        )
        return Grid(
            np.append(self.lines, other.lines),
            [*map(pa.concat_arrays, zip(*padded, strict=True))],
            np.append(self.widths, other.widths),
            self.errors | {count + row: error for row, error in other.errors.items()},
        )

    def cells_at(self, rows: Array) -> list[Cells]:
        by_row = zip(*(cells.take(rows).to_pylist() for cells in self.columns), strict=True)
        return [cells[:width] for cells, width in zip(by_row, self.widths[rows], strict=True)]

    def count_matches(self, rows: Array, pattern: str) -> Array:
        """How many cells of each of some rows match a pattern."""
        cells = pa.concat_arrays([cells.take(rows) for cells in self.columns])
        return np.asarray(matching(cells, pattern).reshape(len(self.columns), -1).sum(axis=0))


def counts_up(cells: Cells) -> bool:
    """pandas heads columns without names 0, 1, 2 and so on, after an empty cell for its index."""
    numbers = list(cells[1:] if not cells[0] else cells)
    return len(numbers) > 1 and numbers == [*map(str, range(len(numbers)))]


def _filled(cells: Cells) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _day_in(titles: Iterable[str]) -> str:
    return next((day[0] for title in titles if (day := words.LIKE_A_DAY.search(title[:200]))), "")


class _Counted(NamedTuple):
    grid: Grid
    cards: Array  # by (column, row)
    has_cards: Array

    def at(self, rows: Array) -> "_Counted":
        if len(rows) == len(self.has_cards):
            return self
        return _Counted(self.grid.at(rows), self.cards[:, rows], self.has_cards[rows])


def read_grids(
    grids: Iterable[Grid], tables: Tables, title: str = "", is_csv: bool = False
) -> None:
    sections = _Sections(tables, title, is_csv)
    for counted in _in_whole_gaps(grids, tables):
        sections.take(counted)


def _in_whole_gaps(grids: Iterable[Grid], tables: Tables) -> Iterator[_Counted]:
    """Grids without their empty rows. None ends in the rows that stand between two tables."""
    held: _Counted | None = None
    for grid in grids:
        counted = _counted(held.grid.above(grid) if held else grid, tables)
        count, with_cards = len(counted.has_cards), np.flatnonzero(counted.has_cards)
        stop = with_cards[-1] + 1 if len(with_cards) else 0
        stop = stop if count - stop <= _MOST_TITLES else count
        held = counted.at(np.arange(stop, count)) if stop < count else None
        if stop:
            yield counted.at(np.arange(stop))
    if held:
        yield held


def _counted(grid: Grid, tables: Tables) -> _Counted:
    cards = counts_by_column(grid.columns, tables.hints.numbering)
    totals = cards.sum(axis=0)
    has_cards = totals >= HALF_A_HAND
    few = np.flatnonzero(has_cards & (totals < HAND_SIZE))
    few = few[cards[:, few].max(axis=0) == 1]  # The headings c2 to c10 would pass for clubs.
    has_cards[few] = [not words.names_cards(cells) for cells in grid.cells_at(few)]
    is_kept, others = has_cards.copy(), np.flatnonzero(~has_cards)
    if len(others):
        is_a_comment = (grid.widths[others] == 1) & matching(grid.columns[0].take(others), r"^\s*#")
        is_kept[others] = (grid.count_matches(others, _SOMETHING) > 0) & ~is_a_comment
        is_kept[[*grid.errors]] = True
    return _Counted(grid, cards, has_cards).at(np.flatnonzero(is_kept))


class _Sections:
    """Follows a grid from header to header, and gives each its table."""

    def __init__(self, tables: Tables, title: str, is_csv: bool) -> None:
        self._tables, self._title, self._is_csv = tables, title, is_csv
        self._table: Table | None = None
        self._header: Cells = ()
        self._day = _day_in([title])

    def _note(self, note: str) -> None:
        self._tables.note(in_sheet(self._title) + note)

    def take(self, counted: _Counted) -> None:
        start = self._take_first_header(counted) if self._table is None else 0
        grid, rows = counted.grid, np.flatnonzero(~counted.has_cards[start:]) + start
        rows = rows[self._may_be_headings(grid, rows)] if len(rows) else rows
        titles: list[int] = []  # These are bad rows, unless a header comes next.
        for row, cells in zip(rows.tolist(), grid.cells_at(rows), strict=True):
            titles = titles if titles and titles[-1] == row - 1 else []
            if row in grid.errors:
                continue
            top = titles[0] if titles else row
            if len(_filled(cells)) == 1 < len(self._header) and UNSAVED not in cells:
                if day := _day_in(cells):
                    self._add(counted, start, top)
                    self._start_day(day, int(grid.lines[row]))
                    start, titles = row + 1, []
                else:
                    titles.append(row)
                continue
            if self._is_passed_over(counted, start, row, cells):
                self._add(counted, start, top)
                start = row + 1
            elif self._is_a_header(counted, start, row, cells, bool(titles)):
                self._add(counted, start, top)
                self._start_table(cells, int(grid.lines[row]), bool(titles))
                self._note(f"took line {grid.lines[row]} for the header of another table")
                start = row + 1
        self._add(counted, start, len(grid.lines))

    def _may_be_headings(self, grid: Grid, rows: Array) -> Array:
        """A row with a number is data, unless it has no more, or starts as the header does."""
        starts_alike = pc.equal(grid.columns[0].take(rows), "".join(self._header[:1]) or UNSAVED)
        return np.asarray(
            (grid.count_matches(rows, _A_NUMBER) == 0)
            | (grid.count_matches(rows, _SOMETHING) == 1)
            | as_flags(starts_alike)
        )

    def _start_day(self, day: str, line: int) -> None:
        """The rows under a date are a table of their own, with the same header."""
        self._day = day
        self._start_table(self._header, line, False)

    def _start_table(self, header: Cells, line: int, has_a_title: bool) -> None:
        if has_a_title:
            self._note(f"passed over the title above the header on line {line}")
        if UNSAVED in header:
            self._note(f"a formula in the header on line {line} has no saved value")
        self._header = ["" if cell == UNSAVED else cell for cell in header]
        self._table = self._tables.new(self._header, self._title)
        self._table.header_line, self._table.may_be_guarded = line, self._is_csv
        self._table.is_a_sheet, self._table.day = not self._is_csv, self._day

    def _take_first_header(self, counted: _Counted) -> int:
        """Start the first table, and return the row where its data starts."""
        grid, count = counted.grid, len(counted.has_cards)
        first_data = int(np.argmax(counted.has_cards)) if counted.has_cards.any() else count
        rows = grid.cells_at(np.arange(min(first_data + 1, _MOST_TITLES, count)))
        if counts_up(rows[0]) and count > 1:
            header: int | None = 0
        else:
            below = grid.cells_at(np.array([min(first_data, count - 1)]))[0]
            header = _header_among(
                rows[:first_data], len(_filled(below)), self._tables.hints.columns
            )
        if header is None:
            self._note("found no header")
            self._start_table((), 0, False)
            return 0
        self._day = _day_in(chain(*rows[:header])) or self._day
        joined = _under_names(rows[header - 1], rows[header]) if header else None
        self._start_table(joined or rows[header], int(grid.lines[header]), header > bool(joined))
        return header + 1

    def _columns_of_hands(self, counted: _Counted, start: int, stop: int) -> list[int]:
        """Those of the table so far, with the rows that have not been added to it yet."""
        assert self._table
        recent = (counted.cards[:, max(start, stop - _MOST_TITLES) : stop] >= NEARLY_A_HAND).any(1)
        earlier = (at for at, column in enumerate(self._table.columns) if column.hands)
        return sorted({*np.flatnonzero(recent).tolist(), *earlier})

    def _is_passed_over(self, counted: _Counted, start: int, row: int, cells: Cells) -> bool:
        """Is it the header again, or nothing but formulas beside the hands, such as sums?"""
        if [*map(plain_name, _filled(cells))] == [*map(plain_name, _filled(self._header))]:
            self._note("passed over the header where it is repeated")
            return True
        if set(_filled(cells)) != {UNSAVED}:
            return False
        hands = self._columns_of_hands(counted, start, row)
        return bool(hands) and not any(cells[at].strip() for at in hands if at < len(cells))

    def _is_a_header(
        self, counted: _Counted, start: int, row: int, cells: Cells, has_a_title: bool
    ) -> bool:
        names, above = [*map(plain_name, _filled(cells))], set(map(plain_name, self._header))
        known = [name for name in names if words.is_known(name)]
        others = [name for name in names if name not in known]
        if len(known) > max(1, len(others)) or (words.names_cards(cells) and len(names) > 3):
            return True
        if above.intersection(known) and words.are_people(others):
            return True
        hands = self._columns_of_hands(counted, start, row)
        if len(hands) != 4 or not counted.has_cards[row:].any() or self._is_left_out(cells):
            return False
        under = [cells[at] if at < len(cells) else "" for at in hands]
        return self._names_other_people(counted, row, cells, under, has_a_title)

    def _is_left_out(self, cells: Cells) -> bool:
        assert self._table
        return any(
            (cells[at].strip() == value) != must_equal
            for name, value, must_equal in self._tables.hints.where
            for at in self._table.find(name)
            if at < len(cells)
        )

    def _names_other_people(
        self, counted: _Counted, row: int, cells: Cells, under: Cells, has_a_title: bool
    ) -> bool:
        """Are the words `under` the four columns of hands new players, or remarks?"""
        above = {plain_name(name) for name in _filled(self._header)}
        could_be_names = [cell for cell in under if plain_name(cell) not in words.NOBODY]
        if len(could_be_names) < 3:
            return False
        if any(plain_name(cell) in above for cell in _filled(cells)):
            return True
        if all(map(str.islower, could_be_names)) and not "".join(self._header[-2:]).islower():
            return False
        lines = counted.grid.lines
        is_set_apart = has_a_title or (row > 0 and lines[row] > lines[row - 1] + 1)
        is_set_apart &= len({*could_be_names}) == len(could_be_names) and len(_filled(cells)) <= 4
        if is_set_apart or words.LIKE_A_TABLE.fullmatch(plain_name(cells[0])):
            return True
        column = cells.index(could_be_names[0])
        assert self._table
        leave_out = quoted(f"{self._table.label(column)}!={could_be_names[0].strip()}", 200)
        raise HazariError(
            f"{in_sheet(self._title)}line {lines[row]} could name new players or be a remark: put "
            f"the other headings in a new header, or leave a remark out with --where {leave_out}"
        )

    def _add(self, counted: _Counted, start: int, stop: int) -> None:
        assert self._table
        grid, cards, _ = counted.at(np.arange(start, stop))
        if self._header and len(grid.columns) > len(self._header):
            grid, cards = _within_header(grid, cards, len(self._header))
        width = int(grid.widths.max(initial=0))
        self._table.columns += (Column("", [""]) for _ in range(len(self._table.columns), width))
        cells = dict(enumerate(grid.columns[:width]))
        self._table.add(
            Rows.on_lines(grid.lines, grid.errors), cells, dict(enumerate(cards[:width]))
        )


def _header_among(rows: Sequence[Cells], width: int, wanted: Cells) -> int | None:
    """Which of the rows above the first cards is the header. Those above it are a title."""

    def merit(place: int) -> tuple[bool, bool, bool, int, int]:
        cells, names = _filled(rows[place]), {*map(plain_name, rows[place])}
        is_wordy = len(cells) >= HAND_SIZE or not any(re.match(_A_NUMBER, cell) for cell in cells)
        is_wide = len(cells) >= max(2, width - 1)
        known = sum(map(words.is_known, names)) + len(names.intersection(map(plain_name, wanted)))
        is_ours = words.names_cards(cells) or (known > 0 and len(cells) >= max(4, width - 1))
        is_ours |= any(plain_name(name) in names for name in wanted if not name.isdecimal())
        return is_ours or (is_wordy and is_wide), is_wordy or known > 1, is_wide, known, place

    best = max(range(len(rows)), key=merit, default=None)
    return best if best is not None and merit(best)[0] else None


def _under_names(above: Cells, header: Cells) -> Cells | None:
    """The header with each name in front, if four names stand over four copies of some headings."""
    starts = [at for at, cell in enumerate(above) if cell.strip()][-4:]
    if len(starts) < 4:
        return None
    width, joined = starts[1] - starts[0], [*header]
    if len({tuple(header[at : at + width]) for at in starts}) > 1:
        return None
    for at in starts:
        joined[at : at + width] = (
            f"{above[at].strip()} {cell}" for cell in header[at : at + width]
        )
    return joined


def _within_header(grid: Grid, cards: Array, width: int) -> tuple[Grid, Array]:
    """Cards beyond the last column are the rest of a hand whose commas were not quoted, or bad."""
    is_over = cards[width:].any(axis=0)
    if not is_over.any():
        return grid, cards
    last = cards[width - 1]
    is_spilt = is_over & (last > 0)
    spilt = pc.binary_join_element_wise(
        *(cells.filter(is_spilt) for cells in grid.columns[width - 1 :]), ","
    )
    columns = [
        *grid.columns[: width - 1],
        replaced(grid.columns[width - 1], is_spilt, pc.ascii_rtrim(spilt, ",")),
    ]
    errors = dict.fromkeys(np.flatnonzero(is_over & ~is_spilt).tolist(), _BEYOND)
    cards = np.vstack([cards[: width - 1], cards[width - 1 :].sum(axis=0) * (last > 0)])
    return Grid(grid.lines, columns, np.minimum(grid.widths, width), errors | grid.errors), cards
