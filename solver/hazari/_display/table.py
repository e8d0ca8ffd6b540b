"""Solved hands as an Arrow table, for `batch` and for `Solutions.to_arrow`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from hazari._errors import HazariError
from hazari._game.cards import GROUP_SLICES
from hazari._game.options import checked_rules
from hazari._game.rules import RANKS, TYPE_STARTS, TYPES
from hazari._kernels.convert import MASK_OF_ID, ids_of_hands, masks_of_rows
from hazari._kernels.data import Array
from hazari._kernels.evaluate import ranks_of
from hazari._kernels.lookup import lookup_for
from hazari._kernels.text.cells import words_at
from hazari._kernels.text.spelling import spelt
from hazari._records import FORMAT_VERSION
from hazari._runtime.forks import NO_FORK
from hazari._runtime.threads import spans

TYPE_OF_RANK = (np.searchsorted(TYPE_STARTS, np.arange(RANKS), side="right") - 1).astype(np.int16)
CODE = pa.int16()
MAY_BE_CODED = (*(f"group{trick}" for trick in "123"), *(f"type{trick}" for trick in "1234"))
_HANDS_PER_CHUNK = 1 << 18

_FIELDS = [
    ("line", pa.int64()),
    ("id", pa.string()),
    ("seat", pa.int8()),
    ("hand", pa.string()),
    *((f"{name}{trick}", pa.string()) for name in ("group", "type") for trick in range(1, 5)),
    ("expected_tricks", pa.float64()),
    ("expected_points", pa.float64()),
    ("tricks", pa.int8()),
    ("points", pa.int16()),
    ("loss", pa.float64()),
    ("error", pa.string()),
]
_MARGINS = [(f"{name}_margin", pa.float64()) for name in ("tricks", "points", "loss")]


def schema_for(
    has_margins: bool, names_players: bool = False, kept: Sequence[str] = ()
) -> pa.Schema:
    fields = _FIELDS + _MARGINS if has_margins else _FIELDS
    if names_players:
        fields = [*fields, ("player", pa.string())]
    fields = [*fields, *((name, pa.string()) for name in kept)]
    return pa.schema(fields, {"hazari_format_version": str(FORMAT_VERSION)})


def result_table(
    schema: pa.Schema, is_solved: Array, cards: Array, ranks: Array, others: Mapping[str, pa.Array]
) -> pa.Table:
    """`cards`, in arranged order, and `ranks` have a row for each row that is solved.

    `others` are whole columns by name. Those of the schema that they lack are left empty. A type
    or a three-card group that the schema has as an integer is its place in `words_of`.
    """
    columns = {"hand": _strings(spelt(ids_of_hands(masks_of_rows(cards))))}
    for trick, places in enumerate(GROUP_SLICES):
        group, kind = f"group{trick + 1}", f"type{trick + 1}"
        if schema.field(group).type == CODE:
            columns[group] = pa.array(_codes_of_groups(cards[:, places]))
        else:
            columns[group] = _strings(spelt(cards, places))
        types, is_coded = TYPE_OF_RANK.take(ranks[:, trick]), schema.field(kind).type == CODE
        columns[kind] = pa.array(types) if is_coded else _pieces(*words_at(TYPES, types))
    if not is_solved.all():
        rows = null_unless(is_solved, is_solved.cumsum() - 1)
        columns = {name: column.take(rows) for name, column in columns.items()}
    columns |= others
    for field in schema:
        if field.name not in columns:
            columns[field.name] = pa.nulls(len(is_solved), field.type)
    return pa.Table.from_pydict(columns, schema)


def words_of(column: str) -> pa.Array:
    """All that one of MAY_BE_CODED can hold."""
    return (
        pa.array(TYPES) if column.startswith("type") else _strings(spelt(_groups()[0], slice(0, 3)))
    )


@cache
def _groups() -> tuple[Array, Array]:
    """Every triple as an answer lays it out, and each one's place in that list by its three ids."""
    high, middle, low = np.ogrid[:52, :52, :52]
    triples = np.argwhere((high > middle) & (middle > low)).astype(np.int8)
    values = triples // 4
    is_low_pair = (values[:, 0] != values[:, 1]) & (values[:, 1] == values[:, 2])
    triples[is_low_pair] = np.roll(triples[is_low_pair], -1, axis=1)
    places = np.full((52, 52, 52), -1, np.int16)
    places[*triples.T] = np.arange(len(triples))
    return np.ascontiguousarray(triples), places


def _codes_of_groups(groups: Array) -> Array:
    a, b, c = groups.T.astype(np.int32, order="C")
    codes: Array = _groups()[1].take((a * 52 + b) * 52 + c)
    return codes


def null_unless(is_present: Array, values: Array | None) -> pa.Array:
    return pa.array(values, mask=None if is_present.all() else ~is_present)


def _strings(characters: Array) -> pa.Array:
    count, width = characters.shape
    return _pieces(characters.ravel(), np.arange(count + 1, dtype=np.int32) * width)


def _pieces(text: Array, offsets: Array) -> pa.Array:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))


def prepare_arrow() -> None:
    """On first use pyarrow looks for pandas, under locks that a forked child must not inherit."""
    with NO_FORK:
        pa.scalar(0)
        pa.array(np.zeros(1))


def solutions_table(
    cards: Array, ranks: Array, figures: Mapping[str, Array], rules: Mapping[str, Any] | None
) -> pa.Table:
    """The arrays are the user's to change, so they are checked and copied."""
    prepare_arrow()
    schema = schema_for("tricks_margin" in figures)
    parts = []
    for span in spans(len(cards), _HANDS_PER_CHUNK):
        rows = slice(span.start, span.stop)
        if not _agree(cards[rows], ranks[rows], rules):
            raise HazariError(
                "the ranks are not those of the cards: was one of the arrays changed?"
            )
        others = {name: pa.array(values[rows].copy()) for name, values in figures.items()}
        others["line"] = pa.array(np.arange(span.start, span.stop, dtype=np.int64) + 1)
        ids, every = cards[rows].astype(np.int8, order="C"), np.ones(len(span), bool)
        parts.append(result_table(schema, every, ids, ranks[rows], others))
    return pa.concat_tables(parts) if parts else schema.empty_table()


def _agree(cards: Array, ranks: Array, rules: Mapping[str, Any] | None) -> bool:
    """Without the rules, all that can be checked of the ranks is that they exist."""
    if cards.min() < 0 or cards.max() >= 52 or (np.bitwise_count(masks_of_rows(cards)) != 13).any():
        return False
    if rules is None:
        return bool(ranks.min() >= 0 and ranks.max() < RANKS)
    groups = np.add.reduceat(MASK_OF_ID[cards], [group.start for group in GROUP_SLICES], axis=1)
    return bool((ranks_of(lookup_for(checked_rules(**rules)), groups) == ranks).all())
