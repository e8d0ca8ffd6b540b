"""Which cards really move between two arrangements of one hand."""

from collections.abc import Sequence

import numpy as np

from hazari._game.cards import GROUP_SLICES, IDS, NAMES, names_of
from hazari._kernels.data import Array
from hazari._kernels.moves import moving_ids, suit_like

NamedGroups = Sequence[Sequence[str]]  # four groups of names such as "TH", the four-card one last


def moved_cards(one: NamedGroups, other: NamedGroups) -> frozenset[str]:
    """The fewest cards that must change group. Three-card groups may change places for free."""
    moving = moving_ids(_ids(one), _ids(other))
    return frozenset(name for card, name in enumerate(NAMES) if (moving >> card) & 1)


def suited_like(groups: NamedGroups, model: NamedGroups) -> list[list[str]]:
    """`groups` in the suits nearest to `model`, with the same ranks and so the same odds.

    Show this beside `model`, or marks fall on idle swaps.
    """
    cards = _ids(groups)
    suit_like(cards, _ids(model))
    return [list(names_of(cards[part])) for part in GROUP_SLICES]


def _ids(groups: NamedGroups) -> Array:
    return np.array([IDS[card] for group in groups for card in group], np.int8)
