"""What was known at one origin. Whatever learns gets this, never the panel."""

from __future__ import annotations

from dataclasses import dataclass

from core.data.arrays import Bools, Floats
from core.data.panel import Variable
from core.data.periods import Calendar


@dataclass(frozen=True, eq=False)
class Snapshot:
    # Only units with at least one figure by the origin.
    units: tuple[str, ...]
    calendar: Calendar
    # The period of column 0, in the target and the factors alike.
    start: int
    origin: int
    horizon: int
    target_name: str
    # Units by periods up to the origin. NaN before a unit opened, in gaps and in excluded periods.
    target: Floats
    # Whether the target is whole and never negative.
    count: bool
    # For each unit, whether it is still on offer and so wants a forecast.
    on_offer: Bools
    # The factors in use. They run `horizon` columns past the origin, NaN unless already decided.
    factors: tuple[Variable, ...]
    # Every target of the project in the user's order, this one included, up to the origin.
    stages: tuple[Variable, ...]

    @property
    def now(self) -> int:
        """The origin's column."""
        return self.origin - self.start
