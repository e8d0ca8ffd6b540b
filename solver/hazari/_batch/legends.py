"""Which layout each row of a table has: that of the header above it, or that of its own keys."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from hazari._batch import names as known
from hazari._batch.habits import Habits, habits_of
from hazari._batch.hints import Hints, with_help_on_numbers
from hazari._batch.layout import AmbiguousError, Layout, by_names, cell_in, find_layout, with_kept
from hazari._batch.names import Names, plain_name
from hazari._batch.source.cells import SAMPLE_ROWS, Cells, CellTable, Note, Row, is_empty
from hazari._batch.source.text import is_comment
from hazari._errors import HazariError, quoted
from hazari._game.cards import HAND_SIZE

_MOST_LAYOUTS = 1000  # that are remembered for the keys of one file
_BARE = Layout("hand", (0,))  # of a row that is one text: a JSON string or list, or a broken line


class Legend(ABC):
    header_line = 0  # Data starts under it.
    notes: tuple[str, ...] = ()  # what was assumed or passed over before any row was read

    @property
    def read(self) -> list[int]:
        """The columns that are read, where that is known from the start."""
        return []

    @abstractmethod
    def layout_of(self, row: Row) -> Layout | None:
        """None if the row is no data. Raises AmbiguousError if it cannot be told."""

    def layout_like(self, model: Row) -> Layout | None:
        """The layout of every row like the model, if they are sure to share one."""
        return None


@dataclass(frozen=True)
class HeaderLegend(Legend):
    layout: Layout
    header_line: int = 0
    notes: tuple[str, ...] = ()

    @property
    def read(self) -> list[int]:
        return sorted([*self.layout.used, *self.layout.watched])

    def layout_of(self, row: Row) -> Layout | None:
        if row.line <= self.header_line:
            return None
        if row.error:
            return _BARE
        if is_empty(row.cells) and set(row.unsaved).isdisjoint(self.layout.cards):
            return None
        return None if len(row.cells) == 1 and is_comment(row.cells[0]) else self.layout

    def layout_like(self, model: Row) -> Layout | None:
        return self.layout


class KeyLegend(Legend):
    """The first row with some keys decides the layout of those like it."""

    def __init__(self, hints: Hints, habits: Habits, note: Note) -> None:
        self._hints, self._habits, self._note = hints, habits, note
        self._bare = replace(_BARE, habits=habits, kept=(None,) * len(hints.keep))
        self._layouts: dict[tuple[object, ...], Layout] = {}

    def layout_of(self, row: Row) -> Layout:
        if row.keys is None:
            return self._bare
        outline = _outline(row)
        if layout := self._layouts.get(outline):
            return layout
        if not (layout := find_layout(row.keys, [row], self._hints, self._habits)):
            cause = f"no hand among the keys {quoted(', '.join(row.keys), 80)}"
            raise AmbiguousError(with_help_on_numbers(cause, row.cells))
        if len(self._layouts) < _MOST_LAYOUTS:
            self._layouts[outline] = layout
        for note in layout.notes:
            self._note(note)
        return layout

    def layout_like(self, model: Row) -> Layout | None:
        return self._bare if model.keys is None else self._layouts.get(_outline(model))


def _outline(row: Row) -> tuple[object, ...]:
    """Rows are alike if they have the same keys, the same cells empty, and a | in the same ones."""
    return (*(row.keys or ()), *map(bool, row.cells), *["|" in cell for cell in row.cells])


class _StandardLegend(Legend):
    """A standard fixes the keys, with the id first, so there is nothing to guess."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._layouts: dict[Names, Layout] = {}

    def layout_of(self, row: Row) -> Layout:
        keys = tuple(row.keys or ())
        if keys not in self._layouts:
            layout = replace(by_names(keys)[0], id=0, names=keys, has_padded_ids=False)
            self._layouts[keys] = with_kept(layout, self._hints)
        return self._layouts[keys]


def legend_for(table: CellTable, sample: Sequence[Row], hints: Hints, note: Note) -> Legend | None:
    """None if the table is hidden or empty, or holds no hands."""
    if table.named_by == "standard":
        return _StandardLegend(hints)
    if table.named_by == "keys":
        habits = habits_of([row for row in sample if not row.error], hints)
        legend = KeyLegend(hints, habits, note)
        legend.notes = tuple(habits.notes)
        return legend
    if not sample:
        return None
    if table.is_hidden:
        note("passed over, as it is hidden")
        return None
    if not (under_a_header := header_legend(sample, hints)):
        texts = (" ".join(row.cells) for row in sample[-1:])
        note(with_help_on_numbers("passed over, as no column holds hands", texts))
    return under_a_header


def first_layouts(sheets: Sequence[CellTable], hints: Hints) -> Iterator[Layout]:
    """A look ahead at each sheet that will be read."""
    for sheet in sheets:
        with suppress(HazariError):  # That is reported when the sheet's turn comes.
            if not sheet.is_hidden and (legend := header_legend(sheet.sample(), hints)):
                yield legend.layout


def with_leads_from_0(legend: Legend) -> Legend:
    """For a sheet that shows no way of counting places, beside one that counts from 0."""
    if not isinstance(legend, HeaderLegend) or legend.layout.habits.first_lead is not None:
        return legend
    habits = replace(legend.layout.habits, first_lead=0)
    return replace(legend, layout=replace(legend.layout, habits=habits))


# Finding the first header.


def header_legend(sample: Sequence[Row], hints: Hints) -> HeaderLegend | None:
    """Find the header among the first rows that are not empty. Lines above it are a title."""
    rows = [row.cells for row in sample]
    first_data = next((at for at, cells in enumerate(rows) if _is_data(cells, hints)), len(rows))
    named = [place for place in range(first_data) if _names_columns(rows[place], hints)]
    # A title may be a known name too. The header is the widest row whose names fit what is below.
    for place in sorted(named, key=lambda place: (-_filled(rows[place]), -place)):
        legend = _legend_under(sample, place, hints, first_data)
        if legend and (not legend.layout.is_guessed or legend.layout.dealt is not None):
            return legend
    if 0 < first_data < len(rows) and _could_head(rows[first_data - 1], rows[first_data], hints):
        return _legend_under(sample, first_data - 1, hints, first_data)
    if named:
        return _legend_under(sample, named[-1], hints, first_data)
    layout = _layout_under((), sample, hints)
    return HeaderLegend(layout, 0, ("found no header", *layout.notes)) if layout else None


def _legend_under(
    sample: Sequence[Row], place: int, hints: Hints, first_data: int
) -> HeaderLegend | None:
    header = sample[place]
    names = tuple(map(plain_name, header.cells))
    data = takewhile(lambda row: not _is_a_header(row.cells, names, hints), sample[first_data:])
    layout = _layout_under(header.cells, [*sample[place + 1 : first_data], *data], hints)
    notes = [f"passed over the title above the header on line {header.line}"] if place else []
    if header.unsaved:
        notes.append(f"a formula in the header on line {header.line} has no saved value")
    if not _names_columns(header.cells, hints):
        notes.append(f"took line {header.line} for a header")
    return HeaderLegend(layout, header.line, (*notes, *layout.notes)) if layout else None


def _layout_under(
    header: Cells, rows: Sequence[Row], hints: Hints, earlier: Habits | None = None
) -> Layout | None:
    """A table that follows another has its `earlier` habits, where it shows none of its own."""
    spilt = [
        ",".join(row.cells[len(header) - 1 :]) for row in rows if 0 < len(header) < len(row.cells)
    ]
    habits = habits_of([row._replace(keys=header) for row in rows], hints, spilt)
    if earlier and habits.spelling.is_plain:
        habits = replace(habits, spelling=earlier.spelling)
    if earlier and habits.first_lead is None:
        habits = replace(habits, first_lead=earlier.first_lead)
    return find_layout(header, rows, hints, habits)


def _names_columns(cells: Cells, hints: Hints) -> bool:
    """Could this row be a header that we know, or one with the columns that the user named?"""
    names = tuple(map(plain_name, cells))
    wanted = {plain_name(name) for name in hints.columns if not name.isdecimal()}
    return wanted.issubset(names) if wanted else bool(by_names(names))


def _is_data(cells: Cells, hints: Hints) -> bool:
    # The names c2 to c10 would pass for clubs.
    counts = [*map(hints.count_cards, cells)]
    return sum(counts) >= HAND_SIZE // 2 and (max(counts) > 1 or not _names_columns(cells, hints))


def _filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _could_head(above: Cells, below: Cells, hints: Hints) -> bool:
    """Unknown names are a header if they stand over the data and do not look like a bad row."""
    is_wordy = _filled(above) >= HAND_SIZE or not any(cell.strip().isdecimal() for cell in above)
    is_wide = _filled(above) >= max(2, _filled(below) - 1)
    return is_wordy and is_wide and not any(map(hints.count_cards, above))


# Later headers. A sheet may hold one table under another, and files may have been joined.

# A cell that starts so holds cards, and is no heading or comment. Arrow reads this pattern too.
SURELY_CARDS = (
    r"(?i)\A(?:\[')?(?:[0-9♠♥♦♣]|[TJQKA](?:[♠♥♦♣]|[SHDC](?:[^A-Z]|$))|[SHDC][2-9TJQKA] "
    r"|(?:[TJQKA0-9]*\.){3}|[A-Z](?:[^0-9]*[0-9]){3})"
)
_SURELY_CARDS = re.compile(SURELY_CARDS, re.ASCII)
_MOST_TITLES = 5  # lines above a later header

Placed = tuple[Row, Legend]


def _is_a_header(cells: Cells, above: Names, hints: Hints) -> bool:
    """Does a row under the header `above` start another table?"""
    names = tuple(map(plain_name, cells))
    filled = [name for name in names if name]
    if filled and filled == [name for name in above if name]:
        return True
    if any(map(str.isdecimal, filled)) or _is_data(cells, hints):
        return False
    others = [name for name in filled if not known.is_a_column(name)]
    if len(filled) > max(1, 2 * len(others)):
        return True
    if len(others) > 4:  # The columns beside the players' may have any names, if they stay.
        others = [name for name in others if name not in above]
    has_known_names = len(filled) > len(others)
    return known.are_people(others) and has_known_names


def _names_other_people(cells: Cells, above: Layout, hints: Hints) -> bool:
    """Does a row have names where the header above has them? One may be left blank."""
    if (
        not above.headings
        or _is_data(cells, hints)
        or any(cell.strip().isdecimal() for cell in cells)
    ):
        return False
    headings = {cell_in(cells, column) for column in above.cards}
    if all(map(str.islower, above.headings)):
        headings = set(map(str.title, headings))
    return sum(map(known.could_be_a_name, headings)) >= 3


class Sections:
    """Follows a table from header to header. A header's first rows wait for its layout."""

    def __init__(self, legend: Legend, may_change: bool, hints: Hints, note: Note) -> None:
        self.legend, self._hints, self._note = legend, hints, note
        self._may_change = may_change
        self._titles: list[Row] = []  # These are bad rows, unless a header comes next.
        self._waiting: list[Row] = []  # a header, and the rows under it

    @property
    def is_settled(self) -> bool:
        return not self._waiting

    def take(self, row: Row) -> list[Placed]:
        """The rows that are ready after this one."""
        legend = self.legend
        if not (self._may_change and isinstance(legend, HeaderLegend)):
            return [(row, legend)]
        layout = legend.layout
        if not row.error and not _SURELY_CARDS.match(cell_in(row.cells, layout.cards[0])):
            if legend.layout_of(row) is None:
                return []
            is_a_header = _is_a_header(row.cells, layout.names, self._hints)
            if is_a_header or _names_other_people(row.cells, layout, self._hints):
                return self._start_at(row)
            if _filled(row.cells) == 1 < len(layout.names) and not _is_data(row.cells, self._hints):
                self._titles.append(row)
                return self._release(_MOST_TITLES)
        return self._release() + self._place(row)

    def finish(self) -> list[Placed]:
        return [*self._release(), *self._settle()]

    def _start_at(self, header: Row) -> list[Placed]:
        if self._titles:
            self._note(f"passed over the title above the header on line {header.line}")
        ready, self._titles = self._settle(), []
        self._waiting = [header]
        return ready

    def _release(self, most_kept: int = 0) -> list[Placed]:
        ready = []
        while len(self._titles) > most_kept:
            ready += self._place(self._titles.pop(0))
        return ready

    def _place(self, row: Row) -> list[Placed]:
        if not self._waiting:
            return [(row, self.legend)]
        self._waiting.append(row)
        return self._settle() if len(self._waiting) > SAMPLE_ROWS else []

    def _settle(self) -> list[Placed]:
        """If no hands are found under a header, it and its rows are bad rows of the table above."""
        rows, self._waiting = self._waiting, []
        if not rows:
            return []
        assert isinstance(self.legend, HeaderLegend)
        header, *below = rows
        above = self.legend.layout
        if tuple(map(plain_name, header.cells)) == above.names:
            self._note("passed over the header where it is repeated")
            return [(row, self.legend) for row in below]
        try:
            layout = _layout_under(header.cells, below, self._hints, above.habits)
        except AmbiguousError as doubt:
            raise HazariError(f"under the header on line {header.line}, {doubt}") from None
        if layout:
            self.legend = HeaderLegend(layout, header.line)
            for note in (f"took line {header.line} for the header of another table", *layout.notes):
                self._note(note)
        return [(row, self.legend) for row in rows]
