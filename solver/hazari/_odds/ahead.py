"""The longest kernels that some options need, so that another core can compile them meanwhile.

Only the kinds of their arguments matter, so all are left blank.
"""

from contextlib import AbstractContextManager

import numpy as np

from hazari._compiler.calls import compiling_ahead, unit_for
from hazari._compiler.units import Unit
from hazari._game.options import Options
from hazari._kernels.convert import lay_out_rows, list_ids
from hazari._kernels.data import Splits
from hazari._kernels.keys import SCORES
from hazari._kernels.lookup import LOOKUP
from hazari._kernels.odds.features import LINEAR
from hazari._kernels.odds.predict import MODEL
from hazari._kernels.search.choices import choose_best, suit_chosen
from hazari._kernels.search.measure import Measured, Measures, solve_rows
from hazari._kernels.search.pruned import WORK, Search, search_rows, weak_turn
from hazari._kernels.search.weights import AnyScores, CardPoints, CardTricks, RisingScores, Weights

_LOOKUP, _WORK, _SCORES, *_CARD_ODDS = (
    np.empty((), layout) for layout in (LOOKUP, WORK, SCORES, LINEAR, MODEL)
)
_HANDS, _SPLITS, _IDS = np.empty(0, np.int64), Splits.empty(0), np.empty((0, 13), np.int8)


def compiling_for_one(options: Options) -> AbstractContextManager[None]:
    """For one hand with samples, whose opponents the pruned search arranges."""
    units = [
        unit_for(suit_chosen, _LOOKUP, 0, _HANDS, *_SPLITS),
        unit_for(lay_out_rows, _LOOKUP, *_SPLITS, _IDS),
        unit_for(choose_best, _HANDS, False, _HANDS),
    ]
    if options.opponents in ("expert", "greedy"):
        weights = RisingScores(_SCORES)
        search = unit_for(search_rows, _LOOKUP, weights, _WORK, _HANDS, _SPLITS)
        units = [search, _longest_unit(weights), *units]
    return compiling_ahead(units)


def compiling_for_many(options: Options) -> AbstractContextManager[None]:
    units = [unit_for(list_ids, _HANDS, _IDS), unit_for(lay_out_rows, _LOOKUP, *_SPLITS, _IDS)]
    if not options.samples:
        measures = Measures(CardTricks(*_CARD_ODDS), CardPoints(*_CARD_ODDS))
        if options.odds == "table":
            measures = Measures(RisingScores(_SCORES), AnyScores(_SCORES))
        weights, outputs = measures.of(options.objective), (_SPLITS, Measured.empty(0))
        search = unit_for(solve_rows, _LOOKUP, weights, measures, _WORK, _HANDS, *outputs)
        units = [search, _longest_unit(weights), *units]
    return compiling_ahead(units)


def _longest_unit(weights: Weights) -> Unit:
    """The search would ask for it last, and the other cores would then have nothing to do."""
    return unit_for(weak_turn, Search(_LOOKUP, weights, _WORK), 0, 0, 0)
