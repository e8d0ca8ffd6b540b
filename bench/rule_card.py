"""What each rule of the rule card is worth, and whether another would be better.

python bench/rule_card.py [worth] [search]
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np

from hazari._answers.named_players import named_player
from hazari._game.cards import VALUES
from hazari._game.objectives import TRICKS
from hazari._game.options import checked_options
from hazari._game.rules import (
    LOWEST_COLOUR,
    LOWEST_RUN,
    PARTITIONS,
    RANKS,
    STANDARD,
    strengths,
    type_of,
)
from hazari._kernels.data import Splits
from hazari._kernels.keys import TRICK_OF_ROW, scores_for
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.every_partition import (
    QUADS,
    TRIPLES,
    list_legal,
    splits_of_listed,
    the_catalogue,
)
from hazari._kernels.search.pruned import search_pruned
from hazari._kernels.search.weights import RisingScores
from hazari._odds.dealing import numbered_deals
from hazari._odds.players import Arranger
from hazari._odds.rule_card import Aim, aims_of_the_card, weights_of
from hazari._odds.sources import odds_for
from inputs import sized
from strength import a_deal, tricks_of

CHOOSING_SEED, REPORTING_SEED = 11, 12
CHOOSING_DEALS = sized(10_000)
REPORTING_DEALS = sized(200_000)
SLOW_DEALS = sized(1000)  # for the player that lists every partition

CARD = aims_of_the_card(STANDARD)
LOOKUP = lookup_for(STANDARD)


def player_of(aims: list[Aim]) -> Arranger:
    """It meets these aims, and then takes the strongest group first."""
    return partial(search_pruned, LOOKUP, RisingScores(scores_for(weights_of(aims)[TRICK_OF_ROW])))


def without_the_last_rule(hands: np.ndarray) -> Splits:
    """Any partition that meets the card's aims, each with the same chance."""
    weights, chosen = weights_of(CARD), []
    ranked, listed = np.empty(TRIPLES + QUADS, np.int64), np.empty(PARTITIONS, np.int64)
    for hand in hands.tolist():
        count = list_legal(LOOKUP, the_catalogue(), hand, ranked, listed)
        legal = splits_of_listed(ranked, listed[:count])
        sums = sum(weights[trick, legal.ranks[:, trick]] for trick in range(4))
        best = np.flatnonzero(sums == sums.max())
        chosen.append(legal.at(np.random.default_rng(hand).choice(best)))
    return Splits.joined(chosen)


def worth() -> None:
    """By real play against three masters. All the players meet the same deals."""
    master = named_player("master", checked_options())

    def tricks(player: Arranger, count: int = REPORTING_DEALS) -> np.ndarray:
        return tricks_of(player, master, count, REPORTING_SEED)

    so_far = [tricks(player_of(CARD[:count])) for count in range(len(CARD) + 1)]
    whole = so_far[-1]
    print(
        "| rule | loss with the rules so far | it gains | the whole card, without it, loses more |"
    )
    print("|---|--:|--:|--:|")
    unguided = whole[:SLOW_DEALS] - tricks(without_the_last_rule, SLOW_DEALS)
    gain = so_far[0] - tricks(named_player("random", checked_options()))
    print(f"| 5 | {a_deal(4 - so_far[0])} | {a_deal(gain)} | {a_deal(unguided)} |")
    for rule in range(len(CARD)):
        without = tricks(player_of([*CARD[:rule], *CARD[rule + 1 :]]))
        cells = 4 - so_far[rule + 1], so_far[rule + 1] - so_far[rule], whole - without
        print(f"| {rule + 1} |", " | ".join(map(a_deal, cells)), "|", flush=True)


def simple_aims() -> Iterator[Aim]:
    """Each names one group that is easy to remember: a run or better, or a colour's top card."""
    tops = [strength.values[0] for strength in strengths(STANDARD)]
    colours = [rank for rank in range(LOWEST_COLOUR, LOWEST_RUN) if tops[rank] != tops[rank - 1]]
    ranks = [*colours, *range(LOWEST_RUN, RANKS)]
    for least in ranks[:: len(ranks) // sized(len(ranks))]:
        yield from (Aim(range(first, 4), least) for first in range(4))
        yield from (Aim(range(trick, trick + 1), least) for trick in range(3))
    for trick in range(4):
        for least in (LOWEST_COLOUR, LOWEST_RUN):
            yield Aim(range(trick, trick + 1), least, higher_is_better=True)


def in_words(aim: Aim) -> str:
    values = "-".join(VALUES[value] for value in strengths(STANDARD)[aim.least].values)
    tricks = ", ".join(str(trick + 1) for trick in aim.tricks)
    more = ", the higher the better" if aim.higher_is_better else ""
    return f"{type_of(aim.least)} {values} or better in tricks {tricks}{more}"


def search() -> None:
    """Try every simple aim in each rule's place. The card odds judge, as they have no luck."""
    odds = odds_for(checked_options())
    hands = numbered_deals(CHOOSING_SEED, range(CHOOSING_DEALS)).reshape(-1)
    best = odds.judge(hands)[0].tricks.mean()

    def loss(aims: list[Aim]) -> float:
        if weights_of(aims).max() > TRICKS.search_steps:
            return np.inf
        return best - odds.appraise(player_of(aims)(hands)).tricks.mean()

    print(f"The card loses {loss(CARD):.4f}.\n\n| rule | best replacement | loss |\n|---|---|--:|")
    for rule in range(len(CARD)):
        others = (aim for aim in simple_aims() if aim != CARD[rule])
        losses = {aim: loss([*CARD[:rule], aim, *CARD[rule + 1 :]]) for aim in others}
        found = min(losses, key=losses.get)
        print(f"| {rule + 1} | {in_words(found)} | {losses[found]:.4f} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (worth, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    for part in parser.parse_args().parts or parts.values():
        part()
        print()
