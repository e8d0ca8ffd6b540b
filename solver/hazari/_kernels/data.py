"""The data that passes in and out of kernels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # a structured array of no axes: to a kernel, a single pointer with constant offsets

CACHE_LINE = 64


class Splits(NamedTuple):
    """Hands split into groups. Both arrays have one shape, whose last axis is the four tricks."""

    masks: Array  # int64: each group's cards
    ranks: Array  # int16

    @classmethod
    def empty(cls, count: int) -> "Splits":
        return cls(np.empty((count, 4), np.int64), np.empty((count, 4), np.int16))

    @classmethod
    def zeros(cls, count: int) -> "Splits":
        return cls(np.zeros((count, 4), np.int64), np.zeros((count, 4), np.int16))

    @classmethod
    def joined(cls, parts: Sequence["Splits"]) -> "Splits":
        """Rows of splits, or single ones, one under another."""
        return cls(*map(np.vstack, zip(*parts, strict=True)))

    @property
    def hands(self) -> Array:
        return union_of(self.masks)

    def at(self, rows: Any) -> "Splits":
        return Splits(self.masks[rows], self.ranks[rows])

    def put(self, rows: Any, splits: "Splits") -> None:
        self.masks[rows], self.ranks[rows] = splits

    def shaped(self, *shape: int) -> "Splits":
        """Reshape both arrays to have these axes before the tricks."""
        return Splits(self.masks.reshape(*shape, 4), self.ranks.reshape(*shape, 4))


def union_of(groups: Array) -> Array:
    """Join the four masks along the last axis. numpy is slow to reduce so short an axis."""
    return np.asarray(groups[..., 0] | groups[..., 1] | groups[..., 2] | groups[..., 3])


def new_record(layout: np.dtype[Any]) -> Record:
    """A zeroed record that starts on a cache line, so that vector loads never straddle two."""
    return _aligned(np.zeros(layout.itemsize + CACHE_LINE, np.uint8), layout)


def scratch_record(layout: np.dtype[Any]) -> Record:
    """The same without the zeros, so that only the pages that a kernel uses cost anything."""
    return _aligned(np.empty(layout.itemsize + CACHE_LINE, np.uint8), layout)


def _aligned(memory: Array, layout: np.dtype[Any]) -> Record:
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + layout.itemsize].view(layout).reshape(())


def how_many(flags: Array) -> int:
    return int(np.count_nonzero(flags))
