"""The tables that the rules produce, packed into one record for the kernels."""

import numpy as np

from hazari._game.cards import TEN
from hazari._game.rules import LOWEST_PAIR, RANKS, Rules, cached_by_rules, strengths
from hazari._kernels.data import Array, Record, new_record

_SETS = 1 << 13

LOOKUP = np.dtype(
    [
        # By a set of values, 0 where it makes none:
        ("best_suited", np.uint16, (_SETS,)),  # the best colour or colour run, if of one suit
        ("best_mixed", np.uint16, (_SETS,)),  # the best indi or run, if of mixed suits
        # Its top three values as an indi's rank, and as a set. See `_top_threes` for sequences.
        ("top_three", np.uint16, (_SETS, 2)),
        # By rank, its three values as players order them:
        ("values", np.uint8, (RANKS, 4)),
        ("faces", np.uint16, (RANKS, 4)),  # the same for lanes: see `convert.faces_of`
        ("suited", np.uint16, (RANKS,)),
        ("honours", np.uint16, (RANKS,)),
        ("a23_bit", np.int64),  # A-2-3's place among the sequences, as a bit
        ("fourth_allowance", np.int64),
    ],
    align=True,
)
IS_SEQUENCE = 1 << 15  # a flag beside the rank in `top_three`


@cached_by_rules
def lookup_for(rules: Rules) -> Record:
    values = np.array([strength.values for strength in strengths(rules)])
    suited = np.array([strength.suited for strength in strengths(rules)])
    ranks, value_sets = np.arange(RANKS), np.bitwise_or.reduce(1 << values, axis=1)
    mixed = ~suited & (np.bitwise_count(value_sets) == 3)
    lookup = new_record(LOOKUP)
    lookup["best_suited"] = _best_of_subsets(value_sets[suited], ranks[suited])
    lookup["best_mixed"] = _best_of_subsets(value_sets[mixed], ranks[mixed])
    lookup["top_three"] = _top_threes(value_sets[:LOWEST_PAIR])
    lookup["values"][:, :3] = values
    lookup["faces"] = np.c_[1 << values, np.c_[values, suited] @ [1, 1 << 4, 1 << 8, 1 << 12]]
    lookup["suited"] = suited
    lookup["honours"] = (values >= TEN).sum(axis=1)
    lookup["a23_bit"] = 1 << rules.sequences().index((12, 1, 0))
    lookup["fourth_allowance"] = rules.fourth_allowance
    return lookup


def _best_of_subsets(value_sets: Array, ranks: Array) -> Array:
    best = np.zeros(_SETS, np.uint16)
    best[value_sets] = ranks
    for value in range(13):
        halves = best.reshape(-1, 2, 1 << value)  # the sets without this value, and with it
        np.maximum(halves[:, 0], halves[:, 1], out=halves[:, 1])
    return best


def _top_threes(indis: Array) -> Array:
    """Three values that make a sequence are flagged, and get the rank of the next indi down."""
    triples = np.flatnonzero(np.bitwise_count(np.arange(_SETS)) == 3)
    tops = _best_of_subsets(triples, triples)
    ranks = np.maximum(indis.searchsorted(tops, "right") - 1, 0)
    return np.transpose([ranks + IS_SEQUENCE * (indis[ranks] != tops), tops])
