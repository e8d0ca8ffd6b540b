"""The referee. Sampling, calibration, play, the arena and batches all decide tricks here."""

from typing import NamedTuple

import numpy as np

from hazari._compiler.marks import inline, kernel
from hazari._game.cards import EVERY_SUIT
from hazari._game.rules import Rules
from hazari._kernels.bits import count_bits, widened
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.evaluate import points_in
from hazari._kernels.lookup import lookup_for

_SPARE_BITS = 4


@inline
def spare_value(lookup: Record, quad: int, rank: int) -> int:
    """The value that is left when those of its rank are taken from a four-card group."""
    spare = 0
    for value in range(13):
        spare += value * count_bits((quad >> value) & EVERY_SUIT)
    for place in range(3):
        spare -= widened(lookup.values[rank, place])
    return spare


@kernel
def add_spares(lookup: Record, masks: Array, ranks: Array, standings: Array) -> None:
    for row in range(len(masks)):
        for trick in range(4):
            standings[row, trick] = ranks[row, trick] << _SPARE_BITS
        standings[row, 3] |= spare_value(lookup, masks[row, 3], ranks[row, 3])


def spare_bits(rules: Rules) -> int:
    """How many of a standing's bits lie under its rank."""
    return _SPARE_BITS * rules.spare_breaks_ties


def standings_of(rules: Rules, splits: Splits) -> Array:
    """What groups are compared by: the rank, and under it the spare's value if that breaks ties."""
    if not rules.spare_breaks_ties:
        return splits.ranks
    rows = splits.shaped(-1)
    standings = np.empty_like(rows.ranks)
    add_spares(lookup_for(rules), *rows, standings)
    return standings.reshape(splits.ranks.shape)


@inline
def trick_winner(leader: int, a: int, b: int, c: int, d: int) -> int:
    """The seat, 0 to 3, that takes a trick: the highest standing, and of equals the last played.

    Each seat's bid is:  bit  15 .... 2  1 ................. 0
                              standing   turns after the leader
    """
    best = max(
        (a << 2) | ((0 - leader) & 3),
        (b << 2) | ((1 - leader) & 3),
        (c << 2) | ((2 - leader) & 3),
        (d << 2) | ((3 - leader) & 3),
    )
    return (leader + best) & 3


@inline
def lost_on_a_tie(standings: Array, seat: int, winner: int) -> bool:
    """`standings` are those of one trick, by seat."""
    return bool(seat != winner and standings[seat] == standings[winner])


@inline
def next_leader(fixed_order: bool, leader: int, winner: int) -> int:
    return leader if fixed_order else winner


@kernel
def referee(
    fixed_order: bool, masks: Array, standings: Array, leaders: Array, winners: Array, pots: Array
) -> None:
    for deal in range(len(standings)):
        leader = 0
        for trick in range(4):
            played, cards = standings[deal, :, trick], masks[deal, :, trick]
            winner = trick_winner(leader, played[0], played[1], played[2], played[3])
            leaders[deal, trick], winners[deal, trick] = leader, winner
            leader = next_leader(fixed_order, leader, winner)
            pots[deal, trick] = points_in(cards[0] | cards[1] | cards[2] | cards[3])


@kernel
def add_up(winners: Array, pots: Array, tricks: Array, points: Array) -> None:
    for deal in range(len(winners)):
        for trick in range(4):
            tricks[deal, winners[deal, trick]] += 1
            points[deal, winners[deal, trick]] += pots[deal, trick]


class Tricks(NamedTuple):
    """By (deal, trick)."""

    leaders: Array
    winners: Array
    pots: Array


class Takings(NamedTuple):
    """By (deal, seat)."""

    tricks: Array
    points: Array


def play_tricks(rules: Rules, deals: Splits) -> Tricks:
    """Referee splits by (deal, seat)."""
    played = Tricks(*np.empty((3, len(deals.ranks), 4), np.int64))
    referee(rules.fixed_order, deals.masks, standings_of(rules, deals), *played)
    return played


def play_deals(rules: Rules, deals: Splits) -> Takings:
    takings = Takings(*np.zeros((2, len(deals.ranks), 4), np.int64))
    played = play_tricks(rules, deals)
    add_up(played.winners, played.pots, *takings)
    return takings


@kernel
def _referee_each_alone(
    fixed_order: bool, own: Array, own_masks: Array, others: Array, masks: Array, takings: Array
) -> None:
    """`own` and `others` are standings, and each is followed by the masks of its groups."""
    for deal in range(len(own)):
        for seat in range(4):
            leader = 0
            for trick in range(4):
                mine, theirs = own[deal, seat, trick], others[deal, :, trick]
                winner = trick_winner(
                    leader,
                    mine if seat == 0 else theirs[0],
                    mine if seat == 1 else theirs[1],
                    mine if seat == 2 else theirs[2],
                    mine if seat == 3 else theirs[3],
                )
                leader, cards = next_leader(fixed_order, leader, winner), masks[deal, :, trick]
                loot = (cards[0] | cards[1] | cards[2] | cards[3]) ^ cards[seat]
                pot = points_in(loot) + points_in(own_masks[deal, seat, trick])
                takings[0, deal, seat] += winner == seat
                takings[1, deal, seat] += pot * (winner == seat)


def play_each_alone(rules: Rules, own: Splits, others: Splits) -> Takings:
    """What each seat takes with its `own` split, when the other three play the `others`."""
    takings = np.zeros((2, len(own.ranks), 4), np.int64)
    standings = standings_of(rules, own), own.masks, standings_of(rules, others), others.masks
    _referee_each_alone(rules.fixed_order, *standings, takings)
    return Takings(*takings)
