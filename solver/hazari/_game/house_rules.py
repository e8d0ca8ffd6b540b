"""The house rules, each declared once.

A field of `HouseRules` becomes a keyword of every function, a flag of every command, a field of
every result and a line of description. A rule of the deal is also a part of a cached table's name.
"""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

Setting = str | bool | int


class HouseRule(NamedTuple):
    """One without choices is a switch."""

    keyword: str
    standard: Setting
    label: str  # in a sentence
    about: str  # in --help
    choices: tuple[str, ...] | range = ()  # words besides the standard one, or numbers
    of_the_deal: bool = True  # A rule of the match changes no odds.

    @property
    def flag(self) -> str:
        return "--" + self.keyword.replace("_", "-")


def _rule(standard: Setting, label: str, about: str, **kind: object) -> Any:
    return field(default=standard, metadata={"label": label, "about": about, **kind})


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    a23: str = _rule(
        "second", "A-2-3", "A-2-3 is the best or worst run.", choices=("top", "bottom")
    )
    free_fourth: bool = _rule(False, "free fourth", "the last group may be any strength.")
    spare_breaks_ties: bool = _rule(
        False, "spare breaks ties", "of equal last groups, the higher spare wins."
    )
    fixed_order: bool = _rule(False, "fixed order", "seat 1 leads every trick.")
    target: int = _rule(
        1000, "target", "a match ends at N points.", choices=range(1, 100_001), of_the_deal=False
    )


@cache
def declared() -> list[HouseRule]:
    standard = HouseRules()
    return [
        HouseRule(declaration.name, getattr(standard, declaration.name), **declaration.metadata)
        for declaration in fields(HouseRules)
    ]


def settings(rules: HouseRules) -> list[tuple[HouseRule, Setting]]:
    return [(rule, getattr(rules, rule.keyword)) for rule in declared()]


def keywords(rules: HouseRules) -> dict[str, Any]:
    return {rule.keyword: value for rule, value in settings(rules)}


def unusual_keywords(rules: HouseRules) -> dict[str, Any]:
    return {rule.keyword: value for rule, value in settings(rules) if value != rule.standard}


def short_name(rules: HouseRules) -> str:
    """Different for any two ways to play a deal, and fit for a file: a23-top-free-fourth."""
    return "-".join(
        f"{rule.flag[2:]}-{value}" if rule.choices else rule.flag[2:]
        for rule, value in settings(rules)
        if value and rule.of_the_deal
    )


def as_flags(rules: HouseRules) -> list[str]:
    """The rules that are not standard, as flags: --a23 top, --free-fourth."""
    return [
        f"{rule.flag} {value}" if rule.choices else rule.flag
        for rule, value in settings(rules)
        if value != rule.standard
    ]


def in_words(rules: HouseRules) -> list[str]:
    """The rules that are not standard, in words: A-2-3 top, free fourth."""
    return [
        f"{rule.label} {value}" if rule.choices else rule.label
        for rule, value in settings(rules)
        if value != rule.standard
    ]
