"""Dates and times as seconds, true enough to put deals in order and to tell evenings apart."""

from collections.abc import Callable, Iterable
from datetime import date

import numpy as np
import pyarrow.compute as pc

from hazari._batch.cells.texts import (
    NO_NUMBER,
    Texts,
    each_distinct,
    strings,
    trimmed,
    whole_numbers,
)
from hazari._kernels.data import Array

NO_MOMENT = -1
_DAY = 86_400  # seconds
_EPOCH = date(1970, 1, 1).toordinal() * _DAY
_DAY_AND_TIME = (
    r"(?is)^(?P<day>.*?)"
    r"(?:(?:^|[T ,]+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?\s*(?P<half>[ap]m)?.*)?$"
)
_ISO = "%Y-%m-%d"
_FORMATS = (_ISO, "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y", "%d-%b-%Y", "%b-%d-%Y")

AllTexts = Callable[[], Iterable[Texts]]  # It gives a whole column, and is called only in doubt.


class Calendar:
    """A day that no format fits is only numbered, as it first appears."""

    def __init__(self) -> None:
        self._days = {"": 0}

    def moments(self, texts: Texts, all_texts: AllTexts = tuple) -> Array:
        """A text without a day gives NO_MOMENT. A long number counts from 1970."""
        coded = texts.dictionary_encode()
        moments = whole_numbers(coded.dictionary)
        while (is_too_fine := moments > 10**11).any():  # It is in milliseconds, or less.
            moments = np.where(is_too_fine, moments // 1000, moments)
        is_a_count = moments > 10**8
        moments = moments + _EPOCH
        if not is_a_count.all():
            moments[~is_a_count] = self._from_words(coded.dictionary.filter(~is_a_count), all_texts)
        return np.asarray(moments[coded.indices.to_numpy()])

    def _from_words(self, texts: Texts, all_texts: AllTexts) -> Array:
        day, *clock, half = pc.extract_regex(texts, _DAY_AND_TIME).flatten()
        hours, minutes, seconds = (np.maximum(whole_numbers(part), 0) for part in clock)
        halves = each_distinct(lambda text: {"am": 0, "pm": 12}.get(text.lower(), NO_NUMBER), half)
        hours = np.where(halves == NO_NUMBER, hours, hours % 12 + halves)
        if new := [each for each in day.unique().to_pylist() if each not in self._days]:
            self._learn(new, all_texts)
        days = each_distinct(self._days.__getitem__, day)
        return np.where(days == 0, NO_MOMENT, days * _DAY + hours * 3600 + minutes * 60 + seconds)

    def _learn(self, days: list[str], all_texts: AllTexts) -> None:
        """03/04 may be in March or in April, so the format is chosen by all the column's days."""
        best = _ordinals_of(days, _ISO)
        if len(best) < len(days):
            for texts in all_texts():
                parts = pc.extract_regex(trimmed(texts.unique()), _DAY_AND_TIME)
                days += parts.field("day").unique().to_pylist()
            best = max((_ordinals_of(days, form) for form in _FORMATS), key=_merit)
        for day in days:
            self._days.setdefault(day, best.get(day, len(self._days)))


def _merit(ordinals: dict[str, int]) -> tuple[int, int]:
    """The best format fits the most days, and puts them closest together."""
    return len(ordinals), -np.ptp([*ordinals.values()] or [0])


def _ordinals_of(days: list[str], form: str) -> dict[str, int]:
    spelt = pc.replace_substring_regex(strings(days), r"[\s,./-]+", "-")
    seconds = pc.strptime(spelt, form, "s", error_is_null=True).cast("int64").to_pylist()
    return {
        day: (_EPOCH + since) // _DAY
        for day, since in zip(days, seconds, strict=True)
        if since is not None and since > 0  # %Y takes 26 for a year long before 1970.
    }
