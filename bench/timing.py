"""Clocks for calls and for whole processes, and the C baseline."""

import json
import math
import os
import re
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

import hazari
import inputs

COMMAND = str(Path(sysconfig.get_path("scripts")) / "hazari-solve")
TABLE_HEAD = "| what | median | range | target |\n|---|--:|--:|---|"

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Usage(NamedTuple):
    seconds: float
    mebibytes: float


class Ratio(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: list[float]) -> "Ratio":
        return cls(median(values), min(values), max(values))


class Row(NamedTuple):
    name: str
    ratio: Ratio
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        return not (self.at_least or 0) <= self.ratio.median <= (self.at_most or math.inf)

    def __str__(self) -> str:
        middle, low, high = (
            f"{each:,.{0 if self.ratio.median >= 100 else 2}f}" for each in self.ratio
        )
        target = f"at least {self.at_least}" if self.at_least else ""
        if self.at_most:
            target = f"at most {self.at_most}"
        if self.missed:
            target += " MISSED"
        return f"| {self.name} | {middle} | {low}–{high} | {target} |"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def rate(count: int, work: Callable[[], object]) -> Callable[[], float]:
    work()  # compiled and warm
    return lambda: count / seconds(work)


def solving(hands: np.ndarray, **options: object) -> Callable[[], float]:
    return rate(len(hands), partial(hazari.solve_many, hands, **{"workers": 1} | options))


def process(*arguments: object, exit_code: int = 0, **env: str) -> Usage:
    command = [sys.executable, "-S", "-c", _MEASURE, *map(str, arguments)]
    code, elapsed, peak = subprocess.check_output(command, env=os.environ | env).split()
    if int(code) != exit_code:
        raise RuntimeError(f"{arguments} ended with {int(code)}")
    return Usage(float(elapsed), int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def batch_process(path: Path, form: str = "csv") -> Usage:
    """`batch` on one worker, with its result beside its input."""
    (out := path.with_name(f"out.{form}")).unlink(missing_ok=True)
    return process(COMMAND, "batch", path, "-o", out, "--workers", 1)


def side_by_side(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Ratio:
    """Each of our figures over the mean of theirs just before and after, as the machine drifts."""
    ratios, before = [], theirs()
    for _ in range(inputs.rounds(rounds)):
        figure, after = ours(), before if inputs.IS_TRIAL else theirs()
        ratios.append(2 * figure / (before + after))
        before = after
    return Ratio.of(ratios)


def narrow_vectors(bits: int) -> dict[str, str]:
    """Settings under which numba, numpy and Arrow use x86 vectors of at most 256 or 128 bits."""
    from llvmlite.binding import get_host_cpu_features
    from numpy._core._multiarray_umath import __cpu_dispatch__

    wider = (
        "avx512|avx10|evex|x86_v4" if bits == 256 else "avx|evex|fma|f16c|vaes|vpclmul|x86_v[34]"
    )
    return {
        "NUMBA_CPU_FEATURES": re.sub(rf"\+(?={wider})", "-", get_host_cpu_features().flatten()),
        "NPY_DISABLE_CPU_FEATURES": " ".join(
            name for name in __cpu_dispatch__ if re.search(wider, name.lower())
        ),
        "ARROW_USER_SIMD_LEVEL": "AVX2" if bits == 256 else "SSE4_2",
    }


def restart_without_avx512() -> None:
    """Each library chooses its instructions as it is imported."""
    settings = narrow_vectors(256)
    if not settings.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | settings)


class Baseline:
    """The unchanged C search, built as its header says."""

    def __init__(self, folder: Path, flags: Sequence[str] = ()) -> None:
        self._program, self.rates = folder / "bruteforce", []
        source = Path(__file__).parent / "baseline" / "bruteforce.c"
        subprocess.check_call(["cc", "-O3", "-march=native", *flags, source, "-o", self._program])

    def hands_per_second(self, hands: int = 1000) -> float:
        printed = subprocess.check_output([self._program, str(inputs.sized(hands))])
        self.rates.append(json.loads(printed)["hands_per_second"])
        return self.rates[-1]
