"""The commands about one hand or one deal."""

from typing import Any

import click

import hazari
from hazari._cli import flags
from hazari._errors import HazariError
from hazari._game.cards import text_of
from hazari._game.options import DEFAULT_SAMPLES
from hazari._game.parse import read_arrangement

_ranked = click.option(
    "--ranked", is_flag=True, help="List by score alone, weaker copies of one plan included."
)
_against = click.option(
    "--against", metavar="ARRANGEMENT", help="Compare with another arrangement of the same cards."
)


@click.command()
@click.argument("hand", nargs=-1, required=True)
@flags.flags(flags.samples(DEFAULT_SAMPLES), flags.seat)
@flags.flags(flags.top("Arrangements to show"), _ranked, flags.solver)
def solve(hand: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Arrange a hand. The word 'solve' may be left out.

    \b
    Examples:
      hazari-solve "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"
      hazari-solve AKQ3.A76.A94.952 --seat 2 --objective points
    """
    solution = hazari.solve(" ".join(hand), **options)
    if as_json:
        flags.print_json(solution)
    else:
        from hazari._cli.views.hand import show_solution

        show_solution(solution, options["top"], _grouping_in(" ".join(hand)))


def _grouping_in(hand: str) -> str | None:
    """A hand that was typed as an arrangement, as `review` takes it."""
    try:
        return " | ".join(map(text_of, read_arrangement(hand)))
    except HazariError:
        return None


@click.command()
@click.argument("arrangement", nargs=-1, required=True)
@flags.flags(_against, flags.samples(DEFAULT_SAMPLES), flags.seat, flags.solver)
def review(arrangement: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Grade your own arrangement against the best.

    Put | between the groups, in any order. Exit 1 means that it is illegal.

    \b
    Examples:
      hazari-solve review "AS AH AD | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D"
      hazari-solve review "AS AH AD | 7H 6H 5C | 4D 3S 2C | KS QS 9C 9D" \\
        --against "AS KS QS | 7H 6H 5C | 4D 3S 2C | AH AD 9C 9D"
    """
    result = hazari.review(" ".join(arrangement), **options)
    if as_json:
        flags.print_json(result)
    else:
        from hazari._cli.views.hand import show_review

        show_review(result)
    return 0 if result.legal else 1


@click.command()
@click.argument("hands", nargs=-1, metavar="H1 H2 H3 H4")
@flags.flags(flags.samples(DEFAULT_SAMPLES), flags.solver)
def play(hands: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Referee one deal, trick by trick.

    Give the hands in seat order: each in quotes, or all in one with / between. One without | is
    solved first, unaware of the others.

    \b
    Example:
      hazari-solve play KT3.T95.K5.Q8642 A642.AK8.QT98.T3 J5.JQ762.2.AKJ95 \\
        "7S 7D 7C | AD 6D 3D | QS 9S 8S | JD 4H 4D 3H"
    """
    deal = hazari.play(*hands, **options)
    if as_json:
        flags.print_json(deal)
    else:
        from hazari._cli.views.play import show_deal

        show_deal(deal)
