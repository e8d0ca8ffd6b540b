"""The solver's options, with their limits. The library and the command both check them here."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from hazari._errors import HazariError, quoted
from hazari._game import house_rules
from hazari._game.objectives import OBJECTIVES, Objective
from hazari._game.rules import Rules
from hazari._runtime.threads import usable_cores

ODDS = ("cards", "table")
OPPONENTS = ("expert", "greedy", "casual", "novice", "random")
PLAYERS = ("master", "expert", "sampled", "points", "greedy", "casual", "novice", "random", "card")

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


def _checked_setting(rule: house_rules.HouseRule, value: object) -> house_rules.Setting:
    if not rule.choices:
        return switch(rule.keyword, value)
    if value is None:
        return rule.standard
    if isinstance(rule.choices, range):
        return whole_number(rule.keyword, value, rule.choices[0], rule.choices[-1])
    return one_of(rule.keyword, value, (str(rule.standard), *rule.choices))


def checked_rules(**given: object) -> Rules:
    checked: dict[str, Any] = {
        rule.keyword: _checked_setting(rule, given.pop(rule.keyword))
        for rule in house_rules.declared()
        if rule.keyword in given
    }
    for name in given:
        raise TypeError(f"unexpected keyword argument {name!r}")
    return Rules(**checked)


@dataclass(frozen=True)
class Options:
    objective: Objective
    samples: int
    seed: int
    seat: int | None
    opponents: str
    top: int
    workers: int
    rules: Rules
    table: str | None
    odds: str  # without samples
    ranked: bool  # list arrangements by score alone


def checked_options(
    *,
    objective: str = "tricks",
    samples: int = 0,
    seed: int = 0,
    seat: int | None = None,
    opponents: str = "expert",
    top: int = 1,
    workers: int | None = None,
    table: FilePath | None = None,
    odds: str = "cards",
    ranked: bool = False,
    **rules: object,
) -> Options:
    if workers is None:
        workers = min(usable_cores(), MAX_WORKERS)
    return Options(
        objective=OBJECTIVES[one_of("objective", objective, OBJECTIVES)],
        samples=whole_number("samples", samples, 0, MAX_SAMPLES),
        seed=whole_number("seed", seed, 0, MAX_SEED),
        seat=None if seat is None else whole_number("seat", seat, 1, 4),
        opponents=one_of("opponents", opponents, OPPONENTS),
        top=whole_number("top", top, 1, MAX_TOP),
        workers=whole_number("workers", workers, 1, MAX_WORKERS),
        rules=checked_rules(**rules),
        table=None if table is None else file_name("table", table),
        odds=one_of("odds", odds, ODDS),
        ranked=switch("ranked", ranked),
    )
