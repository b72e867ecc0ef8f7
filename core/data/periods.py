"""Periods are consecutive whole numbers. A calendar says what they mean."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.text import Message
from core.text.periods import PERIOD_WORDS, PeriodWords

Step = Literal["year", "term", "quarter", "month", "week", "day", "hour", "step"]

_MONDAY = datetime(1970, 1, 5)
_LENGTHS = {"week": timedelta(weeks=1), "day": timedelta(days=1), "hour": timedelta(hours=1)}
_SEASONS = {"week": 52, "day": 7, "hour": 24}


@dataclass(frozen=True)
class Calendar:
    """The kind of periods, and their numbers and labels.

    A year or a plain step is its own number.
    """

    step: Step = "year"
    # For terms, quarters and months: the months, in order, in which a period begins.
    months: tuple[int, ...] = ()
    # For weeks: the day that names them, with Monday as 0.
    weekday: int = 0

    @property
    def season(self) -> int:
        """After how many periods the same slot returns; 1 where there are no seasons."""
        return len(self.months) or _SEASONS.get(self.step, 1)

    @property
    def numbered(self) -> bool:
        return self.step in ("year", "step")

    def period_of(self, moment: datetime) -> int:
        if self.numbered:
            return moment.year
        if self.months:
            begun = sum(month <= moment.month for month in self.months)
            return moment.year * len(self.months) + begun - 1
        return (moment - self._first) // _LENGTHS[self.step]

    def label(self, period: int) -> str:
        """A whole number, or the period's beginning in ISO form."""
        period = int(period)
        if self.numbered:
            return str(period)
        if self.months:
            year, slot = divmod(period, len(self.months))
            return f"{year:04}-{self.months[slot]:02}-01"
        moment = self._first + period * _LENGTHS[self.step]
        return moment.isoformat() if self.step == "hour" else moment.date().isoformat()

    def parse(self, label: str) -> int:
        """The inverse of `label`. Raises ValueError."""
        if self.numbered:
            return int(label)
        return self.period_of(datetime.fromisoformat(label).replace(tzinfo=None))

    @property
    def words(self) -> PeriodWords:
        return PERIOD_WORDS[self.step]

    def span(self, count: int) -> Message:
        """Such as "1 year" or "18 years"."""
        return self.words.span(count)

    @property
    def _first(self) -> datetime:
        return _MONDAY + timedelta(days=self.weekday)
