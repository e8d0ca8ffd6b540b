"""The solver's options, with their limits. The library and the command both check them here."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral

from hazari._errors import HazariError, quoted
from hazari._game.rules import A23_PLACES, Rules
from hazari._runtime.threads import usable_cores

OBJECTIVES = ("tricks", "points")
OPPONENTS = ("expert", "greedy", "random")
PLAYERS = ("expert", "sampled", "points", "greedy", "random")

DEFAULT_SAMPLES = 20_000
DEFAULT_TOP = 3
ARENA_DEALS = 10_000
ARENA_SAMPLES = 2_000
CALIBRATION_DEALS = 2_000_000

MAX_SAMPLES = 100_000_000
MAX_DEALS = 1_000_000_000
MAX_SEED = 2**64 - 1
MAX_TOP = 100
MAX_WORKERS = 256

FilePath = str | os.PathLike[str]


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        wanted = f"a whole number from {least:,} to {most:,}"
        raise HazariError(f"{name} must be {wanted}, not {quoted(value)}")
    return int(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise HazariError(f"{name} must be one of {', '.join(choices)}, not {quoted(value)}")
    return str(value)


def switch(name: str, value: object) -> bool:
    if value not in (True, False):
        raise HazariError(f"{name} must be True or False, not {quoted(value)}")
    return bool(value)


def file_name(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise HazariError(f"{name} must be the path of a file, not {quoted(value)}")
    return os.fsdecode(value)


def checked_rules(a23: str | None, free_fourth: bool) -> Rules:
    place = one_of("a23", "second" if a23 is None else a23, A23_PLACES)
    return Rules(place, switch("free_fourth", free_fourth))


@dataclass(frozen=True)
class Options:
    objective: str
    samples: int
    seed: int
    seat: int | None
    opponents: str
    top: int
    workers: int
    rules: Rules
    table: str | None


def checked_options(
    *,
    objective: str = "tricks",
    samples: int = 0,
    seed: int = 0,
    seat: int | None = None,
    opponents: str = "expert",
    top: int = 1,
    workers: int | None = None,
    a23: str | None = None,
    free_fourth: bool = False,
    table: FilePath | None = None,
) -> Options:
    if workers is None:
        workers = min(usable_cores(), MAX_WORKERS)
    return Options(
        objective=one_of("objective", objective, OBJECTIVES),
        samples=whole_number("samples", samples, 0, MAX_SAMPLES),
        seed=whole_number("seed", seed, 0, MAX_SEED),
        seat=None if seat is None else whole_number("seat", seat, 1, 4),
        opponents=one_of("opponents", opponents, OPPONENTS),
        top=whole_number("top", top, 1, MAX_TOP),
        workers=whole_number("workers", workers, 1, MAX_WORKERS),
        rules=checked_rules(a23, free_fourth),
        table=None if table is None else file_name("table", table),
    )
