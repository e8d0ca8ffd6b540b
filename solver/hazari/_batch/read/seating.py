"""Who plays when: each deal's order of play, from a column of turns or from its leader or dealer."""

from typing import NamedTuple

import numpy as np

from hazari._batch.cells import words
from hazari._batch.cells.texts import Texts, each_distinct, strings
from hazari._batch.cells.words import NO_PLACE, name_key, name_keys
from hazari._batch.read.deals import Gathered
from hazari._batch.read.hands import are_four_places
from hazari._batch.read.layout import Field, Layout, columns_in, listed, words_in
from hazari._batch.read.stretch import Stretch
from hazari._errors import HazariError
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import BLANK

_ROUND_THE_TABLE = np.arange(4, dtype=np.int8)


class Meant(NamedTuple):
    """By deal: whom its cells in some field mean."""

    chairs: Array  # 0 to 3, or NO_PLACE
    is_blank: Array
    is_also_an_id: Array  # It was taken for a place, but is another player's id.


def chairs_meant(
    stretch: Stretch, layout: Layout, deals: Array, field: Field, first_place: int
) -> Meant:
    """A cell may be a mark in a player's own row, a name, a place or a player's id."""
    table, reader = stretch.reader.table, stretch.reader
    said = _shared(stretch.values(field, _keys_of_words, BLANK)[deals], BLANK)
    spoken = words_in(table, field)
    names = stretch.array(lambda *part: name_keys(reader.players(*part)), BLANK)
    by_name = _only(names[deals], said)
    if layout.headings:  # B will do for Player B.
        short = name_keys(
            strings([name_key(name).removeprefix("player") for name in layout.headings])
        )
        places = stretch.array(lambda part, _: part.places)[deals]
        by_name = _first_found(by_name, _only(short[places], said))
    places = stretch.values(
        field, lambda texts: each_distinct(words.place_in, texts, np.int8), NO_PLACE
    )
    by_place = np.where(
        said == BLANK, NO_PLACE, words.turns_of(places[deals].max(axis=1), first_place)
    )
    by_id = _only(stretch.values(layout.player_ids, name_keys, BLANK, True)[deals], said)
    if (differ := (by_name != NO_PLACE) & (by_place != NO_PLACE) & (by_name != by_place)).any():
        if all(words.place_in(word) != NO_PLACE for word in spoken):
            _check_not_names(stretch, layout, field)
            by_name[differ] = NO_PLACE
    chairs = _first_found(by_name, by_place, by_id)
    if all(words.says_yes(word) or words.says_no(word) for word in spoken):
        marks = stretch.values(
            field, lambda texts: each_distinct(words.says_yes, texts, bool), False, True
        )
        chairs = _first_found(_only(marks[deals], np.ones(len(deals), bool)), chairs)
    is_blank = (stretch.values(field, _keys_of_words, BLANK)[deals] == BLANK).all(axis=1)
    is_also_an_id = (by_name == NO_PLACE) & (by_id != NO_PLACE) & (by_id != chairs)
    return Meant(chairs, is_blank, is_also_an_id)


def _check_not_names(stretch: Stretch, layout: Layout, field: Field) -> None:
    table = stretch.reader.table
    players = {*map(name_key, {*words_in(table, layout.field("player")), *layout.headings})}
    if players.issuperset(map(name_key, words_in(table, field))):
        raise HazariError(
            f"{listed(table, columns_in(field))} could give players' names or places at the table, "
            "as the names look like places: rename the players, or give --role player="
        )


def _keys_of_words(texts: Texts) -> Array:
    """A dash is as good as an empty cell, and 2.0 is 2."""
    coded = texts.dictionary_encode()
    plain = [
        text.removesuffix(".0") if text != "-" else "" for text in coded.dictionary.to_pylist()
    ]
    return np.asarray(name_keys(strings(plain))[coded.indices.to_numpy()])


def _shared(values: Array, blank: int) -> Array:
    """For each row of four, what all those that are not blank say; or blank if they differ."""
    first = values[np.arange(len(values)), (values != blank).argmax(axis=1)]
    return np.where(((values == first[:, None]) | (values == blank)).all(axis=1), first, blank)


def _only(values: Array, wanted: Array) -> Array:
    """For each row of four, where its wanted value is, if that is in one place."""
    is_there = (values == wanted[:, None]) & (values != BLANK)
    return np.where(is_there.sum(axis=1) == 1, is_there.argmax(axis=1), NO_PLACE)


def _first_found(*choices: Array) -> Array:
    found = choices[-1]
    for chairs in reversed(choices[:-1]):
        found = np.where(chairs == NO_PLACE, found, chairs)
    return found


class Seating(NamedTuple):
    turns: Array  # (deal, chair): when each plays in the first trick, from 0
    is_known: Array  # by deal: It can be refereed.
    is_assumed: Array  # by deal: Its leader is none of the four, so its seats give the order.
    is_also_an_id: Array


def seating_of(stretch: Stretch, layout: Layout, gathered: Gathered, first_place: int) -> Seating:
    deals, has_seats = gathered.deals, gathered.has_seats
    turns, no = np.tile(_ROUND_THE_TABLE, (len(deals), 1)), np.zeros(len(deals), bool)
    is_bundled = stretch.array(lambda part, _: part.bundles >= 0, False)[deals[:, 0]]
    is_meant = is_bundled | bool(layout.lead) | ("deal" in layout.given)
    is_known = (has_seats | (gathered.is_in_order & is_meant)) & ~gathered.has_bad_seats
    if layout.field("order"):
        given = stretch.turns(layout.field("order"))[deals]
        is_given = are_four_places(given)
        turns[is_given] = given[is_given]
        return Seating(turns, is_known | is_given, is_known & ~is_given, no)
    if not layout.lead:
        return Seating(turns, is_known, no, no)
    chairs, is_blank, is_also_an_id = chairs_meant(stretch, layout, deals, layout.lead, first_place)
    is_found = chairs != NO_PLACE
    leaders = np.where(is_found, chairs + bool(layout.field("dealer")), 0)
    # A record that has no key for its leader is led by its first hand.
    has_an_order = has_seats | (is_blank & stretch.reader.table.has_keys & is_bundled)
    turns = ((turns - leaders[:, None]) % 4).astype(np.int8)
    return Seating(
        turns,
        is_known & (is_found | has_an_order),
        is_known & ~is_found & has_an_order,
        is_also_an_id,
    )
