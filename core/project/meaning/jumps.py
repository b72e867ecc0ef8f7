"""Figures that may not mean what they say: a placeholder zero, or another unit or currency."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core.data.arrays import (
    Bools,
    Floats,
    is_count,
    last_known,
    previous_known,
)
from core.data.panel import Panel
from core.project.meaning.inquiry import MATERIAL, SIZEABLE, Inquiry
from core.project.questions import Question, Stops
from core.text import say

# A zero is out of place among this many figures that all stay above this share of their mean.
_LEAST_FIGURES, _FLOOR = 3, 0.3
# The least leap that is asked about: of all programmes together, which the mark's and the lev's
# 1.96 to the euro pass; of one alone; and of a number of people, which has no currency.
_COMMON, _OWN, _PEOPLE = np.log([1.8, 5, 100])
# It must also be this many times the largest of the other changes, and one of at most two.
_UNUSUAL, _MOST_LEAPS = 4, 2
# A leap this near to a power of ten, as a logarithm, is one.
_ROUND = 0.25


def without_placeholders(
    panel: Panel, name: str, values: Floats, weights: Floats, origin: int, inquiry: Inquiry
) -> Floats:
    """The values, with zeros that stand for "unknown" made missing.

    `weights` are the rows' shares of the students, and `origin` is the last counted column.
    """
    zeros, positive = values == 0, values > 0
    if not zeros.any() or (values < 0).any():
        return values
    least, figures = np.where(positive, values, np.inf).min(axis=1), positive.sum(axis=1)
    steady = (figures >= _LEAST_FIGURES) & (
        least > _FLOOR * np.nansum(values, axis=1) / figures.clip(1)
    )
    # A yes or no, or a small number of things, can be zero.
    steady &= (least >= SIZEABLE) | ((values % 1 > 0).sum(axis=1) >= _LEAST_FIGURES)
    odd = zeros & (steady & (zeros.sum(axis=1) <= figures))[:, None] & (last_known(positive) >= 0)
    if 2 * odd.sum() <= (zeros & (last_known(positive) >= 0)).sum():
        # Zero is an ordinary value of this column.
        return values
    recent = odd[:, origin:].any(axis=1)
    matters = weights[recent].sum() >= MATERIAL
    first = origin + odd[:, origin:].any(axis=0).argmax() if matters else odd.any(axis=0).argmax()
    period = panel.calendar.label(panel.start + first)
    question = Question(
        key=f"{name} zeros",
        message=say(
            "{name!q} is 0 in {period}, where it is otherwise at least {least:,.6g}. What do its "
            "zeros mean?",
            name=name,
            period=period,
            least=least[odd.any(axis=1)].min(),
        ),
        choices={"missing": say("The figure is not known"), "zero": say("It really is zero")},
        assumed="missing",
        stops="forecast" if matters else "nothing",
    )
    return np.where(odd, np.nan, values) if inquiry.ask(question) == "missing" else values


def in_whole_students(name: str, values: Floats, scale: int, inquiry: Inquiry) -> Floats:
    """A count whose heading says thousands, multiplied out if the user agrees."""
    question = Question(
        key=f"{name} scale",
        message=say("Does 1 in {name!q} stand for {scale:,} students?", name=name, scale=scale),
        choices={"yes": say("Yes, multiply the figures out"), "no": say("No, keep them as typed")},
        assumed="no",
        stops="forecast",
    )
    return np.round(values * scale) if inquiry.ask(question) == "yes" else values


def in_one_unit(
    panel: Panel,
    name: str,
    values: Floats,
    weights: Floats,
    origin: int,
    people: bool,
    inquiry: Inquiry,
) -> Floats:
    if (values < 0).any():
        return values
    logs = np.log(np.where(values > 0, values, np.nan))
    steps = logs - previous_known(logs)
    if not (np.abs(steps) >= _COMMON).any():
        return values
    some = np.isfinite(steps).sum(axis=0) > 0
    common = np.full(len(some), np.nan)
    common[some] = np.nanmedian(steps[:, some], axis=0)
    # The median of a few programmes' steps says nothing of all.
    common[weights @ np.isfinite(steps) < 0.5] = np.nan
    # Over a long gap anything can double, and so can a figure that has hardly ever moved.
    flat = len(np.unique(values[values > 0])) <= _LEAST_FIGURES
    least = np.where(np.roll(np.isfinite(logs).any(axis=0), 1) & (not flat), _COMMON, _OWN)
    # A count of a few things can leap by itself.
    few = is_count(values) & (np.where(values > 0, values, np.inf).min(axis=1) < 2 * SIZEABLE)
    together = _leaps(common[None], _PEOPLE if people or few.all() else least)[0]
    leaps = _leaps(steps, np.where(few | people, _PEOPLE, _OWN)[:, None]) | together
    values, drift = values.copy(), np.nan_to_num(np.nanmedian(steps)) if some.sum() > 2 else 0
    for column in np.flatnonzero(leaps.any(axis=0)).tolist():
        rows = np.flatnonzero(leaps[:, column])
        known = rows[np.isfinite(steps[rows, column])]
        if not len(known):
            continue
        row = known[np.argsort(steps[known, column])[len(known) // 2]]
        leap = steps[row, column]
        rows = rows if together[column] else known[steps[known, column] * leap > 0]
        # A stretch that leaps back again is one slip.
        back = leaps[row] & (steps[row] * leap < 0) & (np.arange(len(some)) > column)
        end = int(back.argmax()) if back.any() else len(some)
        leaps[rows, end : end + 1] = False
        slip = column > origin or bool(back.any())
        share, grave = weights[rows].sum(), abs(leap) >= _OWN and column >= origin
        if share < MATERIAL and abs(leap) < _PEOPLE:
            continue
        question = _question(panel, name, column, values[row, column], leap, slip)
        stops: Stops = "all" if grave and together[column] else "forecast"
        choice = inquiry.ask(replace(question, stops="nothing" if share < MATERIAL else stops))
        if choice == "slip":
            values[rows, column:end] /= _rate(leap - drift)
        elif choice == "changed":
            values[rows, :column] *= _rate(leap - drift)
    return values


def _leaps(steps: Floats, least: float | Floats) -> Bools:
    sizes = np.abs(np.nan_to_num(steps))
    large = sizes >= least
    others = np.where(large, 0, sizes).max(axis=1, keepdims=True)
    rare = large.sum(axis=1) <= np.minimum(_MOST_LEAPS, np.isfinite(steps).sum(axis=1) // 3)
    return large & (sizes > _UNUSUAL * others) & rare[:, None]


def _rate(leap: float) -> float:
    tens = round(leap / np.log(10))
    return 10.0**tens if abs(leap - tens * np.log(10)) < _ROUND else float(np.exp(leap))


def _question(
    panel: Panel, name: str, column: int, value: float, leap: float, slip: bool
) -> Question:
    period = panel.calendar.label(panel.start + column)
    choices = {
        "changed": say("The currency or unit changed then: convert the earlier figures"),
        "slip": say("These were typed in another unit, such as thousands: convert them"),
        "real": say("It really changed that much"),
    }
    return Question(
        key=f"{name} unit {period}",
        message=say(
            "{name!q} goes from {before:,.8g} to {after:,.8g} in {period}. Why?",
            name=name,
            before=round(value / np.exp(leap), 4),
            after=value,
            period=period,
        ),
        choices={"slip": choices["slip"]} | choices if slip else choices,
        assumed="real",
    )
