"""The rows of report.py that set other ways into the core against `solve_many`."""

import ctypes
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numba
import numpy as np

import hazari
from hazari._census.run import take_census
from hazari._census.tasks import Task, run_task
from hazari._game.options import checked_options
from hazari._game.shapes import Shape, classes_in, name_of
from hazari._odds.sources import odds_for
from inputs import IS_TRIAL, random_cards, sized
from timing import COMMAND, Baseline, Ratio, Row, process, rate, side_by_side, solving

ROUNDS = 7


@numba.njit(nogil=True)
def solve_in_numba(solver, hands, cards, expected):
    return solver.solve(hands, cards, expected)


def exported_library(folder: Path) -> ctypes.CDLL:
    subprocess.check_output([COMMAND, "export", "-o", folder, "--instructions", "native"])
    subprocess.check_call(["cc", "-shared", "hazari.o", "-o", "hazari.so"], cwd=folder)
    library = ctypes.CDLL(str(folder / "hazari.so"))
    pointer, number = ctypes.c_void_p, ctypes.c_int
    library.hazari_work_size.restype = ctypes.c_size_t
    library.hazari_solve.argtypes = [*[pointer] * 2, ctypes.c_size_t, *[number] * 2, *[pointer] * 2]
    return library


def embedding(_baseline: Baseline, folder: Path) -> Iterator[Row]:
    hands = random_cards(500_000)
    to_library = partial(side_by_side, theirs=solving(hands), rounds=ROUNDS)
    cards, expected = np.empty_like(hands), np.empty(len(hands))
    in_numba = partial(solve_in_numba, hazari.compiled(), hands, cards, expected)
    yield Row("compiled().solve / solve_many", to_library(rate(len(hands), in_numba)), 0.9)

    library = exported_library(folder / "core")
    work = np.empty(library.hazari_work_size(), np.uint8)

    def in_c(count: int, at_once: int) -> None:
        block, given, arranged, figures = (a.ctypes.data for a in (work, hands, cards, expected))
        for row in range(0, count, at_once):
            outputs = arranged + 13 * row, figures + 8 * row
            assert library.hazari_solve(block, given + 13 * row, at_once, 0, 0, *outputs) == 0

    for name, count, at_once, floor in [
        ("hazari_solve in C", len(hands), len(hands), 0.9),
        ("the same, a hand a call", sized(10_000), 1, None),
    ]:
        yield Row(
            f"{name} / solve_many", to_library(rate(count, partial(in_c, count, at_once))), floor
        )

    deals = hazari.arrange_many(hazari.deal(len(hands)).reshape(-1, 13)).reshape(-1, 4, 13)
    refereeing = rate(len(deals), partial(hazari.play_many, deals, workers=1))
    yield Row("play_many's deals / solve_many's hands", to_library(refereeing), 1)
    size = (folder / "core" / "hazari.o").stat().st_size / 1000
    yield Row("the object, kB", Ratio.of([size]), at_most=1000)


def hands_of_shape(shape: Shape, count: int) -> np.ndarray:
    rng, values = np.random.default_rng(0), np.tile(np.arange(13, dtype=np.int8), (sized(count), 1))
    return np.hstack(
        [4 * rng.permuted(values, axis=1)[:, :n] + suit for suit, n in enumerate(shape)]
    )


def census(_baseline: Baseline, _folder: Path) -> Iterator[Row]:
    options = checked_options(workers=1)
    small, large = ((12, 1, 0, 0), (11, 2, 0, 0)) if IS_TRIAL else ((9, 3, 1, 0), (7, 5, 1, 0))
    whole = rate(classes_in(small), partial(take_census, [small], options, None, None))
    ratio = side_by_side(whole, solving(hands_of_shape(small, 500_000)), 3)
    yield Row(f"census of {name_of(small)}: classes / solve_many's hands", ratio, 0.9)

    commonest, size = (4, 4, 3, 2), sized(100_000)
    starts = np.random.default_rng(0).integers(classes_in(commonest) - size, size=10).tolist()
    tasks = [Task(commonest, range(start, start + size), odds_for(options)) for start in starts]
    sampled = rate(size * len(tasks), lambda: [*map(run_task, tasks)])
    ratio = side_by_side(sampled, solving(hands_of_shape(commonest, 500_000)), ROUNDS)
    yield Row(f"the same, for ten random parts of {name_of(commonest)}", ratio, 0.9)

    big, little = (
        process(COMMAND, "census", "--shape", name_of(shape)) for shape in (large, small)
    )
    name = f"memory: census of {classes_in(large):,} classes / {classes_in(small):,}"
    yield Row(name, Ratio.of([big.mebibytes / little.mebibytes]), at_most=1.1)
