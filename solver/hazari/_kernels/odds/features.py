"""What the card odds know of a hand: a few counts of the 39 cards that it leaves to the others.

No feature depends on the suits' names or on the rules. Each is near 0 for an ordinary hand, which
keeps sums of them small. A table file stores a coefficient for each, so changing them needs a new
format version.

Features are only ever needed in 128 linear sums. Most depend on just three counts from 0 to 4, so
their part of the sums is *ready* in a table, with a row for each of the 125 cases. A hand's sums
are then 16 such rows, and 15 products for the other features.
"""

from itertools import pairwise

import numpy as np

from hazari._game.cards import ONE_SUIT
from hazari._kernels.convert import Suits, load_hands
from hazari._kernels.data import Array, Record, new_record
from hazari._kernels.jit import called, kernel
from hazari._kernels.lanes import WIDEST, WIDTH, Lanes, count_bits, spread
from hazari._kernels.tracing import View, traced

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
_TABLES = _SEQUENCES + _SEQUENCES // 3  # one for each sequence, and for each three suited ways
_MULTIPLIED = range(_WAYS_BY_NEXT, AMOUNTS)

LINEAR = np.dtype(
    [
        ("coefficients", np.int16, (FEATURES, SUMS)),
        ("ready", np.int16, (_TABLES, 5**3, SUMS)),
    ]
)
# By lane: each hand's row in each table, and then its features that are multiplied.
TERMS = np.dtype((np.uint16, (_TABLES + len(_MULTIPLIED), WIDEST)))


@called
def _add(sums: Array, coefficients: Array, amount: int) -> None:
    for place in range(SUMS):
        sums[place] += amount * coefficients[place]


@kernel
def fill_ready(linear: Record) -> None:
    """From the coefficients, into tables that are still zero."""
    coefficients = linear.coefficients
    for case in range(5**3):
        counts = case // 25, case // 5 % 5, case % 5
        ways = counts[0] * counts[1] * counts[2] - _USUAL_WAYS
        for low in range(_SEQUENCES):
            row = linear.ready[low, case]
            _add(row, coefficients[_WAYS + low], ways)
            _add(row, coefficients[_WAYS_SQUARED + low], ways * ways >> 5)
            _add(row, coefficients[AMOUNTS + 5 * low + counts[1]], 1)  # its middle value
            suited_row = linear.ready[_SEQUENCES + low // 3, case]
            _add(suited_row, coefficients[_SUITED_WAYS + low], counts[low % 3] - _USUAL_SUITED_WAYS)
        # The ace is in the middle of no sequence, so it goes with A-2-3, as does the constant.
        _add(linear.ready[0, case], coefficients[AMOUNTS + 5 * _ACE + counts[0]], 1)
        _add(linear.ready[0, case], coefficients[_CONSTANT], 1)


def linear_for(coefficients: Array) -> Record:
    linear = new_record(LINEAR)
    linear["coefficients"] = coefficients.reshape(FEATURES, SUMS)
    fill_ready(linear)
    return linear


def _suits_with(sets: Suits, bit: int) -> Lanes:
    a, b, c, d = (each >> bit & 1 for each in sets)
    return a + b + c + d


def _suit_features(unseen: Suits) -> list[Lanes]:
    colours, unevenness = [spread(-24)] * _HEADS, spread(-8)
    for values in unseen:
        under = count_bits(values)
        unevenness += (under - 10) * (under - 10)
        for head in range(_HEADS):
            is_unseen = values >> _ACE - head & 1
            under -= is_unseen
            colours[head] += is_unseen * under
    return [*colours, unevenness]


@traced
def find_terms(hands: View, first: Lanes, terms: View) -> None:
    """Of the next WIDTH hands."""
    unseen = [held ^ ONE_SUIT for held in load_hands(hands, first)]
    lines = [values << 1 | values >> _ACE for values in unseen]  # with the ace at both ends
    counts = [_suits_with(lines, place) for place in range(_VALUES + 1)]
    threes = [counts[low : low + 3] for low in range(_SEQUENCES)]
    ways = [a * b * c - _USUAL_WAYS for a, b, c in threes]
    sequences = [line & line >> 1 & line >> 2 for line in lines]
    suited_ways = [_suits_with(sequences, low) for low in range(_SEQUENCES)]
    threes += [suited_ways[low : low + 3] for low in range(0, _SEQUENCES, 3)]
    cases = [25 * a + 5 * b + c for a, b, c in threes]
    # Lanes are unsigned, so a product is made positive before it is divided by 32.
    by_next = [(a * b + 32 * 32 >> 5) - 32 for a, b in pairwise(ways)]
    for place, term in enumerate(cases + by_next + _suit_features(unseen)):
        terms[place].store(0, term)


@traced
def store_sums(linear: View, terms: View, lane: Lanes, sums: View) -> None:
    for start, some in sums_of(linear, terms, lane).items():
        sums.store(start, some)


def sums_of(linear: View, terms: View, lane: Lanes) -> dict[int, Lanes]:
    """The sums of the hand in one lane of `terms`. Here a lane is a sum: WIDTH from each key on."""
    rows = [linear.ready[table, terms[table, lane].read()] for table in range(_TABLES)]
    amounts = [spread(terms[_TABLES + place, lane].read()) for place in range(len(_MULTIPLIED))]
    found = {}
    for start in range(0, SUMS, WIDTH):
        parts = [row.load(start) for row in rows]
        for feature, amount in zip(_MULTIPLIED, amounts, strict=True):
            parts.append(amount * linear.coefficients[feature].load(start))
        found[start] = sum(parts[1:], parts[0])
    return found
