"""What a search maximises: one integer key for each arrangement.

    bit  62 ........ 46  45 .. 36  35 .. 26  25 .. 16  15 .. 6  5 4  3 2  1 0
         sum of weights   rank 1    rank 2    rank 3   rank 4   suits 1 to 3

A suit is 0 unless its group is a colour or a colour run. So comparing keys gives the order of
preference, and a key rises strictly with every rank wherever the weights do not fall.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from hazari._compiler.lanes import Lanes, Operand, spread
from hazari._compiler.marks import inline
from hazari._game.cards import CARD_POINTS
from hazari._game.rules import RANKS
from hazari._kernels.data import Array, Record, new_record

Keys = TypeVar("Keys", int, Lanes)

RANK_BITS, _SUIT_BITS, _WORD_BITS = 10, 2, 16
SUITS_BITS = 3 * _SUIT_BITS
BEST_SUITS = (1 << SUITS_BITS) - 1
SCORE_SHIFT = SUITS_BITS + 4 * RANK_BITS  # which leaves 17 bits for the sum of four weights
QUARTER_WORD = 3  # So the top 16 bits are a quarter of that sum, rounded down.
_UNDER_QUARTER = QUARTER_WORD * _WORD_BITS - SCORE_SHIFT  # the sum's two other bits
_RANK_SHIFTS = tuple(SCORE_SHIFT - RANK_BITS * (1 + trick) for trick in range(4))
_SUIT_SHIFTS = tuple(SUITS_BITS - _SUIT_BITS * (1 + trick) for trick in range(3))

# Rows 0 to 2 are the first three tricks. Row FOURTH + n is the last group when it holds n honours.
FOURTH = 3
ROWS = FOURTH + 5
TRICK_OF_ROW = np.minimum(np.arange(ROWS), FOURTH)

SCORES = np.dtype(
    [
        ("weights", np.uint16, (ROWS, RANKS)),
        ("ceilings", np.uint16, (4, RANKS)),  # by trick: the most at that rank or below
    ]
)


def scores_for(weights: Array) -> Record:
    """Make the record that a search reads from (ROWS, RANKS) integer weights."""
    scores = new_record(SCORES)
    scores["weights"], scores["ceilings"] = weights, ceilings_of(weights)
    return scores


def own_points(triple_honours: Array) -> Array:
    """By (ROWS, RANKS), the points in a group, from the honours in each rank's three cards.

    A fourth group is its triple and a 5 or a 10. Clipping the rows that no group of a rank can
    reach keeps ceilings tight.
    """
    own = np.tile(CARD_POINTS * (3 + triple_honours.astype(np.int64)), (ROWS, 1))
    by_honours = CARD_POINTS * (4 + np.arange(ROWS - FOURTH)[:, None])
    own[FOURTH:] = by_honours.clip(own[0] + CARD_POINTS, own[0] + 2 * CARD_POINTS)
    return own


def ceilings_of(values: Array) -> Array:
    """For each trick and rank, the highest of some (ROWS, RANKS) values at that rank or below."""
    return np.maximum.accumulate([*values[:FOURTH], values[FOURTH:].max(axis=0)], axis=1)


def key_of(weights: Sequence[Lanes], ranks: Sequence[Lanes], suits: Operand = 0) -> list[Lanes]:
    """A key as four words, lowest first. A score outgrows a word, so it is summed in two parts."""
    rest = sum((weight & ((1 << _UNDER_QUARTER) - 1) for weight in weights), spread(0))
    quarter = sum((weight >> _UNDER_QUARTER for weight in weights), rest >> _UNDER_QUARTER)
    words = [spread(suits), spread(0), rest << (SCORE_SHIFT % _WORD_BITS), quarter]
    for rank, shift in zip(ranks, _RANK_SHIFTS, strict=True):
        word, place = divmod(shift, _WORD_BITS)
        words[word] |= rank << place
        if place + RANK_BITS > _WORD_BITS:
            words[word + 1] |= rank >> (_WORD_BITS - place)
    return words


def is_higher(key: Sequence[Lanes], other: Sequence[Lanes]) -> Lanes:
    """Compare two keys that are given as words. The highest word that differs decides."""
    found = key[0] > other[0]
    for word, others in zip(key[1:], other[1:], strict=True):
        found = (word >= others) & (found | (word != others))
    return found


def quarters_of(weights: Sequence[Lanes]) -> Lanes:
    """A quarter of the weights' sum, rounded up so that it is never too low. It fits a lane."""
    return sum(((weight + 3) >> 2 for weight in weights), spread(0))


def suit_key(trick: int, suit: Lanes) -> Lanes:
    return suit << _SUIT_SHIFTS[trick]


def suit_in_key(key: Lanes, trick: int) -> Lanes:
    return (key >> _SUIT_SHIFTS[trick]) & ((1 << _SUIT_BITS) - 1)


@inline
def rank_in_key(key: Keys, trick: int) -> Keys:
    return (key >> _RANK_SHIFTS[trick]) & ((1 << RANK_BITS) - 1)
