"""`Solutions` as the table that `batch` would give for the same hands."""

import numpy as np
import pyarrow as pa

from hazari._answers.arrays import checked_hands
from hazari._batch.analyse import Analysis
from hazari._batch.read.parsed import Parsed
from hazari._batch.write.result_table import result_table, schema_for
from hazari._errors import HazariError
from hazari._game.cards import GROUP_SLICES, mask_of
from hazari._game.house_rules import declared
from hazari._game.options import Options, checked_options, checked_rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import ranks_of
from hazari._kernels.lookup import lookup_for
from hazari._odds.interface import Verdicts
from hazari._results import Solutions
from hazari._runtime.threads import spans

_HANDS_PER_CHUNK = 1 << 18
_MASKS = np.array([mask_of([card]) for card in range(52)])
_GROUP_STARTS = [group.start for group in GROUP_SLICES]


def solutions_table(solutions: Solutions) -> pa.Table:
    parts = [_part(solutions, rows) for rows in spans(len(solutions), _HANDS_PER_CHUNK)]
    return pa.concat_tables(parts) if parts else schema_for(_options(solutions)).empty_table()


def _options(solutions: Solutions, a23: str | None = None) -> Options:
    """As far as a table depends on them."""
    return checked_options(samples=int(solutions.tricks_margin is not None), a23=a23)


def _part(solutions: Solutions, rows: range) -> pa.Table:
    part, count = slice(rows.start, rows.stop), len(rows)
    hands = checked_hands(solutions.cards[part], rows.start)
    masks = np.add.reduceat(_MASKS[solutions.cards[part]], _GROUP_STARTS, axis=1)
    splits, zeros = Splits(masks, solutions.ranks[part]), np.zeros(count, np.int64)
    figures: list[Array] = [solutions.expected_tricks[part], solutions.expected_points[part]]
    if solutions.tricks_margin is not None and solutions.points_margin is not None:
        figures += solutions.tricks_margin[part], solutions.points_margin[part], 0.0 * zeros
    best, every = Verdicts(splits, *map(np.copy, figures)), np.ones(count, bool)
    lines: Array = np.arange(rows.start, rows.stop, dtype=np.int64) + 1
    analysis = Analysis(
        parsed=Parsed(lines=lines, ids=None, seats=zeros, groups=masks, faults={}),
        faults={},
        good=every,
        graded=~every,
        refereed=~every,
        hands=hands,
        played=best,
        best=best,
        loss=0.0 * zeros,
        tricks=zeros,
        points=zeros,
    )
    return result_table(analysis, _options(solutions, _place_of_a23(splits)), "")


def _place_of_a23(splits: Splits) -> str:
    """`Solutions` does not record this rule, but its ranks show it wherever it matters."""
    rule = next(rule for rule in declared() if rule.keyword == "a23")
    for place in (str(rule.standard), *rule.choices):
        if (ranks_of(lookup_for(checked_rules(a23=place)), splits.masks) == splits.ranks).all():
            return place
    raise HazariError("the ranks are not those of the cards: was one of the arrays changed?")
