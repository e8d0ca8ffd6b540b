"""Every player's account, kept up as chunks come in order. It is plain data, for a checkpoint."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hazari._batch.club.matches import MOST_RUNNING, Matches
from hazari._batch.club.scores import MOST_MISTAKES, NOBODY, Scores, Sums
from hazari._batch.mistakes import Stored, costliest
from hazari._batch.names import LONGEST_NAME, name_key
from hazari._game.options import Options
from hazari._game.wording import counted
from hazari._kernels.data import Array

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
        self._numbers = {name_key(each.name): number for number, each in enumerate(self.accounts)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Ledger":
        accounts = [Account(**each) for each in stored["accounts"]]
        parts: dict[str, Any] = {
            "accounts": accounts,
            "matches": Matches.from_dict(stored["matches"]),
        }
        return cls(**stored | parts)

    def add(self, scores: Scores, options: Options) -> None:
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

    def _play(self, players: Array, scores: Scores, options: Options) -> None:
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
        if aside := sum(each.sums[0][0] for each in self.accounts if each.sums[1][0]):
            yield f"left {counted(aside, 'hand')} outside refereed deals out of the players' totals"
        yield from (f"{each}, to keep memory bounded" for each in self._left_out())

    def _left_out(self) -> Iterator[str]:
        if self.left_out:
            hands = counted(self.left_out, "hand")
            yield f"summed up the first {MOST_PLAYERS:,} players, and left out {hands} of others"
        if self.any_cut:
            yield f"told players apart by the first {LONGEST_NAME} characters of their names"
        if self.matches.count > len(self.matches.listed):
            yield f"listed the first {len(self.matches.listed)} of {self.matches.count:,} matches"
        if any(len(each.running) < each.deals for each in self.matches.listed):
            yield f"kept the running score for {MOST_RUNNING:,} deals only"
