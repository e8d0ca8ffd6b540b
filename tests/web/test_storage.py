"""What the page keeps, and what it does when it cannot."""

import json

import pytest

from visitor import KEY, SAMPLE, SAMPLE_2

FULL = """
const store = Storage.prototype.setItem;
Storage.prototype.setItem = function (...given) {
  if (!window.hasRoom) throw new DOMException("", "QuotaExceededError");
  store.apply(this, given);
};
"""
BLOCKED = """
Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("", "SecurityError"); },
});
"""


def sample():
    return json.loads(SAMPLE.read_text())


def test_version_1_opens_whole(visit):
    player, stored = visit("#play", kept=SAMPLE.read_text()), sample()
    assert player.texts(".notice") == []
    assert player.groups() == stored["match"]["draft"]
    deals = [each["table"] for each in stored["history"] if each["table"]]
    totals = [sum(deal["points"][place] for deal in deals) for place in range(4)]
    assert player.texts(".scores strong") == [*map(str, totals)]
    assert player.page.get_attribute("html", "data-theme") == "dark"
    assert player.tap("practise", "carry-on").ready().groups() == stored["practice"]["draft"]
    with player.tap("settings").page.expect_download() as download:
        player.tap("save-false")
    assert download.value.path().read_bytes() == SAMPLE.with_name("deals.csv").read_bytes()
    assert player.tap("theme-light", "theme-dark").kept() == stored | {"version": 2, "shelved": []}


def test_version_2_opens_whole(visit):
    text = SAMPLE_2.read_text()
    player, stored = visit("#play", kept=text), json.loads(text)
    assert player.texts(".notice") == []
    assert player.text(".hint").startswith("The best split has this")
    assert player.tap("settings", "theme-light", "theme-dark").kept() == stored
    assert player.tap("practise", "retry").ready().groups() == stored["shelved"][0]["draft"]
    assert player.text(".hint")


def spoilt(change):
    stored = sample()
    change(stored)
    return json.dumps(stored)


@pytest.mark.parametrize(
    ("damage", "attempts_lost", "has_match"),
    [
        (lambda kept: kept["history"][0].update(groups="=1+1"), 1, True),
        (lambda kept: kept["history"].insert(0, None), 0, True),
        (lambda kept: kept["match"]["draft"][0].append("??"), 0, False),
        (lambda kept: kept["match"].update(others=[kept["match"]["hand"]] * 3), 0, False),
        (lambda kept: kept.update(settings=7), 0, True),
        (lambda kept: kept["match"].update(hints=4), 0, False),
        (lambda kept: kept.update(version=2, shelved=[{}]), 0, True),
    ],
)
def test_what_is_sound_survives_damage(visit, damage, attempts_lost, has_match):
    text = spoilt(damage)
    player = visit("#play", kept=text)
    assert "damaged" in player.notice("damaged")
    assert len(player.kept()["history"]) == len(sample()["history"]) - attempts_lost
    assert bool(player.kept()["match"]) == has_match
    assert [each for key, each in player.stored().items() if key != KEY] == [text]
    assert player.reload().texts(".notice") == []


def test_text_that_is_no_store_is_set_aside_until_the_history_is_erased(visit):
    player = visit("#play", kept=SAMPLE.read_text()[:500])
    assert player.notice("damaged")
    assert len(player.check_screen().tap("start").stored()) == 2
    with player.tap("settings").page.expect_download() as download:
        player.tap("save-damaged")
    assert download.value.path().read_text() == SAMPLE.read_text()[:500]
    assert list(player.tap("erase").stored()) == [KEY]
    assert player.kept()["match"] is None


@pytest.mark.parametrize(
    ("text", "script", "notice"), [('{"version": 3}', "", "newer"), ("{", FULL, "unsafe")]
)
def test_what_cannot_be_read_or_copied_is_left_alone(visit, text, script, notice):
    player = visit("#play", kept=text, script=script)
    player.page.evaluate("window.hasRoom = true")
    assert player.notice(notice)
    assert player.tap("start").text("h1") == "Deal 1"
    assert player.stored() == {KEY: text}


def test_a_match_that_the_engine_refuses_can_be_dropped(visit):
    def swap_hands(kept):
        kept["match"]["stage"] = "tricks"
        kept["history"][-1]["table"]["others"][0] = kept["history"][-1]["groups"]

    player = visit("#play", kept=spoilt(swap_hands))
    assert "duplicate card" in player.errors.pop()
    assert player.tap("drop").text("h1") == "Play a match"
    assert len(player.kept()["history"]) == len(sample()["history"])


def test_with_blocked_storage_the_game_goes_on(visit):
    player = visit("#play", script=BLOCKED)
    assert "does not let the page keep anything" in player.notice("blocked")
    assert player.tap("dismiss-blocked", "start", "hint", "hint", "declare").text("h1") == "Trick 1"
    assert player.texts(".notice") == []


def test_with_full_storage_nothing_is_dropped_and_all_is_kept_once_there_is_room(visit):
    player = visit("#play", kept=SAMPLE.read_text(), script=FULL).tap("hint", "hint")
    assert "no room" in player.notice("full")
    assert player.tap("dismiss-full", "declare").kept() == sample()
    other = player.other_tab("#settings")
    other.page.evaluate("window.hasRoom = true")
    other.tap("theme-light")
    player.page.locator("[data-theme=light]").wait_for()
    player.page.evaluate("window.hasRoom = true")
    assert len(player.tap("next").kept()["history"]) == len(sample()["history"]) + 1
    assert player.texts(".notice") == []


def test_a_second_tab_follows_the_first(visit):
    first = visit("#play").tap("start", "hint", "hint")
    second = first.other_tab("#play")
    first.tap("declare")
    assert "Another tab" in second.notice("otherTab")
    assert second.text("h1") == "Trick 1"
    assert len(second.tap("next").kept()["history"]) == 1


def test_a_tab_that_heard_nothing_cannot_write_over_the_other(visit):
    deaf = 'addEventListener("storage", (event) => event.stopImmediatePropagation());'
    first = visit("#play", script=deaf).tap("start", "hint", "hint")
    second = first.other_tab("#play")
    ahead = first.tap("declare", "next", "next").kept()
    assert second.tap("declare").notice("otherTab")
    assert (second.text("h1"), second.kept()) == ("Trick 2", ahead)


def test_the_browser_is_asked_once_to_keep_what_is_worth_keeping(visit):
    script = "window.asked = 0; navigator.storage.persist = async () => ++window.asked;"
    player = visit("#settings", script=script).tap("theme-dark")
    assert player.page.evaluate("asked") == 0
    assert player.tap("play", "start", "hint").page.evaluate("asked") == 1


# From when `isBroken` is set, every call of the module leaves its memory blank.
MISCOMPILED = """
const [Memory, instantiate, memories] = [WebAssembly.Memory, WebAssembly.instantiate, []];
WebAssembly.Memory = function (size) { return memories[memories.push(new Memory(size)) - 1]; };
WebAssembly.instantiate = async (...given) => {
  const made = await instantiate(...given);
  const spoilt = (call) => typeof call !== "function" ? call : (...numbers) => {
    if (!window.isBroken) return call(...numbers);
    for (const memory of memories) new Uint8Array(memory.buffer).fill(0);
  };
  const entries = Object.entries((made.instance ?? made).exports);
  const exports = Object.fromEntries(entries.map(([name, call]) => [name, spoilt(call)]));
  return { exports, instance: { exports } };
};
"""


def test_nothing_is_kept_of_an_answer_with_other_cards(visit):
    player = visit("#play", script=MISCOMPILED).tap("start", "hint", "hint")
    before = player.stored()
    player.page.evaluate("window.isBroken = true")
    assert "gave a wrong answer" in player.tap("declare").notice("wrongAnswer")
    assert player.stored() == before
