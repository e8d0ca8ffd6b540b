"""Backups, and the history that was played by other house rules."""

import json
import shlex
from datetime import UTC, datetime

import pytest

from visitor import KEY, SAMPLE, SAMPLE_2

BACKUP = SAMPLE.parents[1] / "page-backup-v1" / "backup.json"
OTHER_KEY = "hazari a23-top-fixed-order"
PLAY_A_DEAL = ["hint", "hint", "declare", *["next"] * 6]


def backup_of(player):
    with player.tap("settings").page.expect_download() as download:
        player.tap("backup")
    assert download.value.suggested_filename.startswith("hazari-backup-20")
    return download.value.path().read_bytes()


def imported(player, content, outcome="imported"):
    file = {"name": "backup.json", "mimeType": "application/json", "buffer": content}
    player.tap("settings").at("import").set_input_files(file)
    message = player.notice(outcome)
    player.tap(f"dismiss-{outcome}")
    return message


def after_other_rules(visit, address):
    stored = json.dumps(SAMPLE.read_text())
    script = f"if (!localStorage.length) localStorage.setItem('{OTHER_KEY}', {stored});"
    return visit(address, script=script)


def test_a_backup_moves_everything_and_a_second_import_adds_nothing(visit):
    old, new = visit(kept=SAMPLE_2.read_text()), visit()
    backup = backup_of(old)
    assert "Added 11 hands" in imported(new, backup)
    assert "no hand that was not here" in imported(new, backup)
    assert new.reload().kept() == old.kept()


def test_a_backup_of_version_1_opens_whole(visit):
    player, stored = visit(), json.loads(BACKUP.read_text())["kept"]
    assert "Added 22 hands" in imported(player, BACKUP.read_bytes())
    assert {key: json.loads(text) for key, text in player.stored().items()} == {
        f"hazari {rules}": kept for rules, kept in stored.items()
    }


def test_an_import_keeps_what_is_here_and_orders_the_history_by_time(visit):
    theirs = json.loads(SAMPLE.read_text())
    between = theirs["history"][0] | {"time": theirs["history"][4]["time"] + 1}
    here = theirs | {"history": [theirs["history"][1], between], "match": None, "practice": None}
    player = visit("#play", kept=here, seed=7).tap("level-novice", "start", "hand-AS")
    before = player.kept()
    assert "Added 10 hands" in imported(player, backup_of(visit(kept=theirs)))
    after = player.kept()
    assert after["history"] == [*theirs["history"][:5], between, *theirs["history"][5:]]
    assert (after["match"], after["settings"]) == (before["match"], before["settings"])


def test_a_match_follows_the_device_that_is_ahead_and_two_that_parted_stay_apart(visit):
    one, other = visit("#play", seed=7).tap("start", *PLAY_A_DEAL), visit()
    imported(other, backup_of(one))
    imported(one, backup_of(other.tap("play", *PLAY_A_DEAL)))
    assert one.tap("play").text(".match") == other.tap("play").text(".match")
    assert one.text("h1") == "Deal 3"

    scores = [one.tap(*PLAY_A_DEAL).text(".match"), other.tap(*PLAY_A_DEAL * 2).text(".match")]
    assert "Added 2 hands" in imported(one, backup_of(other))
    assert "Added 1 hand " in imported(other, backup_of(one))
    assert [each.tap("play").text(".match") for each in (one, other)] == scores


def test_a_damaged_or_newer_file_changes_nothing(visit):
    def changed(change):
        backup = json.loads(BACKUP.read_text())
        change(backup, backup["kept"]["a23-second"])
        return json.dumps(backup).encode()

    player = visit("#play").tap("start", "hint", "hint", "declare")
    before = player.stored()
    for content in (
        b"",
        b"null",
        b"\xff\xd8\0\1",
        BACKUP.read_bytes()[:-9],
        SAMPLE.with_name("deals.csv").read_bytes(),
        changed(lambda backup, _: backup.update(kept=None)),
        changed(lambda backup, _: backup.update(version="1")),
        changed(lambda _, kept: kept["history"][3].update(groups="<b>")),
    ):
        assert "damaged, or is not a backup" in imported(player, content, "badBackup")
    for content in (
        changed(lambda backup, _: backup.update(version=2)),
        changed(lambda _, kept: kept.update(version=3)),
        changed(lambda backup, kept: backup["kept"].update({"a23-second-jokers": kept})),
    ):
        assert "from a newer version" in imported(player, content, "newerBackup")
    assert player.stored() == before


@pytest.mark.parametrize("is_full", [True, False])
def test_a_backup_that_cannot_be_kept_is_not_half_kept(visit, is_full):
    full = f"""const store = Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, text) {{
      if (key === "{KEY}") throw new DOMException("", "QuotaExceededError");
      store.call(this, key, text);
    }};"""
    player = visit(script=full) if is_full else visit(kept='{"version": 99}')
    before = player.stored()
    assert "Nothing was changed" in imported(player, BACKUP.read_bytes(), "cannotImport")
    assert player.stored() == before


def test_a_change_of_house_rules_hides_no_history(visit):
    player, usual = (
        after_other_rules(visit, "#practise"),
        visit("#practise", kept=SAMPLE.read_text()),
    )
    assert "Your history is still" in player.notice("otherRules")
    assert player.texts(".panel") == usual.texts(".panel")
    assert player.page.get_attribute("html", "data-theme") == "dark"
    assert player.reload().texts(".notice") == []
    assert player.tap("retry", "hint", "hint", "declare").stored()[OTHER_KEY] == SAMPLE.read_text()

    with player.tap("settings").page.expect_download() as download:
        player.tap("save-false-a23-top-fixed-order")
    assert "By other house rules: A-2-3 is the highest run. The same player" in player.text()
    assert download.value.path().read_bytes() == SAMPLE.with_name("deals.csv").read_bytes()
    assert shlex.split(player.text("code"))[2] == download.value.suggested_filename
    assert player.text("code").endswith("--a23 top --fixed-order")
    assert list(json.loads(backup_of(player))["kept"]) == ["a23-second", "a23-top-fixed-order"]
    assert list(player.tap("erase").stored()) == [KEY]


def test_a_backups_match_replaces_one_that_is_over_untouched_or_behind(visit):
    sender = visit("#play", seed=7).tap("start", "hand-AS", "hand-KS")
    backup, over = backup_of(sender), json.loads(SAMPLE.read_text())
    over["match"] |= {"stage": "over", "number": 8}
    for player in (
        visit(kept=over),
        visit("#play", seed=8).tap("start"),
        visit("#play", seed=7).tap("start", "hand-AS"),
    ):
        assert "Its match is now the one in Play" in imported(player, backup)
        assert player.kept()["match"] == sender.kept()["match"]


def test_it_says_why_a_backups_match_was_not_taken(visit):
    backup = backup_of(visit("#play", seed=7).tap("start", "hand-AS"))
    for seed, reason in ((7, "here already"), (8, "another is in play")):
        player = visit("#play", seed=seed).tap("start", "hint")
        before = player.kept()["match"]
        assert reason in imported(player, backup)
        assert player.kept()["match"] == before
    assert "holds no match" in imported(player, backup_of(visit()))


def test_a_backup_holds_what_a_newer_version_kept(visit):
    newer = json.loads(SAMPLE_2.read_text()) | {"version": 99, "jokers": 2}
    assert json.loads(backup_of(visit(kept=newer)))["kept"] == {"a23-second": newer}


def test_a_backup_is_named_for_the_players_own_day(visit):
    player = visit("#settings", timezone_id="Asia/Dhaka")
    player.page.clock.set_fixed_time(datetime(2026, 12, 31, 20, tzinfo=UTC))
    with player.page.expect_download() as download:
        player.tap("backup")
    assert download.value.suggested_filename == "hazari-backup-2027-01-01.json"
