"""Figures as text, and cells joined into lines of CSV."""

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._kernels.data import Array

DECIMAL_SCALE = 10**10
_MOST_DECIMAL_CHARACTERS = 20
_WORD = 8  # bytes that are copied at once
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
            text[np.uint64(end)] = _POINT
            end += 1
        while fraction:
            digit = np.int64(np.uint64(fraction) // np.uint64(DECIMAL_SCALE // 10))
            text[np.uint64(end)] = _ZERO + digit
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
        text[np.uint64(place)] = _ZERO + digit
    return end


def csv_of(texts: list[Array], offsets: Array, present: Array, quoted: Array) -> bytes:
    """A line a row. Column c's cell is ``texts[c][offsets[c, row] : offsets[c, row + 1]]``."""
    pool = np.concatenate([*texts, np.zeros(_WORD, np.uint8)])
    starts = np.cumsum([0, *map(len, texts)])
    lines = np.empty(len(pool) + 3 * present.size, np.uint8)
    size = _join(_words_of(pool), starts, offsets, present, quoted, lines, _words_of(lines))
    return lines[:size].tobytes()


def _words_of(text: Array) -> Array:
    """The word that starts at each byte. They overlap."""
    return np.ndarray(len(text) - _WORD + 1, np.int64, text, strides=(1,))


@kernel
def _join(
    pool: Array,
    starts: Array,
    offsets: Array,
    present: Array,
    quoted: Array,
    lines: Array,
    words: Array,
) -> int:
    """Whole words are copied: what spills past a cell is overwritten by the next."""
    end = 0
    for row in range(present.shape[1]):
        for column in range(len(present)):
            if present[column, row]:
                lines[np.uint64(end)] = _QUOTE
                end += quoted[column]
                start = starts[column] + offsets[column, row]
                length, done = offsets[column, row + 1] - offsets[column, row], 0
                while done < length:
                    words[np.uint64(end + done)] = pool[np.uint64(start + done)]
                    done += _WORD
                lines[np.uint64(end + length)] = _QUOTE
                end += length + quoted[column]
            lines[np.uint64(end)] = _COMMA
            end += 1
        lines[np.uint64(end - 1)] = _NEWLINE
    return end
