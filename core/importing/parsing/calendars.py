"""Which calendar a file's periods follow, and the number of each in it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from core.data.periods import Calendar
from core.importing.parsing.dates import Stamp, from_serial, read_period
from core.project.sources import DateOrder
from core.text import Message, say

_DAY = timedelta(days=1)
_ALL_MONTHS = tuple(range(1, 13))
_QUARTERS = (1, 4, 7, 10)
_SLASHED_MONTH = re.compile(r"((?:19|20)\d\d)/(0?[1-9]|1[0-2])")
_CODED_TERM = re.compile(r"((?:19|20)\d\d)[-/. ]?(\d\d?)")


class PeriodError(ValueError):
    """The caller knows which cell holds `label`."""

    def __init__(self, label: str, message: Message, order_is_open: bool = False) -> None:
        super().__init__(message)
        self.message = message
        self.label = label
        self.order_is_open = order_is_open


@dataclass(frozen=True)
class Timeline:
    calendar: Calendar
    periods: Mapping[str, int]

    @property
    def fullness(self) -> float:
        numbers = set(self.periods.values())
        return len(numbers) / (max(numbers) - min(numbers) + 1)


def find_timeline(labels: list[str], order: DateOrder = "") -> Timeline:
    stamps = {}
    for label in labels:
        stamp = read_period(label)
        if stamp is None:
            raise PeriodError(
                label, say("{label!q} is not a year, a term or a date. Correct it.", label=label)
            )
        stamps[label] = stamp
    stamps = _coded_terms(labels) or _slashed_months(labels) or stamps
    if all(stamp.kind == "number" and 20000 < stamp.number < 60000 for stamp in stamps.values()):
        stamps = {label: from_serial(stamp.number) for label, stamp in stamps.items()}
    if any(stamp.kind == "month" for stamp in stamps.values()):
        stamps = _second_readings(stamps, "year")
    timeline = _settle_order(stamps, order)
    _check_gaps(timeline)
    return timeline


def _coded_terms(labels: list[str]) -> dict[str, Stamp]:
    """Student systems number a year's terms: 2017/1, 2017.2, 20171 or 201730."""
    found = {label: _CODED_TERM.fullmatch(label) for label in labels}
    pairs = {label: (int(match[1]), match[2]) for label, match in found.items() if match}
    codes = sorted({code for _, code in pairs.values()})
    months = all(len(code) == 2 and 1 <= int(code) <= 12 for code in codes)
    months |= any(len(code) == 1 and code > "4" for code in codes)
    # School years, such as 2020/1 and 2021/2, never end alike.
    recur = len(set(pairs.values())) > len(codes)
    if len(pairs) < len(labels) or len(codes) > 4 or months or not recur:
        return {}
    return {
        label: Stamp("term", moment=datetime(year, 1 + codes.index(code) * 12 // len(codes), 1))
        for label, (year, code) in pairs.items()
    }


def _slashed_months(labels: list[str]) -> dict[str, Stamp]:
    """Alone, 2019/5 is a year with a footnote. Beside 2019/6 it is a month."""
    found = [match for label in labels if (match := _SLASHED_MONTH.fullmatch(label))]
    if len(found) < len(labels) or len({match[1] for match in found}) == len(found):
        return {}
    return {m[0]: Stamp("month", moment=datetime(int(m[1]), int(m[2]), 1)) for m in found}


def _second_readings(stamps: dict[str, Stamp], kind: str) -> dict[str, Stamp]:
    return {label: s.other if s.other and s.kind == kind else s for label, s in stamps.items()}


def _settle_order(stamps: dict[str, Stamp], order: DateOrder) -> Timeline:
    open_ = [
        k for k, s in stamps.items() if s.other and s.other.moment != s.moment and not s.number
    ]
    if not open_:
        return _timeline(stamps)
    shown = {stamp.order: label for label, stamp in stamps.items() if stamp.order}
    if len(shown) > 1:
        cause = say(
            "{one!q} has the month first, but {other!q} the day. Spell them alike.",
            one=shown["month-first"],
            other=shown["day-first"],
        )
        raise PeriodError(shown["month-first"], cause)
    order = next(iter(shown), order)
    swapped = _second_readings(stamps, "date")
    if order:
        return _timeline(stamps if order == "day-first" else swapped)
    worse, better = sorted(map(_timeline, (stamps, swapped)), key=lambda t: t.fullness)
    if worse == better or better.fullness > 3 * worse.fullness:
        return better
    cause = say("{label!q} may have the day or the month first. Say which.", label=open_[0])
    raise PeriodError(open_[0], cause, True)


def _timeline(stamps: dict[str, Stamp]) -> Timeline:
    moments = sorted({s.moment for s in stamps.values() if s.kind not in ("number", "year")})
    whole = [label for label, stamp in stamps.items() if stamp.kind in ("number", "year")]
    if _yearly(moments):
        years = {label: stamp.year for label, stamp in stamps.items()}
        middle = sorted(years.values())[len(years) // 2]
        counted = min(years.values()) < 1000 and len(years) > 500
        return Timeline(
            Calendar("year" if 1000 <= middle < 3000 and not counted else "step"), years
        )
    if whole:
        finer = next(label for label in stamps if label not in whole)
        odd, usual = (whole[0], finer) if 2 * len(whole) < len(stamps) else (finer, whole[0])
        cause = say(
            "{odd!q} is another kind of period than {usual!q}. Use one kind throughout.",
            odd=odd,
            usual=usual,
        )
        raise PeriodError(odd, cause)
    calendar = _calendar(moments, stamps)
    return Timeline(calendar, {k: calendar.period_of(s.moment) for k, s in stamps.items()})


def _yearly(moments: list[datetime]) -> bool:
    """A census day moves by a week or two, and may differ between programmes."""
    years = [list(group) for _, group in groupby(moments, lambda moment: moment.year)]
    if len(years) == len(moments):
        return len({moment.month for moment in moments}) < 2 or _apart(years)
    close = all(len(year) < 8 and year[-1] - year[0] < 25 * _DAY for year in years)
    return close and len(years) > 1 and _apart(years)


def _apart(years: list[list[datetime]]) -> bool:
    return all(late[0] - early[-1] > 270 * _DAY for early, late in pairwise(years))


def _calendar(moments: list[datetime], stamps: dict[str, Stamp]) -> Calendar:
    kinds = {stamp.kind for stamp in stamps.values()}
    months = tuple(sorted({moment.month for moment in moments}))
    gaps = [late - early for early, late in pairwise(moments)]
    if kinds == {"term"}:
        return Calendar("term", months)
    if kinds == {"quarter"}:
        return Calendar("quarter", _QUARTERS)
    if min(gaps) >= 20 * _DAY and len({(m.year, m.month) for m in moments}) == len(moments):
        if len(months) == 4 and len({month % 3 for month in months}) == 1:
            return Calendar("quarter", _QUARTERS)
        if len(months) <= 3 and len(moments) > len(months):
            return Calendar("term", months)
        return Calendar("month", _ALL_MONTHS)
    if min(gaps) < timedelta(hours=1):
        moment = moments[gaps.index(min(gaps)) + 1]
        label = next(label for label, stamp in stamps.items() if stamp.moment == moment)
        cause = say(
            "{label!q} is under an hour from the time before it. Give whole hours.", label=label
        )
        raise PeriodError(label, cause)
    if min(gaps) < timedelta(hours=23):
        return Calendar("hour")
    weekday, count = Counter(moment.weekday() for moment in moments).most_common(1)[0]
    return Calendar("week", weekday=weekday) if count == len(moments) else Calendar("day")


def _check_gaps(timeline: Timeline) -> None:
    """A mistyped year, such as 20255, would stretch every series over the gap."""
    numbers = sorted(set(timeline.periods.values()))
    longest = max(50, 2 * len(numbers), 3 * timeline.calendar.season)
    for position, (early, late) in enumerate(pairwise(numbers), 1):
        if late - early > longest:
            odd, near = (early, late) if 2 * position < len(numbers) else (late, early)
            label, other = (
                next(k for k, number in timeline.periods.items() if number == wanted)
                for wanted in (odd, near)
            )
            cause = say(
                "{label!q} lies far from {other!q}. Is it mistyped?", label=label, other=other
            )
            raise PeriodError(label, cause)
