"""The pruned search's working memory, for a block of hands.

Branches on cards cannot be predicted, and a miss costs as much as a start. So the starts of BLOCK
hands are listed together, through queues that keep an entry by adding 0 or 1 to their length.
"""

import numpy as np

from hazari._kernels.bits import widened
from hazari._kernels.data import Record
from hazari._kernels.jit import inline
from hazari._kernels.search.stock import Node

BLOCK = 64
# A hand holds at most 12 runs, 12 colour runs and 4 troys, and a start takes two of them in order.
# Each may then set a fourth aside, in any suit.
_MOST_STARTS = BLOCK * (28 * 29 // 2) * (1 + 4)

_START = np.dtype(
    [
        ("counts", np.int64),
        ("cards", np.int64),
        ("key", np.int64),
        ("untried", np.int64),  # the strong ranks it may take next, as bits
        ("fourths", np.int64),  # the same, for a free fourth
        ("won", np.int16),
        ("fourth", np.int16),
        ("row", np.uint32),  # of its hand in the block
    ]
)
WORK = np.dtype(
    [
        ("first_hand", np.int64),  # of the block
        ("hands", np.int64, (BLOCK,)),
        ("best", np.int64, (BLOCK,)),  # key, by hand
        # These go by the trick that comes next, which is how many groups a start has.
        ("room", np.int64, (3, BLOCK)),  # by hand: the most that weak groups can add
        ("room_before_fourth", np.int64, (3, BLOCK)),
        ("listed", np.int64, (3,)),
        ("starts", _START, (3, _MOST_STARTS)),
        ("queue", np.uint32, (_MOST_STARTS,)),
    ]
)


@inline
def node_of(work: Record, start: Record) -> Node:
    hand, won = work.first_hand + widened(start.row), widened(start.won)
    whole_hand, fourth = work.hands[start.row], widened(start.fourth)
    return Node(start.counts, start.cards, start.key, won, hand, whole_hand, fourth)


@inline
def keep(start: Record, node: Node, row: int, untried: int) -> None:
    start.counts, start.cards, start.key, start.won = node.counts, node.cards, node.key, node.won
    start.fourth, start.untried, start.row = node.fourth, untried, row


@inline
def queued_start(work: Record, trick: int, place: int) -> tuple[Node, int]:
    """A start in the queue, and the row of its hand."""
    start = work.starts[trick, work.queue[place]]
    return node_of(work, start), start.row
