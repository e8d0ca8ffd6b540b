"""A chunk's analysis as the rows of the result."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.judge.solve import Analysis
from hazari._display.table import null_unless, result_table
from hazari._errors import legible, printable
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.data import Array
from hazari._kernels.lookup import lookup_for

_MOST_ECHOED = 300  # characters of a bad row


def result_rows(analysis: Analysis, rules: Rules, schema: pa.Schema, origin: str) -> pa.Table:
    """`origin` goes before each error, to say which of several files or sheets it is in."""
    is_good, kept = analysis.is_good[analysis.own], analysis.chunk.kept
    splits = analysis.played.splits.at(np.flatnonzero(is_good) if analysis.faults else analysis.own)
    cards = ids_of_splits(lookup_for(rules), splits)
    others = _other_columns(analysis) | dict(zip(schema.names[::-1], kept[::-1], strict=False))
    table = result_table(schema, is_good, cards, splits.ranks, others)
    return _with_faults(table, analysis, origin) if analysis.faults else table


def _other_columns(analysis: Analysis) -> dict[str, pa.Array]:
    """Every column but those of the cards and the error, and those that are kept."""
    chunk, played, own = analysis.chunk, analysis.played, analysis.own

    def figures(flags: Array, values: Array | None) -> pa.Array | None:
        return (
            None if values is None or not flags[own].any() else null_unless(flags[own], values[own])
        )

    columns = {
        "line": pa.array(chunk.lines[own]),
        "id": chunk.ids,
        "seat": figures(analysis.seats > 0, analysis.seats),
        "expected_tricks": figures(analysis.is_good, played.tricks),
        "expected_points": figures(analysis.is_good, played.points),
        "tricks": figures(analysis.is_refereed, analysis.tricks.astype(np.int8)),
        "points": figures(analysis.is_refereed, analysis.points.astype(np.int16)),
        "loss": figures(analysis.is_graded, analysis.loss),
        "tricks_margin": figures(analysis.is_good, played.tricks_margin),
        "points_margin": figures(analysis.is_good, played.points_margin),
        "loss_margin": figures(analysis.is_graded, played.loss_margin),
        "player": chunk.players,
    }
    return {name: column for name, column in columns.items() if column is not None}


def _with_faults(table: pa.Table, analysis: Analysis, origin: str) -> pa.Table:
    """A bad row has its own text in place of a hand, and its cause."""
    faults = [analysis.faults[row] for row in sorted(analysis.faults)]
    texts = [printable(fault.text.strip()[:_MOST_ECHOED]) or None for fault in faults]
    causes = [legible(origin + fault.cause) for fault in faults]
    is_bad = pa.array(~analysis.is_good[analysis.own])
    for name, values in (("hand", texts), ("error", causes)):
        column = pc.replace_with_mask(table[name].chunk(0), is_bad, pa.array(values, pa.string()))
        table = with_column(table, name, column)
    return table


def with_column(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, values)
