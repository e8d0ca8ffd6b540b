"""The command that makes the page and the JavaScript engine."""

from pathlib import Path
from typing import Any

import click

from hazari._cli import flags
from hazari._errors import HazariError, printable
from hazari._game.options import Options, checked_options, whole_number
from hazari._runtime.folders import Writer, check_folder, write_folder

WEB = Writer("web", receipt=".hazari-site.json", main_files=("index.html",))


@click.command()
@click.option("-o", "--output", metavar="DIR", help="Write the site there, instead of serving it.")
@click.option(
    "--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen."
)
@flags.flags(flags.number("--port", 8741, "0 takes any free one."))
@flags.flags(flags.house_rules, flags.workers)
def web(output: str | None, host: str, port: int, **settings: Any) -> None:
    """Serve the page for phones, or write it as static files.

    The solver runs in the browser, so the page needs no server after one visit. DIR/engine is an
    npm package by itself. Both offer the standard and the free fourth, and start with the one that
    is given here.

    \b
    Examples:
      hazari-solve web
      hazari-solve web -o site --a23 top
    """
    options = checked_options(**settings)
    if output is None:
        _serve(options, host, whole_number("port", port, 0, 65_535))
    elif flags.was_given("host") or flags.was_given("port"):
        raise HazariError("--host and --port are for serving, so they cannot go with -o")
    elif output in ("", "-"):
        raise HazariError("-o needs the name of a folder")
    else:
        _write(options, Path(output))


def _serve(options: Options, host: str, port: int) -> None:
    from hazari._web.server import SiteServer

    with SiteServer(host, port) as server:  # A busy port is told before the wait for a build.
        from hazari._web.site import build_site

        server.site = build_site(options)
        print(f"The page is at {server.url} until you press Ctrl-C.", flush=True)
        if server.is_on_every_address:
            print("Other devices reach it by this machine's address, on the same port.", flush=True)
        server.serve_forever()


def _write(options: Options, folder: Path) -> None:
    check_folder(folder, WEB)
    from hazari._web.site import build_site

    write_folder(folder, build_site(options), WEB)
    print(f"Wrote the page to {printable(str(folder))}; its folder 'engine' is the npm package.")
