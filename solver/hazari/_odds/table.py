"""What calibration finds: the plain table, the card odds, and the search weights of each."""

from dataclasses import dataclass, field, fields
from typing import NamedTuple

import numpy as np

from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.rules import LOWEST_TROY, RANKS, STANDARD, Rules
from hazari._kernels.data import Array, Record, new_record
from hazari._kernels.keys import TRICK_OF_ROW, ceilings_of, own_points, scores_for
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.features import FEATURES, linear_for
from hazari._kernels.odds.predict import BUCKETS, CERTAIN, MODEL, SHARE_BITS
from hazari._kernels.search.measure import Measures
from hazari._kernels.search.weights import AnyScores, CardPoints, CardTricks, RisingScores

# The fitted card odds, as they are stored and as the kernels take them.

MOST_LOOT = 30 * np.array([3, 3, 3, 4])[:, None] * POINTS.search_steps  # by trick
# After the first trick a little under CERTAIN. Then, roundings and all, a chance falls by no more
# than the one before it rose, and their sum cannot fall.
MOST_TIES = np.array([CERTAIN, *[(CERTAIN**2) >> SHARE_BITS] * 3])[:, None]


def led_by_winner(rules: Rules) -> Array:
    """By [trick, 1]: does a tie depend on the trick before? If not, it depends on the seat."""
    return (np.arange(4)[:, None] > 0) & (not rules.fixed_order)


def most_ties(rules: Rules) -> Array:
    return np.where(led_by_winner(rules), MOST_TIES, CERTAIN)


class CardModel(NamedTuple):
    coefficients: Array  # [feature, trick, bucket]
    buckets: Array  # [trick, rank]
    tops: Array  # [trick, rank]: how often it was the best opposing group; shares out a bucket
    ties: Array  # [seat or 0, trick, rank]: the chance of winning a tie, unless as the last winner
    mean_loot: Array  # [trick, rank]: in a trick that the rank wins, for an average hand

    def is_sound(self, rules: Rules = STANDARD) -> bool:
        """Do its chances stay in range and rise with rank, as the searches need?"""
        kinds = [(part.shape, part.dtype) for part in self]
        return (
            kinds == _KINDS
            and bool((np.diff(self.buckets.astype(int)) >= 0).all())
            and bool((self.buckets[:, -1] == BUCKETS - 1).all())
            and bool((self.ties <= most_ties(rules)).all())
            and bool((self.mean_loot <= MOST_LOOT).all())
        )

    def record(self, rules: Rules, seat: int | None) -> Record:
        model, loot = new_record(MODEL), self.mean_loot.astype(np.int64)
        model["places"] = self._places(rules, seat)
        own = own_points(lookup_for(rules)["honours"]) * POINTS.search_steps
        pots = own + loot[TRICK_OF_ROW]
        model["pots"] = np.stack([pots, ceilings_of(pots)[TRICK_OF_ROW]], axis=-1)
        model["extra_loot_range"] = np.transpose([-loot.min(1), (MOST_LOOT - loot).min(1)])
        return model

    def _places(self, rules: Rules, seat: int | None) -> Array:
        under, through = np.swapaxes([*map(_shares, self.buckets, self.tops)], 0, 1)
        # Nobody can equal a troy, since the pack has four of a value. So A-A-A always wins.
        under[:, LOWEST_TROY:] = through[:, LOWEST_TROY:]
        ties = (((through - under) * self.ties[seat or 0]) << SHARE_BITS) // CERTAIN**2
        at_best = under + ((ties * CERTAIN) >> SHARE_BITS)
        if rules.fixed_order:  # The trick before has no say, so ties won count as ranks beaten.
            under, ties = at_best, np.zeros_like(ties)
        return np.stack([self.buckets, at_best, under, ties], axis=-1)


_KINDS: list[object] = [
    ((FEATURES, 4, BUCKETS), np.int16),
    ((4, RANKS), np.uint8),
    ((4, RANKS), np.uint32),
    ((5, 4, RANKS), np.uint16),
    ((4, RANKS), np.uint16),
]


def _shares(buckets: Array, tops: Array) -> Array:
    """For each rank of a trick, the share of its bucket that is under it, and not over it."""
    counts = np.concatenate([[0], (tops.astype(np.int64) + 1).cumsum()])  # No bucket is empty.
    start, end = (
        counts[buckets.searchsorted(buckets)],
        counts[buckets.searchsorted(buckets, "right")],
    )
    return np.asarray(
        ((np.array([counts[:-1], counts[1:]]) - start) << SHARE_BITS) // (end - start)
    )


# The table, which holds both kinds of odds.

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
        return Table, tuple(getattr(self, stored.name) for stored in fields(self) if stored.init)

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
        tricks, points = (self.plain_scores(objective, seat) for objective in (TRICKS, POINTS))
        return Measures(RisingScores(tricks), AnyScores(points))

    def card_measures(self, seat: int | None = None) -> Measures:
        assert self.cards is not None
        if "linear" not in self._records:
            self._records["linear"] = linear_for(self.cards.coefficients)
        if seat not in self._records:
            self._records[seat] = self.cards.record(self.rules, seat)
        records = self._records["linear"], self._records[seat]
        return Measures(CardTricks(*records), CardPoints(*records))
