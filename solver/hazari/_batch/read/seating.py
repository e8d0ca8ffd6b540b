"""Who plays when: each deal's order of play, from a column of turns or from its leader or dealer.

A *chair* is a place round the table, 0 to 3. A hand's *turn* counts from the leader instead.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from hazari._batch.cells import words
from hazari._batch.cells.texts import Texts, each_distinct, strings
from hazari._batch.cells.words import NO_PLACE, name_key, name_keys
from hazari._batch.read.deals import Gathered
from hazari._batch.read.hands import are_four_places
from hazari._batch.read.layout import Field, columns_in, listed, words_in
from hazari._batch.read.stretch import Stretch
from hazari._errors import HazariError
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import BLANK


class Meant(NamedTuple):
    """By deal: whom its cells in some field mean."""

    chairs: Array  # or NO_PLACE
    is_blank: Array
    is_also_an_id: Array  # It was taken for a place, but is another player's id.


def chairs_meant(stretch: Stretch, deals: Array, field: Field, ids: Field) -> Meant:
    """A cell may be a mark in a player's own row, a name, a place or one of the players' `ids`."""
    layout, spoken = stretch.fields.layout, words_in(stretch.fields.table, field)
    is_a_name = "-" in {*words_in(stretch.fields.table, layout.field("player")), *layout.headings}
    cells = stretch.values(field, partial(_keys_of_words, "" if is_a_name else "-"), BLANK)[deals]
    said = _shared(cells)
    by_name = _only(stretch.players()[deals], said)
    if layout.headings:  # B will do for Player B.
        letters = strings([name_key(name).removeprefix("player") for name in layout.headings])
        by_name = _first_found(by_name, _only(name_keys(letters)[stretch.places()[deals]], said))
    places = stretch.values(field, partial(each_distinct, words.place_in, kind=np.int8), NO_PLACE)
    first = stretch.fields.first_place(field)
    by_place = words.turns_of(
        places[deals].max(axis=1), layout.first_place if first is None else first
    )
    by_place[said == BLANK] = NO_PLACE
    differ = (by_name != NO_PLACE) & (by_place != NO_PLACE) & (by_name != by_place)
    if differ.any() and NO_PLACE not in map(words.place_in, spoken):
        _check_not_names(stretch, field)
        by_name[differ] = NO_PLACE
    by_id = _only(stretch.values(ids, name_keys, BLANK, True)[deals], said)
    is_an_id = stretch.fields.table.columns[field[0][0]].word.endswith("id")
    chairs = _first_found(by_id if is_an_id else by_name, by_name, by_place, by_id)
    if words.are_marks(spoken):
        marks = stretch.values(
            field, partial(each_distinct, words.says_yes, kind=bool), False, True
        )
        chairs = _first_found(_only(marks[deals], np.ones(len(deals), bool)), chairs)
    is_also_an_id = (by_name == NO_PLACE) & (by_id != NO_PLACE) & (by_id != chairs)
    return Meant(chairs, (cells == BLANK).all(axis=1), is_also_an_id)


def _check_not_names(stretch: Stretch, field: Field) -> None:
    table, layout = stretch.fields.table, stretch.fields.layout
    players = {*map(name_key, {*words_in(table, layout.field("player")), *layout.headings})}
    if players.issuperset(map(name_key, words_in(table, field))):
        raise HazariError(
            f"{listed(table, columns_in(field))} could give players' names or places at the table, "
            "as the names look like places: rename the players, or give --role player="
        )


def _keys_of_words(nobody: str, texts: Texts) -> Array:
    """The word for `nobody` is as good as an empty cell, and 2.0 is 2."""
    coded = texts.dictionary_encode()
    plain = [
        "" if text == nobody else text.removesuffix(".0") for text in coded.dictionary.tolist()
    ]
    return np.asarray(name_keys(strings(plain))[coded.indices.to_numpy()])


def _shared(keys: Array) -> Array:
    """For each row of four, what all those that are not BLANK say; or BLANK if they differ."""
    first = keys[np.arange(len(keys)), (keys != BLANK).argmax(axis=1)]
    return np.where(((keys == first[:, None]) | (keys == BLANK)).all(axis=1), first, BLANK)


def _only(values: Array, wanted: Array) -> Array:
    """For each row of four, where its wanted value is, if that is in one place."""
    is_there = (values == wanted[:, None]) & (values != BLANK)
    return np.where(is_there.sum(axis=1) == 1, is_there.argmax(axis=1), NO_PLACE)


def _first_found(*choices: Array) -> Array:
    return np.select([chairs != NO_PLACE for chairs in choices], choices, NO_PLACE)


class Seating(NamedTuple):
    turns: Array  # by deal and chair
    is_known: Array  # by deal: It can be refereed.
    is_assumed: Array  # by deal: Its leader is none of the four, so its seats give the order.
    is_also_an_id: Array


def seating_of(stretch: Stretch, gathered: Gathered) -> Seating:
    layout, deals, has_seats = stretch.fields.layout, gathered.deals, gathered.has_seats
    turns, no = np.tile(np.arange(4, dtype=np.int8), (len(deals), 1)), np.zeros(len(deals), bool)
    is_bundled = stretch.places()[deals[:, 0]] != NO_PLACE
    sit_as_they_stand = gathered.is_together & (is_bundled | layout.rows_give_chairs)
    is_known = (has_seats | sit_as_they_stand) & ~gathered.has_bad_seats
    if layout.field("order"):
        given = stretch.turns(layout.field("order"))[deals]
        is_given = are_four_places(given)
        turns[is_given] = given[is_given]
        return Seating(turns, is_known | is_given, is_known & ~is_given, no)
    if not layout.lead:
        return Seating(turns, is_known, no, no)
    chairs, is_blank, is_also_an_id = chairs_meant(stretch, deals, layout.lead, layout.player_ids)
    is_found = chairs != NO_PLACE
    leaders = np.where(is_found, chairs + bool(layout.field("dealer")), 0)
    turns = ((turns - leaders[:, None]) % 4).astype(np.int8)
    # A record that has no key for its leader is led by its first hand.
    has_an_order = has_seats | (is_blank & is_bundled & stretch.fields.table.has_keys)
    is_assumed = is_known & ~is_found & has_an_order
    return Seating(turns, (is_known & is_found) | is_assumed, is_assumed, is_also_an_id)
