"""The real choices in one hand: its legal partitions, one for each set of four ranks."""

import numpy as np

from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.every_partition import LegalPartitions
from hazari._kernels.search.weights import Weights, keys_of


class Candidates:
    """Partitions with the same ranks hold the same values, so they win the same tricks and points.

    Candidates are numbered in the order of some weights, best first.
    """

    def __init__(self, hand: int, rules: Rules, weights: Weights) -> None:
        self._legal = LegalPartitions(lookup_for(rules), hand)
        self.legal_partitions = len(self._legal)
        self._starts = self._legal.starts_of_equal_ranks()
        by_ranks, _ = self._legal.at(self._starts[:-1])
        self._places = np.argsort(-keys_of(weights, by_ranks, one_hand=True))
        self.splits = Splits(*(each.take(self._places, 0) for each in by_ranks))  # in any suiting
        self.all = np.arange(len(self._places))

    @property
    def greedy(self) -> int:
        """The one with the strongest first group, then the strongest second, and so on."""
        return int(self._places.argmax())

    def preferred(self, candidates: list[int]) -> Splits:
        """Some candidates, each in the suiting that the order of preference picks."""
        chosen = Splits.empty(len(candidates))
        for row, place in enumerate(self._places[candidates].tolist()):
            suitings, suits = self._legal.at(slice(*self._starts[place : place + 2]))
            chosen.put(row, suitings.at(np.lexsort((*suitings.masks.T[::-1], suits))[-1]))
        return chosen

    def real_choices(self, among: Array, most: int | None = None) -> list[int]:
        """Going down `among`, those that win one place and lose one to each earlier choice."""
        choices: list[int] = []
        ranks = self.splits.ranks.T.take(among, 1)
        while len(among) and len(choices) != most:
            choices.append(int(among[0]))
            different = (ranks > ranks[:, :1]).any(axis=0) & (ranks < ranks[:, :1]).any(axis=0)
            among, ranks = among.compress(different), ranks.compress(different, 1)
        return choices
