"""The evaluator for masks: cards in, a rank from 0 to 740 out. `triples` has that for ids."""

from typing import TypeVar

import numpy as np

from hazari._compiler.lanes import Lanes
from hazari._compiler.marks import inline, kernel
from hazari._game.cards import CARD_POINTS, HONOURS, ONE_SUIT
from hazari._game.rules import LOWEST_PAIR, LOWEST_TROY
from hazari._kernels.bits import count_bits, greatest, highest_bit
from hazari._kernels.data import Array, Record

Values = TypeVar("Values", int, Lanes)  # a set of values, a bit for each


@inline
def suits_of(cards: int) -> tuple[int, int, int, int]:
    """The four 13-bit parts of a mask: the values held in clubs, diamonds, hearts and spades."""
    return (
        cards & ONE_SUIT,
        (cards >> 13) & ONE_SUIT,
        (cards >> 26) & ONE_SUIT,
        (cards >> 39) & ONE_SUIT,
    )


@inline
def values_held(
    c: Values, d: Values, h: Values, s: Values
) -> tuple[Values, Values, Values, Values]:
    """The values that four suits hold at least once, twice, three times and four times."""
    twice = (c & d) | (h & s) | ((c | d) & (h | s))
    thrice = (c & d & (h | s)) | (h & s & (c | d))
    return c | d | h | s, twice, thrice, c & d & h & s


@inline
def pair_rank(pair: int, third: int) -> int:
    return LOWEST_PAIR + 12 * pair + third - (third > pair)


@inline
def best_rank(lookup: Record, cards: int) -> int:
    """The rank of the strongest triple in a mask of three cards or more. It has no branches."""
    c, d, h, s = suits_of(cards)
    once, twice, thrice, _ = values_held(c, d, h, s)
    suited = lookup.best_suited
    pair = highest_bit(twice | 1)
    paired = pair_rank(pair, highest_bit(once ^ (1 << pair))) * (twice != 0)
    troy = (LOWEST_TROY + highest_bit(thrice)) * (thrice != 0)
    mixed = lookup.best_mixed[once]
    return greatest((suited[c], suited[d], suited[h], suited[s], mixed, paired, troy))


@inline
def points_in(cards: int) -> int:
    return CARD_POINTS * (count_bits(cards) + count_bits(cards & HONOURS))


@kernel
def _rank_groups(lookup: Record, groups: Array, ranks: Array) -> None:
    for index in range(len(groups)):
        ranks[index] = best_rank(lookup, groups[index])


def ranks_of(lookup: Record, groups: Array) -> Array:
    """The ranks of masks, in an array of the same shape."""
    ranks = np.empty(groups.shape, np.int16)
    _rank_groups(lookup, groups.flatten(), ranks.reshape(-1))
    return ranks


def points_of(groups: Array) -> Array:
    """`points_in` for an array of masks."""
    cards: Array = np.bitwise_count(groups) + np.bitwise_count(groups & HONOURS)
    return CARD_POINTS * cards.astype(np.int16)
