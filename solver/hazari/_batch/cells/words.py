"""The words that mean something in a file, in its headings and in its cells.

A new name for a column goes here, and nowhere else. All are spelt as `plain_name` gives them.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, takewhile
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells.texts import Texts, keys_of, matching, replaced, strings
from hazari._game.card_text import TO_PLAIN
from hazari._game.cards import HAND_SIZE
from hazari._kernels.data import Array

LONGEST_NAME = 100  # characters of a player's name, in a column's heading or a summary

# Columns of cards.

# How a row holds its cards: in one column, a column a card, a column a group or a column a seat.
Kind = Literal["hand", "cards", "groups", "seats"]

HANDS = ("hand", "cards", "deal", "hands", "seats", "holding")
ARRANGEMENTS = ("arrangement", "groups", "arrangements")
SPARES = ("spare", "sparecard", "extra", "extracard")
GROUP_STEMS = ("group", "g", "trick", "set")
COMPASS = ("north", "east", "south", "west")
_SEAT_STEMS = ("seat", "player", "hand", "p", "h", "s")
_NUMBERED: dict[Kind, tuple[int, Sequence[str]]] = {  # the fewest columns, and their stems
    "cards": (HAND_SIZE, ("card", "c")),
    "groups": (4, GROUP_STEMS),
    "seats": (4, _SEAT_STEMS),
}
CARD_OF_A_GROUP = re.compile("(?:group|g|trick|set)([0-4])(?:card|c|)([0-4])")
OWN_RESULT = {"line", "seat", "hand", "group1", "expectedtricks", "error"}

# The other roles. In each list the likeliest name comes first.

IDS = ("id", "handid", "dealid", "gameid", "board")
DEAL_NUMBERS = ("hand", "deal", "game", "no", "number", "handno", "dealno")  # ids, failing those
ROUNDS = ("round", "roundno", "roundid", "roundnumber", "dealnumber", "handnumber", "দান")
COUNTERS = ("dealno", "handno", "deal", "hand", "board", "no", "number")  # of a match's deals
SEATS = ("seat", "seatno", "seatnumber", "seatindex", "seatid")
ORDERS = ("playorder", "orderofplay", "turnorder", "playposition", "playseq")
NAMES = (
    *("player", "playername", "name", "username", "nickname", "nick", "displayname"),
    *("screenname", "fullname", "user", "member", "players", "names", "playernames"),
    *("who", "whoplayed", "person", "agent", "নাম", "খেলো\u09af\u09bcা\u09a1\u09bc"),
)
ID_LISTS = ("playerids", "userids")
PLAYER_IDS = ("playerid", "userid", "memberid", "uid", *ID_LISTS)
PLAYER_PLACES = ("playerindex", "playeridx", "playerno")  # These point into a list of players.
LEADERS = (
    *("leader", "lead", "isleader", "leads", "leaderseat", "leadseat", "leadername"),
    *("leaderid", "leaderindex", "firstplayer", "firstseat", "firsttoplay", "startingplayer"),
    *("leaderpos", "leaderuserid", "leadplayerindex", "startingseat", "ledby", "wholed"),
)
DEALERS = (
    *("dealer", "isdealer", "dealerseat", "dealerindex", "dealername", "dealerid", "dealtby"),
    *("dealerpos", "dealerposition", "dealeruserid", "dealerplayerid", "whodealt"),
)
MATCHES = ("match", "matchid", "matchno", "matchnumber")
GAMES = ("gameid", "game", "gameno")  # A game is a match only if it has several deals.
POINTS = ("points", "score", "pts", "scores", "pointswon")
DATES = ("date", "day", "evening", "datetime", "timestamp", "playedat", "createdat", "ts", "তারিখ")
TIMES = ("time",)
TABLES = ("table", "tableid", "tableno", "room", "roomid", "session", "sessionid")
EVENTS = ("event", "type", "eventtype", "kind", "action", "op", "msg", "message")

# A column with such a name may say who plays when, so it is never passed over in silence.
LIKE_A_LEAD = re.compile(
    ".*(?:lead|dealer).*|(?:led|start(?:s|ed|er)|open(?:s|ed|er)|(?:goes|went|plays?|)first"
    "|(?:first|start|starting)(?:player|seat|turn)|button|eldest)[?]?"
)
# These say who plays when only if their cells are places.
LIKE_A_SEAT = re.compile(
    "(?:table|seat|)(?:position|pos|chair|direction)s?|seating|(?:seat|seating|table)order"
)
LIKE_AN_ORDER = re.compile("(?:first|trick1?|play|)(?:order|turn)")
# With such a name a column does not, though its cells may look like seats or players.
UNLIKE_A_SEAT = re.compile(
    ".*(?:win|won|loser|bot|human|host|scorer|rank|finish|trick|point|score|stake|level|version"
    "|count|table|room|court|week|session|team|rating|status|vul|declarer).*|(?:is|)ai|line|row|.*id"
)
# These head the columns of a sheet that has a row a player and a column a deal.
LIKE_A_DEAL = re.compile("(?:deal|round|game|board|match)[0-9]+")
LIKE_A_TABLE = re.compile("(?:table|match|evening|session|game|room|টেবিল)[0-9a-d]*")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
LIKE_A_DAY = re.compile(
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}\b"
    rf"|\b\d\d?(?:st|nd|rd|th|)[ -]?{_MONTH}(?:[ ,-]+\d{{4}})?|\b{_MONTH} ?\d\d?\b(?:,? \d{{4}})?"
    r"|\b(?:evening|night|week|day) ?\d+",
    re.IGNORECASE,
)
HEADING_OF_A_HAND = re.compile(r"(?i)(.+?)(?:['’]s)?[ _-](?:hand|cards|arrangement|groups)")
LIKE_A_TOTAL = r"(?i)^\s*(?:(?:grand|sub|running|final)[- ]?)?(?:totals?\b|sum\W*$|scores?\W*$|মোট)"
LIKE_A_REMARK = r"[\pL\pM]{3}\S*\s+\S+\s+\S"  # three words or more

_KNOWN = {*HANDS, *ARRANGEMENTS, *COMPASS, *IDS, *DEAL_NUMBERS, *ROUNDS, *SEATS, *ORDERS, *NAMES}
_KNOWN |= {*PLAYER_PLACES, *PLAYER_IDS, *LEADERS, *DEALERS, *MATCHES, *POINTS, *DATES, *TIMES}
_KNOWN |= {*TABLES, *EVENTS}
_STEMS = {"name", *POINTS, *(stem for _, stems in _NUMBERED.values() for stem in stems)}


@lru_cache(4096)
def plain_name(cell: str) -> str:
    """Card_01, card 1 and CARD1 are one name for a column."""
    return re.sub(r"[\s_\-.#:()\[\]/\"']|(?<![0-9])0+(?=[0-9])", "", name_key(cell[:200]))


def is_known(name: str) -> bool:
    return name in _KNOWN or (name[-1:].isdecimal() and name.rstrip("0123456789") in _STEMS)


def ends_in_id(heading: str) -> bool:
    """This holds for round_id and roundId, but not for paid."""
    return re.search(r"(?:[\s_\-.](?i:id)|[a-z]I[dD])$", heading.strip()) is not None


def card_columns_among(names: Sequence[str]) -> Iterator[tuple[Kind, Sequence[str]]]:
    """Each way in which these names say where the cards are, with its columns' names in order."""
    present = set(names)
    yield from (("hand", [name]) for name in HANDS if name in present)
    yield from (("groups", [name]) for name in ARRANGEMENTS if name in present)
    for kind, (fewest, stems) in _NUMBERED.items():
        for stem in stems:
            # All are taken, so that a card14 or a seat5 is not left out in silence.
            numbers = count(0 if f"{stem}0" in present else 1)
            found = list(takewhile(present.__contains__, (f"{stem}{n}" for n in numbers)))
            if len(found) >= fewest:
                yield kind, found
    if len(grouped := sorted(filter(CARD_OF_A_GROUP.fullmatch, present))) == HAND_SIZE:
        yield "groups", grouped
    yield from (("seats", seats) for seats in (COMPASS, "nesw") if present.issuperset(seats))


def names_cards(headings: Sequence[str]) -> bool:
    return any(card_columns_among([*map(plain_name, headings)]))


# People's names.

# What people write where there is no name or no cards.
NOBODY = ("", "x", "?", "na", "none", "null", "nan", "–", "—")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")


def name_key(name: str) -> str:
    """Names are the same if they differ only in case, spacing or what cannot be seen."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", name).split()).casefold())


def name_keys(names: Texts) -> Array:
    """A number for each name, which is the same where `name_key` is."""
    coded = names.dictionary_encode()
    distinct = coded.dictionary
    is_odd = matching(distinct, "[^ -~]|^ | $|  ")
    mended = strings([*map(name_key, distinct.filter(is_odd).to_pylist())])
    keys = keys_of(replaced(pc.ascii_lower(distinct), is_odd, mended))
    return np.asarray(keys[coded.indices.to_numpy()])


# Places at the table.

NO_PLACE = -1
_SIDE = "[0-4]|north|east|south|west|[nesw]"
_THING = "seat|player|hand|cards?|holding|groups|arrangement|played|dealt|pos|position"
_FACT = "|".join([_THING, "name", "playername", *POINTS])
# A place is the whole word, or all that is left beside one of ours. So omar27 and Wes are none.
_PLACE_IN_A_HEADING = re.compile(f"({_FACT}|[phs](?=[0-4])|)({_SIDE})({_FACT}|)")
_OF_A_PLAYER = "|".join([_FACT, "id", *NAMES, *PLAYER_IDS])
_FACT_OF_A_PLACE = re.compile(f"({_OF_A_PLAYER}|[phs](?=[0-4])|)({_SIDE})({_OF_A_PLAYER}|)")
_COMPASS_FIRST = 10  # Points of the compass are numbered apart, as they count from neither 0 nor 1.
_ORDINALS = {
    word: _COMPASS_FIRST + turn
    for ordinals in ("1st 2nd 3rd 4th", "first second third fourth")
    for turn, word in enumerate(ordinals.split())
}
_LETTERED = re.compile(
    f"(?:{_THING}|col|column|field|unnamed|)(?:[a-d]|[0-9]?|first|second|third|fourth)(?:{_THING}|)"
)


def place_in(cell: str) -> int:
    """The place that a cell or heading gives, for `turns_of`; or NO_PLACE."""
    plain = plain_name(cell.strip().removesuffix(".0").translate(TO_PLAIN))
    if plain in _ORDINALS:
        return _ORDINALS[plain]
    if not (match := _PLACE_IN_A_HEADING.fullmatch(plain)):
        return NO_PLACE
    side = match[2]
    return int(side) if side.isdecimal() else _COMPASS_FIRST + "nesw".index(side[0])


def turns_of(places: Array, first: int) -> Array:
    """Places as 0 to 3, or NO_PLACE, where a file's numbers count from `first`."""
    turns = np.where(places >= _COMPASS_FIRST, places - _COMPASS_FIRST, places - first)
    return np.where((places != NO_PLACE) & (turns >= 0) & (turns < 4), turns, NO_PLACE)


def first_number(places: Iterable[int]) -> int | None:
    """Do these places count from 0 or from 1? None if they do not show it."""
    seen = set(places)
    return 1 if 4 in seen else 0 if 0 in seen else None


def stated_order(headings: Sequence[str]) -> list[int] | None:
    """Where the first to the fourth place stand, if four headings are those places."""
    places = np.array([*map(place_in, headings)])
    turns = turns_of(places, 0 if 0 in places else 1)
    return np.argsort(turns).tolist() if sorted(turns) == [0, 1, 2, 3] else None


def fact_and_place(heading: str) -> tuple[str, str] | None:
    """The heading Player 2 name gives name and 2. None if it has no place."""
    if not (match := _FACT_OF_A_PLACE.fullmatch(plain_name(heading))):
        return None
    return match[3] or match[1], match[2]


def is_a_label(name: str) -> bool:
    """Is it like A, hand B or column 3, which tell hands apart but name nobody?"""
    return _LETTERED.fullmatch(name) is not None


def are_people(headings: Sequence[str], lead_moves: bool = False) -> bool:
    """Do they name four people, and not seats? Player 1 is a seat, unless the lead moves round."""
    names = [*map(plain_name, headings)]
    if len(headings) != 4 or len(set(map(name_key, headings)) - {""}) != 4:
        return False
    if max(map(len, headings)) > LONGEST_NAME:
        return False
    if all(re.fullmatch("player[a-d]", name) for name in names):
        return True
    if lead_moves and all(name.startswith("player") for name in names):
        return True
    return not stated_order(headings) and not all(map(is_a_label, names))


# Marks, as in a column that has an x for whoever leads.

_YES = ("x", "y", "yes", "true", "t", "1", "1.0", "*", *"✓✔☑☒✅")
_NO = ("", "-", "n", "no", "false", "f", "0", "0.0", *"☐□⬜")


def says_yes(cell: str) -> bool:
    return name_key(cell) in _YES


def are_marks(cells: Iterable[str]) -> bool:
    return all(name_key(cell) in (*_YES, *_NO) for cell in cells)
