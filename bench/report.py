"""Every speed and memory target, as ratios measured side by side in one run.

    python bench/report.py [--no-avx512] [library] [start] [batch] [formats] [memory]
                           [growth] [embedding] [census] [web]

Needs a C compiler, 4 GB of temporary disk and an idle machine; `web` needs Node and Chromium too.
Exit 1 if a target is missed.
"""

import argparse
import platform
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numba
import numpy as np

import hazari
from core import census, embedding
from formats import formats
from growth import growth
from inputs import HAND, IS_TRIAL, random_cards, rounds, sized, slowest_hands
from timing import (
    COMMAND,
    TABLE_HEAD,
    Baseline,
    Ratio,
    Row,
    process,
    rate,
    restart_without_avx512,
    seconds,
    side_by_side,
    solving,
)
from web import web

ROUNDS = 7
TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef same(x):\n    return x\nsame(1)\n"


def library(baseline: Baseline, _folder: Path) -> Iterator[Row]:
    hands = random_cards(1_000_000)
    to_baseline = partial(side_by_side, theirs=baseline.hands_per_second, rounds=ROUNDS)
    slowest = min(
        (np.tile(hand, (sized(2000), 1)) for hand in slowest_hands()),
        key=lambda same: solving(same)(),
    )
    for name, some, options, floor in [
        ("solve_many, card odds", hands, {}, 400),
        ("its slowest known hand", slowest, {}, None),
        ("plain table", hands, {"odds": "table"}, 1000),
        ("points, card odds", hands[:300_000], {"objective": "points"}, 120),
        ("free fourth, card odds", hands[:300_000], {"free_fourth": True}, 200),
        ("exhaustive, plain table", hands[:10_000], {"exhaustive": True, "odds": "table"}, 5),
        ("exhaustive, card odds", hands[:10_000], {"exhaustive": True}, None),
    ]:
        yield Row(f"{name} / baseline", to_baseline(solving(some, **options)), floor)
    contest = partial(hazari.arena, "expert", "greedy", deals=sized(100_000), workers=1)
    yield Row(
        "arena deals, expert against greedy / baseline", to_baseline(rate(100_000, contest)), 10
    )
    few = random_cards(500).tolist()
    singly = rate(len(few), lambda: [hazari.solve(hand, samples=0) for hand in few])
    time_taken = side_by_side(baseline.hands_per_second, singly, ROUNDS)
    yield Row("time: solve(samples=0) / a hand of the baseline", time_taken, at_most=3)
    more = random_cards(3_000_000, seed=1)
    yield Row(
        "two threads / one", side_by_side(solving(more, workers=2), solving(more), ROUNDS), 1.8
    )


def start(baseline: Baseline, folder: Path) -> Iterator[Row]:
    def command(*arguments: object, **more: object) -> Callable[[], float]:
        if not IS_TRIAL:
            process(COMMAND, *arguments, **more)  # to warm up
        return lambda: process(COMMAND, *arguments, **more).seconds

    def first_run(*arguments: object) -> float:
        empty_cache = {} if IS_TRIAL else {"HAZARI_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
        return process(COMMAND, *arguments, **empty_cache).seconds

    (script := folder / "trivial.py").write_text(TRIVIAL)
    process(sys.executable, script)
    to_script = partial(
        side_by_side, theirs=lambda: process(sys.executable, script).seconds, rounds=ROUNDS
    )
    yield Row("time: one hand / trivial numba script", to_script(command(HAND)), at_most=1.4)
    yield Row("time: --help / script", to_script(command("--help")), at_most=0.35)
    yield Row(
        "time: a mistyped hand / script", to_script(command("AS XX", exit_code=2)), at_most=0.35
    )
    yield Row(
        "time: the very first solve / script", to_script(partial(first_run, HAND)), at_most=15
    )
    sampled = side_by_side(command(HAND), command(HAND, "--samples", 0), ROUNDS)
    yield Row("time: default samples / --samples 0", sampled, at_most=1.5)
    stops = [seconds_to_stop(HAND, "--samples", 100_000_000) for _ in range(rounds(3))]
    yield Row("seconds from Ctrl-C to exit, sampling", Ratio.of(stops), at_most=1)
    for rule in ["--a23=second"] if IS_TRIAL else ["--a23=top", "--free-fourth"]:
        ratio = side_by_side(
            partial(first_run, HAND, rule), lambda: 100_000 / baseline.hands_per_second(), 3
        )
        yield Row(f"time: first use of {rule} / baseline's 100,000 hands", ratio, at_most=1)


def seconds_to_stop(*arguments: object) -> float:
    with subprocess.Popen([COMMAND, *map(str, arguments)], stderr=subprocess.PIPE) as running:
        next(line for line in running.stderr if b"/s" in line)  # its first report of progress
        running.send_signal(signal.SIGINT)
        return seconds(running.wait)


def batch(baseline: Baseline, folder: Path) -> Iterator[Row]:
    usages = {500_000: [], 5_000_000: []}

    def hands_per_second(count: int, *more: object) -> float:
        (folder / "out.csv").unlink(missing_ok=True)
        files = folder / f"{count}.txt", "-o", folder / "out.csv"
        usages[count].append(process(COMMAND, "batch", *files, "--workers", 1, *more))
        return count / usages[count][-1].seconds

    for count in usages:
        deals = subprocess.check_output([COMMAND, "deal", str(sized(count // 4))])
        (folder / f"{count}.txt").write_bytes(deals.replace(b" / ", b"\n"))
    for _ in range(1 + rounds(3)):
        hands_per_second(500_000, "--report", folder / "report.html")
    del usages[500_000][0]  # which may have compiled
    whole = partial(hands_per_second, 5_000_000, "--report", folder / "report.html")
    yield Row(
        "batch, 5,000,000 hands / baseline",
        side_by_side(whole, partial(baseline.hands_per_second, 5000), 3),
        150,
    )
    pairs = list(zip(*usages.values(), strict=True))
    yield Row(
        "time: 5,000,000 hands / 500,000",
        Ratio.of([big.seconds / small.seconds for small, big in pairs]),
    )
    peaks = Ratio.of([big.mebibytes / small.mebibytes for small, big in pairs])
    yield Row("memory: 5,000,000 hands / 500,000", peaks, at_most=1.25)
    yield Row(
        "memory: 5,000,000 hands, in MiB",
        Ratio.of([big.mebibytes for _, big in pairs]),
        at_most=500,
    )


def memory(_baseline: Baseline, _folder: Path) -> Iterator[Row]:
    def tenfold(*arguments: object, size: int) -> Ratio:
        process(COMMAND, *arguments, 100)
        big, small = (
            lambda n=n: process(COMMAND, *arguments, sized(n)).mebibytes for n in (10 * size, size)
        )
        return side_by_side(big, small, 3)

    yield Row(
        "memory: 2,000,000 samples / 200,000", tenfold(HAND, "--samples", size=200_000), at_most=1.1
    )
    arena = tenfold("arena", "expert", "--field", "greedy", "--deals", size=200_000)
    yield Row("memory: 2,000,000 arena deals / 200,000", arena, at_most=1.1)
    hands = random_cards(5_000_000)
    times = side_by_side(solving(hands[:500_000]), solving(hands), 3)
    yield Row("time a hand: solve_many of 5,000,000 / 500,000", times)


def main() -> int:
    every_part = library, start, batch, formats, memory, growth, embedding, census, web
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    parser.add_argument("--no-avx512", action="store_true", help="for us and for the baseline")
    arguments = parser.parse_args()
    if arguments.no_avx512:
        restart_without_avx512()
    chosen = arguments.parts or parts.values()
    print(f"Python {platform.python_version()}, numba {numba.__version__}, {platform.machine()}\n")
    print(TABLE_HEAD)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        baseline = Baseline(Path(folder), ["-mno-avx512f"] if arguments.no_avx512 else [])
        baseline.hands_per_second()
        for part in chosen:
            for row in part(baseline, Path(folder)):
                print(row, flush=True)
                missed |= row.missed
    print("\nBaseline: {:,.0f} hands a second ({:,}–{:,}).".format(*Ratio.of(baseline.rates)))
    return int(missed and not IS_TRIAL)


if __name__ == "__main__":
    sys.exit(main())
