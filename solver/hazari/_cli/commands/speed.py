"""What `hazari-solve bench` measures, through the public calls."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import hazari
from hazari._cli.views.screen import Screen
from hazari._game.house_rules import keywords
from hazari._game.options import Options
from hazari._game.rules import PARTITIONS
from hazari._game.wording import counted
from hazari._kernels.convert import ids_of_hands
from hazari._kernels.data import Array
from hazari._odds.dealing import numbered_deals
from hazari._odds.store import table_for

_EXHAUSTIVE_SHARE = 200  # The exhaustive search gets one hand in this many.
_REPEATS = 3


@dataclass(frozen=True)
class Speed:
    compile_seconds: float
    evaluations_per_second: float
    partitions_per_second: float
    exhaustive_hands_per_second: float
    hands_per_second: float
    threaded_hands_per_second: float
    hands: int
    workers: int
    seed: int
    checksum: str


def measure_speed(count: int, options: Options) -> Speed:
    rules = keywords(options.rules)
    method: dict[str, Any] = {"objective": options.objective.name, "odds": options.odds, **rules}

    def solve(hands: Array, workers: int = 1, exhaustive: bool = False) -> hazari.Solutions:
        return hazari.solve_many(hands, workers=workers, exhaustive=exhaustive, **method)

    def rank(triples: Array) -> Array:
        return hazari.rank_many(triples, **rules)

    hands = ids_of_hands(numbered_deals(options.seed, range(-(-count // 4))).reshape(-1)[:count])
    # Shuffled, or every triple would be three neighbours in a sorted hand.
    triples = np.random.default_rng(options.seed).permuted(hands, axis=1)[:, :12].reshape(-1, 3)
    few = hands[: -(-count // _EXHAUSTIVE_SHARE)]
    table_for(options)
    warm_up = _seconds(
        lambda: (rank(triples[:1]), solve(few[:1]), solve(few[:1], exhaustive=True)), 1
    )
    exhaustive = len(few) / _seconds(lambda: solve(few, exhaustive=True))
    answers = solve(hands)
    return Speed(
        compile_seconds=warm_up,
        evaluations_per_second=len(triples) / _seconds(lambda: rank(triples)),
        partitions_per_second=exhaustive * PARTITIONS,
        exhaustive_hands_per_second=exhaustive,
        hands_per_second=count / _seconds(lambda: solve(hands)),
        threaded_hands_per_second=count / _seconds(lambda: solve(hands, workers=options.workers)),
        hands=count,
        workers=options.workers,
        seed=options.seed,
        checksum=hashlib.sha256(answers.cards.data).hexdigest()[:16],
    )


def _seconds(work: Callable[[], object], repeats: int = _REPEATS) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def show_speed(speed: Speed) -> None:
    rates = [
        ("Evaluator", speed.evaluations_per_second, "evaluations"),
        ("Exhaustive search", speed.partitions_per_second, "partitions"),
        ("", speed.exhaustive_hands_per_second, "hands"),
        ("Pruned search", speed.hands_per_second, "hands"),
        (f"  on {counted(speed.workers, 'thread')}", speed.threaded_hands_per_second, "hands"),
    ]
    screen = Screen()
    screen.say(*(f"{name:<18}{rate:>16,.0f} {unit} a second" for name, rate, unit in rates), "")
    screen.say(
        f"One core unless stated, best of {_REPEATS}. Hands: {speed.hands:,}, seed {speed.seed}.",
        f"Compilation, or loading it from the cache, timed apart: {speed.compile_seconds:.2f} s",
        f"Checksum of the answers: {speed.checksum}",
    )
