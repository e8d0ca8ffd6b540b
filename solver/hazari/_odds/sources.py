"""Which odds some options ask for."""

from dataclasses import replace

from hazari._game.options import Options
from hazari._odds.by_samples import SampledOdds
from hazari._odds.by_weights import CardOdds, TableOdds
from hazari._odds.interface import Odds
from hazari._odds.store import table_for

_UNSAMPLED: dict[str, type[Odds]] = {kind.name: kind for kind in (CardOdds, TableOdds)}


def kind_of_odds(options: Options) -> type[Odds]:
    return SampledOdds if options.samples else _UNSAMPLED[options.odds]


def odds_for(options: Options) -> Odds:
    """This may have to calibrate a table, so check the input first.

    Describe a result by the options of these odds: a version 1 table changes them.
    """
    table = table_for(options)
    if table.cards is None:
        options = replace(options, odds=TableOdds.name)
    return kind_of_odds(options)(table, options)
