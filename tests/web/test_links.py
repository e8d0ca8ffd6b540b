"""A link gives its sender's answer or says why it may not, and leaves your settings alone."""

from urllib.parse import quote

import hazari
from support import HAND

ADDRESS = "#solve?hand=AS-AH-AD-KS-QS-9D-9C-7H-6H-5C-4D-3S-2C"
SETTINGS = "&seat=2&objective=points&fourth=free"
RELEASED = ADDRESS + SETTINGS  # The hand now comes last.
SOLVED_FOR = "Most points · Seat 2 · Free fourth"
# For each address: what the answer is for, its cards and any message.
_OPENING = """async (addresses) => {
  const seen = [];
  for (const address of addresses) {
    location.hash = address;
    await new Promise((done) => addEventListener("hashchange", done, { once: true }));
    const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
    const cards = [...document.querySelectorAll(".board .card")].map((each) => each.dataset.card);
    seen.push([texts(".heading p")[0], cards, texts(".notice").join()]);
  }
  return seen;
}"""


def opened(visit, addresses):
    player = visit(RELEASED).tap("free-false").ready()  # so that both fourths are loaded
    return dict(zip(addresses, player.page.evaluate(_OPENING, addresses), strict=True))


def test_a_link_cut_anywhere_gets_a_message(visit):
    sender = visit(RELEASED).tap("plan-0")
    link = sender.page.url.removeprefix(sender.home)
    cuts = [link[:end] for end in range(len("#solve?"), len(link))]
    for cut, (_, cards, message) in opened(visit, cuts).items():
        assert (cards, "does not hold a good hand" in message) == ([], True), cut


def test_a_released_link_cut_short_names_the_part_or_shows_its_settings(visit):
    whole = {
        ADDRESS: "Most tricks · Any seat · Weakest fourth",
        f"{ADDRESS}&seat=2": "Most tricks · Seat 2 · Weakest fourth",
        f"{ADDRESS}&seat=2&objective=points": "Most points · Seat 2 · Weakest fourth",
    }
    cuts = [ADDRESS + SETTINGS[:end] for end in range(len(SETTINGS))]
    for cut, (solved_for, _, message) in opened(visit, cuts).items():
        if cut in whole:
            assert (solved_for, message) == (whole[cut], "")
        else:
            assert f"“{cut.rpartition('&')[2] or '&'}” was not understood" in message


def test_a_link_that_an_app_escaped_gives_the_senders_answer(visit):
    best = hazari.solve(HAND, samples=0, seat=2, objective="points", free_fourth=True).best
    answer = [SOLVED_FOR, [card for group in best.groups for card in group.cards], ""]
    ands = ["&", "&amp;", "&amp;amp;", "&#38;", "&amp%3B", "%26", "%2526", "%26amp%3B"]
    links = [RELEASED.replace("&", each) for each in ands]
    links += ["#solve?" + quote(RELEASED[7:]), RELEASED.replace("-", "+")]
    assert opened(visit, links) == dict.fromkeys(links, answer)


def test_any_other_part_is_named_and_a_bad_hand_is_told_apart(visit):
    other_cards = ADDRESS[12:].replace("2C", "2D")
    named = {
        f"{ADDRESS}&seat=9": "seat=9",
        f"{ADDRESS}&seat=1&seat=2": "seat=2",
        f"{ADDRESS}?utm=<b>": "utm=<b>",
        f"{ADDRESS}&try={other_cards}": f"try={other_cards[:20]}…",
        "#solve?pick=AS-KS&x": "x",
    }
    bad = [ADDRESS.replace("2C", "AS"), f"{ADDRESS}-2D", "#solve?pick=<b>", "#solve?hand=%", "#sol"]
    seen = opened(visit, [*named, *bad])
    for address, part in named.items():
        assert f"“{part}” was not understood" in seen[address][2]
    for address in bad:
        assert "does not hold a good hand" in seen[address][2]
    assert visit("#sol").tap("pack-AS").texts(".notice") == []


def test_a_link_keeps_its_settings_and_you_keep_yours(visit):
    player = visit().tap("seat-4")
    own = player.kept()["settings"]
    player.go(RELEASED).page.get_by_text(SOLVED_FOR).wait_for()
    player.tap("change", "pack-2C").reload().tap("pack-2D").ready()
    assert player.text(".heading p") == SOLVED_FOR
    player.tap("objective-tricks", "change", "seat-1", "answer").ready()
    assert player.text(".heading p") == "Most tricks · Seat 1 · Free fourth"
    assert player.kept()["settings"] == own
    assert player.tap("new", "random").text(".heading p") == "Most tricks · Seat 4 · Weakest fourth"


def test_the_end_of_a_sentence_is_no_part_of_a_link(visit):
    sent = visit(RELEASED).tap("plan-0").page.url.partition("#")
    for link in (ADDRESS, RELEASED, "".join(sent[1:])):
        ends = ["", ".", ")", ").", "]", "।", ",", "%E0%A5%A4", "!", "?", "”"]
        whole, *others = opened(visit, [link + end for end in ends]).values()
        assert (len(whole[1]), whole[2]) == (13, "")
        assert others == [whole] * len(others)


def test_a_links_settings_do_not_become_yours_by_passing_through_them(visit):
    player = visit(f"{ADDRESS}&fourth=free").tap("free-false").ready().tap("free-true").ready()
    assert not player.tap("play", "start").kept()["match"]["freeFourth"]


def test_your_own_hand_stays_yours_after_back(visit):
    player = visit().tap("random").ready().tap("change", "seat-2", "answer").ready()
    for _ in range(2):
        player.page.go_back()
    player.page.get_by_text("Most tricks · Any seat").wait_for()
    assert player.reload().tap("objective-points").kept()["settings"]["objective"] == "points"
