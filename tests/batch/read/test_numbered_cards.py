"""Cards that a server logs as numbers."""

import json
from pathlib import Path

import pytest

import hazari
from hazari._game.cards import NAMES
from in_process import command
from saving import delimited, parquet, workbook
from support import ARRANGED, HAND, WORKED_DEAL, assert_refused, ids


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


ORDER = [value + suit for suit in "SHDC" for value in "A23456789TJQK"]


def numbered(text, first):
    return [ORDER.index(NAMES[card]) + first for card in ids(text)]


def in_numbers(first):
    """The worked deal in many forms, each with whether it keeps the groups."""
    groups = [[numbered(group, first) for group in hand.split("|")] for hand in WORKED_DEAL]
    hands = [numbered(hand, first) for hand in WORKED_DEAL]
    texts = [" ".join(map(str, hand)) for hand in hands]
    barred = [" | ".join(" ".join(map(str, group)) for group in hand) for hand in groups]
    columns = ["deal", "seat", *(f"card{n}" for n in range(1, 14))]
    players = [{"hand": hand, "groups": own} for hand, own in zip(hands, groups, strict=True)]
    return [
        (" / ".join(texts), False),
        (" / ".join(barred), True),
        (delimited([["game", "Rina", "Omar", "Mita", "Babu"], [1, *texts]]), False),
        (delimited([["game", *"nesw"], *[[1, *barred]] * 60]), True),
        (workbook([columns, *([1, seat, *hand] for seat, hand in enumerate(hands, 1))]), False),
        (json.dumps([hands]), False),
        (json.dumps({"id": 7, "scores": [100, 180, 80, 0], "hands": hands}), False),
        (json.dumps({"games": [{"id": n, "players": players} for n in range(2)]}), True),
        (parquet({"id": [1], "hands": [groups]}), True),
    ]


@pytest.mark.parametrize("first", [0, 1, 101])
def test_numbered_cards_read_as_named_ones(first):
    for content, is_arranged in in_numbers(first):
        Path("in").write_bytes(content if isinstance(content, bytes) else content.encode())
        found = hazari.batch("in", numbering=f"{first}={' '.join(ORDER)}")[:4]
        named = " / ".join(WORKED_DEAL)
        Path("named").write_text(named if is_arranged else named.replace("|", ""))
        columns = ["hand", "group1", "seat", "points", "loss"]
        expected = hazari.batch("named").select(columns).to_pydict()
        assert found.select(columns).to_pydict() == expected, content


def test_without_the_numbering_the_refusal_points_to_it():
    for content, _ in in_numbers(1):
        Path("in").write_bytes(content if isinstance(content, bytes) else content.encode())
        done = command("batch", "in", "-o", "out.csv")
        assert done.returncode, content
        assert '"1=AS 2S 3S ... KC"' in " ".join((done.stdout + done.stderr).split()), content


def test_a_number_outside_the_numbering_is_a_bad_row():
    Path("in").write_text(" ".join(map(str, [*numbered(ARRANGED, 1)[1:], 53])))
    found = hazari.batch("in", numbering=f"1={' '.join(ORDER)}")
    assert found["error"].to_pylist() == ["unknown card '53'"]


@pytest.mark.parametrize(
    ("numbering", "cause"),
    [
        (" ".join(ORDER), "must be the first number, = and"),
        ("1=AS 2S 3S ... KC", "must list all 52 cards, with none left"),
        ("1=" + " ".join(ORDER[1:]), "not 51"),
        ("1=" + " ".join([*ORDER[1:], "KC"]), "KC more than once"),
        ("1=XX", "numbering: unknown card 'XX'"),
    ],
)
def test_a_wrong_numbering_is_refused(numbering, cause):
    assert_refused(command("batch", "-", "--numbering", numbering, stdin=HAND), cause)
