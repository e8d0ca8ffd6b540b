"""Playing candidate arrangements of one hand against sampled opponents."""

from typing import NamedTuple

import numpy as np

from hazari._compiler.marks import kernel
from hazari._game.rules import Rules
from hazari._kernels.data import Array
from hazari._kernels.play.referee import next_leader, trick_winner


class Opposition(NamedTuple):
    """Sampled deals, seen from the hand's own seat, which is 0. Deals run along the last axis."""

    standings: Array  # [trick, opponent in order of play, deal]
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
    fixed_order: bool,
    standing: int,
    own: int,
    others: Array,
    loot: Array,
    leaders: Array,
    won: Array,
    points: Array,
) -> None:
    for deal in range(len(leaders)):
        leader = leaders[deal]
        winner = trick_winner(leader, standing, others[0, deal], others[1, deal], others[2, deal])
        leaders[deal] = next_leader(fixed_order, leader, winner)
        won[deal] = winner == 0
        points[deal] += (winner == 0) * (own + loot[deal])


def play_out(
    rules: Rules, opposition: Opposition, standings: list[int], own_points: list[int]
) -> Outcome:
    leaders = opposition.leaders.copy()
    won, points = np.empty((4, len(leaders)), bool), np.zeros(len(leaders), np.int16)
    for trick in range(4):
        against = opposition.standings[trick], opposition.loot[trick]
        own = standings[trick], own_points[trick]
        _play_trick(rules.fixed_order, *own, *against, leaders, won[trick], points)
    return Outcome(won, points)
