"""The functions of hazari.h. Each checks its arguments, and hands the rows to an entry.

Each is given the object's own game first, and pointers as integers.
"""

from enum import IntEnum

import numpy as np

from hazari._compiler.marks import inline, kernel, pasted, rows_at
from hazari._embed import playing, solving
from hazari._embed.records import DESK, OBJECTIVE_NAMES, PLAYER_NAMES
from hazari._embed.rows import arrange_ids, play_ids, rank_ids, solve_ids
from hazari._embed.streams import write_label
from hazari._kernels.bits import unsigned
from hazari._kernels.data import CACHE_LINE, Record

MOST_ROWS = 2**31 - 1  # so that an int can name any of them
_WORK_SIZE = DESK.itemsize + CACHE_LINE
_OBJECTIVES, _PLAYERS = len(OBJECTIVE_NAMES), len(PLAYER_NAMES)
_desks_at, _figures_at = rows_at(DESK), rows_at(np.dtype(np.float64))
_hands_at, _deals_at = rows_at(np.dtype((np.int8, 13))), rows_at(np.dtype((np.int8, (4, 13))))
_takings_at = rows_at(np.dtype((np.int32, 4)))


class Status(IntEnum):
    """What a call returns, unless it is a bad row counted from 1."""

    OK = 0
    NULL_POINTER = -1
    TOO_MANY = -2
    BAD_OBJECTIVE = -3
    BAD_SEAT = -4
    BAD_PLAYER = -5


@pasted
def _desk_in(work: int) -> Record:
    """Nothing that an earlier call left there is trusted."""
    desk = _desks_at(work + (-work % CACHE_LINE), 1)[0]
    desk.has_ready_sums = False
    return desk


@inline
def _status_for(count: int, pointers: tuple[int, ...]) -> int:
    if not 0 <= count <= MOST_ROWS:
        return Status.TOO_MANY.value
    for pointer in pointers:
        if pointer == 0 and count > 0:
            return Status.NULL_POINTER.value
    return Status.OK.value


@kernel
def hazari_work_size(_game: Record) -> int:
    return _WORK_SIZE


@kernel
def hazari_rank(game: Record, a: int, b: int, c: int) -> int:
    return rank_ids(game, a, b, c)


@kernel
def hazari_solve(
    game: Record,
    work: int,
    hands: int,
    count: int,
    objective: int,
    seat: int,
    cards: int,
    expected: int,
) -> int:
    if not 0 <= objective < _OBJECTIVES:
        return Status.BAD_OBJECTIVE.value
    if not 0 <= seat <= 4:
        return Status.BAD_SEAT.value
    status = _status_for(count, (work, hands, cards, expected))
    if status != Status.OK.value or count == 0:
        return status
    desk = _desk_in(work)
    desk.objective, desk.seat = objective, seat
    given = _hands_at(hands, count)
    arranged = _hands_at(cards, count)
    figures = _figures_at(expected, count)
    return 1 + solve_ids(solving.solve_many, game, desk, given, arranged, figures)


@kernel
def hazari_arrange(
    game: Record, work: int, hands: int, count: int, player: int, seed: int, cards: int
) -> int:
    if not 0 <= player < _PLAYERS:
        return Status.BAD_PLAYER.value
    status = _status_for(count, (work, hands, cards))
    if status != Status.OK.value or count == 0:
        return status
    desk = _desk_in(work)
    desk.player = player
    write_label(desk.label, game.label_starts[player], unsigned(seed))
    given = _hands_at(hands, count)
    arranged = _hands_at(cards, count)
    return 1 + arrange_ids(solving.arrange_many, game, desk, given, arranged)


@kernel
def hazari_play(game: Record, work: int, deals: int, count: int, tricks: int, points: int) -> int:
    status = _status_for(count, (work, deals, tricks, points))
    if status != Status.OK.value or count == 0:
        return status
    given = _deals_at(deals, count)
    taken = _takings_at(tricks, count)
    scored = _takings_at(points, count)
    return 1 + play_ids(playing.play_many, game, _desk_in(work), given, taken, scored)
