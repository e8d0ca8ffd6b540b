"""Rule 4 of the pruned search: every start made of runs, colour runs and troys."""

from hazari._game.rules import LOWEST_RUN
from hazari._kernels.bits import highest_bit, unsigned
from hazari._kernels.data import Record
from hazari._kernels.evaluate import suits_making
from hazari._kernels.jit import inline
from hazari._kernels.search.fourth import finish
from hazari._kernels.search.starts import keep, node_of
from hazari._kernels.search.stock import strong_ranks, take
from hazari._kernels.search.weights import Weights


@inline
def _queue_those_with_more(lookup: Record, work: Record, trick: int) -> int:
    queued = 0
    for index in range(work.listed[trick]):
        start = work.starts[trick, index]
        start.fourths = strong_ranks(lookup, start.counts, start.cards)
        start.untried &= start.fourths
        work.queue[unsigned(queued)] = index
        queued += start.untried != 0
    return queued


@inline
def _take_next(
    lookup: Record, weights: Weights, work: Record, trick: int, start: Record, made: int
) -> int:
    """Take a start's best untried rank. New starts go at `made`; returns where they end."""
    node, untried, row = node_of(work, start), start.untried, start.row
    bit = highest_bit(untried)
    rank = LOWEST_RUN + bit
    start.untried = untried ^ 1 << bit
    suits = suits_making(lookup, node.cards, rank)
    while True:
        taken = take(lookup, weights, trick, node, rank, suits)
        if trick == 2:
            work.best[row] = finish(lookup, weights, taken, rank, work.best[row])
        else:
            keep(work.starts[trick + 1, unsigned(made)], taken, row, untried)
            made += 1
        suits &= suits - 1
        if suits == 0:
            return made


@inline
def add_strong(lookup: Record, weights: Weights, work: Record, trick: int) -> None:
    """Take every strong group from the starts that are listed for a trick."""
    queued, made = _queue_those_with_more(lookup, work, trick), 0
    while queued:
        kept = 0
        for place in range(queued):
            index = work.queue[place]
            made = _take_next(lookup, weights, work, trick, work.starts[trick, index], made)
            work.queue[unsigned(kept)] = index
            kept += work.starts[trick, index].untried != 0
        queued = kept
    if trick < 2:
        work.listed[trick + 1] = made
