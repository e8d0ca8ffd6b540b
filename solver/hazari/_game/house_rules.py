"""The house rules, each declared once.

A field of `HouseRules` becomes a keyword of every function, a flag of every command, a field of
every result, a part of a cached table's name and a line of description.
"""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple


class HouseRule(NamedTuple):
    keyword: str
    standard: str | bool
    label: str  # in a sentence
    about: str  # in --help
    choices: tuple[str, ...]  # besides the standard one; none for a switch

    @property
    def flag(self) -> str:
        return "--" + self.keyword.replace("_", "-")


def _rule(standard: str | bool, label: str, about: str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=standard, metadata={"label": label, "about": about, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    a23: str = _rule("second", "A-2-3", "A-2-3 is the best or worst run.", ("top", "bottom"))
    free_fourth: bool = _rule(False, "free fourth", "the last group may be any strength.")


@cache
def declared() -> list[HouseRule]:
    standard = HouseRules()
    return [
        HouseRule(each.name, getattr(standard, each.name), **each.metadata)
        for each in fields(HouseRules)
    ]


def settings(rules: HouseRules) -> list[tuple[HouseRule, str | bool]]:
    return [(rule, getattr(rules, rule.keyword)) for rule in declared()]


def keywords(rules: HouseRules) -> dict[str, Any]:
    return {rule.keyword: value for rule, value in settings(rules)}


def short_name(rules: HouseRules) -> str:
    """Different for any two sets of rules, and fit for a file: a23-top-free-fourth."""
    parts = (
        rule.flag[2:] + f"-{value}" * bool(rule.choices) for rule, value in settings(rules) if value
    )
    return "-".join(parts)


def in_words(rules: HouseRules) -> list[str]:
    """Those that are not standard: A-2-3 top, free fourth."""
    return [
        rule.label + f" {value}" * bool(rule.choices)
        for rule, value in settings(rules)
        if value != rule.standard
    ]
