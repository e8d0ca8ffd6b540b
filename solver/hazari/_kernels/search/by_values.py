"""The search by values, where suits can wait. It needs weights that never fall as rank rises.

Three groups are taken in descending rank, and the fourth is the best triple left. Strong groups
(runs and better) are so few that every *start* made of them is listed. Weak groups then continue
those starts that a bound leaves hope for.

Branches on cards cannot be predicted, and a miss costs as much as a start. So BLOCK hands are
listed together, through queues that keep an entry by adding 0 or 1 to their length.
"""

import numpy as np

from hazari._game.cards import EVERY_SUIT
from hazari._game.rules import LOWEST_RUN
from hazari._kernels.bits import highest_bit, unsigned, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.evaluate import counts_of
from hazari._kernels.jit import inline, kernel
from hazari._kernels.lookup import IN_CLUBS
from hazari._kernels.search.keys import rank_in_key, suit_in_key
from hazari._kernels.search.stock import Node, finish, strong_ranks, suits_making, take
from hazari._kernels.search.weak import (
    BEST_WEAK,
    bounds_for,
    most_added,
    weak_first,
    weak_second,
    weak_third,
)

BLOCK = 32
# A hand holds at most 12 runs, 12 colour runs and 4 troys. Starts of three groups are not stored.
_MOST_STARTS = BLOCK * (1 + 28 + 28**2)

_START = np.dtype(
    [
        ("counts", np.int64),
        ("cards", np.int64),
        ("key", np.int64),
        ("untried", np.int64),  # the strong ranks it may take next, as bits
        ("row", np.uint64),  # of its hand in the block
    ]
)
_WORK = np.dtype(
    [
        ("best", np.int64, (BLOCK,)),  # key, by hand
        ("room", np.int64, (3, BLOCK)),  # by trick and hand: the most that weak groups can add
        ("queue", np.uint32, (_MOST_STARTS,)),
    ]
)


@inline
def _node_of(start: Record) -> Node:
    return start.counts, start.cards, start.key


@inline
def _begin(
    lookup: Record, scores: Record, work: Record, start: Record, row: int, hand: int
) -> None:
    """Make a whole hand a start, and bound what weak groups could add to any of its starts."""
    start.counts, start.cards, start.key = counts_of(hand), hand, 0
    start.untried, start.row = -1, row
    work.best[row] = -1
    for trick in range(3):
        bounds = bounds_for(lookup, trick, _node_of(start))
        work.room[trick, row] = most_added(lookup, scores, trick, bounds, BEST_WEAK)


@inline
def _take_next_strong(
    lookup: Record,
    scores: Record,
    work: Record,
    trick: int,
    starts: Array,
    start: Record,
    made: int,
) -> int:
    """Take a start's best untried rank. New starts go at `made`; returns where they end."""
    node, untried, row = _node_of(start), start.untried, start.row
    bit = highest_bit(untried)
    rank = LOWEST_RUN + bit
    start.untried = untried ^ 1 << bit
    suits = suits_making(lookup, node[1], rank)
    while True:
        taken = take(lookup, scores, trick, node, rank, suits)
        if trick == 2:
            work.best[row] = max(work.best[row], finish(lookup, scores, taken, rank))
        else:
            longer = starts[unsigned(made)]
            longer.counts, longer.cards, longer.key = taken
            longer.untried, longer.row = untried, row
            made += 1
        suits &= suits - 1
        if suits == 0:
            return made


@inline
def _add_strong(
    lookup: Record, scores: Record, work: Record, trick: int, starts: Array, first: int, end: int
) -> int:
    """Take every strong group from ``starts[first:end]``; return where the new starts end."""
    queued, made = 0, end
    for index in range(first, end):
        start = starts[unsigned(index)]
        start.untried &= strong_ranks(lookup, start.counts, start.cards)
        work.queue[unsigned(queued)] = index
        queued += start.untried != 0
    while queued:
        kept = 0
        for place in range(queued):
            index = work.queue[place]
            made = _take_next_strong(lookup, scores, work, trick, starts, starts[index], made)
            work.queue[unsigned(kept)] = index
            kept += starts[index].untried != 0
        queued = kept
    return made


@inline
def _add_weak(
    lookup: Record, scores: Record, work: Record, trick: int, starts: Array, first: int, end: int
) -> None:
    """Continue those of ``starts[first:end]`` that their whole hand's bounds leave hope for."""
    queued = 0
    for index in range(first, end):
        start = starts[unsigned(index)]
        work.queue[unsigned(queued)] = index
        queued += start.key + work.room[trick, start.row] > work.best[start.row]
    for place in range(queued):
        start = starts[work.queue[place]]
        node, best = _node_of(start), work.best[start.row]
        if trick == 2:
            best = weak_third(lookup, scores, node, BEST_WEAK, best)
        elif trick == 1:
            best = weak_second(lookup, scores, node, BEST_WEAK, best)
        else:
            best = weak_first(lookup, scores, node, BEST_WEAK, best)
        work.best[start.row] = best


@inline
def _choose_suits(lookup: Record, hand: int, key: int, masks: Array, ranks: Array) -> None:
    """Turn a key into cards: suited groups claim theirs, then the others take the highest suits."""
    rest = hand
    for trick in range(4):
        rank = ranks[trick] = rank_in_key(key, trick)
        if trick < 3:
            shift = 13 * suit_in_key(key, trick)
        else:  # The key has no room for the fourth's suit, which is the highest that is left.
            shift = highest_bit(suits_making(lookup, rest, rank))
        masks[trick] = lookup.needs[rank, IN_CLUBS] << shift
        rest ^= masks[trick]
    for trick in range(3):
        rank = rank_in_key(key, trick)
        unsuited = EVERY_SUIT * (1 - widened(lookup.suited[rank]))  # 0 makes the loop take nothing
        for place in range(3):
            options = rest & unsuited << lookup.values[rank, place]
            card = options & 1 << highest_bit(options | 1)
            masks[trick] |= card
            rest ^= card
    masks[3] |= rest


@kernel
def _search(
    lookup: Record,
    scores: Record,
    work: Record,
    starts: Array,
    hands: Array,
    masks: Array,
    ranks: Array,
) -> None:
    for first in range(0, len(hands), BLOCK):
        size = min(BLOCK, len(hands) - first)
        for row in range(size):
            _begin(lookup, scores, work, starts[row], row, hands[first + row])
        # `starts` holds the whole hands, then the starts of one group, then those of two.
        ones = _add_strong(lookup, scores, work, 0, starts, 0, size)
        twos = _add_strong(lookup, scores, work, 1, starts, size, ones)
        _add_strong(lookup, scores, work, 2, starts, ones, twos)
        # More strong groups first, as they set a high best early.
        _add_weak(lookup, scores, work, 2, starts, ones, twos)
        _add_weak(lookup, scores, work, 1, starts, size, ones)
        _add_weak(lookup, scores, work, 0, starts, 0, size)
        for row in range(size):
            hand = unsigned(first + row)
            _choose_suits(lookup, hands[hand], work.best[row], masks[hand], ranks[hand])


def search_by_values(lookup: Record, scores: Record, hands: Array) -> Splits:
    """The best partition of each hand."""
    splits = Splits.empty(len(hands))
    _search(lookup, scores, new_record(_WORK), np.empty(_MOST_STARTS, _START), hands, *splits)
    return splits
