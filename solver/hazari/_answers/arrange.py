"""One hand, as a named player arranges it."""

import numpy as np

from hazari._answers.arena import side_of
from hazari._answers.describe import played_groups
from hazari._game.cards import mask_of
from hazari._game.options import Options
from hazari._odds.sources import odds_for


def arrange_hand(cards: list[int], player: str, options: Options) -> list[list[str]]:
    odds, hands = odds_for(options), np.array([mask_of(cards)])
    splits = (
        odds.judge(hands)[0].splits if player == "sampled" else side_of(player, player, odds)(hands)
    )
    return [list(group.cards) for group in played_groups(options.rules, splits.at(0))]
