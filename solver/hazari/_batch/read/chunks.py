"""A chunk: the hands that one thread or worker takes at a time, in the order of the input.

Where a deal's rows are far apart, each chunk that has one of them brings the others along as
*companions*. So no result has to be put back in order.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells.cards import Fault
from hazari._batch.cells.texts import Texts, is_filled, null_if_blank, trimmed
from hazari._batch.cells.words import LONGEST_NAME
from hazari._batch.read.deals import ABSENT
from hazari._batch.read.fields import Part
from hazari._batch.read.hands import OTHER_CARDS
from hazari._batch.read.layout import cell_of
from hazari._batch.read.stretch import Stretch
from hazari._batch.source.table import Cells
from hazari._game.cards import spelt_groups
from hazari._kernels.data import Array, union_of

_MOST_BYTES = 1 << 22  # of text in a chunk

# What the input says of a deal besides its cards.
ABOUT = np.dtype(
    [
        ("id", "<i8"),  # a key, like the next two
        ("series", "<i8"),  # the parts of its id besides the number, such as a table
        ("match", "<i8"),
        ("number", "<i8"),  # below 0 if unknown, like the next
        ("moment", "<i8"),
        ("solved", "<i8"),  # how many of its hands an earlier batch arranged
    ]
)


class Deals(NamedTuple):
    hands: Array  # (n, 4), as they sit; ABSENT where a deal lacks one
    turns: Array  # (n, 4): when each plays in the first trick, from 0
    is_seated: Array  # It has four hands, and their order of play is known.
    about: Array | None  # of ABOUT, if the table names players
    points: Array | None  # (n, 4) as logged, or below 0

    def at(self, deals: Array) -> "Deals":
        return Deals(*(None if each is None else each.take(deals, 0) for each in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Chunk:
    count: int  # of its own hands, which come before the companions
    lines: Array
    groups: Array  # (n, 4) masks as given, or the hand and three zeros, or zeros for a bad row
    player_keys: Array | None
    deals: Deals
    is_first: Array  # by deal: No earlier chunk has any of its hands.
    # The rest is of its own hands only.
    faults: dict[int, Fault]
    ids: Texts | None
    players: Texts | None  # null for a hand without a name
    kept: list[Texts]
    cells: Array  # where each was written, as a place in `cell_names`
    cell_names: list[str]  # empty if that goes without saying

    def id_at(self, row: int) -> str | None:
        return _start_of(self.ids, row)

    def player_at(self, row: int) -> str | None:
        return _start_of(self.players, row)


def _start_of(texts: Texts | None, row: int) -> str | None:
    text = texts[row].as_py() if texts is not None and row < len(texts) else None
    return str(text[:LONGEST_NAME]) if text else None


def chunks_of(stretch: Stretch, deals: Deals, size: int) -> Iterator[Chunk]:
    return _Cutter(stretch, deals).chunks(size)


class _Cutter:
    def __init__(self, stretch: Stretch, deals: Deals) -> None:
        table, layout = stretch.fields.table, stretch.fields.layout
        self._stretch, self._layout, self._deals = stretch, layout, deals
        self._deal_of = np.full(stretch.count + 1, -1, np.int32)  # The last is for ABSENT.
        self._deal_of[deals.hands] = np.arange(len(deals.hands), dtype=np.int32)[:, None]
        self._is_kept = np.ones(stretch.count, bool)
        self._is_kept[stretch.dealt] = False
        self._player_keys = stretch.players() if layout.names_players else None
        self._lines, self._groups = stretch.lines(), stretch.of_cards(np.asarray)
        self._slips = self._with_other_cards()
        has_several = len(layout.columns_of("cards")) > 1 or (table.bundled and table.has_keys)
        is_telling = (has_several or layout.names_players) and not layout.is_own_result
        holders = layout.holders if is_telling else ()
        self._cell_names = [cell_of(table, each, place) for each in holders for place in range(4)]

    def _with_other_cards(self) -> dict[int, Fault]:
        """Spoil the hands that were arranged with other cards than they were dealt."""
        arranged, dealt = (
            self._groups[hands] for hands in (self._stretch.arranged, self._stretch.dealt)
        )
        slips = self._stretch.arranged[
            (arranged[:, 0] != 0) & (union_of(arranged) != union_of(dealt))
        ]
        faults = {
            hand: Fault(spelt_groups(self._groups[hand]), OTHER_CARDS) for hand in slips.tolist()
        }
        self._groups[slips] = 0
        return faults

    def chunks(self, size: int) -> Iterator[Chunk]:
        stretch, layout, reader = self._stretch, self._layout, self._stretch.fields
        kept = (stretch.texts(partial(reader.as_written, field=field)) for field in layout.kept)
        players = stretch.texts(reader.players) if layout.names_players else repeat(None)
        start = 0
        for (part, _), ids, names, *columns in zip(
            stretch.parts(), self._ids(), players, *kept, strict=False
        ):
            texts = [
                None if each is None else null_if_blank(each) for each in (ids, names, *columns)
            ]
            own = np.flatnonzero(self._is_kept[start : start + len(part.rows)])
            text_bytes = sum(each.nbytes for each in texts if each is not None)
            for hands in self._cut(
                own, start, min(size, 1 + len(own) * _MOST_BYTES // (1 + text_bytes))
            ):
                yield self._chunk(part, start, hands, texts)
            start += len(part.rows)

    def _ids(self) -> Iterator[Texts | None]:
        """All the parts of an id that the user gave are shown. A merged cell is a whole deal's."""
        fields, reader = self._layout.roles.get("deal", ()), self._stretch.fields
        fields, start, last = fields if "deal" in self._layout.given else fields[:1], 0, ""
        if not fields:
            yield from repeat(None)

        def joined(part: Part, cells: Cells) -> Texts:
            parts = [reader.texts(part, cells, field) for field in fields]
            return (
                parts[0] if len(parts) == 1 else trimmed(pc.binary_join_element_wise(*parts, " "))
            )

        is_seated = np.append(self._deals.is_seated, False)
        for ids in self._stretch.texts(joined):
            is_merged = ~is_filled(ids) & is_seated[self._deal_of[start : start + len(ids)]]
            if is_merged.any() and self._stretch.spans_rows and not self._layout.is_own_result:
                above = pc.fill_null_forward(null_if_blank(ids)).fill_null(last)
                ids = pc.if_else(is_merged, above, ids)
            start, last = start + len(ids), ids[-1].as_py()
            yield ids

    def _cut(self, own: Array, start: int, size: int) -> Iterator[Array]:
        """Into even pieces of about `size`. A deal whose rows are together is not cut."""
        size, first = math.ceil(len(own) / max(round(len(own) / size), 1)), 0
        while first < len(own):
            stop = min(first + size, len(own))
            deal = self._deal_of[start + own[stop - 1]]
            while stop < len(own) and deal >= 0 and self._deal_of[start + own[stop]] == deal:
                stop += 1
            yield own[first:stop]
            first = stop

    def _deals_of(self, hands: Array) -> tuple[Deals, Array, Array]:
        """A chunk's deals, which of them no earlier chunk has, and its hands with companions."""
        if not len(self._deals.hands):
            return self._deals, self._deals.is_seated, hands
        numbers = self._deal_of.take(hands)
        numbers = np.sort(numbers[numbers >= 0])
        deals = self._deals.at(numbers[np.diff(numbers, prepend=-1) > 0])
        is_there = deals.hands != ABSENT
        is_earlier = is_there & (deals.hands < hands[0])
        is_other = is_earlier | (deals.hands > hands[-1])
        new_place = np.zeros(hands[-1] - hands[0] + 1, np.int32)
        new_place[hands - hands[0]] = np.arange(len(hands))
        places = np.where(is_there, new_place.take(deals.hands - hands[0], mode="clip"), ABSENT)
        places[is_other] = len(hands) + np.arange(np.count_nonzero(is_other))
        every = np.append(hands, deals.hands[is_other])
        return deals._replace(hands=places), ~is_earlier.any(axis=1), every

    def _chunk(self, part: Part, start: int, own: Array, texts: list[Texts | None]) -> Chunk:
        hands = start + own
        deals, is_first, every = self._deals_of(hands)
        groups = self._groups.take(every, axis=0)
        faults = {
            row: part.faults.get(own[row]) or self._slips[hands[row]]
            for row in np.flatnonzero(groups[: len(own), 0] == 0).tolist()
        }
        ids, players, *kept = (None if each is None else each.take(own) for each in texts)
        return Chunk(
            count=len(own),
            lines=self._lines.take(every).astype(np.int64, copy=False),
            groups=groups,
            player_keys=None if self._player_keys is None else self._player_keys[every],
            deals=deals,
            is_first=is_first,
            faults=faults,
            ids=ids,
            players=players,
            kept=kept,
            cells=(part.holders * 4 + part.places).take(own),
            cell_names=self._cell_names,
        )
