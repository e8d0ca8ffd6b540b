"""Texts and numbers as 64-bit keys, so that ids and names take eight bytes each.

Any two of a million different texts get the same key in about 1 run of 40 million.
"""

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._kernels.bits import unsigned, widened
from hazari._kernels.data import Array

BLANK = 0  # the key of an empty text, and of nothing else
_ODD_NUMBER = np.uint64(0x9E3779B97F4A7C15)


@inline
def _stirred(key: int, more: int) -> int:
    """Each bit of either comes to affect all the bits of the result."""
    state = unsigned(key ^ more) * _ODD_NUMBER
    state = (state ^ (state >> unsigned(32))) * _ODD_NUMBER
    return widened(state ^ (state >> unsigned(29)))


@kernel
def _hash_texts(data: Array, offsets: Array, keys: Array) -> None:
    for row in range(len(keys)):
        start, stop = offsets[row], offsets[row + 1]
        key = _stirred(0, stop - start)
        for first in range(start, stop, 8):
            word = 0
            for at in range(first, min(first + 8, stop)):
                word = (word << 8) | widened(data[unsigned(at)])
            key = _stirred(key, word)
        keys[row] = (key | 1) if stop > start else BLANK


@kernel
def _hash_rows(rows: Array, keys: Array) -> None:
    for row in range(len(keys)):
        key = 1
        for place in range(rows.shape[1]):
            key = _stirred(key, rows[row, place])
        keys[row] = key | 1


def keys_of_texts(data: Array, offsets: Array) -> Array:
    keys = np.empty(len(offsets) - 1, np.int64)
    _hash_texts(data, offsets, keys)
    return keys


def keys_of_rows(*columns: Array) -> Array:
    """One key for each row of some columns of integers. Their order matters."""
    rows = np.column_stack(columns).astype(np.int64, order="C", copy=False)
    keys = np.empty(len(rows), np.int64)
    _hash_rows(rows, keys)
    return keys
