"""What each chunk adds to the verdicts, as a record in a file.

Whether a deal counts depends on all the others, so the verdicts are drawn from that file at the
end. A resumed run then has nothing to rebuild.
"""

import json
import os
import zlib
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.texts import Texts, blanks, bytes_and_offsets, pieces
from hazari._batch.cells.words import LONGEST_NAME
from hazari._batch.judge.mistakes import MISTAKE, mistakes_at
from hazari._batch.judge.solve import Analysis, splits_at
from hazari._batch.read.chunks import ABOUT
from hazari._batch.read.deals import ABSENT
from hazari._game.cards import PACK
from hazari._game.objectives import POINTS
from hazari._game.options import Options
from hazari._kernels.data import Array, union_of
from hazari._kernels.play.dealt import costliest_of_each
from hazari._kernels.play.referee import play_each_alone
from hazari._kernels.play.sittings import NOBODY
from hazari._kernels.text.hashing import BLANK, keys_of_rows
from hazari._odds.interface import Odds
from hazari._odds.sources import unsampled

MOST_MISTAKES = 5  # a player


class Sums(NamedTuple):
    """Over some hands. From `expected` on, they are in the objective's `total_steps`."""

    hands: int
    graded: int
    at_best: int  # how many of those lost nothing
    tricks: int
    points: int
    against_best: int  # what they take of the objective if the other three play their best
    expected: int  # of the arrangements played
    loss: int
    loss_margin: int
    luck_margin: int


# A deal of a table that names players. `points` are those for its match, or -1.
DEAL = np.dtype(
    [
        ("about", ABOUT),
        ("line", "<i8"),
        ("identity", "<i8"),  # the key of its id, players and cards
        ("shuffle", "<i8"),  # the key of its hands in any order, or BLANK unless they are a pack
        ("players", "<i4", 4),
        ("points", "<i2", 4),
        ("strengths", "i1", 4),  # 2 for each other hand that is weaker, and 1 for each equal
        ("is_refereed", "?"),
        ("is_unscored", "?"),  # The table has logged points, but none for this deal.
        ("unarranged", "i1"),  # good hands
    ]
)
_FIGURES = np.dtype(("<i4", len(Sums._fields)))
# A record's sections. A player is a place in `keys`, or NOBODY.
_SECTIONS: dict[str, np.dtype[Any]] = {
    "heading": np.dtype(np.uint8),
    "shuffles": np.dtype("<i8"),  # of each whole pack
    "seatings": np.dtype("<i8"),  # the same, but with the hands in their seats
    "packs": np.dtype(("<i8", 4)),
    "keys": np.dtype("<i8"),  # of the names, those of the chunk's own hands first
    "names": np.dtype(np.uint8),  # of those
    "name_bounds": np.dtype("<i4"),
    "deals": DEAL,
    "deal_figures": _FIGURES,  # four rows a deal
    "lone_players": np.dtype("<i4"),  # of the good hands that are in no deal
    "lone_figures": _FIGURES,
    "mistakes": MISTAKE,  # each player's costliest
    "culprits": np.dtype("<i4"),
    "ids": np.dtype(np.uint8),  # of those mistakes
    "id_bounds": np.dtype("<i4"),
}
_SIZES_BYTES = 8 * len(_SECTIONS)


class Heading(NamedTuple):
    """Where a chunk is from."""

    origin: str  # which file or sheet, where there are several
    table: int  # among all those of the run
    is_scattered: bool
    keeps_the_dealing: bool
    has_arrangements: bool = False
    has_long_names: bool = False


def record_of(analysis: Analysis, odds: Odds, heading: Heading) -> bytes:
    chunk = analysis.chunk
    hands = analysis.masks[chunk.deals.hands]
    is_a_pack = chunk.deals.is_seated & (union_of(hands) == PACK) & chunk.is_first
    packs = hands if is_a_pack.all() else hands[is_a_pack]
    shuffles = (keys_of_rows(packs.ravel()).reshape(-1, 4) @ np.ones(4, np.int64)) | 1
    sections = {"shuffles": shuffles, "seatings": keys_of_rows(packs), "packs": packs}
    if chunk.players is not None:
        sections |= _of_players(analysis, odds)
        sections["deals"]["shuffle"][is_a_pack[chunk.is_first]] = shuffles
        heading = heading._replace(
            has_arrangements=bool(analysis.is_graded.any()),
            has_long_names=(pc.max(pc.utf8_length(chunk.players)).as_py() or 0) > LONGEST_NAME,
        )
    elif not len(packs):
        return b""
    sections["heading"] = np.frombuffer(json.dumps(heading).encode(), np.uint8)
    parts = [
        np.ascontiguousarray(sections.get(name, []), kind.base) for name, kind in _SECTIONS.items()
    ]
    return b"".join(
        [
            np.array([part.nbytes for part in parts], "<i8").data,
            *(part.reshape(-1).view(np.uint8).data for part in parts),
        ]
    )


def _of_players(analysis: Analysis, odds: Odds) -> dict[str, Array]:
    chunk, options = analysis.chunk, odds.options
    assert chunk.player_keys is not None
    coded = pa.array(chunk.player_keys, mask=chunk.player_keys == BLANK).dictionary_encode()
    players = np.append(coded.indices.fill_null(NOBODY), NOBODY)  # The last is for ABSENT.
    own = players[: chunk.count]
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(own), prepend=NOBODY))
    figures, hands = _figures(analysis, options), chunk.deals.hands
    is_lone = np.append(analysis.is_good, False)
    is_lone[hands] = False
    worst = _costliest_rows(own, analysis.loss[analysis.own], min(options.top, MOST_MISTAKES))
    names, name_bounds = _short_texts(chunk.players, firsts)
    ids, id_bounds = _short_texts(chunk.ids, worst)
    return {
        "keys": coded.dictionary.to_numpy(),
        "names": names,
        "name_bounds": name_bounds,
        "deals": _deals(analysis, odds, players),
        "deal_figures": figures.take(hands[chunk.is_first].ravel(), axis=0),
        "lone_players": players[is_lone],
        "lone_figures": figures[is_lone],
        "mistakes": mistakes_at(analysis, worst),
        "culprits": own[worst],
        "ids": ids,
        "id_bounds": id_bounds,
    }


def _short_texts(texts: Texts | None, rows: Array) -> tuple[Array, Array]:
    some = blanks(len(rows)) if texts is None else texts.take(rows).fill_null("")
    return bytes_and_offsets(pc.utf8_slice_codeunits(some, 0, LONGEST_NAME))


def _deals(analysis: Analysis, odds: Odds, players: Array) -> Array:
    chunk = analysis.chunk
    given, is_whole = (
        chunk.deals.at(np.flatnonzero(chunk.is_first)),
        analysis.is_whole[chunk.is_first],
    )
    deals = np.zeros(len(given.hands), DEAL)
    if not len(deals):
        return deals
    hands = np.ascontiguousarray(given.hands.T, np.intp)  # numpy is slow along a short last axis.
    is_there, is_unarranged = hands != ABSENT, analysis.is_good & ~analysis.is_graded
    deals["about"], deals["players"], deals["is_refereed"] = given.about, players[hands].T, is_whole
    deals["line"] = chunk.lines[np.where(is_there, hands, chunk.count - 1)].min(axis=0)
    deals["unarranged"] = (is_there & is_unarranged[hands]).sum(axis=0) + deals["about"]["solved"]
    assert chunk.player_keys is not None
    holdings = keys_of_rows(analysis.masks, chunk.player_keys)[hands] * is_there
    # A deal that was given up does not hide the same one played out.
    deals["identity"] = keys_of_rows(
        deals["about"]["id"], holdings.sum(axis=0), deals["unarranged"]
    )
    deals["points"] = np.where(is_whole, analysis.points[hands], -1).T
    if given.points is not None:
        stands_in = ~is_whole & is_there.all(axis=0) & (given.points.sum(axis=1) == POINTS.most)
        deals["points"][stands_in] = given.points[stands_in]
        deals["is_unscored"] = given.points.max(axis=1) <= 0
    worth = _worth(analysis, odds)[hands]
    deals["strengths"] = 3 + np.sign(worth - worth[:, None]).sum(axis=0).T
    return deals


def _worth(analysis: Analysis, odds: Odds) -> Array:
    """What each hand expects at best, without samples, which would allow for its seat."""
    if not odds.has_margins:
        return analysis.best.of(odds.options.objective)
    worth, is_read = np.zeros(len(analysis.masks)), analysis.masks != 0
    if is_read.any():
        worth[is_read] = (
            unsampled(odds).judge(analysis.masks[is_read])[0].of(odds.options.objective)
        )
    return worth


def _figures(analysis: Analysis, options: Options) -> Array:
    """What each hand adds to its player's sums, with a row of zeros after them for ABSENT."""
    objective, played = options.objective, analysis.played
    amounts = [played.of(objective), analysis.loss]
    if played.loss_margin is not None:
        both = (played, analysis.best)
        margins = (objective.payoff(each.tricks_margin, each.points_margin) for each in both)
        amounts += np.where(analysis.is_graded, played.loss_margin, 0), np.maximum(*margins)
    columns = [
        analysis.is_good,
        analysis.is_graded,
        analysis.is_graded & (analysis.loss == 0),
        analysis.tricks,
        analysis.points,
        _against_best(analysis, options),
        *(np.rint(amount * objective.total_steps) for amount in amounts),
    ]
    figures = np.zeros((len(Sums._fields), len(analysis.loss) + 1), np.int32)
    figures[: len(columns), :-1] = columns
    return np.ascontiguousarray(figures.T)


def _against_best(analysis: Analysis, options: Options) -> Array:
    """What each hand takes as it was played, when the other three play their best."""
    taken, deals = np.zeros(len(analysis.loss), np.int64), analysis.in_play[analysis.is_whole]
    best, played = (splits_at(each.splits, deals) for each in (analysis.best, analysis.played))
    taken[deals] = options.objective.payoff(*play_each_alone(options.rules, played, best))
    return taken


def _costliest_rows(players: Array, loss: Array, top: int) -> Array:
    rows = np.flatnonzero((loss > 0) & (players != NOBODY))
    return rows[costliest_of_each(players[rows], loss[rows], top)]


class Record:
    """One chunk's, whose sections are read when they are asked for."""

    def __init__(self, stream: IO[bytes], start: int) -> None:
        stream.seek(start)
        self._stream, self._sizes = stream, np.frombuffer(stream.read(_SIZES_BYTES), "<i8")
        self._starts = start + _SIZES_BYTES + self._sizes.cumsum() - self._sizes
        self.end = int(self._starts[-1] + self._sizes[-1])

    def __getitem__(self, section: str) -> Array:
        place = [*_SECTIONS].index(section)
        self._stream.seek(self._starts[place])
        data = bytearray(self._sizes[place])
        self._stream.readinto(data)  # type: ignore[attr-defined]
        return np.frombuffer(data, _SECTIONS[section])

    @property
    def heading(self) -> Heading:
        return Heading(*json.loads(self["heading"].tobytes()))

    def texts(self, section: str) -> Texts:
        return pieces(self[f"{section}s"].tobytes(), self[f"{section}_bounds"])


class Journal:
    """A file that is only added to, with the length and checksum of what counts in it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.size, self.checksum = stream, 0, 0

    def write(self, data: bytes) -> None:
        self.stream.seek(0, os.SEEK_END)
        self.stream.write(data)
        self.stream.flush()
        self.size, self.checksum = self.size + len(data), zlib.crc32(data, self.checksum)

    def cut_to(self, size: int, checksum: int) -> bool:
        """Drop what a killed run wrote after that. False if the rest is not as it was written."""
        self.stream.seek(0)
        found, left = 0, size
        while left and (block := self.stream.read(min(left, 1 << 20))):
            found, left = zlib.crc32(block, found), left - len(block)
        if left or found != checksum:
            return False
        self.stream.truncate(size)
        self.size, self.checksum = size, checksum
        return True

    def records(self) -> Iterator[Record]:
        start = 0
        while start < self.size:
            yield (record := Record(self.stream, start))
            start = record.end
