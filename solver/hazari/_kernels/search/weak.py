"""Rule 5 of the pruned search. Weak groups are colours, pairs and indis."""

from hazari._game.cards import ONE_SUIT
from hazari._game.rules import LOWEST_COLOUR, LOWEST_PAIR, LOWEST_RUN
from hazari._kernels.bits import count_bits, greatest, highest_bit, unsigned, widened
from hazari._kernels.data import Record
from hazari._kernels.evaluate import best_fourth, best_rank_from, pair_rank, suits_making, suits_of
from hazari._kernels.jit import inline
from hazari._kernels.lookup import NO_RANK
from hazari._kernels.search.fourth import finish
from hazari._kernels.search.keys import BEST_SUITS
from hazari._kernels.search.stock import Node, take
from hazari._kernels.search.weights import Weights

BEST_WEAK = LOWEST_RUN - 1
# No weak group to come is better: by trick, and last the fourth if no colour comes before it.
Bounds = tuple[int, int, int, int, int]


@inline
def _colour_at_most(lookup: Record, values: int, limit: int) -> int:
    allowed, best = lookup.at_most[unsigned(limit - LOWEST_COLOUR)], lookup.best_colour
    return widened(
        max(best[values & allowed[0]], best[values & allowed[1]], best[values & allowed[2]])
    )


@inline
def _pair_at_most(lookup: Record, counts: int, limit: int) -> int:
    once, twice, _, _ = suits_of(counts)
    values = lookup.values[unsigned(limit)]
    pair, third = widened(values[0]), widened(values[2])
    thirds = once & ~(1 << pair) & (2 << third) - 1
    if thirds == 0 or twice >> pair & 1 == 0:
        lower_pairs = twice & (1 << pair) - 1
        if lower_pairs == 0:
            return 0
        pair = highest_bit(lower_pairs)
        thirds = once & ~(1 << pair)
    return pair_rank(pair, highest_bit(thirds))


@inline
def _rank_at_most(lookup: Record, counts: int, cards: int, limit: int) -> int:
    """The best colour, pair or indi in a stock that is no better than `limit`, or NO_RANK."""
    rank = 0
    if limit >= LOWEST_COLOUR:
        for suit in range(4):
            rank = max(rank, _colour_at_most(lookup, cards >> 13 * suit & ONE_SUIT, limit))
    if rank == 0 and limit >= LOWEST_PAIR:
        rank = _pair_at_most(lookup, counts, min(limit, LOWEST_COLOUR - 1))
    if rank == 0:  # Indis are ordered as colours are.
        limit = min(limit, LOWEST_PAIR - 1) + LOWEST_COLOUR
        return max(_colour_at_most(lookup, counts & ONE_SUIT, limit) - LOWEST_COLOUR, NO_RANK)
    return rank


@inline
def _plain_bounds(counts: int) -> tuple[int, int]:
    """Bounds on the best and the second best of disjoint pairs and indis."""
    once, twice, _, four_times = suits_of(counts)
    top = highest_bit(twice | 1)
    best = pair_rank(top, highest_bit(once ^ 1 << top)) * (twice != 0)
    # A second pair is at best of the next value with an ace. With none, this is the top indi.
    second = LOWEST_PAIR + 12 * highest_bit(twice & ~(1 << top) | four_times) + 11
    return max(best, LOWEST_PAIR - 1), second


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
    repeated = greatest((second[c], second[d], second[h], second[s]))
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
def bounds_for(lookup: Record, trick: int, node: Node) -> Bounds:
    """Bounds on a stock's weak groups, if the best of them is played in `trick`."""
    counts, cards = node.counts, node.cards
    plain, second_plain = _plain_bounds(counts)
    first, second, third, fourth = _colour_bounds(lookup, cards)
    if trick == 1:
        second, third, fourth = first, second, third
    elif trick == 2:
        third, fourth = first, second
    # After a third group that is no colour, the fourth is a second pair or indi.
    fourth, after_plain = max(fourth, plain if third else second_plain), second_plain
    if lookup.fourth_allowance:  # A free fourth may be the best triple of all.
        fourth = after_plain = best_rank_from(lookup, counts, cards)
    return max(first, plain), max(second, plain), max(third, plain), fourth, after_plain


@inline
def most_added(
    lookup: Record, weights: Weights, hand: int, trick: int, bounds: Bounds, limit: int
) -> int:
    """The most that weak groups can add from `trick` on: none beats its bound, or `limit`."""
    fourth = bounds[3] if limit >= LOWEST_COLOUR else bounds[4]
    total = BEST_SUITS + weights.ceiling(hand, 3, min(best_fourth(lookup, limit), fourth))
    for later in range(trick, 3):
        total += weights.ceiling(hand, later, min(limit, bounds[later]))
    return widened(total)


# The three tricks have a function each, so that each compiles with its trick a constant. Each
# returns the best key so far, raised if it can be. No group may beat `limit`, the rank before it.


@inline
def _next_hopeful(
    lookup: Record, weights: Weights, trick: int, node: Node, bounds: Bounds, limit: int, best: int
) -> int:
    """The best weak rank up to `limit`, or NO_RANK if neither it nor any lower can beat `best`."""
    # The bound is tried at the limit first, which often saves finding the rank.
    if limit < 0 or node.key + most_added(lookup, weights, node.hand, trick, bounds, limit) <= best:
        return NO_RANK
    rank = _rank_at_most(lookup, node.counts, node.cards, limit)
    if rank < 0 or node.key + most_added(lookup, weights, node.hand, trick, bounds, rank) <= best:
        return NO_RANK
    return rank


@inline
def weak_third(lookup: Record, weights: Weights, node: Node, limit: int, best: int) -> int:
    bounds = bounds_for(lookup, 2, node)
    while True:
        rank = _next_hopeful(lookup, weights, 2, node, bounds, limit, best)
        if rank == NO_RANK:
            return best
        suits, limit = suits_making(lookup, node.cards, rank), rank - 1
        while suits:
            taken = take(lookup, weights, 2, node, rank, suits)
            best = finish(lookup, weights, taken, rank, best)
            suits &= suits - 1


@inline
def weak_second(lookup: Record, weights: Weights, node: Node, limit: int, best: int) -> int:
    bounds = bounds_for(lookup, 1, node)
    while True:
        rank = _next_hopeful(lookup, weights, 1, node, bounds, limit, best)
        if rank == NO_RANK:
            return best
        suits, limit = suits_making(lookup, node.cards, rank), rank - 1
        while suits:
            taken = take(lookup, weights, 1, node, rank, suits)
            best = weak_third(lookup, weights, taken, rank, best)
            suits &= suits - 1


@inline
def weak_first(lookup: Record, weights: Weights, node: Node, limit: int, best: int) -> int:
    bounds = bounds_for(lookup, 0, node)
    while True:
        rank = _next_hopeful(lookup, weights, 0, node, bounds, limit, best)
        if rank == NO_RANK:
            return best
        suits, limit = suits_making(lookup, node.cards, rank), rank - 1
        while suits:
            taken = take(lookup, weights, 0, node, rank, suits)
            best = weak_second(lookup, weights, taken, rank, best)
            suits &= suits - 1
