"""`shuffle.stream_for` for the entries. A browser's own SHA-256 only answers asynchronously."""

from typing import Any

import numpy as np

from hazari._compiler.marks import called, inline
from hazari._kernels.bits import local_int64s, unsigned, widened
from hazari._kernels.data import Array

_ZERO, _BRACKET = b"0)"
_WORD = (1 << 32) - 1
_PRIMES = np.array([n for n in range(2, 312) if all(n % factor for factor in range(2, n))])
# FIPS 180-4 takes its constants from the fractions of roots of the first primes.
_START = tuple((np.sqrt(_PRIMES[:8]) % 1 * 2**32).astype(np.int64).tolist())
_ROUNDS = (np.cbrt(_PRIMES) % 1 * 2**32).astype(np.int64)


@inline
def _turned(word: int, bits: int) -> int:
    return ((word >> bits) | (word << (32 - bits))) & _WORD


@inline
def _fill_schedule(label: Array, words: Any) -> None:
    """A label has at most 55 bytes, so it makes one block."""
    for index in range(16):
        words[index] = 0
    length = 0
    while label[length]:
        words[length // 4] |= widened(label[length]) << (24 - length % 4 * 8)
        length += 1
    words[length // 4] |= 0x80 << (24 - length % 4 * 8)
    words[15] = 8 * length
    for index in range(16, 64):
        early, late = words[index - 15], words[index - 2]
        mixed = _turned(early, 7) ^ _turned(early, 18) ^ (early >> 3)
        mixed += _turned(late, 17) ^ _turned(late, 19) ^ (late >> 10)
        words[index] = (words[index - 16] + words[index - 7] + mixed) & _WORD


@called
def write_label(label: Array, start: Array, seed: int) -> None:
    """Finish a label as Python would write it: with the seed's digits and a bracket."""
    length = 0
    while start[length]:
        label[length] = start[length]
        length += 1
    power, ten = unsigned(1), unsigned(10)
    while seed // power >= ten:
        power *= ten
    while power:
        label[length] = _ZERO + widened(seed // power % ten)
        length, power = length + 1, power // ten
    label[length], label[length + 1] = _BRACKET, 0


@called
def stream_of(label: Array) -> int:
    words = local_int64s(64)
    _fill_schedule(label, words)
    a, b, c, d, e, f, g, h = _START
    for index in range(64):
        choice = (_turned(e, 6) ^ _turned(e, 11) ^ _turned(e, 25)) + ((e & f) ^ (~e & g))
        majority = (_turned(a, 2) ^ _turned(a, 13) ^ _turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))
        step = h + choice + _ROUNDS[index] + words[index]
        a, b, c, d, e, f, g, h = (step + majority) & _WORD, a, b, c, (d + step) & _WORD, e, f, g
    digest, stream = (((a + _START[0]) & _WORD) << 32) | ((b + _START[1]) & _WORD), 0
    for byte in range(8):  # Its first eight bytes, read from the other end.
        stream = (stream << 8) | ((digest >> (8 * byte)) & 0xFF)
    return (stream >> 1) & ((1 << 63) - 1)
