"""What is said about a solution or a review, the same in a terminal, in print and in a notebook."""

from collections.abc import Callable
from dataclasses import replace

from hazari._display.moves import moved_cards, suited_like
from hazari._game.grading import grade
from hazari._game.house_rules import in_words
from hazari._game.objectives import OBJECTIVES
from hazari._game.wording import amount, chance, counted, figure, listed, unsampled_odds
from hazari._records import Arrangement, Group, ReviewData, Settings, SolutionData

_WORTH_SAYING = 0.005  # the least change in a trick's chance


def expectation(arrangement: Arrangement) -> str:
    return f"{tricks_of(arrangement)} tricks and {points_of(arrangement)} points"


def tricks_of(arrangement: Arrangement) -> str:
    return amount(arrangement.expected_tricks, arrangement.tricks_margin, "tricks")


def points_of(arrangement: Arrangement) -> str:
    return amount(arrangement.expected_points, arrangement.points_margin, "points")


def win_of(group: Group) -> str:
    return chance(group.win, group.win_margin, group.certain)


def headline(result: SolutionData | ReviewData) -> str:
    return f"Best for {result.objective}: expect {expectation(result.best)}"


def against_par(solution: SolutionData) -> list[str]:
    """How good the hand is. An older pickle does not know."""
    if solution.percentile is None:
        return []
    par = counted(OBJECTIVES[solution.objective].par, solution.objective.removesuffix("s"))
    if solution.percentile < 1:
        return [f"Par is {par}. This hand is among the worst 1% of all hands."]
    share = min(round(solution.percentile), 99)
    return [f"Par is {par}. This hand is better than {share}% of all hands."]


def why(solution: SolutionData, face: Callable[[str], str] = str) -> list[str]:
    """What the best gives up and gains against taking the strongest group first."""
    best, greedy, gain = solution.best, solution.greedy, solution.gain
    if greedy is None or gain is None:
        return []
    pairs = list(enumerate(zip(greedy.groups, best.groups, strict=True), 1))
    parting = [(trick, old) for trick, (old, new) in pairs if old.rank != new.rank]
    if not parting:
        return ["The obvious split is the best: take the strongest group each time."]
    trick, group = parting[0]
    cards = " ".join(map(face, group.cards[:3]))
    obvious = f"Taking the strongest group first puts {cards} in trick {trick}"
    if gain <= 0:
        return [f"{obvious}, and is just as good."]
    gained = gap(gain, solution.gain_margin, solution.objective)
    if gain <= (solution.gain_margin or 0):
        return [f"{obvious}, and is too close to the best to be told apart ({gained})."]
    if _is_slight(gain, solution.objective):
        return [f"{obvious}, and is as good as makes no difference."]
    return [f"{obvious}. The best {_trade(pairs, solution.objective)}, and gains {gained}."]


def _trade(pairs: list[tuple[int, tuple[Group, Group]]], objective: str) -> str:
    changes: dict[str, list[str]] = {"less": [], "more": []}
    for trick, (old, new) in pairs:
        if abs(new.win - old.win) >= _WORTH_SAYING:
            before, after = (chance(group.win, certain=group.certain) for group in (old, new))
            changes["more" if new.win > old.win else "less"].append(
                f"{trick} ({before} to {after})"
            )
    clauses = [
        f"{way} often in {'tricks' if len(tricks) > 1 else 'trick'} {listed(tricks)}"
        for way, tricks in changes.items()
        if tricks
    ]
    trade = f"wins {' but '.join(clauses)}" if clauses else "wins each trick about as often"
    no_more_wins = sum(new.win - old.win for _, (old, new) in pairs) <= 0
    if objective == "points" and no_more_wins:
        return f"{trade}, with more points in what it wins"
    return trade


def close_call(solution: SolutionData) -> list[str]:
    """A warning, if the best plan and the next are closer than the odds can tell apart."""
    if solution.lead is None:
        return []
    lead = gap(solution.lead, solution.lead_margin, solution.objective)
    if solution.too_close:
        return [f"Too close to call: the top two cannot be told apart ({lead})."]
    is_within_error = solution.lead < OBJECTIVES[solution.objective].odds_error
    if is_within_error and not solution.samples and not solution.ranked:
        return [f"The top two plans are all but equal ({lead}), so samples may choose the other."]
    return []


def verdict(review: ReviewData) -> str:
    if review.yours is None or review.loss is None:
        return f"Illegal: {review.reason}."
    if same_ranks(review.yours, review.best):
        return "Legal, and the best arrangement."
    lost = gap(review.loss, review.loss_margin, review.objective)
    word = grade(review.loss, review.objective, review.loss_margin)
    if word == "best":
        return "Legal, and as good as the best."
    if review.loss <= (review.loss_margin or 0):
        return f"Legal, and too close to the best to be told apart ({lost})."
    if _is_slight(review.loss, review.objective):
        return "Legal, and close: it loses next to nothing against the best."
    how = "and close" if word == "close" else f"but a {word}"
    return f"Legal, {how}: it loses {lost} against the best."


def comparison(review: ReviewData) -> list[str]:
    """Yours against the other, if both are there and legal."""
    if review.difference is None:
        return []
    if not review.difference:
        return ["Yours and the other do equally well."]
    apart = gap(abs(review.difference), review.difference_margin, review.objective)
    if abs(review.difference) <= (review.difference_margin or 0):
        return [f"Yours and the other are too close to be told apart ({apart})."]
    if _is_slight(abs(review.difference), review.objective):
        return ["Yours and the other differ by next to nothing."]
    return [f"Yours is {'better' if review.difference > 0 else 'worse'} than the other by {apart}."]


def method(result: SolutionData | ReviewData) -> list[str]:
    """Where the figures come from."""
    seat = "seat unknown" if result.seat is None else f"seat {result.seat}"
    against = f"{result.opponents} opponents, {seat}"
    if result.samples:
        deals = counted(result.samples, "deal")
        lines = [f"Odds sampled from {deals}: {against}, seed {result.seed}."]
    else:
        lines = [f"From {unsampled_odds(result.odds)}.", f"Figures assume {against}."]
    return lines + house_rules(result)


def house_rules(settings: Settings) -> list[str]:
    """A line that names the house rules, if there are any."""
    rules = in_words(settings)
    return [f"House rules: {', '.join(rules)}."] if rules else []


def gap(size: float, margin: float | None, objective: str) -> str:
    """A difference with its unit. A small one gets one more decimal."""
    unit = OBJECTIVES[objective]
    decimals = unit.decimals + 1 if size < unit.par / 20 else unit.decimals
    return f"{figure(size, margin, decimals)} {objective}"


def _is_slight(size: float, objective: str) -> bool:
    """A difference that would read as nothing is far less than the odds can tell apart."""
    return round(size, OBJECTIVES[objective].decimals) == 0


def same_ranks(one: Arrangement, other: Arrangement) -> bool:
    return [group.rank for group in one.groups] == [group.rank for group in other.groups]


def moves(one: Arrangement, other: Arrangement) -> frozenset[str]:
    return moved_cards(_cards(one), _cards(other))


def best_beside(yours: Arrangement, best: Arrangement) -> Arrangement:
    """The best in suits near yours. Others would show moves that change nothing."""
    if same_ranks(yours, best):
        return yours
    nearest = suited_like(_cards(best), _cards(yours))
    pairs = zip(best.groups, nearest, strict=True)
    groups = tuple(replace(group, cards=tuple(cards)) for group, cards in pairs)
    return replace(best, groups=groups, spare=nearest[3][3])


def _cards(arrangement: Arrangement) -> list[tuple[str, ...]]:
    return [group.cards for group in arrangement.groups]
