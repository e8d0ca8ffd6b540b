"""How a batch's summary looks."""

from typing import TextIO

from hazari._batch.summary import Estimate, Summary
from hazari._cli.views.play import show_mistake
from hazari._cli.views.screen import Screen, house_rules
from hazari._game.wording import amount, counted, lost, share, unsampled_odds


def show_summary(summary: Summary, stream: TextIO) -> None:
    screen = Screen(stream)
    screen.say(
        f"{counted(summary.rows, 'row')} read: {summary.solved:,} solved, {summary.bad:,} bad.",
        style="bold",
    )
    screen.say(*(f"  line {row['line']}: {row['error']}" for row in summary.errors))
    if summary.bad > len(summary.errors):
        screen.say("  The rest are in the error column.")
    screen.say(*(f"Note: {note}." for note in summary.notes))
    if summary.solved:
        _show_means(screen, summary)
    if summary.seats:
        rows = (
            [f"seat {each.seat}", _shown(each.tricks, "tricks"), _shown(each.points, "points")]
            for each in summary.seats
        )
        screen.say(
            "", screen.table([counted(summary.deals, "deal"), "tricks", "points"], rows, right=1)
        )
    for mistake in summary.mistakes:
        title = f"{lost(mistake.loss, mistake.loss_margin, summary.objective)}: {mistake.place}"
        show_mistake(screen, title, mistake.played, mistake.best)
    sampled = f"Odds from {counted(summary.samples, 'sample')} a hand. "
    odds = sampled if summary.samples else f"From {unsampled_odds(summary.odds)} a hand.\n"
    screen.say("", f"{odds}± is the 95% margin of a mean.", *house_rules(summary), style="dim")


def _show_means(screen: Screen, summary: Summary) -> None:
    means = [
        ("Expected tricks a hand", summary.expected_tricks, "tricks"),
        ("Expected points a hand", summary.expected_points, "points"),
        (
            f"{summary.objective.title()} lost, in {counted(summary.graded, 'arranged hand')}",
            summary.loss,
            summary.objective,
        ),
    ]
    screen.say(
        "",
        screen.table(
            ["", ""], ([name, _shown(mean, unit)] for name, mean, unit in means if mean), right=1
        ),
    )
    types = (
        [name, *(share(count, summary.solved) for count in counts)]
        for name, counts in summary.types.items()
    )
    screen.say(
        "", screen.table(["Played in", *(f"trick {trick}" for trick in "1234")], types, right=1)
    )


def _shown(estimate: Estimate, unit: str) -> str:
    return amount(estimate.mean, estimate.margin, unit)
