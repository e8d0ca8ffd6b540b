"""Each operation on lanes against its numpy twin. test_compilation.py runs this at every width."""

import operator
import os

import numpy as np
import pytest

from hazari._compiler import lanes
from hazari._compiler.lanes import WIDTH, Lanes, where
from hazari._compiler.tracing import either, only_if, place_of
from hazari._kernels.data import new_record
from in_lanes import run_in_lanes

COUNT = 64 * lanes.WIDEST
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def in_both(function):
    return function, function


def wide(a, b):
    return a.astype(np.int64) * b


# By name: an operation on lanes a and b and a single number n, and the same on numpy's arrays.
TWINS = {
    "add": in_both(lambda a, b, n: a + b + n + (7 + a)),
    "subtract": in_both(lambda a, b, n: (a - b) ^ (9 - a) ^ -b),
    "multiply": in_both(lambda a, b, n: a * b + 3 * a),
    "bits": in_both(lambda a, b, n: (a & b) + (a | n) + (5 ^ b) + ~a + (6 & a) + (8 | b)),
    "shifts": in_both(lambda a, b, n: (a << 3) + (a >> 5) + (1 << (b & 15)) + (a >> (b & 15))),
    **{
        each.__name__: (
            lambda a, b, n, compare=each: where(compare(a, b), a, n),
            lambda a, b, n, compare=each: np.where(compare(a, b), a, n),
        )
        for each in COMPARISONS
    },
    "conditions": (
        lambda a, b, n: where((a > b) & ~(a > n) | (b == 0), 1),
        lambda a, b, n: (a > b) & ~(a > n) | (b == 0),
    ),
    "single condition": (
        lambda a, b, n: a + where(n - 40_000 < 0, n, 3) + where(n < 5, n),
        lambda a, b, n: a + n,
    ),
    "exceeds": (
        lambda a, b, n: where(lanes.exceeds(a >> 1, b >> 1), 1),
        lambda a, b, n: a >> 1 > b >> 1,
    ),
    "spread": (lambda a, b, n: lanes.spread(n), lambda a, b, n: np.full_like(a, n)),
    "lane_numbers": (lambda *_: lanes.lane_numbers(), lambda *_: np.arange(COUNT) % WIDTH),
    "highest": (lanes.highest, lambda a, b, n: np.maximum(a, b).clip(min=n)),
    "lowest": (lanes.lowest, lambda a, b, n: np.minimum(a, b).clip(max=n)),
    "count_bits": (lambda a, b, n: lanes.count_bits(a), lambda a, b, n: np.bitwise_count(a)),
    "high_product": (lambda a, b, n: lanes.high_product(a, b), lambda a, b, n: wide(a, b) >> 16),
    "rounded_ratio": (
        lambda a, b, n: lanes.rounded_ratio(a, b >> 2, 32_000),
        lambda a, b, n: np.floor(wide(a, b >> 2) / 32_000 + 0.5),
    ),
    "clamped": (
        lambda a, b, n: lanes.clamped(a, -5, n),
        lambda a, b, n: a.view(np.int16).clip(-5, int(n)),
    ),
    "signed_share": (
        lambda a, b, n: lanes.signed_share(a >> 1, b),
        lambda a, b, n: np.floor(wide(a >> 1, b.view(np.int16)) / 2**15 + 0.5),
    ),
    "place_of": (
        lambda a, b, n: place_of((1 << (a & 15)) & b),
        lambda a, b, n: np.where((1 << (a & 15)) & b, a & 15, 0),
    ),
    "either": (
        lambda a, b, n: sum(either(n > k, lambda: [a], lambda: [b + b])[0] for k in (9, 40_000)),
        lambda a, b, n: a + b + b,
    ),
    "how_many": (
        lambda a, b, n: lanes.spread(lanes.how_many(a > b)),
        lambda a, b, n: (a > b).reshape(-1, WIDTH).sum(axis=1).repeat(WIDTH),
    ),
    "joined and narrowed": (
        lambda a, b, n: sum(lanes.narrowed(lanes.joined([a, b, n, a]) >> by) for by in (7, 40)),
        lambda a, b, n: (a >> 7 | b << 9) + (n >> 8 | a << 8),
    ),
    "as_bits": (
        lambda a, b, n: lanes.spread(sum(lanes.as_bits(a > b) >> by for by in (0, 16))),
        lambda a, b, n: ((a > b).reshape(-1, WIDTH) @ 2 ** (np.arange(WIDTH) % 16)).repeat(WIDTH),
    ),
}


def numbers(*shape, seed=0):
    """A third of them are at the edges, where signs and carries go wrong."""
    rng = np.random.default_rng(seed)
    edges = rng.choice([0, 1, 0x7FFF, 0x8000, 0xFFFF], shape)
    return np.where(rng.random(shape) < 0.3, edges, rng.integers(1 << 16, size=shape)).astype("u2")


@pytest.fixture(scope="module")
def results():
    def apply_all(first, a, b, n, out):
        for row, (operation, _) in enumerate(TWINS.values()):
            out[row].store(first, operation(a.load(first), b.load(first), n))

    inputs = *numbers(2, COUNT), np.uint16(30_000)
    run_in_lanes(apply_all, COUNT, *inputs, out := np.zeros((len(TWINS), COUNT), np.uint16))
    return inputs, dict(zip(TWINS, out, strict=True))


@pytest.mark.parametrize("name", TWINS)
def test_an_operation_equals_its_twin(name, results):
    inputs, found = results
    expected = TWINS[name][1](*inputs).astype(np.int64) & 0xFFFF
    np.testing.assert_array_equal(found[name], expected)


def test_the_width_is_that_of_the_registers():
    assert int(os.environ.get("HAZARI_TEST_WIDTH", WIDTH)) == WIDTH


def test_lanes_cannot_decide_an_if():
    with pytest.raises(TypeError, match="choose with `where`"):
        bool(Lanes(None))


def test_each_lane_reads_its_own_part_of_a_table():
    def gather(first, record, rows, columns, out):
        row, column = rows.load(first), columns.load(first)
        found = [record.table[row, column].read(), *record.table[row].read_words(2, column)]
        found += record.table[row].read_words(4, 1) + record.keys.as_words()[row].read_words(4)
        for place, each in enumerate(found):
            out[place].store(first, each)

    record = new_record(np.dtype([("table", np.uint16, (500, 7)), ("keys", np.int64, (500, 1))]))
    table, words = numbers(500, 7), numbers(500, 4, seed=1)
    record["table"], record["keys"] = table, words.view(np.int64)
    rows, columns = numbers(2, COUNT, seed=2) % np.uint16([[500], [6]])
    run_in_lanes(gather, COUNT, record, rows, columns, out := np.zeros((11, COUNT), np.uint16))
    at, after = table[rows, columns], table[rows, columns + 1]
    np.testing.assert_array_equal(out, [at, at, after, *table[rows, 1:5].T, *words[rows].T])


def read_last_of(rows):
    """Every lane reads the very last pair of a table whose rows have 34 numbers."""
    record, out = new_record(np.dtype([("table", np.uint16, (rows, 34))])), np.zeros(WIDTH, "u2")
    record["table"][-1, -2] = 7

    def read(first, record, out):
        row = record.table[lanes.spread(rows - 1)]
        out.store(first, row.read_words(2, lanes.spread(32))[0])

    run_in_lanes(read, WIDTH, record, out)
    return set(out.tolist())


def test_a_table_that_a_lane_cannot_reach_the_end_of_does_not_compile():
    assert read_last_of(1927) == {7}
    with pytest.raises(TypeError, match="cannot reach every part"):
        read_last_of(1928)


@pytest.mark.parametrize(
    "use",
    [
        lambda row: row[0].write(1),
        lambda row: row.load(),
        lambda row: row.store(0, 1),
        lambda row: row.look_up(lanes.spread(0)),
    ],
    ids=["write", "load", "store", "look_up"],
)
def test_a_lanes_own_part_can_only_be_read(use):
    record = new_record(np.dtype([("table", np.uint16, (lanes.WIDEST, lanes.WIDEST))]))
    with pytest.raises(TypeError, match="can only `read` it"):
        run_in_lanes(lambda _, record: use(record.table[lanes.lane_numbers()]), WIDTH, record)


@pytest.mark.parametrize(
    ("kind", "width", "columns"), [("u1", 13, 13), ("u2", 11, 11), ("i8", 4, 16)]
)
def test_rows_go_into_lanes_and_back_and_nothing_past_the_last_is_touched(kind, width, columns):
    def reverse(first, rows, out, fields):
        loaded = rows.load_rows(first, range(columns))
        out.store_rows(first, range(columns), loaded[::-1])
        for place, each in enumerate(loaded):
            fields[place].store(first, each)

    count = 3 * WIDTH - 5
    cells = numbers(count, columns).astype("u1" if kind == "u1" else "u2")
    out, fields = np.zeros((count + 1, width), kind), np.zeros((columns, 3 * WIDTH), np.uint16)
    run_in_lanes(reverse, count, cells.view(kind), out[:-1], fields)
    np.testing.assert_array_equal(fields.T, cells[np.arange(3 * WIDTH).clip(max=count - 1)])
    np.testing.assert_array_equal(out.view(cells.dtype), [*cells[:, ::-1], [0] * columns])


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9, 1])
def test_the_kept_lanes_are_stored_in_order(share, keeper):
    fields = numbers(2, COUNT)
    keep = np.random.default_rng(3).random(COUNT) < share
    out, lengths = np.zeros((2, COUNT), np.uint16), np.zeros(2, np.int64)
    keeper(fields, keep.astype(np.uint16), out, lengths)
    assert lengths.tolist() == [keep.sum(), keep.reshape(-1, WIDTH).any(axis=1).sum()]
    np.testing.assert_array_equal(out[:, : keep.sum()], fields[:, keep])


@pytest.fixture(scope="module")
def keeper():
    def keep_some(first, fields, wanted, out, lengths):
        keep = wanted.load(first) != 0
        some = [fields[row].load(first) for row in (0, 1)]
        lengths[0].write(out.store_kept(lengths[0].read(), keep, some))
        with only_if(lanes.as_bits(keep) != 0):
            lengths[1].write(lengths[1].read() + 1)

    return lambda *arguments: run_in_lanes(keep_some, COUNT, *arguments)
