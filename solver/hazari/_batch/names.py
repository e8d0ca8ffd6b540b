"""The names that mean something in a file: of columns, of seats and of players.

A new name for a column goes here, and nowhere else. `layout` decides what to make of the names.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, takewhile
from typing import Literal

from hazari._game.card_text import TO_PLAIN
from hazari._game.cards import HAND_SIZE

Names = tuple[str, ...]  # each as `plain_name` gives it
# How a row holds its cards: in one column, a column a card, a column a group or a column a seat.
Kind = Literal["hand", "cards", "groups", "seats"]

LONGEST_NAME = 100  # characters of a player's name, in a column's heading or a summary

SEAT = "seat"
SEAT_NAMES = (SEAT, "seatno", "seatnumber", "seatindex", "seatid")
ROUND = "round"  # It identifies a deal only where players are named, or four rows share it.
ID_NAMES = ("id", "handid", "dealid", "gameid", "board")
NUMBER_NAMES = ("hand", "deal", "game", "no", "number", "handno", "dealno")  # ids, failing those
DEALER_NAMES = ("dealer", "isdealer", "dealerseat", "dealerindex")
# These say that the order of play moves round.
LEAD_NAMES = ("leader", "dealer", "lead", "isleader", "leads", "leaderseat", *DEALER_NAMES[1:])
PLAYER_NAMES = ("player", "playername", "name")
PLAYER_ID_NAMES = ("playerid", "userid", "memberid")
SPARE_NAMES = ("spare", "sparecard", "extra", "extracard")
OWN_NAMES = {"line", SEAT, "hand", "group1", "expectedtricks", "error"}  # in our own results
COMPASS = ("north", "east", "south", "west")
SEAT_STEMS = (SEAT, "player", "hand", "p", "h", "s")

# The four columns that name the players of a deal.
NAME_COLUMNS = ("name1", "name2", "name3", "name4")
PLAYER_COLUMNS = (
    ("player1", "player2", "player3", "player4"),
    NAME_COLUMNS,
    ("player1name", "player2name", "player3name", "player4name"),
    ("playername1", "playername2", "playername3", "playername4"),
    ("p1", "p2", "p3", "p4"),
    COMPASS,
)

# Keys inside a nested value. An object's cards are under the first of CARD_KEYS that it has.
CARD_KEYS = ("groups", "arrangement", "cards", "hand")
DEAL_KEYS = ("seats", "deal", "players")  # of a list that is one deal, and not four rows
GROUP_KEYS = ("group", "groupindex", "groupno", "set", "trick")  # in a card's own object
PLAYER_LIST_KEYS = ("players", "names", "playernames", "player", "name")

# A column with such a name gets a note if it is not used, and no other column does its job.
LIKE_A_PLAYER = re.compile(
    "(?:player|user|member|nick|person|who|agent)(?:s|id|index|name|[0-9])*"
    "|(?:display|full|screen|)names?[0-9]?|নাম|খেলো.*"
)
LIKE_A_SEAT = re.compile("seat.*|(?:table|play|turn|)(?:position|pos|order|chair|direction)s?")
LIKE_A_LEAD = re.compile(
    ".*(?:lead|dealer).*|(?:dealtby|led|start(?:s|ed|er)|open(?:s|ed|er)|(?:goes|went|plays?|)first"
    "|(?:first|start|starting)(?:player|seat|toplay|turn))[?]?"
)
# These head the columns of a sheet that has a row a player and a column a deal.
LIKE_A_DEAL = re.compile("(?:deal|round|game|board|match)[0-9]+")
_CARD_OF_A_GROUP = re.compile("(?:group|g|trick|set)([0-4])(?:card|c|)([0-4])")

_ONE_COLUMN: dict[Kind, Names] = {
    "hand": ("hand", "cards", "deal", "hands", "seats", "holding"),
    "groups": ("arrangement", "groups"),
}
# For each kind, the least number of columns, and what may stand before their numbers.
_NUMBERED: dict[Kind, tuple[int, Names]] = {
    "cards": (13, ("card", "c")),
    "groups": (4, ("group", "g", "trick", "set")),
    "seats": (4, SEAT_STEMS),
}
_SEAT_OF_NAME = {
    first: {
        stem + name: seat
        for names in (numbers, "nesw", COMPASS)
        for seat, name in enumerate(names, 1)
        for stem in ("", SEAT)
    }
    for first, numbers in enumerate(("0123", "1234"))
}
_COLUMNS = {*SEAT_NAMES, ROUND, *ID_NAMES, *NUMBER_NAMES, *LEAD_NAMES, *PLAYER_NAMES, *COMPASS}
_COLUMNS.update(*_ONE_COLUMN.values())
_STEMS = {"name", *(stem for _, stems in _NUMBERED.values() for stem in stems)}
# A heading like these is a place at the table or in the sheet, and not a person.
_PLACE = "(?:[a-dnesw]|[0-9]*|first|second|third|fourth)"
_THING = "(?:hand|seat|cards?|col|column|field|unnamed|pos|position)"
_NOBODY = re.compile(
    f"{_PLACE}{_THING}|{_THING}{_PLACE}|[a-z]?[0-9]+|player[0-9]"
    "|(?:first|second|third|fourth|)(?:player)?"
)

_LABEL = re.compile("[a-z]|.*[0-9].*|top|bottom|left|right|up|down|me|you|red|blue|green|yellow")

_YES = ("x", "y", "yes", "true", "t", "1", "1.0", "*", *"✓✔☑☒✅")
BLANK = ("", "-")
_NO = (*BLANK, "n", "no", "false", "f", "0", "0.0", *"☐□⬜")


def name_key(name: str) -> str:
    """Two names are the same if they differ only in case, spacing or how an accent is encoded."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def plain_name(cell: str) -> str:
    """Card_01, card 1 and CARD1 are one name for a column."""
    return _plain_name(cell[:200])


@lru_cache(4096)  # Every row of JSON repeats its keys, and every deal its seats.
def _plain_name(cell: str) -> str:
    return re.sub(r"[\s_\-.#:()\"'\ufeff]|(?<![0-9])0+(?=[0-9])", "", name_key(cell))


def first_of(cells: Mapping[str, str], names: Names) -> str:
    """The cell under the first of these names that is there."""
    return next((cells[name] for name in names if name in cells), "")


def ends_in_id(heading: str) -> bool:
    """This holds for round_id and roundId, but not for paid."""
    return re.search(r"(?:[\s_\-.](?i:id)|[a-z]I[dD])$", heading.strip()) is not None


def card_columns_among(names: Names) -> Iterator[tuple[Kind, Sequence[str]]]:
    """Each way in which these names say where the cards are, with its columns' names in order."""
    present = set(names)
    for kind, singles in _ONE_COLUMN.items():
        yield from ((kind, [name]) for name in singles if name in present)
    for kind, (least, stems) in _NUMBERED.items():
        for stem in stems:
            # All are taken, so that a card14 or a seat5 is not left out in silence.
            numbers = count(0 if f"{stem}0" in present else 1)
            found = list(takewhile(present.__contains__, (f"{stem}{n}" for n in numbers)))
            if len(found) >= least:
                yield kind, found
    if len(grouped := sorted(filter(_CARD_OF_A_GROUP.fullmatch, present))) == HAND_SIZE:
        yield "groups", grouped
    for seats in (COMPASS, "nesw"):
        if present.issuperset(seats):
            yield "seats", seats


def group_of_card(name: str) -> str | None:
    """The group's number in a name such as g2card1."""
    return match[1] if (match := _CARD_OF_A_GROUP.fullmatch(name)) else None


def is_a_column(name: str) -> bool:
    """Is it one of the names that mean something in a header?"""
    return name in _COLUMNS or (name[-1:].isdecimal() and name.rstrip("0123456789") in _STEMS)


def plain_place(cell: str) -> str:
    """A cell that may name a seat, as `plain_name` gives it, and with 2.0 or ২ as 2."""
    return plain_name(cell.strip().removesuffix(".0").translate(TO_PLAIN))


def seat_in(cell: str, first: int = 1) -> int | None:
    """The seat, 1 to 4, that a cell names. Its file counts seats from `first`."""
    return _SEAT_OF_NAME[first].get(plain_place(cell))


def first_number(cells: Iterable[str]) -> int | None:
    """Do these places count from 0 or from 1? None if they do not show it."""
    numbers = {plain_place(cell).removeprefix(SEAT) for cell in set(cells)}
    if "4" in numbers:
        return 1
    return 0 if "0" in numbers else None


def seat_order(names: Sequence[str]) -> list[int]:
    """The places of four seats' names in the order of play: as they say, or else as they stand."""
    return stated_order(names) or list(range(4))


def stated_order(names: Sequence[str]) -> list[int] | None:
    for signs in (COMPASS, "1234", "0123", "nesw"):
        # A single letter would be found inside most words, so it must be the whole name.
        shows = str.__eq__ if signs == "nesw" else str.__contains__
        places = [[at for at, name in enumerate(names) if shows(name, sign)] for sign in signs]
        if sorted(places) == [[0], [1], [2], [3]]:
            return [place for (place,) in places]
    return None


def are_people(headings: Sequence[str], lead_moves: bool = False) -> bool:
    """Do they name four people, and not seats? Player 1 is a seat, unless the lead moves round."""
    if len(headings) != 4 or max(map(len, headings)) > LONGEST_NAME:
        return False
    names = [*map(plain_name, headings)]
    if len(set(names)) != 4:
        return False
    if lead_moves and all(name.startswith("player") for name in names):
        return True
    # One alone may only look like a place, as Chand looks like hand C.
    places = sum(bool(_NOBODY.fullmatch(name)) for name in names)
    return all(names) and places <= 1 and not stated_order(names)


def are_labels(keys: Sequence[str]) -> bool:
    """Could they all be places at a table or ids, and not names?"""
    return all(_LABEL.fullmatch(plain_name(key)) for key in keys)


def could_be_a_name(cell: str) -> bool:
    """A word such as "absent" or "n/a" is more likely a remark."""
    word = cell.strip()
    return word[:1].isalpha() and not word.islower() and word.casefold() not in ("x", "n/a")


def are_the_same(names: Sequence[str], others: Sequence[str]) -> bool:
    """Are they the same people, in any order?"""
    return sorted(map(name_key, names)) == sorted(map(name_key, others))


def says_yes(cell: str) -> bool:
    return _as_a_mark(cell) in _YES


def says_no(cell: str) -> bool:
    return _as_a_mark(cell) in _NO


def _as_a_mark(cell: str) -> str:
    return cell.strip().casefold().removesuffix("\ufe0f")  # That ending makes a sign an emoji.


def place_named(cell: str, *namings: Sequence[str], first: int = 1) -> int | None:
    """Which of four hands a cell means, 0 to 3: by a name, as Player B or B, or else as a seat."""
    if not (wanted := plain_name(cell.strip().removesuffix(".0"))):
        return None
    # Where places count from 0, a 1 is not the column hand1.
    stems = () if first == 0 and wanted.isdecimal() else SEAT_STEMS
    for spellings in ([wanted], [stem + wanted for stem in stems]):
        for names in namings:
            places = [place for place, name in enumerate(names) if plain_name(name) in spellings]
            if places:
                return places[0] if len(places) == 1 else None
    seat = seat_in(cell, first)
    return None if seat is None else seat - 1
