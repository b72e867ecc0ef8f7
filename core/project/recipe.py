"""The part of a project that decides the forecast."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from core.project.base import Choice
from core.project.factors import Factor, Lag
from core.project.kinds import FigureKind

LONGEST_HORIZON = 200

LagMethod = Literal["joint", "classic"]


class ModelSetting(Choice):
    """One of a model's settings, where the user changed it from the catalogue's default."""

    model: str
    name: str
    value: bool | int | float | str


class NewProgramme(Choice):
    """A programme with no history, forecast from those that it resembles."""

    name: str
    similar: tuple[str, ...] = Field(min_length=1)
    opens: int
    faculty: str = ""


class Recipe(Choice):
    # In the user's order. The last one is what the plan is built on.
    targets: tuple[str, ...] = ()
    # Each target is at most the one before it.
    funnel: bool = False
    factors: tuple[Factor, ...] = ()
    lag_method: LagMethod = "joint"
    max_lag: Lag | None = None
    horizon: int = Field(default=3, ge=1, le=LONGEST_HORIZON)
    model: str = "combination"
    settings: tuple[ModelSetting, ...] = ()
    # Periods, such as a pandemic's, whose outcomes nothing learns from or is scored on.
    excluded: tuple[int, ...] = ()
    # The variable that holds each period's number of places, if any.
    cap: str = ""
    new_programmes: tuple[NewProgramme, ...] = ()

    def factor(self, name: str) -> Factor:
        return next(factor for factor in self.factors if factor.name == name)

    def holding(self, *kinds: FigureKind) -> list[str]:
        """The names of the columns of these kinds."""
        return [factor.name for factor in self.factors if factor.holds in kinds]

    def with_factor(self, changed: Factor) -> Recipe:
        return self.but(factors=[changed if f.name == changed.name else f for f in self.factors])
