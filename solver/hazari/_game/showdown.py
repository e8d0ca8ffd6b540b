"""Which of some typed groups wins. It is plain Python, so that the answer comes at once."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from hazari._errors import HazariError
from hazari._game.card_text import cards_if_any, count_cards, is_blank, within_limit
from hazari._game.parse import read_group
from hazari._game.rules import Rules, Strength, cached_by_rules, strengths

_BETWEEN_GROUPS = re.compile(r"[|/]|\bvs\b\.?", re.IGNORECASE)
_MOST_GROUPS = 100


class RankedGroup(NamedTuple):
    cards: tuple[int, ...]  # ids as players order them, with any spare last
    rank: int

    @property
    def values(self) -> list[int]:
        return [card // 4 for card in self.cards]


class Showdown(NamedTuple):
    """Groups are numbered from 0, in the order of play."""

    groups: list[RankedGroup]
    order: list[int]  # their numbers, from the winner down
    by_spare: bool  # Did the spares of the best groups count?

    @property
    def repeated(self) -> list[int]:
        """The cards that are in more than one group, which no real trick could show."""
        counts = Counter(card for group in self.groups for card in group.cards)
        return [card for card, count in counts.items() if count > 1]


def read_groups(arguments: Sequence[str]) -> list[list[int]]:
    """An argument is a group or several. Without quotes it is one card, and they run together."""
    within_limit(" ".join(arguments))
    texts = [text for argument in arguments for text in _cut(argument)]
    if not any(map(_has_several_cards, texts)):
        texts = _cut(" ".join(arguments))
    if not 1 <= len(texts) <= _MOST_GROUPS:
        raise HazariError(f"give 1 to {_MOST_GROUPS} groups, not {len(texts)}")
    return [_read_numbered(text, number) for number, text in enumerate(texts, 1)]


def _cut(text: str) -> list[str]:
    """An empty argument is kept, to be refused: dropping it would renumber the later groups."""
    parts = _BETWEEN_GROUPS.split(text)
    return parts if len(parts) == 1 else [part for part in parts if not is_blank(part)]


def _has_several_cards(text: str) -> bool:
    return max(len(cards_if_any(text) or []), count_cards(text)) > 1


def _read_numbered(text: str, number: int) -> list[int]:
    try:
        return read_group(text)
    except HazariError as error:
        hint = ", each group in its own quotes" if count_cards(text) > 4 else ""
        raise HazariError(f"group {number}: {error}{hint}") from None


def settle(groups: list[list[int]], rules: Rules) -> Showdown:
    """The highest rank wins, and of equals the later. Spares count only if each of them has one."""
    ranked = [ranked_group(cards, rules) for cards in groups]
    top = max(group.rank for group in ranked)
    by_spare = rules.spare_breaks_ties and all(
        len(group.cards) == 4 for group in ranked if group.rank == top
    )

    def standing(number: int) -> tuple[int, list[int], int]:
        group = ranked[number]
        return group.rank, group.values[3:] if by_spare else [], number

    return Showdown(ranked, sorted(range(len(ranked)), key=standing, reverse=True), by_spare)


def ranked_group(cards: Sequence[int], rules: Rules) -> RankedGroup:
    """Of two cards that make the same rank, the one of the lower suit is the spare."""
    ranks = _ranks_by_strength(rules)
    triples = combinations(sorted(cards, reverse=True), 3)
    rank, best = max((ranks[_strength_of(triple)], triple) for triple in triples)
    values = strengths(rules)[rank].values
    in_order = sorted(best, key=lambda card: values.index(card // 4))
    return RankedGroup((*in_order, *(card for card in cards if card not in best)), rank)


def _strength_of(descending: Sequence[int]) -> Strength:
    suits = {card % 4 for card in descending}
    return Strength(tuple(card // 4 for card in descending), suited=len(suits) == 1)


@cached_by_rules
def _ranks_by_strength(rules: Rules) -> dict[Strength, int]:
    """The values of each strength descend here, even a pair's."""
    return {
        Strength(tuple(sorted(values, reverse=True)), suited): rank
        for rank, (values, suited) in enumerate(strengths(rules))
    }
