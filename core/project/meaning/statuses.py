"""The one place where each figure of a target gets its status."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.data.arrays import Bools, Floats, Ints, last_known, summed_by
from core.data.panel import Panel
from core.data.snapshot import MANY_TINY, TINY
from core.data.statuses import PLAN_SUFFIX, Status
from core.project.meaning.cycles import pauses
from core.project.meaning.departures import unreported
from core.project.meaning.inquiry import SIZEABLE, Inquiry, sizes
from core.project.meaning.unfinished import unfinished_periods
from core.project.recipe import Recipe

# A programme with no row for longer than this many years had stopped, and was not just left out.
_LONGEST_GAP = 2


@dataclass(frozen=True, eq=False)
class Statuses:
    """What each figure of a target means.

    Both are streams by periods, and run past the panel to the horizon.
    """

    of: Ints
    # It takes nobody then, but has not closed.
    paused: Bools


def is_intake(panel: Panel, values: Floats) -> bool:
    """Whether these figures look like an intake.

    The rules are for students who come in intakes. In hourly weather, a zero is a zero.
    """
    calendar = panel.calendar
    return (calendar.step == "year" or bool(calendar.months)) and not (values < 0).any()


def unwritten_zeros(panel: Panel, name: str) -> Bools:
    """Streams by periods: the rows that are absent because a database lists no count of nobody.

    Such a table has no zero, and many tiny streams that come and go. A stream has closed once
    it, or its programme, has been silent for longer than chance allows at its size.
    """
    values = panel.per_stream(name)
    if panel.calendar.step != "year" or panel.listed.all() or (values <= 0).any():
        return np.zeros(values.shape, dtype=bool)
    absent = ~panel.listed & np.isfinite(values).any(axis=0) & _silent_by_chance(values)
    returns = last_known(values[:, ::-1] > 0)[:, ::-1] >= 0
    if (absent & returns & (sizes(values) < TINY)).any(axis=1).sum() < MANY_TINY:
        return np.zeros(values.shape, dtype=bool)
    names, programme = np.unique(panel.programmes, return_inverse=True)
    sums = summed_by(np.nan_to_num(values), programme, len(names))
    return absent & _silent_by_chance(sums)[programme]


def _silent_by_chance(values: Floats) -> Bools:
    """Where a row has begun, and its size leads one to expect few students since its last."""
    latest = last_known(values > 0)
    return (latest >= 0) & ((np.arange(values.shape[1]) - latest) * sizes(values) < SIZEABLE)


def statuses_of(
    panel: Panel,
    name: str,
    recipe: Recipe,
    marks: Mapping[tuple[int, int], Status],
    inquiry: Inquiry,
) -> Statuses:
    """The status of each of a target's figures. `marks` are the user's own, by row and column."""
    horizon = recipe.horizon
    values = np.pad(panel.per_stream(name), ((0, 0), (0, horizon)), constant_values=np.nan)
    values[:, :-horizon][unwritten_zeros(panel, name)] = 0
    listed, known = np.pad(panel.listed, ((0, 0), (0, horizon))), np.isfinite(values)
    status = np.select([known, listed], [Status.COUNTED, Status.MISSING], Status.NOT_ON_OFFER)
    paused = np.zeros(values.shape, dtype=bool)
    for cell, marked in marks.items():
        values[cell] = values[cell] if marked == Status.COUNTED else np.nan
    if is_intake(panel, values) and (values > 0).any():
        # A period that the user has left out is odd already, and needs no question.
        first = max(recipe.excluded, default=panel.start - 1) + 1 - panel.start
        unfinished = unfinished_periods(panel, name, values, inquiry, first)
        values[:, list(unfinished)] = np.nan
        end = int(np.flatnonzero(np.isfinite(values).any(axis=0))[-1]) + 1
        paused = pauses(values[:, :end], panel.calendar.season, values.shape[1])
        cut = replace(panel, listed=panel.listed[:, :end])
        decided = np.array([(row, end - 1) in marks for row in range(len(values))])
        status[:, :end] = _past(cut, values[:, :end], paused[:, :end], decided, inquiry)
        going_on = (status[:, end - 1] != Status.NOT_ON_OFFER) | paused.any(axis=1)
        status[:, end:] = np.where(
            going_on[:, None] & ~paused[:, end:], Status.MISSING, Status.NOT_ON_OFFER
        )
        for column, kind in unfinished.items():
            status[known[:, column] & ~paused[:, column], column] = kind
        # A backtest must not learn from a later cycle which programmes would go on.
        paused[:, : end - 1] = False
    if (plan := f"{name} {PLAN_SUFFIX}") in panel.names:
        status[:, :-horizon][np.isfinite(panel.per_stream(plan)) & ~known[:, :-horizon]] = (
            Status.PLANNED
        )
    last = int(np.flatnonzero((status == Status.COUNTED).any(axis=0)).max(initial=0))
    for cell, marked in marks.items():
        if marked != Status.COUNTED or known[cell]:
            status[cell] = marked
            paused[cell] = marked == Status.NOT_ON_OFFER and cell[1] > last
    return Statuses(status, paused)


def _past(panel: Panel, values: Floats, paused: Bools, decided: Bools, inquiry: Inquiry) -> Ints:
    """Up to the last counted period. For the `decided` streams the user has said what it holds."""
    season, held, known = panel.calendar.season, values > 0, np.isfinite(values)
    size, columns = sizes(values), np.arange(values.shape[1])
    since = columns - last_known(held)
    until = (columns - last_known(held[:, ::-1]))[:, ::-1]
    begun, returns = since <= columns, until <= columns[::-1]
    # A small programme may draw nobody by chance.
    counted = held | (known & begun & (size < SIZEABLE) & ~paused)
    skipped = (since + until <= _LONGEST_GAP * season + 1) & (size >= SIZEABLE)
    unknown = ~held.any(axis=0) | (~known & (panel.listed | skipped))
    missing = begun & returns & ~paused & unknown
    status = np.select([counted, missing], [Status.COUNTED, Status.MISSING], Status.NOT_ON_OFFER)
    # Those that have fallen silent, by the first period in which they were due.
    due = begun & ~returns & ~paused & ~counted & held.any(axis=0)
    gone = due[:, -1] & (due.sum(axis=1) == 1)
    blank = panel.listed[:, -1] & ~known[:, -1]
    alike = values[:, columns[-1] % season :: season]
    alike = alike[:, (alike > 0).any(axis=0)]
    going_on = gone & blank
    if alike.shape[1] > 1:
        asked = gone & ~decided & (alike[:, -2] > 0)
        going_on = np.where(asked, unreported(panel, alike, asked, blank, inquiry), going_on)
    status[going_on[:, None] & ~returns & ~paused & ~counted] = Status.MISSING
    return status
