"""Spellings of cards that only a whole file can vouch for, and how to make them plain.

These are cards as numbers, aces and courts as numbers, and groups with no | between them.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from hazari._batch.arrow_text import contents, matching, strings
from hazari._batch.hints import Numbering, with_card_names
from hazari._errors import HazariError
from hazari._game.card_text import (
    DIGITS,
    MAX_TEXT,
    NEARLY_A_HAND,
    NUMBERED_VALUES,
    cards_if_any,
    count_cards,
    is_blank,
    with_letters,
)
from hazari._game.cards import GROUP_SIZES, HAND_SIZE, NAMES
from hazari._game.deals import as_divided, in_four_parts
from hazari._kernels.data import Array

# Quick signs of groups, for a file whose first rows have none. They are looked for in bytes, so
# that Arrow finds the same ones.
_GAPS = ",;\t\n)]-–—"
_GAP_BYTES = bytes(gap.encode()[-1] for gap in _GAPS)  # One byte is enough to rule a gap out.
_A_GAP = re.compile(f"[{re.escape(_GAPS)}]")
_GROUP_PATTERNS = (
    r"[,;\t\n)\]][^,;\t\n)\]]{6,70}[,;\t\n)\]]+[^,;\t\n)\]]{6,70}[,;\t\n)\]]",  # two short parts
    r";[^;]{8,40};[^;]{8,40};",  # the same, with commas between their cards
    r" - [^-]{6,40} - |–|—",
    r"[,-][^ ,-]{2,8} [^ ,-]{2,8}[,-][^ ,-]{2,8}[,-]",  # as in AC-3C-2C TH-9H-8S
)
_SIGN_OF_GROUPS = re.compile("|".join(_GROUP_PATTERNS).encode())
_ANY_GAP = re.compile(r"[,;\t\n()\[\]/]|\s[-–—+]\s|\.\s|\sand\s")
_WIDE_SPACE = re.compile(r"[^\S\t\n]{2,}")  # It may only line the cards up, so it makes no groups.
_COURTS = {"11", "12", "13"}


@dataclass(frozen=True)
class Spelling:
    numbering: Numbering = field(default_factory=dict)
    letters: Mapping[str, str] = field(default_factory=dict)  # for the values that are numbers
    is_grouped: bool = False  # Its first rows have groups with something else than | between them.
    is_spaced: bool = False  # They have what would be groups, if wide spaces could part them.

    @property
    def is_plain(self) -> bool:
        return not (self.numbering or self.letters or self.is_grouped)

    @property
    def notes(self) -> list[str]:
        notes = []
        if "1" in self.letters:
            notes.append("read 1 as the ace, as the first rows have tens and no A")
        if "14" in self.letters:
            notes.append("read 14 as the ace, as the first rows have no 0 or 1")
        if "13" in self.letters:
            notes.append("read 11, 12 and 13 as the jack, queen and king")
        if self.is_spaced:
            notes.append("took no wide space for the end of a group: put | or a comma there")
        return notes

    def plain(self, text: str) -> str:
        if len(text) > MAX_TEXT:
            return text
        if self.numbering:
            text = with_card_names(text, self.numbering)
        if self.letters:
            text = with_letters(text, self.letters)
        if self.is_grouped or _may_have_groups(text):
            return _with_bars(text, self.is_grouped)
        return text

    def may_change(self, data: bytes, in_lines: bool = False) -> bool:
        """A quick look at the bytes of many texts, which may be `in_lines`, a text to each."""
        gaps = _GAP_BYTES.replace(b"\n", b"") if in_lines else _GAP_BYTES
        return not self.is_plain or any(gap in data for gap in gaps)

    def places_to_mend(self, texts: pa.Array) -> Array:
        """Which texts `plain` may change."""
        if self.is_plain:
            return np.flatnonzero(matching(texts, _SIGN_OF_GROUPS.pattern.decode()))
        return np.arange(len(texts))

    def plain_column(self, texts: pa.Array) -> pa.Array:
        may_change = self.may_change(contents(texts)[1].to_pybytes())
        if not may_change or not len(places := self.places_to_mend(texts)):
            return texts
        mended = texts.to_pylist()
        for place in places.tolist():
            mended[place] = self.plain(mended[place])
        return strings(mended)


def spelling_of(sample: Iterable[str], numbering: Numbering) -> Spelling:
    """`sample` is the text of a file's first cards."""
    texts = [text for text in sample if len(text) <= MAX_TEXT]
    spelling = Spelling(numbering, {} if numbering else _letters_for(texts))
    named = [with_letters(with_card_names(text, numbering), spelling.letters) for text in texts]
    with_commas = (_WIDE_SPACE.sub(",", text) for text in named if _WIDE_SPACE.search(text))
    is_grouped = any(map(_has_groups, named))
    is_spaced = not is_grouped and any(map(_has_groups, with_commas))
    return replace(spelling, is_grouped=is_grouped, is_spaced=is_spaced)


# Aces and courts as numbers.


def _letters_for(texts: list[str]) -> dict[str, str]:
    """What the numbers mean, if only one meaning fits. A 1 could be a 10 that has lost its 0."""
    if not any(NUMBERED_VALUES.keys() & DIGITS.findall(text) for text in texts):
        return {}
    numbers, values = set[str](), set[str]()
    for text in re.split("[/|]", "/".join(texts)):
        # With a two for each doubtful number, what is left shows the other values.
        if cards := cards_if_any(with_letters(text, dict.fromkeys(["0", *NUMBERED_VALUES], "2"))):
            values.update(NAMES[card][0] for card in cards)
            numbers.update(DIGITS.findall(text))
    meant = set(_COURTS) if numbers & {"13", "14"} else set()
    if "0" in numbers or {"1", "14"} <= numbers or not numbers & _COURTS <= meant:
        return {}
    if "14" in numbers and "A" not in values:
        meant.add("14")
    if "1" in numbers and "A" not in values and ("T" in values or "13" in numbers):
        meant.add("1")
    if "A" in values or {"J", "Q", "K"} & values:  # Then a 13 is more likely a slip.
        meant -= _COURTS
    return {number: NUMBERED_VALUES[number] for number in meant}


# Groups with something else between them.


def _may_have_groups(text: str) -> bool:
    return bool(_A_GAP.search(text) and _SIGN_OF_GROUPS.search(text.encode(errors="replace")))


def _has_groups(text: str) -> bool:
    return _with_bars(text, is_grouped=False) != text


def _with_bars(text: str, is_grouped: bool) -> str:
    """The text of a hand or a deal, with | between the groups of each hand that has groups."""
    count = count_cards(text)
    hands = [text] if count >= NEARLY_A_HAND else []
    if count >= 2 * HAND_SIZE:
        with suppress(HazariError):  # That is reported when the text is parsed.
            hands = as_divided(text) or []
    barred = [_hand_with_bars(hand, is_grouped) for hand in hands]
    return text if barred == hands else " / ".join(barred)


def _hand_with_bars(hand: str, is_grouped: bool) -> str:
    if "|" in hand:
        return hand
    closed = _WIDE_SPACE.sub(" ", hand)
    for parts in (in_four_parts(closed) or [], _ANY_GAP.split(closed), hand.split()):
        if groups := _as_groups([part for part in parts if not is_blank(part)], is_grouped):
            return "|".join(groups)
    return hand


def _as_groups(parts: list[str], is_grouped: bool) -> list[str] | None:
    """In a file of groups, parts of other sizes are a slip, which the parser will then report."""
    if not 2 <= len(parts) <= 5:
        return None
    groups = [cards_if_any(part) or [] for part in parts]
    sizes = [*map(len, groups)]
    suits = ["".join({NAMES[card][1] for card in group}) for group in groups]
    if sum(sizes) != HAND_SIZE or 0 in sizes:
        return None
    if sizes == [3, 3, 3, 3, 1]:  # The spare stands apart.
        return [*parts[:3], " ".join(parts[3:])]
    has_their_sizes = sorted(sizes) == list(GROUP_SIZES)
    if len(set(suits)) == len(suits) and max(map(len, suits)) == 1:  # It may be a hand by suits.
        return parts if has_their_sizes and is_grouped else None
    return parts if has_their_sizes or is_grouped else None
