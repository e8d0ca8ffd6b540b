"""One hand against sampled opponents: who could be best, and how each choice fares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from hazari._game.cards import PACK
from hazari._game.options import Options
from hazari._game.rules import RANKS
from hazari._kernels.evaluate import points_of
from hazari._kernels.jit import Array
from hazari._kernels.play.playout import Opposition, play_out
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._odds.margins import Mean
from hazari._odds.players import arrange_deals, opponent_of
from hazari._odds.table import Table
from hazari._runtime.progress import Advance, ignore
from hazari._runtime.threads import ordered_map, spans

Result = TypeVar("Result")

PASSES = 3  # `shortlist`, `totals` and `measure` each go through the sample once
_CHUNK = 10_000
_KEPT_DEALS = 200_000  # Later ones are dealt again in each pass, so that memory stays flat.


@dataclass
class Showing:
    """How one arrangement fared."""

    wins: list[Mean]  # by trick
    hauls: list[Mean]  # did it take exactly 0, 1, 2, 3, 4 tricks?
    tricks: Mean
    points: Mean
    behind: Mean  # the first arrangement's result less this one's, deal by deal


class Sample:
    """The same deals of the 39 unseen cards, as often as they are needed."""

    def __init__(
        self, hand: int, table: Table, options: Options, advance: Advance = ignore
    ) -> None:
        self._unseen, self._options, self._advance = PACK ^ hand, options, advance
        self._stream = stream_for("sample", options.seed, hand)
        self._opponent = opponent_of(table, options.seed)
        self._kept: dict[range, Opposition] = {}

    def hands(self, numbers: range) -> Array:
        """The opponents' hands, in their order of play after ours."""
        return deal_hands(self._unseen, self._stream, numbers)

    def shortlist(self, ranks: Array, groups: Array) -> Array:
        """Those of some arrangements that could be the best on this sample, or the first such.

        Whoever leads, a result lies between losing every tie and winning every tie. Dropped are
        those whose best case is under another's worst, and those that play every deal exactly as
        an earlier one does.
        """
        deals, loot = sum(self._each_chunk(_count_tops), np.zeros((2, 4, RANKS + 1), np.int64))
        own, trick = points_of(groups), np.arange(4)
        beaten, reached = deals[trick, ranks], deals[trick, ranks + 1]
        worst, best, habits = beaten, reached, beaten + reached
        if self._options.objective == "points":
            worst = beaten * own + loot[trick, ranks]
            best = reached * own + loot[trick, ranks + 1]
            habits = np.hstack([habits, own * (reached > 0)])
        hopeful = np.flatnonzero(best.sum(axis=1) >= worst.sum(axis=1).max())
        return hopeful[np.unique(habits[hopeful], axis=0, return_index=True)[1]]

    def totals(self, ranks: Array, groups: Array) -> Array:
        """Each arrangement's tricks or points, summed over the sample."""
        plays = list(zip(ranks.tolist(), points_of(groups).tolist(), strict=True))

        def total(won: Array, points: Array) -> int:
            return int(
                np.count_nonzero(won) if self._options.objective == "tricks" else points.sum()
            )

        def play(opposition: Opposition) -> Array:
            return np.array([total(*play_out(opposition, *each)) for each in plays])

        return sum(self._each_chunk(play), np.zeros(len(plays), np.int64))

    def measure(self, ranks: Array, groups: Array) -> list[Showing]:
        plays = list(zip(ranks.tolist(), points_of(groups).tolist(), strict=True))

        def play(opposition: Opposition) -> Array:
            outcomes = [play_out(opposition, *each) for each in plays]
            return np.array([self._means(outcome, outcomes[0]) for outcome in outcomes])

        means = sum(self._each_chunk(play), np.array(Mean()))
        return [Showing(list(row[:4]), list(row[4:9]), *row[9:]) for row in means]

    def _means(self, outcome: tuple[Array, Array], first: tuple[Array, Array]) -> list[Mean]:
        won, points = outcome
        tricks = won.sum(axis=0)
        by_tricks = self._options.objective == "tricks"
        behind = first[0].sum(axis=0) - tricks if by_tricks else first[1] - points
        hauls = (tricks == count for count in range(5))
        return [Mean.of(values) for values in (*won, *hauls, tricks, points, behind)]

    def _each_chunk(self, function: Callable[[Opposition], Result]) -> Iterator[Result]:
        def run(numbers: range) -> tuple[int, Result]:
            return len(numbers), function(self._opposition(numbers))

        chunks = spans(self._options.samples, _CHUNK)
        for done, result in ordered_map(run, chunks, self._options.workers):
            self._advance(done / PASSES)
            yield result

    def _opposition(self, numbers: range) -> Opposition:
        if numbers in self._kept:
            return self._kept[numbers]
        groups, ranks = arrange_deals(self._opponent, self.hands(numbers))
        loot = points_of(groups[:, 0] | groups[:, 1] | groups[:, 2])
        # An unknown seat takes the four in turn.
        seat, deal = self._options.seat, np.arange(numbers.start, numbers.stop)
        seats = deal % 4 if seat is None else np.full_like(deal, seat - 1)
        opposition = Opposition(ranks.T.copy(), loot.T.copy(), (-seats % 4).astype(np.int16))
        if numbers.stop <= _KEPT_DEALS:
            self._kept[numbers] = opposition
        return opposition


def _count_tops(opposition: Opposition) -> Array:
    """By [trick, rank]: in how many deals every opposing group is lower, and those deals' loot."""
    counts = np.zeros((2, 4, RANKS + 1), np.int64)
    for trick, tops in enumerate(opposition.ranks.max(axis=1)):
        counts[0, trick, 1:] = np.bincount(tops, minlength=RANKS)
        counts[1, trick, 1:] = np.bincount(tops, opposition.loot[trick], minlength=RANKS)
    return counts.cumsum(axis=-1)
