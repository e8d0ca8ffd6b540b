"""A stock: what is left of a hand while the pruned search takes groups from it.

Runs, troys, pairs and indis do not care about suits, so the search does not choose suits for them.
A stock is two masks: the `counts` of the values left, and the `cards` that a colour could still
claim. One run then stands for all its suitings, which is where most of the speed comes from.
"""

from hazari._cards import EVERY_SUIT, ONE_SUIT
from hazari._kernels.bits import count_bits, highest_bit, unsigned, widened
from hazari._kernels.evaluate import pair_rank, suits_of
from hazari._kernels.jit import Record, inline
from hazari._kernels.lookup import NO_RANK, ONCE, TWICE
from hazari._rules import LOWEST_COLOUR, LOWEST_COLOUR_RUN, LOWEST_PAIR, LOWEST_RUN, LOWEST_TROY


@inline
def counts_after(lookup: Record, counts: int, rank: int) -> int:
    """Take a group's values: the count of each moves down a layer for every card taken."""
    needs = lookup.needs[unsigned(rank)]
    counts = counts & ~needs[ONCE] | counts >> (39 if rank >= LOWEST_TROY else 13) & needs[ONCE]
    if rank < LOWEST_COLOUR:
        counts = counts & ~needs[TWICE] | counts >> 13 & needs[TWICE]
    return widened(counts)


@inline
def suits_making(lookup: Record, cards: int, rank: int) -> int:
    """Bit ``13 * suit`` for each suit that can make a suited rank; bit 0 for any other rank."""
    values = lookup.values[unsigned(rank)]
    suited = widened(lookup.suited[unsigned(rank)])
    holding: int = cards >> values[0] & cards >> values[1] & cards >> values[2] & EVERY_SUIT
    return holding * suited | 1 - suited


@inline
def strong_ranks(lookup: Record, counts: int, cards: int) -> int:
    """Every run, colour run and troy in a stock: bit n stands for rank LOWEST_RUN + n."""
    c, d, h, s = suits_of(cards)
    runs = lookup.runs
    colour_runs = widened(runs[c] | runs[d] | runs[h] | runs[s]) << LOWEST_COLOUR_RUN - LOWEST_RUN
    troys = (counts >> 26 & ONE_SUIT) << LOWEST_TROY - LOWEST_RUN
    return troys | colour_runs | widened(runs[counts & ONE_SUIT])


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
def weak_rank_at_most(lookup: Record, counts: int, cards: int, limit: int) -> int:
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
def weak_bounds(lookup: Record, counts: int, cards: int) -> tuple[int, int, int, int]:
    """Bounds on the best, second, third and fourth of disjoint weak groups in a stock.

    The nth best colour is at most the nth best suit's, unless a long suit gives two. With too few
    colours it is at most the top pair with an ace, or with no pair the top indi.
    """
    c, d, h, s = suits_of(cards)
    best, second = lookup.best_colour, lookup.second_colour
    minor_high, minor_low = max(best[c], best[d]), min(best[c], best[d])
    major_high, major_low = max(best[h], best[s]), min(best[h], best[s])
    lower_high, higher_low = min(minor_high, major_high), max(minor_low, major_low)
    repeated = max(second[c], second[d], second[h], second[s])
    colours = 0
    for suit in range(4):
        colours += count_bits(cards >> 13 * suit & ONE_SUIT) * 11 >> 5  # a third, rounded down
    plain = LOWEST_PAIR + 12 * highest_bit(counts >> 13 & ONE_SUIT) + 11
    return (
        max(plain, widened(max(minor_high, major_high))),
        max(plain, widened(max(lower_high, higher_low, repeated))),
        max(plain, widened(max(min(lower_high, higher_low), repeated)) * (colours >= 3)),
        max(plain, widened(max(min(minor_low, major_low), repeated)) * (colours >= 4)),
    )
