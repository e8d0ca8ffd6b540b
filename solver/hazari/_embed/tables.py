"""Filling in a game's record."""

from hazari._embed.records import GAME, PLAYER_NAMES, SAME_FOR_EVERY_SEAT, SCORED_PLAYERS
from hazari._game.objectives import OBJECTIVES
from hazari._game.options import Options
from hazari._game.rules import Rules
from hazari._kernels.data import Record, new_record
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.features import FEATURES, SUMS
from hazari._kernels.search.every_partition import the_catalogue
from hazari._odds.percentiles import quantiles_of
from hazari._odds.players import RANDOM_STREAM, no_weights, rule_card_weights
from hazari._odds.store import table_for


def game_without_odds(rules: Rules) -> Record:
    """Enough to rank and to referee, with no wait for a calibration."""
    game = new_record(GAME)
    game["lookup"] = lookup_for(rules)
    for rule in ("target", "free_fourth", "spare_breaks_ties", "fixed_order"):
        game[rule] = getattr(rules, rule)
    return game


def game_for(options: Options) -> Record:
    """The card odds are there for every seat, and the plain table for that of the options."""
    table, game = table_for(options), game_without_odds(options.rules)
    assert table.cards is not None
    game["coefficients"] = table.cards.coefficients.reshape(FEATURES, SUMS)
    models = [table.cards.record(table.rules, seat) for seat in (None, 1, 2, 3, 4)]
    game["places_by_seat"] = [model["places"] for model in models]
    for field in SAME_FOR_EVERY_SEAT:
        game[field] = models[0][field]
    game["catalogue"] = the_catalogue()
    scores = {"greedy": no_weights(), "card": rule_card_weights(options.rules)}
    for objective in OBJECTIVES.values():
        scores[objective.table_player] = table.plain_scores(objective, options.seat)
    game["scores"] = [scores[player] for player in SCORED_PLAYERS]
    game["quantiles"] = quantiles_of(table)[1]  # by the card odds
    for place, player in enumerate(PLAYER_NAMES):
        start = f"({RANDOM_STREAM if player == 'random' else player!r}, ".encode()
        game["label_starts"][place, : len(start)] = [*start]
    return game
