"""From the four ranks that a search has chosen to real cards."""

from typing import Any

from hazari._compiler.lanes import Lanes, count_bits, highest, joined, narrowed, where
from hazari._compiler.marks import called
from hazari._compiler.tracing import View
from hazari._game.cards import EVERY_SUIT
from hazari._kernels.bits import local_int64s, unsigned
from hazari._kernels.convert import (
    Suits,
    faces_of,
    highest_suit_with,
    in_suit,
    without,
)
from hazari._kernels.data import Record
from hazari._kernels.keys import rank_in_key, suit_in_key
from hazari._kernels.search.partitions import (
    Partition,
    group_of,
    has_higher_cards,
    in_order,
    rank_of,
    with_rank,
)
from hazari._kernels.search.stock import Stock, best_rank

_MOST_SUITINGS = 4**3


def deal_out(lookup: View, hand: Suits, key_words: list[Lanes]) -> tuple[list[Suits], list[Lanes]]:
    """Rule 3: suited groups claim their cards, and then the others take the highest suits left.

    Returns the four groups and their ranks.
    """
    rest = hand
    four_ranks = [narrowed(rank_in_key(joined(key_words), trick)) for trick in range(4)]
    faces, groups = [faces_of(lookup, rank) for rank in four_ranks], []
    for trick, (sets, _, is_suited) in enumerate(faces):
        values = where(is_suited, sets[0] | sets[1] | sets[2])
        # The key has no room for the fourth's suit, which is the highest that is left.
        suit = suit_in_key(key_words[0], trick) if trick < 3 else highest_suit_with(rest, values)
        groups.append(in_suit(values, suit))
        rest = without(rest, groups[trick])
    for group, (sets, _, is_suited) in zip(groups[:3], faces, strict=False):
        for value in sets:
            wanted = where(~is_suited, value)
            for suit_number in (3, 2, 1, 0):
                card = rest[suit_number] & wanted
                group[suit_number] |= card
                rest[suit_number] ^= card
                wanted ^= card
    groups[3] = [claimed | left for claimed, left in zip(groups[3], rest, strict=True)]
    return groups, four_ranks


def is_stronger(lookup: View, groups: list[Suits], ranks: list[Lanes]) -> Lanes:
    """Did any group, as it was dealt out, turn out stronger than it was claimed to be?"""
    found = best_rank(lookup, Stock.of(groups[3])) != ranks[3]
    for group, rank in zip(groups[:3], ranks, strict=False):
        found |= (count_bits(highest(*group)) == 3) & ~faces_of(lookup, rank).is_suited
    return found


@called
def _list_groups(lookup: Record, cards: int, rank: int, groups: Any) -> int:
    """Every group of exactly this rank among some cards. Returns how many there are."""
    values, count = lookup.values[unsigned(rank)], 0
    firsts = cards & (EVERY_SUIT << values[0])
    while firsts:
        first = firsts & -firsts
        firsts ^= first
        # Cards of one value are taken in order, so that no group comes twice.
        seconds = firsts if values[1] == values[0] else cards & (EVERY_SUIT << values[1])
        while seconds:
            second = seconds & -seconds
            seconds ^= second
            thirds = seconds if values[2] == values[1] else cards & (EVERY_SUIT << values[2])
            while thirds:
                third = thirds & -thirds
                thirds ^= third
                groups[count] = with_rank(first | second | third, rank)
                suit = first >> values[0]
                suited = ((second >> values[1]) == suit) & ((third >> values[2]) == suit)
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
                if rank_of(fourth) != rank_in_key(key, 3):
                    continue
                partition = in_order(firsts[i], seconds[j], thirds[k], fourth)
                if any_will_do:
                    return partition
                if best[0] == 0 or has_higher_cards(lookup, partition, best):
                    best = partition
    return best
