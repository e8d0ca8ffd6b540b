"""Means and their 95% margins, from integer sums that are the same in any order."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from hazari._kernels.data import Array

_Z95 = 1.959964
_UNSEEN = 3.7  # n samples miss an event of chance 3.7 / n in 2.5% of runs


@dataclass
class Mean:
    count: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, values: Array) -> "Mean":
        wide = values.astype(np.int64).reshape(-1)
        return cls(len(wide), int(wide.sum()), int(wide @ wide))

    def __add__(self, other: "Mean") -> "Mean":
        return Mean(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    def value(self, scale: float = 1) -> float:
        return self.total / (self.count * scale)

    def margin(self, scale: float = 1) -> float | None:
        """The normal approximation. None for a single value, which shows no spread."""
        if self.count < 2:
            return None
        variance = (self.count * self.squares - self.total**2) / (self.count * (self.count - 1))
        return _Z95 * sqrt(variance / self.count) / scale

    def cautious_margin(self, step: float) -> float:
        """Also allows for an outcome, `step` away, too rare to have come up."""
        return max(self.margin() or 0, step * _UNSEEN / self.count)
