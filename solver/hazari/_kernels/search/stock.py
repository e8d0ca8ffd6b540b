"""A stock: what is left of a hand while the pruned search takes groups from it.

Runs, troys, pairs and indis do not care about suits, so the search does not choose suits for them.
A stock is two masks: the `counts` of the values left, and the `cards` that a colour could still
claim. One run then stands for all its suitings, which is where most of the speed comes from.
"""

from typing import NamedTuple

from hazari._game.cards import EVERY_SUIT, ONE_SUIT
from hazari._game.rules import LOWEST_COLOUR, LOWEST_COLOUR_RUN, LOWEST_RUN, LOWEST_TROY
from hazari._kernels.bits import lowest_bit, unsigned, widened
from hazari._kernels.data import Record
from hazari._kernels.evaluate import suits_of
from hazari._kernels.jit import inline
from hazari._kernels.lookup import IN_CLUBS, ONCE, TWICE
from hazari._kernels.search.keys import suit_key
from hazari._kernels.search.weights import Weights


class Node(NamedTuple):
    """A stock, and what has been taken from it."""

    counts: int
    cards: int
    key: int  # of the groups taken
    won: int  # the chance that the last of them wins
    hand: int  # its number, for the weights
    whole_hand: int
    fourth: int  # a strong rank whose cards are set aside for a free fourth, or 0


@inline
def _counts_after(lookup: Record, counts: int, rank: int) -> int:
    """Take a group's values: the count of each moves down a layer for every card taken."""
    needs = lookup.needs[unsigned(rank)]
    counts = counts & ~needs[ONCE] | counts >> (39 if rank >= LOWEST_TROY else 13) & needs[ONCE]
    if rank < LOWEST_COLOUR:
        counts = counts & ~needs[TWICE] | counts >> 13 & needs[TWICE]
    return widened(counts)


@inline
def without(lookup: Record, node: Node, rank: int, suits: int) -> tuple[int, int]:
    """A stock's counts and cards less a group, in the lowest of `suits` if it is suited."""
    counts = _counts_after(lookup, node.counts, rank)
    claimed = lookup.needs[unsigned(rank), IN_CLUBS] << lowest_bit(suits)
    return counts, node.cards & (counts & ONE_SUIT) * EVERY_SUIT & ~claimed


@inline
def take(lookup: Record, weights: Weights, trick: int, node: Node, rank: int, suits: int) -> Node:
    counts, cards = without(lookup, node, rank, suits)
    gain, won = weights.gain(node.hand, trick, rank, node.won)
    suit = lowest_bit(suits) * 5 >> 6  # 0, 13, 26 or 39 divided by 13
    key = node.key + gain + suit_key(trick, suit)
    return Node(counts, cards, key, won, node.hand, node.whole_hand, node.fourth)


@inline
def strong_ranks(lookup: Record, counts: int, cards: int) -> int:
    """Every run, colour run and troy in a stock: bit n stands for rank LOWEST_RUN + n."""
    c, d, h, s = suits_of(cards)
    runs = lookup.runs
    colour_runs = widened(runs[c] | runs[d] | runs[h] | runs[s]) << LOWEST_COLOUR_RUN - LOWEST_RUN
    troys = (counts >> 26 & ONE_SUIT) << LOWEST_TROY - LOWEST_RUN
    return troys | colour_runs | widened(runs[counts & ONE_SUIT])
