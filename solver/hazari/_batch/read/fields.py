"""Looking up what a hand's row says besides its cards: its id, seat, player and so on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import Fault
from hazari._batch.cells.texts import (
    Texts,
    blanks,
    each_distinct,
    first_filled,
    strings,
    texts_at,
    trimmed,
)
from hazari._batch.read.events import Sayings
from hazari._batch.read.layout import Field, Layout, Source, words_in
from hazari._batch.source.table import NO_BUNDLE, UNSAVED, Cells, Table, moved_to
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import BLANK


class Part(NamedTuple):
    """The hands of one batch, without their cards."""

    rows: Array  # each one's row in the batch
    lines: Array
    bundles: Array  # Hands that stand together in a row or a nested value share a number.
    places: Array  # in the bundle
    holders: Array  # where each was read, as a place among the layout's
    faults: dict[int, Fault]

    def at(self, hands: Array) -> "Part":
        rows, lines, bundles, places, holders = (each[hands] for each in self[:5])
        return Part(rows, lines, bundles, places, holders, moved_to(hands, self.faults))


class FieldReader:
    def __init__(self, table: Table, layout: Layout) -> None:
        self.table, self.layout = table, layout
        self._sayings: dict[object, Sayings] = {}  # by column and id

    def first_place(self, field: Field) -> int | None:
        """Do its places count from 0 or from 1? None if they do not show it."""
        return words.first_number(map(words.place_in, words_in(self.table, field)))

    def turns(self, part: Part, cells: Cells, field: Field) -> Array:
        """Each hand's seat or turn from 0 to 3, or NO_PLACE."""
        if field and len(field[0]) == 4 and self.table.columns[field[0][0]].is_only_in_events:
            return self._places_in_list(part, cells, field[0])
        places = each_distinct(words.place_in, self.texts(part, cells, field, True), np.int8)
        return words.turns_of(places, 0 if self.first_place(field) == 0 else 1).astype(np.int8)

    def _places_in_list(self, part: Part, cells: Cells, names: Source) -> Array:
        """Where each hand's player stands in an event's list of the four."""
        own = tuple(source for source in self.layout.field("player") if len(source) == 1)
        players = words.name_keys(self.texts(part, cells, own or self.layout.player_ids, True))
        places = np.full(len(players), words.NO_PLACE, np.int8)
        for place, column in enumerate(names):
            listed = words.name_keys(self._with_events(cells, column))[part.rows]
            places[(listed == players) & (players != BLANK)] = place
        return places

    def players(self, part: Part, cells: Cells) -> Texts:
        if not self.layout.headings:
            return self.texts(part, cells, self.layout.field("player"), True)
        places = np.where(part.bundles == NO_BUNDLE, -1, part.places)
        return texts_at(strings(self.layout.headings), places)

    def texts(self, part: Part, cells: Cells, field: Field, per_hand: bool = False) -> Texts:
        """A field's cell for each hand, less any padding."""
        return trimmed(self.as_written(part, cells, field, per_hand))

    def as_written(self, part: Part, cells: Cells, field: Field, per_hand: bool = False) -> Texts:
        """A field that is `per_hand` is empty where one cell stands for a whole deal."""
        found = [self._from_source(part, cells, source, per_hand) for source in field]
        texts = first_filled(found) if found else blanks(len(part.rows))
        return pc.replace_substring(texts, UNSAVED, "") if self.table.is_a_sheet else texts

    def _from_source(self, part: Part, cells: Cells, source: Source, per_hand: bool) -> Texts:
        columns = [self._with_events(cells, column) for column in source]
        is_bundled = part.bundles != NO_BUNDLE
        if len(source) == 4:
            places = np.where(is_bundled, part.places, self._lone_seats(part, cells)).astype(int)
            found = np.where(places == words.NO_PLACE, -1, places * cells.size + part.rows)
            return texts_at(pa.concat_arrays(columns), found)
        if per_hand and not self.may_be_per_hand(source[0]):
            return blanks(len(part.rows))
        if len(part.rows) == cells.size and not is_bundled.any():
            return columns[0]
        is_for_all = per_hand and not self.table.columns[source[0]].is_own
        return texts_at(columns[0], np.where(is_bundled & is_for_all, -1, part.rows))

    def _lone_seats(self, part: Part, cells: Cells) -> Array | int:
        if (part.bundles != NO_BUNDLE).all() or not (seat := self.layout.field("seat")):
            return words.NO_PLACE
        is_a_list = len(seat[0]) == 4 and not self.table.columns[seat[0][0]].is_only_in_events
        return words.NO_PLACE if is_a_list else self.turns(part, cells, seat)

    def may_be_per_hand(self, column: int) -> bool:
        return not self.table.columns[column].is_only_in_events or self._said(column).is_per_hand

    def _with_events(self, cells: Cells, column: int) -> Texts:
        if self.table.columns[column].is_only_in_events:
            return self._said(column).for_rows(cells)
        return cells(column)

    def _said(self, column: int) -> Sayings:
        key = column, self.layout.roles.get("deal", ())
        if key not in self._sayings:
            self._sayings[key] = Sayings(self.table, self.layout, column)
        return self._sayings[key]
