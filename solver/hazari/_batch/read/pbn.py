"""Portable Bridge Notation: the Deal tags, each named by its game's Board tag."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hazari._batch.read.chunks import Entry, deal_entries
from hazari._errors import HazariError
from hazari._game.deals import in_seat_order

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf'{_STRING}|[\[\]{{;"]|[^\s\[\]{{;"]+')
_DEAL_TAG = re.compile(r'\[\s*deal\s*"', re.IGNORECASE)
_MOST_TOKENS_IN_A_TAG = 8


@dataclass(frozen=True)
class _Tag:
    line: int
    name: str  # empty for the end of a game
    value: str = ""
    error: str | None = None


def pbn_entries(lines: Iterable[tuple[int, str]], notes: list[str]) -> Iterator[Entry]:
    game: dict[str, _Tag] = {}
    previous: dict[str, str] = {}
    for tag in _tags(_tokens(lines, notes)):
        if not tag.name or tag.name in game:  # A repeated tag starts a game, blank line or not.
            yield from _game_entries(game)
            game = {}
        if tag.name in ("board", "deal"):
            if tag.value not in ("#", "##"):  # which stand for the previous game's value
                previous[tag.name] = tag.value.removeprefix("##")
            game[tag.name] = _Tag(tag.line, tag.name, previous.get(tag.name, ""), tag.error)
    yield from _game_entries(game)


def _game_entries(game: dict[str, _Tag]) -> list[Entry]:
    deal, board = game.get("deal"), game["board"].value or None if "board" in game else None
    if deal is None or (deal.value.strip() in ("", "?") and not deal.error):
        return []
    try:
        if deal.error or not (hands := in_seat_order(deal.value)):
            raise HazariError(deal.error or "a Deal tag must start with N:, E:, S: or W:")
    except HazariError as error:
        return [Entry(deal.line, board, deal.value, error=str(error))]
    if "-" in hands:
        return [Entry(deal.line, board, hand) for hand in hands if hand != "-"]
    return deal_entries(deal.line, board, hands)


def _tags(tokens: Iterable[tuple[int, str] | _Tag]) -> Iterator[_Tag]:
    """Tags, which may span lines. A broken one is reported if it was meant to be a Deal."""
    start, tag = 0, list[str]()
    for token in tokens:
        if tag and (isinstance(token, _Tag) or token[1] == "[" or len(tag) > _MOST_TOKENS_IN_A_TAG):
            yield from _finished(start, tag)
            tag = []
        if isinstance(token, _Tag):
            yield token
        elif tag or token[1].casefold() in ("[", "deal"):
            start = start if tag else token[0]
            tag.append(token[1])
            if token[1] == "]":
                yield from _finished(start, tag)
                tag = []
    yield from _finished(start, tag)


def _finished(line: int, tag: list[str]) -> Iterator[_Tag]:
    match tag:
        case ["[", name, value, "]"] if len(value) > 1 and value.startswith('"'):
            yield _Tag(line, name.casefold(), re.sub(r'\\(["\\])', r"\1", value[1:-1]))
        case _ if any(word.casefold() == "deal" for word in tag[:2]):
            yield _Tag(line, "deal", " ".join(tag), 'a Deal tag must read [Deal "..."]')


def _tokens(lines: Iterable[tuple[int, str]], notes: list[str]) -> Iterator[tuple[int, str] | _Tag]:
    """Whatever is outside comments, and an empty tag for each blank line."""
    opened, hidden_deals = 0, 0  # the line of an open {, and the Deal tags since
    for number, text in lines:
        if not opened and not text.strip():
            yield _Tag(number, "")
        at = len(text) if not opened and text.startswith("%") else 0
        while at < len(text):
            if opened:
                end = text.find("}", at)
                comment, closed = text[at : end if end >= 0 else None], end >= 0
                hidden_deals += len(_DEAL_TAG.findall(comment))
                if hidden_deals and "{" in comment:  # The } ahead belongs to this later comment.
                    yield from _unclosed(opened, hidden_deals)
                    opened, hidden_deals = number, 0
                if closed and hidden_deals and len(notes) < 10:
                    notes.append(f"passed over a Deal tag in the comment on line {opened}")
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


def _unclosed(line: int, hidden_deals: int) -> Iterator[_Tag]:
    error = f"the comment that {{ opens here is not closed, and hides {hidden_deals} Deal tags"
    yield from (_Tag(line, ""), _Tag(line, "deal", "{", error), _Tag(line, ""))
