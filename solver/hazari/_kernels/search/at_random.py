"""A legal partition at random, each with the same chance."""

import numpy as np

from hazari._compiler.marks import kernel
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.legality import is_illegal
from hazari._kernels.play.shuffle import draw_cards, fill_pile, generator_for
from hazari._kernels.search.partitions import group_of, in_order, rank_of, store


@kernel
def split_rows_at_random(
    lookup: Record, stream: int, pile: Array, hands: Array, masks: Array, ranks: Array
) -> None:
    for row in range(len(hands)):
        hand = hands[row]
        state = generator_for(stream, hand)
        fill_pile(pile, hand)
        while True:  # About one partition in ten is legal.
            state, a = draw_cards(state, pile, 13, 3)
            state, b = draw_cards(state, pile, 10, 3)
            state, c = draw_cards(state, pile, 7, 3)
            fourth = group_of(lookup, hand ^ a ^ b ^ c)
            partition = in_order(
                group_of(lookup, a), group_of(lookup, b), group_of(lookup, c), fourth
            )
            if not is_illegal(lookup, rank_of(partition[2]), rank_of(fourth)):
                break
        store(partition, masks[row], ranks[row])


def split_at_random(lookup: Record, stream: int, hands: Array) -> Splits:
    """The choice depends on the stream and the hand alone."""
    splits = Splits.empty(len(hands))
    split_rows_at_random(lookup, stream, np.empty(13, np.int64), hands, *splits)
    return splits
