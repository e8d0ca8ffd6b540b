"""The running score of four who play on, and who won. Players are numbers here."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hazari._answers.matches import is_decided
from hazari._game.house_rules import HouseRules

MOST_LISTED = 100  # matches
MOST_RUNNING = 5000  # deals, over all of those


@dataclass
class Match:
    players: list[int]  # in the order that they first appear, so the same in each of their matches
    source: str | None
    line: int
    place: int | None  # among those listed
    deals: int = 0
    missed: int = 0  # deals with a bad row
    totals: list[int] = field(default_factory=lambda: [0] * 4)
    running: list[list[int]] = field(default_factory=list)  # the totals after each deal
    winner: int | None = None


@dataclass
class Matches:
    """A match is given up when one of its players sits down with others."""

    count: int = 0
    listed: list[Match] = field(default_factory=list)  # the first
    going_on: list[Match] = field(default_factory=list)  # listed or not
    running_kept: int = 0

    def __post_init__(self) -> None:
        self._match_of = {player: each for each in self.going_on for player in each.players}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Matches":
        listed, going_on = (
            [Match(**each) for each in stored[key]] for key in ("listed", "going_on")
        )
        going_on = [each if each.place is None else listed[each.place] for each in going_on]
        return cls(stored["count"], listed, going_on, stored["running_kept"])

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
            old + points[each] for each, old in zip(match.players, match.totals, strict=True)
        ]
        if match.place is not None and self.running_kept < MOST_RUNNING:
            match.running.append(match.totals)
            self.running_kept += 1
        highest = max(match.totals)  # Most deals are settled without numpy, which is slow for one.
        if highest >= rules.target and is_decided(rules, np.array(match.totals)):
            match.winner = match.players[match.totals.index(highest)]
            self._end(match)
        return match.winner

    def leave(self, players: list[int]) -> None:
        for player in players:
            if player in self._match_of:
                self._end(self._match_of[player])

    def _start(self, players: list[int], source: str, line: int) -> Match:
        self.leave(players)
        place = self.count if self.count < MOST_LISTED else None
        match = Match(players, source or None, line, place)
        self.count += 1
        self.listed += [match] * (place is not None)
        self.going_on.append(match)
        self._match_of |= dict.fromkeys(players, match)
        return match

    def _end(self, match: Match) -> None:
        self.going_on = [each for each in self.going_on if each is not match]
        for player in match.players:
            del self._match_of[player]
