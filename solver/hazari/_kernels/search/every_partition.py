"""All 200,200 partitions of a hand: 715 quads, each with 280 splits of the other nine cards."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.cards import HONOURS
from hazari._kernels.bits import count_bits, local_int64s, lowest_bit, unsigned, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.evaluate import best_fourth
from hazari._kernels.play.shuffle import fill_pile
from hazari._kernels.search.partitions import RANK_SHIFT, Partition, group_of, in_order, store

TRIPLES, QUADS, SPLITS = 286, 715, 280
_BESIDE = 84  # triples among the nine cards that a quad leaves: 9 choose 3
_WORDS = 5  # to hold a bit for each split
_ALL_NINE = (1 << 9) - 1  # those nine, as a set of positions

# A listed partition is one integer:
#   bit  61 .. 52  51 .. 42  41 .. 32  31 .. 22  21 ......... 19  18 .. 9  8 .. 0
#         rank 1    rank 2    rank 3    rank 4   quad's honours    quad    split
_SPLIT_BITS, _RANK_BITS = 9, 10
HONOURS_SHIFT, RANKS_SHIFT = 19, 22

# Triples and quads are sets of positions in the hand.
CATALOGUE = np.dtype(
    [
        ("subsets", np.uint16, (TRIPLES + QUADS,)),  # the triples, then the quads
        ("beside", np.uint16, (QUADS, _BESIDE)),  # by quad, the triples that share no card with it
        ("splits", np.uint8, (SPLITS, 3)),  # three of those that share no card
        ("splits_with", np.int64, (_WORDS, _BESIDE)),  # a column for each triple: its splits
        ("all_splits", np.int64, (_WORDS,)),
    ],
    align=True,
)


@cache
def the_catalogue() -> Record:
    every = np.arange(1 << 13)
    triples, quads = (every[np.bitwise_count(every) == size] for size in (3, 4))
    # Sorted masks keep their order when a quad's cards are taken out, so one list fits all quads.
    among_nine = {int(triple): index for index, triple in enumerate(triples[:_BESIDE])}
    catalogue = new_record(CATALOGUE)
    catalogue["subsets"] = np.concatenate([triples, quads])
    catalogue["beside"] = np.nonzero(quads[:, None] & triples == 0)[1].reshape(QUADS, _BESIDE)
    catalogue["splits"] = sorted(
        (among_nine[_ALL_NINE ^ a ^ b], among_nine[b], among_nine[a])
        for a, b in combinations(among_nine, 2)
        if not a & b and _ALL_NINE ^ a ^ b > b
    )
    is_in = np.zeros((_BESIDE, 64 * _WORDS), bool)
    is_in[catalogue["splits"].T, np.arange(SPLITS)] = True
    catalogue["splits_with"] = np.packbits(is_in, axis=1, bitorder="little").view("<i8").T
    catalogue["all_splits"] = np.bitwise_or.reduce(catalogue["splits_with"], axis=1)
    return catalogue


@inline
def rank_subsets(lookup: Record, catalogue: Record, hand: int, ranked: Array) -> None:
    """Each triple and quad of a hand as a group."""
    pile = local_int64s(13)
    fill_pile(pile, hand)
    for index in range(TRIPLES + QUADS):
        positions, cards = widened(catalogue.subsets[index]), 0
        while positions:
            cards |= pile[lowest_bit(positions)]
            positions &= positions - 1
        ranked[index] = group_of(lookup, cards)


@inline
def _partition_at(catalogue: Record, ranked: Array, quad: int, split: int) -> Partition:
    beside, chosen = catalogue.beside[quad], catalogue.splits[split]
    a, b, c = ranked[beside[chosen[0]]], ranked[beside[chosen[1]]], ranked[beside[chosen[2]]]
    return in_order(a, b, c, ranked[TRIPLES + quad])


@inline
def _mark_legal(lookup: Record, catalogue: Record, ranks: Any, fourth: int, legal: Any) -> None:
    """Set a bit for each of a quad's splits, unless one of its triples is too weak for the quad."""
    for word in range(_WORDS):
        spoilt = 0
        for triple in range(_BESIDE):  # With the triples innermost, this compiles to vectors.
            too_weak = 0 - (best_fourth(lookup, ranks[triple]) < fourth)  # every bit, or none
            spoilt |= catalogue.splits_with[word, triple] & too_weak
        legal[word] = catalogue.all_splits[word] & ~spoilt


@inline
def list_beside(lookup: Record, catalogue: Record, ranked: Array, quad: int, listed: Array) -> int:
    """List a quad's legal partitions, and return how many there are."""
    ranks, legal, count = local_int64s(_BESIDE), local_int64s(_WORDS), 0
    for triple in range(_BESIDE):
        ranks[triple] = ranked[catalogue.beside[quad, triple]] >> RANK_SHIFT
    fourth, honours = ranked[TRIPLES + quad] >> RANK_SHIFT, ranked[TRIPLES + quad] & HONOURS
    of_quad = count_bits(honours) << HONOURS_SHIFT | quad << _SPLIT_BITS
    _mark_legal(lookup, catalogue, ranks, fourth, legal)
    for word in range(_WORDS):
        splits = legal[word]
        while splits:
            split = 64 * word + lowest_bit(splits)
            splits &= splits - 1
            chosen = catalogue.splits[unsigned(split)]
            a, b, c, _ = in_order(ranks[chosen[0]], ranks[chosen[1]], ranks[chosen[2]], fourth)
            four = ((a << _RANK_BITS | b) << _RANK_BITS | c) << _RANK_BITS | fourth
            listed[unsigned(count)] = four << RANKS_SHIFT | of_quad | split
            count += 1
    return count


@kernel
def list_legal(lookup: Record, catalogue: Record, hand: int, ranked: Array, listed: Array) -> int:
    """Returns how many there are. `ranked` gets the hand's triples and quads."""
    rank_subsets(lookup, catalogue, hand, ranked)
    count = 0
    for quad in range(QUADS):
        count += list_beside(lookup, catalogue, ranked, quad, listed[count:])
    return count


@kernel
def _unpack(catalogue: Record, ranked: Array, listed: Array, masks: Array, ranks: Array) -> None:
    for row in range(len(listed)):
        quad, split = divmod(listed[row] & (1 << HONOURS_SHIFT) - 1, 1 << _SPLIT_BITS)
        store(_partition_at(catalogue, ranked, quad, split), masks[row], ranks[row])


def splits_of_listed(ranked: Array, listed: Array) -> Splits:
    splits = Splits.empty(len(listed))
    _unpack(the_catalogue(), ranked, listed, *splits)
    return splits
