"""Stage 4, solve: the hands of a chunk are solved, graded and refereed."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._batch.hands import Fault, Hands
from hazari._game.cards import PACK, cards_of, text_of
from hazari._game.deals import clashes
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits, union_of
from hazari._kernels.play.referee import play_deals
from hazari._odds.interface import Odds, Verdicts


@dataclass(frozen=True)
class Analysis:
    """A row a hand. A figure counts only in the rows that the flag named beside it marks."""

    hands: Hands
    faults: dict[int, Fault]
    is_good: Array
    is_graded: Array  # It came arranged.
    is_refereed: Array  # It is in a deal of four good hands.
    played: Verdicts  # is_good: as given, or else the best
    best: Verdicts  # is_good
    loss: Array  # is_graded
    tricks: Array  # is_refereed
    points: Array  # is_refereed


def analyse(hands: Hands, odds: Odds) -> Analysis:
    masks, options = union_of(hands.groups), odds.options
    is_arranged = hands.groups[:, 1] != 0
    given = Splits.zeros(len(masks))
    given.put(is_arranged, in_playing_order(options.rules, hands.groups[is_arranged]))
    deals = np.flatnonzero(hands.seats).reshape(-1, 4)
    faults = _clashing(masks, deals) | _illegal(options.rules, given) | hands.faults
    is_good = np.ones(len(masks), bool)
    is_good[list(faults)] = False

    best, played = _judge(odds, masks, given, hands.seats, is_good)
    loss = (best.of(options.objective) - played.of(options.objective)).round(9)
    whole = deals[is_good[deals].all(axis=1)]
    is_refereed, tricks, points = _referee(options.rules, played.splits, whole)
    is_graded = is_good & is_arranged
    return Analysis(
        hands, faults, is_good, is_graded, is_refereed, played, best, loss, tricks, points
    )


def _clashing(hands: Array, deals: Array) -> dict[int, Fault]:
    faults = {}
    for rows in deals[np.bitwise_or.reduce(hands[deals], axis=1) != PACK].tolist():
        masks = hands[rows].tolist()
        for seat, message in clashes(masks).items():
            faults[rows[seat]] = Fault(text_of(cards_of(masks[seat])), message)
    return faults


def _illegal(rules: Rules, splits: Splits) -> dict[int, Fault]:
    return {
        row: Fault(
            " | ".join(text_of(cards_of(mask)) for mask in splits.masks[row].tolist()),
            f"illegal: {reason}",
        )
        for row, reason in illegal_rows(rules, splits).items()
    }


def _judge(
    odds: Odds, hands: Array, given: Splits, seats: Array, good: Array
) -> tuple[Verdicts, Verdicts]:
    """The best arrangements and the played ones. Hands of the same kind are judged together."""
    in_deal, arranged = seats > 0, given.masks[:, 0] != 0
    parts = []
    for dealt, graded in product((False, True), repeat=2):
        rows = np.flatnonzero(good & (in_deal == dealt) & (arranged == graded))
        if len(rows):
            own = given.at(rows) if graded else None
            parts.append((rows, odds.judge(hands[rows], own, seats[rows] if dealt else None)))
    if parts and len(parts[0][0]) == len(hands):
        return parts[0][1]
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


def _referee(rules: Rules, played: Splits, deals: Array) -> tuple[Array, Array, Array]:
    """Which rows were refereed, and each row's tricks and points."""
    refereed = np.zeros(len(played.masks), bool)
    refereed[deals] = True
    tricks, points = np.zeros((2, len(refereed)), np.int64)
    if len(deals):
        seats = Splits(*(array.take(deals, 0) for array in played))
        tricks[deals], points[deals] = play_deals(rules, seats)
    return refereed, tricks, points
