"""From the figures of a log as they were typed to counts to date. See docs/season.md."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from core.data.applications import MOVED_DAYS, Applications, SeasonCounts, new_year, usual_end
from core.data.arrays import Bools, Floats, carry_forward, last_known
from core.errors import Place
from core.project.meaning.inquiry import MATERIAL, SIZEABLE, Inquiry
from core.project.meaning.logs.today import bulk_of_rows, with_today, without_false_seasons
from core.project.questions import Stops
from core.text import say

# Withdrawals never take away this share of a count to date, nor this share between two readings.
_MOST_WITHDRAWN, _MOST_AT_ONCE = 0.5, 0.25
# A count to date seldom falls. One that is new each week does so half of the time.
_OFTEN = 0.3
_MISSING, _ENDED = say("Later counts are missing"), say("No more came")


def counts_to_date(
    log: Applications, new: Sequence[bool | None], inquiry: Inquiry, place: Place
) -> Applications:
    """The log without its placeholders, with its gaps filled and its last day proposed.

    `new` holds, for each stage, whether its heading speaks of one week or of a count to date.
    """
    log = without_false_seasons(log, inquiry, place)
    if (weekly := _are_new_each_time(log, new, inquiry, place)).any():
        seasons = [_added_up(one, weekly, one is log.seasons[-1]) for one in log.seasons]
    else:
        seasons = list(map(_without_zeros, log.seasons))
    log = _without_short_delivery(replace(log, seasons=tuple(seasons)), inquiry, place)
    today, whole = bulk_of_rows(log.seasons[-1]), list(map(_filled, log.seasons))
    seasons = [_up_to_its_rows(log, whole, at, today, inquiry, place) for at in range(len(whole))]
    log = with_today(replace(log, seasons=tuple(seasons), bulk_ends=today), inquiry, place)
    return _without_standstill(log, inquiry, place)


def _are_new_each_time(
    log: Applications, new: Sequence[bool | None], inquiry: Inquiry, place: Place
) -> Bools:
    """For each stage. Where two signs of three agree, nothing waits for the answer."""
    ebbs, wavers = falls(log)
    said = np.array([bool(one) for one in new])
    open_ = np.array([one is not False for one in new])
    # A later stage ebbs when offers lapse or a queue clears, so there it only backs a heading.
    ebbs[1:] &= said[1:]
    doubted = said | ebbs | (wavers & open_)
    if not doubted.any():
        return doubted
    first = doubted.argmax()
    asked = say(
        "The figures of {name!q} do not look like counts to date. What does each one count?",
        name=log.stages[first],
    )
    choices = {"new": say("Those who came in that week or day"), "to-date": say("All so far")}
    signs = sum((said[first], ebbs[first], wavers[first]))
    stops: Stops = "nothing" if open_[first] and signs > 1 else "all"
    chosen = inquiry.choose("season counts", asked, place, choices, stops) == "new"
    if first > 0:
        return doubted & chosen
    # The stages that show no sign are taken to be kept as the first is.
    return (open_ if open_.any() else ~open_) & chosen


def falls(log: Applications) -> tuple[Bools, Bools]:
    """For each stage, two signs of no count to date: it ends far below its peak, it often falls."""
    seasons = [_without_zeros(one).counts for one in log.seasons[:-1] or log.seasons]

    def signs(stage: int) -> tuple[bool, bool]:
        past = [carry_forward(one[stage]) for one in seasons]
        totals = [np.nansum(one, axis=0) for one in past]
        ebbs = sum(t[-1] for t in totals) < (1 - _MOST_WITHDRAWN) * sum(t.max() for t in totals)
        steps = np.concatenate([np.diff(one).ravel() for one in past])
        often = (steps < 0).sum() > _OFTEN * np.count_nonzero(np.nan_to_num(steps))
        return ebbs, often and -steps[steps < 0].sum() > _OFTEN * np.nansum(np.abs(steps))

    ebbs, wavers = np.array(list(map(signs, range(len(log.stages))))).T
    return ebbs, wavers


def _added_up(season: SeasonCounts, weekly: Bools, latest: bool) -> SeasonCounts:
    """A week with no row brought nobody, and the weeks to come may hold zeros already."""
    counts = season.counts
    begun = np.isfinite(counts).cumsum(axis=2) > 0
    sums = np.where(weekly[:, None, None] & begun, np.nancumsum(counts, axis=2), counts)
    ended = _from_the_end(~season.read)
    ended |= latest and _from_the_end(np.nansum(counts[weekly], axis=(0, 1)) == 0)
    return _without(replace(season, counts=sums), ended)


def _without_zeros(season: SeasonCounts) -> SeasonCounts:
    """A count to date does not go back to nobody: such a zero holds the place of a figure."""
    first = np.nan_to_num(season.counts).max(axis=0)
    before = np.maximum.accumulate(first, axis=1)
    nobody = ~first.any(axis=0) & before.any(axis=0)
    return _without(season, (first == 0) & ((before >= SIZEABLE) | nobody))


def _from_the_end(flags: Bools) -> Bools:
    """Those from which on all are set."""
    return np.logical_and.accumulate(flags[..., ::-1], axis=-1)[..., ::-1]


def _without(season: SeasonCounts, readings: Bools) -> SeasonCounts:
    """`readings` is streams by days. A day that is left with none goes too."""
    counts = np.where(readings, np.nan, season.counts)
    kept = np.isfinite(counts).any(axis=(0, 1))
    return SeasonCounts(season.year, season.days[kept], counts[..., kept]) if kept.any() else season


def _without_short_delivery(log: Applications, inquiry: Inquiry, place: Place) -> Applications:
    *past, latest = log.seasons
    if len(latest.days) < 2:
        return log
    before, now = carry_forward(latest.counts[0])[:, -2], latest.counts[0, :, -1]
    fallen = (now < (1 - _MOST_AT_ONCE) * before) & (before - now >= SIZEABLE)
    if np.nansum(before - now) > max(_MOST_AT_ONCE * np.nansum(before), SIZEABLE):
        fallen = np.isfinite(now)
    for season in past:
        # A fall that every season has, as when unpaid applications lapse, is real.
        counts = np.nan_to_num(carry_forward(season.counts[0]))
        fallen &= ~(counts[:, 1:] < (1 - _MOST_AT_ONCE) * counts[:, :-1] - SIZEABLE).any(axis=1)
    if not fallen.any():
        return log
    day = int(latest.days[-1])
    asked = say(
        "{name!q} falls from {before:,.0f} to {now:,.0f} on {day}. Is that reading complete?",
        name=log.stages[0],
        before=np.nansum(before[fallen]),
        now=now[fallen].sum(),
        day=log.name_of(latest.year, day),
    )
    choices = {"short": say("No: leave it out"), "complete": say("Yes: it really fell that far")}
    if (
        inquiry.choose(f"season reading {date.fromordinal(day)}", asked, place, choices, "nothing")
        == "complete"
    ):
        return log
    return replace(log, seasons=(*past, _without(latest, np.outer(fallen, latest.days == day))))


def _filled(season: SeasonCounts) -> SeasonCounts:
    """A count stands until the next reading. A stage with none yet stands at nobody."""
    counts = season.counts
    carried = carry_forward(counts.reshape(-1, counts.shape[-1])).reshape(counts.shape)
    begun = season.read.cumsum(axis=1) > 0
    return replace(season, counts=np.where(begun, np.nan_to_num(carried), np.nan))


def _up_to_its_rows(
    log: Applications,
    whole: Sequence[SeasonCounts],
    at: int,
    today: int,
    inquiry: Inquiry,
    place: Place,
) -> SeasonCounts:
    """One season, with no count after a stream's last row where other seasons still gained many."""
    season, past = whole[at], whole[:-1]
    others, latest = [one for one in past if one is not season], at == len(past)
    if not others:
        return season
    end = today if latest else int(season.days[-1])
    if not latest and usual_end(others, season.year) > end + MOVED_DAYS:
        end = usual_end(others, season.year)
    read = last_known(log.seasons[at].read)[:, -1]
    stopped, early = season.days[read], np.zeros(len(read), dtype=bool)
    for day in np.unique(stopped[(read >= 0) & (stopped < end)]).tolist():
        then, later = (_usual(others, season.year, one) for one in (day, end))
        gains = later - then >= np.fmax(SIZEABLE, MATERIAL * later)
        # A past season that came to its usual size by then was only shorter.
        short = latest | (season.at(day) < (then + later) / 2)
        missed = (gains & short).any(axis=0) & (stopped == day) & (read >= 0)
        # Where the large ones were cut off, so were the small ones that stop with them.
        early |= (stopped == day) & (read >= 0) if missed.any() and not latest else missed
    if not early.any():
        return season
    last = int(stopped[early].max())
    asked = say(
        "The {year} rows of {names} stop at {day}, though in other seasons more came. Why?",
        year=str(season.year),
        names=[log.streams[row] or log.stages[0] for row in np.flatnonzero(early)],
        day=log.name_of(season.year, last),
    )
    choices = {"missing": _MISSING, "ended": _ENDED}
    if (
        inquiry.choose(f"season rows {date.fromordinal(last)}", asked, place, choices, "nothing")
        == "ended"
    ):
        return season
    days = np.union1d(season.days, [end])
    counts = season.counts[..., season.days.searchsorted(days).clip(max=len(season.days) - 1)]
    unknown = early[:, None] & (days > stopped[:, None])
    return SeasonCounts(season.year, days, np.where(unknown, np.nan, counts))


def _without_standstill(log: Applications, inquiry: Inquiry, place: Place) -> Applications:
    """A programme whose counts repeat while the others move may be full, or not kept up."""
    *past, latest = log.seasons
    known = latest.until(log.today)
    if not past or len(known.days) < 3:
        return log
    now, moved = known.counts[0, :, -1], np.nansum(np.abs(np.diff(known.counts)), axis=0) > 0
    since, lacking = last_known(moved)[:, -1] + 1, np.zeros(len(now))
    usual = _usual(past, latest.year, log.today)[0]
    for at in np.unique(since[(since > 0) & (since < len(known.days) - 2)]):
        then = _usual(past, latest.year, int(known.days[at]))[0]
        # One that has been slow all along is only expected to go on so.
        gain = (usual - then) * np.minimum(now / then.clip(1), 1)
        lacking = np.where(since == at, gain, lacking)
    still = lacking >= np.maximum(_MOST_AT_ONCE * now, max(SIZEABLE, MATERIAL * np.nansum(now)))
    if not still.any() or still.all():
        return log
    day = int(known.days[since[still].max()])
    asked = say(
        "The counts of {names} have not changed since {day}, though in other seasons more came. "
        "Why?",
        names=[log.streams[row] for row in np.flatnonzero(still)],
        day=log.name_of(latest.year, day),
    )
    key, choices = (
        f"season standstill {date.fromordinal(day)}",
        {"ended": _ENDED, "missing": _MISSING},
    )
    if inquiry.choose(key, asked, place, choices, "forecast") == "ended":
        return log
    unknown = still[:, None] & (np.arange(len(latest.days)) > since[:, None])
    counts = np.where(unknown, np.nan, latest.counts)
    return replace(log, seasons=(*past, replace(latest, counts=counts)))


def _usual(seasons: Sequence[SeasonCounts], year: int, day: int) -> Floats:
    """Stages by streams: their mean count on the date that `day` has in the season `year`."""
    counts = np.array([one.at(day - new_year(year) + new_year(one.year)) for one in seasons])
    running = np.isfinite([one.counts[..., -1] for one in seasons])
    return np.nansum(counts, axis=0) / running.sum(axis=0).clip(1)
