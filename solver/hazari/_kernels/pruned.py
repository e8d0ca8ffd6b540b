"""The pruned search, for weights that never fall as rank rises. docs/method.md has the proofs.

Three groups are taken in descending rank, and the fourth is the best triple left. Strong groups
(runs and better) are so few that every way to start with them is tried. Weak groups then continue
each of those starts, best first, for as long as a bound can beat the best key found.
"""

import numpy as np

from hazari._cards import EVERY_SUIT, ONE_SUIT
from hazari._kernels.bits import highest_bit, lowest_bit, unsigned, widened
from hazari._kernels.evaluate import best_rank_from, counts_of
from hazari._kernels.jit import Array, Record, inline, kernel
from hazari._kernels.lookup import IN_CLUBS
from hazari._kernels.scores import BEST_SUITS, rank_in_key, suit_in_key, suit_key
from hazari._kernels.stock import (
    counts_after,
    strong_ranks,
    suits_making,
    weak_bounds,
    weak_rank_at_most,
)
from hazari._rules import LOWEST_RUN

Node = tuple[int, int, int]  # the stock left (counts, cards), and the key of the groups taken
Bounds = tuple[int, int, int, int]  # by trick: no weak group to come is better

_BEST_WEAK = LOWEST_RUN - 1
# A hand holds at most 12 runs, 12 colour runs and 4 troys.
_MOST_STARTS = 1 + 28 + 28**2 + 28**3
_START = np.dtype([(field, np.int64) for field in ("counts", "cards", "key", "ranks")])


@inline
def _take(lookup: Record, scores: Record, trick: int, node: Node, rank: int, suits: int) -> Node:
    """Take a group of a rank, in the lowest of `suits` if it is suited."""
    counts, cards, key = node
    shift = lowest_bit(suits)
    counts = counts_after(lookup, counts, rank)
    cards &= (counts & ONE_SUIT) * EVERY_SUIT & ~(lookup.needs[unsigned(rank), IN_CLUBS] << shift)
    return counts, cards, key + scores.key[trick, unsigned(rank)] + suit_key(trick, shift * 5 >> 6)


@inline
def _finish(lookup: Record, scores: Record, node: Node, third: int) -> int:
    """Add the fourth group. If too strong it is capped: the same groups in order score more."""
    counts, cards, key = node
    fourth = min(best_rank_from(lookup, counts, cards), third + lookup.fourth_allowance)
    return widened(key + scores.key[3, unsigned(fourth)])


@inline
def _bounds(lookup: Record, trick: int, node: Node) -> Bounds:
    """Bounds on a stock's weak groups, if the best of them is played in `trick`."""
    first, second, third, fourth = weak_bounds(lookup, node[0], node[1])
    if trick == 1:
        second, third, fourth = first, second, third
    elif trick == 2:
        third, fourth = first, second
    if lookup.fourth_allowance:  # A free fourth may be the best triple of all.
        fourth = best_rank_from(lookup, node[0], node[1])
    return first, second, third, fourth


@inline
def _promise(lookup: Record, scores: Record, trick: int, bounds: Bounds, limit: int) -> int:
    """The most that weak groups can add from `trick` on: none beats its bound, or `limit`."""
    total = BEST_SUITS + scores.key[3, unsigned(min(limit + lookup.fourth_allowance, bounds[3]))]
    for later in range(trick, 3):
        total += scores.key[later, unsigned(min(limit, bounds[later]))]
    return widened(total)


@inline
def _weak_third(lookup: Record, scores: Record, node: Node, limit: int, best: int) -> int:
    counts, cards, key = node
    bounds = _bounds(lookup, 2, node)
    while limit >= 0 and key + _promise(lookup, scores, 2, bounds, limit) > best:
        rank = weak_rank_at_most(lookup, counts, cards, limit)
        if rank < 0 or key + _promise(lookup, scores, 2, bounds, rank) <= best:
            break
        suits = suits_making(lookup, cards, rank)
        while suits:
            three = _take(lookup, scores, 2, node, rank, suits)
            best = max(best, _finish(lookup, scores, three, rank))
            suits &= suits - 1
        limit = rank - 1
    return best


@inline
def _weak_second(lookup: Record, scores: Record, node: Node, limit: int, best: int) -> int:
    counts, cards, key = node
    bounds = _bounds(lookup, 1, node)
    while limit >= 0:
        rank = weak_rank_at_most(lookup, counts, cards, limit)
        if rank < 0 or key + _promise(lookup, scores, 1, bounds, rank) <= best:
            break
        suits = suits_making(lookup, cards, rank)
        while suits:
            best = _weak_third(
                lookup, scores, _take(lookup, scores, 1, node, rank, suits), rank, best
            )
            suits &= suits - 1
        limit = rank - 1
    return best


@inline
def _weak_first(lookup: Record, scores: Record, node: Node, best: int) -> int:
    counts, cards, _ = node
    bounds, limit = _bounds(lookup, 0, node), _BEST_WEAK
    while limit >= 0 and _promise(lookup, scores, 0, bounds, limit) > best:
        rank = weak_rank_at_most(lookup, counts, cards, limit)
        if rank < 0:
            break
        suits = suits_making(lookup, cards, rank)
        while suits:
            best = _weak_second(
                lookup, scores, _take(lookup, scores, 0, node, rank, suits), rank, best
            )
            suits &= suits - 1
        limit = rank - 1
    return best


@inline
def _node_of(start: Record) -> Node:
    return start.counts, start.cards, start.key


@inline
def _add_strong(
    lookup: Record, scores: Record, trick: int, starts: Array, first: int, end: int
) -> int:
    """Append every strong continuation of ``starts[first:end]``; return where they end."""
    made = end
    for index in range(first, end):
        node = _node_of(starts[unsigned(index)])
        ranks = strong_ranks(lookup, node[0], node[1]) & starts[unsigned(index)].ranks
        while ranks:
            bit = highest_bit(ranks)
            suits = suits_making(lookup, node[1], LOWEST_RUN + bit)
            while True:
                start = starts[unsigned(made)]
                start.counts, start.cards, start.key = _take(
                    lookup, scores, trick, node, LOWEST_RUN + bit, suits
                )
                start.ranks = ranks
                made += 1
                suits &= suits - 1
                if suits == 0:
                    break
            ranks ^= 1 << bit
    return made


@inline
def _best_key(lookup: Record, scores: Record, starts: Array, hand: int) -> int:
    root = counts_of(hand), hand, 0
    starts[0].counts, starts[0].cards, starts[0].key, starts[0].ranks = root[0], hand, 0, -1
    ones = twos = threes = 0
    end = 1
    for trick in range(3):
        ones, twos, threes, end = (
            twos,
            threes,
            end,
            _add_strong(lookup, scores, trick, starts, threes, end),
        )
    best = -1
    for index in range(threes, end):
        start = starts[unsigned(index)]
        best = max(
            best, _finish(lookup, scores, _node_of(start), LOWEST_RUN + highest_bit(start.ranks))
        )
    room = _promise(lookup, scores, 2, _bounds(lookup, 2, root), _BEST_WEAK)
    for index in range(twos, threes):
        if starts[unsigned(index)].key + room > best:
            best = _weak_third(lookup, scores, _node_of(starts[unsigned(index)]), _BEST_WEAK, best)
    room = _promise(lookup, scores, 1, _bounds(lookup, 1, root), _BEST_WEAK)
    for index in range(ones, twos):
        if starts[unsigned(index)].key + room > best:
            best = _weak_second(lookup, scores, _node_of(starts[unsigned(index)]), _BEST_WEAK, best)
    return _weak_first(lookup, scores, root, best)


@inline
def _choose_suits(lookup: Record, hand: int, key: int, groups: Array, ranks: Array) -> None:
    """Turn a key into cards: suited groups claim theirs, then the others take the highest suits."""
    rest = hand
    for trick in range(4):
        rank = ranks[trick] = rank_in_key(key, trick)
        shift = (
            13 * suit_in_key(key, trick)
            if trick < 3
            else highest_bit(suits_making(lookup, rest, rank))
        )
        groups[trick] = lookup.needs[rank, IN_CLUBS] << shift
        rest ^= groups[trick]
    for trick in range(3):
        rank = rank_in_key(key, trick)
        unsuited = EVERY_SUIT * (1 - widened(lookup.suited[rank]))
        for place in range(3):
            options = rest & unsuited << lookup.values[rank, place]
            card = options & 1 << highest_bit(options | 1)
            groups[trick] |= card
            rest ^= card
    groups[3] |= rest


@kernel
def _search(
    lookup: Record, scores: Record, starts: Array, hands: Array, groups: Array, ranks: Array
) -> None:
    for row in range(len(hands)):
        key = _best_key(lookup, scores, starts, hands[row])
        _choose_suits(lookup, hands[row], key, groups[row], ranks[row])


def search_pruned(lookup: Record, scores: Record, hands: Array) -> tuple[Array, Array]:
    """The best partition of each hand, as (n, 4) masks and ranks."""
    groups, ranks = np.empty((len(hands), 4), np.int64), np.empty((len(hands), 4), np.int16)
    _search(lookup, scores, np.empty(_MOST_STARTS, _START), hands, groups, ranks)
    return groups, ranks
