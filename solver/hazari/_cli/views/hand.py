"""How a solved hand and a review look."""

from rich.columns import Columns
from rich.text import Text

from hazari._cli.views.screen import Screen, house_rules
from hazari._game.objectives import OBJECTIVES
from hazari._game.wording import amount, chance, counted, figure, unsampled_odds
from hazari._results import Arrangement, Group, Review, Solution


def show_solution(solution: Solution) -> None:
    screen, best = Screen(), solution.best
    _show_best(screen, best, solution.objective)
    if best.trick_chances and best.trick_chance_margins:
        chances = map(chance, best.trick_chances, best.trick_chance_margins)
        if all(group.certain for group in best.groups):
            chances = map(str, ("0%", "0%", "0%", "0%", "100%"))
        screen.say("", screen.table(["Tricks taken", *"01234"], [["chance", *chances]], right=1))
    if others := solution.arrangements[1:]:
        rows = ((screen.arrangement(each.groups), _tricks(each), _points(each)) for each in others)
        screen.say("", screen.table(["Next best", "tricks", "points"], rows, right=1))
    if solution.too_close and solution.lead is not None:
        lead = _gap(solution.lead, solution.lead_margin, solution.objective)
        screen.say(
            "", f"Too close to call: the top two cannot be told apart ({lead}).", style="bold"
        )
    searched = (
        f"Searched all {solution.partitions:,} partitions; {solution.legal_partitions:,} are legal."
    )
    screen.say("", searched, *_method(solution), style="dim")


def show_review(review: Review) -> None:
    screen = Screen()
    if review.yours is None or review.loss is None:
        screen.say(f"Illegal: {review.reason}.", "", style="bold")
        _show_best(screen, review.best, review.objective)
    else:
        screen.say(_verdict(review, review.yours, review.loss), "", style="bold")
        _show_side_by_side(screen, review.yours, review.best)
    screen.say("", *_method(review), style="dim")


def _show_best(screen: Screen, best: Arrangement, objective: str) -> None:
    title = f"Best for {objective}: expect {_tricks(best)} tricks and {_points(best)} points"
    panels = [_panel(screen, trick, group) for trick, group in enumerate(best.groups, 1)]
    screen.say(title, "", Columns(panels, padding=(1, 2)), style="bold")


def _panel(screen: Screen, trick: int, group: Group) -> Text:
    caption = f"{group.type:<15}spare" if len(group.cards) == 4 else group.type
    odds = screen.text(f"wins {_win(group)}", "bold")
    return Text("\n").join(
        [Text(f"Trick {trick}"), *screen.big_cards(group.cards), Text(caption), odds]
    )


def _verdict(review: Review, yours: Arrangement, loss: float) -> str:
    if _same_ranks(yours, review.best):
        return "Legal, and the best arrangement."
    gap = _gap(loss, review.loss_margin, review.objective)
    if review.loss_margin is not None and loss <= review.loss_margin:
        return f"Legal, and too close to the best to be told apart ({gap})."
    return (
        f"Legal, but it loses {gap} against the best."
        if loss
        else "Legal, and as good as the best."
    )


def _show_side_by_side(screen: Screen, yours: Arrangement, best: Arrangement) -> None:
    if _same_ranks(yours, best):  # Other suits would show moves that change nothing.
        best = yours
    rows: list[list[str | Text]] = []
    for trick, pair in enumerate(zip(yours.groups, best.groups, strict=True), 1):
        moved = set(pair[0].cards) ^ set(pair[1].cards)
        rows.append([f"Trick {trick}", *(screen.cards(group.cards, moved) for group in pair)])
        rows.append(["", *(f"{group.type}, wins {_win(group)}" for group in pair)])
    rows += [
        ["", "", ""],
        ["Tricks", _tricks(yours), _tricks(best)],
        ["Points", _points(yours), _points(best)],
    ]
    screen.say(screen.table(["", "Yours", "Best"], rows))
    screen.say("", "* moves to another group. The card in brackets is the spare.", style="dim")


def _same_ranks(one: Arrangement, other: Arrangement) -> bool:
    return [group.rank for group in one.groups] == [group.rank for group in other.groups]


def _method(result: Solution | Review) -> list[str]:
    seat = "seat unknown" if result.seat is None else f"seat {result.seat}"
    against = f"{result.opponents} opponents, {seat}"
    if not result.samples:
        lines = [f"From {unsampled_odds(result.odds)}.", f"Figures assume {against}."]
        return [*lines, *house_rules(result)]
    sampled = f"Odds sampled from {counted(result.samples, 'deal')}: {against}, seed {result.seed}."
    return [sampled, "± is a 95% margin.", *house_rules(result)]


def _gap(gap: float, margin: float | None, objective: str) -> str:
    return f"{figure(gap, margin, OBJECTIVES[objective].decimals + 1)} {objective}"


def _win(group: Group) -> str:
    return chance(group.win, group.win_margin, group.certain)


def _tricks(arrangement: Arrangement) -> str:
    return amount(arrangement.expected_tricks, arrangement.tricks_margin, "tricks")


def _points(arrangement: Arrangement) -> str:
    return amount(arrangement.expected_points, arrangement.points_margin, "points")
