"""Streams with the labels by which inputs reach them and figures are summed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.data.panel import Panel
from core.data.scopes import Scopes
from core.data.streams import Label
from core.project.project import Project


def scopes_of(
    panel: Panel, project: Project, names: Sequence[str], faculties: Mapping[str, str] | None = None
) -> Scopes:
    """With the panel's labels. A name that the panel lacks is a programme with no breakdown."""
    # A code is a label only where it tells like-named programmes apart.
    labels = [
        one for one in panel.labels if one.kind != "faculty" and (one.part or one.kind != "code")
    ]
    if not any(label.kind == "programme" for label in labels):
        labels.insert(0, Label("", "programme", panel.streams))
    title = next((label.name for label in panel.labels if label.kind == "faculty"), "")
    part = any(label.part for label in panel.labels if label.kind == "faculty")
    labels.append(Label(title, "faculty", panel.faculties, part))
    position = {stream: row for row, stream in enumerate(panel.streams)}
    outside = {"programme": {name: name for name in names}, "faculty": faculties or {}}

    def picked(label: Label) -> Label:
        others = outside.get(label.kind, {})
        members = (
            label.members[position[name]] if name in position else others.get(name, "")
            for name in names
        )
        return replace(label, members=tuple(members))

    aliases = {alias: one.name for one in project.programmes for alias in one.aliases}
    own = tuple(label for label in map(picked, labels) if any(label.members))
    return Scopes(tuple(names), own, aliases)
