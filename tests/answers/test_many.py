import hashlib
import multiprocessing
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hazari
from support import HAND, random_hands, run_python

HANDS = random_hands(40_000)
FEW = HANDS[:50].astype(np.int64)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    **{kind: lambda rows, kind=kind: rows.astype(kind) for kind in ("i1", "u1", "i2", ">i4", "u8")},
    "list": np.ndarray.tolist,
    "fortran": np.asfortranarray,
    "strided": lambda rows: rows.repeat(2, axis=1)[:, ::2],
    "read-only": read_only,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_kind_of_array_gives_the_same_answers(form):
    np.testing.assert_array_equal(hazari.solve_many(form(FEW)).cards, hazari.solve_many(FEW).cards)
    assert hazari.rank_many(form(FEW[:, :3])).tolist() == [hazari.rank(row[:3]) for row in FEW]


@pytest.mark.parametrize("samples", [0, 10])
def test_nothing_in_gives_nothing_out(samples):
    for empty in ([], np.empty((0, 13), int)):
        many = hazari.solve_many(empty, samples=samples)
        assert (many.cards.shape, many.ranks.shape, many.expected_tricks.shape) == (
            (0, 13),
            (0, 4),
            (0,),
        )
    assert hazari.rank_many([]).shape == (0,)


@pytest.mark.parametrize(("function", "width"), [(hazari.solve_many, 13), (hazari.rank_many, 3)])
class TestRefusals:
    @pytest.mark.parametrize("card", [-1, 52, 63, 64, 256, -256, 2**18, 2**40, -(2**63)])
    def test_an_id_out_of_range(self, function, width, card):
        rows = np.tile(np.arange(1, width + 1), (300_000 if width == 3 else 20_000, 1))
        rows[-2, 1] = card
        with pytest.raises(hazari.HazariError, match=f"row {len(rows) - 2}: '{card}'"):
            function(rows)

    def test_a_repeated_card(self, function, width):
        rows = FEW[:, :width].copy()
        rows[7] = [51, *range(width - 2), 51]
        with pytest.raises(hazari.HazariError, match="row 7: duplicate card AS"):
            function(rows)

    def test_a_wrong_shape_or_kind(self, function, width):
        rows = FEW[:, :width]
        masked = np.ma.masked_equal(rows, rows[0, 0])
        for wrong in (
            rows[0],
            rows[:, 1:],
            rows[None],
            rows * 1.0,
            rows > 9,
            rows.astype(str),
            masked,
            None,
            HAND,
        ):
            with pytest.raises(hazari.HazariError):
                function(wrong)
        for row in ([1, 2], [10**30, *range(width - 1)]):
            with pytest.raises(hazari.HazariError, match="row 1"):
                function([rows[0].tolist(), row])


def test_answers_are_legal_whole_and_blind_to_order_workers_and_suit_names():
    many = hazari.solve_many(HANDS, workers=1)
    np.testing.assert_array_equal(np.sort(many.cards), np.sort(HANDS))
    np.testing.assert_array_equal(
        hazari.rank_many(many.cards[:, :12].reshape(-1, 3)), many.ranks.flat
    )
    assert (np.diff(many.ranks) <= 0).all()
    for dropped in (9, 10, 11):
        assert (
            hazari.rank_many(np.delete(many.cards[:, 9:], dropped - 9, axis=1)) <= many.ranks[:, 3]
        ).all()
    shuffled = np.random.default_rng(1).permuted(HANDS, axis=1)
    np.testing.assert_array_equal(hazari.solve_many(shuffled, workers=3).cards, many.cards)
    renamed = HANDS // 4 * 4 + np.array([2, 0, 3, 1])[HANDS % 4]
    np.testing.assert_array_equal(hazari.solve_many(renamed).ranks, many.ranks)


def test_the_exhaustive_flag_gives_the_same_answers_and_counts():
    slow, fast = hazari.solve_many(HANDS[:600], exhaustive=True), hazari.solve_many(HANDS[:600])
    for name in ("cards", "ranks", "expected_tricks", "expected_points"):
        np.testing.assert_array_equal(getattr(slow, name), getattr(fast, name))
    assert slow.legal_partitions[599] == hazari.solve(HANDS[599], samples=0).legal_partitions


def test_expectations_average_par():
    many = hazari.solve_many(random_hands(500_000, 3))
    for values, par in ((many.expected_tricks, 1), (many.expected_points, 90)):
        assert abs(values.mean() - par) < 3 * values.std() / len(values) ** 0.5


def test_memory_beyond_input_and_output_is_flat():
    def overhead(hands):
        tracemalloc.start()
        many = hazari.solve_many(hands, workers=1)
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(many) == len(hands)
        return peak - kept

    hazari.solve_many(FEW)
    assert overhead(np.tile(HANDS, (10, 1))) < 1.1 * overhead(HANDS)


def answers(_):
    digest = hashlib.sha256(hazari.solve_many(HANDS, workers=2).cards).hexdigest()
    return digest, hazari.solve(HAND, samples=30_000, workers=2)


def test_many_threads_at_once():
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(answers, range(6))) == {answers(0)}


@pytest.mark.slow
def test_the_very_first_calls_may_come_from_many_threads(tmp_path):
    code = f"""
from concurrent.futures import ThreadPoolExecutor
import hazari
calls = [
    lambda: hazari.rank("AS KS QS"),
    lambda: hazari.solve("{HAND}").legal_partitions,
    lambda: len(hazari.solve_many([range(13)], odds="table")),
    lambda: hazari.arena("greedy", "greedy", deals=9, odds="table").points,
]
print(*ThreadPoolExecutor(8).map(lambda call: call(), 2 * calls))
"""
    assert run_python(code, env={"HAZARI_CACHE_DIR": str(tmp_path)}).stdout.split() == 2 * [
        "727",
        "26702",
        "1",
        "90.0",
    ]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")
def test_after_a_fork():
    expected = answers(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(answers, range(2)).get(timeout=120) == [expected] * 2
