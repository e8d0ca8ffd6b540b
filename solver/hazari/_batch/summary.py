"""What a finished batch found, for the terminal, the report and --json."""

from dataclasses import dataclass
from typing import Any

from hazari._answers.describe import settings_of
from hazari._batch.totals import Totals
from hazari._errors import printable
from hazari._game.objectives import POINTS, TRICKS, Objective
from hazari._game.options import Options
from hazari._game.rules import TYPES
from hazari._odds.margins import Mean
from hazari._results import PlayedGroup, Settings, later_settings_last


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
class RowMistake:
    source: str | None  # where there are several files or sheets
    line: int
    id: str | None
    seat: int | None
    loss: float
    loss_margin: float | None
    played: tuple[PlayedGroup, ...]
    best: tuple[PlayedGroup, ...]

    @property
    def place(self) -> str:
        parts = (
            self.source,
            f"line {self.line}",
            self.id and f"id {self.id[:60]}",
            self.seat and f"seat {self.seat}",
        )
        return printable(", ".join(part for part in parts if part))


@later_settings_last
@dataclass(frozen=True)
class Summary(Settings):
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


def summarise(
    totals: Totals, files: tuple[str, ...], notes: list[str], options: Options
) -> Summary:
    def estimate(name: str, unit: Objective) -> Estimate | None:
        return _estimate(totals.mean(name), unit.total_steps) if totals.mean(name).count else None

    deals = totals.mean("seat1_tricks").count
    return Summary(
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
        seats=tuple(
            SeatResult(
                seat,
                *(_estimate(totals.mean(f"seat{seat}_{name}")) for name in ("tricks", "points")),
            )
            for seat in (range(1, 5) if deals else ())
        ),
        mistakes=tuple(map(_mistake, totals.mistakes)),
        errors=tuple(totals.errors),
        notes=tuple(notes),
        **settings_of(options),
    )


def _estimate(mean: Mean, scale: int = 1) -> Estimate:
    return Estimate(mean.value(scale), mean.margin(scale))


def _mistake(stored: dict[str, Any]) -> RowMistake:
    groups: dict[str, Any] = {
        name: tuple(
            PlayedGroup(tuple(each["cards"]), each["type"], each["rank"]) for each in stored[name]
        )
        for name in ("played", "best")
    }
    return RowMistake(**stored | groups)
