"""What the user says about the input: --column, --keep and --numbering."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from hazari._errors import HazariError, quoted
from hazari._game.card_text import MAX_TEXT, NEARLY_A_HAND, count_cards
from hazari._game.cards import GROUP_SIZES, NAMES
from hazari._game.parse import read_cards

_A_NUMBERING = '"1=AS 2S 3S ... KC"'
ABOUT_NUMBERS = (
    "every program numbers its cards its own way, so give --numbering the first number "
    f"and all 52 cards in order, as in {_A_NUMBERING}"
)

_NUMBER = re.compile(r"(?:(?<![0-9])-)?[0-9]+(?:\.0+(?![0-9]))?")
_ONLY_NUMBERS = re.compile(r"""[-0-9\s.,;|/'"\[\](){}]*""")

Numbering = Mapping[str, str]  # from each number, as text, to its card's name


@dataclass(frozen=True)
class Hints:
    columns: tuple[str, ...] = ()  # that hold the cards
    keep: tuple[str, ...] = ()
    numbering: Numbering = field(default_factory=dict)

    def count_cards(self, text: str) -> int:
        """One or two numbers are not taken for cards, as they may be an id or a date."""
        if not self.numbering or not _ONLY_NUMBERS.fullmatch(text):
            return count_cards(text)
        count = 0
        for part in text[:MAX_TEXT].split("/"):
            numbers = [*map(_shortest, _NUMBER.findall(part))]
            cards = len(self.numbering.keys() & numbers)
            if cards >= NEARLY_A_HAND or min(GROUP_SIZES) <= cards == len(numbers):
                count += cards
        return count


def numbering_in(text: object) -> Numbering:
    """Read the value of --numbering."""
    if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*=(.*)", str(text), re.DOTALL)):
        raise HazariError(
            f"numbering must be the first number, = and the 52 cards in order, as in "
            f"{_A_NUMBERING}, not {quoted(text)}"
        )
    if "..." in match[2] or "…" in match[2]:
        raise HazariError("numbering must list all 52 cards, with none left to ...")
    try:
        names = [NAMES[card] for card in read_cards(match[2])]
    except HazariError as error:
        raise HazariError(f"numbering: {error}") from None
    if twice := [name for name in NAMES if names.count(name) > 1]:
        raise HazariError(f"numbering has {twice[0]} more than once")
    if len(names) != len(NAMES):
        raise HazariError(f"numbering must list all 52 cards, not {len(names)}")
    return {str(number): name for number, name in enumerate(names, int(match[1]))}


def with_card_names(text: str, numbering: Numbering) -> str:
    """A text with anything but numbers in it is left alone, and so is a number that is no card."""
    if not _ONLY_NUMBERS.fullmatch(text):
        return text

    def name_of(number: re.Match[str]) -> str:
        return numbering.get(number[0]) or numbering.get(_shortest(number[0]), number[0])

    return _NUMBER.sub(name_of, text)


def holds_numbers(text: str) -> bool:
    """Does it look like cards that are written as numbers?"""
    return len(set(_NUMBER.findall(text[:MAX_TEXT]))) >= NEARLY_A_HAND and not count_cards(text)


def with_help_on_numbers(cause: str, texts: Iterable[str]) -> str:
    """Point to --numbering, if any of the texts that could not be read needs it."""
    return f"{cause}: {ABOUT_NUMBERS}" if any(map(holds_numbers, texts)) else cause


def _shortest(number: str) -> str:
    return number.partition(".")[0].lstrip("0") or "0"
