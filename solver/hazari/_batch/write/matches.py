"""The running score of four who play on, and who won. Players are numbers here."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from hazari._game.house_rules import HouseRules
from hazari._kernels.play.matches import is_decided

MOST_LISTED = 100  # matches
MOST_RUNNING = 5000  # deals, over all of those


@dataclass(slots=True)
class Match:
    players: list[int]  # in the order that they first appear, so the same in each of their matches
    source: str | None
    line: int
    place: int | None  # among those listed
    deals: int = 0
    missed: int = 0  # deals with a bad row, or without four different names
    totals: list[int] = field(default_factory=lambda: [0] * 4)
    running: list[list[int]] = field(default_factory=list)  # the totals after each deal
    winner: int | None = None


class _Missed(NamedTuple):
    """Deals that lack a name, before any match of those who are named."""

    players: frozenset[int]
    deals: int
    source: str
    line: int


class Matches:
    """A match is given up when one of its players sits down with others."""

    def __init__(self) -> None:
        self.count = self._running_kept = 0
        self.listed: list[Match] = []  # the first
        self._match_of: dict[int, Match] = {}  # by player, while it is going on
        self._missed: dict[int, _Missed] = {}  # by the first of its players

    def take_up(self, stored: dict[str, Any]) -> None:
        """Go on from the matches of a version 2 checkpoint."""
        self.count, self._running_kept = stored["count"], stored["running_kept"]
        self.listed = [Match(**saved) for saved in deepcopy(stored["listed"])]
        for saved in deepcopy(stored["going_on"]):
            match = Match(**saved) if saved["place"] is None else self.listed[saved["place"]]
            self._match_of |= dict.fromkeys(match.players, match)

    def add(self, points: dict[int, int], source: str, line: int, rules: HouseRules) -> int | None:
        """One deal, as each of four players' points. Returns who wins a match by it."""
        match = self._match_of.get(next(iter(points)))
        if match is None or points.keys() != set(match.players):
            match = self._start(sorted(points), source, line)
        if not any(points.values()):
            match.missed += 1
            return None
        match.deals += 1
        match.totals = [
            old + points[player] for player, old in zip(match.players, match.totals, strict=True)
        ]
        if match.place is not None and self._running_kept < MOST_RUNNING:
            match.running.append(match.totals)
            self._running_kept += 1
        highest = max(match.totals)  # Most deals are settled without numpy, which is slow for one.
        if highest >= rules.target and is_decided(rules.target, np.array(match.totals)):
            match.winner = match.players[match.totals.index(highest)]
            self._end(match)
        return match.winner

    def miss(self, players: frozenset[int], source: str, line: int) -> None:
        """A deal with fewer than four names is missed by the match that they are in, or start."""
        first = min(players)
        match, before = self._match_of.get(first), self._missed.get(first)
        if match and players.issubset(match.players):
            match.missed += 1
        elif before and before.players == players:
            self._missed[first] = before._replace(deals=before.deals + 1)
        else:
            self._missed[first] = _Missed(players, 1, source, line)

    def leave(self, players: list[int]) -> None:
        for player in players:
            if player in self._match_of:
                self._end(self._match_of[player])

    def _start(self, players: list[int], source: str, line: int) -> Match:
        self.leave(players)
        match = Match(
            players, source or None, line, self.count if self.count < MOST_LISTED else None
        )
        for player in players:
            if (missed := self._missed.pop(player, None)) and missed.players.issubset(players):
                match.source, match.line = missed.source or None, missed.line
                match.missed += missed.deals
        self.count += 1
        if match.place is not None:
            self.listed.append(match)
        self._match_of |= dict.fromkeys(players, match)
        return match

    def _end(self, match: Match) -> None:
        for player in match.players:
            del self._match_of[player]
