"""Figures as text, and cells joined into lines of CSV."""

import numpy as np

from hazari._compiler.lanes import WIDTH, Lanes
from hazari._compiler.marks import inline, kernel, traced
from hazari._compiler.tracing import View
from hazari._kernels.bits import unsigned, widened
from hazari._kernels.data import Array

DECIMAL_SCALE = 10**10
_MOST_DECIMAL_CHARACTERS = 20
_ZERO, _POINT, _QUOTE, _COMMA, _NEWLINE = b'0.",\n'


def decimals(scaled: Array) -> tuple[Array, Array]:
    """Each of `scaled` / DECIMAL_SCALE in its fewest digits: the text, and the offsets into it."""
    text = np.empty(len(scaled) * _MOST_DECIMAL_CHARACTERS, np.uint8)
    offsets = np.zeros(len(scaled) + 1, np.int32)
    _write_decimals(scaled, text, offsets)
    return text[: offsets[-1]], offsets


@kernel
def _write_decimals(scaled: Array, text: Array, offsets: Array) -> None:
    end = 0
    for row in range(len(scaled)):
        whole, fraction = divmod(scaled[row], DECIMAL_SCALE)
        end = _write_whole(whole, text, end)
        if fraction:
            text[unsigned(end)] = _POINT
            end += 1
        while fraction:
            digit = widened(unsigned(fraction) // unsigned(DECIMAL_SCALE // 10))
            text[unsigned(end)] = _ZERO + digit
            fraction = fraction * 10 - digit * DECIMAL_SCALE
            end += 1
        offsets[row + 1] = end


@inline
def _write_whole(number: int, text: Array, start: int) -> int:
    end, limit = start + 1, 10
    while number >= limit:
        end, limit = end + 1, limit * 10
    for place in range(end - 1, start - 1, -1):
        number, digit = divmod(number, 10)
        text[unsigned(place)] = _ZERO + digit
    return end


def csv_of(texts: list[Array], offsets: Array, present: Array, quoted: Array) -> Array:
    """A line a row. Column c's cell is ``texts[c][offsets[c, row] : offsets[c, row + 1]]``."""
    pool = np.concatenate([*texts, np.zeros(WIDTH, np.uint8)])
    starts = np.cumsum([0, *map(len, texts)])
    lines = np.empty(len(pool) + 3 * present.size, np.uint8)
    return lines[: _join(pool, starts, offsets, present, quoted, lines)]


@traced
def _copy_some(source: View, start: Lanes, target: View, place: Lanes) -> None:
    target.store(place, source.load(start))


@kernel
def _join(
    pool: Array, starts: Array, offsets: Array, present: Array, quoted: Array, lines: Array
) -> int:
    """WIDTH bytes are copied at once: what spills past a cell is overwritten by the next."""
    end = 0
    for row in range(present.shape[1]):
        for column in range(len(present)):
            if present[column, row]:
                first, stop = offsets[column, row], offsets[column, unsigned(row + 1)]
                start, quotes, done = starts[column] + first, widened(quoted[column]), 0
                lines[unsigned(end)] = _QUOTE
                end += quotes
                while done < stop - first:
                    _copy_some(pool, start + done, lines, end + done)
                    done += WIDTH
                end += stop - first
                lines[unsigned(end)] = _QUOTE
                end += quotes
            lines[unsigned(end)] = _COMMA
            end += 1
        lines[unsigned(end - 1)] = _NEWLINE
    return end
