"""Stage 2, layout: what each column of a table is for. All guessing about columns is done here.

`names` has the names that are known, `habits` what the first rows show, and `legends` which layout
each row has.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest
from operator import itemgetter

from hazari._batch import names as known
from hazari._batch.habits import Habits, fields_in
from hazari._batch.hints import Hints, with_help_on_numbers
from hazari._batch.names import Kind, Names, place_named, plain_name
from hazari._batch.source.cells import Cells, Row
from hazari._errors import HazariError, quoted
from hazari._game.card_text import NEARLY_A_HAND
from hazari._game.cards import GROUP_SIZES, HAND_SIZE

# A column's *size* is how many cards its cells usually hold, or else one of these.
_EMPTY, _NO_CARDS = -1, 0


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
    seat: int | None = None
    players: tuple[int, ...] = ()  # the column of a hand's player, or four of a deal's
    lead: int | None = None  # the column that says who leads, or who deals
    player_id: int | None = None  # beside a player's name, for a leader who is given by id
    kept: tuple[int | None, ...] = ()  # for each name given to --keep
    ignored: tuple[int, ...] = ()  # other columns that hold groups or hands
    unused: tuple[int, ...] = ()  # all the columns without a role that hold something
    watched: tuple[int, ...] = ()  # those without a role that were empty: cards may come later
    names: Names = ()  # of all the columns; empty without a header
    headings: tuple[str, ...] = ()  # the players' names, where each heads a column of hands
    is_guessed: bool = False  # from the cells, as the names did not say
    is_nested: bool = False  # Its rows hold objects, or a list of players.
    has_padded_ids: bool = True
    habits: Habits = field(default_factory=Habits, compare=False)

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
    def may_spill(self) -> bool:
        """A hand in the last column may have commas that were not quoted."""
        return self.kind == "hand" and self.cards[0] == len(self.names) - 1

    @property
    def has_objects_for_names(self) -> bool:
        return any(self.names[column] in self.habits.objects for column in self.players)

    def arrangement_in(self, parts: Sequence[str]) -> str:
        """The text of an arrangement, from the cells of its columns."""
        if len(parts) == HAND_SIZE:
            numbers = [known.group_of_card(self.names[column]) for column in self.cards]
            runs = groupby(zip(numbers, parts, strict=True), itemgetter(0))
            return "|".join(" ".join(card for _, card in run) for _, run in runs)
        return " ".join(["|".join(parts[:4]), parts[4]]) if self.has_a_spare else "|".join(parts)

    @property
    def has_a_spare(self) -> bool:
        return len(self.cards) == 5 and cell_in(self.names, self.cards[4]) in known.SPARE_NAMES

    @property
    def used(self) -> list[int]:
        """The columns that have a role."""
        columns = {*self.cards, *self.players, *self.kept}
        columns.update([self.dealt, self.id, self.seat, self.lead, self.player_id])
        return sorted(column for column in columns if column is not None)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.headings:
            notes.append(f"took the headings of {listed(self.cards)} for players' names")
        elif self.is_guessed:
            notes.append(f"read the {self}")
        if self.ignored:
            notes.append(f"ignored the cards in {listed(self.ignored)}; --column can choose them")
        if _are_in_another_order(self):
            notes.append(
                f"took the names in {listed(self.players)} for north, east, south and west"
            )
        return [*notes, *self._notes_on_people(), *self._notes_on_objects(), *self.habits.notes]

    def _notes_on_objects(self) -> Iterator[str]:
        for name in dict.fromkeys(self.names):
            for key in self.habits.objects.get(name, ()):
                is_a_lead = self.lead is None and known.LIKE_A_LEAD.fullmatch(key)
                if is_a_lead or (self.seat is None and known.LIKE_A_SEAT.fullmatch(key)):
                    yield f"ignored {quoted(key)} inside {quoted(name)}: put it beside the hands"

    def _notes_on_people(self) -> Iterator[str]:
        """Say so if a column may name the leader, a seat or a player, and no other does."""
        unused = [self.names[column] for column in self.unused if column < len(self.names)]
        first = "a deal's first hand" if self.seat is None else "seat 1"
        lacks_players = not (self.names_players or self.is_nested)
        for name in dict.fromkeys([*(n for n in known.LEAD_NAMES if n in self.names), *unused]):
            ignored = f"ignored the column {quoted(name)}"
            if known.LIKE_A_LEAD.fullmatch(name):
                if self.lead is None:
                    yield f"{ignored}, so {first} leads"
            elif known.LIKE_A_SEAT.fullmatch(name):
                if self.seat is None:
                    yield f"{ignored}; seats are read from a column 'seat', with a row a hand"
            elif lacks_players and (
                known.LIKE_A_PLAYER.fullmatch(name) or name in self.habits.like_players
            ):
                yield f"{ignored}; players are read from 'player', or 'player1' to 'player4'"

    def __str__(self) -> str:
        return f"{self.kind} in {listed(self.cards)}"


def listed(columns: tuple[int, ...]) -> str:
    if len(columns) == 1:
        return f"column {columns[0] + 1}"
    if len(columns) > 2 and columns == tuple(range(columns[0], columns[-1] + 1)):
        return f"columns {columns[0] + 1}-{columns[-1] + 1}"
    return f"columns {', '.join(str(column + 1) for column in columns)}"


# Finding the cards.


def find_layout(header: Cells, rows: Sequence[Row], hints: Hints, habits: Habits) -> Layout | None:
    """The layout of some sample rows, or None if there are no cards to be found."""
    names = tuple(map(plain_name, header))
    columns = list(zip_longest([""] * len(names), *(row.cells for row in rows), fillvalue=""))
    sizes = _sizes_of(columns, names, hints)
    if not (layout := _layout_of_cards(columns, names, sizes, hints, habits)):
        return None
    is_nested = any(row.inner or row.roster for row in rows)
    layout = _with_spare(replace(layout, names=names, habits=habits, is_nested=is_nested), sizes)
    layout = _with_people(with_kept(layout, hints), header, rows, sizes)
    free = sorted(set(range(len(sizes))).difference(layout.cards, [layout.dealt]))
    layout = replace(layout, id=_id_column(layout, header, sizes, free))
    if not hints.columns:
        others = (column for column in free if column not in layout.kept)
        ignored = (
            at
            for at in others
            if sizes[at] >= min(GROUP_SIZES)
            or (
                at < len(names)
                and names[at]
                and names[at] in habits.with_hands
                and sizes[at] != _EMPTY
            )
        )
        layout = replace(layout, ignored=tuple(ignored))
    idle = sorted(set(free).difference(layout.used, layout.ignored))
    return replace(
        layout,
        unused=tuple(column for column in idle if sizes[column] != _EMPTY),
        watched=tuple(at for at in idle if sizes[at] == _EMPTY and at < len(names)),
    )


def _with_spare(layout: Layout, sizes: list[int]) -> Layout:
    """Four groups of three cards may have the thirteenth in a column of its own."""
    spares = [layout.names.index(name) for name in known.SPARE_NAMES if name in layout.names]
    if layout.kind == "groups" and spares and [sizes[at] for at in layout.cards] == [3, 3, 3, 3]:
        return replace(layout, cards=(*layout.cards, spares[0]))
    return layout


def with_kept(layout: Layout, hints: Hints) -> Layout:
    wanted = map(plain_name, hints.keep)
    columns = (layout.names.index(name) if name in layout.names else None for name in wanted)
    return replace(layout, kept=tuple(columns))


def _layout_of_cards(
    columns: Sequence[Cells], names: Names, sizes: list[int], hints: Hints, habits: Habits
) -> Layout | None:
    if hints.columns:
        return _as_chosen(hints.columns, names, sizes)
    plain = habits.spelling.plain
    has_bars = [any(plain(cell).count("|") >= 3 for cell in cells) for cells in columns]
    layouts = _possible_layouts(names, sizes, has_bars)
    if len(layouts) > 1:
        readings = " or ".join(map(str, layouts[:4]))
        cause = f"the cards could be the {readings}: choose with --column"
        raise AmbiguousError(
            with_help_on_numbers(cause, [" ".join(cells[-1] for cells in columns)])
        )
    return layouts[0] if layouts else None


def _sizes_of(columns: Sequence[Cells], names: Names, hints: Hints) -> list[int]:
    sizes = [_size_of(cells, hints) for cells in columns]
    for column, name in enumerate(names):
        if sizes[column] == 1 and name in (*known.NUMBER_NAMES, known.ROUND):
            sizes[column] = _NO_CARDS  # Deal D2 is not the two of diamonds.
    if hints.numbering:  # Only its column's name shows that a lone number is a card.
        for column in (at for each in by_names(names) if each.kind == "cards" for at in each.cards):
            sizes[column] = sizes[column] or 1
    return sizes


def _size_of(cells: Cells, hints: Hints) -> int:
    counts = Counter(hints.count_cards(cell) for cell in cells if cell.strip())
    without_cards = counts.pop(0, 0)
    if counts and 3 * counts.total() >= without_cards:
        return counts.most_common(1)[0][0]
    return _NO_CARDS if without_cards else _EMPTY


def _possible_layouts(names: Names, sizes: list[int], has_bars: list[bool]) -> list[Layout]:
    def size_in(layout: Layout) -> int:
        return max(sizes[column] for column in layout.cards)

    named, seen = by_names(names), _by_content(sizes, has_bars)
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


def by_names(names: Names) -> list[Layout]:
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
    if columns and all(known.LIKE_A_DEAL.fullmatch(cell_in(names, at)) for at in columns):
        raise AmbiguousError(
            f"{listed(tuple(columns))} seem to be a deal each: give each deal a row, or four rows"
        )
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


def _with_people(layout: Layout, header: Cells, rows: Sequence[Row], sizes: list[int]) -> Layout:
    """Add the columns that name seats, players and the leader."""
    taken = set(layout.cards)
    free = {
        name: column
        for column, name in reversed([*enumerate(layout.names)])
        if sizes[column] < min(GROUP_SIZES) and column not in taken
    }
    holds_deals = (
        layout.kind == "seats" or len(layout.cards) == 52 or sizes[layout.cards[0]] > 2 * HAND_SIZE
    )
    seats = (layout.names.index(name) for name in known.SEAT_NAMES if name in layout.names)
    layout = replace(layout, seat=next(seats, None))
    for wanted in known.PLAYER_COLUMNS if holds_deals else [[name] for name in known.PLAYER_NAMES]:
        if all(name in free for name in wanted):
            layout = replace(layout, players=tuple(free[name] for name in wanted))
            break
    layout = _with_names_beside_their_hands(layout)
    headings = [cell_in(header, column).strip() for column in layout.cards]
    # The seats of our own results are the order of play already, whatever --keep has copied.
    leads = (free[name] for name in known.LEAD_NAMES if name in free and not layout.is_own_output)
    if holds_deals:
        leads = (
            at for at in leads if any(_names_a_place(at, row, layout, headings) for row in rows)
        )
    elif not (layout.players or layout.habits.marks_the_lead):
        leads = (at for at in leads if any(known.says_yes(cell_in(row.cells, at)) for row in rows))
    layout = replace(layout, lead=next(leads, None))
    if layout.lead is not None and len(layout.players) == 1:
        ids = (free[name] for name in known.PLAYER_ID_NAMES if name in free)
        layout = replace(layout, player_id=next(ids, None))
    if layout.kind != "seats" or not known.are_people(headings, layout.lead is not None):
        return layout
    if layout.players and not any(
        known.are_the_same(headings, roster_of(layout, row)) for row in rows
    ):
        return layout
    return replace(layout, headings=tuple(headings))


def _are_in_another_order(layout: Layout) -> bool:
    """Are there numbered names, and hands whose compass points are not in the order of play?"""
    are_in_order = bool(layout.players) and list(layout.players) == sorted(layout.players)
    if layout.kind != "seats" or len(layout.cards) != 4 or not are_in_order:
        return False
    hands, players = (cell_in(layout.names, each[0]) for each in (layout.cards, layout.players))
    return hands in ("n", "north") and "1" in players and list(layout.cards) != sorted(layout.cards)


def _with_names_beside_their_hands(layout: Layout) -> Layout:
    if _are_in_another_order(layout):
        for step in (-1, 1):
            beside = tuple(column + step for column in layout.cards)
            if set(beside) == set(layout.players):
                return replace(layout, players=beside)
    return layout


def cell_in(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def roster_of(layout: Layout, row: Row) -> list[str]:
    """The names that a row lists apart from its hands."""
    cells = [cell_in(row.cells, column) for column in layout.players]
    if layout.has_objects_for_names:
        cells = [fields_in(cell).get("name", cell) for cell in cells]
    return [name.strip() for name in cells or (player.name for player in row.roster)]


def _names_a_place(column: int, row: Row, layout: Layout, headings: Cells) -> bool:
    """A column called dealer may also hold the house's croupier, and lead the first card played."""
    cell, namings = cell_in(row.cells, column), [roster_of(layout, row), headings]
    namings.append([player.id for player in row.roster])
    for inner in (row.inner or {}).values():
        namings += [inner.keys, *([cell] for own in inner.rows for cell in own.cells)]
    return plain_name(cell) == "0" or place_named(cell, *namings) is not None


def _id_column(layout: Layout, header: Cells, sizes: list[int], free: list[int]) -> int | None:
    """The candidates are gathered from the likeliest down."""
    names = {column: layout.names[column] for column in free if column < len(header)}
    wordy = [at for at in free if sizes[at] == _NO_CARDS and at != layout.seat]
    first_cards = min(layout.cards)
    before = [column for column in wordy if column < first_cards]
    found = [at for wanted in known.ID_NAMES for at in names if names[at] == wanted]
    found += (at for wanted in known.NUMBER_NAMES for at in wordy if names.get(at) == wanted)
    found += (
        column for column in names if known.ends_in_id(header[column]) and column != layout.seat
    )
    if len(before) == 1 and before[0] != layout.lead:
        found += before
    if layout.seat is not None or layout.lead is not None:  # A deal is not known by one player.
        others = [column for column in before if column not in (*layout.players, layout.lead)]
        if len(others) == 1:
            found += others
        if layout.names_players:
            found += (column for column in wordy if names.get(column) == known.ROUND)
    likeliest = found[0] if found else None
    if (layout.seat is None and layout.lead is None) or layout.is_own_output:
        return likeliest
    return _shared_id(layout, likeliest)


def _shared_id(layout: Layout, likeliest: int | None) -> int | None:
    """A deal's id is one that its four rows share, and not a row's or a player's own."""
    shared = [name for name in layout.habits.shared if name not in known.PLAYER_NAMES]
    if not shared or (likeliest is not None and cell_in(layout.names, likeliest) in shared):
        return likeliest
    column = layout.names.index(shared[0]) if shared[0] in layout.names else None
    return likeliest if column in (*layout.cards, layout.dealt or -1) else column
