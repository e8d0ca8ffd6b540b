import csv
import io
import json
import random

import numpy as np
import pyarrow.parquet
import pytest

import hazari
from hazari._game.cards import text_of
from in_process import command
from support import ARRANGED, HAND, ILLEGAL, WORKED_DEAL, assert_refused, ids, random_hands, run

COLUMNS = [
    "line",
    "id",
    "seat",
    "hand",
    "group1",
    "group2",
    "group3",
    "group4",
    "type1",
    "type2",
    "type3",
    "type4",
    "expected_tricks",
    "expected_points",
    "tricks",
    "points",
    "loss",
    "error",
]
MIXED = "\n".join([HAND, ARRANGED, "=oops", " / ".join(WORKED_DEAL), ILLEGAL]) + "\n"


def batch(tmp_path, text, **options):
    (tmp_path / "in.txt").write_text(text, "utf-8")
    return hazari.batch(tmp_path / "in.txt", **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"objective": "points", "seat": 2, "opponents": "greedy"}, {"samples": 200, "seed": 3}],
)
def test_hands_are_solved_as_solve_many_solves_them(tmp_path, options):
    hands = random_hands(40)
    # Every other line is spelt so that only the forgiving reader takes it.
    lines = [text_of(hand).replace("S", "S♠"[row % 2]) for row, hand in enumerate(hands.tolist())]
    found, many = (
        batch(tmp_path, "\n".join(lines), **options).to_pylist(),
        hazari.solve_many(hands, **options),
    )
    assert [ids(" ".join(row[f"group{k}"] for k in "1234")) for row in found] == many.cards.tolist()
    assert [row["expected_points"] for row in found] == many.expected_points.tolist()
    assert ("tricks_margin" in found[0]) == ("samples" in options)


@pytest.mark.parametrize("samples", [0, 300])
def test_deals_are_refereed_as_play_does_and_arrangements_graded_as_review_does(tmp_path, samples):
    deal = [
        "6C 5D 4C | QC 8C 2C | KD KS 9H | TS TH 3S 5H",
        *(hand.replace("|", "") for hand in WORKED_DEAL[1:]),
    ]
    found = batch(tmp_path, " / ".join(deal) + "\n" + ARRANGED, samples=samples).to_pylist()
    for row, seat in zip(found, hazari.play(deal, samples=samples).seats, strict=False):
        assert (row["tricks"], row["points"]) == (seat.tricks, seat.points)
        assert [(row[f"group{k}"], row[f"type{k}"]) for k in "1234"] == [
            (" ".join(each.cards), each.type) for each in seat.groups
        ]
    losses = [
        hazari.review(deal[0], samples=samples, seat=1 if samples else None).loss,
        None,
        None,
        None,
        hazari.review(ARRANGED, samples=samples).loss,
    ]
    assert [row["loss"] for row in found] == pytest.approx(losses)
    assert found[0]["loss"] > 0
    assert found[4].get("loss_margin") == hazari.review(ARRANGED, samples=samples).loss_margin


def test_an_illegal_arrangement_or_a_shared_card_spoils_only_its_own_rows(tmp_path):
    found = batch(
        tmp_path, ILLEGAL + "\n" + " / ".join([*WORKED_DEAL[:3], WORKED_DEAL[0]])
    ).to_pydict()
    assert found["error"][0].startswith("illegal: the four-card group")
    clash = "KS is held by both seat 1 and seat 4"
    assert (found["error"][1:], found["tricks"]) == ([clash, None, None, clash], [None] * 5)


def test_results_go_straight_into_pandas_and_polars(tmp_path):
    import polars

    table = batch(tmp_path, MIXED)
    assert list(table.to_pandas().columns) == polars.DataFrame(table).columns == COLUMNS
    assert table.to_pandas()["points"].sum() == polars.DataFrame(table)["points"].sum() == 360


def test_the_three_formats_hold_the_same_rows(tmp_path):
    expected = batch(tmp_path, MIXED)
    for form in ("csv", "jsonl", "parquet"):
        assert run("batch", tmp_path / "in.txt", "-o", tmp_path / f"out.{form}").returncode == 1
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").equals(
        expected, check_metadata=True
    )
    assert [
        *map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    ] == expected.to_pylist()
    text = (tmp_path / "out.csv").read_text("utf-8")
    assert text == "\ufeff" + run("batch", "-", stdin=MIXED).stdout
    for row, wanted in zip(
        csv.DictReader(io.StringIO(text[1:])), expected.to_pylist(), strict=True
    ):
        for name, value in wanted.items():
            assert (type(value)(row[name].lstrip("'")) if row[name] else None) == value


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet", "xlsx"])
def test_whatever_we_write_we_read_back(tmp_path, form):
    rng = random.Random(1)
    names = [
        "".join(rng.choices("=+-@'\",;\n 0é♠a", k=rng.randint(1, 6))).strip() or "007"
        for _ in range(300)
    ]
    cards = [rng.choice([HAND, ARRANGED, ILLEGAL, "=1+1", " / ".join(WORKED_DEAL)]) for _ in names]
    first = batch(
        tmp_path,
        "\n".join(json.dumps({"id": a, "cards": b}) for a, b in zip(names, cards, strict=True)),
    )
    command("batch", tmp_path / "in.txt", "-o", tmp_path / f"out.{form}")
    second = hazari.batch(tmp_path / f"out.{form}")
    assert {*first["id"].to_pylist()} == {*names}
    assert (
        second.drop_columns(["line", "loss"]).to_pylist()
        == first.drop_columns(["line", "loss"]).to_pylist()
    )


def test_a_mended_row_of_our_own_output_is_good():
    mended = command("batch", "-", stdin=HAND.replace("2C", "XX")).stdout.replace(
        '3S XX"', '3S 2C"'
    )
    assert "unknown card" in mended
    assert command("batch", "-", stdin=mended).returncode == 0


def test_cards_that_were_not_read_are_noted(tmp_path):
    assert (
        b"ignored" in batch(tmp_path, f"hand,last\n{HAND},{HAND}").schema.metadata[b"hazari_notes"]
    )
    assert (
        "ignored the cards in 'last'"
        in command("batch", "-", stdin=f"hand,last\n{HAND},{HAND}").stderr
    )


def test_no_cell_of_a_csv_can_become_a_formula():
    risky = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "＝1"]
    text = "id,hand\n" + "".join(f"{each},{each}\n" for each in risky) + f"-5,{HAND}\n007,{HAND}\n"
    rows = list(csv.DictReader(io.StringIO(command("batch", "-", stdin=text).stdout)))
    assert [row["id"] for row in rows] == [*(f"'{each}" for each in risky), "-5", "007"]
    assert [row["hand"] for row in rows[:5]] == [f"'{each}" for each in risky]


@pytest.mark.parametrize(
    "name", ["deals.txt", "deals.csv", "deals.tsv", "deals.jsonl", "deals.csv.gz"]
)
def test_batch_reads_what_deal_writes(tmp_path, name):
    printed = command("deal", 30, "--seed", 8).stdout
    assert command("deal", 30, "--seed", 8, "-o", tmp_path / name).returncode == 0
    found = hazari.batch(tmp_path / name)
    assert found["hand"].to_pylist() == printed.replace("\n", " / ").split(" / ")[:-1]
    assert sum(found["points"].to_pylist()) == 30 * 360


def test_the_summary_agrees_with_the_rows_at_any_worker_count(tmp_path):
    text = command("deal", 9000).stdout + MIXED
    one, three = (
        command("batch", "-", "-o", tmp_path / f"{n}.parquet", "--workers", n, "--json", stdin=text)
        for n in (1, 3)
    )
    assert (one.stdout, (tmp_path / "1.parquet").read_bytes()) == (
        three.stdout,
        (tmp_path / "3.parquet").read_bytes(),
    )
    summary, rows = (
        json.loads(one.stdout),
        pyarrow.parquet.read_table(tmp_path / "1.parquet").to_pandas(),
    )
    assert [summary[name] for name in ("rows", "solved", "bad", "deals", "graded")] == [
        36_008,
        36_006,
        2,
        9001,
        5,
    ]
    for found, values in (
        (summary["expected_tricks"], rows.expected_tricks),
        (summary["seats"][2]["points"], rows.points[rows.seat == 3]),
    ):
        assert found == pytest.approx(
            {"mean": values.mean(), "margin": 1.96 * values.sem()}, rel=1e-4
        )
    assert summary["types"]["run"] == [int((rows[f"type{k}"] == "run").sum()) for k in "1234"]
    assert (summary["mistakes"][0]["line"], summary["mistakes"][0]["loss"]) == (
        9002,
        np.nanmax(rows.loss),
    )


def test_the_terminal_summary_says_what_was_assumed_and_obeys_no_text(tmp_path):
    text = f"Club night\nid,hand\n\x1b[31m[red]x,{ARRANGED}\nb,\x1b[2J\n"
    shown = command("batch", "-", "-o", tmp_path / "out.csv", stdin=text).stdout
    for part in (
        "2 rows read: 1 solved, 1 bad",
        "line 4: unknown card",
        "title",
        r"id \x1b[31m[red]x",
        "trick 4",
    ):
        assert part in shown
    assert "\x1b" not in shown


def test_errors_say_which_of_several_files(tmp_path):
    (tmp_path / "a.txt").write_text(HAND)
    (tmp_path / "b.txt").write_text("AS")
    found = hazari.batch([tmp_path / "a.txt", tmp_path / "b.txt"]).to_pydict()
    assert found["line"] == [1, 1]
    assert "b.txt': a hand has 13 cards" in found["error"][1]


def test_unusable_input_prints_no_rows(tmp_path):
    assert_refused(command("batch", "-", stdin=""), "empty")
    assert_refused(
        command("batch", "-", "--report", tmp_path / "club.csv", stdin=HAND), "name it .html"
    )
    assert_refused(command("batch", tmp_path), "directory")
    assert_refused(command("batch", tmp_path / "missing.txt"), "missing.txt")
    assert_refused(
        command("batch", "-", "-o", tmp_path / "out.ods", stdin=HAND),
        "use .csv, .jsonl, .parquet or .xlsx",
    )
