"""The answers about whole arrays: rank_many and solve_many."""

import numpy as np

from hazari._answers.arrays import checked_hands, id_rows, refuse
from hazari._game.house_rules import keywords
from hazari._game.options import Options
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.data import Array
from hazari._kernels.evaluate import rank_rows, ranks_of
from hazari._kernels.lookup import lookup_for, ranks_by_cards
from hazari._odds.interface import Odds
from hazari._odds.sources import kind_of_odds, odds_for
from hazari._results import Solutions
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map, spans

_TRIPLES_PER_CHUNK = 1 << 18
_HANDS_PER_CHUNK = 16_384
_EXHAUSTIVE_CHUNK = 256


def rank_group(cards: int, rules: Rules) -> int:
    return int(ranks_of(lookup_for(rules), np.array([cards]))[0])


def rank_triples(triples: object, rules: Rules) -> Array:
    cards = id_rows(triples, 3)
    table, ranks = ranks_by_cards(rules), np.empty(len(cards), np.int16)
    for span in spans(len(cards), _TRIPLES_PER_CHUNK):
        part = slice(span.start, span.stop)
        flat = np.require(cards[part], cards.dtype.newbyteorder("="), ["C", "A"]).reshape(-1)
        flat.flags.writeable = False  # of this view only: one compilation then serves both kinds
        if not rank_rows(table, flat, ranks[part]):
            refuse(cards[part], span.start)
    return ranks


def solve_hands(hands: object, options: Options, exhaustive: bool) -> Solutions:
    cards, kind = id_rows(hands, 13), kind_of_odds(options)
    exhaustive = exhaustive and kind.is_pruned
    size = _EXHAUSTIVE_CHUNK if exhaustive else kind.hands_per_chunk(options, _HANDS_PER_CHUNK)
    if size < _HANDS_PER_CHUNK:  # A slow run should not meet a bad row near its end.
        for span in spans(len(cards), _HANDS_PER_CHUNK):
            checked_hands(cards[span.start : span.stop], span.start)
    odds = odds_for(options).but(workers=1 if len(cards) > size else options.workers)
    solutions = _empty(len(cards), odds, exhaustive)

    def solve_chunk(span: range) -> int:
        part = slice(span.start, span.stop)
        _fill(solutions, part, checked_hands(cards[part], span.start), odds)
        return len(span)

    with progress.task("Solving", len(cards), "hands") as advance:
        for done in ordered_map(solve_chunk, spans(len(cards), size), options.workers):
            advance(done)
    return solutions


def _empty(count: int, odds: Odds, exhaustive: bool) -> Solutions:
    return Solutions(
        cards=np.empty((count, 13), np.int8),
        ranks=np.empty((count, 4), np.int16),
        expected_tricks=np.empty(count),
        expected_points=np.empty(count),
        tricks_margin=np.empty(count) if odds.has_margins else None,
        points_margin=np.empty(count) if odds.has_margins else None,
        legal_partitions=np.empty(count, np.int32) if exhaustive else None,
        odds=odds.name,
        rules=keywords(odds.options.rules),
    )


def _fill(solutions: Solutions, part: slice, hands: Array, odds: Odds) -> None:
    if solutions.legal_partitions is None:
        best, _ = odds.judge(hands)
    else:
        best, solutions.legal_partitions[part] = odds.judge_exhaustively(hands)
    solutions.cards[part] = ids_of_splits(lookup_for(odds.options.rules), best.splits)
    solutions.ranks[part] = best.splits.ranks
    solutions.expected_tricks[part] = best.tricks
    solutions.expected_points[part] = best.points
    if solutions.tricks_margin is not None and solutions.points_margin is not None:
        solutions.tricks_margin[part] = best.tricks_margin
        solutions.points_margin[part] = best.points_margin
