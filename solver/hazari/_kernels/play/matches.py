"""The rules of a match, and how its result splits into luck and skill."""

from typing import Any, TypeVar

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._kernels.data import Array

Amount = TypeVar("Amount", int, float)


@inline
def seat_after(deals: int, first_seat: Any) -> Any:
    """Where a player sits, 0 to 3, once the deal has passed to the right so many times."""
    return (first_seat - deals) % 4


@inline
def winner_of(target: int, totals: Array) -> int:
    """Which of four totals has reached the target and leads alone, or else -1."""
    highest, winner, sharing = target, -1, 0
    for player in range(4):
        highest = max(highest, totals[player])
    for player in range(4):
        if totals[player] == highest:
            winner, sharing = player, sharing + 1
    return winner if sharing == 1 else -1


@kernel
def find_winners(target: int, totals: Array, winners: Array) -> None:
    for row in range(len(totals)):
        winners[row] = winner_of(target, totals[row])


@inline
def luck_of(taken: Amount, expected: Amount, loss: Amount, par: Amount) -> tuple[Amount, Amount]:
    """The luck of the cards and of the table. Less the loss, they add up to the result over par."""
    return expected + loss - par, taken - expected


def is_decided(target: int, totals: Array) -> Array:
    """The highest total has reached the target, and nobody shares it. Players are the last axis."""
    winners = np.empty(totals.shape[:-1], np.int64)
    find_winners(target, totals.reshape(-1, 4), winners.reshape(-1))
    return winners >= 0
