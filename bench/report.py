"""Every speed and memory target, as ratios measured side by side in one run.

    python bench/report.py [library] [start] [batch] [memory]

Needs a C compiler, 2 GB of temporary disk and an idle machine. Exit 1 if a target is missed.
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
from typing import NamedTuple

import numba
import numpy as np

import hazari
from hazari._game.rules import STANDARD
from hazari._kernels.lookup import ranks_by_cards
from inputs import IS_TRIAL, random_cards, rounds, sized, slowest_hands
from timing import COMMAND, Baseline, Ratio, process, seconds, side_by_side

HAND = "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
ROUNDS = 7
TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef same(x):\n    return x\nsame(1)\n"


class Row(NamedTuple):
    name: str
    ratio: Ratio
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        return not (self.at_least or 0) <= self.ratio.median <= (self.at_most or np.inf)

    def __str__(self) -> str:
        middle, low, high = (
            f"{each:,.{0 if self.ratio.median >= 100 else 2}f}" for each in self.ratio
        )
        target = (
            f"at least {self.at_least}"
            if self.at_least
            else f"at most {self.at_most}"
            if self.at_most
            else ""
        )
        return f"| {self.name} | {middle} | {low}–{high} | {target}{' MISSED' * self.missed} |"


def rate(count: int, work: Callable[[], object]) -> Callable[[], float]:
    work()  # compiled and warm
    return lambda: count / seconds(work)


def solving(hands: np.ndarray, **options: object) -> Callable[[], float]:
    return rate(len(hands), partial(hazari.solve_many, hands, **{"workers": 1} | options))


@numba.njit
def bare_look_up(table, triples, ranks):
    for row in range(len(triples)):
        ranks[row] = table[triples[row, 0], triples[row, 1], triples[row, 2]]


def library(baseline: Baseline, _folder: Path) -> Iterator[Row]:
    hands = random_cards(1_000_000)
    to_baseline = partial(side_by_side, theirs=baseline.hands_per_second, rounds=ROUNDS)
    yield Row("pruned search, one core / baseline", to_baseline(solving(hands)), 500)
    slowest = min(
        (np.tile(hand, (sized(2000), 1)) for hand in slowest_hands()),
        key=lambda same: solving(same)(),
    )
    yield Row("its slowest known hand / baseline", to_baseline(solving(slowest)))
    yield Row(
        "with a free fourth / baseline", to_baseline(solving(hands[:300_000], free_fourth=True))
    )
    yield Row(
        "exhaustive search / baseline", to_baseline(solving(hands[:10_000], exhaustive=True)), 5
    )
    yield Row(
        "points objective / baseline", to_baseline(solving(hands[:100_000], objective="points")), 20
    )
    arena = rate(
        100_000, partial(hazari.arena, "expert", "greedy", deals=sized(100_000), workers=1)
    )
    yield Row("arena deals, expert against greedy / baseline", to_baseline(arena), 10)
    more = random_cards(4_000_000, seed=1)
    yield Row(
        "two threads / one", side_by_side(solving(more, workers=2), solving(more), ROUNDS), 1.8
    )

    table = ranks_by_cards(STANDARD).reshape(64, 64, 64)[:52, :52, :52].copy()
    for kind in (np.int8, np.int64):
        triples = random_cards(4_000_000, 3).astype(kind)
        ours = rate(len(triples), partial(hazari.rank_many, triples))
        bare = rate(
            len(triples),
            lambda each=triples: bare_look_up(table, each, np.empty(len(each), np.int16)),
        )
        yield Row(
            f"rank_many, {kind.__name__} / bare look-up", side_by_side(ours, bare, 3 * ROUNDS), 0.8
        )


def start(baseline: Baseline, folder: Path) -> Iterator[Row]:
    def command(*arguments: object, **more: object) -> Callable[[], float]:
        process(COMMAND, *arguments, **more)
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
    growth = Ratio.of([big.mebibytes / small.mebibytes for small, big in pairs])
    yield Row("memory: 5,000,000 hands / 500,000", growth, at_most=1.25)
    yield Row(
        "memory: 5,000,000 hands, in MiB",
        Ratio.of([big.mebibytes for _, big in pairs]),
        at_most=500,
    )


def memory(_baseline: Baseline, _folder: Path) -> Iterator[Row]:
    def growth(*arguments: object, size: int) -> Ratio:
        process(COMMAND, *arguments, 100)
        big, small = (
            lambda n=n: process(COMMAND, *arguments, sized(n)).mebibytes for n in (10 * size, size)
        )
        return side_by_side(big, small, 3)

    yield Row(
        "memory: 2,000,000 samples / 200,000", growth(HAND, "--samples", size=200_000), at_most=1.1
    )
    arena = growth("arena", "expert", "--field", "greedy", "--deals", size=200_000)
    yield Row("memory: 2,000,000 arena deals / 200,000", arena, at_most=1.1)
    hands = random_cards(5_000_000)
    times = side_by_side(solving(hands[:500_000]), solving(hands), 3)
    yield Row("time a hand: solve_many of 5,000,000 / 500,000", times)


def main() -> int:
    parts = {part.__name__: part for part in (library, start, batch, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    chosen = parser.parse_args().parts or parts.values()
    print(f"Python {platform.python_version()}, numba {numba.__version__}, {platform.machine()}\n")
    print("| what | median | range | target |\n|---|--:|--:|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        baseline = Baseline(Path(folder))
        baseline.hands_per_second()
        for part in chosen:
            for row in part(baseline, Path(folder)):
                print(row, flush=True)
                missed |= row.missed
    print("\nBaseline: {:,.0f} hands a second ({:,}–{:,}).".format(*Ratio.of(baseline.rates)))
    return int(missed and not IS_TRIAL)


if __name__ == "__main__":
    sys.exit(main())
