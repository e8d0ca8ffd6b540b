"""Picking text out of lines by counting their quotes."""

import numpy as np

from hazari._kernels.bits import unsigned
from hazari._kernels.data import Array
from hazari._kernels.jit import kernel

_QUOTE, _NEWLINE, _SPACE = b'"\n '


@kernel
def _pick(text: Array, starts: Array, first: int, last: int, picked: Array, ends: Array) -> None:
    length = 0
    for line in range(len(starts)):
        at, quotes = starts[line], 0
        while quotes < first:
            quotes += text[unsigned(at)] == _QUOTE
            at += 1
        is_inside = 1
        while True:
            byte = text[unsigned(at)]
            is_quote = int(byte == _QUOTE)
            quotes += is_quote
            if quotes > last or byte == _NEWLINE:
                break
            # Always written but not always kept, which spares a branch.
            picked[unsigned(length)] = _SPACE if is_quote else byte
            length += is_inside
            is_inside ^= is_quote
            at += 1
        ends[line + 1] = length


def after_quotes(text: bytes, starts: Array, first: int, count: int) -> tuple[Array, Array]:
    """Of each line: what follows its quote number `first`, up to the next quote or the line's end.

    With a `count` above 1, so many stretches after every other quote, with a space between them.
    Each line must have those quotes. Returns all that was picked, and the lines' bounds in it.
    """
    picked, bounds = np.empty(len(text), np.uint8), np.zeros(len(starts) + 1, np.int32)
    _pick(np.frombuffer(text, np.uint8), starts, first, first + 2 * (count - 1), picked, bounds)
    return picked[: bounds[-1]], bounds
