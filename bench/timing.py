"""Clocks for calls and for whole processes, and the C baseline."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import inputs

COMMAND = str(Path(sysconfig.get_path("scripts")) / "hazari-solve")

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


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def process(*arguments: object, exit_code: int = 0, **env: str) -> Usage:
    command = [sys.executable, "-S", "-c", _MEASURE, *map(str, arguments)]
    code, elapsed, peak = subprocess.check_output(command, env=os.environ | env).split()
    if int(code) != exit_code:
        raise RuntimeError(f"{arguments} ended with {int(code)}")
    return Usage(float(elapsed), int(peak) / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def side_by_side(ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> Ratio:
    """Each of our figures over the mean of theirs just before and after, as the machine drifts."""
    ratios, before = [], theirs()
    for _ in range(inputs.rounds(rounds)):
        figure, after = ours(), before if inputs.IS_TRIAL else theirs()
        ratios.append(2 * figure / (before + after))
        before = after
    return Ratio.of(ratios)


def restart_without_avx512() -> None:
    """numba, numpy and Arrow each choose their instructions as they are imported."""
    from llvmlite.binding import get_host_cpu_features
    from numpy._core._multiarray_umath import __cpu_dispatch__

    features = get_host_cpu_features().flatten()
    settings = {
        "NUMBA_CPU_FEATURES": re.sub(r"\+(?=avx512|avx10|evex)", "-", features),
        "NPY_DISABLE_CPU_FEATURES": " ".join(
            name for name in __cpu_dispatch__ if re.search("AVX512|X86_V4", name)
        ),
        "ARROW_USER_SIMD_LEVEL": "AVX2",
    }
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
