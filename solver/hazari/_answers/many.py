"""The answers about whole arrays: rank_many, solve_many and arrange_many."""

from collections.abc import Callable

import numpy as np

from hazari._answers.arrays import checked_hands, id_rows, refuse
from hazari._answers.named_players import named_player
from hazari._answers.own_weights import OwnWeights, checked_weights
from hazari._game.house_rules import keywords
from hazari._game.options import Options
from hazari._game.rules import Rules
from hazari._kernels.convert import ids_of_splits
from hazari._kernels.data import Array
from hazari._kernels.evaluate import ranks_of
from hazari._kernels.lookup import lookup_for
from hazari._kernels.triples import rank_into, tables_for
from hazari._odds.interface import Odds, Verdicts
from hazari._odds.sources import kind_of_odds, odds_for
from hazari._odds.store import may_calibrate
from hazari._results import Solutions
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map, spans

_TRIPLES_PER_CHUNK = 1 << 18
_HANDS_PER_CHUNK = 32_768
_EXHAUSTIVE_CHUNK = 256


def rank_group(cards: int, rules: Rules) -> int:
    return int(ranks_of(lookup_for(rules), np.array([cards]))[0])


def rank_triples(triples: object, rules: Rules) -> Array:
    cards = id_rows(triples, 3)
    tables, ranks = tables_for(rules), np.empty(len(cards), np.int16)
    for span in spans(len(cards), _TRIPLES_PER_CHUNK):
        part = slice(span.start, span.stop)
        if not rank_into(tables, cards[part], ranks[part]):
            refuse(cards[part], span.start)
    return ranks


def solve_hands(hands: object, options: Options, exhaustive: bool, weights: object) -> Solutions:
    cards, kind = id_rows(hands, 13), kind_of_odds(options)
    own = None if weights is None else checked_weights(weights)
    exhaustive = exhaustive and kind.is_pruned
    size = kind.hands_per_chunk(options, _HANDS_PER_CHUNK)
    if exhaustive or (own and not own.rise):
        size = min(size, _EXHAUSTIVE_CHUNK)
    _check_before_slow_work(cards, size, options)
    odds = odds_for(options).but(workers=_workers_in_a_chunk(cards, size, options))
    solutions = _empty(len(cards), odds, exhaustive)

    def solve_chunk(part: slice, hands: Array) -> None:
        _fill(solutions, part, options.rules, *_judge(hands, odds, own, exhaustive))

    _in_chunks("Solving", solve_chunk, cards, size, options.workers)
    return solutions


def arrange_hands(hands: object, name: str, options: Options) -> Array:
    cards, size = id_rows(hands, 13), _HANDS_PER_CHUNK
    if name == "sampled":
        size = kind_of_odds(options).hands_per_chunk(options, size)
    _check_before_slow_work(cards, size, options)
    player = named_player(name, options, _workers_in_a_chunk(cards, size, options))
    lookup, arranged = lookup_for(options.rules), np.empty((len(cards), 13), np.int8)

    def arrange_chunk(part: slice, hands: Array) -> None:
        ids_of_splits(lookup, player(hands), into=arranged[part])

    _in_chunks("Arranging", arrange_chunk, cards, size, options.workers)
    return arranged


def _check_before_slow_work(cards: Array, size: int, options: Options) -> None:
    """A bad row should not come to light after a calibration, or near the end of a slow run."""
    if size < _HANDS_PER_CHUNK or may_calibrate(options):
        for span in spans(len(cards), _HANDS_PER_CHUNK):
            checked_hands(cards[span.start : span.stop], span.start)


def _workers_in_a_chunk(cards: Array, size: int, options: Options) -> int:
    """Sampling has threads of its own, unless several chunks already use them all."""
    return 1 if len(cards) > size else options.workers


def _in_chunks(
    label: str, work: Callable[[slice, Array], None], cards: Array, size: int, workers: int
) -> None:
    """Give `work` the rows and the masks of each chunk of hands, on threads."""

    def run(span: range) -> int:
        part = slice(span.start, span.stop)
        work(part, checked_hands(cards[part], span.start))
        return len(span)

    with progress.task(label, len(cards), "hands") as advance:
        for done in ordered_map(run, spans(len(cards), size), workers):
            advance(done)


def _judge(
    hands: Array, odds: Odds, own: OwnWeights | None, exhaustive: bool
) -> tuple[Verdicts, Array | None]:
    """Each hand's best arrangement, and perhaps how many were legal."""
    if own:
        splits, legal = own.best(odds.options.rules, hands, exhaustive)
        return odds.appraise(splits), legal
    return odds.judge_exhaustively(hands) if exhaustive else (odds.judge(hands)[0], None)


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


def _fill(
    solutions: Solutions, part: slice, rules: Rules, best: Verdicts, legal: Array | None
) -> None:
    if solutions.legal_partitions is not None and legal is not None:
        solutions.legal_partitions[part] = legal
    ids_of_splits(lookup_for(rules), best.splits, into=solutions.cards[part])
    solutions.ranks[part] = best.splits.ranks
    solutions.expected_tricks[part] = best.tricks
    solutions.expected_points[part] = best.points
    if solutions.tricks_margin is not None and solutions.points_margin is not None:
        solutions.tricks_margin[part] = best.tricks_margin
        solutions.points_margin[part] = best.points_margin
