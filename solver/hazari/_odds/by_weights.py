"""Odds that need no samples: the plain table, and the card odds. Both give a search its weights."""

import hashlib
from abc import abstractmethod
from typing import Self

import numpy as np

from hazari._game.objectives import TRICKS
from hazari._game.options import Options
from hazari._kernels.data import Array, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.figures import gap_between
from hazari._kernels.search.exhaustive import search_exhaustively
from hazari._kernels.search.measure import Measured, Measures, measure, search_and_measure
from hazari._odds.candidates import Candidates
from hazari._odds.interface import Choices, Figure, Odds, Outlook, Verdicts
from hazari._runtime.progress import Advance, ignore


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
        return best, _verdicts(given, measure(measures, given)) if given else best

    def judge_exhaustively(self, hands: Array) -> tuple[Verdicts, Array]:
        lookup, measures = lookup_for(self.options.rules), self.measures()
        splits, legal = search_exhaustively(lookup, measures.of(self.options.objective), hands)
        return _verdicts(splits, measure(measures, splits)), legal

    @staticmethod
    def hands_per_chunk(options: Options, fastest: int) -> int:
        return fastest if options.objective.rises_with_rank else fastest // 8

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
