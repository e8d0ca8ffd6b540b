"""The engine's delay and memory, as a program that waits for each answer meets them.

    python bench/engine.py [delay] [memory]

Exit 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from hazari._game.cards import names_of
from inputs import IS_TRIAL, random_cards, rounds
from timing import COMMAND, Ratio, Row, process, seconds, side_by_side

ROUNDS = 7
Ask = Callable[[bytes], bytes]


def arrange_lines(count: int, player: str) -> Iterator[bytes]:
    """Each has a hand, an id, a seed and a target of its own, for any cache to grow on."""
    for number, cards in enumerate(random_cards(count)):
        request = {"id": number, "call": "arrange", "hand": names_of(cards.tolist())}
        request |= {"player": player, "seed": number, "target": 1 + number % 100_000}
        yield json.dumps(request).encode() + b"\n"


@contextmanager
def asking(*command: str) -> Iterator[Ask]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as program:

        def ask(line: bytes) -> bytes:
            program.stdin.write(line)
            program.stdin.flush()
            return program.stdout.readline()

        yield ask


def milliseconds(ask: Ask, lines: list[bytes], percentile: int = 50) -> float:
    return 1000 * np.percentile([seconds(partial(ask, line)) for line in lines], percentile)


def delay() -> Iterator[Row]:
    with asking(COMMAND, "engine") as engine, asking("cat") as echo:
        for player in ("master", "novice"):
            lines = list(arrange_lines(2000, player))
            if b'"result"' not in (answer := engine(lines[0])):  # now compiled and warm
                raise RuntimeError(answer)
            for name, share in (("median", 50), ("99th percentile", 99)):
                times = [milliseconds(engine, lines, share) for _ in range(rounds(ROUNDS))]
                yield Row(f"arrange, {player}: {name}, in ms", Ratio.of(times), at_most=1)
        ours, theirs = (partial(milliseconds, each, lines) for each in (engine, echo))
        yield Row("arrange, novice / the same line through cat", side_by_side(ours, theirs, ROUNDS))


def memory() -> Iterator[Row]:
    def mebibytes(count: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "requests")).open("wb") as requests:
                requests.writelines(arrange_lines(count, "master"))
            return process("sh", "-c", 'exec "$0" engine < "$1"', COMMAND, path).mebibytes

    if not IS_TRIAL:
        mebibytes(1)  # which may compile
    few, many = mebibytes(10_000), mebibytes(1_000_000)
    yield Row("memory: 1,000,000 requests / 10,000", Ratio.of([many / few]), at_most=1.05)
    yield Row("memory: 1,000,000 requests, in MiB", Ratio.of([many]))


def main() -> int:
    parts = {part.__name__: part for part in (delay, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    chosen = parser.parse_args().parts or parts.values()
    print("| what | median | range | target |\n|---|--:|--:|---|")
    missed = False
    for part in chosen:
        for row in part():
            print(row, flush=True)
            missed |= row.missed
    return int(missed and not IS_TRIAL)


if __name__ == "__main__":
    sys.exit(main())
