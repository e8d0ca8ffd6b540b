"""From the four ranks that a search has chosen to real cards."""

from typing import Any

from hazari._game.cards import EVERY_SUIT
from hazari._kernels.bits import highest_bit, local_int64s, unsigned, widened
from hazari._kernels.data import Array, Record
from hazari._kernels.evaluate import suits_making
from hazari._kernels.jit import called
from hazari._kernels.lookup import IN_CLUBS
from hazari._kernels.search.keys import rank_in_key, suit_in_key
from hazari._kernels.search.partitions import (
    RANK_SHIFT,
    Partition,
    group_of,
    has_higher_cards,
    in_order,
    store,
)
from hazari._kernels.search.weights import Weights, unless_rising

_MOST_SUITINGS = 4**3


def _deal_out(
    lookup: Record, _weights: Weights, hand: int, key: int, masks: Array, ranks: Array
) -> None:
    """For a best key under rising weights, which any way of dealing makes real (rule 3).

    Suited groups claim their cards, and then the others take the highest suits.
    """
    rest = hand
    for trick in range(4):
        rank = ranks[trick] = rank_in_key(key, trick)
        if trick < 3:
            shift = 13 * suit_in_key(key, trick)
        else:  # The key has no room for the fourth's suit, which is the highest that is left.
            shift = highest_bit(suits_making(lookup, rest, rank))
        masks[trick] = lookup.needs[rank, IN_CLUBS] << shift
        rest ^= masks[trick]
    for trick in range(3):
        rank = rank_in_key(key, trick)
        unsuited = EVERY_SUIT * (1 - widened(lookup.suited[rank]))  # 0 makes the loop take nothing
        for place in range(3):
            options = rest & unsuited << lookup.values[rank, place]
            card = options & 1 << highest_bit(options | 1)
            masks[trick] |= card
            rest ^= card
    masks[3] |= rest


@called
def _list_groups(lookup: Record, cards: int, rank: int, groups: Any) -> int:
    """Every group of exactly this rank among some cards. Returns how many there are."""
    values, count = lookup.values[unsigned(rank)], 0
    firsts = cards & EVERY_SUIT << values[0]
    while firsts:
        first = firsts & -firsts
        firsts ^= first
        # Cards of one value are taken in order, so that no group comes twice.
        seconds = firsts if values[1] == values[0] else cards & EVERY_SUIT << values[1]
        while seconds:
            second = seconds & -seconds
            seconds ^= second
            thirds = seconds if values[2] == values[1] else cards & EVERY_SUIT << values[2]
            while thirds:
                third = thirds & -thirds
                thirds ^= third
                groups[count] = rank << RANK_SHIFT | first | second | third
                suit = first >> values[0]
                suited = (second >> values[1] == suit) & (third >> values[2] == suit)
                count += suited == lookup.suited[unsigned(rank)]
    return count


@called
def real_partition(lookup: Record, hand: int, key: int, any_will_do: bool) -> Partition:
    """The preferred partition with exactly the ranks of a key, or zeros if there is none."""
    firsts = local_int64s(_MOST_SUITINGS)
    seconds = local_int64s(_MOST_SUITINGS)
    thirds = local_int64s(_MOST_SUITINGS)
    best = 0, 0, 0, 0
    for i in range(_list_groups(lookup, hand, rank_in_key(key, 0), firsts)):
        ten = hand & ~firsts[i]
        for j in range(_list_groups(lookup, ten, rank_in_key(key, 1), seconds)):
            seven = ten & ~seconds[j]
            for k in range(_list_groups(lookup, seven, rank_in_key(key, 2), thirds)):
                fourth = group_of(lookup, seven & ~thirds[k])
                if fourth >> RANK_SHIFT != rank_in_key(key, 3):
                    continue
                partition = in_order(firsts[i], seconds[j], thirds[k], fourth)
                if any_will_do:
                    return partition
                if best[0] == 0 or has_higher_cards(lookup, partition, best):
                    best = partition
    return best


@unless_rising(_deal_out)
def choose_suits(
    lookup: Record, _weights: Weights, hand: int, key: int, masks: Array, ranks: Array
) -> None:
    """Store the preferred partition that has the ranks of a hand's best key."""
    store(real_partition(lookup, hand, key, False), masks, ranks)
