"""What a new reading of the sources added, changed and removed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.data.arrays import Floats
from core.data.panel import Panel, Variable
from core.errors import Place
from core.importing.problems import listing
from core.project.study import Study

Kind = Literal["changed", "removed", "added"]
_KINDS: tuple[Kind, ...] = ("changed", "removed", "added")
_MOST_OF_A_KIND = 2000


@dataclass(frozen=True)
class Change:
    kind: Kind
    # None where all programmes share the value.
    unit: str | None
    period: str
    variable: str
    was: float | str | None
    now: float | str | None
    place: Place | None
    # A correction covers this value, and stays in force.
    corrected: bool


@dataclass(frozen=True, eq=False)
class Changes:
    summary: str
    count: int
    # The first of each kind.
    listed: tuple[Change, ...]


def compare(before: Study, after: Study) -> Changes:
    old, new = before.imported, after.imported
    if old.calendar != new.calendar:
        text = f"The periods are now {new.calendar.step}s. Check any choice that names a period."
        return Changes(text, 0, ())
    units = list(dict.fromkeys((*new.units, *old.units)))
    periods = range(min(old.start, new.start), max(old.periods.stop, new.periods.stop))
    corrected = {(c.variable, c.unit, c.period) for c in after.project.corrections}
    rows_now = {unit: row for row, unit in enumerate(new.units)}
    counts, listed = Counter[Kind](), list[Change]()
    for name in dict.fromkeys((*after.project.recipe.targets, *new.names, *old.names)):
        both = [panel.variable(name) if name in panel.names else None for panel in (old, new)]
        shared = len(units) > 1 and all(
            v is None or (v.shared and len(p.units) > 1)
            for v, p in zip(both, (old, new), strict=True)
        )
        texts = sorted({text for v in both if v for text in v.categories})
        was, now = (
            _aligned(panel, variable, [] if shared else units, periods, texts)
            for panel, variable in zip((old, new), both, strict=True)
        )
        had, has = np.isfinite(was), np.isfinite(now)
        for kind, found in zip(
            _KINDS, (had & has & (was != now), had & ~has, has & ~had), strict=True
        ):
            room = max(_MOST_OF_A_KIND - counts[kind], 0)
            counts[kind] += int(found.sum())
            for row, column in np.argwhere(found)[:room].tolist():
                unit, period = None if shared else units[row], periods[column]
                shown = [
                    _shown(v[row, column], texts if one and one.categories else ())
                    for v, one in zip((was, now), both, strict=True)
                ]
                place = (
                    new.place(name, rows_now.get(unit or "", 0), period)
                    if has[row, column]
                    else None
                )
                covered = (name, unit, period) in corrected
                listed.append(
                    Change(
                        kind,
                        unit,
                        new.calendar.label(period),
                        name,
                        shown[0],
                        shown[1],
                        place,
                        covered,
                    )
                )
    listed.sort(key=lambda change: (not change.corrected, _KINDS.index(change.kind)))
    summary = " ".join(_sentences(before, after, counts, listed))
    return Changes(summary, counts.total(), tuple(listed))


def _aligned(
    panel: Panel, variable: Variable | None, units: list[str], periods: range, texts: list[str]
) -> Floats:
    """With no `units`, a single row. Categories become positions in `texts`."""
    values = np.full((len(units) or 1, len(periods)), np.nan)
    if variable is None:
        return values
    own = variable.values
    if variable.categories:
        positions = {text: position for position, text in enumerate(texts)}
        codes = np.array([*map(positions.get, variable.categories), np.nan], dtype=float)
        own = codes[np.nan_to_num(own, nan=-1).astype(int)]
    rows = {unit: row for row, unit in enumerate(units)}
    columns = slice(panel.start - periods.start, panel.periods.stop - periods.start)
    values[[rows[unit] for unit in panel.units] if units else [0], columns] = own
    return values


def _shown(value: float, texts: Sequence[str]) -> float | str | None:
    return None if np.isnan(value) else texts[int(value)] if texts else float(value)


def _sentences(
    before: Study, after: Study, counts: Counter[Kind], listed: list[Change]
) -> Iterator[str]:
    old, new = before.imported, after.imported
    told = [f"{counts[kind]:,} {kind}" for kind in reversed(_KINDS) if counts[kind]]
    yield f"Values: {', '.join(told)}." if told else "No value has changed."
    for name in after.project.recipe.targets[-1:]:
        if name in old.names:
            periods = sorted(set(new.periods_with(name)) - set(old.periods_with(name)))
            if periods:
                ends = dict.fromkeys(map(new.calendar.label, (periods[0], periods[-1])))
                yield f"“{name}” now has {' to '.join(ends)}."
    for what, earlier, later in (
        ("programmes", old.units, new.units),
        ("columns", old.names, new.names),
    ):
        for verdict, names, others in (
            ("New", later, set(earlier)),
            ("Missing", earlier, set(later)),
        ):
            if only := [name for name in names if name and name not in others]:
                yield f"{verdict} {what}: {listing(only)}."
    if covered := sum(change.corrected for change in listed):
        yield f"Your corrections still override {covered:,} of these."
