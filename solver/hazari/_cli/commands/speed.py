"""What `hazari-solve bench` measures, through the public calls."""

import hashlib
import platform
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import hazari
from hazari._cli.views.screen import Screen
from hazari._compiler.lanes import PROCESSOR, WIDTH
from hazari._game.house_rules import keywords
from hazari._game.options import Options
from hazari._game.rules import PARTITIONS
from hazari._game.wording import counted
from hazari._kernels.convert import ids_of_hands
from hazari._kernels.data import Array
from hazari._odds.dealing import numbered_deals
from hazari._odds.store import table_for
from hazari._runtime.threads import usable_cores

_ROUNDS, _ROUND_SECONDS = 5, 0.2
# So much is timed at once whatever --hands says, as less would time only the cost of a call.
_HANDS_A_THREAD, _EXHAUSTIVE_HANDS = 1 << 17, 1024
_HANDS_OF_TRIPLES = 1 << 16  # Their triples stay in the processor's cache.
_BUSY_SHARE, _BUSY_SPREAD = 0.8, 0.8  # of the cores' time that we got; slowest round over fastest


@dataclass(frozen=True)
class Machine:
    processor: str
    instructions: str
    cores: int  # that this process may use
    solver: str
    python: str
    numba: str


@dataclass(frozen=True)
class Speed:
    machine: Machine
    compile_seconds: float
    evaluations_per_second: float
    partitions_per_second: float
    exhaustive_hands_per_second: float
    hands_per_second: float
    threaded_hands_per_second: float
    ranges: dict[str, tuple[float, float]]  # the slowest and fastest round of each of those five
    busy: bool
    hands: int
    workers: int
    seed: int
    checksum: str


class _Rounds(NamedTuple):
    rates: list[float]
    share: float  # of its cores' time that the work was given

    @property
    def were_disturbed(self) -> bool:
        return self.share < _BUSY_SHARE or min(self.rates) < _BUSY_SPREAD * max(self.rates)


def measure_speed(count: int, options: Options) -> Speed:
    rules, threads = keywords(options.rules), min(options.workers, usable_cores())
    method: dict[str, Any] = {"objective": options.objective.name, "odds": options.odds, **rules}

    def solve(hands: Array, workers: int = 1, exhaustive: bool = False) -> hazari.Solutions:
        return hazari.solve_many(hands, workers=workers, exhaustive=exhaustive, **method)

    deals = -(-max(count, threads * _HANDS_A_THREAD) // 4)
    hands = ids_of_hands(numbered_deals(options.seed, range(deals)).reshape(-1))
    one_share, few = hands[:_HANDS_A_THREAD], hands[:_EXHAUSTIVE_HANDS]
    # Shuffled, or every triple would be three neighbours in a sorted hand.
    shuffled = np.random.default_rng(options.seed).permuted(hands[:_HANDS_OF_TRIPLES], axis=1)
    triples = shuffled[:, :12].reshape(-1, 3)
    table_for(options)
    started = time.perf_counter()
    hazari.rank_many(triples[:1], **rules), solve(few[:1]), solve(few[:1], exhaustive=True)
    compile_seconds = time.perf_counter() - started

    exhaustive = _timed(len(few), lambda: solve(few, exhaustive=True))
    pruned = threaded = _timed(len(one_share), lambda: solve(one_share))
    if threads > 1:
        threaded = _timed(len(hands), lambda: solve(hands, threads), threads)
    timings = {
        "evaluations_per_second": _timed(len(triples), lambda: hazari.rank_many(triples, **rules)),
        "partitions_per_second": exhaustive._replace(
            rates=[rate * PARTITIONS for rate in exhaustive.rates]
        ),
        "exhaustive_hands_per_second": exhaustive,
        "hands_per_second": pruned,
        "threaded_hands_per_second": threaded,
    }
    return Speed(
        machine=_this_machine(),
        compile_seconds=compile_seconds,
        **{name: median(rounds.rates) for name, rounds in timings.items()},
        ranges={name: (min(each.rates), max(each.rates)) for name, each in timings.items()},
        busy=any(rounds.were_disturbed for rounds in timings.values()),
        hands=count,
        workers=options.workers,
        seed=options.seed,
        checksum=hashlib.sha256(solve(hands[:count], threads).cards.data).hexdigest()[:16],
    )


def _timed(count: int, work: Callable[[], object], threads: int = 1) -> _Rounds:
    """One thread goes by its own processor time, which others' work does not lengthen."""
    clock = time.thread_time if threads == 1 else time.perf_counter
    work()
    rates, began, used_before = [], time.perf_counter(), time.process_time()
    for _ in range(_ROUNDS):
        started, done = clock(), 0
        while clock() - started < _ROUND_SECONDS:
            work()
            done += count
        rates.append(done / (clock() - started))
    used = time.process_time() - used_before
    return _Rounds(rates, used / (threads * (time.perf_counter() - began)))


def _this_machine() -> Machine:
    maker_name = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):  # Python does not know it on Linux.
        maker_name = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    of_128_bits = "NEON" if PROCESSOR.triple.startswith(("aarch64", "arm")) else "128-bit vectors"
    return Machine(
        processor=f"{maker_name} ({PROCESSOR.name})",
        instructions={32: "AVX-512", 16: "AVX2"}.get(WIDTH, of_128_bits),
        cores=usable_cores(),
        solver=hazari.__version__,
        python=platform.python_version(),
        numba=version("numba"),
    )


def show_speed(speed: Speed) -> None:
    machine, screen = speed.machine, Screen()
    threads = counted(min(speed.workers, machine.cores), "thread")
    screen.say(
        f"{machine.processor}, {machine.instructions}, {counted(machine.cores, 'core')}",
        f"hazari-solver {machine.solver}, Python {machine.python}, numba {machine.numba}",
        "",
    )
    for name, field, unit in (
        ("Evaluator", "evaluations_per_second", "evaluations"),
        ("Exhaustive search", "partitions_per_second", "partitions"),
        ("", "exhaustive_hands_per_second", "hands"),
        ("Pruned search", "hands_per_second", "hands"),
        (f"  on {threads}", "threaded_hands_per_second", "hands"),
    ):
        rate, (slowest, fastest) = getattr(speed, field), speed.ranges[field]
        spread = f"{slowest / rate - 1:+.0%} to {fastest / rate - 1:+.0%}"
        screen.say(f"{name:<18}{rate:>16,.0f} {unit + ' a second':<21} {spread}")
    screen.say("", f"The median of {_ROUNDS} rounds, and their range. One core unless stated.")
    if speed.busy:
        screen.say("The machine was busy, so these may be too low. Run it again when it is idle.")
    screen.say(
        f"Compilation, or loading it from the cache, timed apart: {speed.compile_seconds:.2f} s",
        f"Checksum of {counted(speed.hands, 'answer')}, seed {speed.seed}: {speed.checksum}",
    )
