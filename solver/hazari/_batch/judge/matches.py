"""A log's matches: its deals in the order of play, and who won. Players are numbers."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from hazari._batch.judge.journal import Heading
from hazari._batch.judge.stand_ins import regulars_of
from hazari._game.wording import counted
from hazari._kernels.data import Array, how_many
from hazari._kernels.play.sittings import IN_DOUBT, NOBODY, scores_of, sittings_of
from hazari._kernels.text.hashing import BLANK, keys_of_rows

_SPAN = 512  # A player times this, plus points, sorts the two as one number.
MOST_LISTED = 100  # matches
MOST_RUNNING = 5000  # deals, over all of those


class Played(NamedTuple):
    heading: Heading
    deals: Array  # of DEAL
    players: Array  # (n, 4), as numbers of the whole run


class Match(NamedTuple):
    players: list[int]  # in the order that they first appear, so the same in each of their matches
    origin: str
    line: int
    deals: int
    missed: int  # deals with a bad row, or without four different names
    totals: list[int]
    running: list[list[int]]  # the totals after each deal
    winner: int  # a player, NOBODY or IN_DOUBT


class _Log(NamedTuple):
    """By deal."""

    players: Array  # (n, 4) in rising order, with NOBODY for a blank or repeated name
    points: Array  # (n, 4), or -1 if the deal is missed
    tables: Array
    lines: Array
    numbers: Array
    moments: Array
    matches: Array  # keys
    series: Array

    @classmethod
    def joined(cls, parts: list["_Log"]) -> "_Log":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, deals: Array) -> "_Log":
        return _Log(*(each[deals] for each in self))


class Matches:
    def __init__(self, played: Iterable[Played], player_count: int, target: int) -> None:
        self.count, self.listed = 0, list[Match]()  # The first are listed.
        self.won = np.zeros(player_count, np.int64)
        self._origins: dict[int, str] = {}  # by table
        self._blank_names = self._names_twice = self._by_logged_points = 0  # deals
        self._stand_in_lines = np.zeros(0, int)
        tables = [
            _in_order_of_play(self._table_of(heading, parts), heading.is_scattered)
            for heading, parts in groupby(
                played,
                lambda part: part.heading._replace(has_arrangements=False, has_long_names=False),
            )
        ]
        if sum(len(table.lines) for table in tables):
            # The files or sheets may be pages of one log, in any order.
            whole = _in_order_of_play(_Log.joined(tables)) if len(tables) > 1 else tables.pop()
            self._score(self._with_stand_ins_replaced(whole), target)

    def _table_of(self, heading: Heading, parts: Iterable[Played]) -> _Log:
        log = _Log.joined([*map(self._log_of, parts)])
        if len(log.lines) and not (heading.is_scattered or _are_counts(log.numbers)):
            log.numbers.fill(NOBODY)
        return log

    def _log_of(self, played: Played) -> _Log:
        heading, deals, players = played
        self._origins[heading.table], about = heading.origin, deals["about"]
        pairs = np.sort(players * np.int64(_SPAN) + deals["points"] + 1, axis=1)
        players, points = (pairs // _SPAN).astype(np.int32), (pairs % _SPAN - 1).astype(np.int16)
        is_blank = players[:, 0] == NOBODY
        is_twice = (players[:, 1:] == players[:, :-1]) & (players[:, 1:] != NOBODY)
        players[:, 1:][is_twice] = NOBODY
        points[is_blank | is_twice.any(axis=1)] = -1
        self._blank_names += how_many(is_blank & deals["is_refereed"])
        self._names_twice += how_many(is_twice.any(axis=1) & ~is_blank)
        self._by_logged_points += how_many((points[:, 0] >= 0) & ~deals["is_refereed"])
        tables = np.full(len(deals), heading.table, np.int32)
        facts = (about[name].copy() for name in ("number", "moment", "match", "series"))
        return _Log(players, points, tables, deals["line"].copy(), *facts)

    def _with_stand_ins_replaced(self, log: _Log) -> _Log:
        """A mistyped name, or a bot that takes over, plays on for the player whose place it has."""
        regulars = regulars_of(log.players, log.matches, log.numbers, log.moments)
        deals = np.unique(np.nonzero(regulars != log.players)[0])
        order = np.argsort(regulars[deals])
        for values, new in ((log.players, regulars), (log.points, log.points)):
            values[deals] = np.take_along_axis(new[deals], order, axis=1)
        self._stand_in_lines = log.lines[deals]
        return log

    def _score(self, log: _Log, target: int) -> None:
        has_id, matches = log.matches != BLANK, np.full(len(log.lines), NOBODY)
        if has_id.any():
            matches[has_id] = _numbered_matches(log.matches[has_id], log.players[has_id])
        sittings = sittings_of(log.players, matches, log.numbers, log.moments)
        order = np.argsort(sittings, kind="stable")
        is_last = np.diff(sittings[order], append=NOBODY) != 0
        running, winners = scores_of(target, log.points[order], is_last, has_id[order])
        lasts = np.flatnonzero(is_last | (winners != NOBODY))
        firsts = np.append(0, lasts[:-1] + 1)
        # A deal with all four names says who plays in its match. A match without one is none.
        is_named = (log.players != NOBODY).all(axis=1)[order]
        named = np.maximum.reduceat(np.where(is_named, order, -1), firsts)
        firsts, lasts, named = (each[named >= 0] for each in (firsts, lasts, named))
        is_won = winners[lasts] >= 0
        np.add.at(self.won, log.players[named[is_won], winners[lasts[is_won]]], 1)
        self.count, room = len(firsts), MOST_RUNNING
        for match in np.argsort(order[firsts])[:MOST_LISTED].tolist():
            span = slice(firsts[match], lasts[match] + 1)
            players, winner = log.players[named[match]].tolist(), int(winners[lasts[match]])
            whole = self._match_of(log.at(order[span]), running[span], players, winner)
            self.listed.append(whole._replace(running=whole.running[:room]))
            room -= len(self.listed[-1].running)

    def _match_of(self, deals: _Log, running: Array, players: list[int], winner: int) -> Match:
        """`winner` is a place among the players, NOBODY or IN_DOUBT."""
        is_scored = deals.points[:, 0] >= 0
        return Match(
            players=players,
            origin=self._origins[deals.tables[0]],
            line=int(deals.lines[0]),
            deals=how_many(is_scored),
            missed=how_many(~is_scored),
            totals=running[-1].tolist(),
            running=running[is_scored][:MOST_RUNNING].tolist(),
            winner=winner if winner in (NOBODY, IN_DOUBT) else players[winner],
        )

    def notes(self) -> Iterator[str]:
        if self._blank_names:
            yield f"counted {counted(self._blank_names, 'deal')} with a blank name as missed"
        if self._names_twice:
            yield f"counted {counted(self._names_twice, 'deal')} with one name twice as missed"
        if len(lines := self._stand_in_lines):
            yield (
                f"took a name in {counted(len(lines), 'deal')}, from line {lines[0]}, for a slip "
                "or a stand-in: in the match, it scores for the player whose place it has"
            )
        if self._by_logged_points:
            deals = counted(self._by_logged_points, "deal")
            yield f"scored {deals} that could not be refereed by the logged points, in matches only"
        if self.count > len(self.listed):
            yield f"listed the first {len(self.listed)} of {self.count:,} matches"
        if any(len(match.running) < match.deals for match in self.listed):
            yield f"kept the running score for {MOST_RUNNING:,} deals only"


def _numbered_matches(ids: Array, players: Array) -> Array:
    """Each table may have its own match 1, so the players tell matches apart too.

    A deal that lacks a name goes with another of its id that has its last player.
    """
    fours, lasts = keys_of_rows(ids, *players.T), keys_of_rows(ids, players.max(axis=1))
    is_named = (players != NOBODY).all(axis=1)
    if is_named.any() and not is_named.all():
        keys = keys_of_rows(ids[is_named].repeat(4), players[is_named].ravel())
        distinct, firsts = np.unique(keys, return_index=True)
        places = np.minimum(np.searchsorted(distinct, lasts), len(distinct) - 1)
        fours = np.where(
            ~is_named & (distinct[places] == lasts), fours[is_named][firsts[places] // 4], fours
        )
    return np.asarray(np.unique(fours, return_inverse=True)[1])


def _in_order_of_play(log: _Log, is_scattered: bool = False) -> _Log:
    """Sort deals by their times and numbers, as far as those can be trusted."""
    if not len(log.lines):
        return log
    numbers, count = log.numbers, len(log.lines)
    times = [log.moments] if log.moments.min() >= 0 else []
    if numbers.min() >= 0 and (np.diff(numbers) < 0).any():
        series = keys_of_rows(log.matches, log.series) if is_scattered else log.matches
        # Numbers that come twice in a series have started again, so the file's order stands.
        if is_scattered or len(np.unique(keys_of_rows(series, log.moments, numbers))) == count:
            _, firsts, kinds = np.unique(series, return_index=True, return_inverse=True)
            by_series = [] if len(np.unique(numbers)) == count else [firsts[kinds]]
            return log.at(np.lexsort([numbers, *by_series, *times]))
    if times and (np.diff(log.moments) < 0).any():
        return log.at(np.lexsort(times))
    return log


def _are_counts(numbers: Array) -> bool:
    """Random ids are far apart, and say nothing of the order or of a new evening."""
    steps = np.diff(numbers)
    are_close = numbers.min() >= 0 and np.ptp(numbers) < 4 * len(numbers) + 100
    return bool(are_close or (steps > 0).all() or (len(numbers) > 4 and (steps < 0).all()))
