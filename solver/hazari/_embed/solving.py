"""The entries that search: for one hand, for many, and as a named player."""

import numpy as np

from hazari._compiler.marks import called, inline, kernel, shared
from hazari._embed.desk import (
    FOR_TRICKS,
    card_odds,
    figures_on,
    lay_out,
    splits_on,
    take_arrangements,
    take_hands,
)
from hazari._embed.records import PLAYER_NAMES, SCORED_PLAYERS
from hazari._embed.streams import stream_of
from hazari._game.grading import grade_number
from hazari._game.objectives import OBJECTIVES, TRICKS
from hazari._kernels.data import Record
from hazari._kernels.odds.certainty import is_certain
from hazari._kernels.odds.figures import expected_of, gap_between, percent_under
from hazari._kernels.search.at_random import split_rows_at_random
from hazari._kernels.search.choices import (
    choose_best,
    list_candidates,
    suit_chosen,
    weigh_candidates,
)
from hazari._kernels.search.measure import Measures, measure_surveyed, solve_rows
from hazari._kernels.search.oversights import Oversights
from hazari._kernels.search.pruned import search_rows
from hazari._kernels.search.weights import AnyScores, Weights, survey
from hazari._odds.players import LEVELS

inline(grade_number)  # `_game` is plain Python, and knows nothing of kernels.

_STEPS = np.array([objective.search_steps for objective in OBJECTIVES.values()])
_PARS = np.array([objective.par for objective in OBJECTIVES.values()])
_CHANCE_SCALE = TRICKS.search_steps, 1

_MASTER, _RANDOM = PLAYER_NAMES.index("master"), PLAYER_NAMES.index("random")
_LEVELS = tuple((PLAYER_NAMES.index(name), level) for name, level in LEVELS.items())
_BY_SCORES = tuple(map(PLAYER_NAMES.index, SCORED_PLAYERS))


@called
def _choose_by(weights: Weights, game: Record, desk: Record) -> None:
    """The desk's `top` arrangements of its first hand, and after them the greedy one."""
    found, chosen = desk.candidates, desk.chosen
    list_candidates(game.lookup, game.catalogue, desk.hands[0], found)
    survey(weights, desk.hands[:1], desk.work.surveys)
    weigh_candidates(weights, desk.work.surveys, found)
    listed = choose_best(found.merits[: found.count], desk.ranked != 0, chosen[: desk.top])
    chosen[listed], desk.listed, desk.legal = found.greedy, listed, found.legal
    suit_chosen(game.lookup, desk.hands[0], chosen[: listed + 1], desk.masks, desk.ranks)


@shared
def choose(game: Record, desk: Record) -> None:
    """Rows: a hand's best, the greedy one, and the `count` arrangements of it that were given."""
    odds = card_odds(game, desk, take_hands(desk, 1))
    if desk.objective == FOR_TRICKS:
        _choose_by(odds.tricks, game, desk)
    else:
        _choose_by(odds.points, game, desk)
    take_arrangements(game, desk, desk.listed + 1)
    rows = desk.listed + 1 + desk.count
    lay_out(game, desk, rows)
    measure_surveyed(odds, desk.work.surveys, 1, splits_on(desk, rows), figures_on(desk, rows))
    for row in range(rows):
        _judge(game, desk, row)
    score = desk.expected[desk.objective, 0] * _STEPS[desk.objective]
    desk.percentile = percent_under(game.quantiles[desk.objective], score)
    desk.difference = gap_between(desk.behind[rows - 1], desk.behind[rows - 2])


@inline
def _judge(game: Record, desk: Record, row: int) -> None:
    expected = desk.expected[desk.objective]
    desk.behind[row] = gap_between(expected[0], expected[row])
    desk.grades[row] = grade_number(desk.behind[row], _PARS[desk.objective], 0.0)
    for trick in range(4):
        rank = desk.ranks[row, trick]
        desk.wins[row, trick] = expected_of(desk.weights[row, 0, trick], *_CHANCE_SCALE)
        desk.certain[row, trick] = is_certain(desk.hands[0], game.free_fourth, trick, rank)


@inline
def solve_hands(game: Record, desk: Record, weights: Weights, measures: Measures) -> None:
    """The best arrangements of the hands that the desk has taken, and what they can expect."""
    hands, best = desk.hands[: desk.count], splits_on(desk, desk.count)
    solve_rows(game.lookup, weights, measures, desk.work, hands, best, figures_on(desk, desk.count))
    lay_out(game, desk, desk.count)


@shared
def solve_many(game: Record, desk: Record) -> None:
    desk.count = take_hands(desk, desk.count)
    odds = card_odds(game, desk, desk.count)
    if desk.objective == FOR_TRICKS:
        solve_hands(game, desk, odds.tricks, odds)
    else:
        solve_hands(game, desk, odds.points, odds)


@shared
def arrange_many(game: Record, desk: Record) -> None:
    desk.seat, desk.objective = 0, FOR_TRICKS
    if desk.player == _MASTER:
        solve_many(game, desk)
        return
    desk.count = take_hands(desk, desk.count)
    hands, best = desk.hands[: desk.count], splits_on(desk, desk.count)
    stream = stream_of(desk.label)
    if desk.player == _RANDOM:
        split_rows_at_random(game.lookup, stream, desk.pile, hands, best.masks, best.ranks)
    for player, level in _LEVELS:
        if desk.player == player:
            search_rows(game.lookup, Oversights(level, stream), desk.work, hands, best)
    for place, player in enumerate(_BY_SCORES):
        if desk.player == player:
            search_rows(game.lookup, AnyScores(game.scores[place]), desk.work, hands, best)
    lay_out(game, desk, desk.count)


@kernel
def arrange(game: Record, desk: Record) -> None:
    desk.count = 1
    arrange_many(game, desk)
