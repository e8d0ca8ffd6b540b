"""What each rule of the rule card is worth, and whether another would be better.

python bench/rule_card.py [--free-fourth] [worth] [search] [build]
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from hazari._answers.named_players import named_player
from hazari._game.cards import VALUES
from hazari._game.objectives import TRICKS
from hazari._game.options import Options, checked_options
from hazari._game.rules import (
    LOWEST_COLOUR,
    LOWEST_RUN,
    PARTITIONS,
    RANKS,
    STANDARD,
    Rules,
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

AIMS = 4  # A card's fifth rule is always to take the strongest group first.


def player_of(aims: list[Aim], rules: Rules) -> Arranger:
    """It meets these aims, and then takes the strongest group first."""
    weights = RisingScores(scores_for(weights_of(aims)[TRICK_OF_ROW]))
    return partial(search_pruned, lookup_for(rules), weights)


def without_the_last_rule(rules: Rules, hands: np.ndarray) -> Splits:
    """Any partition that meets the card's aims, each with the same chance."""
    weights, chosen = weights_of(aims_of_the_card(rules)), []
    ranked, listed = np.empty(TRIPLES + QUADS, np.int64), np.empty(PARTITIONS, np.int64)
    for hand in hands.tolist():
        count = list_legal(lookup_for(rules), the_catalogue(), hand, ranked, listed)
        legal = splits_of_listed(ranked, listed[:count])
        sums = sum(weights[trick, legal.ranks[:, trick]] for trick in range(4))
        best = np.flatnonzero(sums == sums.max())
        chosen.append(legal.at(np.random.default_rng(hand).choice(best, 1)))  # a copy, no view
    return Splits.joined(chosen)


def worth(options: Options) -> None:
    """By real play against three masters. All the players meet the same deals."""
    rules, master = options.rules, named_player("master", options)
    card = aims_of_the_card(rules)

    def tricks(player: Arranger, count: int = REPORTING_DEALS) -> np.ndarray:
        return tricks_of(player, master, count, REPORTING_SEED)

    so_far = [tricks(player_of(card[:count], rules)) for count in range(AIMS + 1)]
    whole = so_far[-1]
    print(
        "| rule | loss with the rules so far | it gains | the whole card, without it, loses more |"
    )
    print("|---|--:|--:|--:|")
    unguided = whole[:SLOW_DEALS] - tricks(partial(without_the_last_rule, rules), SLOW_DEALS)
    gain = so_far[0] - tricks(named_player("random", options))
    print(f"| 5 | {a_deal(4 - so_far[0])} | {a_deal(gain)} | {a_deal(unguided)} |")
    for rule in range(AIMS):
        without = tricks(player_of([*card[:rule], *card[rule + 1 :]], rules))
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


def judge_of(options: Options) -> Callable[[list[Aim]], float]:
    """What some aims lose a hand. The card odds judge, as they have no luck."""
    odds = odds_for(options)
    hands = numbered_deals(CHOOSING_SEED, range(CHOOSING_DEALS)).reshape(-1)
    best = odds.judge(hands)[0].tricks.mean()

    def loss(aims: list[Aim]) -> float:
        if weights_of(aims).max() > TRICKS.search_steps:
            return np.inf
        return best - odds.appraise(player_of(aims, options.rules)(hands)).tricks.mean()

    return loss


def search(options: Options) -> None:
    """Try every simple aim in each rule's place."""
    card, loss = aims_of_the_card(options.rules), judge_of(options)
    print(f"The card loses {loss(card):.4f}.\n\n| rule | best replacement | loss |\n|---|---|--:|")
    for rule in range(AIMS):
        others = (aim for aim in simple_aims() if aim != card[rule])
        losses = {aim: loss([*card[:rule], aim, *card[rule + 1 :]]) for aim in others}
        found = min(losses, key=losses.get)
        print(f"| {rule + 1} | {in_words(found)} | {losses[found]:.4f} |", flush=True)


def build(options: Options) -> None:
    """Make a card from nothing: add whichever simple aim helps most, wherever it does."""
    card, loss = [], judge_of(options)
    for _ in range(AIMS):
        places = range(len(card) + 1)
        card = min(
            ([*card[:at], aim, *card[at:]] for at in places for aim in simple_aims()), key=loss
        )
        print(f"{loss(card):.4f}:", "; ".join(map(in_words, card)), flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (worth, search, build)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=parts.__getitem__)
    parser.add_argument("--free-fourth", action="store_true")
    arguments = parser.parse_args()
    for part in arguments.parts or parts.values():
        part(checked_options(free_fourth=arguments.free_fourth))
        print()
