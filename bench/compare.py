"""How many times as fast this checkout is as another, such as a release, turn about.

    git worktree add ../release COMMIT
    python bench/compare.py ../release [--vectors N] [library] [first] [commands] [files] [web]

Both go through the public calls, each in processes of its own, and must give the same answers.
Only `first` and "two threads" have more than one worker. The targets are against b9978a2, and with
`--vectors 128` each is 1. `web` needs Node and Chromium.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from pyarrow import parquet

import formats
import logs
import web
from inputs import HAND, IS_TRIAL, random_cards, rounds, sized
from timing import TABLE_HEAD, Ratio, Row, narrow_vectors, process, side_by_side

ROUNDS = 15
# Each one's number of hands, its options, and how many times as fast as b9978a2 it must be.
CALLS = {
    "solve_many, card odds": (300_000, {}, 1.15),
    "plain table": (400_000, {"odds": "table"}, 1),
    "points": (150_000, {"objective": "points"}, 1.15),
    "free fourth": (150_000, {"free_fourth": True}, 1.25),
    "two threads": (400_000, {"workers": 2}, 1),
    "exhaustive, plain table": (3200, {"exhaustive": True, "odds": "table"}, None),
    "exhaustive, card odds": (3200, {"exhaustive": True}, None),
}
# This runs each line of Python that it is given, and prints its seconds and a digest of its result.
_TIMER = """
import hashlib, sys, time, numpy, hazari
hands = numpy.load(sys.argv[1])
def many(count, **options):
    found = hazari.solve_many(hands[:count], **{"workers": 1} | options)
    return found.cards, found.ranks, found.expected_tricks, found.expected_points
triples = {kind: numpy.ascontiguousarray(hands[: 1 << 18, :3], kind) for kind in ("u1", "i8")}
def ranking(count, kind):
    for _ in range(count):
        ranks = hazari.rank_many(triples[kind])
    return [ranks]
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


def speed_up(
    name: str, times: list[Callable[[], float]], rounds: int = ROUNDS, at_least: float | None = None
) -> Row:
    """From ways to time our checkout and the other."""
    ours, theirs = times
    ours(), theirs()  # compiled and warm
    return Row(name, side_by_side(theirs, ours, rounds), at_least)


def library(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    np.save(hands := folder / "hands.npy", random_cards(400_000))
    calls = {
        "rank_many, bytes in cache": (f"ranking({sized(200)}, 'u1')", 2.5),
        "rank_many, int64": (f"ranking({sized(100)}, 'i8')", None),
        **{name: (f"many({sized(n)}, **{how})", least) for name, (n, how, least) in CALLS.items()},
        "one hand": (f"singly({sized(200)}, samples=0)", 1),
        "one hand, sampled": (f"singly({sized(5)})", 1),
    }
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
        for name, (call, least) in calls.items():
            yield speed_up(
                name, [partial(seconds, timer, call) for timer in timers], at_least=least
            )


def first(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    """Whole processes on every core. Each round starts on empty caches, and they take turns."""
    (one_hand := folder / "one.txt").write_text(HAND)
    runs = {
        "the very first solve": (1.5, HAND),
        "a first batch, after that solve": (1.5, "batch", one_hand),
        "a first web": (1.3, "web", "-o", "site"),
        "a first export": (1.3, "export", "-o", "core", "--target", "x86_64-linux-gnu"),
    }
    ratios: dict[str, list[float]] = {name: [] for name in runs}
    for checkout in checkouts:
        checkout.seconds_of("batch", one_hand)  # Then Python's own bytecode is there.
    for _ in range(rounds(3)):
        caches = [tempfile.mkdtemp(dir=folder) for _ in checkouts]
        for name, (_, *arguments) in runs.items():
            times = []
            for checkout, cache in zip(checkouts, caches, strict=True):
                with chdir(tempfile.mkdtemp(dir=folder)):
                    empty_cache = {} if IS_TRIAL else {"HAZARI_CACHE_DIR": cache}
                    times.append(checkout.seconds_of(*arguments, **empty_cache))
            ratios[name].append(times[1] / times[0])
    for name, (least, *_) in runs.items():
        yield Row(name, Ratio.of(ratios[name]), least)
    yield speed_up(
        "a warm solve", [partial(each.seconds_of, HAND) for each in checkouts], at_least=1.35
    )


def commands(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    deals = subprocess.check_output([sys.executable, "-m", "hazari", "deal", str(sized(500_000))])
    (hands := folder / "hands.txt").write_bytes(deals.replace(b" / ", b"\n"))

    def batch(checkout: Checkout, name: str) -> float:
        (results := checkout.folder / name).unlink(missing_ok=True)
        return checkout.seconds_of("batch", hands, "-o", results, "--workers", 1)

    for name, read, least in (("csv", Path.read_bytes, 1.3), ("parquet", parquet.read_table, 1.8)):
        times = [partial(batch, each, f"results.{name}") for each in checkouts]
        yield speed_up(f"two million hands, text to {name}", times, 5, least)
        ours, theirs = (read(each.folder / f"results.{name}") for each in checkouts)
        if ours != theirs:
            sys.exit(f"The batches' results differ: {name}")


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
        yield speed_up(f"steady rate: {name}", times, 3, at_least)
        if len({(each.folder / "long.csv").read_bytes() for each in checkouts}) > 1:
            sys.exit(f"The results differ: {name}")


def sites(checkouts: list[Checkout], folder: Path) -> Iterator[Row]:
    for checkout in checkouts:
        checkout.seconds_of("web", "-o", checkout.folder / "site")
    with ExitStack() as stack:
        engines = [stack.enter_context(web.engine_in(each.folder)) for each in checkouts]
        for objective in ("tricks", "points"):
            times = [lambda rate=rate, unit=objective: 1 / rate(unit) for rate in engines]
            yield speed_up(f"solveMany in Node, {objective}", times, at_least=1)
    with ExitStack() as stack:
        browser = stack.enter_context(web.chromium())
        urls = [stack.enter_context(web.serving(each.folder / "site")) for each in checkouts]

        def taps(url: str) -> float:
            return median(web.first_answer(browser, url, "en", hand) for hand in random_cards(3))

        yield speed_up("one hand on the page", [partial(taps, url) for url in urls], 7)


def main() -> None:
    parts = {"library": library, "first": first, "commands": commands, "files": files, "web": sites}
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
                floor = 1 if arguments.vectors == 128 and row.at_least else row.at_least
                print(row._replace(at_least=floor), flush=True)


if __name__ == "__main__":
    main()
