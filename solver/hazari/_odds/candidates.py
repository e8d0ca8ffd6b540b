"""The real choices in one hand: its legal partitions, one for each set of four ranks."""

import numpy as np

from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.exhaustive import legal_partitions
from hazari._kernels.search.keys import RANK_SHIFTS
from hazari._kernels.search.weights import Weights, keys_of

_ROW_BITS = 18  # enough to number 200,200 partitions


class Candidates:
    """Partitions with the same ranks hold the same values, so they win the same tricks and points.

    Candidates are numbered in the order of some weights, best first.
    """

    def __init__(self, hand: int, rules: Rules, weights: Weights) -> None:
        self._legal, self._suits = legal_partitions(lookup_for(rules), hand)
        self.legal_partitions = len(self._suits)
        # Sorted as one integer: the four ranks, and under them the partition's row.
        vectors = self._legal.ranks @ (1 << RANK_SHIFTS - RANK_SHIFTS[-1])
        numbered = np.sort(vectors << _ROW_BITS | np.arange(len(vectors)))
        rows = numbered[np.diff(numbered >> _ROW_BITS, prepend=-1) > 0] & (1 << _ROW_BITS) - 1
        rows = rows[np.argsort(-keys_of(weights, self._legal.at(rows), one_hand=True))]
        self._vectors, self._rows = vectors, rows
        self.splits = self._legal.at(rows)  # each in any one suiting
        self.all = np.arange(len(rows))

    def preferred(self, candidates: list[int]) -> Splits:
        """Some candidates, each in the suiting that the order of preference picks."""
        return self._legal.at([self._preferred_row(candidate) for candidate in candidates])

    def _preferred_row(self, candidate: int) -> int:
        rows = np.flatnonzero(self._vectors == self._vectors[self._rows[candidate]])
        order = np.lexsort((*self._legal.masks[rows].T[::-1], self._suits[rows]))
        return int(rows[order[-1]])

    def real_choices(self, among: Array, most: int | None = None) -> list[int]:
        """Going down `among`, those that win one place and lose one to each earlier choice."""
        choices: list[int] = []
        ranks = self.splits.ranks[among].T.copy()
        while len(among) and len(choices) != most:
            choices.append(int(among[0]))
            different = (ranks > ranks[:, :1]).any(axis=0) & (ranks < ranks[:, :1]).any(axis=0)
            among, ranks = among[different], ranks[:, different]
        return choices
