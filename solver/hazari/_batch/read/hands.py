"""Applying a layout: a table's rows become hands, a row each, whose other cells can be looked up."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import CardReader, Fault, Holdings, card_counts
from hazari._batch.cells.numbering import Numbering
from hazari._batch.cells.spreadsheet_guard import unguarded
from hazari._batch.cells.texts import (
    NO_NUMBER,
    Lookup,
    Texts,
    blanks,
    each_distinct,
    first_filled,
    is_filled,
    keys_of,
    matching,
    strings,
    texts_at,
    trimmed,
    whole_numbers,
)
from hazari._batch.cells.words import NO_PLACE, plain_name
from hazari._batch.read.layout import Field, Holder, Layout, columns_in, listed, words_in
from hazari._batch.source.plain import PlainText
from hazari._batch.source.table import NO_BUNDLE, UNSAVED, Batch, Note, Table
from hazari._errors import quoted
from hazari._game.cards import HAND_SIZE, spelt_groups
from hazari._game.wording import counted
from hazari._kernels.data import Array, union_of
from hazari._kernels.text.hashing import keys_of_rows

OTHER_CARDS = "the groups do not hold the same cards as the hand"
_UNSAVED = Fault(
    "", "a formula has no saved value: open the workbook in a spreadsheet, and save it"
)

Cells = Callable[[int], Texts]


class Part(NamedTuple):
    """The hands of one batch."""

    rows: Array  # each one's row in the batch
    lines: Array
    bundles: Array  # Hands that stand together in a row or a nested value share a number.
    places: Array  # in the bundle
    groups: Array  # as in Holdings
    holders: Array  # where each was read, as a place among the layout's
    faults: dict[int, Fault]

    def at(self, hands: Array) -> "Part":
        new_place = np.full(len(self.rows), -1)
        new_place[hands] = np.arange(len(hands))
        faults = {
            int(new_place[at]): fault for at, fault in self.faults.items() if new_place[at] >= 0
        }
        return Part(*(array[hands] for array in self[:-1]), faults)  # type: ignore[arg-type, call-arg]


class HandReader:
    def __init__(self, table: Table, layout: Layout, numbering: Numbering, note: Note) -> None:
        self.table, self.layout, self._numbering, self._note = table, layout, numbering, note
        self._cards = CardReader(numbering, self._all_card_texts, note)
        self._passed = Counter[str]()
        self._kinds_with_hands = self._find_kinds_with_hands()
        self._said_by_events: dict[int, tuple[Lookup, Texts]] = {}

    def parts(self) -> Iterator[tuple[Part, Cells]]:
        for batch in self.table.batches():
            cells = self._cells_of(batch)
            part = self._read(batch._replace(cells=cells))
            if len(part.rows):
                yield self._in_seat_order(part, cells), cells
        for what, count in self._passed.items():
            self._note(
                f"passed over {counted(count, what)} {'without cards' if what == 'event' else 'of totals'}"
            )

    def _cells_of(self, batch: Batch) -> Cells:
        stored = batch.cells
        if self.layout.is_own_result and self.table.may_be_guarded:
            return lambda column: unguarded(stored(column))
        return stored

    # The cards.

    def _all_card_texts(self) -> Iterator[Texts]:
        if isinstance(self.table, PlainText):
            return self.table.from_here()
        return (
            self._texts(holder, batch.cells)
            for batch in self.table.batches()
            for holder in self.layout.holders
        )

    def _texts(self, holder: Holder, cells: Cells) -> Texts:
        """A text for each row, or four for each if the holder has a column a seat."""
        parts = [*map(cells, holder.columns)]
        if len(parts) == 1:
            return parts[0]
        if holder.kind == "seats":
            rows, places = np.divmod(np.arange(4 * len(parts[0])), 4)
            return pa.concat_arrays(parts).take(places * len(parts[0]) + rows)
        is_empty = ~np.any([is_filled(trimmed(part)) for part in parts], axis=0)
        if holder.kind == "groups":
            names = [plain_name(self.table.columns[column].keys[-1]) for column in holder.columns]
            is_by_card = len(parts) == HAND_SIZE
            numbers = (
                [name.lstrip("grouptickse")[0] for name in names] if is_by_card else [0, 1, 2, 3, 3]
            )
            runs = groupby(zip(numbers, parts, strict=False), lambda pair: pair[0])
            parts = [
                pc.binary_join_element_wise(*(part for _, part in run), " ") for _, run in runs
            ]
        joined = pc.binary_join_element_wise(*parts, "|" if holder.kind == "groups" else " ")
        return pc.if_else(is_empty, "", joined) if is_empty.any() else joined

    def _holdings(self, holder: Holder, batch: Batch) -> Holdings:
        texts, lines = self._texts(holder, batch.cells), batch.rows.lines
        is_bundled = batch.rows.bundles != NO_BUNDLE
        if is_bundled.any() and not any(self.table.columns[at].is_own for at in holder.columns):
            texts = pc.if_else(is_bundled.repeat(len(texts) // len(lines)), "", texts)
        if len(self.layout.holders) > 1:
            texts = self._without_remarks(texts, holder)
        if holder.kind != "seats":
            return self._cards.read(texts, lines, holder.kind == "groups" and holder.is_named)
        sizes, groups, faults = self._cards.read(texts, lines.repeat(4))
        firsts = sizes.cumsum() - sizes
        faults = {int(np.searchsorted(firsts, hand, "right")) - 1: faults[hand] for hand in faults}
        for cell in np.flatnonzero(sizes > 1).tolist():
            faults[cell] = Fault(
                texts[cell].as_py(), f"a hand has {HAND_SIZE} cards, not a whole deal"
            )
        groups = groups[firsts]
        groups[[*faults]] = 0
        return Holdings(np.full(len(lines), 4), groups, faults)

    def _without_remarks(self, texts: Texts, holder: Holder) -> Texts:
        """Where another column may have the hand, a cell such as n/a is as good as empty."""
        is_a_remark = is_filled(texts)
        if holder.is_named:
            is_a_remark &= np.asarray(pc.binary_length(texts)) < HAND_SIZE
            short = texts.filter(is_a_remark)
            is_a_remark[is_a_remark] = each_distinct(
                lambda text: plain_name(text.replace("|", "")) in words.NOBODY, short
            )
        else:
            is_a_remark &= card_counts(texts, self._numbering) == 0
        return pc.if_else(is_a_remark, "", texts) if is_a_remark.any() else texts

    def _read(self, batch: Batch) -> Part:
        first, *others = self.layout.holders
        holdings = self._holdings(first, batch)
        holders = np.zeros(len(holdings.groups), np.int8)
        for number, other in enumerate(others, 1):
            holdings, holders = self._joined(
                holdings, holders, self._holdings(other, batch), number, batch
            )
        sizes, groups, faults = holdings
        lines, _, bundles, places = batch.rows
        rows = np.arange(len(sizes))
        if len(groups) > len(sizes):  # A row of four hands is a bundle too.
            rows = rows.repeat(sizes)
            is_wide = sizes[rows] > 1
            places = np.where(
                is_wide, np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows], places[rows]
            )
            lines, bundles = (
                lines[rows],
                np.where(is_wide, len(sizes) + bundles.max() + 1 + rows, bundles[rows]),
            )
        part = Part(rows, lines, bundles, places.astype(np.int8), groups, holders, faults)
        if batch.rows.errors or not groups[:, 0].all() or self.table.is_a_sheet:
            part = self._with_faults(self._without_other_rows(part, batch), batch)
        return part

    def _joined(
        self, first: Holdings, holders: Array, second: Holdings, number: int, batch: Batch
    ) -> tuple[Holdings, Array]:
        """The second gives the hands that the first lacks, and must hold the same as its others."""
        has_first = np.add.reduceat(_is_there(first), first.sizes.cumsum() - first.sizes) > 0
        has_second = np.add.reduceat(_is_there(second), second.sizes.cumsum() - second.sizes) > 0
        sizes = np.where(has_first | ~has_second, first.sizes, second.sizes)
        rows = np.arange(len(sizes)).repeat(sizes)
        places = np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows]
        (ones, one_faults), (others, other_faults) = (
            _spread(each, sizes, rows, places) for each in (first, second)
        )
        is_first = ones[:, 0] != 0
        is_first[[*one_faults]] = True
        is_second = others[:, 0] != 0
        is_second[[*other_faults]] = True
        groups, faults = np.where(is_first[:, None], ones, others), other_faults | one_faults
        differs = (ones[:, 0] != 0) & (others[:, 0] != 0) & (union_of(ones) != union_of(others))
        differs |= is_first & (has_second & (second.sizes != sizes))[rows]
        for hand in np.flatnonzero(differs).tolist():
            faults[hand] = Fault(spelt_groups(groups[hand].tolist()), OTHER_CARDS)
        groups[[*faults]] = 0
        before = holders[
            np.minimum((first.sizes.cumsum() - first.sizes)[rows] + places, len(holders) - 1)
        ]
        is_theirs = is_second & ~is_first
        is_theirs[[*other_faults.keys() - one_faults.keys()]] = True
        return Holdings(sizes, groups, faults), np.where(is_theirs, number, before).astype(np.int8)

    # Rows that are no hands, and hands that are bad.

    def _find_kinds_with_hands(self) -> Array:
        """The keys of the kinds of event that hold a whole hand somewhere in the table."""
        kinds = [np.zeros(0, np.int64)]
        for batch in self.table.batches() if self.layout.event else ():
            counts = (
                card_counts(self._texts(each, batch.cells), self._numbering)
                for each in self.layout.holders
            )
            is_whole = [
                ((cards > 0) & (cards % HAND_SIZE == 0))
                .reshape(len(batch.has_cards), -1)
                .any(axis=1)
                for cards in counts
            ]
            kinds.append(np.unique(self._kinds(batch)[np.any(is_whole, axis=0)]))
        return np.unique(np.concatenate(kinds))

    def _kinds(self, batch: Batch) -> Array:
        return keys_of(first_filled([*map(batch.cells, columns_in(self.layout.event))]))

    def _without_other_rows(self, part: Part, batch: Batch) -> Part:
        """Pass over events that deal or arrange nothing, and totals."""
        is_idle = np.bincount(part.rows, part.groups[:, 0] != 0, len(batch.has_cards)) == 0
        is_idle[[*batch.rows.errors]] = False
        is_event = np.zeros(len(is_idle), bool)
        if len(self._kinds_with_hands):
            is_event = is_idle & ~np.isin(self._kinds(batch), self._kinds_with_hands)
        is_idle &= ~batch.has_cards & ~is_event & (batch.rows.bundles == NO_BUNDLE)
        is_total = np.zeros(len(is_idle), bool)
        if is_idle.any() and self.table.with_cards:
            is_total[is_idle] = self._are_totals(batch, is_idle)
            if self.table.has_keys:
                is_event[is_idle] = self._have_other_keys(batch, is_idle) & ~is_total[is_idle]
        self._passed += Counter(event=np.count_nonzero(is_event), row=np.count_nonzero(is_total))
        return part.at(np.flatnonzero(~(is_event | is_total)[part.rows]))

    def _are_totals(self, batch: Batch, rows: Array) -> Array:
        """One says so, or has only numbers where a deal has its hands."""
        is_total = np.zeros(np.count_nonzero(rows), bool)
        for number, column in enumerate(self.table.columns):
            if column.filled_elsewhere:
                cells = batch.cells(number).filter(rows)
                is_total |= matching(cells, words.LIKE_A_TOTAL)
        holder = self.layout.holders[0]
        if holder.kind == "seats":
            numbers = [
                whole_numbers(trimmed(batch.cells(at).filter(rows))) for at in holder.columns
            ]
            is_total |= np.sum(np.array(numbers) != NO_NUMBER, axis=0) >= 2
        return is_total

    def _have_other_keys(self, batch: Batch, rows: Array) -> Array:
        """Has each a key that never comes with cards, and none that holds them?"""
        others = [at for at, column in enumerate(self.table.columns) if not column.filled]
        filled = [
            np.any(
                [np.zeros(len(rows), bool), *(is_filled(batch.cells(at)) for at in columns)], axis=0
            )
            for columns in (others, self.layout.columns_of("cards"))
        ]
        return np.asarray((filled[0] & ~filled[1])[rows])

    def _with_faults(self, part: Part, batch: Batch) -> Part:
        errors = dict(batch.rows.errors)
        read = [*self.layout.used, *columns_in(*self.layout.kept)]
        for column in read if self.table.is_a_sheet else ():
            is_unsaved = np.asarray(pc.equal(batch.cells(column), UNSAVED))
            errors |= dict.fromkeys(np.flatnonzero(is_unsaved).tolist(), _UNSAVED)
        if uncut := [row for row, error in errors.items() if error.text]:
            is_uncut = np.isin(part.rows, uncut)  # Such a row is one bad row, and not four.
            part.bundles[is_uncut] = NO_BUNDLE
            part = part.at(np.flatnonzero(~is_uncut | (part.places == 0)))
        for hand in np.flatnonzero(np.isin(part.rows, [*errors])).tolist():
            text, cause = errors[part.rows[hand]]
            own = part.faults.get(hand, Fault(spelt_groups(part.groups[hand].tolist()), "")).text
            part.faults[hand], part.groups[hand] = Fault(text or own.replace(UNSAVED, ""), cause), 0
        for hand in np.flatnonzero(part.groups[:, 0] == 0).tolist():
            if hand not in part.faults:
                where = self.cell_of(int(part.holders[hand]), int(part.places[hand]))
                part.faults[hand] = Fault(
                    "", f"a hand has {HAND_SIZE} cards, not 0: {where} is empty"
                )
        return part

    def cell_of(self, holder: int, place: int) -> str:
        """The column or key in which a hand is written."""
        kind, columns, _ = self.layout.holders[holder]
        if kind == "seats" or len(columns) == 1:
            return quoted(self.table.label(columns[place % len(columns)]), 100)
        return " to ".join(listed(self.table, [column]) for column in (columns[0], columns[-1]))

    # The other cells.

    def first_seat(self, field: Field) -> int | None:
        return words.first_number(map(words.place_in, words_in(self.table, field)))

    def turns(self, part: Part, cells: Cells, field: Field) -> Array:
        """Each hand's seat or turn from 0 to 3, or NO_PLACE."""
        places = each_distinct(words.place_in, self.texts(part, cells, field, True), np.int8)
        return words.turns_of(places, 0 if self.first_seat(field) == 0 else 1).astype(np.int8)

    def _in_seat_order(self, part: Part, cells: Cells) -> Part:
        """The hands of a bundle go round the table, if their seats or a list of names says how."""
        layout = self.layout
        if layout.headings and layout.field("player"):
            mine = keys_of_rows(
                part.bundles, words.name_keys(strings(layout.headings).take(part.places))
            )
            names = words.name_keys(self.texts(part, cells, layout.field("player"), True))
            found = Lookup(keys_of_rows(part.bundles, names)).places_of(mine)
            turns = np.where(found < 0, NO_PLACE, part.places[found])
        elif self.table.bundled:
            seats = self.turns(part, cells, layout.field("seat"))
            turns = np.where(seats == NO_PLACE, part.places, seats)
        else:
            return part
        fours = whole_bundles(part.bundles)
        fours = fours[are_four_places(turns[fours])]
        order = np.arange(len(turns))
        order[fours[:, :1] + turns[fours]] = fours
        if (order == np.arange(len(order))).all():
            return part
        part = part.at(order)
        if not layout.headings:  # Those still go by the places of their columns.
            part.places[fours] = np.arange(4)
        return part

    def players(self, part: Part, cells: Cells) -> Texts:
        if self.layout.headings:
            return texts_at(
                strings(self.layout.headings), np.where(part.bundles == NO_BUNDLE, -1, part.places)
            )
        return self.texts(part, cells, self.layout.field("player"), True)

    def texts(self, part: Part, cells: Cells, field: Field, per_hand: bool = False) -> Texts:
        """A field's cell for each hand, less any padding."""
        return trimmed(self.as_written(part, cells, field, per_hand))

    def as_written(self, part: Part, cells: Cells, field: Field, per_hand: bool = False) -> Texts:
        """A field that is `per_hand` is empty where one cell stands for a whole deal."""
        found, is_bundled = [], part.bundles != NO_BUNDLE
        for source in field:
            texts = [self._with_events(cells, column) for column in source]
            if len(source) == 4:
                at = np.where(is_bundled, part.places.astype(int) * len(texts[0]) + part.rows, -1)
                found.append(texts_at(pa.concat_arrays(texts), at))
            elif per_hand and not self.table.columns[source[0]].is_own and is_bundled.any():
                found.append(texts_at(texts[0], np.where(is_bundled, -1, part.rows)))
            else:
                is_each_row = (
                    len(texts[0]) == len(part.rows)
                    and not is_bundled.any()
                    and part.rows[-1] == len(part.rows) - 1
                )
                found.append(texts[0] if is_each_row else texts[0].take(part.rows))
        texts = first_filled(found) if found else blanks(len(part.rows))
        return pc.replace_substring(texts, UNSAVED, "") if self.table.is_a_sheet else texts

    def _with_events(self, cells: Cells, column: int) -> Texts:
        """What only events without cards say, such as who deals, goes to the rows with their id."""
        ids, about = self.layout.roles.get("deal", ()), self.table.columns[column]
        if about.filled or not about.filled_elsewhere or not ids or column in columns_in(*ids):
            return cells(column)

        def keys(cells: Cells) -> Array:
            parts = (first_filled([*map(cells, columns_in(field))]) for field in ids)
            return keys_of_rows(*(keys_of(trimmed(part)) for part in parts))

        if column not in self._said_by_events:
            said = [(batch.cells, is_filled(batch.cells(column))) for batch in self.table.batches()]
            self._said_by_events[column] = (
                Lookup(np.concatenate([keys(each)[rows] for each, rows in said])),
                pa.concat_arrays([each(column).filter(rows) for each, rows in said]),
            )
        lookup, texts = self._said_by_events[column]
        return texts_at(texts, lookup.places_of(keys(cells)))


def _is_there(holdings: Holdings) -> Array:
    is_there = (holdings.groups[:, 0] != 0).astype(int)
    is_there[[*holdings.faults]] = 1
    return is_there


def _spread(
    holdings: Holdings, sizes: Array, rows: Array, places: Array
) -> tuple[Array, dict[int, Fault]]:
    """Its groups and faults for hands at these rows and places. Rows of another size have none."""
    fits = (holdings.sizes == sizes)[rows]
    hands = (holdings.sizes.cumsum() - holdings.sizes)[rows[fits]] + places[fits]
    groups, new_place = np.zeros((len(rows), 4), np.int64), np.full(len(holdings.groups), -1)
    groups[fits], new_place[hands] = holdings.groups[hands], np.flatnonzero(fits)
    return groups, {
        int(new_place[at]): fault for at, fault in holdings.faults.items() if new_place[at] >= 0
    }


def whole_bundles(bundles: Array) -> Array:
    """The (n, 4) hands of the bundles that have four."""
    starts = np.flatnonzero(np.diff(bundles, prepend=NO_BUNDLE - 1))
    is_whole = (np.diff(starts, append=len(bundles)) == 4) & (bundles[starts] != NO_BUNDLE)
    return (starts[is_whole, None] + np.arange(4)).astype(np.int32)


def are_four_places(turns: Array) -> Array:
    """Which rows of four have each of 0 to 3?"""
    return np.asarray(union_of(np.left_shift(1, turns + 1, dtype=np.int8)) == 0b11110)
