"""Between Arrow's arrays of text and plain bytes, with as little copying as can be."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._kernels.data import Array


def strings(texts: Sequence[str | None]) -> pa.Array:
    try:
        return pa.array(texts, pa.string())
    except UnicodeError:  # JSON can spell half a character, which UTF-8 cannot.
        encoded = [text and text.encode(errors="backslashreplace") for text in texts]
        return pa.array(encoded, pa.string())


def nulls(count: int) -> pa.Array:
    return pa.nulls(count, pa.string())


def offsets_and_bytes(texts: pa.Array) -> tuple[Array, pa.Buffer]:
    """Text n is the bytes from offset n to the next. The first offset need not be 0."""
    _, offsets, data = texts.buffers()
    return np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset), data


def contents(texts: pa.Array) -> tuple[Array, pa.Buffer]:
    """The length in bytes of each text, and all their bytes."""
    offsets, data = offsets_and_bytes(texts)
    return np.diff(offsets), data[offsets[0] : offsets[-1]]


def pieces(data: bytes | Array, bounds: Array) -> pa.Array:
    """The bytes between each bound and the next."""
    buffers = [None, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(bounds) - 1, buffers)


def matching(texts: pa.Array, pattern: str) -> Array:
    """Which texts match a pattern that is written for bytes."""
    found = pc.match_substring_regex(texts.cast(pa.binary()), pattern)
    return np.asarray(found.to_numpy(zero_copy_only=False))
