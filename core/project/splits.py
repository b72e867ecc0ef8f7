"""Columns that are parts of one count, such as Men and Women, turned into a breakdown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.panel import Panel, Variable
from core.data.streams import PARTING, Label, LabelKind, stream_name
from core.project.base import Choice


class SplitCount(Choice):
    name: str
    # One for each member of the breakdown.
    columns: tuple[str, ...]
    # Columns that hold the same students again, such as their total.
    copies: tuple[str, ...] = ()


class Split(Choice):
    # With several, such as form and funding, a member has a part for each: "evening / paying".
    kinds: tuple[LabelKind, ...]
    members: tuple[str, ...]
    counts: tuple[SplitCount, ...]

    def fits(self, panel: Panel) -> bool:
        return {column for count in self.counts for column in count.columns} <= set(panel.names)


def split(panel: Panel, by: Split | None) -> Panel:
    """Each stream is split into one for each member. Its other figures reach all of them."""
    if by is None:
        return panel
    # Counts by streams by members.
    filled = np.array(
        [
            [np.isfinite(panel.per_stream(c)).any(axis=1) for c in count.columns]
            for count in by.counts
        ]
    ).transpose(0, 2, 1)
    streams, members = np.nonzero(filled.any(axis=0))
    gone = {name for count in by.counts for name in (count.name, *count.columns, *count.copies)}
    others = [
        v if v.shared else replace(v, values=v.values[streams], cells=_cells(v, panel)[streams])
        for v in panel.variables
        if v.name not in gone
    ]
    counts = [
        Variable(
            count.name,
            np.stack([panel.per_stream(name) for name in count.columns])[members, streams],
            cells=_stacked_cells(panel, count.columns)[members, streams],
        )
        for count in by.counts
    ]
    own = [by.members[member] for member in members]
    parts = [name.split(PARTING, len(by.kinds) - 1) for name in own]
    breakdowns = [Label("", kind, tuple(p[n] for p in parts)) for n, kind in enumerate(by.kinds)]
    labels = [label.of(streams) for label in panel.labels]
    names = zip((panel.streams[stream] for stream in streams), own, strict=True)
    return replace(
        panel,
        streams=tuple(map(stream_name, names)),
        faculties=tuple(panel.faculties[stream] for stream in streams),
        variables=(*counts, *others),
        listed=panel.listed[streams],
        labels=(*labels, *breakdowns),
    )


def _cells(variable: Variable, panel: Panel) -> np.ndarray:
    return np.broadcast_to(
        -1 if variable.cells is None else variable.cells, (*panel.listed.shape, 3)
    )


def _stacked_cells(panel: Panel, names: Sequence[str]) -> np.ndarray:
    return np.stack([_cells(panel.variable(name), panel) for name in names])
