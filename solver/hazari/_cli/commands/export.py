"""The command that writes the core for C programs."""

from pathlib import Path
from typing import Any

import click

from hazari._cli import flags
from hazari._embed.targets import target_for
from hazari._errors import HazariError, printable
from hazari._game.options import checked_options
from hazari._runtime.folders import Writer, check_folder, write_folder

EXPORT = Writer("export", receipt=".hazari-export.json", main_files=("hazari.h", "hazari.o"))


@click.command()
@click.option("-o", "--output", metavar="DIR", required=True, help="Where to write them.")
@click.option(
    "--target", metavar="TRIPLE", help="A processor and a system.  [default: like this machine]"
)
@click.option(
    "--instructions",
    metavar="sse4|avx2|avx512|native",
    help="For x86-64; native is the best that this machine has.  [default: sse4]",
)
@flags.flags(flags.opponents, flags.rules_of_the_deal, flags.workers)
def export(output: str, target: str | None, instructions: str | None, **settings: Any) -> None:
    """Write hazari.h, hazari.o and hazari.def, to call the solver from C.

    No compiler is needed. The object holds the tables of the rules that are given here. A TRIPLE is
    x86_64 or aarch64, and then -linux-gnu, -linux-android, -apple-darwin, -apple-ios,
    -apple-ios-simulator, -pc-windows-msvc or -pc-windows-gnu; or armv7a-linux-androideabi.

    \b
    Examples:
      hazari-solve export -o core
      hazari-solve export -o android --target aarch64-linux-android --free-fourth
      hazari-solve export -o pc --target x86_64-pc-windows-msvc --instructions avx2
    """
    options, chosen = checked_options(**settings), target_for(target, instructions)
    if output in ("", "-"):
        raise HazariError("-o needs the name of a folder")
    check_folder(Path(output), EXPORT)
    from hazari._embed.c_files import c_files

    write_folder(Path(output), c_files(chosen, options), EXPORT)
    print(f"Wrote hazari.h, hazari.o and hazari.def to {printable(output)}, for {chosen.triple}.")
    print(f"The object needs {chosen.needs}.")
