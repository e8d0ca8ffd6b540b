"""Odds from playing each hand against sampled deals of the cards that it does not hold."""

from typing import Self

import numpy as np

from hazari._game.options import Options
from hazari._kernels.data import Array, Splits
from hazari._odds.candidates import NumberedCandidates
from hazari._odds.interface import Choices, Odds, Verdicts
from hazari._odds.sampling import PASSES, Sample
from hazari._runtime.progress import Advance, ignore
from hazari._runtime.threads import ordered_map


class SampledOdds(Odds):
    name = "sampled"
    has_margins = True
    is_pruned = False

    def dealt_to(self, seat: int) -> Self:
        return self.but(seat=seat)

    def choose(
        self,
        hand: int,
        given: Splits | None = None,
        advance: Advance = ignore,
        greedy: bool = False,
    ) -> Choices:
        by_table = self.table.plain_measures(self.options.seat).of(self.options.objective)
        candidates = NumberedCandidates(hand, self.options.rules, by_table)
        sample = Sample(hand, self.table, self.options, advance)
        if self.options.ranked:
            chosen = _highest_scoring(candidates, sample, self.options.top)
        else:
            order = _in_sampled_order(candidates, sample)
            chosen = candidates.real_choices(order, self.options.top)
        splits = candidates.preferred(candidates.merits[chosen], greedy)
        splits = Splits.joined([splits, given]) if given else splits
        return Choices(splits, sample.outlooks(splits), candidates.legal_partitions)

    def margin_between(self, pair: Splits, advance: Advance = ignore) -> float | None:
        def in_one_pass(amount: float, share: float | None = None) -> None:
            advance(amount * PASSES)

        sample = Sample(int(pair.hands[0]), self.table, self.options, in_one_pass)
        return sample.outlooks(pair)[1].behind.margin

    def judge(
        self, hands: Array, given: Splits | None = None, seats: Array | None = None
    ) -> tuple[Verdicts, Verdicts]:
        def choose_row(row: int) -> Choices:
            odds = self if seats is None else self.dealt_to(int(seats[row]))
            return odds.but(top=1).choose(int(hands[row]), given.at(row) if given else None)

        choices = list(ordered_map(choose_row, range(len(hands)), workers=1))
        return _verdicts_at(choices, 0), _verdicts_at(choices, -1)

    @staticmethod
    def hands_per_chunk(options: Options, fastest: int) -> int:
        return max(1, min(16, 100_000 // options.samples))


def _in_sampled_order(candidates: NumberedCandidates, sample: Sample) -> Array:
    """All that could be best, and the table's alternatives. Equal results keep their order."""
    hopeful = sample.shortlist(candidates.splits)
    played = np.union1d(hopeful, candidates.real_choices(candidates.all))
    return played[np.argsort(-sample.totals(candidates.splits.at(played)), kind="stable")]


def _highest_scoring(candidates: NumberedCandidates, sample: Sample, count: int) -> Array:
    """The first `count` of all candidates by their totals. Equal totals keep their order.

    A round plays the table's next favourites, and a shortlist that holds the best of the rest.
    Whatever is still unplayed comes after that one, so the order is settled down to it.
    """
    totals = np.full(len(candidates.all), -1)
    favourites = 4 * count + 32  # nearly always enough for one round
    while True:
        likely, rest = np.split(np.flatnonzero(totals < 0), [favourites])
        hopeful = rest[sample.shortlist(candidates.splits.at(rest))] if len(rest) else rest
        played = np.concatenate([likely, hopeful])
        totals[played] = sample.totals(candidates.splits.at(played))
        order = np.argsort(-totals, kind="stable")
        if totals.min() >= 0 or not np.isin(order[: count - 1], hopeful).any():
            return order[:count]
        favourites *= 4


def _verdicts_at(choices: list[Choices], place: int) -> Verdicts:
    outlooks = [each.outlooks[place] for each in choices]
    figures = np.array([(each.tricks, each.points, each.behind) for each in outlooks])
    (tricks, points, _), margins = figures.T
    splits = Splits.joined([each.splits.at(place) for each in choices])
    return Verdicts(splits, tricks, points, *margins)
