"""What a chunk's named hands scored. Workers add that up, and the ledger takes it in order."""

import io
import json
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.names import LONGEST_NAME
from hazari._batch.solve import Analysis
from hazari._batch.write.mistakes import mistakes_at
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
class ClubScores:
    """A player is a place in `names`, or NOBODY."""

    names: list[str]  # in the order that they come
    any_cut: bool  # Was a name too long to keep whole?
    sums: Array  # by (player, whether refereed, field of Sums)
    unnamed: int  # good hands
    # Each player's costliest mistakes, in the order of the deals:
    mistakes: Array  # of MISTAKE
    culprits: Array
    mistake_ids: list[str | None]
    # By deal, where any seat is named:
    players: Array  # (deal, seat)
    points: Array  # (deal, seat), all 0 unless it was refereed
    lines: Array
    origin: str

    def to_bytes(self) -> bytes:
        arrays = {
            name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        others = json.dumps(
            {name: value for name, value in vars(self).items() if name not in arrays}
        )
        np.savez(stream := io.BytesIO(), others=np.frombuffer(others.encode(), np.uint8), **arrays)  # type: ignore[arg-type]
        return zlib.compress(stream.getvalue(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> "ClubScores":
        arrays = dict(np.load(io.BytesIO(zlib.decompress(data))))
        return cls(**json.loads(arrays.pop("others").tobytes()), **arrays)


def scores_of(analysis: Analysis, options: Options, origin: str) -> ClubScores | None:
    hands = analysis.hands
    if hands.players is None:
        return None
    names, players = _numbered(hands.players, hands.input_order)
    counts = analysis.is_good & (players != NOBODY)
    sums = np.zeros((len(names), 2, len(Sums._fields)), np.int64)
    where = players[counts], analysis.is_refereed[counts].astype(np.intp)
    np.add.at(sums, where, _figures(analysis, options)[counts])
    deals = np.flatnonzero(hands.seats > 0).reshape(-1, 4)
    deals = deals[(players[deals] != NOBODY).any(axis=1)]
    worst = _costliest_rows(players, analysis.loss, min(options.top, MOST_MISTAKES))
    return ClubScores(
        names=names,
        any_cut=(pc.max(pc.utf8_length(hands.players)).as_py() or 0) > LONGEST_NAME,
        sums=sums,
        unnamed=int(analysis.is_good.sum() - counts.sum()),
        mistakes=mistakes_at(analysis, worst),
        culprits=players[worst],
        mistake_ids=_short_ids(hands.ids, worst),
        players=players[deals],
        points=analysis.points[deals],
        lines=hands.lines[deals].min(axis=1),
        origin=origin,
    )


def _short_ids(ids: pa.Array | None, rows: Array) -> list[str | None]:
    if ids is None:
        return [None] * len(rows)
    return list(pc.utf8_slice_codeunits(ids.take(rows), 0, LONGEST_NAME).to_pylist())


def _numbered(players: pa.Array, input_order: Array | None) -> tuple[list[str], Array]:
    short = pc.utf8_slice_codeunits(players, 0, LONGEST_NAME)
    names = (short if input_order is None else short.take(input_order)).drop_null().unique()
    return names.to_pylist(), pc.index_in(short, names).fill_null(NOBODY).to_numpy()


def _figures(analysis: Analysis, options: Options) -> Array:
    """What each row adds to its player's sums, with a column for each field of `Sums`."""
    objective, played = options.objective, analysis.played
    amounts = [played.of(objective), analysis.loss, *np.zeros((2, len(analysis.loss)))]
    if played.loss_margin is not None:
        both = (played, analysis.best)
        margins = (
            objective.payoff(verdicts.tricks_margin, verdicts.points_margin) for verdicts in both
        )
        amounts[2:] = np.where(analysis.is_graded, played.loss_margin, 0), np.maximum(*margins)
    steps = (np.rint(amount * objective.total_steps) for amount in amounts)
    counts = (analysis.is_good, analysis.is_graded, analysis.tricks, analysis.points)
    return np.column_stack([*counts, *steps]).astype(np.int64)


def _costliest_rows(players: Array, loss: Array, top: int) -> Array:
    rows = np.flatnonzero((loss > 0) & (players != NOBODY))
    rows = rows[np.lexsort((-loss[rows], players[rows]))]
    places = np.arange(len(rows)) - np.searchsorted(players[rows], players[rows])
    return np.sort(rows[places < top])
