"""The exhaustive search for many hands: they are scored side by side, a hand to a vector lane."""

import numpy as np

from hazari._kernels.bits import local_int32s
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.jit import inline, kernel
from hazari._kernels.search.every_partition import (
    QUADS,
    SPLITS,
    TRIPLES,
    partition_at,
    rank_subsets,
    the_plan,
)
from hazari._kernels.search.keys import SCORE_SHIFT, WEIGHT_BITS, fourth_row
from hazari._kernels.search.partitions import (
    RANK_SHIFT,
    Partition,
    has_higher_cards,
    is_legal,
    ranks_in,
    store,
)
from hazari._kernels.search.weights import Weights, gains_of

LANES = 32  # With more, the triples beside a quad outgrow a first-level cache.
_WEIGHT = (1 << WEIGHT_BITS) - 1

_BLOCK = np.dtype(
    [
        # By trick. Comparing ranks carries the weight along:  bit  25 .. 16  15 .. 0
        #                                                             rank    weight
        ("weighed", np.int32, (TRIPLES, 3, LANES)),
        ("fourth_weight", np.int32, (QUADS, LANES)),
        ("least_third", np.int32, (QUADS, LANES)),  # the least weighed third group that is legal
        ("best", np.int32, (QUADS, LANES)),
        ("legal", np.int32, (LANES,)),
        ("ranked", np.int64, (LANES, TRIPLES + QUADS)),
    ]
)


@inline
def _fill_lane(lookup: Record, weights: Weights, hand: int, block: Record, lane: int) -> None:
    """Each group at its best, as if the trick before it were lost."""
    ranked = block.ranked[lane]
    for triple in range(TRIPLES):
        rank = ranked[triple] >> RANK_SHIFT
        for trick in range(3):
            weight = weights.gain(hand, trick, rank, 0)[0] >> SCORE_SHIFT
            block.weighed[triple, trick, lane] = rank << WEIGHT_BITS | weight
    for quad in range(QUADS):
        fourth = ranked[TRIPLES + quad]
        least_third = (fourth >> RANK_SHIFT) - lookup.fourth_allowance
        gain, _ = weights.gain(hand, fourth_row(fourth), fourth >> RANK_SHIFT, 0)
        block.fourth_weight[quad, lane] = gain >> SCORE_SHIFT
        block.least_third[quad, lane] = least_third << WEIGHT_BITS
    block.legal[lane] = 0


@inline
def _score_quad(plan: Record, block: Record, quad: int) -> None:
    """Score a quad's 280 partitions of LANES hands, and keep the best score and the legal count."""
    best, legal = local_int32s(LANES), local_int32s(LANES)
    for lane in range(LANES):
        best[lane], legal[lane] = -1, 0
    beside = plan.beside[quad]
    for split in range(SPLITS):
        a = block.weighed[beside[plan.splits[split, 0]]]
        b = block.weighed[beside[plan.splits[split, 1]]]
        c = block.weighed[beside[plan.splits[split, 2]]]
        for lane in range(LANES):  # The vector loop: 32-bit integers, no branch, no gather.
            first = max(a[0, lane], b[0, lane], c[0, lane])
            low, high = min(a[1, lane], b[1, lane]), max(a[1, lane], b[1, lane])
            second = max(low, min(high, c[1, lane]))
            third = min(a[2, lane], b[2, lane], c[2, lane])
            allowed = third >= block.least_third[quad, lane]
            score = (first & _WEIGHT) + (second & _WEIGHT) + (third & _WEIGHT)
            score += block.fourth_weight[quad, lane]
            best[lane] = max(best[lane], np.int32(score if allowed else -1))
            legal[lane] += allowed
    for lane in range(LANES):
        block.best[quad, lane] = best[lane]
        block.legal[lane] += legal[lane]


@inline
def _preferred(
    lookup: Record, weights: Weights, hand: int, plan: Record, block: Record, lane: int
) -> Partition:
    """Work out exact keys, first for the top quad and then for any other that might equal it."""
    top = 0
    for quad in range(QUADS):
        if block.best[quad, lane] > block.best[top, lane]:
            top = quad
    best_key, best = -1, (0, 0, 0, 0)
    for step in range(QUADS):
        quad = (top + step) % QUADS
        if block.best[quad, lane] < best_key >> SCORE_SHIFT:
            continue
        for split in range(SPLITS):
            partition = partition_at(plan, block.ranked[lane], quad, split)
            a, b, c, d = gains_of(weights, hand, ranks_in(partition), partition[3])
            key = a + b + c + d
            if key < best_key or not is_legal(lookup, partition):
                continue
            if key > best_key or has_higher_cards(lookup, partition, best):
                best_key, best = key, partition
    return best


@kernel
def _search_block(
    lookup: Record,
    weights: Weights,
    plan: Record,
    block: Record,
    first: int,
    hands: Array,
    masks: Array,
    ranks: Array,
) -> None:
    for lane in range(len(hands)):
        rank_subsets(lookup, plan, hands[lane], block.ranked[lane])
        _fill_lane(lookup, weights, first + lane, block, lane)
    for quad in range(QUADS):
        _score_quad(plan, block, quad)
    for lane in range(len(hands)):
        store(
            _preferred(lookup, weights, first + lane, plan, block, lane), masks[lane], ranks[lane]
        )


def search_exhaustively(lookup: Record, weights: Weights, hands: Array) -> tuple[Splits, Array]:
    """The best partition of each hand, and how many were legal."""
    splits = Splits.empty(len(hands))
    legal = np.empty(len(hands), np.int32)
    block = new_record(_BLOCK)
    for start in range(0, len(hands), LANES):
        part = slice(start, start + LANES)
        _search_block(lookup, weights, the_plan(), block, start, hands[part], *splits.at(part))
        legal[part] = block["legal"][: len(hands[part])]
    return splits, legal
