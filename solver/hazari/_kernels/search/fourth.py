"""The last step of the pruned search: the four cards that three groups leave."""

from hazari._game.cards import CARD_POINTS, HONOURS, ONE_SUIT
from hazari._kernels.bits import count_bits, unsigned, widened
from hazari._kernels.data import Record
from hazari._kernels.evaluate import best_fourth, best_rank_from
from hazari._kernels.jit import called, inline
from hazari._kernels.search.keys import BEST_SUITS, FOURTH, fourth_row
from hazari._kernels.search.stock import Node
from hazari._kernels.search.suiting import real_partition
from hazari._kernels.search.weights import Weights, unless_rising


@inline
def row_set_aside(lookup: Record, rank: int) -> int:
    """The row of weights for a fourth of this rank, if its spare is no honour."""
    return FOURTH + widened(lookup.points[unsigned(rank)]) // CARD_POINTS - 3


@inline
def _highest_fourth(lookup: Record, node: Node, third: int) -> int:
    """Rule 2: the best triple left. Rule 1: if too strong, it counts as the third's equal."""
    if node.fourth:
        return node.fourth
    return min(best_rank_from(lookup, node.counts, node.cards), best_fourth(lookup, third))


def _finish_highest(lookup: Record, weights: Weights, node: Node, third: int, best: int) -> int:
    gain, _ = weights.gain(node.hand, FOURTH, _highest_fourth(lookup, node, third), node.won)
    return max(best, node.key + gain)


@unless_rising(_finish_highest)
def finish(lookup: Record, weights: Weights, node: Node, third: int, best: int) -> int:
    """The best key so far, raised if three groups and what they leave can beat it."""
    highest = _highest_fourth(lookup, node, third)
    if node.key + weights.ceiling(node.hand, FOURTH, highest) | BEST_SUITS <= best:
        return best
    return _try_every_fourth(lookup, weights, node, highest, best)


@called
def _try_every_fourth(lookup: Record, weights: Weights, node: Node, highest: int, best: int) -> int:
    """Rule 6: four values rank as they do in mixed suits, or as three of them do in one."""
    if node.fourth:  # The stock is just the spare.
        row = row_set_aside(lookup, highest) + (node.counts & HONOURS != 0)
        return _if_real(lookup, weights, node, row, highest, best)
    row, mixed = fourth_row(node.counts), best_rank_from(lookup, node.counts, 0)
    if mixed < highest:
        for suit in range(4):
            values = node.cards >> 13 * suit & ONE_SUIT
            spares = values if count_bits(values) == 4 else 0
            while True:
                rank = widened(lookup.best_suited[values ^ spares & -spares])
                if mixed < rank <= highest:
                    best = _if_real(lookup, weights, node, row, rank, best)
                spares &= spares - 1
                if spares == 0:
                    break
    return _if_real(lookup, weights, node, row, mixed, best) if mixed <= highest else best


@inline
def _if_real(lookup: Record, weights: Weights, node: Node, row: int, rank: int, best: int) -> int:
    gain = weights.gain(node.hand, row, rank, node.won)[0]
    key = node.key + gain | BEST_SUITS  # Suits are chosen at the end.
    if key > best and real_partition(lookup, node.whole_hand, key, True)[0]:
        return key
    return best
