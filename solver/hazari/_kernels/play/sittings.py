"""Finding a log's matches. A *sitting* is the deals that the same four play without a break."""

from typing import NamedTuple

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.objectives import POINTS
from hazari._kernels.data import Array
from hazari._kernels.play.matches import winner_of

NOBODY = -1
IN_DOUBT = -2  # in the place of a winner whom a missing deal could change
LONGEST_PAUSE = 6 * 3600  # seconds, within an evening
_PACK_POINTS = POINTS.most


@inline
def _common_sitting(four: Array, sitting_of: Array, sizes: Array) -> int:
    """The sitting of a deal's players, or NOBODY. One that began with a blank name has fewer."""
    sitting, named, present = NOBODY, 0, 0
    for player in four:
        if player != NOBODY:
            named, sitting = named + 1, max(sitting, sitting_of[player])
    for player in four:
        present += player != NOBODY and sitting_of[player] == sitting
    return sitting if sitting != NOBODY and present == min(named, sizes[sitting]) else NOBODY


@kernel
def _find_sittings(
    players: Array,
    matches: Array,
    numbers: Array,
    moments: Array,
    sitting_of: Array,
    sizes: Array,
    lasts: Array,
    sittings: Array,
) -> None:
    """`sitting_of` is by player, and then by match. `sizes` and `lasts` are by sitting."""
    count = 0
    for deal in range(len(players)):
        four, match = players[deal], matches[deal]
        sitting = _common_sitting(four, sitting_of, sizes) if match == NOBODY else sitting_of[match]
        if sitting != NOBODY:
            last = lasts[sitting]
            starts_again = 0 <= numbers[deal] < numbers[last]
            is_dated = match == NOBODY and min(moments[deal], moments[last]) >= 0
            is_later = is_dated and abs(moments[deal] - moments[last]) > LONGEST_PAUSE
            if starts_again or is_later or match != matches[last]:
                sitting = NOBODY
        if sitting == NOBODY:
            sitting, count = count, count + 1
        sittings[deal], lasts[sitting], named = sitting, deal, 0
        for player in four:
            if player != NOBODY:
                sitting_of[player], named = sitting, named + 1
        sizes[sitting] = max(sizes[sitting], named)
        if match != NOBODY:
            sitting_of[match] = sitting


def sittings_of(players: Array, matches: Array, numbers: Array, moments: Array) -> Array:
    """Number each deal's sitting. All four arrays have NOBODY where the log does not say."""
    player_count = players.max(initial=0) + 1
    matches = np.where(matches == NOBODY, NOBODY, matches + player_count)
    sitting_of = np.full(max(player_count, matches.max(initial=0) + 1), NOBODY, np.int32)
    sizes, lasts, sittings = np.zeros((3, len(players)), np.int32)
    _find_sittings(players, matches, numbers, moments, sitting_of, sizes, lasts, sittings)
    return sittings


@inline
def _could_win(target: int, totals: Array, most: Array) -> int:
    """A bit for each player who would have won or tied by now, with the `most` they can have."""
    players = 0
    for player in range(4):
        rivals = 0
        for other in range(4):
            rivals = max(rivals, totals[other] * (other != player))
        if most[player] >= max(target, rivals):
            players |= 1 << player
    return players


@kernel
def _score(
    target: int,
    points: Array,
    is_last: Array,
    has_id: Array,
    work: Array,
    running: Array,
    winners: Array,
) -> None:
    """A missed deal could have given anyone all its points. So a match may really have ended
    sooner, and the next may really have begun with the deals since, which `carried` adds up."""
    totals, most, carried = work[0], work[1], work[2]
    could_win = 0
    for deal in range(len(points)):
        is_unsure = False
        for player in range(4):
            gain = points[deal, player] if points[deal, 0] >= 0 else _PACK_POINTS
            totals[player] += max(points[deal, player], 0)
            most[player] += gain
            carried[player] += gain if could_win else 0
            running[deal, player] = totals[player]
            is_unsure |= most[player] > totals[player]
        may_end = is_last[deal] or not has_id[deal]
        if is_unsure and may_end:
            could_win |= _could_win(target, totals, most)
        winner = winner_of(target, totals) if may_end else NOBODY
        is_in_doubt = winner != NOBODY and (could_win & ~(1 << winner)) != 0
        winners[deal] = IN_DOUBT if is_in_doubt else winner
        if winner != NOBODY or is_last[deal]:
            could_win = 0
            for player in range(4):
                most[player] = 0 if is_last[deal] else carried[player]
                totals[player] = carried[player] = 0


class Scores(NamedTuple):
    """By deal."""

    running: Array  # (n, 4): the totals of its match after it
    winners: Array  # who wins a match by it: 0 to 3, NOBODY or IN_DOUBT


def scores_of(target: int, points: Array, is_last: Array, has_id: Array) -> Scores:
    """Deals go sitting by sitting, and a missed one's points are -1.

    A match that has an id lasts for its whole sitting.
    """
    scores = Scores(np.empty(points.shape, np.int64), np.empty(len(points), np.int8))
    _score(target, points, is_last, has_id, np.zeros((3, 4), np.int64), *scores)
    return scores
