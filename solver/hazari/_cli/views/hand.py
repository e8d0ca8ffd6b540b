"""How a solved hand and a review look."""

from collections.abc import Iterable

from rich.columns import Columns
from rich.text import Text

from hazari._cli.views.screen import Screen
from hazari._display import words
from hazari._game.wording import chance
from hazari._results import Arrangement, Group, Review, Solution

_MARGINS = "± is a 95% margin."


def show_solution(solution: Solution, top: int, grouping: str | None) -> None:
    """`grouping` is the hand as it was typed, if that was as an arrangement."""
    screen, best = Screen(), solution.best
    screen.say(words.headline(solution), style="bold")
    screen.say(*words.against_par(solution), "", _panels(screen, best))
    screen.say("", *words.why(solution, screen.face))
    if best.trick_chances and best.trick_chance_margins:
        chances = [*map(chance, best.trick_chances, best.trick_chance_margins)]
        if all(group.certain for group in best.groups):
            chances = ["0%", "0%", "0%", "0%", "100%"]
        screen.say("", screen.table(["Tricks taken", *"01234"], [["chance", *chances]], right=1))
    _show_others(screen, solution, top)
    for line in words.close_call(solution):
        screen.say("", line, style="bold")
    searched = (
        f"Searched all {solution.partitions:,} partitions; {solution.legal_partitions:,} are legal."
    )
    margins = f" {_MARGINS}" if solution.samples else ""
    screen.say("", searched + margins, *words.method(solution), style="dim")
    if grouping:
        screen.say("", "Your own groups were not used. To grade them, run:", style="bold")
        screen.say(f'  hazari-solve review "{grouping}"')


def show_review(review: Review) -> None:
    screen, yours, other = Screen(), review.yours, review.against
    if yours is None:
        screen.say(words.verdict(review), "", words.headline(review), "", style="bold")
        screen.say(_panels(screen, review.best))
        if other:
            _show_list(screen, "The other", [other])
    elif other:
        screen.say(*words.comparison(review), "", style="bold")
        _show_side_by_side(screen, yours, other, "Other")
        screen.say("", f"Yours is {words.verdict(review).lower()}", style="bold")
        if not words.same_ranks(yours, review.best):
            _show_list(screen, "Best", [words.best_beside(yours, review.best)])
    else:
        screen.say(words.verdict(review), "", style="bold")
        _show_side_by_side(screen, yours, words.best_beside(yours, review.best), "Best")
    margins = [_MARGINS] if review.samples else []
    screen.say("", *words.method(review), *margins, style="dim")


def _panels(screen: Screen, arrangement: Arrangement) -> Columns:
    panels = [_panel(screen, trick, group) for trick, group in enumerate(arrangement.groups, 1)]
    return Columns(panels, padding=(1, 2))


def _panel(screen: Screen, trick: int, group: Group) -> Text:
    caption = f"{group.type:<15}spare" if len(group.cards) == 4 else group.type
    odds = screen.text(f"wins {words.win_of(group)}", "bold")
    return Text("\n").join(
        [Text(f"Trick {trick}"), *screen.big_cards(group.cards), Text(caption), odds]
    )


def _show_others(screen: Screen, solution: Solution, top: int) -> None:
    others, are_all = solution.arrangements[1:], len(solution.arrangements) < top
    if solution.ranked and others:
        _show_list(screen, "Next best (there are no more)" if are_all else "Next best", others)
    elif others:
        only = "only other plan" if len(others) == 1 else f"only {len(others)} other plans"
        title = f"The {only}" if are_all else "Other plans"
        _show_list(screen, f"{title} (--ranked adds variants)", others)
    elif are_all:
        screen.say("", "There is no other plan. --ranked lists the variants of this one.")


def _show_list(screen: Screen, title: str, arrangements: Iterable[Arrangement]) -> None:
    rows = (
        (
            screen.arrangement(arrangement.groups),
            words.tricks_of(arrangement),
            words.points_of(arrangement),
        )
        for arrangement in arrangements
    )
    screen.say("", screen.table([title, "tricks", "points"], rows, right=1))


def _show_side_by_side(screen: Screen, yours: Arrangement, other: Arrangement, title: str) -> None:
    moved = words.moves(yours, other)
    rows: list[list[str | Text]] = []
    for trick, pair in enumerate(zip(yours.groups, other.groups, strict=True), 1):
        rows.append([f"Trick {trick}", *(screen.cards(group.cards, moved) for group in pair)])
        rows.append(["", *(f"{group.type}, wins {words.win_of(group)}" for group in pair)])
    rows += [
        ["", "", ""],
        ["Tricks", words.tricks_of(yours), words.tricks_of(other)],
        ["Points", words.points_of(yours), words.points_of(other)],
    ]
    screen.say(screen.table(["", "Yours", title], rows))
    legend = "* moves to another group. " if moved else ""
    screen.say("", f"{legend}The card in brackets is the spare.", style="dim")
