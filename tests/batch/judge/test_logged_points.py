"""The points that a log gives, beside the referee's."""

import pytest

import naive
from support import WORKED_DEAL, arranged_texts, ids


def log(count, **rules):
    rows = [["deal", "seat", "hand", "score"]]
    for deal, hands in enumerate(arranged_texts(count)):
        groups = [[ids(group) for group in hand.split("|")] for hand in hands]
        points = naive.referee(groups, **rules)[1]
        rows += ([deal, seat + 1, hands[seat], points[seat]] for seat in range(4))
    return rows


def test_a_sound_log_agrees(summary_of):
    summary = summary_of(log(50))
    assert (summary["points_checked"], summary["points_differ"]) == (50, 0)


def test_a_scoring_fault_is_counted_and_shown(summary_of):
    rows = log(50)
    refereed = [row[3] for row in rows[9:13]]
    for row in rows[9::8]:
        row[3] += 5
    summary = summary_of(rows)
    assert (summary["points_differ"], summary["points_would_agree"]) == (24, [])
    first, *later = summary["points_differences"]
    assert (first["line"], first["id"], first["refereed"]) == (10, "2", refereed)
    assert (first["logged"], len(later)) == ([refereed[0] + 5, *refereed[1:]], 2)


@pytest.mark.parametrize("rule", ["spare_breaks_ties", "fixed_order"])
def test_a_house_rule_that_explains_every_difference_is_named(summary_of, rule):
    flag, rows = "--" + rule.replace("_", "-"), log(1500, **{rule: True})
    summary = summary_of(rows)
    assert summary["points_differ"] > 0
    assert summary["points_would_agree"] == [f"with {flag}"]


def test_without_logged_points_there_is_no_verdict(summary_of):
    assert summary_of([[*"nesw"], WORKED_DEAL])["points_differ"] is None


def test_a_fault_in_every_deal_is_found_but_running_totals_are_no_fault(summary_of):
    header, *rows = log(20)
    short = [[*row[:3], max(row[3] - 10, 0)] for row in rows]
    assert summary_of([header, *short])["points_differ"] == 20
    for earlier, row in zip(rows, rows[4:], strict=False):
        row[3] += earlier[3]
    assert summary_of([header, *rows])["points_differ"] is None
    stakes = summary_of([header, *([*row[:3], 10] for row in rows)])
    assert (stakes["points_differ"], "did not check 'score'" in stakes["notes"][0]) == (None, True)


def with_points_below(count, label):
    """A row a deal, and under it a row of points."""
    rows = [["Deal", "Rina", "Omar", "Mita", "Babu"]]
    _, *hands = log(count)
    for first in range(0, len(hands), 4):
        deal, _, cards, points = zip(*hands[first : first + 4], strict=True)
        rows += [deal[0] + 1, *cards], [label, *points]
    return rows


@pytest.mark.parametrize("label", ["Points", ""])
def test_points_in_a_row_under_each_deal_are_checked(summary_of, label):
    rows = with_points_below(12, label)
    rows[4][1:3], rows[6:7] = rows[4][2:0:-1], []
    assert rows[4][1] != rows[4][2]
    summary = summary_of([*rows, ["Total", 1000, 1100, 1200, 1020]])
    assert (summary["bad"], summary["points_checked"], summary["points_differ"]) == (0, 11, 1)
    assert summary["points_differences"][0]["line"] == 4


def test_no_row_of_points_is_lost_between_the_pieces_of_a_file(summary_of, monkeypatch):
    monkeypatch.setattr("hazari._batch.source.text.PIECE_BYTES", 500)
    summary = summary_of(with_points_below(40, "Points"))
    assert (summary["points_checked"], summary["points_differ"]) == (40, 0)
