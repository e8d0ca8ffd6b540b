"""A table as lines of CSV: the same bytes as pyarrow's writer gives, and sooner."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._kernels.data import Array
from hazari._kernels.text.cells import DECIMAL_SCALE, csv_of, decimals

# Between these a figure has no exponent, and at most 15 digits, which no shorter text can match.
_LEAST_PLAIN, _MOST_PLAIN = 1e-5, 1e15 / DECIMAL_SCALE
_NO_TEXT = np.empty(0, np.uint8)


def csv_lines(table: pa.Table) -> bytes:
    """Text is always in quotes, figures never are, and a null is empty."""
    offsets = np.empty((table.num_columns, len(table) + 1), np.int32)
    present = np.zeros((table.num_columns, len(table)), bool)
    texts = [_NO_TEXT] * table.num_columns
    for place, chunks in enumerate(table.columns):
        if chunks.null_count < len(table):
            column = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
            present[place] = column.is_valid() if column.null_count else True
            texts[place], offsets[place] = _as_text(column)
    quoted = np.array([pa.types.is_string(kind) for kind in table.schema.types])
    return csv_of(texts, offsets, present, quoted)


def _as_text(column: pa.Array) -> tuple[Array, Array]:
    if pa.types.is_string(column.type):
        text, offsets = _buffers_of(column)
        if b'"' not in text.tobytes():
            return text, offsets
        return _buffers_of(pc.replace_substring(column, '"', '""'))
    if pa.types.is_floating(column.type):
        values = (column.fill_null(0.0) if column.null_count else column).to_numpy()
        is_plain = ((values >= _LEAST_PLAIN) & (values < _MOST_PLAIN)) | (values == 0)
        if is_plain.all() and not np.signbit(values).any():
            scaled = np.rint(values * DECIMAL_SCALE)
            if (scaled / DECIMAL_SCALE == values).all():
                return decimals(scaled.astype(np.int64))
    return _buffers_of(column.cast(pa.string()))


def _buffers_of(strings: pa.Array) -> tuple[Array, Array]:
    _, ends, text = strings.buffers()
    offsets = np.frombuffer(ends, np.int32, len(strings) + 1, 4 * strings.offset)
    return np.frombuffer(text or b"", np.uint8, offsets[-1]), offsets
