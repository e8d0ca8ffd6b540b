"""Who holds each hand, and who leads, however a table says so."""

import json

import pytest

import hazari
from in_process import command
from saving import delimited, parquet, workbook
from support import HAND, WORKED_DEAL

NAMES = ["Rina", "Omar", "মিতা", "Babu"]
# The worked deal has a tie. Its seat 1 sits third here.
HANDS, SEATS, POINTS = WORKED_DEAL[2:] + WORKED_DEAL[:2], [3, 4, 1, 2], [80, 0, 100, 180]


def a_row_each(column, cells, first="deal"):
    rows = zip([7] * 4, NAMES, cells, HANDS, strict=True)
    return delimited([[first, "Player", column, "hand"], *rows])


def one_row(column, cell, headings=NAMES):
    return delimited([["deal", column, *headings], [7, cell, *HANDS]])


def as_json(**fields):
    return json.dumps({"id": 7, "leader": NAMES[2], **fields})


WAYS = {
    "seat": a_row_each("Seat", SEATS),
    "seat, with any id": a_row_each("Seat", SEATS, "Sitting"),
    "seat, with a date and a round": delimited(
        [["Date", "Round", "Name", "Seat", "Hand"]]
        + [["2025-01-02", 7, *row] for row in zip(NAMES, SEATS, HANDS, strict=True)]
    ),
    "leader in each row": a_row_each("Leader", [NAMES[2]] * 4),
    "dealer in one row": a_row_each("Dealer", ["omar", "", "", ""]),
    "dashes in the other rows": a_row_each("Leader", [NAMES[2], "-", "-", "-"]),
    "a mark": a_row_each("Lead", ["", "", "x", ""]),
    "a flag": a_row_each("Dealer", [0, 1, 0, 0]),
    "chairs and a dealer": delimited(
        [["deal", "name", "seat", "dealer", "hand"]]
        + [
            [7, name, chair, "E", hand]
            for name, chair, hand in zip(NAMES, "NESW", HANDS, strict=True)
        ]
    ),
    "leader": one_row("Leader", NAMES[2]),
    "dealer": one_row("Dealer", " OMAR"),
    "leader by number": one_row("Leader", 3),
    "names beside hands": delimited(
        [
            ["deal", "leader", *(f"{stem} {n}" for stem in ("Player", "Hand") for n in "1234")],
            [7, NAMES[2], *NAMES, *HANDS],
        ]
    ),
    "keys": as_json(**dict(zip(NAMES, HANDS, strict=True))),
    "inner keys": as_json(hands=dict(zip(NAMES, HANDS, strict=True))),
    "two lists": as_json(players=NAMES, hands=HANDS),
    "objects": as_json(players=[{"name": a, "hand": b} for a, b in zip(NAMES, HANDS, strict=True)]),
    "parquet": parquet(
        {"id": [7], "dealer": ["Omar"]} | {a: [b] for a, b in zip(NAMES, HANDS, strict=True)}
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_name_the_players_and_the_leader(read, way):
    found = read(WAYS[way])
    assert (found["player"], found["seat"], found["points"]) == (NAMES, SEATS, POINTS)
    assert (found["id"], list(found)[-2]) == (["7"] * 4, "player")


@pytest.mark.parametrize(
    ("headings", "cell", "are_names"),
    [
        ([f"Player {letter}" for letter in "ABCD"], "c", True),
        ([f"Player {n}" for n in range(1, 5)], "Player 3", True),
        ([f"p{n}" for n in range(4)], "2", False),
        (["north", "east", "south", "west"], "S", False),
        (["Rina", "Omar", "Zo\xeb", "Babu"], "Zoe\u0308", True),
        (["Rina", "Omar", "জ\u09df", "Babu"], "জ\u09af\u09bc", True),
    ],
)
def test_a_leader_may_be_named_as_its_column_is(read, headings, cell, are_names):
    found = read(one_row("leader", cell, headings))
    assert (found["seat"], found.get("player")) == (SEATS, headings if are_names else None)


@pytest.mark.parametrize(
    "header",
    ["player1 player2 player3 player4", "N_hand E_hand S_hand W_hand", "handA handB handC handD",
     "first second third fourth", "0 1 2 3", "me me you you"],
)  # fmt: skip
def test_seats_are_not_players(read, header):
    assert "player" not in read(
        parquet(
            {"name": ["final"]}
            | {
                name + " " * place: [hand]
                for place, (name, hand) in enumerate(zip(header.split(), HANDS, strict=True))
            }
        )
    )


def test_a_leader_who_is_nobody_is_not_guessed(read):
    rows = [[n, who, *HANDS] for n, who in enumerate(["Rina", "Zed", ""])]
    found = read(delimited([["deal", "leader", *NAMES], *rows]))
    assert [each is not None for each in found["points"]] == [True] * 4 + [False] * 8
    assert "did not referee 8 hands, from line 3, as the leader or dealer is none" in found["notes"]
    assert "make up a pack" not in found["notes"]
    found = read(one_row("dealer", "the house"))
    assert (found["seat"], "ignored 'dealer'" in found["notes"]) == ([1, 2, 3, 4], True)


def test_a_leader_column_that_is_ignored_beside_seats_gets_a_note(read):
    rows = zip([7] * 4, SEATS, ["Rina"] * 4, HANDS, strict=True)
    found = read(delimited([["deal", "seat", "leader", "hand"], *rows]))
    assert found["seat"] == SEATS
    assert "ignored 'leader', which names none" in found["notes"]


def test_one_name_beside_a_whole_deal_is_nobodys(read):
    rows = [["player", "hand"], ["a", HAND], [" ", HAND], ["b", "x"], ["c", " / ".join(HANDS)]]
    assert read(delimited(rows))["player"] == ["a", None, "b", None, None, None, None]


def test_names_in_a_later_file_or_sheet_add_the_column(read, tmp_path):
    named = [["id", "player", "hand"], [1, "Rina", HAND]]
    assert read(workbook([["hand"], [HAND]], named))["player"] == [None, "Rina"]
    (tmp_path / "a.txt").write_text(HAND)
    (tmp_path / "b.csv").write_text(delimited(named))
    files = [tmp_path / name for name in ("a.txt", "b.csv", "a.txt")]
    assert hazari.batch(files)["player"].to_pylist() == [None, "Rina", None]
    late = command("batch", files[0], "-", stdin=delimited(named))
    assert "left out the players' names from standard input: line 2" in late.stderr
    assert late.stdout.splitlines()[0].endswith(",error")


@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_names_stay_text_and_read_back(tmp_path, form):
    names = ["=1+1", "'@x", '\x1b[2J"a,\nb', "007"]
    source, output = tmp_path / "in.jsonl", tmp_path / f"out.{form}"
    source.write_text(json.dumps({"leader": 3, "players": names, "hands": HANDS}))
    done = command("batch", source, "-o", output)
    assert "\x1b" not in done.stdout
    assert "\\x1b[2J" in done.stdout
    first, again = (hazari.batch(each).drop_columns("line") for each in (source, output))
    assert (again["player"].to_pylist(), again.to_pylist()) == (names, first.to_pylist())
    if form == "csv":
        assert all(
            cell in output.read_text("utf-8") for cell in (""",\"'=1+1\"\n""", """,\"''@x\"\n""")
        )
