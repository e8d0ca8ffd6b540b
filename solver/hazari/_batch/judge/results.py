"""Who played well, and who won each match, as a summary gives them."""

from dataclasses import dataclass
from typing import NamedTuple

from hazari._batch.judge.ledger import Account, Ledger
from hazari._batch.judge.mistakes import RowMistake, row_mistakes
from hazari._errors import legible
from hazari._game.objectives import OBJECTIVES
from hazari._game.options import Options
from hazari._game.wording import amount, counted
from hazari._kernels.play.matches import luck_of
from hazari._kernels.play.sittings import IN_DOUBT


class LuckParts(NamedTuple):
    """A result over par and its four parts, as text."""

    cards: str
    arranging: str
    others: str
    table: str
    over_par: str


@dataclass(frozen=True)
class PlayerResult:
    """Totals over the hands whose results count. For a player without any, they are over all."""

    name: str
    hands: int
    tricks: int | None
    points: int | None
    loss: float
    card_luck: float
    others_mistakes: int | None
    table_luck: float | None
    over_par: int | None  # card_luck - loss + others_mistakes + table_luck
    graded: int  # of those hands
    unrefereed: int
    loss_a_hand: float | None  # This and the next are of all the hands that came arranged.
    best_share: float | None
    loss_margin: float | None
    luck_margin: float | None  # of either luck
    matches_won: int
    mistakes: tuple[RowMistake, ...]

    def skill(self, objective: str) -> tuple[str, str]:
        """The loss a hand, and the share of best arrangements."""
        if self.loss_a_hand is None or self.best_share is None:
            return "-", "-"
        percent = round(100 * self.best_share)
        percent = percent if self.best_share == 1 else min(percent, 99)  # Only the perfect get 100.
        return amount(self.loss_a_hand, None, objective), f"{percent}%"

    def luck_parts(self, objective: str) -> LuckParts:
        """The table's luck takes up the rounding, so that what is shown adds up, as on the page."""
        decimals = max(OBJECTIVES[objective].decimals - 2, 0)

        def signed(value: float, decimals: int = decimals) -> str:
            return f"{value:+z,.{decimals}f}" if round(value, decimals) else f"{0:.{decimals}f}"

        cards, arranging = round(self.card_luck, decimals), -round(self.loss, decimals)
        lost = signed(arranging) if self.graded else "-"
        if self.over_par is None or self.others_mistakes is None:
            return LuckParts(signed(cards), lost, "-", "-", "-")
        table = self.over_par - cards - arranging - self.others_mistakes
        others, over_par = signed(self.others_mistakes, 0), signed(self.over_par, 0)
        return LuckParts(signed(cards), lost, others, signed(table), over_par)


@dataclass(frozen=True)
class MatchResult:
    players: tuple[str, ...]
    source: str | None
    line: int
    deals: int
    missed_deals: int
    points: tuple[int, ...]
    winner: str | None
    in_doubt: bool  # A missed deal, of this match or an earlier one, could change its winner.
    running: tuple[tuple[int, ...], ...]

    @property
    def from_first(self) -> list[tuple[str, int]]:
        return sorted(zip(self.players, self.points, strict=True), key=lambda score: -score[1])

    @property
    def outcome(self) -> str:
        deals = counted(self.deals, "deal")
        if self.in_doubt:
            return f"no sure winner after {deals}, as a deal with a bad row or name could change it"
        said = (
            f"{legible(self.winner)} won in {deals}" if self.winner else f"unfinished after {deals}"
        )
        if self.missed_deals:
            return f"{said}, not counting {self.missed_deals:,} with a bad row or name"
        return said


def best_first(players: tuple[PlayerResult, ...]) -> list[PlayerResult]:
    """Sort players by what their arranging lost a hand, which is not luck, and then by result."""
    return sorted(
        players,
        key=lambda player: (
            player.loss_a_hand is None,
            player.loss_a_hand,
            -(player.over_par or 0),
        ),
    )


def player_results(ledger: Ledger, options: Options) -> tuple[PlayerResult, ...]:
    """The busiest players' results, in the order that they first appear."""
    return tuple(_player_result(account, options) for account in ledger.busiest())


def _player_result(account: Account, options: Options) -> PlayerResult:
    aside, with_results = account.aside, account.counted
    sums, objective = with_results if with_results.hands else aside, options.objective
    steps, taken = objective.total_steps, objective.payoff(sums.tricks, sums.points)
    par, has_result = objective.par * sums.hands, bool(with_results.hands)
    card_luck, table_luck = luck_of(
        sums.against_best * steps, sums.expected, sums.loss, par * steps
    )
    graded = aside.graded + with_results.graded
    return PlayerResult(
        name=account.name,
        hands=sums.hands,
        tricks=sums.tricks if has_result else None,
        points=sums.points if has_result else None,
        loss=sums.loss / steps,
        card_luck=card_luck / steps,
        others_mistakes=taken - sums.against_best if has_result else None,
        table_luck=table_luck / steps if has_result else None,
        over_par=taken - par if has_result else None,
        graded=sums.graded,
        unrefereed=aside.hands,
        loss_a_hand=(aside.loss + with_results.loss) / (steps * graded) if graded else None,
        best_share=(aside.at_best + with_results.at_best) / graded if graded else None,
        loss_margin=sums.loss_margin / steps if options.samples else None,
        luck_margin=sums.luck_margin / steps if options.samples else None,
        matches_won=account.matches_won,
        mistakes=row_mistakes(account.mistakes, options),
    )


def match_results(ledger: Ledger) -> tuple[MatchResult, ...]:
    names = ledger.names_of(player for match in ledger.matches.listed for player in match.players)
    return tuple(
        MatchResult(
            players=tuple(names[player] for player in match.players),
            source=match.origin.removesuffix(": ") or None,
            line=match.line,
            deals=match.deals,
            missed_deals=match.missed,
            points=tuple(match.totals),
            winner=names.get(match.winner),
            in_doubt=match.winner == IN_DOUBT,
            running=tuple(map(tuple, match.running)),
        )
        for match in ledger.matches.listed
    )
