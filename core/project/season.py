"""What the user decided about the admissions season, and the outlooks that are kept."""

from __future__ import annotations

from typing import Literal

from core.data.applications import Applications
from core.project.base import Choice

# Which miss the office would rather risk, when it decides how many offers to make.
Risk = Literal["short", "even", "over"]


class SeasonDates(Choice):
    """One season's end and deadline.

    Each is a date's ordinal, or None where the user has not said.
    """

    year: int
    ends: int | None = None
    # The day on which applications close. Seasons are lined up by it, since a rush precedes it.
    deadline: int | None = None


class Today(Choice):
    """The day that the user says the counts stand at. Both days are ordinals."""

    day: int
    # The day that was proposed. Newer counts propose another, and then this choice lapses.
    proposed: int


class WantedIntake(Choice):
    year: int
    stream: str
    students: float


class KeptOutlook(Choice):
    """The outlook as it stood when a later export replaced it."""

    year: int
    day: int
    target: str
    so_far: float
    # Of the total: the final figure and its 80% range.
    final: float
    low: float
    high: float
    # Each stream's final figure.
    streams: tuple[tuple[str, float], ...]


class SeasonChoices(Choice):
    # The stage to forecast. Empty stands for the intake, or where that is unknown, the last stage.
    stage: str = ""
    dates: tuple[SeasonDates, ...] = ()
    wanted: tuple[WantedIntake, ...] = ()
    risk: Risk = "even"
    feeds_plan: bool = True
    kept: tuple[KeptOutlook, ...] = ()
    today: Today | None = None

    def today_in(self, applications: Applications) -> int:
        """The user's day for these counts, or else the proposed one."""
        proposed = applications.today
        return self.today.day if self.today and self.today.proposed == proposed else proposed

    def dates_of(self, year: int) -> SeasonDates:
        return next((one for one in self.dates if one.year == year), SeasonDates(year=year))

    def with_dates(self, dates: SeasonDates) -> SeasonChoices:
        return self.but(dates=[*(one for one in self.dates if one.year != dates.year), dates])
