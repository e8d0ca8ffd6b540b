"""The command that solves every hand there is."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hazari._cli import flags
from hazari._errors import HazariError
from hazari._game.options import Options, checked_options
from hazari._game.rules import of_the_deal
from hazari._game.shapes import SHAPES, read_shape
from hazari._runtime.files import check_destination, is_stream


@click.command()
@click.option("--shape", metavar="4-4-3-2", help="Count the hands with these suit lengths.")
@click.option("--recount", is_flag=True, help="Count all 39 shapes afresh. It takes hours.")
@flags.output("Keep the counts of each shape in this .json.gz file, or add to it.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@flags.flags(flags.seat, flags.solver)
def census(
    shape: str | None,
    recount: bool,
    output: str | None,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Sum up the best arrangements of all 635,013,559,600 hands.

    The census of the standard game comes with the solver. Any other rules, objective or odds are
    counted afresh. An interrupted count goes on when the same command is run again. The seed picks
    the hands that are checked by the exhaustive search.

    \b
    Examples:
      hazari-solve census
      hazari-solve census --shape 10-2-1-0 --json
      hazari-solve census --free-fourth -o free-fourth.json.gz
    """
    options = checked_options(**settings)
    shapes = SHAPES if shape is None else [read_shape(shape)]
    if shape is None and not recount and _is_standard(options):
        if output is not None or scheduler is not None:
            raise HazariError("-o and --scheduler are for counting: add --recount or --shape")
        from hazari._census.store import SHIPPED, read_census

        found = read_census(SHIPPED)
    else:
        path = None if output is None else _checked_file(output)
        from hazari._census.run import take_census

        found = take_census(shapes, options, path, scheduler)
    from hazari._census.summary import summary_of

    if as_json:
        flags.print_json(summary_of(found))
    else:
        from hazari._cli.views.census import show_census

        show_census(summary_of(found))


def _is_standard(options: Options) -> bool:
    standard = checked_options(seed=options.seed, workers=options.workers)
    return replace(options, rules=of_the_deal(options.rules)) == standard


def _checked_file(name: str) -> Path:
    if name == "-" or is_stream(Path(name)):
        raise HazariError("-o needs the name of a file; to print the counts, use --json")
    check_destination(name)
    return Path(name)
