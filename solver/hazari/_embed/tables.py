"""A game's tables, as the bytes that the module reads."""

import zlib

from hazari._game.objectives import OBJECTIVES
from hazari._game.options import Options
from hazari._kernels.data import new_record
from hazari._kernels.lookup import lookup_for
from hazari._kernels.odds.features import FEATURES, SUMS
from hazari._kernels.search.every_partition import the_catalogue
from hazari._odds.percentiles import quantiles_of
from hazari._odds.players import no_weights
from hazari._odds.store import table_for
from hazari._embed.records import GAME


def packed_tables(options: Options) -> bytes:
    """Compressed here, since many hosts compress only text."""
    table, rules, game = table_for(options), options.rules, new_record(GAME)
    assert table.cards is not None
    models = [table.cards.record(table.rules, seat) for seat in (None, 1, 2, 3, 4)]
    game["model"], game["lookup"], game["catalogue"] = models[0], lookup_for(rules), the_catalogue()
    game["linear"]["coefficients"] = table.cards.coefficients.reshape(FEATURES, SUMS)
    game["places_by_seat"] = [model["places"] for model in models]
    game["scores"] = [
        *(table.plain_scores(objective) for objective in OBJECTIVES.values()),
        no_weights(),
    ]
    game["quantiles"] = quantiles_of(table)[1]  # by the card odds
    for rule in ("target", "free_fourth", "spare_breaks_ties", "fixed_order"):
        game[rule] = getattr(rules, rule)
    return zlib.compress(game.tobytes(), 9)
