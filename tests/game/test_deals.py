"""A deal's text means the same to the library, the command and a batch."""

import json

import pytest

import hazari
from support import run

BRIDGE = ["KT3.T95.K5.Q8642", "A642.AK8.QT98.T3", "J5.JQ762.2.AKJ95", "Q987.43.AJ7643.7"]
TEXTS = [
    " / ".join(BRIDGE),
    " / ".join(BRIDGE).replace(".", ". "),
    "N:" + " ".join(BRIDGE),
    "w: " + " ".join([BRIDGE[3], *BRIDGE[:3]]),
    "; ".join(BRIDGE),
    " ".join(BRIDGE),
]


@pytest.mark.parametrize("text", TEXTS)
def test_one_text_is_the_same_deal_to_play_and_to_batch(text, tmp_path):
    expected = hazari.play(BRIDGE, samples=0)
    assert hazari.play(text, samples=0) == hazari.play([text], samples=0) == expected
    assert hazari.play(*text.split(), samples=0) == expected
    (tmp_path / "deal.txt").write_text(text)
    points = hazari.batch(tmp_path / "deal.txt")["points"].to_pylist()
    assert points == [seat.points for seat in expected.seats]


def test_the_command_reads_it_too():
    found = json.loads(run("play", TEXTS[3], "--samples", 0, "--json").stdout)
    expected = hazari.play(BRIDGE, samples=0).seats
    assert [seat["points"] for seat in found["seats"]] == [seat.points for seat in expected]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(BRIDGE[0], "4 hands, not 1"), ("AS / KS / QS", "not 3"), ("AS/KS/QS/JS", "seat 1: a hand")],
)
def test_a_wrong_deal_names_its_cause(text, cause):
    with pytest.raises(hazari.HazariError, match=cause):
        hazari.play(text)
