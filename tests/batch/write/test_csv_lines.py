import io
import random

import pyarrow as pa
import pyarrow.csv
import pytest

from hazari._batch.write.formats import csv_lines


def by_pyarrow(table):
    pyarrow.csv.write_csv(
        table, sink := io.BytesIO(), pyarrow.csv.WriteOptions(include_header=False)
    )
    return sink.getvalue()


@pytest.mark.parametrize("nulls", [0, 0.3, 1])
def test_the_bytes_are_those_that_pyarrow_writes(nulls):
    rng = random.Random(0)

    def column(make, kind):
        return pa.array([None if rng.random() < nulls else make() for _ in range(2000)], kind)

    def text(letters):
        return column(lambda: "".join(rng.choices(letters, k=rng.randrange(20))), pa.string())

    def short_figure():
        return round(1e-4 + rng.random() * 10 ** rng.randint(-4, 4), rng.randint(0, 10))

    table = pa.table(
        {
            "line": column(lambda: rng.randrange(10**12), pa.int64()),
            "id": text('",\n\r\0aé♠ '),
            "seat": column(lambda: rng.randint(-4, 4), pa.int8()),
            "empty": column(str, pa.string()),
            "short": column(short_figure, pa.float64()),
            "long": column(rng.random, pa.float64()),
            "hand": text("AKQ SH"),
        }
    )
    for part in (table, table.slice(3, 50), table.slice(0, 0), pa.concat_tables([table, table])):
        assert bytes(csv_lines(part)) == by_pyarrow(part)


def test_figures_at_the_edges_of_the_fast_path():
    figures = [0.0, -0.0, -1.5, 1e-5, 1e-6, 1e-7, 1.23456e-5, 0.1 + 0.2, 0.12345678901, 100.0]
    figures += [99999.9999999999, 1e5, 1e15, 1e300, float("inf"), float("nan")]
    for figure in figures:
        table = pa.table({"loss": [1.0, figure]})
        assert bytes(csv_lines(table)) == by_pyarrow(table)
