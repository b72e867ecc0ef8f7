"""Programmes with no intake in the last period: closed, taken over, or just not typed in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.data.arrays import Bools, Floats, Ints, summed_by
from core.data.panel import Panel
from core.data.streams import stream_name
from core.project.meaning.inquiry import MATERIAL, Inquiry
from core.project.questions import Question
from core.text import say

# The programme that took over gained the other's students, give or take this share of them.
_SLACK = 0.4
# And it gained this many times what it usually moves by.
_UNUSUAL = 3

_CHOICES = {
    "closed": say("It took no students, and takes no more"),
    "missing": say("It goes on, and the figure is missing: estimate it"),
}


def unreported(panel: Panel, values: Floats, gone: Bools, blank: Bools, inquiry: Inquiry) -> Bools:
    """Of the streams that are `gone`, those that go on. The `blank` ones have an empty cell.

    `values` holds the last period and those of the same season before it.
    """
    going_on = np.zeros(len(gone), dtype=bool)
    for terms in (label for label in panel.labels if label.kind == "term"):
        # A term in which no programme has anyone yet is still to come.
        counted = {terms.members[row] for row in np.flatnonzero(values[:, -1] > 0)}
        going_on |= gone & ~np.isin(terms.members, list(counted))
    if not (gone := gone & ~going_on).any():
        return going_on
    period = panel.calendar.label(panel.periods[-1])
    names, programme = np.unique(panel.programmes, return_inverse=True)
    sums = summed_by(np.nan_to_num(values), programme, len(names))
    before = np.nan_to_num(values[:, -2])
    least = MATERIAL * before.sum()
    groups = defaultdict[str, list[int]](list)
    for row in np.flatnonzero(gone).tolist():
        whole = not sums[programme[row], -1]
        groups[panel.programmes[row] if whole else panel.streams[row]].append(row)
    small = {name: rows for name, rows in groups.items() if before[rows].sum() < least}
    for name, rows in groups.items():
        if name in small:
            continue
        heirs = names[_heirs(sums, before[rows].sum())].tolist()
        heir = heirs[0] if heirs and name == panel.programmes[rows[0]] else ""
        choices = _likely_first(blank[rows].all())
        question = Question(
            key=f"{name} {period}",
            message=say(
                "{name!q} has no students in {period}, after {before:,.0f}. What happened to it?",
                name=name,
                period=period,
                before=before[rows].sum(),
            ),
            choices=({"merged": say("It became part of {name!q}", name=heir)} if heir else {})
            | {choice: _CHOICES[choice] for choice in choices},
            assumed=choices[0],
            stops="forecast",
            mergers=_mergers(panel, rows, heir) if heir else (),
        )
        going_on[rows] = inquiry.ask(question) == "missing"
    if rows := [row for own in small.values() for row in own]:
        question = Question(
            key=f"others {period}",
            message=say(
                "These have no students in {period}: {names}. Have they closed?",
                period=period,
                names=small,
            ),
            choices={
                "as-typed": say("Yes, but where the cell is empty, estimate the figure"),
                "closed": say("Yes, all of them"),
                "missing": say("No: estimate their figures"),
            },
            assumed="as-typed",
            # A few small programmes close every year.
            stops="forecast" if before[rows].sum() > _UNUSUAL * least else "nothing",
        )
        choice = inquiry.ask(question)
        going_on[rows] = blank[rows] if choice == "as-typed" else choice == "missing"
    return going_on


def _likely_first(blank: np.bool_) -> tuple[str, str]:
    return ("missing", "closed") if blank else ("closed", "missing")


def _heirs(sums: Floats, lost: float) -> Ints:
    """The programmes whose gain is like that loss, the nearest first."""
    changes = np.diff(sums, axis=1)
    usual = np.median(np.abs(changes[:, :-1]), axis=1) if changes.shape[1] > 1 else 0
    off = np.abs(changes[:, -1] - lost)
    fits = np.flatnonzero((off <= _SLACK * lost) & (changes[:, -1] > _UNUSUAL * usual))
    return fits[np.argsort(off[fits])]


def _mergers(panel: Panel, rows: Sequence[int], heir: str) -> tuple[tuple[str, str], ...]:
    """Each stream goes to the heir's stream with the same breakdowns."""
    parts = [label for label in panel.labels if label.part]

    def inherited(row: int) -> str:
        members = (heir if one.kind == "programme" else one.members[row] for one in parts)
        return stream_name(members) if panel.programmes != panel.streams else heir

    return tuple((panel.streams[row], inherited(row)) for row in rows)
