"""How strong the players are, what the best reply gains, and whether the margins hold.

python bench/strength.py [players] [levels] [prepared] [replies] [margins]
"""

import argparse
from dataclasses import replace

import numpy as np

import hazari
from hazari._answers.arena import play_from_each_seat
from hazari._answers.named_players import named_player
from hazari._game.options import Options, checked_options
from hazari._game.rules import STANDARD
from hazari._game.wording import figure
from hazari._kernels.convert import masks_of_rows
from hazari._kernels.data import Splits
from hazari._odds.dealing import numbered_deals
from hazari._odds.margins import Mean
from hazari._odds.players import Arranger, arrange_deals, master_player
from hazari._odds.sampling import Sample
from hazari._odds.sources import odds_for
from hazari._runtime.threads import ordered_map, spans, usable_cores
from inputs import RULE_SETS, random_cards, sized

SCORING_DEALS = sized(1_000_000)
PREPARED_DEALS = sized(200_000)
REPLY_HANDS = 1500
REPLY_PLANS = 10
CLOSE = 0.05  # tricks: five times the typical error of the card odds
REPLY_SAMPLES = sized(40_000)


def percent(share: Mean) -> str:
    return figure(share.value(0.01), share.margin(0.01), 1)


def players() -> None:
    print("| player | field | tricks over par | points over par | matches won, % |")
    print("|---|---|--:|--:|--:|")
    pairs = [("master", field) for field in ("expert", "greedy", "random")]
    for player, field in [*pairs, ("points", "expert")]:
        contest = hazari.arena(player, field, matches=sized(50_000))
        cells = (
            figure(contest.tricks_edge, contest.tricks_margin, 4, "+"),
            figure(contest.points_edge, contest.points_margin, 2, "+"),
            figure(100 * contest.match_share, 100 * contest.match_margin, 1),
        )
        print("|", " | ".join([player, field, *cells]), "|", flush=True)


def levels() -> None:
    """Against three experts, for docs/bots.md."""
    print("| player | tricks a deal | points a deal | matches won, % |\n|---|--:|--:|--:|")
    for player in ("master", "card", "greedy", "casual", "novice", "random"):
        contest = hazari.arena(player, matches=sized(20_000))
        cells = (
            figure(contest.tricks, contest.tricks_margin, 4),
            figure(contest.points, contest.points_margin, 2),
            figure(100 * contest.match_share, 100 * contest.match_margin, 1),
        )
        print("|", " | ".join([f"`{player}`", *cells]), "|", flush=True)


def tricks_of(player: Arranger, field: Arranger, count: int, seed: int) -> np.ndarray:
    """By deal, the player's tricks over its four turns against three of the field."""

    def play(numbers: range) -> np.ndarray:
        deals = numbered_deals(seed, numbers)
        sides = arrange_deals(player, deals), arrange_deals(field, deals)
        return play_from_each_seat(STANDARD, *sides).tricks.trace(axis1=1, axis2=2)

    return np.concatenate([*ordered_map(play, spans(count, 10_000), usable_cores())])


def a_deal(tricks: np.ndarray, sign: str = "") -> str:
    """The mean of sums over four turns."""
    mean = Mean.of(tricks)
    return figure(mean.value(4), mean.margin(4), 4, sign)


def prepared() -> None:
    """Two masters meet the same weak table on the same deals, so the gain has its own margin."""
    print("| field | prepared for experts | prepared for the field | gain |\n|---|--:|--:|--:|")
    for name in ("greedy", "casual", "novice"):
        field = named_player(name, checked_options(seed=7))
        masters = (named_player("master", checked_options(opponents=it)) for it in ("expert", name))
        usual, fitted = (tricks_of(master, field, PREPARED_DEALS, 7) for master in masters)
        cells = a_deal(usual), a_deal(fitted), a_deal(fitted - usual, "+")
        print("|", " | ".join([f"`{name}`", *cells]), "|", flush=True)


def seated_reply(options: Options) -> str:
    """The card odds again, but knowing the seat."""
    odds = odds_for(options)

    def edge(numbers: range) -> Mean:
        deals = numbered_deals(2, numbers)
        own = Splits.empty(deals.size).shaped(-1, 4)
        for seat in range(4):
            best, _ = odds.but(seat=seat + 1).judge(deals[:, seat].copy())
            own.put((slice(None), seat), best.splits)
        masters = arrange_deals(master_player(odds.table), deals)
        tricks, _ = play_from_each_seat(options.rules, own, masters)
        return Mean.of(tricks.trace(axis1=1, axis2=2) - 4)

    gain = sum(ordered_map(edge, spans(SCORING_DEALS, 10_000), options.workers), Mean())
    return figure(gain.value(4), gain.margin(4), 5, "+")


def sampled_reply(options: Options) -> str:
    """Choose on one sample with the seat known; score both choices on another, deal by deal."""
    odds = odds_for(replace(options, top=REPLY_PLANS))
    hands, master = masks_of_rows(random_cards(REPLY_HANDS, seed=3)), master_player(odds.table)

    def totals(row: int, seed: int, splits: Splits) -> np.ndarray:
        sampling = replace(options, samples=REPLY_SAMPLES, seed=seed, seat=row % 4 + 1, workers=1)
        return Sample(int(hands[row]), odds.table, sampling, opponent=master).totals(splits)

    def gain(row: int) -> int:
        choices = odds.choose(int(hands[row]))  # The first is the master's own.
        close = choices.splits.at(
            np.array([each.behind.value < CLOSE for each in choices.outlooks])
        )
        if len(close.ranks) == 1 or (chosen := totals(row, 4, close).argmax()) == 0:
            return 0
        reply, masters = totals(row, 5, close.at([chosen, 0]))
        return reply - masters

    gains = Mean.of(np.array(list(ordered_map(gain, range(len(hands)), options.workers))))
    return figure(gains.value(REPLY_SAMPLES), gains.margin(REPLY_SAMPLES), 5, "+")


def replies() -> None:
    print("| rules | card odds with the seat | sampled player |\n|---|--:|--:|")
    for name in ("standard", "--free-fourth"):
        options = checked_options(**RULE_SETS[name])
        print(f"| {name} | {seated_reply(options)} | {sampled_reply(options)} |", flush=True)


def margins() -> None:
    """Default intervals against a run of 20 times the samples, on another seed."""
    held = {"tricks": [], "points": [], "win": []}
    for hand in random_cards(300, seed=6):
        short = hazari.solve(hand, top=1).best
        groups = [group.cards for group in short.groups]
        long = hazari.review(groups, samples=sized(400_000), seed=1).yours
        held["tricks"].append(
            abs(short.expected_tricks - long.expected_tricks) <= short.tricks_margin
        )
        held["points"].append(
            abs(short.expected_points - long.expected_points) <= short.points_margin
        )
        for near, far in zip(short.groups, long.groups, strict=True):
            held["win"].append(abs(near.win - far.win) <= near.win_margin)
    for name, hits in held.items():
        share = Mean.of(np.array(hits))
        print(f"{name}: {percent(share)}% of {len(hits)} intervals hold")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (players, levels, prepared, replies, margins)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    for part in parser.parse_args().parts or parts.values():
        part()
        print()
