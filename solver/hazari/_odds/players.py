"""Ways of playing. Sampling, calibration and the arena all use this one interface."""

from collections.abc import Callable
from functools import cache

import numpy as np

from hazari._game.objectives import TRICKS, Objective
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.shuffle import stream_for
from hazari._kernels.search.at_random import split_at_random
from hazari._kernels.search.by_cards import search_by_cards
from hazari._kernels.search.by_values import search_by_values
from hazari._kernels.search.keys import ROWS, scores_for
from hazari._odds.table import Table

Player = Callable[[Array], Splits]  # given the masks of some hands


def table_player(table: Table, objective: Objective = TRICKS, seat: int | None = None) -> Player:
    search = search_by_values if objective.rises_with_rank else search_by_cards
    lookup, scores = lookup_for(table.rules), table.scores(objective, seat)
    return lambda hands: search(lookup, scores, hands)


def greedy_player(rules: Rules) -> Player:
    """The strongest first group, then the strongest second that any suiting of it leaves."""
    lookup, scores = lookup_for(rules), _no_weights()
    return lambda hands: search_by_values(lookup, scores, hands)


def random_player(rules: Rules, seed: int) -> Player:
    lookup, stream = lookup_for(rules), stream_for("random player", seed)
    return lambda hands: split_at_random(lookup, stream, hands)


def opponent_of(table: Table, seed: int) -> Player:
    """The player that a table was calibrated against."""
    if table.opponents == "expert":
        return table_player(table)
    if table.opponents == "greedy":
        return greedy_player(table.rules)
    return random_player(table.rules, seed)


def arrange_deals(player: Player, deals: Array) -> Splits:
    """Hands by (deal, seat) become splits by (deal, seat)."""
    return player(deals.reshape(-1)).shaped(*deals.shape)


@cache
def _no_weights() -> Record:
    """With equal scores the order of preference decides, and it is greedy."""
    return scores_for(np.zeros((ROWS, RANKS)))
