"""Building a table by play: arrange by it, count what each rank wins, and repeat."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from hazari._game.cards import PACK
from hazari._game.objectives import POINTS, TRICKS
from hazari._game.rules import RANKS, Rules
from hazari._kernels.data import Array
from hazari._kernels.play import tally
from hazari._kernels.play.shuffle import deal_hands, stream_for
from hazari._odds.fit import fit_card_model
from hazari._odds.percentiles import measure_quantiles
from hazari._odds.players import Arranger, arrange_deals, opponent_of, table_player
from hazari._odds.table import SHAPE, Table
from hazari._runtime import progress
from hazari._runtime.threads import ordered_map, spans

_FIRST_ROUND = 200
_CHUNK = 16_384
_PRIOR_SHARE = 1e-3  # A rank played in this share of hands takes half its estimate from its record.


def calibrate(rules: Rules, opponents: str, seed: int, deals: int, workers: int) -> Table:
    table = _plain_table(rules, opponents, seed, deals, workers)
    table = replace(table, cards=fit_card_model(table, workers))
    return replace(table, quantiles=measure_quantiles(table))


def _plain_table(rules: Rules, opponents: str, seed: int, deals: int, workers: int) -> Table:
    stream = stream_for("calibration", seed)
    blank = np.zeros(SHAPE, np.uint16)
    table = Table(rules, opponents, seed, deals, blank, blank)
    counts = np.zeros(tally.SHAPE, np.int64)
    with progress.task("Calibrating", deals, "deals") as advance:
        for played in _rounds(deals):
            player = table_player(table)
            rival = player if opponents == "expert" else opponent_of(table, seed)
            chunks = (played[span.start : span.stop] for span in spans(len(played), _CHUNK))
            play = partial(_play, rules, player, rival, stream)
            for found in ordered_map(play, chunks, workers):
                counts += found
                advance(int(found[tally.PLAYED, 0, 0].sum()))
            table = Table(rules, opponents, seed, deals, *_estimate(counts))
    return table


def _rounds(deals: int) -> Iterator[range]:
    """Each round adds a quarter to the deals so far.

    All counts are kept, so a round moves the table a fifth of the way to what it saw. That is
    gentle enough to settle under a free fourth, and the wild early rounds end with no weight.
    """
    done = 0
    while done < deals:
        start, done = done, min(deals, done + max(done // 4, _FIRST_ROUND))
        yield range(start, done)


def _play(rules: Rules, player: Arranger, field: Arranger, stream: int, numbers: range) -> Array:
    deals = deal_hands(PACK, stream, numbers)
    others = arrange_deals(field, deals)
    own = others if player is field else arrange_deals(player, deals)
    return tally.tally(rules, own, others)


def _estimate(counts: Array) -> tuple[Array, Array]:
    """Chances and loot, in the table's units.

    How often a rank would have won, over all deals, is precise but ignores that holding it takes
    cards from the others. How often it did win is unbiased, but noisy for a rare rank. Each rank
    blends the two by how often it was played.
    """
    by_seat = np.concatenate([counts.sum(axis=1, keepdims=True), counts], axis=1)
    hands = by_seat[tally.PLAYED].sum(axis=-1, keepdims=True)
    would_win = by_seat[tally.BARS].cumsum(axis=-1)[..., :RANKS] / hands
    would_loot = by_seat[tally.BAR_LOOT].cumsum(axis=-1)[..., :RANKS] / hands
    played, won, won_loot = by_seat[[tally.PLAYED, tally.WON, tally.WON_LOOT], 0, :, :RANKS]

    prior = _PRIOR_SHARE * hands[0]
    wins = won + prior * would_win[0]
    loot = (won_loot + prior * would_loot[0]) / np.where(wins > 0, wins, 1)
    # A seat only moves ties, so its own record would add more noise than knowledge.
    chances = _centred(wins / (played + prior), played, won) + would_win - would_win[0]
    rising = [[_rising(*row) for row in zip(seat, played + prior, strict=True)] for seat in chances]

    certain = TRICKS.search_steps
    win = np.rint(np.array(rising) * certain).clip(0, certain - 1)
    win[..., -1] = certain  # A-A-A, and no other rank whatever the hand, cannot lose.
    loot = np.broadcast_to(np.rint(loot * POINTS.search_steps), SHAPE)
    return win.astype(np.uint16), loot.astype(np.uint16)


def _centred(chances: Array, played: Array, won: Array) -> Array:
    """Remove the blend's remaining bias, so that each trick's expected wins are its real wins."""
    doubt = chances * (1 - chances)
    excess = (played * chances - won).sum(axis=-1, keepdims=True)
    total_doubt = np.maximum((played * doubt).sum(axis=-1, keepdims=True), 1)
    return np.asarray(chances - doubt * excess / total_doubt)


def _rising(values: Array, weights: Array) -> Array:
    """The nearest sequence that never falls: neighbours out of order share their weighted mean."""
    pools: list[tuple[float, float, int]] = []
    for mean, weight in zip(values.tolist(), weights.tolist(), strict=True):
        size = 1
        while pools and pools[-1][0] > mean:
            other, other_weight, other_size = pools.pop()
            mean = (mean * weight + other * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((mean, weight, size))
    return np.repeat([pool[0] for pool in pools], [pool[2] for pool in pools])
