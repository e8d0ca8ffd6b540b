"""A hand's 200,200 partitions: 715 quads, each with 280 *trios* of triples from the other cards."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.cards import HONOURS
from hazari._kernels.bits import count_bits, local_int64s, lowest_bit, unsigned, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.keys import RANK_BITS
from hazari._kernels.legality import is_illegal
from hazari._kernels.play.shuffle import fill_pile
from hazari._kernels.search.partitions import Partition, group_of, in_order, rank_of, store

TRIPLES, QUADS, TRIOS = 286, 715, 280
_BESIDE = 84  # triples among the nine cards that a quad leaves: 9 choose 3
_WORDS = 5  # to hold a bit for each trio
_ALL_NINE = (1 << 9) - 1  # those nine, as a set of positions

# A listed partition is one integer:
#   bit  61 .. 52  51 .. 42  41 .. 32  31 .. 22  21 ......... 19  18 .. 9  8 .. 0
#         rank 1    rank 2    rank 3    rank 4   quad's honours    quad    trio
_TRIO_BITS, _QUAD_BITS, HONOURS_BITS = 9, 10, 3
HONOURS_SHIFT = _TRIO_BITS + _QUAD_BITS
RANKS_SHIFT = HONOURS_SHIFT + HONOURS_BITS

# Triples and quads are sets of positions in the hand.
CATALOGUE = np.dtype(
    [
        ("subsets", np.uint16, (TRIPLES + QUADS,)),  # the triples, then the quads
        ("beside", np.uint16, (QUADS, _BESIDE)),  # by quad, the triples that share no card with it
        ("trios", np.uint8, (TRIOS, 3)),  # three of those that share no card
        ("trios_with", np.int64, (_WORDS, _BESIDE)),  # a column for each triple: its trios
        ("all_trios", np.int64, (_WORDS,)),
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
    catalogue["beside"] = np.nonzero((quads[:, None] & triples) == 0)[1].reshape(QUADS, _BESIDE)
    catalogue["trios"] = sorted(
        (among_nine[_ALL_NINE ^ a ^ b], among_nine[b], among_nine[a])
        for a, b in combinations(among_nine, 2)
        if not a & b and (_ALL_NINE ^ a ^ b) > b
    )
    is_in = np.zeros((_BESIDE, 64 * _WORDS), bool)
    is_in[catalogue["trios"].T, np.arange(TRIOS)] = True
    catalogue["trios_with"] = np.packbits(is_in, axis=1, bitorder="little").view("<i8").T
    catalogue["all_trios"] = np.bitwise_or.reduce(catalogue["trios_with"], axis=1)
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
def _partition_at(catalogue: Record, ranked: Array, quad: int, trio: int) -> Partition:
    beside, chosen = catalogue.beside[quad], catalogue.trios[trio]
    a, b, c = ranked[beside[chosen[0]]], ranked[beside[chosen[1]]], ranked[beside[chosen[2]]]
    return in_order(a, b, c, ranked[TRIPLES + quad])


@inline
def _mark_legal(lookup: Record, catalogue: Record, ranks: Any, fourth: int, legal: Any) -> None:
    """Set a bit for each of a quad's trios, unless one of its triples is too weak for the quad."""
    for word in range(_WORDS):
        spoilt = 0
        for triple in range(_BESIDE):  # With the triples innermost, this compiles to vectors.
            too_weak = 0 - is_illegal(lookup, ranks[triple], fourth)  # every bit, or none
            spoilt |= catalogue.trios_with[word, triple] & too_weak
        legal[word] = catalogue.all_trios[word] & ~spoilt


@inline
def list_beside(lookup: Record, catalogue: Record, ranked: Array, quad: int, listed: Array) -> int:
    """List a quad's legal partitions, and return how many there are."""
    ranks, legal, count = local_int64s(_BESIDE), local_int64s(_WORDS), 0
    for triple in range(_BESIDE):
        ranks[triple] = rank_of(ranked[catalogue.beside[quad, triple]])
    fourth, honours = rank_of(ranked[TRIPLES + quad]), ranked[TRIPLES + quad] & HONOURS
    of_quad = (count_bits(honours) << HONOURS_SHIFT) | (quad << _TRIO_BITS)
    _mark_legal(lookup, catalogue, ranks, fourth, legal)
    for word in range(_WORDS):
        trios = legal[word]
        while trios:
            trio = 64 * word + lowest_bit(trios)
            trios &= trios - 1
            chosen = catalogue.trios[unsigned(trio)]
            a, b, c, _ = in_order(ranks[chosen[0]], ranks[chosen[1]], ranks[chosen[2]], fourth)
            four = (((((a << RANK_BITS) | b) << RANK_BITS) | c) << RANK_BITS) | fourth
            listed[unsigned(count)] = (four << RANKS_SHIFT) | of_quad | trio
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
        quad, trio = divmod(listed[row] & ((1 << HONOURS_SHIFT) - 1), 1 << _TRIO_BITS)
        store(_partition_at(catalogue, ranked, quad, trio), masks[row], ranks[row])


def splits_of_listed(ranked: Array, listed: Array) -> Splits:
    splits = Splits.empty(len(listed))
    _unpack(the_catalogue(), ranked, listed, *splits)
    return splits
