"""From masks and ranks to the named results that users read."""

from typing import Any

import numpy as np

from hazari._answers.certainty import is_certain
from hazari._game.cards import GROUP_SLICES, mask_of, names_of
from hazari._game.options import Options
from hazari._game.parse import Groups
from hazari._game.rules import Rules, type_of
from hazari._kernels.convert import rows_of_groups
from hazari._kernels.evaluate import ranks_of
from hazari._kernels.jit import Array
from hazari._kernels.lookup import lookup_for
from hazari._odds.interface import Choices, by_samples, by_table
from hazari._odds.table import Table
from hazari._results import Arrangement, Group, PlayedGroup


def settings_of(options: Options) -> dict[str, Any]:
    """The fields of `Settings`."""
    names = ("objective", "samples", "seed", "opponents")
    return {name: getattr(options, name) for name in names} | vars(options.rules)


def masks_of(groups: Groups) -> list[int]:
    return [mask_of(group) for group in groups]


def in_playing_order(rules: Rules, groups: Array) -> tuple[Array, Array]:
    """Masks and ranks of (n, 4) groups, the three-card ones sorted. Equals keep their order."""
    ranks = ranks_of(lookup_for(rules), groups)
    order = np.argsort(np.where(np.arange(4) < 3, -ranks, 1), axis=1, kind="stable")
    return np.take_along_axis(groups, order, 1), np.take_along_axis(ranks, order, 1)


def illegal_rows(rules: Rules, ranks: Array) -> Array:
    return np.flatnonzero(ranks[:, 3] > ranks[:, 2] + rules.fourth_allowance)


def why_illegal(rules: Rules, groups: Array, ranks: Array) -> str:
    third, fourth = (
        f"{' '.join(group.cards)} ({group.type})"
        for group in played_groups(rules, groups, ranks)[2:]
    )
    return f"the four-card group must be the weakest, but {fourth} beats {third}"


def played_groups(rules: Rules, groups: Array, ranks: Array) -> tuple[PlayedGroup, ...]:
    cards = rows_of_groups(lookup_for(rules), groups[None].copy(), ranks[None].copy())[0].tolist()
    return tuple(
        PlayedGroup(names_of(cards[part]), type_of(rank), rank)
        for part, rank in zip(GROUP_SLICES, ranks.tolist(), strict=True)
    )


def arrangements_of(choices: Choices, table: Table, options: Options) -> list[Arrangement]:
    showings = choices.showings
    verdicts = (
        by_samples(choices.groups, choices.ranks, showings, options.objective)
        if showings
        else by_table(table, options.seat, choices.groups, choices.ranks)
    )
    arrangements = []
    for row in range(len(choices.groups)):
        groups = _groups_with_odds(choices, row, table, options)
        hauls = showings[row].hauls if showings else []
        arrangements.append(
            Arrangement(
                groups,
                spare=groups[3].cards[3],
                expected_tricks=float(verdicts.tricks[row]),
                expected_points=float(verdicts.points[row]),
                tricks_margin=_margin_at(verdicts.tricks_margin, row),
                points_margin=_margin_at(verdicts.points_margin, row),
                trick_chances=tuple(haul.value() for haul in hauls) or None,
                trick_chance_margins=tuple(min(haul.cautious_margin(1), 1) for haul in hauls)
                or None,
            )
        )
    return arrangements


def _margin_at(margins: Array | None, row: int) -> float | None:
    return None if margins is None else float(margins[row])


def _groups_with_odds(
    choices: Choices, row: int, table: Table, options: Options
) -> tuple[Group, ...]:
    hand, groups = int(choices.groups[row].sum()), []
    for trick, group in enumerate(
        played_groups(table.rules, choices.groups[row], choices.ranks[row])
    ):
        certain = is_certain(hand, table.rules, options.seat, trick, group.rank)
        if choices.showings:
            wins = choices.showings[row].wins[trick]
            win, margin = wins.value(), 0.0 if certain else min(wins.cautious_margin(1), 1)
        else:
            win, margin = float(table.chances(options.seat)[trick, group.rank]), None
        groups.append(Group(group.cards, group.type, group.rank, win, margin, certain))
    return tuple(groups)
