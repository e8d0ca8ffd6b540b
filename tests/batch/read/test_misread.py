"""Files that are easy to misread, each with its right result, and others of the same kinds."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import hazari
from in_process import command
from saving import delimited, parquet, workbook, zipped
from support import ARRANGED, HAND, WORKED_DEAL, run

FILES = Path(__file__).with_name("misread")
NAMES = ["Rina", "Omar", "Mita", "Babu"]
SCORE = ("id", "player", "seat", "group1", "group4", "points", "loss", "error")


@pytest.fixture
def given(read):
    return lambda name, **options: read((FILES / name).read_bytes(), name, **options)


def summary_of(name, *options, tmp_path):
    done = command("batch", FILES / name, "-o", tmp_path / "out.csv", "--json", *options)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "name",
    [
        "groups-by-commas.csv",
        "groups-by-lines.csv",
        "nested-arrangement.json",
        "nested-groups.json",
        "hands-keyed-by-name.json",
        "hidden-sheet.xlsx",
        "merged-deal.xlsx",
        "player-id.csv",
        "row-id.csv",
        "nested-capitals.json",
    ],
)
def test_it_reads_as_the_clean_file(given, name):
    found, clean = given(name), given("clean.csv")
    assert (clean["player"], clean["points"]) == (NAMES, [360, 0, 0, 0])
    assert [found[column] for column in SCORE] == [clean[column] for column in SCORE]


@pytest.mark.parametrize(
    ("name", "hand", "note"),
    [
        ("code-contradicts-value.json", "KH KD KC QS 7H 6D 6C 5S 5H 5C 4D 3H 3C", ""),
        ("rank-14.json", "AS KH QS QC JC TS TC 8C 7H 6H 4C 3H 2C", "read 14 as the ace"),
        ("ace-as-one.txt", "AS KD QD 9C 8D 8C 7C 6H 6C 5C 4H 3C 2C", "read 1 as the ace"),
        ("joined-words.txt", "AC KS QD TD 9S 9C 8D 6S 5H 4D 3S 3D 3C", ""),
        ("unicode-cards.txt", "AS KS QS TC 9H 8S 7H 7C 5H 4D 4C 3C 2C", ""),
        ("void-word.txt", "AD AC QD JD 8S 7S 5S 5D 5C 4D 4C 3D 3C", ""),
    ],
)
def test_its_last_hand(given, name, hand, note):
    found = given(name)
    assert (found["hand"][-1], any(found["error"])) == (hand, False)
    assert note in found["notes"] if note else not found["notes"]


def test_nested_groups_must_hold_their_hand(given):
    assert (
        given("nested-other-cards.json")["error"]
        == ["the groups do not hold the same cards as the hand"] * 4
    )


def test_places_may_count_from_0(given):
    found = given("nested-seats-from-zero.json")
    assert (found["player"], found["seat"]) == (["Omar", "Babu", "Rina", "Mita"], [1, 2, 3, 4])
    found = given("dealer-from-zero.json")
    assert ("".join(map(str, found["seat"])), found["player"]) == ("341223414123", [*"ABCD"] * 3)
    assert "counted the leader or dealer from 0" in found["notes"]


def test_a_0_that_comes_too_late_stops_the_run(read):
    rows = [[deal % 3 + 1, *WORKED_DEAL] for deal in range(150)] + [[0, *WORKED_DEAL]]
    with pytest.raises(hazari.HazariError, match="line 152 is 0, so places could count from 0 or"):
        read(delimited([["dealer", *NAMES], *rows]))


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


def test_a_deal_with_a_blank_name_is_missed_by_its_match(tmp_path):
    summary = summary_of("blank-name.csv", "--target", 300, tmp_path=tmp_path)
    assert (summary["matches"][0]["missed_deals"], summary["matches"][0]["line"]) == (1, 2)
    assert "counted 1 deal with a blank name as missed" in summary["notes"]


def test_a_hidden_sheet_is_named(given):
    assert "sheet 'backup': passed over, as it is hidden" in given("hidden-sheet.xlsx")["notes"]


def test_a_formula_without_a_value_spoils_its_row_only_where_it_is_read(given, read):
    found = given("unsaved-formula.xlsx")
    assert (found["line"], "no saved value" in found["error"][1]) == ([2, 3, 4], True)
    rows = [["id", "hand", "score"], [1, HAND, "=1+1"], ["=A2+1", HAND], [None, None, "=SUM(C2)"]]
    assert [*map(bool, read(workbook(rows))["error"])] == [False, True]


@pytest.mark.parametrize("members", [900, pytest.param(40_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("indent", [None, 1])
def test_the_array_of_hands_may_come_late(read, members, indent):
    others = [{"name": f"Member {n}", "city": "Sylhet" * 10} for n in range(members)]
    rows = [{"id": n, "hand": HAND} for n in range(6)]
    assert read(json.dumps({"members": others, "results": rows}, indent=indent))["id"] == [
        *"012345"
    ]


@pytest.mark.parametrize("count", [1, 4, 3000])
def test_a_table_as_pandas_writes_it(given, read, count):
    assert given("pandas-default.json")["id"] == [*"abc"]
    frame = pd.DataFrame(
        {"id": [f"g{n}" for n in range(count)], "hand": [ARRANGED.split("|")] * count}
    )
    found = read(frame.to_json())
    assert (found["id"], None in found["loss"]) == ([*frame["id"]], False)


def test_the_engine_takes_an_arrangement_as_it_gives_one():
    done = run("engine", stdin=(FILES / "engine-own-result.jsonl").read_text())
    assert json.loads(done.stdout)["result"]["loss"] == 0


def test_messages_name_the_true_cause(given):
    assert given("wrong-token-blamed.txt")["error"][1].startswith("unknown card 'QT1'")
    assert "nothing was read" not in given("false-nothing-read.json")["notes"]


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        (HAND.replace("AS", "1S"), "unknown card '1S': an ace is A"),
        (HAND.replace("KS", "\U0001f0ac"), "unknown card '\U0001f0ac'"),  # the knight of spades
        ([{"code": "KS", "rank": "Q", "suit": "S"}, *HAND.split()[1:]], "different cards: 'KS≠QS'"),
        ([{"code": "AS", "suit": "hearts"}, *HAND.split()[1:]], "different cards: 'AS≠AH'"),
    ],
)
def test_one_typed_hand_is_not_guessed_at(hand, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.solve(hand)


@pytest.mark.parametrize(
    "lines",
    [
        [HAND.replace("A", "1")],  # It has no ten.
        [HAND.replace("A", "1").replace("9", "T"), HAND],
        [HAND.replace("A", "14").replace("2C", "1C")],
        ["12S 11S 10S 9S 8S 7S 6S 5S 4S 3S 2S 1S 1H"],  # Values may count from 0.
    ],
)
def test_a_numbered_value_with_two_meanings_is_a_bad_row(read, lines):
    assert "unknown card" in read("\n".join(lines))["error"][0]


def test_wide_spaces_make_no_groups_but_get_a_note(read):
    found = read(ARRANGED.replace("|", ""))
    assert (found["loss"], "took no wide space for the end" in found["notes"]) == ([None], True)


BY_SUITS = "AS KS QS, AH 7H 6H, AD 9D 4D, 9C 5C 3C 2C"


def test_four_suits_are_groups_only_in_a_file_of_groups(read):
    assert read(f'hand\n"{BY_SUITS}"')["loss"] == [None]
    grouped = ARRANGED.replace(" |", ",")
    found = read(delimited([["hand"], [grouped], [BY_SUITS], [grouped.replace(", 7H", " 7H,")]]))
    assert found["loss"][1] == hazari.review(BY_SUITS.replace(",", "|"), samples=0).loss
    assert found["error"][2] == "groups must have 3, 3, 3 and 4 cards, not 4, 2, 3, 4"


@pytest.mark.parametrize("form", ["{}", "id,hand\n{}", "parquet"])
def test_groups_are_found_however_late_they_start(read, form):
    hands = [HAND] * 300 + [ARRANGED.replace(" |", ";")]
    content = parquet({"hand": hands}) if form == "parquet" else "\n".join(hands)
    if form.startswith("id"):
        content = delimited([["id", "hand"], *enumerate(hands)])
    assert read(content)["loss"][-2:] == [None, read(ARRANGED)["loss"][0]]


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


def test_hands_keyed_by_id_are_matched_to_their_players(read):
    players = [{"id": f"u{name[::-1]}", "name": name} for name in NAMES]
    hands = dict(reversed([*zip((each["id"] for each in players), WORKED_DEAL, strict=True)]))
    found = read(json.dumps([{"id": 1, "players": players, "hands": hands}]))
    assert (found["player"], found["points"]) == (NAMES, [100, 180, 80, 0])


def test_nested_seats_that_clash_are_not_guessed(read):
    players = [{"seat": seat, "hand": hand} for seat, hand in zip("1224", WORKED_DEAL, strict=True)]
    found = read(json.dumps([{"id": 1, "players": players}]))
    assert (found["points"], "each of the four seats once" in found["notes"]) == ([None] * 4, True)


def test_a_deal_called_d2_is_no_card(read):
    found = read(delimited([["Deal", *NAMES], ["D2", *WORKED_DEAL], ["D3", *WORKED_DEAL]]))
    assert (found["id"][::4], sum(found["points"])) == (["D2", "D3"], 720)


def one_sheet(name="x"):
    book = openpyxl.Workbook()
    book.active.append(["id", "hand"])
    book.active.append([name, HAND])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def with_changed(content, old, new):
    archive = zipfile.ZipFile(io.BytesIO(content))
    (name,) = (name for name in archive.namelist() if old in archive.read(name))
    return zipped(name, archive.read(name).replace(old, new), content)


def test_a_drawings_rows_are_not_the_sheets(read):
    anchor = b"<controls><xdr:from><xdr:row>3</xdr:row><c r='B9' t='str'><v>AS</v></c></xdr:from>"
    anchor += b"<xdr:row r='2000000'/></controls>"
    assert read(with_changed(one_sheet(), b"</sheetData>", b"</sheetData>" + anchor))["line"] == [2]


def test_the_names_of_a_workbooks_parts_may_be_in_any_case(read):
    before = zipfile.ZipFile(io.BytesIO(one_sheet()))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in before.namelist():
            archive.writestr(name.title(), before.read(name))
    assert read(stream.getvalue())["hand"] == read(HAND)["hand"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("_xD83D__xDE00_!", "😀!"), ("_xD83D_", "_xD83D_"), ("_x005F_x0041_", "_x0041_")],
)
def test_a_workbooks_escapes_are_utf_16(read, written, meant):
    assert read(with_changed(one_sheet("QQQ"), b"QQQ", written.encode()))["id"] == [meant]


def test_json_may_start_after_any_number_of_blank_lines(read):
    found = read("\n" * 200_000 + json.dumps([{"id": 1, "hand": HAND}], indent=1))
    assert (found["line"], found["error"]) == ([200_002], [None])
