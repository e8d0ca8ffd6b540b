"""A chunk's analysis as the rows of the result."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.solve import Analysis
from hazari._display.table import null_unless, result_table, schema_for
from hazari._errors import printable
from hazari._game.options import Options
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.lookup import lookup_for

_MOST_ECHOED = 300  # characters of a bad row


def result_rows(analysis: Analysis, options: Options, origin: str, keep: Sequence[str]) -> pa.Table:
    """`origin` goes before each error, to say which of several files or sheets it is in."""
    hands, is_good = analysis.hands, analysis.is_good
    splits = analysis.played.splits if is_good.all() else analysis.played.splits.at(is_good)
    cards = ids_of_splits(lookup_for(options.rules), splits)
    schema = schema_for(bool(options.samples), hands.players is not None, keep)
    others = _other_columns(analysis)
    if hands.kept is not None:
        others |= {name: pc.list_element(hands.kept, place) for place, name in enumerate(keep)}
    table = result_table(schema, is_good, cards, splits.ranks, others)
    if analysis.faults:
        table = _with_faults(table, analysis, origin)
    return table if hands.input_order is None else table.take(hands.input_order)


def _other_columns(analysis: Analysis) -> dict[str, pa.Array]:
    """Every column but those of the cards and the error."""
    hands, played, is_good = analysis.hands, analysis.played, analysis.is_good
    columns = {
        "line": pa.array(hands.lines),
        "id": hands.ids,
        "seat": null_unless(hands.seats > 0, hands.seats.astype(np.int8)),
        "expected_tricks": null_unless(is_good, played.tricks),
        "expected_points": null_unless(is_good, played.points),
        "tricks": null_unless(analysis.is_refereed, analysis.tricks.astype(np.int8)),
        "points": null_unless(analysis.is_refereed, analysis.points.astype(np.int16)),
        "loss": null_unless(analysis.is_graded, analysis.loss),
        "player": hands.players,
    }
    if played.loss_margin is not None:
        columns["tricks_margin"] = null_unless(is_good, played.tricks_margin)
        columns["points_margin"] = null_unless(is_good, played.points_margin)
        columns["loss_margin"] = null_unless(analysis.is_graded, played.loss_margin)
    return {name: column for name, column in columns.items() if column is not None}


def _with_faults(table: pa.Table, analysis: Analysis, origin: str) -> pa.Table:
    """A bad row has its own text in place of a hand, and its cause."""
    faults = [analysis.faults[row] for row in sorted(analysis.faults)]
    texts = [printable(fault.text.strip()[:_MOST_ECHOED]) or None for fault in faults]
    causes = [printable(origin + fault.cause) for fault in faults]
    is_bad = pa.array(~analysis.is_good)
    for name, values in (("hand", texts), ("error", causes)):
        column = pc.replace_with_mask(table[name].chunk(0), is_bad, pa.array(values, pa.string()))
        table = with_column(table, name, column)
    return table


def with_column(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, values)
