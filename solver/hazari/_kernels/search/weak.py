"""Rule 5 of the pruned search: continuing starts with weak groups, while a bound leaves hope."""

from hazari._kernels.data import Record
from hazari._kernels.evaluate import suits_making
from hazari._kernels.jit import inline
from hazari._kernels.lookup import NO_RANK
from hazari._kernels.search.bounds import Bounds, bounds_for, most_added
from hazari._kernels.search.fourth import finish
from hazari._kernels.search.next_weak import weak_at_most
from hazari._kernels.search.stock import Node, take
from hazari._kernels.search.weights import Weights


@inline
def _next_hopeful(
    lookup: Record, weights: Weights, trick: int, node: Node, bounds: Bounds, limit: int, best: int
) -> int:
    """The best weak rank up to `limit`, or NO_RANK if neither it nor any lower can beat `best`."""
    limit, needed = min(limit, bounds.next), best - node.key
    # The bound is tried at the limit first, which often saves finding the rank.
    if limit < 0 or most_added(lookup, weights, node.hand, trick, bounds, limit) <= needed:
        return NO_RANK
    if limit == bounds.next:
        return limit
    rank = weak_at_most(lookup, node.counts, node.cards, limit)
    if rank < 0 or most_added(lookup, weights, node.hand, trick, bounds, rank) <= needed:
        return NO_RANK
    return rank


# The three tricks have a function each, so that each compiles with its trick a constant. Each
# returns the best key so far, raised if it can be. No group may beat `limit`, the rank before it.


@inline
def weak_third(lookup: Record, weights: Weights, node: Node, limit: int, best: int) -> int:
    bounds = bounds_for(lookup, weights, 2, node)
    while True:
        rank = _next_hopeful(lookup, weights, 2, node, bounds, limit, best)
        if rank == NO_RANK:
            return best
        suits, limit = suits_making(lookup, node.cards, rank), rank - 1
        while True:
            taken = take(lookup, weights, 2, node, rank, suits)
            best = finish(lookup, weights, taken, rank, best)
            suits &= suits - 1
            if suits == 0:
                break


@inline
def weak_second(lookup: Record, weights: Weights, node: Node, limit: int, best: int) -> int:
    bounds = bounds_for(lookup, weights, 1, node)
    while True:
        rank = _next_hopeful(lookup, weights, 1, node, bounds, limit, best)
        if rank == NO_RANK:
            return best
        suits, limit = suits_making(lookup, node.cards, rank), rank - 1
        while True:
            taken = take(lookup, weights, 1, node, rank, suits)
            best = weak_third(lookup, weights, taken, rank, best)
            suits &= suits - 1
            if suits == 0:
                break


@inline
def weak_first(lookup: Record, weights: Weights, node: Node, limit: int, best: int) -> int:
    bounds = bounds_for(lookup, weights, 0, node)
    while True:
        rank = _next_hopeful(lookup, weights, 0, node, bounds, limit, best)
        if rank == NO_RANK:
            return best
        suits, limit = suits_making(lookup, node.cards, rank), rank - 1
        while True:
            taken = take(lookup, weights, 0, node, rank, suits)
            best = weak_second(lookup, weights, taken, rank, best)
            suits &= suits - 1
            if suits == 0:
                break
