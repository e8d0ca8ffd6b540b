"""The entry point: which command runs, and how every kind of ending is reported."""

import gc
import io
import os
import sys
from typing import Any

import click

from hazari._cli.commands import bulk, hands, measure
from hazari._cli.views.progress import StderrListener
from hazari._errors import HazariError, printable, reason_of
from hazari._runtime import progress
from hazari._version import __version__

_HELP = """Find the best arrangement of a Hazari hand.

Give 13 cards, in one argument or many: AS, 10h, ♠K and AKQ3.A76.A94.952 all work. For the options
of a hand (--samples, --seat, --objective, --top, --json and more) see: hazari-solve solve --help

\b
Examples:
  hazari-solve "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
  hazari-solve AKQ3.A76.A94.952 --seat 2 --objective points --top 5 --json
  hazari-solve review "AS AH AD | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D"
  hazari-solve arena expert --field greedy
  hazari-solve deal 1000 | hazari-solve batch - -o results.csv
"""


class _Commands(click.Group):
    """Arguments that name no command are a hand to solve."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A bridge hand may start with the dash of a void, which would pass for an option.
        args = [arg[1:] if arg.startswith("-.") else arg for arg in args] or ["--help"]
        if args[0] not in (*self.commands, "--help", "-h", "--version"):
            self._catch_misplaced_command(args)
            args = ["solve", *args]
        return super().parse_args(ctx, args)

    def _catch_misplaced_command(self, args: list[str]) -> None:
        for name in self.commands:
            if name in args:
                raise click.UsageError(f"the command '{name}' must come first")
        if args[0] == "help":
            raise click.UsageError("for help, run: hazari-solve --help")
        if os.path.isfile(args[0]) and args[0].count(".") != 3:  # noqa: PTH113
            raise click.UsageError(f"to read hands from a file, run: hazari-solve batch {args[0]}")
        if args[0].isalpha() and len(args[0]) < 12:
            import difflib

            for name in difflib.get_close_matches(args[0].lower(), self.commands, n=1):
                raise click.UsageError(f"unknown command '{args[0]}': did you mean '{name}'?")


@click.group(
    cls=_Commands,
    help=_HELP,
    subcommand_metavar="HAND | COMMAND ...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
    commands=[
        *(hands.solve, hands.review, hands.play),
        *(bulk.deal, bulk.batch),
        *(measure.arena, measure.calibrate, measure.bench),
    ],
)
@click.version_option(__version__, prog_name="hazari-solve", message="%(prog)s %(version)s")
def _cli() -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Importing numba makes many objects and little garbage. Collecting less often, and not at all
    # on the way out, shortens a one-hand run.
    gc.set_threshold(100_000)
    with progress.heard_by(StderrListener()):
        code = _run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def _run(args: list[str]) -> Any:
    try:
        with _cli.make_context("hazari-solve", args) as context:
            code = _cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        return _fail(error.format_message()[:300])
    except HazariError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        print("hazari-solve: interrupted", file=sys.stderr, flush=True)
        os._exit(130)  # without waiting for worker threads
    except BrokenPipeError:
        _discard_stdout()
        return 0
    except OSError as error:
        _discard_stdout()
        return _fail(f"cannot write the output: {reason_of(error)}")
    return code or 0


def _fail(message: str) -> int:
    print(f"hazari-solve: {printable(message)}", file=sys.stderr)
    return 2


def _discard_stdout() -> None:
    """Or Python would try to flush it again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
