"""The census's two loops: listing one hand of each class, and adding solved hands up.

A *class* is all the hands that differ only in the names of their suits. The hand that stands for it
has its suits in order of length and then of values, with the greatest as spades.
"""

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.objectives import TRICKS
from hazari._game.rules import LOWEST_TROY, RANKS, TYPE_STARTS
from hazari._kernels.bits import count_bits, lowest_bit, unsigned, widened
from hazari._kernels.data import Array, Record
from hazari._kernels.evaluate import suits_of, values_held

_HIGHEST_SCORE = TRICKS.most * TRICKS.search_steps
_TYPE_OF_RANK = np.searchsorted(TYPE_STARTS, np.arange(RANKS), "right") - 1


@inline
def _next_of_its_length(values: int) -> int:
    """The next higher number with as many bits set (Gosper's method). It is too high after 0."""
    if values == 0:
        return 1 << 13
    carried = values + (values & -values)
    return carried | ((values ^ carried) >> (lowest_bit(values) + 2))


@inline
def _step(suits: Array) -> None:
    """Go on to the next class, as an odometer would. A suit never passes an equally long one."""
    for place in range(3, -1, -1):
        length, following = count_bits(suits[place]), _next_of_its_length(suits[place])
        is_tied = place > 0 and count_bits(suits[place - 1]) == length
        if following <= (suits[place - 1] if is_tied else (1 << 13) - 1):
            suits[place] = following
            return
        suits[place] = (1 << length) - 1


@inline
def _suit_orders(suits: Array) -> int:
    """How many hands are in a class. Swapping two equal suits makes no new one."""
    orders, equal = 24, 1
    for place in range(1, 4):
        if suits[place] == suits[place - 1]:
            equal += 1
            orders //= equal
        else:
            equal = 1
    return orders


@kernel
def list_classes(suits: Array, hands: Array, sizes: Array) -> None:
    """The next classes from `suits` on, which is left at the one after them."""
    for row in range(len(hands)):
        hands[row] = (suits[0] << 39) | (suits[1] << 26) | (suits[2] << 13) | suits[3]
        sizes[row] = _suit_orders(suits)
        _step(suits)


@inline
def _add_troys(counts: Record, hand: int, ranks: Array, size: int) -> None:
    _, _, troys, fours = values_held(*suits_of(hand))
    if troys == 0:
        return
    counts.with_troy += size
    by_value = counts.only_four if fours else counts.only_troy
    if count_bits(troys) > 1:
        by_value = counts.among_troys
    while troys:
        value, is_broken = lowest_bit(troys), True
        for trick in range(4):
            is_broken &= ranks[trick] != LOWEST_TROY + value
        by_value[value, widened(is_broken)] += size
        troys &= troys - 1


@inline
def _type_of(rank: int) -> int:
    return unsigned(_TYPE_OF_RANK[unsigned(rank)])


@kernel
def add_classes(counts: Record, hands: Array, sizes: Array, ranks: Array, scores: Array) -> None:
    """Add to a record of `tally.COUNTS`. `scores` are expected tricks, in search steps."""
    counts.classes += len(hands)
    for row in range(len(hands)):
        size, score, four = sizes[row], scores[row], ranks[row]
        counts.hands += size
        counts.score += size * score
        counts.tricks[unsigned(score * (len(counts.tricks) - 1) // _HIGHEST_SCORE)] += size
        for trick in range(4):
            counts.ranks[trick, unsigned(four[trick])] += size
        pattern = _type_of(four[0]), _type_of(four[1]), _type_of(four[2]), _type_of(four[3])
        counts.patterns[pattern] += size
        _add_troys(counts, hands[row], four, size)
