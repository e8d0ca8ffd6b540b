"""The hands of a chunk are solved, graded and refereed."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._batch.cells.cards import Fault
from hazari._batch.read.chunks import Chunk
from hazari._game.cards import NAMES, PACK, cards_of, spelt_groups
from hazari._kernels.data import Array, Splits, union_of
from hazari._kernels.play.referee import play_deals
from hazari._odds.interface import Odds, Verdicts


@dataclass(frozen=True)
class Analysis:
    """A row a hand, companions too. A figure counts only where the flag named beside it is set."""

    chunk: Chunk
    faults: dict[int, Fault]  # of its own hands
    masks: Array
    seats: Array  # 1 to 4 in a deal, else 0
    in_play: Array  # (n, 4): the hands of each deal in the order of play, if it is seated
    is_whole: Array  # by deal: It has four good hands, and is refereed.
    is_good: Array
    is_graded: Array  # It came arranged.
    is_refereed: Array
    played: Verdicts  # is_good: as given, or else the best
    best: Verdicts  # is_good
    loss: Array  # is_graded
    tricks: Array  # is_refereed
    points: Array  # is_refereed

    @property
    def own(self) -> slice:
        return slice(self.chunk.count)


def analyse(chunk: Chunk, odds: Odds) -> Analysis:
    masks, options, deals = union_of(chunk.groups), odds.options, chunk.deals
    is_arranged = chunk.groups[:, 1] != 0
    given = Splits.zeros(len(masks))
    if is_arranged.any():
        given.put(is_arranged, in_playing_order(options.rules, chunk.groups[is_arranged]))
    in_play, seats = deals.hands.copy(), np.zeros(len(masks), np.int8)
    np.put_along_axis(in_play, deals.turns, deals.hands, axis=1)
    seats[in_play[deals.is_seated]] = np.arange(1, 5)

    causes = _clashes(chunk, masks, in_play[deals.is_seated])
    causes |= {row: f"illegal: {why}" for row, why in illegal_rows(options.rules, given).items()}
    is_good = masks != 0
    is_good[[*causes]] = False

    best, played = _judge(odds, masks, given, seats, is_good)
    loss = (best.of(options.objective) - played.of(options.objective)).round(9)
    is_whole = deals.is_seated & is_good[in_play].all(axis=1)
    is_refereed, whole = np.zeros(len(masks), bool), in_play[is_whole]
    tricks, points = np.zeros((2, len(masks)), np.int64)
    if len(whole):
        is_refereed[whole] = True
        tricks[whole], points[whole] = play_deals(options.rules, splits_at(played.splits, whole))
    return Analysis(
        chunk=chunk,
        faults=_faults(chunk, causes, given),
        masks=masks,
        seats=seats,
        in_play=in_play,
        is_whole=is_whole,
        is_good=is_good,
        is_graded=is_good & is_arranged,
        is_refereed=is_refereed,
        played=played,
        best=best,
        loss=loss,
        tricks=tricks,
        points=points,
    )


def splits_at(splits: Splits, deals: Array) -> Splits:
    return Splits(*(array.take(deals, 0) for array in splits))


def _clashes(chunk: Chunk, masks: Array, deals: Array) -> dict[int, str]:
    causes: dict[int, str] = {}
    for rows in deals[union_of(masks[deals]) != PACK].tolist():
        for one, other in combinations(rows, 2):
            for card in cards_of(int(masks[one] & masks[other]))[:1]:
                both = " and ".join(_holder_of(chunk, row, rows.index(row)) for row in (one, other))
                for row in (one, other):
                    causes.setdefault(row, f"{NAMES[card]} is held by both {both}")
    return causes


def _holder_of(chunk: Chunk, row: int, turn: int) -> str:
    """What tells a hand from the others of its deal."""
    if name := chunk.player_at(row):
        return name
    if (
        row >= chunk.count
        or np.count_nonzero(chunk.lines[max(row - 1, 0) : row + 2] == chunk.lines[row]) == 1
    ):
        return f"line {chunk.lines[row]}"
    return (
        chunk.cell_names[chunk.cells[row]]
        if len(set(chunk.cell_names)) >= 4
        else f"seat {turn + 1}"
    )


def _faults(chunk: Chunk, causes: dict[int, str], given: Splits) -> dict[int, Fault]:
    """Each names its player and its column or key, if the input has several."""
    faults = dict(chunk.faults)
    for row in causes.keys() & range(chunk.count) if causes else ():
        groups = given.masks[row] if causes[row].startswith("illegal") else chunk.groups[row]
        faults[row] = Fault(spelt_groups(groups.tolist()), causes[row])
    for row, (text, cause) in faults.items():
        player, cell = (
            chunk.player_at(row),
            chunk.cell_names[chunk.cells[row]] if chunk.cell_names else "",
        )
        where = [player] if player else []
        if cell not in cause and cell != f"'{player}'":
            where.append(f"in {cell}")
        faults[row] = Fault(text, f"{cause} ({', '.join(where)})" if where else cause)
    return faults


def _judge(
    odds: Odds, hands: Array, given: Splits, seats: Array, good: Array
) -> tuple[Verdicts, Verdicts]:
    """The best arrangements and the played ones. Hands of the same kind are judged together."""
    in_deal, arranged = seats > 0, given.masks[:, 0] != 0
    parts = []
    for dealt, graded in product((False, True), repeat=2):
        rows = np.flatnonzero(good & (in_deal == dealt) & (arranged == graded))
        if len(rows) == len(hands):
            return odds.judge(hands, given if graded else None, seats if dealt else None)
        if len(rows):
            own = given.at(rows) if graded else None
            parts.append((rows, odds.judge(hands[rows], own, seats[rows] if dealt else None)))
    best, played = _blank(len(hands), odds), _blank(len(hands), odds)
    for rows, (some_best, some_played) in parts:
        _place(best, rows, some_best)
        _place(played, rows, some_played)
    return best, played


def _blank(count: int, odds: Odds) -> Verdicts:
    return Verdicts(Splits.zeros(count), *np.zeros((5 if odds.has_margins else 2, count)))


def _place(whole: Verdicts, rows: Array, part: Verdicts) -> None:
    whole.splits.put(rows, part.splits)
    for name, values in vars(part).items():
        if isinstance(values, np.ndarray):
            getattr(whole, name)[rows] = values
