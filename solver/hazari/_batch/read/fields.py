"""Looking up what a hand's row says besides its cards: its id, seat, player and so on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import Fault
from hazari._batch.cells.texts import (
    Lookup,
    Texts,
    blanks,
    each_distinct,
    first_filled,
    is_filled,
    keys_of,
    strings,
    texts_at,
    trimmed,
)
from hazari._batch.read.layout import Field, Layout, Source, columns_in, words_in
from hazari._batch.source.table import NO_BUNDLE, UNSAVED, Cells, Table, moved_to
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import keys_of_rows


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
        self._said_by_events: dict[int, tuple[Lookup, Texts]] = {}

    def first_place(self, field: Field) -> int | None:
        """Do its places count from 0 or from 1? None if they do not show it."""
        return words.first_number(map(words.place_in, words_in(self.table, field)))

    def turns(self, part: Part, cells: Cells, field: Field) -> Array:
        """Each hand's seat or turn from 0 to 3, or NO_PLACE."""
        places = each_distinct(words.place_in, self.texts(part, cells, field, True), np.int8)
        return words.turns_of(places, 0 if self.first_place(field) == 0 else 1).astype(np.int8)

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
        is_bundled, count = part.bundles != NO_BUNDLE, len(columns[0])
        if len(source) == 4:
            places = np.where(is_bundled, part.places.astype(int) * count + part.rows, -1)
            return texts_at(pa.concat_arrays(columns), places)
        if len(part.rows) == count and not is_bundled.any():
            return columns[0]
        is_for_all = per_hand and not self.table.columns[source[0]].is_own
        return texts_at(columns[0], np.where(is_bundled & is_for_all, -1, part.rows))

    def _with_events(self, cells: Cells, column: int) -> Texts:
        """What only events without cards say, such as who deals, goes to the rows with their id."""
        ids, about = self.layout.roles.get("deal", ()), self.table.columns[column]
        if about.filled or not about.filled_elsewhere or not ids or column in columns_in(*ids):
            return cells(column)
        if column not in self._said_by_events:
            keys, texts = [], []
            for batch in self.table.batches():
                is_said = is_filled(batch.cells(column))
                keys.append(self._ids_of_rows(batch.cells)[is_said])
                texts.append(batch.cells(column).filter(is_said))
            self._said_by_events[column] = Lookup(np.concatenate(keys)), pa.concat_arrays(texts)
        lookup, said = self._said_by_events[column]
        return texts_at(said, lookup.places_of(self._ids_of_rows(cells)))

    def _ids_of_rows(self, cells: Cells) -> Array:
        parts = (
            first_filled([*map(cells, columns_in(each))]) for each in self.layout.roles["deal"]
        )
        return keys_of_rows(*(keys_of(trimmed(part)) for part in parts))
