"""Whether a batch's cost grows no faster than its job on odd files, and what an audit adds to it.

This is the `growth` part of report.py.
"""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

import hazari
from hazari._batch.hands import read_hands
from hazari._batch.hints import Hints
from hazari._batch.reader import Reader
from hazari._batch.source.inputs import InputFile
from hazari._batch.write.fairness import dealt_in
from hazari._game.cards import text_of
from inputs import HAND, random_cards, rounds, sized
from timing import Ratio, Row, Usage, batch_process, seconds, side_by_side

ROUNDS = 3
LONG_CELL = 90_000  # characters


def _tenfold(write: Callable[[int], Path], count: int, form: str = "csv") -> list[list[Usage]]:
    """For each round, the usage for `count` and for a tenth of it."""
    paths = [write(sized(each)) for each in (count, count // 10)]
    usages = [[batch_process(path, form) for path in paths] for _ in range(rounds(ROUNDS))]
    for path in paths:
        path.unlink(missing_ok=True)
    return usages


def _deals(count: int) -> list[list[str]]:
    hands = [*map(text_of, np.reshape(random_cards(count, 52), (-1, 13)).tolist())]
    return [hands[first : first + 4] for first in range(0, len(hands), 4)]


def _blank_lines(folder: Path) -> Iterator[Row]:
    def write(count: int) -> Path:
        row = json.dumps({"id": 1, "hand": HAND})
        (path := folder / f"blank{count}.json").write_text(f"[{row}," + "\n" * count + f"{row}]")
        return path

    times = [long.seconds / short.seconds for long, short in _tenfold(write, 200_000_000)]
    yield Row("time: JSON with 200,000,000 blank lines / 20,000,000", Ratio.of(times), at_most=10)


def _save(table: pa.Table, path: Path) -> None:
    if path.suffix == ".parquet":
        pyarrow.parquet.write_table(table, path, row_group_size=100)
    elif path.suffix == ".csv":
        pyarrow.csv.write_csv(table, path)
    else:
        path.write_text("\n".join(map(json.dumps, table.to_pylist())))


def _long_cells(folder: Path) -> Iterator[Row]:
    def write(column: str, form: str, count: int) -> Path:
        cells = [random.Random(row).randbytes(LONG_CELL // 2).hex() for row in range(count)]
        _save(pa.table({column: cells, "hand": [HAND] * count}), path := folder / f"{count}.{form}")
        return path

    for column in ("id", "player"):
        for form in ("csv", "jsonl", "parquet"):
            usages = _tenfold(partial(write, column, form), 10_000, form)
            memory = Ratio.of([long.mebibytes / short.mebibytes for long, short in usages])
            name = f"memory: {form} with 90 KB in each {column}, 10,000 rows / 1,000"
            yield Row(name, memory, at_most=1.25)


def _many_names(folder: Path) -> Iterator[Row]:
    def write(count: int) -> Path:
        deals = enumerate(_deals(max(count // 4, 1)))
        rows = (",".join([*(f"user{n}-{seat}" for seat in range(4)), *deal]) for n, deal in deals)
        header = "player1,player2,player3,player4,hand1,hand2,hand3,hand4"
        (path := folder / f"names{count}.csv").write_text("\n".join([header, *rows]))
        return path

    usages = _tenfold(write, 1_000_000)
    times = Ratio.of([long.seconds / short.seconds for long, short in usages])
    yield Row("time: 1,000,000 players / 100,000", times, at_most=10)
    each = [(long.mebibytes - short.mebibytes) * (1 << 20) / 900_000 for long, short in usages]
    yield Row("memory: bytes for each player", Ratio.of(each))


def _fairness(folder: Path) -> Iterator[Row]:
    """Against a batch of plain text in this process, which is the quickest that there is."""
    (path := folder / "deals.txt").write_text("\n".join(map(" / ".join, _deals(250_000))))
    chunks = [*map(read_hands, Reader(InputFile(str(path)), Hints(), 20_000).chunks())]
    counting = partial(seconds, lambda: [*map(dealt_in, chunks)])
    batch = partial(seconds, lambda: hazari.batch(path, workers=1))
    counting(), batch()  # compiled and warm
    share = side_by_side(lambda: 100 * counting(), batch, ROUNDS)
    yield Row("time: the test of the shuffle, in % of a batch of deals", share, at_most=3)


def growth(_baseline: object, folder: Path) -> Iterator[Row]:
    for part in (_fairness, _blank_lines, _long_cells, _many_names):
        yield from part(folder)
