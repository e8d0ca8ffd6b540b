"""Every named player's account, and the matches, drawn from the journal."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.words import LONGEST_NAME
from hazari._batch.judge import matches
from hazari._batch.judge.fairness import favoured_among
from hazari._batch.judge.journal import MOST_MISTAKES, Journal, Record, Sums
from hazari._batch.judge.mistakes import Stored, costliest, packed
from hazari._batch.read.deals import occurrences
from hazari._game.options import Options
from hazari._game.wording import counted
from hazari._kernels.data import Array, how_many
from hazari._kernels.play.dealt import add_to_accounts, costliest_of_each
from hazari._kernels.play.sittings import NOBODY
from hazari._kernels.text.hashing import BLANK, keys_of_rows

MOST_LISTED = 1000  # players


class Account(NamedTuple):
    name: str  # as it was first spelt
    aside: Sums  # of the hands that have no result which counts
    counted: Sums
    matches_won: int
    mistakes: list[Stored]


class Ledger:
    """A player is a number, in the order that they first appear."""

    def __init__(self, journal: Journal, options: Options) -> None:
        self._records, self._options = [*journal.records()], options
        self._headings = [record.heading for record in self._records]
        self._numbers, self.player_count = _numbered(self._records)
        self._sums = np.zeros((self.player_count, 2, len(Sums._fields)), np.int64)
        self._strengths = np.zeros((self.player_count, 2), np.int64)  # the hands, and their sum
        self._counts = Counter[str]()
        self.matches = matches.Matches(self._count_deals(), self.player_count, options.rules.target)
        self.favoured = favoured_among(*self._strengths.T)

    def _repeats(self, field: str) -> list[Array]:
        """For each record, which of its deals have the key of an earlier one."""
        keys = [record["deals"][field].copy() for record in self._records]
        every = np.concatenate([np.zeros(0, np.int64), *keys])
        ranked = np.sort(every)
        has_twins = np.isin(every, ranked[1:][ranked[1:] == ranked[:-1]])
        has_twins[has_twins] = occurrences(every[has_twins]) > 0
        return np.split(has_twins, np.cumsum([*map(len, keys)]))[:-1]

    def _voided(self) -> list[Array]:
        """For each record, which deals have no points, and the id of their players' next deal."""
        flags = [record["deals"]["is_unscored"].copy() for record in self._records]
        if not any(each.any() for each in flags):
            return flags
        keys = map(_fours_and_ids, self._records, self._numbers)
        fours, ids = map(np.concatenate, zip(*keys, strict=True))
        order, is_void = np.argsort(fours, kind="stable"), np.concatenate(flags)
        is_replayed = (np.diff(fours[order]) == 0) & (np.diff(ids[order]) == 0)
        is_void[order] &= np.append(is_replayed & ~is_void[order[1:]], False)
        return np.split(is_void & (ids != BLANK), np.cumsum([*map(len, flags)]))[:-1]

    def _count_deals(self) -> Iterator[matches.Played]:
        """Add up every hand, and give the deals that belong in matches."""
        arranged = {heading.table for heading in self._headings if heading.has_arrangements}
        repeats = self._repeats("identity"), self._repeats("shuffle"), self._voided()
        for record, heading, numbers, is_a_copy, is_a_replay, is_void in zip(
            self._records, self._headings, self._numbers, *repeats, strict=True
        ):
            deals, lone = record["deals"], numbers[record["lone_players"]]
            players = numbers[deals["players"]]
            is_given_up = is_void | ((deals["unarranged"] > 0) & (heading.table in arranged))
            counts = deals["is_refereed"] & ~is_given_up
            accounts = np.where(
                (players == NOBODY) | is_a_copy[:, None], -1, 2 * players + counts[:, None]
            )
            figures, sums = record["deal_figures"], self._sums.reshape(-1, len(Sums._fields))
            add_to_accounts(figures, accounts.ravel(), sums)
            add_to_accounts(record["lone_figures"], 2 * lone, sums)
            is_new = (deals["shuffle"] != BLANK) & ~is_a_replay
            strengths = np.ones((4 * how_many(is_new), 2), np.int32)
            strengths[:, 1] = deals["strengths"][is_new].ravel()
            add_to_accounts(strengths, players[is_new].ravel(), self._strengths)
            is_nameless = (players == NOBODY) & ~is_a_copy[:, None]
            self._counts.update(
                nameless=how_many(lone == NOBODY) + int(figures[is_nameless.ravel(), 0].sum()),
                copies=how_many(is_a_copy),
                void=how_many(is_void & ~is_a_copy & (deals["unarranged"] == 0)),
                unplayed=how_many(is_given_up & ~is_a_copy & (deals["unarranged"] == 4)),
            )
            is_played = ~is_a_copy & ~is_given_up & (players != NOBODY).any(axis=1)
            yield matches.Played(heading, deals[is_played], players[is_played])

    def names_of(self, players: Iterable[int]) -> dict[int, str]:
        is_wanted, names = np.zeros(self.player_count + 1, bool), {}
        is_wanted[[*players]] = True
        for record, numbers in zip(self._records, self._numbers, strict=True):
            if is_wanted[numbers].any():
                texts = record.texts("name")
                for place in np.flatnonzero(is_wanted[numbers[: len(texts)]]).tolist():
                    names[int(numbers[place])] = texts[place].as_py()
                is_wanted[numbers[: len(texts)]] = False
        return names

    def busiest(self) -> list[Account]:
        """The accounts with the most hands, in the order that their players first appear."""
        hands = self._sums[:, :, 0].sum(axis=1)
        players = np.sort(np.argsort(-hands, kind="stable")[:MOST_LISTED]).tolist()
        names = self.names_of(players)
        mistakes = self._mistakes_of(names)
        return [
            Account(
                names[player],
                Sums(*self._sums[player, 0].tolist()),
                Sums(*self._sums[player, 1].tolist()),
                int(self.matches.won[player]),
                mistakes[player],
            )
            for player in players
        ]

    def _mistakes_of(self, names: dict[int, str]) -> dict[int, list[Stored]]:
        top, listed = min(self._options.top, MOST_MISTAKES), np.full(self.player_count, NOBODY)
        listed[[*names]] = np.arange(len(names))
        kept = np.zeros((4, 0))  # each one's place in the list, loss, record and place in that
        for number, (record, numbers) in enumerate(zip(self._records, self._numbers, strict=True)):
            players, losses = listed[numbers[record["culprits"]]], record["mistakes"]["loss"]
            more = np.array([players, losses, np.full(len(losses), number), np.arange(len(losses))])
            kept = np.hstack([kept, more[:, players != NOBODY]])
            # Twice as many are kept, as some may be repeats.
            kept = kept[:, costliest_of_each(kept[0].astype(int), kept[1], 2 * top)]
        found: list[list[Stored]] = [[] for _ in names]
        spellings = [*names.values()]
        for number, rows in groupby(kept.T.astype(int).tolist(), itemgetter(2)):
            record, origin = self._records[number], self._headings[number].origin
            mistakes, ids = record["mistakes"], record.texts("id")
            for player, _, _, place in rows:
                row_id = ids[place].as_py() or None
                found[player].append(packed(mistakes[place], row_id, spellings[player], origin))
        return {player: costliest(own, top) for player, own in zip(names, found, strict=True)}

    def notes(self) -> Iterator[str]:
        for name, noun, how in (
            ("copies", "deal", "only once, with the id, players and cards of an earlier one"),
            ("void", "deal", "for nobody, with no points logged and the id of the next"),
            ("unplayed", "deal", "for nobody, as none of the four arranged a hand"),
            ("nameless", "hand", "without a name for no player or match"),
        ):
            if self._counts[name]:
                yield f"counted {counted(self._counts[name], noun)} {how}"
        aside, with_results = self._sums[:, :, 0].T
        if hands := int(aside[with_results > 0].sum()):
            yield f"left {counted(hands, 'hand')} without a result out of the players' totals"
        if self.player_count > MOST_LISTED:
            listed, count = MOST_LISTED, self.player_count
            yield f"listed the {listed:,} players with the most hands, of {count:,}"
        if any(heading.has_long_names for heading in self._headings):
            yield f"showed only the first {LONGEST_NAME} characters of a name"
        yield from self.matches.notes()


def _fours_and_ids(record: Record, numbers: Array) -> tuple[Array, Array]:
    deals = record["deals"]
    players = np.sort(numbers[deals["players"]])
    return keys_of_rows(deals["about"]["match"], *players.T), deals["about"]["id"].copy()


def _numbered(records: list[Record]) -> tuple[list[Array], int]:
    """For each record, its players' numbers with NOBODY last. Then how many players there are."""
    keys = [record["keys"] for record in records]
    own = [
        each[: max(len(record["name_bounds"]) - 1, 0)]
        for each, record in zip(keys, records, strict=True)
    ]
    known = pc.unique(pa.chunked_array(own, pa.int64()))
    numbers = pc.index_in(pa.chunked_array(keys, pa.int64()), known).to_numpy()
    by_record = np.split(numbers, np.cumsum([*map(len, keys)]))[:-1]
    return [np.append(each, NOBODY).astype(np.int32) for each in by_record], len(known)
