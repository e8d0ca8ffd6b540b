"""What the card odds know of a hand: a few counts of the 39 cards that it leaves to the others.

No feature depends on the suits' names or on the rules. Each is near 0 for an ordinary hand, which
keeps sums of them small. A table file stores a coefficient for each, so changing them needs a new
format version.

Features are only ever needed in 128 linear sums. Most depend on a few counts from 0 to 4, so their
part of the sums is *ready* in a table, with a row for each case of four such counts. A hand's sums
are then nine such rows, and nine products for the other features.
"""

from itertools import pairwise
from math import prod

import numpy as np

from hazari._compiler.lanes import WIDEST, WIDTH, Lanes, count_bits, spread
from hazari._compiler.marks import called, kernel, traced
from hazari._compiler.tracing import View
from hazari._game.cards import ONE_SUIT
from hazari._kernels.bits import widened
from hazari._kernels.convert import Suits, load_hands
from hazari._kernels.data import Array, Record, new_record

_VALUES, _SEQUENCES, _ACE = 13, 12, 12  # Sequences are numbered from A-2-3 up to Q-K-A.
_HEADS = 3  # Colours are counted by their top card, if that is an ace, a king or a queen.
_USUAL_WAYS, _USUAL_SUITED_WAYS = 3**3, 2

# Where each kind starts among a hand's amounts.
_CONSTANT = 0
_WAYS = 1  # by sequence: in how many ways the unseen cards make it
_SUITED_WAYS = _WAYS + _SEQUENCES  # in how many suits it is wholly unseen
_WAYS_SQUARED = _SUITED_WAYS + _SEQUENCES
_WAYS_BY_NEXT = _WAYS_SQUARED + _SEQUENCES  # times those of the next, which shares two values
_COLOURS = _WAYS_BY_NEXT + _SEQUENCES - 1  # by top card: the unseen cards under it in its suit
_UNEVEN_SUITS = _COLOURS + _HEADS
AMOUNTS = _UNEVEN_SUITS + 1

# After the amounts come five features for each value, of which one is 1: how many are unseen.
FEATURES = AMOUNTS + 5 * _VALUES

SUMS = 128
_CASES = 5**4
_PAIRS = _SEQUENCES // 2  # A table for each two sequences, by the counts of their four values.
_TABLES = _PAIRS + _SEQUENCES // 4  # The others are each by four counts of suited ways.
_MULTIPLIED = (*range(_WAYS_BY_NEXT + 1, _COLOURS, 2), *range(_COLOURS, AMOUNTS))

LINEAR = np.dtype(
    [
        ("coefficients", np.int16, (FEATURES, SUMS)),
        ("ready", np.int16, (_TABLES, _CASES, SUMS)),
    ]
)
# By lane: each hand's row in each table, and then its features that are multiplied.
TERMS = np.dtype((np.uint16, (_TABLES + len(_MULTIPLIED), WIDEST)))


@called
def _add(sums: Array, coefficients: Array, amount: int) -> None:
    for place in range(SUMS):
        sums[place] += amount * coefficients[place]


@called
def _add_sequence(row: Array, coefficients: Array, low: int, a: int, b: int, c: int) -> int:
    """The features of a sequence with these counts, and of its middle value. Returns its ways."""
    ways = a * b * c - _USUAL_WAYS
    _add(row, coefficients[_WAYS + low], ways)
    _add(row, coefficients[_WAYS_SQUARED + low], (ways * ways) >> 5)
    _add(row, coefficients[AMOUNTS + 5 * low + b], 1)
    return ways


@called
def _fill_row(linear: Record, table: int, case: int) -> None:
    row, coefficients = linear.ready[table, case], linear.coefficients
    a, b, c, d = counts = case // 125, case // 25 % 5, case // 5 % 5, case % 5
    for place in range(SUMS):
        row[place] = 0
    if table < _PAIRS:
        ways = _add_sequence(row, coefficients, 2 * table, a, b, c)
        next_ways = _add_sequence(row, coefficients, 2 * table + 1, b, c, d)
        _add(row, coefficients[_WAYS_BY_NEXT + 2 * table], (ways * next_ways) >> 5)
    else:
        for place in range(4):
            feature = _SUITED_WAYS + 4 * (table - _PAIRS) + place
            _add(row, coefficients[feature], counts[place] - _USUAL_SUITED_WAYS)
    if table == 0:
        # The ace is in the middle of no sequence, so it goes with A-2-3, as does the constant.
        _add(row, coefficients[AMOUNTS + 5 * _ACE + a], 1)
        _add(row, coefficients[_CONSTANT], 1)


@kernel
def fill_ready(linear: Record) -> None:
    """Work out the ready sums from the coefficients."""
    for table in range(_TABLES):
        for case in range(_CASES):
            _fill_row(linear, table, case)


@called
def fill_ready_for(linear: Record, hands: Array, terms: Array) -> None:
    """Work out only those that some hands need."""
    for first in range(0, len(hands), WIDTH):
        find_terms(hands, first, terms)
        for lane in range(min(WIDTH, len(hands) - first)):
            for table in range(_TABLES):
                _fill_row(linear, table, widened(terms[table, lane]))


def linear_for(coefficients: Array) -> Record:
    linear = new_record(LINEAR)
    linear["coefficients"] = coefficients.reshape(FEATURES, SUMS)
    fill_ready(linear)
    return linear


def _suits_with(sets: Suits, bit: int) -> Lanes:
    a, b, c, d = ((values >> bit) & 1 for values in sets)
    return a + b + c + d


def _suit_features(unseen: Suits) -> list[Lanes]:
    colours, unevenness = [spread(-24)] * _HEADS, spread(-8)
    for values in unseen:
        under = count_bits(values)
        unevenness += (under - 10) * (under - 10)
        for head in range(_HEADS):
            is_unseen = (values >> (_ACE - head)) & 1
            under -= is_unseen
            colours[head] += is_unseen * under
    return [*colours, unevenness]


@traced
def find_terms(hands: View, first: Lanes, terms: View) -> None:
    """Store the terms of the next WIDTH hands."""
    unseen = [held ^ ONE_SUIT for held in load_hands(hands, first)]
    lines = [(values << 1) | (values >> _ACE) for values in unseen]  # with the ace at both ends
    counts = [_suits_with(lines, place) for place in range(_VALUES + 1)]
    ways = [prod(counts[low : low + 3]) - _USUAL_WAYS for low in range(_SEQUENCES)]
    sequences = [line & (line >> 1) & (line >> 2) for line in lines]
    suited_ways = [_suits_with(sequences, low) for low in range(_SEQUENCES)]
    fours = [counts[low : low + 4] for low in range(0, _SEQUENCES, 2)]
    fours += [suited_ways[low : low + 4] for low in range(0, _SEQUENCES, 4)]
    cases = [125 * a + 25 * b + 5 * c + d for a, b, c, d in fours]
    # Lanes are unsigned, so a product is made positive before it is divided by 32.
    by_next = [((a * b + 32 * 32) >> 5) - 32 for a, b in [*pairwise(ways)][1::2]]
    for place, term in enumerate(cases + by_next + _suit_features(unseen)):
        terms[place].store(0, term)


@traced
def store_sums(linear: View, terms: View, lane: Lanes, sums: View) -> None:
    for start, some in zip(range(0, SUMS, WIDTH), sums_of(linear, terms, lane), strict=True):
        sums.store(start, some)


def sums_of(linear: View, terms: View, lane: Lanes) -> list[Lanes]:
    """All the sums of one hand, WIDTH to a vector. Its terms are those in one lane of `terms`."""
    rows = [linear.ready[table, terms[table, lane].read()] for table in range(_TABLES)]
    amounts = [spread(terms[_TABLES + place, lane].read()) for place in range(len(_MULTIPLIED))]
    vectors = []
    for start in range(0, SUMS, WIDTH):
        parts = [row.load(start) for row in rows]
        for feature, amount in zip(_MULTIPLIED, amounts, strict=True):
            parts.append(amount * linear.coefficients[feature].load(start))
        vectors.append(sum(parts[1:], parts[0]))
    return vectors
