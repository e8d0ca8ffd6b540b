"""Solving, grading and refereeing the hands of a chunk."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._batch.read.parsed import Fault, Parsed
from hazari._game.cards import PACK, cards_of, text_of
from hazari._game.deals import clashes
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits, union_of
from hazari._kernels.play.referee import play_deals
from hazari._odds.interface import Odds, Verdicts


@dataclass(frozen=True)
class Analysis:
    """A row a hand. Values count only where their mask says so."""

    parsed: Parsed
    faults: dict[int, Fault]
    good: Array  # mask
    graded: Array  # mask: it came arranged
    refereed: Array  # mask: it is in a deal of four good hands
    hands: Array
    played: Verdicts  # as given, or else the best
    best: Verdicts
    loss: Array
    tricks: Array
    points: Array


def analyse(parsed: Parsed, odds: Odds) -> Analysis:
    hands, options = union_of(parsed.groups), odds.options
    arranged, in_deal = parsed.groups[:, 1] != 0, parsed.seats > 0
    given = Splits.zeros(len(hands))
    given.put(arranged, in_playing_order(options.rules, parsed.groups[arranged]))
    deals = np.flatnonzero(in_deal).reshape(-1, 4)
    faults = _clashing(hands, deals) | _illegal(options.rules, given) | parsed.faults
    good = np.ones(len(hands), bool)
    good[list(faults)] = False

    best, played = _judge(odds, hands, given, parsed.seats, good)
    loss = (best.of(options.objective) - played.of(options.objective)).round(9)
    whole = deals[good[deals].all(axis=1)]
    refereed, tricks, points = _referee(options.rules, played.splits, whole)
    return Analysis(
        parsed, faults, good, good & arranged, refereed, hands, played, best, loss, tricks, points
    )


def _clashing(hands: Array, deals: Array) -> dict[int, Fault]:
    faults = {}
    for rows in deals[np.bitwise_or.reduce(hands[deals], axis=1) != PACK].tolist():
        masks = hands[rows].tolist()
        for seat, message in clashes(masks).items():
            faults[rows[seat]] = text_of(cards_of(masks[seat])), message
    return faults


def _illegal(rules: Rules, splits: Splits) -> dict[int, Fault]:
    return {
        row: (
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
        seats = Splits(*(each.take(deals, 0) for each in played))
        tricks[deals], points[deals] = play_deals(rules, seats)
    return refereed, tricks, points
