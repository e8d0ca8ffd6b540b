"""Adding up a log: the cards that each seat was dealt, and each player's figures."""

from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array
from hazari._kernels.jit import kernel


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
