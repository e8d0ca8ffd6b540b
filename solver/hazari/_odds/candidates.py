"""The real choices in one hand: its legal partitions, one for each set of four ranks."""

import numpy as np

from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.choices import (
    CANDIDATES,
    MERIT_RANKS,
    MERIT_SHIFT,
    choose_best,
    list_candidates,
    suit_chosen,
    weigh_candidates,
)
from hazari._kernels.search.every_partition import splits_of_listed, the_catalogue
from hazari._kernels.search.measure import Measured, Measures, measure_surveyed
from hazari._kernels.search.weights import Weights, surveys_of


class Candidates:
    """Each goes by its merit under some weights."""

    def __init__(self, hand: int, rules: Rules, weights: Weights) -> None:
        self._hand, self._lookup, self._found = hand, lookup_for(rules), np.empty((), CANDIDATES)
        list_candidates(self._lookup, the_catalogue(), hand, self._found)
        self._surveys = surveys_of(weights, np.array([hand]))
        weigh_candidates(weights, self._surveys, self._found)
        self._merits = self._found["merits"][: self._found["count"]]
        self.legal_partitions = int(self._found["legal"])

    def best(self, most: int, ranked: bool) -> Array:
        return _best_of(self._merits.copy(), most, ranked)

    def preferred(self, merits: Array, and_greedy: bool) -> Splits:
        """Some candidates as real cards, and perhaps last the greedy one."""
        merits = np.append(merits, self._found["greedy"]) if and_greedy else merits
        splits = Splits.empty(len(merits))
        suit_chosen(self._lookup, self._hand, merits, *splits)
        return splits

    def measure(self, measures: Measures, splits: Splits) -> Measured:
        """Any arrangements of the hand, by the odds that its weights belong to."""
        out = Measured.empty(len(splits.masks))
        measure_surveyed(measures, self._surveys, 1, splits, out)
        return out


class NumberedCandidates(Candidates):
    """For putting in another order. They are numbered in that of the weights, best first."""

    def __init__(self, hand: int, rules: Rules, weights: Weights) -> None:
        super().__init__(hand, rules, weights)
        _, places = np.unique(-self._merits, return_index=True)
        self.merits, self.all = self._merits[places], np.arange(len(places))
        self.splits = splits_of_listed(self._found["ranked"], self._found["listed"][places])

    def real_choices(self, among: Array, most: int | None = None) -> Array:
        """Going down `among`, those that win one place and lose one to each earlier choice."""
        from_last = np.arange(len(among))[::-1]
        merits = (from_last << MERIT_SHIFT) | (self.merits[among] & MERIT_RANKS)
        chosen: Array = among[::-1][_best_of(merits, most or len(among), False) >> MERIT_SHIFT]
        return chosen


def _best_of(merits: Array, most: int, ranked: bool) -> Array:
    chosen = np.empty(most, np.int64)
    return chosen[: choose_best(merits, ranked, chosen)]
