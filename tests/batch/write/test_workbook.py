"""A result as a workbook."""

from pathlib import Path

import openpyxl
import pytest

import hazari
from hazari._batch.run import tasks
from in_process import command
from saving import delimited
from support import HAND, WORKED_DEAL, assert_refused, run

NAMES = ["=1+1", "007", "#N/A", "মিতা _x000A_"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_holds_the_rows_the_players_and_the_matches_with_text_as_text():
    rows = [["1e3", seat + 1, NAMES[seat], WORKED_DEAL[seat]] for seat in range(4)]
    Path("in.csv").write_text(delimited([["deal", "seat", "player", "hand"], *rows]), "utf-8")
    assert run("batch", "in.csv", "-o", "out.xlsx", "--target", 150).returncode == 0
    book, expected = openpyxl.load_workbook("out.xlsx"), hazari.batch("in.csv")
    header, *found = book["Rows"].values
    assert (book.sheetnames, [*header]) == (["Rows", "Players", "Matches"], expected.column_names)
    assert found[:3] == [(*row.values(),) for row in expected.to_pylist()[:3]]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert [row[3] for row in book["Players"].values] == ["points", 100, 180, 80, 0]
    assert [*book["Matches"].values][1][:4] == (1, "007", 180, "007 won in 1 deal")
    assert hazari.batch("out.xlsx")["player"].to_pylist() == NAMES


def test_too_many_rows_are_refused_before_any_is_solved(monkeypatch):
    monkeypatch.setattr(tasks, "MOST_IN_A_WORKBOOK", 3)
    Path("in.txt").write_text(f"{HAND}\n" * 3)
    assert command("batch", "in.txt", "-o", "out.xlsx").returncode == 0
    before = Path("out.xlsx").read_bytes()
    monkeypatch.setattr(tasks, "analyse", lambda *_: pytest.fail("a chunk was solved"))
    assert_refused(command("batch", "in.txt", "in.txt", "-o", "out.xlsx"), "holds 3 rows")
    assert Path("out.xlsx").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.xlsx"]
