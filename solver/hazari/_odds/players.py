"""Ways of playing. Sampling, calibration and the arena all use this one interface."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from hazari._errors import HazariError
from hazari._game.objectives import TRICKS, Objective
from hazari._game.rules import RANKS, Rules, cached_by_rules
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.keys import ROWS, TRICK_OF_ROW, scores_for
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.shuffle import stream_for
from hazari._kernels.search.at_random import split_at_random
from hazari._kernels.search.oversights import Level, Oversights
from hazari._kernels.search.pruned import search_pruned
from hazari._kernels.search.weights import RisingScores
from hazari._odds.rule_card import aims_of_the_card, weights_of
from hazari._odds.table import Table

Arranger = Callable[[Array], Splits]  # given the masks of some hands

RANDOM_STREAM = "random player"
LEVELS = {
    "casual": Level(run=13, colour_run=4, colours=10),
    "novice": Level(run=45, colour_run=20, colours=55),
}


def table_player(table: Table, objective: Objective = TRICKS, seat: int | None = None) -> Arranger:
    weights = table.plain_measures(seat).of(objective)
    return partial(search_pruned, lookup_for(table.rules), weights)


def master_player(table: Table) -> Arranger:
    """The player who goes for the most tricks by the card odds, not knowing its seat."""
    if table.cards is None:
        raise HazariError("master needs the card odds, and this table has none: calibrate again")
    return partial(search_pruned, lookup_for(table.rules), table.card_measures().tricks)


def greedy_player(rules: Rules) -> Arranger:
    """The strongest first group, then the strongest second that any suiting of it leaves."""
    return partial(search_pruned, lookup_for(rules), RisingScores(no_weights()))


def rule_card_player(rules: Rules) -> Arranger:
    """The player who follows the five rules of the rule card, and knows no odds."""
    return partial(search_pruned, lookup_for(rules), RisingScores(rule_card_weights(rules)))


def fallible_player(level: str, rules: Rules, seed: int) -> Arranger:
    """Greedy, but for the runs and colours that it overlooks."""
    weights = Oversights(LEVELS[level], stream_for(level, seed))
    return partial(search_pruned, lookup_for(rules), weights)


def random_player(rules: Rules, seed: int) -> Arranger:
    lookup, stream = lookup_for(rules), stream_for(RANDOM_STREAM, seed)
    return lambda hands: split_at_random(lookup, stream, hands)


def opponent_of(table: Table, seed: int) -> Arranger:
    """The player that a table was calibrated against."""
    if table.opponents == "expert":
        return table_player(table)
    if table.opponents == "greedy":
        return greedy_player(table.rules)
    if table.opponents in LEVELS:
        return fallible_player(table.opponents, table.rules, seed)
    return random_player(table.rules, seed)


def arrange_deals(player: Arranger, deals: Array) -> Splits:
    """Hands by (deal, seat) become splits by (deal, seat)."""
    return player(deals.reshape(-1)).shaped(*deals.shape)


@cache
def no_weights() -> Record:
    """With equal scores the order of preference decides, and it is greedy."""
    return scores_for(np.zeros((ROWS, RANKS)))


@cached_by_rules
def rule_card_weights(rules: Rules) -> Record:
    """They depend on the rules, since the place of A-2-3 moves the other runs' ranks."""
    return scores_for(weights_of(aims_of_the_card(rules))[TRICK_OF_ROW])
