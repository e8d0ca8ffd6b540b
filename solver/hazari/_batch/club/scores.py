"""What a chunk's named hands scored. This part of the club's sums is done by the workers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.analyse import Analysis
from hazari._batch.mistakes import Stored, packed_mistake
from hazari._batch.names import LONGEST_NAME
from hazari._game.options import Options
from hazari._kernels.data import Array

MOST_MISTAKES = 5  # a player
NOBODY = -1


class Sums(NamedTuple):
    """Over some hands. From `expected` on, they are in the objective's `total_steps`."""

    hands: int
    graded: int
    tricks: int
    points: int
    expected: int  # of the arrangements played
    loss: int
    loss_margin: int
    luck_margin: int


@dataclass(frozen=True)
class Scores:
    """A player is a place in `names`, or NOBODY."""

    names: list[str]  # in the order that they come
    any_cut: bool  # Was a name too long to keep whole?
    sums: Array  # by (player, whether refereed, field of Sums)
    unnamed: int  # good hands
    mistakes: list[tuple[int, Stored]]  # each player's costliest, in the order of the deals
    # By deal, where all four seats are named:
    players: Array  # (deal, seat)
    points: Array  # (deal, seat), all 0 unless it was refereed
    lines: Array
    origin: str


def scores_of(analysis: Analysis, options: Options, origin: str) -> Scores | None:
    parsed = analysis.parsed
    if parsed.players is None:
        return None
    names, players = _numbered(parsed.players, parsed.input_order)
    counts = analysis.good & (players != NOBODY)
    sums = np.zeros((len(names), 2, len(Sums._fields)), np.int64)
    where = players[counts], analysis.refereed[counts].astype(np.intp)
    np.add.at(sums, where, _figures(analysis, options)[counts])
    deals = np.flatnonzero(parsed.seats > 0).reshape(-1, 4)
    deals = deals[(players[deals] != NOBODY).all(axis=1)]
    worst = _costliest_rows(players, analysis.loss, min(options.top, MOST_MISTAKES))
    return Scores(
        names=names,
        any_cut=(pc.max(pc.utf8_length(parsed.players)).as_py() or 0) > LONGEST_NAME,
        sums=sums,
        unnamed=int(analysis.good.sum() - counts.sum()),
        mistakes=[(int(players[row]), _mistake(analysis, row, origin)) for row in worst],
        players=players[deals],
        points=analysis.points[deals],
        lines=parsed.lines[deals].min(axis=1),
        origin=origin,
    )


def _numbered(players: pa.Array, input_order: Array | None) -> tuple[list[str], Array]:
    short = pc.utf8_slice_codeunits(players, 0, LONGEST_NAME)
    names = (short if input_order is None else short.take(input_order)).drop_null().unique()
    return names.to_pylist(), pc.index_in(short, names).fill_null(NOBODY).to_numpy()


def _figures(analysis: Analysis, options: Options) -> Array:
    """By (row, field of Sums)."""
    objective, played = options.objective, analysis.played
    amounts = [played.of(objective), analysis.loss, *np.zeros((2, len(analysis.loss)))]
    if played.loss_margin is not None:
        both = (played, analysis.best)
        margins = (objective.payoff(each.tricks_margin, each.points_margin) for each in both)
        amounts[2:] = played.loss_margin * analysis.graded, np.maximum(*margins)
    steps = (np.rint(each * objective.total_steps) for each in amounts)
    counts = (analysis.good, analysis.graded, analysis.tricks, analysis.points)
    return np.column_stack([*counts, *steps]).astype(np.int64)


def _costliest_rows(players: Array, loss: Array, top: int) -> Array:
    rows = np.flatnonzero((loss > 0) & (players != NOBODY))
    rows = rows[np.lexsort((-loss[rows], players[rows]))]
    places = np.arange(len(rows)) - np.searchsorted(players[rows], players[rows])
    return np.sort(rows[places < top])


def _mistake(analysis: Analysis, row: int, origin: str) -> Stored:
    mistake = packed_mistake(analysis, row, origin)
    return mistake | {"id": mistake["id"] and mistake["id"][:LONGEST_NAME]}
