"""What a new reading of the sources added, changed and removed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.data.arrays import Bools, Floats
from core.data.panel import Panel, Variable
from core.data.streams import PARTING, stream_name
from core.data.streams import renamed as relabelled
from core.errors import Place
from core.importing.checks.renames import renames
from core.project.meaning.inquiry import MATERIAL
from core.project.study import Study
from core.text import Message, joined, say

Kind = Literal["changed", "removed", "added"]
_KINDS: tuple[Kind, ...] = ("changed", "removed", "added")
_MOST_OF_A_KIND = 2000
_MOST_RENAMED = 5
# A bad year leaves more than this share of the students.
_SHRUNK = 0.85


@dataclass(frozen=True)
class ValueChange:
    kind: Kind
    # None where all programmes share the value.
    stream: str | None
    period: str
    variable: str
    was: float | str | None
    now: float | str | None
    place: Place | None
    # A correction covers this value, and stays in force.
    corrected: bool


@dataclass(frozen=True, eq=False)
class Changes:
    summary: Message
    count: int
    # The first of each kind.
    listed: tuple[ValueChange, ...]
    # What the user should hear before it takes effect, if anything.
    warning: Message | None = None


def compare(before: Study, after: Study) -> Changes:
    renamed, old, new = renames(before, after), before.as_read, after.as_read
    names = tuple(renamed.get(stream, stream) for stream in old.streams)
    old = replace(old, streams=names, labels=relabelled(old.labels, names))
    if old.calendar != new.calendar:
        text = say("The periods are now of another kind. Check any choice that names a period.")
        return Changes(text, 0, (), text)
    streams = list(dict.fromkeys((*new.streams, *old.streams)))
    periods = range(min(old.start, new.start), max(old.periods.stop, new.periods.stop))
    corrected = {(c.variable, c.stream, c.period) for c in after.project.corrections}
    rows_now = {stream: row for row, stream in enumerate(new.streams)}
    counts, listed = Counter[Kind](), list[ValueChange]()
    for name in dict.fromkeys((*after.project.recipe.targets, *new.names, *old.names)):
        both = [panel.variable(name) if name in panel.names else None for panel in (old, new)]
        shared = all(
            v is None or (v.shared and len(p.streams) > 1)
            for v, p in zip(both, (old, new), strict=True)
        )
        texts = sorted({text for v in both if v for text in v.categories})
        was, now = (
            _aligned(panel, variable, [] if shared else streams, periods, texts)
            for panel, variable in zip((old, new), both, strict=True)
        )
        had, has = np.isfinite(was), np.isfinite(now)
        again = np.zeros_like(had) if shared else _repeated(new, both[1], had.shape, periods)
        for kind, found in zip(
            _KINDS, (had & has & (was != now), had & ~has, has & ~had), strict=True
        ):
            found = found & ~again
            room = max(_MOST_OF_A_KIND - counts[kind], 0)
            counts[kind] += int(found.sum())
            for row, column in np.argwhere(found)[:room].tolist():
                stream, period = None if shared else streams[row], periods[column]
                shown = [
                    _shown(v[row, column], texts if one and one.categories else ())
                    for v, one in zip((was, now), both, strict=True)
                ]
                place = (
                    new.place(name, rows_now.get(stream or "", 0), period)
                    if has[row, column]
                    else None
                )
                covered = (name, stream, period) in corrected
                listed.append(
                    ValueChange(
                        kind,
                        _whose(new, name, row, period) if place and stream else stream,
                        new.calendar.label(period),
                        name,
                        shown[0],
                        shown[1],
                        place,
                        covered,
                    )
                )
    listed.sort(key=lambda change: (not change.corrected, _KINDS.index(change.kind)))
    summary = joined(
        [*_sentences(old, after, counts, listed), *_renamings(before.as_read, new, renamed)]
    )
    return Changes(summary, counts.total(), tuple(listed), _warning(before, after))


def _warning(before: Study, after: Study) -> Message | None:
    """That a past period's total changes, or that the university shrinks."""
    if not before.project.recipe.targets:
        return None
    was, now = _totals(before), _totals(after)
    if not now:
        return say("{name!q} would have no figures left.", name=before.project.recipe.targets[-1])
    changed = [p for p in was if abs(now.get(p, 0) - was[p]) > MATERIAL * was[p]]
    name, calendar = after.project.recipe.targets[-1], after.panel.calendar
    if changed:
        return say(
            "{name!q} in {period} would change from {was:,.0f} to {now:,.0f}. Periods whose total "
            "changes: {count}.",
            name=name,
            period=calendar.label(changed[-1]),
            was=was[changed[-1]],
            now=now.get(changed[-1], 0),
            count=len(changed),
        )
    last = max(now)
    earlier = max((p for p in was if (last - p) % calendar.season == 0), default=last)
    if last not in was and now[last] < _SHRUNK * was.get(earlier, 0):
        return say(
            "{name!q} would fall from {was:,.0f} in {before} to {now:,.0f} in {period}.",
            name=name,
            was=was[earlier],
            before=calendar.label(earlier),
            now=now[last],
            period=calendar.label(last),
        )
    return None


def _totals(study: Study) -> dict[int, float]:
    """Of the target, in each period that is counted."""
    panel = study.panel
    return {
        period: float(np.nansum(panel.per_stream(name)[:, period - panel.start]))
        for name in study.project.recipe.targets[-1:]
        for period in panel.periods_with(name)
    }


def _aligned(
    panel: Panel, variable: Variable | None, streams: list[str], periods: range, texts: list[str]
) -> Floats:
    """With no `streams`, a single row. Categories become positions in `texts`."""
    values = np.full((len(streams) or 1, len(periods)), np.nan)
    if variable is None:
        return values
    own = variable.values
    if variable.categories:
        positions = {text: position for position, text in enumerate(texts)}
        codes = np.array([*map(positions.get, variable.categories), np.nan], dtype=float)
        own = codes[np.nan_to_num(own, nan=-1).astype(int)]
    rows = {stream: row for row, stream in enumerate(streams)}
    columns = slice(panel.start - periods.start, panel.periods.stop - periods.start)
    values[[rows[stream] for stream in panel.streams] if streams else [0], columns] = own
    return values


def _repeated(
    panel: Panel, variable: Variable | None, shape: tuple[int, ...], periods: range
) -> Bools:
    """Where a figure is an earlier stream's cell again, as a programme's places may be."""
    again = np.zeros(shape, dtype=bool)
    if variable and variable.cells is not None and not variable.shared:
        for at, period in enumerate(panel.periods):
            own = np.isfinite(variable.values[:, at])
            own[np.unique(variable.cells[:, at], axis=0, return_index=True)[1]] = False
            again[: len(own), period - periods.start] = own
    return again


def _whose(panel: Panel, name: str, row: int, period: int) -> str:
    """What the names of the streams that share this one's cell have in common."""
    cells, at = panel.variable(name).cells, period - panel.start
    if cells is None or len(cells) < len(panel.streams):
        return panel.streams[row]
    sharing = np.flatnonzero((cells[:, at] == cells[row, at]).all(axis=1))
    names = [panel.streams[one].split(PARTING) for one in sharing]
    return stream_name(part for part in names[0] if all(part in own for own in names))


def _shown(value: float, texts: Sequence[str]) -> float | str | None:
    return None if np.isnan(value) else texts[int(value)] if texts else float(value)


def _sentences(
    old: Panel, after: Study, counts: Counter[Kind], listed: list[ValueChange]
) -> Iterator[Message]:
    new = after.as_read
    if counts.total():
        yield say(
            "Values: {added:,} added, {changed:,} changed, {removed:,} removed.",
            **{kind: counts[kind] for kind in _KINDS},
        )
    else:
        yield say("No value has changed.")
    for name in after.project.recipe.targets[-1:]:
        if name in old.names:
            periods = sorted(set(new.periods_with(name)) - set(old.periods_with(name)))
            if periods:
                last = new.calendar.label(periods[-1])
                yield say("{name!q} now has {period}.", name=name, period=last)
    if names := _only(new.programmes, old.programmes):
        yield say("New programmes: {names}.", names=names)
    if names := _only(old.programmes, new.programmes):
        yield say("Missing programmes: {names}.", names=names)
    if names := _only(new.names, old.names):
        yield say("New columns: {names}.", names=names)
    if names := _only(old.names, new.names):
        yield say("Missing columns: {names}.", names=names)
    if covered := sum(change.corrected for change in listed):
        yield say("Values that your corrections still override: {covered:,}.", covered=covered)


def _renamings(old: Panel, new: Panel, renamed: Mapping[str, str]) -> Iterator[Message]:
    was, now = (dict(zip(panel.streams, panel.programmes, strict=True)) for panel in (old, new))
    pairs = ((a, b) if was[a] == now[b] else (was[a], now[b]) for a, b in renamed.items())
    for gone, come in list(dict.fromkeys(pairs))[:_MOST_RENAMED]:
        yield say("{old!q} is now {new!q}, and keeps its inputs.", old=gone, new=come)


def _only(names: Sequence[str], others: Sequence[str]) -> list[str]:
    known = {"", *others}
    return [name for name in dict.fromkeys(names) if name not in known]
