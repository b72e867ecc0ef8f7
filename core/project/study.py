"""A project together with its data."""

from __future__ import annotations

from dataclasses import dataclass

from core.data.panel import Panel
from core.project.project import Project


@dataclass(frozen=True, eq=False)
class Study:
    project: Project
    # As read from the sources, before the project's corrections and register.
    imported: Panel

    @property
    def panel(self) -> Panel:
        """The data that every later step sees."""
        return self.imported
