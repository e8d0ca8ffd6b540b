"""Ways of playing. Sampling, calibration and the arena all use this one interface."""

from collections.abc import Callable
from functools import cache

import numpy as np

from hazari._game.rules import RANKS, Rules
from hazari._kernels.jit import Array, Record
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.shuffle import stream_for
from hazari._kernels.search.at_random import split_at_random
from hazari._kernels.search.by_cards import search_bounded
from hazari._kernels.search.by_values import search_pruned
from hazari._kernels.search.keys import ROWS, scores_for
from hazari._odds.table import Table

# From (n,) masks of hands to the (n, 4) masks and (n, 4) ranks of their groups.
Player = Callable[[Array], tuple[Array, Array]]


def table_player(table: Table, objective: str = "tricks", seat: int | None = None) -> Player:
    search = search_pruned if objective == "tricks" else search_bounded
    lookup, scores = lookup_for(table.rules), table.scores(objective, seat)
    return lambda hands: search(lookup, scores, hands)


def greedy_player(rules: Rules) -> Player:
    """The strongest first group, then the strongest second that any suiting of it leaves."""
    lookup, scores = lookup_for(rules), _no_weights()
    return lambda hands: search_pruned(lookup, scores, hands)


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


def arrange_deals(player: Player, deals: Array) -> tuple[Array, Array]:
    """Masks and ranks by (deal, seat, trick), for hands by (deal, seat)."""
    groups, ranks = player(deals.reshape(-1))
    return groups.reshape(*deals.shape, 4), ranks.reshape(*deals.shape, 4)


@cache
def _no_weights() -> Record:
    """With equal scores the tie rule decides, and it is greedy."""
    return scores_for(np.zeros((ROWS, RANKS)))
