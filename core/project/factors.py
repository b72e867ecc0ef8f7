"""What the user says about each factor."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from core.project.base import Choice
from core.project.kinds import OUTCOMES, FigureKind

DEEPEST_LAG = 400

Kind = Literal["number", "yes/no", "ordered", "category"]
Group = Literal["internal", "macroeconomic", "social", "other"]
GapRule = Literal["neighbours", "line", "last value", "mean", "regression"]
# "automatic" is the logarithm where every value is positive, and the standard score elsewhere.
Scale = Literal["automatic", "0 to 1", "-1 to 1", "standard score", "logarithm"]
Encoding = Literal["one-of-N", "ordinal", "thermometer", "target mean", "binary"]
Tactic = Literal["reduce", "observe", "compute", "backcast"]
Operation = Literal["ratio", "difference", "growth", "index"]
Lag = Annotated[int, Field(ge=0, le=DEEPEST_LAG)]


class Derivation(Choice):
    operation: Operation
    first: str
    # The divisor of a ratio, or what a difference takes away.
    second: str = ""
    base_period: int = 0


class Factor(Choice):
    name: str
    used: bool = True
    holds: FigureKind = "factor"
    # Where it counts the students of one study year. Otherwise 0.
    study_year: int = Field(default=0, ge=0)
    kind: Kind = "number"
    group: Group = "other"
    gaps: GapRule = "line"
    scale: Scale = "automatic"
    encoding: Encoding = "one-of-N"
    # Categories from lowest to highest.
    order: tuple[str, ...] = ()
    derivation: Derivation | None = None

    pinned_lag: Lag | None = None
    lag_range: tuple[Lag, Lag] | None = None
    # How many consecutive lags enter the delay line, from the found one backwards in time.
    window: int = Field(default=1, ge=1, le=10)
    sign: Literal[-1, 0, 1] = 0
    # A period's value becomes known this many periods later.
    publication_delay: Lag = 0
    # Its values are fixed before their period, so backtests may see them past the origin.
    decided_ahead: bool = False
    # What to do where the lag reaches back before the factor's first period.
    tactic: Tactic = "reduce"

    # The university controls it, within these bounds.
    lever: bool = False
    lowest: float | None = None
    highest: float | None = None

    @property
    def categorical(self) -> bool:
        return self.kind in ("ordered", "category")

    @property
    def is_outcome(self) -> bool:
        """Whether it is a stage, rate or score of the intake, and so no cause in the same year."""
        return self.holds in OUTCOMES
