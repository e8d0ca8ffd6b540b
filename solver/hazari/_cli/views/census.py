"""How a census looks."""

from bisect import bisect_left
from itertools import accumulate
from typing import Any

from rich.text import Text

from hazari._census.tally import TROY_FIELDS
from hazari._cli.views.screen import Screen
from hazari._game import house_rules
from hazari._game.rules import TYPES, Rules
from hazari._game.wording import UNSAMPLED_ODDS, counted, share

Summary = dict[str, Any]

_PATTERNS_SHOWN = 5


def show_census(census: Summary) -> None:
    screen, hands = Screen(), census["hands"]
    shapes = [each["shape"] for each in census["shapes"]]
    which = f"of shape {shapes[0]}" if len(shapes) == 1 else f"in {len(shapes)} shapes"
    screen.say(f"All {hands:,} hands {which}, arranged for {census['objective']}", style="bold")
    screen.say(
        f"They expect {census['expected_tricks']:.4f} tricks on average. {_spread(census)}",
        f"{share(census['with_troy'], hands)} hold three or four of a value.",
        "",
    )
    by_type = (
        [name, *(share(group[name], hands) for group in census["types"])] for name in TYPES[::-1]
    )
    screen.say(screen.table(["Type", *(f"trick {n}" for n in (1, 2, 3, 4))], by_type, right=1), "")
    patterns = (
        [", ".join(pattern["types"]), share(pattern["hands"], hands)]
        for pattern in census["patterns"][:_PATTERNS_SHOWN]
    )
    screen.say(screen.table(["Commonest patterns", "hands"], patterns, right=1), "")
    if troys := _troy_rows(census):
        screen.say(screen.table(["Troy", "held", "broken up"], troys, right=1), "")
    for name in ("best", "worst"):
        extreme = census[name]
        worth = f"{extreme['expected_tricks']:.4f} tricks, for {counted(extreme['hands'], 'hand')}"
        screen.say(f"The {name}: {worth} such as", Text("  ") + screen.hand(extreme["example"]))
    screen.say("", *_footnotes(census), style="dim")


def _spread(census: Summary) -> str:
    so_far = list(accumulate(census["by_tricks"]))
    low, high = (
        census["tricks_step"] * bisect_left(so_far, part * census["hands"]) for part in (0.25, 0.75)
    )
    return f"The middle half expect {low:.2f} to {high:.2f}."


def _troy_rows(census: Summary) -> list[list[str]]:
    rows = []
    for troy in census["troys"]:
        held, broken = (
            sum(troy[way][count] for way in TROY_FIELDS) for count in ("hands", "broken")
        )
        if held:
            name = "-".join([troy["value"].replace("T", "10")] * 3)
            rows.append([name, share(held, census["hands"]), share(broken, held)])
    return rows


def _footnotes(census: Summary) -> list[str]:
    seat = f"seat {census['seat']}" if census["seat"] else "seat unknown"
    game = [
        f"{census['opponents']} opponents",
        seat,
        *house_rules.in_words(Rules(**census["rules"])),
    ]
    return [
        f"The counts are exact for {UNSAMPLED_ODDS[census['odds']][0]}, a fitted model:"
        f" {', '.join(game)}.",
        f"Hands that differ only in their suits' names are solved once: {census['classes']:,}."
        f" The exhaustive search checked {census['checked']:,} of those, and agreed.",
    ]
