"""Headers, titles and the columns under them, in CSV and in sheets."""

import io
import json
import random

import numpy as np
import pytest

import hazari
from hazari._batch.source import text
from hazari._batch.source.delimited import grids_of
from one_deal import GROUPS, LISTS, NAMES, assert_as_written
from saving import delimited, workbook
from support import HAND, INPUTS, WORKED_DEAL


def test_a_second_table_has_its_own_players(given):
    found = given("second-table.csv")
    assert found["player"] == [*NAMES, "Ali", "Bina", "Chand", "Dipu"]
    assert (found["line"], any(found["error"])) == ([2] * 4 + [5] * 4, False)


@pytest.mark.parametrize("save", [delimited, workbook])
@pytest.mark.parametrize("deals", [1, 200])
def test_a_later_table_may_have_a_title_and_another_layout(read, save, deals):
    first = [["Deal", *NAMES], *([deal, *WORKED_DEAL] for deal in range(deals))]
    second = [
        ["Hand", "Seat", "Name", "Round"],
        *zip(WORKED_DEAL, "1234", "WXYZ", "7777", strict=True),
    ]
    found = read(save([*first, [], ["Table 2", "", "", "", ""], *second, *first, *first]))
    assert found["player"] == NAMES * deals + [*"WXYZ"] + NAMES * 2 * deals
    assert found["points"] == [100, 180, 80, 0] * (3 * deals + 1)


def test_a_deal_called_d2_is_no_card(read):
    found = read(delimited([["Deal", *NAMES], ["D2", *WORKED_DEAL], ["D3", *WORKED_DEAL]]))
    assert (found["id"][::4], sum(found["points"])) == (["D2", "D3"], 720)


def row_a_player(headings, cells_of):
    rows = ([1, name, seat + 1, *cells_of(LISTS[seat])] for seat, name in enumerate(NAMES))
    return [["Deal", "Player", "Seat", *headings], *rows]


SHEETS = {
    "a name beside each hand": [
        ["Deal", "Player 1", "North", "Player 2", "South", "Player 3", "East", "Player 4", "West"],
        [1, *(cell for pair in zip(NAMES, GROUPS, strict=True) for cell in pair)],
    ],
    "a column a card of a group": row_a_player(
        [f"G{group} card {card}" for group in "1234" for card in "1234"[: 3 + (group == "4")]],
        lambda lists: [card for group in lists for card in group],
    ),
    "the spare apart": row_a_player(
        ["Group 1", "Group 2", "Group 3", "Group 4", "Spare"],
        lambda lists: [*(" ".join(group[:3]) for group in lists), lists[3][3]],
    ),
    "lists as pandas prints them": [
        ["name1", "name2", "name3", "name4", "hands"],
        [*NAMES, str(LISTS)],
    ],
}


@pytest.mark.parametrize("save", [delimited, workbook])
@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_is_read_as_written(read, sheet, save):
    assert_as_written(read(save(SHEETS[sheet])))


def test_numbered_names_apart_from_their_hands_get_a_note(read):
    header = ["North", "South", "East", "West", "name1", "name2", "name3", "name4"]
    found = read(delimited([header, [*GROUPS, *NAMES]]))
    assert "'name4' for north, east, south and west" in found["notes"]


def test_a_column_a_deal_is_refused(read):
    header = ["Player", "Deal 1", "Deal 2", "Deal 3", "Deal 4"]
    with pytest.raises(hazari.HazariError, match="'Deal 4' seem to be a deal each"):
        read(delimited([header, *([name, *GROUPS] for name in NAMES)]))


@pytest.mark.parametrize(
    ("between", "players"),
    [
        (["", "won", "lost", "absent", "late"], NAMES),
        (["R2", "n/a", "-", "?", "x"], NAMES),
        (["Table 2", "Ali", "Bina", "Chand", "Dipu"], ["Ali", "Bina", "Chand", "Dipu"]),
        (["Deal", "Ali", "", "Chand", "Dipu"], [None] * 4),
        (["", "Ali", "Bina", "Rina", "Dipu"], ["Ali", "Bina", "Rina", "Dipu"]),
    ],
)
def test_only_names_start_another_table(read, between, players):
    found = read(delimited([["Deal", *NAMES], [1, *GROUPS], between, [2, *GROUPS]]))
    assert (found["player"][-4:], found["points"][-4]) == (players, 360)


def test_a_name_may_look_like_a_card_or_hold_digits(given):
    found = given("name-like-a-card.csv")
    assert (found["player"][4:], found["line"][4]) == (["Sk Rahim", "Jamal", "Karim", "Sumi"], 4)
    found = given("digits-in-headings.csv")
    assert found["player"] == ["omar27", "rina91", "mita83", "babu45"]
    assert found["points"] == [0, 110, 60, 190]


def test_a_row_that_could_be_names_or_remarks_stops_the_run(given):
    with pytest.raises(hazari.HazariError, match=r"line 3 could name new players .*'Rina!=Won'"):
        given("remark-row.csv")
    assert given("remark-row.csv", where="Rina!=Won")["player"] == NAMES * 2


def test_a_remark_that_names_cards_is_no_seat(given):
    assert sum(given("remark-names-cards.csv")["points"]) == 3 * 360


def test_the_header_that_pandas_writes_is_no_hand(given):
    numbering = (INPUTS / "numbering.txt").read_text()
    assert given("numbers-as-header.csv", numbering=numbering)["line"] == [2]


def test_an_empty_column_of_cards_is_named(given):
    found = given("blank-cards.csv")
    assert found["error"][0] == "a hand has 13 cards, not 0: 'Arrangement' is empty (Rina)"
    assert found["id"][0] == "1"


@pytest.mark.parametrize("save", [delimited, workbook])
@pytest.mark.parametrize("totals", [["Total", "", "", "", ""], ["", 360, 0, 0, 0], ["মোট", 360]])
def test_a_row_of_totals_is_passed_over(read, save, totals):
    found = read(save([["Deal", *NAMES], [1, *GROUPS], totals, [2, *GROUPS], totals]))
    assert (found["line"], "passed over 2 rows of totals" in found["notes"]) == (
        [2] * 4 + [4] * 4,
        True,
    )


def test_cells_are_those_that_the_csv_module_finds(monkeypatch):
    monkeypatch.setattr(text, "PIECE_BYTES", 300)
    rng, odd = (
        random.Random(0),
        ["", " x", "a,b", 'a"b', '"', "a\nb", "a\n\n;b", "é", "\\", "|", "a;"],
    )
    for separator in ",;\t|":
        rows = [
            ["x", *rng.choices([*odd, HAND], k=rng.choice([1, 3, 3, 3, 9]))] for _ in range(300)
        ]
        content = delimited(rows, delimiter=separator, quoting=rng.randint(0, 1)).encode()
        grids = [*grids_of(text.passages(text.as_utf_8(io.BytesIO(content))), separator)]
        found = [[*cells] for grid in grids for cells in grid.cells_at(np.arange(len(grid.lines)))]
        lines = np.cumsum([1, *("".join(row).count("\n") + 1 for row in rows[:-1])])
        assert (found, [line for grid in grids for line in grid.lines]) == (rows, lines.tolist())


def two_tables(*between):
    rows = [["Deal", *NAMES], [1, *WORKED_DEAL], *between, [2, *WORKED_DEAL]]
    return delimited(rows)


def test_players_whose_names_are_numbers_may_head_a_later_table(read):
    numbers = ["101", "102", "103", "104"]
    assert read(two_tables(["Deal", *numbers]))["player"] == NAMES + numbers


@pytest.mark.parametrize(
    "remark", [["Notes", "Good", "Bad luck", "Slow", "Tea"], ["", "Won", "Lost", "Lost", "Lost"]]
)
def test_an_empty_line_does_not_make_a_remark_a_header(read, remark):
    with pytest.raises(hazari.HazariError, match="could name new players or be a remark"):
        read(two_tables([], remark))


def test_a_heading_may_say_whose_hand_it_is(read):
    assert read(delimited([[f"{name}'s hand" for name in NAMES], WORKED_DEAL]))["player"] == NAMES


def test_a_sheet_that_cannot_be_read_says_what_its_columns_hold(read):
    groups = [group for hand in GROUPS for group in hand.split("|")]
    with pytest.raises(hazari.HazariError, match="'Rina G1' to 'Babu G4' hold the sixteen groups"):
        read(delimited([[f"{name} G{n}" for name in NAMES for n in "1234"], groups]))
    with pytest.raises(hazari.HazariError, match="'Rina' to 'Sumi' hold four hands a row between"):
        read(delimited([[*NAMES, "Sumi"], [*GROUPS, ""], ["", *GROUPS]]))
    players = json.dumps([{"name": NAMES[0], "groups": GROUPS[0]}])
    (error,) = read(delimited([["id", "players"], [1, players]]))["error"]
    assert "holds JSON objects" in error
