"""How a hand's expected tricks or points compare with those of all hands."""

from functools import lru_cache

import numpy as np

from hazari._game.cards import PACK
from hazari._game.objectives import OBJECTIVES, Objective
from hazari._kernels.data import Array
from hazari._kernels.odds.figures import percent_under
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._kernels.search.measure import measure
from hazari._odds.players import table_player
from hazari._odds.table import QUANTILES, Table
from hazari._runtime.threads import spans

_DEALS = 50_000  # 200,000 hands put a percentile within 0.2, 19 times in 20.
_CHUNK = 4096


def percentile(table: Table, by_cards: bool, objective: Objective, expected: float) -> float:
    """The share of hands, 0 to 100, that expect less."""
    scores = quantiles_of(table)[int(by_cards), list(OBJECTIVES).index(objective.name)]
    return percent_under(scores, expected * objective.search_steps)


def quantiles_of(table: Table) -> Array:
    return measure_quantiles(table) if table.quantiles is None else table.quantiles


@lru_cache(maxsize=1)
def measure_quantiles(table: Table) -> Array:
    """By [plain table or card odds, objective]: the middle score of each thousandth of all hands.

    The seat is unknown, and hands are arranged as the expert would: either changes little.
    """
    chunks = spans(min(_DEALS, max(table.deals, QUANTILES)), _CHUNK)
    scores = np.sort(np.concatenate([_scores(table, numbers) for numbers in chunks], axis=-1))
    middles = (2 * np.arange(QUANTILES) + 1) * scores.shape[-1] // (2 * QUANTILES)
    return np.ascontiguousarray(scores[..., middles], np.uint32)


def _scores(table: Table, numbers: range) -> Array:
    hands = deal_hands(PACK, stream_for("percentiles", table.seed), numbers).reshape(-1)
    splits = table_player(table)(hands)
    plain = table.plain_measures()
    cards = table.card_measures() if table.cards else plain
    return np.array([measure(odds, splits).weights.sum(axis=-1).T for odds in (plain, cards)])
