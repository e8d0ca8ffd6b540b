"""Applying a layout: a table's rows become hands, a row each."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import CardReader, Fault, Holdings, card_counts
from hazari._batch.cells.numbering import Numbering
from hazari._batch.cells.spreadsheet_guard import unguarded
from hazari._batch.cells.texts import (
    Lookup,
    Texts,
    blanks,
    each_distinct,
    first_filled,
    is_filled,
    keys_of,
    matching,
    trimmed,
)
from hazari._batch.cells.words import NO_PLACE, name_keys, plain_name
from hazari._batch.read.fields import FieldReader, Part
from hazari._batch.read.layout import Holder, cell_of, columns_in
from hazari._batch.source.plain import PlainText
from hazari._batch.source.table import NO_BUNDLE, UNSAVED, Batch, Cells, Note, moved_to
from hazari._game.cards import HAND_SIZE, spelt_groups
from hazari._game.wording import counted
from hazari._kernels.data import Array, how_many, union_of
from hazari._kernels.text.hashing import keys_of_rows

OTHER_CARDS = "the groups do not hold the same cards as the hand"
_UNSAVED = Fault("", "a formula has no saved value: open the workbook in a spreadsheet and save it")
_NO_HAND = f"a hand has {HAND_SIZE} cards, not "
_MOST_SEARCHED = 100  # columns, for the words of a total or a remark


class HandReader:
    def __init__(self, fields: FieldReader, numbering: Numbering, note: Note) -> None:
        self._fields, self._table, self._layout = fields, fields.table, fields.layout
        self._numbering, self._note = numbering, note
        self._cards = CardReader(numbering, self._all_card_texts, note)
        self._passed = Counter[str]()
        self._kinds_with_hands = self._find_kinds_with_hands()

    def parts(self) -> Iterator[tuple[Part, Array, Cells]]:
        """Each batch's hands, their groups as in `Holdings`, and its cells."""
        for batch in self._table.batches():
            if self._layout.is_own_result and self._table.may_be_guarded:
                batch = batch._replace(
                    cells=replace(batch.cells, load=partial(_unguarded, batch.cells))
                )
            part, groups = self._read(batch)
            if batch.rows.errors or self._table.is_a_sheet or not groups[:, 0].all():
                part, groups = self._with_faults(part, groups, batch)
            if len(groups) and (order := self._seat_order(part, batch.cells)) is not None:
                # Hands under headings still go by the places of their columns.
                places = part.places[order] if self._layout.headings else _places_in(part.bundles)
                part, groups = part.at(order)._replace(places=places), groups[order]
            if len(groups):
                yield part, groups, batch.cells
        for noun, kind in (
            ("event", "without cards"),
            ("row", "of totals"),
            ("remark", "at the end"),
        ):
            if self._passed[noun]:
                self._note(f"passed over {counted(self._passed[noun], noun)} {kind}")

    # The cards.

    def _all_card_texts(self) -> Iterator[Texts]:
        if isinstance(self._table, PlainText):
            yield from self._table.from_here()
            return
        for batch in self._table.batches():
            yield from (self._texts(holder, batch.cells) for holder in self._layout.holders)

    def _texts(self, holder: Holder, cells: Cells) -> Texts:
        """A text for each row, or four for each if the holder has a column a seat."""
        parts = [*map(cells, holder.columns)]
        if len(parts) == 1:
            return parts[0]
        if holder.kind == "seats":
            rows, places = np.divmod(np.arange(4 * len(parts[0])), 4)
            return pa.concat_arrays(parts).take(places * len(parts[0]) + rows)
        runs = groupby(zip(self._group_numbers(holder), parts, strict=False), itemgetter(0))
        groups = (pc.binary_join_element_wise(*map(itemgetter(1), run), " ") for _, run in runs)
        is_there = np.any([is_filled(trimmed(part)) for part in parts], axis=0)
        return pc.if_else(is_there, pc.binary_join_element_wise(*groups, "|"), "")

    def _group_numbers(self, holder: Holder) -> list[str]:
        """The group that each of its columns belongs to. A fifth column is the spare."""
        names = (plain_name(self._table.columns[at].keys[-1]) for at in holder.columns)
        if holder.kind == "groups" and len(holder.columns) < HAND_SIZE:
            return [*"12344"]
        return [found[1] if (found := words.CARD_OF_A_GROUP.match(name)) else "" for name in names]

    def _holdings(self, holder: Holder, batch: Batch) -> Holdings:
        texts, lines = self._texts(holder, batch.cells), batch.rows.lines
        if self._table.bundled and not any(self._table.columns[at].is_own for at in holder.columns):
            is_bundled = batch.rows.bundles != NO_BUNDLE
            texts = pc.if_else(is_bundled.repeat(len(texts) // len(lines)), "", texts)
        if len(self._layout.holders) > 1:
            texts = self._without_remarks(texts, holder)
        if holder.kind != "seats":
            return self._cards.read(texts, lines, holder.kind == "groups" and holder.is_named)
        sizes, groups, faults = self._cards.read(texts, lines.repeat(4))
        firsts = sizes.cumsum() - sizes
        groups, faults = groups[firsts], moved_to(firsts, faults)
        for cell in np.flatnonzero(sizes > 1).tolist():
            faults[cell], groups[cell] = Fault(texts[cell].as_py(), _NO_HAND + "a whole deal"), 0
        return Holdings(np.full(len(lines), 4), groups, faults)

    def _without_remarks(self, texts: Texts, holder: Holder) -> Texts:
        """Where another column may have the hand, a cell such as n/a is as good as empty."""
        if not holder.is_named:
            return pc.if_else(card_counts(texts, self._numbering) == 0, "", texts)
        is_a_remark = np.asarray(pc.binary_length(texts)) < HAND_SIZE
        is_a_remark[is_a_remark] = each_distinct(
            lambda text: plain_name(text.replace("|", "")) in words.NOBODY,
            texts.filter(is_a_remark),
        )
        return pc.if_else(is_a_remark, "", texts)

    def _read(self, batch: Batch) -> tuple[Part, Array]:
        found = [self._holdings(holder, batch) for holder in self._layout.holders]
        (sizes, groups, faults), holders = _joined(found)
        lines, _, bundles, places = batch.rows
        rows = np.arange(len(sizes), dtype=np.int32)
        if len(groups) > len(sizes):  # A row of four hands is a bundle too.
            rows = rows.repeat(sizes)
            is_wide = sizes[rows] > 1
            bundles = np.where(is_wide, bundles.max() + 1 + rows, bundles[rows])
            lines, places = lines[rows], np.where(is_wide, _places_in(bundles), places[rows])
        bundles, places = bundles.astype(np.int32), places.astype(np.int8)
        return Part(rows, lines, bundles, places, holders, faults), groups

    def _seat_order(self, part: Part, cells: Cells) -> Array | None:
        """The hands of each bundle round the table, by their seats or by a list of names."""
        layout, fields = self._layout, self._fields
        if layout.headings and layout.field("player"):
            listed = name_keys(fields.texts(part, cells, layout.field("player"), True))
            own = keys_of_rows(part.bundles, name_keys(fields.players(part, cells)))
            found = Lookup(keys_of_rows(part.bundles, listed)).places_of(own)
            turns = np.where(found < 0, NO_PLACE, part.places[found])
        elif self._table.bundled:
            seats = fields.turns(part, cells, layout.field("seat"))
            turns = np.where(seats == NO_PLACE, part.places, seats)
        else:
            return None
        fours, order = whole_bundles(part.bundles), np.arange(len(turns))
        fours = fours[are_four_places(turns[fours])]
        order[fours[:, :1] + turns[fours]] = fours
        return order

    # Rows that are no hands, and hands that are bad.

    def _with_faults(self, part: Part, groups: Array, batch: Batch) -> tuple[Part, Array]:
        errors = batch.rows.errors | dict.fromkeys(self._unsaved_rows(batch), _UNSAVED)
        is_idle = np.bincount(part.rows, groups[:, 0] != 0, len(batch.has_cards)) == 0
        is_idle[[*errors]] = False
        # A row that could not be cut into cells is one bad row, and not four.
        is_uncut = np.isin(part.rows, [row for row, error in errors.items() if error.text])
        part.bundles[is_uncut] = NO_BUNDLE
        is_dropped = self._are_no_hands(batch, is_idle)[part.rows] | (is_uncut & (part.places > 0))
        part, groups = part.at(np.flatnonzero(~is_dropped)), groups[~is_dropped]
        for hand in np.flatnonzero(np.isin(part.rows, [*errors])).tolist():
            text, cause = errors[part.rows[hand]]
            own = part.faults[hand].text if hand in part.faults else spelt_groups(groups[hand])
            part.faults[hand], groups[hand] = Fault(text or own.replace(UNSAVED, ""), cause), 0
        for hand in np.flatnonzero(groups[:, 0] == 0).tolist():
            if hand not in part.faults:
                holder = self._layout.holders[part.holders[hand]]
                where = cell_of(self._table, holder, part.places[hand])
                part.faults[hand] = Fault("", f"{_NO_HAND}0: {where} is empty")
        return part, groups

    def _unsaved_rows(self, batch: Batch) -> Iterator[int]:
        read = [*self._layout.used, *columns_in(*self._layout.kept)]
        for column in read if self._table.is_a_sheet else ():
            yield from pc.indices_nonzero(pc.equal(batch.cells(column), UNSAVED)).to_pylist()

    def _are_no_hands(self, batch: Batch, is_idle: Array) -> Array:
        """Which of the rows without a good hand are totals, remarks, or events that hold none."""
        is_event, is_total, is_a_remark = np.zeros((3, len(is_idle)), bool)
        if len(self._kinds_with_hands):
            is_event = is_idle & ~np.isin(self._kinds(batch), self._kinds_with_hands)
        is_bare = is_idle & ~is_event & ~batch.has_cards & (batch.rows.bundles == NO_BUNDLE)
        if is_bare.any() and self._table.with_cards:
            is_total[is_bare] = self._are_totals(batch, is_bare)
            if self._table.has_keys:
                is_event |= is_bare & ~is_total & self._have_other_keys(batch)
            else:
                is_a_remark[is_bare] = self._are_remarks(batch, is_bare) & ~is_total[is_bare]
        self._passed.update(
            event=how_many(is_event), row=how_many(is_total), remark=how_many(is_a_remark)
        )
        return np.asarray(is_event | is_total | is_a_remark)

    def _kinds(self, batch: Batch) -> Array:
        return keys_of(first_filled([*map(batch.cells, columns_in(self._layout.event))]))

    def _find_kinds_with_hands(self) -> Array:
        """The keys of the kinds of event that hold a whole hand somewhere in the table."""
        kinds = np.zeros(0, np.int64)
        for batch in self._table.batches() if self._layout.event else ():
            for holder in self._layout.holders:
                cards = card_counts(self._texts(holder, batch.cells), self._numbering)
                is_whole = np.isin(cards, (HAND_SIZE, 4 * HAND_SIZE))
                rows = is_whole.reshape(len(batch.has_cards), -1).any(axis=1)
                kinds = np.union1d(kinds, self._kinds(batch)[rows])
        return kinds

    def _are_totals(self, batch: Batch, rows: Array) -> Array:
        """One says so, or has numbers where a deal has its hands."""
        count = partial(_count_matches, batch, rows)
        is_total = count(range(len(self._table.columns))[:_MOST_SEARCHED], words.LIKE_A_TOTAL) > 0
        if (holder := self._layout.holders[0]).kind == "seats":
            is_total |= count(holder.columns, r"^\s*-?[0-9][0-9,.]*\s*$") > 1
        return is_total

    def _are_remarks(self, batch: Batch, rows: Array) -> Array:
        """One is a lone sentence under the last hand. Between two, it may stand for a lost deal."""
        layout, count = self._layout, partial(_count_matches, batch, rows)
        columns = range(len(self._table.columns))[:_MOST_SEARCHED]
        of_one_hand = {*layout.columns_of("cards"), *layout.columns_of("player")}
        is_wide = layout.holders[0].kind == "seats"
        others = [at for at in columns if is_wide or at not in of_one_hand]
        is_last = batch.rows.lines[rows] > self._table.last_line_with_cards
        is_alone = count(columns, r"\S") == 1
        return np.asarray(is_last & is_alone & (count(others, words.LIKE_A_REMARK) == 1))

    def _have_other_keys(self, batch: Batch) -> Array:
        """Has each row a key that never comes with cards, and none that holds them?"""
        has_other, has_cards = np.zeros((2, len(batch.has_cards)), bool)
        for number, column in enumerate(self._table.columns):
            if not column.filled:
                has_other |= is_filled(batch.cells(number))
        for number in self._layout.columns_of("cards"):
            has_cards |= is_filled(batch.cells(number))
        return np.asarray(has_other & ~has_cards)


def _count_matches(batch: Batch, rows: Array, columns: Iterable[int], pattern: str) -> Array:
    """For each of some rows, how many of its cells in these columns match."""
    cells = pa.concat_arrays([blanks(0), *(batch.cells(at).filter(rows) for at in columns)])
    return np.asarray(matching(cells, pattern).reshape(-1, rows.sum()).sum(axis=0))


def _unguarded(cells: Cells, column: int) -> Texts:
    return unguarded(cells(column))


def _joined(found: list[Holdings]) -> tuple[Holdings, Array]:
    """Each hand from the first holder that has it, and that holder. Later ones must agree."""
    if len(found) == 1:
        return found[0], np.zeros(len(found[0].groups), np.int8)
    count = len(found[0].sizes)
    # Here each row has four slots, of which a lone hand takes the first.
    groups, holders = np.zeros((4 * count, 4), np.int64), np.full(4 * count, -1, np.int8)
    sizes, faults = np.zeros(count, int), dict[int, Fault]()
    for number, holdings in enumerate(found):
        slots = np.flatnonzero(np.arange(4) < holdings.sizes[:, None])
        is_there = holdings.groups[:, 0] != 0
        is_there[[*holdings.faults]] = True
        held, own = union_of(groups[slots]), union_of(holdings.groups)
        for slot in slots[(held != 0) & (own != 0) & (held != own)].tolist():
            faults[slot] = Fault(spelt_groups(groups[slot]), OTHER_CARDS)
        for hand, fault in holdings.faults.items():
            if faults.setdefault(int(slots[hand]), fault) is fault:
                holders[slots[hand]] = number
        is_new = is_there & (holders[slots] < 0)
        groups[slots[is_new]], holders[slots[is_new]] = holdings.groups[is_new], number
        np.maximum.at(sizes, slots[is_there] // 4, holdings.sizes[slots[is_there] // 4])
    groups[[*faults]] = 0
    sizes = np.where(sizes > 0, sizes, found[0].sizes)
    slots = np.flatnonzero(np.arange(4) < sizes[:, None])
    return Holdings(sizes, groups[slots], moved_to(slots, faults)), np.maximum(holders[slots], 0)


def _places_in(bundles: Array) -> Array:
    """Each hand's place in its bundle, or 0."""
    counted = np.arange(len(bundles))
    is_first = (np.diff(bundles, prepend=NO_BUNDLE) != 0) | (bundles == NO_BUNDLE)
    return np.asarray(counted - np.maximum.accumulate(counted * is_first), np.int8)


def whole_bundles(bundles: Array) -> Array:
    """The (n, 4) hands of the bundles that have four."""
    firsts = np.flatnonzero((bundles[3:] == bundles[:-3]) & (bundles[3:] != NO_BUNDLE))
    return firsts.astype(np.int32)[:, None] + np.arange(4, dtype=np.int32)


def are_four_places(turns: Array) -> Array:
    """Which rows of four have each of 0 to 3?"""
    return np.asarray(union_of(np.left_shift(1, turns + 1, dtype=np.int8)) == 0b11110)
