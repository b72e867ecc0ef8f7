"""The panel as the register has it: renamed, merged, and cut to the years on offer."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core.data.arrays import Bools, Floats, is_count, known_mean, known_sum, spanned
from core.data.panel import Panel, Variable
from core.data.streams import renamed
from core.project.kinds import ADDITIVE
from core.project.register import Register


def registered(panel: Panel, register: Register) -> Panel:
    project = register.project
    if not project.programmes:
        return panel
    names, groups = tuple(register.members), list(register.members.values())
    known = {entry.name: entry for entry in project.programmes}
    entries = [known.get(name) for name in names]
    opens = np.array([entry and entry.opened for entry in entries], dtype=float)
    closes = tuple(entry.closed if entry else None for entry in entries)
    periods = np.array(panel.periods)
    outside = (periods < opens[:, None]) | (periods > np.array(closes, dtype=float)[:, None])
    targets = [name for name in project.recipe.targets if name in panel.names]
    weights = panel.per_stream(targets[-1]) if targets else np.ones(panel.listed.shape)
    additive = project.recipe.holding(*ADDITIVE)
    firsts = [rows[0] for rows in groups]
    mergers = {row: rows for row, rows in enumerate(groups) if len(rows) > 1}

    def merged(variable: Variable) -> Variable:
        if len(variable.values) < len(panel.streams):
            return variable
        target = variable.name in targets
        adds = variable.name in additive or (target and is_count(variable.values))
        values = variable.values[firsts]
        cells = None if variable.cells is None else variable.cells[firsts]
        for row, rows in mergers.items():
            parts = variable.values[rows]
            pick = np.isfinite(parts).argmax(axis=0), np.arange(len(periods))
            if variable.categories:
                values[row] = parts[pick]
            else:
                values[row] = (
                    _sum(parts, panel.listed[rows]) if adds else _mean(parts, weights[rows])
                )
            if cells is not None and variable.cells is not None:
                cells[row] = variable.cells[rows][pick]
        if adds or target:
            values[outside] = np.nan
        return replace(variable, values=values, cells=cells)

    listed = panel.listed[firsts]
    for row, rows in mergers.items():
        listed[row] = panel.listed[rows].any(axis=0)
    faculties = tuple(
        (entry and entry.faculty) or next(filter(None, (panel.faculties[row] for row in rows)), "")
        for entry, rows in zip(entries, groups, strict=True)
    )
    return replace(
        panel,
        streams=names,
        faculties=faculties,
        labels=renamed([label.of(firsts) for label in panel.labels], names),
        variables=tuple(map(merged, panel.variables)),
        listed=listed & ~outside,
        closes=closes if any(period is not None for period in closes) else (),
    )


def _sum(parts: Floats, listed: Bools) -> Floats:
    """Where programmes ran side by side, a gap in one leaves their sum unknown."""
    known = np.isfinite(parts)
    gap = (spanned(known) & listed & ~known).any(axis=0) & (known.sum(axis=0) > 1).any()
    return np.where(gap, np.nan, known_sum(parts))


def _mean(parts: Floats, intake: Floats) -> Floats:
    """A fee or a score is averaged over the students. Equal figures stay exactly as they are."""
    weights = np.nan_to_num(intake).clip(0) * np.isfinite(parts)
    with np.errstate(invalid="ignore"):
        weighted = np.nansum(parts * weights, axis=0) / weights.sum(axis=0)
    mean = np.where(np.isnan(weighted), known_mean(parts, axis=0), weighted)
    return mean.clip(np.fmin.reduce(parts), np.fmax.reduce(parts))
