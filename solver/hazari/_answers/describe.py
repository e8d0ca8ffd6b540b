"""From masks and ranks to the named results that users read."""

from typing import Any

from hazari._game.cards import GROUP_SLICES, names_of
from hazari._game.house_rules import keywords
from hazari._game.options import Options
from hazari._game.rules import Rules, type_of
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.data import Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.certainty import is_certain
from hazari._odds.interface import Choices, Outlook
from hazari._odds.sources import kind_of_odds
from hazari._results import Arrangement, Group, PlayedGroup


def settings_of(options: Options) -> dict[str, Any]:
    """The fields of `Settings`, from the options of the odds that were used."""
    method = {name: getattr(options, name) for name in ("samples", "seed", "opponents")}
    names = {"objective": options.objective.name, "odds": kind_of_odds(options).name}
    return method | names | keywords(options.rules)


def played_groups(rules: Rules, split: Splits) -> tuple[PlayedGroup, ...]:
    return groups_of_each(rules, Splits.joined([split]))[0]


def groups_of_each(rules: Rules, splits: Splits) -> list[tuple[PlayedGroup, ...]]:
    hands = map(names_of, ids_of_splits(lookup_for(rules), splits).tolist())
    return [
        tuple(map(PlayedGroup, (cards[part] for part in GROUP_SLICES), map(type_of, ranks), ranks))
        for cards, ranks in zip(hands, splits.ranks.tolist(), strict=True)
    ]


def arrangements_of(choices: Choices, options: Options) -> list[Arrangement]:
    splits, rules = choices.splits, options.rules
    hand, cards = sum(splits.masks[0].tolist()), ids_of_splits(lookup_for(rules), splits).tolist()
    return [
        _arrangement(hand, rules, names_of(ids), ranks, outlook)
        for ids, ranks, outlook in zip(cards, splits.ranks.tolist(), choices.outlooks, strict=True)
    ]


def _arrangement(
    hand: int, rules: Rules, cards: tuple[str, ...], ranks: list[int], outlook: Outlook
) -> Arrangement:
    groups = []
    for trick, (part, rank) in enumerate(zip(GROUP_SLICES, ranks, strict=True)):
        certain = is_certain(hand, rules.free_fourth, trick, rank)
        win, margin = outlook.wins[trick]
        margin = 0.0 if certain and margin else margin
        groups.append(Group(cards[part], type_of(rank), rank, win, margin, certain))
    return Arrangement(
        tuple(groups),
        spare=groups[3].cards[3],
        expected_tricks=outlook.tricks.value,
        expected_points=outlook.points.value,
        tricks_margin=outlook.tricks.margin,
        points_margin=outlook.points.margin,
        trick_chances=tuple(chance.value for chance in outlook.trick_chances) or None,
        trick_chance_margins=tuple(chance.margin or 0.0 for chance in outlook.trick_chances)
        or None,
    )
