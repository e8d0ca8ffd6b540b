"""The commands for many deals."""

import glob
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import click

from hazari._cli import flags, standard_streams
from hazari._errors import HazariError, quoted
from hazari._game.options import MAX_DEALS, checked_options, whole_number
from hazari._game.parse import held_cards


@click.command(context_settings={"ignore_unknown_options": True})  # -5 is a bad N, not an option
@click.argument("count", metavar="N", type=int)
@flags.seed
@click.option("--holding", metavar="CARDS", help="Up to 13 cards that seat 1 has in every deal.")
@flags.output("A .txt, .csv, .tsv or .jsonl file, or any with .gz.  [default: text, printed]")
def deal(count: int, seed: int, holding: str | None, output: str | None) -> None:
    """Write N random deals, in a form that 'batch' reads.

    \b
    Example:
      hazari-solve deal 1000 --holding "AS AH AD" -o aces.csv
    """
    count = whole_number("N", count, 0, MAX_DEALS)
    seed, held = checked_options(seed=seed).seed, held_cards(holding)
    from hazari._batch.run.random_deals import write_deals

    write_deals(count, seed, held, None if output == "-" else output)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@flags.output("A .csv, .jsonl, .parquet or .xlsx file.  [default: CSV, printed]")
@click.option("--format", "form", metavar="csv|jsonl|parquet|xlsx", help="Overrides the extension.")
@click.option(
    "--column",
    metavar="NAME",
    multiple=True,
    help="The cards' column, by name or number. Repeat it for several.",
)
@click.option(
    "--role",
    metavar="ROLE=COLUMN",
    multiple=True,
    help="This column has this role, or with ROLE= none has: cards, deal, seat, player, leader, "
    "dealer, order, match, points or date. Repeatable.",
)
@click.option(
    "--where",
    metavar="COLUMN=VALUE",
    multiple=True,
    help="Read only the rows that have this value, or with != the others. Repeatable.",
)
@click.option(
    "--keep", metavar="COLUMN", multiple=True, help="Copy this column into the result. Repeatable."
)
@click.option(
    "--numbering",
    metavar="N=CARDS",
    help="The cards are numbers: the first number, =, and all 52 cards in order.",
)
@click.option("--report", metavar="FILE.html", help="Also write a page with plots.")
@click.option("--resume", is_flag=True, help="Finish an interrupted run into the same -o FILE.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@flags.flags(flags.samples(0), flags.seat, flags.top("Costliest mistakes to list"), flags.solver)
def batch(
    files: tuple[str, ...],
    output: str | None,
    report: str | None,
    resume: bool,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Analyse many hands or deals; - is standard input.

    Reads text, CSV, TSV, JSON, JSON Lines, PBN, xlsx, Parquet and gzip. Hands are solved, whole
    deals refereed, and arranged hands graded. Exit 1 means that some row was bad.

    With -o, --json prints the summary as JSON. Without, it prints the rows as JSON Lines.

    \b
    Examples:
      hazari-solve deal 1000000 | hazari-solve batch - -o results.parquet
      hazari-solve batch club.xlsx -o graded.csv --report graded.html
    """
    output = None if output == "-" else output
    if resume and output:
        from hazari._batch.run.checkpoint import options_of_another_version

        stored = options_of_another_version(Path(output))
        settings |= {name: value for name, value in stored.items() if not flags.was_given(name)}
    form = settings.pop("form") or ("jsonl" if as_json and not output else None)
    roles = [
        *(("cards", name) for name in settings.pop("column")),
        *map(_role_in, settings.pop("role")),
    ]
    about_input = [settings.pop(name) for name in ("where", "keep", "numbering")]
    options = checked_options(**settings)
    from hazari._batch.cells.hints import checked_hints
    from hazari._batch.run.request import checked_request

    request = checked_request(
        _expanded(files), checked_hints(roles, *about_input), options, output, form, report
    )
    from hazari._batch.run.run import run_batch

    place = standard_streams.place_for_summary(request.output, request.report)
    place = place if output else sys.stderr
    with _without_pandas():
        summary = run_batch(request, scheduler, resume)
    with standard_streams.if_anyone_reads(), redirect_stdout(place):
        if as_json and output:
            flags.print_json(summary)
        else:
            from hazari._cli.views.summary import show_summary

            show_summary(summary, place, options.top if flags.was_given("top") else None)
    return 1 if summary.bad else 0


def _role_in(text: str) -> tuple[str, str]:
    role, equals, column = text.partition("=")
    if not equals:
        raise HazariError(f"--role must be ROLE=COLUMN, not {quoted(text)}")
    return role, column


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


@contextmanager
def _without_pandas() -> Iterator[None]:
    """pyarrow imports pandas wherever it is installed, which is slow and of no use to a batch."""
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def _expanded(files: tuple[str, ...]) -> list[str]:
    """Windows' shells leave * and ? to the program. Brackets are ordinary in names there."""
    if sys.platform != "win32":
        return list(files)
    names = []
    for name in map(os.path.expanduser, files):
        names += sorted(glob.glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207
    return names
