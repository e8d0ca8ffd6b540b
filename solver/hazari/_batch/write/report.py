"""The summary as one HTML page, with no script and nothing to fetch."""

import jinja2

from hazari._batch.summary import Summary
from hazari._errors import printable
from hazari._game import house_rules, wording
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
    templates.filters["printable"] = printable
    par = {name: objective.par for name, objective in OBJECTIVES.items()}
    return templates.get_template("report.html").render(
        summary=summary,
        wording=wording,
        par=par,
        rules=house_rules.settings(summary),
        version=__version__,
    )
