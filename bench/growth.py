"""Whether a batch's cost grows no faster than its job on odd files, and what its summary costs.

This is the `growth` part of report.py.
"""

import json
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from hazari._batch.cells.hints import Hints
from hazari._batch.run import run, tasks
from hazari._batch.run.request import checked_request
from hazari._game.cards import text_of
from hazari._game.options import checked_options
from inputs import HAND, random_cards, rounds, sized
from logs import write_sheet
from timing import Ratio, Row, Usage, batch_process, seconds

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


def _shuffled(folder: Path) -> Iterator[Row]:
    paths = [write_sheet(folder / f"{n}.csv", n, is_shuffled=True) for n in (10_000_000, 1_000_000)]
    usages = [[*map(batch_process, paths)] for _ in range(rounds(ROUNDS))]
    for path in paths:
        path.unlink()
    times = Ratio.of([long.seconds / short.seconds for long, short in usages])
    yield Row("time: a shuffled sheet, 10,000,000 hands / 1,000,000", times, at_most=12)
    for place, (name, limit) in enumerate((("10,000,000", 1000), ("1,000,000", None))):
        megabytes = Ratio.of([each[place].mebibytes * 2**20 / 1e6 for each in usages])
        yield Row(f"memory: a shuffled sheet of {name} hands, in MB", megabytes, at_most=limit)


def _unused_columns(folder: Path) -> Iterator[Row]:
    paths = [write_sheet(folder / f"wide{n}.csv", 1000, unused=n) for n in (1000, 0)]
    usages = [[*map(batch_process, paths)] for _ in range(rounds(5))]
    extra = Ratio.of([max(wide.seconds - narrow.seconds, 0) for wide, narrow in usages])
    yield Row("seconds that 1,000 unused columns add to 1,000 rows", extra, at_most=1)


def _summary(folder: Path) -> Iterator[Row]:
    """All that a batch does only for its summary: each chunk's totals and record, and the end."""
    path, spent = write_sheet(folder / "named.csv", 1_000_000), []

    def timed(work: Callable[..., object]) -> Callable[..., object]:
        def timed_work(*arguments: object) -> object:
            started = time.perf_counter()
            result = work(*arguments)
            spent.append(time.perf_counter() - started)
            return result

        return timed_work

    def share() -> float:
        spent.clear()
        request = checked_request([str(path)], Hints(), options, str(folder / "out.csv"))
        whole = seconds(partial(run.run_batch, request, None, False))
        return 100 * sum(spent) / whole

    options = checked_options(workers=1, samples=0)
    steps = {name: timed(getattr(tasks, name)) for name in ("totals_of", "record_of")}
    with (
        mock.patch.multiple(tasks, **steps),
        mock.patch.object(run, "summarise", timed(run.summarise)),
    ):
        share()  # compiled and warm
        shares = Ratio.of([share() for _ in range(rounds(5))])
    yield Row("time: the summary, in % of a batch of named deals", shares, at_most=10)


def growth(_baseline: object, folder: Path) -> Iterator[Row]:
    for part in (_summary, _unused_columns, _shuffled, _blank_lines, _long_cells, _many_names):
        yield from part(folder)
