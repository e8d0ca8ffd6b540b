"""Finding the deals in a list of hands: four in a row that share a key."""

import numpy as np

from hazari._compiler.marks import kernel
from hazari._game.cards import PACK
from hazari._kernels.data import Array


@kernel
def _mark_fours(
    keys: Array, hands: Array, seats: Array, must_be_packs: bool, is_first: Array
) -> None:
    first = 0
    while first + 4 <= len(keys):
        cards = taken = 0
        fits = True
        for row in range(first, first + 4):
            seat = (1 << seats[row]) if seats[row] >= 0 else 0
            fits = fits and keys[row] == keys[first] and (taken & seat) == 0
            cards, taken = cards | hands[row], taken | seat
        is_first[first] = fits and (cards == PACK or not must_be_packs)
        first += 4 if is_first[first] else 1


def fours_among(keys: Array, hands: Array, seats: Array, must_be_packs: bool) -> Array:
    """The (n, 4) rows of each four that have one key and no seat twice, taken from the top.

    `hands` are masks. `seats` are 0 to 3, or less for a hand without one.
    """
    is_first = np.zeros(len(keys), bool)
    _mark_fours(keys, hands, seats, must_be_packs, is_first)
    return np.flatnonzero(is_first).astype(np.int32)[:, None] + np.arange(4, dtype=np.int32)
