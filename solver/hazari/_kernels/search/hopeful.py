"""Which starts are worth continuing with weak groups.

Whatever a start can make, its whole hand can make too. So the hand's bounds screen it cheaply.
"""

from hazari._game.rules import LOWEST_RUN
from hazari._kernels.bits import highest_bit, unsigned
from hazari._kernels.data import Record
from hazari._kernels.evaluate import suits_making
from hazari._kernels.jit import inline
from hazari._kernels.search.keys import FOURTH
from hazari._kernels.search.starts import keep, node_of
from hazari._kernels.search.stock import Node, without
from hazari._kernels.search.weights import Weights


@inline
def _queue_with_a_strong_fourth(lookup: Record, weights: Weights, work: Record, trick: int) -> int:
    """Rule 7: each start sets its next strong group aside, so that weak ones cannot break it."""
    queued = 0
    for index in range(work.listed[trick]):
        start = work.starts[trick, index]
        if start.fourths == 0:
            continue
        node, rank = node_of(work, start), LOWEST_RUN + highest_bit(start.fourths)
        most = work.room_before_fourth[trick, start.row] + weights.ceiling(node.hand, FOURTH, rank)
        if node.key + most <= work.best[start.row]:
            start.fourths = 0
            continue
        start.fourths ^= 1 << rank - LOWEST_RUN
        suits = suits_making(lookup, node.cards, rank)
        while suits:
            counts, cards = without(lookup, node, rank, suits)
            place = work.queue[unsigned(queued)] = unsigned(work.listed[trick] + queued)
            rest = Node(counts, cards, node.key, node.won, node.hand, node.whole_hand, rank)
            keep(work.starts[trick, place], rest, start.row, 0)
            suits, queued = suits & suits - 1, queued + 1
    return queued


@inline
def queue_hopeful(lookup: Record, weights: Weights, work: Record, trick: int) -> int:
    """Queue more of a trick's starts. Returns how many. With the last, none stay listed."""
    queued = (
        _queue_with_a_strong_fourth(lookup, weights, work, trick) if lookup.fourth_allowance else 0
    )
    if queued:
        return queued
    for index in range(work.listed[trick]):
        start = work.starts[trick, index]
        work.queue[unsigned(queued)] = index
        queued += start.key + work.room[trick, start.row] > work.best[start.row]
    work.listed[trick] = 0
    return queued
