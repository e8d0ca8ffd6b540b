"""What is luck, and which deals count for a player."""

import numpy as np
import pytest

from support import INPUTS, WORKED_DEAL, arranged_texts

HEADER = ["deal", "seat", "player", "hand"]


def rows_of(deal, names, hands):
    return [[deal, seat, *each] for seat, each in enumerate(zip(names, hands, strict=True), 1)]


def by_name(summary, field):
    return {player["name"]: player[field] for player in summary["players"]}


def test_what_a_perfect_player_gains_from_careless_ones_is_not_luck(summary_of):
    (perfect,) = (each for each in summary_of("luck.csv")["players"] if each["best_share"] == 1)
    assert perfect["loss_a_hand"] == 0
    assert perfect["others_mistakes"] > 2 * abs(perfect["table_luck"])


@pytest.mark.parametrize("level", ["master", "greedy", "random"])
def test_table_luck_averages_zero_whoever_plays(summary_of, level):
    """Each 50 deals have their own players, whose totals give the margin."""
    rows = [
        row
        for deal, hands in enumerate(arranged_texts(4000, level))
        for row in rows_of(deal, [f"{name}{deal // 50}" for name in "WXYZ"], hands)
    ]
    summary = summary_of([HEADER, *rows])
    by_table = np.reshape([*by_name(summary, "table_luck").values()], (-1, 4)).sum(axis=1)
    assert abs(by_table.mean()) < 3 * by_table.std() / np.sqrt(len(by_table))
    assert (sum(by_name(summary, "others_mistakes").values()) > 400) == (level != "master")


def test_the_solver_does_not_play_for_someone_who_left(summary_of):
    summary = summary_of("void-and-replay.csv")
    points = by_name(summary, "points")
    assert (points["bot_05"], points["user_017"], summary["partly_arranged"]) == (255, 105, 1)


def test_the_solver_plays_a_file_without_arrangements(summary_of):
    hands = [hand.replace("|", "") for hand in WORKED_DEAL]
    summary = summary_of([HEADER, *rows_of(1, "WXYZ", hands)])
    assert sum(by_name(summary, "points").values()) == 360
    assert set(by_name(summary, "best_share").values()) == {None}


def test_a_deal_logged_twice_counts_once_but_a_replay_counts(summary_of):
    first = rows_of(1, "WXYZ", WORKED_DEAL)
    summary = summary_of([HEADER, *first, *rows_of(2, "ABCD", WORKED_DEAL), *first])
    assert by_name(summary, "points") == dict(zip("WXYZABCD", [100, 180, 80, 0] * 2, strict=True))
    again = summary_of([HEADER, *first, *rows_of(2, "WXYZ", WORKED_DEAL)])
    assert by_name(again, "points")["X"] == 360


def test_a_copy_of_a_sheet_is_pointed_out(summary_of):
    summary = summary_of("same-deals-two-sheets.xlsx")
    assert (summary["deals"], summary["repeated_deals"]) == (10, 5)


def test_our_own_result_still_shows_who_left(summary_of, tmp_path):
    first = by_name(summary_of("void-and-replay.csv"), "points")
    assert by_name(summary_of((tmp_path / "out.csv").rename(tmp_path / "ours")), "points") == first


def test_names_that_differ_only_in_what_cannot_be_seen_are_one_player(summary_of):
    assert summary_of(INPUTS / "invisible-marks.csv")["player_count"] == 4
