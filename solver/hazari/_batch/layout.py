"""Stage 2, layout: what each column of a table is for. All guessing about columns is done here.

A *layout* gives the columns their roles. A *legend* says which layout each row of a table has: one
for all rows under a header, or one for each set of keys. `names` has the names that are known.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from hazari._batch import names as known
from hazari._batch.names import Kind, Names, place_named, plain_name
from hazari._batch.source.cells import Cells, CellTable, Note, Row, is_empty
from hazari._batch.source.text import is_comment
from hazari._errors import HazariError, quoted
from hazari._game.card_text import NEARLY_A_HAND, count_cards
from hazari._game.cards import GROUP_SIZES, HAND_SIZE

# A column's *size* is how many cards its cells usually hold, or else one of these.
_EMPTY, _NO_CARDS = -1, 0
_MOST_LAYOUTS = 1000  # that are remembered for the keys of one file


class AmbiguousError(HazariError):
    """The columns cannot be told, or are not as --column says."""


class MissingColumnError(AmbiguousError):
    """--column names one that is not there."""


@dataclass(frozen=True)
class Layout:
    """Columns are numbered from 0."""

    kind: Kind
    cards: tuple[int, ...]
    dealt: int | None = None  # a hand column beside the groups
    id: int | None = None
    players: tuple[int, ...] = ()  # the column of a hand's player, or four of a deal's
    lead: int | None = None  # the column that says who leads, or who deals
    ignored: tuple[int, ...] = ()  # other columns that hold groups or hands
    names: Names = ()  # of all the columns; empty without a header
    headings: tuple[str, ...] = ()  # the players' names, where each heads a column of hands
    is_guessed: bool = False  # from the cells, as the names did not say
    has_padded_ids: bool = True

    @property
    def seat(self) -> int | None:
        return self.names.index(known.SEAT) if known.SEAT in self.names else None

    @property
    def names_players(self) -> bool:
        return bool(self.players or self.headings)

    @property
    def is_own_output(self) -> bool:
        return known.OWN_NAMES.issubset(self.names)

    @property
    def width(self) -> int | None:
        """Cards beyond so many cells may belong to the hand. None if they cannot."""
        if self.names:
            return len(self.names)
        return max(self.cards) + 1 if self.kind == "cards" else None

    @property
    def used(self) -> list[int]:
        """The columns that are read."""
        columns = {*self.cards, *self.players, self.dealt, self.id, self.seat, self.lead}
        return sorted(column for column in columns if column is not None)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.headings:
            notes.append(f"took the headings of {_listed(self.cards)} for players' names")
        elif self.is_guessed:
            notes.append(f"read the {self}")
        if self.ignored:
            notes.append(f"ignored the cards in {_listed(self.ignored)}; --column can choose them")
        if self.lead is None:
            first = "a deal's first hand" if self.seat is None else "seat 1"
            unused = (name for name in known.LEAD_NAMES if name in self.names)
            notes += (f"ignored the column {quoted(name)}, so {first} leads" for name in unused)
        return notes

    def __str__(self) -> str:
        return f"{self.kind} in {_listed(self.cards)}"


_BARE = Layout("hand", (0,))  # of a row that is one text: a JSON string or list, or a broken line


def _listed(columns: tuple[int, ...]) -> str:
    if len(columns) == 1:
        return f"column {columns[0] + 1}"
    if len(columns) > 2 and columns == tuple(range(columns[0], columns[-1] + 1)):
        return f"columns {columns[0] + 1}-{columns[-1] + 1}"
    return f"columns {', '.join(str(column + 1) for column in columns)}"


# Legends.


class Legend(ABC):
    header_line = 0  # Data starts under it.
    notes: tuple[str, ...] = ()  # what was assumed or passed over before any row was read

    @property
    def used(self) -> list[int]:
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
    def used(self) -> list[int]:
        return self.layout.used

    def layout_of(self, row: Row) -> Layout | None:
        if row.line <= self.header_line:
            return None
        if row.error:
            return _BARE
        if is_empty(row.cells) or (len(row.cells) == 1 and is_comment(row.cells[0])):
            return None
        return self.layout

    def layout_like(self, model: Row) -> Layout | None:
        return self.layout


class _KeyLegend(Legend):
    """The first row with some keys decides the layout of those like it."""

    def __init__(self, chosen: Sequence[str], note: Note) -> None:
        self._chosen, self._note = chosen, note
        self._layouts: dict[tuple[object, ...], Layout] = {}

    def layout_of(self, row: Row) -> Layout:
        if row.keys is None:
            return _BARE
        outline = _outline(row.keys, row.cells)
        if layout := self._layouts.get(outline):
            return layout
        if not (layout := _find_layout(row.keys, [row.cells], self._chosen)):
            raise AmbiguousError(f"no hand among the keys {quoted(', '.join(row.keys), 80)}")
        if len(self._layouts) < _MOST_LAYOUTS:
            self._layouts[outline] = layout
            for note in layout.notes:
                self._note(note)
        return layout

    def layout_like(self, model: Row) -> Layout | None:
        return _BARE if model.keys is None else self._layouts.get(_outline(model.keys, model.cells))


def _outline(keys: Cells, cells: Cells) -> tuple[object, ...]:
    """Rows are alike if they have the same keys, the same cells empty, and a | in the same ones."""
    return (*keys, *map(bool, cells), *["|" in cell for cell in cells])


class _StandardLegend(Legend):
    """A standard fixes the keys, with the id first, so there is nothing to guess."""

    def __init__(self) -> None:
        self._layouts: dict[Names, Layout] = {}

    def layout_of(self, row: Row) -> Layout:
        keys = tuple(row.keys or ())
        if keys not in self._layouts:
            self._layouts[keys] = replace(_by_names(keys)[0], id=0, has_padded_ids=False)
        return self._layouts[keys]


def legend_for(table: CellTable, chosen: Sequence[str], note: Note) -> Legend | None:
    """None if the table is empty or holds no hands. `chosen` are the names given to --column."""
    if table.named_by == "keys":
        return _KeyLegend(chosen, note)
    if table.named_by == "standard":
        return _StandardLegend()
    if not (sample := table.sample()):
        return None
    if not (legend := header_legend(sample, chosen)):
        note("passed over, as no column holds hands")
    return legend


def names_players(table: CellTable, chosen: Sequence[str]) -> bool:
    with suppress(HazariError):  # That is reported when the table's turn comes.
        legend = header_legend(table.sample(), chosen)
        return legend is not None and legend.layout.names_players
    return False


# Finding the header.


def header_legend(sample: Sequence[Row], chosen: Sequence[str]) -> HeaderLegend | None:
    """Find the header among the first rows that are not empty. Lines above it are a title."""
    rows = [row.cells for row in sample]
    first_data = next((at for at, cells in enumerate(rows) if _is_data(cells, chosen)), len(rows))
    named = [place for place in range(first_data) if _names_columns(rows[place], chosen)]
    # A title may be a known name too. The header is the widest row whose names fit what is below.
    for place in sorted(named, key=lambda place: (-_filled(rows[place]), -place)):
        legend = _legend_under(sample, place, chosen)
        if legend and (not legend.layout.is_guessed or legend.layout.dealt is not None):
            return legend
    if 0 < first_data < len(rows) and _could_head(rows[first_data - 1], rows[first_data]):
        return _legend_under(sample, first_data - 1, chosen)
    if named:
        return _legend_under(sample, named[-1], chosen)
    layout = _find_layout((), rows, chosen)
    return HeaderLegend(layout, 0, ("found no header", *layout.notes)) if layout else None


def _legend_under(sample: Sequence[Row], place: int, chosen: Sequence[str]) -> HeaderLegend | None:
    header = sample[place]
    layout = _find_layout(header.cells, [row.cells for row in sample[place + 1 :]], chosen)
    notes = [f"passed over the title above the header on line {header.line}"] if place else []
    if not _names_columns(header.cells, chosen):
        notes.append(f"took line {header.line} for a header")
    return HeaderLegend(layout, header.line, (*notes, *layout.notes)) if layout else None


def _names_columns(cells: Cells, chosen: Sequence[str]) -> bool:
    """Could this row be a header that we know, or one with the columns that the user named?"""
    names = tuple(map(plain_name, cells))
    wanted = {plain_name(name) for name in chosen if not name.isdecimal()}
    return wanted.issubset(names) if wanted else bool(_by_names(names))


def _is_data(cells: Cells, chosen: Sequence[str]) -> bool:
    # The names c2 to c10 would pass for clubs.
    is_header = _names_columns(cells, chosen) and max(map(count_cards, cells)) <= 1
    return not is_header and sum(map(count_cards, cells)) >= HAND_SIZE // 2


def _filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _could_head(above: Cells, below: Cells) -> bool:
    """Unknown names are a header if they stand over the data and do not look like a bad row."""
    is_wordy = _filled(above) >= HAND_SIZE or not any(cell.strip().isdecimal() for cell in above)
    is_wide = _filled(above) >= max(2, _filled(below) - 1)
    return is_wordy and is_wide and not any(map(count_cards, above))


# Finding the cards.


def _find_layout(header: Cells, rows: Sequence[Cells], chosen: Sequence[str]) -> Layout | None:
    """The layout of some sample rows, or None if there are no cards to be found."""
    names = tuple(map(plain_name, header))
    columns = list(zip_longest([""] * len(names), *rows, fillvalue=""))
    sizes = [_size_of(cells) for cells in columns]
    if chosen:
        layouts = [_as_chosen(chosen, names, sizes)]
    else:
        has_bars = [any(cell.count("|") >= 3 for cell in cells) for cells in columns]
        layouts = _possible_layouts(names, sizes, has_bars)
    if len(layouts) > 1:
        readings = " or ".join(map(str, layouts[:4]))
        raise AmbiguousError(f"the cards could be the {readings}: choose with --column")
    if not layouts:
        return None
    layout = replace(layouts[0], names=names)
    free = sorted(set(range(len(sizes))).difference(layout.cards, [layout.dealt]))
    if not chosen:
        ignored = (column for column in free if sizes[column] >= min(GROUP_SIZES))
        layout = replace(layout, ignored=tuple(ignored))
    layout = _with_people(layout, header, columns, sizes)
    return replace(layout, id=_id_column(layout, header, sizes, free))


def _size_of(cells: Cells) -> int:
    counts = Counter(count_cards(cell) for cell in cells if cell.strip())
    without_cards = counts.pop(0, 0)
    if counts and 3 * counts.total() >= without_cards:
        return counts.most_common(1)[0][0]
    return _NO_CARDS if without_cards else _EMPTY


def _possible_layouts(names: Names, sizes: list[int], has_bars: list[bool]) -> list[Layout]:
    def size_in(layout: Layout) -> int:
        return max(sizes[column] for column in layout.cards)

    named, seen = _by_names(names), _by_content(sizes, has_bars)
    # A column called "hand" may hold the hand's number, and "north" a player's name.
    filled = [layout for layout in named if size_in(layout) > 0]
    # Arrangements must not be overlooked, whatever they are called and however late they start.
    taken = {column for layout in filled for column in layout.cards}
    others = [layout for layout in named if size_in(layout) == _EMPTY]
    others += [layout for layout in seen if taken.isdisjoint(layout.cards)]
    arranged = [layout for layout in others if layout.kind == "groups"]
    kinds = [layout.kind for layout in filled]
    if kinds == ["hand"] and arranged:
        return _paired([*filled, *arranged])
    if kinds == ["seats"] and len(arranged) == 4:
        return [*filled, Layout("seats", tuple(layout.cards[0] for layout in arranged))]
    return _paired(filled or _as_seats(seen, names, sizes) or named)


def _by_names(names: Names) -> list[Layout]:
    """A name that is used twice gives a second layout."""
    last = {name: column for column, name in enumerate(names)}
    first = {name: column for column, name in reversed([*enumerate(names)])}
    layouts = (
        Layout(kind, tuple(columns[name] for name in wanted))
        for kind, wanted in known.card_columns_among(names)
        for columns in (first, last)
    )
    return list(dict.fromkeys(layouts))


def _by_content(sizes: list[int], has_bars: list[bool]) -> list[Layout]:
    filled = [column for column, size in enumerate(sizes) if size != _EMPTY]
    whole = (column for column in filled if sizes[column] >= NEARLY_A_HAND)
    layouts = [Layout("groups" if has_bars[column] else "hand", (column,)) for column in whole]
    groups = tuple(column for column in filled if sizes[column] in GROUP_SIZES)
    if sorted(sizes[column] for column in groups) == list(GROUP_SIZES):
        layouts.append(Layout("groups", groups))
    for size, neighbours in groupby(filled, sizes.__getitem__):
        if size == 1 and len(columns := tuple(neighbours)) in (HAND_SIZE, 52):
            layouts.append(Layout("cards", columns))
    return [replace(layout, is_guessed=True) for layout in layouts]


def _as_seats(seen: list[Layout], names: Names, sizes: list[int]) -> list[Layout]:
    """Four columns of one hand each are a deal. A lone one may hold hands, arranged or not."""
    columns = [column for layout in seen for column in layout.cards]
    if len(columns) == 1:
        return [replace(seen[0], kind="hand")]
    if len(seen) != 4 or len(columns) != 4 or max(sizes[at] for at in columns) > 2 * HAND_SIZE:
        return seen
    order = known.seat_order([names[at] if at < len(names) else "" for at in columns])
    return [Layout("seats", tuple(columns[place] for place in order), is_guessed=True)]


def _paired(layouts: list[Layout]) -> list[Layout]:
    """A hand beside its groups is one layout: the groups, which must hold that hand."""
    by_kind = {layout.kind: layout for layout in layouts}
    if len(layouts) == 2 and by_kind.keys() == {"hand", "groups"}:
        return [replace(by_kind["groups"], dealt=by_kind["hand"].cards[0])]
    return layouts


def _as_chosen(chosen: Sequence[str], names: Names, sizes: list[int]) -> Layout:
    columns = tuple(_column_called(name, names, len(sizes)) for name in chosen)
    if len(columns) not in (1, 4, HAND_SIZE):
        raise AmbiguousError(f"--column must name 1, 4 or 13 columns, not {len(columns)}")
    if len(columns) == 4:
        are_hands = max(sizes[column] for column in columns) > max(GROUP_SIZES)
        return Layout("seats" if are_hands else "groups", columns)
    return Layout("hand" if len(columns) == 1 else "cards", columns)


def _column_called(name: str, names: Names, width: int) -> int:
    if names.count(plain_name(name)) > 1:
        raise AmbiguousError(f"several columns are called {quoted(name)}: give --column a number")
    if plain_name(name) in names:
        return names.index(plain_name(name))
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= width:
        return int(name) - 1
    raise MissingColumnError(f"there is no column {quoted(name)}")


# Finding the players, the leader and the id.


def _with_people(
    layout: Layout, header: Cells, columns: Sequence[Cells], sizes: list[int]
) -> Layout:
    """Add the columns that name players and the leader. `columns` hold the sample's cells."""
    taken = set(layout.cards)
    free = {
        name: column
        for column, name in reversed([*enumerate(layout.names)])
        if sizes[column] < min(GROUP_SIZES) and column not in taken
    }
    holds_deals = (
        layout.kind == "seats" or len(layout.cards) == 52 or sizes[layout.cards[0]] > 2 * HAND_SIZE
    )
    for wanted in known.PLAYER_COLUMNS if holds_deals else [[name] for name in known.PLAYER_NAMES]:
        if all(name in free for name in wanted):
            layout = replace(layout, players=tuple(free[name] for name in wanted))
            break
    headings = [header[column].strip() if column < len(header) else "" for column in layout.cards]
    for lead in (free[name] for name in known.LEAD_NAMES if name in free):
        players = [columns[column] for column in layout.players]
        if _says_who_leads(columns[lead], players, headings, holds_deals):
            layout = replace(layout, lead=lead)
            break
    lead_moves = layout.lead is not None
    if layout.kind == "seats" and not layout.players and known.are_people(headings, lead_moves):
        return replace(layout, headings=tuple(headings))
    return layout


def _says_who_leads(cells: Cells, players: list[Cells], headings: Cells, holds_deals: bool) -> bool:
    """A column of that name may also hold the first card played, or the house's croupier."""
    if not holds_deals:
        return bool(players) or any(known.says_yes(cell) or known.seat_in(cell) for cell in cells)
    return any(
        place_named(cell, names or headings) is not None or place_named(cell, headings) is not None
        for cell, *names in zip(cells, *players, strict=True)
    )


def _id_column(layout: Layout, header: Cells, sizes: list[int], free: list[int]) -> int | None:
    """The candidates are gathered from the likeliest down."""
    names = {column: layout.names[column] for column in free if column < len(header)}
    wordy = [at for at in free if sizes[at] == _NO_CARDS and names.get(at) != known.SEAT]
    first_cards = min(layout.cards)
    before = [column for column in wordy if column < first_cards]
    found = [at for wanted in known.ID_NAMES for at in names if names[at] == wanted]
    found += (at for wanted in known.NUMBER_NAMES for at in wordy if names.get(at) == wanted)
    found += (column for column in names if known.ends_in_id(header[column]))
    if len(before) == 1 and before[0] != layout.lead:
        found += before
    if layout.seat is not None or layout.lead is not None:  # A deal is not known by one player.
        others = [column for column in before if column not in (*layout.players, layout.lead)]
        if len(others) == 1:
            found += others
        if layout.names_players:
            found += (column for column in wordy if names.get(column) == known.ROUND)
    return found[0] if found else None
