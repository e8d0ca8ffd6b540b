"""Columns of text, as Arrow holds them, and the numpy arrays that are made from them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._kernels.data import Array
from hazari._kernels.text.hashing import keys_of_texts

Texts = Any  # a pyarrow array of strings
NO_NUMBER = -1


def strings(texts: Sequence[str | None]) -> Texts:
    try:
        return pa.array(texts, pa.string())
    except UnicodeError:  # JSON can spell half a character, which UTF-8 cannot.
        encoded = [text and text.encode(errors="backslashreplace") for text in texts]
        return pa.array(encoded, pa.string())


def nulls(count: int) -> Texts:
    return pa.nulls(count, pa.string())


def blanks(count: int) -> Texts:
    return pieces(b"", np.zeros(count + 1))


def pieces(data: bytes, bounds: Array) -> Texts:
    """The UTF-8 text between each bound and the next."""
    offsets = pa.py_buffer(bounds.astype(np.int32))
    return pa.StringArray.from_buffers(len(bounds) - 1, offsets, pa.py_buffer(data))


def bytes_and_offsets(texts: Texts) -> tuple[Array, Array]:
    """Text n is the bytes from offset n to the next. The first offset need not be 0."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
    return np.frombuffer(data or b"", np.uint8, bounds[-1]), bounds


def is_filled(texts: Texts) -> Array:
    return np.diff(bytes_and_offsets(texts)[1]) > 0


def as_flags(booleans: pa.Array) -> Array:
    return np.array(booleans.to_numpy(zero_copy_only=False), bool)


def matching(texts: Texts, pattern: str) -> Array:
    return as_flags(pc.match_substring_regex(texts, pattern))


def trimmed(texts: Texts) -> Texts:
    data, offsets = bytes_and_offsets(texts)
    may_have_spaces = (data[offsets[0] :].view(np.int8) <= ord(" ")).any()  # or anything not ASCII
    return pc.utf8_trim_whitespace(texts) if may_have_spaces else texts


def null_if_blank(texts: Texts) -> Texts:
    filled = is_filled(texts)
    return texts if filled.all() else pc.if_else(filled, texts, None)


def first_filled(columns: Sequence[Texts]) -> Texts:
    """For each row, the first of its cells that is not empty."""
    found = columns[-1]
    for column in reversed(columns[:-1]):
        found = pc.if_else(is_filled(column), column, found)
    return found


def replaced(texts: Texts, where: Array, others: Texts) -> Texts:
    """`others` has one text for each row that `where` marks."""
    return pc.replace_with_mask(texts, pa.array(where), others) if where.any() else texts


def each_distinct(function: Callable[[str], Any], texts: Texts, kind: Any = np.int64) -> Array:
    """A function of every text, which Python works out once for those that are the same."""
    coded = texts.dictionary_encode()
    results = np.array([function(text) for text in coded.dictionary.to_pylist()], kind)
    return np.asarray(results[coded.indices.to_numpy()])


def keys_of(texts: Texts) -> Array:
    return keys_of_texts(*bytes_and_offsets(texts))


def whole_numbers(texts: Texts) -> Array:
    """Each text as a number from 0 up, or NO_NUMBER. Spreadsheets and pandas add .0 to some."""
    if not as_flags(pc.ascii_is_decimal(texts)).all():
        texts = pc.replace_substring_regex(texts, r"\.0*$", "")
    is_number = pc.and_(pc.ascii_is_decimal(texts), pc.less(pc.binary_length(texts), 19))
    return np.asarray(pc.if_else(is_number, texts, str(NO_NUMBER)).cast(pa.int64()))


def texts_at(texts: Texts, places: Array) -> Texts:
    """A place below 0 gives an empty text."""
    is_missing = places < 0
    if not is_missing.any():
        return texts.take(places)
    return texts.take(pa.array(places, mask=is_missing)).fill_null("")


class Lookup:
    """Where each of some keys stands among them."""

    def __init__(self, keys: Array) -> None:
        order = np.argsort(keys)
        self._sorted, self._places = keys[order], np.append(order, -1)

    def places_of(self, wanted: Array) -> Array:
        """A key that is not there exactly once gets -1."""
        first, after = (np.searchsorted(self._sorted, wanted, side) for side in ("left", "right"))
        return np.where(after - first == 1, self._places[first], -1)
