"""The search by real cards, for any weights: those for points can fall as rank rises.

A stronger group may then be worse, so nothing is dropped as dominated and legality is checked. The
286 triples are sorted, and each loop ends once the ceilings of what is left cannot reach the best.
"""

import numpy as np

from hazari._game.rules import RANKS
from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.evaluate import best_fourth, best_rank
from hazari._kernels.jit import inline, kernel
from hazari._kernels.play.shuffle import fill_pile
from hazari._kernels.search.exhaustive import TRIPLES
from hazari._kernels.search.partitions import (
    RANK_SHIFT,
    Partition,
    fourth_key,
    group_of,
    has_higher_cards,
    in_order,
    is_legal,
    store,
)

_WORK = np.dtype(
    [
        ("pile", np.int64, (13,)),
        ("unsorted", np.int64, (TRIPLES,)),
        ("by_rank", np.int64, (RANKS,)),
        ("options", np.int64, (3, TRIPLES)),  # by trick: the groups it may still take, best first
    ]
)

Best = tuple[int, Partition]  # a key and its partition


@inline
def _sort_triples(lookup: Record, work: Record, hand: int) -> None:
    """A counting sort, strongest first."""
    fill_pile(work.pile, hand)
    work.by_rank[:] = 0
    count = 0
    for a in range(13):
        for b in range(a):
            for c in range(b):
                group = group_of(lookup, work.pile[a] | work.pile[b] | work.pile[c])
                work.unsorted[count] = group
                work.by_rank[unsigned(group >> RANK_SHIFT)] += 1
                count += 1
    for rank in range(RANKS):
        count, work.by_rank[rank] = count - work.by_rank[rank], count
    for index in range(TRIPLES):
        rank = unsigned(work.unsorted[index] >> RANK_SHIFT)
        work.by_rank[rank] -= 1
        work.options[0, unsigned(work.by_rank[rank])] = work.unsorted[index]


@inline
def _keep_disjoint(work: Record, trick: int, taken: int, count: int, hand: int) -> int:
    """List for the next trick the options after `taken` that share no card with it."""
    cards, kept = work.options[trick, taken] & hand, 0
    for index in range(taken + 1, count):
        group = work.options[trick, unsigned(index)]
        work.options[trick + 1, unsigned(kept)] = group
        kept += group & cards == 0
    return kept


@inline
def _ceiling(lookup: Record, scores: Record, trick: int, rank: int, best_left: int) -> int:
    """The most that groups of `rank` or less can add from `trick` on."""
    total: int = scores.ceiling[3, unsigned(min(best_fourth(lookup, rank), best_left))]
    for later in range(trick, 3):
        total += scores.ceiling[later, unsigned(rank)]
    return total


@inline
def _try_thirds(
    lookup: Record, scores: Record, thirds: Array, first: int, second: int, rest: int, best: Best
) -> Best:
    two = scores.key[0, first >> RANK_SHIFT] + scores.key[1, second >> RANK_SHIFT]
    best_left = best_rank(lookup, rest)
    for third in thirds:
        if two + _ceiling(lookup, scores, 2, third >> RANK_SHIFT, best_left) < best[0]:
            break
        partition = in_order(first, second, third, group_of(lookup, rest & ~third))
        key = two + scores.key[2, third >> RANK_SHIFT] + fourth_key(scores, partition[3])
        if key < best[0] or not is_legal(lookup, partition):
            continue
        if key > best[0] or has_higher_cards(lookup, partition, best[1]):
            best = key, partition
    return best


@inline
def _best_partition(lookup: Record, scores: Record, work: Record, hand: int) -> Partition:
    _sort_triples(lookup, work, hand)
    best = -1, (0, 0, 0, 0)
    for i in range(TRIPLES):
        first = work.options[0, i]
        if _ceiling(lookup, scores, 0, first >> RANK_SHIFT, RANKS - 1) < best[0]:
            break
        one, best_left = scores.key[0, first >> RANK_SHIFT], best_rank(lookup, hand & ~first)
        seconds = _keep_disjoint(work, 0, i, TRIPLES, hand)
        for j in range(seconds):
            second = work.options[1, j]
            if one + _ceiling(lookup, scores, 1, second >> RANK_SHIFT, best_left) < best[0]:
                break
            thirds = work.options[2, : _keep_disjoint(work, 1, j, seconds, hand)]
            best = _try_thirds(lookup, scores, thirds, first, second, hand & ~first & ~second, best)
    return best[1]


@kernel
def _search_by_cards(
    lookup: Record, scores: Record, work: Record, hands: Array, masks: Array, ranks: Array
) -> None:
    for row in range(len(hands)):
        store(_best_partition(lookup, scores, work, hands[row]), masks[row], ranks[row])


def search_by_cards(lookup: Record, scores: Record, hands: Array) -> Splits:
    """The best partition of each hand."""
    splits = Splits.empty(len(hands))
    _search_by_cards(lookup, scores, new_record(_WORK), hands, *splits)
    return splits
