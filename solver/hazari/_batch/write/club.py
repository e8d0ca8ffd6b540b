"""Named players' accounts and matches.

Workers add up each chunk's scores, and the ledger takes them in order. It is plain data, which a
checkpoint stores.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.names import LONGEST_NAME, name_key
from hazari._batch.solve import Analysis
from hazari._batch.write.mistakes import Stored, costliest, packed_mistake
from hazari._game.house_rules import HouseRules
from hazari._game.options import Options
from hazari._game.wording import counted
from hazari._kernels.data import Array
from hazari._kernels.play.matches import is_decided

# What a chunk's named hands scored.

MOST_MISTAKES = 5  # a player
NOBODY = -1


class Sums(NamedTuple):
    """Over some hands. From `expected` on, they are in the objective's `total_steps`."""

    hands: int
    graded: int
    tricks: int
    points: int
    expected: int  # of the arrangements played
    loss: int
    loss_margin: int
    luck_margin: int


@dataclass(frozen=True)
class ClubScores:
    """A player is a place in `names`, or NOBODY."""

    names: list[str]  # in the order that they come
    any_cut: bool  # Was a name too long to keep whole?
    sums: Array  # by (player, whether refereed, field of Sums)
    unnamed: int  # good hands
    mistakes: list[tuple[int, Stored]]  # each player's costliest, in the order of the deals
    # By deal, where all four seats are named:
    players: Array  # (deal, seat)
    points: Array  # (deal, seat), all 0 unless it was refereed
    lines: Array
    origin: str


def scores_of(analysis: Analysis, options: Options, origin: str) -> ClubScores | None:
    hands = analysis.hands
    if hands.players is None:
        return None
    names, players = _numbered(hands.players, hands.input_order)
    counts = analysis.is_good & (players != NOBODY)
    sums = np.zeros((len(names), 2, len(Sums._fields)), np.int64)
    where = players[counts], analysis.is_refereed[counts].astype(np.intp)
    np.add.at(sums, where, _figures(analysis, options)[counts])
    deals = np.flatnonzero(hands.seats > 0).reshape(-1, 4)
    deals = deals[(players[deals] != NOBODY).all(axis=1)]
    worst = _costliest_rows(players, analysis.loss, min(options.top, MOST_MISTAKES))
    return ClubScores(
        names=names,
        any_cut=(pc.max(pc.utf8_length(hands.players)).as_py() or 0) > LONGEST_NAME,
        sums=sums,
        unnamed=int(analysis.is_good.sum() - counts.sum()),
        mistakes=[(int(players[row]), _mistake(analysis, row, origin)) for row in worst],
        players=players[deals],
        points=analysis.points[deals],
        lines=hands.lines[deals].min(axis=1),
        origin=origin,
    )


def _numbered(players: pa.Array, input_order: Array | None) -> tuple[list[str], Array]:
    short = pc.utf8_slice_codeunits(players, 0, LONGEST_NAME)
    names = (short if input_order is None else short.take(input_order)).drop_null().unique()
    return names.to_pylist(), pc.index_in(short, names).fill_null(NOBODY).to_numpy()


def _figures(analysis: Analysis, options: Options) -> Array:
    """What each row adds to its player's sums, with a column for each field of `Sums`."""
    objective, played = options.objective, analysis.played
    amounts = [played.of(objective), analysis.loss, *np.zeros((2, len(analysis.loss)))]
    if played.loss_margin is not None:
        both = (played, analysis.best)
        margins = (
            objective.payoff(verdicts.tricks_margin, verdicts.points_margin) for verdicts in both
        )
        amounts[2:] = np.where(analysis.is_graded, played.loss_margin, 0), np.maximum(*margins)
    steps = (np.rint(amount * objective.total_steps) for amount in amounts)
    counts = (analysis.is_good, analysis.is_graded, analysis.tricks, analysis.points)
    return np.column_stack([*counts, *steps]).astype(np.int64)


def _costliest_rows(players: Array, loss: Array, top: int) -> Array:
    rows = np.flatnonzero((loss > 0) & (players != NOBODY))
    rows = rows[np.lexsort((-loss[rows], players[rows]))]
    places = np.arange(len(rows)) - np.searchsorted(players[rows], players[rows])
    return np.sort(rows[places < top])


def _mistake(analysis: Analysis, row: int, origin: str) -> Stored:
    mistake = packed_mistake(analysis, row, origin)
    return mistake | {"id": mistake["id"] and mistake["id"][:LONGEST_NAME]}


# The running score of four who play on, and who won. Players are numbers here.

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
        self._match_of = {player: match for match in self.going_on for player in match.players}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Matches":
        listed, going_on = (
            [Match(**saved) for saved in stored[key]] for key in ("listed", "going_on")
        )
        going_on = [match if match.place is None else listed[match.place] for match in going_on]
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
            old + points[player] for player, old in zip(match.players, match.totals, strict=True)
        ]
        if match.place is not None and self.running_kept < MOST_RUNNING:
            match.running.append(match.totals)
            self.running_kept += 1
        highest = max(match.totals)  # Most deals are settled without numpy, which is slow for one.
        if highest >= rules.target and is_decided(rules.target, np.array(match.totals)):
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
        if place is not None:
            self.listed.append(match)
        self.going_on.append(match)
        self._match_of |= dict.fromkeys(players, match)
        return match

    def _end(self, match: Match) -> None:
        self.going_on = [other for other in self.going_on if other is not match]
        for player in match.players:
            del self._match_of[player]


# Every player's account.

MOST_PLAYERS = 1000


@dataclass
class Account:
    name: str  # as it was first spelt
    # The Sums of the hands that were not refereed, and of those that were.
    sums: list[list[int]] = field(default_factory=lambda: [[0] * len(Sums._fields)] * 2)
    mistakes: list[Stored] = field(default_factory=list)  # packed
    matches_won: int = 0


@dataclass
class Ledger:
    accounts: list[Account] = field(default_factory=list)
    matches: Matches = field(default_factory=Matches)
    unnamed: int = 0  # hands
    left_out: int = 0  # hands of players who came after the last account was opened
    name_twice: int = 0  # deals
    any_cut: bool = False

    def __post_init__(self) -> None:
        self._numbers = {
            name_key(account.name): number for number, account in enumerate(self.accounts)
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Ledger":
        accounts = [Account(**saved) for saved in stored["accounts"]]
        parts: dict[str, Any] = {
            "accounts": accounts,
            "matches": Matches.from_dict(stored["matches"]),
        }
        return cls(**stored | parts)

    def add(self, scores: ClubScores, options: Options) -> None:
        numbers = np.array([*map(self._number_of, scores.names)], np.int64)
        self.unnamed += scores.unnamed
        self.left_out += int(scores.sums[numbers == NOBODY, :, 0].sum())
        self.any_cut |= scores.any_cut
        for player in np.flatnonzero(numbers != NOBODY):
            account = self.accounts[numbers[player]]
            account.sums = (scores.sums[player] + account.sums).tolist()
        top = min(options.top, MOST_MISTAKES)
        for culprit, mistake in scores.mistakes:
            if numbers[culprit] != NOBODY:
                account = self.accounts[numbers[culprit]]
                account.mistakes = costliest([*account.mistakes, mistake], top)
        self._play(numbers[scores.players], scores, options)

    def _number_of(self, name: str) -> int:
        key = name_key(name)
        if key not in self._numbers and len(self.accounts) < MOST_PLAYERS:
            self._numbers[key] = len(self.accounts)
            self.accounts.append(Account(name))
        return self._numbers.get(key, NOBODY)

    def _play(self, players: Array, scores: ClubScores, options: Options) -> None:
        source = scores.origin.removesuffix(": ")
        deals = zip(players.tolist(), scores.points.tolist(), scores.lines.tolist(), strict=True)
        for four, points, line in deals:
            if NOBODY in four:
                self.matches.leave(four)
            elif len(taken := dict(zip(four, points, strict=True))) < 4:
                self.name_twice += 1
            elif (winner := self.matches.add(taken, source, line, options.rules)) is not None:
                self.accounts[winner].matches_won += 1

    def notes(self) -> Iterator[str]:
        if self.unnamed:
            yield f"counted {counted(self.unnamed, 'hand')} without a name for no player or match"
        if self.name_twice:
            yield f"counted {counted(self.name_twice, 'deal')} with one name twice for no match"
        if aside := sum(account.sums[0][0] for account in self.accounts if account.sums[1][0]):
            yield f"left {counted(aside, 'hand')} outside refereed deals out of the players' totals"
        yield from (f"{what}, to keep memory bounded" for what in self._left_out())

    def _left_out(self) -> Iterator[str]:
        if self.left_out:
            hands = counted(self.left_out, "hand")
            yield f"summed up the first {MOST_PLAYERS:,} players, and left out {hands} of others"
        if self.any_cut:
            yield f"told players apart by the first {LONGEST_NAME} characters of their names"
        if self.matches.count > len(self.matches.listed):
            yield f"listed the first {len(self.matches.listed)} of {self.matches.count:,} matches"
        if any(len(match.running) < match.deals for match in self.matches.listed):
            yield f"kept the running score for {MOST_RUNNING:,} deals only"
