"""One hand, as a named player arranges it."""

import numpy as np

from hazari._answers.describe import played_groups
from hazari._answers.named_players import named_player
from hazari._game.cards import mask_of
from hazari._game.options import Options


def arrange_hand(cards: list[int], player: str, options: Options) -> list[list[str]]:
    splits = named_player(player, options)(np.array([mask_of(cards)]))
    return [list(group.cards) for group in played_groups(options.rules, splits.at(0))]
