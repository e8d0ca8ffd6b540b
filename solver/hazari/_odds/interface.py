"""Choosing for one hand, by the table or by samples, and for many."""

from dataclasses import dataclass, replace

import numpy as np

from hazari._game.options import Options
from hazari._game.rules import PAR_POINTS, PAR_TRICKS
from hazari._kernels.jit import Array
from hazari._odds.candidates import Candidates
from hazari._odds.players import table_player
from hazari._odds.sampling import Sample, Showing
from hazari._odds.table import Table
from hazari._runtime.progress import Advance, ignore
from hazari._runtime.threads import ordered_map

# What one trick more or less typically changes.
STEPS = {"tricks": PAR_TRICKS, "points": PAR_POINTS}


@dataclass(frozen=True)
class Choices:
    """Arrangements of one hand: the best, its alternatives, and last any that was given."""

    groups: Array  # (n, 4) masks
    ranks: Array
    showings: list[Showing] | None  # with samples
    legal_partitions: int


def choose(
    hand: int,
    table: Table,
    options: Options,
    given: tuple[Array, Array] | None = None,
    advance: Advance = ignore,
) -> Choices:
    """Search a hand exhaustively. `given` is the masks and ranks of one more to measure."""
    candidates = Candidates(hand, table, options)
    order = np.arange(len(candidates.ranks))
    sample = Sample(hand, table, options, advance) if options.samples else None
    if sample:
        order = _in_sampled_order(candidates, sample, order)
    chosen = candidates.real_choices(order, options.top)
    groups, ranks = np.array([candidates.groups(each) for each in chosen]), candidates.ranks[chosen]
    if given:
        groups, ranks = np.vstack([groups, given[0]]), np.vstack([ranks, given[1]])
    showings = sample.measure(ranks, groups) if sample else None
    return Choices(groups, ranks, showings, candidates.legal_partitions)


def _in_sampled_order(candidates: Candidates, sample: Sample, everyone: Array) -> Array:
    """All that could be best, and the table's alternatives. Equal results keep their order."""
    hopeful = sample.shortlist(candidates.ranks, candidates.some_groups)
    played = np.union1d(hopeful, candidates.real_choices(everyone))
    totals = sample.totals(candidates.ranks[played], candidates.some_groups[played])
    return played[np.argsort(-totals, kind="stable")]


@dataclass(frozen=True)
class Verdicts:
    """Many hands, a row each."""

    groups: Array
    ranks: Array
    tricks: Array
    points: Array
    tricks_margin: Array | None = None
    points_margin: Array | None = None
    loss_margin: Array | None = None  # of how far each trails its hand's best

    def of(self, objective: str) -> Array:
        return self.tricks if objective == "tricks" else self.points


def by_table(table: Table, seat: int | None, groups: Array, ranks: Array) -> Verdicts:
    tricks, points = (table.expected(objective, seat, groups, ranks) for objective in STEPS)
    return Verdicts(groups, ranks, tricks, points)


def by_samples(groups: Array, ranks: Array, showings: list[Showing], objective: str) -> Verdicts:
    return Verdicts(
        groups,
        ranks,
        np.array([showing.tricks.value() for showing in showings]),
        np.array([showing.points.value() for showing in showings]),
        np.array([showing.tricks.cautious_margin(STEPS["tricks"]) for showing in showings]),
        np.array([showing.points.cautious_margin(STEPS["points"]) for showing in showings]),
        np.array([showing.behind.cautious_margin(STEPS[objective]) for showing in showings]),
    )


def judge_many(
    hands: Array,
    table: Table,
    options: Options,
    seats: Array | None = None,
    given: tuple[Array, Array] | None = None,
) -> tuple[Verdicts, Verdicts]:
    """Verdicts on each hand's best arrangement, and on its `given` one (without any: the best).

    Where `seats` is not 0, sampling uses it in place of the options' seat.
    """
    if not options.samples:
        arranged = table_player(table, options.objective, options.seat)(hands)
        best = by_table(table, options.seat, *arranged)
        return best, by_table(table, options.seat, *given) if given else best

    def choose_row(row: int) -> Choices:
        seat = int(seats[row]) if seats is not None and seats[row] else options.seat
        own = (given[0][row], given[1][row]) if given else None
        return choose(int(hands[row]), table, replace(options, seat=seat, top=1), own)

    choices = list(ordered_map(choose_row, range(len(hands)), workers=1))
    return _verdicts_at(choices, 0, options), _verdicts_at(choices, -1, options)


def _verdicts_at(choices: list[Choices], place: int, options: Options) -> Verdicts:
    return by_samples(
        np.array([each.groups[place] for each in choices]),
        np.array([each.ranks[place] for each in choices]),
        [each.showings[place] for each in choices if each.showings],
        options.objective,
    )


def hands_per_chunk(options: Options, fastest: int) -> int:
    """Few enough that progress and Ctrl-C are prompt. `fastest` suits the table and tricks."""
    if options.samples:
        return max(1, min(16, 100_000 // options.samples))
    return fastest if options.objective == "tricks" else fastest // 8
