"""What a finished batch found, for the terminal, the report and --json."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from hazari._answers.describe import settings_of
from hazari._batch.write.fairness import Fairness, by_card, fairness_of
from hazari._batch.write.ledger import Account, Ledger
from hazari._batch.write.mistakes import RowMistake, row_mistake, unpacked
from hazari._batch.write.totals import Totals
from hazari._errors import legible
from hazari._game.objectives import OBJECTIVES, POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import TYPES
from hazari._game.wording import amount, counted
from hazari._kernels.play.matches import luck_of
from hazari._odds.margins import Mean
from hazari._records import Settings
from hazari._results import later_settings_last

# Who played well, and who won each match.


class LuckParts(NamedTuple):
    """A result over par and its three parts, as text."""

    cards: str
    arranging: str
    table: str
    over_par: str


@dataclass(frozen=True)
class PlayerResult:
    """Totals over the refereed hands. A player without any has no result, and they are over all."""

    name: str
    hands: int
    tricks: int | None
    points: int | None
    loss: float
    card_luck: float
    table_luck: float | None
    over_par: int | None  # card_luck - loss + table_luck
    graded: int  # of those hands
    unrefereed: int
    loss_margin: float | None
    luck_margin: float | None  # of either luck
    matches_won: int
    mistakes: tuple[RowMistake, ...]

    def split(self, objective: str) -> LuckParts:
        """The table's luck takes up the rounding, so that what is shown adds up too."""
        decimals = max(OBJECTIVES[objective].decimals - 1, 1)

        def signed(value: float) -> str:
            return f"{value:+z,.{decimals}f}" if round(value, decimals) else f"{0:.{decimals}f}"

        cards, arranging = round(self.card_luck, decimals), -round(self.loss, decimals)
        lost = signed(arranging) if self.graded else "-"
        if self.over_par is None:
            return LuckParts(signed(cards), lost, "-", "-")
        over_par = f"{self.over_par:+,}" if self.over_par else "0"
        return LuckParts(signed(cards), lost, signed(self.over_par - cards - arranging), over_par)


@dataclass(frozen=True)
class MatchResult:
    players: tuple[str, ...]
    source: str | None
    line: int
    deals: int
    missed_deals: int
    points: tuple[int, ...]
    winner: str | None
    running: tuple[tuple[int, ...], ...]

    @property
    def standing(self) -> list[tuple[str, int]]:
        return sorted(zip(self.players, self.points, strict=True), key=lambda score: -score[1])

    @property
    def outcome(self) -> str:
        deals = counted(self.deals, "deal")
        said = (
            f"{legible(self.winner)} won in {deals}" if self.winner else f"unfinished after {deals}"
        )
        if self.missed_deals:
            return f"{said}, not counting {self.missed_deals:,} with a bad row or name"
        return said


def best_first(players: tuple[PlayerResult, ...]) -> list[PlayerResult]:
    """Sort players by what their arranging lost a hand, which is not luck, and then by result."""
    return sorted(
        players,
        key=lambda player: (
            not player.graded,
            player.loss / (player.graded or 1),
            -(player.over_par or 0),
        ),
    )


def player_results(ledger: Ledger, options: Options) -> tuple[PlayerResult, ...]:
    """The busiest players' results, in the order that they first appear."""
    return tuple(_player_result(account, options) for account in ledger.busiest())


def _player_result(account: Account, options: Options) -> PlayerResult:
    alone, refereed = account.alone, account.refereed
    sums, objective = refereed if refereed.hands else alone, options.objective
    steps, taken = objective.total_steps, objective.payoff(sums.tricks, sums.points)
    par, has_result = objective.par * sums.hands, bool(refereed.hands)
    card_luck, table_luck = luck_of(taken * steps, sums.expected, sums.loss, par * steps)
    mistakes = (
        unpacked(mistake, options.rules) | {"player": account.name} for mistake in account.mistakes
    )
    return PlayerResult(
        name=account.name,
        hands=sums.hands,
        tricks=sums.tricks if has_result else None,
        points=sums.points if has_result else None,
        loss=sums.loss / steps,
        card_luck=card_luck / steps,
        table_luck=table_luck / steps if has_result else None,
        over_par=taken - par if has_result else None,
        graded=sums.graded,
        unrefereed=alone.hands,
        loss_margin=sums.loss_margin / steps if options.samples else None,
        luck_margin=sums.luck_margin / steps if options.samples else None,
        matches_won=account.matches_won,
        mistakes=tuple(row_mistake(mistake, options) for mistake in mistakes),
    )


def match_results(ledger: Ledger) -> tuple[MatchResult, ...]:
    names = ledger.names
    return tuple(
        MatchResult(
            players=tuple(names[player] for player in match.players),
            source=match.source,
            line=match.line,
            deals=match.deals,
            missed_deals=match.missed,
            points=tuple(match.totals),
            winner=None if match.winner is None else names[match.winner],
            running=tuple(map(tuple, match.running)),
        )
        for match in ledger.matches.listed
    )


# The whole summary.


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float | None


@dataclass(frozen=True)
class SeatResult:
    seat: int
    tricks: Estimate
    points: Estimate


@later_settings_last
@dataclass(frozen=True)
class _FirstFields(Settings):
    files: tuple[str, ...]
    seat: int | None
    table: str | None
    rows: int
    solved: int
    bad: int
    deals: int
    graded: int
    expected_tricks: Estimate | None
    expected_points: Estimate | None
    loss: Estimate | None
    types: dict[str, tuple[int, ...]]  # hands that put the type in trick 1, 2, 3 and 4
    seats: tuple[SeatResult, ...]
    mistakes: tuple[RowMistake, ...]
    errors: tuple[dict[str, Any], ...]  # the first few, each a line and its error
    notes: tuple[str, ...]
    histogram: tuple[int, ...]  # hands by expected tricks, in quarters of a trick


@dataclass(frozen=True)
class _Shuffle:
    """Both are None with too few whole deals."""

    fairness: Fairness | None
    cards_by_seat: dict[str, tuple[int, ...]] | None


@dataclass(frozen=True)
class _Club(_FirstFields):
    players: tuple[PlayerResult, ...]  # the busiest
    matches: tuple[MatchResult, ...]


# A dataclass takes its last base's fields first. In JSON, a later release's go after the others.
@dataclass(frozen=True)
class Summary(_Shuffle, _FirstFields):
    pass


@dataclass(frozen=True)
class ClubSummary(Summary, _Club):
    """Of input that names players."""

    player_count: int

    @property
    def margins_in_words(self) -> list[str]:
        if not self.samples or not self.players:
            return []
        luck = amount(max(player.luck_margin or 0 for player in self.players), None, self.objective)
        loss = amount(max(player.loss_margin or 0 for player in self.players), None, self.objective)
        return [f"Sampling leaves each luck within ±{luck}, and arranging within ±{loss}."]


def summarise(
    totals: Totals,
    ledger: Ledger | None,
    files: tuple[str, ...],
    notes: list[str],
    options: Options,
) -> Summary:
    def estimate(name: str, unit: Objective) -> Estimate | None:
        return _estimate(totals.mean(name), unit.total_steps) if totals.mean(name).count else None

    deals = totals.mean("seat1_tricks").count
    fairness = fairness_of(totals.dealt)
    summary = Summary(
        files=files,
        seat=options.seat,
        table=options.table,
        rows=totals.rows,
        solved=totals.rows - totals.bad,
        bad=totals.bad,
        deals=deals,
        graded=totals.mean("loss").count,
        expected_tricks=estimate("tricks", TRICKS),
        expected_points=estimate("points", POINTS),
        loss=estimate("loss", options.objective),
        types=dict(reversed([*zip(TYPES, zip(*totals.types, strict=True), strict=True)])),
        seats=tuple(_seat_result(totals, seat) for seat in range(1, 5)) if deals else (),
        mistakes=tuple(row_mistake(mistake, options) for mistake in totals.mistakes),
        errors=tuple(totals.errors),
        notes=tuple(notes),
        histogram=tuple(totals.histogram),
        fairness=fairness,
        cards_by_seat=by_card(totals.dealt) if fairness else None,
        **settings_of(options),
    )
    if ledger is None:
        return summary
    players, matches = player_results(ledger, options), match_results(ledger)
    return ClubSummary(
        **vars(summary), players=players, matches=matches, player_count=len(ledger.names)
    )


def _seat_result(totals: Totals, seat: int) -> SeatResult:
    tricks, points = (totals.mean(f"seat{seat}_{name}") for name in ("tricks", "points"))
    return SeatResult(seat, _estimate(tricks), _estimate(points))


def _estimate(mean: Mean, scale: int = 1) -> Estimate:
    return Estimate(mean.value(scale), mean.margin(scale))
