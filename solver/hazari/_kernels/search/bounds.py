"""Rule 5 of the pruned search: the most that a stock's weak groups could add to a key."""

from typing import NamedTuple

from hazari._game.cards import HONOURS, ONE_SUIT
from hazari._game.rules import LOWEST_COLOUR, LOWEST_PAIR
from hazari._kernels.bits import count_bits, highest_bit, widened
from hazari._kernels.data import Record
from hazari._kernels.evaluate import best_fourth, pair_rank, suits_of
from hazari._kernels.jit import inline
from hazari._kernels.search.fourth import row_set_aside
from hazari._kernels.search.keys import BEST_SUITS, FOURTH
from hazari._kernels.search.next_weak import BEST_WEAK
from hazari._kernels.search.stock import Node
from hazari._kernels.search.weights import Weights, unless_rising

_NO_LIMIT = (1 << 63) - 1


class Bounds(NamedTuple):
    """No weak group to come has a higher rank."""

    next: int  # a rank that the stock has
    later: tuple[int, int]  # for the two groups after that, if they are not the fourth
    fourth: int
    fourth_after_plain: int  # if the third is no colour
    fourth_gain: int  # nor does the fourth add more to a key


@inline
def _plain_bounds(lookup: Record, counts: int) -> tuple[int, int]:
    """The best pair or indi, and a bound on a second that shares no card with a better one."""
    once, twice, _, four_times = suits_of(counts)
    top = highest_bit(twice | 1)
    pair = pair_rank(top, highest_bit(once ^ 1 << top)) * ((twice != 0) & (once != 1 << top))
    indi = widened(lookup.best_colour[once]) - LOWEST_COLOUR  # Indis are ordered as colours are.
    # A second pair is at best of the next value. With none, this is an indi that beats all.
    below = highest_bit(twice & ~(1 << top) | four_times)
    second = max(pair_rank(below, highest_bit(once & ~(1 << max(below, 0)))), LOWEST_PAIR - 1)
    return max(pair, indi), second


@inline
def _colour_bounds(lookup: Record, cards: int) -> tuple[int, int, int, int]:
    """Bounds on the best, second, third and fourth of disjoint colours; 0 where there are too few.

    The nth is at most the nth best suit's best colour, unless a long suit gives two.
    """
    c, d, h, s = suits_of(cards)
    best, second = lookup.best_colour, lookup.second_colour
    minor_high, minor_low = max(best[c], best[d]), min(best[c], best[d])
    major_high, major_low = max(best[h], best[s]), min(best[h], best[s])
    lower_high, higher_low = min(minor_high, major_high), max(minor_low, major_low)
    # Two suits are seldom long enough, so this is nearly always the greatest, and never less.
    repeated = min(widened(second[c] | second[d] | second[h] | second[s]), BEST_WEAK)
    colours = 0
    for suit in range(4):
        colours += count_bits(cards >> 13 * suit & ONE_SUIT) * 11 >> 5  # a third, rounded down
    return (
        widened(max(minor_high, major_high)),
        max(widened(max(lower_high, higher_low)), repeated),
        max(widened(min(lower_high, higher_low)), repeated) * (colours >= 3),
        max(widened(min(minor_low, major_low)), repeated) * (colours >= 4),
    )


@inline
def bounds_for(lookup: Record, weights: Weights, trick: int, node: Node) -> Bounds:
    """Bounds on a stock's weak groups, if the best of them is played in `trick`."""
    plain, second_plain = _plain_bounds(lookup, node.counts)
    first, second, third, fourth = _colour_bounds(lookup, node.cards)
    top, later = max(first, plain), (max(second, plain), max(third, plain))
    if trick == 1:
        third, fourth = second, third
    elif trick == 2:
        third, fourth = first, second
    if node.fourth:
        return Bounds(top, later, node.fourth, node.fourth, _gain_set_aside(lookup, weights, node))
    if lookup.fourth_allowance:  # A free fourth may be the best weak group of all.
        return Bounds(top, later, top, top, _NO_LIMIT)
    # After a third group that is no colour, the fourth is a second pair or indi.
    return Bounds(
        top, later, max(fourth, plain if third else second_plain), second_plain, _NO_LIMIT
    )


def _no_limit(lookup: Record, weights: Weights, node: Node) -> int:
    return _NO_LIMIT


@unless_rising(_no_limit)
def _gain_set_aside(lookup: Record, weights: Weights, node: Node) -> int:
    """Its ceiling allows for lower ranks with more honours, but only its spare is in doubt."""
    row = row_set_aside(lookup, node.fourth)
    with_honour = row + (node.counts & HONOURS != 0)
    return max(
        weights.gain(node.hand, row, node.fourth, 0)[0],
        weights.gain(node.hand, with_honour, node.fourth, 0)[0],
    )


@inline
def most_before_fourth(weights: Weights, hand: int, trick: int, bounds: Bounds, limit: int) -> int:
    total = BEST_SUITS + weights.ceiling(hand, trick, min(limit, bounds.next))
    if trick < 2:
        total += weights.ceiling(hand, trick + 1, min(limit, bounds.later[0]))
    if trick < 1:
        total += weights.ceiling(hand, trick + 2, min(limit, bounds.later[1]))
    return total


@inline
def most_added(
    lookup: Record, weights: Weights, hand: int, trick: int, bounds: Bounds, limit: int
) -> int:
    """The most that weak groups can add from `trick` on: none beats its bound, or `limit`."""
    fourth = bounds.fourth if limit >= LOWEST_COLOUR else bounds.fourth_after_plain
    ceiling = weights.ceiling(hand, FOURTH, min(best_fourth(lookup, limit), fourth))
    return most_before_fourth(weights, hand, trick, bounds, limit) + min(
        ceiling, bounds.fourth_gain
    )
