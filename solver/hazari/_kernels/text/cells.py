"""Figures as text, and cells joined into lines of CSV."""

from collections.abc import Sequence

import numpy as np

from hazari._compiler.lanes import WIDEST, WIDTH, Lanes
from hazari._compiler.marks import inline, kernel, traced
from hazari._compiler.tracing import View
from hazari._kernels.bits import unsigned, widened
from hazari._kernels.data import Array

_PLACES = 10
DECIMAL_SCALE = 10**_PLACES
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
        text[unsigned(end)], needed = _POINT, 0
        # Every place is written, as a branch on the digits would be mispredicted.
        for place in range(_PLACES, 0, -1):
            digit = widened(unsigned(fraction) % unsigned(10))
            fraction = widened(unsigned(fraction) // unsigned(10))
            text[unsigned(end + place)] = _ZERO + digit
            needed = max(needed, place + 1 if digit else 0)
        end += needed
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


def words_at(words: Sequence[str], places: Array) -> tuple[Array, Array]:
    """Arrow's `take`, faster, for words of at most WIDEST bytes: the text, and its offsets."""
    padded = np.array(words, f"S{WIDEST}")
    text, offsets = np.empty(len(places) * WIDEST, np.uint8), np.zeros(len(places) + 1, np.int32)
    _write_words(padded.view(np.uint8), np.array([*map(len, words)]), places, text, offsets)
    return text[: offsets[-1]], offsets


@kernel
def _write_words(padded: Array, sizes: Array, places: Array, text: Array, offsets: Array) -> None:
    end = 0
    for row in range(len(places)):
        word = unsigned(places[row])
        for done in range(0, sizes[word], WIDTH):
            _copy_some(padded, WIDEST * widened(word) + done, text, end + done)
        end += sizes[word]
        offsets[row + 1] = end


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
