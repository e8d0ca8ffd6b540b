"""What a search maximises: one integer key for each arrangement.

From its top bits down, a key holds the summed weights of the four groups, their four ranks, and the
suits of those of the first three that are colours or colour runs. So comparing keys is the tie
rule, and a key rises strictly with every rank wherever the weights do not fall.
"""

import numpy as np

from hazari._game.cards import HONOURS
from hazari._game.rules import RANKS
from hazari._kernels.bits import count_bits, unsigned
from hazari._kernels.jit import Array, Record, inline, kernel, new_record

SCORE_SHIFT = 46  # which leaves 17 bits for the sum of four weights
BEST_SUITS = 63
WEIGHT_BITS = 16
RANK_SHIFTS = np.array([36, 26, 16, 6])

# Rows 0 to 2 are the first three tricks. Row FOURTH + n is the last group when it holds n honours.
FOURTH = 3
ROWS = FOURTH + 5
TRICK_OF_ROW = np.minimum(np.arange(ROWS), FOURTH)

_SCORES = np.dtype(
    [
        ("key", np.int64, (ROWS, RANKS)),
        ("ceiling", np.int64, (4, RANKS)),  # [trick, rank]: the highest key of that rank or below
    ]
)


def scores_for(weights: Array) -> Record:
    """Pack (ROWS, RANKS) integer weights."""
    ranks = np.arange(RANKS) << RANK_SHIFTS[TRICK_OF_ROW, None]
    keys = weights.astype(np.int64) << SCORE_SHIFT | ranks
    scores = new_record(_SCORES)
    scores["key"] = keys
    scores["ceiling"] = np.maximum.accumulate([*keys[:FOURTH], keys[FOURTH:].max(axis=0)], axis=1)
    return scores


@inline
def suit_key(trick: int, suit: int) -> int:
    return suit << 4 - 2 * trick


@inline
def suit_in_key(key: int, trick: int) -> int:
    return key >> 4 - 2 * trick & 3


@inline
def rank_in_key(key: int, trick: int) -> int:
    return key >> 36 - 10 * trick & 1023


@kernel
def _sum_keys(scores: Record, groups: Array, ranks: Array, keys: Array) -> None:
    for row in range(len(keys)):
        key = scores.key[FOURTH + count_bits(groups[row, 3] & HONOURS), unsigned(ranks[row, 3])]
        for trick in range(3):
            key += scores.key[trick, unsigned(ranks[row, trick])]
        keys[row] = key


def keys_of(scores: Record, groups: Array, ranks: Array) -> Array:
    """The keys, less their suits, of arrangements given as (n, 4) masks and ranks."""
    keys = np.empty(len(groups), np.int64)
    _sum_keys(scores, groups, ranks, keys)
    return keys
