"""Adding up a log: the cards that each seat was dealt, and each player's figures."""

import numpy as np

from hazari._compiler.marks import kernel
from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array


@kernel
def count_dealt(deals: Array, counts: Array) -> None:
    """Add (n, 4) masks to `counts`, by seat and by the bit of a card's mask."""
    for deal in range(len(deals)):
        for seat in range(4):
            hand, of_seat = deals[deal, seat], counts[seat]
            for bit in range(52):
                of_seat[bit] += (hand >> bit) & 1


@kernel
def add_to_accounts(figures: Array, accounts: Array, sums: Array) -> None:
    """Add each row of `figures` to the row of `sums` that is its account, unless that is -1."""
    for row in range(len(figures)):
        if accounts[row] >= 0:
            for figure in range(figures.shape[1]):
                sums[unsigned(accounts[row]), figure] += figures[row, figure]


@kernel
def _keep_costliest(players: Array, losses: Array, kept: Array) -> None:
    """`kept` has a row for each player: the places of its costliest so far, or -1."""
    for row in range(len(players)):
        own, coming = kept[unsigned(players[row])], row
        if own[-1] >= 0 and losses[row] <= losses[own[-1]]:
            continue
        for place in range(len(own)):
            if coming >= 0 and (own[place] < 0 or losses[row] > losses[own[place]]):
                own[place], coming = coming, own[place]


def costliest_of_each(players: Array, losses: Array, top: int) -> Array:
    """The places, in order, of each player's `top` losses. Of equal ones the earliest is kept."""
    kept = np.full((players.max(initial=0) + 1, top), -1)
    _keep_costliest(players.astype(np.int64), np.array(losses), kept)
    return np.sort(kept[kept >= 0])
