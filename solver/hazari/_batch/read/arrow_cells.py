"""An Arrow column as the text that a table's cells would hold."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from hazari._batch.read.chunks import contents, strings
from hazari._batch.read.nested import LONGEST_CARD, cell_text
from hazari._game.cards import HAND_SIZE

# From a time that Python cannot hold, or in a zone that this machine has no database for.
_UNCONVERTIBLE = (ValueError, OverflowError, KeyError, ImportError)


def as_text(values: pa.Array) -> pa.Array:
    """With no nulls. Strings, integers and lists of 13 cards need no Python for each value."""
    if types.is_dictionary(values.type):
        words = values.dictionary  # Arrow cannot take from the string views that polars gives.
        words = words.cast(pa.large_string()) if types.is_string_view(words.type) else words
        values = words.take(values.indices)
    if _is_string(values.type) or types.is_integer(values.type):
        values.validate(full=True)
        return values.cast(pa.string()).fill_null("")
    if (hands := _joined_cards(values)) is not None:
        return hands
    try:
        converted = values.to_pylist()
    except _UNCONVERTIBLE:
        converted = [_as_python(values[row : row + 1]) for row in range(len(values))]
    return strings([*map(cell_text, converted)])


def _is_string(kind: pa.DataType) -> bool:
    return bool(types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind))


def _is_list(kind: pa.DataType) -> bool:
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def _joined_cards(values: pa.Array) -> pa.Array | None:
    if not _is_list(values.type) or not _is_string(values.type.value_type):
        return None
    sizes, cards = pc.list_value_length(values), as_text(values.flatten())
    if not len(cards) or pc.not_equal(sizes, HAND_SIZE).true_count:
        return None
    if contents(cards)[0].max() > LONGEST_CARD:
        return None
    starts = pc.cumulative_sum(pa.concat_arrays([pa.array([0], sizes.type), sizes.fill_null(0)]))
    return pc.binary_join(pa.ListArray.from_arrays(starts.cast(pa.int32()), cards), " ")


def _as_python(value: pa.Array) -> object:
    """Of an array of one. A time that will not convert is given in UTC, or spelt by Arrow."""
    try:
        return value[0].as_py()
    except _UNCONVERTIBLE:
        kind = value.type
    if types.is_timestamp(kind) and kind.tz:
        return f"{_as_python(value.view(pa.timestamp(kind.unit)))}+00:00"
    if types.is_struct(kind):
        return {
            field.name: _as_python(part) for field, part in zip(kind, value.flatten(), strict=True)
        }
    if types.is_nested(kind):
        inner = value[0].values
        items = [_as_python(inner[row : row + 1]) for row in range(len(inner))]
        is_map = types.is_map(kind)
        return [
            tuple(each.values()) if is_map and isinstance(each, dict) else each for each in items
        ]
    return value.cast(pa.string())[0].as_py()
