"""Finding the names that take a player's place in a match that goes on. Players are numbers."""

from itertools import combinations

import numpy as np

from hazari._kernels.data import Array
from hazari._kernels.play.sittings import LONGEST_PAUSE, NOBODY
from hazari._kernels.text.hashing import BLANK, keys_of_rows


def regulars_of(players: Array, matches: Array, numbers: Array, moments: Array) -> Array:
    """Each deal's players, with whoever began its match in the place of any stand-in."""
    regulars = players.copy()
    deals = np.flatnonzero(matches != BLANK)
    if len(deals := deals[players[deals, 0] != NOBODY]):
        regulars[deals] = _by_ids(players[deals], matches[deals], numbers[deals], moments[deals])
    _replace_lone_names(regulars)
    return regulars


def _by_ids(players: Array, matches: Array, numbers: Array, moments: Array) -> Array:
    """A match goes on if its id stays, with three of its players, later in the same evening."""
    _, firsts, line_ups = np.unique(keys_of_rows(matches, *players.T), True, True)
    regulars, order = players[firsts], np.argsort(firsts)
    _, ids, counts = np.unique(matches[firsts], return_inverse=True, return_counts=True)
    earlier: dict[tuple[int, ...], int] = {}  # line-ups, by their id and any three of their players
    for line_up in order[counts[ids[order]] > 1].tolist():
        first = firsts[line_up]
        for three in combinations(four := players[first].tolist(), 3):
            before = earlier.get((ids[line_up], *three), line_up)
            earlier[ids[line_up], *three], start = line_up, firsts[before]
            starts_again = 0 <= numbers[first] <= numbers[start]
            if before != line_up and not starts_again and _is_one_evening(moments[[start, first]]):
                stands_for = dict(zip(players[start].tolist(), regulars[before], strict=True))
                (left,) = stands_for.keys() - three
                regulars[line_up] = [stands_for.get(each, stands_for[left]) for each in four]
    return np.asarray(regulars[line_ups])


def _is_one_evening(moments: Array) -> bool:
    return bool(moments.min() < 0 or np.ptp(moments) <= LONGEST_PAUSE)


def _replace_lone_names(players: Array) -> None:
    """Without an id, only a name that comes once, between two deals of the same four, is sure."""
    is_once = np.append(np.bincount(players.ravel() + 1)[1:] == 1, False)[players]
    deals, places = np.nonzero(is_once)
    if not len(deals):
        return
    # A neighbour at the table leads to the deals before and after, though tables are interleaved.
    by_player = np.argsort(players, axis=None, kind="stable")
    neighbours = np.argsort(by_player)[4 * deals + (places + 1) % 4]
    before, after = (by_player.take(neighbours + step, mode="wrap") // 4 for step in (-1, 1))
    has_left = (players[before, :, None] != players[deals, None, :]).all(axis=2)
    is_lone = (players[before] == players[after]).all(axis=1) & (has_left.sum(axis=1) == 1)
    is_lone &= (before < deals) & (deals < after)
    players[deals[is_lone], places[is_lone]] = players[before[is_lone]][has_left[is_lone]]
