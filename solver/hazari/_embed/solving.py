"""The entries that search: for one hand, for many, and as a named player."""

import numpy as np

from hazari._game.grading import grade_number
from hazari._game.objectives import OBJECTIVES, TRICKS
from hazari._kernels.data import Record, Splits
from hazari._kernels.jit import called, inline
from hazari._kernels.odds.certainty import is_certain
from hazari._kernels.odds.figures import expected_of, gap_between, percent_under
from hazari._kernels.search.at_random import split_rows_at_random
from hazari._kernels.search.choices import (
    choose_best,
    list_candidates,
    suit_chosen,
    weigh_candidates,
)
from hazari._kernels.search.oversights import Oversights
from hazari._kernels.search.pruned import search_block
from hazari._kernels.search.weights import AnyScores, CardPoints, CardTricks, Weights, note
from hazari._odds.players import LEVELS
from hazari._embed.desk import (
    FOR_TRICKS,
    lay_out,
    measure,
    take_arrangements,
    take_hands,
)
from hazari._embed.records import PLAYER_NAMES
from hazari._embed.streams import stream_of

_STEPS = np.array([objective.search_steps for objective in OBJECTIVES.values()])
_PARS = np.array([objective.par for objective in OBJECTIVES.values()])
_CHANCE_SCALE = TRICKS.search_steps, 1

_MASTER, _RANDOM = PLAYER_NAMES.index("master"), PLAYER_NAMES.index("random")
_LEVELS = tuple((PLAYER_NAMES.index(name), level) for name, level in LEVELS.items())
# In the order of the game's `scores`.
_BY_SCORES = tuple(
    map(
        PLAYER_NAMES.index,
        [*(objective.table_player for objective in OBJECTIVES.values()), "greedy"],
    )
)


@called
def _choose_by(weights: Weights, game: Record, desk: Record) -> None:
    """The desk's `top` arrangements of its first hand, and after them the greedy one."""
    found, chosen = desk.candidates, desk.chosen
    list_candidates(game.lookup, game.catalogue, desk.hands[0], found)
    note(weights, desk.hands[:1], desk.work.notes)
    weigh_candidates(weights, desk.work.notes, found)
    listed = choose_best(found.merits[: found.count], desk.ranked != 0, chosen[: desk.top])
    chosen[listed], desk.listed, desk.legal = found.greedy, listed, found.legal
    suit_chosen(game.lookup, desk.hands[0], chosen[: listed + 1], desk.masks, desk.ranks)


@called
def choose(game: Record, desk: Record) -> None:
    """Rows: a hand's best, the greedy one, and the `count` arrangements of it that were given."""
    take_hands(game, desk, 1)
    if desk.objective == FOR_TRICKS:
        _choose_by(CardTricks(game.linear, game.model), game, desk)
    else:
        _choose_by(CardPoints(game.linear, game.model), game, desk)
    take_arrangements(game, desk, desk.listed + 1)
    rows = desk.listed + 1 + desk.count
    lay_out(game, desk, rows)
    measure(game, desk, 1, rows)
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


@called
def solve_many(game: Record, desk: Record) -> None:
    take_hands(game, desk, desk.count)
    hands, best = (
        desk.hands[: desk.count],
        Splits(desk.masks[: desk.count], desk.ranks[: desk.count]),
    )
    if desk.objective == FOR_TRICKS:
        search_block(game.lookup, CardTricks(game.linear, game.model), desk.work, hands, best)
    else:
        search_block(game.lookup, CardPoints(game.linear, game.model), desk.work, hands, best)
    lay_out(game, desk, desk.count)
    measure(game, desk, desk.count, desk.count)


@called
def arrange(game: Record, desk: Record) -> None:
    """Only the master needs speed. A pruned search for each other player would swell the module."""
    desk.count, desk.top, desk.seat, desk.objective = 1, 1, 0, FOR_TRICKS
    if desk.player == _MASTER:
        solve_many(game, desk)
        return
    take_hands(game, desk, 1)
    hands, stream = desk.hands[:1], stream_of(desk.label)
    if desk.player == _RANDOM:
        split_rows_at_random(game.lookup, stream, desk.pile, hands, desk.masks, desk.ranks)
    for player, level in _LEVELS:
        if desk.player == player:
            _choose_by(Oversights(level, stream), game, desk)
    for place, player in enumerate(_BY_SCORES):
        if desk.player == player:
            _choose_by(AnyScores(game.scores[place]), game, desk)
    lay_out(game, desk, 1)
