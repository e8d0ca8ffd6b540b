"""The entry point: which command runs, and how every kind of ending is reported."""

import errno
import gc
import importlib
import os
import signal
import sys
from typing import Any

import click

from hazari._cli import standard_streams
from hazari._cli.suggest import command_meant
from hazari._cli.views.progress import StderrListener
from hazari._errors import HazariError, is_out_of_memory, printable, quoted, reason_of
from hazari._runtime import progress, signals
from hazari._runtime.files import is_closed_pipe
from hazari._version import __version__

_HELP = """Find the best arrangement of a Hazari hand.

Give 13 cards, in one argument or many: AS, 10h, ♠K and AKQ3.A76.A94.952 all work. For the options
of a hand (--samples, --seat, --objective, --top, --json and more) see: hazari-solve solve --help

\b
Examples:
  hazari-solve "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
  hazari-solve AKQ3.A76.A94.952 --seat 2 --objective points --top 5 --json
  hazari-solve review "AS AH AD | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D"
  hazari-solve rank "AH 2S 3C" "KH QS JD"
  hazari-solve arena expert --field greedy
  hazari-solve deal 1000 | hazari-solve batch - -o results.csv
  hazari-solve web
"""


# Each command's module in `commands/`.
_MODULES = {
    **dict.fromkeys(("solve", "review", "play", "rank"), "hands"),
    **dict.fromkeys(("deal", "batch"), "bulk"),
    **dict.fromkeys(("arena", "calibrate", "bench"), "measure"),
    **{name: name for name in ("census", "engine", "web", "export")},
}


class _Commands(click.Group):
    """Only the command that runs is imported. Arguments that name none are a hand to solve."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        module = importlib.import_module(f"hazari._cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A bridge hand may start with the dash of a void, which would pass for an option.
        args = [arg[1:] if arg.startswith("-.") else arg for arg in args] or ["--help"]
        if args[0] not in (*_MODULES, "--help", "-h", "--version"):
            self._catch_misplaced_command(args)
            args = ["solve", *args]
        return super().parse_args(ctx, args)

    def _catch_misplaced_command(self, args: list[str]) -> None:
        for name in _MODULES:
            if name in args:
                raise click.UsageError(f"the command '{name}' must come first")
        if args[0].lower() == "help":
            raise click.UsageError("for help, run: hazari-solve --help")
        if os.path.isfile(args[0]) and args[0].count(".") != 3:  # noqa: PTH113
            raise click.UsageError(f"to read hands from a file, run: hazari-solve batch {args[0]}")
        if meant := command_meant(args, _MODULES):
            raise click.UsageError(f"unknown command {quoted(args[0])}: did you mean '{meant}'?")


@click.group(
    cls=_Commands,
    help=_HELP,
    subcommand_metavar="HAND | COMMAND ...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
)
@click.version_option(__version__, prog_name="hazari-solve", message="%(prog)s %(version)s")
def _cli() -> None:
    pass


def main() -> None:
    standard_streams.prepare()
    # Importing makes many objects and little garbage. Collecting less often, and not at all
    # on the way out, shortens a one-hand run.
    gc.set_threshold(100_000)
    try:
        signals.unwind_at_signals()
        with progress.heard_by(StderrListener()):
            code = _run(sys.argv[1:])
        signals.leave_at_signals()
    except KeyboardInterrupt:
        signals.leave_if_signalled()
        signals.leave(signal.SIGINT)
    signals.leave_if_signalled()
    gc.freeze()
    sys.exit(code)


def _run(args: list[str]) -> Any:
    code = 0
    try:
        with _cli.make_context("hazari-solve", args) as context:
            code = _cli.invoke(context) or 0
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except Exception as error:
        signals.leave_if_signalled()  # An interrupted import may raise anything.
        if (cause := _cause_of(error)) is not None:
            print(f"hazari-solve: {printable(cause)}", file=sys.stderr)
            return 2
    return code


def _cause_of(error: Exception) -> str | None:
    """What to tell the user, or None if a pipe's reader has simply had enough."""
    if is_out_of_memory(error):
        return "out of memory: free some, raise the limit or use fewer --workers"
    if isinstance(error, click.ClickException):
        return error.format_message()[:300]
    if isinstance(error, HazariError):
        return str(error)
    if not isinstance(error, OSError):
        raise error
    standard_streams.discard_stdout()
    if error.errno == errno.EBADF:
        return "cannot write the output: standard output is closed"
    return None if is_closed_pipe(error) else f"cannot write the output: {reason_of(error)}"
