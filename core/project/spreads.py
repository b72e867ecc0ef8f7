"""A breakdown of the students on the books, such as their study year, turned into columns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from core.data.arrays import Ints
from core.data.panel import Panel, Variable
from core.data.streams import Label, stream_name
from core.project.base import Choice


class Spread(Choice):
    # The breakdown's `key`, and its member who are the entrants.
    label: str
    first: str
    # The variable that becomes a column for each member.
    count: str

    def label_in(self, panel: Panel) -> Label | None:
        """The breakdown that is spread into columns.

        None unless the panel has both the breakdown and the count.
        """
        own = (one for one in panel.labels if one.key == self.label and self.first in one.members)
        return next(own, None) if self.count in panel.names else None


def column_name(label: Label, member: str) -> str:
    """A number names nothing without its heading: "Study year 2"."""
    numbered = member.isdecimal() or not member.strip("IVX")
    return f"{label.name} {member}".strip() if numbered else member


def spread(panel: Panel, by: Spread | None) -> Panel:
    """The streams without that breakdown. Their other figures are the entrants', or else any."""
    label = by.label_in(panel) if by else None
    if by is None or label is None:
        return panel
    labels = [one for one in panel.labels if one is not label]
    parts = [one for one in labels if one.part]
    if label.kind == "programme" and parts:
        most = max(parts, key=lambda one: len(one.distinct))
        labels = [replace(one, kind="programme") if one is most else one for one in labels]
    names = [stream_name(one.members[row] for one in parts) for row in range(len(panel.streams))]
    streams = {name: place for place, name in enumerate(dict.fromkeys(names))}
    members = list(dict.fromkeys([by.first, *label.distinct]))
    # Members by the new streams: the panel's row, or -1.
    rows = np.full((len(members), len(streams)), -1)
    for row, (name, member) in enumerate(zip(names, label.members, strict=True)):
        if member:
            rows[members.index(member), streams[name]] = row

    def picked(variable: Variable, rows: Ints) -> Variable:
        values = np.where(rows[..., None] < 0, np.nan, panel.per_stream(variable.name)[rows])
        member = np.isfinite(values).argmax(axis=0)
        cell = np.take_along_axis(rows.T, member, axis=1), np.arange(len(panel.periods))
        own = np.take_along_axis(values, member[None], axis=0)[0]
        cells = variable.cells
        cells = None if cells is None else np.where(np.isnan(own)[..., None], -1, cells[cell])
        return replace(variable, values=own, cells=cells)

    count = panel.variable(by.count)
    counts = {
        column_name(label, member): picked(count, own[None])
        for member, own in zip(members, rows, strict=True)
    }
    others = (v for v in panel.variables if v.name not in (by.count, *counts))
    some = rows[(rows >= 0).argmax(axis=0), np.arange(len(streams))].tolist()
    return replace(
        panel,
        streams=tuple(streams),
        faculties=tuple(panel.faculties[row] for row in some),
        variables=(
            *(replace(variable, name=name) for name, variable in counts.items()),
            *(v if v.shared else picked(v, rows) for v in others),
        ),
        listed=(panel.listed[rows] & (rows >= 0)[..., None]).any(axis=0),
        labels=tuple(one.of(some) for one in labels),
    )
