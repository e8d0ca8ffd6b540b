"""One hand's candidates, and choosing among them.

Partitions with the same four ranks hold the same values, so they win the same tricks and points:
they are one candidate. Its *merit* is a key without suits, and says all that choosing needs:

    bit  62 .. 40  39 .. 30  29 .. 20  19 .. 10  9 .. 0
           score    rank 1    rank 2    rank 3   rank 4
"""

import numpy as np

from hazari._compiler.lanes import WIDEST, WIDTH, Lanes, joined, narrowed, spread
from hazari._compiler.marks import inline, kernel, traced
from hazari._compiler.tracing import View
from hazari._game.rules import PARTITIONS
from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array, Record
from hazari._kernels.keys import SCORE_SHIFT, SUITS_BITS, key_of, rank_in_key
from hazari._kernels.search.every_partition import (
    HONOURS_BITS,
    HONOURS_SHIFT,
    QUADS,
    RANKS_SHIFT,
    TRIPLES,
    list_legal,
)
from hazari._kernels.search.partitions import store
from hazari._kernels.search.suiting import real_partition
from hazari._kernels.search.weights import SurveyedHand, Weights, worths_of

MERIT_SHIFT = SCORE_SHIFT - SUITS_BITS
MERIT_RANKS = (1 << MERIT_SHIFT) - 1
_RECENT_BITS = 13
_SPREAD = 0x2545F4914F6CDD1D  # an odd multiplier whose product's top bits depend on every rank

CANDIDATES = np.dtype(
    [
        ("legal", np.int64),  # how many partitions are
        ("count", np.int64),  # of candidates in `listed` and `merits`; a few may come twice
        ("greedy", np.int64),  # the ranks of the one with the strongest first group, and so on
        ("ranked", np.int64, (TRIPLES + QUADS,)),
        ("recent", np.int64, (1 << _RECENT_BITS,)),
        ("listed", np.int64, (PARTITIONS,)),
        ("merits", np.int64, (PARTITIONS + WIDEST,)),
    ]
)


@inline
def _ranks_of(merit: int) -> tuple[int, int, int, int]:
    key = merit << SUITS_BITS
    return rank_in_key(key, 0), rank_in_key(key, 1), rank_in_key(key, 2), rank_in_key(key, 3)


@inline
def _drop_repeats(found: Record) -> None:
    """Drop most partitions that repeat an earlier one's ranks. Dropping all would need a sort."""
    for slot in range(len(found.recent)):
        found.recent[slot] = -1
    count = greedy = 0
    for index in range(found.legal):
        listed = found.listed[index]
        ranks = listed >> RANKS_SHIFT
        slot = unsigned(ranks * _SPREAD) >> unsigned(64 - _RECENT_BITS)
        found.listed[unsigned(count)] = listed
        count += found.recent[slot] != ranks
        found.recent[slot] = ranks
        greedy = max(greedy, ranks)
    found.count, found.greedy = count, greedy


@kernel
def list_candidates(lookup: Record, catalogue: Record, hand: int, found: Record) -> None:
    found.legal = list_legal(lookup, catalogue, hand, found.ranked, found.listed)
    _drop_repeats(found)


@traced
def _weigh_some(
    weights: Weights, surveys: View, hand: Lanes, listed: View, merits: View, first: Lanes
) -> None:
    some = joined(listed.load_rows(first, range(4)))
    ranks = [narrowed(rank_in_key(some >> (RANKS_SHIFT - SUITS_BITS), trick)) for trick in range(4)]
    four = worths_of(
        weights,
        SurveyedHand(surveys, spread(hand)),
        ranks,
        narrowed((some >> HONOURS_SHIFT) & ((1 << HONOURS_BITS) - 1)),
    )
    merits.store(first, joined(key_of([worth.weight for worth in four], ranks)) >> SUITS_BITS)


@inline
def weigh_listed(
    weights: Weights, surveys: Record, hand: int, listed: Array, merits: Array
) -> None:
    """Find the merits of a surveyed hand's partitions. `merits` needs WIDTH places to spare."""
    for first in range(0, len(listed), WIDTH):
        _weigh_some(weights, surveys, hand, listed, merits, first)


@kernel
def weigh_candidates(weights: Weights, surveys: Record, found: Record) -> None:
    """Find the merits of the candidates, which must be those of the first surveyed hand."""
    weigh_listed(weights, surveys, 0, found.listed[: found.count], found.merits[:])


@inline
def _is_another_plan(merit: int, chosen: int) -> bool:
    """Is it stronger in some trick, and weaker in another?"""
    a, b, c, d = _ranks_of(merit)
    e, f, g, h = _ranks_of(chosen)
    return (min(a - e, b - f, c - g, d - h) < 0) & (max(a - e, b - f, c - g, d - h) > 0)


@kernel
def choose_best(merits: Array, ranked: bool, chosen: Array) -> int:
    """Fill `chosen` from the best down, and return how many there were. This uses up `merits`.

    Unless they are `ranked`, each must be another plan than all before it.
    """
    left = len(merits)
    for count in range(len(chosen)):
        if left == 0:
            return count
        best, kept = 0, 0
        for index in range(left):
            best = max(best, merits[index])
        for index in range(left):
            merit = merits[index]
            merits[unsigned(kept)] = merit
            kept += merit != best if ranked else _is_another_plan(merit, best)
        chosen[count], left = best, kept
    return len(chosen)


@kernel
def suit_chosen(lookup: Record, hand: int, chosen: Array, masks: Array, ranks: Array) -> None:
    """Each candidate in the suiting that the order of preference picks."""
    for row in range(len(chosen)):
        partition = real_partition(lookup, hand, chosen[row] << SUITS_BITS, False)
        store(partition, masks[row], ranks[row])
