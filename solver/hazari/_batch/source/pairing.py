"""Which item of a list goes with which hand, where a record lists its players or their facts apart.

They are paired by a name or an id that both have, or else by seat, or else in order.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.texts import (
    Lookup,
    Texts,
    each_distinct,
    first_filled,
    is_filled,
    texts_at,
)
from hazari._batch.cells.words import NO_PLACE, name_keys, plain_name
from hazari._batch.source.table import KEY_COLUMNS, NAME_KEYS, SEAT_KEYS
from hazari._batch.source.tree import NONE, PLAYER_LISTS
from hazari._errors import quoted
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import keys_of_rows

Path = tuple[str, ...]

_POINTERS = (*words.NAMES, *words.PLAYER_IDS)
_SEATS_OR_LIST = (
    "the hands could be in the order of the players' list or of their seats: "
    "give each hand its player's name or id"
)


def word_of(path: Path) -> str:
    return plain_name(path[-1])


def _is_a_key(path: Path) -> bool:
    return path[-1] in KEY_COLUMNS


class Side(NamedTuple):
    """The rows, or the items of the lists beside them."""

    fields: dict[Path, Texts]
    lists: Array  # the list that each is in, or is to be paired with
    places: Array

    def called(self, names: Sequence[str]) -> list[Path]:
        return [path for path in self.fields if word_of(path) in names]

    def has(self, paths: Sequence[Path]) -> Array:
        filled = (is_filled(self.fields[path]) for path in paths)
        return np.asarray(np.any([np.zeros(len(self.lists), bool), *filled], axis=0))

    def are_names(self, path: Path) -> bool:
        """Is it a bare list of texts, which are not all places?"""
        return path in self.fields and bool((self.turns([word_of(path)]) == NO_PLACE).any())

    def turns(self, names: Sequence[str]) -> Array:
        """The places, 0 to 3, that the fields with these names give, or NO_PLACE."""
        if not (paths := self.called(names)):
            return np.full(len(self.lists), NO_PLACE)
        places = each_distinct(words.place_in, first_filled([self.fields[path] for path in paths]))
        return words.turns_of(places, 0 if words.first_number(np.unique(places)) == 0 else 1)


class Pairs(NamedTuple):
    partners: Array  # by row: a place among the items, or NONE
    places: Array  # by row: where it is in its deal, which a list of players may have changed
    mended: dict[Path, Texts]  # the rows' fields that only pointed to a player, who is now named
    errors: dict[int, str]
    is_in_doubt: bool
    mine: Side
    theirs: Side

    def by_place(self) -> Iterator[Array]:
        """For each of the four places: every row's item there, if its list has four."""
        seats = self.theirs.turns(words.SEATS)
        turns = np.where(seats == NO_PLACE, self.theirs.places, seats)
        is_four = _sizes(self.theirs, self.mine) == 4
        for place in range(4):
            found = _matched(self.mine, np.full(len(is_four), place), self.theirs, turns)
            yield np.where(is_four, found, NONE)


def _sizes(theirs: Side, mine: Side) -> Array:
    """How long each row's list is."""
    counts = np.bincount(theirs.lists, minlength=mine.lists.max() + 1)
    return np.asarray(np.append(counts, 0)[mine.lists])


def _matched(mine: Side, my_keys: Array, theirs: Side, their_keys: Array) -> Array:
    return Lookup(keys_of_rows(theirs.lists, their_keys)).places_of(
        keys_of_rows(mine.lists, my_keys)
    )


def places_in_list(mine: Side, theirs: Side, path: Path) -> Array:
    """Where a bare list of four has each row's name, or its seat if it is an order; else NONE."""
    found = np.full(len(mine.lists), NONE)
    if [*theirs.fields] != [path]:
        return found
    listed = name_keys(theirs.fields[path])
    for pointer in mine.called(_POINTERS):
        keys = np.where(mine.has([pointer]), name_keys(mine.fields[pointer]), NONE)
        found = np.maximum(found, _matched(mine, keys, theirs, listed))
    if word_of(path) in words.ORDERS or words.LIKE_AN_ORDER.fullmatch(word_of(path)):
        seats = mine.turns(words.SEATS)
        seats = np.where(seats == NO_PLACE, mine.places, seats)
        by_seat = _matched(mine, seats, theirs, theirs.turns([word_of(path)]))
        found = np.where(found == NONE, by_seat, found)
    return np.where((found != NONE) & (_sizes(theirs, mine) == 4), theirs.places[found], NONE)


def pair_up(
    mine: Side, theirs: Side, bundles: Array, is_bundled: Array, path: Path, has_a_lead: bool
) -> Pairs:
    pairing = _Pairing(mine, theirs, bundles, path, has_a_lead)
    pairing.by_names()
    pairing.by_places(is_bundled)
    return Pairs(
        pairing.partners,
        pairing.places,
        pairing.mended,
        pairing.errors,
        pairing.is_in_doubt,
        mine,
        theirs,
    )


class _Pairing:
    def __init__(
        self, mine: Side, theirs: Side, bundles: Array, path: Path, has_a_lead: bool
    ) -> None:
        self._mine, self._theirs, self._path, self._has_a_lead = mine, theirs, path, has_a_lead
        self._bundles = np.cumsum(np.diff(bundles, prepend=NONE) != 0) - 1
        self._firsts = np.searchsorted(self._bundles, self._bundles)  # of each row's bundle
        self._sizes = _sizes(theirs, mine)
        self._is_open = mine.lists != NONE
        self._is_a_roster = word_of(path) in PLAYER_LISTS
        self._names = theirs.called(words.NAMES)
        if self._is_a_roster and not self._names and theirs.are_names(path):
            self._names = [path]
        self.partners, self.places = np.full(len(bundles), NONE), mine.places
        self.mended: dict[Path, Texts] = {}
        self.errors: dict[int, str] = {}
        self.is_in_doubt = False  # The hands' own order is another, and may be the one meant.

    def _in_bundle(self, flags: Array) -> Array:
        """For each row, how many in its bundle are flagged."""
        return np.asarray(np.bincount(self._bundles, flags)[self._bundles])

    def _accept(self, found: Array) -> Array:
        """Take a pairing for the bundles that it wholly fits. Returns which rows those are."""
        wanted = np.minimum(self._in_bundle(np.ones(len(found))), self._sizes)
        fits = self._is_open & (self._in_bundle(found != NONE) == wanted)
        self.partners[fits], self._is_open[fits] = found[fits], False
        return np.asarray(fits)

    def by_names(self) -> None:
        mine, theirs = self._mine, self._theirs
        labels = [
            *self._names,
            *theirs.called((*words.PLAYER_IDS, "id")),
            *filter(_is_a_key, theirs.fields),
        ]
        pointers = [*mine.called(_POINTERS), *filter(_is_a_key, mine.fields)]
        for pointer in dict.fromkeys(pointers + ([] if self._is_a_roster else mine.called(["id"]))):
            my_keys = np.where(mine.has([pointer]), name_keys(mine.fields[pointer]), NONE)
            for label in dict.fromkeys(labels):
                if self._is_open.any():
                    found = _matched(mine, my_keys, theirs, name_keys(theirs.fields[label]))
                    self._follow(pointer, self._accept(found), label)
        if self._is_a_roster and self._is_open.any():
            for pointer in mine.called((*words.PLAYER_PLACES, *_POINTERS)):
                if not _is_a_key(pointer):
                    turns = mine.turns([word_of(pointer)])
                    self._follow(
                        pointer, self._accept(_matched(mine, turns, theirs, theirs.places))
                    )

    def _follow(self, pointer: Path, rows: Array, label: Path = ()) -> None:
        """A list of players spells their names, and says where they sit."""
        if not (self._is_a_roster and rows.any()) or pointer[-1:] == label[-1:] == (SEAT_KEYS,):
            return
        listed = self._theirs.places[self.partners]
        is_moved = rows & (self._sizes == 4)
        shifts = (listed - self.places) % 4
        go_round = self._in_bundle(shifts != shifts[self._firsts]) == 0
        if not (_is_a_key(pointer) or self._has_a_lead):
            is_moved &= ~go_round  # Those start with the leader.
        is_settled = word_of(pointer) in words.PLAYER_PLACES or word_of(self._path) == "seats"
        if not (_is_a_key(pointer) or is_settled):
            self.is_in_doubt |= bool(np.any(is_moved & ~go_round))
        self.places = np.where(is_moved, listed, self.places)
        texts = self.mended.get(pointer, self._mine.fields[pointer])
        are_ids = _is_a_key(pointer) and word_of(self._path) in words.ID_LISTS
        if are_ids or pointer[-1] == SEAT_KEYS:  # The keys only looked like names or seats.
            self.mended[pointer] = pc.if_else(rows, "", texts)
        elif self._names and word_of(pointer) in words.NAMES:
            names = texts_at(self._theirs.fields[self._names[0]], self.partners)
            self.mended[pointer] = pc.if_else(rows & is_filled(names), names, texts)

    def by_places(self, is_bundled: Array) -> None:
        mine, theirs = self._mine, self._theirs
        my_seats, their_seats = mine.turns(words.SEATS), theirs.turns(words.SEATS)
        is_named = mine.has(mine.called(words.NAMES))
        first = _matched(mine, np.zeros(len(is_named), int), theirs, theirs.places)
        are_others = is_named & theirs.has(self._names)[first] & (my_seats == NO_PLACE)
        has_keys = mine.has([path for path in mine.fields if path[-1] == NAME_KEYS])
        is_stray = (
            has_keys if self._is_a_roster else theirs.has([*filter(_is_a_key, self._names)])[first]
        )
        cause = f"the names of the hands are not those in {quoted('.'.join(self._path))}"
        self._refuse(is_bundled & are_others & is_stray & (self._in_bundle(is_bundled) == 4), cause)
        self._is_open &= ~are_others & (self._sizes == 4) & (is_bundled | (my_seats != NO_PLACE))
        if self._is_a_roster:
            is_moved = (their_seats != NO_PLACE) & (their_seats != theirs.places)
            is_moved &= ~theirs.has([*filter(_is_a_key, theirs.fields)])
            self._refuse(
                np.isin(mine.lists, theirs.lists[is_moved]) & (my_seats == NO_PLACE), _SEATS_OR_LIST
            )
        self._is_open &= (my_seats != NO_PLACE) | (self._in_bundle(is_bundled) == 4)
        my_turns = np.where(my_seats == NO_PLACE, self.places, my_seats)
        their_turns = np.where(their_seats == NO_PLACE, theirs.places, their_seats)
        self._accept(_matched(mine, my_turns, theirs, their_turns))

    def _refuse(self, rows: Array, cause: str) -> None:
        self.errors |= dict.fromkeys(np.flatnonzero(rows & self._is_open).tolist(), cause)
        self._is_open &= ~rows
