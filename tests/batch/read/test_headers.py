"""Headers, titles and the columns under them, in CSV and in sheets."""

import json

import pytest

import hazari
from saving import delimited, parquet, workbook
from support import ARRANGED, HAND, WORKED_DEAL

NAMES = ["Rina", "Omar", "Mita", "Babu"]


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


def seats(**columns):
    return {"deal": [1] * 4, "seat": [1, 2, 3, 4], "hand": WORKED_DEAL} | columns


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        (seats(Who_played=NAMES), "ignored the column 'whoplayed'; players are read from"),
        (seats(user_id=[5, 6, 7, 8]), "ignored the column 'userid'; players"),
        (seats(first_player=[3] * 4), "ignored the column 'firstplayer', so seat 1 leads"),
        ({"id": [1], "position": ["N"], "hand": [HAND]}, "ignored the column 'position'; seats"),
        (
            {"id": [1], "name": ["Rina"], "deal": [" / ".join(WORKED_DEAL)]},
            "ignored the column 'name'",
        ),
        ({"hand": [HAND] * 9, "note": ["ok"] * 8 + [HAND]}, "ignored the cards in column 2"),
        ({"hand": [HAND] * 300, "x": [""] * 299 + [ARRANGED]}, "ignored the cards in column 2"),
    ],
)
@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_what_looks_like_data_is_used_or_named(read, columns, note, form):
    rows = [*zip(*columns.values(), strict=True)]
    content = {
        "csv": delimited([columns, *rows]),
        "jsonl": "\n".join(json.dumps(dict(zip(columns, row, strict=True))) for row in rows),
        "parquet": parquet(columns),
    }[form]
    found = read(content)
    assert note in found["notes"] or (form == "jsonl" and "x" in columns and found["loss"][-1])


def test_a_deal_called_d2_is_no_card(read):
    found = read(delimited([["Deal", *NAMES], ["D2", *WORKED_DEAL], ["D3", *WORKED_DEAL]]))
    assert (found["id"][::4], sum(found["points"])) == (["D2", "D3"], 720)


GROUPS = [  # Rina takes all 360 points from any seat. The solver would arrange them otherwise.
    "AC 3C 2C | TH 9H 8S | 7S 6H 5D | QD QC 6C 3H",
    "8D 7D 6D | AS JS 5S | KC JC 4C | 2S 2H AD 4H",
    "TS 9S 8H | KH QH 7H | KD TD 3D | QS 7C 5H 2D",
    "TC 9C 8C | 6S 5C 4D | KS 4S 3S | JH JD AH 9D",
]


HANDS = [sorted(groups.replace("|", "").split()) for groups in GROUPS]


LISTS = [[group.split() for group in groups.split("|")] for groups in GROUPS]


def keyed(keys, values):
    return dict(zip(keys, values, strict=True))


def assert_as_written(found):
    own = {
        name: sorted(hand.split())
        for name, hand in zip(found["player"], found["hand"], strict=True)
    }
    assert own == keyed(NAMES, HANDS)
    assert found["points"][found["player"].index("Rina")] == 360
    assert None not in found["loss"]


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
    assert "the names in columns 5-8 for north, east, south and west" in found["notes"]


def test_a_column_a_deal_is_refused(read):
    header = ["Player", "Deal 1", "Deal 2", "Deal 3", "Deal 4"]
    with pytest.raises(hazari.HazariError, match="columns 2-5 seem to be a deal each"):
        read(delimited([header, *([name, *GROUPS] for name in NAMES)]))


@pytest.mark.parametrize(
    ("between", "players"),
    [
        (["", "won", "lost", "absent", "late"], NAMES),
        (["R2", "n/a", "-", "?", "x"], NAMES),
        (["Table 2", "Ali", "Bina", "Chand", "Dipu"], ["Ali", "Bina", "Chand", "Dipu"]),
        (["", "Ali", "", "Chand", "Dipu"], [None] * 4),
    ],
)
def test_only_names_start_another_table(read, between, players):
    found = read(delimited([["Deal", *NAMES], [1, *GROUPS], between, [2, *GROUPS]]))
    assert (found["player"][-4:], found["points"][-4]) == (players, 360)
