"""What a project file holds. tests/core/storage/schema.txt lists every stored field."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict

from core.data.panel import Panel
from core.project.project import Project
from core.results import Results


class _Stored(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True
    )


class StoredProject(_Stored):
    """The user's work, which every later version must open."""

    format: int
    # Approved plans are among them, each with its figures and the rules that gave them.
    decisions: Project
    # As read from the sources, before any correction.
    data: Panel
    has_results: bool


class StoredResults(_Stored):
    """A cache. It is read only by the code that wrote it, so it needs no migrations."""

    results: Results
