"""The exhaustive search: all 715 four-card groups, each with all 280 splits of the other nine.

One hand has its legal partitions listed. Many are scored side by side, a hand to a vector lane.
"""

from functools import cache
from itertools import combinations

import numpy as np

from hazari._game.rules import PARTITIONS
from hazari._kernels.bits import local_int32s, lowest_bit, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.jit import inline, kernel
from hazari._kernels.play.shuffle import fill_pile
from hazari._kernels.search.keys import SCORE_SHIFT, WEIGHT_BITS, fourth_row
from hazari._kernels.search.partitions import (
    RANK_SHIFT,
    Partition,
    group_of,
    has_higher_cards,
    in_order,
    is_legal,
    ranks_in,
    store,
    suits_in,
)
from hazari._kernels.search.weights import Weights, gains_of

TRIPLES, QUADS, SPLITS = 286, 715, 280
_BESIDE = 84  # triples among the nine cards that a quad leaves: 9 choose 3
_ALL_NINE = (1 << 9) - 1  # those nine, as a set of positions
LANES = 32  # With more, the triples beside a quad outgrow a first-level cache.
_WEIGHT = (1 << WEIGHT_BITS) - 1

# Triples and quads are sets of positions in the hand.
_PLAN = np.dtype(
    [
        ("subsets", np.uint16, (TRIPLES + QUADS,)),  # the triples, then the quads
        ("beside", np.uint16, (QUADS, _BESIDE)),  # by quad, the triples that share no card with it
        ("splits", np.uint8, (SPLITS, 3)),  # three of those that share no card
    ],
    align=True,
)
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
        ("pile", np.int64, (13,)),
    ]
)


@cache
def _plan() -> Record:
    every = np.arange(1 << 13)
    triples, quads = (every[np.bitwise_count(every) == size] for size in (3, 4))
    # Sorted masks keep their order when a quad's cards are taken out, so one list fits all quads.
    among_nine = {int(triple): index for index, triple in enumerate(triples[:_BESIDE])}
    plan = new_record(_PLAN)
    plan["subsets"] = np.concatenate([triples, quads])
    plan["beside"] = np.nonzero(quads[:, None] & triples == 0)[1].reshape(QUADS, _BESIDE)
    plan["splits"] = sorted(
        (among_nine[_ALL_NINE ^ a ^ b], among_nine[b], among_nine[a])
        for a, b in combinations(among_nine, 2)
        if not a & b and _ALL_NINE ^ a ^ b > b
    )
    return plan


@inline
def _rank_subsets(lookup: Record, plan: Record, hand: int, pile: Array, ranked: Array) -> None:
    fill_pile(pile, hand)
    for index in range(TRIPLES + QUADS):
        positions, cards = widened(plan.subsets[index]), 0
        while positions:
            cards |= pile[lowest_bit(positions)]
            positions &= positions - 1
        ranked[index] = group_of(lookup, cards)


@inline
def _partition(plan: Record, ranked: Array, quad: int, split: int) -> Partition:
    beside, chosen = plan.beside[quad], plan.splits[split]
    a, b, c = ranked[beside[chosen[0]]], ranked[beside[chosen[1]]], ranked[beside[chosen[2]]]
    return in_order(a, b, c, ranked[TRIPLES + quad])


@kernel
def _list_legal(
    lookup: Record,
    plan: Record,
    hand: int,
    block: Record,
    masks: Array,
    ranks: Array,
    suits: Array,
) -> int:
    ranked = block.ranked[0]
    _rank_subsets(lookup, plan, hand, block.pile, ranked)
    count = 0
    for quad in range(QUADS):
        for split in range(SPLITS):
            partition = _partition(plan, ranked, quad, split)
            if is_legal(lookup, partition):
                store(partition, masks[count], ranks[count])
                suits[count] = suits_in(lookup, partition)
                count += 1
    return count


def legal_partitions(lookup: Record, hand: int) -> tuple[Splits, Array]:
    """Every legal partition of a hand, and `suits_in` for each."""
    splits = Splits.empty(PARTITIONS)
    suits = np.empty(PARTITIONS, np.uint8)
    count = _list_legal(lookup, _plan(), hand, new_record(_BLOCK), *splits, suits)
    return splits.at(slice(count)), suits[:count]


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
            partition = _partition(plan, block.ranked[lane], quad, split)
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
        _rank_subsets(lookup, plan, hands[lane], block.pile, block.ranked[lane])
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
        _search_block(lookup, weights, _plan(), block, start, hands[part], *splits.at(part))
        legal[part] = block["legal"][: len(hands[part])]
    return splits, legal
