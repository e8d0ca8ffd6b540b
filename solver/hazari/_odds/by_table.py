"""Odds straight from the self-play table."""

from typing import Self

from hazari._game.objectives import POINTS, TRICKS
from hazari._game.options import Options
from hazari._kernels.data import Array, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.exhaustive import search_exhaustively
from hazari._odds.candidates import Candidates
from hazari._odds.interface import Choices, Figure, Odds, Outlook, Verdicts
from hazari._odds.players import table_player
from hazari._runtime.progress import Advance, ignore


class TableOdds(Odds):
    has_margins = False
    is_pruned = True

    def dealt_to(self, seat: int) -> Self:
        """Without its seat, so that it is arranged as the arena's players would arrange it."""
        return self.but(seat=None)

    def choose(self, hand: int, given: Splits | None = None, advance: Advance = ignore) -> Choices:
        candidates = Candidates(hand, self.table, self.options)
        splits = candidates.preferred(candidates.real_choices(candidates.all, self.options.top))
        splits = Splits.joined([splits, given]) if given else splits
        return Choices(splits, self._outlooks(splits), candidates.legal_partitions)

    def judge(
        self, hands: Array, given: Splits | None = None, seats: Array | None = None
    ) -> tuple[Verdicts, Verdicts]:
        if seats is not None:
            return self.but(seat=None).judge(hands, given)
        player = table_player(self.table, self.options.objective, self.options.seat)
        best = self._verdicts(player(hands))
        return best, self._verdicts(given) if given else best

    def judge_exhaustively(self, hands: Array) -> tuple[Verdicts, Array]:
        scores = self.table.scores(self.options.objective, self.options.seat)
        splits, legal = search_exhaustively(lookup_for(self.table.rules), scores, hands)
        return self._verdicts(splits), legal

    @staticmethod
    def hands_per_chunk(options: Options, fastest: int) -> int:
        return fastest if options.objective.rises_with_rank else fastest // 8

    def _verdicts(self, splits: Splits) -> Verdicts:
        seat = self.options.seat
        tricks, points = (self.table.expected(each, seat, splits) for each in (TRICKS, POINTS))
        return Verdicts(splits, tricks, points)

    def _outlooks(self, splits: Splits) -> list[Outlook]:
        verdicts = self._verdicts(splits)
        scores = verdicts.of(self.options.objective).tolist()
        wins = self.table.chances(self.options.seat)[range(4), splits.ranks].tolist()
        return [
            Outlook(
                wins=[*map(Figure, wins[row])],
                tricks=Figure(float(verdicts.tricks[row])),
                points=Figure(float(verdicts.points[row])),
                behind=Figure(round(scores[0] - score, 9)),
                trick_chances=[],
            )
            for row, score in enumerate(scores)
        ]
