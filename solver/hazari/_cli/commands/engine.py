"""The command that serves other programs."""

import sys
from collections.abc import Iterator

import click

from hazari._cli import flags
from hazari._cli.engine_calls import answer_to
from hazari._errors import HazariError, reason_of
from hazari._game.options import checked_options
from hazari._runtime.programs import line_of, read_line


@click.command()
@flags.number("--workers", None, "The most threads for a request.  [default: the usable cores]")
def engine(workers: int | None) -> None:
    """Answer other programs, a JSON line for a JSON line.

    Calls are arrange and solve (with a hand), review (arrangement), play (hands) and rank (cards).
    Other keys are the library's keywords. It runs until its input ends.

    \b
    Example:
      echo '{"id": 1, "call": "arrange", "hand": "AKQ3.A76.A94.952"}' |
        hazari-solve engine
    """
    workers = checked_options(workers=workers).workers
    for line in _requests():
        sys.stdout.write(line_of(answer_to(line, workers)))
        sys.stdout.flush()


def _requests() -> Iterator[bytes]:
    """Of a line that is too long, only the start: the rest is passed over."""
    if sys.stdin is None:
        raise HazariError("cannot read requests: standard input is closed")
    starts_a_line = True
    try:
        while part := read_line(sys.stdin.buffer):
            if starts_a_line:
                yield part
            starts_a_line = part.endswith(b"\n")
    except OSError as error:
        raise HazariError(f"cannot read requests: {reason_of(error)}") from None
