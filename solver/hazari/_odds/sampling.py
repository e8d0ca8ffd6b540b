"""One hand against sampled opponents: who could be best, and how each choice fares."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from hazari._game.cards import PACK
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import points_of
from hazari._kernels.play.playout import Opposition, Outcome, play_out
from hazari._kernels.play.referee import spare_bits, standings_of
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._odds.interface import Figure, Outlook
from hazari._odds.margins import Mean
from hazari._odds.players import Arranger, arrange_deals, opponent_of
from hazari._odds.table import Table
from hazari._runtime.progress import Advance, ignore
from hazari._runtime.threads import ordered_map, spans

Result = TypeVar("Result")

PASSES = 3  # `shortlist`, `totals` and `outlooks` each go through the sample once
_CHUNK = 10_000
_KEPT_DEALS = 200_000  # Later ones are dealt again in each pass, so that memory stays flat.


class Sample:
    """The same deals of the 39 unseen cards, as often as they are needed."""

    def __init__(
        self,
        hand: int,
        table: Table,
        options: Options,
        advance: Advance = ignore,
        opponent: Arranger | None = None,
    ) -> None:
        self._unseen, self._options, self._advance = PACK ^ hand, options, advance
        self._stream = stream_for("sample", options.seed, hand)
        self._opponent = opponent or opponent_of(table, options.seed)
        self._kept: dict[range, Opposition] = {}

    def hands(self, numbers: range) -> Array:
        """The opponents' hands, in their order of play after ours."""
        return deal_hands(self._unseen, self._stream, numbers)

    def shortlist(self, splits: Splits) -> Array:
        """Those of some arrangements that could be the best on this sample, or the first such.

        Whoever leads, a result lies between losing every tie and winning every tie. Dropped are
        those whose best case is under another's worst, and those that play every deal exactly as
        an earlier one does.
        """
        rules = self._options.rules
        tops = self._each_chunk(partial(_count_tops, rules))
        deals, loot = sum(tops, np.zeros((2, 4, RANKS + 1), np.int64))
        own, trick, payoff = points_of(splits.masks), np.arange(4), self._options.objective.payoff
        beaten, reached = deals[trick, splits.ranks], deals[trick, splits.ranks + 1]
        worst = payoff(beaten, beaten * own + loot[trick, splits.ranks]).sum(axis=1)
        best = payoff(reached, reached * own + loot[trick, splits.ranks + 1]).sum(axis=1)
        hopeful = np.flatnonzero(best >= worst.max())
        # Two arrangements play alike if they beat and equal the same deals, for the same own
        # points, and bring the same standing to those they equal: the spare may be a part of it.
        in_ties = np.where(reached > beaten, standings_of(rules, splits), 0)
        at_stake = payoff(np.zeros_like(own), np.where(reached > 0, own, 0))
        likeness = np.hstack([beaten + reached, at_stake, in_ties])
        return hopeful[np.unique(likeness[hopeful], axis=0, return_index=True)[1]]

    def totals(self, splits: Splits) -> Array:
        """Each arrangement's tricks or points, summed over the sample."""
        payoff = self._options.objective.payoff

        def total(outcome: Outcome) -> int:
            return int(payoff(np.count_nonzero(outcome.won), outcome.points.sum()))

        def play(opposition: Opposition) -> Array:
            return np.array([*map(total, _outcomes(self._options.rules, opposition, splits))])

        return sum(self._each_chunk(play), np.zeros(len(splits.ranks), np.int64))

    def outlooks(self, splits: Splits) -> list[Outlook]:
        def play(opposition: Opposition) -> Array:
            outcomes = list(_outcomes(self._options.rules, opposition, splits))
            return np.array([self._means(outcome, outcomes[0]) for outcome in outcomes])

        return [self._outlook(*means) for means in sum(self._each_chunk(play), np.array(Mean()))]

    def _means(self, outcome: Outcome, first: Outcome) -> list[Mean]:
        """The means of an outcome, in the order that `_outlook` takes them."""
        tricks, points = outcome.tricks, outcome.points
        behind = self._options.objective.payoff(first.tricks - tricks, first.points - points)
        took_exactly = (tricks == count for count in range(5))
        return [
            Mean.of(outcomes) for outcomes in (tricks, points, behind, *outcome.won, *took_exactly)
        ]

    def _outlook(self, tricks: Mean, points: Mean, behind: Mean, *events: Mean) -> Outlook:
        chances = [Figure(event.value(), min(event.cautious_margin(1), 1)) for event in events]
        return Outlook(
            wins=chances[:4],
            tricks=_figure(tricks, TRICKS),
            points=_figure(points, POINTS),
            behind=_figure(behind, self._options.objective),
            trick_chances=chances[4:],
        )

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
        others = arrange_deals(self._opponent, self.hands(numbers))
        masks, standings = others.masks, standings_of(self._options.rules, others)
        loot = points_of(masks[:, 0] | masks[:, 1] | masks[:, 2])
        # An unknown seat takes the four in turn.
        seat, deal = self._options.seat, np.arange(numbers.start, numbers.stop)
        seats = deal % 4 if seat is None else np.full_like(deal, seat - 1)
        opposition = Opposition(standings.T.copy(), loot.T.copy(), (-seats % 4).astype(np.int16))
        if numbers.stop <= _KEPT_DEALS:
            self._kept[numbers] = opposition
        return opposition


def _outcomes(rules: Rules, opposition: Opposition, splits: Splits) -> Iterator[Outcome]:
    standings, points = standings_of(rules, splits).tolist(), points_of(splits.masks).tolist()
    for own in zip(standings, points, strict=True):
        yield play_out(rules, opposition, *own)


def _figure(mean: Mean, unit: Objective) -> Figure:
    return Figure(mean.value(), mean.cautious_margin(unit.par))


def _count_tops(rules: Rules, opposition: Opposition) -> Array:
    """By [trick, rank]: in how many deals every opposing group is lower, and those deals' loot."""
    counts = np.zeros((2, 4, RANKS + 1), np.int64)
    for trick, tops in enumerate(opposition.standings.max(axis=1) >> spare_bits(rules)):
        counts[0, trick, 1:] = np.bincount(tops, minlength=RANKS)
        counts[1, trick, 1:] = np.bincount(tops, opposition.loot[trick], minlength=RANKS)
    return counts.cumsum(axis=-1)
