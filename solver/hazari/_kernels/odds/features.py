"""What the card odds know of a hand: a few counts of the 39 cards that it leaves to the others.

No feature depends on the suits' names or on the rules. Each is near 0 for an ordinary hand, which
keeps sums of them small. A table file stores a coefficient for each, so changing them needs a new
format version.
"""

from typing import Any

from hazari._game.cards import EVERY_SUIT, ONE_SUIT, PACK
from hazari._kernels.bits import count_bits, local_int64s
from hazari._kernels.jit import inline

_VALUES, _SEQUENCES, _ACE = 13, 12, 12
_LINE = _VALUES + 1  # the values in a row, with the ace at both ends
_HEADS = 3  # Colours are counted by their top card, if that is an ace, a king or a queen.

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


@inline
def fill_features(hand: int, amounts: Any, ones: Any) -> None:
    """Fill in the first AMOUNTS features, and the places of the 13 others that are not 0."""
    unseen, counts = PACK ^ hand, local_int64s(_LINE)
    for value in range(_VALUES):
        counts[value + 1] = count_bits(unseen >> value & EVERY_SUIT)
        ones[value] = AMOUNTS + 5 * value + counts[value + 1]
    counts[0] = counts[_ACE + 1]
    amounts[_CONSTANT] = 1
    _fill_sequences(unseen, counts, amounts)
    _fill_suits(unseen, amounts)


@inline
def _fill_sequences(unseen: int, counts: Any, amounts: Any) -> None:
    """From A-2-3 up to Q-K-A."""
    with_next = unseen & unseen >> 1
    previous = 0
    for low in range(_SEQUENCES):
        suited = with_next >> low & unseen >> (low - 1 if low else _ACE) & EVERY_SUIT
        ways = counts[low] * counts[low + 1] * counts[low + 2] - 3**3
        amounts[_WAYS + low] = ways
        amounts[_SUITED_WAYS + low] = count_bits(suited) - 2
        amounts[_WAYS_SQUARED + low] = ways * ways >> 5
        if low:
            amounts[_WAYS_BY_NEXT + low - 1] = ways * previous >> 5
        previous = ways


@inline
def _fill_suits(unseen: int, amounts: Any) -> None:
    unevenness = 0
    for head in range(_HEADS):
        amounts[_COLOURS + head] = -24
    for suit in range(4):
        values = unseen >> 13 * suit & ONE_SUIT
        under = count_bits(values)
        unevenness += (under - 10) * (under - 10)
        for head in range(_HEADS):
            is_unseen = values >> _ACE - head & 1
            under -= is_unseen
            amounts[_COLOURS + head] += is_unseen * under
    amounts[_UNEVEN_SUITS] = unevenness - 8
