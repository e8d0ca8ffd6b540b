"""How far the card odds and the plain table are from the truth, for docs/method.md.

    python bench/accuracy.py [standard] [others] [odd]

The truth is each hand's own sample. Its noise counts as error, and its luck as loss. Exit 1 if a
target is missed.
"""

import argparse
import sys
from typing import Any, NamedTuple

import numpy as np

from hazari._game.cards import TEN
from hazari._game.options import OPPONENTS, checked_options
from hazari._kernels.convert import masks_of_rows
from hazari._kernels.data import Splits
from hazari._odds.sources import odds_for
from hazari._runtime.threads import ordered_map
from inputs import IS_TRIAL, RULE_SETS, random_cards, sized

SAMPLES = 100_000
KINDS = ("cards", "table")


class Errors(NamedTuple):
    tricks: float  # rms
    worst: float
    points: float  # rms
    loss: float  # the mean tricks that its choice loses to the sample's best


TARGETS = {
    "standard": Errors(0.015, 0.10, 2.0, 0.0001),
    "--free-fourth": Errors(np.inf, np.inf, np.inf, 0.0003),
}


def errors_on(cards: np.ndarray, samples: int, **settings: Any) -> dict[str, Errors]:
    """For each kind of odds: its figures for its own choice, against that choice played out."""
    hands, options = masks_of_rows(cards), checked_options(samples=samples, seed=1, **settings)
    said = [odds_for(checked_options(odds=kind, **settings)).judge(hands)[0] for kind in KINDS]
    truth = odds_for(options).but(workers=1)

    def misses(row: int) -> list[tuple[float, float, float]]:
        choices = Splits.joined([each.splits.at(row) for each in said])
        played = truth.choose(int(hands[row]), choices).outlooks[1:]
        return [
            (
                each.tricks[row] - real.tricks.value,
                each.points[row] - real.points.value,
                real.behind.value,
            )
            for each, real in zip(said, played, strict=True)
        ]

    found = np.array(list(ordered_map(misses, range(len(hands)), options.workers)))
    return {
        kind: Errors(_rms(tricks), abs(tricks).max(), _rms(points), losses.mean())
        for kind, (tricks, points, losses) in zip(KINDS, found.transpose(1, 2, 0), strict=True)
    }


def _rms(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def report(name: str, cards: np.ndarray, **settings: Any) -> bool:
    """Print a row, and say whether it missed a target."""
    ours, table = errors_on(cards, sized(SAMPLES), **settings).values()
    cells = (
        f"{one:.{places}f} ({other:.{places}f})"
        for one, other, places in zip(ours, table, (3, 2, 1, 5), strict=True)
    )
    missed = name in TARGETS and bool((np.array(ours) > TARGETS[name]).any())
    print(
        f"| {name} | {len(cards)} |", " | ".join(cells), "| MISSED" if missed else "|", flush=True
    )
    return missed


def standard(seed: int) -> list[bool]:
    return [report(name, random_cards(500, seed=seed), **RULE_SETS[name]) for name in TARGETS]


def others(seed: int) -> list[bool]:
    games = {f"--opponents {name}": {"opponents": name} for name in OPPONENTS[1:]}
    games |= {f"--seat {seat}": {"seat": seat} for seat in (1, 4)}
    games |= {name: rules for name, rules in RULE_SETS.items() if name not in TARGETS}
    return [report(name, random_cards(60, seed=seed), **game) for name, game in games.items()]


def odd(seed: int) -> list[bool]:
    rng = np.random.default_rng(seed)

    def fours() -> np.ndarray:
        values = rng.permutation(13)[:4]
        return (4 * values[:, None] + np.arange(4)).ravel()[:13]

    kinds = {
        "one suit": [np.arange(0, 52, 4)],
        "three fours of a kind": [fours() for _ in range(sized(20))],
        "all honours": [rng.permutation(range(4 * TEN, 52))[:13] for _ in range(sized(20))],
        "no honours": [rng.permutation(4 * TEN)[:13] for _ in range(sized(20))],
    }
    return [report(name, np.array(hands)) for name, hands in kinds.items()]


def main() -> int:
    parts = {part.__name__: part for part in (standard, others, odd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    parser.add_argument("--seed", type=int, default=2026, help="of the hands")
    arguments = parser.parse_args()
    print(
        "| | hands | tricks, rms | worst | points, rms | tricks lost |\n|---|--:|--:|--:|--:|--:|"
    )
    missed = [each for part in arguments.parts or parts.values() for each in part(arguments.seed)]
    return int(any(missed) and not IS_TRIAL)


if __name__ == "__main__":
    sys.exit(main())
