"""What calibration finds: the plain table, the card odds, and the search weights of each."""

from dataclasses import dataclass, field, fields

import numpy as np

from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array, Record
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.features import linear_for
from hazari._kernels.search.keys import TRICK_OF_ROW, own_points, scores_for
from hazari._kernels.search.measure import Measures
from hazari._kernels.search.weights import AnyScores, CardPoints, CardTricks, RisingScores
from hazari._odds.card_model import CardModel

SHAPE = (5, 4, RANKS)  # [seat, or 0 if it is unknown; trick; rank]
QUANTILES = 1000


@dataclass(frozen=True, eq=False)
class Table:
    rules: Rules
    opponents: str
    seed: int
    deals: int
    win: Array  # the chance of taking the trick, in search steps; never falls as rank rises
    loot: Array  # the mean points in the other three groups of a trick so taken, likewise
    cards: CardModel | None = None  # A version 1 file has none.
    quantiles: Array | None = None  # see percentiles.py; measured when needed, if not stored
    _records: dict[object, Record] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Table, tuple(getattr(self, each.name) for each in fields(self) if each.init)

    def chances(self, seat: int | None) -> Array:
        """The plain table's, by [trick, rank]."""
        chances: Array = self.win[seat or 0] / TRICKS.search_steps
        return chances

    def plain_scores(self, objective: Objective, seat: int | None = None) -> Record:
        if (objective.name, seat) not in self._records:
            own = own_points(lookup_for(self.rules)["honours"]) * POINTS.search_steps
            pots = own + self.loot[seat or 0][TRICK_OF_ROW]
            weights = objective.weights(self.chances(seat)[TRICK_OF_ROW], pots)
            self._records[objective.name, seat] = scores_for(np.asarray(weights))
        return self._records[objective.name, seat]

    def plain_measures(self, seat: int | None = None) -> Measures:
        tricks, points = (self.plain_scores(each, seat) for each in (TRICKS, POINTS))
        return Measures(RisingScores(tricks), AnyScores(points))

    def card_measures(self, seat: int | None = None) -> Measures:
        assert self.cards is not None
        if "linear" not in self._records:
            self._records["linear"] = linear_for(self.cards.coefficients)
        if seat not in self._records:
            self._records[seat] = self.cards.record(self.rules, seat)
        records = self._records["linear"], self._records[seat]
        return Measures(CardTricks(*records), CardPoints(*records))
