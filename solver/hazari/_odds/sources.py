"""Which odds some options ask for."""

from hazari._game.options import Options
from hazari._odds.by_samples import SampledOdds
from hazari._odds.by_table import TableOdds
from hazari._odds.interface import Odds
from hazari._odds.store import table_for


def kind_of_odds(options: Options) -> type[Odds]:
    return SampledOdds if options.samples else TableOdds


def odds_for(options: Options) -> Odds:
    """This may have to calibrate a table, so check the input first."""
    return kind_of_odds(options)(table_for(options), options)
