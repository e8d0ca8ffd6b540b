"""Which tricks cannot be lost. No number of samples shows that, so it is proved from the cards.

To play a rank in the nth trick, an opponent needs n disjoint groups at least as strong. Thirteen
cards spoil the troys of six values at most, so the best n are always the n highest unseen troys.
Nobody can equal a troy, so neither the seat nor any rule about ties matters.
"""

from hazari._compiler.marks import inline
from hazari._game.cards import PACK
from hazari._game.rules import LOWEST_TROY
from hazari._kernels.evaluate import suits_of, values_held


@inline
def is_certain(hand: int, free_fourth: bool, trick: int, rank: int) -> bool:
    if rank < LOWEST_TROY:
        return False
    higher_troys = values_held(*suits_of(PACK ^ hand))[2] >> (rank - LOWEST_TROY)
    for _ in range(0 if trick == 3 and free_fourth else trick):  # Earlier tricks each use one up.
        higher_troys &= higher_troys - 1
    return higher_troys == 0
