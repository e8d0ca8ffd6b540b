"""How a refereed deal and an arena contest look."""

from rich.text import Text

from hazari._cli.views.screen import Screen
from hazari._display.words import house_rules
from hazari._errors import printable
from hazari._game.objectives import POINTS, TRICKS
from hazari._game.wording import counted, figure, lost
from hazari._results import Contest, Deal, PlayedGroup, Trick


def show_deal(deal: Deal) -> None:
    screen = Screen()
    for number, trick in enumerate(deal.tricks):
        played = {seat: result.groups[number] for seat, result in enumerate(deal.seats, 1)}
        order = [(trick.leader + turn - 1) % 4 + 1 for turn in range(4)]
        rows: list[list[str | Text]] = [
            [
                f"  seat {seat}",
                screen.cards(played[seat].cards),
                played[seat].type,
                _mark(trick, seat),
            ]
            for seat in order
        ]
        by_spare = deal.spare_breaks_ties and number == 3
        screen.say(f"Trick {number + 1}: seat {trick.leader} leads", style="bold")
        screen.say(screen.table([""] * 4, rows), f"  {_why(trick, played, by_spare)}", "")
    totals = (
        [
            str(seat),
            "by the solver" if result.solved else "as given",
            str(result.tricks),
            str(result.points),
        ]
        for seat, result in enumerate(deal.seats, 1)
    )
    screen.say(screen.table(["Seat", "arranged", "tricks", "points"], totals, right=2))
    screen.say(*house_rules(deal), style="dim")


def _mark(trick: Trick, seat: int) -> str:
    return "wins" if seat == trick.winner else "ties" if seat in trick.tied else ""


def _why(trick: Trick, played: dict[int, PlayedGroup], by_spare: bool) -> str:
    takes, winning = f"Seat {trick.winner} takes {trick.points} points", played[trick.winner]
    if trick.tied:
        seats = ("seats " if len(trick.tied) > 1 else "seat ") + ", ".join(map(str, trick.tied))
        if by_spare:
            return f"{takes}: a tie with {seats}, spare too; the later play wins."
        return f"{takes}: a tie with {seats}, and the later play wins."
    others = (group for seat, group in played.items() if seat != trick.winner)
    second = max(others, key=lambda group: group.rank)
    if second.rank == winning.rank:
        return f"{takes}: the best groups are equal, and the higher spare wins."
    if second.type == winning.type:
        return f"{takes}: the highest {winning.type}."
    return f"{takes}: {winning.type} beats {second.type}."


def show_contest(contest: Contest) -> None:
    screen = Screen()
    title = f"{contest.player} against three {contest.field} players"
    screen.say(printable(title), "", style="bold")
    screen.say(screen.table(["", "result", "par", "edge"], _contest_rows(contest), right=1))
    for place, mistake in enumerate(contest.mistakes, 1):
        odds = "the table" if contest.odds == "table" else "the card odds"
        title = f"{lost(mistake.loss, None, contest.objective)}, by {odds}: costliest hand {place}"
        screen.say("", title, style="bold")
        screen.say(Text("  played  ") + screen.arrangement(mistake.played))
        screen.say(Text("  solver  ") + screen.arrangement(mistake.best))
    matches = f" in {counted(contest.matches, 'match')}" if contest.matches else ""
    size = f"{counted(contest.deals, 'deal')}{matches}, from all four seats; seed {contest.seed}."
    if contest.samples:
        size += f" The sampled player takes {counted(contest.samples, 'sample')} a hand."
    screen.say("", size, "± is a 95% margin.", *house_rules(contest), style="dim")


def _contest_rows(contest: Contest) -> list[list[str]]:
    def row(name: str, value: float, margin: float | None, par: int, decimals: int) -> list[str]:
        return [name, f"{value:.{decimals}f}", str(par), figure(value - par, margin, decimals, "+")]

    rows = [
        row("Tricks a deal", contest.tricks, contest.tricks_margin, TRICKS.par, 4),
        row("Points a deal", contest.points, contest.points_margin, POINTS.par, 2),
    ]
    if contest.match_share is not None:
        margin = contest.match_margin and 100 * contest.match_margin
        rows.append(row("Matches won, %", 100 * contest.match_share, margin, 25, 1))
    return rows
