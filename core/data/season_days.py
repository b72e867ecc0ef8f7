"""Which season and day a reading belongs to, from dates or the numbers of weeks alone."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import TypeVar

import numpy as np

from core.data.applications import WEEKS, new_year
from core.data.arrays import Bools, Floats, Ints

# Readings further apart than this are of two seasons.
_LONGEST_PAUSE = 75
# A count that falls to this share of the one before it has started again.
_RESTART = 0.25
# A season starts about a year after the last one did, so a fall before this is no new start.
_SOONEST_START = 300
# A reading this far from the rest of its season is dated in the wrong year.
_HALF_YEAR = 180
# A rule holds if this share of the rows keep to it, since a few are always mistyped.
_NEARLY_ALL = 0.95
# Under this share of the usual, a month is quiet, and falls or steps back are exceptions.
_RARE = 0.1
# A count to date rises at this share of its changes, and to this many times its first reading.
_RISING, _GROWTH = 0.8, 2

Key = TypeVar("Key")


def seasons_of(years: Ints | None, days: Ints, counts: Floats, dated: bool) -> Ints:
    """Each reading's season: its year if that names one, and otherwise as its date shows."""
    if years is None or (dated and _are_calendar_years(years, days, counts)):
        return _years_by_date(days, counts)
    return years


def _years_by_date(days: Ints, counts: Floats) -> Ints:
    """Each reading's season, which begins after a pause or a restart and is named by its end."""
    distinct, at = np.unique(days, return_inverse=True)
    means = np.bincount(at, np.nan_to_num(counts)) / np.bincount(at)
    gaps, rises, starts = np.diff(distinct), np.diff(means) >= 0, [distinct[0]]
    # A count to date that goes on rising after a summer's pause is still the same season's.
    to_date = rises.sum() > _RISING * len(rises)
    paused = gaps > np.where(rises & to_date, _HALF_YEAR, _LONGEST_PAUSE)
    for before in np.flatnonzero(paused | (means[1:] < _RESTART * means[:-1])):
        day = distinct[before + 1]
        # The first season's log may begin late, if counts follow that show another has begun.
        again = len(starts) == 1 and means[before + 1 :].max() > _RESTART * means[before]
        if paused[before] or again or day - starts[-1] > _SOONEST_START:
            starts.append(day)
    season = np.searchsorted(starts, distinct, side="right") - 1
    # The latest has not ended yet, so each is named by how far its start is from the second's.
    first = date.fromordinal(int(distinct[season == 0][-1])).year
    since = np.round((np.array(starts) - starts[:2][-1]) / 365.25).astype(np.int64)
    ahead = max(-since[0], int(len(starts) > 1 and distinct[season == 1][-1] > new_year(first + 1)))
    return np.where(season > 0, first + ahead + since[season], first)[at]


def are_rising(series: Ints, days: Ints, counts: Floats) -> bool:
    """Whether the readings of each series grow as counts to date do. Zeros are passed over."""
    order = np.lexsort((days, series))
    order = order[counts[order] > 0]
    if not len(order):
        return False
    counts, same = counts[order], np.diff(series[order]) == 0
    changes = np.diff(counts)[same]
    first, last = counts[np.append(True, ~same)].sum(), counts[np.append(~same, True)].sum()
    return bool((changes > 0).sum() > _RISING * (changes != 0).sum() and last > _GROWTH * first)


def pause_between(seasons: int, days: Ints) -> bool:
    """Whether the readings stop between that many seasons, as an ordinary series does not."""
    return bool((np.diff(np.unique(days)) > _LONGEST_PAUSE).sum() >= seasons - 1 > 0)


def first_month(applications: Ints) -> int:
    """The month after the quietest, if the season crosses New Year; 13 if it does not."""
    quiet = applications <= _RARE * applications.mean()
    crosses = quiet.any() and not (quiet[0] or quiet[-1])
    return int(applications.argmin()) + 2 if crosses else 13


def _are_calendar_years(years: Ints, days: Ints, counts: Floats) -> bool:
    """Whether the years only repeat the dates' own, while seasons run on through New Year."""
    distinct, at = np.unique(days, return_inverse=True)
    dated = np.array([date.fromordinal(day).year for day in distinct.tolist()])
    own, means = dated[at], np.bincount(at, np.nan_to_num(counts)) / np.bincount(at)
    # A season that crosses New Year starts again within the calendar year.
    falls = (np.diff(means[means > 0]) < 0) & (np.diff(dated[means > 0]) == 0)
    if np.mean(own == years) < _NEARLY_ALL or not falls.any():
        return False
    seasons = _years_by_date(days, counts)
    crossing = [len(np.unique(own[seasons == one])) == 2 for one in np.unique(seasons)]
    return len(crossing) > 1 and 2 * sum(crossing) >= len(crossing)


def weeks_as_days(weeks: Ints, years: Ints, counts: Floats) -> tuple[Ints, Ints]:
    """Each reading's season and day. Weeks before New Year come before week 1."""
    first = _first_week(weeks, counts)
    early = weeks >= first if first else np.zeros(len(weeks), dtype=bool)
    latest = years == years.max()
    # Beside a calendar year, the first year lacks its spring, or the latest its last weeks.
    if first and (
        early[years == years.min()].all()
        or (not early[latest].all() and weeks[latest].max() < WEEKS - 1)
    ):
        years = years + early
    # Week 53 lies between 52 and 1, so that weeks of one number stay in line.
    offsets = np.where(early, np.minimum(7 * (weeks - 1 - WEEKS), -3), 7 * (weeks - 1))
    return years, new_years(years) + offsets


def new_years(years: Ints) -> Ints:
    """The day on which each of the years begins."""
    distinct, at = np.unique(years, return_inverse=True)
    return np.array([new_year(year) for year in distinct.tolist()])[at]


def _first_week(weeks: Ints, counts: Floats) -> int:
    """The calendar week in which seasons begin, or 0 where they do not cross New Year."""
    distinct, at = np.unique(weeks, return_inverse=True)
    gaps, around = np.diff(distinct), distinct[0] + WEEKS - distinct[-1]
    if not len(gaps) or distinct[0] < 1 or distinct[-1] > WEEKS + 1 or 7 * around > _LONGEST_PAUSE:
        return 0
    # A summer without readings is longer than a month, and than the break at New Year.
    if gaps.max() > max(2 * np.median(gaps), around + 1, 4):
        return int(distinct[gaps.argmax() + 1])
    highest = np.zeros(len(distinct))
    np.fmax.at(highest, at, counts)
    falls = (np.roll(highest, -1) + 1) / (highest + 1)
    if falls.min() < _RESTART and np.median(falls) >= 1 and np.mean(falls < 1 - _RARE) < _RARE:
        return int(distinct[falls.argmin() + 1]) if falls.argmin() < len(gaps) else 0
    # Counts that are new in each week show no restart, so only the rows' order is left.
    steps = np.diff(weeks)
    return int(weeks[0]) if weeks[0] > distinct[0] and np.mean(steps < 0) < _RARE else 0


def funnel_of(days: Mapping[Key, Ints], first: Key | None) -> list[Key]:
    """The columns of applicants' days, with 0 for none, that form the longest funnel.

    Fewer have each than the one before it, all of them have that one, and within a year before.
    Empty unless there are three, since one date after the application may be a refusal.
    """

    def follows(later: Ints, earlier: Ints) -> bool:
        waits = (later - earlier)[later > 0]
        fewer = 0 < len(waits) < _NEARLY_ALL * np.count_nonzero(earlier)
        return bool(fewer and np.mean((waits >= 0) & (waits < 2 * _HALF_YEAR)) > _NEARLY_ALL)

    chains: dict[Key, list[Key]] = {}
    for key in sorted(days, key=lambda key: np.count_nonzero(days[key])):
        after = [chain for head, chain in chains.items() if follows(days[head], days[key])]
        chains[key] = [key, *max(after, key=len, default=[])]
    longest = max(chains.values(), key=len) if first is None else chains.get(first, [])
    return longest if len(longest) > 2 else []


def strays(years: Ints, days: Ints) -> Bools:
    """The readings that lie far from the rest of their season."""
    found = np.zeros(len(days), dtype=bool)
    for year in np.unique(years):
        own = years == year
        distinct, at, sizes = np.unique(days[own], return_inverse=True, return_counts=True)
        gaps = np.diff(distinct)
        if len(gaps) < 3:
            continue
        # A whole delivery after a pause is a census. A lone row there is a slip.
        thin = np.minimum(sizes[1:], sizes[:-1]) < np.median(sizes) / 2
        apart = gaps > np.fmax(np.where(thin, _LONGEST_PAUSE, _HALF_YEAR), 4 * np.median(gaps))
        stretch = np.append(0, apart.cumsum())
        readings = np.bincount(stretch, sizes)
        found[own] = (readings < readings.max() / 3)[stretch][at]
    return found
