"""What a finished batch found, for the terminal, the report and --json."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hazari._answers.describe import settings_of
from hazari._batch.judge.fairness import (
    FEWEST_DEALS,
    UNLIKELY,
    Fairness,
    by_card,
    dealing_in,
    fairness_of,
)
from hazari._batch.judge.journal import Journal
from hazari._batch.judge.ledger import Ledger
from hazari._batch.judge.mistakes import RowMistake, place_of, row_mistakes
from hazari._batch.judge.results import MatchResult, PlayerResult, match_results, player_results
from hazari._batch.judge.totals import Totals
from hazari._batch.read.layout import ShownLayout
from hazari._errors import legible
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import TYPES
from hazari._game.wording import amount, counted, listed
from hazari._odds.margins import Mean
from hazari._records import Settings

_MOST_NAMED = 5  # in a verdict


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float | None


@dataclass(frozen=True)
class SeatResult:
    seat: int
    tricks: Estimate
    points: Estimate


@dataclass(frozen=True)
class PointsDifference:
    """Points go by seat, in the order of play."""

    source: str | None
    line: int
    id: str | None
    logged: list[int]
    refereed: list[int]

    def __str__(self) -> str:
        logged, refereed = (" ".join(map(str, each)) for each in (self.logged, self.refereed))
        return f"{place_of(self.source, self.line, self.id)}: logged {logged}, refereed {refereed}"


@dataclass(frozen=True)
class Summary(Settings):
    files: tuple[str, ...]
    layouts: tuple[ShownLayout, ...]
    seat: int | None
    table: str | None
    rows: int
    solved: int
    bad: int
    deals: int
    repeated_deals: int
    partly_arranged: int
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
    fairness: Fairness | None  # with too few different deals, like the next
    cards_by_seat: dict[str, tuple[int, ...]] | None
    favoured: tuple[str, ...]
    points_checked: int
    points_differ: int | None
    points_differences: tuple[PointsDifference, ...]  # the first few
    points_would_agree: tuple[str, ...]  # each change of one house rule that explains them all

    def verdicts(self) -> Iterator[str]:
        """What a reader came for, a sentence or two each."""
        if verdict := self.shuffle_verdict:
            yield verdict
        if self.points_differ:
            rules = " or ".join(self.points_would_agree)
            yield (
                f"The logged points differ from the referee's in {self.points_differ:,} of "
                f"{counted(self.points_checked, 'deal')}."
                + (f" All agree {rules}." if rules else "")
            )
        elif self.points_checked:
            deals = counted(self.points_checked, "deal")
            yield f"The logged points are the referee's in all {deals} checked."
        if self.deals and not self.graded:
            yield "No hand came arranged, so the solver played them all."
        if self.partly_arranged:
            deals = counted(self.partly_arranged, "deal")
            yield f"In {deals} only some hands came arranged: they are graded, but score nothing."
        if self.repeated_deals:
            deals = counted(self.repeated_deals, "deal")
            yield f"{deals} had the same hands in the same seats as an earlier one."

    @property
    def shuffle_verdict(self) -> str | None:
        if not self.favoured:
            return f"{self.fairness.verdict}." if self.fairness else None
        names = [*map(legible, self.favoured[:_MOST_NAMED])]
        if len(self.favoured) > len(names):
            names.append(f"{len(self.favoured) - len(names):,} more")
        who = f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
        verdict = f"{who} favoured, with cards too good for chance."
        if self.fairness and self.fairness.p_value < UNLIKELY:
            return f"{self.fairness.verdict}, and {verdict}"
        return f"The shuffle is not fair: {verdict}"


@dataclass(frozen=True)
class ClubSummary(Summary):
    """Of input that names players."""

    players: tuple[PlayerResult, ...]  # the busiest
    player_count: int
    matches: tuple[MatchResult, ...]  # the first
    match_count: int

    @property
    def margins_in_words(self) -> list[str]:
        if not self.samples or not self.players:
            return []
        luck = amount(max(player.luck_margin or 0 for player in self.players), None, self.objective)
        loss = amount(max(player.loss_margin or 0 for player in self.players), None, self.objective)
        return [f"Sampling leaves each luck within ±{luck}, and arranging within ±{loss}."]


def summarise(
    totals: Totals,
    journal: Journal,
    names_players: bool,
    files: tuple[str, ...],
    layouts: Sequence[ShownLayout],
    notes: Sequence[str],
    options: Options,
) -> Summary:
    def estimate(name: str, unit: Objective) -> Estimate | None:
        return _estimate(totals.mean(name), unit.total_steps) if totals.mean(name).count else None

    deals, dealing = totals.mean("seat1_tricks").count, dealing_in(journal)
    fairness, ledger = (
        fairness_of(dealing.counts),
        Ledger(journal, options) if names_players else None,
    )
    notes = [*notes, *(ledger.notes() if ledger else ())]
    if totals.spoilt_deals:
        notes.append(f"did not referee {counted(totals.spoilt_deals, 'deal')} with a bad row")
    if dealing.unseated >= FEWEST_DEALS:
        notes.append(
            "did not test the shuffle on our own results, whose seats are not those of the dealing"
        )
    if totals.points.is_logged and not totals.points.checked:
        notes.append(
            "could not check the logged points, as no deal has four of them and four arrangements"
        )
    summary = Summary(
        files=files,
        layouts=tuple(layouts),
        seat=options.seat,
        table=options.table,
        rows=totals.rows,
        solved=totals.rows - totals.bad,
        bad=totals.bad,
        deals=deals,
        repeated_deals=dealing.repeated,
        partly_arranged=totals.partly_arranged,
        graded=totals.mean("loss").count,
        expected_tricks=estimate("tricks", TRICKS),
        expected_points=estimate("points", POINTS),
        loss=estimate("loss", options.objective),
        types=dict(reversed([*zip(TYPES, zip(*totals.types, strict=True), strict=True)])),
        seats=tuple(_seat_result(totals, seat) for seat in range(1, 5)) if deals else (),
        mistakes=row_mistakes(totals.mistakes, options),
        errors=tuple(totals.errors),
        notes=tuple(notes),
        histogram=tuple(totals.histogram),
        fairness=fairness,
        cards_by_seat=by_card(dealing.counts) if fairness else None,
        favoured=tuple(ledger.names_of(ledger.favoured).values()) if ledger else (),
        points_checked=totals.points.checked,
        points_differ=totals.points.differ if totals.points.is_logged else None,
        points_differences=tuple(PointsDifference(**each) for each in totals.points.first),
        points_would_agree=tuple(totals.points.rules_that_explain),
        **settings_of(options),
    )
    if ledger is None:
        return summary
    return ClubSummary(
        **vars(summary),
        players=player_results(ledger, options),
        player_count=ledger.player_count,
        matches=match_results(ledger),
        match_count=ledger.matches.count,
    )


def _seat_result(totals: Totals, seat: int) -> SeatResult:
    tricks, points = (totals.mean(f"seat{seat}_{name}") for name in ("tricks", "points"))
    return SeatResult(seat, _estimate(tricks), _estimate(points))


def _estimate(mean: Mean, scale: int = 1) -> Estimate:
    return Estimate(mean.value(scale), mean.margin(scale))
