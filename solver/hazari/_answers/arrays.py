"""Users' many hands, as ids or as text, checked a chunk at a time before any search sees them."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

import numpy as np

from hazari._errors import HazariError, quoted
from hazari._game.cards import HAND_SIZE, NAMES, mask_of
from hazari._game.parse import read_hand
from hazari._kernels.convert import as_bytes, gather_masks, ids_of_hands
from hazari._kernels.data import Array
from hazari._kernels.text.scan import line_bounds, scan_texts
from hazari._runtime.threads import spans


def as_array(rows: object) -> Array:
    """Rows of different lengths give an array of one object, which no caller takes."""
    if hasattr(rows, "mask") and np.ma.is_masked(rows):
        raise HazariError("the array has masked values")
    try:
        return np.asarray(rows)
    except (ValueError, TypeError):
        return np.asarray(None)


def id_rows(rows: object, width: int) -> Array:
    """An integer array of shape (n, width), not copied. Its values are not yet checked.

    Whole hands may come as text instead.
    """
    if width == HAND_SIZE and (texts := hands_as_text(rows)):
        return ids_of_texts(texts)
    array = as_array(rows)
    if array.shape in ((0,), (0, width)):
        return np.empty((0, width), np.int8)
    if array.dtype.kind in "iu" and array.ndim == 2 and array.shape[1] == width:
        return array
    if isinstance(rows, list | tuple) and all(isinstance(row, list | tuple) for row in rows):
        for number, row in enumerate(rows):
            _check_row(row, number, width)
    wanted = f"expected integer card ids in an array of shape (n, {width})"
    if width == HAND_SIZE:
        wanted += " or a list of hands as text"
    raise HazariError(f"{wanted}, not {array.dtype} of shape {array.shape}")


def checked_hands(cards: Array, first_row: int) -> Array:
    """The masks of (n, 13) ids."""
    if cards.itemsize > 1 and not 0 <= np.bitwise_or.reduce(cards, axis=None) < 256:
        refuse(cards, first_row)
    hands = np.empty(len(cards), np.int64)
    if not gather_masks(as_bytes(cards), hands):
        refuse(cards, first_row)
    return hands


def refuse(cards: Array, first_row: int) -> NoReturn:
    """Name the first bad row of a chunk that is known to hold one."""
    for number, row in enumerate(cards.tolist(), first_row):
        _check_row(row, number, cards.shape[1])
    raise HazariError("the array changed while it was being read")


def _check_row(row: Sequence[object], number: int, width: int) -> None:
    if len(row) != width:
        raise HazariError(f"row {number}: expected {width} cards, not {len(row)}")
    for place, card in enumerate(row):
        if isinstance(card, bool) or not isinstance(card, Integral) or not 0 <= int(card) < 52:
            raise HazariError(
                f"row {number}: {quoted(card)} is not an integer card id from 0 to 51"
            )
        if card in row[:place]:
            raise HazariError(f"row {number}: duplicate card {NAMES[int(card)]} (id {card})")


# A list or column of hands as text.

_HANDS_PER_CHUNK = 16_384


def hands_as_text(rows: Any) -> Sequence[Any]:
    """The hands, if any is text or the first is a list of names or objects. Otherwise nothing."""
    if not isinstance(rows, list | tuple):
        array = as_array(rows)
        rows = array.tolist() if array.ndim and array.dtype.kind in "OUT" else ()
    first = rows[0] if rows and isinstance(rows[0], list | tuple | np.ndarray) else ()
    is_names = np.iterable(first) and any(isinstance(card, str | Mapping) for card in first)
    return rows if is_names or any(isinstance(row, str) for row in rows) else ()


def ids_of_texts(texts: Sequence[Any]) -> Array:
    cards = np.empty((len(texts), HAND_SIZE), np.int8)
    for span in spans(len(texts), _HANDS_PER_CHUNK):
        part = slice(span.start, span.stop)
        cards[part] = ids_of_hands(_masks(texts[part], span.start))
    return cards


def _masks(texts: Sequence[Any], first_row: int) -> Array:
    """The compiled reader takes the clean ones, and the forgiving one the rest."""
    lines = [text if isinstance(text, str) and "\n" not in text else "" for text in texts]
    data = np.frombuffer("\n".join([*lines, ""]).encode(errors="replace"), np.uint8)
    groups, counts, _ = scan_texts(data, line_bounds(data))
    hands = np.zeros(len(texts), np.int64)
    hands[counts == 1] = groups.sum(axis=1)[np.repeat(counts, counts) == 1]
    for row in np.flatnonzero(counts != 1).tolist():
        try:
            hands[row] = mask_of(read_hand(texts[row]))
        except HazariError as error:
            is_missing = texts[row] is None or isinstance(texts[row], float)  # pandas has NaN
            cause = "the hand is missing" if is_missing else error
            raise HazariError(f"row {first_row + row}: {cause}") from None
    return hands
