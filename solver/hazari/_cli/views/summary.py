"""How a batch's summary looks."""

from typing import TextIO

from rich.text import Text

from hazari._batch.write.fairness import WHAT_IT_CANNOT_SEE, Fairness
from hazari._batch.write.mistakes import RowMistake
from hazari._batch.write.summary import ClubSummary, Estimate, PlayerResult, Summary, best_first
from hazari._cli.views.screen import Screen
from hazari._display.words import house_rules
from hazari._errors import legible
from hazari._game.wording import amount, counted, share, unsampled_odds

_MOST_PLAYERS, _MOST_MATCHES, _MOST_DEALS = 30, 10, 16  # that are shown
_WIDEST_NAME = 20
_ELSEWHERE = "--json and --report have more."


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
    if isinstance(summary, ClubSummary) and summary.players:
        _show_players(screen, summary)
        _show_matches(screen, summary)
    if summary.solved:
        _show_means(screen, summary)
    if summary.seats:
        rows = (
            [
                f"seat {result.seat}",
                _shown(result.tricks, "tricks"),
                _shown(result.points, "points"),
            ]
            for result in summary.seats
        )
        screen.say(
            "", screen.table([counted(summary.deals, "deal"), "tricks", "points"], rows, right=1)
        )
    if summary.fairness and summary.cards_by_seat:
        _show_shuffle(screen, summary.fairness, summary.cards_by_seat)
    for mistake in summary.mistakes:
        _show_mistake(screen, mistake, summary.objective)
    if summary.mistakes:
        screen.say("* changes company.", style="dim")
    sampled = f"Odds from {counted(summary.samples, 'sample')} a hand. "
    odds = sampled if summary.samples else f"From {unsampled_odds(summary.odds)} a hand.\n"
    screen.say("", f"{odds}± is the 95% margin of a mean.", *house_rules(summary), style="dim")


def _show_shuffle(screen: Screen, fairness: Fairness, counts: dict[str, tuple[int, ...]]) -> None:
    def mark(count: int) -> str:
        surprise = fairness.surprise(count)
        if abs(surprise) < 2:
            return "."
        if abs(surprise) < 4:
            return "+" if surprise > 0 else "-"
        return "#" if surprise > 0 else "="

    suits = [[card for card in counts if card[1] == suit] for suit in "SHDC"]
    header = [
        "",
        *(screen.face(cards[0])[1:] + "".join(card[0] for card in cards) for cards in suits),
    ]
    rows = (
        [
            f"seat {seat + 1}",
            *("".join(mark(counts[card][seat]) for card in cards) for cards in suits),
        ]
        for seat in range(4)
    )
    screen.say("", f"{fairness.verdict}.", style="bold")
    screen.say(f"{fairness.evidence}.", screen.table(header, rows, right=1))
    screen.say(
        "+ is dealt more and - less, by 2 standard deviations; chance marks about 9.",
        "# and = are 4, which chance seldom gives.",
        WHAT_IT_CANNOT_SEE,
        style="dim",
    )


def _show_mistake(screen: Screen, mistake: RowMistake, objective: str) -> None:
    best, moved = mistake.nearest_best()
    who = f"{legible(mistake.player)}, " if mistake.player else ""
    screen.say("", f"{mistake.verdict(objective)}: {who}{mistake.place}", style="bold")
    for label, groups in (("  played  ", mistake.played), ("  solver  ", best)):
        screen.say(Text(label) + screen.arrangement(groups, moved))


def _show_players(screen: Screen, summary: ClubSummary) -> None:
    def row(player: PlayerResult) -> list[str]:
        counts = (player.hands, player.tricks, player.points)
        shown = ("-" if count is None else f"{count:,}" for count in counts)
        return [_short(player.name), *shown, *player.split(summary.objective)]

    players = best_first(summary.players)[:_MOST_PLAYERS]
    header = ["Player", "hands", "tricks", "points", "cards", "arranging", "table", "over par"]
    screen.say("", screen.table(header, map(row, players), right=1))
    screen.say(
        f"Luck of the cards + arranging + luck of the table = {summary.objective} over par.",
        *summary.margins_in_words,
        style="dim",
    )
    if len(summary.players) > len(players):
        screen.say(f"The best {len(players)} of {len(summary.players):,} players. {_ELSEWHERE}")
    worst = [
        [_short(player.name), mistake.verdict(summary.objective), mistake.place]
        for player in players
        for mistake in player.mistakes[:1]
    ]
    if worst:
        screen.say("", screen.table(["Player", "worst mistake", "where"], worst))


def _show_matches(screen: Screen, summary: ClubSummary) -> None:
    """The running score is for the last, which may be going on."""
    matches = summary.matches[:_MOST_MATCHES]
    if matches:
        screen.say("")
    for number, match in enumerate(matches, 1):
        screen.say(f"Match {number}: {match.outcome}.", style="bold")
        if number == len(matches) and 0 < len(match.running) == match.deals:
            rows = [
                [f"  deal {deal}", *(f"{total:,}" for total in totals)]
                for deal, totals in enumerate(match.running, 1)
            ]
            header = ["  after", *map(_short, match.players)]
            screen.say(screen.table(header, rows[-_MOST_DEALS:], right=1))
        else:
            screen.say(
                "  " + ", ".join(f"{legible(who)} {total:,}" for who, total in match.standing)
            )
    if len(summary.matches) > len(matches):
        screen.say(f"The first {len(matches)} matches. {_ELSEWHERE}")


def _short(name: str) -> str:
    """A long one would squeeze a table's figures."""
    shown = legible(name)
    return shown if len(shown) <= _WIDEST_NAME else shown[: _WIDEST_NAME - 3] + "..."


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
