"""Telling a mistyped command from the first word of a hand."""

import difflib
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import takewhile

from hazari._errors import HazariError
from hazari._game import parse
from hazari._game.card_text import count_cards

_LEAST_LIKENESS = 0.6
_CARD_WORDS = ("seven", "nine")  # These are cards, however like a command they look.


def command_meant(args: Sequence[str], commands: Collection[str]) -> str | None:
    """The command that the first argument is near to, unless the arguments are about cards."""
    word = args[0].lower().lstrip("-")
    if not word.isalpha() or len(word) > 2 * max(map(len, commands)) or word in _CARD_WORDS:
        return None
    if args[0].startswith("-"):
        return word if word in commands else None
    near = [name for name in commands if len(word) > 2 and name.startswith(word[: len(name)])]
    near += difflib.get_close_matches(word, commands, 1, _LEAST_LIKENESS)
    return near[0] if near and not _starts_a_hand(args) else None


def _starts_a_hand(args: Sequence[str]) -> bool:
    with suppress(HazariError):
        parse.read_hand(" ".join(takewhile(lambda arg: not arg.startswith("--"), args)))
        return True
    return count_cards(args[0]) * 2 == len(args[0])
