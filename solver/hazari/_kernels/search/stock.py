"""A stock: what is left of a hand while the search by values takes groups from it.

Runs, troys, pairs and indis do not care about suits, so the search does not choose suits for them.
A stock is two masks: the `counts` of the values left, and the `cards` that a colour could still
claim. One run then stands for all its suitings, which is where most of the speed comes from.
"""

from hazari._game.cards import EVERY_SUIT, ONE_SUIT
from hazari._game.rules import LOWEST_COLOUR, LOWEST_COLOUR_RUN, LOWEST_RUN, LOWEST_TROY
from hazari._kernels.bits import lowest_bit, unsigned, widened
from hazari._kernels.data import Record
from hazari._kernels.evaluate import best_fourth, best_rank_from, suits_of
from hazari._kernels.jit import inline
from hazari._kernels.lookup import IN_CLUBS, ONCE, TWICE
from hazari._kernels.search.keys import suit_key

Node = tuple[int, int, int]  # a stock's counts and cards, and the key of the groups taken


@inline
def _counts_after(lookup: Record, counts: int, rank: int) -> int:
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
def take(lookup: Record, scores: Record, trick: int, node: Node, rank: int, suits: int) -> Node:
    """Take a group of a rank, in the lowest of `suits` if it is suited."""
    counts, cards, key = node
    shift = lowest_bit(suits)
    counts = _counts_after(lookup, counts, rank)
    cards &= (counts & ONE_SUIT) * EVERY_SUIT & ~(lookup.needs[unsigned(rank), IN_CLUBS] << shift)
    suit = shift * 5 >> 6  # 0, 13, 26 or 39 divided by 13
    return counts, cards, key + scores.key[trick, unsigned(rank)] + suit_key(trick, suit)


@inline
def finish(lookup: Record, scores: Record, node: Node, third: int) -> int:
    """Add the fourth group. If too strong it is capped: the same groups in order score more."""
    counts, cards, key = node
    fourth = min(best_rank_from(lookup, counts, cards), best_fourth(lookup, third))
    return widened(key + scores.key[3, unsigned(fourth)])


@inline
def strong_ranks(lookup: Record, counts: int, cards: int) -> int:
    """Every run, colour run and troy in a stock: bit n stands for rank LOWEST_RUN + n."""
    c, d, h, s = suits_of(cards)
    runs = lookup.runs
    colour_runs = widened(runs[c] | runs[d] | runs[h] | runs[s]) << LOWEST_COLOUR_RUN - LOWEST_RUN
    troys = (counts >> 26 & ONE_SUIT) << LOWEST_TROY - LOWEST_RUN
    return troys | colour_runs | widened(runs[counts & ONE_SUIT])
