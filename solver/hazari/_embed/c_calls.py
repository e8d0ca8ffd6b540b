"""The functions of hazari.h. Each checks its arguments, and hands the rows to an entry.

Pointers arrive as integers, which every target passes alike.
"""

from enum import IntEnum

import numpy as np
from numba import types

from hazari._embed import playing, solving
from hazari._embed.pointers import array_at, record_at, tables_address
from hazari._embed.records import DESK, GAME, OBJECTIVE_NAMES, PLAYER_NAMES
from hazari._embed.rows import arrange_ids, play_ids, rank_ids, solve_ids
from hazari._embed.streams import write_label
from hazari._kernels.data import CACHE_LINE, Record
from hazari._kernels.jit import inline, pasted

MOST_ROWS = 2**31 - 1  # so that an int can name any of them
_WORK_SIZE = DESK.itemsize + CACHE_LINE
_OBJECTIVES, _PLAYERS = len(OBJECTIVE_NAMES), len(PLAYER_NAMES)


class Code(IntEnum):
    """What a call returns, unless it is a bad row counted from 1."""

    OK = 0
    NULL_POINTER = -1
    TOO_MANY = -2
    BAD_OBJECTIVE = -3
    BAD_SEAT = -4
    BAD_PLAYER = -5


@pasted
def _the_game() -> Record:
    return record_at(tables_address(), GAME)


@pasted
def _desk_in(work: int) -> Record:
    """Nothing that an earlier call left there is trusted."""
    desk = record_at(work + -work % CACHE_LINE, DESK)
    desk.has_ready_sums = False
    return desk


@inline
def _code_for(count: int, pointers: tuple[int, ...]) -> int:
    if not 0 <= count <= MOST_ROWS:
        return Code.TOO_MANY.value
    for pointer in pointers:
        if pointer == 0 and count > 0:
            return Code.NULL_POINTER.value
    return Code.OK.value


def hazari_work_size() -> int:
    return _WORK_SIZE


def hazari_rank(a: int, b: int, c: int) -> int:
    return rank_ids(_the_game(), a, b, c)


def hazari_solve(
    work: int, hands: int, count: int, objective: int, seat: int, cards: int, expected: int
) -> int:
    if not 0 <= objective < _OBJECTIVES:
        return Code.BAD_OBJECTIVE.value
    if not 0 <= seat <= 4:
        return Code.BAD_SEAT.value
    code = _code_for(count, (work, hands, cards, expected))
    if code != Code.OK.value or count == 0:
        return code
    desk = _desk_in(work)
    desk.objective, desk.seat = objective, seat
    given = array_at(hands, (count, 13), np.int8)
    arranged = array_at(cards, (count, 13), np.int8)
    figures = array_at(expected, (count,), np.float64)
    return 1 + solve_ids(solving.solve_many, _the_game(), desk, given, arranged, figures)


def hazari_arrange(work: int, hands: int, count: int, player: int, seed: int, cards: int) -> int:
    if not 0 <= player < _PLAYERS:
        return Code.BAD_PLAYER.value
    code = _code_for(count, (work, hands, cards))
    if code != Code.OK.value or count == 0:
        return code
    game, desk = _the_game(), _desk_in(work)
    desk.player = player
    write_label(desk.label, game.label_starts[player], seed)
    given = array_at(hands, (count, 13), np.int8)
    arranged = array_at(cards, (count, 13), np.int8)
    return 1 + arrange_ids(solving.arrange_many, game, desk, given, arranged)


def hazari_play(work: int, deals: int, count: int, tricks: int, points: int) -> int:
    code = _code_for(count, (work, deals, tricks, points))
    if code != Code.OK.value or count == 0:
        return code
    given = array_at(deals, (count, 4, 13), np.int8)
    taken = array_at(tricks, (count, 4), np.int32)
    scored = array_at(points, (count, 4), np.int32)
    return 1 + play_ids(playing.play_many, _the_game(), _desk_in(work), given, taken, scored)


_INT, _POINTER, _SIZE = types.int32, types.int64, types.int64
SIGNATURES = {
    hazari_work_size: _SIZE(),
    hazari_rank: _INT(_INT, _INT, _INT),
    hazari_solve: _INT(_POINTER, _POINTER, _SIZE, _INT, _INT, _POINTER, _POINTER),
    hazari_arrange: _INT(_POINTER, _POINTER, _SIZE, _INT, types.uint64, _POINTER),
    hazari_play: _INT(_POINTER, _POINTER, _SIZE, _POINTER, _POINTER),
}
