"""One player against three of another, with every deal played from all four seats."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from hazari._answers import describe
from hazari._answers.bots import Bot, bot_player, loaded_bot, program_bot
from hazari._answers.named_players import named_player
from hazari._game.cards import PACK, cards_of, names_of
from hazari._game.objectives import POINTS, TRICKS
from hazari._game.options import Options
from hazari._game.rules import Rules
from hazari._kernels.data import Array, Splits
from hazari._kernels.play.matches import is_decided, seat_after
from hazari._kernels.play.referee import Takings, play_deals
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._odds.dealing import numbered_deals
from hazari._odds.interface import Odds
from hazari._odds.margins import Mean
from hazari._odds.players import arrange_deals
from hazari._odds.sources import odds_for
from hazari._results import Contest, Mistake
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map, spans

Side = Callable[[Array], Splits]  # both by (deal, seat)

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
        self.mistakes = sorted(mistakes, key=lambda mistake: (-mistake.loss, mistake.hand))[:top]


@dataclass(frozen=True)
class _Arena:
    player: Side
    field: Side
    options: Options
    critic: Odds | None  # to find the player's mistakes by

    def run(self, count: int, in_matches: bool, chunk_size: int, workers: int) -> _Score:
        score, play = _Score(), self.play_matches if in_matches else self.play_deals
        with progress.task("Playing", count, "matches" if in_matches else "deals") as advance:
            for found in ordered_map(play, spans(count, chunk_size), workers):
                score.add(found, self.options.top)
                advance((found.matches if in_matches else found.tricks).count)
        return score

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
            seats = seat_after(turn, _SEATS)  # by chair
            totals[live] += points[:, seats][:, :, seats] * running[live, :, None]
            running = ~is_decided(self.options.rules.target, totals)
            turn += 1
        score.matches = Mean.of((totals.argmax(axis=2) == _SEATS).sum(axis=1))
        return score

    def _play(self, deals: Array) -> tuple[_Score, Array]:
        """The score, and everyone's points by (deal, the player's seat, seat)."""
        own = self.player(deals)
        others = own if self.field is self.player else self.field(deals)
        tricks, points = play_from_each_seat(self.options.rules, own, others)
        own_tricks, own_points = (
            Mean.of(taken.trace(axis1=1, axis2=2)) for taken in (tricks, points)
        )
        mistakes = _mistakes(own.shaped(-1), self.critic) if self.critic else []
        return _Score(own_tricks, own_points, mistakes=mistakes), points


def _mistakes(played: Splits, odds: Odds) -> list[Mistake]:
    """The player's costliest mistakes. There may be more than `top` of them."""
    hands, options = played.hands, odds.options
    best, own = odds.judge(hands, played)
    losses = (best.of(options.objective) - own.of(options.objective)).round(9)
    cutoff = np.sort(losses)[-options.top :][0]
    return [
        Mistake(
            names_of(cards_of(int(hands[row]))),
            describe.played_groups(options.rules, own.splits.at(row)),
            describe.played_groups(options.rules, best.splits.at(row)),
            float(losses[row]),
        )
        for row in np.flatnonzero((losses >= cutoff) & (losses > 0))
    ]


def play_from_each_seat(rules: Rules, own: Splits, others: Splits) -> Takings:
    """Tricks and points by (deal, the player's seat, seat)."""
    tables = Splits(*(np.repeat(array[:, None], 4, axis=1) for array in others))
    tables.put((slice(None), _SEATS, _SEATS), own)
    takings = play_deals(rules, tables.shaped(-1, 4))
    return Takings(*(taken.reshape(-1, 4, 4) for taken in takings))


def run_contest(
    player: str | Bot, rival: str | Bot, count: int, in_matches: bool, options: Options
) -> Contest:
    if "sampled" not in (player, rival):
        options = replace(options, samples=0)
    with ExitStack() as bots:
        first = _entrant(player, options.rules, bots)
        second = first if player == rival else _entrant(rival, options.rules, bots)
        odds = odds_for(options)
        own = _side_of(first, _name(player), odds)
        others = own if player == rival else _side_of(second, _name(rival), odds)
        judge = odds if player == "sampled" else odds_for(replace(odds.options, samples=0))
        arena = _Arena(own, others, options, None if _plays_by(player, judge) else judge)
        size = max(1, odds.hands_per_chunk(options, 4 * _DEALS_PER_CHUNK) // 4)
        if callable(first) or callable(second):  # A bot need not be thread-safe.
            score = arena.run(count, in_matches, min(size, _BOT_DEALS_PER_CHUNK), workers=1)
        else:
            score = arena.run(count, in_matches, size, options.workers)
    contest = _contest(_name(player), _name(rival), score, odds.options)
    return replace(contest, odds=judge.name)


def _entrant(player: str | Bot, rules: Rules, bots: ExitStack) -> str | Bot:
    if not isinstance(player, str) or ":" not in player:
        return player
    kind, _, command = player.partition(":")
    return bots.enter_context(program_bot(command, rules) if kind == "exec" else loaded_bot(player))


def _plays_by(player: str | Bot, odds: Odds) -> bool:
    """Does the player choose by these very odds? Then they can find no mistake in it."""
    objective = odds.options.objective
    solvers = [("table", objective.table_player)]
    if objective == TRICKS:
        solvers.append(("cards", "master"))
    return player == "sampled" or (odds.name, player) in solvers


def _name(player: str | Bot) -> str:
    return player if isinstance(player, str) else getattr(player, "__name__", type(player).__name__)


def _side_of(player: str | Bot, name: str, odds: Odds) -> Side:
    if not isinstance(player, str):
        return partial(arrange_deals, bot_player(player, name, odds.options.rules))
    if player == "sampled":
        return partial(_arrange_in_seats, odds.but(workers=1))
    return partial(arrange_deals, named_player(player, odds.options))


def _arrange_in_seats(odds: Odds, deals: Array) -> Splits:
    best, _ = odds.judge(deals.reshape(-1), seats=np.tile(_SEATS + 1, len(deals)))
    return best.splits.shaped(-1, 4)


def _contest(player: str, rival: str, score: _Score, options: Options) -> Contest:
    matches = score.matches.count
    return Contest(
        player=player,
        field=rival,
        deals=score.tricks.count,
        tricks=score.tricks.value(4),
        points=score.points.value(4),
        tricks_edge=score.tricks.value(4) - TRICKS.par,
        points_edge=score.points.value(4) - POINTS.par,
        tricks_margin=score.tricks.margin(4),
        points_margin=score.points.margin(4),
        matches=matches or None,
        match_share=score.matches.value(4) if matches else None,
        match_margin=score.matches.margin(4),
        mistakes=tuple(score.mistakes),
        **describe.settings_of(options),
    )
