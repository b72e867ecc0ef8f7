"""Demand apart from intake: applicants for each place, the chance of filling, and empty places."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.data.arrays import Floats, Ints, carry_forward, last_known
from core.data.panel import Panel
from core.data.snapshot import FILLED
from core.importing.parsing.measures import measure_of
from core.planning.basis.streams import taken
from core.planning.plan import Plan

# Pass marks are shown for so many periods.
_MARKS_SHOWN = 3


@dataclass(frozen=True, eq=False)
class Demand:
    """For each stream that has places in the first planned period."""

    rows: Ints
    places: Floats
    # The latest count of applications. NaN where there is none.
    applicants: Floats
    chance_of_filling: Floats
    # The mean over the paths.
    empty: Floats
    # By the period's label.
    pass_marks: Mapping[str, Floats]

    @property
    def applicants_for_a_place(self) -> Floats:
        return self.applicants / np.where(self.places > 0, self.places, np.nan)

    @property
    def turned_away(self) -> Floats:
        """The applicants beyond the places, where those are likely to fill. Otherwise zero."""
        return np.nan_to_num(self.applicants - self.places).clip(0) * (self.chance_of_filling > 0.5)


def demand_of(plan: Plan) -> Demand:
    rows = np.flatnonzero(np.isfinite(plan.levers.places[:, 0]))
    places, intake = plan.levers.places[rows, 0], plan.sample_paths.intake[rows, 0]
    panel, recipe = plan.basis.study.panel, plan.basis.study.project.recipe
    in_panel, now = plan.basis.in_panel[rows], plan.periods.start - panel.start
    # The places that are taken and then given up were filled all the same.
    full = intake >= FILLED[0] * places[:, None]
    marks = {}
    for name in [n for n in recipe.holding("score") if _is_mark(panel.per_stream(n))][:1]:
        for period in [p for p in panel.periods_with(name) if p < plan.periods.start][
            -_MARKS_SHOWN:
        ]:
            own = panel.per_stream(name)[:, period - panel.start]
            marks[panel.calendar.label(period)] = taken(own, in_panel, np.nan)
    applied = [n for n in recipe.holding("stage") if measure_of(n) == "applicants"][:1]
    latest = [_own_applicants(panel, name, now) for name in applied]
    return Demand(
        rows=rows,
        places=places,
        applicants=taken(latest[0], in_panel, np.nan) if latest else np.full(len(rows), np.nan),
        chance_of_filling=full.mean(axis=1),
        empty=(places[:, None] - intake).clip(0).mean(axis=1),
        pass_marks=marks,
    )


def _own_applicants(panel: Panel, name: str, now: int) -> Floats:
    """Each stream's latest count. NaN where one count is for several streams."""
    values, variable = panel.per_stream(name)[:, : now + 1], panel.variable(name)
    latest, at = carry_forward(values)[:, -1], last_known(np.isfinite(values))[:, -1]
    if variable.shared and len(latest) > 1:
        return latest * np.nan
    if variable.cells is None:
        return latest
    cells = variable.cells[np.arange(len(at)), at]
    _, which, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    return np.where((counts[which.ravel()] > 1) & (cells[:, 0] >= 0), np.nan, latest)


def _is_mark(values: Floats) -> bool:
    """A yield or a fill rate is no pass mark."""
    return bool(np.nanmax(values, initial=0) > 1)
