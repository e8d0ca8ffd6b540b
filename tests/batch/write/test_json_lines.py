import io
import json
import random

import polars
import pyarrow as pa
import pytest

from hazari._batch.write.formats import json_lines


def random_table(rng, nulls):
    def column(make, kind):
        return pa.array([None if rng.random() < nulls else make() for _ in range(500)], kind)

    def number():
        return rng.choice([1, -1]) * round(
            rng.random() * 10 ** rng.randint(-9, 3), rng.randint(0, 17)
        )

    letters = ['"', "\\", "a", "é", "♠", "\x7f", "\u2028", "😀", *map(chr, range(32))]
    return pa.table(
        {
            "line": column(lambda: rng.randrange(10**12), pa.int64()),
            "id": column(lambda: "".join(rng.choices(letters, k=rng.randrange(4))), pa.string()),
            "group": column(lambda: "AS KS QS", pa.string()),
            "tricks": column(number, pa.float64()),
            "error": column(lambda: "bad", pa.string()),
        }
    )


@pytest.mark.parametrize("nulls", [0, 0.3, 1])
def test_the_bytes_are_those_that_polars_writes_and_read_back(nulls):
    table = random_table(random.Random(0), nulls).slice(3 * (nulls == 0.3))
    if nulls == 1:
        table = table.set_column(0, "line", pa.array(range(len(table))))
    polars.DataFrame(table).write_ndjson(expected := io.BytesIO())
    written = json_lines(table, ("id", "error"))
    assert written == expected.getvalue()
    assert [*map(json.loads, written.split(b"\n")[:-1])] == table.to_pylist()
