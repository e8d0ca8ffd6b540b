"""How many times as fast this checkout is as another, such as a release, turn about on one core.

    git worktree add ../release COMMIT
    python bench/compare.py ../release [--vectors 256|128] [library] [commands] [files] [web]

Both go through the public calls, each in processes of its own, and must give the same answers.
`web` needs Node and Chromium.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

import formats
import logs
import web
from inputs import HAND, IS_TRIAL, random_cards, sized
from timing import TABLE_HEAD, Row, narrow_vectors, process, side_by_side

ROUNDS = 15
# Each one's number of hands, and its options.
CALLS = {
    "solve_many, card odds": (300_000, {}),
    "plain table": (400_000, {"odds": "table"}),
    "points": (150_000, {"objective": "points"}),
    "free fourth": (150_000, {"free_fourth": True}),
    "exhaustive, plain table": (3200, {"exhaustive": True, "odds": "table"}),
    "exhaustive, card odds": (3200, {"exhaustive": True}),
}
# This runs each line of Python that it is given, and prints its seconds and a digest of its result.
_TIMER = """
import hashlib, sys, time, numpy, hazari
hands = numpy.load(sys.argv[1])
def many(count, **options):
    found = hazari.solve_many(hands[:count], workers=1, **options)
    return found.cards, found.ranks, found.expected_tricks, found.expected_points
def singly(count, **options):
    found = [hazari.solve(hand, workers=1, **options) for hand in hands[:count].tolist()]
    return [numpy.array([(each.best.expected_tricks, each.best.expected_points) for each in found])]
for line in sys.stdin:
    started = time.perf_counter()
    arrays = eval(line)
    taken = time.perf_counter() - started
    digest = hashlib.sha256(b"".join(each.tobytes() for each in arrays))
    print(taken, digest.hexdigest(), flush=True)
"""


class Checkout(NamedTuple):
    root: Path
    folder: Path  # for its own files

    @property
    def settings(self) -> dict[str, str]:
        """Python keeps its bytecode, as it does for an installed package."""
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(self.folder)}
        return {"PYTHONPATH": str(self.root / "solver"), **bytecode}

    def seconds_of(self, *arguments: object, **settings: str) -> float:
        return process(sys.executable, "-m", "hazari", *arguments, **self.settings, **settings)[0]


def speed_up(name: str, times: list[Callable[[], float]], rounds: int = ROUNDS) -> Row:
    """From ways to time our checkout and the other."""
    ours, theirs = times
    ours(), theirs()  # compiled and warm
    return Row(name, side_by_side(theirs, ours, rounds))


def library(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    np.save(hands := folder / "hands.npy", random_cards(400_000))
    calls = {name: f"many({sized(n)}, **{options})" for name, (n, options) in CALLS.items()}
    calls["one hand"] = f"singly({sized(200)}, samples=0)"
    calls["one hand, sampled"] = f"singly({sized(5)})"
    digests: dict[str, str] = {}

    def seconds(timer: subprocess.Popen[str], call: str) -> float:
        print(call, file=timer.stdin, flush=True)
        taken, digest = timer.stdout.readline().split()
        if digests.setdefault(call, digest) != digest:
            sys.exit(f"The answers differ: {call}")
        return float(taken)

    with ExitStack() as stack:
        start = partial(subprocess.Popen, stdin=-1, stdout=-1, text=True)
        command = [sys.executable, "-c", _TIMER, hands]
        timers = [
            stack.enter_context(start(command, env=os.environ | each.settings))
            for each in checkouts
        ]
        for name, call in calls.items():
            yield speed_up(name, [partial(seconds, timer, call) for timer in timers])


def commands(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    deals = subprocess.check_output([sys.executable, "-m", "hazari", "deal", str(sized(250_000))])
    (hands := folder / "hands.txt").write_bytes(deals.replace(b" / ", b"\n"))

    def batch(checkout: Checkout) -> float:
        (results := checkout.folder / "results.csv").unlink(missing_ok=True)
        return checkout.seconds_of("batch", hands, "-o", results, "--workers", 1)

    def first_solve(checkout: Checkout) -> float:
        empty_cache = {} if IS_TRIAL else {"HAZARI_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
        return checkout.seconds_of(HAND, **empty_cache)

    yield speed_up("batch of a million hands", [partial(batch, each) for each in checkouts])
    results = ((each.folder / "results.csv").read_bytes() for each in checkouts)
    if len({hashlib.sha256(each).digest() for each in results}) > 1:
        sys.exit("The batches' results differ.")
    yield speed_up("the very first solve", [partial(first_solve, each) for each in checkouts], 5)
    yield speed_up("a later solve", [partial(each.seconds_of, HAND) for each in checkouts])


def files(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    """Steady rates: the time of a long file less that of a short one, which has the start-up."""

    def of_hands(write: formats.Writer) -> Callable[[Path, int], object]:
        return lambda path, count: write(path, random_cards(count).tolist())

    def steady_seconds(checkout: Checkout, paths: list[Path]) -> float:
        times = []
        for path in paths:
            (results := checkout.folder / f"{path.name}.csv").unlink(missing_ok=True)
            times.append(checkout.seconds_of("batch", path, "-o", results, "--workers", 1))
        return times[0] if IS_TRIAL else times[0] - times[1]

    for name, (write, count, at_least) in {
        "a sheet with seats and players": (logs.write_sheet, 600_000, 8),
        "nested JSON Lines": (logs.write_nested, 200_000, 12),
        "plain text": (of_hands(formats.plain_text), 2_000_000, 1),
        "CSV with ids": (of_hands(formats.as_csv), 2_000_000, 1),
        "Parquet": (of_hands(formats.as_parquet), 2_000_000, 1),
    }.items():
        write(long := folder / "long", count)
        write(short := folder / "short", count // 100)
        times = [partial(steady_seconds, each, [long, short]) for each in checkouts]
        yield speed_up(f"steady rate: {name}", times, 3)._replace(at_least=at_least)
        if len({(each.folder / "long.csv").read_bytes() for each in checkouts}) > 1:
            sys.exit(f"The results differ: {name}")


def sites(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    for checkout in checkouts:
        checkout.seconds_of("web", "-o", checkout.folder / "site")
    with ExitStack() as stack:
        engines = [stack.enter_context(web.engine_in(each.folder)) for each in checkouts]
        for objective in ("tricks", "points"):
            times = [lambda rate=rate, unit=objective: 1 / rate(unit) for rate in engines]
            yield speed_up(f"solveMany in Node, {objective}", times)
    with ExitStack() as stack:
        browser = stack.enter_context(web.chromium())
        urls = [stack.enter_context(web.serving(each.folder / "site")) for each in checkouts]

        def taps(url: str) -> float:
            return median(web.first_answer(browser, url, "en", hand) for hand in random_cards(3))

        yield speed_up("one hand on the page", [partial(taps, url) for url in urls], 7)


def main() -> None:
    parts = {"library": library, "commands": commands, "files": files, "web": sites}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    parser.add_argument("--vectors", type=int, choices=[256, 128], help="the widest, in bits")
    arguments = parser.parse_intermixed_args()
    if not (arguments.other / "solver" / "hazari").is_dir():
        parser.error(f"{arguments.other} is not a checkout")
    if arguments.vectors:
        os.environ |= narrow_vectors(arguments.vectors)
    print(TABLE_HEAD)
    with tempfile.TemporaryDirectory() as name:
        roots = Path(__file__).parents[1], arguments.other
        checkouts = [Checkout(root.resolve(), Path(tempfile.mkdtemp(dir=name))) for root in roots]
        for part in arguments.parts or parts.values():
            for row in part(checkouts, Path(name)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
