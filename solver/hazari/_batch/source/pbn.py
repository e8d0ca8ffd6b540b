"""Portable Bridge Notation. Each hand of a Deal tag is a row, with its game's Board tag."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from hazari._batch.cells.cards import Fault
from hazari._batch.cells.texts import strings
from hazari._batch.source.table import NO_BUNDLE, Note, Rows, Tables
from hazari._batch.source.text import Passage
from hazari._errors import HazariError
from hazari._game.card_text import within_limit
from hazari._game.cards import HAND_SIZE
from hazari._game.deals import in_seat_order
from hazari._game.wording import counted

_ANY_TAG = re.compile(r'^[^\S\n]*+\[\s*+[A-Za-z]\w*+\s*+"', re.MULTILINE)
_GAMES_A_BATCH = 4096


def is_pbn(start: str, extension: str) -> bool:
    return extension == ".pbn" or (start[:1] in "%[{;" and _ANY_TAG.search(start) is not None)


def read_pbn(passages: Iterator[Passage], tables: Tables) -> None:
    lines = (line for passage in passages for line in passage.lines())
    games = _with_inherited_tags(_games(_tags(_tokens(lines, tables.note)), tables.note))
    table = tables.new(["Board", "Deal"])
    table.columns[1].is_own = True
    while some := [*islice(games, _GAMES_A_BATCH)]:
        if hands := [hand for game in some for hand in _hands_of(game)]:
            numbers, boards, texts, places, errors = zip(*hands, strict=True)
            bundles = np.cumsum(np.diff(places, prepend=4) <= 0) - 1
            causes = {
                row: Fault(texts[row] or "?", error) for row, error in enumerate(errors) if error
            }
            bundles[[*causes]] = NO_BUNDLE
            is_known = np.array([text != "-" for text in texts])
            rows = Rows(np.array(numbers), causes, bundles, np.array(places))
            cells = {0: strings(boards).filter(is_known), 1: strings(texts).filter(is_known)}
            table.add(rows.at(np.flatnonzero(is_known)), cells)


# From lines to tags.

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{;"]|[^\s\[\]{{;"]+')
_DEAL_TAG = re.compile(r'\[\s*deal\s*"', re.IGNORECASE)
_ESCAPED = re.compile(r'\\(["\\])')
_MOST_TOKENS_IN_A_TAG = 8
_SORTED_HAND = re.compile(r"\.".join(["(A?K?Q?J?T?9?8?7?6?5?4?3?2?)"] * 4))


class Tag(NamedTuple):
    line: int
    name: str  # empty for the end of a game
    value: str = ""
    error: str | None = None


def _tags(tokens: Iterable[tuple[int, str] | Tag]) -> Iterator[Tag]:
    """Tags, which may span lines. A broken one is reported if it was meant to be a Deal."""
    start, tag = 0, list[str]()
    for token in tokens:
        if tag and (isinstance(token, Tag) or token[1] == "[" or len(tag) > _MOST_TOKENS_IN_A_TAG):
            yield from _finished(start, tag)
            tag = []
        if isinstance(token, Tag):
            yield token
        elif tag or token[1].casefold() in ("[", "deal"):
            start = start if tag else token[0]
            tag.append(token[1])
            if token[1] == "]":
                yield from _finished(start, tag)
                tag = []
    yield from _finished(start, tag)


def _finished(line: int, tag: list[str]) -> Iterator[Tag]:
    match tag:
        case ["[", name, value, "]"] if len(value) > 1 and value.startswith('"'):
            yield Tag(line, name.casefold(), _ESCAPED.sub(itemgetter(1), value[1:-1]))
        case _ if any(word.casefold() == "deal" for word in tag[:2]):
            yield Tag(line, "deal", " ".join(tag), 'a Deal tag must read [Deal "..."]')


def _tokens(lines: Iterable[tuple[int, str]], note: Note) -> Iterator[tuple[int, str] | Tag]:
    """Split lines into what is outside comments. A blank line gives an empty tag."""
    opened, hidden_deals = 0, 0  # the line of an open {, and the Deal tags since
    for number, text in lines:
        if not opened and not text.strip():
            yield Tag(number, "")
        at = len(text) if not opened and text.startswith("%") else 0
        while at < len(text):
            if opened:
                end = text.find("}", at)
                comment, closed = text[at : end if end >= 0 else None], end >= 0
                hidden_deals += len(_DEAL_TAG.findall(comment))
                # A comment may hold a {. One on a later line, after tags, starts the next comment.
                if hidden_deals and "{" in comment and number > opened and _starts_anew(comment):
                    yield from _unclosed(opened, hidden_deals)
                    opened, hidden_deals = number, 0
                if closed and hidden_deals:
                    note(f"passed over a Deal tag in the comment on line {opened}")
                at += len(comment) + 1
                opened, hidden_deals = (0, 0) if closed else (opened, hidden_deals)
            elif (token := _TOKEN.search(text, at)) is None or token[0] == ";":
                break
            elif token[0] == "{":
                opened, at = number, token.end()
            else:
                yield number, token[0]
                at = len(text) if token[0] == '"' else token.end()  # An open string ends the line.
    if opened:
        yield from _unclosed(opened, hidden_deals)


def _starts_anew(line: str) -> bool:
    return re.match(rf"\s*(?:\[\s*\w+\s*{_STRING}\s*\]\s*)*\{{", line) is not None


def _unclosed(line: int, hidden_deals: int) -> Iterator[Tag]:
    hidden = counted(hidden_deals, "Deal tag")
    error = f"the comment that {{ opens here is not closed, and hides {hidden}"
    yield from (Tag(line, ""), Tag(line, "deal", "{", error), Tag(line, ""))


# From tags to games, and to rows.


def _games(tags: Iterable[Tag], note: Note) -> Iterator[tuple[int, dict[str, Tag]]]:
    """Each game's first line, and its Board and Deal.

    The standard ignores a repeated tag. But a second Deal more likely means that the empty line
    between two games is missing, so it starts a game, with any Board since the first Deal.
    """
    game: dict[str, Tag] = {}
    next_game: dict[str, Tag] = {}
    start = second_deal = 0
    for tag in chain(tags, [Tag(0, "")]):
        if not tag.name:
            if start:
                yield start, game
            start, game, next_game = 0, {}, {}
        elif tag.name == "deal" and "deal" in game:
            yield start, game
            start, game, next_game = tag.line, next_game | {"deal": tag}, {}
            second_deal = second_deal or tag.line
        else:
            start = start or tag.line
            if tag.name in ("board", "deal"):
                is_repeated = "deal" in game and tag.name in game
                (next_game if is_repeated else game).setdefault(tag.name, tag)
    if second_deal:
        note(f"took a second Deal tag in one game for a new game, first on line {second_deal}")


def _with_inherited_tags(games: Iterable[tuple[int, dict[str, Tag]]]) -> Iterator[dict[str, Tag]]:
    """A value of # or ## stands for the tag's last one, and ## carries it into later games too."""
    last_values: dict[str, str] = {}
    carried: set[str] = set()
    for start, game in games:
        for name, tag in game.items():
            if tag.error or tag.value == "#":
                continue
            if tag.value != "##":
                last_values[name] = tag.value.removeprefix("##")
            carried = carried | {name} if tag.value.startswith("##") else carried - {name}
        tags = {name: Tag(start, name) for name in carried} | game
        yield {
            name: tag if tag.error else Tag(tag.line, name, last_values.get(name, ""))
            for name, tag in tags.items()
        }


def _hands_of(game: dict[str, Tag]) -> list[tuple[int, str, str, int, str | None]]:
    """Each one's line, board, text, place and error. A value of ? means that it is unknown."""
    deal, board = game.get("deal"), game["board"].value if "board" in game else ""
    board = "" if board == "?" else board
    if deal is None or (deal.value.strip() in ("", "?") and not deal.error):
        return []
    try:
        if deal.error or not (hands := in_seat_order(within_limit(deal.value))):
            raise HazariError(deal.error or "a Deal tag must start with N:, E:, S: or W:")
    except HazariError as error:
        return [(deal.line, board, deal.value, 0, str(error))]
    return [(deal.line, board, _as_cards(hand), place, None) for place, hand in enumerate(hands)]


def _as_cards(hand: str) -> str:
    """A sound hand in the standard's own order is spelt so that the compiled reader takes it."""
    if len(hand) != HAND_SIZE + 3 or not (suits := _SORTED_HAND.fullmatch(hand)):
        return hand
    by_suit = zip(suits.groups(), "SHDC", strict=True)
    return " ".join(value + suit for values, suit in by_suit for value in values)
