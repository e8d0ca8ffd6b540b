"""The result's columns, as an Arrow table."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.analyse import Analysis
from hazari._errors import printable
from hazari._game.cards import GROUP_SLICES
from hazari._game.options import Options
from hazari._game.rules import RANKS, TYPE_STARTS, TYPES
from hazari._kernels.convert import ids_of_hands, ids_of_splits
from hazari._kernels.data import Array
from hazari._kernels.lookup import lookup_for
from hazari._kernels.text.spelling import spelt
from hazari._odds.sources import kind_of_odds
from hazari._results import FORMAT_VERSION

USERS_TEXT = ("id", "hand", "error", "player")
TYPE_OF_RANK = (np.searchsorted(TYPE_STARTS, np.arange(RANKS), side="right") - 1).astype(np.int8)
_MOST_ECHOED = 300  # characters of a bad row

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


def schema_for(options: Options, names_players: bool = False) -> pa.Schema:
    fields = _FIELDS + (_MARGINS if kind_of_odds(options).has_margins else [])
    fields += [("player", pa.string())] * names_players
    return pa.schema(fields, {"hazari_format_version": str(FORMAT_VERSION)})


def result_table(analysis: Analysis, options: Options, origin: str) -> pa.Table:
    """`origin` goes before each error, to say which of several files or sheets it is in."""
    parsed, played, good = analysis.parsed, analysis.played, analysis.good
    hand, *groups = _card_columns(analysis, options)
    hand, error = _with_faults(hand, analysis, origin)
    types = (_where(good, TYPE_OF_RANK.take(ranks)) for ranks in played.splits.ranks.T)
    columns = [
        pa.array(parsed.lines),
        parsed.ids.column if parsed.ids else pa.nulls(len(good), pa.string()),
        _where(parsed.seats > 0, parsed.seats.astype(np.int8)),
        hand,
        *groups,
        *(pc.take(_type_names(), each, boundscheck=False) for each in types),
        _where(good, played.tricks),
        _where(good, played.points),
        _where(analysis.refereed, analysis.tricks.astype(np.int8)),
        _where(analysis.refereed, analysis.points.astype(np.int16)),
        _where(analysis.graded, analysis.loss),
        error,
    ]
    if kind_of_odds(options).has_margins:
        columns += _where(good, played.tricks_margin), _where(good, played.points_margin)
        columns.append(_where(analysis.graded, played.loss_margin))
    if parsed.players is not None:
        columns.append(parsed.players)
    table = pa.Table.from_arrays(columns, schema=schema_for(options, parsed.players is not None))
    return table if parsed.input_order is None else table.take(parsed.input_order)


def _with_faults(hand: pa.Array, analysis: Analysis, origin: str) -> tuple[pa.Array, pa.Array]:
    """The hand column with each bad row's own text, and the error column."""
    error = pa.nulls(len(hand), pa.string())
    if not analysis.faults:
        return hand, error
    faults = [analysis.faults[row] for row in sorted(analysis.faults)]
    texts = [printable(text.strip()[:_MOST_ECHOED]) or None for text, _ in faults]
    causes = [printable(origin + cause) for _, cause in faults]
    bad = pa.array(~analysis.good)
    return (
        pc.replace_with_mask(hand, bad, pa.array(texts, pa.string())),
        pc.replace_with_mask(error, bad, pa.array(causes)),
    )


@cache
def _type_names() -> pa.Array:
    return pa.array(TYPES)


def _where(present: Array, values: Array | None) -> pa.Array:
    return pa.array(values, mask=None if present.all() else ~present)


def _card_columns(analysis: Analysis, options: Options) -> list[pa.Array]:
    """The hand and its four groups."""
    good, played = analysis.good, analysis.played
    rows = slice(None) if good.all() else good
    arranged = ids_of_splits(lookup_for(options.rules), played.splits.at(rows))
    columns = [_strings(spelt(ids_of_hands(analysis.hands[rows])))]
    columns += (_strings(spelt(arranged, group)) for group in GROUP_SLICES)
    return (
        columns if good.all() else [each.take(_where(good, good.cumsum() - 1)) for each in columns]
    )


def _strings(characters: Array) -> pa.Array:
    count, width = characters.shape
    ends = np.arange(count + 1, dtype=np.int32) * width
    return pa.StringArray.from_buffers(count, pa.py_buffer(ends), pa.py_buffer(characters.ravel()))
