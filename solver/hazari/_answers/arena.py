"""One player against three of another, with every deal played from all four seats."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from hazari._answers import describe
from hazari._answers.bots import Bot, bot_player, load_bot
from hazari._game.cards import PACK, cards_of, names_of
from hazari._game.options import Options
from hazari._game.rules import MATCH_POINTS, PAR_POINTS, PAR_TRICKS
from hazari._kernels.jit import Array
from hazari._kernels.play.referee import play_deals
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._odds.dealing import numbered_deals
from hazari._odds.interface import hands_per_chunk, judge_many
from hazari._odds.margins import Mean
from hazari._odds.players import arrange_deals, greedy_player, random_player, table_player
from hazari._odds.store import table_for
from hazari._odds.table import Table
from hazari._results import Contest, Mistake
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map, spans

# From hands by (deal, seat) to masks and ranks by (deal, seat, trick).
Side = Callable[[Array], tuple[Array, Array]]

_DEALS_PER_CHUNK = 4096
_BOT_DEALS_PER_CHUNK = 64
_SEATS = np.arange(4)


@dataclass
class _Score:
    """Each value is the player's sum over its four turns at one deal or one match."""

    tricks: Mean = field(default_factory=Mean)
    points: Mean = field(default_factory=Mean)
    matches: Mean = field(default_factory=Mean)
    mistakes: list[Mistake] = field(default_factory=list)

    def add(self, other: "_Score", top: int) -> None:
        self.tricks += other.tricks
        self.points += other.points
        self.matches += other.matches
        mistakes = self.mistakes + other.mistakes
        self.mistakes = sorted(mistakes, key=lambda each: (-each.loss, each.hand))[:top]


@dataclass(frozen=True)
class _Arena:
    player: Side
    field: Side
    table: Table
    options: Options
    finds_mistakes: bool

    def play_deals(self, numbers: range) -> _Score:
        return self._play(numbered_deals(self.options.seed, numbers))[0]

    def play_matches(self, numbers: range) -> _Score:
        """The player takes each chair in turn, and the cards come the same in all four matches."""
        score, turn = _Score(), 0
        totals = np.zeros((len(numbers), 4, 4), np.int64)  # [match, the player's chair, chair]
        running = np.ones((len(numbers), 4), bool)
        while running.any():
            live = running.any(axis=1)
            deals = deal_hands(PACK, stream_for("match", self.options.seed, turn), numbers)
            found, points = self._play(deals[live])
            score.add(found, self.options.top)
            # The deal passes on, so chair c now sits in seat c - turn.
            totals[live] += np.roll(points, turn, axis=(1, 2)) * running[live, :, None]
            running = ~is_decided(totals)
            turn += 1
        score.matches = Mean.of((totals.argmax(axis=2) == _SEATS).sum(axis=1))
        return score

    def _play(self, deals: Array) -> tuple[_Score, Array]:
        """The score, and everyone's points by (deal, the player's seat, seat)."""
        own = self.player(deals)
        others = own if self.field is self.player else self.field(deals)
        tricks, points = play_from_each_seat(own, others)
        own_tricks, own_points = (
            Mean.of(each.trace(axis1=1, axis2=2)) for each in (tricks, points)
        )
        mistakes = self._mistakes(deals.reshape(-1), *own) if self.finds_mistakes else []
        return _Score(own_tricks, own_points, mistakes=mistakes), points

    def _mistakes(self, hands: Array, groups: Array, ranks: Array) -> list[Mistake]:
        played, objective = (groups.reshape(-1, 4), ranks.reshape(-1, 4)), self.options.objective
        best, own = judge_many(hands, self.table, replace(self.options, samples=0), given=played)
        losses = (best.of(objective) - own.of(objective)).round(9)
        cutoff = np.sort(losses)[-self.options.top :][0]
        return [
            Mistake(
                names_of(cards_of(int(hands[row]))),
                describe.played_groups(self.table.rules, own.groups[row], own.ranks[row]),
                describe.played_groups(self.table.rules, best.groups[row], best.ranks[row]),
                float(losses[row]),
            )
            for row in np.flatnonzero((losses >= cutoff) & (losses > 0))
        ]


def play_from_each_seat(
    own: tuple[Array, Array], others: tuple[Array, Array]
) -> tuple[Array, Array]:
    """Tricks and points by (deal, the player's seat, seat)."""
    groups, ranks = (np.repeat(each[:, None], 4, axis=1) for each in others)
    groups[:, _SEATS, _SEATS], ranks[:, _SEATS, _SEATS] = own
    tricks, points = play_deals(ranks.reshape(-1, 4, 4), groups.reshape(-1, 4, 4))
    return tricks.reshape(-1, 4, 4), points.reshape(-1, 4, 4)


def is_decided(totals: Array) -> Array:
    """A match ends when the highest total has reached the target, and nobody shares it."""
    highest = totals.max(axis=-1, keepdims=True)
    return np.asarray((highest[..., 0] >= MATCH_POINTS) & ((totals == highest).sum(axis=-1) == 1))


def run_contest(
    player: str | Bot, rival: str | Bot, count: int, in_matches: bool, options: Options
) -> Contest:
    if "sampled" not in (player, rival):
        options = replace(options, samples=0)
    entrants = [
        load_bot(each) if isinstance(each, str) and ":" in each else each
        for each in (player, rival)
    ]
    table = table_for(options)
    own = _side(entrants[0], _name(player), table, options)
    others = own if player == rival else _side(entrants[1], _name(rival), table, options)
    solver = "expert" if options.objective == "tricks" else "points"
    arena = _Arena(own, others, table, options, finds_mistakes=player not in (solver, "sampled"))

    size, workers = max(1, hands_per_chunk(options, 4 * _DEALS_PER_CHUNK) // 4), options.workers
    if any(map(callable, entrants)):  # A bot need not be thread-safe.
        size, workers = min(size, _BOT_DEALS_PER_CHUNK), 1
    score, play = _Score(), arena.play_matches if in_matches else arena.play_deals
    with progress.task("Playing", count, "matches" if in_matches else "deals") as advance:
        for found in ordered_map(play, spans(count, size), workers):
            score.add(found, options.top)
            advance((found.matches if in_matches else found.tricks).count)
    return _contest(_name(player), _name(rival), score, options)


def _name(player: str | Bot) -> str:
    return player if isinstance(player, str) else getattr(player, "__name__", type(player).__name__)


def _side(player: str | Bot, name: str, table: Table, options: Options) -> Side:
    if not isinstance(player, str):
        return partial(arrange_deals, bot_player(player, name, table.rules))
    if player == "sampled" and options.samples:
        return partial(_arrange_by_samples, table, replace(options, workers=1))
    players = {
        "expert": table_player(table),
        "sampled": table_player(table, options.objective),
        "points": table_player(table, "points"),
        "greedy": greedy_player(table.rules),
        "random": random_player(table.rules, options.seed),
    }
    return partial(arrange_deals, players[player])


def _arrange_by_samples(table: Table, options: Options, deals: Array) -> tuple[Array, Array]:
    best, _ = judge_many(deals.reshape(-1), table, options, seats=np.tile(_SEATS + 1, len(deals)))
    return best.groups.reshape(-1, 4, 4), best.ranks.reshape(-1, 4, 4)


def _contest(player: str, rival: str, score: _Score, options: Options) -> Contest:
    matches = score.matches.count
    return Contest(
        player=player,
        field=rival,
        deals=score.tricks.count,
        tricks=score.tricks.value(4),
        points=score.points.value(4),
        tricks_edge=score.tricks.value(4) - PAR_TRICKS,
        points_edge=score.points.value(4) - PAR_POINTS,
        tricks_margin=score.tricks.margin(4),
        points_margin=score.points.margin(4),
        matches=matches or None,
        match_share=score.matches.value(4) if matches else None,
        match_margin=score.matches.margin(4),
        mistakes=tuple(score.mistakes),
        **describe.settings_of(options),
    )
