"""Gathering hands into deals: the four of a bundle, or four rows with one id wherever they stand."""

from typing import NamedTuple

import numpy as np

from hazari._batch.cells.texts import Lookup, is_filled
from hazari._batch.cells.words import NO_PLACE, name_keys
from hazari._batch.read.hands import are_four_places, whole_bundles
from hazari._batch.read.layout import Layout
from hazari._batch.read.stretch import Stretch
from hazari._batch.source.table import NO_BUNDLE
from hazari._game.cards import PACK
from hazari._kernels.data import Array, union_of
from hazari._kernels.play.fours import fours_among
from hazari._kernels.text.hashing import BLANK, keys_of_rows

ABSENT = -1  # in the place of a hand that a deal lacks
_FEWEST_CARDS = 46  # of a deal with a few slips. Four hands of different deals have about 36.
_NO_DEALS = np.zeros((0, 4), np.int32)


class Gathered(NamedTuple):
    """Each deal is four hands in the order that they sit, if that is known, or else as they stand."""

    deals: Array
    has_seats: Array  # by deal: Its hands say where they sit.
    is_in_order: Array  # by deal: They sit as they stand, in a bundle or in rows together.
    has_bad_seats: Array  # by deal: They give seats, but not each one once.
    short: Array  # (n, 4): hands that share an id or a bundle, but are too few
    left: Array  # the other hands that have a seat, but are in no deal
    mixed: Array  # the hands of several deals that nothing tells apart

    def at(self, deals: Array) -> "Gathered":
        return Gathered(*(each[deals] for each in self[:4]), *self[4:])  # type: ignore[call-arg]


def occurrences(keys: Array) -> Array:
    """For each key, how many times it came before."""
    order = np.argsort(keys, kind="stable")
    counted = np.arange(len(keys), dtype=np.int32)
    is_first = np.diff(keys[order], prepend=keys[order[:1]] - 1) != 0
    counts = np.empty(len(keys), np.int32)
    counts[order] = counted - np.maximum.accumulate(counted * is_first)
    return counts


def gather(stretch: Stretch, layout: Layout) -> Gathered:
    stretch.dealt = stretch.arranged = np.zeros(0, np.int32)
    bundles, field = stretch.bundles(), layout.field("seat") or layout.field("order")
    deals, short, seats = whole_bundles(bundles), _NO_DEALS, stretch.turns(field)
    says_a_seat = (
        stretch.values(field, is_filled, False, True) if field else np.zeros(len(seats), bool)
    )
    is_free = np.ones(stretch.count, bool)
    is_free[deals] = False
    in_order, mixed = len(deals), np.zeros(0, np.int32)
    if stretch.spans_rows:
        keys, masks = stretch.ids(layout.roles.get("deal", ())), stretch.masks()
        if not layout.is_own_result:
            deals = _with_twins(stretch, layout, keys, masks, seats, bundles, deals)
            is_free[:], in_order = True, len(deals)
            is_free[deals], is_free[stretch.dealt] = False, False
            says_a_seat[stretch.arranged] |= says_a_seat[stretch.dealt]
        has_an_id = (keys != BLANK) | layout.is_own_result
        rows = _Rows(keys, masks, seats, is_free & has_an_id & (says_a_seat | (not field)))
        together, apart = rows.take_deals(stretch)
        short, mixed = rows.what_is_left()
        short = short if field or layout.lead else _NO_DEALS
        deals, in_order = np.concatenate([deals, together, apart]), in_order + len(together)
        is_free[deals] = False
    is_free[short[short != ABSENT]] = False
    short = np.concatenate([short, _in_fours(bundles, is_free & (bundles != NO_BUNDLE))])
    is_free[short[short != ABSENT]] = False
    turns = seats[deals]
    has_seats = are_four_places(turns)
    has_bad_seats = ~has_seats & says_a_seat[deals].any(axis=1)
    if len(stretch.dealt):  # Where only those who arranged gave seats, the bundle gives the rest.
        has_bad_seats &= ((turns != np.arange(4)) & says_a_seat[deals]).any(axis=1)
    moved = np.flatnonzero(has_seats & (turns != np.arange(4)).any(axis=1))
    deals[moved[:, None], turns[moved]] = deals[moved]
    is_in_order = np.arange(len(deals)) < in_order
    left = np.flatnonzero(is_free & says_a_seat)
    return Gathered(deals, has_seats, is_in_order, has_bad_seats, short, left, mixed)


def _with_twins(
    stretch: Stretch,
    layout: Layout,
    keys: Array,
    masks: Array,
    seats: Array,
    bundles: Array,
    deals: Array,
) -> Array:
    """Pair each hand that is only dealt with the row that arranges it, which takes its place."""
    is_arranged = stretch.are_arranged()
    is_dealt = (masks != 0) & ~is_arranged & (keys != BLANK)
    if not (is_dealt.any() and is_arranged.any()):
        return deals
    players = stretch.array(lambda *part: name_keys(stretch.reader.players(*part)))
    twin_of = np.arange(stretch.count, dtype=np.int32)

    def pair(is_later: Array, label: Array, is_labelled: Array | bool = True) -> None:
        is_taken = np.zeros(stretch.count, bool)
        is_taken[twin_of[twin_of != np.arange(stretch.count)]] = True
        firsts = np.flatnonzero(is_dealt & is_labelled & (twin_of == np.arange(stretch.count)))
        seconds = np.flatnonzero(is_later & is_labelled & ~is_taken)
        ones, others = (keys_of_rows(keys[hands], label[hands]) for hands in (firsts, seconds))
        found = Lookup(keys_of_rows(others, occurrences(others))).places_of(
            keys_of_rows(ones, occurrences(ones))
        )
        twin_of[firsts[found >= 0]] = seconds[found[found >= 0]]

    pair(is_arranged, keys_of_rows(masks, players))
    # Other people may play the same cards at another table, but not in a log of events.
    is_bundled = bundles != NO_BUNDLE
    is_a_log = bool(layout.event) or (
        is_bundled[is_dealt].all() and not is_bundled[is_arranged].any()
    )
    if is_a_log or not players[is_dealt].any() or not players[is_arranged].any():
        pair(is_arranged, masks)
    if (twin_of != np.arange(stretch.count)).any():  # Then a player's other cards are a slip.
        places = seats.copy()
        places[deals] = np.where(seats[deals] == NO_PLACE, np.arange(4), seats[deals])
        pair(~is_dealt, players, players != BLANK)
        pair(~is_dealt, places, places != NO_PLACE)
    stretch.dealt = np.flatnonzero(twin_of != np.arange(stretch.count)).astype(np.int32)
    stretch.arranged = twin_of[stretch.dealt]
    masks[stretch.arranged] = masks[stretch.dealt]
    seats[stretch.arranged] = np.where(
        seats[stretch.arranged] == NO_PLACE, seats[stretch.dealt], seats[stretch.arranged]
    )
    # A deal may be in two bundles, and the one that dealt it gives the order.
    was_dealt = is_dealt[deals].any(axis=1)
    is_taken = np.zeros(stretch.count, bool)
    is_taken[twin_of[deals[was_dealt]]] = True
    return np.asarray(twin_of[deals[was_dealt | ~is_taken[deals].any(axis=1)]])


class _Rows:
    """The hands that have an id, and are not yet in a deal."""

    def __init__(self, keys: Array, masks: Array, seats: Array, is_free: Array) -> None:
        self._keys, self._masks, self._seats = keys, masks, seats
        self._free = np.flatnonzero(is_free).astype(np.int32)

    def take_deals(self, stretch: Stretch) -> tuple[Array, Array]:
        """Those whose rows stand together, and the others."""
        packs = self._take_together(must_be_packs=True)
        apart = self._take_apart(self._keys)
        if len(self._free) >= 8:  # A deal that is logged twice has each of its rows twice.
            players = stretch.array(lambda *part: name_keys(stretch.reader.players(*part)), BLANK)
            keys, free = self._keys.copy(), self._free
            copies = occurrences(keys_of_rows(keys[free], self._masks[free], players[free]))
            keys[free] = keys_of_rows(keys[free], copies)
            apart = np.concatenate([apart, self._take_apart(keys)])
        spoilt = self._take_together(must_be_packs=False)
        is_together = np.ptp(apart, axis=1) == 3
        return np.concatenate([packs, spoilt, apart[is_together]]), apart[~is_together]

    def _take(self, deals: Array) -> Array:
        is_taken = np.zeros(len(self._keys), bool)
        is_taken[deals] = True
        self._free = self._free[~is_taken[self._free]]
        return deals

    def _take_together(self, must_be_packs: bool) -> Array:
        free, arrays = self._free, (self._keys, self._masks, self._seats)
        if len(free) < len(self._keys):
            arrays = self._keys[free], self._masks[free], self._seats[free]
        deals = free[fours_among(*arrays, must_be_packs)]
        if not must_be_packs:
            deals = deals[
                (np.ptp(deals, axis=1) == 3)
                & (self._are_seated(deals) | self._are_nearly_packs(deals))
            ]
        return self._take(deals)

    def _are_seated(self, deals: Array) -> Array:
        return are_four_places(self._seats[deals])

    def _are_nearly_packs(self, deals: Array) -> Array:
        masks = self._masks[deals]
        return np.asarray(
            np.bitwise_count(union_of(masks)) + 13 * (masks == 0).sum(axis=1) >= _FEWEST_CARDS
        )

    def _by_key(self, keys: Array) -> tuple[Array, Array, Array]:
        """The free hands in the order of their keys, and where each key starts and its count."""
        own = keys if len(self._free) == len(keys) else keys[self._free]
        hands = self._free[np.argsort(own)]
        ranked = keys[hands]
        starts = np.flatnonzero(np.append(len(hands) > 0, ranked[1:] != ranked[:-1]))
        return hands, starts, np.diff(starts, append=len(hands))

    def _take_apart(self, keys: Array) -> Array:
        hands, starts, sizes = self._by_key(keys)
        deals = np.sort(np.column_stack([hands[starts[sizes == 4] + place] for place in range(4)]))
        is_a_deal = union_of(self._masks[deals]) == PACK
        is_a_deal[~is_a_deal] = self._are_nearly_packs(deals[~is_a_deal])
        return self._take(deals[is_a_deal])

    def what_is_left(self) -> tuple[Array, Array]:
        """The hands of deals that lack some, and those of deals that are mixed up."""
        hands, starts, sizes = self._by_key(self._keys)
        is_short = np.zeros(len(self._keys), bool)
        is_short[hands] = (sizes < 4).repeat(sizes)
        # Hands are several whole deals if they hold each card equally often.
        sums = np.add.reduceat(self._masks[hands], starts) if len(hands) else sizes
        is_mixed = (sizes >= 8) & (sums == sizes // 4 * np.int64(PACK))
        return _in_fours(self._keys, is_short), hands[is_mixed.repeat(sizes)]


def _in_fours(keys: Array, is_wanted: Array) -> Array:
    """The wanted hands that share a key with one or two others, filled out with ABSENT."""
    hands = np.flatnonzero(is_wanted)
    _, groups, sizes = np.unique(keys[hands], return_inverse=True, return_counts=True)
    fours = np.full((len(sizes), 4), ABSENT, np.int32)
    fours[groups, np.minimum(occurrences(keys[hands]), 3)] = hands
    return fours[sizes > 1]
