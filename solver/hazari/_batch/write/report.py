"""The summary as one HTML page, with no script and nothing to fetch."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import jinja2

from hazari._batch.judge.fairness import WHAT_IT_CANNOT_SEE
from hazari._batch.judge.results import MatchResult, best_first
from hazari._batch.judge.summary import ClubSummary, Summary
from hazari._batch.judge.totals import BARS_A_TRICK
from hazari._errors import legible
from hazari._game import grading, house_rules, wording
from hazari._game.objectives import OBJECTIVES
from hazari._runtime.files import PACKAGE_FOLDER
from hazari._version import __version__


def render_report(summary: Summary) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE_FOLDER / "_data"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["legible"] = legible
    par = {name: objective.par for name, objective in OBJECTIVES.items()}
    return templates.get_template("report.html").render(
        summary=summary,
        players=best_first(summary.players) if isinstance(summary, ClubSummary) else [],
        score_plot=score_plot,
        bars_a_trick=BARS_A_TRICK,
        thresholds=grading.thresholds(summary.objective),
        wording=wording,
        par=par,
        what_it_cannot_see=WHAT_IT_CANNOT_SEE,
        rules=house_rules.settings(summary),
        version=__version__,
    )


# Where the marks of a plot go, in percent of the plot from its top left.

_MOST_TICKS = 5


class Tick(NamedTuple):
    value: int
    at: float


@dataclass(frozen=True)
class ScorePlot:
    lines: list[str]  # a player each, as the points of a polyline
    deals: list[Tick]
    points: list[Tick]
    target: float | None  # unless it is far above the score


def score_plot(match: MatchResult, target: int) -> ScorePlot:
    running = [(0, 0, 0, 0), *match.running]
    deals, highest = len(match.running), max(running[-1])
    top = max(highest, target) if 3 * highest >= target else highest

    def height(points: int) -> float:
        return round(100 - 100 * points / top, 2)

    def along(deal: int) -> float:
        return round(100 * deal / deals, 2)

    return ScorePlot(
        lines=[
            " ".join(f"{along(deal)},{height(total)}" for deal, total in enumerate(totals))
            for totals in zip(*running, strict=True)
        ],
        deals=[Tick(deal, along(deal)) for deal in _round_numbers(deals)],
        points=[Tick(points, height(points)) for points in _round_numbers(top)],
        target=height(target) if target <= top else None,
    )


def _round_numbers(most: int) -> range:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return range(0, most + 1, next(step for step in steps if most // step <= _MOST_TICKS))
