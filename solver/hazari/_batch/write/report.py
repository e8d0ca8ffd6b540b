"""The summary as one HTML page, with no script and nothing to fetch."""

import jinja2

from hazari._batch.club.standings import best_first
from hazari._batch.names import legible
from hazari._batch.summary import ClubSummary, Summary
from hazari._batch.totals import BARS_A_TRICK
from hazari._batch.write.plots import score_plot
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
        rules=house_rules.settings(summary),
        version=__version__,
    )
