"""Options that several commands share. Their values are checked by the library."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

import click

from hazari._game.house_rules import HouseRule, declared
from hazari._game.objectives import OBJECTIVES
from hazari._game.options import DEFAULT_TOP, MAX_SAMPLES, MAX_TOP, ODDS, OPPONENTS

Command = TypeVar("Command", bound=Callable[..., Any])
Flag = Callable[[Any], Any]


def flags(*chosen: Flag) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for flag in reversed(chosen):
            command = flag(command)
        return command

    return apply


def number(name: str, default: int | None, about: str) -> Flag:
    return click.option(name, type=int, metavar="N", default=default, show_default=True, help=about)


def _choice(name: str, choices: tuple[str, ...], about: str) -> Flag:
    return click.option(
        name, metavar="|".join(choices), default=choices[0], show_default=True, help=about
    )


def _house_rule(rule: HouseRule) -> Flag:
    about = f"House rule: {rule.about}"
    if isinstance(rule.choices, range):
        return number(rule.flag, int(rule.standard), about)
    if rule.choices:
        return click.option(rule.flag, metavar="|".join(rule.choices), help=about)
    return click.option(rule.flag, is_flag=True, help=about)


def samples(default: int) -> Flag:
    about = f"Deals of the unseen cards to play out, up to {MAX_SAMPLES:,}. 0 uses --odds."
    return number("--samples", default, about)


def top(about: str) -> Flag:
    return number("--top", DEFAULT_TOP, f"{about}, up to {MAX_TOP}.")


def output(about: str) -> Flag:
    return click.option("-o", "--output", metavar="FILE", help=about)


objective = _choice("--objective", tuple(OBJECTIVES), "What to maximise.")
opponents = _choice("--opponents", OPPONENTS, "How the others are assumed to arrange.")
odds = _choice("--odds", ODDS, "Without samples: this hand's own odds, or the plain table's.")
seat = click.option(
    "--seat", type=int, metavar="1-4", help="Your turn in the first trick, if known."
)
seed = number("--seed", 0, "The same seed gives the same output.")
workers = number("--workers", None, "Threads.  [default: the usable cores]")
table = click.option("--table", metavar="FILE", help="A table that 'calibrate' wrote.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
house_rules = flags(*map(_house_rule, declared()))
rules_of_the_deal = flags(*(_house_rule(rule) for rule in declared() if rule.of_the_deal))
solver = flags(objective, odds, opponents, seed, house_rules, table, workers, as_json)


def was_given(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is not click.core.ParameterSource.DEFAULT


def print_json(result: Any) -> None:
    print(json.dumps(result if isinstance(result, dict) else asdict(result)))
