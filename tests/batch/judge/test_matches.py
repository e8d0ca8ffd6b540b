"""Where a match ends, and who is said to have won it. In the worked deal X takes 180 points."""

import json
import random

import openpyxl
import pytest

from in_process import command
from one_deal import GROUPS
from saving import delimited
from support import WORKED_DEAL

POINTS = [100, 180, 80, 0]


def sheet(count, slip_in=None, points=None, **columns):
    """A row a player. Each of `columns` has a value a deal."""
    columns = {"deal": range(1, count + 1)} | columns
    rows = [
        [*(values[deal] for values in columns.values()), seat + 1, "WXYZ"[seat], hand]
        + ([points[seat]] if points else [])
        for deal in range(count)
        for seat, hand in enumerate(WORKED_DEAL)
    ]
    if slip_in:
        rows[4 * slip_in - 4][len(columns) + 2] = WORKED_DEAL[0].replace("6C", "6X")
    return [[*columns, "seat", "player", "hand", *(["points"] if points else [])], *rows]


def outcomes(summary):
    return [(match["deals"], match["winner"]) for match in summary["matches"]]


def test_an_unfinished_match_does_not_run_on_into_the_next_week(summary_of):
    winners = [match["winner"] for match in summary_of("three-evenings.xlsx")["matches"]]
    assert [*filter(None, winners)] == ["Omar", "Omar", "Mita"]


@pytest.mark.parametrize(
    "columns",
    [
        {"date": ["2026-12-04"] * 2 + ["2026-12-11"] * 3},
        {"date": ["4/12/2026"] * 2 + ["5/12/2026"] * 3},
        {"time": [f"2026-12-0{day} 20:0{n}:00" for n, day in enumerate("44555")]},
        {"match": "aabbb"},
        {"Played on": ["2026-12-04"] * 2 + ["2026-12-11"] * 3},
    ],
)
def test_a_new_evening_or_id_starts_a_match(summary_of, columns):
    assert outcomes(summary_of(sheet(5, **columns), "--target", 500)) == [(2, None), (3, "X")]


def test_numbers_that_start_again_start_a_match(summary_of):
    rows = sheet(5, deal=[1, 2, 1, 2, 3])
    for row in rows[9:]:  # The same id, players and cards would be a deal logged twice.
        row[2] = {"W": "Y", "Y": "W"}.get(row[2], row[2])
    assert outcomes(summary_of(rows, "--target", 500)) == [(2, None), (3, "X")]


def test_midnight_ends_no_match_and_nor_does_a_date_within_an_id(summary_of):
    times = ["2026-12-04T23:50:00", "2026-12-04T23:58:00", "2026-12-05T00:06:00"]
    assert outcomes(summary_of(sheet(3, time=times), "--target", 500)) == [(3, "X")]
    adjourned = sheet(3, match="aaa", date=["2026-12-04", "2026-12-04", "2026-12-11"])
    assert outcomes(summary_of(adjourned, "--target", 500)) == [(3, "X")]


def test_shuffled_rows_give_the_same_matches(summary_of):
    header, *rows = sheet(7)
    random.Random(0).shuffle(rows)
    assert outcomes(summary_of([header, *rows], "--target", 500)) == [(3, "X"), (3, "X"), (1, None)]


def test_the_sheets_points_stand_in_for_a_mistyped_deal(summary_of):
    (match,) = summary_of(sheet(3, slip_in=2, points=POINTS), "--target", 500)["matches"]
    assert (match["winner"], match["points"], match["in_doubt"]) == ("X", [300, 540, 240, 0], False)


@pytest.mark.parametrize("points", [None, [100, 180, 80, 5]])
def test_no_winner_is_named_whom_the_missing_deal_could_change(summary_of, points):
    (match,) = summary_of(sheet(4, slip_in=2, points=points), "--target", 500)["matches"]
    assert (match["winner"], match["in_doubt"], match["missed_deals"]) == (None, True, 1)


def test_a_winner_too_far_ahead_for_the_missing_deal_is_named(summary_of):
    (match,) = summary_of(sheet(13, slip_in=2), "--target", 2100)["matches"]
    assert (match["winner"], match["in_doubt"], match["missed_deals"]) == ("X", False, 1)


@pytest.mark.parametrize("days", [("2026-12-04", "2026-12-11"), ("Fri 4 Dec", "Fri 11 Dec")])
def test_a_date_above_an_evening_or_on_its_sheet_starts_a_match(summary_of, tmp_path, days):
    rows = [[*"WXYZ"], [days[0]], *[WORKED_DEAL] * 2, [days[1]], *[WORKED_DEAL] * 3]
    rows = [row if len(row) == 1 else [n or "Deal", *row] for n, row in enumerate(rows)]
    assert outcomes(summary_of(rows, "--target", 500)) == [(2, None), (3, "X")]
    book = openpyxl.Workbook(write_only=True)
    for day, deals in zip(days, (rows[2:4], rows[5:]), strict=True):
        sheet = book.create_sheet(day)
        for row in (rows[0], *deals):
            sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    assert outcomes(summary_of(tmp_path / "in.xlsx", "--target", 500)) == [(2, None), (3, "X")]


def test_games_of_one_round_do_not_add_up_to_a_match(summary_of):
    rows = sheet(4, deal=[1] * 4, game_id=["g1", "g2", "g3", "g4"])
    rows[0][0] = "round"
    assert outcomes(summary_of(rows, "--target", 500)) == [(1, None)] * 4


def test_a_closing_remark_is_no_missed_deal_but_an_earlier_one_may_be(summary_of):
    header, *deals = [["Deal", *"WXYZ"], *([n, *WORKED_DEAL] for n in (1, 2, 3))]
    remark = ["Next meeting on Friday", "", "", "", ""]
    closing = summary_of([header, *deals, remark], "--target", 500)
    assert (closing["bad"], outcomes(closing)) == (0, [(3, "X")])
    assert "passed over 1 remark" in closing["notes"][0]
    between = summary_of([header, *deals[:2], remark, deals[2]], "--target", 500)
    assert (between["bad"], between["matches"][0]["in_doubt"]) == (4, True)


def test_a_result_that_is_read_back_has_its_evenings_or_says_that_it_lacks_them(
    summary_of, tmp_path
):
    rows = sheet(5, date=["2026-12-04"] * 2 + ["2026-12-11"] * 3)
    summary_of(rows, "--keep", "date")
    kept = summary_of((tmp_path / "out.csv").rename(tmp_path / "kept.csv"), "--target", 500)
    assert (outcomes(kept), kept["notes"]) == ([(2, None), (3, "X")], [])
    summary_of(rows)
    bare = summary_of((tmp_path / "out.csv").rename(tmp_path / "bare.csv"))
    assert "no dates or match ids" in bare["notes"][0]


@pytest.mark.parametrize("row", range(5, 9))
def test_a_row_that_is_pasted_twice_changes_no_match(summary_of, row):
    rows = sheet(4)
    rows.insert(row, rows[row])
    assert outcomes(summary_of(rows, "--target", 500)) == [(3, "X"), (1, None)]


def test_a_deal_with_two_rows_for_one_player_is_missed(summary_of):
    rows = sheet(4)
    rows.insert(6, [*rows[5][:-1], "6C 5D 4C | KD KS 3S | QC 8C 2C | TS TH 9H 5H"])
    (match,) = summary_of(rows, "--target", 500)["matches"]
    assert (match["in_doubt"], match["missed_deals"]) == (True, 1)


@pytest.mark.parametrize("columns", [{}, {"match": "aaa"}])
@pytest.mark.parametrize("row", range(5, 9))
def test_a_mistyped_name_starts_no_match(summary_of, row, columns):
    rows = sheet(3, **columns)
    rows[row][-2] += "a"
    summary = summary_of(rows, "--target", 500)
    (match,) = summary["matches"]
    assert (match["winner"], match["players"]) == ("X", [*"WXYZ"])
    assert match["points"] == [3 * points for points in POINTS]
    assert "from line 6, for a slip or a stand-in" in summary["notes"][0]


def test_a_newcomer_who_stays_starts_a_match(summary_of):
    rows = sheet(5)
    for row in rows[5:13:4]:
        row[-2] = "V"
    assert outcomes(summary_of(rows, "--target", 500)) == [(1, None), (2, None), (2, None)]


def test_bots_that_take_over_play_on_in_a_match_with_an_id(summary_of):
    rows = sheet(4, match="aaaa")
    for row in rows[5::4]:
        row[-2] = "Bot 1"
    for row in rows[11::4]:
        row[-2] = "Bot 2"
    (match,) = summary_of(rows, "--target", 700)["matches"]
    assert (match["players"], match["points"]) == ([*"WXYZ"], [4 * points for points in POINTS])


@pytest.mark.parametrize(
    "columns", [{"deal": [1, 2, 1, 2]}, {"date": ["2026-12-04"] * 2 + ["2026-12-11"] * 2}]
)
def test_a_newcomer_on_another_evening_is_no_stand_in(summary_of, columns):
    rows = sheet(4, match="1111", **columns)
    for row in rows[9::4]:
        row[-2] = "V"
    matches = summary_of(rows)["matches"]
    assert [{*match["players"]} for match in matches] == [{*"WXYZ"}, {*"VXYZ"}]


@pytest.mark.parametrize("blank", ["", 0])
def test_a_deal_without_points_that_is_dealt_again_counts_for_nobody(summary_of, blank):
    header, *rows = sheet(3, points=POINTS)
    void = [[*row[:3], hand, blank] for row, hand in zip(rows[4:8], GROUPS, strict=True)]
    summary = summary_of([header, *rows[:4], *void, *rows[4:]], "--target", 500)
    assert outcomes(summary) == [(3, "X")]
    assert [player["points"] for player in summary["players"]] == [3 * each for each in POINTS]
    for row in void:
        row[0] = 4
    assert outcomes(summary_of([header, *rows, *void], "--target", 500)) == [(3, "X"), (1, None)]


@pytest.mark.parametrize(
    "days",
    [("04/12/2026", "05/12/2026"), ("12/4/26", "12/5/26"), ("31 Dec 2026", "1 Jan 2027")],
)
def test_an_export_may_start_with_its_newest_deal_after_midnight(summary_of, days):
    times = [f"{days[0]} 23:50", f"{days[0]} 23:58", f"{days[1]} 00:06", f"{days[1]} 00:14"]
    header, *rows = sheet(4, time=times)
    assert outcomes(summary_of([header, *rows[::-1]], "--target", 500)) == [(3, "X"), (1, None)]


@pytest.mark.parametrize(
    "columns", [{}, {"match": "aaab"}, {"time": [f"2026-12-04 20:0{n}" for n in range(4)]}]
)
def test_the_pages_of_a_log_may_come_in_any_order(tmp_path, columns):
    header, *rows = sheet(4, **columns)
    pages = [tmp_path / "newer.csv", tmp_path / "older.csv"]
    for page, own in zip(pages, (rows[8:], rows[:8]), strict=True):
        page.write_text(delimited([header, *own]))
    done = command("batch", *pages, "-o", tmp_path / "out.csv", "--json", "--target", 500)
    assert outcomes(json.loads(done.stdout)) == [(3, "X"), (1, None)]
