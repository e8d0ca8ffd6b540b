"""Dates and times as seconds, true enough to put deals in order and to tell evenings apart."""

from contextlib import suppress
from datetime import date

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells.texts import NO_NUMBER, Texts, each_distinct, whole_numbers
from hazari._kernels.data import Array

NO_MOMENT = -1
_DAY = 86_400  # seconds
_EPOCH = date(1970, 1, 1).toordinal() * _DAY
_DAY_AND_TIME = (
    r"(?is)^(?P<day>.*?)"
    r"(?:(?:^|[T ,]+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?\s*(?P<half>[ap]m)?.*)?$"
)


class Calendar:
    """03/04 may be in March or in April, so such days are only numbered as they first appear."""

    def __init__(self) -> None:
        self._days: dict[str, int] = {}

    def moments(self, texts: Texts) -> Array:
        """A text without a day gives NO_MOMENT. A long number counts from 1970."""
        coded = texts.dictionary_encode()
        moments = whole_numbers(coded.dictionary)
        while (is_too_fine := moments > 10**11).any():  # It is in milliseconds, or less.
            moments = np.where(is_too_fine, moments // 1000, moments)
        is_a_count = moments > 10**8
        moments = moments + _EPOCH
        if not is_a_count.all():
            moments[~is_a_count] = self._from_words(coded.dictionary.filter(~is_a_count))
        return np.asarray(moments[coded.indices.to_numpy()])

    def _from_words(self, texts: Texts) -> Array:
        day, *clock, half = pc.extract_regex(texts, _DAY_AND_TIME).flatten()
        hours, minutes, seconds = (np.maximum(whole_numbers(part), 0) for part in clock)
        halves = each_distinct(lambda text: {"am": 0, "pm": 12}.get(text.lower(), NO_NUMBER), half)
        hours = np.where(halves == NO_NUMBER, hours, hours % 12 + halves)
        days = each_distinct(self._day, day)
        return np.where(days == 0, NO_MOMENT, days * _DAY + hours * 3600 + minutes * 60 + seconds)

    def _day(self, text: str) -> int:
        with suppress(ValueError):
            return date.fromisoformat(text.replace("/", "-")).toordinal()
        return self._days.setdefault(text, len(self._days) + 1) if text else 0
