"""The commands about one hand, one deal or one trick."""

from dataclasses import asdict
from typing import Any

import click

import hazari
from hazari._cli import flags
from hazari._errors import HazariError
from hazari._game.cards import names_of, text_of
from hazari._game.options import DEFAULT_SAMPLES, checked_rules
from hazari._game.parse import read_arrangement
from hazari._game.rules import type_of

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


@click.command()
@click.argument("groups", nargs=-1, required=True, metavar="GROUP...")
@flags.flags(flags.house_rules, flags.as_json)
def rank(groups: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Say which of some groups wins, and why.

    Give groups of 3 or 4 cards in the order of play: each in quotes, or with | between them.

    \b
    Examples:
      hazari-solve rank "AH 2S 3C" "KH QS JD"
      hazari-solve rank "9S 9H KD 5H | 9D 9C KS 2C" --spare-breaks-ties
    """
    from hazari._cli.views.showdown import show_showdown
    from hazari._game.showdown import read_groups, settle

    rules = checked_rules(**settings)
    showdown = settle(read_groups(groups), rules)
    if as_json:
        played = [
            hazari.PlayedGroup(names_of(cards), type_of(strength), strength)
            for cards, strength in showdown.groups
        ]
        about = {"groups": [*map(asdict, played)], "winner": showdown.order[0] + 1}
        flags.print_json(about | {"repeated": names_of(showdown.repeated)})
    else:
        show_showdown(showdown, rules)
