"""Every named player's account.

Sums and matches are kept in memory. Each chunk's scores also go to a journal on disk, from which
a resumed run makes them again, and in which the listed players' mistakes are found at the end.
"""

import zlib
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import numpy as np

from hazari._batch.names import LONGEST_NAME, name_key
from hazari._batch.write import matches
from hazari._batch.write.club import MOST_MISTAKES, NOBODY, ClubScores, Sums
from hazari._batch.write.formats import framed, stored_chunks, unframed
from hazari._batch.write.mistakes import Stored, costliest, packed
from hazari._game.options import Options
from hazari._game.wording import counted
from hazari._kernels.data import Array

MOST_PLAYERS = 2_000_000  # who are counted
MOST_LISTED = 1000  # of those
_LEFT_OUT = -2  # the number of a player who came after the last account was opened


class Journal:
    """A file that is only added to, with the length and checksum of what counts in it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.size, self.checksum = stream, 0, 0

    def write(self, data: bytes) -> None:
        self.stream.write(data)
        self.stream.flush()
        self.size, self.checksum = self.size + len(data), zlib.crc32(data, self.checksum)

    def cut_to(self, size: int, checksum: int) -> bool:
        """Drop what a killed run wrote after that. False if the rest is not as it was written."""
        self.stream.seek(0)
        found, left = 0, size
        while left and (block := self.stream.read(min(left, 1 << 20))):
            found, left = zlib.crc32(block, found), left - len(block)
        if left or found != checksum:
            return False
        self.stream.truncate(size)
        self.size, self.checksum = size, checksum
        return True


class Account(NamedTuple):
    name: str  # as it was first spelt
    alone: Sums  # of the hands that were not refereed
    refereed: Sums
    matches_won: int
    mistakes: list[Stored]  # packed


class Ledger:
    """A player is a place in `names`. `earlier` is the ledger of a version 2 checkpoint."""

    def __init__(self, options: Options, journal: Journal, earlier: Stored | None = None) -> None:
        self.names: list[str] = []
        self.matches = matches.Matches()
        self._options, self._journal, self._most = options, journal, MOST_PLAYERS
        self._numbers: dict[str, int] = {}  # by `name_key`
        self._sums = np.zeros((0, 2, len(Sums._fields)), np.int64)  # as in ClubScores
        self._matches_won: list[int] = []
        self._earlier_mistakes: list[list[Stored]] = []
        self._unnamed = self._left_out = 0  # hands
        self._name_twice = self._lacking_a_name = 0  # deals
        self._any_cut = self._any_mistake = False
        if earlier:
            self._take_up(earlier)
        for scores in self._in_journal():
            self._count(scores)

    def add(self, scores: ClubScores) -> None:
        self._journal.write(framed(scores.to_bytes()))
        self._count(scores)

    def _take_up(self, stored: dict[str, Any]) -> None:
        accounts = stored["accounts"]
        self._open_accounts([account["name"] for account in accounts])
        for number, account in enumerate(accounts):
            self._sums[number], self._matches_won[number] = account["sums"], account["matches_won"]
        self._earlier_mistakes = [account["mistakes"] for account in accounts]
        self.matches.take_up(stored["matches"])
        self._unnamed, self._left_out = stored["unnamed"], stored["left_out"]
        self._name_twice, self._any_cut = stored["name_twice"], stored["any_cut"]
        if self._left_out:  # An account that was opened now would lack its earlier hands.
            self._most = len(accounts)

    def _in_journal(self) -> Iterator[ClubScores]:
        self._journal.stream.seek(0)
        for record in stored_chunks(self._journal.stream):
            yield ClubScores.from_bytes(bytes(unframed(record)))

    def _count(self, scores: ClubScores) -> None:
        numbers = self._open_accounts(scores.names)
        is_counted = numbers != _LEFT_OUT
        np.add.at(self._sums, numbers[is_counted], scores.sums[is_counted])
        self._unnamed += scores.unnamed
        self._left_out += int(scores.sums[~is_counted, :, 0].sum())
        self._any_cut |= scores.any_cut
        self._any_mistake |= len(scores.mistakes) > 0
        # NOBODY is -1, so it picks the last item.
        self._play(np.append(numbers, NOBODY)[scores.players], scores)

    def _open_accounts(self, names: list[str]) -> Array:
        """The number of each name, which gets an account if it is new and there is room."""
        numbers = []
        for name in names:
            key = name_key(name)
            if key not in self._numbers and len(self.names) < self._most:
                self._numbers[name if key == name else key] = len(self.names)  # One text will do.
                self.names.append(name)
                self._matches_won.append(0)
            numbers.append(self._numbers.get(key, _LEFT_OUT))
        if len(self.names) > len(self._sums):
            self._sums.resize((len(self.names) * 5 // 4, *self._sums.shape[1:]), refcheck=False)
        return np.array(numbers, np.int64)

    def _play(self, players: Array, scores: ClubScores) -> None:
        source, rules = scores.origin.removesuffix(": "), self._options.rules
        deals = zip(players.tolist(), scores.points.tolist(), scores.lines.tolist(), strict=True)
        for four, points, line in deals:
            taken = dict(zip(four, points, strict=True))
            if _LEFT_OUT in taken:
                self.matches.leave(four)
            elif NOBODY in taken or len(taken) < 4:
                if NOBODY in taken:
                    self._lacking_a_name += 1
                else:
                    self._name_twice += 1
                self.matches.miss(frozenset(taken) - {NOBODY}, source, line)
            elif (winner := self.matches.add(taken, source, line, rules)) is not None:
                self._matches_won[winner] += 1

    def busiest(self) -> list[Account]:
        """The accounts with the most hands, in the order that their players first appear."""
        hands = self._sums[: len(self.names), :, 0].sum(axis=1)
        numbers = np.sort(np.argsort(-hands, kind="stable")[:MOST_LISTED]).tolist()
        mistakes = self._mistakes_of(numbers)
        return [
            Account(
                self.names[number],
                Sums(*self._sums[number, 0].tolist()),
                Sums(*self._sums[number, 1].tolist()),
                self._matches_won[number],
                mistakes[number],
            )
            for number in numbers
        ]

    def _mistakes_of(self, numbers: list[int]) -> dict[int, list[Stored]]:
        earlier, top = (
            dict(enumerate(self._earlier_mistakes)),
            min(self._options.top, MOST_MISTAKES),
        )
        found = {number: earlier.get(number, []) for number in numbers}
        by_key = {name_key(self.names[number]): number for number in numbers}
        for scores in self._in_journal() if self._any_mistake else ():
            losses = scores.mistakes["loss"].tolist()
            for place, culprit in enumerate(scores.culprits.tolist()):
                if (number := by_key.get(name_key(scores.names[culprit]))) is None:
                    continue
                if len(found[number]) < top or losses[place] > found[number][-1]["loss"]:
                    mistake = packed(
                        scores.mistakes[place], scores.mistake_ids[place], scores.origin
                    )
                    found[number] = costliest([*found[number], mistake], top)
        return found

    def notes(self) -> Iterator[str]:
        if self._unnamed:
            yield f"counted {counted(self._unnamed, 'hand')} without a name for no player or match"
        if self._lacking_a_name:
            yield f"counted {counted(self._lacking_a_name, 'deal')} with a blank name as missed"
        if self._name_twice:
            yield f"counted {counted(self._name_twice, 'deal')} with one name twice as missed"
        alone, refereed = self._sums[:, :, 0].T
        if aside := int(alone[refereed > 0].sum()):
            yield f"left {counted(aside, 'hand')} outside refereed deals out of the players' totals"
        if len(self.names) > MOST_LISTED:
            yield f"listed the {MOST_LISTED:,} players with the most hands, of {len(self.names):,}"
        yield from (f"{what}, to keep memory bounded" for what in self._what_is_left_out())

    def _what_is_left_out(self) -> Iterator[str]:
        listed = self.matches.listed
        if self._left_out:
            hands = counted(self._left_out, "hand")
            yield f"summed up the first {self._most:,} players, and left out {hands} of others"
        if self._any_cut:
            yield f"told players apart by the first {LONGEST_NAME} characters of their names"
        if self.matches.count > len(listed):
            yield f"listed the first {len(listed)} of {self.matches.count:,} matches"
        if any(len(match.running) < match.deals for match in listed):
            yield f"kept the running score for {matches.MOST_RUNNING:,} deals only"
