"""All 200,200 partitions of a hand: 715 quads, each with 280 splits of the other nine cards."""

from functools import cache
from itertools import combinations

import numpy as np

from hazari._game.rules import PARTITIONS
from hazari._kernels.bits import local_int32s, local_int64s, lowest_bit, unsigned, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.evaluate import best_fourth
from hazari._kernels.jit import inline, kernel
from hazari._kernels.play.shuffle import fill_pile
from hazari._kernels.search.partitions import (
    RANK_SHIFT,
    Partition,
    group_of,
    in_order,
    store,
    suits_in,
)

TRIPLES, QUADS, SPLITS = 286, 715, 280
_BESIDE = 84  # triples among the nine cards that a quad leaves: 9 choose 3
_ALL_NINE = (1 << 9) - 1  # those nine, as a set of positions

# A listed partition is one integer, so that sorting brings equal ranks together:
#   bit  58 .. 49  48 .. 39  38 .. 29  28 .. 19  18 .. 9  8 .. 0
#         rank 1    rank 2    rank 3    rank 4     quad    split
_SPLIT_BITS, _RANK_BITS = 9, 10
_RANKS_SHIFT = _SPLIT_BITS + 10

# Triples and quads are sets of positions in the hand.
_PLAN = np.dtype(
    [
        ("subsets", np.uint16, (TRIPLES + QUADS,)),  # the triples, then the quads
        ("beside", np.uint16, (QUADS, _BESIDE)),  # by quad, the triples that share no card with it
        ("splits", np.uint8, (SPLITS, 3)),  # three of those that share no card
    ],
    align=True,
)


@cache
def the_plan() -> Record:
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
def rank_subsets(lookup: Record, plan: Record, hand: int, ranked: Array) -> None:
    """Each triple and quad of a hand as a group."""
    pile = local_int64s(13)
    fill_pile(pile, hand)
    for index in range(TRIPLES + QUADS):
        positions, cards = widened(plan.subsets[index]), 0
        while positions:
            cards |= pile[lowest_bit(positions)]
            positions &= positions - 1
        ranked[index] = group_of(lookup, cards)


@inline
def partition_at(plan: Record, ranked: Array, quad: int, split: int) -> Partition:
    beside, chosen = plan.beside[quad], plan.splits[split]
    a, b, c = ranked[beside[chosen[0]]], ranked[beside[chosen[1]]], ranked[beside[chosen[2]]]
    return in_order(a, b, c, ranked[TRIPLES + quad])


@kernel
def _list_legal(lookup: Record, plan: Record, hand: int, ranked: Array, listed: Array) -> int:
    rank_subsets(lookup, plan, hand, ranked)
    ranks, count = local_int32s(_BESIDE), 0
    for quad in range(QUADS):
        for triple in range(_BESIDE):
            ranks[triple] = ranked[plan.beside[quad, triple]] >> RANK_SHIFT
        fourth = ranked[TRIPLES + quad] >> RANK_SHIFT
        for split in range(SPLITS):
            chosen = plan.splits[split]
            a, b, c, _ = in_order(ranks[chosen[0]], ranks[chosen[1]], ranks[chosen[2]], fourth)
            four = ((a << _RANK_BITS | b) << _RANK_BITS | c) << _RANK_BITS | fourth
            listed[unsigned(count)] = four << _RANKS_SHIFT | quad << _SPLIT_BITS | split
            count += fourth <= best_fourth(lookup, c)  # No branch: it could not be predicted.
    return count


@kernel
def _unpack(
    lookup: Record,
    plan: Record,
    ranked: Array,
    listed: Array,
    masks: Array,
    ranks: Array,
    suits: Array,
) -> None:
    for row in range(len(listed)):
        quad, split = divmod(listed[row] % (1 << _RANKS_SHIFT), 1 << _SPLIT_BITS)
        partition = partition_at(plan, ranked, quad, split)
        store(partition, masks[row], ranks[row])
        suits[row] = suits_in(lookup, partition)


class LegalPartitions:
    """One hand's, numbered in ascending order of their ranks."""

    def __init__(self, lookup: Record, hand: int) -> None:
        self._lookup, self._ranked = lookup, np.empty(TRIPLES + QUADS, np.int64)
        listed = np.empty(PARTITIONS, np.int64)
        self._listed = listed[: _list_legal(lookup, the_plan(), hand, self._ranked, listed)]
        self._listed.sort()

    def __len__(self) -> int:
        return len(self._listed)

    def starts_of_equal_ranks(self) -> Array:
        """Where each set of four ranks starts, and last where they end."""
        ranks, is_start = self._listed >> _RANKS_SHIFT, np.ones(len(self) + 1, bool)
        np.not_equal(ranks[1:], ranks[:-1], out=is_start[1:-1])
        return np.flatnonzero(is_start)

    def at(self, rows: Array | slice) -> tuple[Splits, Array]:
        """Some of them, and `suits_in` for each."""
        listed = self._listed[rows]
        splits, suits = Splits.empty(len(listed)), np.empty(len(listed), np.uint8)
        _unpack(self._lookup, the_plan(), self._ranked, listed, *splits, suits)
        return splits, suits
