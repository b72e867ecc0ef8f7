"""Figures of a target that leap further than their own history explains."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from core.data.arrays import (
    Bools,
    Floats,
    known_mean,
    known_sum,
    last_known,
)
from core.data.panel import Panel
from core.project.meaning.inquiry import MATERIAL, Inquiry
from core.project.questions import Question
from core.text import Message, say

_MOST_OF_A_KIND = 100
# A digit too many or too few makes a figure about ten times too large or too small.
_DIGIT = np.log(5)
# A slighter leap is asked about if it is this large, and moves the total by this share.
_LEAP, _WEIGHTY = np.log(1.3), 0.06
# Either must be so many times the largest of the series' other changes, of which it needs a few.
_UNUSUAL, _LEAST_CHANGES = 3, 3
# And so many standard deviations of a count that moves by chance alone (Poisson).
_CHANCE = 4
_CHOICES = {
    "slip": say("It is a slip: estimate the figure"),
    "real": say("It is right"),
}


def slips(panel: Panel, name: str, guides: Floats, inquiry: Inquiry) -> tuple[Floats, Bools]:
    """The figures with each doubtful one at its usual level, and those that the user calls slips.

    `guides` are counts that would explain a leap by making it too, such as the places.
    """
    values, season = panel.per_stream(name), panel.calendar.season
    totals = known_sum(values)
    usual, leaps = _leaps(values, totals, season)
    # Where the other programmes leap too, it is the year that is in doubt.
    for guide in (*guides, totals - np.nan_to_num(values)):
        leaps &= ~_goes_along(values, usual, guide, season)
    # Students who only moved from one programme to another leave the total as it was.
    leaps &= 2 * abs(totals - _leaps(totals[None], totals, season)[0]) > abs(values - usual) * (
        abs(values - usual) > _WEIGHTY * totals
    )
    if len(values) == 1:
        leaps &= (values > usual) | (np.cumsum(values[:, ::-1] > 0, axis=1)[:, ::-1] > 1)
    calm, slipped = np.where(leaps, usual, values), np.zeros(values.shape, dtype=bool)
    for row, column in np.argwhere(leaps)[:_MOST_OF_A_KIND].tolist():
        moved = abs(values[row, column] - usual[row, column])
        total = totals[column] - values[row, column] + usual[row, column]
        question = Question(
            say(
                "{subject}: {name!q} is {value:,.10g}, where about {usual:,.0f} is usual. Is it "
                "mistyped?",
                subject=_subject(panel, row, column),
                name=name,
                value=values[row, column],
                usual=usual[row, column],
            ),
            key=f"{panel.streams[row] or name} {panel.calendar.label(panel.start + column)} figure",
            choices=_CHOICES,
            assumed="real",
            stops="forecast" if moved >= MATERIAL * total else "nothing",
            typed=say("The right figure"),
            cell=(name, panel.streams[row], panel.start + column),
        )
        slipped[row, column] = inquiry.ask(question) == "slip"
        # A leap that is real, or too slight to ask about, may be explained by other questions.
        if inquiry.answer_to(question) == "real" or moved < MATERIAL * total:
            calm[row, column] = values[row, column]
    return calm, slipped | _swollen(panel, name, calm, guides, inquiry)


def odd_cells(panel: Panel, name: str) -> Iterator[Question]:
    """Notes on the figures below zero, and on the gaps."""
    values = panel.per_stream(name)
    known = np.isfinite(values)
    below = (values < 0) & (20 * (values < 0).sum() < known.sum())
    inside = (last_known(known) >= 0) & (last_known(known[:, ::-1]) >= 0)[:, ::-1]
    gaps = inside & ~known & known.any(axis=0) & panel.calendar.numbered
    for row, column in np.argwhere(below | gaps & ~np.roll(gaps, 1, 1))[:_MOST_OF_A_KIND].tolist():
        named = {"subject": _subject(panel, row, column), "name": name}
        text: Message = (
            say("{subject}: {name!q} has no figure. Type it if you know it.", **named)
            if gaps[row, column]
            else say(
                "{subject}: {name!q} is {value:.15g}, below zero.",
                value=values[row, column],
                **named,
            )
        )
        yield Question(text, cell=(name, panel.streams[row], panel.start + column))


def _swollen(panel: Panel, name: str, values: Floats, guides: Floats, inquiry: Inquiry) -> Bools:
    """The last period's figures, if their total has leapt and the user says that it is wrong."""
    found, season = np.zeros(values.shape, dtype=bool), panel.calendar.season
    totals = np.nansum(values, axis=0, keepdims=True)
    usual, leaps = _leaps(totals, totals[0], season)
    for guide in guides:
        leaps &= ~_goes_along(totals, usual, np.nansum(guide, axis=0, keepdims=True), season)
    last = int(np.flatnonzero(totals[0] > 0).max(initial=0))
    if len(values) > 1 and leaps[0, last] and totals[0, last] > usual[0, last]:
        period = panel.calendar.label(panel.start + last)
        question = Question(
            say(
                "{name!q} is {now:,.0f} in {period}, against {before:,.0f} the time before. Is "
                "that right?",
                name=name,
                period=period,
                now=totals[0, last],
                before=usual[0, last],
            ),
            key=f"{name} {period} total",
            choices={
                "real": say("Yes: it really rose that far"),
                "slip": say("No: leave that period out"),
            },
            assumed="real",
            stops="forecast",
        )
        found[:, last] = (inquiry.ask(question) == "slip") & np.isfinite(values[:, last])
    return found


def _leaps(values: Floats, totals: Floats, season: int) -> tuple[Floats, Bools]:
    """Each figure's usual level, and whether it leaps from that and, unless it is last, back."""
    logs = np.log(np.where(values > 0, values, np.nan))
    before, after = _shifted(logs, season), _shifted(logs, -season)
    rise, fall = logs - before, logs - after
    last = np.cumsum(np.isfinite(logs)[:, ::-1], axis=1)[:, ::-1] <= season
    size = np.where(rise * fall > 0, np.fmin(abs(rise), abs(fall)), 0)
    size = np.where(last & np.isnan(after), abs(rise), size)
    usual = np.exp(known_mean(np.array([before, after]), axis=0))
    # The two largest changes may be a leap's own, out and back.
    changes = np.sort(np.nan_to_num(abs(rise)), axis=1)[:, ::-1]
    largest = np.pad(changes, ((0, 0), (0, 3)))[:, :3]
    others = np.where(np.isnan(after), largest[:, 1:2], largest[:, 2:3])
    seen = np.isfinite(rise).sum(axis=1, keepdims=True) > _LEAST_CHANGES
    moved = abs(values - usual)
    weighty = (size > _LEAP) & (moved > _WEIGHTY * np.minimum(totals, totals - values + usual))
    recent = np.cumsum(np.isfinite(logs)[:, ::-1], axis=1)[:, ::-1] <= 3 * season
    large = (size > _DIGIT) | (weighty & seen & recent)
    return usual, large & (size > _UNUSUAL * others) & (moved > _CHANCE * np.sqrt(usual) + 10)


def _goes_along(values: Floats, usual: Floats, guide: Floats, season: int) -> Bools:
    """Whether the guide makes at least half the same leap."""
    logs = np.log(np.where(guide > 0, guide, np.nan))
    with np.errstate(divide="ignore", invalid="ignore"):
        return (logs - _shifted(logs, season)) / np.log(values / usual) > 0.5


def _shifted(values: Floats, by: int) -> Floats:
    padded = np.pad(values, ((0, 0), (abs(by), abs(by))), constant_values=np.nan)
    return padded[:, abs(by) - by : abs(by) - by + values.shape[1]]


def _subject(panel: Panel, row: int, column: int) -> str:
    return ", ".join(filter(None, (panel.streams[row], panel.calendar.label(panel.start + column))))
