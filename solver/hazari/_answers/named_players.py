"""The players that go by a name, in the arena, `arrange` and `arrange_many`."""

import numpy as np

from hazari._answers.describe import played_groups
from hazari._game.cards import mask_of
from hazari._game.objectives import OBJECTIVES
from hazari._game.options import Options
from hazari._odds.players import (
    LEVELS,
    Arranger,
    fallible_player,
    greedy_player,
    master_player,
    random_player,
    rule_card_player,
    table_player,
)
from hazari._odds.sources import odds_for
from hazari._odds.store import table_for

_TABLE_PLAYERS = {objective.table_player: objective for objective in OBJECTIVES.values()}


def named_player(name: str, options: Options, sampling_workers: int | None = None) -> Arranger:
    """The table is loaded only for a player that goes by odds, as it may take a calibration."""
    if name in LEVELS:
        return fallible_player(name, options.rules, options.seed)
    if name == "greedy":
        return greedy_player(options.rules)
    if name == "card":
        return rule_card_player(options.rules)
    if name == "random":
        return random_player(options.rules, options.seed)
    if name == "master":
        return master_player(table_for(options))
    if name == "sampled":
        odds = odds_for(options).but(workers=sampling_workers or options.workers)
        return lambda hands: odds.judge(hands)[0].splits
    return table_player(table_for(options), _TABLE_PLAYERS[name])


def arrange_hand(cards: list[int], player: str, options: Options) -> list[list[str]]:
    splits = named_player(player, options)(np.array([mask_of(cards)]))
    return [list(group.cards) for group in played_groups(options.rules, splits.at(0))]
