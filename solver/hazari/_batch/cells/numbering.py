"""Cards that are written as numbers, which --numbering explains."""

import re
from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from hazari._batch.cells.texts import Texts, matching, replaced, strings
from hazari._errors import HazariError, quoted
from hazari._game.card_text import MAX_TEXT, NEARLY_A_HAND, count_cards
from hazari._game.cards import NAMES
from hazari._game.parse import read_cards

_A_NUMBERING = '"1=AS 2S 3S ... KC"'
ABOUT_NUMBERS = (
    "every program numbers its cards its own way, so give --numbering the first number "
    f"and all 52 cards in order, as in {_A_NUMBERING}"
)

_NUMBER = r"[0-9]+(?:\.0+\b)?"
_ONLY_NUMBERS = r"""^[-0-9\s.,;|/'"\[\](){}]+$"""

Numbering = Mapping[str, str]  # from each number, as text, to its card's name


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


def with_card_names(texts: Texts, numbering: Numbering) -> Texts:
    """A text with anything but numbers in it is left alone, and so is a number that is no card."""
    if not numbering:
        return texts
    is_numbers = matching(texts, _ONLY_NUMBERS)
    # With a mark before and after each number, the numbers are pieces of their own.
    marked = pc.replace_substring_regex(texts.filter(is_numbers), f"({_NUMBER})", r"#\1#")
    pieces = pc.split_pattern(pc.replace_substring_regex(marked, r"(^|[^#])-#", r"\1#-"), "#")
    coded = pieces.values.dictionary_encode()
    names = [numbering.get(_shortest(piece), piece) for piece in coded.dictionary.to_pylist()]
    named = pa.ListArray.from_arrays(pieces.offsets, strings(names).take(coded.indices))
    return replaced(texts, is_numbers, pc.binary_join(named, ""))


def holds_numbers(text: str) -> bool:
    """Does it look like cards that are written as numbers?"""
    numbers = set(re.findall(_NUMBER, text[:MAX_TEXT]))
    return len(numbers) >= NEARLY_A_HAND and not count_cards(text)


def with_help_on_numbers(cause: str, texts: Iterable[str]) -> str:
    """Point to --numbering, if any of the texts that could not be read needs it."""
    return f"{cause}: {ABOUT_NUMBERS}" if any(map(holds_numbers, texts)) else cause


def _shortest(piece: str) -> str:
    """A number without its padding. Anything else stays as it is."""
    return (piece.partition(".")[0].lstrip("0") or "0") if piece[:1].isdecimal() else piece
