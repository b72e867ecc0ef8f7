"""What the office says about its students, teaching and fees, and what it has decided.

Wherever an input names a `programme`, it may name any scope (`core.data.scopes`).
"""

from __future__ import annotations

import datetime
from typing import Annotated, Literal

from pydantic import Field

from core.data.streams import LabelKind
from core.project.base import Choice
from core.project.factors import Lag

LONGEST_PROGRAMME = 12
LARGEST_AMOUNT = 1e15
MOST_STUDENTS = 10**9
# A scenario may raise a figure up to elevenfold.
LARGEST_RISE = 10.0
# In an assumed effect, the factor that stands for the fee, whether or not a column holds it.
FEE = ""

Figure = Literal[
    "intake", "students", "graduates", "groups", "hours", "posts", "revenue", "cost", "margin"
]
Lever = Literal["intake", "tuition", "retention", "group-size", "places", "scholarships", "factor"]
# These only follow from other figures, and cannot be overridden.
DERIVED: tuple[Figure, ...] = (
    "graduates",
    "margin",
)  # The inputs that grow from year to year, each with the norm that says how fast.
RISES = {
    "post_cost": "pay_rise",
    "grant": "grant_rise",
    "student_cost": "cost_rise",
    "overheads": "cost_rise",
}

Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=LARGEST_AMOUNT)]
Headcount = Annotated[int, Field(ge=0, le=MOST_STUDENTS)]
GroupSize = Annotated[int, Field(ge=1, le=MOST_STUDENTS)]
StudyYear = Annotated[int, Field(ge=1, le=LONGEST_PROGRAMME)]
# Seven semesters are three and a half years.
Length = Annotated[float, Field(gt=0, le=LONGEST_PROGRAMME)]
# Students for one post.
Ratio = Annotated[float, Field(gt=0, le=1000)]


class Norms(Choice):
    """The university's usual figures. They hold wherever a programme has no figure of its own."""

    group_size: GroupSize = 25
    smallest_group: Headcount = 8
    retention: Share = 1.0
    hours_per_post: Annotated[float, Field(gt=0)] | None = None
    ratio: Ratio | None = None
    post_step: Annotated[float, Field(ge=0.01, le=1)] = 0.25
    years: Length | None = None
    # How much fees grow each year, past the last that is given.
    indexation: Share = 0.0
    fixed_at_entry: bool = False
    grant: Amount | None = None
    # Those who pay bring the grant too. So they do wherever no place is funded.
    grant_beside_fee: bool = False
    post_cost: Amount | None = None
    # What the employer pays on top of that.
    on_costs: Share = 0.0
    # How much the cost of a post grows each year, from that of the latest intake.
    pay_rise: Share = 0.0
    # Likewise the grant, and the cost per student with the budget for overheads.
    grant_rise: Share = 0.0
    cost_rise: Share = 0.0
    student_cost: Amount | None = None
    # On top of the cost of staff and of students.
    overhead_rate: Share = 0.0
    # Of the revenue.
    overhead_share: Share = 0.0
    # Streams that differ only in who pays are taught together.
    shared_groups: bool = True
    # Places that a course's smaller funded streams leave empty go to its largest.
    quotas_return: bool = False
    # Last year's revenue and cost are those of the office's budget, where it has one.
    keep_to_budget: bool = True
    currency: str = ""
    institution: str = ""


class ProgrammeInputs(Choice):
    """A programme's own figures. None leaves one to a wider scope, the norms or the data."""

    programme: str
    years: Length | None = None
    # For all the streams of the scope together.
    cap: Headcount | None = None
    group_size: GroupSize | None = None
    smallest_group: Headcount | None = None
    intake_yield: Share | None = None
    tuition: Amount | None = None
    indexation: Share | None = None
    paying: Share | None = None
    discount: Share | None = None
    # What every student pays beside tuition.
    charges: Amount | None = None
    grant: Amount | None = None
    # Of each intake, for all the streams of the scope together.
    grant_places: Headcount | None = None
    student_cost: Amount | None = None
    retention: Share | None = None
    # All the scope's students at the latest intake, where they are not counted by study year.
    on_books: Headcount | None = None


class Cohort(Choice):
    """One study year of a programme, as it stands at the latest intake."""

    programme: str
    study_year: StudyYear
    students: Headcount | None = None
    # The share that goes on to the next study year.
    retention: Share | None = None
    # Where these differ between the study years.
    tuition: Amount | None = None
    group_size: GroupSize | None = None


class Census(Choice):
    """The students of one study year, as they were counted in a given year."""

    programme: str
    period: int
    study_year: StudyYear
    students: Headcount | None = None


class Fee(Choice):
    """A year's fee, where no price list in the data has one."""

    programme: str
    period: int
    tuition: Amount | None = None


class Places(Choice):
    """The places that are decided for a year, for all the streams of the scope that have any."""

    programme: str
    period: int
    places: Headcount | None = None


class Teaching(Choice):
    programme: str
    # None stands for each study year.
    study_year: StudyYear | None = None
    department: str
    hours_per_group: Amount = 0
    hours_per_student: Amount = 0


class Staff(Choice):
    """A department's staff, and whose students they teach. With no name, it is the scope's own."""

    programme: str
    department: str | None = None
    in_post: Amount | None = None
    ratio: Ratio | None = None
    post_cost: Amount | None = None


class Budget(Choice):
    """A year's amounts, for all the streams of the scope together. They hold until the next."""

    programme: str
    # None stands for every year.
    period: int | None = None
    scholarships: Amount | None = None
    overheads: Amount | None = None
    other_income: Amount | None = None


class BudgetTotal(Choice):
    """A year's revenue, cost or groups by the office's own sheets. The plan is tied to it."""

    figure: Figure
    period: int
    value: Amount
    sheets: str
    # The office wrote this total itself, so none of its lines is missing.
    written: bool = False
    # The budget has scholarships among its costs, and they are taken off both of its sides.
    less_aid: bool = False


class LastRates(Choice):
    """A scope's rates in the year of the latest intake, where they differ from the planned ones."""

    programme: str
    discount: Share | None = None
    charges: Amount | None = None
    grant: Amount | None = None
    student_cost: Amount | None = None
    ratio: Ratio | None = None
    post_cost: Amount | None = None


class PlanInputs(Choice):
    norms: Norms = Norms()
    terms: tuple[ProgrammeInputs, ...] = ()
    cohorts: tuple[Cohort, ...] = ()
    teaching: tuple[Teaching, ...] = ()
    censuses: tuple[Census, ...] = ()
    fees: tuple[Fee, ...] = ()
    places: tuple[Places, ...] = ()
    staff: tuple[Staff, ...] = ()
    budgets: tuple[Budget, ...] = ()
    last_rates: tuple[LastRates, ...] = ()
    # By a breakdown's `key`: whether it parts the groups, where the user has said so.
    apart: tuple[tuple[str, bool], ...] = ()
    # The budget's revenue or cost less the plan's, where it is fixed: by an answer, or as it stood
    # when an input was typed, which would otherwise change nothing.
    differences: tuple[tuple[Figure, float], ...] = ()


class Move(Choice):
    """A factor's value in a scenario. A factor takes this value from this period on."""

    factor: str
    # None stands for every stream.
    stream: str | None
    period: int
    value: float


class Change(Choice):
    """A lever's change in a scenario.

    A lever goes up or down by this share from this period on. Intake down by all closes.
    """

    lever: Lever
    # Where the lever is a factor.
    factor: str = ""
    scope: str = ""
    period: int
    share: float = Field(ge=-1, le=LARGEST_RISE)


class Opening(Choice):
    """A new programme, with the streams, length, teaching and fees of one that exists."""

    name: str = Field(min_length=1)
    like: str
    period: int
    intake: Headcount


class MeasuredEffect(Choice):
    """A factor's effect as the data showed it, on the scale of `core.planning.responses`."""

    factor: str
    lag: Lag
    slope: float
    error: float
    logged: bool


class Scenario(Choice):
    name: str
    moves: tuple[Move, ...] = ()
    changes: tuple[Change, ...] = ()
    openings: tuple[Opening, ...] = ()
    # Each is one stream's, from its period on.
    places: tuple[Places, ...] = ()
    # Those that it rested on when the data last showed them. They serve if newer data do not.
    effects: tuple[MeasuredEffect, ...] = ()

    def with_change(self, change: Change) -> Scenario:
        """In the place of any change of the same lever, scope and period. No change removes it."""
        others = [one for one in self.changes if one.but(share=change.share) != change]
        return self.but(changes=[*others, change] if change.share else others)


class Bounds(Choice):
    """What each stream of the scope may get when places are shared out."""

    programme: str
    floor: Headcount | None = None
    ceiling: Headcount | None = None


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
    # Whose proposal it was. Empty for the office's own.
    author: str = ""


class Proposal(Choice):
    """The intake that a faculty proposed for a programme or one stream."""

    programme: str
    period: int
    intake: Headcount
    reason: str
    author: str
    # The model's figure when the proposal came in.
    modelled: float


class ApprovedLabel(Choice):
    name: str
    kind: LabelKind
    # One for each approved programme.
    members: tuple[str, ...]
    part: bool


class ApprovedProgramme(Choice):
    name: str
    # Its intakes up to the origin, the latest first.
    past: tuple[float, ...]
    # Its intake in each planned period: as approved, and as the model had it.
    planned: tuple[float, ...]
    modelled: tuple[float, ...]
    # Its fee in each of those periods, the earliest first. If empty, the tuition of the inputs.
    fees: tuple[float, ...] = ()
    # Where a scenario opened it: the stream whose inputs it takes.
    like: str = ""
    # Its length, and for each study year the students at the origin and the share who go on.
    years: float = 1
    students: tuple[float, ...] = ()
    retention: tuple[float, ...] = ()


class ApprovedFigure(Choice):
    """One figure as it was approved. Each of its lines has a value for each planned period."""

    figure: Figure
    # Each row's name and study year, as in an override.
    keys: tuple[tuple[str, int], ...]
    rows: tuple[tuple[float, ...], ...]
    # Shared out among the approved programmes.
    by_stream: tuple[tuple[float, ...], ...]


class Approval(Choice):
    """A frozen plan: its figures, and the rules by which the real intake is held against it."""

    name: str = ""
    date: str
    origin: int
    # The variable in which the real intake will arrive.
    outcome: str
    programmes: tuple[ApprovedProgramme, ...]
    labels: tuple[ApprovedLabel, ...] = ()
    inputs: PlanInputs
    # How many years before the origin the current students were counted.
    since: int = 0
    scenario: Scenario = Scenario(name="")
    overrides: tuple[Override, ...]
    # These two are empty only while a file from before format 3 is being opened.
    figures: tuple[ApprovedFigure, ...] = ()
    # For each programme, the share who pay. The words for its funding are not read again.
    paying: tuple[float, ...] = ()

    @property
    def day(self) -> datetime.date:
        return datetime.date.fromisoformat(self.date)


class Planning(Choice):
    inputs: PlanInputs = PlanInputs()
    # As the workbook last gave them, so that Refresh can tell its changes from the user's.
    as_read: PlanInputs = PlanInputs()
    # The period in which the students were counted, if known. Each later one moves them up a year.
    counted: int | None = None
    # Where the target is applicants: the variable that holds the intake. None leaves it to a guess.
    enrolled: str | None = None
    # The variable that holds the fees. None leaves it to a guess.
    price_list: str | None = None
    # What each variable of fees is multiplied by to give a year's fee, going by its heading.
    price_scales: tuple[tuple[str, float], ...] = ()
    budget_totals: tuple[BudgetTotal, ...] = ()
    # The workbook gave none, which the norms cannot show: theirs has a default.
    lacks_group_size: bool = False
    # Whether a factor only stands for the fee, where the user has said so.
    stand_ins: tuple[tuple[str, bool], ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    # The one that the plan is built on; empty for the baseline.
    scenario: str = ""
    assumed: tuple[AssumedEffect, ...] = ()
    bounds: tuple[Bounds, ...] = ()
    overrides: tuple[Override, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    approvals: tuple[Approval, ...] = ()

    def named(self, name: str) -> Scenario:
        """The empty name gives the baseline."""
        return next((s for s in self.scenarios if s.name == name), Scenario(name=""))

    def free_name(self, wish: str) -> str:
        taken = {scenario.name for scenario in self.scenarios}
        names = (wish, *(f"{wish} {number}" for number in range(2, len(taken) + 3)))
        return next(name for name in names if name not in taken)
