"""Which season is under way, and the day on which the bulk of its readings end."""

from __future__ import annotations

from dataclasses import replace
from datetime import date

import numpy as np

from core.data.applications import Applications, SeasonCounts, new_year
from core.data.arrays import Floats
from core.errors import Place
from core.project.meaning.inquiry import MATERIAL, SIZEABLE, Inquiry
from core.text import say

# A few applicants are entered months early or late. They do not stretch the season.
STRAGGLERS, LATEST_DAYS = 0.002, 30
# Those who defer are fewer than this share of a season.
_DEFERRING = 0.2
# A log has stopped where it moves at under this share of its usual rate. No slump is as sudden.
_STILL = 0.25
# The pace of a season is taken where this share of its counts was in, clear of any strays.
_BULK = 0.9
# Dates of the first day of term lie at least this many days after all the others.
_BEFORE_TERM = 14
# The usual size of a delivery is that of so many of the latest.
_RECENT = 8


def without_false_seasons(log: Applications, inquiry: Inquiry, place: Place) -> Applications:
    """The log's real seasons.

    Without a year that holds only deferred applicants, zeros, or a slip of the pen.
    """
    sizes = {one: np.nan_to_num(one.counts).max(axis=(0, 2)).sum() for one in log.seasons}
    largest, kept = max(*sizes.values(), 1), list[SeasonCounts]()
    for season in log.seasons:
        read, small = season.read, sizes[season] / largest
        if kept and season.days[len(season.days) // 2] <= kept[-1].days[-1]:
            false = small < _DEFERRING and season.days[-1] <= kept[-1].days[-1] + LATEST_DAYS
        elif kept and season.year <= kept[-1].year + 1:
            running = np.isfinite(kept[-1].counts[0]).any(axis=1).sum()
            false = not small or (read.sum() == 1 and running > 2)
        else:
            false = small < STRAGGLERS or (read.sum() == 1 and len(log.streams) > 2)
        if not false:
            kept.append(season)
        elif small:
            text = say(
                "The few rows of {year} make no season, and were left out.", year=str(season.year)
            )
            inquiry.note(text, place)
    return replace(log, seasons=tuple(kept or log.seasons))


def bulk_of_rows(season: SeasonCounts) -> int:
    """The last day of a week that has at least half of the usual number of rows."""
    rows = np.append(0, season.read.sum(axis=0).cumsum())
    in_week = rows[1:] - rows[season.days.searchsorted(season.days - 7, side="right")]
    return int(season.days[in_week >= np.median(in_week[-_RECENT:]) / 2][-1])


def with_today(
    log: Applications, inquiry: Inquiry, place: Place, listed: bool = False
) -> Applications:
    """With the day after which the counts stand still, though in past seasons they moved.

    In a table, the figures after it are repeated. In a `listed` log a few stray dates may follow
    it, and so may the last stage, where that is dated by the first day of term.
    """
    if len(log.seasons) < 2:
        return log
    latest, stages = log.seasons[-1].until(log.today), len(log.stages)
    day = _still_from(log, latest, stages, MATERIAL * listed)
    if listed:
        log = replace(log, bulk_ends=day)
        latest = latest.until(day)
        day = _still_from(log, latest, stages - 1, MATERIAL)
        later = np.abs(np.diff(np.nansum(latest.counts[-1], axis=0)))[latest.days[1:] > day]
        soon = latest.days[latest.days > day] <= day + _BEFORE_TERM
        day = day if later[soon].sum() <= MATERIAL * later.sum() else log.today
    if day == log.today:
        return log
    last, then = (log.name_of(latest.year, one) for one in (log.today, day))
    asked = (
        say(
            "{name!q} has dates up to {last}, but all else stops at {day}. Which day is today?",
            name=log.stages[-1],
            last=last,
            day=then,
        )
        if listed
        else say(
            "The counts stay the same from {day} to {last}. Which day is today?",
            day=then,
            last=last,
        )
    )
    choices = {
        "earlier": say("{day}: the rest was entered ahead", day=then),
        "later": say("{day}: all of it has happened", day=last),
    }
    choice = inquiry.choose(
        f"season today {date.fromordinal(day)}", asked, place, choices, "nothing"
    )
    return replace(log, bulk_ends=day) if choice == "earlier" else log


def _still_from(log: Applications, latest: SeasonCounts, stages: int, astray: float) -> int:
    """The change point of the first `stages`, with at most the share `astray` moving after it."""
    own, offset = _moved(latest, stages), latest.days - new_year(latest.year)
    past = [
        np.interp(offset, one.days - new_year(one.year), _moved(one, stages))
        for one in log.seasons[:-1]
    ]
    # A poor season is slow all along, which is no standstill.
    usual, most = np.mean(past, axis=0), int(own.searchsorted(_BULK * own[-1]))
    usual *= min((own[most] + 1) / (usual[most] + 1), 1)
    came, awaited = own[-1] - own, usual[-1] - usual
    lacking = np.where(came <= astray * own[-1], _STILL * awaited - came, -np.inf)
    at = int(lacking.argmax())
    still = lacking[at] > 0 and awaited[at] >= max(SIZEABLE, MATERIAL * own[-1])
    return int(latest.days[at if still else -1])


def _moved(season: SeasonCounts, stages: int) -> Floats:
    """For each day, how many have come or left so far."""
    counts = season.counts[:stages]
    steps = np.diff(counts, prepend=np.nan)
    first = np.isfinite(counts) & np.isnan(steps)
    return np.nansum(np.abs(np.where(first, counts, steps)), axis=(0, 1)).cumsum()
