"""The rules of a match, and how its result splits into luck and skill."""

from typing import Any, TypeVar

import numpy as np

from hazari._kernels.data import Array
from hazari._kernels.jit import inline, kernel

Amount = TypeVar("Amount", int, float)


@inline
def seat_after(deals: int, first_seat: Any) -> Any:
    """Where a player sits, 0 to 3, once the deal has passed to the right so many times."""
    return (first_seat - deals) % 4


@kernel
def find_winners(target: int, totals: Array, winners: Array) -> None:
    """For each row of four totals: who has reached the target and leads alone, or else -1."""
    for row in range(len(totals)):
        highest, sharing = target, 0
        for player in range(4):
            highest = max(highest, totals[row, player])
        for player in range(4):
            if totals[row, player] == highest:
                winners[row], sharing = player, sharing + 1
        if sharing != 1:
            winners[row] = -1


@inline
def luck_of(taken: Amount, expected: Amount, loss: Amount, par: Amount) -> tuple[Amount, Amount]:
    """The luck of the cards and of the table. Less the loss, they add up to the result over par."""
    return expected + loss - par, taken - expected


def is_decided(target: int, totals: Array) -> Array:
    """The highest total has reached the target, and nobody shares it. Players are the last axis."""
    winners = np.empty(totals.shape[:-1], np.int64)
    find_winners(target, totals.reshape(-1, 4), winners.reshape(-1))
    return winners >= 0
