"""The three sources of odds, and which of them some options ask for."""

import hashlib
from abc import abstractmethod
from dataclasses import replace
from typing import Self

import numpy as np

from hazari._game.objectives import TRICKS
from hazari._game.options import Options
from hazari._kernels.data import Array, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.figures import gap_between
from hazari._kernels.search.exhaustive import search_exhaustively
from hazari._kernels.search.measure import Measured, Measures, measure, search_and_measure
from hazari._odds.ahead import compiling_for_one
from hazari._odds.candidates import Candidates, NumberedCandidates
from hazari._odds.interface import Choices, Figure, Odds, Outlook, Verdicts
from hazari._odds.sampling import PASSES, Sample
from hazari._odds.store import table_for
from hazari._runtime.progress import Advance, ignore
from hazari._runtime.threads import ordered_map

# The plain table and the card odds need no samples. Both give a search its weights.


class WeighedOdds(Odds):
    has_margins = False
    is_pruned = True

    @abstractmethod
    def measures(self) -> Measures: ...

    def dealt_to(self, seat: int) -> Self:
        """Without its seat, so that it is arranged as the arena's players would arrange it."""
        return self.but(seat=None)

    def choose(
        self,
        hand: int,
        given: Splits | None = None,
        advance: Advance = ignore,
        greedy: bool = False,
    ) -> Choices:
        measures = self.measures()
        candidates = Candidates(hand, self.options.rules, measures.of(self.options.objective))
        splits = candidates.preferred(
            candidates.best(self.options.top, self.options.ranked), greedy
        )
        splits = Splits.joined([splits, given]) if given else splits
        outlooks = self._outlooks(candidates.measure(measures, splits))
        return Choices(splits, outlooks, candidates.legal_partitions)

    def judge(
        self, hands: Array, given: Splits | None = None, seats: Array | None = None
    ) -> tuple[Verdicts, Verdicts]:
        if seats is not None:
            return self.but(seat=None).judge(hands, given)
        lookup, measures = lookup_for(self.options.rules), self.measures()
        best = _verdicts(*search_and_measure(lookup, measures, self.options.objective, hands))
        return best, self.appraise(given) if given else best

    def appraise(self, splits: Splits) -> Verdicts:
        return _verdicts(splits, measure(self.measures(), splits))

    def judge_exhaustively(self, hands: Array) -> tuple[Verdicts, Array]:
        weights = self.measures().of(self.options.objective)
        splits, legal = search_exhaustively(lookup_for(self.options.rules), weights, hands)
        return self.appraise(splits), legal

    @staticmethod
    def hands_per_chunk(options: Options, fastest: int) -> int:
        return fastest if options.objective.rises_with_rank else fastest // 2

    def _outlooks(self, measured: Measured) -> list[Outlook]:
        tricks, points = measured.tricks.tolist(), measured.points.tolist()
        wins = (measured.chances / TRICKS.search_steps).tolist()
        scores = self.options.objective.payoff(tricks, points)
        return [
            Outlook(
                wins=[*map(Figure, wins[row])],
                tricks=Figure(tricks[row]),
                points=Figure(points[row]),
                behind=Figure(gap_between(scores[0], score)),
                trick_chances=[],
            )
            for row, score in enumerate(scores)
        ]


class TableOdds(WeighedOdds):
    name = "table"

    def measures(self) -> Measures:
        return self.table.plain_measures(self.options.seat)


class CardOdds(WeighedOdds):
    name = "cards"

    def measures(self) -> Measures:
        return self.table.card_measures(self.options.seat)

    def digest(self) -> str:
        return hashlib.sha256(b"".join(map(np.ndarray.tobytes, self.table.cards or ()))).hexdigest()


def _verdicts(splits: Splits, measured: Measured) -> Verdicts:
    return Verdicts(splits, measured.tricks, measured.points)


# Sampled odds play each hand against deals of the cards that it does not hold.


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
        sample = Sample(hand, self.table, self.options, advance)
        with compiling_for_one(self.options):
            candidates = NumberedCandidates(hand, self.options.rules, by_table)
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

    def appraise(self, splits: Splits) -> Verdicts:
        def play_row(row: int) -> Outlook:
            split = splits.at([row])
            return Sample(int(split.hands[0]), self.table, self.options).outlooks(split)[0]

        outlooks = ordered_map(play_row, range(len(splits.ranks)), workers=1)
        return _sampled_verdicts(splits, list(outlooks))

    @staticmethod
    def hands_per_chunk(options: Options, fastest: int) -> int:
        return max(1, min(16, 100_000 // options.samples))


def _in_sampled_order(candidates: NumberedCandidates, sample: Sample) -> Array:
    """All that could be best, and the table's alternatives. Equal results keep their order."""
    hopeful = sample.shortlist(candidates.splits)
    played = np.array(
        sorted({*hopeful.tolist(), *candidates.real_choices(candidates.all).tolist()})
    )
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
    splits = Splits.joined([of_hand.splits.at(place) for of_hand in choices])
    return _sampled_verdicts(splits, [of_hand.outlooks[place] for of_hand in choices])


def _sampled_verdicts(splits: Splits, outlooks: list[Outlook]) -> Verdicts:
    figures = np.array([(outlook.tricks, outlook.points, outlook.behind) for outlook in outlooks])
    (tricks, points, _), margins = figures.T
    return Verdicts(splits, tricks, points, *margins)


_UNSAMPLED: dict[str, type[Odds]] = {kind.name: kind for kind in (CardOdds, TableOdds)}


def kind_of_odds(options: Options) -> type[Odds]:
    return SampledOdds if options.samples else _UNSAMPLED[options.odds]


def odds_for(options: Options) -> Odds:
    """Load the odds for some options. This may have to calibrate, so check the input first.

    Describe a result by the options of these odds: a version 1 table changes them.
    """
    table = table_for(options)
    if table.cards is None:
        options = replace(options, odds=TableOdds.name)
    return kind_of_odds(options)(table, options)


def unsampled(odds: Odds) -> Odds:
    """What the same table says without samples, and with the seat unknown."""
    options = replace(odds.options, samples=0, seat=None)
    return kind_of_odds(options)(odds.table, options)
