"""Periods at the end of a column that are still to come, or not fully counted."""

from __future__ import annotations

import numpy as np

from core.data.arrays import Floats
from core.data.panel import Panel
from core.data.statuses import Status
from core.project.meaning.inquiry import Inquiry
from core.project.questions import Question
from core.text import say

# With less than this share of the usual students reported, the others have not all closed.
_MOST = 0.5
# A total under this share of each of its last few values may be unfinished. A slighter fall is
# within what a bad year does.
_SHARP = 0.85
_COMPARED = 3
# And the fall must be this many times the largest of the total's usual changes.
_UNUSUAL, _USUAL_QUANTILE = 2, 0.8
# No table of whole years that we know falls this far, the pandemic's included.
_IMPLAUSIBLE = 0.4
# A smaller total moves that much by chance.
_LEAST_TOTAL = 30


def unfinished_periods(
    panel: Panel, name: str, values: Floats, inquiry: Inquiry, first: int = 0
) -> dict[int, Status]:
    """By column, from the last one with a figure back to one that is complete, or to `first`."""
    found: dict[int, Status] = {}
    season = panel.calendar.season
    for column in np.flatnonzero(np.isfinite(values).any(axis=0))[::-1].tolist():
        now, period = values[:, column], panel.calendar.label(panel.start + column)
        slots = values[:, column % season : column : season]
        slots = slots[:, (slots > 0).any(axis=0)]
        if column < first or not slots.size:
            break
        if not (now > 0).any():
            found[column] = Status.PLANNED
            text = say(
                "{name!q} has only zeros in {period}, so that is taken as still to come.",
                name=name,
                period=period,
            )
            inquiry.note(text)
        elif _mostly_absent(slots, now):
            found[column] = Status.PARTIAL
            text = say(
                "Most programmes have no {name!q} for {period} yet, so that period is not used.",
                name=name,
                period=period,
            )
            inquiry.note(text)
        elif _said_partial(name, period, slots, now, inquiry):
            found[column] = Status.PARTIAL
        else:
            break
    return found


def _mostly_absent(slots: Floats, now: Floats) -> bool:
    """Whether most students' programmes are due and show nothing, with none in their place."""
    usual = np.nansum(slots[:, -1])
    due = (slots[:, -2:] > 0).all(axis=1) & ~(now > 0)
    return bool(usual >= _LEAST_TOTAL and np.nansum(now) < _MOST * usual <= slots[due, -1].sum())


def _said_partial(name: str, period: str, slots: Floats, now: Floats, inquiry: Inquiry) -> bool:
    # Totals are compared over the same programmes, so that one which opens or closes is no fall.
    series = np.column_stack([slots, now])
    series = np.where(series > 0, series, np.nan)
    both = np.isfinite(series[:, 1:] + series[:, :-1])
    later, earlier = (
        np.where(both, part, 0).sum(axis=0) for part in (series[:, 1:], series[:, :-1])
    )
    if earlier[-1] < _LEAST_TOTAL:
        return False
    changes = np.log(later[earlier > 0] / earlier[earlier > 0])
    usual = np.quantile(np.abs(changes[:-1]), _USUAL_QUANTILE) if len(changes) > 1 else 0
    share = np.exp(np.cumsum(changes[::-1])[:_COMPARED].max())
    if share > _SHARP or -changes[-1] < _UNUSUAL * usual:
        return False
    grave = share < _IMPLAUSIBLE
    question = Question(
        key=f"{name} {period}",
        message=say(
            "{name!q} is {now:,.0f} in {period}, against {before:,.0f} the time before. Is "
            "{period} fully counted?",
            name=name,
            period=period,
            now=later[-1],
            before=earlier[-1],
        ),
        choices={
            "partial": say("No: it is still being counted, so leave it out"),
            "counted": say("Yes: it really fell that far"),
        },
        assumed="counted",
        stops="all" if grave else "forecast",
    )
    return inquiry.ask(question) == "partial"
