"""Solving, grading and refereeing the hands of a chunk."""

from dataclasses import dataclass, replace

import numpy as np

from hazari._answers import describe
from hazari._batch.read.parsed import Fault, Parsed
from hazari._game.cards import PACK, cards_of, text_of
from hazari._game.options import Options
from hazari._game.parse import clashes
from hazari._game.rules import Rules
from hazari._kernels.jit import Array
from hazari._kernels.play.referee import play_deals
from hazari._odds.interface import Verdicts, judge_many
from hazari._odds.table import Table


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


def analyse(parsed: Parsed, table: Table, options: Options) -> Analysis:
    hands = parsed.groups.sum(axis=1)
    arranged, in_deal = parsed.groups[:, 1] != 0, parsed.seats > 0
    given = np.zeros((len(hands), 4), np.int64), np.zeros((len(hands), 4), np.int16)
    given[0][arranged], given[1][arranged] = describe.in_playing_order(
        table.rules, parsed.groups[arranged]
    )
    deals = np.flatnonzero(in_deal).reshape(-1, 4)
    faults = _clashing(hands, deals) | _illegal(table.rules, *given) | parsed.faults
    good = np.ones(len(hands), bool)
    good[list(faults)] = False

    best, played = _blank(len(hands)), _blank(len(hands))
    for dealt in (False, True):
        seated = replace(options, seat=None) if dealt else options  # A deal knows its own seats.
        for graded in (False, True):
            rows = np.flatnonzero(good & (in_deal == dealt) & (arranged == graded))
            if len(rows):
                own = (given[0][rows], given[1][rows]) if graded else None
                verdicts = judge_many(hands[rows], table, seated, parsed.seats[rows], own)
                _place(best, rows, verdicts[0])
                _place(played, rows, verdicts[1])

    loss = (best.of(options.objective) - played.of(options.objective)).round(9)
    refereed, tricks, points = _referee(played, deals[good[deals].all(axis=1)])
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


def _illegal(rules: Rules, groups: Array, ranks: Array) -> dict[int, Fault]:
    return {
        row: (
            " | ".join(text_of(cards_of(group)) for group in groups[row].tolist()),
            "illegal: " + describe.why_illegal(rules, groups[row], ranks[row]),
        )
        for row in describe.illegal_rows(rules, ranks).tolist()
    }


def _blank(count: int) -> Verdicts:
    return Verdicts(
        np.zeros((count, 4), np.int64), np.zeros((count, 4), np.int16), *np.zeros((5, count))
    )


def _place(whole: Verdicts, rows: Array, part: Verdicts) -> None:
    where = slice(None) if len(rows) == len(whole.groups) else rows  # A slice copies faster.
    for name, values in vars(part).items():
        if values is not None:
            getattr(whole, name)[where] = values


def _referee(played: Verdicts, deals: Array) -> tuple[Array, Array, Array]:
    refereed = np.zeros(len(played.groups), bool)
    refereed[deals] = True
    tricks, points = np.zeros((2, len(refereed)), np.int64)
    if len(deals):
        tricks[deals], points[deals] = play_deals(
            played.ranks.take(deals, 0), played.groups.take(deals, 0)
        )
    return refereed, tricks, points
