"""What the office says about its students, teaching and fees, and what it has decided."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from core.project.base import Choice
from core.project.factors import Lag

LONGEST_PROGRAMME = 12
LARGEST_AMOUNT = 1e15
MOST_STUDENTS = 10**9

Figure = Literal["intake", "students", "groups", "hours", "posts", "revenue"]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=LARGEST_AMOUNT)]
Headcount = Annotated[int, Field(ge=0, le=MOST_STUDENTS)]
GroupSize = Annotated[int, Field(ge=1, le=MOST_STUDENTS)]
StudyYear = Annotated[int, Field(ge=1, le=LONGEST_PROGRAMME)]


class Norms(Choice):
    """They hold wherever a programme has no figure of its own."""

    group_size: GroupSize = 25
    smallest_group: Headcount = 8
    retention: Share = 1.0
    hours_per_post: Annotated[float, Field(gt=0)] | None = None
    post_step: Annotated[float, Field(ge=0.01, le=1)] = 0.25


class Terms(Choice):
    """A programme's own figures. None leaves one to the norms or to the data."""

    programme: str
    years: StudyYear | None = None
    cap: Headcount | None = None
    group_size: GroupSize | None = None
    smallest_group: Headcount | None = None
    intake_yield: Share | None = None
    tuition: Amount | None = None
    paying: Share | None = None
    discount: Share | None = None


class Cohort(Choice):
    """One study year of a programme, as it stands at the latest intake."""

    programme: str
    study_year: StudyYear
    students: Headcount | None = None
    # The share that goes on to the next study year.
    retention: Share | None = None


class Teaching(Choice):
    programme: str
    study_year: StudyYear
    department: str
    hours_per_group: Amount = 0
    hours_per_student: Amount = 0


class PlanInputs(Choice):
    norms: Norms = Norms()
    terms: tuple[Terms, ...] = ()
    cohorts: tuple[Cohort, ...] = ()
    teaching: tuple[Teaching, ...] = ()

    @property
    def study_years(self) -> tuple[Cohort | Teaching, ...]:
        """Every row that speaks of a programme's study year."""
        return *self.cohorts, *self.teaching


class Move(Choice):
    """A factor takes this value from this period on."""

    factor: str
    # None stands for every unit.
    unit: str | None
    period: int
    value: float


class Scenario(Choice):
    name: str
    moves: tuple[Move, ...] = ()


class AssumedEffect(Choice):
    """The user's own belief about a factor, where the data cannot show one."""

    factor: str
    lag: Lag
    # The per cent that the target moves for one per cent more of the factor, or, for a factor
    # that can be zero or negative, for one unit more.
    percent: float = Field(ge=-100, le=100)


class Override(Choice):
    figure: Figure
    # A programme or, for hours and posts, a department.
    name: str
    # For students and groups; 0 for the other figures.
    study_year: int = 0
    period: int
    value: Amount
    reason: str = Field(min_length=1)


class ApprovedProgramme(Choice):
    name: str
    # Its intakes up to the origin, the latest first.
    past: tuple[float, ...]
    # Its intake in each planned period: as approved, and as the model had it.
    planned: tuple[float, ...]
    modelled: tuple[float, ...]


class Approval(Choice):
    """A frozen plan: all that is needed to work it out again, whatever changes later."""

    date: str
    origin: int
    # The variable in which the real intake will arrive.
    outcome: str
    programmes: tuple[ApprovedProgramme, ...]
    inputs: PlanInputs
    overrides: tuple[Override, ...]


class Planning(Choice):
    inputs: PlanInputs = PlanInputs()
    # As the workbook last gave them, so that Refresh can tell its changes from the user's.
    as_read: PlanInputs = PlanInputs()
    # The period in which the students were counted, if known. Each later one moves them up a year.
    counted: int | None = None
    # Where the target is applicants: the variable that holds the intake. None leaves it to a guess.
    enrolled: str | None = None
    scenarios: tuple[Scenario, ...] = ()
    # The one that the plan is built on; empty for the baseline.
    scenario: str = ""
    assumed: tuple[AssumedEffect, ...] = ()
    overrides: tuple[Override, ...] = ()
    approvals: tuple[Approval, ...] = ()

    def named(self, name: str) -> Scenario:
        """The empty name gives the baseline."""
        return next((s for s in self.scenarios if s.name == name), Scenario(name=""))

    def free_name(self, wish: str) -> str:
        taken = {scenario.name for scenario in self.scenarios}
        names = (wish, *(f"{wish} {number}" for number in range(2, len(taken) + 3)))
        return next(name for name in names if name not in taken)
