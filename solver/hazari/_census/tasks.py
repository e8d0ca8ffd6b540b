"""A shape as a series of tasks, and what a thread or a cluster's worker does with one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hazari._census.tally import COUNTS, Extreme, Tally
from hazari._errors import HazariError
from hazari._game.cards import cards_of, text_of
from hazari._game.objectives import TRICKS
from hazari._game.shapes import Shape, classes_in, numbered_class
from hazari._kernels.census import add_classes, list_classes
from hazari._kernels.data import Array
from hazari._kernels.lookup import lookup_for
from hazari._kernels.play.shuffle import stream_for
from hazari._kernels.search.pruned import search_scores
from hazari._odds.interface import Verdicts
from hazari._odds.sources import WeighedOdds
from hazari._runtime.threads import spans

CLASSES_PER_TASK = 1_000_000  # One of each task's is checked. A checkpoint counts on this size.
_CLASSES_AT_ONCE = 32_768


@dataclass(frozen=True)
class Task:
    shape: Shape
    classes: range
    odds: WeighedOdds


def tasks_of(shape: Shape, odds: WeighedOdds, first: int = 0) -> Iterator[Task]:
    for classes in spans(classes_in(shape), CLASSES_PER_TASK):
        if classes.start >= first:
            yield Task(shape, classes, odds)


def run_task(task: Task) -> Tally:
    suits, total = np.array(numbered_class(task.shape, task.classes.start)), Tally.empty()
    stream = stream_for("census", task.odds.options.seed, *task.shape, task.classes.start)
    to_check = stream % len(task.classes)
    for some in spans(len(task.classes), _CLASSES_AT_ONCE):
        hands, sizes = np.empty((2, len(some)), np.int64)
        list_classes(suits, hands, sizes)
        ranks, scores = _solved(task.odds, hands)
        total += _tally_of(hands, sizes, ranks, scores)
        if to_check in some:
            row = to_check - some.start
            _check(task.odds, hands[row], ranks[row], scores[row])
            total.counts["checked"] += 1
    return total


def _solved(odds: WeighedOdds, hands: Array) -> tuple[Array, Array]:
    """Each answer's ranks, and its expected tricks in search steps."""
    if odds.options.objective is TRICKS:  # The search's own score is all that is needed.
        return search_scores(lookup_for(odds.options.rules), odds.measures().tricks, hands)
    return _ranks_and_scores(odds.judge(hands)[0])


def _ranks_and_scores(best: Verdicts) -> tuple[Array, Array]:
    return best.splits.ranks, np.rint(best.tricks * TRICKS.search_steps).astype(np.int64)


def _tally_of(hands: Array, sizes: Array, ranks: Array, scores: Array) -> Tally:
    def extreme(score: int) -> Extreme:
        rows = np.flatnonzero(scores == score)
        return Extreme(int(score), int(sizes[rows].sum()), int(hands[rows].max()))

    counts = np.zeros((), COUNTS)
    add_classes(counts, hands, sizes, ranks, scores)
    return Tally(counts, extreme(scores.max()), extreme(scores.min()))


def _check(odds: WeighedOdds, hand: int, ranks: Array, score: int) -> None:
    true_ranks, true_scores = _ranks_and_scores(odds.judge_exhaustively(np.array([hand]))[0])
    if (true_ranks[0] != ranks).any() or true_scores[0] != score:
        cards = text_of(cards_of(int(hand)))
        raise HazariError(f"the two searches disagree on {cards}: please report this fault")
