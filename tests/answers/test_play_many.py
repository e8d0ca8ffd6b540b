"""`play_many` equals the referee of single deals."""

import numpy as np
import pytest

import hazari
from hazari._answers.legality import in_playing_order
from hazari._game.cards import GROUP_SLICES
from hazari._game.rules import Rules
from hazari._kernels.convert import MASK_OF_ID
from hazari._kernels.play.referee import play_deals
from support import ILLEGAL, WORKED_DEAL, arranged_deals, ids

HOUSE_RULES = [
    {},
    {"spare_breaks_ties": True, "a23": "top"},
    {"fixed_order": True, "free_fourth": True},
]
WORKED = np.array([[*map(ids, WORKED_DEAL)]])


def test_the_worked_deal():
    outcomes = hazari.play_many(WORKED.tolist())
    assert (outcomes.tricks.tolist(), outcomes.points.tolist()) == (
        [[1, 2, 1, 0]],
        [[100, 180, 80, 0]],
    )
    assert (len(outcomes), len(hazari.play_many([]))) == (1, 0)


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_it_equals_play_and_the_arenas_referee(rules):
    deals = arranged_deals(25_000, "greedy", **rules)
    deals[::2, :, :9] = np.roll(deals[::2, :, :9], 3, axis=-1)  # Groups may come in any order.
    outcomes = hazari.play_many(deals, **rules)
    masks = np.stack([MASK_OF_ID[deals[..., group]].sum(-1) for group in GROUP_SLICES], -1)
    splits = in_playing_order(Rules(**rules), masks.reshape(-1, 4)).shaped(-1, 4)
    assert np.array_equal((outcomes.tricks, outcomes.points), play_deals(Rules(**rules), splits))
    for row in range(100):
        hands = ([hand[group] for group in GROUP_SLICES] for hand in deals[row].tolist())
        seats = hazari.play(*hands, **rules).seats
        assert [seat.tricks for seat in seats] == outcomes.tricks[row].tolist()
        assert [seat.points for seat in seats] == outcomes.points[row].tolist()


@pytest.mark.parametrize(
    ("card", "cause"),
    [(-1, "'-1' is not"), (256 + 16, "'272' is not"), (ids("JS")[0], "duplicate card JS")],
)
def test_a_bad_card_is_named_with_its_row(card, cause):
    deals = np.tile(WORKED, (20_000, 1, 1))
    deals[17_000, 0, 0] = card
    with pytest.raises(hazari.HazariError, match=f"row 17000: {cause}"):
        hazari.play_many(deals)


def test_an_illegal_arrangement_and_a_wrong_shape_are_named():
    deal = hazari.deal(1, holding=ids(ILLEGAL))
    deal[0] = [ids(ILLEGAL), *hazari.arrange_many(deal[0, 1:], "greedy")]
    with pytest.raises(hazari.HazariError, match="row 0: seat 4: the four-card group must be"):
        hazari.play_many(deal[:, ::-1])
    assert hazari.play_many(deal, free_fourth=True).points.sum() == 360
    for wrong in (deal[0], deal / 1, [[[1], [2, 3]]], "AS KS"):
        with pytest.raises(hazari.HazariError, match=r"shape \(n, 4, 13\)"):
            hazari.play_many(wrong)
