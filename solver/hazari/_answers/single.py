"""The answers about one hand or one deal: solve, review and play."""

from dataclasses import replace

import numpy as np

from hazari._answers import describe
from hazari._errors import HazariError
from hazari._game.cards import cards_of, mask_of, names_of
from hazari._game.options import Options
from hazari._game.parse import Groups
from hazari._game.rules import PARTITIONS
from hazari._kernels.jit import Array
from hazari._kernels.play.referee import play_deals, play_tricks
from hazari._odds.interface import STEPS, Choices, choose
from hazari._odds.store import table_for
from hazari._odds.table import Table
from hazari._results import Arrangement, Deal, Review, Seat, Solution, Trick
from hazari._runtime import progress


def solve_hand(cards: list[int], options: Options) -> Solution:
    hand = mask_of(cards)
    # The runner-up is measured even when it is not shown, to say whether the best is clear.
    choices, arrangements = _weigh(hand, replace(options, top=max(options.top, 2)))
    lead, margin = _gap(choices, arrangements, options) if len(arrangements) > 1 else (None, None)
    return Solution(
        hand=names_of(cards_of(hand)),
        seat=options.seat,
        partitions=PARTITIONS,
        legal_partitions=choices.legal_partitions,
        arrangements=tuple(arrangements[: options.top]),
        lead=lead,
        lead_margin=margin,
        too_close=lead is not None and margin is not None and lead <= margin,
        **describe.settings_of(options),
    )


def review_arrangement(given: Groups, options: Options) -> Review:
    hand = sum(describe.masks_of(given))
    groups, ranks, reason = _as_played(given, options)
    own = None if reason else (groups, ranks)
    choices, arrangements = _weigh(hand, replace(options, top=1), own)
    loss, margin = (None, None) if reason else _gap(choices, arrangements, options)
    return Review(
        hand=names_of(cards_of(hand)),
        seat=options.seat,
        legal=reason is None,
        reason=reason,
        yours=None if reason else arrangements[1],
        best=arrangements[0],
        loss=loss,
        loss_margin=margin,
        **describe.settings_of(options),
    )


def play_deal(holdings: list[Groups], options: Options) -> Deal:
    groups, ranks = _arrange_deal(holdings, options)
    (winners,), (pots,) = play_tricks(ranks[None], groups[None])
    (tricks,), (points,) = play_deals(ranks[None], groups[None])
    leaders = [0, *winners.tolist()]
    return Deal(
        tricks=tuple(
            Trick(leaders[trick] + 1, winner + 1, int(pots[trick]), _tied(ranks[:, trick], winner))
            for trick, winner in enumerate(winners.tolist())
        ),
        seats=tuple(
            Seat(
                describe.played_groups(options.rules, groups[seat], ranks[seat]),
                int(tricks[seat]),
                int(points[seat]),
                solved=len(holdings[seat]) == 1,
            )
            for seat in range(4)
        ),
        **describe.settings_of(options),
    )


def _weigh(
    hand: int, options: Options, given: tuple[Array, Array] | None = None
) -> tuple[Choices, list[Arrangement]]:
    table = table_for(options)
    choices = _choose_with_progress(hand, table, options, given)
    return choices, describe.arrangements_of(choices, table, options)


def _choose_with_progress(
    hand: int, table: Table, options: Options, given: tuple[Array, Array] | None = None
) -> Choices:
    with progress.task("Sampling", options.samples, "deals") as advance:
        return choose(hand, table, options, given, advance)


def _gap(
    choices: Choices, arrangements: list[Arrangement], options: Options
) -> tuple[float, float | None]:
    """By how much the second arrangement trails the first, and the margin of that."""
    if choices.showings is None:
        first, second = (
            getattr(each, f"expected_{options.objective}") for each in arrangements[:2]
        )
        return round(first - second, 9), None
    behind = choices.showings[1].behind
    if (choices.ranks[0] == choices.ranks[1]).all():
        return 0.0, 0.0
    return behind.value(), behind.cautious_margin(STEPS[options.objective])


def _as_played(given: Groups, options: Options) -> tuple[Array, Array, str | None]:
    """Masks and ranks in the order of play, and the reason if that is illegal."""
    groups, ranks = describe.in_playing_order(options.rules, np.array([describe.masks_of(given)]))
    illegal = len(describe.illegal_rows(options.rules, ranks))
    reason = describe.why_illegal(options.rules, groups[0], ranks[0]) if illegal else None
    return groups[0], ranks[0], reason


def _arrange_deal(holdings: list[Groups], options: Options) -> tuple[Array, Array]:
    groups, ranks = np.empty((4, 4), np.int64), np.empty((4, 4), np.int16)
    # Given arrangements first: an illegal one is refused before any hand is solved.
    for seat, holding in sorted(enumerate(holdings), key=lambda each: -len(each[1])):
        if len(holding) > 1:
            groups[seat], ranks[seat], reason = _as_played(holding, options)
            if reason:
                raise HazariError(f"seat {seat + 1}: {reason}")
        else:
            seated = replace(options, top=1, seat=seat + 1 if options.samples else None)
            choices = _choose_with_progress(mask_of(holding[0]), table_for(options), seated)
            groups[seat], ranks[seat] = choices.groups[0], choices.ranks[0]
    return groups, ranks


def _tied(ranks: Array, winner: int) -> tuple[int, ...]:
    return tuple(seat + 1 for seat in range(4) if seat != winner and ranks[seat] == ranks[winner])
