"""Partitions made of real cards, for the searches that keep every suit, and how two compare.

A group is ``rank << RANK_SHIFT | cards``. A partition is four groups in the order of play.
"""

import numpy as np

from hazari._game.cards import HONOURS, PACK
from hazari._kernels.bits import count_bits, lowest_bit, unsigned, widened
from hazari._kernels.evaluate import best_rank
from hazari._kernels.jit import Array, Record, inline
from hazari._kernels.search.keys import FOURTH

RANK_SHIFT = 52
Partition = tuple[int, int, int, int]


@inline
def group_of(lookup: Record, cards: int) -> int:
    return best_rank(lookup, cards) << RANK_SHIFT | cards


@inline
def in_order(a: int, b: int, c: int, fourth: int) -> Partition:
    first, third = max(a, b, c), min(a, b, c)
    return first, a ^ b ^ c ^ first ^ third, third, fourth


@inline
def is_legal(lookup: Record, partition: Partition) -> bool:
    allowed: int = (partition[2] >> RANK_SHIFT) + lookup.fourth_allowance
    return partition[3] >> RANK_SHIFT <= allowed


@inline
def fourth_key(scores: Record, fourth: int) -> int:
    return widened(
        scores.key[FOURTH + count_bits(fourth & HONOURS), unsigned(fourth >> RANK_SHIFT)]
    )


@inline
def suits_in(lookup: Record, partition: Partition) -> int:
    """The suits of the colours and colour runs, two bits a trick with the first on top."""
    suits = 0
    for group in partition:
        # Even beside a spare, the second bit of a suited group is in its suit.
        suit = lowest_bit(group & group - 1) // 13
        suits = suits << 2 | suit * widened(lookup.suited[unsigned(group >> RANK_SHIFT)])
    return suits


@inline
def wins_tie(lookup: Record, partition: Partition, rival: Partition) -> bool:
    """The tie rule for equal ranks: higher suits for suited groups, then higher cards in order."""
    suits, rival_suits = suits_in(lookup, partition), suits_in(lookup, rival)
    return suits > rival_suits or (suits == rival_suits and partition > rival)


def room_for(count: int) -> tuple[Array, Array]:
    """The (count, 4) masks and ranks that every search fills."""
    return np.empty((count, 4), np.int64), np.empty((count, 4), np.int16)


@inline
def store(partition: Partition, groups: Array, ranks: Array) -> None:
    for trick in range(4):
        groups[trick] = partition[trick] & PACK
        ranks[trick] = partition[trick] >> RANK_SHIFT
