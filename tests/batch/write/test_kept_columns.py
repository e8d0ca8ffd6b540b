"""The input's own columns, kept beside the result's."""

import csv
import json
from pathlib import Path

import pyarrow.parquet
import pytest

import hazari
from hazari._batch.run import tasks
from hazari._batch.write import formats
from in_process import command
from saving import delimited, parquet
from support import HAND, WORKED_DEAL, assert_refused


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


KEPT = ["007", "=1+1", None, 'a,"b"\nc', "\x1b[2J"]


@pytest.mark.parametrize("count", [5, 200])
@pytest.mark.parametrize("source", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_kept_cells_stay_text_and_read_back(count, source, form):
    name, cells = '=Is "Bot", really', (["plain"] * 195 + KEPT)[-count:]
    columns = {name: cells, "day": [*range(count)], "hand": [HAND] * count, "id": [1] * count}
    rows = [*zip(*columns.values(), strict=True)]
    lines = (json.dumps(dict(zip(columns, row, strict=True))) for row in rows)
    content = {"csv": delimited([columns, *rows]), "jsonl": "\n".join(lines)}.get(source)
    Path("in").write_bytes(content.encode() if content else parquet(columns))
    command("batch", "in", "--keep", "day", "--keep", name, "-o", f"out.{form}")
    found = hazari.batch("in", keep=["day", name])
    assert (found.column_names[-2:], found[name].to_pylist()) == (["day", name], cells)
    assert found["day"].to_pylist() == [*map(str, range(count))]
    assert hazari.batch(f"out.{form}", keep=name)[name] == found[name]
    if form == "csv":
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
            assert not any(cell.startswith("=") for row in csv.reader(stream) for cell in row)


def test_a_deals_cell_is_kept_for_each_hand_and_a_players_for_its_own():
    players = [{"hand": hand} for hand in WORKED_DEAL]
    players[2]["is_bot"] = 1
    Path("in.json").write_text(json.dumps([{"id": 1, "table": "T9", "players": players}]))
    found = hazari.batch("in.json", keep=["table", "is_bot"]).to_pydict()
    assert (found["table"], found["is_bot"]) == (["T9"] * 4, [None, None, "1", None])
    Path("in.csv").write_text(
        delimited([["day", *"nesw"], *([n, *WORKED_DEAL] for n in range(80))])
    )
    assert hazari.batch("in.csv", keep="day")["day"].to_pylist() == [
        str(n // 4) for n in range(320)
    ]


def test_a_kept_dealer_does_not_move_the_lead_twice():
    Path("in.csv").write_text(delimited([[*"nesw", "dealer"], *[[*WORKED_DEAL, "E"]] * 3]))
    command("batch", "in.csv", "--keep", "dealer", "-o", "out.csv")
    assert hazari.batch("out.csv")["seat"] == hazari.batch("in.csv")["seat"]


@pytest.mark.parametrize(
    ("content", "keep", "cause"),
    [
        (f"hand,x\n{HAND},1", ["y"], "no column 'y'"),
        (f'{{"hand": "{HAND}"}}', ["y"], "no column 'y'"),
        (HAND, ["y"], "plain text, with no column 'y'"),
    ],
)
def test_what_cannot_be_kept_is_refused(content, keep, cause):
    assert_refused(
        command("batch", "-", *(f"--keep={name}" for name in keep), stdin=content), cause
    )


def test_long_cells_do_not_pile_up_in_parquet(monkeypatch):
    monkeypatch.setattr(tasks, "_HANDS_PER_CHUNK", 10)
    monkeypatch.setattr(formats, "_BYTES_PER_GROUP", 100_000)
    Path("in.csv").write_text(delimited([["id", "hand"], *[["x" * 10_000, HAND]] * 50]))
    command("batch", "in.csv", "-o", "out.parquet")
    assert pyarrow.parquet.ParquetFile("out.parquet").num_row_groups == 5


def test_a_kept_column_with_a_name_of_the_results_is_renamed():
    Path("in.csv").write_text(f"hand,points\n{HAND},1")
    found = hazari.batch("in.csv", keep="points").to_pydict()
    assert (found["points"], found["input_points"]) == ([None], ["1"])
