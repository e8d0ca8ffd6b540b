"""The commands that measure: strength, the table and speed."""

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

import hazari
from hazari._cli import flags, standard_streams
from hazari._errors import HazariError, printable
from hazari._game.options import (
    ARENA_DEALS,
    ARENA_SAMPLES,
    CALIBRATION_DEALS,
    MAX_DEALS,
    checked_options,
    whole_number,
)
from hazari._game.rules import of_the_deal
from hazari._game.wording import counted
from hazari._runtime.files import (
    PACKAGE_FOLDER,
    check_destination,
    explaining_failure,
    shown,
    written_whole,
)


@click.command()
@click.argument("player")
@click.option(
    "--field", metavar="PLAYER", default="expert", show_default=True, help="The other three."
)
@flags.number("--deals", None, f"Deals to play.  [default: {ARENA_DEALS}]")
@flags.number("--matches", None, "Play whole matches to --target points instead.")
@flags.flags(flags.samples(ARENA_SAMPLES), flags.top("Costliest hands to list"), flags.solver)
def arena(as_json: bool, **options: Any) -> None:
    """Measure one player against three of another.

    A PLAYER is master, expert, sampled, points, card, greedy, casual, novice, random, or your own
    bot: module:function in Python, or exec:COMMAND in any language.

    \b
    Examples:
      hazari-solve arena expert --field greedy --deals 100000
      hazari-solve arena mybot:arrange --field expert --matches 200
      hazari-solve arena "exec:node bot.js" --field casual
    """
    with redirect_stdout(sys.stderr):  # A bot's own prints must not mix with the result.
        contest = hazari.arena(**options)
    if as_json:
        flags.print_json(contest)
    else:
        from hazari._cli.views.play import show_contest

        show_contest(contest)


@click.command()
@flags.number("--deals", CALIBRATION_DEALS, "Deals to play in all.")
@flags.output("Where to write it; - is standard output.  [default: the cache folder]")
@flags.flags(flags.opponents, flags.seed, flags.house_rules, flags.workers, flags.as_json)
def calibrate(deals: int, output: str | None, as_json: bool, **settings: Any) -> None:
    """Rebuild the self-play table and the card odds from a seed.

    The default seed and size give the table that the solver uses. To use any other, pass its file
    as --table.
    """
    options = checked_options(**settings)
    deals = whole_number("deals", deals, 1, MAX_DEALS)
    from hazari._odds import calibrate, store
    from hazari._odds.store import FORMAT_VERSION, recorded_rules, table_bytes

    game = of_the_deal(options.rules), options.opponents, options.seed, deals
    path = Path(output) if output else store.cached_path(*game)

    def built() -> bytes:
        return table_bytes(calibrate.calibrate(*game, options.workers))

    if output == "-":
        place = sys.stderr
        _print_table(built)
    else:
        place = standard_streams.place_for_summary(path)
        _save_table(built, path, output)
    about = {"path": str(path), "opponents": options.opponents, "seed": options.seed}
    about |= {"deals": deals} | recorded_rules(game[0]) | {"format_version": FORMAT_VERSION}
    with standard_streams.if_anyone_reads(), redirect_stdout(place):
        if as_json:
            flags.print_json(about)
        else:
            opponents = f"{options.opponents} opponents"
            print(f"Calibrated on {counted(deals, 'deal')}: {opponents}, seed {options.seed}.")
            if output != "-":
                print(f"Wrote {printable(str(path))}")


def _print_table(built: Callable[[], bytes]) -> None:
    if sys.stdout.isatty():
        raise HazariError("a table is not for a terminal: give -o FILE")
    sys.stdout.buffer.write(built())
    sys.stdout.flush()


def _save_table(built: Callable[[], bytes], path: Path, as_typed: str | None) -> None:
    """The place is checked first, as building takes a while."""
    if Path(os.path.realpath(path)).is_relative_to(PACKAGE_FOLDER):
        raise HazariError(f"cannot write {shown(path)}: it is inside the installed package")
    with explaining_failure(path):
        if not as_typed:
            path.parent.mkdir(parents=True, exist_ok=True)
        check_destination(as_typed or path)
        content = built()
        with written_whole(path) as stream:
            stream.write(content)


@click.command()
@flags.number("--hands", 1_000_000, "Random hands to solve for the checksum.")
@flags.flags(
    flags.objective, flags.odds, flags.seed, flags.house_rules, flags.workers, flags.as_json
)
def bench(hands: int, as_json: bool, **settings: Any) -> None:
    """Measure this machine's speed.

    The checksum covers every answer, and is the same on every machine.
    """
    options = checked_options(**settings)
    hands = whole_number("hands", hands, 1, 20_000_000)
    from hazari._cli.commands.speed import measure_speed, show_speed

    speed = measure_speed(hands, options)
    if as_json:
        flags.print_json(speed)
    else:
        show_speed(speed)
