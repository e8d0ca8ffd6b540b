"""Gathering hands into deals: the four of a bundle, or four rows with one id wherever they are."""

from typing import NamedTuple

import numpy as np

from hazari._batch.cells.texts import Lookup, is_filled
from hazari._batch.cells.words import NO_PLACE
from hazari._batch.read.hands import are_four_places, whole_bundles
from hazari._batch.read.stretch import NO_HANDS, Stretch
from hazari._batch.source.table import NO_BUNDLE
from hazari._game.cards import HAND_SIZE, PACK
from hazari._kernels.data import Array, union_of
from hazari._kernels.play.fours import fours_among
from hazari._kernels.text.hashing import BLANK, keys_of_rows

ABSENT = -1  # in the place of a hand that a deal lacks
_FEWEST_CARDS = 46  # of a deal with a few slips. Four hands of different deals have about 36.
_NO_DEALS = np.zeros((0, 4), np.int32)


class Gathered(NamedTuple):
    """Each deal is four hands in the order that they sit if that is known, or as they stand."""

    deals: Array
    has_seats: Array  # by deal: Its hands say where they sit.
    has_bad_seats: Array  # by deal: They give seats, but not each one once.
    is_together: Array  # by deal: Its hands are a bundle, or rows that follow one another.
    short: Array  # (n, 4): hands that share an id or a bundle, but are too few or too many
    left: Array  # the other hands that have a seat, but are in no deal
    mixed: Array  # the hands of several deals that nothing tells apart


def occurrences(keys: Array) -> Array:
    """For each key, how many times it came before."""
    order, counted = np.argsort(keys, kind="stable"), np.arange(len(keys), dtype=np.int32)
    is_first = np.diff(keys[order], prepend=0) != 0
    counts = np.empty(len(keys), np.int32)
    counts[order] = counted - np.maximum.accumulate(counted * is_first)
    return counts


def gather(stretch: Stretch) -> Gathered:
    return _Gatherer(stretch).gathered()


class _Gatherer:
    def __init__(self, stretch: Stretch) -> None:
        self._stretch, self._layout = stretch, stretch.fields.layout
        stretch.dealt = stretch.arranged = NO_HANDS
        self._field = self._layout.field("seat") or self._layout.field("order")
        self._bundles, self._seats = stretch.bundles(), stretch.turns(self._field)
        self._says_a_seat = self._seats != NO_PLACE
        if self._field and not self._says_a_seat.all():
            self._says_a_seat = stretch.values(self._field, is_filled, False, True)
        self._is_free = np.ones(stretch.count, bool)

    def gathered(self) -> Gathered:
        together, apart = whole_bundles(self._bundles), _NO_DEALS
        short, mixed = _NO_DEALS, NO_HANDS
        if self._stretch.spans_rows:
            self._keys = self._stretch.ids(self._layout.roles.get("deal", ()))
            self._masks = self._stretch.of_cards()
            bundles = self._take(self._with_twins(together))
            by_id, mixed = self._take_by_id()
            by_id, are_together = self._as_dealt(by_id)
            together, apart = np.concatenate([bundles, by_id[are_together]]), by_id[~are_together]
            short = self._take_short()
        deals = self._take(np.concatenate([together, apart]))
        bundled = np.flatnonzero(self._is_free & (self._bundles != NO_BUNDLE))
        short = np.concatenate([short, self._take(_in_fours(self._bundles, bundled))])
        turns, says_a_seat = self._seats[deals], self._says_a_seat[deals]
        has_seats, is_moved = are_four_places(turns), turns != np.arange(4)
        # In a log, those who left have no seat but their place in the bundle that dealt to them.
        is_at_odds = says_a_seat & is_moved if len(self._stretch.dealt) else says_a_seat
        has_bad_seats = ~has_seats & is_at_odds.any(axis=1)
        moved = np.flatnonzero(has_seats & is_moved.any(axis=1))
        deals[moved[:, None], turns[moved]] = deals[moved]
        is_together = np.arange(len(deals)) < len(together)
        left = np.flatnonzero(self._is_free & self._says_a_seat)
        return Gathered(deals, has_seats, has_bad_seats, is_together, short, left, mixed)

    def _take(self, hands: Array) -> Array:
        self._is_free[hands[hands != ABSENT]] = False
        return hands

    # A hand that is dealt in one row and arranged in another.

    def _with_twins(self, bundles: Array) -> Array:
        """The row that arranges a hand takes the place of the one that dealt it."""
        stretch, is_arranged = self._stretch, self._stretch.are_arranged()
        is_dealt = (
            (self._masks != 0) & ~is_arranged & ((self._keys != BLANK) | bool(self._layout.event))
        )
        if self._layout.is_own_result or not (is_dealt.any() and is_arranged.any()):
            return bundles
        players, is_bundled = stretch.players(), self._bundles != NO_BUNDLE
        self._pair(is_dealt, is_arranged, keys_of_rows(self._masks, players))
        # Other people may play the same cards at another table, but not in a log of events.
        is_a_log = is_bundled[is_dealt].all() and not is_bundled[is_arranged].any()
        are_named = players[is_dealt].any() and players[is_arranged].any()
        if is_a_log or self._layout.event or not are_named:
            self._pair(is_dealt, is_arranged, self._masks)
        if self._layout.event:
            labels = keys_of_rows(self._keys, self._masks, players, is_arranged, is_bundled)
            self._take_sent_again(labels, ~is_bundled & (is_dealt | is_arranged), is_arranged)
        if len(stretch.dealt):  # Then a player's row with other cards has a slip in it.
            places = np.where(self._seats == NO_PLACE, stretch.places(), self._seats)
            self._pair(is_dealt & (players != BLANK), ~is_dealt, players)
            self._pair(is_dealt & (places != NO_PLACE), ~is_dealt, places)
        self._is_free[stretch.arranged] = True
        self._masks[stretch.arranged] = self._masks[stretch.dealt]
        self._says_a_seat[stretch.arranged] |= self._says_a_seat[stretch.dealt]
        self._seats = stretch.turns(self._field)
        twin_of = np.arange(stretch.count, dtype=np.int32)
        twin_of[stretch.dealt] = stretch.arranged
        # A deal may be in two bundles, and the one that dealt it gives the order.
        was_dealt = is_dealt[bundles].any(axis=1)
        is_a_copy = np.isin(bundles, twin_of[bundles[was_dealt]]).any(axis=1) & ~was_dealt
        return np.asarray(twin_of[bundles[~is_a_copy & ~self._take_resent(bundles, is_dealt)]])

    def _take_sent_again(self, labels: Array, is_lone: Array, is_arranged: Array) -> None:
        """An event that comes again adds no hand. Of a hand's arrangements, the last one counts."""
        stretch, idle = self._stretch, np.flatnonzero(self._is_free & is_lone)
        # The rows that dealt come last, as the last of a hand's other rows fills in what it lacks.
        paired, hands = np.append(stretch.arranged, stretch.dealt), np.tile(stretch.arranged, 2)
        found = Lookup(labels[paired]).places_of(labels[idle])
        rows = np.append(self._take(idle[found >= 0]), paired)
        hands, last = (
            np.append(hands[found[found >= 0]], hands),
            np.zeros(stretch.count, rows.dtype),
        )
        np.maximum.at(last, hands, rows * is_arranged[rows])
        is_other = rows != last[hands]
        stretch.dealt, stretch.arranged = rows[is_other], last[hands[is_other]]

    def _take_resent(self, bundles: Array, is_dealt: Array) -> Array:
        """Which bundles only deal the same hands again, under the same id."""
        stretch, keys = self._stretch, keys_of_rows(self._keys, self._masks)
        earlier = Lookup(keys[stretch.dealt]).places_of(keys[bundles])
        is_idle = is_dealt[bundles] & ~np.isin(bundles, stretch.dealt)
        is_resent = is_idle.all(axis=1) & (earlier >= 0).all(axis=1) & bool(self._layout.event)
        stretch.arranged = np.append(stretch.arranged, stretch.arranged[earlier[is_resent]])
        stretch.dealt = np.append(stretch.dealt, self._take(bundles[is_resent]))
        return np.asarray(is_resent)

    def _pair(self, is_first: Array, is_second: Array, labels: Array) -> None:
        """Pair free hands that have the same id and label, in the order that they come."""
        firsts, seconds = (np.flatnonzero(each & self._is_free) for each in (is_first, is_second))
        keys = (keys_of_rows(self._keys[hands], labels[hands]) for hands in (firsts, seconds))
        first_keys, second_keys = (keys_of_rows(each, occurrences(each)) for each in keys)
        found, stretch = Lookup(second_keys).places_of(first_keys), self._stretch
        stretch.dealt = np.append(stretch.dealt, self._take(firsts[found >= 0]))
        stretch.arranged = np.append(stretch.arranged, self._take(seconds[found[found >= 0]]))

    # Rows that share an id.

    def _with_ids(self) -> Array:
        """The free hands that could be in a deal."""
        has_an_id = (self._keys != BLANK) | self._layout.is_own_result
        has_a_seat = self._says_a_seat | (not self._field)
        return np.flatnonzero(self._is_free & has_an_id & has_a_seat).astype(np.int32)

    def _take_by_id(self) -> tuple[Array, Array]:
        """The deals, and the hands of those that are mixed up."""
        found = [self._take_together(must_be_packs=True), self._take_apart(self._keys)]
        if len(hands := self._with_ids()) > 4:  # Some rows, or whole deals, may be there twice.
            keys, players = self._keys.copy(), self._stretch.players()[hands]
            groups = self._stretch.of_cards(keys_of_rows)[hands]
            copies = occurrences(keys_of_rows(keys[hands], groups, players))
            keys[hands] = keys_of_rows(keys[hands], copies)
            found.append(self._take_apart(keys))
        mixed = self._take(self._mixed())
        return np.concatenate([*found, self._take_together(must_be_packs=False)]), mixed

    def _as_dealt(self, deals: Array) -> tuple[Array, Array]:
        """Each deal's hands in the order that they were dealt, and whether those rows are together.

        Arrangements come in any order, so their events show nothing of who sits where.
        """
        stretch, layout = self._stretch, self._layout
        if not len(stretch.dealt):
            are_events = (
                layout.event and stretch.fields.table.with_cards < stretch.fields.table.count
            )
            tell_nothing = bool(are_events and not self._field and "deal" not in layout.given)
            return deals, (np.ptp(deals, axis=1) == 3) & (not tell_nothing)
        rows = np.arange(stretch.count, dtype=np.int32)
        rows[stretch.arranged] = stretch.dealt
        in_order = np.take_along_axis(deals, np.argsort(rows[deals], axis=1), axis=1)
        return in_order, (np.ptp(deals, axis=1) == 3) | (np.ptp(rows[deals], axis=1) == 3)

    def _take_together(self, must_be_packs: bool) -> Array:
        hands, arrays = self._with_ids(), (self._keys, self._masks, self._seats)
        keys, masks, seats = (
            arrays if len(hands) == len(self._keys) else (each[hands] for each in arrays)
        )
        deals = hands[fours_among(keys, masks, seats, must_be_packs=must_be_packs)]
        if not must_be_packs:
            is_meant = are_four_places(self._seats[deals]) | self._are_nearly_packs(deals)
            deals = deals[is_meant & (np.ptp(deals, axis=1) == 3)]
        return self._take(deals)

    def _take_apart(self, keys: Array) -> Array:
        hands, starts, sizes = self._by_key(keys)
        deals = np.sort(np.column_stack([hands[starts[sizes == 4] + place] for place in range(4)]))
        return self._take(deals[self._are_nearly_packs(deals)])

    def _are_nearly_packs(self, deals: Array) -> Array:
        masks = self._masks[deals]
        unread = HAND_SIZE * (masks == 0).sum(axis=1)
        return np.asarray(np.bitwise_count(union_of(masks)) + unread >= _FEWEST_CARDS)

    def _by_key(self, keys: Array) -> tuple[Array, Array, Array]:
        """The free hands in the order of their keys, and each key's start and count."""
        hands = self._with_ids()
        hands = hands[np.argsort(keys if len(hands) == len(keys) else keys[hands])]
        ranked = keys[hands]
        starts = np.flatnonzero(np.append(len(hands) > 0, ranked[1:] != ranked[:-1]))
        return hands, starts, np.diff(starts, append=len(hands))

    def _may_have_more(self) -> bool:
        return bool((self._field or self._layout.lead) and len(self._with_ids()))

    def _mixed(self) -> Array:
        """Hands with one id are several whole deals if they hold each card equally often."""
        if not self._may_have_more():
            return NO_HANDS
        hands, starts, sizes = self._by_key(self._keys)
        sums = np.add.reduceat(self._masks[hands], starts)
        return np.asarray(
            hands[((sizes >= 8) & (sums == sizes // 4 * np.int64(PACK))).repeat(sizes)]
        )

    def _take_short(self) -> Array:
        if not self._may_have_more():
            return _NO_DEALS
        hands = self._with_ids()
        return self._take(_in_fours(self._keys, hands[occurrences(self._keys[hands]) < 4]))


def _in_fours(keys: Array, hands: Array) -> Array:
    """Those of some hands that share a key with up to three others, filled out with ABSENT."""
    _, groups, sizes = np.unique(keys[hands], return_inverse=True, return_counts=True)
    fours = np.full((len(sizes), 4), ABSENT, np.int32)
    fours[groups, occurrences(keys[hands])] = hands
    return fours[sizes > 1]
