"""Where the data came from, and what the user put right in it."""

from __future__ import annotations

from core.project.base import Choice


class Source(Choice):
    path: str


class Correction(Choice):
    """A value typed in the app. It may lie outside the source's periods."""

    variable: str
    # None stands for every unit.
    unit: str | None
    period: int
    value: float | str | None


class Programme(Choice):
    """An entry of the programme register."""

    name: str
    faculty: str = ""
    opened: int | None = None
    # The last period with an intake.
    closed: int | None = None
