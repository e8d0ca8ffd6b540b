"""The answers about one hand or one deal: solve, review and play."""

import numpy as np

from hazari._answers.describe import arrangements_of, played_groups, settings_of
from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._errors import HazariError
from hazari._game.cards import cards_of, mask_of, names_of
from hazari._game.grading import grade
from hazari._game.options import Options
from hazari._game.parse import Groups
from hazari._game.rules import PARTITIONS, Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.play.referee import lost_on_a_tie, play_deals, play_tricks, standings_of
from hazari._odds.interface import Choices, Figure, Odds
from hazari._odds.sources import odds_for
from hazari._results import Deal, Review, Seat, Solution, Trick
from hazari._runtime import progress


def solve_hand(cards: list[int], options: Options) -> Solution:
    hand, odds = mask_of(cards), odds_for(options)
    # The runner-up is measured even when it is not shown, to say whether the best is clear.
    choices = _choose(hand, odds.but(top=max(options.top, 2)), greedy=True)
    *listed, greedy = arrangements_of(choices, options)
    lead, margin = _gap(choices, 1) if len(listed) > 1 else (None, None)
    gain, gain_margin = _gap(choices, -1)
    expected = options.objective.payoff(listed[0].expected_tricks, listed[0].expected_points)
    return Solution(
        hand=names_of(cards_of(hand)),
        seat=options.seat,
        partitions=PARTITIONS,
        legal_partitions=choices.legal_partitions,
        arrangements=tuple(listed[: options.top]),
        lead=lead,
        lead_margin=margin,
        too_close=lead is not None and margin is not None and lead <= margin,
        ranked=options.ranked,
        percentile=odds.percentile(expected),
        greedy=greedy,
        gain=gain,
        gain_margin=gain_margin,
        **settings_of(odds.options),
    )


def review_arrangement(given: Groups, options: Options, against: Groups | None = None) -> Review:
    own, reason = _as_played(given, options.rules)
    measured = [] if reason else [own]
    if against:
        measured.append(_legal_split(against, options.rules, "against"))
    hand, odds = int(own.hands), odds_for(options)
    choices = _choose(hand, odds.but(top=1), Splits.joined(measured) if measured else None)
    arrangements = arrangements_of(choices, options)
    loss, margin = (None, None) if reason else _gap(choices, 1)
    difference = _difference(choices, odds) if against and not reason else (None, None)
    return Review(
        hand=names_of(cards_of(hand)),
        seat=options.seat,
        legal=reason is None,
        reason=reason,
        yours=None if reason else arrangements[1],
        best=arrangements[0],
        loss=loss,
        loss_margin=margin,
        grade=None if loss is None else grade(loss, options.objective.name, margin),
        against=arrangements[-1] if against else None,
        difference=difference[0],
        difference_margin=difference[1],
        **settings_of(odds.options),
    )


def play_deal(holdings: list[Groups], options: Options) -> Deal:
    seats = _given_seats(holdings, options.rules)
    unsolved = [seat for seat, holding in enumerate(holdings) if len(holding) == 1]
    if not unsolved:  # Then no odds are needed, which might take a calibration.
        return _refereed(seats, holdings, options)
    odds = odds_for(options).but(top=1)
    for seat in unsolved:
        choices = _choose(mask_of(holdings[seat][0]), odds.dealt_to(seat + 1))
        seats.put(seat, choices.splits.at(0))
    return _refereed(seats, holdings, odds.options)


def _refereed(seats: Splits, holdings: list[Groups], options: Options) -> Deal:
    (led,), (winners,), (pots,) = play_tricks(options.rules, seats.shaped(1, 4))
    (tricks,), (points,) = play_deals(options.rules, seats.shaped(1, 4))
    leaders, ranks = led.tolist(), standings_of(options.rules, seats)
    return Deal(
        tricks=tuple(
            Trick(leaders[trick] + 1, winner + 1, int(pots[trick]), _tied(ranks[:, trick], winner))
            for trick, winner in enumerate(winners.tolist())
        ),
        seats=tuple(
            Seat(
                played_groups(options.rules, seats.at(seat)),
                int(tricks[seat]),
                int(points[seat]),
                solved=len(holdings[seat]) == 1,
            )
            for seat in range(4)
        ),
        **settings_of(options),
    )


def _choose(hand: int, odds: Odds, given: Splits | None = None, greedy: bool = False) -> Choices:
    with progress.task("Sampling", odds.options.samples, "deals") as advance:
        return odds.choose(hand, given, advance, greedy)


def _gap(choices: Choices, row: int) -> Figure:
    """By how much an arrangement trails the first. Equal ranks leave no doubt."""
    behind, ranks = choices.outlooks[row].behind, choices.splits.ranks
    return Figure(0.0, 0.0) if behind.margin and (ranks[0] == ranks[row]).all() else behind


def _difference(choices: Choices, odds: Odds) -> Figure:
    """By how much the first of two given arrangements leads the second."""
    pair, (one, other) = choices.splits.at([-2, -1]), choices.outlooks[-2:]
    if odds.has_margins and (pair.ranks[0] == pair.ranks[1]).all():
        return Figure(0.0, 0.0)
    with progress.task("Comparing", odds.options.samples, "deals") as advance:
        margin = odds.margin_between(pair, advance)
    return Figure(round(other.behind.value - one.behind.value, 9), margin)


def _as_played(given: Groups, rules: Rules) -> tuple[Splits, str | None]:
    """The groups in the order of play, and the reason if they are illegal."""
    splits = in_playing_order(rules, np.array([[*map(mask_of, given)]]))
    return splits.at(0), illegal_rows(rules, splits).get(0)


def _legal_split(given: Groups, rules: Rules, whose: str) -> Splits:
    split, reason = _as_played(given, rules)
    if reason:
        raise HazariError(f"{whose}: {reason}")
    return split


def _given_seats(holdings: list[Groups], rules: Rules) -> Splits:
    """Zeros for the seats that are still to be solved."""
    seats = Splits.zeros(4)
    for seat, holding in enumerate(holdings):
        if len(holding) > 1:
            seats.put(seat, _legal_split(holding, rules, f"seat {seat + 1}"))
    return seats


def _tied(standings: Array, winner: int) -> tuple[int, ...]:
    return tuple(seat + 1 for seat in range(4) if lost_on_a_tie(standings, seat, winner))
