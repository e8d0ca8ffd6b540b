"""Refereeing whole arrays of deals: play_many."""

from typing import NoReturn

import numpy as np

from hazari._answers.arrays import as_array, refuse
from hazari._answers.legality import illegal_rows, in_playing_order
from hazari._embed.playing import play_rows
from hazari._embed.records import DESK
from hazari._embed.rows import ALL_GOOD
from hazari._embed.tables import game_without_odds
from hazari._errors import HazariError
from hazari._game.cards import GROUP_SLICES, mask_of
from hazari._game.options import Options
from hazari._game.rules import Rules
from hazari._kernels.data import Array, scratch_record
from hazari._results import Outcomes
from hazari._runtime.threads import ordered_map, spans

_DEALS_PER_CHUNK = 16_384


def play_arranged(deals: object, options: Options) -> Outcomes:
    cards, game = _deal_rows(deals), game_without_odds(options.rules)
    outcomes = Outcomes(*np.empty((2, len(cards), 4), np.int32))

    def play_chunk(span: range) -> None:
        part = slice(span.start, span.stop)
        takings = outcomes.tricks[part], outcomes.points[part]
        bad = play_rows(game, scratch_record(DESK), _as_bytes(cards[part]), *takings)
        if bad != ALL_GOOD:
            _refuse_deal(cards[span[bad]], span[bad], options.rules)

    for _ in ordered_map(play_chunk, spans(len(cards), _DEALS_PER_CHUNK), options.workers):
        pass
    return outcomes


def _deal_rows(deals: object) -> Array:
    array = as_array(deals)
    if array.shape in ((0,), (0, 4, 13)):
        return np.empty((0, 4, 13), np.int8)
    if array.dtype.kind not in "iu" or array.shape[1:] != (4, 13):
        wanted = "expected integer card ids in an array of shape (n, 4, 13)"
        raise HazariError(f"{wanted}, not {array.dtype} of shape {array.shape}")
    return array


def _as_bytes(cards: Array) -> Array:
    """A number that is no card stays so. One kind of array needs only one compilation."""
    if cards.itemsize > 1:
        cards = np.where((cards >= 0) & (cards < 52), cards, 52)
    return cards.astype(np.uint8, order="C")


def _refuse_deal(deal: Array, row: int, rules: Rules) -> NoReturn:
    if sorted(deal.flat) == [*range(52)]:
        masks = [[mask_of(hand[group]) for group in GROUP_SLICES] for hand in deal.tolist()]
        for seat, reason in illegal_rows(rules, in_playing_order(rules, np.array(masks))).items():
            raise HazariError(f"row {row}: seat {seat + 1}: {reason}")
    refuse(deal.reshape(1, 52), row)
