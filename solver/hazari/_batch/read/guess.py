"""A table's layout, as the user gave it and as its columns' names and profiles suggest.

What only whole deals can show is settled afterwards, in `evidence`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from re import Pattern

from hazari._batch.cells import words
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.words import NO_PLACE, name_key, plain_name
from hazari._batch.read.layout import (
    Field,
    Holder,
    Layout,
    Source,
    column_called,
    columns_in,
    field_called,
    listed,
    words_in,
)
from hazari._batch.source.table import Column, Note, Table
from hazari._game.cards import HAND_SIZE

# Such a key may belong to anything, as in table.name, so what it is inside matters too.
_GENERAL = ("name", "id", "seat", "type", "index", "no", "number")
# The page's own file counts its deals on through any pause, so its times end no match.
_PAGE_COLUMNS, _PAGE_PLAYER = ["deal", "time", "player", "seat", "arrangement"], "You"


def has_places(column: Column) -> bool:
    """Are nearly all its cells seats or turns?"""
    if column.has_more_words:
        return False
    places = sum(words.place_in(word) != NO_PLACE for word in column.words)
    return places > 0 and len(column.words) - places <= places // 3


class Guesser:
    def __init__(self, table: Table, holders: Sequence[Holder], hints: Hints, note: Note) -> None:
        self.table, self.hints, self.note, self._columns = table, hints, note, table.columns
        given = set(hints.roles)
        given |= {"leader", "dealer"} if given & {"leader", "dealer"} else set()
        is_ours = {plain_name(column.name) for column in table.columns} >= words.OWN_RESULT
        self.layout = Layout(tuple(holders), given=frozenset(given), is_own_result=is_ours)
        cards = [table.columns[at] for at in self.layout.columns_of("cards")]
        around = {tuple(each.keys[:depth]) for each in cards for depth in range(len(each.keys))}
        self._words = [_words_for(column, around) for column in table.columns]
        are_wide = [self._is_wide(holder) for holder in holders]
        self._has_deals = any(are_wide) or table.bundled or any(each.deals for each in cards)
        self._has_lone_hands = table.bundled < table.count and not all(are_wide)
        self._guess()

    def _is_wide(self, holder: Holder) -> bool:
        """Does it hold a whole deal in every row?"""
        first = self._columns[holder.columns[0]]
        is_by_card = len(holder.columns) > 2 * HAND_SIZE
        return holder.kind == "seats" or is_by_card or first.deals == first.hands > 0

    def _guess(self) -> None:
        for role, names in self.hints.roles.items():
            if role != "cards":
                self.layout = self.layout.with_role(role, *self._given(role, names))
        self._fill("seat", self._places(words.SEATS, words.LIKE_A_SEAT))
        self._fill("player", self._player())
        if self.layout.names_players and (listed_seats := self._listed_by_an_event()):
            self._fill("seat", listed_seats)
        # The seats of our own results are the order of play already, whatever --keep has copied.
        if not self.layout.is_own_result:
            self._fill("order", self._places(words.ORDERS, words.LIKE_AN_ORDER))
            self._fill("leader", self._lead(words.LEADERS))
            self._fill("dealer", self._lead(words.DEALERS))
        self._fill("match", self._field(self._called(words.MATCHES)))
        self._fill("date", *self._date())
        self.layout = replace(self.layout, event=self._field(self._called(words.EVENTS)))
        self._fill("deal", next(self._ids(), ()))
        self.layout = replace(
            self.layout,
            headings=self._headings(),
            player_ids=self._player_ids(),
            first_place=self._first_place(),
            kept=tuple(field_called(self.table, name) for name in self.hints.keep),
        )

    def _given(self, role: str, names: Sequence[str]) -> list[Field]:
        if len(names) == 4 and role not in ("deal", "match", "date"):
            return [(tuple(column_called(self.table, name) for name in names),)]
        return [field_called(self.table, name) for name in names]

    def _fill(self, role: str, *fields: Field) -> None:
        if role not in self.layout.given:
            self.layout = self.layout.with_role(role, *fields)

    # Finding columns.

    def free(self) -> list[int]:
        """The columns without a role that hold something, and no cards."""
        used = self.layout.used
        return [
            number
            for number, column in enumerate(self._columns)
            if number not in used and column.filled + column.filled_elsewhere and not column.hands
        ]

    def is_per_hand(self, number: int) -> bool:
        column = self._columns[number]
        if column.is_only_in_events:
            links = columns_in(self.layout.field("seat"), self.layout.field("player"))
            depths = {
                len(self._columns[at].keys) for at in links if self._columns[at].filled_elsewhere
            }
            return self._has_lone_hands and len(column.keys) <= max(depths, default=0)
        return column.filled > 0 and (column.is_own or self._has_lone_hands)

    def _called(self, names: Sequence[str], test: Callable[[int], bool] | None = None) -> list[int]:
        """By the order of the names. An object's keys come last, and deeper columns first."""

        def rank(number: int) -> tuple[bool, int, int]:
            first = min(names.index(word) for word in self._words[number] if word in names)
            return self._columns[number].is_a_key, first, -len(self._columns[number].keys)

        found = (at for at in self.free() if any(word in names for word in self._words[at]))
        return sorted(filter(test, found) if test else found, key=rank)

    def _field(self, columns: Iterable[int]) -> Field:
        """The first, and in JSON any others that could serve the rows which it leaves empty."""
        chosen, rows = list[Source](), 0
        for number in columns:
            if not chosen or (self.table.has_keys and rows < self.table.with_cards):
                chosen.append((number,))
                rows += self._columns[number].filled
        return tuple(chosen)

    def families(self) -> dict[tuple[str, str], Source]:
        """Each four columns that differ only by a place, as name1 to name4, by what they share."""
        found: dict[tuple[str, str], dict[int, str]] = {}
        for number in self.free():
            *outer, last = self._columns[number].keys
            if parts := words.fact_and_place(last):
                stem = parts[0] or plain_name("".join(outer[-1:]))
                found.setdefault((".".join(outer), stem), {})[number] = parts[1]
        return {
            (outer, stem): tuple([*four][place] for place in order)
            for (outer, stem), four in found.items()
            if len(four) == 4 and (order := words.stated_order([*four.values()]))
        }

    def _family(self, stems: Sequence[str]) -> Field:
        """The first with one of these stems. A list of scores may name the players in any order."""
        families = self.families().items()
        found = (
            four
            for wanted in stems
            for (outer, stem), four in families
            if stem == wanted and plain_name(outer.partition(".")[0]) not in words.POINTS
        )
        return tuple(islice(found, 1))

    # Each role.

    def _places(self, names: Sequence[str], likeness: Pattern[str]) -> Field:
        alike = (at for at in self.free() if likeness.fullmatch(self._columns[at].word))
        others = (at for at in alike if self.is_per_hand(at) and has_places(self._columns[at]))
        return self._field(self._called(names, self.is_per_hand) or others)

    def _first_place(self) -> int:
        """A leader's places count as the seats do, or as the headings of the hands."""
        seats, hands = words_in(self.table, self.layout.field("seat")), self.layout.holders[0]
        leads = words_in(self.table, self.layout.lead)
        if hands.kind == "seats":
            seats = {self._columns[column].word for column in hands.columns}
        for what, spoken in (("seats", seats), ("the leader or dealer", leads)):
            if words.first_number(map(words.place_in, spoken)) == 0 and not words.are_marks(spoken):
                self.note(f"counted {what} from 0, as there is a 0 and no 4")
                return 0
        return 1

    def _lead(self, names: Sequence[str]) -> Field:
        def names_no_cards(number: int) -> bool:
            """A column called lead may also hold the first card that was played."""
            column = self._columns[number]
            if self.hints.numbering or 2 * column.singles <= column.filled:
                return True
            headings = (each.keys[-1] for each in self._columns)
            names = {*words_in(self.table, self.layout.field("player")), *headings}
            return not names.isdisjoint(column.words)

        is_settled = self.layout.field("order") or self.layout.lead
        return () if is_settled else self._field(self._called(names, names_no_cards))

    def _player(self) -> Field:
        own = self._called(words.NAMES, self.is_per_hand)
        own.sort(key=lambda at: len(self._columns[at].words) == 1)  # That may be the club's name.
        is_seated = self._has_deals or self.layout.field("seat")
        wide = self._family((*words.NAMES, "p", "")) if is_seated else ()
        named = (*self._field(own), *map(self._beside_their_hands, wide))
        ids = self._field(self._called(words.PLAYER_IDS, self.is_per_hand))
        return named or ids or (self._family(("id", *words.PLAYER_IDS)) if is_seated else ())

    def _listed_by_an_event(self) -> Field:
        """A list of the players shows where the hands of lone rows sit."""
        names = self._family((*words.NAMES, "seating", "seats"))
        is_wanted = self._has_lone_hands and not self._has_deals and not self.layout.field("seat")
        return names if is_wanted and names and self._columns[names[0][0]].is_only_in_events else ()

    def _beside_their_hands(self, names: Source) -> Source:
        """Numbered names go with the hands next to them, if those are not in the order of play."""
        hands = self.layout.holders[0].columns
        if len(hands) != 4 or list(hands) == sorted(hands) or self.table.has_keys:
            return names
        for step in (-1, 1):
            if set(beside := tuple(column + step for column in hands)) == set(names):
                return beside
        if list(names) == sorted(names):
            self.note(f"took {listed(self.table, names)} for north, east, south and west")
        return names

    def _player_ids(self) -> Field:
        own = self._called(words.PLAYER_IDS, self.is_per_hand)
        own += self._called(["id", "name", "key"], lambda at: self._columns[at].is_own)
        return (*self._field(own), *self._family(("id", *words.PLAYER_IDS)))

    def _headings(self) -> tuple[str, ...]:
        holders = [holder for holder in self.layout.holders if holder.kind == "seats"]
        if not holders or "player" in self.layout.given:
            return ()
        headings = tuple(self._columns[at].keys[-1].strip() for at in holders[-1].columns)
        if all(owners := [*map(words.HEADING_OF_A_HAND.fullmatch, headings)]):
            headings = tuple(owner[1] for owner in owners if owner)
        names = {*map(name_key, words_in(self.table, self.layout.field("player")))}
        if names and names.isdisjoint(map(name_key, headings)):
            return ()
        return headings if words.are_people(headings, bool(self.layout.lead)) else ()

    def _is_the_pages_own(self) -> bool:
        names = [column.name for column in self._columns]
        return names == _PAGE_COLUMNS and _PAGE_PLAYER in self._columns[2].words

    def possible_dates(self) -> list[int]:
        """The columns that hold days, where none is called so."""
        layout = self.layout
        if layout.field("date") or "date" in layout.given or self._is_the_pages_own():
            return []
        return [
            number
            for number in (self.free() if layout.names_players else ())
            if all(map(words.LIKE_A_DAY.match, self._columns[number].words))
        ]

    def _date(self) -> list[Field]:
        if self._is_the_pages_own():
            return []
        days, times = self._field(self._called(words.DATES)), self._field(self._called(words.TIMES))
        with_times = (day for day in words_in(self.table, days) if ":" in day)
        return [days] if any("00:00:00" not in day for day in with_times) else [days, times]

    def _ids(self) -> Iterator[Field]:
        """The columns whose names or places say that they may be the id, the likeliest first."""
        columns, layout, rows = self._columns, self.layout, self.table.with_cards
        free = [at for at in self.free() if columns[at].filled and not columns[at].is_own]
        is_ordered = bool(layout.field("seat") or layout.field("order") or layout.lead)
        rounds = words.ROUNDS if layout.names_players or is_ordered or self.table.bundled else ()
        named = self._called((*words.IDS, *words.DEAL_NUMBERS, *rounds), free.__contains__)
        # A round's own id goes before that of the game around it.
        named.sort(key=lambda at: -len(columns[at].keys) if columns[at].filled == rows else -1)
        for first in named:
            others = (at for at in named if columns[at].filled + columns[first].filled <= rows)
            yield self._field(dict.fromkeys([first, *others]))
        if not named and any(plain_name(column.name) in words.IDS for column in columns):
            return  # It is there, but empty.
        yield from (((at,),) for at in free if words.ends_in_id(columns[at].keys[-1]))
        yield from self._lone_column_before_the_cards(is_ordered)

    def _lone_column_before_the_cards(self, is_ordered: bool) -> Iterator[Field]:
        """That is an id, unless it says who plays when, or what kind of event a record is."""
        columns, layout = self._columns, self.layout
        taken = columns_in(layout.field("seat"), layout.lead)
        if is_ordered:
            taken += columns_in(layout.field("player"))
        if self.table.has_keys:
            taken += columns_in(layout.event)
        before = [at for at in range(min(layout.columns_of("cards"))) if at not in taken]
        before = [at for at in before if columns[at].filled and not columns[at].is_own]
        if len(before) == 1 and not columns[before[0]].hands:
            yield ((before[0],),)

    def possible_ids(self) -> list[Field]:
        """Every column that could be a part of the id, the likeliest first."""
        layout, self.layout = self.layout, self.layout.with_role("deal")
        others = [*self.free(), *layout.columns_of("match"), *layout.columns_of("date")]
        shared = (at for at in others if self._columns[at].filled and not self._columns[at].is_own)
        found, self.layout = dict.fromkeys([*self._ids(), *(((at,),) for at in shared)]), layout
        return [*found]

    def number(self) -> Field:
        """A column that counts the deals, and is no part of the id."""
        return self._field(self._called((*words.COUNTERS, *words.ROUNDS)))

    def game(self) -> Field:
        """A game's id may be a match's, if another column tells its deals apart."""
        layout = self.layout
        if layout.field("match") or "match" in layout.given or not layout.names_players:
            return ()
        ids = columns_in(*layout.roles.get("deal", ()), layout.number)
        for number in (*ids, *self.free()):
            column = self._columns[number]
            if self._is_a_games_own_id(column):
                return ((number,),)
            is_numbered = any(map(str.isdigit, "".join(column.words)))
            if column.word in words.GAMES and is_numbered and set(ids) - {number}:
                return ((number,),)
        return ()

    def _is_a_games_own_id(self, column: Column) -> bool:
        """One id for the whole file may be anything's, and would tell no games apart."""
        outer, cards = column.keys[:-1], self._columns[self.layout.holders[0].columns[0]].keys
        if column.word != "id" or len(column.words) < 2 or cards[: len(outer)] != outer:
            return False
        around = "".join(map(plain_name, outer[-1:]))
        return around in ("games", "matches") or plain_name(cards[len(outer)]) == "rounds"


def _words_for(column: Column, around_cards: set[tuple[str, ...]]) -> list[str]:
    """What a column may be called: dealer.seat is dealerseat, and meta.leader is leader too."""
    *outer, last = column.keys
    found = [plain_name(outer[-1] + last)] if outer else []
    if column.word not in _GENERAL or column.is_own or tuple(outer) in around_cards:
        found.append(column.word)
    return found
