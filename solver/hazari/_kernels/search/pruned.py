"""The pruned search. docs/method.md proves the rules that the comments here refer to.

Three groups are taken in descending rank, and the fourth is the best triple left. Strong groups
(runs and better) are so few that every *start* made of them is listed. Weak groups then continue
those starts that a bound leaves hope for.

Branches on cards cannot be predicted, and a miss costs as much as a start. So BLOCK hands are
listed together, through queues that keep an entry by adding 0 or 1 to their length.
"""

import numpy as np

from hazari._game.rules import LOWEST_RUN
from hazari._kernels.bits import highest_bit, unsigned, widened
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.evaluate import counts_of, suits_making
from hazari._kernels.jit import inline, kernel
from hazari._kernels.search.fourth import finish
from hazari._kernels.search.stock import Node, strong_ranks, take
from hazari._kernels.search.suiting import choose_suits
from hazari._kernels.search.weak import (
    BEST_WEAK,
    bounds_for,
    most_added,
    weak_first,
    weak_second,
    weak_third,
)
from hazari._kernels.search.weights import Weights

BLOCK = 32
# A hand holds at most 12 runs, 12 colour runs and 4 troys. Starts of three groups are not stored.
_MOST_STARTS = BLOCK * (1 + 28 + 28**2)

_START = np.dtype(
    [
        ("counts", np.int64),
        ("cards", np.int64),
        ("key", np.int64),
        ("won", np.int64),
        ("untried", np.int64),  # the strong ranks it may take next, as bits
        ("row", np.uint64),  # of its hand in the block
    ]
)
_WORK = np.dtype(
    [
        ("first_hand", np.int64),  # of the block
        ("hands", np.int64, (BLOCK,)),
        ("best", np.int64, (BLOCK,)),  # key, by hand
        ("room", np.int64, (3, BLOCK)),  # by trick and hand: the most that weak groups can add
        ("queue", np.uint32, (_MOST_STARTS,)),
    ]
)


@inline
def _node_of(work: Record, start: Record) -> Node:
    hand = work.first_hand + widened(start.row)
    return Node(start.counts, start.cards, start.key, start.won, hand, work.hands[start.row])


@inline
def _begin(
    lookup: Record, weights: Weights, work: Record, start: Record, row: int, hand: int
) -> None:
    """Make a whole hand a start, and bound what weak groups could add to any of its starts."""
    start.counts, start.cards, start.key = counts_of(hand), hand, 0
    start.won, start.untried, start.row = 0, -1, row
    work.hands[row], work.best[row] = hand, -1
    node = _node_of(work, start)
    for trick in range(3):
        bounds = bounds_for(lookup, trick, node)
        work.room[trick, row] = most_added(lookup, weights, node.hand, trick, bounds, BEST_WEAK)


@inline
def _take_next_strong(
    lookup: Record,
    weights: Weights,
    work: Record,
    trick: int,
    starts: Array,
    start: Record,
    made: int,
) -> int:
    """Take a start's best untried rank. New starts go at `made`; returns where they end."""
    node, untried, row = _node_of(work, start), start.untried, start.row
    bit = highest_bit(untried)
    rank = LOWEST_RUN + bit
    start.untried = untried ^ 1 << bit
    suits = suits_making(lookup, node.cards, rank)
    while True:
        taken = take(lookup, weights, trick, node, rank, suits)
        if trick == 2:
            work.best[row] = finish(lookup, weights, taken, rank, work.best[row])
        else:
            longer = starts[unsigned(made)]
            longer.counts, longer.cards, longer.key = taken.counts, taken.cards, taken.key
            longer.won, longer.untried, longer.row = taken.won, untried, row
            made += 1
        suits &= suits - 1
        if suits == 0:
            return made


@inline
def _add_strong(
    lookup: Record, weights: Weights, work: Record, trick: int, starts: Array, first: int, end: int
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
            made = _take_next_strong(lookup, weights, work, trick, starts, starts[index], made)
            work.queue[unsigned(kept)] = index
            kept += starts[index].untried != 0
        queued = kept
    return made


@inline
def _add_weak(
    lookup: Record, weights: Weights, work: Record, trick: int, starts: Array, first: int, end: int
) -> None:
    """Continue those of ``starts[first:end]`` that their whole hand's bounds leave hope for."""
    queued = 0
    for index in range(first, end):
        start = starts[unsigned(index)]
        work.queue[unsigned(queued)] = index
        queued += start.key + work.room[trick, start.row] > work.best[start.row]
    for place in range(queued):
        start = starts[work.queue[place]]
        node, best = _node_of(work, start), work.best[start.row]
        if trick == 2:
            best = weak_third(lookup, weights, node, BEST_WEAK, best)
        elif trick == 1:
            best = weak_second(lookup, weights, node, BEST_WEAK, best)
        else:
            best = weak_first(lookup, weights, node, BEST_WEAK, best)
        work.best[start.row] = best


@kernel
def _search(
    lookup: Record,
    weights: Weights,
    work: Record,
    starts: Array,
    hands: Array,
    masks: Array,
    ranks: Array,
) -> None:
    for first in range(0, len(hands), BLOCK):
        size, work.first_hand = min(BLOCK, len(hands) - first), first
        for row in range(size):
            _begin(lookup, weights, work, starts[row], row, hands[first + row])
        # `starts` holds the whole hands, then the starts of one group, then those of two.
        ones = _add_strong(lookup, weights, work, 0, starts, 0, size)
        twos = _add_strong(lookup, weights, work, 1, starts, size, ones)
        _add_strong(lookup, weights, work, 2, starts, ones, twos)
        # More strong groups first, as they set a high best early.
        _add_weak(lookup, weights, work, 2, starts, ones, twos)
        _add_weak(lookup, weights, work, 1, starts, size, ones)
        _add_weak(lookup, weights, work, 0, starts, 0, size)
        for row in range(size):
            hand = unsigned(first + row)
            choose_suits(lookup, weights, hands[hand], work.best[row], masks[hand], ranks[hand])


def search_pruned(lookup: Record, weights: Weights, hands: Array) -> Splits:
    """The best partition of each hand."""
    splits = Splits.empty(len(hands))
    _search(lookup, weights, new_record(_WORK), np.empty(_MOST_STARTS, _START), hands, *splits)
    return splits
