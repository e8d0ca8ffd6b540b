"""How a batch's summary looks. It keeps to about a screen, and leaves the rest to the report."""

from collections.abc import Sequence
from typing import TextIO

from rich.text import Text

from hazari._batch.judge.mistakes import RowMistake
from hazari._batch.judge.results import PlayerResult, best_first
from hazari._batch.judge.summary import ClubSummary, Estimate, Summary
from hazari._cli.views.screen import Screen
from hazari._display.words import house_rules
from hazari._errors import legible
from hazari._game.wording import amount, counted, share, unsampled_odds

# The most that are shown.
_PLAYERS, _MATCHES, _ERRORS, _NOTES, _LAYOUTS, _COLUMNS = 8, 4, 3, 6, 2, 8
_WIDEST_NAME = 14


def show_summary(summary: Summary, stream: TextIO, top: int | None) -> None:
    """Only the costliest mistake is shown, unless the user asked for a `top` number."""
    screen = Screen(stream)
    screen.say(*summary.verdicts(), style="bold")
    screen.say(*(f"  {difference}" for difference in summary.points_differences))
    if isinstance(summary, ClubSummary):
        _show_matches(screen, summary)
    _show_reading(screen, summary)
    if isinstance(summary, ClubSummary) and summary.players:
        _show_players(screen, summary)
    elif summary.solved:
        _show_means(screen, summary)
    if summary.mistakes:
        screen.say("")
        for mistake in summary.mistakes[: top or 1]:
            _show_mistake(screen, mistake, summary.objective)
        screen.say("* marks a card that the solver puts with other cards.", style="dim")
    sampled = f"Odds from {counted(summary.samples, 'sample')} a hand."
    odds = sampled if summary.samples else f"From {unsampled_odds(summary.odds)} a hand."
    screen.say("", odds, *house_rules(summary), style="dim")
    screen.say("± is the 95% margin of a mean. --report and --json have more.", style="dim")


def _some(lines: Sequence[str], most: int, total: int, noun: str) -> list[str]:
    return (
        [*lines[:most], f"... and {total - most:,} more {noun}."]
        if total > most + 1 or total > len(lines)
        else [*lines]
    )


def _show_reading(screen: Screen, summary: Summary) -> None:
    rows = f"{counted(summary.rows, 'row')} read: {summary.solved:,} solved, {summary.bad:,} bad."
    screen.say(rows, style="bold")
    screen.say(*(f"  line {row['line']}: {row['error']}" for row in summary.errors[:_ERRORS]))
    if summary.bad > _ERRORS:
        screen.say("  The rest are in the error column.")
    sources: dict[str, list[str]] = {}  # by their layout, which sheets often share
    for layout in summary.layouts:
        sources.setdefault(layout.in_words(_COLUMNS), []).append(layout.source)
    layouts = [
        legible(f"Layout{f' of {names[0]}' if len(sources) > 1 else ''}: {words}.")
        for words, names in sources.items()
    ]
    screen.say(*_some(layouts, _LAYOUTS, len(layouts), "layouts"))
    screen.say(
        *_some([f"Note: {note}." for note in summary.notes], _NOTES, len(summary.notes), "notes")
    )


def _show_mistake(screen: Screen, mistake: RowMistake, objective: str) -> None:
    best, moved = mistake.nearest_best()
    who = f"{legible(mistake.player)}, " if mistake.player else ""
    screen.say(f"{mistake.verdict(objective)}: {who}{mistake.place}", style="bold")
    for label, groups in (("  played  ", mistake.played), ("  solver  ", best)):
        screen.say(Text(label) + screen.arrangement(groups, moved))


def _show_players(screen: Screen, summary: ClubSummary) -> None:
    def row(player: PlayerResult) -> list[str]:
        counts = ("-" if count is None else f"{count:,}" for count in (player.hands, player.points))
        return [_short(player.name), *counts, *player.skill(unit), *player.luck_parts(unit)]

    unit, players = summary.objective, best_first(summary.players)
    if len(players) > _PLAYERS:  # A bot with many hands matters more than who was perfect once.
        busiest = sorted(players, key=lambda player: -player.hands)[:_PLAYERS]
        players = [player for player in players if player in busiest]
    skill, luck = ["loss a\nhand", "\nbest"], ["cards", "arranging", "others", "table", "over\npar"]
    table = screen.table(["Player", "hands", "points", *skill, *luck], map(row, players), right=1)
    table.padding = (0, 1, 0, 0)
    screen.say("", table)
    key = f"In {unit}: luck of the cards + arranging + the others' mistakes + luck of the table"
    key += " = over par."
    if summary.player_count > len(players):
        key += f" These are the {len(players)} busiest of {summary.player_count:,} players."
    screen.say(key, *summary.margins_in_words, style="dim")


def _show_matches(screen: Screen, summary: ClubSummary) -> None:
    lines = [
        f"Match {number}: {match.outcome}. "
        + ", ".join(f"{_short(who)} {total:,}" for who, total in match.from_first)
        for number, match in enumerate(summary.matches, 1)
    ]
    screen.say(*_some(lines, _MATCHES, summary.match_count, "matches"))


def _short(name: str) -> str:
    """A long one would squeeze a table's figures."""
    shown = legible(name)
    return shown if len(shown) <= _WIDEST_NAME else shown[: _WIDEST_NAME - 3] + "..."


def _show_means(screen: Screen, summary: Summary) -> None:
    lost = f"{summary.objective.title()} lost, in {counted(summary.graded, 'arranged hand')}"
    means = [
        ("Expected tricks a hand", summary.expected_tricks, "tricks"),
        ("Expected points a hand", summary.expected_points, "points"),
        (lost, summary.loss, summary.objective),
    ]
    rows = ([name, _shown(mean, unit)] for name, mean, unit in means if mean)
    screen.say("", screen.table(["", ""], rows, right=1))
    if summary.seats:
        header = [counted(summary.deals, "deal"), *(f"seat {each.seat}" for each in summary.seats)]
        rows = (
            [unit, *(_shown(getattr(each, unit), unit) for each in summary.seats)]
            for unit in ("tricks", "points")
        )
    else:
        header = ["Played in", *(f"trick {trick}" for trick in "1234")]
        rows = (
            [name, *(share(count, summary.solved) for count in counts)]
            for name, counts in summary.types.items()
        )
    screen.say("", screen.table(header, rows, right=1))


def _shown(estimate: Estimate, unit: str) -> str:
    return amount(estimate.mean, estimate.margin, unit)
