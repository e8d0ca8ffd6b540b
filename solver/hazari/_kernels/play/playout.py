"""Playing candidate arrangements of one hand against sampled opponents."""

from typing import NamedTuple

import numpy as np

from hazari._kernels.data import Array
from hazari._kernels.jit import kernel
from hazari._kernels.play.referee import trick_winner


class Opposition(NamedTuple):
    """Sampled deals, seen from the hand's own seat, which is 0. Deals run along the last axis."""

    ranks: Array  # [trick, opponent in order of play, deal]
    loot: Array  # [trick, deal]: the points in the three opposing groups
    leaders: Array  # [deal]: who leads the first trick


class Outcome(NamedTuple):
    """What one arrangement took in each deal."""

    won: Array  # [trick, deal]
    points: Array

    @property
    def tricks(self) -> Array:
        return np.asarray(self.won.sum(axis=0, dtype=np.int8))


@kernel
def _play_trick(
    rank: int, own: int, ranks: Array, loot: Array, leaders: Array, won: Array, points: Array
) -> None:
    for deal in range(len(leaders)):
        winner = trick_winner(leaders[deal], rank, ranks[0, deal], ranks[1, deal], ranks[2, deal])
        leaders[deal] = winner
        won[deal] = winner == 0
        points[deal] += (winner == 0) * (own + loot[deal])


def play_out(opposition: Opposition, ranks: list[int], own_points: list[int]) -> Outcome:
    leaders = opposition.leaders.copy()
    won, points = np.empty((4, len(leaders)), bool), np.zeros(len(leaders), np.int16)
    for trick in range(4):
        against = opposition.ranks[trick], opposition.loot[trick]
        _play_trick(ranks[trick], own_points[trick], *against, leaders, won[trick], points)
    return Outcome(won, points)
