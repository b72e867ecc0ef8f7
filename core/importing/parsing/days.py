"""A column of dates as days, however long it is and whatever clock times it carries."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from core.data.arrays import Ints
from core.importing.parsing.calendars import PeriodError
from core.importing.parsing.dates import Stamp, from_serial, read_period
from core.importing.parsing.numbers import is_missing
from core.project.sources import DateOrder
from core.text import say

_CLOCK = re.compile(r"[ T,]+\d\d?:\d\d.*")
# Excel's numbers for the days of 1954 to 2064.
_SERIALS = range(20_000, 60_000)
# What databases write for "never": a year that no season has, or the zero of their calendar.
_NEVER = re.compile(r"(?<!\d)(?!19[5-9]|20[0-8])\d{4}(?!\d)|^(?:0|2958465|1970-01-01|00:00.*)$")


def without_clock(cell: object) -> str:
    if isinstance(cell, datetime):
        return cell.date().isoformat()
    return str(int(cell)) if isinstance(cell, float) else _CLOCK.sub("", str(cell or ""))


def is_day(text: str) -> bool:
    """Whether a cell in a column of dates holds one, and no placeholder."""
    return bool(text) and not is_missing(text) and not _NEVER.search(text)


def days_of(texts: Sequence[str], order: DateOrder) -> Ints:
    """Each date's ordinal, or 0 where there is none. Raises PeriodError."""
    stamps = {text: stamp for text in texts if (stamp := read_day(text))}
    for text in (text for text in texts if text not in stamps and is_day(text)):
        raise PeriodError(text, say("{label!q} is not a date. Correct it.", label=text))
    shown = {stamp.order for stamp in stamps.values()} - {""}
    order = shown.pop() if len(shown) == 1 else order
    days = {}
    for text, stamp in stamps.items():
        other = stamp.other or stamp
        if not order and other.moment != stamp.moment:
            cause = say("{label!q} may have the day or the month first. Say which.", label=text)
            raise PeriodError(text, cause, order_is_open=True)
        days[text] = (other if order == "month-first" else stamp).moment.toordinal()
    return np.array([days.get(text, 0) for text in texts], np.int64)


def read_day(text: str) -> Stamp | None:
    """The date that is written, or given as Excel's number for it."""
    stamp = read_period(text) if is_day(text) else None
    if stamp and stamp.kind == "number" and stamp.number in _SERIALS:
        return from_serial(stamp.number)
    return stamp if stamp and stamp.kind == "date" else None
