"""Partitions made of real cards, for the searches that keep every suit, and how two compare.

A partition is four groups in the order of play. A group is one integer, so that groups compare by
rank and then by cards:

    bit  61 .. 52  51 ......... 0
           rank    mask of cards
"""

from hazari._compiler.marks import inline
from hazari._game.cards import PACK
from hazari._kernels.bits import lowest_bit, unsigned, widened
from hazari._kernels.data import Array, Record
from hazari._kernels.evaluate import best_rank

_CARD_BITS = 52
Partition = tuple[int, int, int, int]


@inline
def with_rank(cards: int, rank: int) -> int:
    return (rank << _CARD_BITS) | cards


@inline
def rank_of(group: int) -> int:
    return group >> _CARD_BITS


@inline
def group_of(lookup: Record, cards: int) -> int:
    return with_rank(cards, best_rank(lookup, cards))


@inline
def in_order(a: int, b: int, c: int, fourth: int) -> Partition:
    first, third = max(a, b, c), min(a, b, c)
    return first, a ^ b ^ c ^ first ^ third, third, fourth


@inline
def _suits_in(lookup: Record, partition: Partition) -> int:
    """The suits of the colours and colour runs, two bits a trick with the first on top."""
    suits = 0
    for group in partition:
        # Even beside a spare, the second bit of a suited group is in its suit.
        suit = lowest_bit(group & (group - 1)) // 13
        suits = (suits << 2) | (suit * widened(lookup.suited[unsigned(rank_of(group))]))
    return suits


@inline
def has_higher_cards(lookup: Record, partition: Partition, rival: Partition) -> bool:
    """Which of two with equal keys to prefer: higher suits for suited groups, then cards."""
    suits, rival_suits = _suits_in(lookup, partition), _suits_in(lookup, rival)
    return suits > rival_suits or (suits == rival_suits and partition > rival)


@inline
def store(partition: Partition, masks: Array, ranks: Array) -> None:
    for trick in range(4):
        masks[trick] = partition[trick] & PACK
        ranks[trick] = rank_of(partition[trick])
