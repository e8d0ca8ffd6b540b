"""A table's layout, as the user gave it and as its columns' names and profiles suggest.

What only whole deals can show is settled afterwards, in `evidence`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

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

# Such a key may belong to anything, as in table.name, so what it is inside matters too.
_GENERAL = ("name", "id", "seat", "type", "index", "no", "number")
# The page's own file counts its deals on through any pause, so its times end no match.
_PAGE_COLUMNS, _PAGE_PLAYER = ["deal", "time", "player", "seat", "arrangement"], "You"


def has_places(column: Column) -> bool:
    """Are nearly all its cells seats or turns?"""
    places = sum(words.place_in(word) != NO_PLACE for word in column.words)
    return not column.has_more_words and places > 0 and len(column.words) - places <= places // 3


class Guesser:
    def __init__(self, table: Table, holders: Sequence[Holder], hints: Hints, note: Note) -> None:
        self._table, self._hints, self._note = table, hints, note
        names = {plain_name(column.name) for column in table.columns}
        self.layout = Layout(
            tuple(holders), given=frozenset(hints.roles), is_own_result=names >= words.OWN_RESULT
        )
        cards = [table.columns[column] for column in self.layout.columns_of("cards")]
        self._around_cards = {
            tuple(each.keys[:depth]) for each in cards for depth in range(len(each.keys))
        }
        self._has_wide_rows = any(column.deals for column in cards) or any(
            holder.kind == "seats" or len(holder.columns) > 26 for holder in holders
        )
        self._has_lone_hands = (
            table.bundled < table.count
            and any(holder.kind != "seats" and len(holder.columns) <= 26 for holder in holders)
            and not all(column.deals == column.hands > 0 for column in cards)
        )
        self._words = [self._words_for(column) for column in table.columns]

    def guess(self) -> Layout:
        for role, names in self._hints.roles.items():
            if role != "cards":
                self.layout = self.layout.with_role(role, *self._given(role, names))
        if self.layout.given & {"leader", "dealer"}:
            self.layout = replace(self.layout, given=self.layout.given | {"leader", "dealer"})
        self._fill("seat", self._seat)
        self._fill("player", self._player)
        # The seats of our own results are the order of play already, whatever --keep has copied.
        if not self.layout.is_own_result:
            self._fill("order", self._order)
            self._fill("leader", lambda: self._lead(words.LEADERS))
            self._fill("dealer", lambda: self._lead(words.DEALERS))
        self._fill("match", lambda: self.field(words.MATCHES))
        if "date" not in self.layout.given and not self._is_from_the_page():
            self.layout = self.layout.with_role("date", *self._date())
        self._fill("deal", lambda: next(self.ids(), ()))
        return replace(
            self.layout,
            headings=self._headings(),
            player_ids=self._player_ids(),
            event=self.field(words.EVENTS),
            kept=tuple(field_called(self._table, name) for name in self._hints.keep),
        )

    def _given(self, role: str, names: Sequence[str]) -> list[Field]:
        if len(names) == 4 and role not in ("deal", "match", "date"):
            return [(tuple(column_called(self._table, name) for name in names),)]
        return [field_called(self._table, name) for name in names]

    def _fill(self, role: str, find: Callable[[], Field]) -> None:
        if role not in self.layout.given:
            self.layout = self.layout.with_role(role, find())

    def _words_for(self, column: Column) -> list[str]:
        *outer, last = column.keys
        found = [plain_name(outer[-1] + last)] if outer else []
        if plain_name(last) not in _GENERAL or column.is_own or tuple(outer) in self._around_cards:
            found.append(plain_name(last))
        return found

    def free(self) -> list[int]:
        """The columns without a role that hold something, and no cards."""
        used = self.layout.used
        return [
            number
            for number, column in enumerate(self._table.columns)
            if number not in used and column.filled + column.filled_elsewhere and not column.hands
        ]

    def _called(self, names: Sequence[str]) -> list[int]:
        """By the order of the names. An object's keys come last, and deeper columns first."""

        def rank(number: int) -> tuple[bool, int, int]:
            keys = self._table.columns[number].keys
            first = min(names.index(word) for word in self._words[number] if word in names)
            return keys[-1].startswith("("), first, -len(keys)

        return sorted(
            (at for at in self.free() if not set(names).isdisjoint(self._words[at])), key=rank
        )

    def _as_field(self, columns: Iterable[int]) -> Field:
        """The first, and in JSON any others that could serve the rows which it leaves empty."""
        chosen, rows = list[Source](), 0
        for number in columns:
            if not chosen or (self._table.has_keys and rows < self._table.with_cards):
                chosen.append((number,))
                rows += self._table.columns[number].filled
        return tuple(chosen)

    def field(self, names: Sequence[str]) -> Field:
        return self._as_field(self._called(names))

    def is_per_hand(self, number: int) -> bool:
        column = self._table.columns[number]
        return column.filled > 0 and (column.is_own or self._has_lone_hands)

    def _like(self, pattern: Callable[[str], object]) -> Iterator[int]:
        for number in filter(self.is_per_hand, self.free()):
            if pattern(self._words[number][-1]) and has_places(self._table.columns[number]):
                yield number

    def _seat(self) -> Field:
        named = filter(self.is_per_hand, self._called(words.SEATS))
        return self._as_field([*named] or self._like(words.LIKE_A_SEAT.fullmatch))

    def _order(self) -> Field:
        named = filter(self.is_per_hand, self._called(words.ORDERS))
        return self._as_field([*named] or self._like(words.LIKE_AN_ORDER.fullmatch))

    def _lead(self, names: Sequence[str]) -> Field:
        """A column called lead may also hold the first card that was played."""
        if self.layout.field("order") or self.layout.lead:
            return ()
        columns = self._table.columns
        is_cards = [
            2 * column.singles > column.filled
            and not self._hints.numbering
            and len(column.words) > 4
            for column in columns
        ]
        return self._as_field(at for at in self._called(names) if not is_cards[at])

    def families(self) -> dict[str, Source]:
        """Each four columns that differ only by a place, as name1 to name4, by what else they say."""
        found: dict[tuple[str, str], dict[int, str]] = {}
        for number in self.free():
            *outer, last = self._table.columns[number].keys
            if (stem := words.stem_of(last)) is not None:
                stem = stem or (plain_name(outer[-1]) if outer else "")
                found.setdefault((".".join(outer), stem), {})[number] = last
        return {
            stem: tuple([*four][place] for place in order)
            for (_, stem), four in reversed(found.items())
            if len(four) == 4 and (order := words.stated_order([*four.values()]))
        }

    def _player(self) -> Field:
        own = [*filter(self.is_per_hand, self._called(words.NAMES))]
        # With several deals in the table, a name that never changes is the event's or the club's.
        own.sort(key=lambda at: len(self._table.columns[at].words) == 1)
        families = self.families() if self._has_wide_rows or self._table.bundled else {}
        wide = [families[stem] for stem in (*words.NAMES, "p", "") if stem in families][:1]
        named = (*self._as_field(own), *map(self._beside_their_hands, wide))
        return named or self._as_field(filter(self.is_per_hand, self._called(words.PLAYER_IDS)))

    def _beside_their_hands(self, names: Source) -> Source:
        """Numbered names go with the hands next to them, if those are not in the order of play."""
        hands = self.layout.holders[0].columns
        if len(hands) != 4 or list(hands) == sorted(hands) or self._table.has_keys:
            return names
        for step in (-1, 1):
            if set(beside := tuple(column + step for column in hands)) == set(names):
                return beside
        if list(names) == sorted(names):
            self._note(f"took {listed(self._table, names)} for north, east, south and west")
        return names

    def _player_ids(self) -> Field:
        ids = filter(self.is_per_hand, self._called(words.PLAYER_IDS))
        own = (at for at in self._called(["id"]) if self._table.columns[at].is_own)
        keys = (
            at
            for at in self._called(["name", "key"])
            if self._table.columns[at].keys[-1].startswith("(")
        )
        families = self.families()
        return (
            *self._as_field([*ids, *own, *keys]),
            *([families["id"]] if "id" in families else []),
        )

    def _headings(self) -> tuple[str, ...]:
        holder = next(
            (each for each in reversed(self.layout.holders) if each.kind == "seats"), None
        )
        if holder is None or "player" in self.layout.given:
            return ()
        headings = tuple(self._table.columns[column].keys[-1].strip() for column in holder.columns)
        listed_names = {*map(name_key, words_in(self._table, self.layout.field("player")))}
        if listed_names and listed_names.isdisjoint(map(name_key, headings)):
            return ()
        return headings if words.are_people(headings, bool(self.layout.lead)) else ()

    def _is_from_the_page(self) -> bool:
        names = [column.name for column in self._table.columns]
        return names == _PAGE_COLUMNS and _PAGE_PLAYER in self._table.columns[2].words

    def _date(self) -> list[Field]:
        days, times = self.field(words.DATES), self.field(words.TIMES)
        has_own_times = any(
            ":" in word and "00:00:00" not in word for word in words_in(self._table, days)
        )
        return [days] if has_own_times else [days, times]

    def ids(self) -> Iterator[Field]:
        """The columns whose names or places say that they may be the id, the likeliest first."""
        columns, layout = self._table.columns, self.layout
        free = [at for at in self.free() if columns[at].filled and not columns[at].is_own]
        has_deals = bool(layout.field("seat") or layout.field("order") or layout.lead)
        rounds = words.ROUNDS if layout.names_players or has_deals or self._table.bundled else ()
        named = [
            at for at in self._called((*words.IDS, *words.DEAL_NUMBERS, *rounds)) if at in free
        ]
        if self._table.has_keys:  # A round's own id goes before that of the game around it.
            named.sort(
                key=lambda at: (
                    -len(columns[at].keys) * (columns[at].filled == self._table.with_cards)
                )
            )
        for start, number in enumerate(named):
            fill_in = [at for at in named[start + 1 :] if self._could_stand_in(at, number)]
            yield self._as_field([number, *fill_in])
        if any(plain_name(column.name) in words.IDS for column in columns) and not named:
            return  # It is there, but empty.
        others = [at for at in free if at not in named]
        yield from (((at,),) for at in others if words.ends_in_id(columns[at].keys[-1]))
        # The only column before the cards is an id, unless it is known to be something else.
        first_cards = min(layout.columns_of("cards"))
        taken = columns_in(
            layout.field("seat"), layout.lead, layout.field("player") if has_deals else ()
        )
        before = [at for at in range(first_cards) if columns[at].filled and at not in taken]
        before = [at for at in before if not columns[at].is_own]
        if len(before) == 1 and before[0] not in named and not columns[before[0]].hands:
            yield ((before[0],),)

    def _could_stand_in(self, other: int, number: int) -> bool:
        columns = self._table.columns
        return columns[other].filled + columns[number].filled <= self._table.with_cards

    def number(self) -> Field:
        """The column that counts the deals, if the id is not made of one."""
        return self.field(
            ("dealno", "handno", "deal", "hand", "board", *words.ROUNDS, "no", "number")
        )
