"""What a player declares: groups put in the order of play."""

from hazari._compiler.marks import inline, kernel
from hazari._kernels.data import Array, Record
from hazari._kernels.evaluate import best_rank


@inline
def _stronger_first(masks: Array, ranks: Array, place: int) -> None:
    if ranks[place] < ranks[place + 1]:
        masks[place], masks[place + 1] = masks[place + 1], masks[place]
        ranks[place], ranks[place + 1] = ranks[place + 1], ranks[place]


@kernel
def rank_and_order(lookup: Record, masks: Array, ranks: Array) -> None:
    """Rank (n, 4) groups, and sort the three-card ones in place. Equals keep their order."""
    for row in range(len(masks)):
        for trick in range(4):
            ranks[row, trick] = best_rank(lookup, masks[row, trick])
        for step in range(3):
            _stronger_first(masks[row], ranks[row], step % 2)
