"""Going down a stock's weak groups, which are its colours, pairs and indis, one rank at a time."""

from hazari._game.cards import ONE_SUIT
from hazari._game.rules import LOWEST_COLOUR, LOWEST_PAIR, LOWEST_RUN
from hazari._kernels.bits import highest_bit, unsigned, widened
from hazari._kernels.data import Record
from hazari._kernels.evaluate import pair_rank, suits_of
from hazari._kernels.jit import inline
from hazari._kernels.lookup import NO_RANK

BEST_WEAK = LOWEST_RUN - 1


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
def weak_at_most(lookup: Record, counts: int, cards: int, limit: int) -> int:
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
