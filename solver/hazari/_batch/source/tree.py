"""Nested values, from JSON or Arrow, as arrays with a place for each value: a *node*.

An object is a tuple of (key, value) pairs, and a number is text. The values at one depth are
handled together, whatever their keys, so the cost does not depend on how regular they are.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, pairwise, repeat
from operator import is_, itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells import words
from hazari._batch.cells.cards import HALF_A_HAND, card_counts
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.texts import (
    Texts,
    as_flags,
    blanks,
    is_filled,
    keys_of,
    replaced,
    strings,
    texts_at,
)
from hazari._errors import HazariError
from hazari._game.card_text import NEARLY_A_HAND, text_of_object
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array
from hazari._kernels.text.hashing import keys_of_rows

MAX_NESTING = 32
NONE = -1  # no node, or no key
TEXT, NULL, FLAG, LIST, OBJECT = range(5)

CARD_KEYS = (*words.ARRANGEMENTS, "cards", "hand")
PLAYER_LISTS = ("players", "names", "playernames", "seats", "users", *words.ID_LISTS)
_FIELDS_OF_A_CARD = ("suit", "code", "card", "name", "label", "face", "rank", "value")
_GROUP_KEYS = ("group", "groupindex", "groupno", "set", "trick")  # in a card's own object
_COLLECTIONS = ("games", "matches", "tables", "rounds", "deals")
MORE_THAN_A_HAND = 3 * HAND_SIZE  # cards, even if the hand's groups are counted too
_MORE_THAN_A_DEAL = 5 * HAND_SIZE
_NOT_PLAYERS = ("dealt", "played", "best", "solver", "suggested", "sorted", *CARD_KEYS)


class LinedList(list[object]):
    """A list that knows the line on which each of its items starts."""

    lines: list[int]


_KINDS = {str: TEXT, type(None): NULL, bool: FLAG, list: LIST, LinedList: LIST, tuple: OBJECT}


def too_deep(line: int) -> HazariError:
    return HazariError(f"the JSON at line {line} is nested more than {MAX_NESTING} deep")


@dataclass
class Nodes:
    """The children of one node stand together, in their order."""

    parents: Array
    keys: Array  # places in `Tree.keys`, or NONE in a list
    kinds: Array
    texts: Texts
    lines: Array
    cards: Array  # how many it holds; a hand and its groups are counted once
    is_keyed: Array  # Its key is a player, a seat or an id, and not the name of a field.

    def __len__(self) -> int:
        return len(self.kinds)

    def at(self, nodes: Array) -> "Nodes":
        return Nodes(*(field.take(nodes) for field in vars(self).values()))


class Tree(NamedTuple):
    depths: list[Nodes]  # A node's parent is a place in the depth before.
    keys: list[str]


def tree_of(records: list[object], lines: Array, hints: Hints) -> Tree:
    """A card, a group or a hand is one node of text, however it was nested."""
    numbers: dict[str, int] = {}
    depths = _depths_of(records, lines, numbers)
    folder = _Folder([*numbers], hints)
    for depth in reversed(range(len(depths))):
        folder.fold(depths[depth], depths[depth + 1] if depth + 1 < len(depths) else None, depth)
    return Tree(_without_folded(depths), [*numbers])


def _depths_of(values: list[Any], lines: Array, numbers: dict[str, int]) -> list[Nodes]:
    depths: list[Nodes] = []
    parents = keys = np.full(len(values), NONE)
    while values:
        if len(depths) > MAX_NESTING:
            raise too_deep(lines[0])
        kinds = np.frombuffer(bytearray(map(_KINDS.__getitem__, map(type, values))), np.uint8)
        zeros, texts = np.zeros(len(kinds), int), _texts_of(values, kinds)
        depths.append(Nodes(parents, keys, kinds, texts, lines, zeros, zeros.astype(bool)))
        lists, objects = ([*compress(values, (kinds == kind).tobytes())] for kind in (LIST, OBJECT))
        sizes = np.fromiter(map(len, lists + objects), int)
        owners = np.append(np.flatnonzero(kinds == LIST), np.flatnonzero(kinds == OBJECT))
        parents, pairs = owners.repeat(sizes), [*chain.from_iterable(objects)]
        lines = lines[parents]
        for place in compress(range(len(lists)), map(is_, map(type, lists), repeat(LinedList))):
            start = sizes[:place].sum()
            lines[start : start + sizes[place]] = lists[place].lines
        values = [*chain.from_iterable(lists), *map(itemgetter(1), pairs)]
        coded = strings([*map(itemgetter(0), pairs)]).dictionary_encode()
        known = [numbers.setdefault(key, len(numbers)) for key in coded.dictionary.to_pylist()]
        keys = np.full(len(values), NONE)
        keys[len(values) - len(pairs) :] = np.array(known, int)[coded.indices.to_numpy()]
    return depths


def _texts_of(values: list[Any], kinds: Array) -> Texts:
    if not kinds.any():
        return strings(values)
    is_text, is_flag = kinds == TEXT, kinds == FLAG
    texts = replaced(blanks(len(kinds)), is_text, strings([*compress(values, is_text.tobytes())]))
    if is_flag.any():
        texts = replaced(texts, is_flag, strings([*map(str, compress(values, is_flag.tobytes()))]))
        kinds[is_flag] = TEXT
    return texts


def _without_folded(depths: list[Nodes]) -> list[Nodes]:
    """Drop the parts of what has become text."""
    kept, places = depths[:1], np.arange(len(depths[0]))
    for above, nodes in pairwise(depths):
        wanted = np.flatnonzero(((above.kinds >= LIST) & (places != NONE))[nodes.parents])
        if not len(wanted):
            break
        kept.append(nodes.at(wanted))
        kept[-1].parents = places[kept[-1].parents]
        places = np.full(len(nodes), NONE)
        places[wanted] = np.arange(len(wanted))
    return kept


def flags_by_key(keys: Sequence[str], test: Callable[[str], object]) -> Array:
    """A table of which keys pass a test of their plain names. Its last place is for NONE."""
    return np.array([*(bool(test(words.plain_name(key))) for key in keys), False])


class _Folder:
    """Counts the cards in each node from its children's, and makes text of those that are cards."""

    def __init__(self, keys: list[str], hints: Hints) -> None:
        self._keys, self._numbering = keys, hints.numbering
        self._named_by_user = {*map(words.plain_name, hints.columns)}
        self._group_numbers = blanks(0)  # of the children, where they are cards that say so
        self._group_texts = blanks(0)  # of the children, where they are objects around a group

    def _is(self, nodes: Nodes, names: Sequence[str]) -> Array:
        return np.asarray(flags_by_key(self._keys, names.__contains__)[nodes.keys])

    def fold(self, nodes: Nodes, children: Nodes | None, depth: int) -> None:
        nodes.cards = card_counts(nodes.texts, self._numbering)

        if children is None:
            nodes.kinds[nodes.kinds >= LIST] = NULL
            self._group_numbers = self._group_texts = blanks(len(nodes))
            return
        family = _Family(nodes, children)
        self._mark_keyed(family, depth)
        is_apart = children.is_keyed | (children.keys == NONE) | (children.cards < NEARLY_A_HAND)
        nodes.cards += np.maximum(
            family.most(children.cards), family.sum(children.cards * is_apart)
        )
        self._fold_lists(family)
        self._group_numbers = self._group_texts = blanks(len(nodes))
        if depth and (nodes.kinds == OBJECT).any():
            self._fold_cards(family)
            is_a_group = self._is(children, CARD_KEYS) & (children.cards < NEARLY_A_HAND)
            self._group_texts = family.text_of(is_a_group & (children.cards > 1))

    def _mark_keyed(self, family: "_Family", depth: int) -> None:
        nodes, children = family.nodes, family.children
        is_a_field = flags_by_key(
            self._keys,
            lambda key: (
                key in _NOT_PLAYERS
                or key in self._named_by_user
                or (words.is_known(key) and words.place_in(key) == words.NO_PLACE)
            ),
        )[children.keys]
        is_member = (children.keys != NONE) & (children.kinds != NULL)
        is_a_hand = is_member & (children.cards >= NEARLY_A_HAND) & (children.cards < 2 * HAND_SIZE)
        members, hands = family.sum(is_member), family.sum(is_a_hand)
        free_hands = family.sum(is_a_hand & ~is_a_field)
        is_a_map = (members == 4) & ((free_hands >= 3) | ((hands == 4) & (free_hands >= 2)))
        is_a_map &= (hands == 4) | (family.sum(is_member & is_a_field) == 0)
        is_a_map |= (members == free_hands) & self._is(nodes, (*words.ARRANGEMENTS, "hands"))
        is_a_map |= (members == 4) & (hands == 0) & self._is(nodes, (*PLAYER_LISTS, *words.POINTS))
        has_players = (free_hands >= 3) & (free_hands <= 4)
        is_keyed = is_a_map[children.parents] | (
            has_players[children.parents] & is_a_hand & ~is_a_field
        )
        if not depth:  # Such a row is flat, as in a sheet with a column a seat.
            is_a_place = flags_by_key(self._keys, lambda key: words.place_in(key) != words.NO_PLACE)
            is_column = is_a_place[children.keys] & (children.kinds == TEXT)
            is_keyed &= (family.sum(is_keyed & ~is_column) > 0)[children.parents]
        children.is_keyed = is_member & (is_keyed | self._have_ids(family, is_a_field))

    def _have_ids(self, family: "_Family", is_a_field: Array) -> Array:
        """Which children are deals or games under their ids, and not two views of one deal?"""
        children = family.children
        holds_deals = (children.keys != NONE) & (children.cards >= MORE_THAN_A_HAND)
        if not holds_deals.any():
            return np.asarray(holds_deals)
        has_a_digit = flags_by_key(self._keys, re.compile(r"\d").search)[children.keys]
        holds_deals &= has_a_digit | ~is_a_field
        is_telling = holds_deals & (has_a_digit | (children.cards > _MORE_THAN_A_DEAL))
        is_a_map = (family.sum(is_telling) > 1) | (family.sum(holds_deals) > 4)
        is_a_map |= family.sum(holds_deals & has_a_digit & (children.kinds == OBJECT)) > 0
        is_a_map |= self._is(family.nodes, _COLLECTIONS)
        return np.asarray(holds_deals & is_a_map[children.parents])

    def _fold_lists(self, family: "_Family") -> None:
        nodes, children = family.nodes, family.children
        is_a_group = (children.kinds == OBJECT) & (children.cards < NEARLY_A_HAND)
        texts, is_text = children.texts, children.kinds <= NULL
        if is_a_group.any():
            is_a_group &= (
                is_filled(self._group_texts) & np.isin(family.sizes, (4, 5))[children.parents]
            )
            texts, is_text = pc.if_else(is_a_group, self._group_texts, texts), is_text | is_a_group
        most = family.most(children.cards)
        is_folded = (nodes.kinds == LIST) & (family.sum(~is_text) == 0) & (most < NEARLY_A_HAND)
        is_folded &= ~self._are_four_things(family, most)
        if not is_folded.any():
            return
        # Four groups get | between them. A fifth may be the spare.
        gaps = np.where(most > 1, (family.sizes == 4) + 2 * (family.sizes == 5), 0)
        joined = family.joined(is_folded, texts, strings([" ", "|", "; "]).take(gaps[is_folded]))
        nodes.texts = replaced(nodes.texts, is_folded, joined)
        nodes.kinds[is_folded] = TEXT
        self._fold_numbered_groups(family, is_folded)
        # Only in a group is it sure that a 1 or a 14 is a card.
        unsure = np.flatnonzero(is_folded & (most <= 1) & (nodes.cards < family.sizes))
        nodes.cards[unsure] = card_counts(nodes.texts.take(unsure), self._numbering)
        # Thirteen things under such a key were meant as a hand, even if none of them is a card.
        nodes.cards[is_folded & (family.sizes == HAND_SIZE) & self._is(nodes, CARD_KEYS)] = (
            HAND_SIZE
        )

    def _are_four_things(self, family: "_Family", most: Array) -> Array:
        """Is a list one of names or scores, a player each, and not a group of four cards?"""
        nodes = family.nodes
        is_a_group = flags_by_key(
            self._keys, lambda key: key.rstrip("0123456789") in (*CARD_KEYS, *words.GROUP_STEMS)
        )[nodes.keys]
        if not self._numbering:
            is_a_group |= (nodes.cards == 4) & ~self._is(nodes, PLAYER_LISTS)
        # A name such as Asha may pass for two cards, but four names never pass for four groups.
        are_words = (most <= 1) | (nodes.cards < HALF_A_HAND) | self._is(nodes, words.NAMES)
        return np.asarray((family.sizes == 4) & are_words & (nodes.keys != NONE) & ~is_a_group)

    def _fold_numbered_groups(self, family: "_Family", is_folded: Array) -> None:
        """Thirteen cards are in four groups if each one's object says which it is in."""
        is_grouped = is_folded & (family.sum(is_filled(self._group_numbers)) == HAND_SIZE)
        cards = np.flatnonzero(is_grouped[family.children.parents])
        if not len(cards):
            return
        groups = np.asarray(pc.rank(self._group_numbers.take(cards), tiebreaker="dense"))
        order = np.lexsort((groups, family.children.parents[cards]))
        starts = np.diff(groups[order].reshape(-1, HAND_SIZE), prepend=0) != 0
        starts[:, 0] = False
        starts[starts.sum(axis=1) < 3] = False
        bars = strings(["", "|"]).take(starts.ravel().astype(int))
        marked = pc.binary_join_element_wise(bars, family.children.texts.take(cards[order]), "")
        hands = pa.ListArray.from_arrays(np.arange(0, len(cards) + 1, HAND_SIZE), marked)
        family.nodes.texts = replaced(family.nodes.texts, is_grouped, pc.binary_join(hands, " "))

    def _fold_cards(self, family: "_Family") -> None:
        """An object may be one card, such as {"rank": "A", "suit": "spades"}."""
        nodes, children = family.nodes, family.children
        is_a_sign = self._is(children, ["suit"])
        is_a_sign |= self._is(children, ["code", "card"]) & (children.cards == 1)
        may_be = (family.sum(is_a_sign) > 0) & (family.sum(children.kinds >= LIST) == 0)
        may_be &= family.most(children.cards) <= 1
        if not may_be.any():
            return
        fields = [
            family.text_of(self._is(children, [key])).filter(may_be) for key in _FIELDS_OF_A_CARD
        ]
        _, firsts, kinds = np.unique(keys_of_rows(*map(keys_of, fields)), True, True)
        by_object = zip(*(field.take(firsts).to_pylist() for field in fields), strict=True)
        names = [
            text_of_object(
                {key: text for key, text in zip(_FIELDS_OF_A_CARD, texts, strict=True) if text}
            )
            for texts in by_object
        ]
        cards = strings(names).take(kinds)
        may_be[may_be] = as_flags(cards.is_valid())
        nodes.texts = replaced(nodes.texts, may_be, cards.drop_null())
        nodes.kinds[may_be], nodes.cards[may_be] = TEXT, 1
        self._group_numbers = family.text_of(self._is(children, _GROUP_KEYS))


class _Family:
    """The nodes of one depth, and sums over the children of each."""

    def __init__(self, nodes: Nodes, children: Nodes) -> None:
        self.nodes, self.children = nodes, children
        self._starts = np.flatnonzero(np.diff(children.parents, prepend=NONE))
        self._owners = children.parents[self._starts]
        self.sizes = np.bincount(children.parents, minlength=len(nodes))

    def sum(self, values: Array) -> Array:
        return self._reduced(np.add, values)

    def most(self, values: Array) -> Array:
        return self._reduced(np.maximum, values)

    def _reduced(self, function: np.ufunc, values: Array) -> Array:
        results = np.zeros(len(self.nodes), int)
        if values.any():
            results[self._owners] = function.reduceat(values, self._starts, dtype=int)
        return results

    def text_of(self, is_wanted: Array) -> Texts:
        """For each node, the text of a child that is wanted, or an empty one."""
        child = np.full(len(self.nodes), NONE)
        child[self.children.parents[is_wanted]] = np.flatnonzero(is_wanted)
        return texts_at(self.children.texts, child)

    def joined(self, is_wanted: Array, texts: Texts, gaps: Texts) -> Texts:
        """For each list that is wanted, its children's `texts` with its gap between them."""
        offsets = np.append(0, self.sizes[is_wanted].cumsum()).astype(np.int32)
        is_inside = is_wanted[self.children.parents]
        inside = texts if is_inside.all() else texts.filter(is_inside)
        return pc.binary_join(pa.ListArray.from_arrays(offsets, inside), gaps)
